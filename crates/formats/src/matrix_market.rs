//! Matrix Market files.

use crate::cells::{Decimal, vertex, whole};
use crate::error::{Parsed, Problem, counted};
use crate::limits::check_header;
use crate::listing::Listing;
use crate::matrix::{self, expect_square};
use crate::names::Names;
use crate::options::ReadOptions;
use crate::rows::{Dialect, chunks, in_parallel};
use crate::source::{first_content, lines};
use graph::EdgeList;

enum Layout {
    /// With the number of columns in an entry, if a banner gives it.
    Coordinates(Option<usize>),
    /// Column by column; only from the diagonal down if it is symmetric.
    Array { symmetric: bool },
}

pub(crate) fn parse(text: &str, options: &ReadOptions) -> Parsed<Listing> {
    let layout = banner(lines(text.trim_start()).next().unwrap_or_default())?;
    let (header, body) =
        first_content(text).ok_or_else(|| Problem::new("the size line is missing"))?;
    let sizes: Option<Vec<_>> = header.split_whitespace().take(4).map(whole).collect();
    if let Some(&[rows, columns, ..]) = sizes.as_deref() {
        expect_square(rows, columns).map_err(|cause| Problem::at(header, cause))?;
    }
    match (layout, sizes.as_deref()) {
        (Layout::Coordinates(width), Some(&[n, _, entries])) => {
            let listing = coordinates(header, body, [n, entries], width)?;
            matrix::check_weights(&listing, options).map(|()| listing)
        }
        (Layout::Array { symmetric }, Some(&[n, _])) => array(header, body, n, symmetric, options),
        _ => Err(Problem::at(header, "expected the numbers of rows, columns and any coordinates")),
    }
}

fn check_count(header: &str, declared: u64, found: usize) -> Parsed<()> {
    if found as u64 == declared {
        return Ok(());
    }
    let fault = if (found as u64) < declared { "is truncated" } else { "is too long" };
    Err(Problem::at(
        header,
        format!("the file {fault}: it declares {declared} entries and has {found}"),
    ))
}

fn array(
    header: &str,
    body: &str,
    n: u64,
    symmetric: bool,
    options: &ReadOptions,
) -> Parsed<Listing> {
    let (mut rows, mut values) = (Dialect::BLANK_SEPARATED.rows(body), Vec::new());
    while rows.advance()? {
        for cell in &rows.cells {
            values.push(Decimal::Point.weight(cell, rows.line)?);
        }
    }
    let declared = if symmetric { n.saturating_mul(n + 1) / 2 } else { n.saturating_mul(n) };
    check_count(header, declared, values.len())?;
    let column = |j: usize| (if symmetric { j } else { 0 }..n as usize).map(move |i| (i, j));
    let entries = (0..n as usize).flat_map(column).zip(values).map(|((i, j), value)| (i, j, value));
    matrix::listing(Names::from_one(n as usize), entries, options)
}

fn coordinates(
    header: &str,
    body: &str,
    [n, entries]: [u64; 2],
    declared_width: Option<usize>,
) -> Parsed<Listing> {
    check_header(header, n, entries, body)?;
    let first_width = || first_content(body).map_or(2, |(line, _)| line.split_whitespace().count());
    let width = declared_width.unwrap_or_else(|| first_width().clamp(2, 3));
    let edges = in_parallel(Dialect::BLANK_SEPARATED, &chunks(body), |mut rows| {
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
    let listing = Listing::new(
        Names::from_one(n as usize),
        edges,
        (width == 3).then(|| "the entries".to_owned()),
    );
    check_count(header, entries, listing.record_count()).map(|()| listing)
}

fn banner(line: &str) -> Parsed<Layout> {
    let lower = line.trim_start_matches('%').to_lowercase();
    let cause = match lower.split_whitespace().take(6).collect::<Vec<_>>()[..] {
        ["matrixmarket", _, _, "complex", ..] => "complex numbers cannot be weights",
        ["matrixmarket", .., "skew-symmetric"] => "a skew-symmetric matrix has negative weights",
        ["matrixmarket", "matrix", "array", _, symmetry] => {
            return Ok(Layout::Array { symmetric: symmetry != "general" });
        }
        ["matrixmarket", "matrix", "coordinate", "pattern", ..] => {
            return Ok(Layout::Coordinates(Some(2)));
        }
        ["matrixmarket", "matrix", "coordinate", _, ..] => return Ok(Layout::Coordinates(Some(3))),
        ["matrixmarket", ..] => {
            "expected a banner like %%MatrixMarket matrix coordinate real general"
        }
        _ => return Ok(Layout::Coordinates(None)),
    };
    Err(Problem::at(line, cause))
}
