//! The Laplacian operators.

use crate::error::SpectralError;
use crate::interval::Interval;
use graph::{CHUNK_ROWS, Graph, Sum};
use rayon::prelude::*;
use std::sync::OnceLock;

/// `L = S^(-1/2) (D − W) S^(-1/2)` for a diagonal mass `S ≥ D`. Its eigenvalues lie in `[0, 2]`.
///
/// Products work on `u = x / basis`, where `(Lu)ᵢ = diagonalᵢ uᵢ − pullᵢ Σⱼ entryᵢⱼ uⱼ`. With unit
/// weights the basis is `√S`, every entry is 1 and none is stored; otherwise the basis is 1.
#[derive(Debug)]
pub struct Laplacian<'g> {
    graph: &'g Graph,
    scale: f64,
    root_mass: Vec<f64>,
    pub(crate) basis: Vec<f64>,
    pub(crate) pull: Vec<f64>,
    /// `None` for all ones.
    pub(crate) diagonal: Option<Vec<f64>>,
    pub(crate) entries: Option<Vec<f64>>,
    pub(crate) single_entries: OnceLock<Vec<f32>>,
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
        let entries = graph.rows().2.map(|weights| scaled_weights(graph, weights, &root_mass));
        let (basis, pull) = match entries {
            Some(_) => (vec![1.0; n], vec![1.0; n]),
            None => (root_mass.clone(), mass.iter().map(|s| s.recip()).collect()),
        };
        let diagonal =
            (mass != degrees).then(|| degrees.iter().zip(mass).map(|(d, s)| d / s).collect());
        let null_entries = null_entries(graph, mass);
        Ok(Self {
            graph,
            scale: 1.0,
            root_mass,
            basis,
            pull,
            diagonal,
            entries,
            single_entries: OnceLock::new(),
            null_entries,
        })
    }

    /// The same operator on `graph`, which is this one's graph [permuted](Graph::permuted) by `order`.
    pub(crate) fn permuted<'p>(&self, graph: &'p Graph, order: &[usize]) -> Laplacian<'p> {
        let permute = |values: &Vec<f64>| {
            order.par_iter().with_min_len(CHUNK_ROWS).map(|&v| values[v]).collect::<Vec<_>>()
        };
        let root_mass = permute(&self.root_mass);
        Laplacian {
            graph,
            scale: self.scale,
            basis: permute(&self.basis),
            pull: permute(&self.pull),
            diagonal: self.diagonal.as_ref().map(permute),
            entries: graph.rows().2.map(|weights| scaled_weights(graph, weights, &root_mass)),
            single_entries: OnceLock::new(),
            null_entries: permute(&self.null_entries),
            root_mass,
        }
    }

    pub fn graph(&self) -> &'g Graph {
        self.graph
    }

    pub fn size(&self) -> usize {
        self.basis.len()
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
        self.graph.rows().0.windows(2).map(|row| row[1] - row[0]).max().unwrap_or(0)
    }

    /// The multiply–adds of a filter's step on one vector: one for each arc, and about 8 for each row.
    pub(crate) fn product_cost(&self) -> f64 {
        (2 * self.graph.edge_count() + 8 * self.size()) as f64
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
        let sample = (0..self.size()).step_by(self.size() / 64 + 1);
        let squares = |row| self.off_diagonal(row).map(|(_, entry)| entry * entry).sum::<f64>();
        let mean = sample.clone().map(squares).sum::<f64>() / sample.count() as f64;
        let radius = (2.0 * mean.sqrt()).max(0.05);
        Interval { low: (1.0 - radius).max(0.1), high: Interval::TOP.min(1.0 + radius) }
    }
}

/// `wᵢⱼ / √(sᵢ sⱼ)`, symmetric to the last bit.
fn scaled_weights(graph: &Graph, weights: &[f64], root_mass: &[f64]) -> Vec<f64> {
    let (offsets, targets, _) = graph.rows();
    let inverse: Vec<f64> = root_mass.iter().map(|root| root.recip()).collect();
    let mut entries = graph::buffer::zeroed(weights.len());
    graph::buffer::row_chunks(&mut entries, offsets).into_par_iter().for_each(|(rows, part)| {
        let base = offsets[rows.start];
        for row in rows {
            for arc in offsets[row]..offsets[row + 1] {
                let (a, b) = (inverse[row], inverse[targets[arc] as usize]);
                let (small, large) = if a < b { (a, b) } else { (b, a) };
                part[arc - base] = weights[arc] * large * small;
            }
        }
    });
    entries
}

fn null_entries(graph: &Graph, mass: &[f64]) -> Vec<f64> {
    let (components, totals) = (graph.components(), Sum::by_cluster(graph.components(), mass));
    components
        .labels()
        .iter()
        .zip(mass)
        .map(|(&component, s)| s.sqrt() / totals[component as usize].sqrt())
        .collect()
}
