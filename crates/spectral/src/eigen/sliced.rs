//! A Laplacian laid out for products with a single vector, eight rows at a time.
//!
//! This is the sliced ELLPACK format (Kreutzer et al., SIAM J. Sci. Comput. 36, 2014) without its
//! padding: the arcs that all rows of a slice have are interleaved, and each row's others follow.

use crate::laplacian::Laplacian;
use crate::panel::{CACHE_LINE, for_each_row_in_chunks, lanes, prefetch};
use graph::CHUNK_ROWS;
use graph::buffer::{positions, row_chunks, running_totals, zeroed};
use rayon::prelude::*;
use std::sync::Once;

/// The rows of a slice: a cache line of values.
pub(super) const HEIGHT: usize = 8;
/// How many slices of targets ahead are prefetched, to cover a read from memory.
const PREFETCH_DISTANCE: usize = 40;
/// A vector of up to this many bytes fits into a usual last-level cache. It is read into that
/// before it is gathered from.
const STREAM_UP_TO_BYTES: usize = 16 << 20;

/// A value for each row of a slice. In a vector, rows past the last vertex hold 0.
pub(super) type Slice = [f64; HEIGHT];

pub(super) struct Sliced {
    offsets: Vec<usize>,
    /// The offset of each slice, so that the others are read only where rows differ.
    starts: Vec<usize>,
    /// The length of each slice's shortest row.
    shared: Vec<u32>,
    targets: Vec<u32>,
    /// Empty for unit weights.
    entries: Vec<f64>,
    diagonal: Option<Vec<f64>>,
    pub basis: Vec<f64>,
}

impl Sliced {
    /// Row `i` is vertex `order[i]`. It is fastest if neighbouring rows are equally long.
    pub fn new(laplacian: &Laplacian, order: &[usize]) -> Self {
        let (old_offsets, old_targets, _) = laplacian.graph().rows();
        let (size, places) = (order.len().next_multiple_of(HEIGHT), positions(order));
        let mut sources = vec![0..0; size];
        let source = |(slot, &v): (&mut _, &usize)| *slot = old_offsets[v]..old_offsets[v + 1];
        sources.par_iter_mut().zip(order).with_min_len(CHUNK_ROWS).for_each(source);
        let offsets = running_totals(sources.iter().map(ExactSizeIterator::len));
        let sources = sources.as_chunks::<HEIGHT>().0;
        let shortest = |rows: &[std::ops::Range<usize>; HEIGHT]| {
            rows.iter().map(|row| row.len() as u32).min().unwrap_or(0)
        };
        let shared: Vec<u32> = sources.iter().map(shortest).collect();
        let layout = Layout { offsets: &offsets, shared: &shared, sources };
        let permute = |values: &Vec<f64>| {
            let mut permuted = zeroed(size);
            permuted[order.len()..].fill(1.0);
            let slots = permuted.par_iter_mut().zip(order).with_min_len(CHUNK_ROWS);
            slots.for_each(|(slot, &vertex)| *slot = values[vertex]);
            permuted
        };
        Self {
            targets: layout.interleave(old_targets, |target| places[target as usize]),
            entries: laplacian
                .entries
                .as_ref()
                .map_or(Vec::new(), |all| layout.interleave(all, |x| x)),
            diagonal: laplacian.diagonal.as_ref().map(permute),
            basis: permute(&laplacian.basis),
            starts: offsets.iter().copied().step_by(HEIGHT).collect(),
            offsets,
            shared,
        }
    }

    /// The length of a vector: the vertices, and zeros up to a whole slice.
    pub fn size(&self) -> usize {
        self.basis.len()
    }

    /// `output = scale · L · input − carry · last` in the operator's basis. Returns the inner product
    /// of the output with the input.
    ///
    /// The output should not be a vector that was gathered from: other cores hold its lines, and
    /// taking those back one by one stalls the gathering.
    pub fn step(&self, input: (f64, &[f64]), last: (f64, &[f64]), output: &mut [f64]) -> f64 {
        match self.entries.is_empty() {
            true => self.step_with::<false>(input, last, output),
            false => self.step_with::<true>(input, last, output),
        }
    }

    fn step_with<const WEIGHTED: bool>(
        &self,
        (scale, input): (f64, &[f64]),
        (carry, last): (f64, &[f64]),
        output: &mut [f64],
    ) -> f64 {
        assert_eq!(input.len(), self.size(), "the vector must have a value for each row");
        let is_shared = input.len() > CHUNK_ROWS && size_of_val(input) <= STREAM_UP_TO_BYTES;
        let threads = if is_shared { rayon::current_num_threads() } else { 0 };
        let streamed: &[Once] = &(0..threads).map(|_| Once::new()).collect::<Vec<_>>();
        sum_over_slices(
            output,
            #[inline(always)]
            move |index, output| {
                if index % (CHUNK_ROWS / HEIGHT) == 0 {
                    stream_once(streamed, input);
                }
                let sums = self.neighbour_sums::<WEIGHTED>(index, input);
                let (own, last) = (slice(input, index), slice(last, index));
                let mass = if WEIGHTED { [1.0; HEIGHT] } else { self.mass(index) };
                let diagonal =
                    self.diagonal.as_ref().map_or(&[1.0; HEIGHT], |all| slice(all, index));
                *output =
                    lanes(|i| scale * (diagonal[i] * own[i] - sums[i] / mass[i]) - carry * last[i]);
                lanes(|i| mass[i] * own[i] * output[i])
            },
        )
    }

