//! The theory on one graph: the method's output beside the analysis of a partition.

use crate::error::Failure;
use crate::sample::{Defined, Sample, columns_of};
use algorithms::{Effort, EllipsoidClustering, Problem, refine};
use graph::random::derive;
use graph::scores::adjusted_rand_index;
use graph::{Cuts, Partition};
use spectral::Eigenpairs;
use std::cell::LazyCell;
use std::sync::LazyLock;
use theory::{
    Analysis, Arrays, Budget, Cell, Column, Depends, Evidence, Natural, QUANTITIES, Selection,
    Spectrum,
};

/// The partition to judge.
#[derive(Clone, Copy)]
pub enum Judged<'a> {
    Planted(&'a Partition),
    Given(&'a Partition),
    /// An optimum if one can be found, else the ellipsoid method's partition refined.
    Best,
}

pub struct Checked<'a> {
    pub sample: &'a Sample,
    pub problem: &'a Problem<'a>,
    pub analysis: Analysis,
    pub pairs: &'a Eigenpairs,
    pub ellipsoid: &'a EllipsoidClustering,
    pub judged: Judged<'a>,
    pub seed: u64,
}

/// The quantities that `theory` alone does not have.
static OWN: Defined<fn(&Checked, &Evidence) -> Cell> = LazyLock::new(|| {
    let own = |column: Column, value: fn(&Checked, &Evidence) -> Cell| (column, value);
    let phi = Column::number("phi_ellipsoid").symbol(r"$\phi$ of the ellipsoid method");
    vec![
        own(Column::text("solver").depends(Depends::Computation), |c, _| {
            c.pairs.solver.name().into()
        }),
        own(Column::text("partition").depends(Depends::Search), |c, _| match c.judged {
            Judged::Planted(_) => "planted".into(),
            Judged::Given(_) => "given".into(),
            Judged::Best if c.analysis.conductance.partition_optimal => "optimal".into(),
            Judged::Best => "found".into(),
        }),
        own(phi.natural(Natural::Magnitude), |c, e| {
            e.of_method(match c.ellipsoid.partition.same_clusters(&c.analysis.partition) {
                true => c.analysis.phi.value,
                false => Cuts::new(&c.sample.graph, &c.ellipsoid.partition).max_conductance(),
            })
        }),
        own(Column::number("ari_truth").symbol(r"\text{ARI}").natural(Natural::Score), |c, e| {
            let score = |truth| e.of_method(adjusted_rand_index(&c.ellipsoid.partition, truth));
            c.sample.truth.as_ref().map(score).into()
        }),
    ]
});

impl<'a> Checked<'a> {
    pub fn new(
        sample: &'a Sample,
        problem: &'a Problem<'a>,
        judged: Judged<'a>,
        budget: Budget,
        seed: u64,
    ) -> Result<Self, Failure> {
        let (graph, pairs, ellipsoid) =
            (&sample.graph, problem.eigenpairs()?, problem.ellipsoid()?);
        let (laplacian, next_seed) = (problem.laplacian(), derive(seed, "next eigenvalue"));
        let is_quick =
            graph.vertex_count() <= theory::EXACT_UP_TO || !matches!(judged, Judged::Best);
        let effort = if is_quick { Effort::Quick } else { Effort::Thorough };
        let refined =
            LazyCell::new(|| refine(graph, &ellipsoid.partition, effort, derive(seed, "bracket")));
        let analyse = |spectrum: &Spectrum| match judged {
            Judged::Planted(own) | Judged::Given(own) => {
                Analysis::with_budget(graph, spectrum, own, &|| vec![refined.clone()], budget)
            }
            Judged::Best => Analysis::of_best_with_budget(graph, spectrum, &refined, budget),
        };
        let spectrum = Spectrum::new(laplacian, pairs, next_seed)?;
        let analysis =
            theory::settled(laplacian, spectrum, next_seed, &selection(ellipsoid), &analyse)?;
        Ok(Self { sample, problem, analysis, pairs, ellipsoid, judged, seed })
    }

    pub fn converged(&self) -> bool {
        self.analysis.converged && self.ellipsoid.converged
    }

    pub fn columns() -> Vec<Column> {
        let of_theory = QUANTITIES.iter().map(|quantity| quantity.column.clone());
        columns_of(&OWN).into_iter().chain(of_theory).collect()
    }

    /// In the order of [`Self::columns`].
    pub fn cells(&self) -> Vec<Cell> {
        let selection = selection(self.ellipsoid);
        let evidence = Evidence { analysis: &self.analysis, selection: &selection };
        let of_theory =
            QUANTITIES.iter().map(|quantity| (quantity.value)(&self.analysis, &evidence));
        OWN.iter().map(|(_, value)| value(self, &evidence)).chain(of_theory).collect()
    }

    /// `F`, `R`, and the values of each vertex and cluster.
    pub fn arrays(&self) -> Arrays<'_> {
        let arrays = Arrays::new(&self.sample.graph, &self.pairs.vectors);
        with_ellipsoid(arrays.with_analysis(&self.analysis), self.ellipsoid)
    }
}

fn selection(found: &EllipsoidClustering) -> Selection<'_> {
    let EllipsoidClustering { active_set, selected, partition, converged, .. } = found;
    Selection { active_set, selected, labels: partition, converged: *converged }
}

/// `found` is the method's output on the arrays' vectors.
pub fn with_ellipsoid<'a>(arrays: Arrays<'a>, found: &EllipsoidClustering) -> Arrays<'a> {
    let levels = found.levels(arrays.vectors).expect("the points that it was found on");
    arrays.with_ellipsoid(&found.ellipsoid.shape, levels)
}
