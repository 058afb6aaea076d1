//! Random signals after a lazy random walk (Macgregor, 2023).

use crate::embedded::Embedded;
use crate::error::Error;
use crate::outline::{FADE, Outline};
use crate::range::{MOST_PRODUCTS, STEPS_PER_ROUND, lazy_walk, rounds};
use crate::rows::{add_scaled, dot, scaled};
use crate::run::Run;
use graph::Points;
use spectral::Laplacian;
use spectral::dense::gram;

/// Eigenvalues below this count as this, so that a walk has at most five million steps.
const SLOWEST: f64 = 1e-6;
/// The published `log₂k` signals often bring two clusters together by chance, however long the
/// walk. This many times as many rarely do.
const SIGNALS_PER_BIT: usize = 4;
/// Fading to this share distorts the embedding less than the random signals do.
const HARMLESS_FADE: f64 = 0.8;

pub(super) fn embed(run: &Run) -> Result<Embedded, Error> {
    let (laplacian, k) = (run.laplacian(), run.k());
    let log2 = |x: f64| x.log2().ceil() as usize;
    let outline = run.outline(run.settings.products)?;
    let (signals, (steps, per_round)) = match run.settings.products {
        Some(steps) => (log2(k as f64).max(2), (steps, STEPS_PER_ROUND)),
        None => {
            let published = 10 * log2(laplacian.size() as f64 / k as f64);
            (SIGNALS_PER_BIT * log2(k as f64).max(2), plan(&outline, published))
        }
    };
    let walked = walk(laplacian, run.signals(signals), rounds(steps, per_round));
    let degrees = laplacian.graph().degrees();
    let points = scaled(walked, |v, _| degrees[v].sqrt().recip());
    Ok(Embedded::new(points, outline.is_separated_by(gain(&outline, steps))))
}

/// The steps in all, and in one round. They are the fewest that pass the test, and up to as many
/// again while that is harmless. If no number within the budget passes, it is the `published` one,
/// or fewer if that would lose a wanted eigenvector.
fn plan(outline: &Outline, published: usize) -> (usize, usize) {
    let last = outline.last_wanted().clamp(SLOWEST, 1.0);
    // A round shrinks the last wanted eigenvector by about e⁵. At 6√steps products a round, the
    // whole walk then takes about 2√λₖ products a step.
    let per_round = (STEPS_PER_ROUND as f64 / last) as usize;
    let most = (MOST_PRODUCTS as f64 / (2.0 * last.sqrt())) as usize;
    let longest = |share: f64, most: usize| {
        first_where(most, |steps| outline.kept_share(gain(outline, steps + 1)) < share)
    };
    let is_enough = |steps: usize| outline.is_cleared_by(gain(outline, steps));
    let shortest = first_where(longest(FADE, most), is_enough);
    let steps = match is_enough(shortest) {
        true => longest(HARMLESS_FADE, most.min(2 * shortest)).max(shortest),
        false => longest(FADE, published),
    };
    (steps, per_round)
}

/// What `steps` make of an eigenvector, relative to the last wanted one.
fn gain(outline: &Outline, steps: usize) -> impl Fn(f64) -> f64 + Copy {
    let factor = |eigenvalue: f64| (1.0 - eigenvalue / 2.0).max(f64::EPSILON);
    let last = factor(outline.last_wanted());
    move |eigenvalue| (factor(eigenvalue) / last).powf(steps as f64)
}

/// The least number from 1 on for which `holds`, which then stays true; or else `most`.
fn first_where(most: usize, holds: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (1, most);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if holds(middle) { (low, middle) } else { (middle + 1, high) };
    }
    low
}

/// [`lazy_walk`], except that the part outside the trivial vector `D^(1/2) 1` is magnified whenever it
/// is the smaller one, lest it sink into rounding errors. That only moves and scales the embedding.
fn walk(laplacian: &Laplacian, mut signals: Points, rounds: impl Iterator<Item = usize>) -> Points {
    let (graph, volume) = (laplacian.graph(), laplacian.graph().volume());
    let trivial = Points::new(1, graph.degrees().iter().map(|d| (d / volume).sqrt()).collect());
    for steps in rounds {
        signals = lazy_walk(laplacian, &signals, steps);
        let overlaps: Vec<f64> = gram(&trivial, &signals).row(0).iter().copied().collect();
        let shift = |signals: &mut Points, sign: f64| {
            let rows = signals.rows_mut().zip(trivial.values());
            rows.for_each(|(row, entry)| add_scaled(row, sign * entry, &overlaps));
        };
        shift(&mut signals, -1.0);
        let ratio = dot(&overlaps, &overlaps) / dot(signals.values(), signals.values());
        if ratio > 1.0 && ratio.is_finite() {
            signals = scaled(signals, |_, _| ratio.sqrt());
        }
        shift(&mut signals, 1.0);
    }
    signals
}
