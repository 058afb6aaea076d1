//! Whether the first row of an edge list is an edge, where nothing proves it to be a header.

use crate::cells::{integer_value, is_number, is_value, whole};
use crate::columns::Columns;
use crate::error::{Parsed, Problem, shown};
use crate::listing::Listing;
use crate::options::ReadOptions;
use crate::rows::BLANKS;
use crate::sample::{Row, TELLING_ROWS, counts_from_zero, mostly};
use crate::table::Table;
use foldhash::HashSet;
use graph::{Duplicates, EdgeList};

const SETTLE: &str = "pass --header yes to skip it, or --header no if it is an edge";

/// Whether a two-column header's words recur as names, or `node1` is followed by `node3`.
pub(crate) fn resembles_names_below(table: &Table) -> bool {
    let [u, v] = table.headings() else { return false };
    let stem = u.strip_suffix('1');
    let is_numbered = |name: &str| stem.and_then(|stem| whole(name.strip_prefix(stem)?)).is_some();
    let alike = |name: &str| name == u || name == v || is_numbered(name);
    table.sample.iter().flat_map(|row| &row.cells).any(|name| alike(name))
}

pub(crate) fn refuse_doubtful_header(
    table: &Table,
    columns: &Columns,
    options: &ReadOptions,
) -> Parsed<()> {
    let (first, below) = (&table.sample[0], &table.sample[1..]);
    let names = columns.ends.map(|end| first.cell(end));
    let what = if below.is_empty() {
        return Ok(());
    } else if counts_from_zero(&first.cells) && may_number_columns(table, options) {
        "may be the header that pandas gives to columns without names".to_owned()
    } else if columns.ends.iter().any(|&end| !mostly(below, |row| is_number(row.cell(end))))
        && !has_values(first, columns)
        && table
            .find_row(1, |row| columns.ends.iter().any(|&end| names.contains(&row.cell(end))))
            .is_none()
    {
        format!(
            "may be a header, since no other row names {} or {}",
            shown(names[0]),
            shown(names[1])
        )
    } else {
        return Ok(());
    };
    Err(Problem::at(first.line, format!("this row {what}: {SETTLE}")))
}

fn has_values(row: &Row, columns: &Columns) -> bool {
    let mut others = (0..row.cells.len()).filter(|column| !columns.ends.contains(column));
    others.any(|column| is_value(row.cell(column)) || row.cell(column).starts_with('{'))
}

/// Whether a first row `0,1` or `0,1,2` could be a header whose removal changes the graph.
fn may_number_columns(table: &Table, options: &ReadOptions) -> bool {
    let (first, below) = (&table.sample[0], &table.sample[1..]);
    let is_spelled_apart =
        |column| below.len() > 2 && below.iter().all(|row| whole(row.cell(column)).is_none());
    let joins_0_and_1 = |u: &str, v: &str| {
        matches!([u, v].map(integer_value), [Some(0), Some(1)] | [Some(1), Some(0)])
    };
    // pandas separates with commas unless it is told otherwise.
    let separator = table.dialect.separator;
    if first.cells.len() > 2 {
        separator == b','
            || (0..first.cells.len()).any(is_spelled_apart)
            || below.iter().any(|row| joins_0_and_1(row.cell(0), row.cell(1)) && row.cell(2) != "2")
    } else {
        let is_listed_again =
            || table.find_row(1, |row| joins_0_and_1(row.cell(0), row.cell(1))).is_some();
        let is_harmless = || options.duplicates != Some(Duplicates::Sum) && is_listed_again();
        ((0..2).any(is_spelled_apart) || (separator != BLANKS && !is_in_order(table)))
            && !is_harmless()
    }
}

/// Whether the rows go on as a list that starts with the edge 0–1 does: three steps in four keep
/// one column sorted, or the vertices are numbered as they appear.
fn is_in_order(table: &Table) -> bool {
    let (Some(us), Some(vs)) = (table.integers(0), table.integers(1)) else { return false };
    let rises = |ends: &[i128]| {
        4 * ends.windows(2).filter(|pair| pair[0] <= pair[1]).count() >= 3 * (ends.len() - 1)
    };
    let ends = || us.iter().zip(&vs).flat_map(|(&u, &v)| [u.min(v), u.max(v)]);
    let in_turn = ends().try_fold(0, |most: i128, end| (end <= most + 1).then_some(most.max(end)));
    ends().skip(2).any(|end| end <= 2) && (rises(&us) || rises(&vs) || in_turn.is_some())
}

/// Refuses a first row `n m` or `n n m` that counts the vertices and the rows below it.
pub(crate) fn refuse_counts(table: &Table, listing: &Listing) -> Parsed<()> {
    let (first, rows) = (&table.sample[0], listing.record_count() as u64 - 1);
    let counts: Option<Vec<_>> = first.cells.iter().map(|cell| whole(cell)).collect();
    let is_many = rows > TELLING_ROWS as u64;
    let n = match counts.as_deref() {
        Some(&[n, m]) if m == rows || (is_many && m.checked_mul(2) == Some(rows)) => n,
        Some(&[m, n]) if m == rows && is_many => n,
        Some(&[n, columns, m]) if m == rows && (n == columns || is_many) => n.max(columns),
        Some(&[n, m, _]) if m == rows && is_many => n,
        _ => return Ok(()),
    };
    let below = listing.edges.iter().flat_map(EdgeList::iter).skip(1);
    let vertices: HashSet<_> = below.flat_map(|(u, v, _)| [u as usize, v as usize]).collect();
    let count = vertices.len() as u64;
    let is_within = |&v: &usize| listing.names.spelling.number(v).is_some_and(|id| id as u64 <= n);
    // Up to half of the vertices may be isolated.
    if count == n || ((n.div_ceil(2)..n).contains(&count) && vertices.iter().all(is_within)) {
        let cause = format!("this row may count the vertices and the edges: {SETTLE}");
        return Err(Problem::at(first.line, cause));
    }
    Ok(())
}
