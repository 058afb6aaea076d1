//! Conditions under which the method returns the partition, with or without hubs. The letters are
//! those of "The whole partition" in docs/proofs.md.

use crate::bounded::{Bounded, quotient};
use crate::error::TheoryError;
use crate::indicators::Indicators;
use crate::residual::{BOUNDARY_TOLERANCE, inverse, length};
use faer::Mat;
use graph::matrix::product;
use graph::{CHUNK_ROWS, Partition, Points};
use rayon::prelude::*;
use spectral::dense::{symmetric_eigen, view};
use std::f64::consts::FRAC_PI_8;

/// A chord comes from a cosine, which leaves it the square root of the rounding error. This also
/// covers the method's own tolerances, which are smaller.
const ROUNDING: f64 = 1e-6;

/// `λₖ₊₁ ε²(4 − ε²)/8`, for `ε` the lesser of `ξ/(3 + 2√k)` and `sin(π/8) minⱼ √(dⱼ/μ(Sᵢ))`.
pub(crate) fn phi_bound(indicators: &Indicators, xi: f64, lambda: Bounded) -> Bounded {
    let k = indicators.partition.cluster_count() as f64;
    let shortest = indicators.entries.iter().copied().fold(1.0, f64::min);
    let square = (xi / (3.0 + 2.0 * k.sqrt())).min(shortest * FRAC_PI_8.sin()).powi(2);
    lambda * Bounded::rounded(square * (4.0 - square) / 8.0)
}

/// What the condition needs to know of one centre `z`.
#[derive(Clone, Default)]
struct Centre {
    norm: f64,
    /// The chords from its direction to its cluster's axis, and to the nearest other axis.
    own_chord: f64,
    rival_chord: f64,
    /// Of its coordinates `x` in the basis of the longest centres: `‖x‖₁`, `‖x‖₂`, and the largest
    /// that belongs to another cluster.
    sum: f64,
    length: f64,
    foreign: f64,
}

/// The centres of balls that hold the method's points, up to a rotation.
struct Centres<'a> {
    partition: &'a Partition,
    centres: Vec<Centre>,
    /// Each cluster's longest centre.
    longest: Vec<usize>,
    /// The least singular values of the longest centres and of the axes.
    basis_width: f64,
    axes_width: f64,
}

/// The largest of the three ratios that must be below 1, if each point is within `radius(j, ‖zⱼ‖)` of
/// row `j` of `points`. It rises with the radii. `O(nk²)`.
pub(crate) fn level(
    points: &Points,
    partition: &Partition,
    radius: impl Fn(usize, f64) -> Bounded,
) -> Result<Bounded, TheoryError> {
    let Some(centres) = Centres::new(points, partition)? else {
        return Ok(Bounded::exact(f64::INFINITY));
    };
    let at = |end: fn(Bounded) -> f64| centres.level(|vertex, norm| end(radius(vertex, norm)));
    Ok(Bounded {
        value: at(|radius| radius.value),
        low: (at(|radius| radius.low) - ROUNDING).max(0.0),
        high: at(|radius| radius.high) + ROUNDING * points.dimension() as f64,
    })
}

impl<'a> Centres<'a> {
    /// `None` if the longest centres or the axes are no basis.
    fn new(points: &Points, partition: &'a Partition) -> Result<Option<Self>, TheoryError> {
        let k = points.dimension();
        let (mut axes, mut longest) = (Points::zeros(k, k), vec![(0, 0.0); k]);
        for (vertex, point) in points.rows().enumerate() {
            let (cluster, norm) = (partition.cluster_of(vertex), length(point.iter().copied()));
            axes.row_mut(cluster).iter_mut().zip(point).for_each(|(sum, x)| *sum += x);
            if norm > longest[cluster].1 {
                longest[cluster] = (vertex, norm);
            }
        }
        for axis in axes.rows_mut() {
            let norm = length(axis.iter().copied()).max(f64::MIN_POSITIVE);
            axis.iter_mut().for_each(|x| *x /= norm);
        }
        let longest: Vec<usize> = longest.into_iter().map(|(vertex, _)| vertex).collect();
        let Some((to_basis, basis_width)) = inverse(&points.select(&longest)) else {
            return Ok(None);
        };
        let overlaps = view(&axes) * view(&axes).transpose();
        let axes_width = symmetric_eigen(overlaps.as_ref())?.0[0].max(0.0).sqrt();
        let both =
            Mat::from_fn(
                2 * k,
                k,
                |i, j| if i < k { to_basis[(j, i)] } else { axes.row(i - k)[j] },
            );
        let describe = |first: usize| {
            let rows = view(points).subrows(first, CHUNK_ROWS.min(points.count() - first));
            let images = product(both.as_ref(), rows.transpose());
            (0..rows.nrows()).map(move |row| {
                let (coordinates, along_axes) = images.col_as_slice(row).split_at(k);
                let (point, cluster) = (points.row(first + row), partition.cluster_of(first + row));
                Centre::new(length(point.iter().copied()), coordinates, along_axes, cluster)
            })
        };
        let mut centres = vec![Centre::default(); points.count()];
        centres.par_chunks_mut(CHUNK_ROWS).enumerate().for_each(|(chunk, slots)| {
            slots.iter_mut().zip(describe(chunk * CHUNK_ROWS)).for_each(|(slot, new)| *slot = new);
        });
        Ok(Some(Self { partition, centres, longest, basis_width, axes_width }))
    }

