//! Graph Laplacians: eigensolvers, polynomial filters and eigenvalue counts.
//!
//! ```
//! use spectral::{EigenSettings, Laplacian, lowest_eigenpairs, next_eigenvalue};
//!
//! let n = 1000;
//! let cycle = graph::Graph::from_edges(n, (0..n).map(|v| (v, (v + 1) % n, 1.0)))?;
//! let laplacian = Laplacian::normalized(&cycle)?;
//! let pairs = lowest_eigenpairs(&laplacian, 3, &EigenSettings::for_theory(), 0)?;
//! let fourth = next_eigenvalue(&laplacian, &pairs, 0)?;
//! assert!(pairs.converged() && fourth.converged);
//! let exact = 1.0 - (4.0 * std::f64::consts::PI / n as f64).cos();
//! assert!((fourth.value - exact).abs() <= fourth.error && fourth.low <= exact);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod count;
mod deflation;
pub mod dense;
mod eigen;
mod error;
mod gap;
mod interval;
mod laplacian;
mod layout;
mod panel;
mod polynomial;
mod product;
mod projection;
mod recurrence;

pub use count::EigenvalueCounter;
pub use eigen::estimate::{Estimate, Proof};
pub use eigen::memory::memory_needed;
pub use eigen::next::{next_eigenvalue, next_eigenvalue_above};
pub use eigen::pairs::{Eigenpairs, Solver, Stop};
pub use eigen::settings::{EigenSettings, SolverChoice};
pub use eigen::solve::lowest_eigenpairs;
pub use error::SpectralError;
pub use gap::suggested_k;
pub use laplacian::Laplacian;
pub use polynomial::{Damping, Polynomial};
pub use projection::{Projection, johnson_lindenstrauss_dimension};
pub use recurrence::Precision;
