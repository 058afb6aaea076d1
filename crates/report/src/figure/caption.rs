//! A figure's caption in the report.

use super::curve_numbers::{FIELDS, is_binned};
use super::sheet::Sheet;
use super::spec::{Statistic, list};
use super::{FigureSpec, Kind, curves};
use crate::escape::markdown_code;

fn quoted(names: &[String]) -> String {
    let mut names: Vec<_> = names.iter().map(|name| markdown_code(name)).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

impl FigureSpec {
    /// What is drawn and what the bands are, in Markdown. `csv` holds the figure's numbers.
    pub fn caption(&self, csv: &[u8]) -> String {
        let has_curves = matches!(self.kind, Kind::Recovery | Kind::Line);
        let sheet = has_curves.then(|| Sheet::read(self, FIELDS, csv).ok()).flatten();
        let is_binned = sheet.as_ref().is_some_and(is_binned);
        let has_single_rows =
            sheet.is_some_and(|sheet| sheet.rows.iter().all(|row| row.numbers[3] == 1.0));
        let (x, ys) = (markdown_code(self.x()), quoted(&self.ys()));
        let summary = |columns: Vec<String>, main: bool| {
            let phrase = |column: &String| {
                let (statistic, band) = match self.statistic_of(column, main) {
                    Statistic::Share => ("share of trials", ", with its 95% Wilson interval"),
                    Statistic::Median => ("median", ", with the range from 10% to 90% of trials"),
                    Statistic::Mean => ("mean", ", with its 95% Student interval"),
                    Statistic::Max => ("largest value", ""),
                };
                [statistic, if self.bands == Some(false) { "" } else { band }].concat()
            };
            if has_single_rows && self.kind == Kind::Line {
                return quoted(&columns);
            }
            let runs = columns.chunk_by(|a, b| phrase(a) == phrase(b));
            runs.map(|run| format!("{} ({})", quoted(run), phrase(&run[0])))
                .collect::<Vec<_>>()
                .join(" and ")
        };
        let mut caption = match self.kind {
            Kind::Recovery | Kind::Line => format!("{} against {x}", summary(self.ys(), true)),
            Kind::Scatter => format!("{ys} against {x}, trial by trial"),
            Kind::Heatmap => format!("The mean of {} over {x} and {ys}", markdown_code(self.value())),
            Kind::Embedding => "The rows of F for one graph, with the least ellipse that holds them, the active points and I\\*".into(),
            Kind::Points => "The data points of one draw, marked by cluster".into(),
        };
        let mut add = |names: Vec<String>, before: &str, after: &str| {
            if !names.is_empty() {
                caption += &format!("{before}{}{after}", quoted(&names));
            }
        };
        add(Vec::from_iter(self.along.clone()), ", both taken at each ", "");
        add(list(&self.series), ", by ", "");
        add(list(&self.panel), ", with a panel for each ", "");
        add(
            list(&self.premises),
            ". The other curves are the share of trials that meet the premise of ",
            "",
        );
        add(list(&self.boundaries), ". Lines mark where half of the trials meet ", "");
        add(
            Vec::from_iter(self.curve.clone()),
            ". A line marks ",
            &format!(" = {}", self.level.unwrap_or(1.0)),
        );
        if self.below.is_some() {
            caption += &format!(". Below: {}", summary(list(&self.below), false));
        }
        if is_binned && self.kind == Kind::Recovery && self.x().ends_with("_ratio") {
            caption += &format!(
                ". Trials are binned, with an edge at 1 and the side below 1 shaded; a hollow mark is a bin of fewer than {} trials",
                curves::THIN_BIN
            );
        }
        if self.kind == Kind::Scatter && self.diagonal != Some(false) {
            caption += ". On the diagonal the two are equal";
        }
        caption + "."
    }
}
