//! Proofs that a partition is optimal, at any size. Each needs a `γ ≤ λₖ₊₁(𝓛_in)`, where `𝓛_in` is
//! the Laplacian of the edges inside the clusters, normalised by the whole graph's degrees.

use super::networks::Anchor;
use super::status::Proof;
use crate::bounded::Bounded;
use crate::error::TheoryError;
use crate::spectrum::Spectrum;
use graph::{Cuts, Graph, Partition};
use spectral::{
    EigenSettings, Estimate, Laplacian, lowest_eigenpairs, next_eigenvalue, next_eigenvalue_above,
};

/// The relative margin by which an inequality must hold, for the rounding errors of both sides.
const MARGIN: f64 = 1e-10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    Optimal,
    Unique,
}

#[derive(Clone, Debug)]
pub struct Certificate {
    /// `2γ minᵢ δᵢ(1 − δᵢ/μ(Sᵢ)) / μ(V)` with Weyl's `γ`. A `φ` below it is the unique optimum.
    pub volume_bound: Bounded,
    /// `γ/2 − ρ` with the best `γ` computed. A `φ` below it is optimal.
    pub majority_bound: Bounded,
    /// `λₖ₊₁(𝓛_in)`, computed only where it could prove more than Weyl's `γ`.
    pub inside_gap: Option<Bounded>,
    pub(super) shown: Option<(Strength, Proof)>,
    /// Whether Weyl's `γ` would show more with the value of `λₖ₊₁` than with its lower end.
    pub(super) gains_from_tighter_gap: bool,
    /// The best lower end of `γ`.
    gamma: f64,
}

/// What the certificates need to know of a partition, besides `γ`.
struct Shape<'a> {
    cuts: &'a Cuts,
    phi: f64,
    /// `ρ`: the largest share of a vertex's degree that leaves its cluster.
    leak: f64,
    /// `2 minᵢ δᵢ(1 − δᵢ/μ(Sᵢ)) / μ(V)`, with `δᵢ` the least degree in `Sᵢ`.
    split_cost: f64,
    /// The least degree in a cluster that can be split.
    least_degree: f64,
}

impl Certificate {
    /// Nothing is shown unless the spectrum is `trusted`.
    pub(super) fn new(
        graph: &Graph,
        spectrum: &Spectrum,
        trusted: bool,
        partition: &Partition,
        cuts: &Cuts,
    ) -> Result<Self, TheoryError> {
        let shape = Shape::new(graph, partition, cuts);
        let lambda = spectrum.lambda_k_plus_1();
        let weyl = lambda - Bounded::rounded(2.0 * shape.leak);
        let mut certificate = Self {
            volume_bound: weyl * shape.split_cost,
            majority_bound: shape.majority_bound(weyl),
            inside_gap: None,
            shown: shape.shows(weyl.low, Proof::Weyl).filter(|_| trusted),
            gains_from_tighter_gap: false,
            gamma: weyl.low,
        };
        if !trusted {
            return Ok(certificate);
        }
        // 𝓛_in ≤ 𝓛, so λₖ₊₁ is the most that the second solve can give.
        let strength = |shown: Option<(Strength, Proof)>| shown.map(|(strength, _)| strength);
        if strength(shape.shows(lambda.high, Proof::InsideGap)) > strength(certificate.shown)
            && let Some(gap) = inside_gap(graph, partition, |gamma| {
                strength(shape.shows(gamma, Proof::InsideGap))
            })?
        {
            let inside = Bounded { low: gap.low, ..Bounded::within(gap.value, gap.error) };
            certificate.inside_gap = Some(inside);
            certificate.majority_bound = shape.majority_bound(inside);
            certificate.gamma = certificate.gamma.max(gap.low);
            let shown = shape.shows(gap.low, Proof::InsideGap);
            if strength(shown) > strength(certificate.shown) {
                certificate.shown = shown;
            }
        }
        certificate.gains_from_tighter_gap =
            strength(shape.shows(weyl.value, Proof::Weyl)) > strength(certificate.shown);
        Ok(certificate)
    }

