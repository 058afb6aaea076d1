//! Dense products on one thread, for matrices that may be large.
//!
//! faer's x86 kernels leave the upper halves of the vector registers in use. Until those are cleared,
//! each scalar instruction waits for the last one on its register, and a plain loop can take three
//! times as long. These functions clear them, which faer's own `*` does not.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};

/// `left · right`.
pub fn product(left: MatRef<'_, f64>, right: MatRef<'_, f64>) -> Mat<f64> {
    let mut target = Mat::zeros(left.nrows(), right.ncols());
    set_product(target.as_mut(), left, right);
    target
}

/// `target ← left · right`.
pub fn set_product(target: MatMut<'_, f64>, left: MatRef<'_, f64>, right: MatRef<'_, f64>) {
    matmul(target, Accum::Replace, left, right, 1.0, Par::Seq);
    clear_upper_halves();
}

/// `target ← target + factor · left · right`.
pub fn add_product(
    target: MatMut<'_, f64>,
    factor: f64,
    left: MatRef<'_, f64>,
    right: MatRef<'_, f64>,
) {
    matmul(target, Accum::Add, left, right, factor, Par::Seq);
    clear_upper_halves();
}

fn clear_upper_halves() {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = pulp::x86::V3::try_new() {
        simd.avx._mm256_zeroupper();
    }
}
