//! The results that figures and tables are made from.

use super::filter::Filter;
use crate::tables::{Table, TableName};
use graph::Points;
use std::collections::HashMap;
use theory::{Claim, Column};

pub trait Tables: Sync {
    /// The table's columns: none if the run has no such table.
    fn columns(&self, table: TableName) -> Vec<Column>;

    /// The named columns, which are distinct.
    fn load(&self, table: TableName, names: &[String]) -> Result<Table, String>;

    /// The statements and conjectures that were added to the built-in ones.
    fn own_claims(&self) -> &[Claim];

    /// The names of the experiment's methods, each once.
    fn methods(&self) -> Vec<String>;

    /// See [`experiment::Grid::shared_graphs`].
    fn shared_graphs(&self) -> HashMap<String, usize>;

    /// One for each grid point and method, and a table with the swept keys of each. Those that
    /// `filter` refuses may be left out.
    fn embeddings(
        &self,
        coordinates: Coordinates,
        filter: &Filter,
    ) -> Result<(Table, Vec<Embedding>), String>;
}

/// What the points of an [`Embedding`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coordinates {
    /// The rows of F, for the kind `embedding`.
    Spectral,
    /// The points that the graph was built from, for the kind `points`.
    Data,
}

/// One graph's vertices in the plane.
#[derive(Clone, Debug)]
pub struct Embedding {
    pub points: Points,
    pub clusters: Vec<u32>,
    /// `x11`, `x12` and `x22` of the ellipse pᵀXp = 1.
    pub ellipse: Option<[f64; 3]>,
    pub active: Vec<usize>,
    pub i_star: Vec<usize>,
}
