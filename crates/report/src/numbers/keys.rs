//! The values that keys of figures and tables take, and their checks.

use plot::Text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The stems of the runner's other files.
const RESERVED: [&str; 9] = [
    "trials", "methods", "summary", "timings", "ladder", "verdicts", "searches", "manifest",
    "readme",
];

/// What is wrong with a key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}`: {message}")]
pub struct SpecError {
    pub key: String,
    pub message: String,
}

impl From<SpecError> for String {
    fn from(error: SpecError) -> Self {
        error.to_string()
    }
}

/// Blames a key for a message.
pub fn at(key: &str) -> impl Fn(String) -> SpecError {
    move |message| SpecError { key: key.into(), message }
}

pub fn require(holds: bool, key: &str, message: impl Into<String>) -> Result<(), SpecError> {
    if holds { Ok(()) } else { Err(at(key)(message.into())) }
}

pub fn within(
    key: &str,
    value: Option<f64>,
    range: RangeInclusive<f64>,
    unit: &str,
) -> Result<(), SpecError> {
    let message = format!("it must be from {} to {}{unit}", range.start(), range.end());
    require(value.is_none_or(|value| range.contains(&value)), key, message)
}

/// The stem of some files.
pub fn check_name(name: &str) -> Result<(), SpecError> {
    let plain = name.starts_with(char::is_alphanumeric)
        && name.len() <= 240
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    let rule =
        "a name starts with a letter or digit and has only those, `-`, `_` and `.`, in 240 bytes";
    require(plain, "name", rule)?;
    let taken = format!("`{name}` is taken by one of the runner's own files");
    require(!RESERVED.contains(&name.to_lowercase().as_str()), "name", taken)
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a name or a list of names")]
pub enum Names {
    One(String),
    Many(Vec<String>),
}

pub fn list(names: &Option<Names>) -> Vec<String> {
    match names {
        None => Vec::new(),
        Some(Names::One(name)) => vec![name.clone()],
        Some(Names::Many(names)) => names.clone(),
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected text, or { math = '...' }")]
pub enum Label {
    Plain(String),
    Math { math: String },
}

/// The user's own labels for columns and values.
pub type Labels = Option<BTreeMap<String, Label>>;

impl Label {
    /// # Panics
    /// Unless it has been [checked](Self::check).
    pub fn text(&self) -> Text {
        match self {
            Self::Plain(text) => text.as_str().into(),
            Self::Math { math } => Text::math(math),
        }
    }

    pub fn check(&self, key: &str) -> Result<(), SpecError> {
        let (Self::Plain(source) | Self::Math { math: source }) = self;
        require(source.chars().count() <= 1000, key, "a label has at most 1000 characters")?;
        if let Some(sign) = Text::missing_character(source) {
            let message = format!("the figures' font has no {sign:?} (U+{:04X})", sign as u32);
            return Err(at(key)(message));
        }
        match self {
            Self::Math { math } => Text::try_math(math).map(drop).map_err(at(key)),
            Self::Plain(_) => Ok(()),
        }
    }
}
