//! The rows and columns that a query asks for.

use super::about::About;
use super::filter::{Filter, METHOD};
use super::keys::at;
use super::meaning;
use super::query::{Query, TRIAL, Term, is_set, term};
use super::source::Tables;
use crate::tables::{Group, Table, TableName};
use experiment::rounded;
use std::collections::HashMap;
use theory::expression::Expression;
use theory::{Cell, Column, Kind, Role};

/// The column that marks the rows of the baseline. No expression has this name.
pub const IS_BASELINE: &str = "<is the baseline>";
/// As in a grid, so that rounding does not make two points of one value.
const PARAMETER_DIGITS: usize = 12;

/// The column that holds, for each row, the baseline's value of this column on the same graph.
pub fn of_baseline(name: &str) -> String {
    format!("<the baseline's> {name}")
}

pub struct Selection {
    pub table: Table,
    pub source: TableName,
    /// Methods, settings and conditions that the query would mix, and that must be kept apart.
    pub variants: Vec<String>,
    /// The columns that the experiment sets.
    parameters: Vec<String>,
    terms: Vec<(&'static str, Term)>,
    /// See [`Tables::shared_graphs`].
    shared: HashMap<String, usize>,
}

/// The column with the id of a row's trial or grid point. The ladder has none.
fn id_column(table: TableName) -> Option<&'static str> {
    match table {
        TableName::Trials | TableName::Methods | TableName::Timings => Some(TRIAL),
        TableName::Summary => Some("point"),
        TableName::Ladder => None,
    }
}

impl Selection {
    /// Every parameter is loaded only for what `tells_pooling`. `about` learns what the columns mean.
    pub fn load(
        query: &Query,
        tables: &dyn Tables,
        tells_pooling: bool,
        about: &mut About,
    ) -> Result<Self, String> {
        let source = query.choose_table(&|table| tables.columns(table))?;
        let all = tables.columns(source);
        let mut terms = Vec::new();
        for (key, name) in query.needs() {
            terms.push((key, term(key, &name, &all)?));
        }
        let is_wanted = |it: &&Column| is_set(it) && (tells_pooling || it.role != Role::Parameter);
        let parameters = Vec::from_iter(all.iter().filter(is_wanted).map(|it| it.name.clone()));
        let mut names = parameters.clone();
        for (_, Term { column, formula }) in &terms {
            let used = formula.as_ref().map_or(vec![column.name.as_str()], Expression::names);
            names.extend(used.into_iter().map(String::from));
        }
        let shared = tables.shared_graphs();
        names.extend(id_column(source).filter(|_| !shared.is_empty()).map(String::from));
        // A table without columns would have no rows.
        names.extend(all.first().filter(|_| names.is_empty()).map(|column| column.name.clone()));
        names.sort();
        names.dedup();

        let table = tables.load(source, &names)?;
        if table.is_empty() {
            return Err(format!("the table `{}` has no rows", source.name()));
        }
        let mut selection = Self { table, source, variants: Vec::new(), parameters, terms, shared };
        selection.compute();
        let kept = query.filter.mask(&selection.table, "where")?;
        query.against.iter().try_for_each(|against| selection.pair(against, &kept))?;
        selection.table.retain(&kept).map_err(|error| error.to_string())?;
        selection.variants = selection.unasked(query);

        let named = selection.terms.iter().map(|(_, term)| &term.column);
        let shown = named.filter(|column| column.name != TRIAL);
        let variants = selection.variants.iter().map(|name| selection.table.column(name));
        shown.chain(variants).for_each(|column| meaning::record(about, column));
        meaning::record_owners(about, tables, &selection.table.columns);
        Ok(selection)
    }

    /// The columns that one of these keys names, in the query's order. None may hold text.
    pub fn numeric(&self, keys: &[&str]) -> Result<Vec<(&'static str, Column)>, String> {
        let named = self.terms.iter().filter(|(key, _)| keys.contains(key));
        let checked = named.map(|(key, term)| match self.table.column(&term.column.name) {
            Column { kind: Kind::Text, name, .. } => {
                Err(format!("`{key}`: `{name}` holds text, not numbers"))
            }
            column => Ok((*key, column.clone())),
        });
        checked.collect()
    }

    pub fn columns(&self, names: &[String]) -> Vec<Column> {
        names.iter().map(|name| self.table.column(name).clone()).collect()
    }

    /// Records the parameters that take several values within one of the groups.
    pub fn record_pooled(&self, groups: &[Group], about: &mut About) {
        let pooled = self.parameters.iter().filter(|name| self.table.varies(name, groups));
        let pooled: Vec<_> = pooled.cloned().collect();
        self.columns(&pooled).iter().for_each(|column| meaning::record(about, column));
        about.record("pooled", pooled);
    }

