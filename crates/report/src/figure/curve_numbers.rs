//! The numbers of the kinds `recovery` and `line`: a statistic at each value or bin of x.

use super::axes::natural_scale;
use super::bins::{Bins, are_whole};
use super::spec::{FigureSpec, Kind, Statistic, scale_name};
use crate::numbers::about::About;
use crate::numbers::keys::list;
use crate::numbers::meaning::is_ratio;
use crate::numbers::query::is_set;
use crate::numbers::selection::{IS_BASELINE, Selection, of_baseline};
use crate::numbers::sheet::{DIGITS, Draft, Fields, Sheet};
use crate::numbers::source::Tables;
use crate::statistics::{mean_and_margin, quantile, wilson};
use crate::tables::{Group, TableName};
use experiment::rounded;
use plot::Scale;
use theory::Kind::{Flag, Integer, Number, Text};
use theory::{Column, Natural};

/// The keys are the panel, the series, `along` and x.
pub const FIELDS: Fields = &[
    ("value", Number),
    ("low", Number),
    ("high", Number),
    ("count", Integer),
    ("missing", Integer),
    ("bin_from", Number),
    ("bin_to", Number),
];
/// A measured x with so few whole values is drawn value by value.
const FEW_VALUES: usize = 64;

/// One row of the sheet.
#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub value: f64,
    pub band: [f64; 2],
    pub count: f64,
    pub missing: f64,
    /// Whether its trials fell in no bin, although others did.
    pub is_off_axis: bool,
}

pub fn points(sheet: &Sheet) -> Vec<Point> {
    let xs = sheet.key_numbers(sheet.keys().len() - 1);
    let point = |([value, low, high, count, missing, from, _], x): ([f64; 7], f64)| {
        let is_off_axis = is_binned(sheet) && from.is_nan();
        Point { x, value, band: [low, high], count, missing, is_off_axis }
    };
    sheet.numbers().into_iter().zip(xs).map(point).collect()
}

pub fn is_binned(sheet: &Sheet) -> bool {
    matches!(sheet.about.fact("x"), [spacing] if spacing.ends_with("bins"))
}

pub fn numbers(spec: &FigureSpec, tables: &dyn Tables) -> Result<Sheet, String> {
    let (query, mut about) = (spec.query(), spec.request());
    // A ratio's bins take the trials of every grid point, so its figure needs no parameters.
    let of_ratio = spec.kind == Kind::Recovery
        && tables.columns(TableName::Trials).iter().any(|it| it.name == spec.x() && is_ratio(it));
    let mut data = Selection::load(&query, tables, !of_ratio, &mut about)?;
    if spec.against.is_some() {
        subtract_baseline(&mut data)?;
    }
    let series = [list(&spec.series), data.variants.clone()].concat();
    let keys = [list(&spec.panel), series.clone(), Vec::from_iter(spec.along.clone())].concat();
    let mut x = data.table.column(spec.x()).clone();
    let xs = data.table.numbers(&x.name);

    let (mut groups, mut edges) = (Vec::new(), Vec::new());
    if let Some(bins) = bins(spec, &data, &x, &xs) {
        for (mut group, [from, centre, to]) in bins.groups(&mut data.table, &keys, &xs) {
            group.key.push(centre.into());
            groups.push(group);
            edges.push([from, to]);
        }
        count_once(spec, &data, &mut groups, &mut about)?;
        x.kind = Number;
        about.record("x", [scale_name(bins.scale) + " bins"]);
    } else {
        let by_x = spec.along.is_none().then(|| x.name.clone());
        groups = data.table.groups(&[keys.clone(), Vec::from_iter(by_x)].concat());
        data.record_pooled(&groups, &mut about);
        count_once(spec, &data, &mut groups, &mut about)?;
        if spec.along.is_some() {
            data.numeric(&["x"])?;
            for group in &mut groups {
                let [centre, ..] = summarise(&x, &xs, group, spec.statistic_of(&x, true))?;
                group.key.push(centre.into());
            }
            x.kind = Number;
        }
        edges.resize(groups.len(), [f64::NAN; 2]);
        about.record("x", [if matches!(x.kind, Text | Flag) { "names" } else { "values" }]);
    }

    let mut draft = Draft::new(&[data.columns(&keys), vec![x]].concat(), FIELDS);
    let quantities = data.numeric(&["y", "premises", "below"])?;
    for (key, column) in &quantities {
        let (values, statistic) =
            (data.table.numbers(&column.name), spec.statistic_of(column, *key != "below"));
        for (group, &[from, to]) in groups.iter().zip(&edges) {
            let [value, low, high] = summarise(column, &values, group, statistic)?;
            let missing = group.rows.iter().filter(|&&row| values[row].is_nan()).count();
            let numbers = [value, low, high, group.rows.len() as f64, missing as f64, from, to];
            draft.push(&group.key, &column.name, &numbers);
        }
    }
    about.record("quantities", quantities.into_iter().map(|(_, column)| column.name));
    about.record("series", series);
    Ok(draft.finish(about))
}

