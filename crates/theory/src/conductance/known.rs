//! Gathers what the eigenvalues, the certificates and the search prove of `φ_G(k)`.

use super::budget::Budget;
use super::certificate::{Certificate, Strength};
use super::limits::to_beat;
use super::search::Search;
use super::status::{PhiStatus, Proof};
use crate::bounded::Bounded;
use crate::error::TheoryError;
use crate::spectrum::Spectrum;
use graph::{Cuts, Graph, Partition};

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
    /// `max(λₖ/2, (λ₁ + … + λₖ)/k)`. Its lower end holds even if an eigenvector was missed.
    pub spectral_lower: Bounded,
    /// Of the judged partition.
    pub certificate: Certificate,
    /// Whether a higher lower end of `λₖ₊₁`, up to its value, would give a better `status` or `lower`.
    pub gains_from_tighter_gap: bool,
    /// Whether a partition beats the computed eigenvalues' lower bound, which proves them wrong.
    disproves_spectrum: bool,
}

impl Conductance {
    pub(crate) fn new(
        graph: &Graph,
        spectrum: &Spectrum,
        judged: &Partition,
        cuts: &Cuts,
        rivals: &dyn Fn() -> Vec<Partition>,
        budget: Budget,
    ) -> Result<Self, TheoryError> {
        let phi = cuts.max_conductance();
        // Each Ritz value is within the residual of some eigenvalue, though maybe not of the lowest.
        let computed = spectral_bound(spectrum, f64::INFINITY);
        let floor = spectral_bound(spectrum, spectrum.least_missed()).low;
        let disproves = |phi: f64| to_beat(computed.low) > phi;
        let trusted = spectrum.converged() && !disproves(phi);
        let mut known = Self {
            lower: if trusted { floor.min(phi) } else { 0.0 },
            upper: phi,
            status: PhiStatus::Bracket,
            proof: Proof::Eigenvalues,
            best: judged.clone(),
            partition_optimal: false,
            spectral_lower: Bounded { low: floor, ..computed },
            certificate: Certificate::new(graph, spectrum, trusted, judged, cuts)?,
            gains_from_tighter_gap: false,
            disproves_spectrum: false,
        };
        known.accept_certificate();
        if known.status == PhiStatus::Bracket {
            known.narrow(graph, spectrum, trusted, rivals(), budget)?;
        }
        if trusted && disproves(known.upper) {
            (known.lower, known.status, known.proof) =
                (0.0, PhiStatus::Bracket, Proof::Eigenvalues);
            known.narrow(graph, spectrum, false, Vec::new(), budget)?;
        }
        known.disproves_spectrum = disproves(known.upper);
        if !known.trusts(spectrum) {
            known.spectral_lower.low = 0.0;
        }
        known.partition_optimal = known.status != PhiStatus::Bracket && known.best == *judged;
        let capped = known.status == PhiStatus::Bracket && known.lower < computed.low;
        known.gains_from_tighter_gap |= capped || known.certificate.gains_from_tighter_gap;
        known.gains_from_tighter_gap &= known.trusts(spectrum);
        Ok(known)
    }

    /// The same knowledge, with `best` as the judged partition. `cuts` are its own.
    pub(crate) fn judging_best(
        mut self,
        graph: &Graph,
        spectrum: &Spectrum,
        cuts: &Cuts,
    ) -> Result<Self, TheoryError> {
        let trusted = self.trusts(spectrum);
        self.certificate = Certificate::new(graph, spectrum, trusted, &self.best, cuts)?;
        self.accept_certificate();
        self.partition_optimal = self.status != PhiStatus::Bracket;
        self.gains_from_tighter_gap |= self.certificate.gains_from_tighter_gap;
        Ok(self)
    }

    /// Whether a partition beats the eigenvalues' lower bound, which proves the eigenvalues wrong.
    pub(crate) fn contradicts_spectrum(&self) -> bool {
        self.disproves_spectrum
    }

    fn trusts(&self, spectrum: &Spectrum) -> bool {
        spectrum.converged() && !self.disproves_spectrum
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

    /// Tries the rivals, a certificate for the best of them, and then the search.
    fn narrow(
        &mut self,
        graph: &Graph,
        spectrum: &Spectrum,
        trusted: bool,
        rivals: Vec<Partition>,
        budget: Budget,
    ) -> Result<(), TheoryError> {
        let mut better = None;
        for rival in rivals {
            check_fit(graph, spectrum.k(), &rival)?;
            if !rival.same_clusters(&self.best) {
                let cuts = Cuts::new(graph, &rival);
                if cuts.max_conductance() < to_beat(self.upper) {
                    (self.upper, self.best, better) = (cuts.max_conductance(), rival, Some(cuts));
                }
            }
        }
        let mut search = Search::new(graph, spectrum.k(), (self.lower, self.upper), budget);
        if search.is_complete() {
            self.settle(PhiStatus::Exact, Proof::Eigenvalues);
            return Ok(());
        }
        let of_best = match better {
            Some(cuts) => Certificate::new(graph, spectrum, trusted, &self.best, &cuts)?,
            None => self.certificate.clone(),
        };
        if let Some((_, proof)) = of_best.shown {
            self.settle(PhiStatus::Exact, proof);
            return Ok(());
        }
        let anchor = match trusted && search.relies_on_flows() {
            true => of_best.anchor(graph, spectrum, &self.best, self.upper)?,
            false => None,
        };
        search.run(anchor.as_ref());
        let complete = search.is_complete();
        if let Some(found) = search.found {
            (self.upper, self.best) = (search.upper, found);
        }
        self.gains_from_tighter_gap = !complete && of_best.gains_from_tighter_gap;
        if complete {
            self.settle(PhiStatus::Exact, Proof::Search);
        } else if search.lower > self.lower {
            (self.lower, self.proof) = (search.lower, Proof::Search);
        }
        Ok(())
    }
}

/// `max(λₖ/2, (λ₁ + … + λₖ)/k)`, with no `λᵢ` taken above `cap`. If `𝓛` is at least `cap` on the
/// complement of `F`, its `i`-th eigenvalue is at least the `i`-th of these, less the residual.
fn spectral_bound(spectrum: &Spectrum, cap: f64) -> Bounded {
    let values = spectrum.pairs.values.iter().map(|value| value.min(cap));
    let mean = values.clone().sum::<f64>() / spectrum.k() as f64;
    Bounded::within(mean.max(values.fold(0.0, f64::max) / 2.0), spectrum.pairs.residual)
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
