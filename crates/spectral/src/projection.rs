//! Johnson–Lindenstrauss random projections.

use graph::random::chunk_stream;
use graph::{CHUNK_ROWS, Points};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

/// The distribution of a projection's entries, each of mean 0 and variance 1 before scaling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Projection {
    Gaussian,
    /// ±1.
    Rademacher,
    /// ±√3 with probability 1/6 each, else 0.
    Achlioptas,
}

impl Projection {
    /// An `n × dimension` matrix of independent entries, divided by `√dimension`.
    ///
    /// # Panics
    /// If `dimension` is 0.
    pub fn matrix(self, n: usize, dimension: usize, seed: u64) -> Points {
        let mut matrix = Points::zeros(n, dimension);
        let scale = (dimension as f64).sqrt().recip();
        let sparse = [-1.0, 1.0, 0.0, 0.0, 0.0, 0.0].map(|sign| sign * 3f64.sqrt());
        matrix.values_mut().par_chunks_mut(CHUNK_ROWS * dimension).enumerate().for_each(
            |(chunk, entries)| {
                let mut rng = chunk_stream(seed, "projection", chunk);
                entries.fill_with(|| match self {
                    Self::Gaussian => scale * rng.sample::<f64, _>(StandardNormal),
                    Self::Rademacher => scale * [-1.0, 1.0][usize::from(rng.random::<bool>())],
                    Self::Achlioptas => scale * sparse[rng.random_range(0..6u32) as usize],
                });
            },
        );
        matrix
    }
}

/// `(4 + 2β) ln n / (ε²/2 − ε³/3)`: a projection to at least this dimension keeps all squared
/// distances among `n` points within `1 ± ε`, with probability `1 − n^(−β)`.
pub fn johnson_lindenstrauss_dimension(n: usize, epsilon: f64, beta: f64) -> f64 {
    (4.0 + 2.0 * beta) * (n as f64).ln() / (epsilon.powi(2) / 2.0 - epsilon.powi(3) / 3.0)
}
