//! Which columns of an edge list hold the ends and the weight.

use crate::cells::{column_named, float, is_missing, is_number, word};
use crate::error::{Parsed, Problem, counted};
use crate::rows::{BLANKS, Rows};
use crate::table::{Cells, Row, Table, mostly};

const END_NAMES: [(&str, &str); 10] = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("source", "destination"),
    ("origin", "destination"),
    ("sender", "receiver"),
    ("start", "end"),
    ("head", "tail"),
];
const LETTER_NAMES: [[&str; 2]; 3] = [["u", "v"], ["i", "j"], ["row", "col"]];
const WEIGHT_NAMES: &str = "weight weights edgeweight w wt value strength similarity affinity";
const NO_WEIGHT_NAMES: &str =
    "id edgeid index key type label time timestamp timeset date year layer color colour";
/// A wider file is an edge list only if its header names the ends.
const MAX_UNNAMED_COLUMNS: usize = 8;

pub(crate) struct Columns {
    pub ends: [usize; 2],
    pub weight: Option<usize>,
    /// Whether the header says in so many words that these are edges.
    pub named: bool,
    /// The fewest and the most cells in a row.
    widths: (usize, usize),
}

/// The columns that a header such as `Source,Target`, `FromNodeId ToNodeId` or `id_1,id_2` gives
/// to the ends.
pub(crate) fn named_ends(header: &Cells) -> Option<[usize; 2]> {
    candidate_ends(header).into_iter().flatten().next()
}

/// By a direction, by a number, and by a letter.
fn candidate_ends(header: &Cells) -> [Option<[usize; 2]>; 3] {
    let words: Vec<_> = header.iter().take(64).map(|cell| word(cell)).collect();
    let pair = |first: &str, second: &str| {
        let [u, v] = [first, second].map(|name| words.iter().position(|word| word == name));
        Some([u?, v?])
    };
    let directed = ["", "id", "node", "nodeid", "name", "vertex"].iter().find_map(|noun| {
        END_NAMES.iter().find_map(|(u, v)| pair(&format!("{u}{noun}"), &format!("{v}{noun}")))
    });
    let numbered = || {
        let stems = ["node", "vertex", "id", "nodeid", "name", "protein", "gene", "user"];
        stems.iter().find_map(|stem| {
            let suffixed = |a, b| pair(&format!("{stem}{a}"), &format!("{stem}{b}"));
            suffixed("1", "2").or_else(|| suffixed("a", "b"))
        })
    };
    let lettered = || LETTER_NAMES.iter().find_map(|[u, v]| pair(u, v));
    [directed, numbered(), lettered()]
}

impl Columns {
    pub fn find(table: &Table) -> Parsed<Self> {
        let first = &table.sample[0];
        let named = table.header.as_ref().and_then(|header| named_ends(&header.cells));
        if named.is_none() {
            refuse_matrix(table)?;
        }
        let Some(header) = &table.header else {
            let width = first.cells.len().max(2);
            let weight = (width > 2).then_some(2);
            return Ok(Self { ends: [0, 1], weight, named: false, widths: (width, width) });
        };
        let unclear = |what: &str| {
            let cause = format!("the header does not say which {what}");
            Problem::at(header.line, cause + ": name them source, target and weight")
        };
        let width = header.cells.len();
        let is_named = |column: usize, words| column_named(&header.cells[column..=column], words);
        let weight = column_named(&header.cells, WEIGHT_NAMES)
            .or_else(|| header.cells.iter().position(|cell| word(cell).contains("weight")))
            .filter(|_| width > 2);
        let mut free: Vec<_> =
            (0..width).filter(|&c| Some(c) != weight && !header.cell(c).is_empty()).collect();
        // `start` and `end` may as well be times.
        let has_rival = candidate_ends(&header.cells).iter().flatten().count() > 1;
        let ends = match (named, &free[..]) {
            (Some([u, _]), _) if has_rival && is_named(u, "start").is_some() => {
                return Err(unclear("columns hold the two vertices"));
            }
            (Some(ends), _) => ends,
            (None, &[u, v, ..])
                if [u, v].iter().any(|&c| is_named(c, "type label timestamp").is_some()) =>
            {
                return Err(unclear("columns hold the two vertices"));
            }
            (None, &[u, v]) => [u, v],
            (None, &[u, v, ..]) if is_named(u, "id index edgeid key").is_none() => [u, v],
            _ => return Err(unclear("columns hold the two vertices")),
        };
        let holds_numbers = |c| table.sample.iter().any(|row| is_number(row.cell(c)));
        free.retain(|&c| {
            !ends.contains(&c) && is_named(c, NO_WEIGHT_NAMES).is_none() && holds_numbers(c)
        });
        let weight = match (weight, &free[..]) {
            (Some(_), _) | (None, []) => weight,
            (None, &[column] | &[column @ 2, ..]) => Some(column),
            _ => return Err(unclear("column holds the weight")),
        };
        let fewest = if table.dialect.separator == BLANKS { width } else { 0 };
        Ok(Self { ends, weight, named: named.is_some(), widths: (fewest, width) })
    }

