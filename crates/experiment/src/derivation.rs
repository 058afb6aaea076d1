//! What follows from a trial's stored numbers: the statements' verdicts, and users' quantities and
//! conjectures. A row has the given columns, then those of the statements, the measurements, the
//! quantities and the conjectures.

use crate::measure::{Custom, Gauge, Measurement};
use std::collections::HashMap;
use theory::expression::{Expression, Meaning, Resolved, Shape};
use theory::names::unknown;
use theory::{ARRAYS, Cell, Claim, Column, Judgement, Kind, SPECTRUM_CONVERGED, STATEMENTS};

/// What users have added.
#[derive(Clone, Default)]
pub struct Definitions {
    pub custom: Vec<Custom>,
    pub quantities: Vec<(String, Expression)>,
    pub conjectures: Vec<Claim>,
}

/// What is wrong with the quantity or conjecture of this name.
#[derive(Clone, Debug)]
pub struct Fault {
    pub name: String,
    /// `name`, `premise` or `conclusion` for a conjecture, and empty for a quantity.
    pub key: &'static str,
    pub message: String,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// By [`Derivation::columns`].
    pub cells: Vec<Cell>,
    /// By [`Derivation::claims`]; none if the trial failed.
    pub judgements: Vec<Judgement>,
}

pub struct Derivation {
    pub columns: Vec<Column>,
    /// The statements, then the conjectures, over the names of the columns.
    pub claims: Vec<Claim>,
    pub statement_count: usize,
    pub(crate) measurements: Vec<Measurement>,
    /// The column of the first measurement.
    pub(crate) measured_from: usize,
    /// Bound to the columns, each with whether it is a condition.
    quantities: Vec<(Expression, bool)>,
    bound_claims: Vec<Claim>,
    places: HashMap<String, usize>,
    converged: Option<usize>,
}

