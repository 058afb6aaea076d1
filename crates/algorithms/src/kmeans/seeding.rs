//! Greedy k-means++: each centre is the best of several points, drawn in proportion to their
//! squared distance from the centres so far.

use super::tiles::{Frame, GROUP, LANES, Lanes, Tiles, lesser, squared_distances};
use crate::rows::first_highest;
use graph::random::Stream;
use graph::{CHUNK_ROWS, Points};
use pulp::{Arch, Simd, WithSimd};
use rand::RngExt;
use rayon::prelude::*;

/// For one chunk of points and each candidate: the squared distances to the nearest centre, should
/// that candidate be taken.
struct Outlook {
    distances: Vec<[Lanes; GROUP]>,
    totals: [f64; GROUP],
}

/// `k` centres, and the sum of squared distances to them in the frame's units.
pub(super) fn seed_centres(
    points: &Points,
    frame: &Frame,
    chunks: &[Tiles],
    k: usize,
    random: &mut Stream,
) -> (Points, f64) {
    let mut outlooks: Vec<Outlook> = chunks.iter().map(Outlook::without_centres).collect();
    let mut candidates = [random.random_range(0..points.count()); GROUP];
    let (mut centres, mut taken) = (Vec::with_capacity(k), 0);
    loop {
        let group = frame.groups(&points.select(&candidates));
        outlooks.par_iter_mut().zip(chunks).for_each(|(outlook, tiles)| {
            Arch::new().dispatch(TryCandidates { outlook, tiles, group: &group, taken });
        });
        let total =
            |candidate: usize| outlooks.iter().map(|chunk| chunk.totals[candidate]).sum::<f64>();
        taken = first_highest((0..GROUP).map(|c| (c, -total(c)))).map_or(0, |(c, _)| c);
        centres.push(candidates[taken]);
        let potential = total(taken);
        if centres.len() == k {
            return (points.select(&centres), potential);
        }
        candidates = candidates.map(|_| {
            locate(&outlooks, taken, random.random::<f64>() * potential).min(points.count() - 1)
        });
    }
}

/// The point at which the running sum of squared distances passes `target`.
fn locate(outlooks: &[Outlook], taken: usize, mut target: f64) -> usize {
    let mut pass = |masses: &mut dyn Iterator<Item = f64>| {
        let mut place = 0;
        for (index, mass) in masses.enumerate() {
            place = index;
            if target < mass {
                break;
            }
            target -= mass;
        }
        place
    };
    let chunk = pass(&mut outlooks.iter().map(|outlook| outlook.totals[taken]));
    let tiles = &outlooks[chunk].distances;
    let tile = pass(&mut tiles.iter().map(|tile| f64::from(tile[taken].iter().sum::<f32>())));
    let lane = pass(&mut tiles[tile][taken].iter().map(|&distance| f64::from(distance)));
    chunk * CHUNK_ROWS + tile * LANES + lane
}

impl Outlook {
    /// Lanes that hold no point stay at distance 0.
    fn without_centres(tiles: &Tiles) -> Self {
        let mut distances = vec![[[0.0; LANES]; GROUP]; tiles.count.div_ceil(LANES)];
        (0..tiles.count).for_each(|i| distances[i / LANES][0][i % LANES] = f32::INFINITY);
        Self { distances, totals: [0.0; GROUP] }
    }
}

struct TryCandidates<'a> {
    outlook: &'a mut Outlook,
    tiles: &'a Tiles,
    group: &'a [[f32; GROUP]],
    /// Which of the previous candidates became a centre.
    taken: usize,
}

impl WithSimd for TryCandidates<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let mut totals = [[0.0; LANES]; GROUP];
        for (tile, kept) in self.tiles.iter().zip(&mut self.outlook.distances) {
            let so_far = kept[self.taken];
            *kept = squared_distances(simd, tile, self.group);
            for (distances, totals) in kept.iter_mut().zip(&mut totals) {
                for lane in 0..LANES {
                    distances[lane] = lesser(distances[lane], so_far[lane]);
                    totals[lane] += distances[lane];
                }
            }
        }
        self.outlook.totals = totals.map(|lanes| lanes.into_iter().map(f64::from).sum());
    }
}
