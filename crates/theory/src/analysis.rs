//! Everything that the statements speak of, for one graph and one partition.

use crate::bounded::Bounded;
use crate::conductance::{Budget, Conductance};
use crate::error::TheoryError;
use crate::hub_free;
use crate::hubs::Hubs;
use crate::indicators::{Indicators, Quotient};
use crate::residual::Residual;
use crate::spectrum::Spectrum;
use crate::walk::Walk;
use graph::{Cuts, Graph, Partition};
use spectral::{EigenSettings, Laplacian, lowest_eigenpairs};

#[derive(Clone, Debug)]
pub struct Analysis {
    /// The partition `S` that is judged.
    pub partition: Partition,
    /// `λ₁ … λₖ₊₁`.
    pub eigenvalues: Vec<f64>,
    /// The same, with their errors.
    pub lambdas: Vec<Bounded>,
    pub lambda_k_plus_1: Bounded,
    /// How its lower end is known.
    pub lambda_proof: spectral::Proof,
    /// A bound on the distance from the computed `F` to a true one.
    pub vector_error: f64,
    /// Whether `λₖ = λₖ₊₁` within their errors, so that `F` is not unique.
    pub degenerate: bool,
    /// Whether the eigensolvers converged, and no partition disproves their result.
    pub converged: bool,
    pub hubs: Hubs,
    /// `ξ_min^Y = minᵢ √(dᵢ^Y / μ(Sᵢ))`.
    pub xi_min: Bounded,
    pub theta_max: Bounded,
    /// `φ = maxᵢ φ(Sᵢ)`, of this partition.
    pub phi: Bounded,
    /// What is known of `φ_G(k)`.
    pub conductance: Conductance,
    pub residual: Residual,
    /// `‖M‖₂` for `M = Ḡᵀ𝓛Ḡ`.
    pub quotient_norm: Bounded,
    /// `‖𝓛Ḡ − ḠM‖₂`.
    pub quotient_defect: Bounded,
    pub walk: Walk,
    /// If this level of the points is below 1, the method returns the partition.
    pub hub_free_level: Bounded,
    /// So it does if `φ` is below this.
    pub hub_free_phi_bound: Bounded,
}

/// `ξ`, `θ`, `λₖ₊₁`, `φ_G(k)` and the rest in one call. The eigensolver does not see the partition.
///
/// # Errors
/// If a vertex is isolated, the partition does not fit the graph, or each vertex is its own cluster.
pub fn analyze(graph: &Graph, partition: &Partition) -> Result<Analysis, TheoryError> {
    let laplacian = Laplacian::normalized(graph)?;
    let pairs =
        lowest_eigenpairs(&laplacian, partition.cluster_count(), &EigenSettings::for_theory(), 0)?;
    Analysis::new(graph, &Spectrum::new(&laplacian, &pairs, 0)?, partition, &Vec::new)
}

impl Analysis {
    /// Judges `partition`. Unless it is certified optimal, `rivals` is asked for other partitions
    /// into `k` parts that may lower the upper bound on `φ_G(k)`.
    pub fn new(
        graph: &Graph,
        spectrum: &Spectrum,
        partition: &Partition,
        rivals: &dyn Fn() -> Vec<Partition>,
    ) -> Result<Self, TheoryError> {
        Self::with_budget(graph, spectrum, partition, rivals, Budget::SWEEP)
    }

    /// [`Self::new`], with this budget for the search for `φ_G(k)`.
    pub fn with_budget(
        graph: &Graph,
        spectrum: &Spectrum,
        partition: &Partition,
        rivals: &dyn Fn() -> Vec<Partition>,
        budget: Budget,
    ) -> Result<Self, TheoryError> {
        let cuts = checked_cuts(graph, spectrum, partition)?;
        let conductance = Conductance::new(graph, spectrum, partition, &cuts, rivals, budget)?;
        Self::assemble(graph, spectrum, partition.clone(), &cuts, conductance)
    }

    /// Judges an optimal partition where one can be found, and otherwise `start`.
    pub fn of_best(
        graph: &Graph,
        spectrum: &Spectrum,
        start: &Partition,
    ) -> Result<Self, TheoryError> {
        Self::of_best_with_budget(graph, spectrum, start, Budget::SWEEP)
    }

