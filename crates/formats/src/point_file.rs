//! Points as delimited text: a row for each point.

use crate::cells::{column_named, is_missing, is_number, whole, word};
use crate::error::{Parsed, Problem, ReadError, counted, shown};
use crate::names::{Names, Spelling};
use crate::numbering::{Interner, classes, integer_value};
use crate::options::ReadOptions;
use crate::partition_file::CLUSTER_NAMES;
use crate::table::{Cells, Table, mostly};
use crate::{Format, source};
use foldhash::HashSet;
use graph::{Partition, Points};
use std::borrow::Cow;
use std::path::Path;

const ID_NAMES: &str = "id index idx name vertex node point sample sampleid pointid rowid unnamed0";
/// Not `X`, which R gives to row numbers.
const AXIS_NAMES: [&str; 5] = ["x", "x0", "x1", "t", "time"];
/// Fewer rows than this say too little about what a column without a name holds.
const TELLING_ROWS: usize = 10;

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
    source::with_text(bytes, file_name, |text| parse(text, options.labels.as_deref()))
}

/// What each column is for.
struct Roles {
    width: usize,
    coordinates: Vec<usize>,
    label: Option<usize>,
    id: Option<usize>,
    ignored: Vec<usize>,
}

fn parse(text: &str, label_column: Option<&str>) -> Parsed<PointFile> {
    Format::expect_table(text, "points")?;
    let table = find_table(text)?;
    let roles = Roles::find(&table, label_column)?;
    let parts = table.in_chunks(|mut rows| {
        let (mut values, mut texts) = (Vec::new(), Vec::new());
        while rows.advance()? {
            if rows.cells.len() > roles.width {
                let cause =
                    format!("{} columns where other rows have {}", rows.cells.len(), roles.width);
                return Err(Problem::at(rows.line, cause));
            } else if rows.cell(0).eq_ignore_ascii_case("total") {
                return Err(Problem::at(rows.line, "a row of totals is no point: remove it"));
            }
            for &column in &roles.coordinates {
                let value = table.decimal.number(rows.cell(column), "coordinate", rows.line);
                values.push(
                    value.map_err(|problem| {
                        problem.advise(&format!(" in {}", table.column(column)))
                    })?,
                );
            }
            let text = |column: Option<usize>| match column {
                Some(column) if rows.cell(column).is_empty() => {
                    Err(Problem::at(rows.line, format!("{} is empty", table.column(column))))
                }
                Some(column) => Ok(rows.cells[column].clone()),
                None => Ok(Cow::Borrowed("")),
            };
            texts.push((rows.line, text(roles.id)?, text(roles.label)?));
        }
        Ok((values, texts))
    })?;
    let (values, texts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let points = Points::new(roles.coordinates.len(), values.concat());
    if is_adjacency_matrix(&points) {
        let cause = "this is a dense adjacency or distance matrix, not points: \
                     list its non-zero entries as edges";
        return Err(Problem::at(table.body(), cause));
    }
    let texts = || texts.iter().flatten();
    let labels = || texts().map(|(line, _, label)| (&**label, *line));
    let truth = roles.label.map(|_| classes(labels())).transpose()?;
    // A column that merely repeats one text holds no classes.
    let truth = truth.filter(|truth| truth.cluster_count() > 1 || label_column.is_some());
    let mut names = Names::numbered(points.count());
    if let Some(column) = roles.id {
        let mut known = Interner::default();
        for (row, (line, id, _)) in texts().enumerate() {
            if known.number(id.clone()) as usize != row {
                let cause = format!("the id {} in {} is repeated", shown(id), table.column(column));
                return Err(Problem::at(line, cause));
            }
        }
        names.spelling = Spelling::text(known.names);
    }
    let summary = roles.summary(&table, &points, truth.as_ref());
    Ok(PointFile { points, truth, names, set_aside: 0, summary })
}

fn find_table(text: &str) -> Parsed<Table<'_>> {
    // pandas heads unnamed columns 0, 1, 2 …, after an empty cell if it writes its index.
    let counts_up = |row: &Cells| {
        row.len() > 1 && row.iter().zip(0..).all(|(cell, column)| whole(cell) == Some(column))
    };
    let is_header = |row: &Cells| {
        let is_value = |cell: &Cow<str>| is_number(cell);
        let has_word = column_named(row, CLUSTER_NAMES).or(column_named(row, ID_NAMES)).is_some();
        (has_word && !row.iter().any(is_value))
            || row.split_first().is_some_and(|(corner, rest)| corner.is_empty() && counts_up(rest))
    };
    let table = Table::new(text, is_header)?;
    if let Some(header) = &table.header
        && ["source", "target"].iter().all(|name| column_named(&header.cells, name).is_some())
    {
        return Err(Problem::at(header.line, "this is an edge list: leave out --points"));
    }
    let (first, rest) = (&table.sample[0], &table.sample[1..]);
    // One column may hold classes, if two others show that this file writes its points.
    let is_pointed = |&column: &usize| rest.iter().all(|row| row.cell(column).contains('.'));
    let pointed = (0..table.width).filter(is_pointed).count();
    if table.header.is_none()
        && counts_up(&first.cells)
        && rest.len() >= TELLING_ROWS
        && pointed >= 2.max(table.width.saturating_sub(1))
    {
        return Table::new(text, counts_up);
    }
    Ok(table)
}

