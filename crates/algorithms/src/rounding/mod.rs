//! From points to exactly `k` clusters.

mod sampled;

use crate::embedded::Embedded;
use crate::error::Error;
use crate::kmeans::kmeans;
use crate::labels::fill_empty;
use crate::pivots::{self, EllipsoidClustering, by_cosine, by_distance, ellipsoid_method};
use crate::rows::{add_scaled, cluster_sums, dot};
use crate::run::Run;
use crate::{spa, sweep};
use graph::{Partition, Points};
use spectral::dense::{gram, symmetric_eigen, times};

/// The clusters, and whether every solver behind them converged.
type Outcome = Result<(Partition, bool), Error>;
type Round = fn(&Run, &Embedded) -> Outcome;

#[derive(Clone, Copy)]
pub(crate) struct Rounding {
    pub settings: &'static [&'static str],
    /// Whether it finds one cluster per dimension.
    pub needs_k_dimensions: bool,
    pub only_bisects: bool,
    pub round: Round,
}

const fn in_any_space(settings: &'static [&'static str], round: Round) -> Rounding {
    Rounding { settings, needs_k_dimensions: false, only_bisects: false, round }
}

const fn by_dimension(settings: &'static [&'static str], round: Round) -> Rounding {
    Rounding { needs_k_dimensions: true, ..in_any_space(settings, round) }
}

#[rustfmt::skip]
pub(crate) const ROUNDINGS: [(&str, Rounding); 10] = [
    ("ellipsoid", by_dimension(&[], |run, points| {
        by_ellipsoid(run, points, |_, found| found.partition.clone())
    })),
    ("ellipsoid-euclidean", by_dimension(&[], |run, points| {
        by_ellipsoid(run, points, |points, found| by_distance(points, &found.selected))
    })),
    ("spa", by_dimension(&[], |run, points| direct(run, points, |points| {
        let mut selected = spa::basis(points)?;
        selected.sort_unstable();
        Ok(by_cosine(points, &selected))
    }))),
    ("kmeans", in_any_space(&["restarts", "iterations"], |run, points| {
        let found = kmeans(points, run.k(), &run.settings.kmeans, run.seed)?;
        Ok((found.partition, found.converged))
    })),
    ("sweep", Rounding { only_bisects: true, ..in_any_space(&[], sweep_cut) }),
    ("rotation", by_dimension(&["iterations"], |run, points| {
        let iterations = run.settings.kmeans.iterations;
        in_k_dimensions(points, run.k(), |points| pivots::rotation(points, iterations))
    })),
    ("qr-zha", by_dimension(&[], |run, points| direct(run, points, pivots::qr_zha))),
    ("qr", by_dimension(&[], |run, points| direct(run, points, pivots::qr))),
    ("qr-random", by_dimension(&["oversampling"], |run, points| {
        direct(run, points, |points| pivots::qr_random(points, run.settings.oversampling, run.seed))
    })),
    ("sampled", in_any_space(
        &["order", "damping", "probes", "restarts", "iterations", "samples", "gamma"],
        |run, points| sampled::sampled_kmeans(run, points),
    )),
];

/// Labels the points from their least ellipsoid, which methods on the plain eigenvectors share.
fn by_ellipsoid(
    run: &Run,
    points: &Embedded,
    label: fn(&Points, &EllipsoidClustering) -> Partition,
) -> Outcome {
    if points.is_shared() {
        return run.ellipsoid().map(|found| (label(points, found), found.converged));
    }
    in_k_dimensions(points, run.k(), |points| {
        ellipsoid_method(points).map(|found| (label(points, &found), found.converged))
    })
}

/// [`in_k_dimensions`], for a rounding that does not iterate.
fn direct(
    run: &Run,
    points: &Points,
    rounding: impl Fn(&Points) -> Result<Partition, Error>,
) -> Outcome {
    in_k_dimensions(points, run.k(), |points| Ok((rounding(points)?, true)))
}

/// Runs a rounding that finds one cluster per dimension, on the `k` leading singular directions.
/// If the points span fewer, the missing clusters are single points, and that counts as a failure.
fn in_k_dimensions(points: &Points, k: usize, rounding: impl Fn(&Points) -> Outcome) -> Outcome {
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
fn sweep_cut(run: &Run, points: &Embedded) -> Outcome {
    let (graph, n) = (run.laplacian().graph(), points.count());
    let sum = cluster_sums(points, &vec![0; n], 1);
    let mut centred = Points::clone(points);
    centred.rows_mut().for_each(|row| add_scaled(row, -1.0 / n as f64, sum.values()));
    let values = leading_directions(&centred, 1)?;
    let mut labels = vec![1; n];
    let split = sweep::best_split(graph, &Partition::new(labels.clone()), values.values());
    split.iter().flatten().for_each(|&vertex| labels[vertex] = 0);
    Ok((Partition::new(labels), true))
}
