//! The question "is there a partition below `t`?" in whole numbers, and the networks that bound it.
//!
//! Each vertex has the *credit* `t·degree`, and a cluster is below `t` when its credit exceeds its
//! cut. Credits are rounded up and weights down, so every such cluster stays one, and all that
//! follows is exact.

use super::flows::{LARGEST, Network};
use graph::{Graph, Partition};

/// Allows for the rounding of a degree, and of a few products with it.
const ROUNDING: f64 = 8.0 * f64::EPSILON;
/// All credits together, before they are rounded up.
const UNITS: f64 = (LARGEST / 2) as f64;
/// The share of each inside edge that an anchored network keeps as an edge. Through it, a vertex
/// with many cross edges leans on its neighbours.
const KEPT: f64 = 0.25;

/// A partition whose clusters are well knit: `0 < gap ≤ λₖ₊₁(𝓛_in)`.
pub(super) struct Anchor {
    pub partition: Partition,
    pub gap: f64,
}

pub(super) struct Question<'a> {
    graph: &'a Graph,
    volume: f64,
    threshold: f64,
    credits: Vec<i64>,
    /// The sum of the credits.
    pub credit: i64,
}

impl<'a> Question<'a> {
    /// The threshold `t` must be positive.
    pub fn new(graph: &'a Graph, threshold: f64) -> Self {
        let volume = graph.volume();
        let credit = |degree: &f64| (degree / volume * UNITS * (1.0 + ROUNDING)) as i64 + 1;
        let credits: Vec<i64> = graph.degrees().iter().map(credit).collect();
        Self { graph, volume, threshold, credit: credits.iter().sum(), credits }
    }

    /// No cluster can afford more than all the credit, so a larger cost is cut down to that.
    fn cost(&self, weight: f64) -> i64 {
        let units = weight / self.volume / self.threshold * UNITS;
        ((units * (1.0 - ROUNDING)) as i64).min(self.credit)
    }

    /// The slack of a set is its credit less its cut.
    pub fn credit_network(&self) -> Network {
        Network { supplies: self.credits.clone(), ..self.cut_network() }
    }

    /// The slack of a set is all the credit less its cut.
    pub fn cut_network(&self) -> Network {
        Network {
            capacities: self.graph.edges().map(|(_, _, weight)| self.cost(weight)).collect(),
            supplies: vec![0; self.credits.len()],
            allowance: self.credit,
        }
    }

    /// For the cluster that holds most of the anchor's `cluster`, where `t ≤ γ/2`. The anchor's inside
    /// edges give it a cut of at least `γ − t` times the volume by which the two differ, which
    /// stands in for most of their weight. See (6) in docs/proofs.md.
    pub fn anchored_network(&self, anchor: &Anchor, cluster: usize) -> Network {
        let home = |vertex: usize| anchor.partition.cluster_of(vertex);
        let price = (1.0 - KEPT) * (anchor.gap - self.threshold);
        let (mut supplies, mut allowance) = (Vec::new(), 0);
        for (vertex, degree) in self.graph.degrees().iter().enumerate() {
            let (credit, toll) = (self.credits[vertex], self.cost(price * degree));
            let belongs = home(vertex) == cluster;
            supplies.push(if belongs { credit + toll } else { credit - toll });
            allowance += if belongs { credit } else { (credit - toll).max(0) };
        }
        let capacity =
            |(u, v, weight)| self.cost(if home(u) == home(v) { KEPT * weight } else { weight });
        Network { capacities: self.graph.edges().map(capacity).collect(), supplies, allowance }
    }
}
