//! Why a file was refused, and where.

/// A file that cannot be read. It displays as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct ReadError {
    pub file: String,
    /// Counted from 1; none if the cause lies in no single line.
    pub line: Option<usize>,
    pub cause: String,
}

/// A cause and the address of the text that shows it, so that no parser has to count lines.
#[derive(Debug)]
pub(crate) struct Problem {
    address: Option<usize>,
    line: Option<usize>,
    cause: String,
}

pub(crate) type Parsed<T> = Result<T, Problem>;

impl Problem {
    #[cold]
    pub fn new(cause: impl Into<String>) -> Self {
        Self { address: None, line: None, cause: cause.into() }
    }

    /// `place` is a slice of the file's text.
    #[cold]
    pub fn at(place: impl AsRef<[u8]>, cause: impl Into<String>) -> Self {
        Self { address: Some(place.as_ref().as_ptr().addr()), line: None, cause: cause.into() }
    }

    pub fn advise(mut self, advice: &str) -> Self {
        self.cause += advice;
        self
    }

    /// For a problem in a `text` that was made from the file and will not outlive the parser.
    pub fn pin(self, text: &str) -> Self {
        Self { line: self.line_in(text.as_bytes()), address: None, ..self }
    }

    fn line_in(&self, text: &[u8]) -> Option<usize> {
        let before = text.get(..self.address?.checked_sub(text.as_ptr().addr())?)?;
        Some(line_ends(before) + 1)
    }

    pub fn locate(self, file: &str, text: &[u8]) -> ReadError {
        let line = self.line.or(self.line_in(text));
        ReadError { file: file.to_owned(), line, cause: self.cause }
    }
}

/// Counts LF, CR LF and CR alike.
pub(crate) fn line_ends(text: &[u8]) -> usize {
    let lone_returns = memchr::memchr_iter(b'\r', text).filter(|i| text.get(i + 1) != Some(&b'\n'));
    memchr::memchr_iter(b'\n', text).count() + lone_returns.count()
}

/// The user's text for a message: quoted, short and on one line.
pub(crate) fn shown(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// "1 edge", "2 edges".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "vertex") => format!("{count} vertices"),
        (_, "class") => format!("{count} classes"),
        _ => format!("{count} {noun}s"),
    }
}