impl Roles {
    fn find(table: &Table, label_column: Option<&str>) -> Parsed<Self> {
        let header = table.header.as_ref().map_or(&[][..], |header| &header.cells);
        let (rows, width) = (&table.sample, table.width.max(header.len()));
        let distinct =
            |column| rows.iter().map(|row| row.cell(column)).collect::<HashSet<_>>().len();
        // `3 cm` and `$3` make a column of numbers too, so that they are refused and not set aside.
        let is_numeric = |column: usize| {
            mostly(rows, |row| {
                let cell = row.cell(column);
                let digits = cell.trim_start_matches(|c: char| !c.is_alphanumeric());
                cell.is_empty() || is_missing(cell) || digits.starts_with(char::is_numeric)
            })
        };
        let mut label = match label_column {
            Some(wanted) => Some(chosen_column(header, width, wanted)?),
            None => column_named(header, &format!("{CLUSTER_NAMES} target species")),
        };
        let counts_rows = [0, 1].iter().any(|&first| {
            rows.iter().zip(first..).all(|(row, number)| whole(row.cell(0)) == Some(number))
        });
        let is_counter = counts_rows && width > 2 && rows.len() >= TELLING_ROWS;
        if is_counter && header.len() + 1 == width && !header[0].is_empty() {
            let cause = "the header is one cell short: add a heading for the row numbers";
            return Err(Problem::at(table.header.as_ref().map_or("", |header| header.line), cause));
        }
        let is_axis = header.first().is_some_and(|name| AXIS_NAMES.contains(&&**name))
            || column_named(header, "y") == Some(1);
        let first_is_id =
            (is_counter && !is_axis) || header.first().is_some_and(|name| name.is_empty());
        let mut id = column_named(header, ID_NAMES)
            .filter(|&column| is_numeric(column) || distinct(column) == rows.len())
            .or(first_is_id.then_some(0))
            .filter(|&column| Some(column) != label);
        let has_fractions = |&column: &usize| {
            mostly(rows, |row| {
                is_number(row.cell(column))
                    && integer_value(&row.cell(column).replace(',', ".")).is_none()
            })
        };
        let guessed = id
            .filter(|&column| {
                !(column == 0 && first_is_id) && Some(column) != column_named(header, "id")
            })
            .into_iter();
        if let Some(column) =
            guessed.chain(label.filter(|_| label_column.is_none())).find(has_fractions)
        {
            let cause = format!(
                "{} holds fractions, which are no names or classes: rename it, or remove the line if it is a title",
                table.column(column)
            );
            return Err(Problem::at(table.header.as_ref().map_or("", |header| header.line), cause));
        }
        let reserved = format!("{ID_NAMES} {CLUSTER_NAMES}");
        let is_reserved = |column: usize| {
            header.get(column..=column).is_some_and(|name| column_named(name, &reserved).is_some())
                || (column == 0 && first_is_id)
        };
        let (coordinates, mut ignored): (Vec<_>, Vec<_>) = (0..width)
            .filter(|&column| Some(column) != label && Some(column) != id)
            .partition(|&column| is_numeric(column) && !is_reserved(column));
        if coordinates.is_empty() {
            return Err(Problem::at(table.body(), "no column holds numbers to use as coordinates"));
        }
        let texts = || ignored.iter().copied().filter(|&column| !is_numeric(column));
        let is_unique = |column| distinct(column) == rows.len() && rows.len() > 2;
        id = id.or_else(|| texts().find(|&column| is_unique(column)));
        if label.is_none() {
            let mut groupings: Vec<_> = texts().filter(|&column| !is_unique(column)).collect();
            // A file sorted by class may show only one in its first rows.
            if groupings.iter().any(|&column| distinct(column) > 1) {
                groupings.retain(|&column| distinct(column) > 1);
            }
            if let [a, b, ..] = groupings[..] {
                let (a, b) = (table.column(a), table.column(b));
                let cause = format!("{a} and {b} both hold text: choose the classes with --labels");
                return Err(Problem::at(table.body(), cause));
            }
            label = groupings.pop();
        }
        ignored.retain(|&column| Some(column) != label && Some(column) != id);

        Ok(Self { width, coordinates, label, id, ignored })
    }

