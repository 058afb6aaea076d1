//! A figure's columns as plain numbers, filtered and split into groups.

use std::collections::{BTreeMap, HashMap};

use polars_core::prelude::{DataType, PolarsResult};

use super::spec::list;
use super::validate::resolve;
use super::{FigureSpec, Kind, Table, Tables, sheet};

/// The columns that tell apart rows of one graph or grid point, and so are never averaged unasked.
const VARIANTS: [&str; 2] = ["method", "condition"];

pub struct Column {
    pub name: String,
    /// NaN for null. For text or truth values, an index into `levels`.
    pub values: Vec<f64>,
    pub levels: Option<Vec<String>>,
    is_text: bool,
}

impl Column {
    fn new(source: &polars_core::prelude::Column) -> PolarsResult<Self> {
        let is_text = source.dtype() == &DataType::String && source.null_count() < source.len();
        let mut levels =
            (source.dtype() == &DataType::Boolean).then(|| vec!["false".into(), "true".into()]);
        let values = if is_text {
            let (mut codes, names) = (HashMap::new(), levels.insert(Vec::new()));
            let mut code = |text| {
                *codes.entry(text).or_insert_with(|| {
                    names.push(String::from(text));
                    (names.len() - 1) as f64
                })
            };
            source.str()?.iter().map(|text| text.map_or(f64::NAN, &mut code)).collect()
        } else {
            source
                .cast(&DataType::Float64)?
                .f64()?
                .iter()
                .map(|value| value.unwrap_or(f64::NAN))
                .collect()
        };
        Ok(Self { name: source.name().to_string(), values, levels, is_text })
    }

    /// One of `values` as the CSV writes it.
    pub fn cell(&self, value: f64) -> String {
        match &self.levels {
            Some(levels) if !value.is_nan() => levels[value as usize].clone(),
            _ => sheet::cell(value),
        }
    }

    /// The values that are not null in `rows`.
    pub fn present(&self, rows: &[usize]) -> Vec<f64> {
        rows.iter().map(|&row| self.values[row]).filter(|value| !value.is_nan()).collect()
    }

    /// The number of `rows` that are true.
    pub fn count_true(&self, rows: &[usize]) -> Result<usize, String> {
        let values = self.present(rows);
        if values.iter().any(|&value| value != 0.0 && value != 1.0) {
            return Err(format!("`{}` is not true or false, so it has no share", self.name));
        }
        Ok(values.iter().filter(|&&value| value == 1.0).count())
    }

    fn varies(&self, rows: &[usize]) -> bool {
        rows.windows(2).any(|pair| self.values[pair[0]].to_bits() != self.values[pair[1]].to_bits())
    }
}

/// Rows that agree in some columns, with the cells that they agree in.
pub type Group = (Vec<String>, Vec<usize>);

pub struct Data {
    pub table: Table,
    /// The rows that `where` keeps.
    pub rows: Vec<usize>,
    /// The figure's `series`, and the method, setting or condition if the figure would else mix several.
    pub series: Vec<String>,
    /// The columns that the experiment sets.
    pub parameters: Vec<String>,
    names: Vec<String>,
    columns: Vec<Column>,
}

impl Data {
    pub fn load(spec: &FigureSpec, tables: &dyn Tables) -> Result<Self, String> {
        let table =
            spec.choose_table(&|table| tables.columns(table)).map_err(|error| error.to_string())?;
        let names = tables.columns(table);
        let mut parameters = tables.parameters();
        parameters.extend(VARIANTS.map(String::from));
        let parameters: Vec<_> =
            names.iter().filter(|name| parameters.contains(name)).cloned().collect();
        let mentions = spec.mentions();
        let mut wanted: Vec<_> =
            mentions.iter().filter_map(|(key, name)| resolve(key, name, &names)).collect();
        // Only a figure by value needs every parameter, to tell which of them it pools.
        let is_measured_ratio =
            spec.x().ends_with("_ratio") && !parameters.iter().any(|name| name == spec.x());
        let by_value =
            spec.kind == Kind::Heatmap || spec.kind != Kind::Scatter && !is_measured_ratio;
        let settings = tables.settings();
        wanted.extend(
            parameters
                .iter()
                .filter(|name| {
                    by_value || VARIANTS.contains(&name.as_str()) || settings.contains(name)
                })
                .cloned(),
        );
        wanted.sort();
        wanted.dedup();

        let frame = tables.load(table, &wanted)?;
        let columns: PolarsResult<_> =
            wanted.iter().map(|name| Column::new(frame.column(name)?)).collect();
        let columns = columns.map_err(|error| error.to_string())?;
        let rows = (0..frame.height()).collect();
        let mut data = Self { table, rows, series: list(&spec.series), parameters, names, columns };
        if data.rows.is_empty() {
            return Err(format!("the table `{}` has no rows to draw", table.name()));
        }
        for (name, allowed) in spec.filters() {
            let column = data.column(&name);
            let groups = split(&data.rows, |row| column.values[row]);
            let cells: Vec<_> = groups.iter().map(|(value, _)| column.cell(*value)).collect();
            let kept = select(&name, &allowed, &cells)?;
            data.rows = groups
                .into_iter()
                .zip(kept)
                .filter(|(_, kept)| *kept)
                .flat_map(|(group, _)| group.1)
                .collect();
            data.rows.sort_unstable();
        }
        let unasked = |name: &str, groups: &[Group]| {
            let varies = |column: &Column| groups.iter().any(|(_, rows)| column.varies(rows));
            mentions.iter().all(|(key, other)| other != name || *key == "where")
                && data.columns.iter().any(|column| column.name == name && varies(column))
        };
        let method = Vec::from_iter(data.parameters.iter().find(|name| *name == "method").cloned());
        let (all, by_method) = (data.groups(&[]), data.groups(&method));
        let variants = VARIANTS.map(String::from).into_iter().filter(|name| unasked(name, &all));
        let variants: Vec<_> =
            variants.chain(settings.into_iter().filter(|name| unasked(name, &by_method))).collect();
        data.series.extend(variants);
        Ok(data)
    }

