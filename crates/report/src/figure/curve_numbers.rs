//! The numbers of the kinds `recovery` and `line`: a statistic at each value or bin of x.

use super::data::{Column, Data, split};
use super::sheet::{self, Sheet};
use super::spec::{Statistic, list};
use super::styling::natural_scale;
use super::{FigureSpec, Kind, Table, Tables};
use crate::statistics::{mean_and_margin, quantile, wilson};
use experiment::rounded;
use plot::Scale;

/// The keys are the panel, the series, `along` and x.
pub const FIELDS: [&str; 7] = ["value", "low", "high", "count", "missing", "bin_from", "bin_to"];
const DEFAULT_BINS: usize = 24;
const DIGITS: usize = 10;

/// The rows behind one point of a curve.
struct Point {
    keys: Vec<String>,
    bin: [f64; 2],
    rows: Vec<usize>,
}

pub fn numbers(spec: &FigureSpec, tables: &dyn Tables) -> Result<Vec<u8>, String> {
    let data = Data::load(spec, tables)?;
    let x = data.column(spec.x());
    let keys =
        [list(&spec.panel), data.series.clone(), Vec::from_iter(spec.along.clone())].concat();
    let mut sheet = Sheet::new([&keys[..], std::slice::from_ref(&x.name)].concat());
    let bins = Bins::new(spec, &data, x);
    let mut points = Vec::new();
    for (cells, rows) in data.groups(&keys) {
        let mut add = |x: String, bin, rows| {
            points.push(Point { keys: [&cells[..], &[x]].concat(), bin, rows })
        };
        if spec.along.is_some() {
            let [centre, ..] =
                summarise(data.numeric("x", &x.name)?, &rows, spec.statistic_of(&x.name, true))?;
            add(sheet::cell(rounded(centre, DIGITS)), [f64::NAN; 2], rows);
        } else if let Some(bins) = &bins {
            for (index, rows) in split(&rows, |row| bins.index(x.values[row])) {
                let [from, centre, to] = [0.0, 0.5, 1.0].map(|part| bins.value(index + part));
                add(
                    sheet::cell(centre),
                    if index.is_finite() { [from, to] } else { [f64::NAN; 2] },
                    rows,
                );
            }
        } else {
            for (value, rows) in split(&rows, |row| x.values[row]) {
                add(x.cell(value), [f64::NAN; 2], rows);
            }
        }
    }

    let mut quantities = Vec::new();
    for (key, name) in
        spec.mentions().into_iter().filter(|(key, _)| ["y", "premises", "below"].contains(key))
    {
        let column = data.numeric(key, &name)?;
        let statistic = spec.statistic_of(&column.name, key != "below");
        for Point { keys, bin, rows } in &points {
            let [value, low, high] =
                summarise(column, rows, statistic)?.map(|number| rounded(number, DIGITS));
            let missing = rows.iter().filter(|&&row| column.values[row].is_nan()).count();
            sheet.push(
                keys,
                &column.name,
                [value, low, high, rows.len() as f64, missing as f64, bin[0], bin[1]],
            );
        }
        quantities.push(column.name.clone());
    }
    sheet.record("quantities", quantities);
    sheet.record("series", data.series.clone());
    let spacing = match bins.map(|bins| bins.scale) {
        Some(Scale::Log) => "log bins",
        Some(Scale::Linear) => "linear bins",
        None if x.levels.is_some() => "names",
        None => "values",
    };
    if !spacing.ends_with("bins") {
        sheet.record("pooled", data.pooled(points.iter().map(|point| &point.rows[..])));
    }
    sheet.record("x", vec![spacing.into()]);
    sheet.write(spec, FIELDS)
}

pub fn is_binned(sheet: &Sheet<7>) -> bool {
    sheet.fact("x").iter().any(|spacing| spacing.ends_with("bins"))
}

/// The statistic and its band. A null counts against a share, and is left out of the others.
fn summarise(column: &Column, rows: &[usize], statistic: Statistic) -> Result<[f64; 3], String> {
    let mut values = column.present(rows);
    Ok(match statistic {
        Statistic::Share => {
            let successes = column.count_true(rows)?;
            let (low, high) = wilson(successes, rows.len());
            [successes as f64 / rows.len() as f64, low, high]
        }
        Statistic::Mean => {
            let (mean, margin) = mean_and_margin(&values);
            [mean, mean - margin, mean + margin]
        }
        Statistic::Max => [values.into_iter().fold(f64::NAN, f64::max), f64::NAN, f64::NAN],
        Statistic::Median => {
            values.sort_unstable_by(f64::total_cmp);
            [0.5, 0.1, 0.9].map(|q| quantile(&values, q))
        }
    })
}

/// Bins of equal width on a scale, with an edge at 1 on a log scale and at 0 on a linear one.
struct Bins {
    scale: Scale,
    /// Bins in a unit of the scale.
    density: f64,
}

impl Bins {
    /// The bins for x, unless it is set by the experiment or takes a few whole values.
    fn new(spec: &FigureSpec, data: &Data, x: &Column) -> Option<Self> {
        if spec.along.is_some() || x.levels.is_some() {
            return None;
        }
        let mut values = x.present(&data.rows);
        values.retain(|value| value.is_finite());
        let ratio = x.name.ends_with("_ratio") && spec.kind == Kind::Recovery;
        let set = data.parameters.contains(&x.name)
            || matches!(data.table, Table::Summary | Table::Ladder);
        let counted = || {
            values.iter().all(|value| value.fract() == 0.0)
                && split(&data.rows, |row| x.values[row]).len() <= 64
        };
        if spec.bins.is_none() && (set || !ratio && counted()) {
            return None;
        }
        let conductance = x.name.starts_with("phi") && spec.kind == Kind::Recovery;
        let scale = match (ratio || conductance) && values.iter().all(|&value| value >= 0.0) {
            true => Scale::Log,
            false => natural_scale(&x.name, values.iter().copied()),
        };
        let positions = values
            .iter()
            .map(|&value| scale.forward(value))
            .filter(|position| position.is_finite());
        let (low, high) =
            positions.fold((f64::MAX, f64::MIN), |(low, high), p| (low.min(p), high.max(p)));
        let most =
            spec.bins.unwrap_or(DEFAULT_BINS) as f64 / if high > low { high - low } else { 1.0 };
        let power = libm::exp10(libm::log10(most).floor());
        let round: &[f64] =
            if scale == Scale::Log { &[8.0, 6.0, 5.0, 4.0, 3.0, 2.0] } else { &[5.0, 4.0, 2.0] };
        let density = round
            .iter()
            .map(|factor| factor * power)
            .find(|&density| density <= most)
            .unwrap_or(power);
        Some(Self { scale, density })
    }

    /// The number of a value's bin. Zero on a log scale, infinity and null each keep to themselves.
    fn index(&self, value: f64) -> f64 {
        let index = (self.scale.forward(value) * self.density).floor();
        // The product can round across an edge that the value lies exactly on.
        let near_edge = index + 1.0 - self.scale.forward(value) * self.density < 1e-9;
        if near_edge && value >= self.value(index + 1.0) { index + 1.0 } else { index }
    }

    fn value(&self, index: f64) -> f64 {
        rounded(self.scale.back(index / self.density), DIGITS)
    }
}
