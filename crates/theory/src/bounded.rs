//! Numbers that carry their numerical error.

use std::ops::{Div, Mul, Sub};

/// The relative error allowed for a sum of weights and a few operations on it.
const ROUNDING: f64 = 1e-13;

/// A computed `value`, whose true counterpart lies in `low..=high`.
#[derive(Clone, Copy, Debug, PartialEq)]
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

    /// A quantity that cannot be negative, and has only rounding errors.
    pub fn rounded(value: f64) -> Self {
        Self::within(value, ROUNDING * value)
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

impl Sub for Bounded {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self {
            value: self.value - other.value,
            low: self.low - other.high,
            high: self.high - other.low,
        }
    }
}

/// For factors that are not negative.
impl Mul for Bounded {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self {
            value: self.value * other.value,
            low: self.low * other.low,
            high: self.high * other.high,
        }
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
