//! Figures declared in TOML: from the result tables to the figure's numbers, and from those to
//! its images. The images are always drawn from the CSV, so that it alone can restyle them.

mod caption;
mod cluster;
mod curve_numbers;
mod curves;
mod data;
mod embedding;
mod heatmap;
mod labels;
mod scatter;
mod sheet;
mod source;
mod spec;
mod standard;
mod styling;
#[cfg(test)]
mod tests;
mod validate;

use graph::Points;
use polars_core::frame::DataFrame;

pub use crate::tables::TableName as Table;
pub use cluster::cluster_plot;
pub use source::obstacle;
pub use spec::{FigureSpec, Kind};
pub use standard::{complete, standard};
pub use validate::SpecError;

/// The results that figures are drawn from.
pub trait Tables: Sync {
    /// The table's columns: none if the run has no such table.
    fn columns(&self, table: Table) -> Vec<String>;

    /// The columns that are set by the experiment rather than measured: its keys, its variables
    /// and the methods' settings.
    fn parameters(&self) -> Vec<String>;

    /// Those of them that are settings of methods.
    fn settings(&self) -> Vec<String>;

    /// The named columns, which are distinct, as Float64, Int64, Boolean or String.
    fn load(&self, table: Table, columns: &[String]) -> Result<DataFrame, String>;

    /// One for each grid point and method. Those that `spec` filters out may be left out.
    fn embeddings(
        &self,
        coordinates: Coordinates,
        spec: &FigureSpec,
    ) -> Result<Vec<Embedding>, String>;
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
    /// The swept keys of its grid point, with their values.
    pub parameters: Vec<(String, String)>,
    pub points: Points,
    pub clusters: Vec<u32>,
    /// `x11`, `x12` and `x22` of the ellipse pᵀXp = 1.
    pub ellipse: Option<[f64; 3]>,
    pub active: Vec<usize>,
    pub i_star: Vec<usize>,
}

/// The names and bytes of `NAME.pdf`, `.svg`, `.png` and `.csv`.
pub fn make(spec: &FigureSpec, tables: &dyn Tables) -> Result<Vec<(String, Vec<u8>)>, String> {
    let csv = numbers(spec, tables)?;
    let mut files = restyle(spec, &csv)?;
    files.push((format!("{}.csv", spec.name()), csv));
    Ok(files)
}

/// The figure's CSV alone.
pub fn numbers(spec: &FigureSpec, tables: &dyn Tables) -> Result<Vec<u8>, String> {
    spec.validate(&|table| tables.columns(table)).map_err(|error| error.to_string())?;
    match spec.kind {
        Kind::Recovery | Kind::Line => curve_numbers::numbers(spec, tables),
        Kind::Scatter => scatter::numbers(spec, tables),
        Kind::Heatmap => heatmap::numbers(spec, tables),
        Kind::Embedding | Kind::Points => embedding::numbers(spec, tables),
    }
}

/// The three images, from the CSV that [`make`] wrote. It is an error if `spec` asks for other
/// numbers than the CSV holds.
pub fn restyle(spec: &FigureSpec, csv: &[u8]) -> Result<Vec<(String, Vec<u8>)>, String> {
    spec.validate_form().map_err(|error| error.to_string())?;
    let figure = match spec.kind {
        Kind::Recovery | Kind::Line => curves::figure(spec, csv),
        Kind::Scatter => scatter::figure(spec, csv),
        Kind::Heatmap => heatmap::figure(spec, csv),
        Kind::Embedding | Kind::Points => embedding::figure(spec, csv),
    };
    Ok(figure?.files(&spec.name()))
}
