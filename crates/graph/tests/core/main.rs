//! Graphs, partitions, cuts and random models.

mod models;
mod structure;
