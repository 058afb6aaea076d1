//! Numbers and tables for people.

use experiment::rounded;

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
