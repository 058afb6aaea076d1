//! Every quantity of the theory, defined once: its name, type, label and interval.

use crate::analysis::Analysis;
use crate::bounded::Bounded;
use crate::cell::Cell;
use crate::column::Column;
use crate::column::Depends::{Computation, Graph, Partition as Judged, Search};
use crate::column::Natural::{Magnitude, Score};
use crate::conductance::PhiStatus;
use crate::judge::{Claim, Judgement};
use crate::residual::BOUNDARY_TOLERANCE;
use graph::Partition;
use graph::scores::adjusted_rand_index;
use std::f64::consts::FRAC_PI_8;
use std::sync::LazyLock;

/// The quantity without which the judge decides nothing.
pub const SPECTRUM_CONVERGED: &str = "spectrum_converged";
/// The searches for `φ_G(k)` take conductances within a relative 1e-12 for equal.
const SEARCH_TOLERANCE: f64 = 2e-12;

/// What the ellipsoid method returned.
#[derive(Clone, Copy, Debug)]
pub struct Selection<'a> {
    /// The vertices on the ellipsoid's boundary.
    pub active_set: &'a [usize],
    /// `I`.
    pub selected: &'a [usize],
    /// The result of step 3.
    pub labels: &'a Partition,
    pub converged: bool,
}

/// All that the quantities are computed from.
#[derive(Clone, Copy, Debug)]
pub struct Evidence<'a> {
    pub analysis: &'a Analysis,
    pub selection: &'a Selection<'a>,
}

pub struct Quantity {
    pub column: Column,
    pub value: fn(&Analysis, &Evidence) -> Cell,
}

fn quantity(column: Column, value: fn(&Analysis, &Evidence) -> Cell) -> Quantity {
    Quantity { column, value }
}

/// A number of the judged partition.
fn of_partition(name: &str, symbol: &str) -> Column {
    Column::number(name).symbol(symbol).depends(Judged)
}

fn conductance(name: &str, symbol: &str) -> Column {
    Column::number(name).symbol(symbol).natural(Magnitude)
}

fn eigenvalue(name: &str, symbol: &str) -> Column {
    Column::number(name).symbol(symbol).depends(Graph)
}

