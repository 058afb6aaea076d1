//! What the models share: their limits, their checks and the layout of their clusters.

use crate::random::{Stream, stream};
use crate::{Graph, GraphError, Partition};
use rand::RngExt;
use rand::seq::SliceRandom;

/// The most edges that a model may expect to draw.
pub const MAX_EXPECTED_EDGES: f64 = 4e9;
/// The widest range of weights that a model may ask for is `1/MAX_WEIGHT ..= MAX_WEIGHT`.
pub const MAX_WEIGHT: f64 = 1e100;

/// A graph with the partition that it was drawn around.
#[derive(Clone, Debug, PartialEq)]
pub struct Planted {
    pub graph: Graph,
    pub partition: Partition,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ModelError {
    #[error("`{key}` must be {expected}, not {value}")]
    OutOfRange { key: &'static str, expected: &'static str, value: f64 },
    #[error("`p` must be a symmetric matrix with a row and a column for each of the {0} clusters")]
    BadMatrix(usize),
    #[error("the model expects {0:.3e} edges, and the limit is {MAX_EXPECTED_EDGES:e}")]
    TooManyEdges(f64),
    #[error(transparent)]
    Graph(#[from] GraphError),
}

pub(super) fn require(
    holds: bool,
    key: &'static str,
    expected: &'static str,
    value: f64,
) -> Result<(), ModelError> {
    if holds { Ok(()) } else { Err(ModelError::OutOfRange { key, expected, value }) }
}

pub(super) fn check_probability(key: &'static str, p: f64) -> Result<(), ModelError> {
    require((0.0..=1.0).contains(&p), key, "a probability from 0 to 1", p)
}

pub(super) fn check_weights(cross_weight: f64, spread: f64) -> Result<(), ModelError> {
    let usable = cross_weight == 0.0 || (1.0 / MAX_WEIGHT..=MAX_WEIGHT).contains(&cross_weight);
    require(usable, "cross_weight", "0, or from 1e-100 to 1e100", cross_weight)?;
    require((1.0..=MAX_WEIGHT).contains(&spread), "weight_spread", "from 1 to 1e100", spread)
}

pub(super) fn check_sizes(sizes: &[usize]) -> Result<(), ModelError> {
    require(!sizes.is_empty(), "k", "at least 1", 0.0)?;
    require(!sizes.contains(&0), "sizes", "at least 1 each", 0.0)?;
    let n = sizes.iter().fold(0, |n: usize, &size| n.saturating_add(size));
    if n > Graph::MAX_VERTICES { Err(GraphError::TooManyVertices(n).into()) } else { Ok(()) }
}

pub(super) fn check_edges(expected: f64) -> Result<(), ModelError> {
    if expected > MAX_EXPECTED_EDGES { Err(ModelError::TooManyEdges(expected)) } else { Ok(()) }
}

pub(super) fn pairs_among(count: usize) -> f64 {
    count as f64 * (count as f64 - 1.0) / 2.0
}

/// A log-uniform factor between `1/spread` and `spread`.
#[inline]
pub(super) fn random_factor(spread: f64, uniform: impl FnOnce() -> f64) -> f64 {
    if spread == 1.0 { 1.0 } else { libm::pow(spread, 2.0 * uniform() - 1.0) }
}

/// Uniform on `(0, 1]`, so that its logarithm is finite.
#[inline]
pub(super) fn positive_uniform(rng: &mut Stream) -> f64 {
    1.0 - rng.random::<f64>()
}

/// Clusters laid side by side on positions `0..n`, and the shuffled vertex at each position.
pub(super) struct Layout {
    pub clusters: Vec<std::ops::Range<usize>>,
    pub vertex_at: Vec<u32>,
}

impl Layout {
    pub fn new(sizes: &[usize], seed: u64) -> Self {
        let mut n = 0;
        let next_range = |&size: &usize| {
            n += size;
            n - size..n
        };
        let clusters = sizes.iter().map(next_range).collect();
        let mut vertex_at: Vec<u32> = (0..n as u32).collect();
        vertex_at.shuffle(&mut stream(seed, "shuffle"));
        Self { clusters, vertex_at }
    }

    pub fn partition(&self) -> Partition {
        let mut labels = vec![0; self.vertex_at.len()];
        for (cluster, positions) in self.clusters.iter().enumerate() {
            self.vertex_at[positions.clone()]
                .iter()
                .for_each(|&v| labels[v as usize] = cluster as u32);
        }
        Partition::new(labels)
    }
}
