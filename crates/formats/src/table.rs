//! The layout of delimited text, judged from its first rows: separator, titles and header.

use crate::cells::{Decimal, has_decimal_comma, integer_value, is_number, is_value, whole};
use crate::error::{Parsed, Problem, counted, shown};
use crate::limits::MAX_COLUMNS;
use crate::rows::{BLANKS, Dialect, Hashtag, Rows, chunks, is_hashtag};
use crate::source::{is_comment, lines};
use foldhash::HashSet;
use rayon::prelude::*;
use std::borrow::Cow;

const SAMPLE_ROWS: usize = 200;
/// Fewer rows than this say too little about what a column without a name holds.
pub(crate) const TELLING_ROWS: usize = 10;
const SAMPLE_BYTES: usize = 1 << 20;
/// The most rows above the data, comments aside.
const MAX_TITLES: usize = 10;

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

pub(crate) struct Table<'a> {
    pub dialect: Dialect,
    pub decimal: Decimal,
    pub header: Option<Row<'a>>,
    /// The first rows of data; at least one.
    pub sample: Vec<Row<'a>>,
    /// The usual number of cells in a row.
    pub width: usize,
    titles: usize,
}

impl<'a> Table<'a> {
    /// Unless the user has `stated` whether there is a header, `is_header` knows one by its words,
    /// and others show as text above numbers or by an empty cell before `0,1,2`.
    pub fn new(
        text: &'a str,
        stated: Option<bool>,
        is_header: impl Fn(&Cells) -> bool,
    ) -> Parsed<Self> {
        let is_header = |row: &Cells| match row {
            _ if stated == Some(false) => false,
            [corner, rest @ ..] if corner.is_empty() && counts_from_zero(rest) => true,
            _ => is_header(row),
        };
        let (mut dialect, mut sample) = find_dialect(text, is_header);
        let (width, _) = usual_width(&sample[sample.len() / 2..]);
        if stated != Some(false) && lacks_corner(&sample, width) {
            sample[0].cells.insert(0, "".into());
        }
        let (titles, has_header) = match (stated, find_top(&sample, width, is_header)) {
            (Some(false), _) => (0, false),
            (Some(true), (titles @ 1.., false)) if sample[titles - 1].cells.len() > 1 => {
                (titles - 1, true)
            }
            (Some(true), (titles, _)) => (titles, true),
            (None, found) => found,
        };
        let top = sample.len().min(titles + usize::from(has_header));
        let header = sample.drain(..top).nth(titles);
        let Some(first) = sample.first() else {
            return Err(Problem::new("the file has no rows of data"));
        };
        dialect.rows(first.line).advance()?;
        // NumPy and SNAP write the header as the last comment.
        let header = header.or_else(|| {
            let above = lines(&text[..text.len() - first.line.len()]);
            let comment = above.filter(|line| is_comment(line)).last()?;
            let mut row = take_sample(dialect, comment.trim_start_matches(['#', '%', ' ', '\t']));
            row.pop().filter(|row| row.cells.len() == width && is_header(&row.cells))
        });
        if dialect.hashtag == Hashtag::Comment && !mostly(&sample, |row| is_number(row.cell(0))) {
            dialect.hashtag = Hashtag::Unclear(width);
        }
        let usual = if dialect.separator == b';' { Decimal::Comma } else { Decimal::Point };
        let column = |column: usize| sample.iter().map(move |row| row.cell(column));
        let cells = sample.iter().flat_map(|row| &row.cells).map(|c| &**c);
        let grouped = (0..width)
            .filter(|_| usual == Decimal::Comma)
            .find_map(|c| Decimal::against_groups(column(c)));
        let decimal = Decimal::of(cells, usual, grouped);
        let table = Self { dialect, decimal, header, sample, width, titles };
        // A doubtful comment may stand between the header and the first row of data.
        if let Some(header) = table.header.as_ref().filter(|_| has_header) {
            let mut rows = dialect.rows(header.line);
            rows.advance().and_then(|_| rows.advance())?;
        }
        Ok(table)
    }

