//! The command line, and the reading of experiment files.
//!
//! A program of your own gets all of it, with its own models, methods, quantities and statements,
//! from [`main_with`]. The crate `extension` beside this one is an example.

mod cli;
mod commands;
mod config;
mod folder;
mod manifest;
mod outputs;
mod text;

pub use cli::{main, main_with};
pub use plot as draw;
