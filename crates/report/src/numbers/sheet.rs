//! The numbers of a figure or a table, and their CSV.
//!
//! The columns are the keys that place a row, `quantity`, the numbers, and in the CSV also `about`.

use super::about::About;
use crate::tables::{Group, Rows, Table};
use std::ops::Range;
use theory::{Cell, Column, Kind};

/// The significant digits of statistics and of bins' edges.
pub const DIGITS: usize = 10;

/// The names and types of a sheet's numbers.
pub type Fields = &'static [(&'static str, Kind)];

#[derive(Clone, Debug)]
pub struct Sheet {
    table: Table,
    key_count: usize,
    pub(crate) about: About,
}

/// A sheet while it is filled.
pub struct Draft {
    rows: Rows,
    key_count: usize,
}

/// `name`, with as many underscores after it as make it new.
fn fresh(name: &str, taken: &[Column]) -> String {
    let mut name = name.to_owned();
    while taken.iter().any(|column| column.name == name) {
        name.push('_');
    }
    name
}

impl Draft {
    pub fn new(keys: &[Column], fields: Fields) -> Self {
        let own = [("quantity", Kind::Text)].iter().chain(fields).copied();
        let mut columns = Vec::new();
        for (name, kind) in keys.iter().map(|key| (key.name.as_str(), key.kind)).chain(own) {
            columns.push(Column::new(fresh(name, &columns), kind));
        }
        Self { rows: Rows::new(columns), key_count: keys.len() }
    }

    pub fn push(&mut self, key: &[Cell], quantity: &str, numbers: &[f64]) {
        // A CSV does not tell empty text from none.
        let key = key.iter().map(|it| if it.text() == Some("") { Cell::Null } else { it.clone() });
        self.rows.push(key.chain([quantity.into()]).chain(numbers.iter().map(|&it| it.into())));
    }

    pub fn finish(mut self, mut about: About) -> Sheet {
        let table = self.rows.take();
        let texts = table.columns[..self.key_count].iter().filter(|it| it.kind == Kind::Text);
        about.record("text", texts.map(|column| column.name.clone()));
        Sheet { table, key_count: self.key_count, about }
    }
}

impl Sheet {
    pub fn csv(&self) -> Result<Vec<u8>, String> {
        let mut about = Rows::new(vec![Column::text(fresh("about", &self.table.columns))]);
        let mut cell = Cell::from(self.about.spelled());
        (0..self.table.len()).for_each(|_| about.push([std::mem::take(&mut cell)]));
        let (about, mut csv) = (about.take(), Vec::new());
        let frame = self.table.frame.hstack(about.frame.columns()).map_err(|it| it.to_string())?;
        let whole = Table { frame, columns: [&self.table.columns[..], &about.columns].concat() };
        whole.write_csv(&mut csv, true).map_err(|error| error.to_string())?;
        Ok(csv)
    }

    /// Reads `NAME.csv`, which must have been written for the numbers that are `asked` for now.
    pub(crate) fn read(
        name: &str,
        asked: &About,
        fields: Fields,
        csv: Vec<u8>,
    ) -> Result<Self, String> {
        let foreign = format!("{name}.csv is not as the runner writes its numbers");
        let text = Table::read_csv(csv).map_err(|error| format!("{foreign}: {error}"))?;
        let cells: Vec<_> = text.columns.iter().filter_map(|it| text.texts(&it.name)).collect();
        let about = cells.last().and_then(|cells| cells.iter().find(|it| it.contains("kind=")));
        let about = About::parse(about.ok_or(&foreign)?);
        if let Some([held, asked]) = about.difference(asked) {
            return Err(format!(
                "{name}.csv holds the numbers for {held}, but now there is {asked}; that needs the trials' tables"
            ));
        }
        let key_count = cells.len().checked_sub(fields.len() + 2).ok_or(&foreign)?;
        let mut named = text.columns[key_count + 1..].iter().zip(fields);
        if !named.all(|(column, field)| column.name.trim_end_matches('_') == field.0) {
            return Err(foreign);
        }
        let key = |(column, cells): (&Column, &Vec<&str>)| {
            let fits = |kind: &Kind| cells.iter().all(|cell| parsed(cell, *kind).is_some());
            let kinds = [Kind::Number, Kind::Flag].into_iter();
            let kind = kinds.filter(|_| !about.fact("text").contains(&column.name)).find(fits);
            Column::new(&column.name, kind.unwrap_or(Kind::Text))
        };
        let keys: Vec<_> = text.columns.iter().zip(&cells).take(key_count).map(key).collect();
        let kinds = keys.iter().map(|key| key.kind).chain([Kind::Text]);
        let kinds: Vec<_> = kinds.chain(fields.iter().map(|field| field.1)).collect();
        let mut draft = Draft::new(&keys, fields);
        for row in 0..text.len() {
            let cell = |(cells, &kind): (&Vec<&str>, &Kind)| {
                let fault =
                    || format!("{name}.csv, line {}: `{}` is not a number", row + 2, cells[row]);
                parsed(cells[row], kind).ok_or_else(fault)
            };
            draft.rows.push(cells.iter().zip(&kinds).map(cell).collect::<Result<Vec<_>, _>>()?);
        }
        Ok(draft.finish(about))
    }

