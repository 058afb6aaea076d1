//! Graphs that join points which lie close together.
//!
//! Searches are exact, and the graphs are the same on every machine and at any thread count.

mod axes;
mod boxes;
mod leaf;
mod nearest;
mod search;
mod sift;
mod sites;
mod tree;
mod within;

use crate::{Duplicates, EdgeList, Graph, GraphError, Points, memory, random};
use boxes::squared_distances;
use nearest::Nearest;
use rand::RngExt;
use rayon::prelude::*;
use search::search;
use sites::Sites;
use std::sync::atomic::{AtomicU64, Ordering};
use tree::Tree;
use within::{Within, kernel};

pub use search::Progress;

/// Enough to keep a cluster in one piece, and few enough not to bridge thin gaps.
pub const DEFAULT_NEIGHBOURS: usize = 10;
/// How fast [`nearest_neighbours`] lets a weight fall with the locally scaled squared distance.
const SHARPNESS: f64 = 4.0;
/// `exp(−x)` is 0 from here on.
const UNDERFLOW: f64 = 746.0;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SimilarityError {
    #[error("sigma must be positive and finite, not {0}")]
    BadSigma(f64),
    #[error("tau must be at least 0 and below 1, not {0}")]
    BadTau(f64),
    #[error("the number of neighbours must be at least 1")]
    NoNeighbours,
    #[error("point {0} has a coordinate that is not finite")]
    NotFinite(usize),
    #[error(
        "the graph would have more than the {limit} edges that fit in memory: \
         lower sigma, raise tau, or join only a few nearest neighbours"
    )]
    TooManyEdges { limit: u64 },
    #[error(transparent)]
    Graph(#[from] GraphError),
}

/// The graph with weights `exp(−‖xᵢ − xⱼ‖²/σ²)` wherever that exceeds `tau`.
///
/// # Errors
/// Unless `sigma > 0` and `0 ≤ tau < 1`, and if the edges would not fit in memory.
pub fn gaussian(points: &Points, sigma: f64, tau: f64) -> Result<Graph, SimilarityError> {
    gaussian_with_progress(points, sigma, tau, &|_, _| {})
}

/// [`gaussian`], which reports on its search.
pub fn gaussian_with_progress(
    points: &Points,
    sigma: f64,
    tau: f64,
    progress: Progress,
) -> Result<Graph, SimilarityError> {
    if !(sigma > 0.0 && sigma.is_finite()) {
        return Err(SimilarityError::BadSigma(sigma));
    } else if !(0.0..1.0).contains(&tau) {
        return Err(SimilarityError::BadTau(tau));
    }
    check_finite(points)?;
    let limit = edge_limit(points.count().saturating_mul(points.count()));
    gaussian_up_to(points, sigma, tau, limit, progress)
}

fn gaussian_up_to(
    points: &Points,
    sigma: f64,
    tau: f64,
    limit: u64,
    progress: Progress,
) -> Result<Graph, SimilarityError> {
    let sites = Sites::new(points);
    let variance = sites.scaled(sigma) * sites.scaled(sigma);
    // A little wide, so that the weight alone decides at the boundary.
    let reach = variance * (f64::min(-libm::log(tau), UNDERFLOW) + 1e-9);

    if clearly_exceeds(&sites, reach, limit) {
        return Err(SimilarityError::TooManyEdges { limit });
    }
    let (tree, total) = (Tree::new(&sites.points), AtomicU64::new(0));
    let start = |leaf| {
        let edges = EdgeList::default();
        let mut within = Within {
            sites: &sites,
            variance,
            tau,
            reach,
            edges,
            uncounted: 0,
            total: &total,
            limit,
        };
        for &site in tree.members(leaf) {
            within.join(site, site, 1.0);
        }
        within
    };
    let finish = |within: Within| {
        total.fetch_add(within.uncounted, Ordering::Relaxed);
        within.edges
    };
    let lists = search(&tree, start, progress).into_iter().map(finish).collect();
    if total.into_inner() > limit {
        return Err(SimilarityError::TooManyEdges { limit });
    }
    Ok(Graph::assemble(points.count(), lists, Duplicates::MustAgree)?.0)
}

/// The graph that joins each point to its `neighbours` nearest others, or to all if there are fewer.
/// Of equally distant points the one with the lower index is nearer.
///
/// An edge weighs `exp(−4‖xᵢ − xⱼ‖²/s²)`, where `s` is the mean of the distances from its two ends
/// to their last neighbours. So no weight is below `e⁻¹⁶`, and the unit of length does not matter.
///
/// A repeated point takes part once, by its first copy. Each later copy is joined with weight 1 to
/// the first `neighbours` copies before it, so repeats neither crowd out neighbours nor split the graph.
///
/// For `n` points in `d` dimensions it costs about `O(n log n)` if `d` is small, and `O(n²d)` at worst.
///
/// # Errors
/// If `neighbours` is 0, and if the edges would not fit in memory.
pub fn nearest_neighbours(points: &Points, neighbours: usize) -> Result<Graph, SimilarityError> {
    nearest_neighbours_with_progress(points, neighbours, &|_, _| {})
}

