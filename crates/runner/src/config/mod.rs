//! An experiment file, checked in full before any work.

mod assignment;
mod block;
mod definitions;
mod family;
pub mod figures;
mod grid;
mod methods;
mod node;
mod searches;
mod source;
mod study;
mod values;

pub use definitions::read_checker;
pub use node::Node;
pub use source::Source;
pub use study::{Study, read_experiment};