/// A largest value has no interval for copies of a graph to narrow, and must see every row.
fn count_once(
    spec: &FigureSpec,
    data: &Selection,
    groups: &mut [Group],
    about: &mut About,
) -> Result<(), String> {
    match (spec.statistic, &spec.along) {
        (Some(Statistic::Max), _) => Ok(()),
        (_, Some(_)) => data.count_once(groups, &["x", "y"], about),
        (_, None) => data.count_once(groups, &["y", "premises", "below"], about),
    }
}

/// Each quantity becomes its difference from the baseline's on the same graph, and the baseline goes.
fn subtract_baseline(data: &mut Selection) -> Result<(), String> {
    for (_, column) in data.numeric(&["y", "below"])? {
        let [own, theirs] =
            [column.name.clone(), of_baseline(&column.name)].map(|name| data.table.numbers(&name));
        let differences = own.into_iter().zip(theirs).map(|(own, theirs)| own - theirs);
        data.table.put(Column { kind: Number, ..column }, differences);
    }
    let kept: Vec<_> = data.table.numbers(IS_BASELINE).into_iter().map(|it| it == 0.0).collect();
    if !kept.contains(&true) {
        return Err("`against`: there is no other method to compare with it".into());
    }
    data.table.retain(&kept).map_err(|error| error.to_string())
}

/// The bins for x, unless it is set by the experiment or takes a few whole values.
fn bins(spec: &FigureSpec, data: &Selection, x: &Column, values: &[f64]) -> Option<Bins> {
    let is_recovery = spec.kind == Kind::Recovery;
    let is_counted = || {
        are_whole(values) && data.table.groups(std::slice::from_ref(&x.name)).len() <= FEW_VALUES
    };
    let is_by_value = || {
        is_set(x)
            || matches!(data.source, TableName::Summary | TableName::Ladder)
            || !(is_recovery && is_ratio(x)) && is_counted()
    };
    if spec.along.is_some() || matches!(x.kind, Text | Flag) || spec.bins.is_none() && is_by_value()
    {
        return None;
    }
    let is_magnitude = is_recovery && x.natural == Natural::Magnitude || spec.fit.is_some();
    let scale = match is_magnitude && !values.iter().any(|&value| value < 0.0) {
        true => Scale::Log,
        false => natural_scale(x, values.iter().copied()),
    };
    Some(Bins::new(values, scale, spec.bins))
}

/// The statistic and its band. A null counts against a share, and is left out of the others.
fn summarise(
    column: &Column,
    values: &[f64],
    group: &Group,
    statistic: Statistic,
) -> Result<[f64; 3], String> {
    let mut values = group.present(values);
    let numbers = match statistic {
        Statistic::Share => {
            let successes = count_true(column, &values)?;
            let (low, high) = wilson(successes, group.rows.len());
            [successes as f64 / group.rows.len() as f64, low, high]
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
    };
    Ok(numbers.map(|number| rounded(number, DIGITS)))
}

pub fn count_true(column: &Column, values: &[f64]) -> Result<usize, String> {
    if values.iter().any(|&value| value != 0.0 && value != 1.0) {
        return Err(format!("`{}` is not true or false, so it has no share", column.name));
    }
    Ok(values.iter().filter(|&&value| value == 1.0).count())
}