impl Derivation {
    /// `given` are the columns of a trial. The statements are those whose quantities it has, or else
    /// those that are `recorded` with it.
    pub fn new(
        given: Vec<Column>,
        recorded: Option<&[String]>,
        definitions: &Definitions,
    ) -> Result<Self, Box<Fault>> {
        let has = |name: &str| given.iter().any(|column| column.name == name);
        let is_known = |claim: &Claim| match recorded {
            Some(names) => names.contains(&claim.name),
            None => claim.expressions().flat_map(Expression::names).all(has),
        };
        let statements = STATEMENTS.iter().map(|it| it.claim().expect("a tested statement"));
        let mut claims: Vec<Claim> = statements.filter(is_known).collect();
        let (has_theory, statement_count) = (has(SPECTRUM_CONVERGED), claims.len());
        let mut columns = given;
        columns.extend(claims.iter().flat_map(Claim::columns));
        let measured_from = columns.len();
        let custom = &definitions.custom[..if has_theory { definitions.custom.len() } else { 0 }];
        columns.extend(custom.iter().map(|quantity| quantity.column.clone()));

        let mut names = Names {
            columns,
            has_theory,
            defined: Vec::new(),
            later: Vec::new(),
            formulas: Vec::new(),
        };
        let quantities = names.define(&definitions.quantities)?;
        for conjecture in &definitions.conjectures {
            claims.push(names.add_conjecture(conjecture)?);
        }
        let Names { mut columns, later, formulas, .. } = names;
        columns.extend(formulas.iter().map(|formula| Column::number(formula.to_string())));
        columns.extend(quantities.iter().map(|(column, _)| column.clone()).chain(later));

        let places: HashMap<_, _> = columns.iter().map(|it| it.name.clone()).zip(0..).collect();
        let bind = |expression: &Expression| expression.bound(&|name| places.get(name).copied());
        let custom = custom.iter().cloned().map(Measurement::Custom);
        Ok(Self {
            measurements: custom.chain(formulas.into_iter().map(Measurement::Formula)).collect(),
            quantities: quantities.iter().map(|(c, it)| (bind(it), c.kind == Kind::Flag)).collect(),
            bound_claims: claims.iter().map(|claim| claim.map(bind)).collect(),
            converged: places.get(SPECTRUM_CONVERGED).copied(),
            columns,
            claims,
            statement_count,
            measured_from,
            places,
        })
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// Whether the column at this place is only a part of some expression.
    pub fn is_part(&self, place: usize) -> bool {
        let measurement =
            place.checked_sub(self.measured_from).and_then(|i| self.measurements.get(i));
        matches!(measurement, Some(Measurement::Formula(_)))
    }

    /// The columns of users' own quantities.
    pub fn user_quantities(&self) -> impl Iterator<Item = &Column> {
        let end = self.measured_from + self.measurements.len() + self.quantities.len();
        (self.measured_from..end).filter(|&at| !self.is_part(at)).map(|at| &self.columns[at])
    }

    /// Judges any claim over the columns of a row.
    pub fn judge_of(&self, claim: &Claim) -> impl Fn(&[Cell]) -> Judgement + use<> {
        let (bound, converged) =
            (claim.map(|it| it.bound(&|name| self.place(name))), self.converged);
        move |cells| judge(&bound, cells, converged)
    }

    /// Completes the `given` cells. `recorded` may amend each statement's judgement, and `measure`
    /// gives each measurement from the cells before it.
    pub(crate) fn complete(
        &self,
        mut cells: Vec<Cell>,
        recorded: &dyn Fn(usize, Judgement) -> Judgement,
        measure: &mut dyn FnMut(usize, &[Cell]) -> Cell,
    ) -> Row {
        cells.reserve(self.columns.len() - cells.len());
        let mut judgements = Vec::with_capacity(self.claims.len());
        let (statements, conjectures) = self.bound_claims.split_at(self.statement_count);
        for (index, statement) in statements.iter().enumerate() {
            judgements.push(recorded(index, judge(statement, &cells, self.converged)));
            cells.extend(judgements[index].cells());
        }
        (0..self.measurements.len()).for_each(|index| cells.push(measure(index, &cells)));
        for (quantity, is_condition) in &self.quantities {
            cells.push(quantity.evaluate_row(&cells).cell(*is_condition));
        }
        for conjecture in conjectures {
            let judgement = judge(conjecture, &cells, self.converged);
            cells.extend(judgement.cells());
            judgements.push(judgement);
        }
        Row { cells, judgements }
    }

    pub(crate) fn measure(&self, index: usize, cells: &[Cell], gauge: &Gauge) -> Cell {
        let scalar = |name: &str| self.place(name).and_then(|at| cells.get(at)).cloned().into();
        gauge.measure(&self.measurements[index], &scalar)
    }

    /// The whole row of a graph that is at hand.
    pub(crate) fn row_of(&self, given: Vec<Cell>, gauge: &Gauge) -> Row {
        self.complete(given, &|_, it| it, &mut |index, cells| self.measure(index, cells, gauge))
    }
}

fn judge(claim: &Claim, cells: &[Cell], converged: Option<usize>) -> Judgement {
    claim.judge(&|part| part.evaluate_row(cells), converged.is_none_or(|at| cells[at].is_true()))
}

/// The names that are known while definitions are read.
struct Names {
    /// Those that a measurement may use.
    columns: Vec<Column>,
    has_theory: bool,
    defined: Vec<(String, Resolved)>,
    /// Of the conjectures.
    later: Vec<Column>,
    formulas: Vec<Expression>,
}

impl Names {
    fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().chain(&self.later).find(|column| column.name == name)
    }

