//! The dense eigensolver.

use super::{Found, Solver, Stop};
use crate::dense::symmetric_eigen;
use crate::{Laplacian, SpectralError};
use faer::Mat;
use graph::Points;

/// Where the null space is moved to: above the rest of the spectrum, so that no eigenvalue near 0
/// can mix with it.
const NULL_SHIFT: f64 = 2.5;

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
    let image = laplacian.multiply(&vectors);
    let residual = |(column, value): (usize, &f64)| {
        vectors
            .rows()
            .zip(image.rows())
            .map(|(x, lx)| (lx[column] - value * x[column]).powi(2))
            .sum::<f64>()
            .sqrt()
    };
    let residuals = values.iter().enumerate().map(residual).collect();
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
