//! k-means: greedy k-means++ seeds, then Lloyd's iteration with Hamerly's bounds.

mod seeding;
mod tiles;

use crate::error::Error;
use crate::labels::fill_empty;
use crate::rows::{add_scaled, cluster_sums, scaled, squared_distance};
use graph::{CHUNK_ROWS, Partition, Points, random};
use rayon::prelude::*;
use tiles::{Frame, Nearest, Tiles};

/// A run has converged once moving the centres gains less than this share of the seeds' objective.
/// Distances in single precision cannot show a smaller gain.
const SETTLED: f64 = 1e-7;

/// How long [`kmeans`] tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KMeansSettings {
    /// Runs from fresh seeds, of which the best is kept. One is always made.
    pub restarts: usize,
    /// The most reassignments in one run.
    pub iterations: usize,
}

impl Default for KMeansSettings {
    fn default() -> Self {
        Self { restarts: 10, iterations: 300 }
    }
}

/// The best run of [`kmeans`].
#[derive(Clone, Debug, PartialEq)]
#[must_use = "check `converged` before trusting the clusters"]
pub struct KMeans {
    pub partition: Partition,
    /// The mean of each cluster.
    pub centres: Points,
    /// The sum of squared distances from the points to their clusters' means.
    pub objective: f64,
    pub iterations: usize,
    pub converged: bool,
}

/// Exactly `k` non-empty clusters of low objective, even among fewer than `k` distinct points.
/// The objective is `Σ ‖x − centre(x)‖²`; the seeds are Arthur and Vassilvitskii's (2007), and the
/// iteration is Lloyd's with Hamerly's bounds (2010). If `iterations` run out, `converged` is false.
///
/// Distances are compared in single precision; means and the objective are in double precision.
/// Seeding and a reassignment each cost at most `O(nkd)` for `n` points in `d` dimensions.
///
/// # Errors
/// Unless `1 ≤ k ≤ n` and the coordinates are finite.
pub fn kmeans(
    points: &Points,
    k: usize,
    settings: &KMeansSettings,
    seed: u64,
) -> Result<KMeans, Error> {
    if !(1..=points.count()).contains(&k) {
        return Err(Error::ClusterCount { k, most: points.count() });
    }
    let frame = Frame::around(points).ok_or(Error::NotFinite)?;
    let chunks = frame.tiles(points);
    let run = |restart| {
        let mut random = random::chunk_stream(seed, "k-means", restart);
        let (centres, potential) = seeding::seed_centres(points, &frame, &chunks, k, &mut random);
        lloyd(points, &frame, &chunks, centres, SETTLED * potential, settings.iterations)
    };
    let better =
        |best: KMeans, next: KMeans| if next.objective < best.objective { next } else { best };
    Ok((1..settings.restarts).map(run).fold(run(0), better))
}

/// For each point, the index of the nearest of `centres`, judged in single precision.
pub(crate) fn nearest_centres(points: &Points, centres: &Points) -> Result<Vec<u32>, Error> {
    let frame = Frame::around(centres).ok_or(Error::NotFinite)?;
    let nearest = assign_all(&frame, &frame.tiles(points), centres);
    Ok(nearest.iter().map(|nearest| nearest.centre).collect())
}

fn assign_all(frame: &Frame, chunks: &[Tiles], centres: &Points) -> Vec<Nearest> {
    let groups = frame.groups(centres);
    let assign = |tiles: &Tiles| tiles.nearest(&Vec::from_iter(0..tiles.count), &groups);
    chunks.par_iter().map(assign).collect::<Vec<_>>().concat()
}

