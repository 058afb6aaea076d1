//! Whether two runs agree in all that two correct computations must agree in.

use crate::tables::{DEGENERATE_TRIALS, Table};
use experiment::{AtPath, Result, Schema};
use std::collections::{HashMap, HashSet};
use std::path::Path;
use theory::{Column, Depends, Verdict};

/// Numbers that rounding errors alone can make, and so may differ by.
const ABSOLUTE_TOLERANCE: f64 = 1e-12;

/// Lines for people, and whether the runs agree. A column that one run lacks is a difference only if
/// they are `of_one_version` of the program.
pub fn compare(
    folders: [&Path; 2],
    tolerance: f64,
    of_one_version: bool,
) -> Result<(Vec<String>, bool)> {
    let Schema { graph, theory, method, .. } = Schema::current();
    // A clone has only the summary, whose `graphs_hash` covers every graph.
    let tables = match folders.iter().all(|folder| folder.join("trials.csv").is_file()) {
        true => vec![
            ("trials.csv", "trial", [&graph[..], &theory, &sensitive_ratios(&theory)].concat()),
            ("methods.csv", "trial", [graph, method].concat()),
        ],
        false => vec![("summary.csv", "point", Vec::new())],
    };
    let (mut lines, mut agree, mut degenerate) = (Vec::new(), true, HashSet::new());
    for (name, key, known) in tables {
        let [a, b] = folders.map(|folder| Run::read(&folder.join(name), key));
        let (a, b) = (a?, b?);
        degenerate
            .extend(a.degenerate_ids().into_iter().chain(b.degenerate_ids()).map(String::from));
        let comparison = Comparison {
            runs: [&a, &b],
            known,
            degenerate: &degenerate,
            tolerance,
            of_one_version,
        };
        let (mut remarks, unmatched) = (Vec::new(), comparison.unmatched_columns());
        let mut differences = comparison.differences(&mut remarks);
        if of_one_version { &mut differences } else { &mut remarks }.extend(unmatched);
        agree &= differences.is_empty();
        if differences.is_empty() {
            remarks.push(format!("all {} rows agree", a.keys.len()));
        }
        let loose = a.ids().iter().filter(|id| degenerate.contains(**id)).count();
        remarks.extend((loose > 0).then(|| {
            format!("in {loose} rows F is not unique, so what depends on it is not compared")
        }));
        lines.extend(differences.into_iter().chain(remarks).map(|line| format!("{name}: {line}")));
    }
    Ok((lines, agree))
}

/// The ratios of the statements that use a sensitive quantity.
fn sensitive_ratios(quantities: &[Column]) -> Vec<Column> {
    let is_sensitive = |name: &str| quantities.iter().any(|it| it.is_sensitive && it.name == name);
    let claims = theory::STATEMENTS.iter().filter_map(|statement| statement.claim().ok());
    let using =
        claims.filter(|it| it.expressions().flat_map(|part| part.names()).any(is_sensitive));
    using.map(|claim| claim.columns()[2].clone().sensitive()).collect()
}

/// A table as text, with a key for each row: its id, its method, and which of their rows it is.
struct Run {
    table: Table,
    id: &'static str,
    keys: Vec<String>,
}

impl Run {
    fn read(path: &Path, id: &'static str) -> Result<Self> {
        let table = Table::read_csv(std::fs::read(path).reading(path)?).reading(path)?;
        let ids = table.texts(id).ok_or(format!("it has no column `{id}`")).reading(path)?;
        let (methods, mut seen) = (table.texts("method"), HashMap::new());
        let key = |(row, id): (usize, &&str)| {
            let name =
                methods.as_ref().map_or(id.to_string(), |methods| format!("{id} {}", methods[row]));
            let count = *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            if count == 1 { name } else { format!("{name} ({count})") }
        };
        Ok(Self { keys: ids.iter().enumerate().map(key).collect(), id, table })
    }

    fn ids(&self) -> Vec<&str> {
        self.table.texts(self.id).unwrap_or_default()
    }

    fn degenerate_ids(&self) -> Vec<&str> {
        let marks =
            ["degenerate", DEGENERATE_TRIALS].into_iter().find_map(|name| self.table.texts(name));
        let marked = self.ids().into_iter().zip(marks.unwrap_or_default());
        marked.filter(|(_, mark)| !["", "false", "0"].contains(mark)).map(|entry| entry.0).collect()
    }
}

struct Comparison<'a> {
    runs: [&'a Run; 2],
    /// The columns whose meaning is known. Any other may depend on `F`.
    known: Vec<Column>,
    /// The ids of the trials or points that are degenerate in either run.
    degenerate: &'a HashSet<String>,
    tolerance: f64,
    of_one_version: bool,
}

