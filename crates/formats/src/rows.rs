//! Splitting delimited text into rows of cells.

use crate::cells::starts_with_error;
use crate::error::{Parsed, Problem, shown};
use crate::limits::MAX_COLUMNS;
use crate::source::line_length;
use rayon::prelude::*;
use std::borrow::Cow;

/// As a separator: any run of spaces and tabs.
pub(crate) const BLANKS: u8 = b' ';
/// Text is parsed in parallel in pieces of about this size.
const CHUNK_BYTES: usize = 1 << 20;
/// The most lines that a chunk grows by to take in the end of a quoted cell.
const MAX_QUOTED_LINES: usize = 1000;

/// What a line that starts like `#word` is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hashtag {
    Comment,
    Name,
    /// A comment, unless it has this many cells: then nobody can tell.
    Unclear(usize),
}

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub separator: u8,
    pub hashtag: Hashtag,
}

impl Dialect {
    pub const BLANK_SEPARATED: Self = Self { separator: BLANKS, hashtag: Hashtag::Comment };

    pub fn rows(self, text: &str) -> Rows<'_> {
        Rows { dialect: self, text, at: 0, line: text, cells: Vec::new(), written: 0 }
    }
}

/// A cursor over the rows of a text. It passes over comments and rows with nothing in them.
pub(crate) struct Rows<'a> {
    dialect: Dialect,
    text: &'a str,
    at: usize,
    /// The text from the start of the row on.
    pub line: &'a str,
    /// Trimmed, unquoted, and without the empty ones at the end.
    pub cells: Vec<Cow<'a, str>>,
    /// The number of cells with the empty ones at the end.
    pub written: usize,
}

impl<'a> Rows<'a> {
    /// Moves to the next row, if there is one. After an error it moves on to the next line.
    #[inline]
    pub fn advance(&mut self) -> Parsed<bool> {
        let bytes = self.text.as_bytes();
        loop {
            while matches!(bytes.get(self.at), Some(b'\n' | b'\r')) {
                self.at += 1;
            }
            self.skip_padding();
            self.line = &self.text[self.at..];
            match bytes.get(self.at) {
                None => return Ok(false),
                Some(b'#') if self.dialect.hashtag != Hashtag::Comment && is_hashtag(self.line) => {
                    if self.hashtag_row()? {
                        return Ok(true);
                    }
                }
                Some(b'#' | b'%') if !starts_with_error(self.line) => self.skip_line(),
                Some(_) => {
                    let start = self.at;
                    if let Err(problem) = self.split() {
                        self.at = start;
                        self.skip_line();
                        return Err(problem);
                    } else if !self.cells.is_empty() {
                        return Ok(true);
                    }
                }
            }
        }
    }

    /// The cell in `column`; empty beyond the row's end.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// Whether the cell in `column` stood in quotes.
    pub fn is_quoted(&self, column: usize) -> bool {
        match self.cells.get(column) {
            Some(Cow::Borrowed(cell)) => {
                let start = cell.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
                self.text.get(..start).is_some_and(|before| before.ends_with('"'))
            }
            unescaped => unescaped.is_some(),
        }
    }

    #[cold]
    fn hashtag_row(&mut self) -> Parsed<bool> {
        let mut alone = self.dialect.rows(&self.line[..line_length(self.line.as_bytes())]);
        let split = alone.split();
        self.skip_line();
        (self.cells, self.written) = (alone.cells, alone.written);
        if self.dialect.hashtag == Hashtag::Unclear(self.cells.len()) {
            let cause = format!(
                "{} may start a comment or be a name: put a space after the #, or quote the name",
                shown(self.cell(0))
            );
            return Err(Problem::at(self.line, cause));
        }
        if self.dialect.hashtag == Hashtag::Name { split.map(|()| true) } else { Ok(false) }
    }

    fn skip_line(&mut self) {
        self.at += line_length(&self.text.as_bytes()[self.at..]);
    }

    #[inline]
    fn skip_padding(&mut self) {
        let tab_pads = self.dialect.separator != b'\t';
        while self.peek() == b' ' || (tab_pads && self.peek() == b'\t') {
            self.at += 1;
        }
    }

