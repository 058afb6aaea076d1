//! What the iteration asks of a way to improve the block.

use super::block::Block;
use super::estimate::{SAFETY, length};
use super::pairs::Solver;
use super::settings::{EigenSettings, RESIDUAL_FLOOR};
use crate::error::SpectralError;

/// The powers of e that one filter may gain. Single precision holds 16, and in double precision more
/// would leave the slow columns too nearly parallel to the fast ones.
const MAX_GAIN: f64 = 15.0;
/// Ritz values that are this much nearer to each other than their residuals are one eigenvalue.
const MULTIPLE: f64 = 100.0;

/// With this share of the last wanted value's distance from the block's top, the next one converges half
/// as fast. That is sooner than by Lanczos steps of its own.
const NEXT_IS_QUICK: f64 = 0.25;

/// A way to improve a block of Ritz vectors.
pub(super) trait Strategy {
    fn solver(&self) -> Solver;

    /// A guess at the products, or solves, that it still needs.
    fn products_ahead(&self, block: &Block, need: &Need) -> f64;

    /// Leaves better Ritz vectors in the block, and adds to its count of products. Returns the powers
    /// of e by which the largest residual should have fallen.
    fn step(&mut self, block: &mut Block, need: &Need) -> Result<f64, SpectralError>;
}

/// What a block still lacks.
pub(super) struct Need {
    /// The leading columns, which must converge.
    pub tracked: usize,
    /// The leading columns that have converged with room to spare; fewer than `tracked`.
    pub locked: usize,
    /// The largest residual of a tracked column.
    pub residual: f64,
    pub tolerance: f64,
    /// The products that may still be spent.
    pub budget: usize,
    /// Whether the last steps have failed to lower the residual.
    pub has_stalled: bool,
    /// The error of `λₖ₊₁`, if that is tracked as a result.
    pub next_error: Option<f64>,
}

impl Need {
    pub fn of(block: &Block, wanted: usize, solver: Solver, settings: &EigenSettings) -> Self {
        let (last, spare) = (block.values[wanted - 1].max(0.0), block.residuals[wanted]);
        let gap = block.values[wanted] - last;
        // An unconverged Ritz value overstates the gap; less its residual, it is a fair guess.
        let tolerance = RESIDUAL_FLOOR
            + settings.tolerance * last
            + settings.gap_tolerance * (gap - spare).max(0.0);
        let next = Next::of(block, wanted, solver, settings);
        let tolerance = next.map_or(tolerance, |next| tolerance.max(next.enough));
        let track = |tracked: usize| {
            let residuals = &block.residuals[..tracked];
            Self {
                tracked,
                locked: residuals[..tracked - 1]
                    .iter()
                    .take_while(|&&r| r <= tolerance / 2.0)
                    .count(),
                residual: residuals.iter().copied().fold(0.0, f64::max),
                tolerance,
                budget: settings.max_products.saturating_sub(block.products),
                has_stalled: false,
                next_error: next.map(|next| next.error),
            }
        };
        let need = track(wanted + usize::from(next.is_some()));
        // In the end the next column must show whether it is a copy of the last: by a Ritz value
        // within the errors, or by a residual well inside the gap.
        let errors = track(wanted).residual + block.laplacian.rounding_error();
        if need.residual <= tolerance && errors < gap && gap < 2.0 * spare {
            return Self { residual: spare, tolerance: gap / 2.0, ..track(wanted + 1) };
        }
        need
    }

    /// The powers of e that the residual must fall by, and one to spare.
    pub fn gain(&self) -> f64 {
        (self.residual / self.tolerance).ln() + 1.0
    }

    /// The last tracked Ritz value, and the block's highest.
    pub fn last_and_top(&self, block: &Block) -> (f64, f64) {
        (block.values[self.tracked - 1].max(0.0), block.values[block.width() - 1])
    }

    /// Whether the block ends inside one multiple eigenvalue. Then it shows no gap, but its errors
    /// lie far above it. A stall shows that it is a cluster instead, which must be told apart.
    pub fn ends_in_a_multiple(&self, block: &Block) -> bool {
        let (last, top) = self.last_and_top(block);
        top - last < self.residual / MULTIPLE && !self.has_stalled
    }

    /// The degree of the next filter, at most `cap`, and the gain that it promises. `rate` gives the
    /// powers of e that a column gains for each degree.
    pub fn degree(&self, rate: impl Fn(usize) -> f64, cap: usize) -> (usize, f64) {
        let (slowest, fastest) = (rate(self.tracked - 1), rate(self.locked));
        let degree = (self.gain() / slowest).ceil().min((MAX_GAIN / fastest).round()) as usize;
        let degree = degree.clamp(1, cap.min(self.budget));
        (degree, (degree as f64 * slowest).cosh().ln())
    }
}

/// `λₖ₊₁` as one more column of the block.
#[derive(Clone, Copy)]
struct Next {
    error: f64,
    /// A residual that gives all values to their tolerance, and tells this one from the last.
    enough: f64,
}

impl Next {
    /// `None` if it is not wanted, or is left to Lanczos steps. Those would be slow where the other
    /// strategies run.
    fn of(block: &Block, wanted: usize, solver: Solver, settings: &EigenSettings) -> Option<Self> {
        let Block { values, residuals, .. } = block;
        let (last, next, top) =
            (values[wanted - 1].max(0.0), values[wanted], values[block.width() - 1]);
        let is_quick = !settings.next_with_low && top - next >= NEXT_IS_QUICK * (top - last);
        if !settings.expect_next || (solver == Solver::Chebyshev && !is_quick) {
            return None;
        }
        // A Ritz value errs by its squared residual over the gap above it (Kato and Temple), and by its
        // vector's defect.
        let above = values.iter().zip(residuals).skip(wanted + 1).map(|(value, r)| value - r);
        let room = (above.reduce(f64::min).unwrap_or(next) - next).max(0.0);
        let linear = length(&residuals[..wanted]) + SAFETY * residuals[wanted];
        let quadratic = SAFETY * (residuals[wanted].powi(2) / room + block.defects[wanted]);
        let tolerance = settings.value_tolerance.min(settings.next_tolerance.unwrap_or(1.0));
        Some(Self {
            error: if settings.next_with_low { linear } else { linear.min(quadratic) },
            enough: (tolerance * values[0].max(0.0) * room).sqrt().min((next - last) / SAFETY),
        })
    }
}
