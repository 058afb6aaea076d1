//! From points to exactly `k` clusters.

mod pivots;
mod sampled;

pub(crate) use pivots::by_distance;
pub use pivots::{EllipsoidClustering, ellipsoid_method, qr, qr_random, qr_zha};

use crate::labels::fill_empty;
use crate::method::Rounding;
use crate::problem::Run;
use crate::rows::{add_scaled, dot};
use crate::{Error, kmeans, spa, sweep};
use graph::{Graph, Partition, Points};
use spectral::dense::{gram, symmetric_eigen, times};

/// The clusters, and whether every solver behind them converged.
pub(crate) fn round(run: &Run, points: &Points) -> Result<(Partition, bool), Error> {
    let (k, settings, seed) = (run.problem.k, &run.method.settings, run.seed);
    let direct = |partition| (partition, true);
    match run.method.rounding {
        Rounding::KMeans => kmeans(points, k, &settings.kmeans, seed)
            .map(|found| (found.partition, found.converged)),
        Rounding::Sampled => sampled::sampled_kmeans(
            points,
            k,
            (run.problem.laplacian(), run.filter()),
            settings,
            seed,
        ),
        Rounding::Sweep => sweep_cut(run.problem.laplacian().graph(), points).map(direct),
        Rounding::Ellipsoid => in_k_dimensions(points, k, |points| {
            ellipsoid_method(points).map(|found| (found.partition, found.converged))
        }),
        Rounding::EllipsoidEuclidean => in_k_dimensions(points, k, |points| {
            ellipsoid_method(points)
                .map(|found| (by_distance(points, &found.selected), found.converged))
        }),
        Rounding::Spa => in_k_dimensions(points, k, |points| {
            let mut selected = spa::basis(points)?;
            selected.sort_unstable();
            Ok(direct(pivots::by_cosine(points, &selected)))
        }),
        Rounding::Rotation => in_k_dimensions(points, k, |points| {
            pivots::rotation(points, settings.kmeans.iterations)
        }),
        Rounding::QrZha => in_k_dimensions(points, k, |points| qr_zha(points).map(direct)),
        Rounding::Qr => in_k_dimensions(points, k, |points| qr(points).map(direct)),
        Rounding::QrRandom => in_k_dimensions(points, k, |points| {
            qr_random(points, settings.oversampling, seed).map(direct)
        }),
    }
}

/// Runs a rounding that finds one cluster per dimension, on the `k` leading singular directions.
/// If the points span fewer, the missing clusters are single points, and that counts as a failure.
fn in_k_dimensions(
    points: &Points,
    k: usize,
    rounding: impl Fn(&Points) -> Result<(Partition, bool), Error>,
) -> Result<(Partition, bool), Error> {
    let mut rank = points.dimension().min(k);
    let labels = loop {
        let outcome = match rank {
            0 => break vec![0; points.count()],
            _ if rank == points.dimension() => rounding(points),
            _ => rounding(&leading_directions(points, rank)?),
        };
        match outcome {
            Err(Error::Flat { rank: spanned, .. }) => rank = spanned,
            Ok((partition, _)) if rank < k => break partition.labels().to_vec(),
            _ => return outcome,
        }
    };
    Ok((fill_empty(labels, k, |point, _| -dot(points.row(point), points.row(point))), false))
}

/// The points in the basis of their `count` leading right singular vectors.
fn leading_directions(points: &Points, count: usize) -> Result<Points, Error> {
    let (_, vectors) = symmetric_eigen(gram(points, points).as_ref())?;
    Ok(times(points, vectors.subcols(points.dimension() - count, count)))
}

/// The best sweep cut along the direction in which the points vary most. In `D^(-1/2)F` for `k = 2`
/// that is `D^(-1/2)f₂`, even when `λ₂` is so small that the two eigenvectors come out mixed.
fn sweep_cut(graph: &Graph, points: &Points) -> Result<Partition, Error> {
    let n = points.count();
    let sum = crate::rows::cluster_sums(points, &vec![0; n], 1);
    let mut centred = points.clone();
    centred.rows_mut().for_each(|row| add_scaled(row, -1.0 / n as f64, sum.values()));
    let values = leading_directions(&centred, 1)?;
    let mut labels = vec![1; n];
    let split = sweep::best_split(graph, &Partition::new(labels.clone()), values.values());
    split.iter().flatten().for_each(|&vertex| labels[vertex] = 0);
    Ok(Partition::new(labels))
}
