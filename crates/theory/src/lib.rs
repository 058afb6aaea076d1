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
mod arrays;
mod bounded;
mod bounds;
mod cell;
mod column;
mod conductance;
mod error;
pub mod expression;
mod hub_free;
mod hubs;
mod indicators;
mod judge;
pub mod names;
mod quantities;
mod residual;
mod settle;
mod spectrum;
mod statements;
mod verdict;
mod walk;

pub use analysis::{Analysis, analyze};
pub use arrays::{ARRAYS, Array, Arrays};
pub use bounded::Bounded;
pub use cell::{Cell, Kind};
pub use column::{Column, Depends, Natural, Role};
pub use conductance::{
    Budget, Certificate, Conductance, EXACT_UP_TO, PhiStatus, Progress, Proof, exact_optimum,
};
pub use error::TheoryError;
pub use hubs::Hubs;
pub use judge::{Claim, Judgement, Origin};
pub use quantities::{Evidence, QUANTITIES, Quantity, SPECTRUM_CONVERGED, Selection};
pub use residual::{Residual, recovery_margin};
pub use settle::settled;
pub use spectrum::Spectrum;
pub use statements::{STATEMENTS, Statement, statement};
pub use verdict::Verdict;
pub use walk::Walk;
