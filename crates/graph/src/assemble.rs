//! From lists of edges to a [`Graph`].
//!
//! Arcs are first dealt into buckets of consecutive source vertices, so that each bucket is then
//! sorted inside the cache and on its own thread.

use crate::Graph;
use crate::buffer::zeroed;
use bytemuck::Zeroable;
use rayon::prelude::*;

/// A bucket holds about this many arcs.
const BUCKET_ARCS: usize = 1 << 16;
/// More buckets than this would make the dealing miss the cache.
const MAX_BUCKETS: usize = 512;
/// Edges are dealt in pieces of this many.
const PIECE_EDGES: usize = 1 << 19;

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
    /// Keep one edge if the weights agree, and refuse the graph otherwise.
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
        let (graph, tidied) = if weighted {
            assemble::<f64>(n, lists, duplicates)
        } else {
            assemble::<()>(n, lists, duplicates)
        }?;
        if graph.volume().is_finite() { Ok((graph, tidied)) } else { Err(GraphError::Overflow) }
    }
}

/// An arc's weight: `()` when all are 1, so that none is stored or moved.
trait Weight: Copy + Zeroable + Send + Sync {
    const STORED: bool;
    fn new(weight: f64) -> Self;
    fn get(self) -> f64;
}

impl Weight for () {
    const STORED: bool = false;
    fn new(_: f64) {}
    fn get(self) -> f64 {
        1.0
    }
}

impl Weight for f64 {
    const STORED: bool = true;
    fn new(weight: f64) -> Self {
        weight
    }
    fn get(self) -> f64 {
        self
    }
}

/// The arcs of some edges, grouped by bucket.
struct Dealt<W> {
    starts: Vec<usize>,
    arcs: Vec<(u32, u32, W)>,
    self_loops: usize,
}

/// The finished rows of one bucket. Its counts are of arcs.
#[derive(Default)]
struct Rows {
    lengths: Vec<usize>,
    targets: Vec<u32>,
    weights: Vec<f64>,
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
    let buckets: Vec<_> = (0..n.div_ceil(1 << shift))
        .into_par_iter()
        .map(|bucket| {
            sort_bucket(&dealt, bucket, bucket << shift..n.min((bucket + 1) << shift), duplicates)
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
    let targets = concatenate(buckets.iter().map(|rows| &rows.targets[..]).collect());
    let weights =
        W::STORED.then(|| concatenate(buckets.iter().map(|rows| &rows.weights[..]).collect()));
    Ok((Graph::from_rows(offsets, targets, weights), tidied))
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

fn sort_bucket<W: Weight>(
    dealt: &[Dealt<W>],
    bucket: usize,
    vertices: std::ops::Range<usize>,
    duplicates: Duplicates,
) -> Result<Rows, GraphError> {
    let arcs = || {
        dealt.iter().flat_map(|piece| &piece.arcs[piece.starts[bucket]..piece.starts[bucket + 1]])
    };
    let mut counts = vec![0; vertices.len()];
    arcs().for_each(|arc| counts[arc.0 as usize - vertices.start] += 1);
    let starts = running_totals(counts.into_iter());
    let mut next = starts.clone();
    let mut grouped = vec![(0, W::zeroed()); starts[vertices.len()]];
    arcs().for_each(|&(from, to, weight)| {
        let slot = &mut next[from as usize - vertices.start];
        grouped[*slot] = (to, weight);
        *slot += 1;
    });

    let mut rows = Rows { targets: Vec::with_capacity(grouped.len()), ..Rows::default() };
    for (from, bounds) in vertices.zip(starts.windows(2)) {
        let row = &mut grouped[bounds[0]..bounds[1]];
        row.sort_unstable_by_key(|arc| arc.0);
        let before = rows.targets.len();
        for listings in row.chunk_by_mut(|a, b| a.0 == b.0) {
            rows.repeats += listings.len() - 1;
            let weight = if let [only] = listings {
                only.1.get()
            } else {
                merge(from, listings, duplicates)?
            };
            if weight == 0.0 {
                rows.zero_weights += 1;
                continue;
            }
            rows.targets.push(listings[0].0);
            if W::STORED {
                rows.weights.push(weight);
            }
        }
        rows.lengths.push(rows.targets.len() - before);
    }
    Ok(rows)
}

/// Sorts the listings first, so that both ends of the edge round their sum alike.
fn merge<W: Weight>(
    from: usize,
    listings: &mut [(u32, W)],
    duplicates: Duplicates,
) -> Result<f64, GraphError> {
    listings.sort_unstable_by(|a, b| a.1.get().total_cmp(&b.1.get()));
    let (least, most) = (listings[0].1.get(), listings[listings.len() - 1].1.get());
    let sum = || listings.iter().map(|arc| arc.1.get()).sum::<f64>();
    match duplicates {
        Duplicates::MustAgree if least != most => Err(GraphError::WeightsDisagree {
            u: from,
            v: listings[0].0 as usize,
            first: least,
            second: most,
        }),
        Duplicates::MustAgree | Duplicates::Max => Ok(most),
        Duplicates::Sum => Ok(sum()),
        Duplicates::Mean => Ok(sum() / listings.len() as f64),
    }
}

/// 0, then each partial sum.
pub(crate) fn running_totals(counts: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut total = 0;
    let sums = counts.map(|count| {
        total += count;
        total
    });
    std::iter::once(0).chain(sums).collect()
}

fn concatenate<T: Copy + Zeroable + Send + Sync>(parts: Vec<&[T]>) -> Vec<T> {
    let mut all = zeroed(parts.iter().map(|part| part.len()).sum());
    let mut rest = &mut all[..];
    let places: Vec<_> = parts.iter().filter_map(|part| rest.split_off_mut(..part.len())).collect();
    places.into_par_iter().zip(parts).for_each(|(place, part)| place.copy_from_slice(part));
    all
}
