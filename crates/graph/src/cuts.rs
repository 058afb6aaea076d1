//! The cuts of a partition, and the scores made of them.

use crate::{CHUNK_ROWS, Graph, Partition, Sum};
use rayon::prelude::*;

/// What each cluster `Sᵢ` of a partition holds and loses.
#[derive(Clone, Debug, PartialEq)]
pub struct Cuts {
    /// `w(Sᵢ, Sᵢᶜ)`, summed over the cross edges: volume minus inside weight would cancel.
    pub cuts: Vec<f64>,
    /// `μ(Sᵢ)`.
    pub volumes: Vec<f64>,
    /// `|Sᵢ|`.
    pub sizes: Vec<usize>,
    /// For each vertex, the weight that leaves its cluster.
    pub leaving: Vec<f64>,
}

impl Cuts {
    /// # Panics
    /// If the partition has another number of vertices than the graph.
    pub fn new(graph: &Graph, partition: &Partition) -> Self {
        let labels = partition.labels();
        assert_eq!(labels.len(), graph.vertex_count(), "the partition must fit the graph");
        let leaving: Vec<f64> = (0..labels.len())
            .into_par_iter()
            .with_min_len(CHUNK_ROWS)
            .map(|v| {
                let own = labels[v];
                // A factor of 0 or 1 without a comparison, which the compiler would turn into a branch.
                let crossing = move |(u, w): (usize, f64)| w * f64::from(labels[u] ^ own).min(1.0);
                Sum::of(graph.neighbours(v).map(crossing))
            })
            .collect();
        let [cuts, volumes] =
            [&leaving, graph.degrees()].map(|terms| Sum::by_cluster(partition, terms));
        Self { cuts, volumes, sizes: partition.sizes(), leaving }
    }

    /// `φ(Sᵢ) = w(Sᵢ, Sᵢᶜ)/μ(Sᵢ)` for each cluster; NaN for one of isolated vertices alone.
    pub fn conductances(&self) -> impl Iterator<Item = f64> {
        self.cuts.iter().zip(&self.volumes).map(|(cut, volume)| cut / volume)
    }

    /// `maxᵢ φ(Sᵢ)`.
    pub fn max_conductance(&self) -> f64 {
        self.conductances().fold(0.0, f64::max)
    }

    /// `Σᵢ w(Sᵢ, Sᵢᶜ)`, which counts each cross edge twice.
    pub fn cut(&self) -> f64 {
        self.cuts.iter().sum()
    }

    /// `Σᵢ w(Sᵢ, Sᵢᶜ)/μ(Sᵢ)`.
    pub fn normalized_cut(&self) -> f64 {
        self.conductances().sum()
    }

    /// `Σᵢ w(Sᵢ, Sᵢᶜ)/|Sᵢ|`.
    pub fn ratio_cut(&self) -> f64 {
        self.cuts.iter().zip(&self.sizes).map(|(cut, &size)| cut / size as f64).sum()
    }
}
