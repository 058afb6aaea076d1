//! One eigenvalue, with what is known of its error.

/// The error that is reported, over the residual. An eigenvalue that far below the Ritz value stays
/// hidden only if the start vector has under 1/100 of its usual share of the eigenvector.
pub(super) const SAFETY: f64 = 100.0;

/// How the lower end of an [`Estimate`] is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The graph has more than `k` components, so the eigenvalue is 0.
    Components,
    /// All eigenvalues were computed.
    Dense,
    /// A factorisation counted the eigenvalues below the lower end.
    Inertia,
    /// Lanczos steps from a random start would have shown an eigenvalue below the lower end, except
    /// with a probability of 1e-12.
    Probable,
}

impl Proof {
    pub fn name(self) -> &'static str {
        match self {
            Self::Components => "components",
            Self::Dense => "dense",
            Self::Inertia => "inertia",
            Self::Probable => "probable",
        }
    }
}

/// The eigenvalue `λₖ₊₁`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// Exactly 0 only if there are more than `k` components.
    pub value: f64,
    /// The distance to `low`, or a multiple of a residual norm if that is less. Then some eigenvalue
    /// is within `value ± error`, but an iterative solver may have missed one below it.
    pub error: f64,
    /// `λₖ₊₁ ≥ low ≥ 0`, even if the solver missed an eigenvector or did not converge.
    pub low: f64,
    pub proof: Proof,
    pub converged: bool,
}

impl Estimate {
    pub(super) const ZERO: Self =
        Self { value: 0.0, error: 0.0, low: 0.0, proof: Proof::Components, converged: true };

    /// A Ritz value of which nothing is known from below.
    pub(super) fn unbounded(value: f64, error: f64, converged: bool) -> Self {
        Self { value: positive(value), error, low: 0.0, proof: Proof::Probable, converged }
    }

    /// Cuts the error down to the distance to the lower end. The value, as a Ritz value, may be too low
    /// only by the `residual` of the pairs before it.
    pub(super) fn bracketed(self, residual: f64) -> Self {
        Self { error: self.error.min((self.value - self.low).max(0.0) + residual), ..self }
    }

    /// Takes this lower end if it is the better one.
    pub(super) fn at_least(self, low: f64, proof: Proof) -> Self {
        if low > self.low { Self { low, proof, ..self } } else { self }
    }
}

/// An eigenvalue outside the null space. Rounding may make it 0 or less, which would pass for a
/// component, and only in some orders of the vertices.
pub(super) fn positive(value: f64) -> f64 {
    value.max(f64::EPSILON)
}

/// The Frobenius norm of the residuals with these norms.
pub(super) fn length(residuals: &[f64]) -> f64 {
    residuals.iter().map(|residual| residual * residual).sum::<f64>().sqrt()
}
