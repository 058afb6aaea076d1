//! The Lanczos recurrence on the complement of the known eigenvectors. It keeps no basis.
//!
//! It looks for the least eigenvalue `μ` of `L` compressed to that complement. By Courant–Fischer
//! `μ ≤ λₖ₊₁` whatever the vectors are.
//!
//! After `m` steps from the unit vector `v`, the next unit vector is `±p(L) v`, where
//! `p(σ) = Π (θᵢ − σ) / Π βᵢ` over the Ritz values and off-diagonal entries. So `|p(μ) γ| ≤ 1` for the
//! share `γ` of `μ`'s eigenvector in `v`. Below the Ritz values `p` falls, so `μ ≥ σ` wherever
//! `p(σ) ≥ 1/|γ|` (van Dorsselaer, Hochstenbach and van der Vorst, SIAM J. Matrix Anal. Appl. 22,
//! 2000). For `v = z / ‖z‖` with `z` Gaussian on the complement, `γ ‖z‖` is a standard normal number.
//! The bound fails only if that is tiny, which is one event for all steps.

use super::bands::Bands;
use super::estimate::{Estimate, Proof, SAFETY};
use super::known::Known;
use super::locality::{REORDER_FROM, cluster_layout};
use super::pairs::Eigenpairs;
use super::settings::RESIDUAL_FLOOR;
use super::tridiagonal::{Ritz, Tridiagonal};
use crate::laplacian::Laplacian;
use crate::layout::CACHED_UP_TO;
use crate::panel::Panel;
use crate::projection::Projection;
use std::ops::ControlFlow;

/// A standard normal number is below this in size with a probability under 1e-12.
const UNLIKELY: f64 = 1.25e-12;
/// The likely error of a Ritz value is residual² / gap. The relative gap counts as at most this, since
/// the steps may not have split off a near eigenvalue yet.
const TRUSTED_GAP: f64 = 1e-3;
/// A Ritz value that has stopped falling is trusted if it stands for no more eigenvalues than this.
const FEW: f64 = 100.0;
/// The relative residual that a small graph goes on to, for at most half as many steps again.
const PLENTY: f64 = 1e-9;
/// An off-diagonal entry this much smaller than the diagonal one shows that the steps have run out of
/// directions, so the Ritz value is checked at once.
const EXHAUSTED: f64 = 1e-6;
/// The relative rounding error of the inner products.
const ROUNDING: f64 = 1e-13;
/// How large the share of the known eigenvectors may grow before they are projected out again.
/// It moves the Ritz value by its square.
const CONTAMINATION: f64 = 1e-5;
/// A purge spoils the orthogonality of the last two vectors and of their neighbours, each pair by
/// about the squared share that it removes.
const POLLUTION: f64 = 4.0;

/// The relative error of the value that is aimed at. On a large expander `μ` is at the edge of a dense
/// bulk, where each digit takes more steps as `n` grows.
fn usual_tolerance(n: usize) -> f64 {
    match n {
        ..REORDER_FROM => 1e-9,
        REORDER_FROM..1_000_000 => 1e-6,
        _ => 1e-4,
    }
}

