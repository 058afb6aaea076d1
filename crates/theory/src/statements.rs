//! The statements that are checked. Columns, verdicts, report lines and curves follow from these.

use crate::{Claim, Origin, Sides, Statement};
use std::f64::consts::{FRAC_PI_8, SQRT_2};

pub static STATEMENTS: [Statement; 11] = [
    Statement {
        name: "structure",
        origin: Origin::Paper,
        text: "max ‖ḡ − FFᵀḡ‖² ≤ φ/λ(k+1)",
        sides: |a| Sides { left: a.residual.structure_error, right: a.structure_bound() },
        claim: Claim::AtMost { always: 1.0 },
    },
    Statement {
        name: "theorem1",
        origin: Origin::Paper,
        text: "φ < λ(k+1)(1 − θ)²ξ²/16k gives I = I*",
        sides: |a| Sides { left: a.phi, right: a.theorem1_bound() },
        claim: Claim::SelectsHubs,
    },
    Statement {
        name: "theorem2",
        origin: Origin::Paper,
        text: "‖R‖ ≤ 2√(kφ/λ(k+1))",
        sides: |a| Sides { left: a.residual.norm, right: a.theorem2_bound() },
        claim: Claim::AtMost { always: SQRT_2 },
    },
    Statement {
        name: "theorem3",
        origin: Origin::Paper,
        text: "‖R‖ < (1 − θ)ξ/2 makes the active set I*",
        sides: |a| Sides { left: a.residual.norm, right: a.theorem3_bound() },
        claim: Claim::TouchesHubs,
    },
    Statement {
        name: "sharp1",
        origin: Origin::Ours,
        text: "φ < λ(k+1)(1 − θ)²ξ²/8 gives I = I*",
        sides: |a| Sides { left: a.phi, right: a.sharp1_bound() },
        claim: Claim::SelectsHubs,
    },
    Statement {
        name: "sharp2",
        origin: Origin::Ours,
        text: "‖R‖ ≤ 2√(φ/λ(k+1))",
        sides: |a| Sides { left: a.residual.norm, right: a.sharp2_bound() },
        claim: Claim::AtMost { always: SQRT_2 },
    },
    Statement {
        name: "sharp3",
        origin: Origin::Ours,
        text: "‖R‖ < (1 − θ)ξ/√2 makes the active set I*",
        sides: |a| Sides { left: a.residual.norm, right: a.sharp3_bound() },
        claim: Claim::TouchesHubs,
    },
    Statement {
        name: "davis_kahan",
        origin: Origin::Ours,
        text: "‖R‖ ≤ residual_bound",
        sides: |a| Sides { left: a.residual.norm, right: a.residual_bound() },
        claim: Claim::AtMost { always: SQRT_2 },
    },
    Statement {
        name: "residual",
        origin: Origin::Ours,
        text: "residual_bound < (1 − θ)ξ/√2 gives I = I*",
        sides: |a| Sides { left: a.residual_bound(), right: a.sharp3_bound() },
        claim: Claim::SelectsHubs,
    },
    Statement {
        name: "vertexwise",
        origin: Origin::Ours,
        text: "max ‖rⱼ − θⱼr(hub)‖/(1 − θⱼ) < ξ − ‖R(I*)‖ makes the active set I*",
        sides: |a| Sides { left: a.residual.vertexwise, right: a.xi_min - a.residual.hub_norm },
        claim: Claim::TouchesHubs,
    },
    Statement {
        name: "whole_partition",
        origin: Origin::Ours,
        text: "max ‖rⱼ‖/√(dⱼ/μ) < sin(π/8), with I one per cluster, gives the partition",
        sides: |a| Sides {
            left: a.residual.relative,
            right: crate::Bounded::rounded(FRAC_PI_8.sin()),
        },
        claim: Claim::ReturnsPartition,
    },
];

/// The statement of this name.
pub fn statement(name: &str) -> Option<&'static Statement> {
    STATEMENTS.iter().find(|statement| statement.name == name)
}
