//! A proved lower end for `λₖ₊₁`: a shift below which a factorisation counts at most `k` eigenvalues.
//! It does not use the computed vectors.

use super::estimate::{Estimate, Proof};
use super::factor::{Ordered, Pattern};
use super::forest::Forest;
use super::pairs::{Eigenpairs, Solver};
use super::settings::SolverChoice;
use crate::laplacian::Laplacian;
use std::sync::Arc;

/// Up to this many vertices even a full factor costs no more than the Lanczos steps.
const SMALL_UP_TO: usize = 128;
/// The shifts that are tried in turn, as shares of the value. The first is usually proved. The second
/// stays clear of small pivots, and the rest serve a forest or a solver that missed an eigenvalue.
const SHARES: [f64; 6] = [1.0 - 1e-6, 0.99, 0.5, 1e-1, 1e-2, 1e-3];

/// Counts the eigenvalues of `L`, or of a matrix whose eigenvalues are no larger.
pub(super) struct Counter {
    pattern: Arc<Pattern>,
    is_exact: bool,
    k: usize,
}

impl Counter {
    /// A count is cheap if the solver factorised, or the graph is small. Where a spanning forest
    /// served the solver, its own Laplacian has low eigenvalues of about the same size.
    pub fn if_cheap(laplacian: &Laplacian, pairs: &Eigenpairs) -> Option<Self> {
        let analyze = |laplacian: &Laplacian| Some(Arc::new(Ordered::new(laplacian)?.analyze()?));
        let is_small =
            laplacian.size() <= SMALL_UP_TO && pairs.settings.solver == SolverChoice::Automatic;
        let (pattern, is_exact) = match (&pairs.pattern, pairs.solver) {
            _ if pairs.next.is_some_and(|next| next.proof != Proof::Probable) => return None,
            (Some(pattern), _) => (Arc::clone(pattern), true),
            _ if is_small => (analyze(laplacian)?, true),
            (None, Solver::Preconditioned) => {
                let forest = Forest::new(laplacian).subgraph(laplacian.graph())?;
                (analyze(&laplacian.on_subgraph(&forest).ok()?)?, false)
            }
            _ => return None,
        };
        Some(Self { pattern, is_exact, k: pairs.values.len() })
    }

    /// Proves a lower end as near to the value as it can.
    pub fn just_below(&self, mut estimate: Estimate) -> Estimate {
        for share in SHARES {
            if share * estimate.value > estimate.low {
                estimate = self.count_at(share * estimate.value, estimate);
            }
        }
        estimate
    }

    /// Tries to prove a lower end above `wanted`. A shift halfway to the value leaves room for
    /// rounding; a forest's eigenvalue may be anywhere below the value, so its shift stays low.
    pub fn above(&self, estimate: Estimate, wanted: f64) -> Estimate {
        let halfway = (wanted + estimate.value) / 2.0;
        self.count_at(
            if self.is_exact { halfway } else { halfway.min(wanted / SHARES[1]) },
            estimate,
        )
    }

    fn count_at(&self, shift: f64, estimate: Estimate) -> Estimate {
        match self.pattern.inertia(shift) {
            Some(it) if it.below <= self.k => estimate.at_least(shift - it.margin, Proof::Inertia),
            // There is an eigenvalue that the solver missed.
            Some(it) if self.is_exact && shift + it.margin < estimate.value - estimate.error => {
                Estimate { converged: false, ..estimate }
            }
            _ => estimate,
        }
    }
}
