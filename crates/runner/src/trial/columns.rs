//! Every measured column: its name, its type and where its value comes from.

use super::{Checked, Sample};
use crate::cell::Kind::{Flag, Integer, Number, Text};
use crate::cell::{Cell, Column, Kind};
use algorithms::Clustering;
use graph::scores::{adjusted_rand_index, misclassified_volume, normalized_mutual_information};
use graph::{Cuts, Partition};
use serde::{Deserialize, Serialize};
use theory::STATEMENTS;

type Definitions<T> = &'static [(&'static str, Kind, T)];

const OF_GRAPH: Definitions<fn(&Sample) -> Cell> = &[
    ("graph_hash", Text, |s| format!("{:016x}", s.graph.content_hash()).into()),
    ("n", Integer, |s| s.graph.vertex_count().into()),
    ("edges", Integer, |s| s.graph.edge_count().into()),
    ("components", Integer, |s| s.graph.components().cluster_count().into()),
    ("isolated", Integer, |s| s.isolated.into()),
];

const OF_THEORY: Definitions<fn(&Checked) -> Cell> = &[
    ("solver", Text, |c| c.pairs.solver.name().into()),
    ("converged", Flag, |c| c.converged().into()),
    ("degenerate", Flag, |c| c.analysis.degenerate.into()),
    ("lambda_2", Number, |c| c.analysis.eigenvalues[1].into()),
    ("lambda_k", Number, |c| c.analysis.eigenvalues[c.analysis.k() - 1].into()),
    ("lambda_k_plus_1", Number, |c| c.analysis.lambda_k_plus_1.value.into()),
    ("lambda_k_plus_1_error", Number, |c| {
        (c.analysis.lambda_k_plus_1.high - c.analysis.lambda_k_plus_1.value).into()
    }),
    ("xi_min", Number, |c| c.analysis.xi_min.value.into()),
    ("theta_max", Number, |c| c.analysis.theta_max.value.into()),
    ("partition", Text, |c| c.partition.into()),
    ("partition_optimal", Flag, |c| c.analysis.conductance.partition_optimal.into()),
    ("phi_partition", Number, |c| c.analysis.phi.value.into()),
    ("phi_ellipsoid", Number, |c| c.phi_ellipsoid.into()),
    ("phi_lower", Number, |c| c.analysis.conductance.lower.into()),
    ("phi_upper", Number, |c| c.analysis.conductance.upper.into()),
    ("phi_optimum", Number, |c| {
        let known = &c.analysis.conductance;
        (known.status != theory::PhiStatus::Bracket).then_some(known.upper).into()
    }),
    ("phi_status", Text, |c| c.analysis.conductance.status.name().into()),
    ("phi_proof", Text, |c| c.analysis.conductance.proof.name().into()),
    ("phi_spectral_lower", Number, |c| c.analysis.conductance.spectral_lower.value.into()),
    ("certificate_bound", Number, |c| c.analysis.conductance.certificate.volume_bound.into()),
    ("majority_bound", Number, |c| c.analysis.conductance.certificate.majority_bound.into()),
    ("inside_gap", Number, |c| c.analysis.conductance.certificate.inside_gap.into()),
    ("residual_norm", Number, |c| c.analysis.residual.norm.value.into()),
    ("structure_error", Number, |c| c.analysis.residual.structure_error.value.into()),
    ("structure_bound", Number, |c| c.analysis.structure_bound().value.into()),
    ("theorem1_bound", Number, |c| c.analysis.theorem1_bound().value.into()),
    ("theorem2_bound", Number, |c| c.analysis.theorem2_bound().value.into()),
    ("theorem3_bound", Number, |c| c.analysis.theorem3_bound().value.into()),
    ("sharp1_bound", Number, |c| c.analysis.sharp1_bound().value.into()),
    ("sharp2_bound", Number, |c| c.analysis.sharp2_bound().value.into()),
    ("sharp3_bound", Number, |c| c.analysis.sharp3_bound().value.into()),
    ("residual_bound", Number, |c| c.analysis.residual_bound().value.into()),
    ("vertexwise_holds", Flag, |c| c.inequality_holds("vertexwise").into()),
    ("whole_partition_holds", Flag, |c| c.inequality_holds("whole_partition").into()),
    ("recovery_margin", Number, |c| c.analysis.residual.margin.map(|margin| margin.value).into()),
    ("active_points", Integer, |c| c.ellipsoid.active_set.len().into()),
    ("active_is_i_star", Flag, |c| c.analysis.recovers(&c.ellipsoid.active_set).into()),
    ("recovered", Flag, |c| c.analysis.recovers(&c.ellipsoid.selected).into()),
    ("partition_recovered", Flag, |c| {
        c.ellipsoid.partition.same_clusters(&c.analysis.partition).into()
    }),
    ("ari", Number, |c| adjusted_rand_index(&c.ellipsoid.partition, &c.analysis.partition).into()),
];

