//! The values of each vertex and each cluster.

use crate::analysis::Analysis;
use crate::bounded::Bounded;
use crate::cell::{Cell, Kind};
use crate::expression::Shape;
use crate::hubs::{Hubs, bounded_theta};
use crate::indicators::Indicators;
use crate::residual::length;
use graph::{CHUNK_ROWS, Cuts, Graph, Partition, Points};
use rayon::prelude::*;

/// The ellipsoid solver stops with every level within this of feasible and optimal.
const LEVEL_TOLERANCE: f64 = 1e-12;

pub struct Array {
    pub name: &'static str,
    pub shape: Shape,
    pub kind: Kind,
    value: fn(&Arrays, usize) -> Option<Cell>,
}

const fn vertex(name: &'static str, value: fn(&Arrays, usize) -> Option<Cell>) -> Array {
    Array { name, shape: Shape::Vertex, kind: Kind::Number, value }
}

const fn cluster(name: &'static str, value: fn(&Arrays, usize) -> Option<Cell>) -> Array {
    Array { shape: Shape::Cluster, ..vertex(name, value) }
}

#[rustfmt::skip]
pub static ARRAYS: [Array; 12] = [
    vertex("degree", |a, v| weight(a.graph.degrees()[v])),
    vertex("degree_out", |a, v| weight(a.clusters()?.cuts.leaving[v])),
    vertex("theta", |a, v| Some(bounded_theta(a.clusters()?.hubs.thetas[v]).into())),
    vertex("p_norm", |a, v| norm(a.vectors.row(v), a.analysis.map_or(0.0, |it| it.vector_error))),
    vertex("r_norm", |a, v| norm(a.residual.as_ref()?.row(v), a.analysis?.residual.row_error)),
    vertex("level", |a, v| a.level(v)),
    Array { kind: Kind::Flag, ..vertex("is_hub", |a, v| Some(a.clusters()?.is_hub(v).into())) },
    Array {
        kind: Kind::Integer,
        ..cluster("cluster_vertices", |a, i| Some(a.clusters()?.cuts.sizes[i].into()))
    },
    cluster("cluster_volume", |a, i| weight(a.clusters()?.cuts.volumes[i])),
    cluster("cluster_phi", |a, i| Some(a.share(a.clusters()?.cuts.cuts[i], i)?.into())),
    cluster("cluster_xi", |a, i| Some(a.share(a.hub_degree(i)?, i)?.sqrt().into())),
    cluster("hub_degree", |a, i| weight(a.hub_degree(i)?)),
];

/// A sum of weights. A whole one is taken as exact, so that degrees can be compared with counts.
fn weight(sum: f64) -> Option<Cell> {
    Some(if sum.fract() == 0.0 { sum.into() } else { Bounded::rounded(sum).into() })
}

fn norm(row: &[f64], error: f64) -> Option<Cell> {
    Some(Bounded::within(length(row.iter().copied()), error).into())
}

/// What the [`ARRAYS`] are read from. Each part that is added makes more of them available.
pub struct Arrays<'a> {
    graph: &'a Graph,
    /// `F`, or another embedding.
    pub vectors: &'a Points,
    clusters: Option<Clusters<'a>>,
    analysis: Option<&'a Analysis>,
    /// `R = FU − Ḡ`, whose column `i` belongs to cluster `i`.
    pub residual: Option<Points>,
    /// Each `pᵀXp`, and the trace of `X`.
    levels: Option<(Vec<f64>, f64)>,
}

struct Clusters<'a> {
    partition: &'a Partition,
    cuts: Cuts,
    hubs: Hubs,
}

impl Clusters<'_> {
    fn is_hub(&self, vertex: usize) -> bool {
        self.hubs.i_star[self.partition.cluster_of(vertex)] == vertex
    }
}

impl<'a> Arrays<'a> {
    pub fn new(graph: &'a Graph, vectors: &'a Points) -> Self {
        Self { graph, vectors, clusters: None, analysis: None, residual: None, levels: None }
    }

    /// It costs `O(edges)`.
    pub fn with_partition(self, partition: &'a Partition) -> Self {
        let (cuts, hubs) =
            (Cuts::new(self.graph, partition), Hubs::new(self.graph.degrees(), partition));
        Self { clusters: Some(Clusters { partition, cuts, hubs }), ..self }
    }

    /// With its partition, `R` and the errors. It costs `O(edges + nk²)`.
    pub fn with_analysis(self, analysis: &'a Analysis) -> Self {
        let arrays = self.with_partition(&analysis.partition);
        let residual = arrays.clusters().map(|clusters| {
            let indicators = Indicators::new(arrays.graph, clusters.partition, &clusters.cuts);
            analysis.residual.matrix(arrays.vectors, &indicators)
        });
        Self { analysis: Some(analysis), residual, ..arrays }
    }

    /// With the ellipsoid `pᵀXp ≤ 1` of the vectors' rows, and each row's level.
    pub fn with_ellipsoid(self, shape: &Points, levels: Vec<f64>) -> Self {
        let trace = shape.rows().enumerate().map(|(i, row)| row[i]).sum();
        Self { levels: Some((levels, trace)), ..self }
    }

    /// The entries of `array` for each item of `shape`, where a vertex has its cluster's value.
    /// `None` without the part that it needs.
    pub fn entries(&self, array: &Array, shape: Shape) -> Option<Vec<Cell>> {
        let entry = |index| (array.value)(self, index);
        if array.shape == Shape::Vertex {
            // An array has all of its entries or none.
            entry(0)?;
            let vertices = (0..self.graph.vertex_count()).into_par_iter().with_min_len(CHUNK_ROWS);
            return Some(vertices.map(|vertex| entry(vertex).unwrap_or_default()).collect());
        }
        let partition = self.clusters()?.partition;
        match shape {
            Shape::Vertex => partition.labels().iter().map(|&i| entry(i as usize)).collect(),
            _ => (0..partition.cluster_count()).map(entry).collect(),
        }
    }

    fn clusters(&self) -> Option<&Clusters<'a>> {
        self.clusters.as_ref()
    }

    fn hub_degree(&self, cluster: usize) -> Option<f64> {
        Some(self.graph.degrees()[self.clusters()?.hubs.i_star[cluster]])
    }

    /// Of a cluster's volume.
    fn share(&self, weight: f64, cluster: usize) -> Option<Bounded> {
        Some(Bounded::rounded(weight / self.clusters()?.cuts.volumes[cluster]))
    }

    /// No true level is above 1.
    fn level(&self, vertex: usize) -> Option<Cell> {
        let (levels, trace) = self.levels.as_ref()?;
        let error = self.analysis.map_or(0.0, |analysis| match analysis.residual.margin {
            // A level is then ‖P⁻¹p‖², whose root is known as well as the margin.
            Some(margin) if margin.low > 0.0 => 3.0 * margin.width() + 10.0 * LEVEL_TOLERANCE,
            // Moving each point by δ in the ellipsoid's norm leaves a duality gap g ≤ 4kδ, and log det
            // is so concave that X is then within √(2g) + 2g of its optimum.
            _ => {
                let shift = analysis.vector_error * trace.sqrt() + LEVEL_TOLERANCE;
                let gap = 4.0 * analysis.k() as f64 * shift;
                (2.0 * gap).sqrt() + 2.0 * gap
            }
        });
        Some(Bounded::within(levels[vertex], error).min(Bounded::exact(1.0)).into())
    }
}
