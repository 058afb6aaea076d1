//! One value for each key and variable: a point of the grid, with its formulas worked out.

use super::node::Node;
use super::values::{Term, rounded};
use crate::cell::{Cell, Kind};
use crate::error::{Error, Result};
use crate::text::unknown;

/// Formulas may refer to each other this deeply.
const MAX_CHAIN: usize = 32;

/// A key or variable with all its values.
#[derive(Clone)]
pub struct Axis<'a> {
    pub name: &'a str,
    pub node: Node<'a>,
    pub kind: Kind,
    pub terms: Vec<Term>,
}

pub struct Assignment<'a> {
    pub block: &'a Node<'a>,
    axes: &'a [Axis<'a>],
    /// By axis, with no formula left.
    values: Vec<Option<Term>>,
}

impl<'a> Assignment<'a> {
    /// Takes term `picks[i]` of axis `i`.
    pub fn new(block: &'a Node<'a>, axes: &'a [Axis<'a>], picks: &[usize]) -> Result<Self> {
        let mut assignment = Self { block, axes, values: vec![None; axes.len()] };
        (0..axes.len()).try_for_each(|axis| assignment.resolve(axis, picks, 0))?;
        Ok(assignment)
    }

    fn resolve(&mut self, index: usize, picks: &[usize], chain: usize) -> Result<()> {
        let axis = &self.axes[index];
        if chain > MAX_CHAIN {
            return Err(axis.node.error(format!(
                "`{}` depends on itself, or on over {MAX_CHAIN} others in a row",
                axis.name
            )));
        } else if self.values[index].is_none() {
            let term = &axis.terms[picks[index]];
            for name in term.names() {
                let other = self.axes.iter().position(|other| other.name == name);
                let names = self.axes.iter().map(|other| other.name);
                self.resolve(
                    other.ok_or_else(|| axis.node.error(unknown("name", name, names)))?,
                    picks,
                    chain + 1,
                )?;
            }
            self.values[index] = Some(self.work_out(axis, term)?);
        }
        Ok(())
    }

    fn work_out(&self, axis: &Axis, term: &Term) -> Result<Term> {
        let number = match term {
            Term::List(terms) => {
                return terms
                    .iter()
                    .map(|term| self.work_out(axis, term))
                    .collect::<Result<_>>()
                    .map(Term::List);
            }
            Term::Plain(Cell::Number(number)) => *number,
            Term::Plain(_) => return Ok(term.clone()),
            Term::Formula(formula) => rounded(
                formula
                    .evaluate(
                        formula.names().iter().map(|name| self.number(name).unwrap_or(f64::NAN)),
                    )
                    .number,
            ),
        };
        let refuse = |what: &str| {
            Err(axis.node.error(format!("`{}` must be {what}, not {number}", axis.name)))
        };
        match axis.kind {
            _ if !number.is_finite() => refuse("a finite number"),
            Kind::Integer if number.fract() != 0.0 => refuse("a whole number (see `round`)"),
            Kind::Integer if !(1.0..=1e12).contains(&number) => refuse("from 1 to 1e12"),
            Kind::Integer => Ok(Term::Plain(Cell::Integer(number as i64))),
            _ => Ok(Term::Plain(number.into())),
        }
    }

    fn get(&self, name: &str) -> Option<&Term> {
        self.values[self.axes.iter().position(|axis| axis.name == name)?].as_ref()
    }

    fn plain(&self, name: &str) -> Option<&Cell> {
        if let Term::Plain(cell) = self.get(name)? { Some(cell) } else { None }
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.plain(name)?.number()
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        self.number(name).map(|number| number as usize)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.plain(name)?.text()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.plain(name).is_some_and(Cell::is_true)
    }

    pub fn list(&self, name: &str) -> Option<Vec<f64>> {
        self.get(name).map(numbers)
    }

    pub fn matrix(&self, name: &str) -> Option<Vec<Vec<f64>>> {
        if let Term::List(rows) = self.get(name)? {
            Some(rows.iter().map(numbers).collect())
        } else {
            None
        }
    }

    /// As it stands in a table.
    pub fn cell(&self, name: &str) -> Cell {
        self.get(name).map_or(Cell::Null, to_cell)
    }

    pub fn error(&self, key: &str, message: impl std::fmt::Display) -> Error {
        self.block.at(key).error(message)
    }

    pub fn missing(&self, keys: &str) -> Error {
        self.block.error(format!("this graph needs {keys}"))
    }
}

fn numbers(term: &Term) -> Vec<f64> {
    if let Term::List(terms) = term {
        terms.iter().filter_map(|term| to_cell(term).number()).collect()
    } else {
        Vec::new()
    }
}

fn to_cell(term: &Term) -> Cell {
    match term {
        Term::Plain(cell) => cell.clone(),
        Term::Formula(_) => Cell::Null,
        Term::List(terms) => format!(
            "[{}]",
            terms.iter().map(|term| to_cell(term).to_string()).collect::<Vec<_>>().join(" ")
        )
        .into(),
    }
}
