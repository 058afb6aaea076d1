//! The lowest eigenpairs of a Laplacian, and the eigenvalue after them.
//!
//! These are two problems. The `k` vectors may belong to repeated eigenvalues, so they come from a
//! block iteration. `λₖ₊₁` often sits at the edge of a dense bulk, where only its value comes cheaply.

mod bands;
mod block;
mod chebyshev;
mod choice;
mod descent;
mod direct;
pub(crate) mod estimate;
mod factor;
mod faint;
mod forest;
mod iteration;
mod known;
mod lanczos;
mod locality;
pub(crate) mod memory;
pub(crate) mod next;
mod ordering;
pub(crate) mod pairs;
mod proof;
pub(crate) mod settings;
mod shift_invert;
pub(crate) mod solve;
mod strategy;
mod substitution;
mod tridiagonal;
mod vector;
