//! The one table type: a polars frame, with the meaning of each column.

use experiment::Failure;
use formats::spreadsheet_safe;
use polars_core::prelude::{
    self as polars, AnyValue, CompatLevel, DataFrame, IntoColumn, PolarsResult, SchemaExt,
    StringChunked,
};
use polars_io::prelude::{CsvReadOptions, CsvWriter, SerReader, SerWriter};
use polars_parquet::write as parquet;
use std::io::Write;
use theory::{Cell, Column, Kind};

#[derive(Clone, Debug)]
pub struct Table {
    pub columns: Vec<Column>,
    /// Its columns are Boolean, Int64, Float64 or String.
    pub frame: DataFrame,
}

enum Values {
    Flags(Vec<Option<bool>>),
    Integers(Vec<Option<i64>>),
    Numbers(Vec<Option<f64>>),
    /// The text of all cells, and where each ends.
    Texts(String, Vec<Option<usize>>),
}

/// A table while it is filled row by row.
pub struct Rows {
    columns: Vec<Column>,
    values: Vec<Values>,
    count: usize,
}

impl Rows {
    pub fn new(columns: Vec<Column>) -> Self {
        let empty = |column: &Column| match column.kind {
            Kind::Flag => Values::Flags(Vec::new()),
            Kind::Integer => Values::Integers(Vec::new()),
            Kind::Number => Values::Numbers(Vec::new()),
            Kind::Text => Values::Texts(String::new(), Vec::new()),
        };
        Self { values: columns.iter().map(empty).collect(), columns, count: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Takes a cell for each column.
    pub fn push(&mut self, row: impl IntoIterator<Item = impl std::borrow::Borrow<Cell>>) {
        for (values, cell) in self.values.iter_mut().zip(row) {
            let cell = cell.borrow();
            match values {
                Values::Flags(flags) => flags.push(cell.number().map(|number| number != 0.0)),
                Values::Integers(integers) => integers.push(cell.number().map(|it| it as i64)),
                Values::Numbers(numbers) => numbers.push(cell.number()),
                Values::Texts(all, ends) => ends.push(cell.text().map(|text| {
                    all.push_str(text);
                    all.len()
                })),
            }
        }
        self.count += 1;
    }

    /// The rows so far, which are taken out.
    pub fn take(&mut self) -> Table {
        let Self { columns, values, count } =
            std::mem::replace(self, Self::new(self.columns.clone()));
        let series = |(column, values): (&Column, Values)| {
            let name = column.name.as_str().into();
            match values {
                Values::Flags(flags) => polars::Column::new(name, flags),
                Values::Integers(integers) => polars::Column::new(name, integers),
                Values::Numbers(numbers) => polars::Column::new(name, numbers),
                Values::Texts(all, ends) => {
                    let mut start = 0;
                    let text = |end: Option<usize>| {
                        end.map(|end| &all[std::mem::replace(&mut start, end)..end])
                    };
                    polars::Column::new(name, ends.into_iter().map(text).collect::<Vec<_>>())
                }
            }
        };
        let frame = DataFrame::new(count, columns.iter().zip(values).map(series).collect());
        Table { frame: frame.expect("full rows under distinct names"), columns }
    }
}

impl Table {
    /// Every cell as text.
    pub fn read_csv(bytes: Vec<u8>) -> PolarsResult<Self> {
        let as_text = CsvReadOptions::default().with_infer_schema_length(Some(0));
        let frame = as_text.into_reader_with_file_handle(std::io::Cursor::new(bytes)).finish()?;
        let frame = map_text(&frame, formats::spreadsheet_plain)?;
        let columns = frame.columns().iter().map(|it| Column::text(it.name().as_str())).collect();
        Ok(Self { columns, frame })
    }

    pub fn len(&self) -> usize {
        self.frame.height()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell {
        match self.frame.columns()[column].get(row) {
            Ok(AnyValue::Boolean(flag)) => flag.into(),
            Ok(AnyValue::Int64(integer)) => Cell::Integer(integer),
            Ok(AnyValue::Float64(number)) => number.into(),
            Ok(other) => other.get_str().into(),
            Err(_) => Cell::Null,
        }
    }

    /// The cells of a column of text, which are empty where they are null.
    pub fn texts(&self, name: &str) -> Option<Vec<&str>> {
        Some(
            self.frame
                .column(name)
                .ok()?
                .str()
                .ok()?
                .iter()
                .map(Option::unwrap_or_default)
                .collect(),
        )
    }

    /// The named columns, in the order of the names.
    pub fn select(&self, names: &[String]) -> PolarsResult<Self> {
        let own = |name: &String| self.columns.iter().find(|column| column.name == *name).cloned();
        Ok(Self {
            frame: self.frame.select(names)?,
            columns: names.iter().filter_map(own).collect(),
        })
    }

    /// Text that a spreadsheet would take for a formula is marked as text.
    pub fn write_csv(&self, out: &mut dyn Write, has_header: bool) -> Result<(), Failure> {
        let mut frame = map_text(&self.frame, spreadsheet_safe)?;
        Ok(CsvWriter::new(out).include_header(has_header).finish(&mut frame)?)
    }
}

/// With `change` applied to each name and each cell of text. Columns that it leaves alone are shared.
fn map_text(
    frame: &DataFrame,
    change: fn(&str) -> std::borrow::Cow<str>,
) -> PolarsResult<DataFrame> {
    let changed = |column: &polars::Column| {
        let is_changed =
            |texts: &&StringChunked| texts.iter().flatten().any(|text| change(text) != text);
        let cells = column
            .str()
            .ok()
            .filter(is_changed)
            .map(|texts| texts.apply_values(change).into_column());
        cells.unwrap_or_else(|| column.clone()).with_name(change(column.name()).as_ref().into())
    };
    use polars::ChunkApply;
    DataFrame::new(frame.height(), frame.columns().iter().map(changed).collect())
}

/// Writes a table piece by piece as CSV, and as Parquet if asked to.
pub struct TableWriter<'a> {
    csv: &'a mut dyn Write,
    parquet: Option<parquet::FileWriter<&'a mut dyn Write>>,
    has_begun: bool,
}

impl<'a> TableWriter<'a> {
    pub fn new(
        columns: &[Column],
        csv: &'a mut dyn Write,
        parquet: Option<&'a mut dyn Write>,
    ) -> Result<Self, Failure> {
        let schema =
            Rows::new(columns.to_vec()).take().frame.schema().to_arrow(CompatLevel::newest());
        let options = parquet::WriteOptions {
            statistics: parquet::StatisticsOptions::empty(),
            version: parquet::Version::V1,
            compression: parquet::CompressionOptions::Snappy,
            data_page_size: None,
        };
        let parquet = parquet.map(|file| parquet::FileWriter::try_new(file, schema, options));
        Ok(Self { csv, parquet: parquet.transpose()?, has_begun: false })
    }

    pub fn write(&mut self, table: &Table) -> Result<(), Failure> {
        table.write_csv(self.csv, !std::mem::replace(&mut self.has_begun, true))?;
        let Some(writer) = &mut self.parquet else { return Ok(()) };
        for chunk in table.frame.iter_chunks(CompatLevel::newest(), false) {
            let encodings = vec![vec![parquet::Encoding::Plain]; table.columns.len()].into();
            let (rows, fields) = (chunk.len() as u64, writer.parquet_schema().fields().to_vec());
            writer
                .write(rows, parquet::row_group_iter(chunk, encodings, fields, writer.options()))?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Failure> {
        Ok(self.parquet.map(|mut writer| writer.end(None)).transpose().map(drop)?)
    }
}
