//! Vertex orders that keep a product's reads inside the cache.

use crate::dense::{multiply_rows, view};
use crate::laplacian::Laplacian;
use crate::layout::Layout;
use graph::{CHUNK_ROWS, Graph, Points};
use rayon::prelude::*;

/// A smaller graph's vectors fit in the cache in any order.
pub(super) const REORDER_FROM: usize = 1 << 13;
/// A graph with more than `1/EXPANDING` of its vertices at one distance has no useful levels.
const EXPANDING: usize = 8;
/// The vertices of a cluster layout fall into classes of at least this mean size, so that a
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

/// A layout whose classes are by the direction of each vertex's row in the first `columns` of `vectors`,
/// which members of a cluster tend to share.
pub(super) fn cluster_layout(laplacian: &Laplacian, vectors: &Points, columns: usize) -> Layout {
    let directions = spread_directions(vectors, columns);
    let class = |products: &[f64]| {
        let best = |best: (f64, u32), next: (f64, u32)| if next.0 > best.0 { next } else { best };
        products.iter().copied().zip(0..).fold((0.0, 0), best).1
    };
    let (mut classes, count) = (vec![0; vectors.count()], directions.count());
    let rows = vectors.values().par_chunks(CHUNK_ROWS * vectors.dimension());
    let chunks = classes.par_chunks_mut(CHUNK_ROWS).zip(rows);
    chunks.for_each_init(Vec::new, |products, (classes, rows)| {
        products.resize(classes.len() * count, 0.0);
        multiply_rows(products, rows, view(&directions).transpose());
        classes
            .iter_mut()
            .zip(products.chunks_exact(count))
            .for_each(|(slot, row)| *slot = class(row));
    });
    laplacian.layout_by(count, |vertex| classes[vertex] as usize)
}

/// Unit rows from a sample, as far apart in angle as possible. Each is followed by the nearest one that is
/// left, so that the classes of one cluster stay together.
fn spread_directions(vectors: &Points, columns: usize) -> Points {
    let n = vectors.count();
    let count = (2 * columns).max(16).min(n / LEAST_CLASS).max(1);
    let mut sample = vectors.select(&graph::random::even_sample(n, 16 * count, "directions"));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for row in sample.rows_mut() {
        row[columns..].fill(0.0);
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
    for done in 1..count {
        let cosine = |place: usize| dot(sample.row(chosen[done - 1]), sample.row(chosen[place]));
        let nearest = (done..count).max_by(|&a, &b| cosine(a).total_cmp(&cosine(b)));
        chosen.swap(done, nearest.unwrap_or(done));
    }
    sample.select(&chosen)
}
