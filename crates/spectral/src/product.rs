//! The sparse product that every solver and filter runs on.
//!
//! Blocks are multiplied in panels: a few columns at a time, copied so that the row of each vertex
//! fills at most one cache line.

use crate::Laplacian;
use bytemuck::Pod;
use graph::{CHUNK_ROWS, Points};
use rayon::prelude::*;
use std::ops::{Add, Mul, Sub};
use std::sync::Once;

const CACHE_LINE: usize = 64;
/// A panel of more bytes than this is prefetched, this many arcs ahead.
const PREFETCH_FROM_BYTES: usize = 1 << 20;
const PREFETCH_DISTANCE: usize = 32;
/// A single vector of up to this many bytes is read into the cache before it is gathered from.
const STREAM_UP_TO_BYTES: usize = 16 << 20;

pub(crate) trait Scalar:
    Pod + Send + Sync + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn narrow(value: f64) -> Self;
    fn widen(self) -> f64;
    fn entries<'a>(laplacian: &'a Laplacian) -> Option<&'a [Self]>;
}

impl Scalar for f64 {
    #[inline(always)]
    fn narrow(value: f64) -> Self {
        value
    }
    #[inline(always)]
    fn widen(self) -> f64 {
        self
    }
    fn entries<'a>(laplacian: &'a Laplacian) -> Option<&'a [Self]> {
        laplacian.entries.as_deref()
    }
}

impl Scalar for f32 {
    #[inline(always)]
    fn narrow(value: f64) -> Self {
        value as f32
    }
    #[inline(always)]
    fn widen(self) -> f64 {
        f64::from(self)
    }
    fn entries<'a>(laplacian: &'a Laplacian) -> Option<&'a [Self]> {
        let entries = laplacian.entries.as_ref()?;
        Some(
            laplacian
                .single_entries
                .get_or_init(|| entries.iter().map(|&entry| entry as f32).collect()),
        )
    }
}

/// Room for one panel, aligned to a cache line.
#[derive(Default)]
pub(crate) struct Panel(Vec<u64>);

impl Panel {
    /// `len` values, whose contents are left over from earlier use.
    pub(crate) fn values<T: Scalar>(&mut self, len: usize) -> &mut [T] {
        let words = (len * size_of::<T>() + CACHE_LINE).div_ceil(size_of::<u64>());
        if self.0.len() < words {
            self.0 = graph::buffer::zeroed(words);
        }
        let skip = self.0.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<u64>();
        &mut bytemuck::cast_slice_mut(&mut self.0[skip..])[..len]
    }
}

/// `value(0), …, value(W − 1)`, certain to be inlined into vectorised code.
#[inline(always)]
pub(crate) fn lanes<T: Scalar, const W: usize>(value: impl Fn(usize) -> T) -> [T; W] {
    let mut all = [T::zeroed(); W];
    for (lane, slot) in all.iter_mut().enumerate() {
        *slot = value(lane);
    }
    all
}

/// The first `W` values, padded with zeros.
#[inline(always)]
pub(crate) fn load<T: Scalar, const W: usize>(values: &[T]) -> [T; W] {
    match values.first_chunk() {
        Some(&full) => full,
        None => load_partial(values),
    }
}

// The partial rows are kept out of line, or a full row's copy becomes a call to `memcpy` too.
#[inline(never)]
fn load_partial<T: Scalar, const W: usize>(values: &[T]) -> [T; W] {
    lanes(|lane| values.get(lane).copied().unwrap_or(T::zeroed()))
}

#[inline(never)]
fn store_partial<T: Scalar, const W: usize>(values: &mut [T], row: [T; W]) {
    values.copy_from_slice(&row[..values.len()]);
}

/// Runs `work`, which must be `#[inline(always)]`, with the widest vector instructions at hand.
/// The bound makes it a `FnOnce` by birth; any other closure would be called through a shim that
/// is compiled without them.
#[inline(always)]
pub(crate) fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// Overwrites as many of the first `W` values as there are.
#[inline(always)]
pub(crate) fn store<T: Scalar, const W: usize>(values: &mut [T], row: [T; W]) {
    match values.first_chunk_mut() {
        Some(full) => *full = row,
        None => store_partial(values, row),
    }
}

