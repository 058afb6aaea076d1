//! One value for each key and variable: a point of the grid, with its formulas worked out.

use super::node::Node;
use super::values::{Term, rounded};
use experiment::{Given, Result};
use theory::names::unknown;
use theory::{Cell, Kind};

/// Formulas may refer to each other this deeply.
const MAX_CHAIN: usize = 32;

/// A key or variable with all its values.
#[derive(Clone)]
pub struct Axis<'a> {
    pub name: String,
    pub node: Node<'a>,
    pub kind: Kind,
    pub terms: Vec<Term>,
    /// Whether it is a key of the model, and not a variable or a column of an index.
    pub is_key: bool,
    /// Whether it has a value for each `file`, and so is not crossed with that.
    pub follows_file: bool,
    /// Whether figures and ladders take it for something that the experiment varies.
    pub is_swept: bool,
}

impl<'a> Axis<'a> {
    pub fn new(name: &str, node: Node<'a>, kind: Kind, terms: Vec<Term>, is_key: bool) -> Self {
        let is_swept = terms.len() > 1;
        Self { name: name.into(), node, kind, terms, is_key, follows_file: false, is_swept }
    }
}

/// The value of each axis, where axis `i` takes its term `picks[i]`.
pub fn assign(axes: &[Axis], picks: &[usize]) -> Result<Vec<Given>> {
    let mut assignment = Assignment { axes, picks, values: vec![None; axes.len()] };
    (0..axes.len()).try_for_each(|axis| assignment.resolve(axis, 0))?;
    Ok(assignment.values.into_iter().flatten().collect())
}

struct Assignment<'a> {
    axes: &'a [Axis<'a>],
    picks: &'a [usize],
    values: Vec<Option<Given>>,
}

impl Assignment<'_> {
    fn place(&self, name: &str) -> Option<usize> {
        self.axes.iter().position(|axis| axis.name == name)
    }

    fn resolve(&mut self, index: usize, chain: usize) -> Result<()> {
        let axis = &self.axes[index];
        if chain > MAX_CHAIN {
            let cause = format!(
                "`{}` depends on itself, or on over {MAX_CHAIN} others in a row",
                axis.name
            );
            return Err(axis.node.error(cause));
        } else if self.values[index].is_none() {
            let term = &axis.terms[self.picks[index]];
            for name in term.names() {
                let names = self.axes.iter().map(|other| other.name.as_str());
                let other = self
                    .place(name)
                    .ok_or_else(|| axis.node.error(unknown("name", name, names)))?;
                self.resolve(other, chain + 1)?;
            }
            self.values[index] = Some(self.work_out(axis, term)?);
        }
        Ok(())
    }

    fn work_out(&self, axis: &Axis, term: &Term) -> Result<Given> {
        let cell = |name: &str| {
            self.place(name).and_then(|at| self.values[at].as_ref()).map(Given::cell).into()
        };
        let number = match term {
            Term::List(terms) => {
                return terms
                    .iter()
                    .map(|term| self.work_out(axis, term))
                    .collect::<Result<_>>()
                    .map(Given::List);
            }
            Term::Plain(Cell::Number(number)) => *number,
            Term::Plain(other) => return Ok(Given::One(other.clone())),
            Term::Formula(formula) => rounded(formula.evaluate(&cell).number.value),
        };
        let refuse = |what: &str| {
            Err(axis.node.error(format!("`{}` must be {what}, not {number}", axis.name)))
        };
        match axis.kind {
            _ if !number.is_finite() => refuse("a finite number"),
            Kind::Integer if number.fract() != 0.0 => refuse("a whole number (see `round`)"),
            Kind::Integer if !(1.0..=1e12).contains(&number) => refuse("from 1 to 1e12"),
            Kind::Integer => Ok(Given::One(Cell::Integer(number as i64))),
            _ => Ok(Given::One(number.into())),
        }
    }
}
