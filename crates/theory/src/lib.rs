//! The quantities, bounds and verdicts of Mizutani's theorems. docs/theory.md has the definitions,
//! and docs/proofs.md the proofs of what this project adds.
//!
//! ```
//! use graph::{Graph, Partition};
//! use theory::{PhiStatus, Selection, Verdict, analyze, statement};
//!
//! // Two stars, joined by a light edge between two leaves.
//! let edges = [(0, 1, 1.0), (0, 2, 1.0), (0, 3, 1.0), (4, 5, 1.0), (4, 6, 1.0), (3, 6, 1e-4)];
//! let graph = Graph::from_edges(7, edges)?;
//! let partition = Partition::new(vec![0, 0, 0, 0, 1, 1, 1]);
//! let analysis = analyze(&graph, &partition)?;
//! assert_eq!(analysis.hubs.i_star, [0, 4]);
//! assert!((analysis.xi_min.value - 0.5f64.sqrt()).abs() < 1e-4);
//! assert!(analysis.theta_max.value < 0.71 && analysis.lambda_k_plus_1.low > 0.99);
//! assert_eq!(analysis.conductance.status, PhiStatus::Certified);
//!
//! // Judge what a method returned: here, a wrong vertex.
//! let wrong = Selection { active_set: &[1, 4], selected: &[1, 4], labels: &partition, converged: true };
//! assert_eq!(statement("theorem1").unwrap().judge(&analysis, &wrong).verdict, Verdict::Violated);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod bounded;
mod bounds;
mod conductance;
mod hubs;
mod indicators;
mod residual;
mod spectrum;
mod statements;
mod verdict;

pub use analysis::{Analysis, analyze};
pub use bounded::Bounded;
pub use conductance::{
    Certificate, Conductance, EXACT_UP_TO, PhiStatus, Proof, SEARCH_UP_TO, exact_optimum,
};
pub use hubs::Hubs;
pub use residual::{Residual, recovery_margin};
pub use spectrum::Spectrum;
pub use statements::{STATEMENTS, statement};
pub use verdict::{Claim, Judgement, Origin, Selection, Sides, Statement, Verdict};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TheoryError {
    #[error("the partition has {found} vertices, but the graph has {expected}")]
    WrongVertexCount { found: usize, expected: usize },
    #[error("the partition has {found} clusters, but k is {expected}")]
    WrongClusterCount { found: usize, expected: usize },
    #[error(transparent)]
    Spectral(#[from] spectral::SpectralError),
}
