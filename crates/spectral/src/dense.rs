//! Dense algebra on tall blocks, in parallel over fixed chunks of rows.

use crate::error::SpectralError;
use faer::{Mat, MatMut, MatRef, Side};
use graph::matrix::{product, set_product};
use graph::random::chunk_stream;
use graph::{CHUNK_ROWS, Points};
use rand::RngExt;
use rayon::prelude::*;

/// The least eigenvalue of a unit-diagonal Gram matrix that one whitening can be trusted with: it
/// still has six digits.
const WELL_CONDITIONED: f64 = 1e-10;
/// An eigenvalue of that matrix below this is rounding error, and may be negative.
const NOISE: f64 = 1e-15;
/// A whitening recovers about eight digits, so three undo any filter. The rest are for random columns.
const MAX_WHITENINGS: u64 = 8;
/// Partial Gram matrices are kept for at most this many groups of rows, which bounds their memory
/// and still occupies many threads.
const MAX_GROUPS: usize = 64;
/// Rows that are transformed together, so that their copy stays in the cache.
const CACHED_ROWS: usize = 256;

/// The points as the rows of a matrix, without a copy.
pub fn view(points: &Points) -> MatRef<'_, f64> {
    view_rows(points.values(), points.dimension())
}

fn view_rows(values: &[f64], width: usize) -> MatRef<'_, f64> {
    MatRef::from_row_major_slice(values, values.len() / width, width)
}

/// `aᵀ b`, at `O(n p q)` for `n` rows and `p` and `q` columns.
///
/// # Panics
/// Unless both have the same number of rows.
pub fn gram(a: &Points, b: &Points) -> Mat<f64> {
    assert_eq!(a.count(), b.count(), "the blocks must have the same number of rows");
    let (left, right) = (a.dimension(), b.dimension());
    let rows = a.count().div_ceil(MAX_GROUPS).max(CHUNK_ROWS);
    let groups = a.values().par_chunks(rows * left).zip(b.values().par_chunks(rows * right));
    let parts: Vec<_> =
        groups.map(|(a, b)| product(view_rows(a, left).transpose(), view_rows(b, right))).collect();
    parts.into_iter().reduce(|sum, part| sum + part).unwrap_or_else(|| Mat::zeros(left, right))
}

/// How many partial matrices [`gram`] holds at once for blocks of `n` rows.
pub(crate) fn gram_parts(n: usize) -> usize {
    n.div_ceil(CHUNK_ROWS).min(MAX_GROUPS)
}

/// `points · matrix`, at `O(n p q)` for `n` points and a `p × q` matrix.
///
/// # Panics
/// Unless the matrix has a row for each coordinate.
pub fn times(points: &Points, matrix: MatRef<'_, f64>) -> Points {
    let mut image = Points::zeros(points.count(), matrix.ncols());
    let outputs = image.values_mut().par_chunks_mut(CHUNK_ROWS * matrix.ncols());
    let inputs = points.values().par_chunks(CHUNK_ROWS * points.dimension());
    outputs.zip(inputs).for_each(|(output, input)| multiply_rows(output, input, matrix));
    image
}

pub(crate) fn multiply_rows(output: &mut [f64], input: &[f64], matrix: MatRef<'_, f64>) {
    let input = view_rows(input, matrix.nrows());
    let output = MatMut::from_row_major_slice_mut(output, input.nrows(), matrix.ncols());
    set_product(output, input, matrix);
}

/// `rows ← rows · square`, through a scratch buffer that stays in the cache.
pub(crate) fn transform_rows(rows: &mut [f64], square: MatRef<'_, f64>, scratch: &mut Vec<f64>) {
    for piece in rows.chunks_mut(CACHED_ROWS * square.ncols()) {
        scratch.clear();
        scratch.extend_from_slice(piece);
        multiply_rows(piece, scratch, square);
    }
}

fn transform(points: &mut Points, square: MatRef<'_, f64>) {
    let chunks = points.values_mut().par_chunks_mut(CHUNK_ROWS * square.ncols());
    chunks.for_each_init(Vec::new, |scratch, rows| transform_rows(rows, square, scratch));
}

