//! The layout of delimited text, judged from its first rows: separator, titles and header.

use crate::cells::{has_decimal_comma, is_number, is_value, whole};
use crate::rows::{BLANKS, Dialect, Hashtag, is_hashtag};
use crate::sample::{Cells, Row, SAMPLE_ROWS, mostly, take_sample, usual_width};
use crate::source::lines;
use foldhash::HashSet;
use std::borrow::Cow;

/// The most rows above the data, comments aside.
const MAX_TITLES: usize = 10;

/// The separator that makes a header of the first row, or else splits the most rows; blanks if none
/// splits half of them.
pub(crate) fn find_dialect(
    text: &str,
    is_header: impl Fn(&Cells) -> bool,
) -> (Dialect, Vec<Row<'_>>) {
    let second_is_hashtag = |line: &str| {
        let rest = line.split_once([',', ';', '\t', ' ']).filter(|(first, _)| first.len() > 1);
        rest.is_some_and(|(_, rest)| is_hashtag(rest.trim_start()))
    };
    let has_hashtags = lines(text).take(SAMPLE_ROWS).any(second_is_hashtag);
    let hashtag = if has_hashtags { Hashtag::Name } else { Hashtag::Comment };
    let attempt = |separator| {
        let dialect = Dialect { separator, hashtag };
        (dialect, take_sample(dialect, text))
    };
    // A row may end in an empty cell, so its text counts and not its cells.
    let split_rows = |(dialect, rows): &(Dialect, Vec<Row>)| {
        let has_separator = |row: &Row| {
            let line = lines(row.line).next().unwrap_or_default();
            row.cells.len() == 1 && line.trim_end_matches(' ').ends_with(dialect.separator as char)
        };
        rows.iter().filter(|row| row.cells.len() > 1 || has_separator(row)).count()
    };
    let blanks = attempt(BLANKS);
    let is_headed =
        |rows: &[Row]| rows.first().is_some_and(|row| row.cells.len() > 1 && is_header(&row.cells));
    let marked = b"|,;\t".iter().map(|&mark| attempt(mark));
    let marked = marked.max_by_key(|attempt| (is_headed(&attempt.1), split_rows(attempt)));
    let Some(marked) = marked.filter(|best| 2 * split_rows(best) >= best.1.len().max(1)) else {
        return blanks;
    };
    // The commas in a Python dictionary separate no cells.
    let has_dictionary = |row: &Row| {
        row.cell(2).starts_with('{')
            && row.cell(2).ends_with('}')
            && !row.cell(0).contains(marked.0.separator as char)
    };
    if !is_headed(&marked.1) && mostly(&blanks.1, has_dictionary) {
        return blanks;
    }
    // Numbers aligned with tabs, and blanks around a decimal comma.
    let reads_well = |row: &Row| {
        (is_number(row.cell(0)) && is_number(row.cell(1)))
            || has_decimal_comma(row.cell(2)) && !row.cell(1).contains([',', ';', '|'])
    };
    let ((width, agreeing), (marked_width, marked_agreeing)) =
        (usual_width(&blanks.1), usual_width(&marked.1));
    let steadier =
        agreeing > marked_agreeing || agreeing == marked_agreeing && width != marked_width;
    let keeps_header = is_headed(&blanks.1) || !is_headed(&marked.1);
    if steadier && keeps_header && mostly(&blanks.1, reads_well) { blanks } else { marked }
}

/// R writes no heading for its quoted row names.
pub(crate) fn lacks_corner(rows: &[Row], width: usize) -> bool {
    let Some((header, data)) = rows.split_first() else { return false };
    let names: HashSet<_> = data.iter().map(|row| row.cell(0)).collect();
    let are_numbers = data.iter().all(|row| whole(row.cell(0)) > Some(0))
        && data.is_sorted_by_key(|row| whole(row.cell(0)));
    // Text might be one end of the edges, under a header that leaves out the weight.
    let are_names = width > 3 && data.iter().all(|row| !names.contains(row.cell(1)));
    width > 2
        && (are_numbers || are_names)
        && header.cells.len() + 1 == width
        && !header.cells.iter().any(|cell| is_number(cell))
        && rows.iter().all(|row| row.line.starts_with('"'))
        && names.len() == data.len()
}

/// The number of title rows, and whether a header follows them.
pub(crate) fn find_top(
    rows: &[Row],
    width: usize,
    is_header: impl Fn(&Cells) -> bool,
) -> (usize, bool) {
    let lower = &rows[rows.len() / 2..];
    let numeric: Vec<usize> =
        (0..width).filter(|&column| mostly(lower, |row| is_number(row.cell(column)))).collect();
    let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
    // A row that shares a name with a later one is data.
    let is_apart = |i: usize| {
        let recurs = |cell: &Cow<str>| {
            let mut later = rows[i + 1..].iter().flat_map(|row| row.cells.iter().take(2));
            !cell.is_empty() && later.any(|other| other == cell)
        };
        !rows[i].cells.is_empty() && !rows[i].cells.iter().take(2).any(recurs)
    };
    let is_text = |i: usize| {
        let has_value = |&column: &usize| is_value(rows[i].cell(column));
        let stands_out = !numeric.is_empty() || (rows[i].cells.len() == 1 && width > 1);
        // An empty corner heads a column of row names.
        let has_corner = rows[i].cells.len() > 2 && rows[i].cell(0).is_empty();
        stands_out && !numeric.iter().any(has_value) && (has_corner || is_apart(i))
    };
    let top = rows.len().min(MAX_TITLES);
    if let Some(header) = (0..top).find(|&i| is_header(&rows[i].cells)) {
        let is_title = |i: usize| {
            let heads_text = header == 1
                || (header + 1 < rows.len() && rows[header].cell(0).len() > 1 && is_apart(header));
            let unlike_data = filled(&rows[i]) != width || (heads_text && numeric.is_empty());
            is_text(i) || (unlike_data && is_apart(i) && !is_number(rows[i].cell(0)))
        };
        if (0..header).all(is_title) {
            return (header, true);
        }
    }
    let text_rows = (0..top).take_while(|&i| is_text(i)).count();
    match rows[..text_rows].last() {
        Some(last) if last.cells.len() >= width => (text_rows - 1, true),
        Some(last) if filled(last) == 1 || numeric.first() == Some(&0) => (text_rows, false),
        _ => (0, false),
    }
}
