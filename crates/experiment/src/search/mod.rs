//! The search for the graph on which a statement comes nearest to failing, or fails.
//!
//! Many lineages start from the sweep's tightest trials and from random graphs. Each changes an edge
//! or a vertex and then tunes its weights by Nelder and Mead's method. After each round the worse half
//! is dropped and the rest get twice the evaluations. The winners are then shrunk.

mod candidate;
mod climb;
mod goal;
mod kept;
mod run;
mod shrink;
mod spec;
mod starts;

pub use run::{Finding, Searcher, Worst};
pub use spec::{MAX_EVALUATIONS, Search};