    pub fn body(&self) -> &'a str {
        self.sample[0].line
    }

    pub fn rows(&self) -> Rows<'a> {
        self.dialect.rows(self.body())
    }

    /// `parse` on each chunk of the data in parallel. The problem is the first in the file.
    pub fn in_chunks<T: Send>(
        &self,
        parse: impl Fn(Rows<'a>) -> Parsed<T> + Sync,
    ) -> Parsed<Vec<T>> {
        in_parallel(self.dialect, &chunks(self.body()), parse)
    }

    /// The header's cells; none if there is no header.
    pub fn headings(&self) -> &Cells<'a> {
        self.header.as_ref().map_or(&[], |header| &header.cells)
    }

    /// The header, or else the first row.
    pub fn top(&self) -> &Row<'a> {
        self.header.as_ref().unwrap_or(&self.sample[0])
    }

    /// The sample's values in `column`, if all are integers.
    pub fn integers(&self, column: usize) -> Option<Vec<i128>> {
        self.sample.iter().map(|row| integer_value(row.cell(column))).collect()
    }

    /// Whether the sample's `column` runs 0, 1, 2 … or 1, 2, 3 ….
    pub fn counts_rows(&self, column: usize) -> bool {
        self.integers(column).is_some_and(|values| {
            (0..=1).contains(&values[0])
                && values.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
        })
    }

    /// The line of the first row that passes `test`, after `skip` rows.
    pub fn find_row(
        &self,
        skip: usize,
        mut test: impl FnMut(&Rows<'a>) -> bool,
    ) -> Option<&'a str> {
        let (mut rows, mut seen) = (self.rows(), 0);
        while rows.advance().ok()? {
            seen += 1;
            if seen > skip && test(&rows) {
                return Some(rows.line);
            }
        }
        None
    }

    /// `column 3`, with its name if it has one.
    pub fn column(&self, column: usize) -> String {
        match self.header.as_ref().map(|header| header.cell(column)) {
            None | Some("") => format!("column {}", column + 1),
            Some(name) => format!("column {} {}", column + 1, shown(name)),
        }
    }

    /// What was passed over above the data, for a summary.
    pub fn skipped(&self) -> Option<String> {
        (self.titles > 0).then(|| format!("{} skipped", counted(self.titles, "title row")))
    }
}

pub(crate) fn in_parallel<'a, T: Send>(
    dialect: Dialect,
    chunks: &[&'a str],
    parse: impl Fn(Rows<'a>) -> Parsed<T> + Sync,
) -> Parsed<Vec<T>> {
    let parts: Vec<_> = chunks.par_iter().map(|chunk| parse(dialect.rows(chunk))).collect();
    parts.into_iter().collect()
}

/// Whether the cells are 0, 1, 2 …, as pandas heads columns that have no name.
pub(crate) fn counts_from_zero(cells: &Cells) -> bool {
    !cells.is_empty() && cells.iter().zip(0..).all(|(cell, column)| whole(cell) == Some(column))
}

pub(crate) fn mostly(rows: &[Row], test: impl Fn(&Row) -> bool) -> bool {
    2 * rows.iter().filter(|row| test(row)).count() > rows.len()
}

fn take_sample(dialect: Dialect, text: &str) -> Vec<Row<'_>> {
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
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let mut widths: Vec<_> = rows.iter().map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    let runs = widths.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()));
    runs.max_by_key(|run| run.1).unwrap_or((0, 0))
}

/// The separator that makes a header of the first row, or else splits the most rows; blanks if none
/// splits half of them.
fn find_dialect(text: &str, is_header: impl Fn(&Cells) -> bool) -> (Dialect, Vec<Row<'_>>) {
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
fn lacks_corner(rows: &[Row], width: usize) -> bool {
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
fn find_top(rows: &[Row], width: usize, is_header: impl Fn(&Cells) -> bool) -> (usize, bool) {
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
