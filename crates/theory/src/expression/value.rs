//! What an expression comes to: a number with its error, and how certainly it is true.

use crate::bounded::Bounded;
use crate::cell::Cell;

/// Sides whose intervals overlap count as equal if both lie within this relative distance.
const EQUALITY: f64 = 1e-6;

/// From false to true, so that `and` is the least of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    False,
    /// False if sides that are equal within their errors are equal.
    TiedFalse,
    Unknown,
    /// True if sides that are equal within their errors are equal.
    TiedTrue,
    True,
}

/// An inequality, with the side that should be smaller on the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sides {
    pub left: Bounded,
    pub right: Bounded,
    pub strict: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    /// Its value is NaN if a number that it needs is missing. A condition is 1 or 0.
    pub number: Bounded,
    pub truth: Truth,
    /// Of a condition's inequality that is nearest to failing.
    pub sides: Option<Sides>,
}

impl Sides {
    fn hold_as_computed(&self) -> bool {
        self.left.value < self.right.value || !self.strict && self.left.value == self.right.value
    }

    /// Left over right, which is never below 1 if the inequality fails. Where signs leave the quotient
    /// without meaning, it is infinite for a failure and otherwise 0 or missing.
    pub fn ratio(&self) -> Option<f64> {
        let (left, right) = (self.left.value, self.right.value);
        match left / right {
            _ if left.is_nan() || right.is_nan() => None,
            ratio if right > 0.0 && !ratio.is_nan() => Some(ratio.max(0.0)),
            _ => (!self.hold_as_computed()).then_some(f64::INFINITY),
        }
    }

    fn truth(&self) -> Truth {
        let Self { left, right, strict } = *self;
        let spread = left.high.max(right.high) - left.low.min(right.low);
        let is_tie = spread <= EQUALITY * left.value.abs().min(right.value.abs());
        match strict {
            _ if left.value.is_nan() || right.value.is_nan() => Truth::Unknown,
            _ if left.high < right.low || !strict && left.high == right.low => Truth::True,
            _ if left.low > right.high || strict && left.low == right.high => Truth::False,
            true if is_tie && spread.is_finite() => Truth::TiedFalse,
            false if is_tie && spread.is_finite() => Truth::TiedTrue,
            _ => Truth::Unknown,
        }
    }
}

impl Value {
    pub const MISSING: Self = Self {
        number: Bounded { value: f64::NAN, low: f64::NEG_INFINITY, high: f64::INFINITY },
        truth: Truth::Unknown,
        sides: None,
    };

    /// A condition of this truth, which was `computed` to be true or false.
    pub fn condition(truth: Truth, computed: bool) -> Self {
        let number = match truth {
            Truth::Unknown => Bounded { value: f64::from(u8::from(computed)), low: 0.0, high: 1.0 },
            known => Bounded::exact(f64::from(u8::from(known > Truth::Unknown))),
        };
        Self { number, truth, sides: None }
    }

    pub fn is_missing(&self) -> bool {
        self.number.value.is_nan()
    }

    /// Whether it is true for the values as they were computed.
    pub fn as_computed(&self) -> bool {
        self.number.value != 0.0 && !self.is_missing()
    }

    /// As a table keeps it.
    pub fn cell(&self, is_condition: bool) -> Cell {
        match is_condition && !self.is_missing() {
            true => Cell::flag(self.as_computed(), self.truth != Truth::Unknown),
            false => self.number.into(),
        }
    }

    pub(super) fn less(self, other: Self, strict: bool) -> Self {
        if self.is_missing() || other.is_missing() {
            return Self::MISSING;
        }
        let sides = Sides { left: self.number, right: other.number, strict };
        Self { sides: Some(sides), ..Self::condition(sides.truth(), sides.hold_as_computed()) }
    }

    pub(super) fn equal(self, other: Self) -> Self {
        Self { sides: None, ..self.less(other, false).and(other.less(self, false)) }
    }

    pub(super) fn not(self) -> Self {
        use Truth::*;
        if self.is_missing() {
            return self;
        }
        let truth = [True, TiedTrue, Unknown, TiedFalse, False][self.truth as usize];
        let swap = |s: Sides| Sides { left: s.right, right: s.left, strict: !s.strict };
        Self { sides: self.sides.map(swap), ..Self::condition(truth, !self.as_computed()) }
    }

    pub(crate) fn and(self, other: Self) -> Self {
        let truth = self.truth.min(other.truth);
        if truth >= Truth::Unknown && (self.is_missing() || other.is_missing()) {
            return Self::MISSING;
        }
        let sides = match (self.sides, other.sides) {
            (Some(a), Some(b)) => Some(if a.ratio() >= b.ratio() { a } else { b }),
            (Some(only), None) => Some(other.blocking(only)),
            (None, Some(only)) => Some(self.blocking(only)),
            (None, None) => None,
        };
        Self { sides, ..Self::condition(truth, self.as_computed() && other.as_computed()) }
    }

    pub(super) fn or(self, other: Self) -> Self {
        self.not().and(other.not()).not()
    }

    /// No constant in `sides` makes up for this part of an `and`, if it is plainly false.
    fn blocking(self, sides: Sides) -> Sides {
        let [left, right] = [f64::INFINITY, 1.0].map(Bounded::exact);
        if self.as_computed() { sides } else { Sides { left, right, strict: true } }
    }
}

/// A number is true unless it is 0.
impl From<Bounded> for Value {
    fn from(number: Bounded) -> Self {
        let truth = match number {
            _ if number.value.is_nan() => return Self::MISSING,
            _ if !number.contains(0.0) => Truth::True,
            _ if number.width() == 0.0 => Truth::False,
            _ => Truth::Unknown,
        };
        Self { number, truth, sides: None }
    }
}

impl From<&Cell> for Value {
    fn from(cell: &Cell) -> Self {
        match cell {
            Cell::Interval(number) => (*number).into(),
            Cell::Doubtful(flag) => Self::condition(Truth::Unknown, *flag),
            other => other.number().map_or(Self::MISSING, |number| Bounded::exact(number).into()),
        }
    }
}
