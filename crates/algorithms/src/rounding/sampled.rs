//! k-means on a sample of the vertices, interpolated to the rest (Tremblay, Puy, Gribonval and
//! Vandergheynst, ICML 2016).

use crate::error::Error;
use crate::kmeans::kmeans;
use crate::labels::fill_empty;
use crate::rows::first_highest;
use crate::run::Run;
use graph::{CHUNK_ROWS, Partition, Points, random};
use rayon::prelude::*;
use spectral::Precision;

/// Conjugate gradients stop once each residual has fallen by this factor, or after so many steps.
/// Only the largest entry of each row is used, and about `k` steps would solve the system exactly.
const TOLERANCE: f64 = 1e-3;
const MOST_STEPS: usize = 100;

/// The clusters, and whether the filter, k-means and the interpolation all did their job.
pub(super) fn sampled_kmeans(run: &Run, points: &Points) -> Result<(Partition, bool), Error> {
    let (n, k, settings, seed) = (points.count(), run.k(), run.settings, run.seed);
    let (laplacian, (filter, separates)) = (run.laplacian(), run.filter()?);
    let usual = (k as f64 * (2.0 * (k as f64).ln()).max(20.0)).ceil() as usize;
    let size = settings.samples.unwrap_or(usual).clamp(k, n);
    let sample = rand::seq::index::sample(&mut random::stream(seed, "sample"), n, size).into_vec();
    let found = kmeans(&points.select(&sample), k, &settings.kmeans, seed)?;

    // Each cluster's x solves (Δ − γh(𝓛))x = Mᵀc, where Δ = MᵀM + γI is diagonal.
    let gamma = settings.gamma;
    let mut diagonal = vec![gamma; n];
    let mut marks = Points::zeros(n, k);
    for (place, &vertex) in sample.iter().enumerate() {
        diagonal[vertex] += 1.0;
        marks.row_mut(vertex)[found.partition.cluster_of(place)] = 1.0 / diagonal[vertex];
    }
    // Scaled by Δ^(-1/2) on both sides, the system is the identity but for about k eigenvalues.
    let scale: Vec<f64> = diagonal.iter().map(|entry| (gamma / entry).sqrt()).collect();
    let smooth = |signals: &Points| filter.apply(laplacian, signals, Precision::Single);
    let rescale = |signals: Points| crate::rows::scaled(signals, |vertex, _| scale[vertex]);
    let operator = |signals: &Points| {
        let mut image = rescale(smooth(&rescale(signals.clone())));
        update(&mut image, signals, |_, smoothed, own| own - smoothed);
        image
    };
    let (correction, solved) = conjugate_gradients(operator, rescale(smooth(&marks)));
    let mut indicators = rescale(correction);
    // Without the marks: on a large graph they are most of each norm, and the cluster with the most
    // samples would claim every other vertex.
    let norms: Vec<f64> = column_dots(&indicators, &indicators)
        .into_iter()
        .map(|square| square.sqrt().max(f64::MIN_POSITIVE))
        .collect();
    update(&mut indicators, &marks, |_, correction, mark| correction + mark);
    let claim = |vertex: usize, cluster: usize| indicators.row(vertex)[cluster] / norms[cluster];
    let label = |vertex| {
        first_highest((0..k).map(|c| (c as u32, claim(vertex, c)))).map_or(0, |best| best.0)
    };
    let converged = *separates && found.converged && solved;
    Ok((fill_empty((0..n).map(label).collect(), k, claim), converged))
}

/// Solves `operator(x) = residual` for all columns in step, and says whether they converged.
fn conjugate_gradients(
    operator: impl Fn(&Points) -> Points,
    mut residual: Points,
) -> (Points, bool) {
    let ratios = |a: &[f64], b: &[f64]| -> Vec<f64> {
        a.iter().zip(b).map(|(&a, &b)| if b > 0.0 { a / b } else { 0.0 }).collect()
    };
    let mut solution = Points::zeros(residual.count(), residual.dimension());
    let mut direction = residual.clone();
    let first = column_dots(&residual, &residual);
    let mut squares = first.clone();
    for _ in 0..MOST_STEPS {
        let image = operator(&direction);
        let lengths = ratios(&squares, &column_dots(&direction, &image));
        update(&mut solution, &direction, |j, x, direction| x + lengths[j] * direction);
        update(&mut residual, &image, |j, r, image| r - lengths[j] * image);
        let previous = std::mem::replace(&mut squares, column_dots(&residual, &residual));
        if squares.iter().zip(&first).all(|(now, first)| *now <= TOLERANCE * TOLERANCE * first) {
            return (solution, true);
        }
        let kept = ratios(&squares, &previous);
        update(&mut direction, &residual, |j, direction, r| r + kept[j] * direction);
    }
    (solution, false)
}

/// `target[i][j] ← value(j, target[i][j], other[i][j])`.
fn update(target: &mut Points, other: &Points, value: impl Fn(usize, f64, f64) -> f64 + Sync) {
    let width = other.dimension();
    let rows =
        target.values_mut().par_chunks_exact_mut(width).zip(other.values().par_chunks_exact(width));
    rows.with_min_len(CHUNK_ROWS).for_each(|(target, other)| {
        target.iter_mut().zip(other).enumerate().for_each(|(j, (x, &y))| *x = value(j, *x, y));
    });
}

fn column_dots(a: &Points, b: &Points) -> Vec<f64> {
    let mut sums = vec![0.0; a.dimension()];
    for (a, b) in a.rows().zip(b.rows()) {
        sums.iter_mut().zip(a.iter().zip(b)).for_each(|(sum, (a, b))| *sum += a * b);
    }
    sums
}
