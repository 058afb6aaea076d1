//! Where a row of an edge list holds its weight.

use crate::cells::{YEARS, float, is_quantity, is_value, whole};
use crate::error::{Parsed, Problem, shown};
use crate::headings::{Meaning, choose_weight};
use crate::rows::Rows;
use crate::sample::{TELLING_ROWS, mostly};
use crate::table::Table;
use graph::EdgeList;
use std::ops::RangeInclusive;

/// The column of NetworkX's dictionaries.
const DICTIONARY: usize = 2;

#[derive(PartialEq)]
pub(crate) enum Weight {
    None,
    Column(usize),
    /// In dictionaries such as `{'weight': 2.5}`; and whether the user chose the key.
    Key(String, bool),
}

impl Weight {
    pub fn has_dictionaries(table: &Table) -> bool {
        table.sample[0].cell(DICTIONARY).starts_with('{')
    }

    pub fn by_key(table: &Table) -> Parsed<Self> {
        let mut keys: Vec<(&str, bool)> = Vec::new();
        for (key, value) in table.sample.iter().flat_map(|row| entries(row.cell(DICTIONARY))) {
            match keys.iter_mut().find(|known| known.0.eq_ignore_ascii_case(key)) {
                Some(known) => known.1 |= is_quantity(value),
                None => keys.push((key, is_quantity(value))),
            }
        }
        let chosen = choose_weight(&keys, table.body())?;
        Ok(Self::Key(chosen.map_or("weight", |i| keys[i].0).to_owned(), false))
    }

    /// Among the `free` columns, whose headings mean something.
    pub fn by_heading(table: &Table, free: &[usize], ends: [usize; 2]) -> Parsed<Self> {
        let heading = |column: usize| &*table.headings()[column];
        let is_index = |column: usize| {
            column < ends[0]
                && table.counts_rows(column)
                && Meaning::of(heading(column)) > Meaning::KindOfWeight
        };
        let free: Vec<_> = free.iter().copied().filter(|&column| !is_index(column)).collect();
        let values: Vec<_> = free.iter().map(|&c| (heading(c), holds_numbers(table, c))).collect();
        Ok(choose_weight(&values, table.top().line)?.map_or(Self::None, |i| Self::Column(free[i])))
    }

    /// Among `free` columns without names. `is_chosen` says that the user gave the ends.
    pub fn by_position(
        table: &Table,
        free: &[usize],
        ends: [usize; 2],
        is_chosen: bool,
    ) -> Parsed<Self> {
        let is_index_or_time = |column: usize| {
            column < ends[0] && table.integers(column).is_some_and(|values| values.is_sorted())
        };
        let may_weigh = |&column: &usize| {
            !is_chosen || (holds_numbers(table, column) && !is_index_or_time(column))
        };
        let candidates: Vec<_> = free.iter().copied().filter(may_weigh).collect();
        match candidates[..] {
            [] => Ok(Self::None),
            [column] if column > ends[0] => Ok(Self::Column(column)),
            [column, ..] => Err(doubt(table, column, "something else")),
        }
    }

    /// Refuses a column without a name whose values, which are now in `edges`, look like times.
    pub fn refuse_times(&self, table: &Table, edges: &[EdgeList]) -> Parsed<()> {
        match *self {
            Self::Column(column) if is_dated(table, column) || keeps_rising(edges) => {
                Err(doubt(table, column, "times"))
            }
            _ => Ok(()),
        }
    }

    /// For a summary.
    pub fn place(&self, table: &Table) -> Option<String> {
        match self {
            Self::None => None,
            Self::Column(column) => Some(table.column(*column)),
            Self::Key(key, _) => find_key(table, key).map(|_| format!("the key {}", shown(key))),
        }
    }

