//! How wide the solver's block is, and the memory that follows from that.

use super::settings::starts_dense;
use crate::dense::gram_parts;

/// The `n × n` matrices of a dense solve: ours, and the eigensolver's copy, workspace and result.
const DENSE_MATRICES: f64 = 6.0;
/// The small square matrices of a Rayleigh–Ritz step, beside the parts of a Gram matrix.
const SQUARE_MATRICES: f64 = 10.0;
/// The values for each vertex in panels, orders and Lanczos vectors.
const VALUES_PER_VERTEX: f64 = 40.0;

/// The columns that the iteration starts with. The spare ones keep the last wanted eigenvalue away
/// from the part of the spectrum that is damped, and a product costs the same for up to 8.
pub(super) fn block_width(wanted: usize) -> usize {
    (wanted + 3 + wanted / 16).next_multiple_of(8)
}

/// The bytes of a block of this width, with its remainder and its Rayleigh–Ritz step.
pub(super) fn block_bytes(n: usize, width: usize) -> f64 {
    let squares = gram_parts(n) as f64 + SQUARE_MATRICES;
    8.0 * width as f64 * (2.0 * n as f64 + squares * width as f64)
}

pub(super) fn dense_bytes(n: usize) -> f64 {
    8.0 * DENSE_MATRICES * (n as f64).powi(2)
}

/// Whether the solver can take this much more.
pub(super) fn fits(bytes: f64) -> bool {
    graph::memory::fits(bytes as u64)
}

/// About the most bytes that [`lowest_eigenpairs`](crate::lowest_eigenpairs) and then
/// [`next_eigenvalue`](crate::next_eigenvalue) need for `k` pairs on `n` vertices.
///
/// That leaves out the graph and the operator, and a reordered copy of each. A factorisation or a
/// wider block can take more, but the solver does without them unless the memory is available.
pub fn memory_needed(n: usize, k: usize) -> u64 {
    let k = k.min(n);
    let solver =
        if starts_dense(n, k) { dense_bytes(n) } else { block_bytes(n, block_width(k + 1)) };
    // The pairs are held while a second solve, for `λₖ₊₁`, makes its own.
    (solver + 8.0 * n as f64 * (2.0 * k as f64 + VALUES_PER_VERTEX)) as u64
}
