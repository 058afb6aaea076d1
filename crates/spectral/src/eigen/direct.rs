//! The dense eigensolver.

use super::pairs::{Found, Solver, Stop};
use crate::dense::symmetric_eigen;
use crate::error::SpectralError;
use crate::laplacian::Laplacian;
use faer::Mat;
use graph::Points;

/// Where the null space is moved to: above the rest of the spectrum, so that no eigenvalue near 0
/// can mix with it.
const NULL_SHIFT: f64 = 2.5;

/// Up to this many vertices the dense solver is the faster one for any `k`.
const FASTER_UP_TO: usize = 48;

/// Whether to solve densely from the start: on a small graph, or for a quarter of the spectrum.
pub(super) fn is_faster(n: usize, wanted: usize) -> bool {
    n <= FASTER_UP_TO || wanted >= n.div_ceil(4)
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
        values,
        vectors,
        residuals,
        products: 1,
        solver: Solver::Dense,
        stop: Stop::Converged,
    })
}
