//! Panels: a few columns of a block, copied so that the row of each vertex fills at most one cache
//! line. Also the loops over their rows.

use bytemuck::Pod;
use graph::CHUNK_ROWS;
use pulp::Simd;
use rayon::prelude::*;
use std::ops::{Add, Mul, Sub};
use std::sync::OnceLock;

/// In bytes, on x86-64 and most ARM processors.
pub(crate) const CACHE_LINE: usize = 64;

pub(crate) trait Scalar:
    Pod + Send + Sync + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn narrow(value: f64) -> Self;
    fn widen(self) -> f64;
    /// `sum += factor · term`, in explicit vectors: the compiler's own often straddle the lanes.
    /// What is left over after whole vectors is rounded in the same way.
    fn add_multiple<S: Simd>(simd: S, sum: &mut [Self], factor: Self, term: &[Self]);
}

impl Scalar for f64 {
    #[inline(always)]
    fn add_multiple<S: Simd>(simd: S, sum: &mut [Self], factor: Self, term: &[Self]) {
        let (sums, terms) = (S::as_mut_simd_f64s(sum), S::as_simd_f64s(term));
        for (sum, &term) in sums.0.iter_mut().zip(terms.0) {
            *sum = simd.mul_add_e_f64s(simd.splat_f64s(factor), term, *sum);
        }
        sums.1.iter_mut().zip(terms.1).for_each(|(sum, term)| *sum = factor.mul_add(*term, *sum));
    }
    #[inline(always)]
    fn narrow(value: f64) -> Self {
        value
    }
    #[inline(always)]
    fn widen(self) -> f64 {
        self
    }
}

impl Scalar for f32 {
    #[inline(always)]
    fn add_multiple<S: Simd>(simd: S, sum: &mut [Self], factor: Self, term: &[Self]) {
        let (sums, terms) = (S::as_mut_simd_f32s(sum), S::as_simd_f32s(term));
        for (sum, &term) in sums.0.iter_mut().zip(terms.0) {
            *sum = simd.mul_add_e_f32s(simd.splat_f32s(factor), term, *sum);
        }
        sums.1.iter_mut().zip(terms.1).for_each(|(sum, term)| *sum = factor.mul_add(*term, *sum));
    }
    #[inline(always)]
    fn narrow(value: f64) -> Self {
        value as f32
    }
    #[inline(always)]
    fn widen(self) -> f64 {
        f64::from(self)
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

    /// The same, as `count` rows.
    pub(crate) fn rows<T: Scalar, const W: usize>(&mut self, count: usize) -> &mut [[T; W]] {
        self.values(count * W).as_chunks_mut().0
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

/// The values of `W` columns from `first` on, which are 0 past the block's `width`.
pub(crate) fn by_column<const W: usize>(
    first: usize,
    width: usize,
    value: impl Fn(usize) -> f64,
) -> [f64; W] {
    lanes(|lane| if first + lane < width { value(first + lane) } else { 0.0 })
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
    row.into_iter().enumerate().for_each(|(lane, value)| {
        if let Some(slot) = values.get_mut(lane) {
            *slot = value;
        }
    });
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
    sum_over_chunks(values, CHUNK_ROWS * stride, |chunk, rows| {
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
    })
}

/// Sums `visit(index, chunk)` over the chunks of `len` values, in parallel but in a fixed order.
fn sum_over_chunks<T: Send, const N: usize>(
    values: &mut [T],
    len: usize,
    visit: impl Fn(usize, &mut [T]) -> [f64; N] + Sync,
) -> [f64; N] {
    if values.len() <= len {
        return visit(0, values);
    }
    let chunks = values.par_chunks_mut(len).enumerate();
    let sums: Vec<_> = chunks.map(|(index, chunk)| visit(index, chunk)).collect();
    sums.into_iter().fold([0.0; N], add)
}

#[inline(always)]
pub(crate) fn add<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    lanes(|i| a[i] + b[i])
}

/// The value of `cell`, made outside its lock: a thread that waits for parallel work may be handed
/// another caller.
pub(crate) fn kept<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}

/// Asks for the cache line at `_place`, which may be anywhere. One that is read `ONCE` is kept from
/// crowding out the others.
#[inline(always)]
pub(crate) fn prefetch<T, const ONCE: bool>(_place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_NTA, _MM_HINT_T0, _mm_prefetch};
        match ONCE {
            true => _mm_prefetch(_place.cast(), _MM_HINT_NTA),
            false => _mm_prefetch(_place.cast(), _MM_HINT_T0),
        }
    }
}
