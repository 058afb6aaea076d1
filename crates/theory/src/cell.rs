//! One value of a quantity. Both enums are part of the store's format: add variants at the end.

use crate::bounded::Bounded;
use crate::verdict::Verdict;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    #[default]
    Null,
    Flag(bool),
    Integer(i64),
    /// A number without error, such as a parameter.
    Number(f64),
    Text(String),
    Interval(Bounded),
    /// A flag as it was computed, which numerical error could change.
    Doubtful(bool),
    Verdict(Verdict),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Flag,
    Integer,
    Number,
    Text,
}

impl Cell {
    /// `flag`, which is doubtful unless it is `certain`.
    pub fn flag(flag: bool, certain: bool) -> Self {
        if certain { Self::Flag(flag) } else { Self::Doubtful(flag) }
    }

    /// The value as it was computed. A flag counts as 0 or 1.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Flag(flag) | Self::Doubtful(flag) => Some(f64::from(u8::from(flag))),
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(value) | Self::Interval(Bounded { value, .. }) => Some(value),
            Self::Null | Self::Text(_) | Self::Verdict(_) => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Verdict(verdict) => Some(verdict.name()),
            _ => None,
        }
    }

    /// Whether it is a flag that was computed to be true.
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Flag(true) | Self::Doubtful(true))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Flag(flag) | Self::Doubtful(flag) => flag.fmt(out),
            Self::Integer(integer) => integer.fmt(out),
            Self::Number(value) | Self::Interval(Bounded { value, .. }) => {
                out.write_str(&shortest(*value))
            }
            Self::Text(text) => text.fmt(out),
            Self::Verdict(verdict) => verdict.name().fmt(out),
        }
    }
}

/// The fewest digits that read back as `number`, with an exponent below 1e-4 and from 1e16 on.
/// Trials' ids are hashes of this text.
fn shortest(number: f64) -> String {
    let is_plain = number == 0.0 || !number.is_finite() || (1e-4..1e16).contains(&number.abs());
    if is_plain { number.to_string() } else { format!("{number:e}") }
}

impl From<bool> for Cell {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Integer(count as i64)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        if number.is_nan() { Self::Null } else { Self::Number(number) }
    }
}

impl From<Bounded> for Cell {
    fn from(number: Bounded) -> Self {
        if number.value.is_nan() { Self::Null } else { Self::Interval(number) }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
