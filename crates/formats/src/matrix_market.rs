//! Matrix Market coordinate files.

use crate::Names;
use crate::cells::{Decimal, whole};
use crate::error::{Parsed, Problem, counted, shown};
use crate::graph_file::{Listing, check_header};
use crate::names::Spelling;
use crate::rows::{BLANKS, Dialect, Hashtag, chunks};
use crate::source::{first_content, lines};
use crate::table::in_parallel;
use graph::EdgeList;

pub(crate) fn parse(text: &str) -> Parsed<Listing> {
    let declared_width = banner(lines(text.trim_start()).next().unwrap_or_default())?;
    let (header, body) =
        first_content(text).ok_or_else(|| Problem::new("the size line is missing"))?;
    let sizes: Option<Vec<_>> = header.split_whitespace().take(4).map(whole).collect();
    let Some(&[n, columns, entries]) = sizes.as_deref() else {
        return Err(Problem::at(header, "expected the numbers of rows, columns and entries"));
    };
    if n != columns {
        let cause = format!("the matrix is {n} × {columns}, and a graph's must be square");
        return Err(Problem::at(header, cause));
    }
    check_header(header, n, entries, body)?;
    let first_width = || first_content(body).map_or(2, |(line, _)| line.split_whitespace().count());
    let width = declared_width.unwrap_or_else(|| first_width().clamp(2, 3));
    let dialect = Dialect { separator: BLANKS, hashtag: Hashtag::Comment };
    let edges = in_parallel(dialect, &chunks(body), |mut rows| {
        let mut edges = EdgeList::default();
        while rows.advance()? {
            if rows.cells.len() != width {
                let found = counted(rows.cells.len(), "column");
                let cause = format!("{found} where an entry of this matrix has {width}");
                return Err(Problem::at(rows.line, cause));
            }
            let weight =
                if width == 3 { Decimal::Point.weight(rows.cell(2), rows.line)? } else { 1.0 };
            edges.push(
                vertex(rows.cell(0), n, rows.line)?,
                vertex(rows.cell(1), n, rows.line)?,
                weight,
            );
        }
        Ok(edges)
    })?;
    let names = Names::new(Spelling::Run(1..n as usize + 1), true);
    let listing = Listing::new(names, edges, (width == 3).then(|| "the entries".to_owned()));
    let found = listing.record_count() as u64;
    if found != entries {
        let fault = if found < entries { "is truncated" } else { "is too long" };
        let cause = format!("the file {fault}: it declares {entries} entries and has {found}");
        return Err(Problem::at(header, cause));
    }
    Ok(listing)
}

/// The number of columns in an entry, if `line` is a banner.
fn banner(line: &str) -> Parsed<Option<usize>> {
    let lower = line.trim_start_matches('%').to_lowercase();
    let cause = match lower.split_whitespace().take(6).collect::<Vec<_>>()[..] {
        ["matrixmarket", _, "array", ..] => "a dense matrix is not read: save it as coordinates",
        ["matrixmarket", _, _, "complex", ..] => "complex numbers cannot be weights",
        ["matrixmarket", .., "skew-symmetric"] => "a skew-symmetric matrix has negative weights",
        ["matrixmarket", "matrix", "coordinate", "pattern", ..] => return Ok(Some(2)),
        ["matrixmarket", "matrix", "coordinate", _, ..] => return Ok(Some(3)),
        ["matrixmarket", ..] => {
            "expected a banner like %%MatrixMarket matrix coordinate real general"
        }
        _ => return Ok(None),
    };
    Err(Problem::at(line, cause))
}

/// The vertex that `cell` numbers from 1.
#[inline]
pub(crate) fn vertex(cell: &str, n: u64, line: &str) -> Parsed<u32> {
    match whole(cell) {
        Some(number) if (1..=n).contains(&number) => Ok(number as u32 - 1),
        _ => Err(Problem::at(line, format!("{} is no vertex number from 1 to {n}", shown(cell)))),
    }
}
