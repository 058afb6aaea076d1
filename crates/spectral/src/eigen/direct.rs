//! The dense eigensolver.

use super::estimate::length;
use super::memory::{dense_bytes, fits};
use super::pairs::{Found, Solver, Stop};
use crate::dense::symmetric_eigen;
use crate::error::SpectralError;
use crate::laplacian::Laplacian;
use faer::Mat;
use graph::Points;

/// Where the null space is moved to: above the rest of the spectrum, so that no eigenvalue near 0
/// can mix with it.
const NULL_SHIFT: f64 = 2.5;

/// A dense solve takes about as long as this many times `n³` multiply–adds of a filter.
const COST: f64 = 2.0;
/// An iteration gives way to a dense solve up to this many vertices, where that takes seconds.
const MAX_VERTICES: usize = 3000;

/// Whether a dense solve beats `work` multiply–adds of filtering.
pub(super) fn is_cheaper(n: usize, work: f64) -> bool {
    n <= MAX_VERTICES && COST * (n as f64).powi(3) < work && fits(dense_bytes(n))
}

/// The solver's eigenvalues are exact for a matrix this near to the given one: the usual allowance
/// of `n` rounding errors of its norm.
pub(super) fn rounding_error(n: usize) -> f64 {
    n as f64 * f64::EPSILON * NULL_SHIFT
}

/// The `wanted` lowest pairs outside the null space, and one more. Costs `O(n³)`.
pub(super) fn lowest(laplacian: &Laplacian, wanted: usize) -> Result<Found, SpectralError> {
    let (n, null) = (laplacian.size(), &laplacian.null_entries);
    let components = laplacian.graph().components().labels();
    let mut matrix = Mat::from_fn(n, n, |i, j| {
        if components[i] == components[j] { NULL_SHIFT * null[i] * null[j] } else { 0.0 }
    });
    for row in 0..n {
        matrix[(row, row)] += laplacian.diagonal_at(row);
        laplacian.off_diagonal(row).for_each(|(column, entry)| matrix[(column, row)] += entry);
    }
    let (mut values, vectors) = symmetric_eigen(matrix.as_ref())?;
    values.truncate((wanted + 1).min(n - laplacian.nullity()));
    let vectors = Points::from_fn(n, values.len(), |row, column| vectors[(row, column)]);
    let residuals = laplacian.residuals(&vectors, &values);
    Ok(Found {
        places: None,
        pattern: None,
        layout: None,
        next_error: Some(length(&residuals[..wanted]) + residuals[wanted]),
        values,
        vectors,
        residuals,
        products: 1,
        solver: Solver::Dense,
        stop: Stop::Converged,
    })
}
