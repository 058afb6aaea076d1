//! Partitions: a row for each vertex, or a line for each cluster.

use crate::cells::is_number;
use crate::error::{Parsed, Problem, ReadError};
use crate::format::Format;
use crate::headings::{CLUSTER_NAMES, among, chosen_columns, column_named, word};
use crate::names::{Names, Spelling};
use crate::options::{ReadOptions, TruthFormat};
use crate::partition_rows::{Entry, by_name, by_position};
use crate::sample::{Cells, counts_from_zero};
use crate::table::Table;
use crate::{numpy, source};
use graph::Partition;
use std::borrow::Cow;
use std::path::Path;

const VERTEX_NAMES: &str = "vertex node id nodeid vertexid name nodename point";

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
    source::unpacked(bytes, file_name, |bytes| {
        numpy::with_table(bytes, options.truth_header, |text, header| {
            let read = |names: &Names, needed: &[usize]| {
                Reader { names, needed, options, header }.parse(text)
            };
            let Some((all, rows)) = &names.all_rows else { return read(names, needed) };
            let needed_rows: Vec<_> = needed.iter().map(|&v| rows[v]).collect();
            // A column of labels may leave out the rows that were set aside.
            read(all, &needed_rows).or_else(|problem| {
                let in_order =
                    Names::new(Spelling::text((0..names.len()).map(|v| names.get(v))), true);
                read(&in_order, needed).map_err(|_| problem)
            })
        })
    })
}

struct Reader<'r> {
    names: &'r Names,
    needed: &'r [usize],
    options: &'r ReadOptions,
    header: Option<bool>,
}

fn named_columns(header: &Cells) -> Option<[usize; 2]> {
    let cluster = column_named(header, CLUSTER_NAMES)?;
    let vertex = column_named(header, VERTEX_NAMES).or_else(|| column_named(header, "label"));
    vertex.filter(|&vertex| vertex != cluster).map(|vertex| [vertex, cluster])
}

