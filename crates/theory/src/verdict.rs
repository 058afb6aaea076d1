//! What a statement can come to on one graph.

use serde::{Deserialize, Serialize};

/// The order of the variants is part of the store's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// The premise and the conclusion are true, whatever the numerical errors.
    Holds,
    /// The premise is false, or the bound says nothing.
    Vacuous,
    /// Numerical error could change the answer, or a solver did not converge.
    Undecided,
    /// The premise is true and the conclusion false, whatever the numerical errors.
    Violated,
}

impl Verdict {
    pub const ALL: [Self; 4] = [Self::Holds, Self::Vacuous, Self::Undecided, Self::Violated];

    pub fn name(self) -> &'static str {
        ["holds", "vacuous", "undecided", "violated"][self as usize]
    }
}