    pub fn column(&self, name: &str) -> &Column {
        self.columns
            .iter()
            .find(|column| column.name == name)
            .expect("a column that the figure names")
    }

    /// The column that `name` stands for under the figure's `key`, unless it holds text.
    pub fn numeric(&self, key: &str, name: &str) -> Result<&Column, String> {
        let column = self.column(&resolve(key, name, &self.names).unwrap_or_default());
        if column.is_text {
            Err(format!("`{key}`: `{name}` holds text, not numbers"))
        } else {
            Ok(column)
        }
    }

    /// The rows by their values in `keys`: numbers ascending, text as it first appears.
    pub fn groups(&self, keys: &[String]) -> Vec<Group> {
        keys.iter().fold(vec![(Vec::new(), self.rows.clone())], |groups, key| {
            let column = self.column(key);
            let divide = |(cells, rows): Group| {
                let parts = split(&rows, |row| column.values[row]).into_iter();
                parts.map(move |(value, rows)| ([&cells[..], &[column.cell(value)]].concat(), rows))
            };
            groups.into_iter().flat_map(divide).collect()
        })
    }

    /// The parameters that take several values within one of the sets of rows.
    pub fn pooled<'a>(&self, sets: impl Iterator<Item = &'a [usize]> + Clone) -> Vec<String> {
        let parameters =
            self.columns.iter().filter(|column| self.parameters.contains(&column.name));
        let mixed = parameters.filter(|column| sets.clone().any(|rows| column.varies(rows)));
        mixed.map(|column| column.name.clone()).collect()
    }
}

/// The rows by their `value`, ascending, with NaN last.
pub fn split(rows: &[usize], value: impl Fn(usize) -> f64) -> Vec<(f64, Vec<usize>)> {
    let mut parts: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for &row in rows {
        let value = value(row) + 0.0;
        parts.entry(if value.is_nan() { f64::NAN } else { value }.to_bits()).or_default().push(row);
    }
    let mut parts: Vec<_> =
        parts.into_iter().map(|(bits, rows)| (f64::from_bits(bits), rows)).collect();
    parts.sort_by(|a, b| a.0.total_cmp(&b.0));
    parts
}

fn same(a: &str, b: &str) -> bool {
    let close = |a: f64, b: f64| (a - b).abs() <= 1e-9 * a.abs().min(b.abs());
    a == b || matches!((a.parse(), b.parse()), (Ok(a), Ok(b)) if close(a, b))
}

impl FigureSpec {
    /// Whether `where` has nothing against these keys and values.
    pub(crate) fn admits(&self, parameters: &[(String, String)]) -> bool {
        self.filters().iter().all(|(key, allowed)| {
            let mut own = parameters.iter().filter(|(name, _)| name == key);
            own.all(|(_, cell)| allowed.iter().any(|value| same(cell, value)))
        })
    }
}

/// Which of a column's `cells` are among the `allowed`. Each of those must occur.
pub fn select(column: &str, allowed: &[String], cells: &[String]) -> Result<Vec<bool>, String> {
    if let Some(absent) = allowed.iter().find(|value| !cells.iter().any(|cell| same(cell, value))) {
        let shown = cells[..cells.len().min(12)].join(", ");
        let more = if cells.len() > 12 { ", ..." } else { "" };
        return Err(format!(
            "`where`: no row has {column} = {absent}; the values are {shown}{more}"
        ));
    }
    Ok(cells.iter().map(|cell| allowed.iter().any(|value| same(cell, value))).collect())
}
