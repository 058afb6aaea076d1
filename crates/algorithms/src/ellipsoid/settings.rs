//! What the solver is asked for, and how it can end.

/// How [`minimum_volume`](crate::ellipsoid::minimum_volume) works and when it stops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EllipsoidSettings {
    /// No level may pass 1 by more than this, and no weighted point may fall further short of 1.
    /// The duality gap is then at most `2k` times as much. From 0 up to [`BOUNDARY`](crate::ellipsoid::BOUNDARY).
    pub tolerance: f64,
    /// The most iterations: Newton steps, and runs of coordinate steps.
    pub max_iterations: usize,
    /// Try first the ellipsoid through SPA's `k` points, which is optimal if it holds the rest.
    pub shortcut: bool,
}

impl Default for EllipsoidSettings {
    fn default() -> Self {
        Self { tolerance: 1e-12, max_iterations: 500, shortcut: true }
    }
}

/// Why the solver stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Converged,
    IterationLimit,
    /// Rounding keeps the tolerance out of reach.
    Stalled,
}
