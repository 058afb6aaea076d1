//! Spectral clustering by a minimum-volume ellipsoid, and its rivals.
//!
//! A [`Method`] is an embedding of the vertices followed by a rounding to clusters. The methods run
//! on one [`Problem`] share its eigenvectors.
//!
//! ```
//! use algorithms::{Method, Problem, Setting};
//! use spectral::EigenSettings;
//!
//! // Two stars, whose centres 0 and 4 are joined by a light edge.
//! let spokes = [(0, 1), (0, 2), (0, 3), (4, 5), (4, 6), (4, 7)].map(|(u, v)| (u, v, 1.0));
//! let graph = graph::Graph::from_edges(8, spokes.into_iter().chain([(0, 4, 0.01)]))?;
//! let problem = Problem::new(&graph, 2, EigenSettings::for_clustering(), 0)?;
//!
//! let found = problem.ellipsoid()?;
//! assert!(found.converged);
//! assert_eq!(found.selected, [0, 4]);
//! assert_eq!(found.partition.labels(), [0, 0, 0, 0, 1, 1, 1, 1]);
//!
//! let mut rival: Method = "njw".parse()?;
//! rival.set("restarts", Setting::Number(3.0))?;
//! assert!(problem.cluster(&rival, 7)?.partition.same_clusters(&found.partition));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod default;
pub mod ellipsoid;
mod embedded;
mod embedding;
mod error;
mod kmeans;
mod labels;
mod method;
mod outline;
mod pivots;
mod problem;
mod range;
mod refine;
mod regularized;
mod rounding;
mod rows;
mod run;
mod settings;
mod shared;
mod sliver;
mod spa;
mod sweep;

pub use default::{Candidate, Chosen};
pub use embedded::Embedded;
pub use embedding::{Labeller, fiedler_order};
pub use error::Error;
pub use kmeans::{KMeans, KMeansSettings, kmeans};
pub use method::Method;
pub use pivots::{EllipsoidClustering, ellipsoid_method, qr, qr_random, qr_zha};
pub use problem::{Clustering, Problem};
pub use refine::{Effort, refine};
pub use settings::Setting;
pub use spa::successive_projection;
