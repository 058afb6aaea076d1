//! The statements, checked on one graph.

use algorithms::{Effort, EllipsoidClustering, Problem, refine};
use graph::random::derive;
use graph::{Cuts, Partition};
use spectral::Eigenpairs;
use theory::{Analysis, Judgement, STATEMENTS, Selection, Spectrum, Verdict};

/// The partition to judge.
#[derive(Clone, Copy)]
pub enum Judged<'a> {
    /// With the word for where it comes from: `planted` or `given`.
    This(&'a Partition, &'static str),
    /// An optimum if one can be found, else the ellipsoid method's partition refined.
    Best,
}

pub struct Checked<'a> {
    pub analysis: Analysis,
    pub pairs: &'a Eigenpairs,
    pub ellipsoid: &'a EllipsoidClustering,
    /// The worst conductance of the ellipsoid method's partition.
    pub phi_ellipsoid: f64,
    /// `planted`, `given`, `optimal` or `found`.
    pub partition: &'static str,
    /// In the order of [`STATEMENTS`].
    pub judgements: Vec<Judgement>,
}

impl<'a> Checked<'a> {
    pub fn new(
        problem: &'a Problem,
        judged: Judged,
        seed: u64,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let (graph, pairs, ellipsoid) =
            (problem.laplacian().graph(), problem.eigenpairs()?, problem.ellipsoid()?);
        let spectrum = Spectrum::new(problem.laplacian(), pairs, derive(seed, "next eigenvalue"))?;
        let refined = |effort| refine(graph, &ellipsoid.partition, effort, derive(seed, "bracket"));
        let (analysis, partition) = match judged {
            Judged::This(partition, source) => (
                Analysis::new(graph, &spectrum, partition, &|| vec![refined(Effort::Quick)])?,
                source,
            ),
            Judged::Best => {
                let effort = if graph.vertex_count() <= theory::EXACT_UP_TO {
                    Effort::Quick
                } else {
                    Effort::Thorough
                };
                let analysis = Analysis::of_best(graph, &spectrum, &refined(effort))?;
                let source =
                    if analysis.conductance.partition_optimal { "optimal" } else { "found" };
                (analysis, source)
            }
        };
        let selection = Selection {
            active_set: &ellipsoid.active_set,
            selected: &ellipsoid.selected,
            labels: &ellipsoid.partition,
            converged: ellipsoid.converged,
        };
        let judgements =
            STATEMENTS.iter().map(|statement| statement.judge(&analysis, &selection)).collect();
        let phi_ellipsoid = match ellipsoid.partition.same_clusters(&analysis.partition) {
            true => analysis.phi.value,
            false => Cuts::new(graph, &ellipsoid.partition).max_conductance(),
        };
        Ok(Self { analysis, pairs, ellipsoid, phi_ellipsoid, partition, judgements })
    }

    pub fn converged(&self) -> bool {
        self.analysis.converged && self.ellipsoid.converged
    }

    pub fn any_violated(&self) -> bool {
        self.judgements.iter().any(|judgement| judgement.verdict == Verdict::Violated)
    }

    /// Whether the inequality of this statement is true as computed.
    pub fn inequality_holds(&self, name: &str) -> bool {
        let own =
            STATEMENTS.iter().zip(&self.judgements).find(|(statement, _)| statement.name == name);
        own.is_some_and(|(_, judgement)| judgement.ratio.is_some_and(|ratio| ratio < 1.0))
    }
}
