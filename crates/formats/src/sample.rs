//! The first rows of delimited text, by which the rest is judged.

use crate::cells::whole;
use crate::limits::MAX_COLUMNS;
use crate::rows::Dialect;
use std::borrow::Cow;

pub(crate) const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 1 << 20;
/// Fewer rows than this say too little about what a column without a name holds.
pub(crate) const TELLING_ROWS: usize = 10;

pub(crate) type Cells<'a> = [Cow<'a, str>];

pub(crate) struct Row<'a> {
    /// The text from the start of the row on.
    pub line: &'a str,
    /// Empty if the row cannot be split.
    pub cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }
}

/// Whether the cells are 0, 1, 2 …, as pandas heads columns that have no name.
pub(crate) fn counts_from_zero(cells: &Cells) -> bool {
    !cells.is_empty() && cells.iter().zip(0..).all(|(cell, column)| whole(cell) == Some(column))
}

pub(crate) fn mostly(rows: &[Row], test: impl Fn(&Row) -> bool) -> bool {
    2 * rows.iter().filter(|row| test(row)).count() > rows.len()
}

pub(crate) fn take_sample(dialect: Dialect, text: &str) -> Vec<Row<'_>> {
    let (mut rows, mut sample) = (dialect.rows(text), Vec::<Row>::new());
    while sample.len() < SAMPLE_ROWS {
        let cells = match rows.advance() {
            Ok(false) => break,
            Err(_) if rows.cells.len() < MAX_COLUMNS => Vec::new(),
            _ => std::mem::take(&mut rows.cells),
        };
        sample.push(Row { line: rows.line, cells });
        if sample.len() > 3 && sample[0].line.len() - rows.line.len() > SAMPLE_BYTES {
            break;
        }
    }
    sample
}

/// The commonest number of cells (the greatest on a tie), and how many rows have it.
pub(crate) fn usual_width(rows: &[Row]) -> (usize, usize) {
    let mut widths: Vec<_> = rows.iter().map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    let runs = widths.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()));
    runs.max_by_key(|run| run.1).unwrap_or((0, 0))
}