    #[inline]
    fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(b'\n')
    }

    #[inline]
    fn split(&mut self) -> Parsed<()> {
        let separator = self.dialect.separator;
        self.cells.clear();
        loop {
            match self.peek() {
                b'"' => {
                    let cell = self.quoted()?;
                    self.cells.push(cell);
                }
                b'#' if separator == BLANKS
                    && self.cells.len() >= 2
                    && !starts_with_error(&self.text[self.at..]) =>
                {
                    self.skip_line()
                }
                // NetworkX ends a row with a Python dictionary.
                b'{' if separator == BLANKS && self.cells.len() == 2 => {
                    let start = self.at;
                    self.skip_line();
                    self.cells.push(self.text[start..self.at].trim_ascii_end().into());
                }
                _ => {
                    let cell = self.bare();
                    self.cells.push(Cow::Borrowed(cell));
                }
            }
            if matches!(self.peek(), b'\n' | b'\r') {
                break;
            } else if self.cells.len() >= MAX_COLUMNS {
                return Err(Problem::at(self.line, format!("more than {MAX_COLUMNS} columns")));
            }
            self.at += 1;
            self.skip_padding();
        }
        self.written = self.cells.len();
        while self.cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Ok(())
    }

    #[inline]
    fn bare(&mut self) -> &'a str {
        let separator = self.dialect.separator;
        let also = if separator == BLANKS { b'\t' } else { separator };
        let rest = &self.text[self.at..];
        let ends = |byte: u8| byte == separator || byte == also || byte == b'\n' || byte == b'\r';
        let length = rest.bytes().position(ends).unwrap_or(rest.len());
        self.at += length;
        rest[..length].trim_ascii_end()
    }

    fn quoted(&mut self) -> Parsed<Cow<'a, str>> {
        let (start, mut escaped) = (self.at + 1, false);
        loop {
            let Some(length) = memchr::memchr(b'"', &self.text.as_bytes()[self.at + 1..]) else {
                return Err(Problem::at(self.line, "a quote is opened and never closed"));
            };
            self.at += length + 2;
            if self.peek() != b'"' {
                break;
            }
            escaped = true;
        }
        let cell = &self.text[start..self.at - 1];
        let separator = self.dialect.separator;
        if separator != BLANKS {
            self.skip_padding();
        }
        let next = self.peek();
        if !([separator, b'\n', b'\r'].contains(&next) || (separator == BLANKS && next == b'\t')) {
            let cause = "text follows a closing quote; inside quotes, write a quote twice";
            return Err(Problem::at(self.line, cause));
        }
        Ok(if escaped { cell.replace("\"\"", "\"").into() } else { cell.into() })
    }
}

pub(crate) fn is_hashtag(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        && !starts_with_error(text)
}

/// `text` in pieces that end at line ends outside quotes.
pub(crate) fn chunks(mut text: &str) -> Vec<&str> {
    let mut chunks = Vec::new();
    while !text.is_empty() {
        let bytes = text.as_bytes();
        let next_line = |from: usize| bytes.len().min(from + line_length(&bytes[from..]) + 1);
        let mut end = next_line(CHUNK_BYTES.min(bytes.len()));
        let mut quotes = memchr::memchr_iter(b'"', &bytes[..end]).count();
        for _ in 0..MAX_QUOTED_LINES {
            if quotes.is_multiple_of(2) {
                break;
            }
            let start = end;
            end = next_line(start);
            quotes += memchr::memchr_iter(b'"', &bytes[start..end]).count();
        }
        let chunk;
        (chunk, text) = text.split_at(end);
        chunks.push(chunk);
    }
    chunks
}

/// `parse` on each of `chunks`. The problem is the first in their order.
pub(crate) fn in_parallel<'a, T: Send>(
    dialect: Dialect,
    chunks: &[&'a str],
    parse: impl Fn(Rows<'a>) -> Parsed<T> + Sync,
) -> Parsed<Vec<T>> {
    let parts: Vec<_> = chunks.par_iter().map(|chunk| parse(dialect.rows(chunk))).collect();
    parts.into_iter().collect()
}
