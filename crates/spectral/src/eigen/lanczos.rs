//! The value of `λₖ₊₁`, by a Lanczos recurrence that keeps no basis.

use super::known::Known;
use super::locality::{REORDER_FROM, cluster_order};
use super::sliced::Sliced;
use super::tridiagonal::{Ritz, Tridiagonal};
use super::{Eigenpairs, Estimate};
use crate::Laplacian;
use crate::dense::randomize;
use crate::panel::Panel;
use graph::Points;

/// The relative residual that is enough, and the one that a small graph goes on to, for at most half
/// as many steps again.
const ENOUGH: f64 = 1e-6;
const PLENTY: f64 = 1e-9;
/// The relative value of residual² / gap that is enough. It is the error that is likely.
const VALUE_TOLERANCE: f64 = 1e-9;
const RESIDUAL_FLOOR: f64 = 1e-14;
/// The error that is reported, over the residual. An eigenvalue that far below the Ritz value stays
/// hidden only if the start vector has under 1/100 of its usual share of the eigenvector.
const SAFETY: f64 = 100.0;
/// The relative rounding error of the inner products.
const ROUNDING: f64 = 1e-13;
/// How large the share of the known eigenvectors may grow before they are projected out again.
const CONTAMINATION: f64 = 1e-5;

/// The least eigenvalue of `L` compressed to the complement of `pairs`. By Courant–Fischer that is
/// at most `λₖ₊₁` whatever the pairs are, and it falls short by no more than their residual.
pub(super) fn lowest_in_complement(
    laplacian: &Laplacian,
    pairs: &Eigenpairs,
    seed: u64,
) -> Estimate {
    let n = laplacian.size();
    let order = cluster_order(laplacian.graph(), &pairs.vectors);
    let operator = Sliced::new(laplacian, &order);
    let known = Known::new(&pairs.vectors, &order, &operator.basis);
    let mut start = Points::zeros(n, 1);
    randomize(&mut start, 0..1, graph::random::derive(seed, "lanczos"));
    let mut rooms: [Panel; 3] = Default::default();
    let [mut current, mut previous, image] =
        rooms.each_mut().map(|room| room.values(operator.size()));
    for ((slot, start), basis) in image.iter_mut().zip(start.values()).zip(&operator.basis) {
        *slot = start / basis;
    }
    known.remove_from(image, previous);

    // The vectors are not normalised in memory; these are their lengths.
    let (mut length, mut last_length) = (operator.subtract(image, 0.0, previous, current), 1.0);
    // The null space grows back fastest, but only from rounding errors.
    let lowest = pairs.values.get(laplacian.nullity()).map_or(0.0, |value| value - pairs.residual);
    let fresh =
        [Leak::new(0.0, laplacian.rounding_error()), Leak::new(lowest.max(0.0), pairs.residual)];
    let mut leaks = fresh;
    let mut matrix = Tridiagonal::default();
    let (mut beta, mut next_check) = (0.0, 8);
    let mut best = Estimate { value: 0.0, error: f64::INFINITY, converged: false };
    let mut last_step = pairs.settings.max_products.min(1000 + 2 * n.isqrt());
    loop {
        let (scale, carry) = (length.recip(), beta / last_length);
        let alpha = scale * operator.step((scale, current), (carry, previous), image);
        let mut next_beta = operator.subtract(image, alpha * scale, current, previous);
        leaks = leaks.map(|leak| leak.after(alpha, beta, next_beta));
        if leaks.iter().any(|leak| leak.share > CONTAMINATION) {
            known.remove_from(current, previous);
            next_beta = operator.subtract(previous, 0.0, current, image);
            leaks = fresh;
        }
        beta = next_beta;
        matrix.push(alpha, beta);
        std::mem::swap(&mut current, &mut previous);
        (length, last_length) = (beta, length);

        let steps = matrix.len();
        let is_last = steps >= last_step || beta <= RESIDUAL_FLOOR;
        if steps < next_check && !is_last && beta > ENOUGH * alpha {
            continue;
        }
        next_check = steps + if n < REORDER_FROM { 10 + steps / 64 } else { 2 + steps / 128 };
        let Ritz { value, residual, weight } = matrix.lowest_ritz_pair();
        // A Ritz value with the weight of many eigenvalues may hide each of them that much better.
        let spread = residual * (n as f64 * weight).sqrt().max(1.0);
        let is_plenty = spread <= RESIDUAL_FLOOR + PLENTY * value || beta <= RESIDUAL_FLOOR;
        let is_enough = is_plenty
            || (spread <= ENOUGH * value
                && spread * spread <= VALUE_TOLERANCE * value * (matrix.eigenvalue(1) - value));
        let error = SAFETY * spread + pairs.residual + ROUNDING * value;
        if is_enough && !best.converged {
            last_step = if n < REORDER_FROM { steps + steps / 2 + 8 } else { steps };
        }
        if !best.converged || error < best.error {
            best = Estimate { value, error, converged: is_enough || best.converged };
        }
        if is_plenty || steps >= last_step {
            return best;
        }
    }
}

/// The share of a known eigenvector in the Lanczos vectors, which obeys their recurrence.
#[derive(Clone, Copy)]
struct Leak {
    eigenvalue: f64,
    /// What each step may add.
    inflow: f64,
    share: f64,
    last_share: f64,
}

impl Leak {
    fn new(eigenvalue: f64, inflow: f64) -> Self {
        Self { eigenvalue, inflow, share: inflow, last_share: 0.0 }
    }

    fn after(self, alpha: f64, beta: f64, next_beta: f64) -> Self {
        let grown =
            ((alpha - self.eigenvalue) * self.share - beta * self.last_share).abs() / next_beta;
        Self { share: grown + self.inflow, last_share: self.share, ..self }
    }
}
