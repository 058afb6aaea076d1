//! A spanning forest, which holds every tree that hangs from a graph and every path between its parts.

use super::block::Block;
use crate::laplacian::Laplacian;
use graph::{Graph, Points};

/// The share that is added to the diagonal, so that the pivots stay positive if the graph is a tree.
const CLEARANCE: f64 = 1e-12;

/// The matrix `M` with the diagonal of `L`, and its other entries only on a breadth-first forest.
/// It equals `L` on trees and paths, acts like the diagonal inside an expander, and factorises
/// without fill.
pub(super) struct Forest {
    /// Each vertex after its parent. A root is its own parent, with the entry 0.
    links: Vec<Link>,
    /// By vertex.
    pivots: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Link {
    vertex: usize,
    parent: usize,
    entry: f64,
}

impl Forest {
    /// Costs `O(n + m)`.
    pub fn new(laplacian: &Laplacian) -> Self {
        let n = laplacian.size();
        let (mut seen, mut links, mut visited) = (vec![false; n], Vec::with_capacity(n), 0);
        for root in 0..n {
            if !std::mem::replace(&mut seen[root], true) {
                links.push(Link { vertex: root, parent: root, entry: 0.0 });
            }
            while let Some(&Link { vertex: parent, .. }) = links.get(visited) {
                let new = laplacian
                    .off_diagonal(parent)
                    .filter(|&(vertex, _)| !std::mem::replace(&mut seen[vertex], true));
                links.extend(new.map(|(vertex, entry)| Link { vertex, parent, entry }));
                visited += 1;
            }
        }
        let diagonal = |v: usize| laplacian.diagonal_at(v).max(f64::EPSILON);
        let mut pivots: Vec<f64> = (0..n).map(|v| diagonal(v) * (1.0 + CLEARANCE)).collect();
        for &Link { vertex, parent, entry } in links.iter().rev() {
            pivots[vertex] = pivots[vertex].max(CLEARANCE * diagonal(vertex));
            pivots[parent] -= entry * entry / pivots[vertex];
        }
        Self { links, pivots }
    }

    /// The forest as a graph, with the weights of the one that it spans.
    pub fn subgraph(&self, graph: &Graph) -> Option<Graph> {
        let edges = self.links.iter().filter_map(|link| {
            let (parent, weight) =
                graph.neighbours(link.vertex).find(|arc| arc.0 == link.parent)?;
            Some((link.vertex, parent, weight))
        });
        Graph::from_edges(graph.vertex_count(), edges).ok()
    }

    /// `xᵀ M x` for a column `x`, at its least over added multiples of the null vectors.
    pub fn energy(&self, block: &Block, column: usize) -> f64 {
        let (laplacian, null) = (block.laplacian, &block.laplacian.null_entries);
        let x = |v: usize| block.vectors.row(v)[column];
        let (mut energy, mut with_null) = (0.0, vec![[0.0; 2]; laplacian.nullity()]);
        for &Link { vertex: v, parent: p, entry } in &self.links {
            let diagonal = laplacian.diagonal_at(v);
            let form = |a: [f64; 2], b: [f64; 2]| {
                diagonal * a[0] * b[0] + entry * (a[0] * b[1] + a[1] * b[0])
            };
            let (x, z) = ([x(v), x(p)], [null[v], null[p]]);
            let [mixed, own] = &mut with_null[laplacian.graph().components().cluster_of(v)];
            (energy, *mixed, *own) = (energy + form(x, x), *mixed + form(x, z), *own + form(z, z));
        }
        energy
            - with_null.iter().map(|[mixed, own]| mixed * mixed / own.max(CLEARANCE)).sum::<f64>()
    }

    /// `block ← M⁻¹ block`, at `O(n)` a column.
    pub fn solve(&self, block: &mut Points) {
        let width = block.dimension();
        let subtract = |block: &mut Points, from: usize, to: usize, factor: f64| {
            let rows = [from, to].map(|row| row * width..(row + 1) * width);
            // The rows are the same only at a root, which has nothing to subtract.
            if let Ok([from, to]) = block.values_mut().get_disjoint_mut(rows) {
                to.iter_mut().zip(from).for_each(|(x, y)| *x -= factor * *y);
            }
        };
        for &Link { vertex, parent, entry } in self.links.iter().rev() {
            let scale = self.pivots[vertex].recip();
            block.row_mut(vertex).iter_mut().for_each(|x| *x *= scale);
            subtract(block, vertex, parent, entry);
        }
        for &Link { vertex, parent, entry } in &self.links {
            subtract(block, parent, vertex, entry / self.pivots[vertex]);
        }
    }
}
