//! Vertex orders that keep a product's reads inside the cache.

use crate::dense::{multiply_rows, view};
use graph::buffer::running_totals;
use graph::{CHUNK_ROWS, Graph, Points};
use rayon::prelude::*;

/// A smaller graph's vectors fit in the cache in any order.
pub(super) const REORDER_FROM: usize = 1 << 13;
/// A graph with more than `1/EXPANDING` of its vertices at one distance has no useful levels.
const EXPANDING: usize = 8;
/// Rows are told apart by their length up to this one. A longer row hides a mispredicted branch.
const LENGTHS: usize = 512;
/// The vertices of a cluster order fall into classes of at least this mean size, so that a
/// class has runs of equally long rows.
const LEAST_CLASS: usize = 1024;

/// The vertices by their distance from the first vertex of their component.
pub(super) struct Levels {
    pub order: Vec<usize>,
    /// The most vertices at one distance.
    pub widest: usize,
    /// The largest distance.
    pub depth: usize,
}

impl Levels {
    /// `None`, after little work, for a graph that expands as random graphs do and is not near a tree.
    pub fn of_geometric(graph: &Graph) -> Option<Self> {
        let n = graph.vertex_count();
        let limit = if is_near_tree(graph) { n } else { n / EXPANDING };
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
                    if levels.order.len() - end > limit {
                        return None;
                    }
                }
                (first, depth) = (end, depth + 1);
            }
        }
        Some(levels)
    }
}

/// Whether the graph has so few independent cycles that a dense factor on them costs less than `n`.
pub(super) fn is_near_tree(graph: &Graph) -> bool {
    let cycles = graph.edge_count() + graph.components().cluster_count() - graph.vertex_count();
    cycles.saturating_pow(3) <= graph.vertex_count()
}

/// By the direction of each vertex's row of `vectors`, which members of a cluster tend to share,
/// and then by the number of neighbours, which makes the product's branches predictable.
pub(super) fn cluster_order(graph: &Graph, vectors: &Points) -> Vec<usize> {
    let directions = spread_directions(vectors);
    let key = |vertex: usize, products: &[f64]| {
        let best =
            |best: (f64, usize), next: (f64, usize)| if next.0 > best.0 { next } else { best };
        let (_, class) = products.iter().copied().zip(0..).fold((0.0, 0), best);
        (class * LENGTHS + graph.neighbours(vertex).len().min(LENGTHS - 1)) as u32
    };
    let (mut keys, count) = (vec![0; graph.vertex_count()], directions.count());
    let chunks = keys
        .par_chunks_mut(CHUNK_ROWS)
        .zip(vectors.values().par_chunks(CHUNK_ROWS * vectors.dimension()));
    chunks.enumerate().for_each_init(Vec::new, |products, (chunk, (keys, rows))| {
        products.resize(keys.len() * count, 0.0);
        multiply_rows(products, rows, view(&directions).transpose());
        let rows = (chunk * CHUNK_ROWS..).zip(products.chunks_exact(count));
        keys.iter_mut().zip(rows).for_each(|(slot, (vertex, row))| *slot = key(vertex, row));
    });
    let mut counts = vec![0; count * LENGTHS];
    keys.iter().for_each(|&key| counts[key as usize] += 1);
    let (mut next, mut order) = (running_totals(counts.into_iter()), vec![0; keys.len()]);
    for (vertex, key) in keys.into_iter().enumerate() {
        order[next[key as usize]] = vertex;
        next[key as usize] += 1;
    }
    order
}

/// Unit rows from a sample, each as far in angle as possible from those before it.
fn spread_directions(vectors: &Points) -> Points {
    let n = vectors.count();
    let count = (2 * vectors.dimension()).max(16).min(n / LEAST_CLASS).max(1);
    let mut sample = vectors.select(&(0..n).step_by(n.div_ceil(16 * count)).collect::<Vec<_>>());
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for row in sample.rows_mut() {
        let length = dot(row, row).sqrt().max(f64::MIN_POSITIVE);
        row.iter_mut().for_each(|x| *x /= length);
    }
    let (mut chosen, mut nearness) = (vec![0], vec![-1.0_f64; sample.count()]);
    while chosen.len() < count {
        let last = sample.row(chosen[chosen.len() - 1]);
        nearness
            .iter_mut()
            .zip(sample.rows())
            .for_each(|(near, row)| *near = near.max(dot(row, last)));
        chosen.extend((0..sample.count()).min_by(|&a, &b| nearness[a].total_cmp(&nearness[b])));
    }
    sample.select(&chosen)
}
