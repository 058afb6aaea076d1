//! Vertex orders that keep a product's reads inside the cache.

use graph::{CHUNK_ROWS, Graph, Points};
use rayon::prelude::*;

/// A smaller graph's vectors fit in the cache in any order.
pub(super) const REORDER_FROM: usize = 1 << 13;
/// A graph with more than `1/EXPANDING` of its vertices at one distance has no useful levels.
const EXPANDING: usize = 8;

/// The vertices by their distance from the first vertex of their component.
pub(super) struct Levels {
    pub order: Vec<usize>,
    /// The most vertices at one distance.
    pub widest: usize,
    /// The largest distance.
    pub depth: usize,
}

impl Levels {
    /// `None`, after little work, for a graph that expands as random graphs do.
    pub fn of_geometric(graph: &Graph) -> Option<Self> {
        let n = graph.vertex_count();
        let (mut seen, mut levels) =
            (vec![false; n], Self { order: Vec::new(), widest: 0, depth: 0 });
        for root in 0..n {
            let (mut first, mut depth) = (levels.order.len(), 0);
            levels.order.extend((!std::mem::replace(&mut seen[root], true)).then_some(root));
            while first < levels.order.len() {
                let end = levels.order.len();
                (levels.widest, levels.depth) =
                    (levels.widest.max(end - first), levels.depth.max(depth));
                for place in first..end {
                    let neighbours = graph.neighbours(levels.order[place]).map(|(u, _)| u);
                    levels
                        .order
                        .extend(neighbours.filter(|&u| !std::mem::replace(&mut seen[u], true)));
                    if levels.order.len() - end > n / EXPANDING {
                        return None;
                    }
                }
                (first, depth) = (end, depth + 1);
            }
        }
        Some(levels)
    }
}

/// By the signs of the eigenvectors, which members of a cluster tend to share, and then by the
/// number of neighbours, which makes the product's branches predictable.
pub(super) fn cluster_order(graph: &Graph, vectors: &Points) -> Vec<usize> {
    let key = |vertex: usize| {
        let signs = vectors
            .row(vertex)
            .iter()
            .take(20)
            .fold(0, |signs, &x| signs << 1 | u64::from(x > 0.0));
        (signs << 12 | graph.neighbours(vertex).len().min(4095) as u64) << 32 | vertex as u64
    };
    let mut keys: Vec<u64> =
        (0..graph.vertex_count()).into_par_iter().with_min_len(CHUNK_ROWS).map(key).collect();
    keys.par_sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize).collect()
}

/// The place of each vertex in `order`.
pub(super) fn inverse(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = place);
    places
}
