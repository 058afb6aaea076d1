//! Numbers that carry their numerical error.

use serde::{Deserialize, Serialize};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// The relative error allowed for a sum of weights and a few operations on it.
const ROUNDING: f64 = 1e-13;

/// A computed `value`, whose true counterpart lies in `low..=high`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounded {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Bounded {
    pub fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// A quantity that cannot be negative, within `value ± error`.
    pub fn within(value: f64, error: f64) -> Self {
        Self { value, low: (value - error).max(0.0), high: value + error }
    }

    /// A quantity that has only rounding errors.
    pub fn rounded(value: f64) -> Self {
        Self::exact(value).widened(ROUNDING)
    }

    /// A computed value of which nothing is known.
    pub fn unbounded(value: f64) -> Self {
        Self { value, low: f64::NEG_INFINITY, high: f64::INFINITY }
    }

    /// With each end moved outward by this share of itself.
    pub fn widened(self, share: f64) -> Self {
        Self {
            value: self.value,
            low: self.low * (1.0 - share * self.low.signum()),
            high: self.high * (1.0 + share * self.high.signum()),
        }
    }

    /// The least interval that holds these ends. An undefined one, such as `∞ − ∞`, could be anything.
    pub(crate) fn hull(value: f64, ends: &[f64]) -> Self {
        if ends.iter().any(|end| end.is_nan()) {
            return Self::unbounded(value);
        }
        let (low, high) = ends.iter().fold((value, value), |(l, h), &end| (l.min(end), h.max(end)));
        Self { value, low, high }
    }

    pub(crate) fn contains(self, number: f64) -> bool {
        self.low <= number && number <= self.high
    }

    /// The image under a function that does not decrease.
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { value: rising(self.value), low: rising(self.low), high: rising(self.high) }
    }

    pub fn sqrt(self) -> Self {
        self.map(f64::sqrt)
    }

    pub fn min(self, other: Self) -> Self {
        Self {
            value: self.value.min(other.value),
            low: self.low.min(other.low),
            high: self.high.min(other.high),
        }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            value: self.value.max(other.value),
            low: self.low.max(other.low),
            high: self.high.max(other.high),
        }
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }
}

impl Neg for Bounded {
    type Output = Self;
    fn neg(self) -> Self {
        Self { value: -self.value, low: -self.high, high: -self.low }
    }
}

impl Add for Bounded {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::hull(self.value + other.value, &[self.low + other.low, self.high + other.high])
    }
}

impl Sub for Bounded {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Bounded {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        // An infinite end stands for a large number, whose product with 0 is 0.
        let times = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let ends = [self.low, self.high].map(|a| [other.low, other.high].map(|b| times(a, b)));
        Self::hull(self.value * other.value, ends.as_flattened())
    }
}

/// For a factor that is not negative.
impl Mul<f64> for Bounded {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        self.map(|x| x * factor)
    }
}

/// For a numerator that is not negative. A denominator that is not positive gives infinity.
impl Div for Bounded {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        Self {
            value: quotient(self.value, other.value),
            low: quotient(self.low, other.high),
            high: quotient(self.high, other.low),
        }
    }
}

pub(crate) fn quotient(numerator: f64, denominator: f64) -> f64 {
    if denominator > 0.0 { numerator / denominator } else { f64::INFINITY }
}