    /// The weights of the inner product, whose reciprocals are the operator's `pull`.
    #[inline(always)]
    fn mass(&self, index: usize) -> Slice {
        let basis = slice(&self.basis, index);
        lanes(|i| basis[i] * basis[i])
    }

    /// `Σⱼ entryᵢⱼ inputⱼ` for the rows of one slice. The input must be `size()` long.
    #[inline(always)]
    fn neighbour_sums<const WEIGHTED: bool>(&self, index: usize, input: &[f64]) -> Slice {
        // SAFETY: every target is a row, and the caller has checked the input's length.
        let value = |target: u32| unsafe { *input.get_unchecked(target as usize) };
        let (start, shared) = (self.starts[index], self.shared[index] as usize);
        let (mut sums, interleaved) = ([0.0; HEIGHT], start..start + shared * HEIGHT);
        let targets = self.targets[interleaved.clone()].as_chunks::<HEIGHT>().0;
        if WEIGHTED {
            let entries = self.entries[interleaved.clone()].as_chunks::<HEIGHT>().0;
            for (targets, entries) in targets.iter().zip(entries) {
                sums = lanes(|i| sums[i] + entries[i] * value(targets[i]));
            }
        } else {
            for targets in targets {
                prefetch::<_, true>(std::ptr::from_ref(targets).wrapping_add(PREFETCH_DISTANCE));
                sums = lanes(|i| sums[i] + value(targets[i]));
            }
        }
        if interleaved.end == self.starts[index + 1] {
            return sums;
        }
        let (mut first, mut rests) = (interleaved.end, [0.0; HEIGHT]);
        for (rest, row) in rests.iter_mut().zip(self.offsets[index * HEIGHT..].windows(2)) {
            let end = first + (row[1] - row[0] - shared);
            let term = |arc: usize| {
                value(self.targets[arc]) * if WEIGHTED { self.entries[arc] } else { 1.0 }
            };
            (*rest, first) = ((first..end).fold(0.0, |sum, arc| sum + term(arc)), end);
        }
        lanes(|i| sums[i] + rests[i])
    }

    /// The inner product of two vectors in the operator's basis. The first is only read.
    pub fn dot(&self, first: &mut [f64], second: &[f64]) -> f64 {
        sum_over_slices(
            first,
            #[inline(always)]
            move |index, first| {
                let (second, mass) = (slice(second, index), self.mass(index));
                lanes(|i| mass[i] * first[i] * second[i])
            },
        )
    }

    /// `target = first − factor · second`; returns its length.
    pub fn subtract(&self, first: &[f64], factor: f64, second: &[f64], target: &mut [f64]) -> f64 {
        let square = sum_over_slices(
            target,
            #[inline(always)]
            move |index, target| {
                let (first, second, mass) =
                    (slice(first, index), slice(second, index), self.mass(index));
                *target = lanes(|i| first[i] - factor * second[i]);
                lanes(|i| mass[i] * target[i] * target[i])
            },
        );
        square.sqrt()
    }
}

/// Where the arcs of each row come from, and where they go.
struct Layout<'a> {
    offsets: &'a [usize],
    shared: &'a [u32],
    sources: &'a [[std::ops::Range<usize>; HEIGHT]],
}

impl Layout<'_> {
    fn interleave<T: bytemuck::Pod + Send + Sync>(
        &self,
        old: &[T],
        rename: impl Fn(T) -> T + Sync,
    ) -> Vec<T> {
        let mut new = zeroed(old.len());
        row_chunks(&mut new, self.offsets).into_par_iter().for_each(|(rows, chunk)| {
            let mut free = &mut chunk[..];
            for index in rows.start / HEIGHT..rows.end / HEIGHT {
                let shared = self.shared[index] as usize;
                let rows = self.sources[index].clone().map(|row| old[row].split_at(shared));
                let (interleaved, rest) = free.split_at_mut(shared * HEIGHT);
                for (arc, slot) in interleaved.as_chunks_mut::<HEIGHT>().0.iter_mut().enumerate() {
                    *slot = rows.map(|row| row.0[arc]);
                }
                free = rest;
                for (_, others) in rows.into_iter().filter(|row| !row.1.is_empty()) {
                    let (place, rest) = free.split_at_mut(others.len());
                    place.copy_from_slice(others);
                    free = rest;
                }
            }
            chunk.iter_mut().for_each(|value| *value = rename(*value));
        });
        new
    }
}

#[inline(always)]
fn slice(values: &[f64], index: usize) -> &Slice {
    &values.as_chunks().0[index]
}

fn sum_over_slices(
    values: &mut [f64],
    visit: impl Fn(usize, &mut Slice) -> Slice + Sync + Copy,
) -> f64 {
    let sums = for_each_row_in_chunks(
        values.as_chunks_mut().0,
        1,
        CHUNK_ROWS / HEIGHT,
        #[inline(always)]
        move |index, slices| visit(index, &mut slices[0]),
    );
    sums.iter().sum()
}

/// Reads `values` in order, once for each thread. Lines that another core has just written arrive
/// much sooner that way than one by one at random.
#[cold]
fn stream_once(streamed: &[Once], values: &[f64]) {
    if let Some(once) = rayon::current_thread_index().and_then(|thread| streamed.get(thread)) {
        once.call_once(|| {
            let lines = values.iter().step_by(CACHE_LINE / size_of::<f64>());
            std::hint::black_box(lines.fold(0, |all, value| all ^ value.to_bits()));
        });
    }
}