    fn summary(&self, table: &Table, points: &Points, truth: Option<&Partition>) -> String {
        let (count, dimension) = (points.count(), points.dimension());
        let mut notes =
            vec![format!("{} in {}", counted(count, "point"), counted(dimension, "dimension"))];
        if let (Some(column), Some(truth)) = (self.label, truth) {
            let classes = counted(truth.cluster_count(), "class");
            notes.push(format!("{classes} from {}", table.column(column)));
        } else if dimension > 1 && self.coordinates.last() == Some(&(self.width - 1)) {
            let last = || points.rows().map(|row| row[dimension - 1]);
            let values = last().map(f64::to_bits).collect::<HashSet<_>>().len();
            if last().all(|value| value.fract() == 0.0) && values * TELLING_ROWS <= count {
                let advice = "the last column is used as a coordinate: pass --labels last if it holds classes";
                notes.push(advice.to_owned());
            }
        }
        notes.extend(self.id.map(|column| format!("names from {}", table.column(column))));
        if let [first, rest @ ..] = &self.ignored[..] {
            let more =
                if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            notes.push(format!("{}{more} ignored", table.column(*first)));
        }
        notes.extend(table.skipped());
        notes.join("; ")
    }
}

fn chosen_column(header: &Cells, width: usize, wanted: &str) -> Parsed<usize> {
    let numbered = whole(wanted).and_then(|number| (number as usize).checked_sub(1));
    let named = || {
        let exact = header.iter().position(|name| name == wanted);
        exact.or_else(|| column_named(header, &word(wanted)))
    };
    let last = || width.checked_sub(1).filter(|_| wanted.eq_ignore_ascii_case("last"));
    numbered.filter(|&column| column < width).or_else(named).or_else(last).ok_or_else(|| {
        let names: String = header.iter().take(20).map(|name| shown(name) + ", ").collect();
        let choices = format!("{names}a number from 1 to {width}, or last");
        Problem::new(format!("there is no column {}: --labels takes {choices}", shown(wanted)))
    })
}

/// Square, and either symmetric or with nothing on the diagonal and nothing negative.
fn is_adjacency_matrix(points: &Points) -> bool {
    let n = points.count();
    let entry = |i: usize, j: usize| points.row(i)[j];
    let symmetric = || {
        let close = |a: f64, b: f64| (a - b).abs() <= 1e-9 * a.abs();
        (0..n).all(|i| (0..i).all(|j| close(entry(i, j), entry(j, i))))
    };
    let hollow = || (0..n).all(|i| entry(i, i) == 0.0) && points.values().iter().all(|&x| x >= 0.0);
    n > 2 && n == points.dimension() && (symmetric() || hollow())
}
