//! The default way to cluster: the plain method, and regularisation only if it gives a sliver.

use crate::error::Error;
use crate::method::Method;
use crate::problem::{Clustering, Problem};
use crate::sliver::{Sliver, slivers};
use graph::Cuts;

/// The values of `τ` to try. Neighbour graphs need the smallest and are ruined by the largest,
/// which sparse networks with dangling trees need.
const REGULARIZATIONS: [f64; 6] = [0.003, 0.01, 0.03, 0.1, 0.3, 1.0];
/// A candidate must gain this much modularity on the best before it. Winning back a cluster gains
/// far more, and a smaller gain only moves boundaries.
const LEAST_GAIN: f64 = 0.01;
/// A random graph of mean degree 10 can be cut with about this modularity. Clusters of less are no
/// reason to give up any sliver that is better separated, even a loose one.
const CLEAR_MODULARITY: f64 = 0.2;

/// What [`Problem::cluster_by_default`] settled on.
#[derive(Clone, Debug)]
pub struct Chosen {
    /// The method that gives this clustering, with its [`regularization`](Method::regularization).
    pub method: Method,
    /// Its `seconds` are those of all the candidates.
    pub clustering: Clustering,
    /// Every candidate in the order tried, from the plain method on.
    pub tried: Vec<Candidate>,
}

/// One value of `τ`, and the clusters that it gave before any refinement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub regularization: f64,
    /// Newman and Girvan's `Σᵢ (μ(Sᵢ) − w(Sᵢ, Sᵢᶜ))/μ(V) − (μ(Sᵢ)/μ(V))²`.
    pub modularity: f64,
    /// The clusters with less than a tenth of the mean volume.
    pub slivers: usize,
    /// Whether it gave up a small, well-separated cluster of the plain method, which rules it out.
    pub loses_cluster: bool,
    pub converged: bool,
}

impl Problem<'_> {
    /// Runs `method`. Only if a cluster is a sliver, it also tries up to six values of
    /// `regularization` at one eigensolve each, and keeps the clusters of highest modularity. A
    /// method that lacks this setting, or has it set, runs as it is. Refinement comes last.
    ///
    /// # Errors
    /// As for [`cluster`](Self::cluster).
    pub fn cluster_by_default(&self, method: &Method, seed: u64) -> Result<Chosen, Error> {
        let (graph, mut unrefined) = (self.laplacian().graph(), method.clone());
        unrefined.settings.refine = false;
        let mut clustering = self.cluster(&unrefined, seed)?;
        let cuts = Cuts::new(graph, &clustering.partition);
        let small = Sliver::all(graph, &clustering.partition, &cuts);
        let mut best = Candidate::new(method.regularization(), &clustering, &cuts, &small);
        let (mut tried, mut method, mut seconds) = (vec![best], method.clone(), clustering.seconds);

        let is_free = method.settings.regularization.is_none()
            && method.setting_names().contains(&"regularization");
        let ladder = if is_free && best.slivers > 0 { &REGULARIZATIONS[..] } else { &[] };
        for &tau in ladder {
            unrefined.settings.regularization = Some(tau);
            let found = self.cluster(&unrefined, seed)?;
            let candidate =
                Candidate::new(tau, &found, &Cuts::new(graph, &found.partition), &small);
            tried.push(candidate);
            seconds += found.seconds;
            if candidate.slivers < small.len() && candidate.beats(&best) {
                (best, clustering, method.settings.regularization) = (candidate, found, Some(tau));
            } else if best.slivers == 0 {
                break;
            }
        }
        clustering.seconds = seconds;
        if method.settings.refine {
            clustering = self.refined(clustering, seed);
        }
        Ok(Chosen { method, clustering, tried })
    }
}

impl Candidate {
    fn new(regularization: f64, found: &Clustering, cuts: &Cuts, small: &[Sliver]) -> Self {
        let total: f64 = cuts.volumes.iter().sum();
        let term = |(volume, cut): (&f64, &f64)| (volume - cut) / total - (volume / total).powi(2);
        let modularity = cuts.volumes.iter().zip(&cuts.cuts).map(term).sum();
        let mut credible = small.iter().filter(|it| it.is_knit || modularity < CLEAR_MODULARITY);
        Self {
            regularization,
            modularity,
            slivers: slivers(cuts).len(),
            loses_cluster: credible.any(|sliver| sliver.is_wronged_by(&found.partition, cuts)),
            converged: found.converged,
        }
    }

    fn beats(&self, other: &Self) -> bool {
        self.converged && !self.loses_cluster && self.modularity >= other.modularity + LEAST_GAIN
    }
}