/// `μ`, which falls short of `λₖ₊₁` by no more than the pairs' residual unless they lack an
/// eigenvector. A step costs `O(n + m)`, and there are at most `1000 + 2√n`.
pub(super) fn lowest_in_complement(
    laplacian: &Laplacian,
    pairs: &Eigenpairs,
    seed: u64,
) -> Estimate {
    let n = laplacian.size();
    let tolerance = pairs.settings.next_tolerance.unwrap_or(usual_tolerance(n));
    let mut best = Estimate::unbounded(0.0, f64::INFINITY, false);
    let (mut next_check, mut last_step) =
        (8, pairs.settings.max_products.min(1000 + 2 * n.isqrt()));
    let mut history = Vec::new();
    let run = Run::until(laplacian, pairs, seed, |Run { matrix, .. }| {
        let (steps, (alpha, beta)) = (matrix.len(), matrix.last());
        if steps < next_check.min(last_step) && beta > RESIDUAL_FLOOR.max(EXHAUSTED * alpha) {
            return ControlFlow::Continue(());
        }
        // A check reads the whole matrix, which on a small graph is as dear as several steps.
        next_check = steps + if n < REORDER_FROM { 10 + steps / 64 } else { 2 + steps / 128 };
        let Ritz { value, residual, weight } = matrix.lowest_ritz_pair();
        // A Ritz value with the weight of many eigenvalues may hide each of them that much better.
        let spread = residual * (n as f64 * weight).sqrt().max(1.0);
        let is_plenty = spread <= RESIDUAL_FLOOR + PLENTY * value || beta <= RESIDUAL_FLOOR;
        let is_close = |gap: f64| spread * spread <= tolerance * value * gap;
        // At the edge of a dense bulk the residual stays large, but the error falls with the square of
        // the steps: a third of what their second half has gained is left. A half is allowed for.
        history.push((steps, value));
        let halfway = history.iter().rfind(|(earlier, _)| 2 * earlier <= steps);
        let has_settled = n >= REORDER_FROM
            && n as f64 * weight <= FEW
            && halfway.is_some_and(|(_, earlier)| earlier - value <= 2.0 * tolerance * value);
        let is_enough = is_plenty
            || has_settled
            || (is_close(TRUSTED_GAP * value) && is_close(matrix.eigenvalue(1) - value));
        let error = SAFETY * spread + pairs.residual + ROUNDING * value;
        if is_enough && !best.converged {
            last_step = if n < REORDER_FROM { steps + steps / 2 + 8 } else { steps };
        }
        if !best.converged || error < best.error {
            best = Estimate::unbounded(value, error, is_enough || best.converged);
        }
        if is_plenty || steps >= last_step {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    let best = best.at_least(run.lower_end(best.value), Proof::Probable).bracketed(pairs.residual);
    Estimate { error: best.error + run.pollution * best.value, ..best }
}

/// A lower end for `λₖ₊₁`, from as many steps as it takes to pass `wanted`, to show that it cannot,
/// or to spend the budget.
pub(super) fn lower_end(laplacian: &Laplacian, pairs: &Eigenpairs, wanted: f64, seed: u64) -> f64 {
    let mut next_check = 1;
    let run = Run::until(laplacian, pairs, seed, |run| {
        let steps = run.matrix.len();
        if steps < next_check.min(pairs.settings.max_products) {
            return ControlFlow::Continue(());
        }
        // A check reads the whole matrix, so they thin out.
        next_check = steps + 1 + steps / 16;
        let least = run.matrix.eigenvalue(0);
        let is_decided = least - run.rounding(least) <= wanted || run.lower_end(least) > wanted;
        if is_decided || steps >= pairs.settings.max_products {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    run.lower_end(run.matrix.eigenvalue(0))
}

/// The steps so far.
struct Run {
    matrix: Tridiagonal,
    /// `1/|γ|` is at most this, unless the start was unlucky.
    growth: f64,
    /// How far rounding and the known vectors' errors can move an eigenvalue that the steps see.
    noise: f64,
    /// The share by which the purges may have lowered a Ritz value.
    pollution: f64,
}

impl Run {
    /// Takes steps until `watch` breaks, or no direction is left.
    fn until(
        laplacian: &Laplacian,
        pairs: &Eigenpairs,
        seed: u64,
        mut watch: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Self {
        let n = laplacian.size();
        let operator = &pairs.layout.clone().unwrap_or_else(|| match n > CACHED_UP_TO {
            true => cluster_layout(laplacian, &pairs.vectors, pairs.values.len()).into(),
            false => laplacian.layout(),
        });
        let bands = Bands::if_faster(operator);
        let known = Known::new(&pairs.vectors, operator);
        let start = Projection::Gaussian.matrix(n, 1, graph::random::derive(seed, "lanczos"));
        let mut rooms: [Panel; 3] = Default::default();
        let [mut current, mut previous, mut image] =
            rooms.each_mut().map(|room| room.values(operator.size()));
        for ((slot, start), basis) in image.iter_mut().zip(start.values()).zip(&operator.basis) {
            *slot = start / basis;
        }
        known.remove_from(image, previous);

        // The vectors are not normalised in memory; these are their lengths.
        let (mut length, mut last_length) = (operator.subtract(image, 0.0, previous, current), 1.0);
        // The null space grows back fastest, but only from rounding errors.
        let lowest =
            pairs.values.get(laplacian.nullity()).map_or(0.0, |value| value - pairs.residual);
        let fresh = [
            Leak::new(0.0, laplacian.rounding_error()),
            Leak::new(lowest.max(0.0), pairs.residual),
        ];
        let mut leaks = fresh;
        let noise = laplacian.rounding_error() + CONTAMINATION * pairs.residual;
        let mut run = Self {
            matrix: Tridiagonal::default(),
            growth: length / UNLIKELY,
            noise,
            pollution: 0.0,
        };
        let mut beta = 0.0;
        loop {
            let (scale, carry) = (length.recip(), beta / last_length);
            let mut alpha =
                scale * operator.step(bands.as_ref(), (scale, current), (carry, previous), image);
            let mut next_beta = operator.subtract(image, alpha * scale, current, previous);
            leaks = leaks.map(|leak| leak.after(alpha, beta, next_beta));
            if leaks.iter().any(|leak| leak.share > CONTAMINATION) {
                let [lost, lost_next] = known.remove_from(current, previous);
                run.pollution += POLLUTION * (lost * scale * scale + lost_next);
                // The removed parts were in α. Left there, they would give a false Ritz value.
                let excess = scale * operator.dot(previous, current);
                next_beta = operator.subtract(previous, excess * scale, current, image);
                std::mem::swap(&mut previous, &mut image);
                alpha += excess;
                leaks = fresh;
            }
            beta = next_beta;
            run.matrix.push(alpha, beta);
            std::mem::swap(&mut current, &mut previous);
            (length, last_length) = (beta, length);
            if watch(&run).is_break() || beta < f64::EPSILON * f64::EPSILON {
                return run;
            }
        }
    }

    fn rounding(&self, value: f64) -> f64 {
        self.noise + ROUNDING * value
    }

    /// The bound of this module's introduction, given the least Ritz value.
    fn lower_end(&self, least: f64) -> f64 {
        (self.matrix.last_point_with_growth(self.growth, least) - self.rounding(least)).max(0.0)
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
        let carried = (alpha - self.eigenvalue) * self.share - beta * self.last_share;
        // A short new vector magnifies the rounding errors of the product too.
        let grown = (carried.abs() + f64::EPSILON) / next_beta;
        Self { share: grown + self.inflow, last_share: self.share, ..self }
    }
}
