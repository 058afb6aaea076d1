//! A Laplacian laid out for products.
//!
//! This is the sliced ELLPACK format (Kreutzer et al., SIAM J. Sci. Comput. 36, 2014). The vertices are
//! renumbered so that neighbouring rows are about equally long, and the arcs of four rows are
//! interleaved. A product then adds to four sums at once, and its branches are predictable.

use crate::panel::{Scalar, add, kept, lanes, prefetch};
use graph::buffer::{positions, running_totals, split, zeroed};
use graph::{CHUNK_ROWS, Graph};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::OnceLock;

/// The rows of a slice.
pub(crate) const HEIGHT: usize = 4;
/// Up to this many rows, a vector fits into the second-level cache and a panel into the third. The
/// order of the rows then matters little.
pub(crate) const CACHED_UP_TO: usize = 1 << 16;
/// A row is long above this many times the mean length.
const LONG: usize = 4;
/// A row costs as much as this many arcs.
pub(crate) const ROW_COST: usize = 8;
/// The arcs in one piece of parallel work. It takes some 10 µs, so a thread that runs out of pieces
/// finds the next product before it falls asleep.
const PIECE_COST: usize = 1 << 14;
/// A large graph has larger pieces instead of more than this many.
const MOST_PIECES: usize = 1024;
/// How many rows ahead the graph is prefetched while it is copied.
const ROWS_AHEAD: usize = 8;

/// One value for each row of a slice.
pub(crate) type Slice<T> = [T; HEIGHT];
/// Work on some slices and their values, which gives `N` sums.
type Visit<'a, T, const N: usize> = dyn Fn(Range<usize>, &mut [T]) -> [f64; N] + Sync + 'a;

/// Products work on `u = x / basis`, where `(Lu)ᵢ = diagonalᵢ uᵢ − Σⱼ entryᵢⱼ uⱼ / basisᵢ²`. With unit
/// weights the basis is the root of the mass, every entry is 1 and none is stored; otherwise the basis is 1.
///
/// The vertices' rows are followed by at least one empty row, where a vector must hold 0. Arcs to it
/// pad the shorter rows of a slice.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// The vertex of each row, and the row of each vertex.
    pub order: Vec<u32>,
    pub places: Vec<u32>,
    /// Where each slice starts in `targets` and `entries`.
    pub starts: Vec<usize>,
    /// Each is below [`Self::size`].
    pub targets: Vec<Slice<u32>>,
    pub entries: Option<Vec<Slice<f64>>>,
    single_entries: OnceLock<Vec<Slice<f32>>>,
    pub basis: Vec<f64>,
    /// `None` for all ones.
    pub diagonal: Option<Vec<f64>>,
    /// The first slice of each piece of parallel work, and the number of slices.
    pieces: Vec<usize>,
}

impl Layout {
    /// Keeps together the vertices of each of the `classes`, to which `class_of` assigns them. Costs
    /// `O(n + m)` if a class has hundreds of vertices.
    pub fn new(
        graph: &Graph,
        (root_mass, diagonal): (&[f64], Option<&[f64]>),
        (classes, class_of): (usize, impl Fn(usize) -> usize + Sync),
    ) -> Self {
        let (offsets, old_targets, weights) = graph.rows();
        let order = order_rows(offsets, classes, class_of);
        let (n, places) = (order.len(), positions(&order));
        let size = (n + 1).next_multiple_of(HEIGHT);
        let by_row = |value: &(dyn Fn(usize) -> f64 + Sync)| {
            let mut values = zeroed(size);
            values[n..].fill(1.0);
            let slots = values.par_iter_mut().zip(&order).with_min_len(CHUNK_ROWS);
            slots.for_each(|(slot, &vertex)| *slot = value(vertex));
            values
        };
        let arcs = |row: usize| order.get(row).map_or(0..0, |&v| offsets[v]..offsets[v + 1]);
        let longest = |slice: usize| rows_of(slice).map(|row| arcs(row).len()).max().unwrap_or(0);
        let slices = (0..size / HEIGHT).into_par_iter().with_min_len(CHUNK_ROWS);
        let starts = running_totals(slices.map(longest).collect::<Vec<_>>().into_iter());
        let pieces = cut_into_pieces(&starts);
        let copy = Interleaving { starts: &starts, pieces: &pieces, arcs: &arcs };
        let renamed = &places[..];
        let targets = copy.of(old_targets, n as u32, move |target| renamed[target as usize]);
        let entries = weights.map(|weights| {
            let mut entries = copy.of(weights, 0.0, |weight| weight);
            copy.scale(&mut entries, &targets, &by_row(&|vertex| root_mass[vertex].recip()));
            entries
        });
        let basis = by_row(&|vertex| if weights.is_some() { 1.0 } else { root_mass[vertex] });
        Self {
            diagonal: diagonal.map(|all| by_row(&|vertex| all[vertex])),
            order: order.into_iter().map(|vertex| vertex as u32).collect(),
            single_entries: OnceLock::new(),
            places,
            starts,
            targets,
            entries,
            basis,
            pieces,
        }
    }

    /// The length of a vector: the vertices, and the empty rows.
    pub fn size(&self) -> usize {
        self.basis.len()
    }

    /// The entries in this precision, or `None` for unit weights.
    pub fn entries_as<T: Scalar>(&self) -> Option<&[Slice<T>]> {
        let entries = self.entries.as_ref()?;
        let narrow = || entries.iter().map(|slice| slice.map(|entry| entry as f32)).collect();
        Some(match size_of::<T>() == size_of::<f32>() {
            true => bytemuck::cast_slice(kept::<Vec<_>>(&self.single_entries, narrow)),
            false => bytemuck::cast_slice(entries),
        })
    }

