//! Experiments that test when spectral clustering by ellipsoids is exact.

mod cell;
mod cli;
mod commands;
mod config;
mod error;
mod escape;
pub mod figure;
mod publish;
mod report;
pub mod statistics;
mod store;
mod sweep;
mod tables;
mod text;
mod trial;

pub use cli::main;
pub use plot as draw;
