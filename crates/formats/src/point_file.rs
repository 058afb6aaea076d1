//! Points: a row for each.

use crate::cells::{YEARS, canonical, is_missing, is_missing_name, is_number, plain_integer};
use crate::classes::classes;
use crate::error::{Parsed, Problem, ReadError, counted, shown};
use crate::format::Format;
use crate::headings::{CLUSTER_NAMES, column_named};
use crate::names::{Names, Spelling};
use crate::options::ReadOptions;
use crate::point_roles::{ID_NAMES, Roles};
use crate::rows::{BLANKS, Rows};
use crate::sample::{Cells, TELLING_ROWS, mostly};
use crate::table::Table;
use crate::{arff, matrix, numpy, source};
use foldhash::HashSet;
use graph::{Partition, Points};
use std::borrow::Cow;
use std::path::Path;

/// Points as a file gave them.
#[derive(Clone, Debug)]
pub struct PointFile {
    pub points: Points,
    /// From the label column.
    pub truth: Option<Partition>,
    /// From the id column, or else the rows counted from 0.
    pub names: Names,
    /// The rows with a missing coordinate, which are not among the points.
    pub set_aside: usize,
    summary: String,
}

impl PointFile {
    /// One line on what was read from which columns. It does not name the file.
    pub fn summary(&self) -> String {
        self.summary.clone()
    }
}

/// Reads the points at `path`.
pub fn read_points(path: &Path, options: &ReadOptions) -> Result<PointFile, ReadError> {
    let (bytes, name) = source::load(path)?;
    parse_points(&bytes, &name, options)
}

/// [`read_points`] on a file's bytes.
pub fn parse_points(
    bytes: &[u8],
    file_name: &str,
    options: &ReadOptions,
) -> Result<PointFile, ReadError> {
    source::unpacked(bytes, file_name, |bytes| {
        options.allow("header columns labels", "points")?;
        numpy::with_table(bytes, options.header, |text, header| {
            if arff::is_announced(text) {
                options.allow("columns labels", "ARFF files")?;
                let arff::Arff { csv, categorical, class } = arff::parse(text)?;
                let read = |table: Table| {
                    parse(&table, Roles::find(&table, options, &categorical, class)?, options)
                };
                return Table::new(&csv, Some(true), |_| false)
                    .and_then(read)
                    .map_err(|problem| problem.pin(&csv));
            }
            Format::expect_table(text, "points")?;
            let table = find_table(text, header)?;
            parse(&table, Roles::find(&table, options, &[], None)?, options)
        })
    })
}

fn find_table(text: &str, stated: Option<bool>) -> Parsed<Table<'_>> {
    let has_word =
        |row: &Cells| column_named(row, CLUSTER_NAMES).or(column_named(row, ID_NAMES)).is_some();
    let table =
        Table::new(text, stated, |row| has_word(row) && !row.iter().any(|cell| is_number(cell)))?;
    let (first, below) = (&table.sample[0], &table.sample[1..]);
    if stated.is_some() || table.header.is_some() || below.is_empty() {
        return Ok(table);
    }
    // A header may hold rising integers: pandas' 0,1,2, years or wavelengths.
    let numbered: Vec<_> =
        (0..first.cells.len()).filter(|&column| is_number(first.cell(column))).collect();
    let integers: Option<Vec<_>> =
        numbered.iter().map(|&column| plain_integer(first.cell(column))).collect();
    let Some(integers) =
        integers.filter(|values| !values.is_empty() && values.is_sorted_by(|a, b| a < b))
    else {
        return Ok(table);
    };
    let is_run = (integers[integers.len() - 1] - integers[0]) as usize + 1 == integers.len();
    let is_pandas = is_run && integers[0] == 0;
    let has_text_above_numbers = (0..first.cells.len()).any(|column| {
        first.cell(column).starts_with(char::is_alphabetic)
            && !is_missing(first.cell(column))
            && mostly(below, |row| is_number(row.cell(column)))
    });
    let is_pointed = |&&column: &&usize| {
        below.iter().all(|row| plain_integer(row.cell(column).trim_start_matches('-')).is_none())
    };
    let pointed = numbered.iter().filter(is_pointed).count();
    // One column may hold classes, if two others show that this file writes its decimal points.
    let is_spelled_apart =
        below.len() >= TELLING_ROWS && pointed >= numbered.len().min(2).max(numbered.len() - 1);
    if (is_run && (has_word(&first.cells) || (integers.len() > 1 && has_text_above_numbers)))
        || (is_pandas && is_spelled_apart && integers.len() > 1)
    {
        Table::new(text, Some(true), |_| false)
    } else if (is_spelled_apart && (is_pandas || integers.len() > 1))
        || (integers.len() > 1
            && is_run
            && table.dialect.separator != BLANKS
            && (is_pandas || YEARS.contains(&f64::from(integers[0]))))
    {
        Err(Problem::at(
            first.line,
            "this row may be a header or a point: pass --header yes or --header no",
        ))
    } else {
        Ok(table)
    }
}

/// A row but for its coordinates.
struct Record<'a> {
    line: &'a str,
    id: Cow<'a, str>,
    label: Cow<'a, str>,
    is_complete: bool,
}

