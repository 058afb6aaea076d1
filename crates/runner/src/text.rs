//! Text for people.

use crate::error::{AtPath, Result};
use std::io::Write;

/// Writes to standard output. A reader that has gone, as with `| head`, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.writing("standard output".as_ref()),
    }
}

pub fn print_line(text: impl std::fmt::Display) -> Result<()> {
    print(|out| writeln!(out, "{text}"))
}

/// Writes a line to standard error, which may itself be on a full disk.
pub fn note(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

fn nearest<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = name.to_lowercase();
    let likeness = |other: &str| {
        strsim::jaro_winkler(&lower, other) + strsim::normalized_damerau_levenshtein(&lower, other)
    };
    valid.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// The end of a message, which points to the candidate that is most like `name`.
pub fn hint<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, candidates).map_or(String::new(), |best| format!("; the nearest is `{best}`"))
}

/// "unknown `what` `name`", with the nearest valid name.
pub fn unknown<'a>(what: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, valid) {
        Some(nearest) => format!("unknown {what} `{name}`; the nearest valid name is `{nearest}`"),
        None => format!("unknown {what} `{name}`; none is defined"),
    }
}

/// `number` to so many significant digits.
pub fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// This many significant digits, in scientific notation for very large and small numbers.
pub fn significant(number: f64, digits: usize) -> String {
    match rounded(number, digits) {
        short if short == 0.0 || (1e-3..1e6).contains(&short.abs()) => short.to_string(),
        _ => format!("{number:.*e}", digits - 1),
    }
}

/// Columns padded to one width each.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .enumerate()
            .map(|(column, cell)| format!("{cell:0$}", width(column).unwrap_or(0)));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
