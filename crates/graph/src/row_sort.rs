//! Sorting the arcs of one vertex by their targets.

use bytemuck::Zeroable;
use pulp::{Arch, Simd, WithSimd};

/// Up to this length, counting each target's rank with vector comparisons beats a comparison sort.
const SHORT: usize = 128;
/// Vectors of targets that are ranked together.
const GROUP: usize = 4;

/// An arc's weight: `()` when all are 1, so that none is stored or moved.
pub(crate) trait Weight: Copy + Zeroable + Send + Sync {
    fn new(weight: f64) -> Self;
    fn get(self) -> f64;
    fn stored(weights: Vec<Self>) -> Option<Vec<f64>>;
}

impl Weight for () {
    fn new(_: f64) {}
    fn get(self) -> f64 {
        1.0
    }
    fn stored(_: Vec<Self>) -> Option<Vec<f64>> {
        None
    }
}

impl Weight for f64 {
    fn new(weight: f64) -> Self {
        weight
    }
    fn get(self) -> f64 {
        self
    }
    fn stored(weights: Vec<Self>) -> Option<Vec<f64>> {
        Some(weights)
    }
}

/// Sorts each of the rows that lie between consecutive `offsets`, counted from the first of them.
pub(crate) fn sort_rows<W: Weight>(offsets: &[usize], targets: &mut [u32], weights: &mut [W]) {
    Arch::new().dispatch(Rows { offsets, targets, weights });
}

struct Rows<'a, W> {
    offsets: &'a [usize],
    targets: &'a mut [u32],
    weights: &'a mut [W],
}

impl<W: Weight> WithSimd for Rows<'_, W> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (mut keys, mut loads, mut ranks) = ([0; SHORT], [W::zeroed(); SHORT], [0; SHORT]);
        let base = self.offsets[0];
        for row in self.offsets.windows(2).map(|row| row[0] - base..row[1] - base) {
            let len = row.len();
            let (targets, weights) = (&mut self.targets[row.clone()], &mut self.weights[row]);
            if len > SHORT {
                sort_by_comparison(targets, weights);
                continue;
            }
            keys[..len].copy_from_slice(targets);
            loads[..len].copy_from_slice(weights);
            count_smaller(simd, &keys, len, &mut ranks);
            let mut equals = [0u8; SHORT];
            for arc in 0..len {
                let rank = ranks[arc] as usize % SHORT;
                let place = rank + usize::from(equals[rank]);
                equals[rank] += 1;
                (targets[place], weights[place]) = (keys[arc], loads[arc]);
            }
        }
    }
}

/// For each of the first `len` keys, how many of them are smaller.
#[inline(always)]
fn count_smaller<S: Simd>(simd: S, keys: &[u32; SHORT], len: usize, counts: &mut [u32; SHORT]) {
    // Vertices are below 2³¹, and processors compare signed lanes faster.
    let keys: &[i32] = bytemuck::cast_slice(keys);
    let (zero, one) = (simd.splat_u32s(0), simd.splat_u32s(1));
    let groups = S::as_simd_i32s(keys).0.as_chunks::<GROUP>().0.iter();
    let counts = S::as_mut_simd_u32s(counts).0.as_chunks_mut::<GROUP>().0;
    for (some, counts) in groups.zip(counts).take(len.div_ceil(GROUP * S::I32_LANES)) {
        let mut sums = [zero; GROUP];
        for &other in &keys[..len] {
            for (sum, &own) in sums.iter_mut().zip(some) {
                let is_smaller = simd.greater_than_i32s(own, simd.splat_i32s(other));
                *sum = simd.add_u32s(*sum, simd.select_u32s(is_smaller, one, zero));
            }
        }
        *counts = sums;
    }
}

fn sort_by_comparison<W: Weight>(targets: &mut [u32], weights: &mut [W]) {
    let mut arcs: Vec<_> = targets.iter().copied().zip(weights.iter().copied()).collect();
    arcs.sort_unstable_by_key(|arc| arc.0);
    arcs.into_iter().enumerate().for_each(|(i, arc)| (targets[i], weights[i]) = arc);
}
