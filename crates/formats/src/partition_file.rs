//! Partitions as delimited text.

use crate::cells::{column_named, is_number, whole};
use crate::error::{Parsed, Problem, ReadError, counted, shown};
use crate::names::{Names, Spelling};
use crate::numbering::classes;
use crate::options::ReadOptions;
use crate::table::{Cells, Table};
use crate::{Format, source};
use graph::Partition;
use std::borrow::Cow;
use std::path::Path;

const VERTEX_NAMES: &str = "vertex node id nodeid vertexid name nodename point";
pub(crate) const CLUSTER_NAMES: &str = "cluster class community partition block group truth \
    groundtruth modularityclass clusterid classid communityid membership category labels label";

/// The partition of the `needed` vertices, in that order, from the file at `path`. Other vertices
/// may be absent from it or have an empty label.
pub fn read_partition(
    path: &Path,
    names: &Names,
    needed: &[usize],
    options: &ReadOptions,
) -> Result<Partition, ReadError> {
    let (bytes, name) = source::load(path)?;
    parse_partition(&bytes, &name, names, needed, options)
}

/// [`read_partition`] on a file's bytes.
pub fn parse_partition(
    bytes: &[u8],
    file_name: &str,
    names: &Names,
    needed: &[usize],
    options: &ReadOptions,
) -> Result<Partition, ReadError> {
    let _ = options;
    source::with_text(bytes, file_name, |text| parse(text, names, needed))
}

struct Entry<'a> {
    line: &'a str,
    name: Cow<'a, str>,
    label: Cow<'a, str>,
}

fn named_columns(header: &Cells) -> Option<[usize; 2]> {
    let cluster = column_named(header, CLUSTER_NAMES)?;
    let vertex = column_named(header, VERTEX_NAMES).or_else(|| column_named(header, "label"));
    vertex.filter(|&vertex| vertex != cluster).map(|vertex| [vertex, cluster])
}

fn parse(text: &str, names: &Names, needed: &[usize]) -> Parsed<Partition> {
    Format::expect_table(text, "a partition")?;
    let is_label_header =
        |row: &Cells| row.len() == 1 && column_named(row, CLUSTER_NAMES).is_some();
    let table = Table::new(text, |row| named_columns(row).is_some() || is_label_header(row))?;
    let header = table.header.as_ref().map_or(&[][..], |header| &header.cells);
    if header.len() < 2 && table.sample.iter().all(|row| row.cells.len() < 2) {
        return by_position(&entries(&table, [0, 0], 1)?, names, needed);
    }
    let width = header.len().max(2);
    let columns = match named_columns(header) {
        Some(columns) => columns,
        None if header.len() == 2 && column_named(header, CLUSTER_NAMES) == Some(0) => [1, 0],
        None if width == 2 => [0, 1],
        None if width == 3 && header[0].is_empty() => [1, 2],
        None => {
            let cause =
                "the header does not say which columns to read: name them vertex and cluster";
            return Err(Problem::at(table.header.as_ref().map_or("", |header| header.line), cause));
        }
    };
    let entries = entries(&table, columns, width)?;
    let fit = |spelling| by_name(&entries, spelling, needed, table.header.is_none());
    let Some(ids) = &names.ids else { return fit(&names.spelling) };
    let key = &header[columns[0].min(header.len())..header.len().min(columns[0] + 1)];
    match (fit(&names.spelling), fit(ids)) {
        (_, Ok(by_id)) if column_named(key, "id nodeid vertexid").is_some() => Ok(by_id),
        (Ok(by_label), Ok(by_id))
            if !by_label.same_clusters(&by_id)
                && column_named(key, "vertex name label").is_none() =>
        {
            Err(Problem::new(
                "the vertices fit both the graph's ids and its labels: \
                 add a header id,cluster or name,cluster",
            ))
        }
        (Ok(partition), _) | (_, Ok(partition)) => Ok(partition),
        (Err(of_labels), Err(of_ids)) => {
            let hits = |spelling: &Spelling| {
                let find = spelling.finder();
                entries.iter().filter(|entry| find(&entry.name).is_some()).count()
            };
            Err(if hits(ids) > hits(&names.spelling) { of_ids } else { of_labels })
        }
    }
}

