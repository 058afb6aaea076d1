//! Sparse weighted graphs: partitions, scores and random models.

mod assemble;
pub mod buffer;
mod components;
mod cuts;
mod graph;
pub mod matrix;
pub mod memory;
pub mod models;
mod partition;
mod points;
pub mod random;
mod row_sort;
pub mod scores;
pub mod similarity;
mod sum;
mod symmetric;

pub use assemble::{Duplicates, EdgeList, GraphError, Tidied};
pub use cuts::Cuts;
pub use graph::Graph;
pub use partition::Partition;
pub use points::Points;
pub use sum::Sum;

/// Rows in one piece of parallel work. It is fixed, so that sums taken piece by piece come out the
/// same at any thread count.
pub const CHUNK_ROWS: usize = 2048;
