//! Writing graphs and partitions. Each writer buffers and flushes by itself.

use crate::cells::is_missing_name;
use crate::names::Names;
use crate::spreadsheet::spreadsheet_safe;
use graph::{CHUNK_ROWS, Graph, Partition};
use rayon::prelude::*;
use std::io::{self, Write};

/// Tab-separated `u v weight` with `u < v`, under a header that is a `#` comment. An isolated
/// vertex is written as a self-loop of weight 0, so that the file reads back as the same graph.
pub fn write_edges(graph: &Graph, mut out: impl Write) -> io::Result<()> {
    write_edges_to(graph, &mut out)
}

/// Not generic, so that it is optimised with this crate.
fn write_edges_to(graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    write_rows(out, "# source\ttarget\tweight", graph.vertex_count(), |text, u| {
        let start = format!("{u}\t");
        if graph.neighbours(u).len() == 0 {
            writeln!(text, "{u}\t{u}\t0")?;
        }
        for (v, weight) in graph.neighbours(u).filter(|&(v, _)| u < v) {
            text.extend_from_slice(start.as_bytes());
            if weight == 1.0 {
                writeln!(text, "{v}\t1")?;
            } else {
                // `Debug` has the shortest digits that read back exactly, and uses exponents.
                writeln!(text, "{v}\t{weight:?}")?;
            }
        }
        Ok(())
    })
}

/// Tab-separated `vertex cluster`, under a header that is a `#` comment.
pub fn write_partition(partition: &Partition, mut out: impl Write) -> io::Result<()> {
    write_rows(&mut out, "# vertex\tcluster", partition.vertex_count(), |text, v| {
        writeln!(text, "{v}\t{}", partition.cluster_of(v))
    })
}

/// CSV `vertex,cluster` with [`spreadsheet_safe`] names, and an empty cluster for `None`.
///
/// # Panics
/// Unless there is a label for each name.
pub fn write_labels(names: &Names, labels: &[Option<u32>], mut out: impl Write) -> io::Result<()> {
    assert_eq!(names.len(), labels.len(), "each vertex needs a label or none");
    write_rows(&mut out, "vertex,cluster", labels.len(), |text, v| {
        let name = names.get(v);
        let name = spreadsheet_safe(&name);
        let needs_quotes = name.contains([',', ';', '|', '\t', '"', '\n', '\r'])
            || name.starts_with(['#', '%'])
            || name.trim() != name
            || is_missing_name(&name);
        if needs_quotes {
            write!(text, "\"{}\"", name.replace('"', "\"\""))?;
        } else {
            text.extend_from_slice(name.as_bytes());
        }
        match labels[v] {
            Some(label) => writeln!(text, ",{label}"),
            None => writeln!(text, ","),
        }
    })
}

/// Formats the vertices in parallel, a batch at a time.
fn write_rows(
    out: &mut dyn Write,
    header: &str,
    count: usize,
    format: impl Fn(&mut Vec<u8>, usize) -> io::Result<()> + Sync,
) -> io::Result<()> {
    const PIECE: usize = CHUNK_ROWS / 8;
    writeln!(out, "{header}")?;
    let starts: Vec<_> = (0..count).step_by(PIECE).collect();
    for batch in starts.chunks(16 * rayon::current_num_threads()) {
        let piece = |&start: &usize| {
            let mut text = Vec::new();
            (start..count.min(start + PIECE)).try_for_each(|v| format(&mut text, v))?;
            Ok(text)
        };
        let pieces: io::Result<Vec<_>> = batch.par_iter().map(piece).collect();
        pieces?.iter().try_for_each(|text| out.write_all(text))?;
    }
    out.flush()
}
