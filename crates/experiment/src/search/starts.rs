//! The graphs that a search starts from.

use super::candidate::Candidate;
use crate::plan::Experiment;
use crate::trial::Draw;
use graph::models::{BlockModel, RandomWeighted};
use graph::random::Stream;
use rand::RngExt;

/// Random starts have at most this many vertices beyond `k`: few weights are tuned much faster.
const EXTRA_VERTICES: usize = 6;

/// The trials that are small enough, as the index of a point and a repeat. The first repeats come
/// first, so that any part of the list covers the grid.
pub fn trials<'a>(
    experiment: &'a Experiment,
    ks: &[usize],
    most: usize,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let points = &experiment.grid.points;
    let suits =
        |&at: &usize| ks.contains(&points[at].generator.k) && points[at].generator.vertices <= most;
    let suitable: Vec<usize> = (0..points.len()).filter(suits).collect();
    let repeats = suitable.iter().map(|&at| points[at].trials).max().unwrap_or(0);
    let all = (0..repeats)
        .flat_map(move |repeat| suitable.clone().into_iter().map(move |at| (at, repeat)));
    all.filter(|&(at, repeat)| repeat < points[at].trials)
}

pub fn of_trial(experiment: &Experiment, (at, repeat): (usize, usize)) -> Option<Candidate> {
    let point = &experiment.grid.points[at];
    let sample = Draw::new(experiment, point, repeat).ok()?.sample;
    Some(Candidate::new(&sample.graph, point.generator.k, sample.truth.as_ref()))
}

/// A sparse graph with widely spread weights, or clusters around hubs with light edges between them.
pub fn random(k: usize, most: usize, rng: &mut Stream) -> Option<Candidate> {
    let n = rng.random_range(k + 1..=most.min(2 * k + EXTRA_VERTICES - 2));
    let (weight_spread, p, seed) =
        (libm::pow(300.0, rng.random()), 0.5 * rng.random::<f64>().powi(2), rng.random());
    if rng.random() {
        return Some(Candidate::new(
            &RandomWeighted { n, p, weight_spread }.draw(seed).ok()?,
            k,
            None,
        ));
    }
    let mut sizes = vec![1; k];
    (k..n).for_each(|vertex| {
        sizes[if vertex < 2 * k - 1 { vertex - k } else { rng.random_range(0..k) }] += 1
    });
    let plain = BlockModel::planted(sizes, p, 0.1 + p / 2.0);
    let model = BlockModel {
        hub_p: Some(1.0),
        cross_weight: libm::pow(1e-4, rng.random()),
        weight_spread,
        ..plain
    };
    let planted = model.draw(seed).ok()?;
    Some(Candidate::new(&planted.graph, k, Some(&planted.partition)))
}
