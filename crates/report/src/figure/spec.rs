//! A `[[figure]]` table.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Table, labels};
use plot::{Scale, Text};

/// One figure as its user declared it. docs/figures.md describes every key.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct FigureSpec {
    pub kind: Kind,
    pub(super) name: Option<String>,
    pub(super) title: Option<Label>,

    pub(super) table: Option<Table>,
    pub(super) x: Option<String>,
    pub(super) y: Option<Names>,
    pub(super) series: Option<Names>,
    pub(super) panel: Option<Names>,
    pub(super) premises: Option<Names>,
    pub(super) below: Option<Names>,
    pub(super) bins: Option<usize>,
    pub(super) statistic: Option<Statistic>,
    pub(super) along: Option<String>,
    pub(super) value: Option<String>,
    pub(super) boundaries: Option<Names>,
    pub(super) curve: Option<String>,
    #[serde(rename = "where")]
    pub(super) filter: Option<toml::Table>,

    pub(super) level: Option<f64>,
    pub(super) bands: Option<bool>,
    pub(super) diagonal: Option<bool>,
    pub(super) x_scale: Option<Scale>,
    pub(super) y_scale: Option<Scale>,
    pub(super) x_range: Option<[f64; 2]>,
    pub(super) y_range: Option<[f64; 2]>,
    pub(super) x_label: Option<Label>,
    pub(super) y_label: Option<Label>,
    pub(super) labels: Option<BTreeMap<String, Label>>,
    pub(super) width: Option<Width>,
    pub(super) height: Option<f64>,
    pub(super) font_size: Option<f64>,
    pub(super) columns: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Recovery,
    Line,
    Scatter,
    Heatmap,
    Embedding,
    Points,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["recovery", "line", "scatter", "heatmap", "embedding", "points"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Statistic {
    Median,
    Mean,
    Max,
    /// Of rows where a column is true.
    Share,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a name or a list of names")]
pub(super) enum Names {
    One(String),
    Many(Vec<String>),
}

pub(super) fn list(names: &Option<Names>) -> Vec<String> {
    match names {
        None => Vec::new(),
        Some(Names::One(name)) => vec![name.clone()],
        Some(Names::Many(names)) => names.clone(),
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected text, or { math = '...' }")]
pub(super) enum Label {
    Plain(String),
    Math { math: String },
}

impl Label {
    /// # Panics
    /// Unless the figure has been validated.
    pub fn text(&self) -> Text {
        match self {
            Self::Plain(text) => text.as_str().into(),
            Self::Math { math } => Text::math(math),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected \"column\", \"page\" or millimetres")]
pub(super) enum Width {
    Millimetres(f64),
    Named(String),
}

impl FigureSpec {
    /// The stem of the figure's files: by default its kind and its axes' columns.
    pub fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| {
            let quantity = if self.kind == Kind::Heatmap { self.value.clone() } else { None };
            let parts =
                [self.kind.name().to_string()].into_iter().chain(quantity).chain(list(&self.y));
            let parts: Vec<_> = parts.chain(self.x.clone()).collect();
            parts
                .join("-")
                .replace(|c: char| !c.is_alphanumeric() && c != '_', "-")
                .chars()
                .take(60)
                .collect()
        })
    }

    pub(super) fn x(&self) -> &str {
        self.x.as_deref().unwrap_or_default()
    }

    pub(super) fn ys(&self) -> Vec<String> {
        match (&self.y, self.kind) {
            (None, Kind::Recovery) => vec!["recovered".into()],
            _ => list(&self.y),
        }
    }

    pub(super) fn value(&self) -> &str {
        self.value.as_deref().unwrap_or("recovered")
    }

    /// How a column on the main axis, or else in a panel below, is summed up.
    pub(super) fn statistic_of(&self, column: &str, main: bool) -> Statistic {
        match self.statistic {
            _ if main && self.kind == Kind::Recovery => Statistic::Share,
            None | Some(Statistic::Mean) if labels::is_flag(column) => Statistic::Share,
            chosen => chosen.unwrap_or(Statistic::Median),
        }
    }

    /// Each column or statement that the figure names, with the key that names it.
    pub(super) fn mentions(&self) -> Vec<(&'static str, String)> {
        let value = (self.kind == Kind::Heatmap).then(|| self.value().to_string());
        let keys = [
            ("x", Vec::from_iter(self.x.clone())),
            ("y", self.ys()),
            ("series", list(&self.series)),
            ("panel", list(&self.panel)),
            ("premises", list(&self.premises)),
            ("below", list(&self.below)),
            ("along", Vec::from_iter(self.along.clone())),
            ("value", Vec::from_iter(value)),
            ("boundaries", list(&self.boundaries)),
            ("curve", Vec::from_iter(self.curve.clone())),
            ("where", self.filters().into_iter().map(|(column, _)| column).collect()),
        ];
        keys.into_iter()
            .flat_map(|(key, names)| names.into_iter().map(move |name| (key, name)))
            .collect()
    }

    /// Each column of `where` with the values that it may take, as the CSV would write them.
    pub(super) fn filters(&self) -> Vec<(String, Vec<String>)> {
        let cell = |value: &toml::Value| match value {
            toml::Value::String(text) => text.clone(),
            toml::Value::Float(number) => super::sheet::cell(*number),
            other => other.to_string(),
        };
        let values = |value: &toml::Value| match value.as_array() {
            Some(values) => values.iter().map(cell).collect(),
            None => vec![cell(value)],
        };
        self.filter
            .iter()
            .flatten()
            .map(|(column, value)| (column.clone(), values(value)))
            .collect()
    }

    /// The keys that decide the figure's numbers, with their values.
    pub(super) fn request(&self) -> BTreeMap<&'static str, Vec<String>> {
        let mut request = BTreeMap::from([("kind", vec![self.kind.name().to_string()])]);
        let mut add = |key, value: String| request.entry(key).or_default().push(value);
        self.mentions()
            .into_iter()
            .filter(|(key, _)| *key != "where")
            .for_each(|(key, name)| add(key, name));
        let mut filters = self.filters();
        filters.sort();
        filters
            .into_iter()
            .for_each(|(column, values)| add("where", format!("{column}:{}", values.join("/"))));
        self.table.into_iter().for_each(|table| add("table", table.name().into()));
        self.bins.into_iter().for_each(|bins| add("bins", bins.to_string()));
        self.statistic
            .into_iter()
            .for_each(|chosen| add("statistic", format!("{chosen:?}").to_lowercase()));
        request
    }
}
