//! Spectral clustering of points from a subset of the kernel's columns (Frederix and Van Barel,
//! 2013).
//!
//! A pivoted incomplete Cholesky factorisation gives `K ≈ GGᵀ` with few columns, so the eigenvectors
//! of `D^(-1/2)KD^(-1/2)` come from a small eigenproblem. The kernel keeps its unit diagonal.

use super::Outcome;
use crate::Error;
use crate::kmeans::nearest_centres;
use crate::method::Settings;
use crate::rows::{cluster_sums, dot, first_highest, scaled, squared_distance, unit_rows};
use faer::linalg::matmul::matmul;
use faer::{Accum, ColMut, ColRef, Mat, MatRef, Par};
use graph::similarity::default_sigma;
use graph::{CHUNK_ROWS, Partition, Points};
use rayon::prelude::*;
use spectral::dense::{gram, symmetric_eigen, times};

/// A diagonal entry of `K − GGᵀ` below this is rounding noise.
const NOISE: f64 = 1e-12;
/// The step in the search for a default `σ`.
const WIDENING: f64 = 1.25;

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
    pub(crate) extension: Extension,
    pub(crate) known: super::Embedded,
    pub(crate) partition: Partition,
}

impl Labeller {
    /// Each point is embedded, and takes the label of the clustered point nearest in angle.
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

fn gaussian(squared_distance: f64, sigma: f64) -> f64 {
    let exponent = squared_distance / sigma / sigma;
    // Products of smaller values would be subnormal, and very slow.
    if exponent < 200.0 { (-exponent).exp() } else { 0.0 }
}

pub(super) fn embed(
    points: &Points,
    k: usize,
    sigma: Option<f64>,
    settings: &Settings,
) -> Result<Outcome, Error> {
    if !points.rows().all(|point| (4.0 * dot(point, point)).is_finite()) {
        return Err(Error::NotFinite);
    }
    let sigma = sigma.unwrap_or_else(|| usual_sigma(points, settings));
    if !(sigma > 0.0 && sigma.is_finite()) {
        return Err(Error::BadSetting { name: "sigma", expected: "positive and finite".into() });
    }
    let (factor, pivots, converged) = incomplete_cholesky(points, k, sigma, settings);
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
    Ok(Outcome { extension: Some(extension), ..Outcome::new(embedded, converged) })
}

/// `G`, its pivots, and whether the mean diagonal entry of `K − GGᵀ` came within the tolerance.
fn incomplete_cholesky(
    points: &Points,
    k: usize,
    sigma: f64,
    settings: &Settings,
) -> (Points, Vec<usize>, bool) {
    let n = points.count();
    let mut residuals = vec![1.0; n];
    let (mut columns, mut pivots) = (Vec::new(), Vec::new());
    let converged = loop {
        let rank = pivots.len();
        let (pivot, residual) =
            first_highest(residuals.iter().copied().enumerate()).unwrap_or_default();
        let mean = residuals.iter().sum::<f64>() / n as f64;
        if residual <= NOISE || (rank >= k && mean <= settings.tolerance) {
            break true;
        } else if rank == settings.rank.max(k) {
            break false;
        }
        columns.resize((rank + 1) * n, 0.0);
        let (known, fresh) = columns.split_at_mut(rank * n);
        let known = MatRef::from_column_major_slice(known, n, rank);
        let pivot_row: Vec<f64> = known.row(pivot).iter().copied().collect();
        let chunks = fresh.par_chunks_mut(CHUNK_ROWS).zip(residuals.par_chunks_mut(CHUNK_ROWS));
        chunks.enumerate().for_each(|(chunk, (fresh, residuals))| {
            let rows = known.subrows(chunk * CHUNK_ROWS, fresh.len());
            matmul(
                ColMut::from_slice_mut(fresh),
                Accum::Replace,
                rows,
                ColRef::from_slice(&pivot_row),
                1.0,
                Par::Seq,
            );
            for ((entry, left), point) in fresh.iter_mut().zip(residuals).zip(chunk * CHUNK_ROWS..)
            {
                let kernel =
                    gaussian(squared_distance(points.row(point), points.row(pivot)), sigma);
                let value = (kernel - *entry) / residual.sqrt();
                *entry = if value.abs() > 1e-100 { value } else { 0.0 };
                *left -= *entry * *entry;
            }
        });
        pivots.push(pivot);
    };
    (Points::from_fn(n, pivots.len(), |i, j| columns[j * n + i]), pivots, converged)
}

/// The similarity graph's default scale on a sample, widened until half the columns allowed are
/// enough for that sample.
fn usual_sigma(points: &Points, settings: &Settings) -> f64 {
    let stride = points.count().div_ceil(4 * settings.rank);
    let sample = points.select(&Vec::from_iter((0..points.count()).step_by(stride)));
    let sparing = Settings { rank: settings.rank.div_ceil(2), ..settings.clone() };
    let mut sigma = default_sigma(&sample);
    while !incomplete_cholesky(&sample, 1, sigma, &sparing).2 {
        sigma *= WIDENING;
    }
    sigma
}
