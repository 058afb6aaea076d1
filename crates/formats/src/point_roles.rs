//! What each column of a table of points is for.

use crate::cells::{integer_value, is_missing, is_number, is_quantity};
use crate::error::{Parsed, Problem};
use crate::headings::{
    CLUSTER_NAMES, among, chosen_column, chosen_columns, column_named, is_anonymous, word, words,
};
use crate::options::{ReadOptions, is_none};
use crate::sample::{TELLING_ROWS, mostly};
use crate::table::Table;
use foldhash::HashSet;
use graph::Points;

pub(crate) const ID_NAMES: &str =
    "id index idx name vertex node point sample sampleid pointid rowid unnamed0";
/// Not `X`, which R gives to row numbers.
const AXIS_NAMES: &str = "x y z x0 x1 x2 x3";

/// Words that often head ids, but not surely.
const ID_HINTS: &str = "no nr num number code key row index serial";
/// Words that often head classes, but not surely.
const CLASS_HINTS: &str = "kind type outcome digit variety target";
const SETTLE_FRACTIONS: &str =
    "list the coordinates with --columns, or remove the line if it is a title";

pub(crate) struct Roles {
    pub width: usize,
    pub coordinates: Vec<usize>,
    pub label: Option<usize>,
    pub id: Option<usize>,
    pub ignored: Vec<usize>,
}

/// What the first rows show about a column.
struct Kind {
    is_numeric: bool,
    has_fractions: bool,
    is_empty: bool,
    distinct: usize,
}

impl Kind {
    fn of(table: &Table, column: usize) -> Self {
        let cells = || table.sample.iter().map(|row| row.cell(column));
        let present = || cells().filter(|cell| !cell.is_empty() && !is_missing(cell));
        Self {
            // `3 cm` and `$3` count too, so that they are refused and not passed over.
            is_numeric: 2 * present().filter(|cell| is_quantity(cell)).count() >= present().count(),
            has_fractions: mostly(&table.sample, |row| {
                is_number(row.cell(column))
                    && integer_value(&row.cell(column).replace(',', ".")).is_none()
            }),
            is_empty: cells().all(str::is_empty),
            distinct: cells().collect::<HashSet<_>>().len(),
        }
    }
}

impl Roles {
    /// The file may declare which columns are `categorical`, and which of them is the `class`.
    pub fn find(
        table: &Table,
        options: &ReadOptions,
        categorical: &[usize],
        class: Option<usize>,
    ) -> Parsed<Self> {
        let (header, rows) = (table.headings(), table.sample.len());
        let width = table.width.max(header.len());
        let refuse = |cause: String| Err(Problem::at(table.top().line, cause));
        let heading = |column: usize| header.get(column).map_or("", |name| name);
        if header.len() + 1 == width && !heading(0).is_empty() && table.counts_rows(0) {
            return refuse(
                "the header is one cell short: add a heading for the row numbers".to_owned(),
            );
        }
        let mut kinds: Vec<_> = (0..width).map(|column| Kind::of(table, column)).collect();
        categorical
            .iter()
            .filter(|&&column| column < width)
            .for_each(|&column| kinds[column].is_numeric = false);
        let chosen = options
            .columns
            .as_ref()
            .map(|list| chosen_columns(header, width, list, "--columns"))
            .transpose()?;
        let mut is_free = vec![true; width];
        chosen.iter().flatten().for_each(|&column| is_free[column] = false);

        let mut label = match options.labels.as_deref() {
            Some(wanted) if is_none(wanted) => None,
            Some(wanted) => Some(chosen_column(header, width, wanted, "--labels")?),
            None => column_named(header, &format!("{CLUSTER_NAMES} target species"))
                .or(class)
                .filter(|&c| is_free.get(c) == Some(&true)),
        };
        let is_class = |column: usize| among(&word(heading(column)), CLUSTER_NAMES);
        let is_rival =
            |&column: &usize| is_free[column] && is_class(column) && kinds[column].distinct < rows;
        if let (Some(a), None) = (label, &options.labels)
            && let Some(b) = (0..width).filter(is_rival).find(|&column| column != a)
        {
            let (a, b) = (table.column(a), table.column(b));
            return refuse(format!("{a} or {b} may hold the classes: choose with --labels"));
        }
        if let Some(column) = label {
            if !std::mem::replace(&mut is_free[column], false) {
                return refuse("--labels and --columns name the same column".to_owned());
            } else if options.labels.is_none() && kinds[column].has_fractions && class.is_none() {
                return refuse(format!(
                    "{} holds fractions, which are no classes: {SETTLE_FRACTIONS}",
                    table.column(column)
                ));
            }
        }
        let is_id = |column: usize| {
            let (name, kind) = (heading(column), &kinds[column]);
            let has_word = |list| words(name).iter().any(|word| among(word, list));
            (column == 0 && !header.is_empty() && name.is_empty())
                || among(&word(name), ID_NAMES)
                || (!kind.has_fractions && has_word("id"))
        };
        let mut ids: Vec<_> =
            (0..width).filter(|&column| is_free[column] && is_id(column)).collect();
        if let Some(&column) = ids.iter().find(|&&c| {
            kinds[c].has_fractions && chosen.is_none() && !["", "id"].contains(&&*word(heading(c)))
        }) {
            return refuse(format!(
                "{} holds fractions, which are no names: {SETTLE_FRACTIONS}",
                table.column(column)
            ));
        }
        let coordinates = chosen.unwrap_or_else(|| {
            let is_blank = |column: usize| kinds[column].is_empty && heading(column).is_empty();
            (0..width)
                .filter(|&c| {
                    is_free[c] && kinds[c].is_numeric && !is_id(c) && !is_class(c) && !is_blank(c)
                })
                .collect()
        });
        if coordinates.is_empty() {
            return Err(Problem::at(table.body(), "no column holds numbers to use as coordinates"));
        }
        coordinates.iter().for_each(|&column| is_free[column] = false);

        let texts = || (0..width).filter(|&column| is_free[column] && !kinds[column].is_numeric);
        // A heading is better than none, and only `id` itself must not repeat.
        ids.retain(|&column| kinds[column].distinct == rows || word(heading(column)) == "id");
        ids.sort_by_key(|&column| (word(heading(column)) != "id", heading(column).is_empty()));
        let is_unique = |column: usize| kinds[column].distinct == rows && rows > 2;
        let id = ids.first().copied().or_else(|| texts().find(|&column| is_unique(column)));
        if label.is_none() && options.labels.is_none() {
            let mut groupings: Vec<_> =
                texts().filter(|&column| !is_unique(column) && Some(column) != id).collect();
            // A file sorted by class may show only one in its first rows.
            if groupings.iter().any(|&column| kinds[column].distinct > 1) {
                groupings.retain(|&column| kinds[column].distinct > 1);
            }
            if let [a, b, ..] = groupings[..] {
                let (a, b) = (table.column(a), table.column(b));
                return refuse(format!(
                    "{a} and {b} both hold text: choose the classes with --labels, or pass --labels none"
                ));
            }
            label = groupings.pop();
        }
        let ignored =
            (0..width).filter(|&c| is_free[c] && Some(c) != label && Some(c) != id).collect();
        Ok(Self { width, coordinates, label, id, ignored })
    }

