//! Squared distances in single precision, from a tile of points to a group of centres at a time.
//!
//! They are summed from differences, not from inner products, so that nothing cancels.

use graph::{CHUNK_ROWS, Points};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

/// Points in a tile: the widest vector of single-precision numbers.
pub(super) const LANES: usize = 16;
/// Centres in a group: as many running sums as stay in registers.
pub(super) const GROUP: usize = 8;
/// The largest coordinate in a frame. It leaves single precision the most room for small squares.
const REACH: f64 = 1e12;

/// One number for each point of a tile.
pub(super) type Lanes = [f32; LANES];

/// A shift and a scale under which the points lose little in single precision.
pub(super) struct Frame {
    origin: Vec<f64>,
    pub scale: f64,
}

impl Frame {
    /// Centred on a median, which outliers do not drag away. `None` unless all squares are finite.
    pub fn around(points: &Points) -> Option<Self> {
        let median = |column| {
            let sample = points.rows().step_by(points.count().div_ceil(31));
            let mut sample: Vec<f64> = sample.map(|row| row[column]).collect();
            sample.sort_unstable_by(f64::total_cmp);
            sample[sample.len() / 2]
        };
        let origin: Vec<f64> = (0..points.dimension()).map(median).collect();
        let rows = points.values().par_chunks_exact(points.dimension()).with_min_len(CHUNK_ROWS);
        let radii = rows.map(|row| crate::rows::squared_distance(row, &origin));
        let radius = radii.map(f64::abs).max_by(f64::total_cmp)?.sqrt();
        let scale = if radius > 0.0 { REACH / radius } else { 1.0 };
        radius.is_finite().then_some(Self { origin, scale })
    }

    /// `rows` in blocks of `N`, each block coordinate by coordinate. `padding` fills the last block.
    fn interleave<const N: usize>(&self, rows: &[f64], padding: f32) -> Vec<[f32; N]> {
        let dimension = self.origin.len();
        let mut blocks = vec![[padding; N]; (rows.len() / dimension).div_ceil(N) * dimension];
        for (i, row) in rows.chunks_exact(dimension).enumerate() {
            let block = &mut blocks[i / N * dimension..][..dimension];
            for ((slot, value), origin) in block.iter_mut().zip(row).zip(&self.origin) {
                slot[i % N] = ((value - origin) * self.scale) as f32;
            }
        }
        blocks
    }

    /// The points in chunks of [`CHUNK_ROWS`].
    pub fn tiles(&self, points: &Points) -> Vec<Tiles> {
        let dimension = points.dimension();
        let chunks = points.values().par_chunks(CHUNK_ROWS * dimension);
        let tile = |rows: &[f64]| Tiles {
            count: rows.len() / dimension,
            dimension,
            values: self.interleave(rows, 0.0),
        };
        chunks.map(tile).collect()
    }

    /// The last group is filled with centres at infinity.
    pub fn groups(&self, centres: &Points) -> Vec<[f32; GROUP]> {
        self.interleave(centres.values(), f32::INFINITY)
    }
}

/// One chunk of points.
pub(super) struct Tiles {
    pub count: usize,
    dimension: usize,
    values: Vec<Lanes>,
}

/// A point's nearest centre, and its distances to that one and to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Nearest {
    pub centre: u32,
    pub first: f32,
    pub second: f32,
}

impl Tiles {
    pub fn iter(&self) -> impl Iterator<Item = &[Lanes]> {
        self.values.chunks_exact(self.dimension)
    }

    /// The nearest centres of the `wanted` points, the lowest on a tie.
    pub fn nearest(&self, wanted: &[usize], groups: &[[f32; GROUP]]) -> Vec<Nearest> {
        let mut found = Vec::with_capacity(wanted.len());
        let mut gathered = vec![[0.0; LANES]; self.dimension];
        let tile_of =
            |point: usize| &self.values[point / LANES * self.dimension..][..self.dimension];
        for batch in wanted.chunks(LANES) {
            let tile = if wanted.len() == self.count {
                tile_of(batch[0])
            } else {
                for (lane, &point) in batch.iter().enumerate() {
                    let coordinates = gathered.iter_mut().zip(tile_of(point));
                    coordinates.for_each(|(to, from)| to[lane] = from[point % LANES]);
                }
                &gathered
            };
            found.extend_from_slice(
                &Arch::new().dispatch(TwoNearest { tile, groups })[..batch.len()],
            );
        }
        found
    }
}

/// The squared distances from each centre of `group` to the points of `tile`.
#[inline(always)]
pub(super) fn squared_distances<S: Simd>(
    simd: S,
    tile: &[Lanes],
    group: &[[f32; GROUP]],
) -> [Lanes; GROUP] {
    let mut distances = [[0.0; LANES]; GROUP];
    for part in 0..LANES / S::F32_LANES {
        let mut sums = [simd.splat_f32s(0.0); GROUP];
        for (points, centres) in tile.iter().zip(group) {
            let points = S::as_simd_f32s(points).0[part];
            for (sum, &centre) in sums.iter_mut().zip(centres) {
                let difference = simd.sub_f32s(points, simd.splat_f32s(centre));
                *sum = simd.mul_add_e_f32s(difference, difference, *sum);
            }
        }
        for (distances, sum) in distances.iter_mut().zip(sums) {
            S::as_mut_simd_f32s(distances).0[part] = sum;
        }
    }
    distances
}

/// `f32::min` without its care for NaN, so that it is one instruction.
#[inline(always)]
pub(super) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

struct TwoNearest<'a> {
    tile: &'a [Lanes],
    groups: &'a [[f32; GROUP]],
}

impl WithSimd for TwoNearest<'_> {
    type Output = [Nearest; LANES];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let (mut first, mut second) = ([f32::INFINITY; LANES], [f32::INFINITY; LANES]);
        let mut nearest = [0; LANES];
        let mut centre = 0;
        for group in self.groups.chunks_exact(self.tile.len()) {
            for distances in &squared_distances(simd, self.tile, group) {
                for (part, &distance) in S::as_simd_f32s(distances).0.iter().enumerate() {
                    let first = &mut S::as_mut_simd_f32s(&mut first).0[part];
                    let second = &mut S::as_mut_simd_f32s(&mut second).0[part];
                    let nearest = &mut S::as_mut_simd_u32s(&mut nearest).0[part];
                    let wins = simd.less_than_f32s(distance, *first);
                    *nearest = simd.select_u32s(wins, simd.splat_u32s(centre), *nearest);
                    *second = simd.min_f32s(*second, simd.max_f32s(*first, distance));
                    *first = simd.min_f32s(*first, distance);
                }
                centre += 1;
            }
        }
        std::array::from_fn(|lane| Nearest {
            centre: nearest[lane],
            first: first[lane].sqrt(),
            second: second[lane].sqrt(),
        })
    }
}
