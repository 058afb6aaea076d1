//! A `[[figure]]` table.

use crate::numbers::about::About;
use crate::numbers::filter::{Baseline, Filter};
use crate::numbers::keys::{Label, Labels, Names, list};
use crate::numbers::query::Query;
use crate::numbers::sheet::Sheet;
use crate::numbers::wording::Wording;
use crate::tables::TableName;
use plot::{Scale, Style};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use theory::Column;

/// One figure as its user declared it. docs/figures.md describes every key.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct FigureSpec {
    pub kind: Kind,
    pub(super) name: Option<String>,
    pub(super) title: Option<Label>,
    pub(super) caption: Option<Label>,

    pub(super) table: Option<TableName>,
    pub(super) x: Option<String>,
    pub(super) y: Option<Names>,
    pub(super) series: Option<Names>,
    pub(super) panel: Option<Names>,
    pub(super) premises: Option<Names>,
    pub(super) below: Option<Names>,
    pub(super) bins: Option<usize>,
    pub(super) statistic: Option<Statistic>,
    pub(super) along: Option<String>,
    pub(super) against: Option<Baseline>,
    pub(super) value: Option<String>,
    pub(super) boundaries: Option<Names>,
    pub(super) curve: Option<String>,
    #[serde(rename = "where")]
    pub(super) filter: Option<Filter>,

    pub(super) level: Option<f64>,
    pub(super) bands: Option<bool>,
    pub(super) diagonal: Option<bool>,
    pub(super) fit: Option<Fit>,
    pub(super) fit_range: Option<[f64; 2]>,
    pub(super) lines: Option<Vec<Guide>>,
    pub(super) highlight: Option<Names>,
    pub(super) style: Option<BTreeMap<String, OwnStyle>>,
    pub(super) x_scale: Option<Scale>,
    pub(super) y_scale: Option<Scale>,
    pub(super) x_range: Option<[f64; 2]>,
    pub(super) y_range: Option<[f64; 2]>,
    pub(super) x_label: Option<Label>,
    pub(super) y_label: Option<Label>,
    pub(super) labels: Labels,
    pub(super) legend: Option<String>,
    pub(super) letters: Option<bool>,
    pub(super) print_notes: Option<bool>,
    pub(super) strict_pdf: Option<bool>,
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
    Histogram,
    Heatmap,
    Embedding,
    Points,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["recovery", "line", "scatter", "histogram", "heatmap", "embedding", "points"]
            [self as usize]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Fit {
    Power,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected \"column\", \"page\" or millimetres")]
pub(super) enum Width {
    Millimetres(f64),
    Named(String),
}

/// A reference line.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Guide {
    pub x: Option<f64>,
    pub y: Option<Height>,
    pub label: Option<Label>,
    #[serde(alias = "color")]
    pub colour: Option<String>,
    pub dash: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a number, or a formula in x")]
pub(super) enum Height {
    Constant(f64),
    Formula(String),
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OwnStyle {
    #[serde(alias = "color")]
    pub colour: Option<String>,
    pub mark: Option<String>,
    pub fill: Option<String>,
    pub dash: Option<String>,
    pub line_width: Option<f64>,
}

impl OwnStyle {
    pub fn over(&self, style: Style) -> Result<Style, String> {
        if self.line_width.is_some_and(|width| !(0.0..=10.0).contains(&width)) {
            return Err("`line_width` must be from 0 to 10 points".into());
        }
        Ok(Style {
            colour: self.colour.as_deref().map_or(Ok(style.colour), plot::colour_named)?,
            marker: self.mark.as_deref().map_or(Ok(style.marker), plot::marker_named)?,
            fill: self.fill.as_deref().map_or(Ok(style.fill), plot::fill_named)?,
            dash: self.dash.as_deref().map_or(Ok(style.dash), plot::dash_named)?,
            line_width: self.line_width.unwrap_or(style.line_width),
            ..style
        })
    }
}

pub(super) fn scale_name(scale: Scale) -> String {
    if scale == Scale::Log { "log" } else { "linear" }.into()
}

impl FigureSpec {
    /// The stem of the figure's files: by default its kind and its axes' columns.
    pub fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| {
            let quantity = self.value.clone().filter(|_| self.kind == Kind::Heatmap);
            let parts = [self.kind.name().to_string()].into_iter().chain(quantity);
            let name = Vec::from_iter(parts.chain(list(&self.y)).chain(self.x.clone())).join("-");
            name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-").chars().take(60).collect()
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

    pub(super) fn filter(&self) -> Filter {
        self.filter.clone().unwrap_or_default()
    }

    pub(super) fn wording<'a>(&'a self, sheet: &'a Sheet) -> Wording<'a> {
        Wording { own: &self.labels, about: &sheet.about }
    }

    /// How a column on the main axis, or else in a panel below, is summed up.
    pub(super) fn statistic_of(&self, column: &Column, is_main: bool) -> Statistic {
        match self.statistic {
            _ if is_main && self.kind == Kind::Recovery => Statistic::Share,
            chosen if self.against.is_some() => chosen.unwrap_or(Statistic::Mean),
            None | Some(Statistic::Mean) if column.kind == theory::Kind::Flag => Statistic::Share,
            chosen => chosen.unwrap_or(Statistic::Median),
        }
    }

    pub(super) fn query(&self) -> Query {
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
        ];
        let each = |(key, names): (_, Vec<_>)| names.into_iter().map(move |name| (key, name));
        Query {
            table: self.table,
            mentions: keys.into_iter().flat_map(each).collect(),
            filter: self.filter(),
            against: self.against.as_ref().map(Baseline::filter),
        }
    }

    /// The keys that decide the figure's numbers, with their values.
    pub(super) fn request(&self) -> About {
        let mut about = self.query().about(self.kind.name());
        about.ask("bins", self.bins.map(|bins| bins.to_string()));
        let names = ["median", "mean", "max", "share"];
        about.ask("statistic", self.statistic.map(|chosen| names[chosen as usize].into()));
        about.ask("x_scale", self.x_scale.filter(|_| self.kind == Kind::Histogram).map(scale_name));
        about
    }
}
