//! Rows of cells on their way into a polars frame.

use crate::cell::{Cell, Column, Kind};
use polars::prelude::{Column as Series, CsvWriter, DataFrame, PolarsResult, SerWriter};

#[derive(Clone)]
enum Values {
    Flags(Vec<Option<bool>>),
    Integers(Vec<Option<i64>>),
    Numbers(Vec<Option<f64>>),
    Texts(Vec<Option<String>>),
}

#[derive(Clone)]
pub struct Sheet {
    pub columns: Vec<Column>,
    values: Vec<Values>,
    len: usize,
}

impl Sheet {
    pub fn new(columns: Vec<Column>) -> Self {
        let empty = |column: &Column| match column.kind {
            Kind::Flag => Values::Flags(Vec::new()),
            Kind::Integer => Values::Integers(Vec::new()),
            Kind::Number => Values::Numbers(Vec::new()),
            Kind::Text => Values::Texts(Vec::new()),
        };
        Self { values: columns.iter().map(empty).collect(), columns, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Takes a cell for each column.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        for (values, cell) in self.values.iter_mut().zip(row) {
            match values {
                Values::Flags(flags) => flags.push(cell.number().map(|number| number != 0.0)),
                Values::Integers(integers) => {
                    integers.push(cell.number().map(|number| number as i64))
                }
                Values::Numbers(numbers) => numbers.push(cell.number()),
                Values::Texts(texts) => {
                    texts.push(if let Cell::Text(text) = cell { Some(text) } else { None })
                }
            }
        }
        self.len += 1;
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell {
        match &self.values[column] {
            Values::Flags(flags) => flags[row].into(),
            Values::Integers(integers) => integers[row].map_or(Cell::Null, Cell::Integer),
            Values::Numbers(numbers) => numbers[row].into(),
            Values::Texts(texts) => texts[row].clone().into(),
        }
    }

    pub fn into_frame(self) -> PolarsResult<DataFrame> {
        let column = |(Column { name, .. }, values): (Column, Values)| match values {
            Values::Flags(flags) => Series::new(name.into(), flags),
            Values::Integers(integers) => Series::new(name.into(), integers),
            Values::Numbers(numbers) => Series::new(name.into(), numbers),
            Values::Texts(texts) => Series::new(name.into(), texts),
        };
        DataFrame::new(self.len, self.columns.into_iter().zip(self.values).map(column).collect())
    }

    pub fn write_csv(&self, file: &mut std::fs::File) -> PolarsResult<()> {
        CsvWriter::new(file).finish(&mut self.clone().into_frame()?)
    }
}
