//! A user's own statement, over the columns of the trials.

use super::expression::Expression;
use super::node::Node;
use super::operators::TOO_CLOSE;
use crate::cell::{Cell, Column, Kind};
use crate::error::Result;
use crate::text::unknown;
use theory::Verdict;

pub struct Conjecture {
    pub name: String,
    /// As it was typed.
    pub text: String,
    /// Whether its ratio is that of its conclusion. Otherwise it is that of its premise.
    pub is_bound: bool,
    /// The conclusion as it was typed, which may be the name of a column.
    pub outcome: String,
    premise: Option<Expression>,
    conclusion: Expression,
}

impl Conjecture {
    /// `columns` are those of the trials so far.
    pub fn read(node: &Node, columns: &[Column]) -> Result<Self> {
        node.allow_only(&["name", "premise", "conclusion"])?;
        let numeric = || {
            columns
                .iter()
                .filter(|column| column.kind != Kind::Text)
                .map(|column| column.name.as_str())
        };
        let expression = |node: &Node| {
            let expression = Expression::parse(node.text()?).map_err(|cause| node.error(cause))?;
            if let Some(name) =
                expression.names().iter().find(|name| numeric().all(|column| column != *name))
            {
                return Err(node.error(unknown("numeric column", name, numeric())));
            }
            let is_flag = |column: &Column| {
                column.kind == Kind::Flag
                    && node.value.as_str().map(str::trim) == Some(&column.name)
            };
            let compares =
                expression.evaluate(expression.names().iter().map(|_| 1.0)).ratio.is_some();
            if compares || expression.names().is_empty() || columns.iter().any(is_flag) {
                Ok(expression)
            } else {
                Err(node.expected("a condition, such as a comparison"))
            }
        };
        let (name, conclusion) = (node.required("name")?, node.required("conclusion")?);
        let premise = node.get("premise").map(|premise| premise.text()).transpose()?;
        let conjecture = Self {
            name: name.text()?.into(),
            text: premise.map_or(String::new(), |premise| format!("{premise} gives "))
                + conclusion.text()?,
            is_bound: premise.is_none() || conclusion.text()?.contains(['<', '>']),
            outcome: conclusion.text()?.trim().into(),
            premise: node.get("premise").as_ref().map(expression).transpose()?,
            conclusion: expression(&conclusion)?,
        };
        let taken = |own: &Column| {
            columns.iter().any(|column| column.name == own.name)
                || crate::tables::is_reserved(&own.name)
        };
        if conjecture.name.is_empty()
            || conjecture.name.contains(char::is_control)
            || conjecture.columns().iter().any(taken)
        {
            return Err(name.expected("one line that no column or statement has as its name"));
        }
        Ok(conjecture)
    }

    pub fn columns(&self) -> [Column; 3] {
        crate::trial::statement_columns(&self.name)
    }

    /// The cells of [`Self::columns`] for one trial. A missing number leaves it undecided.
    pub fn judge(&self, value_of: &dyn Fn(&str) -> Option<f64>) -> [Cell; 3] {
        let evaluate = |e: &Expression| {
            e.evaluate(e.names().iter().map(|name| value_of(name).unwrap_or(f64::NAN)))
        };
        let (premise, conclusion) =
            (self.premise.as_ref().map_or(1.0.into(), evaluate), evaluate(&self.conclusion));
        let verdict = match (premise.truth(), conclusion.truth()) {
            (0.0, _) => Verdict::Vacuous,
            _ if value_of("converged") == Some(0.0) => Verdict::Undecided,
            (1.0, 0.0) => Verdict::Violated,
            (1.0, 1.0 | TOO_CLOSE) => Verdict::Holds,
            _ => Verdict::Undecided,
        };
        let applies = premise.truth() == 1.0;
        let ratio =
            if self.is_bound { conclusion.ratio.filter(|_| applies) } else { premise.ratio };
        [verdict.name().into(), applies.into(), ratio.into()]
    }
}
