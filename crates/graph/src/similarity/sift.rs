//! Squared distances in single precision, from a few points to a strip of others.
//!
//! They are summed from differences, so nothing cancels and a partial sum is a lower bound. The
//! sums are given up as soon as all of them are out of reach.

use pulp::Simd;

/// Points in a strip, and points that are compared with it at once. Their sums fill half the
/// vector registers, which keeps the arithmetic units busy.
pub(super) const LANES: usize = 16;
pub(super) const TILE: usize = 4;
/// Coordinates between two looks at the sums. A look costs about as much as three coordinates.
const STAGE: usize = 32;
/// After this many principal coordinates, a pair that is still near mostly stays so. If there are
/// few, they are then left to the exact measure.
const SETTLED: usize = 160;
/// Sifting all coordinates costs about as much as measuring this many pairs exactly.
const MEASURES_PER_SIFT: usize = 4;

/// Boxes are in only this many coordinates, since a tree is never much deeper. In so few dimensions
/// the points' own coordinates serve as well as the principal ones.
pub(super) const BOX_DIMENSION: usize = 16;

/// One number for each point of a strip.
pub(super) type Lanes = [f32; LANES];

/// A point as its strip and its lane there, with the squared distance within which it wants others.
#[derive(Clone, Copy)]
pub(super) struct Seeker<'a> {
    pub strip: &'a [Lanes],
    pub lane: usize,
    pub reach: f32,
}

/// The lowest and highest value of each of the first coordinates, over the first `count` lanes.
pub(super) fn sides(strip: &[Lanes], count: usize) -> Vec<[f32; 2]> {
    let widen = |[low, high]: [f32; 2], &x: &f32| [low.min(x), high.max(x)];
    let side = |lanes: &Lanes| lanes.iter().take(count).fold([lanes[0]; 2], widen);
    strip.iter().take(BOX_DIMENSION).map(side).collect()
}

/// The squared distances from the points of `strip` to the box with these `sides`.
#[inline(always)]
pub(super) fn gaps<S: Simd>(simd: S, strip: &[Lanes], sides: &[[f32; 2]]) -> Lanes {
    let mut sums = [0.0; LANES];
    for (lanes, &[low, high]) in strip.iter().zip(sides) {
        let (low, high) = (simd.splat_f32s(low), simd.splat_f32s(high));
        for (sum, &x) in S::as_mut_simd_f32s(&mut sums).0.iter_mut().zip(S::as_simd_f32s(lanes).0) {
            let gap = simd.sub_f32s(x, simd.min_f32s(simd.max_f32s(x, low), high));
            *sum = simd.mul_add_e_f32s(gap, gap, *sum);
        }
    }
    sums
}

/// A bit for each of `squared` that is within its own one of `reaches`, or within `reach`.
#[inline(always)]
pub(super) fn within(squared: &Lanes, reaches: &Lanes, reach: f32) -> u64 {
    let mut bits = 0_u32;
    for lane in 0..LANES {
        bits |= u32::from((squared[lane] <= reach) | (squared[lane] <= reaches[lane])) << lane;
    }
    bits.into()
}

/// Lower bounds on the squared distances from each of `seekers` to the points of `strip`, unless no
/// pair is within the reach of either of its ends.
#[inline(always)]
pub(super) fn sift<S: Simd>(
    simd: S,
    seekers: &[Seeker; TILE],
    strip: &[Lanes],
    reaches: &Lanes,
) -> Option<[Lanes; TILE]> {
    let mut sums = [[0.0; LANES]; TILE];
    for (stage, others) in strip.chunks(STAGE).enumerate() {
        let mut own = [others; TILE];
        for i in 0..TILE {
            own[i] = &seekers[i].strip[stage * STAGE..][..others.len()];
        }
        for (coordinate, others) in others.iter().enumerate() {
            for i in 0..TILE {
                let x = simd.splat_f32s(own[i][coordinate][seekers[i].lane % LANES]);
                let sums = S::as_mut_simd_f32s(&mut sums[i]).0;
                for (sum, &y) in sums.iter_mut().zip(S::as_simd_f32s(others).0) {
                    let difference = simd.sub_f32s(x, y);
                    *sum = simd.mul_add_e_f32s(difference, difference, *sum);
                }
            }
        }
        let [zero, one] = [simd.splat_f32s(0.0), simd.splat_f32s(1.0)];
        let mut near = zero;
        for (sums, seeker) in sums.iter().zip(seekers) {
            for (&sum, &reach) in S::as_simd_f32s(sums).0.iter().zip(S::as_simd_f32s(reaches).0) {
                let reach = simd.max_f32s(reach, simd.splat_f32s(seeker.reach));
                let is_near = simd.less_than_or_equal_f32s(sum, reach);
                near = simd.add_f32s(near, simd.select_f32s(is_near, one, zero));
            }
        }
        let (near, summed) = (simd.reduce_sum_f32s(near) as usize, (stage + 1) * STAGE);
        if near == 0 {
            return None;
        } else if summed >= SETTLED
            && near * strip.len() <= MEASURES_PER_SIFT * strip.len().saturating_sub(summed)
        {
            break;
        }
    }
    Some(sums)
}