/// One method's partition of a sample.
pub struct Scored<'a> {
    pub sample: &'a Sample,
    pub clustering: &'a Clustering,
    pub cuts: Cuts,
}

const OF_METHOD: Definitions<fn(&Scored) -> Cell> = &[
    ("ari", Number, |s| s.against_truth(adjusted_rand_index)),
    ("nmi", Number, |s| s.against_truth(normalized_mutual_information)),
    ("exact", Flag, |s| s.against_truth(Partition::same_clusters)),
    ("misclassified_volume", Number, |s| {
        s.against_truth(|found, truth| misclassified_volume(&s.sample.graph, found, truth))
    }),
    ("max_conductance", Number, |s| s.cuts.max_conductance().into()),
    ("ncut", Number, |s| s.cuts.normalized_cut().into()),
    ("ratio_cut", Number, |s| s.cuts.ratio_cut().into()),
    ("cut", Number, |s| s.cuts.cut().into()),
    ("smallest_cluster", Integer, |s| s.cuts.sizes.iter().min().copied().into()),
    ("unrefined_max_conductance", Number, |s| {
        s.clustering
            .unrefined
            .as_ref()
            .map(|before| Cuts::new(&s.sample.graph, before).max_conductance())
            .into()
    }),
    ("converged", Flag, |s| s.clustering.converged.into()),
];

impl<'a> Scored<'a> {
    pub fn new(sample: &'a Sample, clustering: &'a Clustering) -> Self {
        Self { sample, clustering, cuts: Cuts::new(&sample.graph, &clustering.partition) }
    }

    fn against_truth<T: Into<Cell>>(&self, score: impl Fn(&Partition, &Partition) -> T) -> Cell {
        self.sample.truth.as_ref().map(|truth| score(&self.clustering.partition, truth)).into()
    }

    /// In the order of [`Schema::method`].
    pub fn cells(&self) -> Vec<Cell> {
        OF_METHOD.iter().map(|(_, _, value)| value(self)).collect()
    }
}

impl Sample {
    /// In the order of [`Schema::graph`].
    pub fn cells(&self) -> Vec<Cell> {
        OF_GRAPH.iter().map(|(_, _, value)| value(self)).collect()
    }
}

impl Checked<'_> {
    /// In the order of [`Schema::theory`].
    pub fn cells(&self) -> Vec<Cell> {
        let verdicts = self
            .judgements
            .iter()
            .flat_map(|j| [j.verdict.name().into(), j.applies().into(), j.ratio.into()]);
        OF_THEORY.iter().map(|(_, _, value)| value(self)).chain(verdicts).collect()
    }
}

/// A statement's verdict, whether it applies, and the ratio of its two sides.
pub fn statement_columns(name: &str) -> [Column; 3] {
    [
        Column::new(name, Text),
        Column::new(format!("{name}_premise"), Flag),
        Column::new(format!("{name}_ratio"), Number),
    ]
}

/// The columns of a stored trial. The store keeps it, so that later versions can read the cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub graph: Vec<Column>,
    pub theory: Vec<Column>,
    pub method: Vec<Column>,
}

impl Schema {
    pub fn current() -> Self {
        fn columns<T>(definitions: Definitions<T>) -> Vec<Column> {
            definitions.iter().map(|(name, kind, _)| Column::new(*name, *kind)).collect()
        }
        let mut theory = columns(OF_THEORY);
        theory.extend(STATEMENTS.iter().flat_map(|statement| statement_columns(statement.name)));
        Self { graph: columns(OF_GRAPH), theory, method: columns(OF_METHOD) }
    }
}
