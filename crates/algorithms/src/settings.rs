//! The settings of a method, by name.

use crate::error::Error;
use crate::kmeans::KMeansSettings;
use spectral::{Damping, Projection};
use std::ops::RangeInclusive;

/// A value for [`Method::set`](crate::Method::set).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting<'a> {
    Number(f64),
    Text(&'a str),
    Flag(bool),
}

/// `None` leaves a setting to a rule, which docs/methods.md gives with the other defaults.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub refine: bool,
    pub regularization: Option<f64>,
    /// Its `iterations` bound the rotation too.
    pub kmeans: KMeansSettings,
    pub oversampling: f64,
    pub extra_vectors: usize,
    pub products: Option<usize>,
    pub signals: Option<usize>,
    pub projection: Projection,
    pub order: Option<usize>,
    pub damping: Damping,
    pub probes: Option<usize>,
    pub samples: Option<usize>,
    pub gamma: f64,
    pub rank: usize,
    pub tolerance: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            refine: false,
            regularization: None,
            kmeans: KMeansSettings::default(),
            oversampling: 5.0,
            extra_vectors: 10,
            products: None,
            signals: None,
            projection: Projection::Gaussian,
            order: None,
            damping: Damping::Jackson,
            probes: None,
            samples: None,
            gamma: 1e-3,
            rank: 500,
            tolerance: 0.05,
        }
    }
}

const PROJECTIONS: [(&str, Projection); 3] = [
    ("gaussian", Projection::Gaussian),
    ("rademacher", Projection::Rademacher),
    ("achlioptas", Projection::Achlioptas),
];
const DAMPINGS: [(&str, Damping); 2] = [("jackson", Damping::Jackson), ("none", Damping::None)];

impl Settings {
    /// Changes the setting `name`, which an embedding or a rounding lists.
    pub fn set(&mut self, name: &'static str, value: Setting) -> Result<(), Error> {
        let (given, settings) = (Given { name, value }, self);
        match name {
            "refine" => settings.refine = given.flag()?,
            "regularization" => settings.regularization = Some(given.number(0.0..=1000.0)?),
            "restarts" => settings.kmeans.restarts = given.count(1..=10_000)?,
            "iterations" => settings.kmeans.iterations = given.count(1..=100_000)?,
            "oversampling" => settings.oversampling = given.number(0.01..=1000.0)?,
            "extra_vectors" => settings.extra_vectors = given.count(0..=1000)?,
            "products" => settings.products = Some(given.count(1..=10_000)?),
            "signals" => settings.signals = Some(given.count(1..=4096)?),
            "projection" => settings.projection = given.choice(&PROJECTIONS)?,
            "order" => settings.order = Some(given.count(2..=10_000)?),
            "damping" => settings.damping = given.choice(&DAMPINGS)?,
            "probes" => settings.probes = Some(given.count(1..=4096)?),
            "samples" => settings.samples = Some(given.count(1..=1_000_000_000)?),
            "gamma" => settings.gamma = given.number(1e-9..=1000.0)?,
            "rank" => settings.rank = given.count(1..=5000)?,
            "tolerance" => settings.tolerance = given.number(1e-10..=0.99)?,
            _ => unreachable!("`{name}` is listed as a setting"),
        }
        Ok(())
    }
}

struct Given<'a> {
    name: &'static str,
    value: Setting<'a>,
}

impl Given<'_> {
    fn flag(&self) -> Result<bool, Error> {
        match self.value {
            Setting::Flag(flag) => Ok(flag),
            _ => Err(self.refusal("true or false".into())),
        }
    }

    fn number(&self, range: RangeInclusive<f64>) -> Result<f64, Error> {
        match self.value {
            Setting::Number(number) if range.contains(&number) => Ok(number),
            _ => {
                Err(self.refusal(format!("a number from {:?} to {:?}", range.start(), range.end())))
            }
        }
    }

    fn count(&self, range: RangeInclusive<usize>) -> Result<usize, Error> {
        match self.value {
            Setting::Number(x) if x as usize as f64 == x && range.contains(&(x as usize)) => {
                Ok(x as usize)
            }
            _ => Err(self.refusal(format!(
                "a whole number from {} to {}",
                range.start(),
                range.end()
            ))),
        }
    }

    fn choice<T: Copy>(&self, table: &[(&str, T)]) -> Result<T, Error> {
        match self.value {
            Setting::Text(text) => look_up(self.name, text, table),
            _ => Err(self.refusal(format!("a name, such as `{}`", table[0].0))),
        }
    }

    fn refusal(&self, expected: String) -> Error {
        let found = match self.value {
            Setting::Number(number) => number.to_string(),
            Setting::Text(text) => format!("{text:?}"),
            Setting::Flag(flag) => flag.to_string(),
        };
        Error::BadSetting { name: self.name, expected: format!("{expected}, not {found}") }
    }
}

/// The entry of `table` that has this name, in any case.
pub(crate) fn look_up<T: Copy>(
    kind: &'static str,
    name: &str,
    table: &[(&str, T)],
) -> Result<T, Error> {
    let found = table.iter().find(|entry| entry.0.eq_ignore_ascii_case(name));
    found.map(|entry| entry.1).ok_or_else(|| Error::UnknownName {
        kind,
        name: name.into(),
        valid: table.iter().map(|entry| entry.0).collect::<Vec<_>>().join(", "),
    })
}
