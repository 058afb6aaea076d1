//! What a caller may ask of the eigensolver.

/// No residual is asked to fall below this: it is some fifty rounding errors.
pub(super) const RESIDUAL_FLOOR: f64 = 1e-14;

/// Up to this many vertices the dense solver is the faster one for any `k`.
const DENSE_UP_TO: usize = 48;

/// Whether to solve densely from the start: on a small graph, or for a quarter of the spectrum.
pub(super) fn starts_dense(n: usize, wanted: usize) -> bool {
    n <= DENSE_UP_TO || wanted >= n.div_ceil(4)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolverChoice {
    /// Dense for small graphs, for `k` near `n`, and where iterating would cost more.
    Automatic,
    Dense,
    Sparse,
}

/// The iteration stops once each `‖L fᵢ − λᵢ fᵢ‖₂` is at most
/// `1e-14 + tolerance · λₖ + gap_tolerance · (λₖ₊₁ − λₖ)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EigenSettings {
    pub tolerance: f64,
    pub gap_tolerance: f64,
    /// The budget, in products with the whole block.
    pub max_products: usize,
    pub solver: SolverChoice,
    /// Whether [`next_eigenvalue`](crate::next_eigenvalue) will be called, so that a factorisation can serve it too.
    pub expect_next: bool,
    /// The likely relative error at which the Lanczos steps for `λₖ₊₁` end, from 1e-12 to 1e-3. `None`
    /// is 1e-9 below 8,192 vertices, 1e-6 below a million, and 1e-4 from there on.
    pub next_tolerance: Option<f64>,
    /// Whether `λₖ₊₁` is wanted with a lower end. If not, the block finds it too where that is quick, and
    /// its `low` may be 0.
    pub next_with_low: bool,
    /// Where the block finds `λₖ₊₁` too, it may also stop once the likely relative error of every value is
    /// below this. That error goes with the square of the vectors'.
    pub value_tolerance: f64,
}

impl EigenSettings {
    /// Enough to round the vectors to clusters.
    pub fn for_clustering() -> Self {
        Self {
            tolerance: 1e-6,
            gap_tolerance: 1e-6,
            max_products: 20_000,
            solver: SolverChoice::Automatic,
            expect_next: false,
            next_tolerance: None,
            next_with_low: true,
            value_tolerance: 0.0,
        }
    }

    /// Enough to measure a distance from the vectors that may be as small as `λₖ`.
    pub fn for_theory() -> Self {
        Self { tolerance: 1e-9, gap_tolerance: 0.0, expect_next: true, ..Self::for_clustering() }
    }

    /// For `λ₁ … λₖ₊₁` alone.
    pub fn for_values() -> Self {
        Self { next_with_low: false, value_tolerance: 1e-11, ..Self::for_theory() }
    }
}