    /// [`Self::of_best`], with this budget for the search for `φ_G(k)`.
    pub fn of_best_with_budget(
        graph: &Graph,
        spectrum: &Spectrum,
        start: &Partition,
        budget: Budget,
    ) -> Result<Self, TheoryError> {
        let mut cuts = checked_cuts(graph, spectrum, start)?;
        let mut conductance = Conductance::new(graph, spectrum, start, &cuts, &Vec::new, budget)?;
        if conductance.best != *start {
            cuts = Cuts::new(graph, &conductance.best);
            conductance = conductance.judging_best(graph, spectrum, &cuts)?;
        }
        Self::assemble(graph, spectrum, conductance.best.clone(), &cuts, conductance)
    }

    /// With the same partition and what is known of `φ_G(k)`, and all else from `spectrum`.
    pub(crate) fn with_spectrum(
        &self,
        graph: &Graph,
        spectrum: &Spectrum,
    ) -> Result<Self, TheoryError> {
        let cuts = Cuts::new(graph, &self.partition);
        Self::assemble(graph, spectrum, self.partition.clone(), &cuts, self.conductance.clone())
    }

    fn assemble(
        graph: &Graph,
        spectrum: &Spectrum,
        partition: Partition,
        cuts: &Cuts,
        conductance: Conductance,
    ) -> Result<Self, TheoryError> {
        let hubs = Hubs::new(graph.degrees(), &partition);
        let indicators = Indicators::new(graph, &partition, cuts);
        let Quotient { norm, defect } = indicators.quotient(graph, cuts)?;
        let residual = Residual::new(spectrum, &indicators, &hubs)?;
        let xi = hubs.i_star.iter().map(|&hub| indicators.entries[hub]).fold(1.0, f64::min);
        let of_points = Bounded::within(0.0, spectrum.vector_error());
        let has_components = cuts.cut() == 0.0 && !spectrum.degenerate();
        Ok(Self {
            eigenvalues: spectrum.eigenvalues(),
            lambdas: spectrum.lambdas(),
            lambda_proof: spectrum.next.proof,
            lambda_k_plus_1: spectrum.lambda_k_plus_1(),
            vector_error: spectrum.vector_error(),
            degenerate: spectrum.degenerate(),
            converged: spectrum.converged() && !conductance.contradicts_spectrum(),
            xi_min: Bounded::rounded(xi),
            theta_max: hubs.theta_max(&partition),
            phi: Bounded::rounded(cuts.max_conductance()),
            residual: if has_components { residual.of_components() } else { residual },
            quotient_norm: norm,
            quotient_defect: defect,
            walk: Walk::new(graph, spectrum, &indicators, &hubs.i_star)?,
            hub_free_level: hub_free::level(&spectrum.pairs.vectors, &partition, |_, _| of_points)?,
            hub_free_phi_bound: hub_free::phi_bound(&indicators, xi, spectrum.lambda_k_plus_1()),
            conductance,
            hubs,
            partition,
        })
    }

    pub fn k(&self) -> usize {
        self.partition.cluster_count()
    }

    /// Whether `vertices` are one from each cluster.
    pub fn one_per_cluster(&self, vertices: &[usize]) -> bool {
        let mut clusters: Vec<_> = vertices.iter().map(|&v| self.partition.cluster_of(v)).collect();
        clusters.sort_unstable();
        clusters.into_iter().eq(0..self.k())
    }

    /// Whether `vertices` are one vertex of largest degree from each cluster. Any tied one counts.
    pub fn recovers(&self, vertices: &[usize]) -> bool {
        self.one_per_cluster(vertices) && vertices.iter().all(|&v| self.hubs.thetas[v] == 1.0)
    }
}

fn checked_cuts(
    graph: &Graph,
    spectrum: &Spectrum,
    partition: &Partition,
) -> Result<Cuts, TheoryError> {
    crate::conductance::check_fit(graph, spectrum.k(), partition)?;
    Ok(Cuts::new(graph, partition))
}