    /// Sums `visit(slices, their values)` over the pieces of work, in parallel but in a fixed order.
    pub fn sum_over_pieces<T: Send, const N: usize>(
        &self,
        values: &mut [Slice<T>],
        visit: &Visit<Slice<T>, N>,
    ) -> [f64; N] {
        assert_eq!(values.len() * HEIGHT, self.size(), "there must be a value for each row");
        sum_over(&self.pieces, values, visit)
    }
}

fn sum_over<T: Send, const N: usize>(
    pieces: &[usize],
    values: &mut [T],
    visit: &Visit<T, N>,
) -> [f64; N] {
    if let [first, end] = *pieces {
        return visit(first..end, values);
    }
    let middle = pieces.len() / 2;
    let (left, right) = values.split_at_mut(pieces[middle] - pieces[0]);
    let (left, right) = rayon::join(
        || sum_over(&pieces[..=middle], left, visit),
        || sum_over(&pieces[middle..], right, visit),
    );
    add(left, right)
}

fn rows_of(slice: usize) -> Range<usize> {
    slice * HEIGHT..(slice + 1) * HEIGHT
}

/// The long rows and then each class, all by falling length. Left in their classes, the long rows would
/// need much padding.
fn order_rows(
    offsets: &[usize],
    classes: usize,
    class_of: impl Fn(usize) -> usize + Sync,
) -> Vec<usize> {
    let (n, length) = (offsets.len() - 1, |vertex: usize| offsets[vertex + 1] - offsets[vertex]);
    let lengths = LONG * offsets[n].div_ceil(n.max(1)) + 1;
    let key =
        |v: usize| if length(v) < lengths { (class_of(v) + 1) * lengths - length(v) } else { 0 };
    let mut counts = vec![0; classes * lengths + 1];
    (0..n).for_each(|vertex| counts[key(vertex)] += 1);
    let (long, mut next, mut order) = (counts[0], running_totals(counts.into_iter()), zeroed(n));
    for (vertex, key) in (0..n).map(key).enumerate() {
        order[next[key]] = vertex;
        next[key] += 1;
    }
    order[..long].sort_by_key(|&vertex| std::cmp::Reverse(length(vertex)));
    order
}

/// Pieces of about equal cost. A small graph is one piece: its callers run many at once.
fn cut_into_pieces(starts: &[usize]) -> Vec<usize> {
    let slices = starts.len() - 1;
    let cost_before = |slice: usize| HEIGHT * (starts[slice] + ROW_COST * slice);
    let total = cost_before(slices);
    let count = if slices * HEIGHT <= CHUNK_ROWS { 1 } else { total / PIECE_COST };
    // With a power of two, each half of the pieces is half of the work.
    let cost = total.div_ceil(count.next_power_of_two().min(MOST_PIECES));
    let is_first = |&slice: &usize| cost_before(slice) / cost > cost_before(slice - 1) / cost;
    [0].into_iter().chain((1..slices).filter(is_first)).chain([slices]).collect()
}

/// Where the arcs of each row come from, and where they go.
struct Interleaving<'a, F> {
    starts: &'a [usize],
    pieces: &'a [usize],
    arcs: &'a F,
}

impl<F: Fn(usize) -> Range<usize> + Sync> Interleaving<'_, F> {
    /// The `value` of each arc's item of `source`.
    fn of<T: bytemuck::Pod + Send + Sync>(
        &self,
        source: &[T],
        padding: T,
        value: impl Fn(T) -> T + Sync + Copy,
    ) -> Vec<Slice<T>> {
        let mut all = zeroed::<Slice<T>>(self.starts[self.starts.len() - 1]);
        self.for_each_slice(&mut all, move |slice, own| {
            for (lane, row) in rows_of(slice).enumerate() {
                let (items, ahead) = (&source[(self.arcs)(row)], (self.arcs)(row + ROWS_AHEAD));
                for arc in [ahead.start, ahead.end] {
                    prefetch::<_, false>(source.as_ptr().wrapping_add(arc));
                }
                let (real, rest) = own.split_at_mut(items.len());
                real.iter_mut().zip(items).for_each(|(slot, &item)| slot[lane] = value(item));
                rest.iter_mut().for_each(|slot| slot[lane] = padding);
            }
        });
        all
    }

    /// Multiplies each entry by the factors of its two rows, so that it stays symmetric to the last bit.
    fn scale(&self, entries: &mut [Slice<f64>], targets: &[Slice<u32>], factors: &[f64]) {
        self.for_each_slice(entries, |slice, entries| {
            let (own, factors) = (factors.as_chunks::<HEIGHT>().0[slice], factors);
            for (entries, targets) in entries.iter_mut().zip(&targets[self.starts[slice]..]) {
                let other = targets.map(|target| factors[target as usize]);
                let large: Slice<f64> =
                    lanes(|i| if own[i] > other[i] { own[i] } else { other[i] });
                let small: Slice<f64> =
                    lanes(|i| if own[i] < other[i] { own[i] } else { other[i] });
                *entries = lanes(|i| entries[i] * large[i] * small[i]);
            }
        });
    }

    fn for_each_slice<T: Send>(&self, all: &mut [T], visit: impl Fn(usize, &mut [T]) + Sync) {
        let bounds: Vec<usize> = self.pieces.iter().map(|&slice| self.starts[slice]).collect();
        let parts = split(all, &bounds).into_par_iter().zip(self.pieces.par_windows(2));
        parts.for_each(|(mut part, piece)| {
            for slice in piece[0]..piece[1] {
                let own;
                (own, part) = part.split_at_mut(self.starts[slice + 1] - self.starts[slice]);
                visit(slice, own);
            }
        });
    }
}
