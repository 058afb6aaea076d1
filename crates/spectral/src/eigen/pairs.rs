//! What the eigensolver returns.

use super::estimate::{Estimate, SAFETY};
use super::factor::Pattern;
use super::settings::{EigenSettings, RESIDUAL_FLOOR};
use crate::laplacian::Laplacian;
use crate::layout::Layout;
use graph::Points;
use std::sync::Arc;

/// An iteration may end at the floor of the residuals before it has told closer eigenvalues apart.
const LEAST_GAP: f64 = 10.0 * RESIDUAL_FLOOR;

/// The method that produced the eigenpairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    /// At least `k` components: the null space is known.
    Components,
    Dense,
    Chebyshev,
    ShiftInvert,
    /// Steps that a spanning forest preconditions.
    Preconditioned,
}

impl Solver {
    pub fn name(self) -> &'static str {
        match self {
            Self::Components => "components",
            Self::Dense => "dense",
            Self::Chebyshev => "chebyshev",
            Self::ShiftInvert => "shift-invert",
            Self::Preconditioned => "preconditioned",
        }
    }
}

/// Why the solver stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The tolerance is met, or the residuals are down to the rounding errors of one product.
    Converged,
    /// The budget of products is spent.
    IterationLimit,
    /// The values have converged, but double precision cannot give the direction of some vertex's
    /// row, because its degree is so small.
    FaintRows,
}

#[derive(Clone, Debug)]
#[must_use = "check `stop` before trusting the pairs"]
pub struct Eigenpairs {
    /// Ascending, and exactly 0 once for each component. No other value is below `f64::EPSILON`.
    pub values: Vec<f64>,
    /// `n × k` with orthonormal columns, the first sizeable entry of each positive.
    pub vectors: Points,
    /// `‖L F − F Λ‖` in the Frobenius norm, plus an allowance for rounding. Each value is that near
    /// to an eigenvalue.
    pub residual: f64,
    /// Products and solves with the whole block.
    pub products: usize,
    pub solver: Solver,
    pub stop: Stop,
    pub(super) settings: EigenSettings,
    /// `λₖ₊₁`, if the solver found it on its way.
    pub(super) next: Option<Estimate>,
    /// `λₖ₊₁` is at most this.
    pub(super) next_at_most: f64,
    /// The pattern of the factor that the solver used, which can count eigenvalues too.
    pub(super) pattern: Option<Arc<Pattern>>,
    /// The layout that the solver ended with, if more products are expected.
    pub(super) layout: Option<Arc<Layout>>,
}

impl Eigenpairs {
    /// Lets `laplacian`, which must equal the one that was solved, make its products in the order of
    /// the vertices that the solver found.
    pub fn lend_order(&self, laplacian: &Laplacian) {
        if let Some(layout) = &self.layout {
            laplacian.layout.get_or_init(|| Arc::clone(layout));
        }
    }

    pub fn converged(&self) -> bool {
        self.stop == Stop::Converged
    }

    /// Whether `λₖ = λₖ₊₁` within the errors, so that the span of the vectors is not unique.
    ///
    /// It costs nothing. The block's next Ritz value is an upper bound on `λₖ₊₁`, and the iteration
    /// goes on until that is either at `λₖ` or clear of it. Looser settings have larger errors, and flag wider gaps.
    pub fn degenerate(&self) -> bool {
        let least_gap = if self.solver == Solver::Dense { 0.0 } else { LEAST_GAP };
        self.next_at_most - self.values[self.values.len() - 1] <= least_gap.max(2.0 * self.residual)
    }

    /// A bound on the error of each value. It is `residual`, unless an iteration ended inside a
    /// cluster of eigenvalues that it did not tell apart. The lowest of those may be further off.
    pub fn value_error(&self) -> f64 {
        self.residual * if self.degenerate() && self.solver != Solver::Dense { SAFETY } else { 1.0 }
    }
}

/// Ritz pairs outside the null space: the wanted ones, then at least one more.
pub(super) struct Found {
    pub values: Vec<f64>,
    pub vectors: Points,
    /// The row of `vectors` for each vertex, unless they are in order.
    pub places: Option<Vec<u32>>,
    pub residuals: Vec<f64>,
    /// The error of the value after the wanted ones, if that was solved for too.
    pub next_error: Option<f64>,
    pub products: usize,
    pub solver: Solver,
    pub stop: Stop,
    pub pattern: Option<Arc<Pattern>>,
    pub layout: Option<Arc<Layout>>,
}

impl Found {
    pub fn row(&self, vertex: usize) -> &[f64] {
        self.vectors.row(self.places.as_ref().map_or(vertex, |places| places[vertex] as usize))
    }
}
