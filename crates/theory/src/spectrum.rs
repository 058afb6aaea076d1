//! `F` and `λ₁ … λₖ₊₁`, with their errors.

use crate::bounded::Bounded;
use crate::error::TheoryError;
use spectral::{Eigenpairs, Estimate, Laplacian, next_eigenvalue, next_eigenvalue_above};

/// The share of the gap after `λₖ` that the lower end of `λₖ₊₁` must clear. The error of `F` is then at
/// most ten times what the whole gap would give.
const SEPARATION: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub struct Spectrum<'a> {
    pub pairs: &'a Eigenpairs,
    pub next: Estimate,
}

impl<'a> Spectrum<'a> {
    /// Adds `λₖ₊₁` to the `k` lowest pairs of this normalised Laplacian. Its lower end is raised above
    /// `λₖ`, since until then nothing is known of the error of `F`.
    pub fn new(
        laplacian: &Laplacian,
        pairs: &'a Eigenpairs,
        seed: u64,
    ) -> Result<Self, TheoryError> {
        let mut spectrum = Self { pairs, next: next_eigenvalue(laplacian, pairs, seed)? };
        let last = pairs.values[spectrum.k() - 1];
        let wanted = last + SEPARATION * (spectrum.next.value - last);
        // The gap may be real even if it is within the value's error.
        if spectrum.converged() && !pairs.degenerate() && spectrum.gap_below(wanted) > 0.0 {
            spectrum.raise(laplacian, wanted, seed);
        }
        Ok(spectrum)
    }

    /// Whether more work could raise the lower end of `λₖ₊₁`.
    pub(crate) fn is_loose(&self) -> bool {
        self.converged() && self.next.low < self.next.value - 2.0 * self.next.error
    }

    pub(crate) fn raise(&mut self, laplacian: &Laplacian, wanted: f64, seed: u64) {
        self.next = next_eigenvalue_above(laplacian, self.pairs, self.next, wanted, seed);
    }

    pub fn k(&self) -> usize {
        self.pairs.values.len()
    }

    pub fn converged(&self) -> bool {
        self.pairs.converged() && self.next.converged
    }

    /// `λ₁ … λₖ₊₁`.
    pub fn eigenvalues(&self) -> Vec<f64> {
        self.pairs.values.iter().copied().chain([self.next.value]).collect()
    }

    /// `λ₁ … λₖ₊₁` with their errors. The zeros are counted, not computed.
    pub fn lambdas(&self) -> Vec<Bounded> {
        let next = self.lambda_k_plus_1();
        let bounded = |&value: &f64| {
            let error = if value == 0.0 { 0.0 } else { self.pairs.value_error() };
            let own = Bounded::within(value, error);
            Bounded { low: own.low.min(self.least_missed()), ..own }
        };
        self.pairs.values.iter().map(bounded).chain([next]).collect()
    }

    /// Its lower end holds even if the solver missed an eigenvector.
    pub fn lambda_k_plus_1(&self) -> Bounded {
        let own = Bounded::within(self.next.value, self.next.error);
        Bounded { low: self.next.low.min(own.value), ..own }
    }

    /// A lower bound on any eigenvalue that `F` has missed. A count by inertia bounds only `λₖ₊₁`, so
    /// it shows that none was missed if it clears `λₖ`, and otherwise nothing.
    pub(crate) fn least_missed(&self) -> f64 {
        let low = self.lambda_k_plus_1().low;
        let is_open = self.next.proof == spectral::Proof::Inertia && self.gap_below(low) <= 0.0;
        if is_open { 0.0 } else { low }
    }

    /// How far `next` lies above all that `λₖ` could be.
    fn gap_below(&self, next: f64) -> f64 {
        next - (self.pairs.values[self.k() - 1] + self.pairs.value_error())
    }

    /// Whether `λₖ = λₖ₊₁` within their errors, so that `F` is not unique.
    pub fn degenerate(&self) -> bool {
        self.gap_below(self.next.low.max(self.next.value - self.next.error)) <= 0.0
    }

    /// A bound on the distance from the computed `F` to a true one, by Davis and Kahan's theorem.
    pub(crate) fn vector_error(&self) -> f64 {
        const ORTHONORMALITY: f64 = 1e-13;
        std::f64::consts::SQRT_2
            * crate::bounded::quotient(self.pairs.residual, self.gap_below(self.next.low)).min(1.0)
            + ORTHONORMALITY
    }
}
