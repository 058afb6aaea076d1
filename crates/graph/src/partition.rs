//! Partitions of the vertices.

/// A cluster for each vertex. Clusters are non-empty and numbered `0..k`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    labels: Vec<u32>,
    cluster_count: usize,
}

impl Partition {
    /// Closes any gaps in the numbering and keeps the labels' order.
    pub fn new(mut labels: Vec<u32>) -> Self {
        let mut used = labels.clone();
        if let Some(&last) = labels.iter().max().filter(|&&last| (last as usize) < labels.len()) {
            let mut seen = vec![false; last as usize + 1];
            used.retain(|&label| !std::mem::replace(&mut seen[label as usize], true));
        }
        used.sort_unstable();
        used.dedup();
        if used.last().is_some_and(|&last| last as usize >= used.len()) {
            for label in &mut labels {
                *label = used.partition_point(|other| other < label) as u32;
            }
        }
        Self { labels, cluster_count: used.len() }
    }

    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    #[inline]
    pub fn cluster_of(&self, vertex: usize) -> usize {
        self.labels[vertex] as usize
    }

    pub fn cluster_count(&self) -> usize {
        self.cluster_count
    }

    pub fn vertex_count(&self) -> usize {
        self.labels.len()
    }

    /// The number of vertices in each cluster.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.cluster_count];
        self.labels.iter().for_each(|&label| sizes[label as usize] += 1);
        sizes
    }

    /// The partition of the `kept` vertices. Clusters that lose every vertex disappear.
    pub fn restricted(&self, kept: &[usize]) -> Self {
        Self::new(kept.iter().map(|&v| self.labels[v]).collect())
    }

    /// Whether both have the same clusters, however they are numbered.
    pub fn same_clusters(&self, other: &Self) -> bool {
        let mut image = vec![None; self.cluster_count];
        self.vertex_count() == other.vertex_count()
            && self.cluster_count == other.cluster_count
            && self
                .labels
                .iter()
                .zip(&other.labels)
                .all(|(&a, &b)| *image[a as usize].get_or_insert(b) == b)
    }
}
