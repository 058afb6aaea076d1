//! A table of text with a header, such as an index of graph files.

use crate::cells::has_decimal_comma;
use crate::error::{Problem, ReadError};
use crate::sample::Cells;
use crate::source;
use crate::spreadsheet::spreadsheet_plain;
use crate::table::Table;
use std::path::Path;

/// The header, which has a cell `heading` in any letter case, and then each row, under the rules for
/// delimited text. Decimal commas become points.
pub fn read_records(path: &Path, heading: &str) -> Result<Vec<Vec<String>>, ReadError> {
    let (bytes, name) = source::load(path)?;
    source::unpacked(&bytes, &name, |bytes| {
        let is_header = |row: &Cells| row.iter().any(|cell| cell.eq_ignore_ascii_case(heading));
        let table = Table::new(source::text_of(bytes)?, None, is_header)?;
        if !is_header(table.headings()) {
            return Err(Problem::new(format!("it needs a header with a column `{heading}`")));
        }
        let plain = |cell: &str, line: &str| match has_decimal_comma(cell) {
            true => table.decimal.number(cell, "value", line).map(|number| number.to_string()),
            false => Ok(spreadsheet_plain(cell).into_owned()),
        };
        let mut records =
            vec![Vec::from_iter(table.headings().iter().map(|cell| cell.to_string()))];
        let mut rows = table.rows();
        while rows.advance()? {
            if rows.cells.len() > records[0].len() {
                return Err(Problem::at(rows.line, "this row has more cells than the header"));
            }
            records.push(
                rows.cells.iter().map(|cell| plain(cell, rows.line)).collect::<Result<_, _>>()?,
            );
        }
        Ok(records)
    })
}
