//! One graph as the methods see it.

use algorithms::Problem;
use graph::random::derive;
use graph::{Graph, Partition, Points};
use serde::{Deserialize, Serialize};
use spectral::EigenSettings;
use std::sync::LazyLock;
use theory::{Cell, Column, Depends};
use xxhash_rust::xxh3::Xxh3;

/// A graph without isolated vertices, and what else is known of the vertices that it keeps.
pub struct Sample {
    pub graph: Graph,
    pub truth: Option<Partition>,
    /// With the `σ` of their kernel, if one was given.
    pub points: Option<(Points, Option<f64>)>,
    /// Each vertex's index before some were set aside.
    pub kept: Vec<usize>,
    pub isolated: usize,
}

/// What an experiment needs to know of a data file without reading it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileFacts {
    /// A hash of the graph, the truth and the points.
    pub digest: String,
    pub vertices: usize,
    pub edges: usize,
    pub classes: Option<usize>,
}

/// Columns, each with the function that gives its cell.
pub type Defined<T> = LazyLock<Vec<(Column, T)>>;

/// What is recorded of every graph.
pub static GRAPH_FACTS: Defined<fn(&Sample) -> Cell> = LazyLock::new(|| {
    let fact = |column: Column, value: fn(&Sample) -> Cell| (column.depends(Depends::Graph), value);
    vec![
        fact(Column::text("graph_hash"), |s| format!("{:016x}", s.graph.content_hash()).into()),
        fact(Column::integer("n").words("vertices"), |s| s.graph.vertex_count().into()),
        fact(Column::integer("edges"), |s| s.graph.edge_count().into()),
        fact(Column::integer("components"), |s| s.graph.components().cluster_count().into()),
        fact(Column::integer("isolated"), |s| s.isolated.into()),
    ]
});

pub fn columns_of<T>(defined: &Defined<T>) -> Vec<Column> {
    defined.iter().map(|entry| entry.0.clone()).collect()
}

impl Sample {
    /// A graph with its true clusters, if it has any.
    pub fn of(graph: Graph, truth: Option<Partition>) -> Self {
        Self::new(graph, truth, None, false)
    }

    /// In the order of [`GRAPH_FACTS`].
    pub fn cells(&self) -> Vec<Cell> {
        GRAPH_FACTS.iter().map(|(_, value)| value(self)).collect()
    }

    pub fn new(
        graph: Graph,
        truth: Option<Partition>,
        points: Option<(Points, Option<f64>)>,
        largest_component: bool,
    ) -> Self {
        let connected = graph.non_isolated();
        let isolated = graph.vertex_count() - connected.len();
        let kept = if largest_component { graph.largest_component() } else { connected };
        if kept.len() == graph.vertex_count() {
            return Self { graph, truth, points, kept, isolated };
        }
        let points = points.map(|(points, sigma)| (points.select(&kept), sigma));
        Self {
            graph: graph.induced(&kept),
            truth: truth.map(|truth| truth.restricted(&kept)),
            points,
            kept,
            isolated,
        }
    }

    pub fn problem(
        &self,
        k: usize,
        settings: EigenSettings,
        seed: u64,
    ) -> Result<Problem<'_>, algorithms::Error> {
        let problem = Problem::new(&self.graph, k, settings, derive(seed, "solver"))?;
        Ok(match &self.points {
            Some((points, sigma)) => problem.with_points(points, *sigma),
            None => problem,
        })
    }

    pub fn facts(&self) -> FileFacts {
        let mut hasher = Xxh3::with_seed(self.graph.content_hash() ^ self.isolated as u64);
        self.truth
            .iter()
            .flat_map(Partition::labels)
            .for_each(|label| hasher.update(&label.to_le_bytes()));
        if let Some((points, sigma)) = &self.points {
            points.values().iter().chain(sigma).for_each(|x| hasher.update(&x.to_le_bytes()));
        }
        FileFacts {
            digest: format!("{:016x}", hasher.digest()),
            vertices: self.graph.vertex_count(),
            edges: self.graph.edge_count(),
            classes: self.truth.as_ref().map(Partition::cluster_count),
        }
    }
}
