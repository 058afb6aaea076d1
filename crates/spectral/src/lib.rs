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
//! assert!((fourth.value - exact).abs() <= fourth.error);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod count;
mod deflation;
pub mod dense;
mod eigen;
mod laplacian;
mod panel;
mod polynomial;
mod product;
mod projection;
mod recurrence;

pub use count::EigenvalueCounter;
pub use eigen::{
    EigenSettings, Eigenpairs, Estimate, Solver, SolverChoice, Stop, lowest_eigenpairs,
    next_eigenvalue,
};
pub use laplacian::Laplacian;
pub use polynomial::{Damping, Polynomial};
pub use projection::{Projection, johnson_lindenstrauss_dimension};
pub use recurrence::Precision;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpectralError {
    #[error("k must be at least 1 and less than the number of vertices ({n}), not {k}")]
    BadCount { k: usize, n: usize },
    #[error("vertex {0} has no edge, so the normalised Laplacian is not defined")]
    IsolatedVertex(usize),
    #[error("a dense factorisation failed, or met a number that is not finite")]
    Breakdown,
}
