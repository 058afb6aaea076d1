//! A figure's numbers, and their CSV.
//!
//! The columns are the keys that place a row, `quantity`, the kind's own numbers, and `about`,
//! whose first cell records what was asked for and what was found.

use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;

use polars_core::prelude::{Column, DataFrame, PolarsResult};
use polars_io::prelude::{CsvReadOptions, CsvWriter, SerReader, SerWriter};

use super::FigureSpec;

/// What starts the name of a fact in `about`, to tell it from a key of the request.
const FOUND: &str = "found.";

pub struct Row<const N: usize> {
    pub keys: Vec<String>,
    pub quantity: String,
    pub numbers: [f64; N],
}

#[derive(Default)]
pub struct Sheet<const N: usize> {
    pub keys: Vec<String>,
    pub rows: Vec<Row<N>>,
    facts: BTreeMap<String, Vec<String>>,
}

/// A sheet's rows by their first keys.
pub struct Index<'a, const N: usize>(HashMap<Vec<String>, Vec<&'a Row<N>>>);

impl<'a, const N: usize> Index<'a, N> {
    pub fn rows(&self, keys: &[String], quantity: &str) -> Vec<&'a Row<N>> {
        self.0
            .get(keys)
            .into_iter()
            .flatten()
            .copied()
            .filter(|row| row.quantity == quantity)
            .collect()
    }
}

/// A number in its shortest exact form, or nothing for NaN.
pub fn cell(value: f64) -> String {
    match value.abs() {
        size if size.is_nan() => String::new(),
        size if size == 0.0 || (1e-4..1e15).contains(&size) => (value + 0.0).to_string(),
        _ => format!("{value:e}"),
    }
}

/// The inverse of [`cell`].
pub fn number(cell: &str) -> f64 {
    cell.parse().unwrap_or(f64::NAN)
}

/// A list in `about`, which stays clear of commas and quotes for the sake of pgfplots.
fn joined(values: &[String]) -> String {
    let escape = |c: char| match c {
        '|' | ';' | ',' | '"' | '#' | '%' | '\n' | '\r' | '~' => format!("~{:02X}", c as u32),
        _ => c.to_string(),
    };
    values
        .iter()
        .map(|value| value.chars().map(escape).collect::<String>())
        .collect::<Vec<_>>()
        .join("|")
}

/// The inverse of [`joined`].
fn separated(list: &str) -> Vec<String> {
    let unescape = |part: &str| {
        let (code, rest) = part.split_at_checked(2)?;
        Some(format!("{}{rest}", char::from(u8::from_str_radix(code, 16).ok()?)))
    };
    let value = |value: &str| {
        let mut parts = value.split('~');
        let plain = parts.next().map(String::from);
        plain.into_iter().chain(parts.filter_map(unescape)).collect()
    };
    list.split('|').map(value).collect()
}

impl<const N: usize> Sheet<N> {
    pub fn new(keys: Vec<String>) -> Self {
        Self { keys, ..Self::default() }
    }

    pub fn push(&mut self, keys: &[String], quantity: &str, numbers: [f64; N]) {
        self.rows.push(Row { keys: keys.to_vec(), quantity: quantity.into(), numbers });
    }

    /// Keeps something that the drawing must know and the rows do not tell.
    pub fn record(&mut self, name: &str, values: Vec<String>) {
        self.facts.extend((!values.is_empty()).then(|| (name.into(), values)));
    }

