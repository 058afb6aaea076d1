//! The Laplacian operators.

use crate::error::SpectralError;
use crate::interval::Interval;
use crate::layout::{CACHED_UP_TO, Layout, ROW_COST};
use crate::panel::kept;
use graph::random::even_sample;
use graph::{CHUNK_ROWS, Graph, Sum};
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

const SAMPLED_ROWS: usize = 128;
/// A row whose squared norm is twice the mean puts eigenvalues outside the bulk. At this multiple they
/// are well outside, and the rows that were not sampled will put some further out.
const OUTLYING: f64 = 3.0;

/// `L = S^(-1/2) (D − W) S^(-1/2)` for a diagonal mass `S ≥ D`. Its eigenvalues lie in `[0, 2]`.
#[derive(Debug)]
pub struct Laplacian<'g> {
    graph: &'g Graph,
    scale: f64,
    root_mass: Vec<f64>,
    /// `None` for all ones.
    diagonal: Option<Vec<f64>>,
    pub(crate) layout: OnceLock<Arc<Layout>>,
    longest_row: usize,
    /// Per vertex, its entry in the unit null vector of its component.
    pub(crate) null_entries: Vec<f64>,
}

impl<'g> Laplacian<'g> {
    /// `𝓛 = I − D^(-1/2) W D^(-1/2)`. Each constructor costs `O(n + m)` for `m` edges.
    ///
    /// # Errors
    /// [`SpectralError::IsolatedVertex`] if a degree is 0.
    pub fn normalized(graph: &'g Graph) -> Result<Self, SpectralError> {
        Self::with_mass(graph, graph.degrees())
    }

    /// `(D − W) / scale`, where [`scale`](Self::scale) is the largest degree.
    ///
    /// # Errors
    /// [`SpectralError::IsolatedVertex`] if the graph has no edge.
    pub fn combinatorial(graph: &'g Graph) -> Result<Self, SpectralError> {
        let scale = graph.degrees().iter().copied().fold(0.0, f64::max);
        Ok(Self { scale, ..Self::with_mass(graph, &vec![scale; graph.vertex_count()])? })
    }

    /// `S^(-1/2) (D − W) S^(-1/2)`, with `mass` on the diagonal of `S`.
    ///
    /// # Errors
    /// [`SpectralError::IsolatedVertex`] if a mass is 0.
    ///
    /// # Panics
    /// Unless there is a mass for each vertex, and it is at least the vertex's degree.
    pub fn with_mass(graph: &'g Graph, mass: &[f64]) -> Result<Self, SpectralError> {
        let (n, degrees) = (graph.vertex_count(), graph.degrees());
        assert!(
            mass.len() == n && mass.iter().zip(degrees).all(|(s, d)| *s >= d * (1.0 - 1e-12)),
            "a mass is below its degree"
        );
        if let Some(vertex) = mass.iter().position(|&s| s == 0.0) {
            return Err(SpectralError::IsolatedVertex(vertex));
        }
        let root_mass: Vec<f64> = mass.iter().map(|s| s.sqrt()).collect();
        let null_entries = null_entries(graph, mass, &root_mass);
        let diagonal =
            (mass != degrees).then(|| degrees.iter().zip(mass).map(|(d, s)| d / s).collect());
        Ok(Self {
            graph,
            scale: 1.0,
            root_mass,
            diagonal,
            layout: OnceLock::new(),
            longest_row: graph.rows().0.windows(2).map(|row| row[1] - row[0]).max().unwrap_or(0),
            null_entries,
        })
    }

