//! A user's own graph or points, ready to be analysed.

use super::Sample;
use crate::error::{Error, Result};
use graph::io::{self, Format, Names, ReadOptions};
use graph::similarity::{self, DEFAULT_NEIGHBOURS, SimilarityError};
use graph::{Duplicates, Graph, Points};
use std::path::{Path, PathBuf};

const DEFAULT_TAU: f64 = 1e-4;

#[derive(Clone, Debug, clap::Args)]
pub struct Input {
    /// An edge list, or a Matrix Market, METIS, GML or GraphML file, maybe gzipped; - is standard input
    pub graph: PathBuf,
    /// edges, mtx, metis, gml or graphml [default: by the content, then the extension]
    #[arg(long, conflicts_with = "points")]
    pub format: Option<Format>,
    /// How to merge a pair that is listed with different weights
    #[arg(long, ignore_case = true, conflicts_with = "points")]
    pub duplicates: Option<Merge>,
    /// Keep only the component with the most vertices
    #[arg(long)]
    pub largest_component: bool,
    /// The file holds points, one to a row; a similarity graph is built from them
    #[arg(long)]
    pub points: bool,
    /// The column (a name, a number or `last`) or the vertex attribute that holds the true clusters
    #[arg(long, value_name = "NAME")]
    pub labels: Option<String>,
    #[command(flatten)]
    pub similarity: Similarity,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Merge {
    Max,
    Sum,
    Mean,
}

/// How points become a graph.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Similarity {
    /// Join each point to this many nearest neighbours [default: 10]
    #[arg(long, value_name = "N", requires = "points", conflicts_with_all = ["sigma", "tau"])]
    pub neighbours: Option<usize>,
    /// Use the Gaussian similarity exp(-|x - y|²/σ²) with this σ
    #[arg(long, requires = "points")]
    pub sigma: Option<f64>,
    /// Use the Gaussian similarity, and drop weights up to this [default with --sigma: 1e-4]
    #[arg(long, requires = "points")]
    pub tau: Option<f64>,
}

impl Similarity {
    /// The number of neighbours, or else the Gaussian graph's `τ`.
    pub fn rule(&self) -> std::result::Result<usize, f64> {
        match (self.sigma, self.tau) {
            (None, None) => Ok(self.neighbours.unwrap_or(DEFAULT_NEIGHBOURS)),
            (_, tau) => Err(tau.unwrap_or(DEFAULT_TAU)),
        }
    }

    pub fn graph(&self, points: &Points) -> std::result::Result<Graph, SimilarityError> {
        match self.rule() {
            Ok(neighbours) => similarity::nearest_neighbours(points, neighbours),
            Err(tau) => similarity::gaussian(
                points,
                self.sigma.unwrap_or_else(|| similarity::default_sigma(points)),
                tau,
            ),
        }
    }
}

pub struct Data {
    pub sample: Sample,
    /// Of every vertex in the file.
    pub names: Names,
    /// The vertices, edges, total weight and components of the file, before any vertex is set aside.
    pub whole: (usize, usize, f64, usize),
    /// One line on what was read, merged and dropped.
    pub summary: String,
}

impl Input {
    /// Reads the file, and the partition at `truth` in place of any labels in it.
    pub fn load(&self, truth: Option<&Path>) -> Result<Data> {
        let (graph, names, labels, points, summary) = if self.points {
            let file =
                io::read_points(&self.graph, self.labels.as_deref()).map_err(Error::input)?;
            let graph = self.similarity.graph(&file.points).map_err(Error::input)?;
            let summary = format!(
                "{}; their similarity graph has {} edges",
                file.summary(),
                graph.edge_count()
            );
            (graph, file.names, file.truth, Some(file.points), summary)
        } else {
            let duplicates = match self.duplicates {
                None => Duplicates::MustAgree,
                Some(Merge::Max) => Duplicates::Max,
                Some(Merge::Sum) => Duplicates::Sum,
                Some(Merge::Mean) => Duplicates::Mean,
            };
            let options = ReadOptions {
                format: self.format,
                duplicates,
                label_attribute: self.labels.clone(),
            };
            let file = io::read_graph(&self.graph, &options).map_err(Error::input)?;
            let summary = file.summary();
            (file.graph, file.names, file.truth, None, summary)
        };
        let whole = (
            graph.vertex_count(),
            graph.edge_count(),
            graph.volume() / 2.0,
            graph.components().cluster_count(),
        );
        if graph.edge_count() == 0 {
            return Err(Error::input(format!("{}: the graph has no edge", self.graph.display())));
        }
        let mut sample = Sample::new(
            graph,
            labels,
            points.map(|points| (points, self.similarity.sigma)),
            self.largest_component,
        );
        if let Some(path) = truth {
            sample.truth =
                Some(io::read_partition(path, &names, &sample.kept).map_err(Error::input)?);
        }
        let set_aside = match whole.0 - sample.kept.len() {
            0 => String::new(),
            count if self.largest_component => {
                format!("; set aside outside the largest component: {count}")
            }
            count => format!("; isolated vertices set aside: {count}"),
        };
        Ok(Data {
            sample,
            names,
            whole,
            summary: format!("{}: {summary}{set_aside}", self.graph.display()),
        })
    }
}
