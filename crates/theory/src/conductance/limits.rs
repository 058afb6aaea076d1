//! What the searches promise.

/// Up to this many vertices, `φ_G(k)` is always found: all `2ⁿ` conductances fit in 128 MB.
pub const EXACT_UP_TO: usize = 24;
/// Conductances within this relative distance are a tie.
const TIE: f64 = 1e-12;

/// What a conductance must be below to be better than `phi`.
pub(super) fn to_beat(phi: f64) -> f64 {
    phi * (1.0 - TIE)
}