/// Calls `visit(row, its values)` for each row of `stride` values, in parallel and with the widest
/// vector instructions at hand. What it returns is summed in an order that threads do not change.
pub(crate) fn for_each_row<T: Send, const N: usize>(
    values: &mut [T],
    stride: usize,
    visit: impl Fn(usize, &mut [T]) -> [f64; N] + Sync + Copy,
) -> [f64; N] {
    let add = |a: [f64; N], b: [f64; N]| lanes(|i| a[i] + b[i]);
    let chunk_sum = |(chunk, rows): (usize, &mut [T])| {
        vectorized(
            #[inline(always)]
            || {
                // A local copy lets what `visit` captured stay in registers.
                let (visit, mut sum) = (visit, [0.0; N]);
                for (row, values) in (chunk * CHUNK_ROWS..).zip(rows.chunks_exact_mut(stride)) {
                    sum = add(sum, visit(row, values));
                }
                sum
            },
        )
    };
    if values.len() <= CHUNK_ROWS * stride {
        return chunk_sum((0, values));
    }
    let sums: Vec<_> =
        values.par_chunks_mut(CHUNK_ROWS * stride).enumerate().map(chunk_sum).collect();
    sums.into_iter().fold([0.0; N], add)
}

impl Laplacian<'_> {
    /// Calls `finish(row, that row of input, that row of L·input, that row of output)` for each row.
    /// The input is a panel of width `W` in the operator's basis.
    pub(crate) fn sweep<T: Scalar, O: Send, const W: usize, const N: usize>(
        &self,
        input: &[T],
        output: &mut [O],
        finish: impl Fn(usize, [T; W], [T; W], &mut [O]) -> [f64; N] + Sync + Copy,
    ) -> [f64; N] {
        let prefetch = W > 1 && size_of_val(input) > PREFETCH_FROM_BYTES;
        match (T::entries(self), prefetch) {
            (None, false) => {
                self.sweep_with::<T, O, W, N, false, false>(&[], input, output, finish)
            }
            (None, true) => self.sweep_with::<T, O, W, N, false, true>(&[], input, output, finish),
            (Some(entries), false) => {
                self.sweep_with::<T, O, W, N, true, false>(entries, input, output, finish)
            }
            (Some(entries), true) => {
                self.sweep_with::<T, O, W, N, true, true>(entries, input, output, finish)
            }
        }
    }

    fn sweep_with<
        T: Scalar,
        O: Send,
        const W: usize,
        const N: usize,
        const WEIGHTED: bool,
        const PREFETCH: bool,
    >(
        &self,
        entries: &[T],
        input: &[T],
        output: &mut [O],
        finish: impl Fn(usize, [T; W], [T; W], &mut [O]) -> [f64; N] + Sync + Copy,
    ) -> [f64; N] {
        let (offsets, targets, _) = self.graph().rows();
        let input = input.as_chunks::<W>().0;
        assert!(input.len() == self.size() && (!WEIGHTED || entries.len() == targets.len()));
        let (pull, diagonal) = (&self.pull[..input.len()], self.diagonal.as_deref());
        let is_shared =
            W == 1 && input.len() > CHUNK_ROWS && size_of_val(input) <= STREAM_UP_TO_BYTES;
        let threads = if is_shared { rayon::current_num_threads() } else { 0 };
        let streamed: &[Once] = &(0..threads).map(|_| Once::new()).collect::<Vec<_>>();
        for_each_row(
            output,
            output.len() / self.size(),
            #[inline(always)]
            move |row, output| {
                if W == 1 && row % CHUNK_ROWS == 0 {
                    stream_once(streamed, input.as_flattened());
                }
                let (mut arc, end) = (offsets[row], offsets[row + 1]);
                let (mut even, mut odd) = ([T::zeroed(); W], [T::zeroed(); W]);
                let add_arc = {
                    #[inline(always)]
                    |sum: [T; W], arc: usize| -> [T; W] {
                        // SAFETY: a graph's offsets lie within its targets, and its targets are
                        // below n; the lengths of `input` and `entries` are asserted above.
                        unsafe {
                            if PREFETCH {
                                let ahead = (arc + PREFETCH_DISTANCE).min(targets.len() - 1);
                                prefetch(
                                    input.get_unchecked(*targets.get_unchecked(ahead) as usize),
                                );
                            }
                            let other = input.get_unchecked(*targets.get_unchecked(arc) as usize);
                            if WEIGHTED {
                                let entry = *entries.get_unchecked(arc);
                                lanes(|lane| sum[lane] + entry * other[lane])
                            } else {
                                lanes(|lane| sum[lane] + other[lane])
                            }
                        }
                    }
                };
                while W == 1 && arc + 4 <= end {
                    (even, odd) = (
                        add_arc(add_arc(even, arc), arc + 2),
                        add_arc(add_arc(odd, arc + 1), arc + 3),
                    );
                    arc += 4;
                }
                while arc + 2 <= end {
                    (even, odd) = (add_arc(even, arc), add_arc(odd, arc + 1));
                    arc += 2;
                }
                if arc < end {
                    even = add_arc(even, arc);
                }
                let (own, pull) = (input[row], T::narrow(pull[row]));
                let diagonal = T::narrow(diagonal.map_or(1.0, |diagonal| diagonal[row]));
                finish(
                    row,
                    own,
                    lanes(|lane| diagonal * own[lane] - pull * (even[lane] + odd[lane])),
                    output,
                )
            },
        )
    }

    /// Copies `W` columns of `block`, from `first` on, into a panel in the operator's basis.
    pub(crate) fn gather_panel<T: Scalar, const W: usize>(
        &self,
        block: &Points,
        first: usize,
        panel: &mut [T],
    ) {
        let basis = &self.basis[..];
        for_each_row(
            panel,
            W,
            #[inline(always)]
            move |row, slot| {
                let (values, scale) =
                    (load::<f64, W>(&block.row(row)[first..]), basis[row].recip());
                store::<T, W>(slot, lanes(|lane| T::narrow(values[lane] * scale)));
                []
            },
        );
    }

    /// `L · block`.
    ///
    /// # Panics
    /// Unless the block has a row for each vertex.
    pub fn multiply(&self, block: &Points) -> Points {
        let mut image = Points::zeros(block.count(), block.dimension());
        self.multiply_into(block, &mut image, &mut Panel::default());
        image
    }

    pub(crate) fn multiply_into(&self, block: &Points, image: &mut Points, panel: &mut Panel) {
        const W: usize = CACHE_LINE / size_of::<f64>();
        assert_eq!(block.count(), self.size(), "the block must have a row for each vertex");
        let (panel, basis) = (panel.values::<f64>(self.size() * W), &self.basis[..]);
        for first in (0..block.dimension()).step_by(W) {
            self.gather_panel::<f64, W>(block, first, panel);
            self.sweep::<f64, f64, W, 0>(
                panel,
                image.values_mut(),
                #[inline(always)]
                move |row, _, product, output| {
                    store::<f64, W>(&mut output[first..], lanes(|lane| product[lane] * basis[row]));
                    []
                },
            );
        }
    }
}

/// Reads `values` in order, once for each thread. Lines that another core has just written arrive
/// much sooner that way than one by one at random.
#[cold]
fn stream_once<T: Scalar>(streamed: &[Once], values: &[T]) {
    if let Some(once) = rayon::current_thread_index().and_then(|thread| streamed.get(thread)) {
        once.call_once(|| {
            let lines = bytemuck::cast_slice::<T, u8>(values).iter().step_by(CACHE_LINE);
            std::hint::black_box(lines.fold(0, |all, byte| all ^ byte));
        });
    }
}

#[inline(always)]
fn prefetch<T>(_row: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(std::ptr::from_ref(_row).cast(), _MM_HINT_T0);
    }
}