    /// Leaves in each group one row for a graph that several grid points share, since its copies are
    /// no independent trials. It is an error if they differ in a column that one of `keys` names.
    pub fn count_once(
        &self,
        groups: &mut [Group],
        keys: &[&str],
        about: &mut About,
    ) -> Result<(), String> {
        let id = id_column(self.source).filter(|_| !self.shared.is_empty());
        let Some(ids) = id.and_then(|id| self.table.texts(id)) else { return Ok(()) };
        // Each copy, and the row that it repeats.
        let mut copies = Vec::new();
        for group in groups {
            let mut firsts = HashMap::new();
            group.rows.retain(|&row| {
                let (point, repeat) = ids[row].split_once('-').unwrap_or((ids[row], ""));
                let Some(&graphs) = self.shared.get(point) else { return true };
                let first = *firsts.entry((graphs, repeat)).or_insert(row);
                copies.extend((first != row).then_some([row, first]));
                first == row
            });
        }
        for (_, Column { name, .. }) in self.numeric(keys)? {
            let values = self.table.numbers(&name);
            if copies.iter().any(|&[a, b]| values[a].total_cmp(&values[b]).is_ne()) {
                return Err(format!(
                    "it pools grid points that share their graphs but differ in `{name}`: keep them apart, or choose one with `where`"
                ));
            }
        }
        about.record("repeats", (!copies.is_empty()).then_some("dropped"));
        Ok(())
    }

    /// Adds the columns of the formulas.
    fn compute(&mut self) {
        for (_, Term { column, formula }) in &self.terms {
            let Some(formula) = formula else { continue };
            let names = formula.names();
            let inputs: Vec<_> = names.iter().map(|name| self.table.numbers(name)).collect();
            let bound = formula.bound(&|name| names.iter().position(|own| *own == name));
            let mut cells = Vec::new();
            let values = (0..self.table.len()).map(|row| {
                cells.clear();
                cells.extend(inputs.iter().map(|input| Cell::from(input[row])));
                let value = bound.evaluate_row(&cells).number.value;
                if is_set(column) { rounded(value, PARAMETER_DIGITS) } else { value }
            });
            self.table.put(column.clone(), values);
        }
    }

    /// Adds [`IS_BASELINE`], and [`of_baseline`] for each measured column. Each row that is `kept`
    /// needs a partner.
    fn pair(&mut self, against: &Filter, kept: &[bool]) -> Result<(), String> {
        let is_baseline = against.mask(&self.table, "against")?;
        let mut partners = vec![None; self.table.len()];
        for Group { key, rows } in self.table.groups(&[TRIAL.into()]) {
            let mut candidates = rows.iter().filter(|&&row| is_baseline[row]);
            let partner = candidates.next().copied();
            if candidates.next().is_some() {
                let example = "{ method = \"ellipsoid\", refine = false }";
                let message =
                    format!("it fits several methods or settings: name one, as in {example}");
                return Err(at("against")(message).into());
            } else if partner.is_none() && rows.iter().any(|&row| kept[row]) {
                let advice = "name only a method and its settings, and choose graphs with `where`";
                let message = format!("it fits no row of trial {}: {advice}", key[0]);
                return Err(at("against")(message).into());
            }
            rows.iter().for_each(|&row| partners[row] = partner);
        }
        for (_, Term { column, .. }) in
            self.terms.iter().filter(|it| it.1.column.kind != Kind::Text)
        {
            let numbers = self.table.numbers(&column.name);
            let theirs = partners.iter().map(|row| row.map_or(f64::NAN, |row| numbers[row]));
            self.table.put(Column::number(of_baseline(&column.name)), theirs);
        }
        self.table.put(Column::flag(IS_BASELINE), is_baseline.into_iter().map(f64::from));
        Ok(())
    }

    fn unasked(&self, query: &Query) -> Vec<String> {
        let table = &self.table;
        let varying = |role: Role, within: &[String]| {
            let mut names = self.parameters.clone();
            names.retain(|name| {
                table.column(name).role == role && query.mentions.iter().all(|it| it.1 != *name)
            });
            let groups = if names.is_empty() { Vec::new() } else { table.groups(within) };
            names.retain(|name| table.varies(name, &groups));
            names
        };
        // A setting with one value for each method is part of that method.
        let method = Vec::from_iter(self.parameters.iter().find(|name| *name == METHOD).cloned());
        [varying(Role::Variant, &[]), varying(Role::Setting, &method)].concat()
    }
}