    pub fn fact(&self, name: &str) -> &[String] {
        self.facts.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn write(&self, spec: &FigureSpec, fields: [&str; N]) -> Result<Vec<u8>, String> {
        let request =
            spec.request().into_iter().map(|(key, values)| format!("{key}={}", joined(&values)));
        let facts =
            self.facts.iter().map(|(name, values)| format!("{FOUND}{name}={}", joined(values)));
        let mut about = request.chain(facts).collect::<Vec<_>>().join(";");

        let mut columns: Vec<Column> = Vec::new();
        let mut add = |name: &str, text: &mut dyn FnMut(&Row<N>) -> String| {
            let mut name = name.to_string();
            while columns.iter().any(|column| column.name() == &name) {
                name.push('_');
            }
            let cells = self.rows.iter().map(|row| Some(text(row)).filter(|text| !text.is_empty()));
            columns.push(Column::new(name.into(), cells.collect::<Vec<_>>()));
        };
        for (index, key) in self.keys.iter().enumerate() {
            add(key, &mut |row| row.keys[index].clone());
        }
        add("quantity", &mut |row| row.quantity.clone());
        for (index, field) in fields.into_iter().enumerate() {
            add(field, &mut |row| cell(row.numbers[index]));
        }
        add("about", &mut |_| std::mem::take(&mut about));

        let mut csv = Vec::new();
        DataFrame::new(self.rows.len(), columns)
            .and_then(|mut frame| CsvWriter::new(&mut csv).finish(&mut frame))
            .map_err(|error| error.to_string())?;
        Ok(csv)
    }

    /// Reads a CSV that was written for the same numbers as `spec` asks for.
    pub fn read(spec: &FigureSpec, fields: [&str; N], csv: &[u8]) -> Result<Self, String> {
        let file = format!("{}.csv", spec.name());
        let foreign = format!("{file} is not as the runner writes a figure's numbers");
        let as_text = CsvReadOptions::default().with_infer_schema_length(Some(0));
        let frame = as_text
            .into_reader_with_file_handle(Cursor::new(csv))
            .finish()
            .map_err(|error| format!("{foreign}: {error}"))?;
        let header: Vec<_> =
            frame.columns().iter().map(|column| column.name().to_string()).collect();
        let texts = |column| -> PolarsResult<Vec<&str>> {
            Ok(Column::str(column)?.iter().map(Option::unwrap_or_default).collect())
        };
        let cells: PolarsResult<Vec<_>> = frame.columns().iter().map(texts).collect();
        let cells = cells.map_err(|error| error.to_string())?;
        let about = cells
            .last()
            .and_then(|cells| cells.iter().find(|cell| cell.contains("kind=")))
            .ok_or(&foreign)?;
        let held: BTreeMap<_, _> =
            about.split(';').filter_map(|pair| pair.split_once('=')).collect();

        let asked = spec.request();
        let keys = ["kind"].into_iter().chain(asked.keys().copied()).chain(held.keys().copied());
        for key in keys.filter(|key| !key.starts_with(FOUND)) {
            let (held, asked) = (
                held.get(key).map(|value| value.to_string()),
                asked.get(key).map(|values| joined(values)),
            );
            if held != asked {
                let [held, asked] = [held, asked].map(|value| {
                    value.map_or(format!("no `{key}`"), |value| format!("`{key}` = {value}"))
                });
                return Err(format!(
                    "{file} holds the numbers for {held}, but the figure now has {asked}; that needs the trials' tables"
                ));
            }
        }

        let key_count = header.len().checked_sub(N + 2).ok_or(&foreign)?;
        if !header[key_count + 1..]
            .iter()
            .zip(fields)
            .all(|(name, field)| name.trim_end_matches('_') == field)
        {
            return Err(foreign);
        }
        let mut sheet = Self::new(header[..key_count].to_vec());
        for (name, values) in
            held.iter().filter_map(|(key, values)| Some((key.strip_prefix(FOUND)?, values)))
        {
            sheet.record(name, separated(values));
        }
        for index in 0..frame.height() {
            let row: Vec<_> = cells.iter().map(|column| column[index]).collect();
            let numbers = &row[key_count + 1..][..N];
            if let Some(bad) =
                numbers.iter().find(|cell| !cell.is_empty() && cell.parse::<f64>().is_err())
            {
                return Err(format!("{file}, line {}: `{bad}` is not a number", index + 2));
            }
            let keys: Vec<_> = row[..key_count].iter().map(|key| key.to_string()).collect();
            sheet.push(&keys, row[key_count], std::array::from_fn(|field| number(numbers[field])));
        }
        Ok(sheet)
    }

    pub fn index(&self, key_count: usize) -> Index<'_, N> {
        let mut groups = HashMap::<_, Vec<_>>::new();
        for run in self.rows.chunk_by(|a, b| a.keys[..key_count] == b.keys[..key_count]) {
            groups.entry(run[0].keys[..key_count].to_vec()).or_default().extend(run);
        }
        Index(groups)
    }

    /// Checks that the rows have so many keys, as they do unless the CSV was edited.
    pub fn expect_keys(&self, count: usize) -> Result<(), String> {
        let message = || {
            format!(
                "the figure's CSV has {} columns before `quantity`, not {count}",
                self.keys.len()
            )
        };
        (self.keys.len() == count).then_some(()).ok_or_else(message)
    }

    /// The distinct values of some of the keys, as they first appear. More than `most` cannot be drawn.
    pub fn distinct(
        &self,
        keys: std::ops::Range<usize>,
        most: usize,
        what: &str,
    ) -> Result<Vec<&[String]>, String> {
        let mut seen = Vec::new();
        for cells in self.rows.iter().map(|row| &row.keys[keys.clone()]) {
            if seen.last() != Some(&cells) && !seen.contains(&cells) {
                seen.push(cells);
            }
            if seen.len() > most {
                return Err(format!(
                    "the figure would have more than {most} {what}; narrow it with `where`"
                ));
            }
        }
        Ok(seen)
    }
}
