//! From lists of edges to a [`Graph`].
//!
//! Arcs are first dealt into buckets of consecutive source vertices, so that each bucket is then
//! sorted inside the cache and on its own thread.

use crate::Graph;
use crate::buffer::{running_totals, split, zeroed};
use crate::row_sort::{Weight, sort_rows};
use crate::symmetric::from_sorted_arcs;
use rayon::prelude::*;

/// A bucket holds about this many arcs.
const BUCKET_ARCS: usize = 1 << 16;
/// More buckets than this would make the dealing miss the cache.
const MAX_BUCKETS: usize = 512;
/// Edges are dealt in pieces of this many.
const PIECE_EDGES: usize = 1 << 19;
/// Two listings of a weight agree if they differ by at most this share. It covers the last of the
/// 15 digits that R and spreadsheets print, and a kernel that is evaluated in another order.
const ROUNDING: f64 = 1e-12;

/// Edges in any order and direction, with repeats and self-loops allowed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EdgeList {
    pairs: Vec<[u32; 2]>,
    /// Empty while every weight is 1.
    weights: Vec<f64>,
}

impl EdgeList {
    #[inline]
    pub fn push(&mut self, u: u32, v: u32, weight: f64) {
        if weight != 1.0 || !self.weights.is_empty() {
            self.weights.resize(self.pairs.len(), 1.0);
            self.weights.push(weight);
        }
        self.pairs.push([u, v]);
    }

    /// The ends of every edge, for renumbering.
    pub fn pairs_mut(&mut self) -> &mut [[u32; 2]] {
        &mut self.pairs
    }

    /// Gives weight 1 to every edge whose weight is not 0.
    pub fn level_weights(&mut self) {
        self.weights.iter_mut().for_each(|weight| *weight = f64::from(*weight != 0.0));
    }

    /// The ends and the weight of every edge, as they were pushed.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32, f64)> {
        let weights = self.weights.iter().copied().chain(std::iter::repeat(1.0));
        self.pairs.iter().zip(weights).map(|(&[u, v], weight)| (u, v, weight))
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }
}

/// What to do with a pair that is listed more than once, in either direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Duplicates {
    /// Keep one edge if the weights agree up to rounding, and refuse the graph otherwise.
    #[default]
    MustAgree,
    Max,
    Sum,
    Mean,
}

/// What was merged or dropped on the way to a simple graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tidied {
    pub self_loops: usize,
    /// Listings of a pair beyond its first.
    pub repeats: usize,
    /// Pairs whose weight is 0.
    pub zero_weights: usize,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GraphError {
    #[error("a graph has at most {limit} vertices, not {0}", limit = Graph::MAX_VERTICES)]
    TooManyVertices(usize),
    #[error("vertex {vertex} is outside a graph of {count} vertices")]
    NoSuchVertex { vertex: usize, count: usize },
    #[error("the edge {u} – {v} has weight {weight}, but weights must be finite and not negative")]
    BadWeight { u: usize, v: usize, weight: f64 },
    #[error("the pair {u} – {v} is listed with the weights {first} and {second}")]
    WeightsDisagree { u: usize, v: usize, first: f64, second: f64 },
    #[error("the weights are too large to be added up: scale them down")]
    Overflow,
}

impl Graph {
    pub const MAX_VERTICES: usize = 1_000_000_000;