    fn level(&self, radius: impl Fn(usize, f64) -> f64) -> f64 {
        let root_k = (self.longest.len() as f64).sqrt();
        let basis_radius = length(self.longest.iter().map(|&h| radius(h, self.centres[h].norm)));
        let magnification = quotient(1.0, self.basis_width - basis_radius);
        if magnification.is_infinite() {
            return f64::INFINITY;
        }
        // Only a candidate can be active. Each cluster's `spread` is its candidates' largest chord.
        let (mut candidates, mut spreads) = (Vec::new(), vec![0.0_f64; self.longest.len()]);
        let (mut foreign, mut shortest) = (0.0_f64, f64::INFINITY);
        for (vertex, centre) in self.centres.iter().enumerate() {
            let radius = radius(vertex, centre.norm);
            let drift = (radius + centre.length * basis_radius) * magnification;
            if radius >= centre.norm {
                return f64::INFINITY;
            } else if centre.sum + root_k * drift >= 1.0 - BOUNDARY_TOLERANCE {
                let cluster = self.partition.cluster_of(vertex);
                let chord = centre.own_chord + centre.turn(radius);
                spreads[cluster] = spreads[cluster].max(chord);
                foreign = foreign.max(centre.foreign + drift);
                shortest = shortest.min(centre.norm - radius);
                candidates.push((cluster, centre.norm + radius, chord));
            }
        }
        let every_cluster_is_active = root_k * foreign;

        let left_after_pick = |&(cluster, norm, chord): &(usize, f64, f64)| {
            norm * sine_of_chord(chord + spreads[cluster])
        };
        let picks_are_apart = quotient(
            candidates.iter().map(left_after_pick).fold(0.0, f64::max),
            shortest * (self.axes_width - length(spreads.iter().copied())),
        );

        let widest = spreads.iter().copied().fold(0.0, f64::max);
        let nearness = |(vertex, centre): (usize, &Centre)| {
            let turn = centre.turn(radius(vertex, centre.norm));
            let spread = spreads[self.partition.cluster_of(vertex)];
            quotient(centre.own_chord + 2.0 * turn + spread + widest, centre.rival_chord)
        };
        let own_pick_is_nearest = self.centres.iter().enumerate().map(nearness).fold(0.0, f64::max);
        every_cluster_is_active.max(picks_are_apart).max(own_pick_is_nearest)
    }
}

impl Centre {
    fn new(norm: f64, coordinates: &[f64], along_axes: &[f64], cluster: usize) -> Self {
        let others = (0..coordinates.len()).filter(|&other| other != cluster);
        let chord = |along: f64| (2.0 - 2.0 * along / norm).max(0.0).sqrt();
        Self {
            norm,
            own_chord: chord(along_axes[cluster]),
            rival_chord: chord(others.clone().map(|i| along_axes[i]).fold(-norm, f64::max)),
            sum: coordinates.iter().map(|x| x.abs()).sum(),
            length: length(coordinates.iter().copied()),
            foreign: others.map(|i| coordinates[i].abs()).fold(0.0, f64::max),
        }
    }

    /// A bound on the chord between the directions of the centre and of a point within `radius`.
    fn turn(&self, radius: f64) -> f64 {
        radius / (self.norm - radius / 2.0)
    }
}

/// The largest sine between two unit vectors that are at most `chord` apart.
fn sine_of_chord(chord: f64) -> f64 {
    let square = chord.powi(2).min(2.0);
    (square * (1.0 - square / 4.0)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use algorithms::ellipsoid_method;
    use proptest::prelude::*;

    fn is_returned(points: &Points, partition: &Partition) -> bool {
        ellipsoid_method(points).unwrap().partition.same_clusters(partition)
    }

    #[test]
    fn a_short_cluster_must_reach_root_k_times_past_the_others() {
        // The ellipse through (1, ±0.01) holds (0, height) up to a height of √2/100.
        let partition = Partition::new(vec![0, 0, 1]);
        for (height, is_enough) in [(0.0141, false), (0.029, true)] {
            let points = Points::new(2, vec![1.0, 0.01, 1.0, -0.01, 0.0, height]);
            let level = level(&points, &partition, |_, _| Bounded::exact(0.0)).unwrap();
            assert_eq!(
                (level.high < 1.0, is_returned(&points, &partition)),
                (is_enough, is_enough)
            );
            assert!((level.value - 0.02 * 2f64.sqrt() / height).abs() < 1e-9);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 600, max_global_rejects: 100_000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        /// Points that come from no graph, each moved to the edge of its ball.
        #[test]
        fn a_level_below_1_holds_for_any_points_in_the_balls(
            k in 2..5usize, noise in 0.0..0.3f64, radius in 0.0..0.1f64, shortest in 0.05..1.0f64,
            random in prop::collection::vec(-1.0..1.0f64, 16 * 9),
        ) {
            let n = 4 * k;
            let partition = Partition::new((0..n).map(|v| (v % k) as u32).collect());
            let size = |v: usize| (1.0 + random[9 * v] / 3.0) * if v.is_multiple_of(k) { shortest } else { 1.0 };
            let centres = Points::from_fn(n, k, |v, i| size(v) * (f64::from(v % k == i) + noise * random[9 * v + 1 + i]));
            let level = level(&centres, &partition, |_, norm| Bounded::exact(radius * norm)).unwrap();
            prop_assume!(level.high < 1.0);
            let points = Points::from_fn(n, k, |v, i| {
                let (centre, step) = (centres.row(v), &random[9 * v + 5..][..k]);
                centre[i] + radius * length(centre.iter().copied()) * step[i] / length(step.iter().copied())
            });
            prop_assert!(is_returned(&points, &partition));
        }
    }
}
