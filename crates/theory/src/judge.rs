//! The one judge of statements, conjectures, ladders and searches.

use crate::cell::Cell;
use crate::column::{Column, Natural, Role};
use crate::expression::{Expression, Sides, Truth, Value};
use crate::verdict::Verdict;

/// A bound's ratio is given only if its left side is known to this share of its right side.
const RATIO_TOLERANCE: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// In Mizutani's paper.
    Paper,
    /// Proved in this project.
    Ours,
    /// A user's own. Refuting it is a result, not a fault.
    Conjecture,
}

impl Origin {
    pub fn name(self) -> &'static str {
        ["paper", "ours", "conjecture"][self as usize]
    }
}

/// A statement or a conjecture, ready to be judged.
#[derive(Clone, Debug)]
pub struct Claim {
    pub name: String,
    /// Its name in a figure.
    pub title: String,
    pub origin: Origin,
    /// Whether reports and standard figures lead with it.
    pub leads: bool,
    /// The factor on its right side that a sharper proof would change.
    pub constant: f64,
    /// What it says, for people.
    pub text: String,
    /// A part of the premise that has no constant to improve, and so no part in the ratio.
    pub given: Option<Expression>,
    pub premise: Option<Expression>,
    pub conclusion: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Whether the whole premise is true beyond numerical error; `None` if that cannot be told.
    pub premise: Option<bool>,
    /// Of a bound's conclusion, or else of the premise.
    pub sides: Option<Sides>,
    /// Left side over right side, unless that would be numerical noise.
    pub ratio: Option<f64>,
    /// Whether the conclusion is true; `None` if that cannot be told.
    pub conclusion: Option<bool>,
    /// Whether all that is given is true and the conclusion is false. Only the premise then keeps
    /// the claim from being violated, so its constant cannot grow by more than the ratio.
    pub conclusion_fails: bool,
}

impl Judgement {
    pub fn applies(&self) -> bool {
        self.premise == Some(true)
    }

    /// In the order of [`Claim::columns`].
    pub fn cells(&self) -> [Cell; 3] {
        let applies = Cell::flag(self.applies(), self.premise.is_some());
        [Cell::Verdict(self.verdict), applies, self.ratio.into()]
    }
}

impl Claim {
    pub fn conjecture(
        name: &str,
        text: String,
        premise: Option<Expression>,
        conclusion: Expression,
    ) -> Self {
        let (name, title, origin) = (name.into(), name.into(), Origin::Conjecture);
        Self {
            name,
            title,
            origin,
            leads: false,
            constant: 1.0,
            text,
            given: None,
            premise,
            conclusion,
        }
    }

    /// The text of a claim with these conditions, of which the premise may be empty.
    pub fn spelled(premise: &str, conclusion: &str) -> String {
        if premise.is_empty() { conclusion.into() } else { format!("{premise} gives {conclusion}") }
    }

    /// Its place in a report: by origin, and within each those that lead first.
    pub fn rank(&self) -> (u8, bool) {
        (self.origin as u8, !self.leads)
    }

    /// Whether its ratio is that of its conclusion. Otherwise it is that of its premise.
    pub fn is_bound(&self) -> bool {
        self.premise.is_none() || self.conclusion.has_inequality()
    }

    /// The same claim over other expressions, such as bound ones.
    pub fn map(&self, mut change: impl FnMut(&Expression) -> Expression) -> Self {
        Self {
            given: self.given.as_ref().map(&mut change),
            premise: self.premise.as_ref().map(&mut change),
            conclusion: change(&self.conclusion),
            ..self.clone()
        }
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.given.iter().chain(&self.premise).chain([&self.conclusion])
    }

    /// Its verdict, whether it applies, and its ratio.
    pub fn columns(&self) -> [Column; 3] {
        let name = &self.name;
        let role = if self.is_bound() { Role::BoundRatio } else { Role::PremiseRatio };
        let ratio = Column::number(format!("{name}_ratio")).natural(Natural::Magnitude);
        [
            Column::text(name).role(Role::Verdict),
            Column::flag(format!("{name}_premise")).role(Role::Premise(name.clone())),
            ratio.role(role(name.clone())),
        ]
    }

    /// Judges it on the values that `evaluate` gives. Nothing is decided unless the eigensolver
    /// `converged`. Sides that are equal within their errors count as equal, but refute nothing.
    pub fn judge(&self, evaluate: &dyn Fn(&Expression) -> Value, converged: bool) -> Judgement {
        let or_true = |part: &Option<Expression>| {
            part.as_ref().map_or(Value::condition(Truth::True, true), evaluate)
        };
        let (given, premise) = (or_true(&self.given), or_true(&self.premise));
        let conclusion = evaluate(&self.conclusion);
        let whole = if converged { given.truth.min(premise.truth) } else { Truth::Unknown };
        let verdict = match (whole, conclusion.truth) {
            (Truth::False | Truth::TiedFalse, _) => Verdict::Vacuous,
            (Truth::True | Truth::TiedTrue, Truth::True | Truth::TiedTrue) => Verdict::Holds,
            (Truth::True, Truth::False) => Verdict::Violated,
            _ => Verdict::Undecided,
        };
        let sides = if self.is_bound() { conclusion.sides } else { premise.sides };
        let is_telling = |sides: &Sides| {
            let is_sharp = sides.left.width() <= RATIO_TOLERANCE * sides.right.value;
            let is_met = premise.truth > Truth::Unknown;
            !self.is_bound() || is_met && (is_sharp || conclusion.truth == Truth::False)
        };
        Judgement {
            verdict,
            premise: (whole != Truth::Unknown).then_some(whole > Truth::Unknown),
            conclusion: (converged && conclusion.truth != Truth::Unknown)
                .then_some(conclusion.truth > Truth::Unknown),
            sides,
            ratio: sides.filter(is_telling).and_then(|sides| sides.ratio()),
            conclusion_fails: converged
                && given.truth == Truth::True
                && conclusion.truth == Truth::False,
        }
    }
}
