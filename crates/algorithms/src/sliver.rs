//! Slivers: clusters so small that they are more often an accident than a finding.

use graph::{Cuts, Graph, Partition};

/// A sliver has less than this share of the mean volume of a cluster. A few outliers or a dangling
/// tree are well below it, and clusters of merely unequal sizes are above.
const SLIVER_SHARE: f64 = 0.1;
/// A cluster is knit if its vertices have this many neighbours inside it on average. Trees, cycles
/// and triangles have at most 2, and the clique of four is the smallest that passes.
const KNIT_NEIGHBOURS: usize = 3;

/// The clusters that are slivers.
pub(crate) fn slivers(cuts: &Cuts) -> Vec<usize> {
    let k = cuts.volumes.len();
    let bar = SLIVER_SHARE * cuts.volumes.iter().sum::<f64>() / k as f64;
    (0..k).filter(|&cluster| cuts.volumes[cluster] < bar).collect()
}

/// A sliver of the plain method, which may be a true cluster.
pub(crate) struct Sliver {
    members: Vec<usize>,
    conductance: f64,
    pub is_knit: bool,
}

impl Sliver {
    pub fn all(graph: &Graph, partition: &Partition, cuts: &Cuts) -> Vec<Self> {
        let describe = |cluster: usize| {
            let is_member = |v: &usize| partition.cluster_of(*v) == cluster;
            let members: Vec<usize> = (0..graph.vertex_count()).filter(is_member).collect();
            let neighbours = members.iter().flat_map(|&v| graph.neighbours(v).map(|(u, _)| u));
            let is_knit = neighbours.filter(is_member).count() >= KNIT_NEIGHBOURS * members.len();
            Self { members, conductance: cuts.cuts[cluster] / cuts.volumes[cluster], is_knit }
        };
        slivers(cuts).into_iter().map(describe).collect()
    }

    /// Whether `other` gives up this cluster, and has one that is less well separated.
    pub fn is_wronged_by(&self, other: &Partition, cuts: &Cuts) -> bool {
        let mut shared = vec![0; other.cluster_count()];
        self.members.iter().for_each(|&v| shared[other.cluster_of(v)] += 1);
        // It is kept if it shares more than half of their union with one cluster.
        let is_kept =
            shared.iter().zip(&cuts.sizes).any(|(both, size)| 3 * both > self.members.len() + size);
        !is_kept && self.conductance < cuts.max_conductance()
    }
}
