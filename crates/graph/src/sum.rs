//! Sums whose rounding error does not grow with their length.

const SHORT: usize = 128;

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

    /// A short sum is not compensated, since that is several times slower.
    #[inline]
    pub fn of(terms: impl ExactSizeIterator<Item = f64>) -> f64 {
        if terms.len() <= SHORT {
            return terms.fold(0.0, |sum, term| sum + term);
        }
        let mut sum = Self::default();
        terms.for_each(|term| sum.add(term));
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