    /// The graph on `0..n` with these `(u, v, weight)`; [`Graph::assemble`] has the rules.
    ///
    /// ```
    /// let path = graph::Graph::from_edges(3, [(0, 1, 2.0), (1, 2, 0.5)])?;
    /// assert_eq!(path.degrees(), [2.0, 2.5, 0.5]);
    /// # Ok::<(), graph::GraphError>(())
    /// ```
    pub fn from_edges(
        n: usize,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, GraphError> {
        let mut list = EdgeList::default();
        for (u, v, weight) in edges {
            if u.max(v) >= n {
                return Err(GraphError::NoSuchVertex { vertex: u.max(v), count: n });
            }
            list.push(u as u32, v as u32, weight);
        }
        Ok(Self::assemble(n, vec![list], Duplicates::MustAgree)?.0)
    }

    /// The simple graph on `0..n` with the edges of all `lists`, whose order does not matter.
    /// Self-loops and pairs of weight 0 are dropped, and repeated pairs are merged.
    pub fn assemble(
        n: usize,
        lists: Vec<EdgeList>,
        duplicates: Duplicates,
    ) -> Result<(Self, Tidied), GraphError> {
        if n > Self::MAX_VERTICES {
            return Err(GraphError::TooManyVertices(n));
        }
        let weighted =
            duplicates == Duplicates::Sum || lists.iter().any(|list| !list.weights.is_empty());
        let ready = match (&lists[..], duplicates) {
            ([list], Duplicates::MustAgree | Duplicates::Max) => {
                from_sorted_arcs(n, &list.pairs, &list.weights)
            }
            _ => None,
        };
        let (graph, tidied) = if let Some(graph) = ready {
            let repeats = graph.edge_count();
            Ok((graph, Tidied { repeats, ..Tidied::default() }))
        } else if weighted {
            assemble::<f64>(n, lists, duplicates)
        } else {
            assemble::<()>(n, lists, duplicates)
        }?;
        if graph.volume().is_finite() { Ok((graph, tidied)) } else { Err(GraphError::Overflow) }
    }
}

/// The arcs of some edges, grouped by bucket.
struct Dealt<W> {
    starts: Vec<usize>,
    arcs: Vec<(u32, u32, W)>,
    self_loops: usize,
}

impl<W> Dealt<W> {
    fn bucket(&self, bucket: usize) -> &[(u32, u32, W)] {
        &self.arcs[self.starts[bucket]..self.starts[bucket + 1]]
    }
}

/// The finished rows of one bucket, which fill the front of its place. Its counts are of arcs.
#[derive(Default)]
struct Rows {
    lengths: Vec<usize>,
    repeats: usize,
    zero_weights: usize,
}

fn assemble<W: Weight>(
    n: usize,
    lists: Vec<EdgeList>,
    duplicates: Duplicates,
) -> Result<(Graph, Tidied), GraphError> {
    let listed: usize = lists.iter().map(EdgeList::len).sum();
    let wanted_buckets = (2 * listed / BUCKET_ARCS).clamp(1, MAX_BUCKETS);
    let shift = n.div_ceil(wanted_buckets).next_power_of_two().ilog2();
    let deal_list = |list: EdgeList| -> Vec<_> {
        let weights_from =
            |piece: usize| list.weights.get(piece * PIECE_EDGES..).unwrap_or_default();
        let pieces = list.pairs.par_chunks(PIECE_EDGES).enumerate();
        pieces.map(|(piece, pairs)| deal::<W>(n, shift, pairs, weights_from(piece))).collect()
    };
    // Errors are picked in list order, so that the message is the same at any thread count.
    let dealt: Vec<_> = lists.into_par_iter().map(deal_list).collect();
    let dealt = dealt.into_iter().flatten().collect::<Result<Vec<_>, _>>()?;
    let size = |bucket: usize| dealt.iter().map(|piece| piece.bucket(bucket).len()).sum();
    let starts = running_totals((0..n.div_ceil(1 << shift)).map(size));
    let (mut targets, mut weights) =
        (zeroed(starts[starts.len() - 1]), zeroed::<W>(starts[starts.len() - 1]));
    let places = split(&mut targets, &starts).into_par_iter().zip(split(&mut weights, &starts));
    let buckets: Vec<_> = places
        .enumerate()
        .map(|(bucket, (targets, weights))| {
            let vertices = bucket << shift..n.min((bucket + 1) << shift);
            let offsets = group(&dealt, bucket, vertices.clone(), targets, weights);
            sort_rows(&offsets, targets, weights);
            tidy(vertices.start, &offsets, targets, weights, duplicates)
        })
        .collect();
    let buckets = buckets.into_iter().collect::<Result<Vec<_>, _>>()?;
    let tidied = Tidied {
        self_loops: dealt.iter().map(|piece| piece.self_loops).sum(),
        repeats: buckets.iter().map(|rows| rows.repeats).sum::<usize>() / 2,
        zero_weights: buckets.iter().map(|rows| rows.zero_weights).sum::<usize>() / 2,
    };
    drop(dealt);
    let offsets = running_totals(buckets.iter().flat_map(|rows| &rows.lengths).copied());
    if offsets[n] < targets.len() {
        for (bucket, &start) in starts[..buckets.len()].iter().enumerate() {
            let (first, end) = (offsets[bucket << shift], offsets[n.min((bucket + 1) << shift)]);
            targets.copy_within(start..start + end - first, first);
            weights.copy_within(start..start + end - first, first);
        }
        targets.truncate(offsets[n]);
        weights.truncate(offsets[n]);
        targets.shrink_to_fit();
        weights.shrink_to_fit();
    }
    Ok((Graph::from_rows(offsets, targets, W::stored(weights)), tidied))
}

fn deal<W: Weight>(
    n: usize,
    shift: u32,
    pairs: &[[u32; 2]],
    weights: &[f64],
) -> Result<Dealt<W>, GraphError> {
    let weight_at = |i: usize| weights.get(i).copied().unwrap_or(1.0);
    let mut counts = vec![0; n.div_ceil(1 << shift)];
    for (i, pair) in pairs.iter().enumerate() {
        let ([u, v], weight) = (pair.map(|end| end as usize), weight_at(i));
        if u.max(v) >= n {
            return Err(GraphError::NoSuchVertex { vertex: u.max(v), count: n });
        } else if !(weight >= 0.0 && weight.is_finite()) {
            return Err(GraphError::BadWeight { u, v, weight });
        } else if u != v {
            counts[u >> shift] += 1;
            counts[v >> shift] += 1;
        }
    }
    let starts = running_totals(counts.into_iter());
    let mut next = starts.clone();
    let mut arcs = zeroed(starts[starts.len() - 1]);
    for (i, &[u, v]) in pairs.iter().enumerate().filter(|(_, [u, v])| u != v) {
        for (from, to) in [(u, v), (v, u)] {
            let slot = &mut next[from as usize >> shift];
            arcs[*slot] = (from, to, W::new(weight_at(i)));
            *slot += 1;
        }
    }
    Ok(Dealt { self_loops: pairs.len() - arcs.len() / 2, starts, arcs })
}

/// Writes a bucket's arcs row by row, and returns the rows' offsets.
fn group<W: Weight>(
    dealt: &[Dealt<W>],
    bucket: usize,
    vertices: std::ops::Range<usize>,
    targets: &mut [u32],
    weights: &mut [W],
) -> Vec<usize> {
    let arcs = || dealt.iter().flat_map(|piece| piece.bucket(bucket));
    let mut counts = vec![0; vertices.len()];
    arcs().for_each(|arc| counts[arc.0 as usize - vertices.start] += 1);
    let offsets = running_totals(counts.into_iter());
    let mut next = offsets.clone();
    arcs().for_each(|&(from, to, weight)| {
        let slot = &mut next[from as usize - vertices.start];
        (targets[*slot], weights[*slot]) = (to, weight);
        *slot += 1;
    });
    offsets
}

/// Merges the repeats in sorted rows and drops the weights of 0, closing up the gaps.
fn tidy<W: Weight>(
    first_vertex: usize,
    offsets: &[usize],
    targets: &mut [u32],
    weights: &mut [W],
    duplicates: Duplicates,
) -> Result<Rows, GraphError> {
    let (mut rows, mut kept) = (Rows::default(), 0);
    for (from, row) in (first_vertex..).zip(offsets.windows(2)) {
        let (mut arc, end, before) = (row[0], row[1], kept);
        while arc < end {
            let (to, mut weight, first) = (targets[arc], weights[arc], arc);
            arc += 1;
            while arc < end && targets[arc] == to {
                arc += 1;
            }
            if arc > first + 1 {
                rows.repeats += arc - first - 1;
                weight = W::new(merge([from, to as usize], &mut weights[first..arc], duplicates)?);
            }
            if weight.get() == 0.0 {
                rows.zero_weights += 1;
            } else {
                (targets[kept], weights[kept]) = (to, weight);
                kept += 1;
            }
        }
        rows.lengths.push(kept - before);
    }
    Ok(rows)
}

/// Sorts the listings first, so that both ends of the edge round their sum alike.
fn merge<W: Weight>(
    [u, v]: [usize; 2],
    listings: &mut [W],
    duplicates: Duplicates,
) -> Result<f64, GraphError> {
    listings.sort_unstable_by(|a, b| a.get().total_cmp(&b.get()));
    let (least, most) = (listings[0].get(), listings[listings.len() - 1].get());
    let sum = || listings.iter().map(|weight| weight.get()).sum::<f64>();
    match duplicates {
        Duplicates::MustAgree if most - least > ROUNDING * most => {
            Err(GraphError::WeightsDisagree { u, v, first: least, second: most })
        }
        Duplicates::MustAgree | Duplicates::Max => Ok(most),
        Duplicates::Sum => Ok(sum()),
        Duplicates::Mean => Ok(sum() / listings.len() as f64),
    }
}
