//! A table's rows by their keys, and its columns as plain numbers.

use super::table::Table;
use polars_core::prelude::{
    self as polars, BooleanChunked, GroupsIndicator, NewChunkedArray, PolarsResult,
};
use std::collections::HashMap;
use theory::{Cell, Column, Kind};

/// Rows that agree in some columns.
#[derive(Clone, Debug)]
pub struct Group {
    /// The cells that they agree in.
    pub key: Vec<Cell>,
    pub rows: Vec<usize>,
}

impl Group {
    /// Those of a column's `numbers` that are in these rows and are not null.
    pub fn present(&self, numbers: &[f64]) -> Vec<f64> {
        self.rows.iter().map(|&row| numbers[row]).filter(|number| !number.is_nan()).collect()
    }
}

/// Each of these panics if the table has no column of a name that it is given.
impl Table {
    pub fn place(&self, name: &str) -> usize {
        let place = self.columns.iter().position(|column| column.name == name);
        place.unwrap_or_else(|| panic!("no column `{name}` was loaded"))
    }

    pub fn column(&self, name: &str) -> &Column {
        &self.columns[self.place(name)]
    }

    /// A flag is 0 or 1. Null and text are NaN.
    pub fn numbers(&self, name: &str) -> Vec<f64> {
        let column = &self.frame.columns()[self.place(name)];
        match (column.f64(), column.i64(), column.bool()) {
            (Ok(numbers), ..) => numbers.iter().map(|it| it.unwrap_or(f64::NAN)).collect(),
            (_, Ok(whole), _) => whole.iter().map(|it| it.map_or(f64::NAN, |n| n as f64)).collect(),
            (.., Ok(flags)) => flags.iter().map(|it| it.map_or(f64::NAN, f64::from)).collect(),
            _ => vec![f64::NAN; self.len()],
        }
    }

    /// Adds a column of flags or numbers, or replaces the one of its name. NaN is null.
    pub fn put(&mut self, column: Column, numbers: impl IntoIterator<Item = f64>) {
        let name = column.name.as_str().into();
        let numbers = numbers.into_iter().map(|number| (!number.is_nan()).then_some(number));
        let values = if column.kind == Kind::Flag {
            polars::Column::new(name, Vec::from_iter(numbers.map(|it| it.map(|n| n != 0.0))))
        } else {
            polars::Column::new(name, Vec::from_iter(numbers))
        };
        self.frame.with_column(values).expect("a number for each row");
        match self.columns.iter_mut().find(|own| own.name == column.name) {
            Some(own) => *own = column,
            None => self.columns.push(column),
        }
    }

    pub fn retain(&mut self, kept: &[bool]) -> PolarsResult<()> {
        if kept.contains(&false) {
            self.frame = self.frame.filter_seq(&BooleanChunked::from_slice("".into(), kept))?;
        }
        Ok(())
    }

    /// The rows by their cells in `keys`: numbers ascending, text as it first appears, null last.
    pub fn groups(&self, keys: &[String]) -> Vec<Group> {
        if keys.is_empty() || self.is_empty() {
            let all = Group { key: Vec::new(), rows: (0..self.len()).collect() };
            return Vec::from_iter((!self.is_empty()).then_some(all));
        }
        let places: Vec<_> = keys.iter().map(|key| self.place(key)).collect();
        let by = places.iter().map(|&place| self.frame.columns()[place].clone()).collect();
        // On one thread, since figures are made side by side.
        let found = self.frame.group_by_with_series(by, false, true).expect("plain columns");
        let group = |indices: GroupsIndicator| {
            let rows: Vec<_> = match indices {
                GroupsIndicator::Idx((_, rows)) => rows.iter().map(|&row| row as usize).collect(),
                GroupsIndicator::Slice([from, count]) => {
                    (from as usize..).take(count as usize).collect()
                }
            };
            Group { key: places.iter().map(|&place| self.cell(rows[0], place)).collect(), rows }
        };
        let mut groups: Vec<_> = found.get_groups().iter().map(group).collect();
        groups.sort_unstable_by_key(|group| group.rows[0]);
        in_order(groups)
    }

    /// Whether a column takes several values within one of the groups.
    pub fn varies(&self, name: &str, groups: &[Group]) -> bool {
        fn any<T: PartialEq>(value: impl Fn(usize) -> T, groups: &[Group]) -> bool {
            groups.iter().any(|it| it.rows.iter().any(|&row| value(row) != value(it.rows[0])))
        }
        match self.texts(name) {
            Some(texts) => any(|row| texts[row], groups),
            None => {
                let numbers = self.numbers(name);
                any(|row| numbers[row].to_bits(), groups)
            }
        }
    }
}

/// `groups` are in the order of their first rows.
fn in_order(groups: Vec<Group>) -> Vec<Group> {
    let mut first_rows = HashMap::new();
    let mut ranked: Vec<(Vec<f64>, Group)> = Vec::new();
    for group in groups {
        let rank = |(place, cell): (usize, &Cell)| match cell.text() {
            Some(text) => {
                *first_rows.entry((place, text.to_owned())).or_insert(group.rows[0] as f64)
            }
            None => cell.number().unwrap_or(f64::NAN),
        };
        ranked.push((group.key.iter().enumerate().map(rank).collect(), group));
    }
    ranked.sort_by(|(a, _), (b, _)| {
        let mut orders = a.iter().zip(b).map(|(a, b)| a.total_cmp(b));
        orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
    });
    ranked.into_iter().map(|(_, group)| group).collect()
}
