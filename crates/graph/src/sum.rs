//! Sums whose rounding error does not grow with their length.

/// Kahan's compensated sum. Many equal terms would otherwise all round the same way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum {
    total: f64,
    excess: f64,
}

impl Sum {
    #[inline]
    fn add(&mut self, term: f64) {
        let term = term - self.excess;
        let total = self.total + term;
        (self.total, self.excess) = (total, (total - self.total) - term);
    }

    /// Compensates only between short runs, which keeps short sums quick.
    #[inline]
    pub fn of(mut terms: impl ExactSizeIterator<Item = f64>) -> f64 {
        let mut sum = Self::default();
        while terms.len() > 0 {
            sum.add(terms.by_ref().take(64).fold(0.0, |run, term| run + term));
        }
        sum.total
    }

    /// For each cluster, the sum of its vertices' terms.
    pub fn by_cluster(partition: &crate::Partition, terms: &[f64]) -> Vec<f64> {
        let mut sums = vec![Self::default(); partition.cluster_count()];
        partition
            .labels()
            .iter()
            .zip(terms)
            .for_each(|(&label, &term)| sums[label as usize].add(term));
        sums.into_iter().map(|sum| sum.total).collect()
    }
}
