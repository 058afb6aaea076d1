//! The columns of the per-trial tables, and where each one's cells come from.

use super::Sheet;
use crate::cell::{Cell, Column, Kind};
use crate::config::{Experiment, Point};
use crate::figure::Table;
use crate::trial::{Record, Schema};
use std::collections::HashMap;

/// The columns that are neither parameters nor in the [`Schema`].
pub const OWN_COLUMNS: [&str; 8] = [
    "trial",
    "repeat",
    "method",
    "error",
    "seconds",
    "draw_seconds",
    "theory_seconds",
    "trial_seconds",
];

pub fn trial_id(point: &Point, repeat: usize) -> String {
    format!("{}-{repeat}", point.id)
}

/// One trial.
pub struct Row<'a> {
    pub point: &'a Point,
    pub repeat: usize,
    pub record: Record,
    conjectures: Vec<Cell>,
}

#[derive(Clone, Copy)]
pub enum Origin {
    Parameter(usize),
    Graph(usize),
    Theory(usize),
    Conjecture(usize),
    Setting(usize),
    Score(usize),
    /// From the row and the index of the method.
    Computed(fn(&Row, usize) -> Cell),
    MethodName,
}

pub struct Layout<'a> {
    experiment: &'a Experiment,
    pub columns: Vec<Column>,
    origins: Vec<Origin>,
    /// Every column, even those that [`Self::only`] leaves out.
    by_name: HashMap<String, Origin>,
    rows_per_trial: usize,
}

impl<'a> Layout<'a> {
    /// For the trials, the methods or the timings.
    pub fn new(experiment: &'a Experiment, schema: &Schema, table: Table) -> Self {
        let all = |columns: &[Column], origin: fn(usize) -> Origin| -> Vec<(Column, Origin)> {
            columns.iter().cloned().zip((0..).map(origin)).collect()
        };
        let computed = |name: &str, kind, value| (Column::new(name, kind), Origin::Computed(value));
        let named = |columns: Vec<(Column, Origin)>, name: &'static str| {
            columns.into_iter().filter(move |(column, _)| column.name == name)
        };
        let mut entries =
            vec![computed("trial", Kind::Text, |row, _| trial_id(row.point, row.repeat).into())];
        entries.extend(all(&experiment.grid.parameters, Origin::Parameter));
        entries.push(computed("repeat", Kind::Integer, |row, _| row.repeat.into()));
        if table == Table::Trials {
            entries.extend(all(&schema.graph, Origin::Graph));
            entries
                .extend(all(if experiment.theory { &schema.theory } else { &[] }, Origin::Theory));
            entries.extend(all(
                &experiment.conjectures.iter().flat_map(|c| c.columns()).collect::<Vec<_>>(),
                Origin::Conjecture,
            ));
            entries.push(computed("error", Kind::Text, |row, _| row.record.error.clone().into()));
        } else {
            entries.extend(named(all(&schema.graph, Origin::Graph), "n"));
            entries.push((Column::new("method", Kind::Text), Origin::MethodName));
            entries.extend(all(&experiment.methods.settings, Origin::Setting));
        }
        if table == Table::Methods {
            entries.extend(all(&schema.method, Origin::Score));
            entries.push(computed("error", Kind::Text, |row, method| {
                row.record.methods[method].error.clone().into()
            }));
        } else if table == Table::Timings {
            entries.extend(named(all(&schema.method, Origin::Score), "ari"));
            entries.extend([
                computed("seconds", Kind::Number, |row, method| {
                    row.record.methods[method].seconds.into()
                }),
                computed("draw_seconds", Kind::Number, |row, _| row.record.draw_seconds.into()),
                computed("theory_seconds", Kind::Number, |row, _| row.record.theory_seconds.into()),
                computed("trial_seconds", Kind::Number, |row, _| row.record.trial_seconds.into()),
            ]);
        }
        let by_name =
            entries.iter().map(|(column, origin)| (column.name.clone(), *origin)).collect();
        let (columns, origins) = entries.into_iter().unzip();
        let rows_per_trial =
            if table == Table::Trials { 1 } else { experiment.methods.variants.len() };
        Self { experiment, columns, origins, by_name, rows_per_trial }
    }

    pub fn only(self, names: &[String]) -> Self {
        let entries = self.columns.into_iter().zip(self.origins);
        let (columns, origins) = entries.filter(|(column, _)| names.contains(&column.name)).unzip();
        Self { columns, origins, ..self }
    }

    pub fn find(&self, name: &str) -> Option<Origin> {
        self.by_name.get(name).copied()
    }

    /// Judges the conjectures, if this table shows any.
    pub fn row<'r>(&self, point: &'r Point, repeat: usize, record: Record) -> Row<'r> {
        let mut row = Row { point, repeat, record, conjectures: Vec::new() };
        if row.record.error.is_none()
            && self.origins.iter().any(|origin| matches!(origin, Origin::Conjecture(_)))
        {
            for conjecture in &self.experiment.conjectures {
                let cells = conjecture.judge(&|name| row.number(self.find(name)));
                row.conjectures.extend(cells);
            }
        }
        row
    }

    pub fn append(&self, row: &Row, sheet: &mut Sheet) {
        for (index, variant) in
            self.experiment.methods.variants.iter().enumerate().take(self.rows_per_trial)
        {
            sheet.push(self.origins.iter().map(|&origin| match origin {
                Origin::MethodName => variant.method.name().into(),
                Origin::Setting(setting) => variant.cells[setting].clone(),
                Origin::Computed(value) => value(row, index),
                stored => row.of_method(Some(stored), index).clone(),
            }));
        }
    }
}

impl Row<'_> {
    /// A parameter or a stored cell; null for a column that is absent.
    pub fn of_method(&self, origin: Option<Origin>, method: usize) -> &Cell {
        let cell = match origin {
            Some(Origin::Parameter(index)) => self.point.cells.get(index),
            Some(Origin::Graph(index)) => self.record.graph.get(index),
            Some(Origin::Theory(index)) => self.record.theory.get(index),
            Some(Origin::Conjecture(index)) => self.conjectures.get(index),
            Some(Origin::Score(index)) => self.record.methods[method].cells.get(index),
            _ => None,
        };
        cell.unwrap_or(&Cell::Null)
    }

    pub fn get(&self, origin: Option<Origin>) -> &Cell {
        self.of_method(origin, 0)
    }

    pub fn number(&self, origin: Option<Origin>) -> Option<f64> {
        if let Some(Origin::Computed(value)) = origin {
            value(self, 0).number()
        } else {
            self.get(origin).number()
        }
    }

    /// The error of the trial, or else of its first failed method.
    pub fn error(&self) -> Option<&str> {
        self.record.error.as_deref().or(self
            .record
            .methods
            .iter()
            .find_map(|method| method.error.as_deref()))
    }
}
