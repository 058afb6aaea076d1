//! Branch and bound over the vertices, with maximum flows for bounds. docs/conductance.md describes it.
//!
//! Network `i` gives the best that cluster `i` can still do. Without an anchor the clusters are
//! alike, so they are opened in order, and network `k + i` gives the least cut of cluster `i`.

use super::flows::Flows;
use super::networks::{Anchor, Question};
use graph::{Cuts, Graph, Partition};
use std::iter::repeat_n;
use std::ops::Range;

/// In choosing a vertex to branch on, the worth of an edge to a placed vertex, against 1 for any
/// other edge: only those can carry new flow far. On the benchmarks, 0 to 0.3 do about equally well,
/// and 1 takes two to six times the steps.
const PLACED_EDGE: f64 = 0.15;

pub(super) enum Outcome {
    /// A partition below the threshold, and its conductance.
    Found(Partition, f64),
    /// There is none.
    Exhausted,
    Paused,
}

struct Branch {
    vertex: usize,
    /// The clusters that it has yet to try, the likeliest last.
    untried: Vec<usize>,
    /// The flows and the number of opened clusters before it was placed.
    mark: usize,
    opened: usize,
}

pub(super) struct Tree<'a> {
    graph: &'a Graph,
    k: usize,
    anchor: Option<&'a Anchor>,
    threshold: f64,
    credit: i64,
    flows: Flows<'a>,
    branches: Vec<Branch>,
    /// Each branch's vertex with its present cluster.
    placed: Vec<(usize, usize)>,
    opened: usize,
}

impl<'a> Tree<'a> {
    /// A search for partitions below a positive `threshold`, which gives up after `limit` steps. With
    /// an anchor, the threshold must be at most half of its gap.
    pub fn new(
        graph: &'a Graph,
        k: usize,
        anchor: Option<&'a Anchor>,
        threshold: f64,
        limit: u64,
    ) -> Self {
        let question = Question::new(graph, threshold);
        let flows = match anchor {
            Some(anchor) => {
                Flows::new(graph, (0..k).map(|i| question.anchored_network(anchor, i)), limit)
            }
            None => {
                let kinds = [question.credit_network(), question.cut_network()];
                Flows::new(graph, kinds.into_iter().flat_map(|kind| repeat_n(kind, k)), limit)
            }
        };
        let (credit, opened) = (question.credit, if anchor.is_some() { k } else { 0 });
        let (branches, placed) = (Vec::new(), Vec::new());
        Self { graph, k, anchor, threshold, credit, flows, branches, placed, opened }
    }

    pub fn steps(&self) -> u64 {
        self.flows.steps
    }

    /// Goes on from the same node with a lower threshold. What was pruned stays so.
    pub fn lower_threshold(&mut self, threshold: f64) {
        let fresh = Self::new(self.graph, self.k, self.anchor, threshold, self.flows.limit);
        let spent = self.flows.steps;
        (self.threshold, self.credit, self.flows) = (threshold, fresh.credit, fresh.flows);
        self.flows.steps += spent;
        self.branches.iter_mut().for_each(|branch| branch.mark = 0);
    }

    /// Searches until it has an answer, or has taken `pause` steps in all.
    pub fn run(&mut self, pause: u64) -> Outcome {
        while self.flows.steps < pause {
            if self.is_promising() {
                let choice = self.vertex_to_place();
                if choice.is_none_or(|(_, contested)| !contested)
                    && let Some(found) = self.claimed_partition()
                {
                    return found;
                }
                if let Some((vertex, _)) = choice {
                    self.branch_on(vertex);
                }
            }
            if !self.advance() {
                return Outcome::Exhausted;
            }
        }
        Outcome::Paused
    }

    /// The opened clusters, and one that stands for all the others.
    fn distinct_clusters(&self) -> Range<usize> {
        0..self.k.min(self.opened + 1)
    }

    fn is_promising(&mut self) -> bool {
        let mut clusters = self.distinct_clusters();
        if self.k - self.opened > self.graph.vertex_count() - self.placed.len() {
            return false;
        }
        let mut slack = |network, cluster| self.flows.slack(network, &self.placed, cluster);
        if clusters.any(|cluster| slack(cluster, cluster) == 0) {
            return false;
        }
        // The credit of all vertices must pay for the cuts of all clusters.
        let mut left = self.credit;
        self.anchor.is_some()
            || (0..self.opened).all(|cluster| {
                left -= self.credit - slack(self.k + cluster, cluster);
                left > 0
            })
    }

    fn claimants(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.distinct_clusters().filter(move |&cluster| self.flows.claims(cluster, vertex))
    }

    /// A free vertex of large degree, and whether it is contested: in no cluster's best set, or in
    /// several. Contested ones come first.
    fn vertex_to_place(&mut self) -> Option<(usize, bool)> {
        let mut worth = self.graph.degrees().to_vec();
        for &(vertex, _) in &self.placed {
            worth[vertex] = f64::NEG_INFINITY;
            self.graph.neighbours(vertex).for_each(|(u, w)| worth[u] -= (1.0 - PLACED_EDGE) * w);
            self.flows.steps += self.graph.neighbours(vertex).len() as u64 / 2;
        }
        self.flows.steps += worth.len() as u64;
        let mut best = (false, f64::NEG_INFINITY, None);
        for (vertex, &worth) in worth.iter().enumerate().filter(|(_, worth)| worth.is_finite()) {
            if !best.0 || worth > best.1 {
                let contested = self.claimants(vertex).count() != 1;
                if (contested, worth) > (best.0, best.1) {
                    best = (contested, worth, Some((vertex, contested)));
                }
            }
        }
        best.2
    }

    /// The clusters' best sets as a partition, if that is below the threshold in floating point.
    fn claimed_partition(&mut self) -> Option<Outcome> {
        let first = |vertex| self.claimants(vertex).next().unwrap_or(0) as u32;
        let mut labels: Vec<u32> = (0..self.graph.vertex_count()).map(first).collect();
        self.placed.iter().for_each(|&(vertex, cluster)| labels[vertex] = cluster as u32);
        self.flows.steps += (labels.len() * self.k + 2 * self.graph.edge_count()) as u64;
        let partition = Partition::new(labels);
        let phi = Cuts::new(self.graph, &partition).max_conductance();
        (partition.cluster_count() == self.k && phi < self.threshold)
            .then_some(Outcome::Found(partition, phi))
    }

    fn branch_on(&mut self, vertex: usize) {
        let mut pull = vec![0.0; self.k];
        for (neighbour, weight) in self.graph.neighbours(vertex) {
            self.claimants(neighbour).for_each(|cluster| pull[cluster] += weight);
        }
        let appeal = |cluster: usize| (self.flows.claims(cluster, vertex), pull[cluster].to_bits());
        let mut untried: Vec<usize> = self.distinct_clusters().collect();
        untried.sort_by_key(|&cluster| appeal(cluster));
        let mark = self.flows.cells.mark();
        self.branches.push(Branch { vertex, untried, mark, opened: self.opened });
    }

    /// Moves to the next node, if there is one.
    fn advance(&mut self) -> bool {
        while self.branches.pop_if(|branch| branch.untried.is_empty()).is_some() {}
        self.placed.truncate(self.branches.len().saturating_sub(1));
        let Some(branch) = self.branches.last_mut() else { return false };
        let Some(cluster) = branch.untried.pop() else { return false };
        self.flows.cells.return_to(branch.mark);
        self.opened = branch.opened.max(cluster + 1);
        self.placed.push((branch.vertex, cluster));
        self.flows.steps += self.k as u64;
        true
    }
}
