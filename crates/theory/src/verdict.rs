//! How a statement is judged.

use crate::bounded::quotient;
use crate::{Analysis, Bounded};
use graph::Partition;

/// A point counts as on the ellipsoid within this of it, so a smaller margin decides nothing.
const BOUNDARY_TOLERANCE: f64 = 1e-8;
/// Sides that overlap count as equal only if they are known to within this.
const EQUALITY_TOLERANCE: f64 = 1e-5;
/// A bound's ratio is given only if its left side is known to this share of its right side.
const RATIO_TOLERANCE: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    /// The premise is false, `λₖ₊₁ = 0`, or the bound says nothing.
    Vacuous,
    /// Numerical error could change the answer, or a solver did not converge.
    Undecided,
    /// The conclusion is false beyond numerical error.
    Violated,
}

impl Verdict {
    pub const ALL: [Self; 4] = [Self::Holds, Self::Vacuous, Self::Undecided, Self::Violated];

    pub fn name(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Vacuous => "vacuous",
            Self::Undecided => "undecided",
            Self::Violated => "violated",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// In Mizutani's paper.
    Paper,
    /// Derived in this project.
    Ours,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::Ours => "ours",
        }
    }
}

/// The two sides of an inequality.
#[derive(Clone, Copy, Debug)]
pub struct Sides {
    pub left: Bounded,
    pub right: Bounded,
}

/// What a statement says of its two sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    /// `left ≤ right`, with no premise. The left side is `always` at most this much anyway.
    AtMost { always: f64 },
    /// `left < right` gives `I = I*`.
    SelectsHubs,
    /// `left < right` makes the active set, before SPA, `I*`.
    TouchesHubs,
    /// `left < right`, with one vertex of each cluster in `I`, makes step 3 return the partition.
    ReturnsPartition,
}

impl Claim {
    /// Whether its premise guarantees that `I*` is recovered.
    pub fn recovers_hubs(&self) -> bool {
        matches!(self, Self::SelectsHubs | Self::TouchesHubs)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub name: &'static str,
    pub origin: Origin,
    pub text: &'static str,
    pub sides: fn(&Analysis) -> Sides,
    pub claim: Claim,
}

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

#[derive(Clone, Copy, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    pub sides: Sides,
    /// Whether the premise is true beyond numerical error; for a bound, whether it says something.
    pub applies: bool,
    /// Left side over right side: infinite for a premise whose right side is not positive, and
    /// `None` for a bound so small that the ratio would be numerical noise.
    pub ratio: Option<f64>,
}

impl Statement {
    pub fn judge(&self, analysis: &Analysis, selection: &Selection) -> Judgement {
        let sides @ Sides { left, right } = (self.sides)(analysis);
        let premise = match self.claim {
            _ if analysis.lambda_k_plus_1.high == 0.0 => Some(false),
            Claim::AtMost { always } => Some(right.value < always * (1.0 - 1e-12)),
            Claim::ReturnsPartition if !analysis.one_per_cluster(selection.selected) => Some(false),
            _ if left.low >= right.high => Some(false),
            _ => (left.high < right.low).then_some(true),
        };
        let verdict = match (premise, self.conclusion(sides, analysis, selection)) {
            (Some(false), _) => Verdict::Vacuous,
            (None, _) | (_, None) => Verdict::Undecided,
            (_, Some(true)) => Verdict::Holds,
            (_, Some(false)) => Verdict::Violated,
        };
        let noisy = matches!(self.claim, Claim::AtMost { .. })
            && left.width() > RATIO_TOLERANCE * right.value;
        let ratio = (!noisy).then(|| quotient(left.value, right.value));
        Judgement { verdict, sides, applies: premise == Some(true), ratio }
    }

    /// `None` if it cannot be told.
    fn conclusion(
        &self,
        Sides { left, right }: Sides,
        analysis: &Analysis,
        selection: &Selection,
    ) -> Option<bool> {
        let on_the_edge = |margin: Bounded| {
            margin.low <= BOUNDARY_TOLERANCE && margin.high >= -BOUNDARY_TOLERANCE
        };
        match self.claim {
            _ if !analysis.converged => None,
            Claim::AtMost { .. } if left.low > right.high => Some(false),
            Claim::AtMost { .. } => (left.value <= right.value
                || left.width() + right.width() <= EQUALITY_TOLERANCE)
                .then_some(true),
            _ if !selection.converged => None,
            Claim::ReturnsPartition => Some(selection.labels.same_clusters(&analysis.partition)),
            _ if analysis.residual.margin.is_some_and(on_the_edge) => None,
            Claim::SelectsHubs => Some(analysis.recovers(selection.selected)),
            Claim::TouchesHubs => Some(analysis.recovers(selection.active_set)),
        }
    }
}
