//! The statements that are checked. Columns, verdicts, report lines and curves follow from these.

use crate::analysis::Analysis;
use crate::expression::Expression;
use crate::judge::{Claim, Judgement, Origin};
use crate::quantities::{Evidence, Selection};
use std::f64::consts::FRAC_1_SQRT_2;

/// Conditions over the names of quantities, as a conjecture has them. An empty one is true.
#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub name: &'static str,
    /// Its name in a figure, if that is not `name`.
    pub title: &'static str,
    pub origin: Origin,
    /// Whether reports and standard figures lead with it: the paper's theorems and our strongest.
    pub leads: bool,
    /// The factor on its right side that a sharper proof would change.
    pub constant: f64,
    /// What it says, for people, if that is not its conditions.
    pub text: &'static str,
    /// When it says anything at all. This has no part in the ratio.
    pub given: &'static str,
    pub premise: &'static str,
    pub conclusion: &'static str,
}

const OURS: Statement =
    Statement { origin: Origin::Ours, given: "lambda_k_plus_1 > 0", ..Statement::CONJECTURE };
const PAPER: Statement = Statement { origin: Origin::Paper, leads: true, ..OURS };

pub static STATEMENTS: [Statement; 17] = [
    Statement {
        name: "structure",
        text: "max ‖ḡ − FFᵀḡ‖² ≤ φ/λ(k+1)",
        given: "structure_bound < 1",
        conclusion: "structure_error <= structure_bound",
        leads: false,
        ..PAPER
    },
    Statement {
        name: "theorem1",
        constant: 1.0 / 16.0,
        title: "Theorem 1",
        text: "φ < λ(k+1)(1 − θ)²ξ²/16k gives I = I*",
        premise: "phi_partition < theorem1_bound",
        conclusion: "recovered",
        ..PAPER
    },
    Statement {
        name: "theorem2",
        constant: 2.0,
        title: "Theorem 2",
        text: "‖R‖ ≤ 2√(kφ/λ(k+1))",
        given: "theorem2_bound < sqrt(2)",
        conclusion: "residual_norm <= theorem2_bound",
        ..PAPER
    },
    Statement {
        name: "theorem3",
        constant: 0.5,
        title: "Theorem 3",
        text: "‖R‖ < (1 − θ)ξ/2 makes the active set I*",
        premise: "residual_norm < theorem3_bound",
        conclusion: "active_is_i_star",
        ..PAPER
    },
    Statement {
        name: "sharp1",
        constant: 1.0 / 8.0,
        text: "φ < λ(k+1)(1 − θ)²ξ²/8 gives I = I*",
        premise: "phi_partition < sharp1_bound",
        conclusion: "recovered",
        ..OURS
    },
    Statement {
        name: "sharp2",
        constant: 2.0,
        text: "‖R‖ ≤ 2√(φ/λ(k+1))",
        given: "sharp2_bound < sqrt(2)",
        conclusion: "residual_norm <= sharp2_bound",
        ..OURS
    },
    Statement {
        name: "sharp3",
        constant: FRAC_1_SQRT_2,
        text: "‖R‖ < (1 − θ)ξ/√2 makes the active set I*",
        premise: "residual_norm < sharp3_bound",
        conclusion: "active_is_i_star",
        ..OURS
    },
    Statement {
        name: "davis_kahan",
        title: "Davis–Kahan",
        text: "‖R‖ ≤ residual_bound",
        given: "residual_bound < sqrt(2)",
        conclusion: "residual_norm <= residual_bound",
        ..OURS
    },
    Statement {
        name: "residual",
        constant: FRAC_1_SQRT_2,
        text: "residual_bound < (1 − θ)ξ/√2 gives I = I*",
        premise: "residual_bound < sharp3_bound",
        conclusion: "recovered",
        ..OURS
    },
    Statement {
        name: "vertexwise",
        text: "max ‖rⱼ − θⱼr(hub)‖/(1 − θⱼ) < ξ − ‖R(I*)‖ makes the active set I*",
        premise: "vertexwise_residual < xi_min - hub_residual",
        conclusion: "active_is_i_star",
        leads: true,
        ..OURS
    },
    Statement {
        name: "whole_partition",
        text: "max ‖rⱼ‖/√(dⱼ/μ) < sin(π/8), with I one per cluster, gives the partition",
        given: "lambda_k_plus_1 > 0 and one_per_cluster",
        premise: "relative_residual < sin(pi / 8)",
        conclusion: "partition_recovered",
        ..OURS
    },
    Statement {
        name: "walk1",
        text: "max ‖xⱼ‖ + its error < 1 after one step of the walk makes the active set I*",
        premise: "walk1_level < 1",
        conclusion: "active_is_i_star",
        ..OURS
    },
    Statement {
        name: "walk2",
        text: "max ‖xⱼ‖ + its error < 1 after two steps of the walk makes the active set I*",
        premise: "walk2_level < 1",
        conclusion: "active_is_i_star",
        ..OURS
    },
    Statement {
        name: "walk3",
        text: "max ‖xⱼ‖ + its error < 1 after three steps of the walk makes the active set I*",
        premise: "walk3_level < 1",
        conclusion: "active_is_i_star",
        leads: true,
        ..OURS
    },
    Statement {
        name: "hub_free",
        text: "narrow cones around the clusters' points give the partition",
        premise: "hub_free_level < 1",
        conclusion: "partition_recovered",
        leads: true,
        ..OURS
    },
    Statement {
        name: "hub_free_phi",
        text: "φ < λ(k+1)ε²(4 − ε²)/8, ε = min(ξ/(3 + 2√k), √(dⱼ/μ) sin(π/8)), gives the partition",
        premise: "phi_partition < hub_free_phi_bound",
        conclusion: "partition_recovered",
        ..OURS
    },
    Statement {
        name: "hub_free_walk",
        text: "narrow cones after three steps of the walk give the partition",
        premise: "hub_free_walk_level < 1",
        conclusion: "partition_recovered",
        leads: true,
        ..OURS
    },
];

/// The statement of this name.
pub fn statement(name: &str) -> Option<&'static Statement> {
    STATEMENTS.iter().find(|statement| statement.name == name)
}

impl Statement {
    /// The defaults for a statement of your own, which needs a name and a conclusion.
    pub const CONJECTURE: Self = Self {
        name: "",
        title: "",
        origin: Origin::Conjecture,
        leads: false,
        constant: 1.0,
        text: "",
        given: "",
        premise: "",
        conclusion: "",
    };

    /// # Errors
    /// If one of its conditions is no expression.
    pub fn claim(&self) -> Result<Claim, String> {
        let parse = |text: &str| (!text.is_empty()).then(|| Expression::parse(text)).transpose();
        let or = |text: &str, default: String| if text.is_empty() { default } else { text.into() };
        Ok(Claim {
            name: self.name.into(),
            title: or(self.title, self.name.into()),
            origin: self.origin,
            leads: self.leads,
            constant: self.constant,
            text: or(self.text, Claim::spelled(self.premise, self.conclusion)),
            given: parse(self.given)?,
            premise: parse(self.premise)?,
            conclusion: Expression::parse(self.conclusion)?,
        })
    }

    /// Judges it on one graph, over the built-in quantities.
    ///
    /// # Panics
    /// If one of its conditions is no expression.
    pub fn judge(&self, analysis: &Analysis, selection: &Selection) -> Judgement {
        Evidence { analysis, selection }.judge(&self.claim().expect("a statement"))
    }
}
