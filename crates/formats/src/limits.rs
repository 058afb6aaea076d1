//! How large a file may be.

use crate::error::{Parsed, Problem};
use graph::memory;

/// The most vertices in a file.
pub const MAX_VERTICES: usize = graph::Graph::MAX_VERTICES;
/// The most edge records in a file.
pub const MAX_EDGES: u64 = 4_000_000_000;
/// The most vertices that a header may declare beyond those that its edges can touch.
pub const MAX_UNLISTED_VERTICES: u64 = 10_000_000;
/// The most columns in a row of delimited text.
pub const MAX_COLUMNS: usize = 1_000_000;
/// The deepest nesting of GML lists and GraphML elements.
pub const MAX_NESTING: usize = 100;
/// The most bytes in a file, after decompression.
pub const MAX_BYTES: u64 = 64 << 30;
/// The most that gzip may expand a file of more than 64 MiB of text. Real data stays below 50.
pub const MAX_EXPANSION: u64 = 200;

/// Refuses a graph beyond the limits or the memory.
pub(crate) fn check_size(vertices: u64, edges: u64) -> Result<(), String> {
    let fault = if vertices > MAX_VERTICES as u64 || edges > MAX_EDGES {
        format!("exceed the limit of {MAX_VERTICES} vertices and {MAX_EDGES} edges")
    } else if vertices > 2 * edges + MAX_UNLISTED_VERTICES {
        format!("exceed the limit of {MAX_UNLISTED_VERTICES} vertices without an edge")
    } else if !memory::fits(memory::to_assemble(vertices, edges)) {
        let (needed, free) =
            (memory::to_assemble(vertices, edges) >> 20, memory::available() >> 20);
        format!("need {needed} MiB of memory, and {free} MiB are available")
    } else {
        return Ok(());
    };
    Err(format!("{vertices} vertices and {edges} edges {fault}"))
}

/// Refuses a `header` whose counts are too large, also for the `body` that follows it.
pub(crate) fn check_header(header: &str, vertices: u64, edges: u64, body: &str) -> Parsed<()> {
    check_size(vertices, edges).map_err(|cause| Problem::at(header, cause))?;
    // No edge takes less than a digit and a separator.
    if edges > body.len().div_ceil(2) as u64 {
        let cause = format!("the file is truncated: it is too short for {edges} edges");
        return Err(Problem::at(header, cause));
    }
    Ok(())
}