    /// The weight of the row, once the row is known to have the right shape.
    #[inline]
    pub fn check(&self, table: &Table, row: &Rows) -> Parsed<f64> {
        if !(self.widths.0..=self.widths.1).contains(&row.cells.len()) {
            return Err(self.wrong_width(table, row));
        } else if self.ends.iter().any(|&column| row.cell(column).is_empty()) {
            return Err(Problem::at(row.line, "a vertex name is missing"));
        }
        let Some(column) = self.weight else { return Ok(1.0) };
        let cell = row.cell(column);
        let cell = if cell.starts_with('{') { dictionary_weight(cell) } else { cell };
        table.decimal.weight(cell, row.line).map_err(|problem| {
            let is_text = |row: &Row| !is_number(row.cell(column)) && !is_missing(row.cell(column));
            if table.header.is_none() && float(cell).is_none() && mostly(&table.sample, is_text) {
                problem.advise("; a header such as source,target,type tells the columns apart")
            } else {
                problem
            }
        })
    }

    fn wrong_width(&self, table: &Table, row: &Rows) -> Problem {
        let (found, expected) = (counted(row.cells.len(), "column"), self.widths.1);
        let cause = match table.header {
            Some(_) => format!("{found} under a header of {expected}"),
            None => format!(
                "{found} where an edge of this file has {expected}: the row is truncated or has \
                 another separator, or the file is no edge list (see --format)"
            ),
        };
        Problem::at(row.line, cause)
    }
}

/// The weight in NetworkX's `{'weight': 2.5}` or `{'weight': np.float64(2.5)}`.
fn dictionary_weight(cell: &str) -> &str {
    let after = |key: &str| {
        let is_key = |window: &[u8]| window.eq_ignore_ascii_case(key.as_bytes());
        let place = cell.find(key).or_else(|| cell.as_bytes().windows(key.len()).position(is_key));
        Some(&cell[place? + key.len()..])
    };
    match after("'weight':").or_else(|| after("\"weight\":")).or_else(|| after("'value':")) {
        _ if !cell.ends_with('}') => cell,
        Some(rest) => {
            let value = rest.split([',', '}', ')']).next().unwrap_or(rest);
            value.rsplit('(').next().unwrap_or(value).trim()
        }
        None => "1",
    }
}

/// Refuses a wide table, and a square one of numbers with or without names down its side.
fn refuse_matrix(table: &Table) -> Parsed<()> {
    let rows = &table.sample;
    let n = rows.len();
    if table.width > MAX_UNNAMED_COLUMNS {
        let cause = format!(
            "{} columns: a dense matrix is not read, points need --points, METIS needs \
             --format metis, and edges need a header source,target,weight",
            table.width
        );
        return Err(Problem::at(rows[0].line, cause));
    }
    let is_matrix = |rows: &[Row], side: usize| {
        let n = rows.len();
        let entry = |i: usize, j: usize| rows[i].cell(side + j);
        let all = |test: &dyn Fn(usize, usize) -> bool| (0..n).all(|i| (0..n).all(|j| test(i, j)));
        n >= 3
            && rows.iter().all(|row| row.cells.len() == side + n)
            && all(&|i, j| is_number(entry(i, j)))
            && (n > 4
                || all(&|i, j| entry(i, j) == entry(j, i))
                || all(&|i, j| i != j || float(entry(i, j)) == Some(0.0)))
    };
    let has_corner = |row: &Row| row.cell(0).is_empty();
    let named_sides = table.header.as_ref().is_some_and(|header| {
        n > 1
            && header.cells.len() == n + 1
            && (0..n).all(|i| header.cell(i + 1) == rows[i].cell(0))
    });
    let numbered_sides = has_corner(&rows[0]) && is_matrix(&rows[1..], 1);
    if named_sides || numbered_sides || is_matrix(rows, 0) || is_matrix(rows, 1) {
        let cause = "this is a dense matrix, which is not read: list its non-zero entries as \
                     edges; if the rows are edges, add a header source,target,weight";
        return Err(Problem::at(rows[0].line, cause));
    }
    Ok(())
}
