//! What the eigensolver returns.

use super::estimate::Estimate;
use super::settings::EigenSettings;
use graph::Points;

/// The method that produced the eigenpairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    /// At least `k` components: the null space is known.
    Components,
    Dense,
    Chebyshev,
    ShiftInvert,
    /// Only for Laplacians other than the normalised one.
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
    /// `‖L F − F Λ‖` in the Frobenius norm, plus an allowance for rounding. It bounds the error of
    /// each value.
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
}

impl Eigenpairs {
    pub fn converged(&self) -> bool {
        self.stop == Stop::Converged
    }

    /// Whether `λₖ = λₖ₊₁` within the errors, so that the span of the vectors is not unique.
    ///
    /// It costs nothing. The block's next Ritz value is an upper bound on `λₖ₊₁`, and a copy of `λₖ`
    /// converges as fast as `λₖ` does. Looser settings have larger errors, and flag wider gaps.
    pub fn degenerate(&self) -> bool {
        self.next_at_most - self.values[self.values.len() - 1] <= 2.0 * self.residual
    }
}

/// Ritz pairs outside the null space: the wanted ones, then at least one more if there is any.
pub(super) struct Found {
    pub values: Vec<f64>,
    pub vectors: Points,
    /// The row of `vectors` for each vertex, unless they are in order.
    pub places: Option<Vec<u32>>,
    pub residuals: Vec<f64>,
    pub products: usize,
    pub solver: Solver,
    pub stop: Stop,
}

impl Found {
    pub fn row(&self, vertex: usize) -> &[f64] {
        self.vectors.row(self.places.as_ref().map_or(vertex, |places| places[vertex] as usize))
    }
}