/// Adds the row's coordinates to `values`, if none is missing.
fn read_row<'a>(
    table: &Table,
    roles: &Roles,
    row: &Rows<'a>,
    values: &mut Vec<f64>,
) -> Parsed<Record<'a>> {
    let refuse = |cause: String| Err(Problem::at(row.line, cause));
    let written = if table.dialect.separator == BLANKS { row.cells.len() } else { row.written };
    if row.cells.len() > roles.width || roles.coordinates.iter().any(|&column| column >= written) {
        return refuse(format!(
            "{} where other rows have {}",
            counted(row.cells.len(), "column"),
            roles.width
        ));
    } else if row.cell(0).eq_ignore_ascii_case("total") {
        return refuse("a row of totals is no point: remove it".to_owned());
    }
    let (start, mut is_complete) = (values.len(), true);
    for &column in &roles.coordinates {
        let cell = row.cell(column);
        match table.decimal.number(cell, "coordinate", row.line) {
            Ok(value) => values.push(value),
            Err(_) if cell.is_empty() || is_missing(cell) => is_complete = false,
            Err(problem) => return Err(problem.advise(&format!(" in {}", table.column(column)))),
        }
    }
    if !is_complete {
        values.truncate(start);
    }
    let is_absent = |column: usize| {
        row.cell(column).is_empty()
            || (Some(column) == roles.id
                && is_missing_name(row.cell(column))
                && !row.is_quoted(column))
    };
    if let Some(column) =
        roles.id.into_iter().chain(roles.label).find(|&column| is_complete && is_absent(column))
    {
        return refuse(format!("{} is empty or missing", table.column(column)));
    }
    let text = |column: Option<usize>| {
        column.and_then(|column| row.cells.get(column).cloned()).unwrap_or_default()
    };
    Ok(Record { line: row.line, id: text(roles.id), label: text(roles.label), is_complete })
}

fn parse(table: &Table, roles: Roles, options: &ReadOptions) -> Parsed<PointFile> {
    let is_guessed = options.columns.is_none();
    if is_guessed
        && ["source", "target"].iter().all(|name| column_named(table.headings(), name).is_some())
    {
        return Err(Problem::at(table.top().line, "this is an edge list: leave out --points"));
    }
    let parts = table.in_chunks(|mut rows| {
        let (mut values, mut records) = (Vec::new(), Vec::new());
        while rows.advance()? {
            records.push(read_row(table, &roles, &rows, &mut values)?);
        }
        Ok((values, records))
    })?;
    let (values, records): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let records: Vec<_> = records.into_iter().flatten().collect();
    let points = Points::new(roles.coordinates.len(), values.concat());
    let (count, set_aside) = (points.count(), records.len() - points.count());
    if let Some(record) = records.iter().find(|record| !record.is_complete && set_aside > count) {
        let cause = format!(
            "{set_aside} of {} rows miss a coordinate: choose fuller columns with --columns",
            records.len()
        );
        return Err(Problem::at(record.line, cause));
    } else if is_guessed
        && count > 2
        && count == points.dimension()
        && matrix::is_graph_like(count, points.values())
    {
        let cause = "this may be an adjacency or distance matrix: leave out --points, or list the coordinates with --columns";
        return Err(Problem::at(table.body(), cause));
    }
    roles.refuse_doubtful(table, &points, options)?;
    let labels = || {
        records
            .iter()
            .filter(|record| record.is_complete)
            .map(|record| (&*record.label, record.line))
    };
    let truth = roles.label.map(|_| classes(labels())).transpose()?;
    // A column that merely repeats one text holds no classes.
    let truth = truth.filter(|truth| truth.cluster_count() > 1 || options.labels.is_some());
    let mut file = PointFile {
        points,
        truth,
        names: names(table, &roles, &records)?,
        set_aside,
        summary: String::new(),
    };
    file.summary = summary(table, &roles, &file);
    Ok(file)
}

fn names(table: &Table, roles: &Roles, records: &[Record]) -> Parsed<Names> {
    let mut all = Names::numbered(records.len());
    if let Some(column) = roles.id {
        let ids = || records.iter().map(|record| canonical(&record.id, false));
        let mut seen = HashSet::default();
        if let Some((id, record)) =
            ids().zip(records).find(|(id, _)| !id.is_empty() && !seen.insert(id.clone()))
        {
            let cause = format!("the id {} in {} is repeated", shown(&id), table.column(column));
            return Err(Problem::at(record.line, cause));
        }
        all.spelling = Spelling::text(ids());
    }
    let kept: Vec<_> = (0..records.len()).filter(|&row| records[row].is_complete).collect();
    if kept.len() == records.len() {
        return Ok(all);
    }
    let names = all.select(&kept);
    Ok(Names { all_rows: Some((Box::new(all), kept)), ..names })
}

fn summary(table: &Table, roles: &Roles, file: &PointFile) -> String {
    let (count, dimension) = (file.points.count(), file.points.dimension());
    let mut notes =
        vec![format!("{} in {}", counted(count, "point"), counted(dimension, "dimension"))];
    if let (Some(column), Some(truth)) = (roles.label, &file.truth) {
        notes.push(format!(
            "{} from {}",
            counted(truth.cluster_count(), "class"),
            table.column(column)
        ));
    }
    notes.extend(roles.id.map(|column| format!("names from {}", table.column(column))));
    if let [first, rest @ ..] = &roles.ignored[..] {
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        notes.push(format!("{}{more} ignored", table.column(*first)));
    }
    if file.set_aside > 0 {
        notes.push(format!(
            "{} with a missing coordinate set aside",
            counted(file.set_aside, "row")
        ));
    }
    notes.extend(table.skipped());
    notes.join("; ")
}
