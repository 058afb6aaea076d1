//! A user's own graph or points, ready to be analysed.

use super::Sample;
use crate::error::{Error, Result};
use formats::{Format, Names, ReadOptions};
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
    pub layout: Layout,
    #[command(flatten)]
    pub similarity: Similarity,
}

/// The rest of [`formats::OPTIONS`].
#[derive(Clone, Debug, Default)]
pub struct Layout(ReadOptions);

fn layout_options() -> impl Iterator<Item = &'static formats::OptionSpec> {
    formats::OPTIONS.iter().filter(|spec| !["format", "duplicates", "labels"].contains(&spec.name))
}

impl clap::Args for Layout {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(layout_options().map(|spec| {
            let long: &str = spec.name.replace('_', "-").leak();
            clap::Arg::new(spec.name).long(long).value_name(spec.value_name).help(spec.help)
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Layout {
    fn from_arg_matches(matches: &clap::ArgMatches) -> std::result::Result<Self, clap::Error> {
        let mut layout = Self::default();
        layout.update_from_arg_matches(matches).map(|()| layout)
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &clap::ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        let invalid = |cause| clap::Error::raw(clap::error::ErrorKind::InvalidValue, cause);
        layout_options().try_for_each(|spec| match matches.get_one::<String>(spec.name) {
            Some(value) => self.0.set(spec.name, value).map_err(invalid),
            None => Ok(()),
        })
    }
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
        let options = ReadOptions {
            format: self.format,
            duplicates: self.duplicates.map(|rule| match rule {
                Merge::Max => Duplicates::Max,
                Merge::Sum => Duplicates::Sum,
                Merge::Mean => Duplicates::Mean,
            }),
            labels: self.labels.clone(),
            ..self.layout.0.clone()
        };
        let (graph, names, labels, points, summary) = if self.points {
            let file = formats::read_points(&self.graph, &options).map_err(Error::input)?;
            let graph = self.similarity.graph(&file.points).map_err(Error::input)?;
            let summary = format!(
                "{}; their similarity graph has {} edges",
                file.summary(),
                graph.edge_count()
            );
            (graph, file.names, file.truth, Some(file.points), summary)
        } else {
            let file = formats::read_graph(&self.graph, &options).map_err(Error::input)?;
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
            sample.truth = Some(
                formats::read_partition(path, &names, &sample.kept, &options)
                    .map_err(Error::input)?,
            );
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