/// The eigenvalues, ascending, and eigenvectors of the symmetric matrix with this lower triangle.
/// It is faer's solver, at `O(n³)`.
///
/// # Errors
/// [`SpectralError::Breakdown`] if an entry is not finite, or the solver does not converge.
pub fn symmetric_eigen(matrix: MatRef<'_, f64>) -> Result<(Vec<f64>, Mat<f64>), SpectralError> {
    let eigen =
        finite(matrix)?.self_adjoint_eigen(Side::Lower).map_err(|_| SpectralError::Breakdown)?;
    Ok((eigen.S().column_vector().iter().copied().collect(), eigen.U().to_owned()))
}

/// The orthogonal polar factor `U Vᵀ`: the matrix with orthonormal columns nearest to `matrix`.
/// It comes from the singular value decomposition `U Σ Vᵀ`, at `O(n p²)` for `n ≥ p`.
///
/// # Errors
/// [`SpectralError::Breakdown`] if an entry is not finite, or the decomposition does not converge.
pub fn polar(matrix: MatRef<'_, f64>) -> Result<Mat<f64>, SpectralError> {
    let svd = finite(matrix)?.thin_svd().map_err(|_| SpectralError::Breakdown)?;
    Ok(svd.U() * svd.V().transpose())
}

fn finite(matrix: MatRef<'_, f64>) -> Result<MatRef<'_, f64>, SpectralError> {
    if matrix.is_all_finite() { Ok(matrix) } else { Err(SpectralError::Breakdown) }
}

/// Replaces the columns by an orthonormal basis of their span, completed at random if they are
/// dependent. It is two passes of SVQB (Stathopoulos and Wu, SIAM J. Sci. Comput. 23, 2002), at
/// `O(n p²)` for `p` columns.
///
/// # Errors
/// [`SpectralError::Breakdown`] if an entry is not finite, or there are more columns than rows.
pub fn orthonormalize(block: &mut Points) -> Result<(), SpectralError> {
    for _ in 0..2 {
        let (whitening, _) = whiten(block, &|_| {})?;
        transform(block, whitening.as_ref());
    }
    Ok(())
}

/// A matrix `C` that makes `block · C` orthonormal (Stathopoulos and Wu's SVQB), and for each of its
/// columns the eigenvalue of the Gram matrix that it divides by. An ill-conditioned block is first
/// improved in place, within its span; `constrain` is applied before each try.
pub(crate) fn whiten(
    block: &mut Points,
    constrain: &dyn Fn(&mut Points),
) -> Result<(Mat<f64>, Vec<f64>), SpectralError> {
    let width = block.dimension();
    for round in 0..MAX_WHITENINGS {
        constrain(block);
        let gram = gram(block, block);
        let scale: Vec<f64> =
            (0..width).map(|i| gram[(i, i)].max(f64::MIN_POSITIVE).sqrt().recip()).collect();
        let (values, vectors) = symmetric_eigen(
            Mat::from_fn(width, width, |i, j| gram[(i, j)] * scale[i] * scale[j]).as_ref(),
        )?;
        let whitening = Mat::from_fn(width, width, |i, j| {
            scale[i] * vectors[(i, j)] / values[j].max(NOISE).sqrt()
        });
        if values[0] >= WELL_CONDITIONED {
            return Ok((whitening, values));
        }
        transform(block, whitening.as_ref());
        if round >= 2 {
            // Not even rounding errors supply these directions.
            randomize(block, 0..values.partition_point(|&value| value < WELL_CONDITIONED), round);
        }
    }
    Err(SpectralError::Breakdown)
}

/// Fills some columns with uniform numbers of mean 0.
pub(crate) fn randomize(block: &mut Points, columns: std::ops::Range<usize>, seed: u64) {
    let width = block.dimension();
    block.values_mut().par_chunks_mut(CHUNK_ROWS * width).enumerate().for_each(|(chunk, rows)| {
        let mut bits = vec![0i16; rows.len()];
        chunk_stream(seed, "start", chunk).fill(&mut bits[..]);
        for (row, bits) in rows.chunks_exact_mut(width).zip(bits.chunks_exact(width)) {
            for (value, &bits) in row[columns.clone()].iter_mut().zip(bits) {
                *value = (f64::from(bits) + 0.5) / 32768.0;
            }
        }
    });
}
