//! Delimited text as a table: its header, its first rows, and ways through the rest.

use crate::cells::{Decimal, integer_value, is_number};
use crate::error::{Parsed, Problem, counted, shown};
use crate::layout::{find_dialect, find_top, lacks_corner};
use crate::rows::{Dialect, Hashtag, Rows, chunks, in_parallel};
use crate::sample::{Cells, Row, counts_from_zero, mostly, take_sample, usual_width};
use crate::source::{is_comment, lines};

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
