//! Spectral clustering of points from a subset of the kernel's columns (Frederix and Van Barel,
//! 2013).
//!
//! A pivoted incomplete Cholesky factorisation gives `K ≈ GGᵀ` with few columns, so the eigenvectors
//! of `D^(-1/2)KD^(-1/2)` come from a small eigenproblem. The kernel keeps its unit diagonal.

use super::kernel::{Factor, gaussian};
use super::witness::Witness;
use crate::embedded::Embedded;
use crate::error::Error;
use crate::kmeans::nearest_centres;
use crate::rows::{cluster_sums, dot, scaled, squared_distance, unit_rows};
use crate::settings::Settings;
use faer::Mat;
use graph::random::even_sample;
use graph::similarity::default_sigma;
use graph::{Partition, Points};
use spectral::dense::{gram, symmetric_eigen, times};
use std::ops::RangeInclusive;

/// The step in the search for a default `σ`. In the plane it saves about a third of the columns.
const WIDENING: f64 = 1.25;
/// Double steps towards a narrower kernel. After these, `σ` is below the distance to the nearest
/// neighbour, and the kernel falls apart.
const NARROWINGS: i32 = 3;

/// Embeds any point from its kernel values at the pivots.
#[derive(Clone, Debug)]
pub(crate) struct Extension {
    pivots: Points,
    sigma: f64,
    coefficients: Mat<f64>,
}

/// Labels new points with the clusters that the `subset` embedding found.
#[derive(Clone, Debug)]
pub struct Labeller {
    extension: Extension,
    known: Embedded,
    partition: Partition,
}

impl Labeller {
    pub(crate) fn new(extension: Extension, known: Embedded, partition: Partition) -> Self {
        Self { extension, known, partition }
    }

    pub(crate) fn with_clusters(self, partition: Partition) -> Self {
        Self { partition, ..self }
    }

    /// Each point is embedded, and takes the label of the clustered point nearest in angle. That
    /// costs `O(rd + nk)` a point, for `r` pivots in `d` dimensions and `n` clustered points.
    ///
    /// # Errors
    /// If the points have another dimension than those clustered, or are not finite.
    pub fn label(&self, points: &Points) -> Result<Vec<u32>, Error> {
        let Extension { pivots, sigma, coefficients } = &self.extension;
        if points.dimension() != pivots.dimension() {
            return Err(Error::WrongDimension {
                found: points.dimension(),
                expected: pivots.dimension(),
            });
        }
        let mut kernel = Points::zeros(points.count(), pivots.count());
        for (point, row) in points.rows().zip(kernel.rows_mut()) {
            row.iter_mut()
                .zip(pivots.rows())
                .for_each(|(x, pivot)| *x = squared_distance(point, pivot));
            // Only the direction matters, so a far point's row is scaled up before it underflows.
            let nearest = row.iter().copied().fold(f64::INFINITY, f64::min);
            if !nearest.is_finite() {
                return Err(Error::NotFinite);
            }
            row.iter_mut().for_each(|x| *x = gaussian(*x - nearest, *sigma));
        }
        let embedded = unit_rows(times(&kernel, coefficients.as_ref()));
        let nearest = nearest_centres(&embedded, &unit_rows(Points::clone(&self.known)))?;
        Ok(nearest.iter().map(|&point| self.partition.labels()[point as usize]).collect())
    }
}

/// Without a `sigma`, the kernel is narrowed if the points' neighbour graph shows it to be too wide.
pub(super) fn embed(
    points: &Points,
    k: usize,
    sigma: Option<f64>,
    settings: &Settings,
) -> Result<(Embedded, Extension), Error> {
    if !points.rows().all(|point| (4.0 * dot(point, point)).is_finite()) {
        return Err(Error::NotFinite);
    }
    if sigma.is_some_and(|sigma| !(sigma > 0.0 && sigma.is_finite())) {
        return Err(Error::BadSetting { name: "sigma", expected: "positive and finite".into() });
    }
    let ranks = k..=settings.rank.max(k);
    let factor = |sigma| Factor::new(points, sigma, ranks.clone(), settings.tolerance);
    if let Some(sigma) = sigma {
        return eigenvectors(points, factor(sigma), k);
    }
    let usual = widened(points, usual_sigma(points, settings), ranks.clone(), settings.tolerance);
    let (mut usual, witness) = (eigenvectors(points, usual, k)?, Witness::new(points, k));
    let is_refuted = |embedded: &Points| witness.as_ref().is_some_and(|it| it.refutes(embedded));
    if !is_refuted(&usual.0) {
        return Ok(usual);
    }
    let narrower = (1..=NARROWINGS).map(|step| factor(usual.1.sigma / WIDENING.powi(2 * step)));
    for factor in narrower.take_while(|factor| factor.converged) {
        let found = eigenvectors(points, factor, k)?;
        if !is_refuted(&found.0) {
            return Ok(found);
        }
    }
    usual.0.converged = false;
    Ok(usual)
}

/// The `k` leading eigenvectors of `D^(-1/2)GGᵀD^(-1/2)`, in `O(nr²)` for `r` columns of `G`.
fn eigenvectors(points: &Points, found: Factor, k: usize) -> Result<(Embedded, Extension), Error> {
    let (factor, sigma, pivots, converged) =
        (found.rows(), found.sigma, found.pivots.clone(), found.converged);
    drop(found);
    let (rank, width) = (pivots.len(), k.min(pivots.len()));
    let triangle = crate::rows::gather(&factor, &pivots);
    let total = cluster_sums(&factor, &vec![0; points.count()], 1);
    // A true degree is at least 1, from the diagonal.
    let factor = scaled(factor, |_, row| dot(row, total.values()).max(1.0).sqrt().recip());
    let (values, vectors) = symmetric_eigen(gram(&factor, &factor).as_ref())?;
    let mut coefficients = Mat::from_fn(rank, width, |i, j| {
        vectors[(i, rank - 1 - j)] / values[rank - 1 - j].max(f64::EPSILON).sqrt()
    });
    let embedded = times(&factor, coefficients.as_ref());
    triangle.transpose().solve_upper_triangular_in_place(&mut coefficients);
    let extension = Extension { pivots: points.select(&pivots), sigma, coefficients };
    Ok((Embedded::new(embedded, converged), extension))
}

/// The similarity graph's default scale on a sample, widened until half the columns allowed are
/// enough for that sample, and then for larger ones, which have more outliers to spend columns on.
fn usual_sigma(points: &Points, settings: &Settings) -> f64 {
    let n = points.count();
    let sample = |stride| points.select(&even_sample(n, n.div_ceil(stride), "kernel width"));
    let first = n.div_ceil(4 * settings.rank);
    let strides =
        std::iter::successors(Some(first), |stride| Some(stride / 4).filter(|&next| next >= 4));
    strides.fold(default_sigma(&sample(first)), |sigma, stride| {
        widened(&sample(stride), sigma, 1..=settings.rank.div_ceil(2), settings.tolerance).sigma
    })
}

/// The first factor that converges as the kernel grows wider.
fn widened(
    points: &Points,
    mut sigma: f64,
    ranks: RangeInclusive<usize>,
    tolerance: f64,
) -> Factor<'_> {
    loop {
        let factor = Factor::new(points, sigma, ranks.clone(), tolerance);
        if factor.converged {
            return factor;
        }
        sigma *= WIDENING;
    }
}