    /// This certificate's partition, of conductance `phi`, as an anchor for the search if it may
    /// serve as one. That needs `φ ≤ γ/2`.
    pub(super) fn anchor(
        &self,
        graph: &Graph,
        spectrum: &Spectrum,
        partition: &Partition,
        phi: f64,
    ) -> Result<Option<Anchor>, TheoryError> {
        let mut gap = self.gamma;
        if self.inside_gap.is_none() && phi <= spectrum.lambda_k_plus_1().high / 2.0 {
            let inside = inside_gap(graph, partition, |gamma| phi <= gamma / 2.0)?;
            gap = inside.map_or(gap, |inside| gap.max(inside.low));
        }
        Ok((phi <= gap / 2.0).then(|| Anchor { partition: partition.clone(), gap }))
    }
}

impl<'a> Shape<'a> {
    fn new(graph: &Graph, partition: &Partition, cuts: &'a Cuts) -> Self {
        let mut least = vec![f64::INFINITY; partition.cluster_count()];
        for (&cluster, &degree) in partition.labels().iter().zip(graph.degrees()) {
            least[cluster as usize] = least[cluster as usize].min(degree);
        }
        let splittable = (0..least.len()).filter(|&i| cuts.sizes[i] > 1);
        let cheapest = splittable.clone().map(|i| least[i] * (1.0 - least[i] / cuts.volumes[i]));
        Self {
            cuts,
            phi: cuts.max_conductance(),
            leak: cuts
                .leaving
                .iter()
                .zip(graph.degrees())
                .map(|(out, degree)| out / degree)
                .fold(0.0, f64::max),
            split_cost: 2.0 * cheapest.fold(f64::INFINITY, f64::min) / graph.volume(),
            least_degree: splittable.map(|i| least[i]).fold(f64::INFINITY, f64::min),
        }
    }

    fn majority_bound(&self, gamma: Bounded) -> Bounded {
        gamma * 0.5 - Bounded::rounded(self.leak)
    }

    /// What this `γ` proves. `source` names the volume certificate with it.
    fn shows(&self, gamma: f64, source: Proof) -> Option<(Strength, Proof)> {
        let phi = self.phi * (1.0 + MARGIN);
        if phi < gamma * self.split_cost {
            return Some((Strength::Unique, source));
        }
        // Each unit of volume that leaves or joins a cluster adds at least this to its cut.
        let price = gamma / 2.0 - self.leak * (1.0 + MARGIN);
        let can_change = |(cut, volume): &(&f64, &f64)| {
            *cut + price * self.least_degree <= phi * (*volume + self.least_degree)
        };
        // Another partition changes at least two clusters, and never a worst one.
        let loose = self.cuts.cuts.iter().zip(&self.cuts.volumes).filter(can_change).count();
        let unique = loose <= 1 || self.cuts.cuts.len() <= 2;
        (phi < price)
            .then_some((if unique { Strength::Unique } else { Strength::Optimal }, Proof::Majority))
    }
}

/// `λₖ₊₁(𝓛_in)`, or `None` if its solver did not converge. Its lower end is raised until it is worth
/// as much as its value, by a `worth` that does not decrease.
fn inside_gap<T: PartialOrd>(
    graph: &Graph,
    partition: &Partition,
    worth: impl Fn(f64) -> T,
) -> Result<Option<Estimate>, TheoryError> {
    let inside = graph.inside(partition);
    let laplacian = Laplacian::with_mass(&inside, graph.degrees())?;
    let pairs =
        lowest_eigenpairs(&laplacian, partition.cluster_count(), &EigenSettings::for_theory(), 0)?;
    let gap = next_eigenvalue(&laplacian, &pairs, 0)?;
    if !gap.converged || worth(gap.low) >= worth(gap.value) {
        return Ok(gap.converged.then_some(gap));
    }
    let (mut short, mut enough) = (gap.low, gap.value);
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = short.midpoint(enough);
        *if worth(middle) < worth(gap.value) { &mut short } else { &mut enough } = middle;
    }
    Ok(Some(next_eigenvalue_above(&laplacian, &pairs, gap, enough, 0)))
}