/// In the order of their columns.
#[rustfmt::skip]
pub static QUANTITIES: LazyLock<Vec<Quantity>> = LazyLock::new(|| vec![
    quantity(Column::flag("converged").depends(Graph),
        |a, e| (a.converged && e.selection.converged).into()),
    quantity(Column::flag(SPECTRUM_CONVERGED).depends(Graph), |a, _| a.converged.into()),
    quantity(Column::flag("degenerate").depends(Graph), |a, _| a.degenerate.into()),
    quantity(eigenvalue("lambda_2", r"\lambda_2"), |a, _| a.lambdas[1].into()),
    quantity(eigenvalue("lambda_k", r"\lambda_k"), |a, _| a.lambdas[a.k() - 1].into()),
    quantity(eigenvalue("lambda_k_plus_1", r"\lambda_{k+1}"), |a, _| a.lambda_k_plus_1.into()),
    quantity(Column::number("lambda_k_plus_1_error").depends(Computation),
        |a, _| (a.lambda_k_plus_1.high - a.lambda_k_plus_1.value).into()),
    quantity(Column::number("lambda_k_plus_1_low").depends(Computation),
        |a, _| a.lambda_k_plus_1.low.into()),
    quantity(Column::text("lambda_proof").depends(Computation), |a, _| a.lambda_proof.name().into()),
    quantity(of_partition("xi_min", r"\xi_\min^Y"), |a, _| a.xi_min.into()),
    quantity(of_partition("theta_max", r"\theta_\max").natural(Score), |a, _| a.theta_max.into()),
    quantity(Column::flag("partition_optimal").symbol(r"\text{known to be optimal}").depends(Search),
        |a, _| a.conductance.partition_optimal.into()),
    quantity(of_partition("phi_partition", r"\phi").words("worst conductance").natural(Magnitude),
        |a, _| a.phi.into()),
    quantity(conductance("phi_lower", r"lower bound on $\phi_G(k)$").depends(Search),
        |a, _| Bounded::rounded(a.conductance.lower).into()),
    quantity(conductance("phi_upper", r"upper bound on $\phi_G(k)$").depends(Search),
        |a, _| Bounded::rounded(a.conductance.upper).into()),
    quantity(conductance("phi_optimum", r"\phi_G(k)").depends(Search), |a, _| {
        let least = Bounded::exact(a.conductance.upper).widened(SEARCH_TOLERANCE);
        (a.conductance.status != PhiStatus::Bracket).then_some(least).into()
    }),
    quantity(Column::text("phi_status").depends(Search),
        |a, _| a.conductance.status.name().into()),
    quantity(Column::text("phi_proof").depends(Search),
        |a, _| a.conductance.proof.name().into()),
    quantity(conductance("phi_spectral_lower", r"spectral bound on $\phi_G(k)$").depends(Graph),
        |a, _| a.conductance.spectral_lower.into()),
    quantity(of_partition("certificate_bound", ""),
        |a, _| a.conductance.certificate.volume_bound.into()),
    quantity(Column::number("majority_bound").depends(Search),
        |a, _| a.conductance.certificate.majority_bound.into()),
    quantity(Column::number("inside_gap").depends(Search),
        |a, _| a.conductance.certificate.inside_gap.into()),
    quantity(Column::number("residual_norm").symbol(r"\|R\|_2"), |a, _| a.residual.norm.into()),
    quantity(Column::number("structure_error"), |a, _| a.residual.structure_error.into()),
    quantity(Column::number("hub_residual").symbol(r"\|R_{I^*}\|_2"),
        |a, _| a.residual.hub_norm.into()),
    quantity(Column::number("vertexwise_residual").sensitive(), |a, _| a.residual.vertexwise.into()),
    quantity(Column::number("relative_residual"), |a, _| a.residual.relative.into()),
    quantity(of_partition("structure_bound", r"\phi/\lambda_{k+1}"),
        |a, _| a.structure_bound().into()),
    quantity(of_partition("theorem1_bound", r"\lambda_{k+1}(1-\theta_\max)^2(\xi_\min^Y)^2/(16k)")
        .words("Theorem 1’s bound"), |a, _| a.theorem1_bound().into()),
    quantity(of_partition("theorem2_bound", r"2\sqrt{k\phi/\lambda_{k+1}}")
        .words("Theorem 2’s bound"), |a, _| a.theorem2_bound().into()),
    quantity(of_partition("theorem3_bound", r"(1-\theta_\max)\xi_\min^Y/2")
        .words("Theorem 3’s bound"), |a, _| a.theorem3_bound().into()),
    quantity(of_partition("sharp1_bound", r"\lambda_{k+1}(1-\theta_\max)^2(\xi_\min^Y)^2/8"),
        |a, _| a.sharp1_bound().into()),
    quantity(of_partition("sharp2_bound", r"2\sqrt{\phi/\lambda_{k+1}}"),
        |a, _| a.sharp2_bound().into()),
    quantity(of_partition("sharp3_bound", r"(1-\theta_\max)\xi_\min^Y/\sqrt2"),
        |a, _| a.sharp3_bound().into()),
    quantity(of_partition("residual_bound", ""), |a, _| a.residual_bound().into()),
    quantity(of_partition("walk1_level", ""), |a, _| a.walk.hub_levels[0].into()),
    quantity(of_partition("walk2_level", ""), |a, _| a.walk.hub_levels[1].into()),
    quantity(of_partition("walk3_level", ""), |a, _| a.walk.hub_levels[2].into()),
    quantity(Column::number("hub_free_level").sensitive(), |a, _| a.hub_free_level.into()),
    quantity(of_partition("hub_free_phi_bound", ""), |a, _| a.hub_free_phi_bound.into()),
    quantity(of_partition("hub_free_walk_level", "").sensitive(),
        |a, _| a.walk.hub_free_level.into()),
    quantity(Column::flag("vertexwise_holds"),
        |a, _| is_below(a.residual.vertexwise, a.xi_min - a.residual.hub_norm)),
    quantity(Column::flag("whole_partition_holds"),
        |a, _| is_below(a.residual.relative, Bounded::rounded(FRAC_PI_8.sin()))),
    quantity(Column::number("recovery_margin"), |a, _| a.residual.margin.into()),
    quantity(Column::integer("active_points"),
        |_, e| e.of_method(e.selection.active_set.len() as f64)),
    quantity(Column::flag("active_is_i_star").symbol("active set is $I^*$"),
        |_, e| e.recovery_by(e.selection.active_set)),
    quantity(Column::flag("recovered").symbol("$I^*$ recovered"),
        |_, e| e.recovery_by(e.selection.selected)),
    quantity(Column::flag("one_per_cluster"),
        |a, e| Cell::flag(a.one_per_cluster(e.selection.selected), e.is_determined())),
    quantity(Column::flag("partition_recovered").symbol(r"\text{partition recovered}"),
        |a, e| Cell::flag(e.selection.labels.same_clusters(&a.partition), e.is_determined())),
    quantity(Column::number("ari").symbol(r"\text{ARI against the judged partition}").natural(Score),
        |a, e| e.of_method(adjusted_rand_index(e.selection.labels, &a.partition))),
]);

fn is_below(left: Bounded, right: Bounded) -> Cell {
    Cell::flag(left.value < right.value, left.high < right.low || left.low >= right.high)
}

impl Evidence<'_> {
    /// The quantity of this name, or null.
    pub fn cell(&self, name: &str) -> Cell {
        let own = QUANTITIES.iter().find(|quantity| quantity.column.name == name);
        match (own, name) {
            (Some(quantity), _) => (quantity.value)(self.analysis, self),
            (None, "k") => self.analysis.k().into(),
            _ => Cell::Null,
        }
    }

    pub fn judge(&self, claim: &Claim) -> Judgement {
        claim.judge(&|part| part.evaluate(&|name| self.cell(name)), self.analysis.converged)
    }

    /// Whether the method's output follows from the graph: its solver converged on a unique `F`.
    fn is_determined(&self) -> bool {
        self.selection.converged && !self.analysis.degenerate
    }

    /// A number that follows from the method's output.
    pub fn of_method(&self, number: f64) -> Cell {
        match number.fract() == 0.0 {
            _ if !self.is_determined() => Bounded::unbounded(number),
            true => Bounded::exact(number),
            false => Bounded::rounded(number),
        }
        .into()
    }

    fn recovery_by(&self, vertices: &[usize]) -> Cell {
        let is_on_the_edge = |margin: Bounded| {
            margin.low <= BOUNDARY_TOLERANCE && margin.high >= -BOUNDARY_TOLERANCE
        };
        let is_clear = !self.analysis.residual.margin.is_some_and(is_on_the_edge);
        Cell::flag(self.analysis.recovers(vertices), self.is_determined() && is_clear)
    }
}