impl Reader<'_> {
    fn parse(&self, text: &str) -> Parsed<Partition> {
        // Pajek's partitions are a column of labels below `*Vertices n`.
        let is_pajek = |line: &str| line.trim_start().to_lowercase().starts_with("*vertices");
        let text =
            source::first_content(text).filter(|top| is_pajek(top.0)).map_or(text, |top| top.1);
        Format::expect_table(text, "a partition")?;
        let is_header = |row: &Cells| {
            named_columns(row).is_some()
                || (row.len() == 1 && column_named(row, CLUSTER_NAMES).is_some())
        };
        let layout = self.options.truth_format;
        if self.options.truth_columns.is_some() && layout == Some(TruthFormat::Communities) {
            return Err(Problem::new("--truth-columns does not apply to one community a line"));
        }
        let table = Table::new(text, self.header, is_header);
        let is_column = |table: &Table| {
            table.headings().len() < 2 && table.sample.iter().all(|row| row.cells.len() < 2)
        };
        match (layout, table) {
            (Some(TruthFormat::Communities), _) => self.communities(text),
            (Some(TruthFormat::Labels), table) => self.labels(&table?),
            (Some(TruthFormat::Pairs), table) => self.pairs(&table?),
            (None, table) if self.options.truth_columns.is_some() => self.pairs(&table?),
            (None, Ok(table)) if is_column(&table) => self.labels(&table),
            (None, table) => self.any_layout(text, table),
        }
    }

    /// The layouts exclude each other in all but the smallest files, since each must account for
    /// every vertex exactly once.
    fn any_layout(&self, text: &str, table: Parsed<Table>) -> Parsed<Partition> {
        let (rows, width) =
            table.as_ref().map_or((0, 0), |table| (table.sample.len(), table.width));
        let is_one_row = rows == 1 && width > 2 && width == self.names.len();
        let lists_members =
            width > 2 && !is_one_row && table.as_ref().is_ok_and(|table| table.header.is_none());
        let by_rows = table
            .and_then(|table| if is_one_row { self.labels(&table) } else { self.pairs(&table) });
        match (by_rows, self.communities(text)) {
            (Ok(a), Ok(b)) if !a.same_clusters(&b) => Err(Problem::new(
                "the lines may hold labels or the members of a community: pass --truth-format",
            )),
            (Ok(partition), _) | (_, Ok(partition)) => Ok(partition),
            (Err(_), Err(problem)) if lists_members => Err(problem.advise(
                " (read as one community a line; --truth-columns picks a vertex and a cluster column)",
            )),
            (Err(problem), _) => Err(problem),
        }
    }

    /// One column or one row of labels.
    fn labels(&self, table: &Table) -> Parsed<Partition> {
        let mut entries = match &self.options.truth_columns {
            Some(list) => {
                match chosen_columns(table.headings(), table.width, list, "--truth-columns")?[..] {
                    [column] => entries(table, [column; 2], usize::MAX)?,
                    _ => return Err(Problem::new("with labels, --truth-columns takes one column")),
                }
            }
            None if table.sample.len() == 1 => {
                let entry = |label| Entry { line: table.body(), name: "".into(), label };
                table.sample[0].cells.iter().cloned().map(entry).collect()
            }
            None => entries(table, [0, 0], 1)?,
        };
        let is_guessed = self.header.is_none() && table.header.is_none();
        // Among text, a heading shows by being one label too many, and no other vertex's.
        if is_guessed
            && entries.len() == self.names.len() + 1
            && !is_number(&entries[0].label)
            && entries[1..].iter().all(|entry| entry.label != entries[0].label)
        {
            entries.remove(0);
        }
        if let Some(entry) = entries.iter().find(|entry| entry.label.is_empty()) {
            return Err(Problem::at(entry.line, "a label is missing"));
        }
        by_position(
            &entries,
            self.names,
            self.needed,
            self.options.truth_format.is_some(),
            !is_guessed,
        )
    }

    fn communities(&self, text: &str) -> Parsed<Partition> {
        let table = Table::new(text, self.header.or(Some(false)), |_| false)?;
        let (mut rows, mut entries, mut count) = (table.rows(), Vec::new(), 0);
        while rows.advance()? {
            count += 1;
            let line = rows.line;
            let entry = |name| Entry { line, name, label: count.to_string().into() };
            entries.extend(rows.cells.drain(..).filter(|name| !name.is_empty()).map(entry));
        }
        self.by_name_or_id(&entries, &[], false)
    }

    fn pairs(&self, table: &Table) -> Parsed<Partition> {
        let header = table.headings();
        let mut width = header.len().max(2);
        // In Gephi's tables `Label` is the vertex's name.
        let names_clusters =
            |name: &&Cow<str>| among(&word(name), CLUSTER_NAMES) && word(name) != "label";
        let columns = match (&self.options.truth_columns, named_columns(header)) {
            (Some(list), _) => {
                width = header.len().max(table.width);
                let chosen = chosen_columns(header, width, list, "--truth-columns")?;
                chosen.try_into().map_err(|_| {
                    Problem::new("--truth-columns takes the vertex's column and the cluster's")
                })?
            }
            (None, Some(columns)) if header.iter().filter(names_clusters).count() < 2 => columns,
            _ if header.len() == 2 && column_named(header, CLUSTER_NAMES) == Some(0) => [1, 0],
            _ if width == 2 => [0, 1],
            _ if width == 3 && header[0].is_empty() => [1, 2],
            _ => {
                let cause = "the header does not say which columns hold the vertex and the cluster: pass --truth-columns";
                return Err(Problem::at(table.top().line, cause));
            }
        };
        let may_have_header = table.header.is_none() && self.header.is_none();
        let heading = header.get(columns[0]..=columns[0]).unwrap_or_default();
        self.by_name_or_id(&entries(table, columns, width)?, heading, may_have_header).map_err(
            |problem| match may_have_header && counts_from_zero(&table.top().cells) {
                true => problem.advise("; pass --truth-header yes if the first row is a header"),
                false => problem,
            },
        )
    }

    /// Where vertices have both names and ids, `heading` or else the fit says which the file uses.
    fn by_name_or_id(
        &self,
        entries: &[Entry],
        heading: &Cells,
        may_have_header: bool,
    ) -> Parsed<Partition> {
        let names = self.names;
        let fit = |spelling| by_name(entries, spelling, self.needed, may_have_header);
        let Some(ids) = &names.ids else { return fit(&names.spelling) };
        match (fit(&names.spelling), fit(ids)) {
            (_, Ok(by_id)) if column_named(heading, "id nodeid vertexid").is_some() => Ok(by_id),
            (Ok(by_label), Ok(by_id))
                if !by_label.same_clusters(&by_id)
                    && column_named(heading, "vertex name label").is_none() =>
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
}

fn entries<'a>(table: &Table<'a>, columns: [usize; 2], width: usize) -> Parsed<Vec<Entry<'a>>> {
    let (mut rows, mut entries) = (table.rows(), Vec::new());
    while rows.advance()? {
        if rows.cells.len() > width {
            let cause = format!(
                "{} columns where {width} are expected: clusters must not overlap, and other \
                 columns need --truth-columns",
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
