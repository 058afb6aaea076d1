//! A user's own graph or points, ready to be analysed.

use crate::error::{Error, Result};
use crate::keys::KeyError;
use crate::sample::Sample;
use formats::{GraphFile, Names, ReadOptions};
use graph::similarity::{self, DEFAULT_NEIGHBOURS, Progress, SimilarityError};
use graph::{Graph, Partition, Points};
use std::path::PathBuf;

const DEFAULT_TAU: f64 = 1e-4;

/// How points become a graph.
#[derive(Clone, Copy, Debug)]
pub enum Similarity {
    Neighbours(usize),
    /// Without `sigma`, the scale comes from the points.
    Gaussian {
        sigma: Option<f64>,
        tau: f64,
    },
}

impl Similarity {
    pub fn new(
        neighbours: Option<usize>,
        sigma: Option<f64>,
        tau: Option<f64>,
    ) -> std::result::Result<Self, KeyError> {
        match (sigma, tau) {
            (None, None) => Ok(Self::Neighbours(neighbours.unwrap_or(DEFAULT_NEIGHBOURS))),
            _ if neighbours.is_some() => {
                Err(KeyError::new("neighbours", "give `neighbours`, or else `sigma` and `tau`"))
            }
            (Some(..=0.0), _) => Err(KeyError::new("sigma", "`sigma` must be positive")),
            (_, None | Some(0.0..1.0)) => {
                Ok(Self::Gaussian { sigma, tau: tau.unwrap_or(DEFAULT_TAU) })
            }
            _ => Err(KeyError::new("tau", "`tau` must be at least 0 and below 1")),
        }
    }

    pub fn sigma(self) -> Option<f64> {
        if let Self::Gaussian { sigma, .. } = self { sigma } else { None }
    }

    pub fn graph(
        self,
        points: &Points,
        progress: Progress,
    ) -> std::result::Result<Graph, SimilarityError> {
        match self {
            Self::Neighbours(count) => {
                similarity::nearest_neighbours_with_progress(points, count, progress)
            }
            Self::Gaussian { sigma, tau } => {
                let sigma = sigma.unwrap_or_else(|| similarity::default_sigma(points));
                similarity::gaussian_with_progress(points, sigma, tau, progress)
            }
        }
    }
}

/// The files of one graph, and how to read them.
#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// A partition, in place of any labels in the file.
    pub truth: Option<PathBuf>,
    pub options: ReadOptions,
    pub largest_component: bool,
    /// If the file holds points.
    pub points: Option<Similarity>,
}

pub struct Data {
    pub sample: Sample,
    /// Of every vertex, those that were set aside included.
    pub names: Names,
    pub whole: Whole,
    /// One line on what was read, merged and dropped.
    pub summary: String,
}

/// The graph before any vertex is set aside.
pub struct Whole {
    pub edges: usize,
    pub total_weight: f64,
    pub components: usize,
}

impl Input {
    /// `progress` hears of a search for neighbours.
    pub fn load(&self, progress: Progress) -> Result<Data> {
        if self.truth.is_none() && self.options.describes_truth() {
            return Err(Error::input("an option describes a partition file, but none is given"));
        }
        let (path, options) = (&self.path, &self.options);
        let data = match self.points {
            Some(similarity) => {
                let file = formats::read_points(path, options).map_err(Error::input)?;
                let (summary, largest) = (file.summary(), self.largest_component);
                Data::of_points(file.points, file.names, file.truth, similarity, largest, progress)
                    .map(|data| Data { summary: format!("{summary}; {}", data.summary), ..data })
            }
            None => {
                let file = formats::read_graph(path, options).map_err(Error::input)?;
                Data::of_graph(file, self.largest_component)
            }
        };
        let mut data =
            data.map_err(|cause| Error::input(format!("{}: {cause}", path.display())))?;
        data.summary.insert_str(0, &format!("{}: ", path.display()));
        if let Some(truth) = &self.truth {
            let truth = formats::read_partition(truth, &data.names, &data.sample.kept, options);
            data.sample.truth = Some(truth.map_err(Error::input)?);
        }
        Ok(data)
    }
}

impl Data {
    pub fn of_graph(file: GraphFile, largest_component: bool) -> Result<Self> {
        let summary = file.summary();
        Self::new(file.graph, file.names, file.truth, None, largest_component, summary)
    }

    pub fn of_points(
        points: Points,
        names: Names,
        truth: Option<Partition>,
        similarity: Similarity,
        largest_component: bool,
        progress: Progress,
    ) -> Result<Self> {
        let graph = similarity.graph(&points, progress).map_err(Error::input)?;
        let summary = format!("their similarity graph has {} edges", graph.edge_count());
        let points = Some((points, similarity.sigma()));
        Self::new(graph, names, truth, points, largest_component, summary)
    }

    fn new(
        graph: Graph,
        names: Names,
        truth: Option<Partition>,
        points: Option<(Points, Option<f64>)>,
        largest_component: bool,
        mut summary: String,
    ) -> Result<Self> {
        if graph.edge_count() == 0 {
            return Err(Error::input("the graph has no edge"));
        }
        let whole = Whole {
            edges: graph.edge_count(),
            total_weight: graph.volume() / 2.0,
            components: graph.components().cluster_count(),
        };
        let vertices = graph.vertex_count();
        let sample = Sample::new(graph, truth, points, largest_component);
        summary += &match vertices - sample.kept.len() {
            0 => String::new(),
            count if largest_component => {
                format!("; set aside outside the largest component: {count}")
            }
            count => format!("; isolated vertices set aside: {count}"),
        };
        Ok(Self { sample, names, whole, summary })
    }

    /// `truth` has a label for every vertex, those that were set aside included.
    pub fn set_truth(&mut self, truth: Partition) -> Result<()> {
        let (labels, n) = (truth.vertex_count(), self.names.len());
        if labels != n {
            return Err(Error::input(format!(
                "the partition has {labels} labels for {n} vertices"
            )));
        }
        self.sample.truth = Some(truth.restricted(&self.sample.kept));
        Ok(())
    }

    /// The file's own name of a vertex of the sample.
    pub fn name(&self, vertex: usize) -> String {
        self.names.get(self.sample.kept[vertex]).into_owned()
    }
}