    /// Refuses a coordinate whose values look like ids or like classes.
    pub fn refuse_doubtful(
        &self,
        table: &Table,
        points: &Points,
        options: &ReadOptions,
    ) -> Parsed<()> {
        let (count, dimension, header) = (points.count(), points.dimension(), table.headings());
        if options.columns.is_some() || dimension == 1 {
            return Ok(());
        }
        let values = |axis: usize| points.rows().map(move |row| row[axis]);
        let is_whole: Vec<_> =
            (0..dimension).map(|axis| values(axis).all(|x| x.fract() == 0.0)).collect();
        let others_vary = is_whole.contains(&false);
        let headings = header.strip_prefix(&["".into()]).unwrap_or(header);
        let is_unnamed = is_anonymous(headings);
        for axis in (0..dimension).filter(|&axis| is_whole[axis]) {
            let column = self.coordinates[axis];
            let heading = header.get(column).map_or("", |name| name);
            let distinct = values(axis).map(f64::to_bits).collect::<HashSet<_>>().len();
            let (least, most) =
                values(axis).fold((f64::MAX, f64::MIN), |(a, b), x| (a.min(x), b.max(x)));
            let is_run = most - least + 1.0 == count as f64;
            let is_axis = among(heading, AXIS_NAMES)
                || (heading == "X"
                    && column_named(header, "y").is_some()
                    && column_named(&header[column + 1..], "x").is_none());
            let is_monotone = values(axis).is_sorted() || values(axis).is_sorted_by(|a, b| a >= b);
            let has_word = |list| words(heading).iter().any(|word| among(word, list));
            // Codes have equally many digits, and counts seldom have.
            let is_code = least >= 1e3 && least.to_string().len() == most.to_string().len();
            let stands_out = others_vary && (column == 0 || is_unnamed || is_code);
            let is_hinted = has_word(ID_HINTS) || word(heading).ends_with("id");
            let may_be_id = match distinct == count {
                _ if is_axis => false,
                true if is_run && is_monotone => 2 * count >= TELLING_ROWS,
                true => count >= TELLING_ROWS && (is_run || is_monotone || stands_out || is_hinted),
                false => has_word("timestamp date"),
            };
            let is_last = column + 1 == self.width;
            let is_placed_as_class = match is_unnamed {
                true => is_last || (column == 0 && others_vary),
                false => {
                    has_word(CLUSTER_NAMES)
                        || has_word(CLASS_HINTS)
                        || (is_last && word(heading) == "y" && column_named(header, "x").is_none())
                }
            };
            let is_few = match others_vary {
                true => 3 * distinct <= count,
                false => dimension > 2 && TELLING_ROWS * distinct <= count,
            };
            let may_be_class = self.label.is_none()
                && options.labels.is_none()
                && is_placed_as_class
                && distinct > 1
                && is_few;
            let (name, number) = (table.column(column), column + 1);
            let cause = if may_be_id {
                format!(
                    "{name} may be a coordinate or number the points: list the coordinates with --columns"
                )
            } else if may_be_class {
                let place = if is_last { "last".to_owned() } else { number.to_string() };
                format!(
                    "{name} may be a coordinate or hold classes: pass --labels {place} if it holds classes, or --labels none"
                )
            } else {
                continue;
            };
            return Err(Problem::at(table.top().line, cause));
        }
        Ok(())
    }
}