impl Comparison<'_> {
    fn unmatched_columns(&self) -> Vec<String> {
        let [a, b] = self.runs;
        let only = |which: &str, own: &Run, other: &Run| {
            let columns =
                own.table.columns.iter().filter(|it| other.table.frame.column(&it.name).is_err());
            let names: Vec<&str> = columns.map(|column| column.name.as_str()).collect();
            (!names.is_empty())
                .then(|| format!("only in the {which} run: `{}`", names.join("`, `")))
        };
        only("first", a, b).into_iter().chain(only("second", b, a)).collect()
    }

    fn differences(&self, remarks: &mut Vec<String>) -> Vec<String> {
        let [a, b] = self.runs;
        let rows_of_b: HashMap<&String, usize> = b.keys.iter().zip(0..).collect();
        let paired = |(row, key)| Some((row, *rows_of_b.get(key)?));
        let pairs: Vec<(usize, usize)> = a.keys.iter().enumerate().filter_map(paired).collect();
        let mut lines = Vec::new();
        for (which, extra) in
            [("first", a.keys.len() - pairs.len()), ("second", b.keys.len() - pairs.len())]
        {
            lines.extend((extra > 0).then(|| format!("{extra} rows are only in the {which} run")));
        }
        let (ids, partitions) = (a.ids(), a.table.texts("partition"));
        let first_free = |row: usize| match partitions.as_ref().map(|it| it[row]) {
            _ if !self.degenerate.contains(ids[row]) && self.of_one_version => Depends::Computation,
            _ if !self.degenerate.contains(ids[row]) => Depends::Search,
            Some("planted" | "given") => Depends::Vectors,
            _ => Depends::Partition,
        };
        let mut free_from: Vec<Depends> = (0..ids.len()).map(first_free).collect();
        let elsewhere = self.rows_with_another_partition(&pairs);
        elsewhere.iter().for_each(|&row| free_from[row] = Depends::Partition);
        remarks.extend((!elsewhere.is_empty()).then(|| {
            let count = elsewhere.len();
            format!("in {count} rows the searches chose different partitions, so what depends on those is not compared")
        }));
        // Ids, parameters and counts stand before the graph's hash.
        let hash = a
            .table
            .columns
            .iter()
            .position(|it| ["graph_hash", "graphs_hash"].contains(&it.name.as_str()));
        for (at, Column { name, .. }) in a.table.columns.iter().enumerate() {
            let Some((x, y)) = a.table.texts(name).zip(b.table.texts(name)) else { continue };
            let known = self.known.iter().find(|column| column.name == *name);
            let are_close = |a, b| match known {
                Some(column) if column.is_sensitive => {
                    are_within(a, b, self.tolerance.sqrt(), self.tolerance)
                }
                _ => self.are_close(a, b),
            };
            let depends = match known {
                _ if hash.is_some_and(|hash| at <= hash) => Depends::Graph,
                _ if name == DEGENERATE_TRIALS => Depends::Computation,
                known => known.map_or(Depends::Vectors, |column| column.depends),
            };
            let is_proved = theory::statement(name).is_some();
            let mut changed = pairs.iter().filter(|&&(i, j)| {
                let is_violated = is_proved && [x[i], y[j]].contains(&Verdict::Violated.name());
                let must_agree = depends < free_from[i] || is_violated;
                x[i] != y[j] && must_agree && (Some(at) == hash || !are_close(x[i], y[j]))
            });
            let Some(&(i, j)) = changed.next() else { continue };
            let what = match Verdict::ALL.iter().any(|verdict| verdict.name() == x[i]) {
                _ if Some(at) == hash => "the graphs differ".into(),
                true => format!("the verdict of `{name}` changed"),
                false => format!("`{name}` differs"),
            };
            let count = 1 + changed.count();
            lines.push(format!(
                "{what} in {count} rows, first in {}: {} against {}",
                a.keys[i], x[i], y[j]
            ));
        }
        lines.extend(self.disjoint_brackets(&pairs));
        lines
    }

    /// Two versions of the search may choose differently among partitions that tie, or that neither
    /// proved optimal. `‖R‖₂` tells the partitions apart.
    fn rows_with_another_partition(&self, pairs: &[(usize, usize)]) -> Vec<usize> {
        let both = |name| Some([self.runs[0].table.texts(name)?, self.runs[1].table.texts(name)?]);
        let columns = ["partition", "phi_status", "residual_norm"].map(both);
        let ([Some(source), Some(status), Some(norm)], false) = (columns, self.of_one_version)
        else {
            return Vec::new();
        };
        let is_a_choice = |run: usize, row: usize| {
            ["optimal", "found"].contains(&source[run][row]) && status[run][row] != "certified"
        };
        let differs = |&&(i, j): &&(usize, usize)| {
            is_a_choice(0, i) && is_a_choice(1, j) && !self.are_close(norm[0][i], norm[1][j])
        };
        pairs.iter().filter(differs).map(|pair| pair.0).collect()
    }

    /// However far each search came, both brackets must hold `φ_G(k)`.
    fn disjoint_brackets(&self, pairs: &[(usize, usize)]) -> Option<String> {
        let ends = |name| Some([self.runs[0].table.texts(name)?, self.runs[1].table.texts(name)?]);
        let (lower, upper) = (ends("phi_lower")?, ends("phi_upper")?);
        let is_above = |low: &str, high: &str| {
            low.parse::<f64>().ok() > high.parse().ok().or(Some(f64::NAN))
                && !self.are_close(low, high)
        };
        let is_apart = |&&(i, j): &&(usize, usize)| {
            is_above(lower[0][i], upper[1][j]) || is_above(lower[1][j], upper[0][i])
        };
        let (first, _) = pairs.iter().find(is_apart)?;
        Some(format!("the brackets on φ_G(k) do not meet, first in {}", self.runs[0].keys[*first]))
    }

    fn are_close(&self, a: &str, b: &str) -> bool {
        are_within(a, b, self.tolerance, ABSOLUTE_TOLERANCE)
    }
}

/// Counts must be equal; other numbers may differ by the sum of the two tolerances.
fn are_within(a: &str, b: &str, relative: f64, absolute: f64) -> bool {
    let are_counts = a.parse::<i64>().is_ok() && b.parse::<i64>().is_ok();
    let numbers = a.parse::<f64>().ok().zip(b.parse::<f64>().ok());
    let is_close = |(x, y): (f64, f64)| (x - y).abs() <= relative * x.abs().min(y.abs()) + absolute;
    !are_counts && numbers.is_some_and(is_close)
}