    fn definition(&self, name: &str) -> Option<&Resolved> {
        self.defined.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    /// A parameter named as a built-in array, such as `degree_out`, is that array only `in_reduction`.
    fn meaning(&self, name: &str, in_reduction: bool) -> Result<Meaning, String> {
        let array = ARRAYS.iter().find(|array| array.name == name);
        match (self.definition(name), self.column(name), array) {
            (Some(resolved), ..) => Ok(Meaning::Defined(resolved.clone())),
            (_, column, Some(array)) if in_reduction || column.is_none() => {
                Ok(Meaning::Given(array.shape, array.kind == Kind::Flag))
            }
            (_, Some(column), _) if column.kind != Kind::Text => {
                Ok(Meaning::Given(Shape::Scalar, column.kind == Kind::Flag))
            }
            _ => {
                let numeric =
                    self.columns.iter().chain(&self.later).filter(|it| it.kind != Kind::Text);
                let valid = numeric.map(|column| column.name.as_str());
                let defined = self.defined.iter().map(|entry| entry.0.as_str());
                Err(unknown(
                    "numeric column",
                    name,
                    valid.chain(defined).chain(ARRAYS.iter().map(|it| it.name)),
                ))
            }
        }
    }

    /// Takes the measurements out of a scalar expression.
    fn split(&mut self, expression: &Expression) -> Result<Expression, String> {
        let split = expression.split(&mut self.formulas);
        let mut used = self.formulas.iter().flat_map(Expression::names);
        match used.find(|name| self.later.iter().any(|column| column.name == *name)) {
            Some(name) => Err(format!("`{name}` is a conjecture's, and cannot meet an array")),
            None if self.has_theory || self.formulas.is_empty() => Ok(split),
            None => Err("arrays and `lambda` need `theory = true`".into()),
        }
    }

    /// Quantities may use each other in any order. Those that are scalars get a column.
    fn define(
        &mut self,
        all: &[(String, Expression)],
    ) -> Result<Vec<(Column, Expression)>, Box<Fault>> {
        let fault = |name: &str, message| Box::new(Fault { name: name.into(), key: "", message });
        let mut waiting: Vec<_> = all.iter().collect();
        while let Some((first, _)) = waiting.first() {
            let is_waiting = |name: &&str| waiting.iter().any(|entry| entry.0 == *name);
            let next = waiting.iter().position(|entry| !entry.1.names().iter().any(is_waiting));
            let circular = || fault(first, format!("`{first}` depends on a circle of quantities"));
            let (name, expression) = waiting.remove(next.ok_or_else(circular)?);
            if self.column(name).is_some() || ARRAYS.iter().any(|array| array.name == name) {
                let cause = format!("`{name}` is the name of a column or an array: choose another");
                return Err(fault(name, cause));
            }
            let resolved = expression.resolve(&|name, inside| self.meaning(name, inside));
            self.defined.push((name.clone(), resolved.map_err(|cause| fault(name, cause))?));
        }
        let mut scalars = Vec::new();
        for (name, _) in all {
            let resolved = self.definition(name).filter(|it| it.shape == Shape::Scalar).cloned();
            if let Some(Resolved { expression, is_condition, .. }) = resolved {
                let kind = if is_condition { Kind::Flag } else { Kind::Number };
                let split = self.split(&expression).map_err(|cause| fault(name, cause))?;
                scalars.push((Column::new(name, kind), split));
            }
        }
        Ok(scalars)
    }

    fn add_conjecture(&mut self, conjecture: &Claim) -> Result<Claim, Box<Fault>> {
        let name = &conjecture.name;
        let fault = |key, message| Box::new(Fault { name: name.clone(), key, message });
        let mut condition = |key, expression: &Expression| {
            let resolved = expression.resolve(&|name, inside| self.meaning(name, inside));
            let resolved = resolved.map_err(|cause| fault(key, cause))?;
            match resolved.shape {
                Shape::Scalar if resolved.is_condition || expression.names().is_empty() => {
                    self.split(&resolved.expression)
                }
                Shape::Scalar => Err(format!("`{key}` must be a condition, such as a comparison")),
                _ => Err(format!("`{key}` is an array: take its `min` or `max`, or `count` in it")),
            }
            .map_err(|cause| fault(key, cause))
        };
        let claim = Claim {
            given: conjecture.given.as_ref().map(|it| condition("premise", it)).transpose()?,
            premise: conjecture.premise.as_ref().map(|it| condition("premise", it)).transpose()?,
            conclusion: condition("conclusion", &conjecture.conclusion)?,
            ..conjecture.clone()
        };
        let is_taken =
            |it: &Column| self.column(&it.name).is_some() || self.definition(&it.name).is_some();
        if name.is_empty()
            || name.contains(char::is_control)
            || claim.columns().iter().any(is_taken)
        {
            let rule = "`name` must be one line that no column or statement has as its name";
            return Err(fault("name", rule.into()));
        }
        self.later.extend(claim.columns());
        Ok(claim)
    }
}
