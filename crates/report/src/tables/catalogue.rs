//! The tables that an experiment has, and their columns, known before any trial is.

use super::ladder::Ladder;
use super::per_trial::{Layout, TableName, method_column, seconds_column};
use super::summary::Summary;
use experiment::{Derivation, Experiment, Schema};
use theory::Column;

/// The columns with a meaning that the tables add to those of the trials.
pub fn own_columns() -> Vec<Column> {
    [vec![method_column(), seconds_column()], Ladder::own_columns()].concat()
}

#[derive(Clone, Copy)]
pub struct Catalogue<'a> {
    pub experiment: &'a Experiment,
    pub schema: &'a Schema,
    pub derivation: &'a Derivation,
}

impl<'a> Catalogue<'a> {
    /// Of the trials, the methods or the timings, as their files have them.
    pub(crate) fn layout(&self, table: TableName) -> Layout<'a> {
        Layout::new(self.experiment, self.schema, self.derivation, table)
    }

    pub(crate) fn figure_layout(&self, table: TableName) -> Layout<'a> {
        let layout = self.layout(table);
        match table {
            TableName::Trials => layout.for_figures(self.derivation),
            _ => layout.with_facts(self.derivation),
        }
    }

    /// Those that a figure can name; none for a table that the experiment does not have.
    pub fn columns(&self, table: TableName) -> Vec<Column> {
        match table {
            TableName::Summary => {
                Summary::new(self.experiment, self.schema, self.derivation).columns()
            }
            TableName::Ladder if self.experiment.ladder.is_none() => Vec::new(),
            TableName::Ladder => Ladder::columns(self.experiment),
            _ => self.figure_layout(table).columns(),
        }
    }

    /// A name that two columns of some table's file would have, and that table.
    pub fn clash(&self) -> Option<(String, TableName)> {
        TableName::ALL.into_iter().find_map(|table| {
            let columns = if table == TableName::Trials {
                self.layout(table).columns()
            } else {
                self.columns(table)
            };
            let mut seen = std::collections::HashSet::new();
            columns
                .into_iter()
                .find(|column| !seen.insert(column.name.clone()))
                .map(|it| (it.name, table))
        })
    }
}
