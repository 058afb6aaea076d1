//! Random graphs and point clouds with planted clusters.
//!
//! A draw depends on the model and the seed alone: not on the machine or the thread count. Vertices
//! are shuffled, so that no method profits from their order.

mod block;
mod clouds;
mod planted;
mod sampler;
mod small;

pub use block::{BlockModel, MAX_HUBS, Probabilities};
pub use clouds::{Cloud, CloudShape};
pub use planted::{MAX_EXPECTED_EDGES, MAX_WEIGHT, ModelError, Planted};
pub use small::{DenseWeights, RandomWeighted, RingOfCliques};