    /// The same operator on `graph`, which is this one's graph [permuted](Graph::permuted) by `order`.
    pub(crate) fn permuted<'p>(&self, graph: &'p Graph, order: &[usize]) -> Laplacian<'p> {
        let permute = |values: &Vec<f64>| {
            order.par_iter().with_min_len(CHUNK_ROWS).map(|&v| values[v]).collect::<Vec<_>>()
        };
        Laplacian {
            graph,
            scale: self.scale,
            root_mass: permute(&self.root_mass),
            diagonal: self.diagonal.as_ref().map(permute),
            layout: OnceLock::new(),
            longest_row: self.longest_row,
            null_entries: permute(&self.null_entries),
        }
    }

    /// The usual layout, which is kept.
    pub(crate) fn layout(&self) -> Arc<Layout> {
        Arc::clone(kept(&self.layout, || Arc::new(self.new_layout())))
    }

    /// In a large graph's usual layout each vertex stays near its own place, so that a good order is kept.
    pub(crate) fn new_layout(&self) -> Layout {
        let shift = if self.size() <= CACHED_UP_TO { CACHED_UP_TO } else { CHUNK_ROWS }.ilog2();
        self.layout_by((self.size() >> shift) + 1, |vertex| vertex >> shift)
    }

    /// A layout that keeps the vertices of each class together.
    pub(crate) fn layout_by(
        &self,
        classes: usize,
        class_of: impl Fn(usize) -> usize + Sync,
    ) -> Layout {
        Layout::new(self.graph, (&self.root_mass, self.diagonal.as_deref()), (classes, class_of))
    }

    pub fn graph(&self) -> &'g Graph {
        self.graph
    }

    pub fn size(&self) -> usize {
        self.root_mass.len()
    }

    /// What eigenvalues must be multiplied by to be those of `D − W`; 1 for the other Laplacians.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The multiplicity of the eigenvalue 0: the number of components.
    pub fn nullity(&self) -> usize {
        self.graph.components().cluster_count()
    }

    /// An allowance for the rounding error of a product with a unit vector. It grows in step
    /// with the longest row, because equal terms all round the same way.
    pub(crate) fn rounding_error(&self) -> f64 {
        f64::EPSILON * (16.0 + self.longest_row() as f64 / 4.0)
    }

    /// The most neighbours that a vertex has.
    pub(crate) fn longest_row(&self) -> usize {
        self.longest_row
    }

    /// The multiply–adds of a filter's step on one vector.
    pub(crate) fn product_cost(&self) -> f64 {
        (2 * self.graph.edge_count() + ROW_COST * self.size()) as f64
    }

    /// The operator with the same mass on a subgraph. None of its eigenvalues is above this one's.
    pub(crate) fn on_subgraph<'p>(&self, part: &'p Graph) -> Result<Laplacian<'p>, SpectralError> {
        let masses = self.root_mass.iter().zip(part.degrees());
        Laplacian::with_mass(part, &masses.map(|(root, d)| d.max(root * root)).collect::<Vec<_>>())
    }

    #[inline]
    pub(crate) fn diagonal_at(&self, row: usize) -> f64 {
        self.diagonal.as_ref().map_or(1.0, |diagonal| diagonal[row])
    }

    /// The entries of a row of `L` off the diagonal.
    pub(crate) fn off_diagonal(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let entry = move |(column, w): (usize, f64)| {
            (column, -w / (self.root_mass[row] * self.root_mass[column]))
        };
        self.graph.neighbours(row).map(entry)
    }

    /// A guess at where most of the spectrum lies. By the semicircle law that is around 1, within twice
    /// the root mean square norm of the rows, of which some are sampled.
    ///
    /// It starts no lower than 0.1, below which a short filter gains little, and its radius is at least
    /// 0.05, so that rounding in single precision stays small beside it.
    pub(crate) fn guess_bulk(&self) -> Interval {
        if self.diagonal.is_some() {
            return Interval { low: 0.1, high: Interval::TOP };
        }
        let sample = even_sample(self.size(), SAMPLED_ROWS, "bulk").into_iter();
        let square = |row| self.off_diagonal(row).map(|(_, entry)| entry * entry).sum::<f64>();
        let squares: Vec<f64> = sample.map(square).collect();
        let mean = squares.iter().sum::<f64>() / squares.len() as f64;
        let radius = (2.0 * mean.sqrt()).max(0.05);
        let has_outliers = squares.iter().any(|&square| square > OUTLYING * mean);
        let high = if has_outliers { Interval::TOP } else { Interval::TOP.min(1.0 + radius) };
        Interval { low: (1.0 - radius).max(0.1), high }
    }
}

fn null_entries(graph: &Graph, mass: &[f64], root_mass: &[f64]) -> Vec<f64> {
    let components = graph.components();
    let totals: Vec<f64> = Sum::by_cluster(components, mass).into_iter().map(f64::sqrt).collect();
    let roots = components.labels().iter().zip(root_mass);
    roots.map(|(&component, root)| root / totals[component as usize]).collect()
}
