//! The right sides of the statements.

use crate::analysis::Analysis;
use crate::bounded::Bounded;
use std::f64::consts::FRAC_1_SQRT_2;

impl Analysis {
    /// `(1 − θ_max) ξ`: how far a hub stands out from the rest of its cluster, at least.
    fn separation(&self) -> Bounded {
        (Bounded::exact(1.0) - self.theta_max) * self.xi_min
    }

    /// `φ / λₖ₊₁`.
    pub fn structure_bound(&self) -> Bounded {
        self.phi / self.lambda_k_plus_1
    }

    /// `λₖ₊₁ (1 − θ_max)² ξ² / (16k)`.
    pub fn theorem1_bound(&self) -> Bounded {
        self.lambda_k_plus_1
            * self.separation()
            * self.separation()
            * (16.0 * self.k() as f64).recip()
    }

    /// `2 √(kφ / λₖ₊₁)`.
    pub fn theorem2_bound(&self) -> Bounded {
        (self.structure_bound() * self.k() as f64).sqrt() * 2.0
    }

    /// `(1 − θ_max) ξ / 2`.
    pub fn theorem3_bound(&self) -> Bounded {
        self.separation() * 0.5
    }

    /// `λₖ₊₁ (1 − θ_max)² ξ² / 8`.
    pub fn sharp1_bound(&self) -> Bounded {
        self.lambda_k_plus_1 * self.separation() * self.separation() * 0.125
    }

    /// `2 √(φ / λₖ₊₁)`.
    pub fn sharp2_bound(&self) -> Bounded {
        self.structure_bound().sqrt() * 2.0
    }

    /// `(1 − θ_max) ξ / √2`.
    pub fn sharp3_bound(&self) -> Bounded {
        self.separation() * FRAC_1_SQRT_2
    }

    /// `2 sin(½ arcsin s)`, for `s` the least of `‖𝓛Ḡ − ḠM‖₂ / (λₖ₊₁ − ‖M‖₂)`, `√(‖M‖₂/λₖ₊₁)` and 1.
    pub fn residual_bound(&self) -> Bounded {
        let room = self.lambda_k_plus_1 - self.quotient_norm;
        // A denominator that may be 0 gives no bound, whatever its computed value.
        let davis_kahan = match room.low > 0.0 {
            true => self.quotient_defect / room,
            false => Bounded::exact(f64::INFINITY),
        };
        let sine = davis_kahan.min((self.quotient_norm / self.lambda_k_plus_1).sqrt());
        sine.map(|sine| 2.0 * (sine.min(1.0).asin() / 2.0).sin())
    }
}
