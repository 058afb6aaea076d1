//! From stored trials to what goes into a paper: tables, statistics, figures and the report.

mod compare;
mod document;
pub mod escape;
pub mod exhibits;
pub mod figure;
pub mod network;
pub mod numbers;
pub mod publish;
pub mod searches;
pub mod statistics;
pub mod tables;
pub mod tabular;
pub mod text;

pub use compare::compare;
