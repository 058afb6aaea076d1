//! The value of `λₖ₊₁`, by a Lanczos recurrence that keeps two vectors.

use super::locality::{REORDER_FROM, cluster_order};
use super::tridiagonal::{Ritz, Tridiagonal};
use super::{Eigenpairs, Estimate};
use crate::Laplacian;
use crate::deflation::Deflation;
use crate::dense::randomize;
use crate::product::{Panel, for_each_row};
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
    let mut start = Points::zeros(laplacian.size(), 1);
    randomize(&mut start, 0..1, graph::random::derive(seed, "lanczos"));
    if laplacian.size() < REORDER_FROM {
        return iterate(laplacian, pairs, &pairs.vectors, &start);
    }
    let order = cluster_order(laplacian.graph(), &pairs.vectors);
    let graph = laplacian.graph().permuted(&order);
    iterate(&laplacian.permuted(&graph, &order), pairs, &pairs.vectors.select(&order), &start)
}

/// `vectors` are those of `pairs`, in this Laplacian's order.
fn iterate(
    laplacian: &Laplacian,
    pairs: &Eigenpairs,
    vectors: &Points,
    start: &Points,
) -> Estimate {
    let (n, k, basis) = (laplacian.size(), pairs.values.len(), &laplacian.basis[..]);
    let deflation = Deflation::null_space(laplacian).and_columns(vectors, laplacian.nullity()..k);
    let mut rooms = [Panel::default(), Panel::default()];
    let [mut current, mut previous] = rooms.each_mut().map(|room| room.values::<f64>(n));
    laplacian.gather_panel::<f64, 1>(start, 0, current);
    deflation.remove_from_panel::<f64, 1>(current);

    // The vectors are not normalised in memory; these are their lengths.
    let (mut length, mut last_length) = (subtract_multiple(current, 0.0, previous, basis), 1.0);
    let fresh = pairs.residual;
    let (mut share, mut last_share) = (fresh, 0.0);
    let mut matrix = Tridiagonal::default();
    let (mut beta, mut next_check) = (0.0, 8);
    let mut best = Estimate { value: 0.0, error: f64::INFINITY, converged: false };
    let mut last_step = pairs.settings.max_products.min(1000 + 2 * n.isqrt());
    loop {
        let (scale, carry) = (length.recip(), beta / last_length);
        let [alpha] = laplacian.sweep::<f64, f64, 1, 1>(
            current,
            previous,
            #[inline(always)]
            move |row, [own], [product], slot| {
                slot[0] = scale * product - carry * slot[0];
                [basis[row] * basis[row] * scale * own * slot[0]]
            },
        );
        let mut next_beta = subtract_multiple(previous, alpha * scale, current, basis);
        // A component along an eigenvalue near 0 obeys the same recurrence.
        (share, last_share) =
            ((alpha * share - beta * last_share).abs() / next_beta + fresh, share);
        if share > CONTAMINATION {
            deflation.remove_from_panel::<f64, 1>(previous);
            deflation.remove_from_panel::<f64, 1>(current);
            next_beta = subtract_multiple(previous, 0.0, current, basis);
            (share, last_share) = (fresh, 0.0);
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
        next_check = steps + 10 + steps / 64;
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

/// `target −= factor · other`; returns the target's length.
fn subtract_multiple(target: &mut [f64], factor: f64, other: &[f64], basis: &[f64]) -> f64 {
    let [square] = for_each_row(
        target,
        1,
        #[inline(always)]
        move |row, slot| {
            slot[0] -= factor * other[row];
            [(basis[row] * slot[0]).powi(2)]
        },
    );
    square.sqrt()
}
