//! One module for each command.

pub mod check;
mod check_text;
pub mod cluster;
pub mod compare;
pub mod export;
pub mod init;
mod input;
pub mod merge;
mod one_graph;
pub mod plot;
pub mod run;
mod save;
pub mod search;
pub mod spectrum;