fn entries<'a>(table: &Table<'a>, columns: [usize; 2], width: usize) -> Parsed<Vec<Entry<'a>>> {
    let (mut rows, mut entries) = (table.rows(), Vec::new());
    while rows.advance()? {
        if rows.cells.len() > width {
            let cause = format!(
                "{} columns where {width} are expected: a partition has a row vertex,cluster for \
                 each vertex, and more columns need a header",
                rows.cells.len()
            );
            return Err(Problem::at(rows.line, cause));
        }
        let [name, label] =
            columns.map(|column| rows.cells.get(column).cloned().unwrap_or_default());
        entries.push(Entry { line: rows.line, name, label });
    }
    Ok(entries)
}

/// A bare column, with a label for each vertex in order.
fn by_position(entries: &[Entry], names: &Names, needed: &[usize]) -> Parsed<Partition> {
    if !names.ordered {
        return Err(Problem::new(
            "a single column of labels cannot be matched to this graph, whose vertices have no \
             order of their own: write vertex,cluster rows",
        ));
    } else if entries.len() != names.len() {
        let (labels, vertices) = (counted(entries.len(), "label"), counted(names.len(), "vertex"));
        return Err(Problem::new(format!("a single column of {labels} does not fit {vertices}")));
    }
    classes(needed.iter().map(|&v| (&*entries[v].label, entries[v].line)))
}

fn by_name(
    entries: &[Entry],
    spelling: &Spelling,
    needed: &[usize],
    may_have_header: bool,
) -> Parsed<Partition> {
    let find = spelling.finder();
    let shift_hint = || {
        let fits = |shift| {
            let shifted = |entry: &Entry| whole(&entry.name)?.checked_add_signed(shift);
            entries
                .iter()
                .all(|entry| shifted(entry).is_some_and(|id| find(&id.to_string()).is_some()))
        };
        match entries.len() >= needed.len() {
            true if fits(1) => "; the partition seems to count from 0 and the graph from 1",
            true if fits(-1) => "; the partition seems to count from 1 and the graph from 0",
            _ => "",
        }
    };
    // Among text, a header shows by naming neither a vertex nor a cluster.
    let first = &entries[0];
    let is_header = may_have_header
        && !is_number(&first.name)
        && !is_number(&first.label)
        && find(&first.name).is_none()
        && entries[1..].iter().all(|entry| entry.label != first.label);
    let mut given: Vec<Option<&Entry>> = vec![None; spelling.len()];
    for entry in &entries[usize::from(is_header)..] {
        let Some(vertex) = find(&entry.name) else {
            let cause = format!("the graph has no vertex {}{}", shown(&entry.name), shift_hint());
            return Err(Problem::at(entry.line, cause));
        };
        if let Some(earlier) = given[vertex].replace(entry).filter(|e| e.label != entry.label) {
            let [name, a, b] = [&entry.name, &earlier.label, &entry.label].map(|text| shown(text));
            return Err(Problem::at(
                entry.line,
                format!("the vertex {name} is in both {a} and {b}"),
            ));
        }
    }
    let labelled = |v: usize| given[v].filter(|entry| !entry.label.is_empty());
    let mut missing = needed.iter().filter(|&&v| labelled(v).is_none());
    if let Some(&vertex) = missing.next() {
        let others = match missing.count() {
            0 => String::new(),
            count => format!(", like {count} more"),
        };
        let name = shown(&spelling.get(vertex));
        let cause = format!("the vertex {name} has no cluster{others}");
        return Err(match given[vertex] {
            Some(entry) => Problem::at(entry.line, cause),
            None => Problem::new(cause + shift_hint()),
        });
    }
    classes(needed.iter().filter_map(|&v| labelled(v)).map(|entry| (&*entry.label, entry.line)))
}