fn lloyd(
    points: &Points,
    frame: &Frame,
    chunks: &[Tiles],
    mut centres: Points,
    least_gain: f64,
    most_iterations: usize,
) -> KMeans {
    let k = centres.count();
    let mut bounds = assign_all(frame, chunks, &centres);
    let mut labels: Vec<u32> = bounds.iter().map(|nearest| nearest.centre).collect();
    let mut sums = cluster_sums(points, &labels, k);
    let mut sizes = vec![0_usize; k];
    labels.iter().for_each(|&label| sizes[label as usize] += 1);
    let mut iterations = 0;
    let converged = loop {
        let (mut shifts, mut gain) = (vec![0.0; k], 0.0);
        for cluster in (0..k).filter(|&cluster| sizes[cluster] > 0) {
            let mean: Vec<f64> =
                sums.row(cluster).iter().map(|x| x / sizes[cluster] as f64).collect();
            let shift = squared_distance(&mean, centres.row(cluster)).sqrt() * frame.scale;
            centres.row_mut(cluster).copy_from_slice(&mean);
            shifts[cluster] = shift as f32;
            gain += sizes[cluster] as f64 * shift * shift;
        }
        // A shift below 1 is far beneath single precision, where the frame reaches 1e12.
        let settled = gain <= least_gain.max(points.count() as f64);
        if settled || iterations == most_iterations {
            break settled;
        }
        iterations += 1;
        reassign(chunks, &frame.groups(&centres), &shifts, &mut bounds);
        for (point, (label, nearest)) in labels.iter_mut().zip(&bounds).enumerate() {
            if *label != nearest.centre {
                let (from, to) = (*label as usize, nearest.centre as usize);
                add_scaled(sums.row_mut(from), -1.0, points.row(point));
                add_scaled(sums.row_mut(to), 1.0, points.row(point));
                sizes[from] -= 1;
                sizes[to] += 1;
                *label = nearest.centre;
            }
        }
    };
    if sizes.contains(&0) {
        let misfits: Vec<f64> = (points.rows().zip(&labels))
            .map(|(point, &label)| squared_distance(point, centres.row(label as usize)))
            .collect();
        labels = fill_empty(labels, k, |point, _| misfits[point]).labels().to_vec();
        sizes = Partition::new(labels.clone()).sizes();
        centres =
            scaled(cluster_sums(points, &labels, k), |cluster, _| 1.0 / sizes[cluster] as f64);
    }
    let objective = objective(points, &labels, &centres);
    KMeans { partition: Partition::new(labels), centres, objective, iterations, converged }
}

/// Loosens each point's two distances by the centres' shifts, and measures anew where they cross.
fn reassign(
    chunks: &[Tiles],
    groups: &[[f32; tiles::GROUP]],
    shifts: &[f32],
    bounds: &mut [Nearest],
) {
    let largest_shift = shifts.iter().copied().fold(0.0, f32::max);
    bounds.par_chunks_mut(CHUNK_ROWS).zip(chunks).for_each(|(bounds, tiles)| {
        let (mut unsure, mut count) = (vec![0; bounds.len()], 0);
        for (point, bound) in bounds.iter_mut().enumerate() {
            bound.first += shifts[bound.centre as usize];
            bound.second -= largest_shift;
            unsure[count] = point;
            count += usize::from(bound.first >= bound.second);
        }
        // Gathering most of a chunk costs more than measuring all of it.
        let unsure = if 2 * count > bounds.len() {
            (0..bounds.len()).collect()
        } else {
            unsure[..count].to_vec()
        };
        for (&point, nearest) in unsure.iter().zip(tiles.nearest(&unsure, groups)) {
            bounds[point] = nearest;
        }
    });
}

fn objective(points: &Points, labels: &[u32], centres: &Points) -> f64 {
    let chunk_sum = |(chunk, labels): (usize, &[u32])| {
        let distance = |(point, &label): (usize, &u32)| {
            squared_distance(points.row(point), centres.row(label as usize))
        };
        (chunk * CHUNK_ROWS..).zip(labels).map(distance).sum::<f64>()
    };
    labels.par_chunks(CHUNK_ROWS).enumerate().map(chunk_sum).collect::<Vec<_>>().iter().sum()
}