    /// Refuses a key that the user chose and no edge has.
    pub fn check_key(&self, table: &Table) -> Parsed<()> {
        match self {
            Self::Key(key, true) if find_key(table, key).is_none() => {
                Err(Problem::new(format!("no edge has the key {} that --weight names", shown(key))))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn of(&self, table: &Table, row: &Rows) -> Parsed<f64> {
        match self {
            Self::None => Ok(1.0),
            Self::Column(column) => {
                table.decimal.weight(row.cell(*column), row.line).map_err(|problem| {
                    if mostly(&table.sample, |row| is_value(row.cell(*column))) {
                        return problem;
                    }
                    problem.advise(
                    "; pass --weight none, or --columns for other ends, or --format adjlist for \
                     an adjacency list",
                )
                })
            }
            Self::Key(key, is_chosen) => in_dictionary(table, row, key, *is_chosen),
        }
    }
}

fn holds_numbers(table: &Table, column: usize) -> bool {
    table.sample.iter().any(|row| is_quantity(row.cell(column)))
}

/// Whether a column holds years, dates or Unix times.
fn is_dated(table: &Table, column: usize) -> bool {
    // Years; dates as YYYYMMDD; and 1980 to 2100 in seconds, milliseconds, microseconds, nanoseconds.
    const SPANS: [RangeInclusive<f64>; 6] =
        [YEARS, 1.9e7..=2.1e7, 3e8..=4.1e9, 3e11..=4.1e12, 3e14..=4.1e15, 3e17..=4.1e18];
    let cells = || table.sample.iter().map(|row| row.cell(column));
    let values: Option<Vec<_>> = cells().map(float).collect();
    let Some(values) = values else { return false };
    let is_within = |span: RangeInclusive<f64>| {
        values.iter().all(|value| span.contains(value) && (*value > 1e8 || value.fract() == 0.0))
    };
    let varies = values.iter().any(|&value| value != values[0]);
    SPANS.into_iter().any(is_within) && (varies || cells().all(|cell| whole(cell).is_some()))
}

/// Whether the weights are integers that never fall. A short list, or one with a weight for each of
/// a few blocks, does that by chance.
fn keeps_rising(edges: &[EdgeList]) -> bool {
    const FEW_STEPS: usize = 3;
    let (mut last, mut values, mut count) = (f64::MIN, 0, 0);
    let never_falls = edges.iter().flat_map(EdgeList::iter).all(|(_, _, weight)| {
        let is_fine = weight == last || (weight > last && weight.fract() == 0.0);
        (values, count, last) = (values + usize::from(weight != last), count + 1, weight);
        is_fine
    });
    never_falls && values > FEW_STEPS + 1 && count > TELLING_ROWS
}

fn doubt(table: &Table, column: usize, other: &str) -> Problem {
    let number = column + 1;
    let cause = format!(
        "column {number} may hold weights or {other}: pass --weight {number} or --weight none"
    );
    Problem::at(table.body(), cause)
}

fn find_key<'a>(table: &Table<'a>, key: &str) -> Option<&'a str> {
    table.find_row(0, |row| {
        entries(row.cell(DICTIONARY)).any(|entry| entry.0.eq_ignore_ascii_case(key))
    })
}

/// An edge without the key weighs 1, as in NetworkX.
fn in_dictionary(table: &Table, row: &Rows, key: &str, is_chosen: bool) -> Parsed<f64> {
    let cell = row.cell(DICTIONARY);
    if cell == "{}" {
        return Ok(1.0);
    } else if !(cell.starts_with('{') && cell.ends_with('}')) {
        return Err(Problem::at(row.line, format!("{} is not a whole dictionary", shown(cell))));
    } else if let Some((_, value)) = entries(cell).find(|entry| entry.0.eq_ignore_ascii_case(key)) {
        return table.decimal.weight(value, row.line);
    }
    let others: Vec<_> = entries(cell).map(|(key, value)| (key, is_quantity(value))).collect();
    match if is_chosen { None } else { choose_weight(&others, row.line)? } {
        None => Ok(1.0),
        Some(i) => {
            let (other, key) = (shown(others[i].0), shown(key));
            Err(Problem::at(
                row.line,
                format!("this edge has {other} and no {key}: choose with --weight"),
            ))
        }
    }
}

/// The keys and values at the top level of a Python dictionary. `np.float64(2.5)` is `2.5`.
fn entries(cell: &str) -> impl Iterator<Item = (&str, &str)> {
    let (mut depth, mut quote) = (0usize, None);
    let ends_entry = move |c: char| {
        match (quote, c) {
            (Some(open), _) => quote = quote.filter(|_| c != open),
            (None, '\'' | '"') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            _ => return depth == 0 && c == ',',
        }
        false
    };
    let inside = cell.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
    inside.split(ends_entry).filter_map(|entry| {
        let (key, value) = entry.split_once(':')?;
        let value = value.trim();
        let wrapped = value.strip_suffix(')').and_then(|call| call.split_once('('));
        let value =
            wrapped.filter(|(function, _)| !function.is_empty()).map_or(value, |call| call.1);
        Some((key.trim().trim_matches(['\'', '"']), value.trim_matches(['\'', '"'])))
    })
}
