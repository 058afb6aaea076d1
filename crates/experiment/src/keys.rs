//! The keys of a model, and their values at one point of a grid.

use std::fmt::Display;
use theory::{Cell, Column, Depends, Role};

/// `number` to so many significant digits.
pub fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number) + 0.0
}

#[derive(Clone, Debug)]
pub struct Key {
    /// With the type of its innermost values.
    pub column: Column,
    /// The levels of list in one value. One more is a sweep.
    pub depth: usize,
    /// Keys that say the same thing in another way.
    pub conflicts: &'static [&'static str],
}

impl Key {
    pub fn new(column: Column) -> Self {
        let column = column.role(Role::Parameter).depends(Depends::Graph);
        Self { column, depth: 0, conflicts: &[] }
    }

    pub fn number(name: &str) -> Self {
        Self::new(Column::number(name))
    }

    /// A whole number from 1 on.
    pub fn count(name: &str) -> Self {
        Self::new(Column::integer(name))
    }

    pub fn name(&self) -> &str {
        &self.column.name
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    One(Cell),
    List(Vec<Given>),
}

impl Given {
    /// As it stands in a table. Trials' ids are hashes of this.
    pub fn cell(&self) -> Cell {
        match self {
            Self::One(cell) => cell.clone(),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(|item| item.cell().to_string()).collect();
                format!("[{}]", items.join(" ")).into()
            }
        }
    }

    /// A single value is a list of one.
    fn items(&self) -> &[Given] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    fn numbers(&self) -> Vec<f64> {
        self.items().iter().filter_map(|item| item.cell().number()).collect()
    }
}

/// What is wrong with a key, or with the whole block if `key` is empty.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct KeyError {
    pub key: String,
    pub message: String,
}

impl KeyError {
    pub fn new(key: &str, message: impl Display) -> Self {
        Self { key: key.into(), message: message.to_string() }
    }

    pub fn missing(keys: &str) -> Self {
        Self::new("", format!("this graph needs {keys}"))
    }
}

/// The keys that were given, in the order of their columns.
#[derive(Clone, Debug, Default)]
pub struct Values(pub Vec<(String, Given)>);

impl Values {
    pub fn get(&self, name: &str) -> Option<&Given> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    fn one(&self, name: &str) -> Option<&Cell> {
        if let Given::One(cell) = self.get(name)? { Some(cell) } else { None }
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.one(name)?.number()
    }

    pub fn required(&self, name: &str) -> Result<f64, KeyError> {
        self.number(name).ok_or_else(|| KeyError::missing(&format!("`{name}`")))
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        self.number(name).map(|number| number as usize)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.one(name)?.text()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.one(name).is_some_and(Cell::is_true)
    }

    pub fn list(&self, name: &str) -> Option<Vec<f64>> {
        self.get(name).map(Given::numbers)
    }

    pub fn matrix(&self, name: &str) -> Option<Vec<Vec<f64>>> {
        Some(self.get(name)?.items().iter().map(Given::numbers).collect())
    }

    /// `name=value` for each key that `wanted` accepts.
    pub fn spelled(&self, wanted: impl Fn(&str) -> bool) -> String {
        let given = self.0.iter().filter(|entry| wanted(&entry.0));
        given.map(|(name, value)| format!("{name}={}", value.cell())).collect::<Vec<_>>().join(" ")
    }
}
