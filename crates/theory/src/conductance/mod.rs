//! `φ_G(k)`: the least `maxᵢ φ(Sᵢ)` over all partitions into `k` non-empty parts.

mod branching;
mod certificate;
mod profiles;
mod subsets;
mod twins;

pub use certificate::Certificate;

use crate::{Bounded, Spectrum, TheoryError};
use certificate::Strength;
use graph::{Cuts, Graph, Partition};

/// Up to this many vertices, `φ_G(k)` is always found.
pub const EXACT_UP_TO: usize = 24;
/// Up to this many vertices, a search with a fixed budget of a few milliseconds is tried.
pub const SEARCH_UP_TO: usize = 64;
/// Conductances within this relative distance are a tie.
const TIE: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhiStatus {
    /// The judged partition is the unique optimum.
    Certified,
    /// `φ_G(k)` is known. The judged partition may be worse, or one of several optima.
    Exact,
    /// Only `lower ≤ φ_G(k) ≤ upper` is known.
    Bracket,
}

impl PhiStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Certified => "certified",
            Self::Exact => "exact",
            Self::Bracket => "bracket",
        }
    }
}

/// Why `φ_G(k)` is at least `lower`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The volume certificate, with `γ` from Weyl's inequality.
    Weyl,
    /// The volume certificate, with `γ = λₖ₊₁(𝓛_in)`.
    InsideGap,
    /// The majority certificate.
    Majority,
    Search,
    Eigenvalues,
}

impl Proof {
    pub fn name(self) -> &'static str {
        match self {
            Self::Weyl => "weyl",
            Self::InsideGap => "inside-gap",
            Self::Majority => "majority",
            Self::Search => "search",
            Self::Eigenvalues => "eigenvalues",
        }
    }
}

/// What is known of `φ_G(k)`, and of the judged partition's place.
#[derive(Clone, Debug)]
pub struct Conductance {
    pub lower: f64,
    pub upper: f64,
    pub status: PhiStatus,
    pub proof: Proof,
    /// A partition whose conductance is `upper`.
    pub best: Partition,
    /// Whether the judged partition is known to be optimal.
    pub partition_optimal: bool,
    /// `max(λₖ/2, (λ₁ + … + λₖ)/k)`.
    pub spectral_lower: Bounded,
    /// Of the judged partition.
    pub certificate: Certificate,
}

impl Conductance {
    pub(crate) fn new(
        graph: &Graph,
        spectrum: &Spectrum,
        judged: &Partition,
        cuts: &Cuts,
        rivals: &dyn Fn() -> Vec<Partition>,
    ) -> Result<Self, TheoryError> {
        let (phi, spectral_lower) = (cuts.max_conductance(), spectrum.phi_lower_bound());
        let mut known = Self {
            // Unconverged Ritz values may be far above the eigenvalues.
            lower: if spectrum.converged() { spectral_lower.low.min(phi) } else { 0.0 },
            upper: phi,
            status: PhiStatus::Bracket,
            proof: Proof::Eigenvalues,
            best: judged.clone(),
            partition_optimal: false,
            spectral_lower,
            certificate: Certificate::new(graph, spectrum, judged, cuts)?,
        };
        known.accept_certificate();
        if known.status == PhiStatus::Bracket {
            known.narrow(graph, spectrum, rivals())?;
        }
        if spectrum.converged() && known.contradicts_spectrum() {
            (known.lower, known.status, known.proof) =
                (0.0, PhiStatus::Bracket, Proof::Eigenvalues);
        }
        known.partition_optimal = known.status != PhiStatus::Bracket && known.best == *judged;
        Ok(known)
    }

    /// The same knowledge, with `best` as the judged partition. `cuts` are its own.
    pub(crate) fn judging_best(
        mut self,
        graph: &Graph,
        spectrum: &Spectrum,
        cuts: &Cuts,
    ) -> Result<Self, TheoryError> {
        self.certificate = Certificate::new(graph, spectrum, &self.best, cuts)?;
        self.accept_certificate();
        self.partition_optimal = self.status != PhiStatus::Bracket;
        Ok(self)
    }

    /// Whether a partition beats the eigenvalues' lower bound, which proves the eigenvalues wrong.
    pub(crate) fn contradicts_spectrum(&self) -> bool {
        to_beat(self.spectral_lower.low) > self.upper
    }

    fn accept_certificate(&mut self) {
        match self.certificate.shown {
            Some((Strength::Unique, proof)) => self.settle(PhiStatus::Certified, proof),
            Some((Strength::Optimal, proof)) => self.settle(PhiStatus::Exact, proof),
            None => {}
        }
    }

