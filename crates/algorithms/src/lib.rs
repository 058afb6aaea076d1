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

pub mod ellipsoid;
mod embedding;
mod kmeans;
mod labels;
mod method;
mod problem;
mod refine;
mod rounding;
mod rows;
mod spa;
mod sweep;

pub use embedding::{Embedded, Labeller, fiedler_order};
pub use kmeans::{KMeans, KMeansSettings, kmeans};
pub use method::{Method, Setting};
pub use problem::{Clustering, Problem};
pub use refine::{Effort, refine};
pub use rounding::{EllipsoidClustering, ellipsoid_method, qr, qr_random, qr_zha};
pub use spa::successive_projection;

/// Why there is no usable answer. A spent budget is no error: each result has a status for that.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("k must be from 1 to the number of points ({most}), not {k}")]
    ClusterCount { k: usize, most: usize },
    #[error("a coordinate is not finite, or too large to be squared")]
    NotFinite,
    #[error("the points span only {rank} of their {dimension} dimensions")]
    Flat { rank: usize, dimension: usize },
    #[error("there is no {kind} `{name}`: choose from {valid}")]
    UnknownName { kind: &'static str, name: String, valid: String },
    #[error("the method `{method}` has no setting `{name}`: it has {valid}")]
    UnknownSetting { method: String, name: String, valid: String },
    #[error("`{name}` must be {expected}")]
    BadSetting { name: &'static str, expected: String },
    #[error("the method `{method}` cuts in two, so k must be 2, not {k}")]
    NeedsTwoClusters { method: String, k: usize },
    #[error("the `subset` embedding needs points, one for each vertex")]
    NeedsPoints,
    #[error("the points have {found} coordinates, but those that were clustered have {expected}")]
    WrongDimension { found: usize, expected: usize },
    #[error(transparent)]
    Spectral(#[from] spectral::SpectralError),
}
