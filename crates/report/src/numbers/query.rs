//! What a figure or a table asks for, and the table of results that has it.

use super::about::About;
use super::filter::{Filter, METHOD};
use super::keys::{SpecError, at};
use crate::tables::TableName;
use theory::expression::{Expression, Meaning, Shape};
use theory::names::hint;
use theory::{ARRAYS, Column, Kind, Role};

/// The column that tells which rows come from one graph.
pub const TRIAL: &str = "trial";
/// The keys under which a statement stands for its premise.
const STATEMENT_KEYS: [&str; 2] = ["premises", "boundaries"];
/// The keys that take expressions.
const EXPRESSION_KEYS: [&str; 6] = ["x", "y", "below", "value", "curve", "values"];

pub struct Query {
    pub table: Option<TableName>,
    /// Each column, statement or expression, with the key that names it.
    pub mentions: Vec<(&'static str, String)>,
    pub filter: Filter,
    /// The rows that the others are paired with.
    pub against: Option<Filter>,
}

/// A column of the results, or else one that a formula computes from them.
pub struct Term {
    pub column: Column,
    pub formula: Option<Expression>,
}

/// What `name` stands for under `key`. A column's exact name wins over reading it as an expression.
pub fn term(key: &str, name: &str, columns: &[Column]) -> Result<Term, String> {
    let takes_statements = STATEMENT_KEYS.contains(&key);
    let named = |name: &str| columns.iter().find(|column| column.name == name);
    let premise =
        columns.iter().find(|it| takes_statements && it.role == Role::Premise(name.into()));
    if let Some(column) = premise.or_else(|| named(name)) {
        return Ok(Term { column: column.clone(), formula: None });
    }
    let unknown = |name: &str| {
        let valid = columns.iter().map(|column| match &column.role {
            Role::Premise(statement) if takes_statements => statement.as_str(),
            _ => column.name.as_str(),
        });
        format!("this experiment has no column `{name}`{}", hint(name, valid))
    };
    if !EXPRESSION_KEYS.contains(&key) {
        return Err(unknown(name));
    }
    let needs_graph = |what: &str| {
        format!(
            "{what} needs the graph itself: give the expression a name in `[quantities]`, and use that"
        )
    };
    let formula = Expression::parse(name)
        .map_err(|cause| format!("`{name}` is neither a column nor an expression: {cause}"))?;
    let resolved = formula.resolve(&|name, in_reduction| match named(name) {
        found if (in_reduction || found.is_none()) && ARRAYS.iter().any(|it| it.name == name) => {
            Err(needs_graph(&format!("the array `{name}`")))
        }
        Some(column) if column.kind == Kind::Text => {
            Err(format!("`{name}` holds text, not numbers"))
        }
        Some(column) => Ok(Meaning::Given(Shape::Scalar, column.kind == Kind::Flag)),
        None => Err(unknown(name)),
    })?;
    let mut measurements = Vec::new();
    let formula = resolved.expression.split(&mut measurements);
    if !measurements.is_empty() {
        return Err(needs_graph("`lambda`"));
    }
    let is_set = |name| named(name).is_some_and(is_set);
    let role =
        if formula.names().into_iter().all(is_set) { Role::Parameter } else { Role::Measured };
    let kind = if resolved.is_condition { Kind::Flag } else { Kind::Number };
    Ok(Term { column: Column::new(name, kind).role(role), formula: Some(formula) })
}

/// Whether the experiment sets the column, and does not measure it.
pub fn is_set(column: &Column) -> bool {
    matches!(column.role, Role::Parameter | Role::Setting | Role::Variant)
}

impl Query {
    /// The mentions, and the columns that choose and pair the rows.
    pub fn needs(&self) -> Vec<(&'static str, String)> {
        let mut needs = self.mentions.clone();
        needs.extend(self.filter.entries().into_iter().map(|entry| ("where", entry.0)));
        if let Some(against) = &self.against {
            let columns = against.entries().into_iter().map(|entry| entry.0);
            needs.extend(columns.chain([METHOD.into(), TRIAL.into()]).map(|it| ("against", it)));
        }
        needs
    }

    /// The record of what was asked for.
    pub fn about(&self, kind: &str) -> About {
        let mut about = About::default();
        about.ask("kind", [kind.into()]);
        self.mentions.iter().for_each(|(key, name)| about.ask(key, [name.clone()]));
        about.ask("where", self.filter.spelled());
        about.ask("against", self.against.iter().flat_map(Filter::spelled));
        about.ask("table", self.table.map(|table| table.name().into()));
        about
    }

    pub fn check_form(&self) -> Result<(), SpecError> {
        self.filter.check("where")?;
        self.against.iter().try_for_each(|against| against.check("against"))
    }

    /// The table that was asked for, or the first that has every column named.
    pub fn choose_table(
        &self,
        columns_of: &dyn Fn(TableName) -> Vec<Column>,
    ) -> Result<TableName, SpecError> {
        let tables = TableName::ALL.map(|table| (table, columns_of(table)));
        let allowed =
            || tables.iter().filter(|(it, _)| self.table.is_none_or(|asked| asked == *it));
        let lacking = |columns: &[Column]| {
            Vec::from_iter(
                self.needs().into_iter().filter(|it| term(it.0, &it.1, columns).is_err()),
            )
        };
        if let Some((table, _)) = allowed().find(|(_, columns)| lacking(columns).is_empty()) {
            return Ok(*table);
        }
        let (table, columns) = allowed().min_by_key(|it| lacking(&it.1).len()).expect("a table");
        let (key, name) = lacking(columns).remove(0);
        let message = match tables.iter().find(|(_, columns)| term(key, &name, columns).is_ok()) {
            Some((other, _)) => format!(
                "`{name}` is in the table `{}`, but the rest is taken from `{}`",
                other.name(),
                table.name()
            ),
            None => {
                let all: Vec<_> = allowed().flat_map(|(_, columns)| columns.clone()).collect();
                let apart = || format!("no one table has all the columns of `{name}`");
                term(key, &name, &all).err().unwrap_or_else(apart)
            }
        };
        Err(at(key)(message))
    }
}
