//! What is recorded of one method's partition.

use crate::sample::{Defined, Sample};
use graph::scores::{adjusted_rand_index, misclassified_volume, normalized_mutual_information};
use graph::{Cuts, Partition};
use std::sync::LazyLock;
use theory::Natural::Score;
use theory::{Cell, Column, Depends};

/// What a method returned.
#[derive(Clone, Debug)]
pub struct Found {
    pub partition: Partition,
    pub converged: bool,
    /// The time to charge, if that is not the time that the call took.
    pub seconds: Option<f64>,
    /// With `refine`: the partition before it, and the share of the volume that it moved.
    pub refinement: Option<(Partition, f64)>,
    /// For a method that rounds `F`: whether `λₖ = λₖ₊₁`, so that `F` is not unique.
    pub degenerate: Option<bool>,
}

impl From<Partition> for Found {
    fn from(partition: Partition) -> Self {
        Self { partition, converged: true, seconds: None, refinement: None, degenerate: None }
    }
}

pub struct Scored<'a> {
    sample: &'a Sample,
    found: &'a Found,
    cuts: Cuts,
}

pub static SCORES: Defined<fn(&Scored) -> Cell> = LazyLock::new(|| {
    let score = |column: Column, value: fn(&Scored) -> Cell| (column, value);
    let number =
        |name: &str, words: &str| Column::number(name).symbol(&format!(r"\text{{{words}}}"));
    vec![
        score(number("ari", "ARI").natural(Score), |s| s.against_truth(adjusted_rand_index)),
        score(number("nmi", "NMI").natural(Score), |s| {
            s.against_truth(normalized_mutual_information)
        }),
        score(Column::flag("exact").symbol(r"\text{exact recovery}"), |s| {
            s.against_truth(Partition::same_clusters)
        }),
        score(Column::number("misclassified_volume").natural(Score), |s| {
            s.against_truth(|found, truth| misclassified_volume(&s.sample.graph, found, truth))
        }),
        score(number("max_conductance", "worst conductance"), |s| s.cuts.max_conductance().into()),
        score(number("ncut", "normalised cut"), |s| s.cuts.normalized_cut().into()),
        score(Column::number("ratio_cut"), |s| s.cuts.ratio_cut().into()),
        score(Column::number("cut"), |s| s.cuts.cut().into()),
        score(Column::integer("smallest_cluster"), |s| s.cuts.sizes.iter().min().copied().into()),
        score(Column::integer("clusters_found"), |s| s.cuts.sizes.len().into()),
        score(Column::number("unrefined_max_conductance"), |s| {
            let before = s.found.refinement.as_ref().map(|it| Cuts::new(&s.sample.graph, &it.0));
            before.map(|cuts| cuts.max_conductance()).into()
        }),
        score(Column::number("moved_volume").natural(Score), |s| {
            s.found.refinement.as_ref().map(|it| it.1).into()
        }),
        score(Column::flag("degenerate").depends(Depends::Graph), |s| s.found.degenerate.into()),
        score(Column::flag("converged"), |s| s.found.converged.into()),
    ]
});

impl Found {
    /// In the order of [`SCORES`].
    pub fn cells(&self, sample: &Sample) -> Vec<Cell> {
        let scored =
            Scored { sample, found: self, cuts: Cuts::new(&sample.graph, &self.partition) };
        SCORES.iter().map(|(_, value)| value(&scored)).collect()
    }
}

impl Scored<'_> {
    fn against_truth<T: Into<Cell>>(&self, score: impl Fn(&Partition, &Partition) -> T) -> Cell {
        self.sample.truth.as_ref().map(|truth| score(&self.found.partition, truth)).into()
    }
}
