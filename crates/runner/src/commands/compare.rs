//! `runner compare`

use crate::error::{AtPath, Error, Result, Status};
use crate::text::print_line;
use polars::prelude::{CsvReadOptions, DataFrame, SerReader, StringChunked};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Numbers that rounding errors alone can make, and so may differ by.
const ABSOLUTE_TOLERANCE: f64 = 1e-12;
/// Columns that describe the computation, and not the graph.
const DIAGNOSTICS: [&str; 2] = ["solver", "lambda_k_plus_1_error"];

/// Tell whether two runs agree: graphs and verdicts exactly, numbers within a tolerance
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if they agree, 1 if they differ.\n\nExample:\n  runner compare results/sbm rerun/sbm"
)]
pub struct Arguments {
    #[arg(value_name = "DIR")]
    first: PathBuf,
    #[arg(value_name = "DIR")]
    second: PathBuf,
    /// The relative difference that numbers may have
    #[arg(long, default_value_t = 1e-6)]
    tolerance: f64,
}

pub fn execute(Arguments { first, second, tolerance }: &Arguments) -> Result<Status> {
    if !(0.0..1.0).contains(tolerance) {
        return Err(Error::input("--tolerance must be at least 0 and below 1"));
    }
    let in_both = |name: &str| [first, second].iter().all(|folder| folder.join(name).is_file());
    // A clone has only the summary, whose `graphs_hash` covers every graph.
    let tables: &[_] = if in_both("trials.csv") {
        &[("trials.csv", "trial"), ("methods.csv", "trial")]
    } else {
        &[("summary.csv", "point")]
    };
    let (mut lines, mut status) = (Vec::new(), Status::Done);
    for (name, key) in tables {
        let [a, b] = [first, second].map(|folder| Text::read(&folder.join(name), key));
        let (a, b) = (a?, b?);
        let differences = differences(&a, &b, *tolerance);
        if differences.is_empty() {
            lines.push(format!("{name}: all {} rows agree", a.keys.len()));
        } else {
            status = Status::Failed;
            lines.extend(differences.into_iter().map(|line| format!("{name}: {line}")));
        }
    }
    lines.push(if status == Status::Done { "The runs agree." } else { "The runs differ." }.into());
    print_line(lines.join("\n"))?;
    Ok(status)
}

/// A table as text, with a key for each row: its id, its method, and which of their rows it is.
struct Text {
    frame: DataFrame,
    keys: Vec<String>,
}

impl Text {
    fn read(path: &Path, key: &str) -> Result<Self> {
        let file = std::fs::File::open(path).reading(path)?;
        let frame = CsvReadOptions::default()
            .with_infer_schema_length(Some(0))
            .into_reader_with_file_handle(file)
            .finish()
            .reading(path)?;
        let mut table = Self { frame, keys: Vec::new() };
        let (ids, methods) = (
            table.column(key).ok_or(format!("it has no column `{key}`")).reading(path)?,
            table.column("method"),
        );
        let mut seen = HashMap::new();
        let name = |(row, id): (usize, Option<&str>)| {
            let name = id
                .into_iter()
                .chain(methods.and_then(|methods| methods.get(row)))
                .collect::<Vec<_>>()
                .join(" ");
            let count = *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            if count == 1 { name } else { format!("{name} ({count})") }
        };
        table.keys = ids.iter().enumerate().map(name).collect();
        Ok(table)
    }

    fn column(&self, name: &str) -> Option<&StringChunked> {
        self.frame.column(name).ok()?.str().ok()
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.frame.columns().iter().map(|column| column.name().as_str())
    }
}

fn differences(a: &Text, b: &Text, tolerance: f64) -> Vec<String> {
    let rows_of_b: HashMap<&String, usize> = b.keys.iter().zip(0..).collect();
    let pairs: Vec<(usize, usize)> = a
        .keys
        .iter()
        .enumerate()
        .filter_map(|(row, key)| Some((row, *rows_of_b.get(key)?)))
        .collect();
    let mut lines = Vec::new();
    for (which, own, other) in [("first", a, b), ("second", b, a)] {
        lines.extend(
            (own.keys.len() > pairs.len()).then(|| {
                format!("{} rows are only in the {which} run", own.keys.len() - pairs.len())
            }),
        );
        lines.extend(
            own.names()
                .filter(|name| other.column(name).is_none())
                .map(|name| format!("`{name}` is only in the {which} run")),
        );
    }
    for name in a.names().filter(|name| !DIAGNOSTICS.contains(name)) {
        let Some((x, y)) = a.column(name).zip(b.column(name)) else { continue };
        let [x, y] =
            [x, y].map(|column| column.iter().map(Option::unwrap_or_default).collect::<Vec<_>>());
        let is_hash = name.ends_with("_hash");
        let mut changed = pairs
            .iter()
            .filter(|&&(i, j)| x[i] != y[j] && (is_hash || !close(x[i], y[j], tolerance)));
        if let Some(&(i, j)) = changed.next() {
            let what = match x[i] {
                _ if is_hash => "the graphs differ".into(),
                cell if theory::Verdict::ALL.iter().any(|verdict| verdict.name() == cell) => {
                    format!("the verdict of `{name}` changed")
                }
                _ => format!("`{name}` differs"),
            };
            lines.push(format!(
                "{what} in {} rows, first in {}: {} against {}",
                1 + changed.count(),
                a.keys[i],
                x[i],
                y[j]
            ));
        }
    }
    lines
}

/// Counts must be equal; other numbers may differ by the tolerance.
fn close(a: &str, b: &str, tolerance: f64) -> bool {
    let are_counts = a.parse::<i64>().is_ok() && b.parse::<i64>().is_ok();
    let numbers = a.parse::<f64>().ok().zip(b.parse::<f64>().ok());
    !are_counts
        && numbers.is_some_and(|(x, y)| {
            (x - y).abs() <= tolerance * x.abs().min(y.abs()) + ABSOLUTE_TOLERANCE
        })
}