/// [`nearest_neighbours`], which reports on its search.
pub fn nearest_neighbours_with_progress(
    points: &Points,
    neighbours: usize,
    progress: Progress,
) -> Result<Graph, SimilarityError> {
    if neighbours == 0 {
        return Err(SimilarityError::NoNeighbours);
    }
    check_finite(points)?;
    let listed = points.count().saturating_mul(neighbours.min(points.count()));
    let limit = edge_limit(listed);
    if listed as u64 > limit {
        return Err(SimilarityError::TooManyEdges { limit });
    }
    let sites = Sites::new(points);
    let tree = Tree::new(&sites.points);
    let wanted = neighbours.min(sites.points.count());
    let found = search(&tree, |leaf| Nearest::new(tree.members(leaf).len(), wanted), progress);
    let mut scales = vec![0.0; sites.points.count()];
    for (leaf, nearest) in found.iter().enumerate() {
        for (slot, &site) in tree.members(leaf).iter().enumerate() {
            scales[site] = nearest.last_distance(slot);
        }
    }
    let join = |(leaf, nearest): (usize, Nearest)| {
        let mut edges = EdgeList::default();
        for (slot, &site) in tree.members(leaf).iter().enumerate() {
            let copies = sites.copies(site);
            for (squared, other) in nearest.neighbours(slot) {
                let scale = (scales[site] + scales[other]) / 2.0;
                let weight = kernel(SHARPNESS * squared, scale * scale);
                edges.push(copies[0], sites.copies(other)[0], weight);
            }
            for (rank, &copy) in copies.iter().enumerate() {
                copies[..rank.min(neighbours)]
                    .iter()
                    .for_each(|&first| edges.push(first, copy, 1.0));
            }
        }
        edges
    };
    let lists = found.into_par_iter().enumerate().map(join).collect();
    Ok(Graph::assemble(points.count(), lists, Duplicates::MustAgree)?.0)
}

/// A `sigma` for [`gaussian`]: the mean distance from a point to the last of its
/// [`DEFAULT_NEIGHBOURS`] nearest others, with repeats counted once. Beyond about 4000 points it is
/// the mean over an even sample. It is 1 if all points coincide.
pub fn default_sigma(points: &Points) -> f64 {
    // Enough places to give the mean to a few percent.
    const SAMPLED_LEAVES: usize = 64;
    let sites = Sites::new(points);
    let tree = Tree::upright(&sites.points);
    let sample = random::even_sample(tree.leaf_count(), SAMPLED_LEAVES, "default sigma");
    let start = |leaf: usize| {
        let wanted = if sample.contains(&leaf) { DEFAULT_NEIGHBOURS } else { 0 };
        Nearest::new(tree.members(leaf).len(), wanted)
    };
    let found = &search(&tree, start, &|_, _| {});
    // In the order of the points, so that the sum does not depend on how a leaf is arranged.
    let distances_in = |leaf: usize| {
        let mut slots = Vec::from_iter(0..tree.members(leaf).len());
        slots.sort_unstable_by_key(|&slot| tree.members(leaf)[slot]);
        slots.into_iter().map(move |slot| found[leaf].last_distance(slot))
    };
    let distances: Vec<f64> = sample.iter().copied().flat_map(distances_in).collect();
    let mean = sites.unscaled(distances.iter().sum::<f64>() / distances.len() as f64);
    if mean > 0.0 { mean } else { 1.0 }
}

fn check_finite(points: &Points) -> Result<(), SimilarityError> {
    let bad = points.rows().position(|row| row.iter().any(|x| !x.is_finite()));
    bad.map_or(Ok(()), |point| Err(SimilarityError::NotFinite(point)))
}

/// How many edges fit in memory, or `most` if that many do.
fn edge_limit(most: usize) -> u64 {
    let fit = memory::fits(memory::to_assemble(0, most as u64));
    if fit { most as u64 } else { memory::available() / memory::EDGE_BYTES }
}

/// Whether a sample of pairs leaves no doubt that more than `limit` pairs are within `reach`.
fn clearly_exceeds(sites: &Sites, reach: f64, limit: u64) -> bool {
    // A few milliseconds' work, which finds a share of near pairs down to about 1 in 5000.
    const SAMPLED_PAIRS: usize = 200_000;
    let n = sites.site_of.len();
    let pairs = n as f64 * (n as f64 - 1.0) / 2.0;
    if pairs <= limit as f64 {
        return false;
    }
    let mut stream = random::stream(0, "similarity pairs");
    let row = |point: usize| sites.points.row(sites.site_of[point % n]);
    let is_near = |_: &usize| {
        let (first, step) = (stream.random_range(0..n), stream.random_range(1..n));
        squared_distances([[row(first), row(first + step)]])[0] <= reach
    };
    let hits = (0..SAMPLED_PAIRS).filter(is_near).count() as f64;
    (hits - 6.0 * hits.sqrt()) / SAMPLED_PAIRS as f64 * pairs > limit as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edge_limit_is_exact() {
        // Two copies of each of 500 places on a line: a pair in each, and four between neighbours.
        let points = Points::from_fn(1000, 1, |row, _| (row / 2) as f64);
        let edges = 500 + 4 * 499;
        assert_eq!(
            gaussian_up_to(&points, 1.0, 0.1, edges, &|_, _| {}).unwrap().edge_count() as u64,
            edges
        );
        let limit = edges - 1;
        assert_eq!(
            gaussian_up_to(&points, 1.0, 0.1, limit, &|_, _| {}),
            Err(SimilarityError::TooManyEdges { limit })
        );
    }
}