    /// The names of the keys.
    pub(crate) fn keys(&self) -> Vec<String> {
        self.table.columns[..self.key_count].iter().map(|column| column.name.clone()).collect()
    }

    /// Checks that the rows have so many keys, as they do unless the CSV was edited.
    pub(crate) fn expect_keys(&self, count: usize) -> Result<(), String> {
        let fault =
            || format!("its CSV has {} columns before `quantity`, not {count}", self.key_count);
        (self.key_count == count).then_some(()).ok_or_else(fault)
    }

    /// Each row's number in the key at this place.
    pub(crate) fn key_numbers(&self, place: usize) -> Vec<f64> {
        self.table.numbers(&self.table.columns[place].name)
    }

    /// Each row's numbers.
    pub(crate) fn numbers<const N: usize>(&self) -> Vec<[f64; N]> {
        let fields: [_; N] = std::array::from_fn(|at| self.key_numbers(self.key_count + 1 + at));
        (0..self.table.len()).map(|row| fields.each_ref().map(|field| field[row])).collect()
    }

    /// The rows by some of their keys. More than `most` groups of `what` cannot be shown.
    pub(crate) fn distinct(
        &self,
        keys: Range<usize>,
        most: usize,
        what: &str,
    ) -> Result<Vec<Group>, String> {
        let groups = self.table.groups(&self.keys()[keys]);
        let fault = || format!("it would have more than {most} {what}; narrow it with `where`");
        (groups.len() <= most).then_some(groups).ok_or_else(fault)
    }

    /// The rows of each quantity by two consecutive sets of keys, such as a figure's panel and series.
    pub(crate) fn split(&self, outer: &[Group], inner: &[Group]) -> Vec<Part> {
        let places = |groups: &[Group]| {
            let mut places = vec![0; self.table.len()];
            for (place, group) in groups.iter().enumerate() {
                group.rows.iter().for_each(|&row| places[row] = place);
            }
            places
        };
        let count = [outer, inner].iter().filter_map(|it| Some(it.first()?.key.len())).sum();
        let mut keys = self.keys()[..count].to_vec();
        keys.push(self.table.columns[self.key_count].name.clone());
        let (outer, inner) = (places(outer), places(inner));
        let part = |Group { key, rows }: Group| Part {
            outer: outer[rows[0]],
            inner: inner[rows[0]],
            quantity: key[count].to_string(),
            rows,
        };
        self.table.groups(&keys).into_iter().map(part).collect()
    }
}

/// The rows of one quantity in one of the outer and one of the inner groups of [`Sheet::split`].
pub struct Part {
    pub outer: usize,
    pub inner: usize,
    pub quantity: String,
    pub rows: Vec<usize>,
}

fn parsed(text: &str, kind: Kind) -> Option<Cell> {
    match kind {
        _ if text.is_empty() => Some(Cell::Null),
        Kind::Text => Some(text.into()),
        Kind::Flag => text.parse::<bool>().ok().map(Cell::from),
        Kind::Integer | Kind::Number => text.parse::<f64>().ok().map(Cell::from),
    }
}
