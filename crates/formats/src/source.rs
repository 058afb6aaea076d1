//! From a path to text.

use crate::error::{Parsed, Problem, ReadError};
use crate::foreign;
use crate::limits::{MAX_BYTES, MAX_EXPANSION};
use graph::{buffer, memory};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Text up to this size is read without a look at the limits.
const SMALL: u64 = 64 << 20;
/// How NumPy's arrays and archives start.
pub(crate) const NPY: &[u8] = b"\x93NUMPY";
pub(crate) const ZIP: &[u8] = b"PK\x03\x04";

/// The bytes of `path`, or of standard input for `-`, and the name for messages.
pub(crate) fn load(path: &Path) -> Result<(Vec<u8>, String), ReadError> {
    let (bytes, name) = if path == Path::new("-") {
        (read_within(io::stdin().lock(), 0, MAX_BYTES), "standard input".to_owned())
    } else {
        let read = |file: File| read_within(&file, file.metadata()?.len(), MAX_BYTES);
        (File::open(path).and_then(read), path.display().to_string())
    };
    match bytes {
        Ok(bytes) => Ok((bytes, name)),
        Err(error) => Err(ReadError { file: name, line: None, cause: error.to_string() }),
    }
}

fn read_within(mut reader: impl Read, expected: u64, limit: u64) -> io::Result<Vec<u8>> {
    // What is parsed from the text needs room too.
    let limit = limit.min(memory::available() / 3).max(SMALL);
    let too_large = || {
        let cause =
            format!("the data is larger than {} MiB, the most that can be read", limit >> 20);
        io::Error::other(cause)
    };
    if expected > limit {
        return Err(too_large());
    }
    let mut bytes = buffer::zeroed(expected as usize);
    bytes.clear();
    reader.by_ref().take(SMALL).read_to_end(&mut bytes)?;
    // Any other binary stream is refused later, and need not be read to its end for that.
    let is_read = is_gzip(&bytes) || bytes.starts_with(NPY) || bytes.starts_with(ZIP);
    if bytes.len() as u64 == SMALL && (is_read || memchr::memchr(0, &bytes).is_none()) {
        reader.take(limit + 1 - SMALL).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b")
}

/// The bytes that `reader` decompresses from `packed` of them.
pub(crate) fn inflate(reader: impl Read, packed: usize, method: &str) -> Parsed<Vec<u8>> {
    read_within(reader, 0, MAX_BYTES.min(MAX_EXPANSION * packed as u64)).map_err(|error| {
        Problem::new(match error.kind() {
            io::ErrorKind::Other => format!("after {method} decompression {error}"),
            _ => format!("the {method} data is truncated or damaged ({error})"),
        })
    })
}

/// Runs `parse` on `bytes` without their gzip wrapping, and gives its problem a file and a line.
pub(crate) fn unpacked<T>(
    bytes: &[u8],
    file: &str,
    parse: impl FnOnce(&[u8]) -> Parsed<T>,
) -> Result<T, ReadError> {
    let inflated;
    let bytes = if is_gzip(bytes) {
        inflated = inflate(flate2::bufread::MultiGzDecoder::new(bytes), bytes.len(), "gzip")
            .map_err(|problem| problem.locate(file, &[]))?;
        &inflated
    } else {
        bytes
    };
    parse(bytes).map_err(|problem| problem.locate(file, bytes))
}

pub(crate) fn text_of(bytes: &[u8]) -> Parsed<&str> {
    foreign::refuse_binary(bytes)?;
    if let Some(nul) = memchr::memchr(0, bytes) {
        return Err(Problem::at(&bytes[nul..], "a NUL byte: the file is binary, not UTF-8 text"));
    }
    let text = std::str::from_utf8(bytes).map_err(|error| {
        Problem::at(&bytes[error.valid_up_to()..], "this is not UTF-8 text: save the file as UTF-8")
    })?;
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().is_empty() { Err(Problem::new("the file is empty")) } else { Ok(text) }
}

/// The lines of `text`, whatever ends them. A final line end is followed by an empty line.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let (line, tail) = text.split_at(line_length(text.as_bytes()));
        rest = tail.strip_prefix("\r\n").or(tail.get(1..));
        Some(line)
    })
}

/// The bytes before the first line end.
pub(crate) fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

pub(crate) fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '%'])
}

/// The first line that is neither empty nor a comment, and the text after that line's end.
pub(crate) fn first_content(text: &str) -> Option<(&str, &str)> {
    let line = lines(text).find(|line| !line.trim().is_empty() && !is_comment(line))?;
    let rest = &from(text, line)[line.len()..];
    Some((line, rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest)))
}

/// `text` from the start of its slice `part` on.
pub(crate) fn from<'a>(text: &'a str, part: &str) -> &'a str {
    &text[part.as_ptr().addr() - text.as_ptr().addr()..]
}
