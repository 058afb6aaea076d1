//! How much the search for `φ_G(k)` may do, and who hears of it.

/// The steps of effort 1: about two seconds on one core.
const STEPS_PER_EFFORT: f64 = 3e8;

/// A step is about one look at an edge. The search is serial, so a budget gives the same result at
/// any thread count. Up to [`EXACT_UP_TO`](super::limits::EXACT_UP_TO) vertices it finishes regardless.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub steps: u64,
    /// Called about ten times a second while the search runs.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

/// The state of a running search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The steps taken, out of `budget`.
    pub steps: u64,
    pub budget: u64,
    /// The bracket on `φ_G(k)` so far.
    pub lower: f64,
    pub upper: f64,
}

impl Budget<'_> {
    /// For one trial of many: a few milliseconds, and nothing on a graph of thousands of edges.
    pub const SWEEP: Self = Self { steps: 600_000, progress: None };

    /// For one graph. Effort 1 is about two seconds on one core, and 0 is no search.
    pub fn check(effort: f64) -> Self {
        Self { steps: (effort * STEPS_PER_EFFORT) as u64, progress: None }
    }
}
