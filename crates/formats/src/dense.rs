//! A dense matrix as delimited text, with or without names along its top and side.

use crate::cells::{canonical, is_number, whole};
use crate::error::{Parsed, Problem, counted, shown};
use crate::headings::{is_anonymous, named_ends, word};
use crate::listing::Listing;
use crate::matrix::{self, dense_entries, is_graph_like};
use crate::names::{Names, Spelling};
use crate::options::ReadOptions;
use crate::sample::{Cells, counts_from_zero};
use crate::table::Table;
use foldhash::HashSet;
use std::borrow::Cow;

struct Square<'t, 'a> {
    n: usize,
    /// Names above the columns.
    top: Option<&'t Cells<'a>>,
    /// Whether `top` is the table's first row of data.
    skips_row: bool,
    /// Whether the first column holds names.
    has_side: bool,
}

/// The graph, if the table is a matrix. If the user `insists`, any square is one.
pub(crate) fn parse(
    table: &Table,
    insists: bool,
    options: &ReadOptions,
) -> Parsed<Option<Listing>> {
    let Some(square) = Square::find(table, options) else { return Ok(None) };
    let n = square.n;
    let (side, values) = match square.read(table) {
        Ok(read) => read,
        // A narrow table that is square by chance may be an edge list with text in it.
        Err(_) if !insists && (n < 5 || !named_ends(table.headings()).is_empty()) => {
            return Ok(None);
        }
        Err(problem) => return Err(problem),
    };
    let is_named_twice = square.top.is_some_and(|top| square.has_side && names_agree(top, &side));
    // pandas numbers the rows and the columns of two or three edges alike too.
    let is_proven = is_named_twice && (n > 3 || !square.top.is_some_and(counts_from_zero));
    if !insists && !is_proven {
        let even_diagonal = (0..n).all(|i| values[i * n + i] == values[0]);
        let has_ends = !named_ends(table.headings()).is_empty() && !is_anonymous(table.headings());
        if n < 3 || has_ends || !is_graph_like(n, &values) || (n == 3 && !even_diagonal) {
            return Ok(None);
        } else if table.width == 3 {
            return Err(Problem::at(table.top().line, matrix::MATRIX_OR_EDGES));
        }
    }
    let first = &table.sample[0];
    if square.top.is_none() && options.header.is_none() && n > 3 && counts_from_zero(&first.cells) {
        let cause =
            "the first row and column may number the vertices: pass --header yes or --header no";
        return Err(Problem::at(first.line, cause));
    }
    options.allow("format header weight duplicates", "a matrix")?;
    let names = square.names(table, &side, is_named_twice)?;
    matrix::listing(names, dense_entries(n, &values), options).map(Some)
}

/// R turns the heading `7` into `X7`, and `a b` into `a.b`.
fn names_agree(top: &Cells, side: &Cells) -> bool {
    top.iter().zip(side).all(|(above, beside)| {
        let (above, beside) = (word(&canonical(above, false)), word(&canonical(beside, false)));
        above == beside || above.strip_prefix(['x', 'v']) == Some(&beside)
    })
}

/// Whether the names are those that pandas or R gives to rows or columns that have none.
fn are_placeholders(names: &Cells) -> bool {
    is_anonymous(names) && ["0", "1", "V1", "X1"].contains(&&*names[0])
}

impl<'t, 'a> Square<'t, 'a> {
    fn find(table: &'t Table<'a>, options: &ReadOptions) -> Option<Self> {
        let width = table.width;
        if table.sample.len() > width + 1 {
            return None;
        }
        let mut count = 0;
        table.find_row(0, |_| {
            count += 1;
            count > width + 1
        });
        let first = &table.sample[0].cells;
        // Numbers along the top show by a corner that is no number, or by being one row too many.
        let is_rising =
            || first.iter().map(|cell| whole(cell)).is_sorted_by(|a, b| a.is_some() && a < b);
        let skips_row = table.header.is_none()
            && options.header.is_none()
            && ((count == width
                && (!is_number(table.sample[0].cell(0)) || first.len() + 1 == width))
                || (count == width + 1
                    && if width > 3 { is_rising() } else { counts_from_zero(first) }));
        let n = count - usize::from(skips_row);
        let top = if skips_row {
            Some(&first[..])
        } else {
            table.header.as_ref().map(|row| &row.cells[..])
        };
        let fits = n > 1
            && (n == width || n + 1 == width)
            && top.is_none_or(|top| (n..=width).contains(&top.len()));
        fits.then(|| Self {
            n,
            top: top.map(|top| &top[top.len() - n..]),
            skips_row,
            has_side: n < width,
        })
    }

    /// The names down the side, and the entries row by row.
    fn read(&self, table: &Table<'a>) -> Parsed<(Vec<Cow<'a, str>>, Vec<f64>)> {
        let (mut rows, mut side, mut values) = (table.rows(), Vec::new(), Vec::new());
        if self.skips_row {
            rows.advance()?;
        }
        while rows.advance()? {
            if rows.cells.len() != table.width {
                let found = counted(rows.cells.len(), "column");
                let cause = format!("{found} where a row of this matrix has {}", table.width);
                return Err(Problem::at(rows.line, cause));
            }
            let (name, entries) = rows.cells.split_at(usize::from(self.has_side));
            side.extend_from_slice(name);
            for cell in entries {
                values.push(table.decimal.number(cell, "entry", rows.line)?);
            }
        }
        Ok((side, values))
    }

    fn names(&self, table: &Table, side: &Cells, is_named_twice: bool) -> Parsed<Names> {
        let refuse = |cause: String| Err(Problem::at(table.top().line, cause));
        let names = match self.top {
            None if !self.has_side => return Ok(Names::numbered(self.n)),
            Some(top) if !self.has_side => top,
            Some(top) if !is_named_twice => {
                match (are_placeholders(top), are_placeholders(side)) {
                    (true, _) if !side.iter().all(|name| top.contains(name)) => side,
                    (false, true) if !side.iter().all(|name| top.contains(name)) => top,
                    _ => return refuse(
                        "the rows and the columns must name the same vertices in the same order"
                            .into(),
                    ),
                }
            }
            _ => side,
        };
        let names: Vec<_> = names.iter().map(|name| canonical(name, false)).collect();
        let mut seen = HashSet::default();
        match names.iter().find(|name| name.is_empty() || !seen.insert(*name)) {
            Some(name) => refuse(format!("the vertex name {} is empty or repeated", shown(name))),
            None => Ok(Names::new(Spelling::text(&names), true)),
        }
    }
}
