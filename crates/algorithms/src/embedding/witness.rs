//! A second opinion on a kernel's width, from the neighbour graph of a sample of the points.

use crate::pivots::qr;
use crate::sliver::slivers;
use graph::random::even_sample;
use graph::scores::misclassified_volume;
use graph::similarity::{DEFAULT_NEIGHBOURS, nearest_neighbours};
use graph::{Cuts, Graph, Partition, Points};
use spectral::{EigenSettings, Laplacian, lowest_eigenpairs};

/// The most points in the sample. Their graph and its eigenvectors cost less than the kernel does.
const SAMPLE: usize = 4000;
/// Clusters are refuted by others that have a normalised cut this many times lower,
const CLEARLY_LOWER: f64 = 2.0;
/// and differ on more than this share of the volume. A few points can double a small cut.
const CLEARLY_DIFFERENT: f64 = 0.1;

pub(super) struct Witness {
    sample: Vec<usize>,
    graph: Graph,
    clusters: Partition,
    normalized_cut: f64,
}

impl Witness {
    /// `None` if the graph has nothing to say: it has no `k` clusters, or one is a sliver.
    pub fn new(points: &Points, k: usize) -> Option<Self> {
        let sample = even_sample(points.count(), SAMPLE, "witness");
        let graph = nearest_neighbours(&points.select(&sample), DEFAULT_NEIGHBOURS).ok()?;
        let laplacian = Laplacian::normalized(&graph).ok().filter(|it| it.nullity() <= k)?;
        let pairs = lowest_eigenpairs(&laplacian, k, &EigenSettings::for_clustering(), 0).ok()?;
        let clusters = qr(&pairs.vectors).ok()?;
        let cuts = Cuts::new(&graph, &clusters);
        let normalized_cut = cuts.normalized_cut();
        slivers(&cuts).is_empty().then_some(Self { sample, graph, clusters, normalized_cut })
    }

    /// Whether the graph has clearly better clusters than this embedding of all the points gives.
    pub fn refutes(&self, embedded: &Points) -> bool {
        let Ok(found) = qr(&embedded.select(&self.sample)) else { return true };
        Cuts::new(&self.graph, &found).normalized_cut() > CLEARLY_LOWER * self.normalized_cut
            && misclassified_volume(&self.graph, &found, &self.clusters) > CLEARLY_DIFFERENT
    }
}