    fn settle(&mut self, status: PhiStatus, proof: Proof) {
        (self.lower, self.status, self.proof) = (self.upper, status, proof);
    }

    /// Takes `rival` if it is better beyond a tie, and then returns its cuts.
    fn offer(&mut self, graph: &Graph, rival: Partition) -> Option<Cuts> {
        let cuts = Cuts::new(graph, &rival);
        (cuts.max_conductance() < to_beat(self.upper)).then(|| {
            (self.upper, self.best) = (cuts.max_conductance(), rival);
            cuts
        })
    }

    fn narrow(
        &mut self,
        graph: &Graph,
        spectrum: &Spectrum,
        rivals: Vec<Partition>,
    ) -> Result<(), TheoryError> {
        let mut better = None;
        for rival in rivals {
            check_fit(graph, spectrum.k(), &rival)?;
            if !rival.same_clusters(&self.best) {
                better = self.offer(graph, rival).or(better);
            }
        }
        if self.lower >= to_beat(self.upper) {
            self.settle(PhiStatus::Exact, Proof::Eigenvalues);
        } else if let Some(cuts) = better
            && let Some((_, proof)) = Certificate::new(graph, spectrum, &self.best, &cuts)?.shown
        {
            self.settle(PhiStatus::Exact, proof);
        } else if graph.vertex_count() <= SEARCH_UP_TO {
            let (found, complete) = search(graph, spectrum.k(), self.lower, self.upper);
            if let Some(found) = found {
                self.offer(graph, found);
            }
            if complete {
                self.settle(PhiStatus::Exact, Proof::Search);
            }
        }
        Ok(())
    }
}

pub(crate) fn check_fit(graph: &Graph, k: usize, partition: &Partition) -> Result<(), TheoryError> {
    if partition.vertex_count() != graph.vertex_count() {
        Err(TheoryError::WrongVertexCount {
            found: partition.vertex_count(),
            expected: graph.vertex_count(),
        })
    } else if partition.cluster_count() != k {
        Err(TheoryError::WrongClusterCount { found: partition.cluster_count(), expected: k })
    } else {
        Ok(())
    }
}

/// What a conductance must be below to be better than `phi`.
fn to_beat(phi: f64) -> f64 {
    phi * (1.0 - TIE)
}

/// The best partition found below `upper`, and whether there is none better still.
fn search(graph: &Graph, k: usize, lower: f64, upper: f64) -> (Option<Partition>, bool) {
    let (found, complete) = branching::search(graph, k, upper);
    if complete || graph.vertex_count() > EXACT_UP_TO {
        return (found, complete);
    }
    let upper = found.as_ref().map_or(upper, |found| Cuts::new(graph, found).max_conductance());
    (subsets::search(graph, k, lower, upper).or(found), true)
}

/// An optimal partition into `k` parts, without any eigenvalue. `None` if a vertex is isolated, `k`
/// is not in `1..=n`, or the graph has over [`EXACT_UP_TO`] vertices and does not yield at once.
pub fn exact_optimum(graph: &Graph, k: usize) -> Option<Partition> {
    let n = graph.vertex_count();
    if !(1..=n).contains(&k) || n > SEARCH_UP_TO || graph.degrees().contains(&0.0) {
        return None;
    }
    let (found, complete) = search(graph, k, 0.0, 2.0);
    found.filter(|_| complete)
}

#[cfg(test)]
mod tests {
    use super::*;
    use graph::models::RandomWeighted;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        /// The branching search is tested against enumeration through the public interface.
        #[test]
        fn both_searches_agree(n in 3..12usize, share in 0.0..1.0f64, p in 0.0..1.0f64, spread in 0..7i32, seed: u64) {
            let graph = RandomWeighted { n, p, weight_spread: 10f64.powi(spread * spread / 3) }.draw(seed).unwrap();
            let k = 1 + (share * n as f64) as usize;
            let (by_branching, complete) = branching::search(&graph, k, 2.0);
            prop_assume!(complete);
            let [a, b] = [by_branching, subsets::search(&graph, k, 0.0, 2.0)].map(Option::unwrap);
            prop_assert_eq!((a.cluster_count(), b.cluster_count()), (k, k));
            let [a, b] = [a, b].map(|partition| Cuts::new(&graph, &partition).max_conductance());
            prop_assert!((a - b).abs() <= 2.0 * TIE * a, "{} and {}", a, b);
        }
    }
}
