//! Proofs that a partition is optimal, at any size. Each needs a `γ ≤ λₖ₊₁(𝓛_in)`, where `𝓛_in` is
//! the Laplacian of the edges inside the clusters, normalised by the whole graph's degrees.

use super::Proof;
use crate::{Bounded, Spectrum, TheoryError};
use graph::{Cuts, Graph, Partition};
use spectral::{EigenSettings, Laplacian, lowest_eigenpairs, next_eigenvalue};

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
    pub volume_bound: f64,
    /// `γ/2 − ρ` with the best `γ` computed. A `φ` below it is optimal.
    pub majority_bound: f64,
    /// `λₖ₊₁(𝓛_in)`, computed only where it could prove more than Weyl's `γ`.
    pub inside_gap: Option<f64>,
    pub(super) shown: Option<(Strength, Proof)>,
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
    pub(super) fn new(
        graph: &Graph,
        spectrum: &Spectrum,
        partition: &Partition,
        cuts: &Cuts,
    ) -> Result<Self, TheoryError> {
        let shape = Shape::new(graph, partition, cuts);
        let lambda = spectrum.lambda_k_plus_1();
        let weyl = lambda - Bounded::rounded(2.0 * shape.leak);
        let mut certificate = Self {
            volume_bound: weyl.value * shape.split_cost,
            majority_bound: weyl.value / 2.0 - shape.leak,
            inside_gap: None,
            shown: shape.shows(weyl.low, Proof::Weyl).filter(|_| spectrum.converged()),
        };
        // 𝓛_in ≤ 𝓛, so λₖ₊₁ is the most that the second solve can give.
        let strength = |shown: Option<(Strength, Proof)>| shown.map(|(strength, _)| strength);
        if strength(shape.shows(lambda.high, Proof::InsideGap)) > strength(certificate.shown)
            && let Some(gap) = inside_gap(graph, partition)?
        {
            certificate.inside_gap = Some(gap.value);
            certificate.majority_bound = gap.value / 2.0 - shape.leak;
            let shown = shape.shows(gap.low, Proof::InsideGap);
            if strength(shown) > strength(certificate.shown) {
                certificate.shown = shown;
            }
        }
        Ok(certificate)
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

/// `λₖ₊₁(𝓛_in)`, or `None` if its solver did not converge.
fn inside_gap(graph: &Graph, partition: &Partition) -> Result<Option<Bounded>, TheoryError> {
    let inside = graph.inside(partition);
    let laplacian = Laplacian::with_mass(&inside, graph.degrees())?;
    let pairs =
        lowest_eigenpairs(&laplacian, partition.cluster_count(), &EigenSettings::for_theory(), 0)?;
    let gap = next_eigenvalue(&laplacian, &pairs, 0)?;
    Ok(gap.converged.then(|| Bounded::within(gap.value, gap.error)))
}
