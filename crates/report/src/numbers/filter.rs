//! The keys `where` and `against`: the values that some columns must have.

use super::keys::{SpecError, at, require};
use crate::tables::Table;
use serde::{Deserialize, Serialize};
use theory::Cell;

/// The column that names a row's method.
pub const METHOD: &str = "method";
/// A longer list of values would bury the message.
const MOST_LISTED: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Filter(toml::Table);

/// The method that others are compared with.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a method, or { method = '...', SETTING = VALUE }")]
pub enum Baseline {
    Method(String),
    WithSettings(Filter),
}

impl Baseline {
    pub fn filter(&self) -> Filter {
        match self {
            Self::Method(name) => {
                Filter(toml::Table::from_iter([(METHOD.into(), name.as_str().into())]))
            }
            Self::WithSettings(filter) => filter.clone(),
        }
    }
}

/// Whether a cell has the value that the user wrote, which may have fewer digits than a grid's.
pub fn same(cell: &Cell, value: &str) -> bool {
    let close = |a: f64, b: f64| (a - b).abs() <= 1e-9 * a.abs().min(b.abs());
    cell.to_string() == value
        || cell.number().zip(value.parse().ok()).is_some_and(|(a, b)| close(a, b))
}

impl Filter {
    /// Each column with the values that it may take.
    pub(crate) fn entries(&self) -> Vec<(String, Vec<Cell>)> {
        let cell = |value: &toml::Value| match value {
            toml::Value::Float(number) => Cell::from(*number),
            toml::Value::Integer(integer) => Cell::Integer(*integer),
            toml::Value::Boolean(flag) => Cell::from(*flag),
            other => other.as_str().map_or_else(|| other.to_string(), String::from).into(),
        };
        let cells = |value: &toml::Value| match value.as_array() {
            Some(values) => values.iter().map(cell).collect(),
            None => vec![cell(value)],
        };
        self.0.iter().map(|(column, value)| (column.clone(), cells(value))).collect()
    }

    /// The columns that are held to one value, and those values.
    pub(crate) fn fixed(&self) -> (Vec<String>, Vec<Cell>) {
        let single = self.entries().into_iter().filter(|(_, cells)| cells.len() == 1);
        single.map(|(column, mut cells)| (column, cells.remove(0))).unzip()
    }

    /// The same for any order of the columns.
    pub(crate) fn spelled(&self) -> Vec<String> {
        let spell = |(column, cells): (String, Vec<Cell>)| {
            (column, Vec::from_iter(cells.iter().map(Cell::to_string)).join("/"))
        };
        let mut entries: Vec<_> = self.entries().into_iter().map(spell).collect();
        entries.sort();
        entries.into_iter().map(|(column, values)| format!("{column}:{values}")).collect()
    }

    pub(crate) fn check(&self, key: &str) -> Result<(), SpecError> {
        let scalar = |value: &toml::Value| !value.is_array() && !value.is_table();
        self.0.iter().try_for_each(|(column, value)| {
            let is_list =
                value.as_array().is_some_and(|it| !it.is_empty() && it.iter().all(scalar));
            let message = format!("`{column}` needs a value or a list of values");
            require(scalar(value) || is_list, key, message)
        })
    }

    /// Whether it has nothing against this cell of this column.
    pub fn admits(&self, column: &str, cell: &Cell) -> bool {
        let mut own = self.entries().into_iter().filter(|entry| entry.0 == column);
        own.all(|(_, allowed)| allowed.iter().any(|value| same(cell, &value.to_string())))
    }

    /// Whether it keeps each row. Every value that it names must occur.
    pub(crate) fn mask(&self, table: &Table, key: &str) -> Result<Vec<bool>, SpecError> {
        let mut kept = vec![true; table.len()];
        for (column, allowed) in self.entries() {
            let mut groups = table.groups(std::slice::from_ref(&column));
            groups.retain(|group| group.rows.iter().any(|&row| kept[row]));
            let mut values = allowed.iter().map(Cell::to_string);
            if let Some(absent) = values.find(|it| !groups.iter().any(|g| same(&g.key[0], it))) {
                let shown = groups.iter().take(MOST_LISTED).map(|group| group.key[0].to_string());
                let more = if groups.len() > MOST_LISTED { ", ..." } else { "" };
                let shown = Vec::from_iter(shown).join(", ");
                let message =
                    format!("no row has {column} = {absent}; the values are {shown}{more}");
                return Err(at(key)(message));
            }
            let refused = groups.iter().filter(|group| !self.admits(&column, &group.key[0]));
            refused.flat_map(|group| &group.rows).for_each(|&row| kept[row] = false);
        }
        Ok(kept)
    }
}
