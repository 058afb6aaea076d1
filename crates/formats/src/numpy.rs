//! NumPy's `.npy` and `.npz` files, and SciPy's sparse matrices in the latter.

use crate::error::{Parsed, Problem, shown};
use crate::matrix::expect_square;
use crate::source::{NPY, ZIP, inflate, text_of};
use npyz::{DType, NpyFile, Order, TypeChar};
use rawzip::{CompressionMethod, ZipArchive};
use rayon::prelude::*;
use std::fmt::{Debug, Display, Write};

pub(crate) enum Stored {
    Dense(Array),
    /// The size, and each entry's row, column and value.
    Sparse(usize, Vec<(usize, usize, f64)>),
}

/// A vector is one column.
pub(crate) struct Array {
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub values: Vec<f64>,
    /// The same as integers, if a float cannot hold them all. They may be ids.
    exact: Option<Vec<i128>>,
    is_single_precision: bool,
}

impl Array {
    /// A line for each row, so that the rules for delimited text apply to arrays too.
    pub fn to_text(&self) -> String {
        // `Debug` is short for every magnitude, and reads back exactly.
        fn lines(values: &[impl Debug + Sync], columns: usize) -> String {
            let add_line = |mut text: String, row: &[_]| {
                row.iter().for_each(|value| _ = write!(text, "{value:?} "));
                text + "\n"
            };
            values.par_chunks(columns).fold(String::new, add_line).collect()
        }
        match &self.exact {
            Some(integers) => lines(integers, self.columns),
            None => lines(&self.values, self.columns),
        }
    }

    /// Makes mirrored entries equal where single precision leaves them apart in the last digit.
    pub fn even_out_rounding(&mut self) {
        const ROUNDING: f64 = 8.0 * f32::EPSILON as f64;
        let n = if self.is_single_precision { self.rows } else { 0 };
        for (below, above) in (0..n).flat_map(|i| (0..i).map(move |j| (i * n + j, j * n + i))) {
            if (self.values[below] - self.values[above]).abs() <= ROUNDING * self.values[above] {
                self.values[below] = self.values[above];
            }
        }
    }
}

/// What `bytes` hold, if they are one of NumPy's files.
pub(crate) fn parse(bytes: &[u8]) -> Parsed<Option<Stored>> {
    if bytes.starts_with(NPY) {
        array(bytes).map(|array| Some(Stored::Dense(array)))
    } else if bytes.starts_with(ZIP) {
        archive(bytes).map(Some)
    } else {
        Ok(None)
    }
}

fn damaged(error: impl Display) -> Problem {
    Problem::new(format!(
        "the NumPy or zip file is truncated or damaged: {}",
        shown(&error.to_string())
    ))
}

/// The library trusts a header's length, nesting and sizes, so they are bounded first.
fn open(bytes: &[u8]) -> Parsed<NpyFile<&[u8]>> {
    /// A plain array's header has a brace and a tuple, and is about a hundred bytes long.
    const MAX_BRACKETS: usize = 4;
    let length = match *bytes.get(NPY.len()..).unwrap_or_default() {
        [1, _, low, high, ..] | [2 | 3, _, low, high, 0, 0, ..] => u16::from_le_bytes([low, high]),
        _ => return Err(damaged("bad header")),
    };
    let start = if bytes[NPY.len()] == 1 { 10 } else { 12 };
    let header =
        bytes.get(start..start + usize::from(length)).ok_or_else(|| damaged("short header"))?;
    if header.iter().filter(|byte| b"([{".contains(byte)).count() > MAX_BRACKETS {
        return Err(not_numbers());
    }
    NpyFile::new(bytes).map_err(damaged)
}

fn not_numbers() -> Problem {
    Problem::new(
        "the array must hold real numbers: convert it with astype(float), or save it as CSV",
    )
}

fn array(bytes: &[u8]) -> Parsed<Array> {
    let file = open(bytes)?;
    let (rows, columns) = match *file.shape() {
        [rows] => (rows as usize, 1),
        [rows, columns] => (rows as usize, columns as usize),
        ref shape => {
            return Err(Problem::new(format!(
                "the array has {} axes, not one or two",
                shape.len()
            )));
        }
    };
    if rows.checked_mul(columns).is_none_or(|count| count > bytes.len()) {
        return Err(damaged("too few values"));
    } else if rows.min(columns) == 0 {
        return Err(Problem::new("the array is empty"));
    }
    let (DType::Plain(kind), order) = (file.dtype(), file.order()) else {
        return Err(not_numbers());
    };
    macro_rules! widened {
        ($type:ty) => {
            file.into_vec::<$type>().map(|values| values.into_iter().map(|x| x as f64).collect())
        };
    }
    let mut exact = None;
    let values: std::io::Result<Vec<f64>> = match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 8) => file.into_vec(),
        (TypeChar::Float, 4) => widened!(f32),
        (TypeChar::Int, 8) => file.into_vec::<i64>().map(|all| rounded(&all, &mut exact)),
        (TypeChar::Int, 4) => widened!(i32),
        (TypeChar::Int, 2) => widened!(i16),
        (TypeChar::Int, 1) => widened!(i8),
        (TypeChar::Uint, 8) => file.into_vec::<u64>().map(|all| rounded(&all, &mut exact)),
        (TypeChar::Uint, 4) => widened!(u32),
        (TypeChar::Uint, 2) => widened!(u16),
        (TypeChar::Uint, 1) => widened!(u8),
        (TypeChar::Bool, _) => {
            file.into_vec::<bool>().map(|bits| bits.into_iter().map(f64::from).collect())
        }
        _ => return Err(not_numbers()),
    };
    let mut values = values.map_err(damaged)?;
    if order == Order::Fortran {
        values = by_rows(&values, columns);
        exact = exact.map(|integers| by_rows(&integers, columns));
    }
    let is_single_precision = (kind.type_char(), kind.size_field()) == (TypeChar::Float, 4);
    Ok(Array { rows, columns, values, exact, is_single_precision })
}

/// `integers` as floats. If that may change one, they are also kept in `exact`.
fn rounded<T: Copy + Into<i128>>(integers: &[T], exact: &mut Option<Vec<i128>>) -> Vec<f64> {
    let wide = || integers.iter().map(|&integer| Into::<i128>::into(integer));
    *exact = wide().any(|integer| integer.abs() >= 1 << 53).then(|| wide().collect());
    wide().map(|integer| integer as f64).collect()
}

/// From values that are stored column by column.
fn by_rows<T: Copy>(values: &[T], columns: usize) -> Vec<T> {
    let rows = values.len() / columns;
    (0..values.len()).map(|i| values[i % columns * rows + i / columns]).collect()
}

/// The name and the bytes of each array in an archive.
fn members(bytes: &[u8]) -> Parsed<Vec<(String, Vec<u8>)>> {
    /// SciPy writes at most seven. Without a bound, members that overlap could expand without end.
    const MAX_MEMBERS: usize = 16;
    let archive = ZipArchive::from_slice(bytes)
        .map_err(|error| damaged(error).advise("; an xlsx workbook must be saved as CSV"))?;
    let (mut entries, mut members) = (archive.entries(), Vec::new());
    while let Some(record) = entries.next_entry().map_err(damaged)? {
        let path = String::from_utf8_lossy(record.file_path().as_ref()).into_owned();
        let Some(name) = path.strip_suffix(".npy").filter(|_| members.len() < MAX_MEMBERS) else {
            return Err(Problem::new(
                "this is a zip archive or an xlsx workbook: unpack it, or save it as CSV",
            ));
        };
        let entry = archive.get_entry(record.wayfinder()).map_err(damaged)?;
        let data = entry.data();
        let unpacked = match record.compression_method() {
            CompressionMethod::STORE => inflate(entry.verifying_reader(data), data.len(), "zip"),
            _ => {
                let reader = entry.verifying_reader(flate2::bufread::DeflateDecoder::new(data));
                // One member, such as a run of ones, may pack far better than the whole.
                inflate(reader, bytes.len(), "zip")
            }
        };
        members.push((name.to_owned(), unpacked?));
    }
    Ok(members)
}

fn archive(bytes: &[u8]) -> Parsed<Stored> {
    let members = members(bytes)?;
    let member =
        |name: &str| members.iter().find(|member| member.0 == name).map(|member| &member.1[..]);
    let Some(layout) = member("format") else {
        return match &members[..] {
            [(_, only)] => array(only).map(Stored::Dense),
            _ => Err(Problem::new(format!(
                "the archive holds {} arrays: save one with numpy.save, or a sparse matrix with \
                 scipy.sparse.save_npz",
                members.len()
            ))),
        };
    };
    let numbers = |name: &str| {
        let bytes = member(name).ok_or_else(|| damaged(format!("no array {name}")))?;
        array(bytes).map(|array| array.values)
    };
    let indices = |name: &str| -> Parsed<Vec<usize>> {
        let index = |x: f64| (x >= 0.0 && x.fract() == 0.0).then_some(x as usize);
        numbers(name)?
            .into_iter()
            .map(index)
            .collect::<Option<_>>()
            .ok_or_else(|| damaged("bad index"))
    };
    let [n, columns] = indices("shape")?[..] else {
        return Err(Problem::new("the sparse array is no matrix"));
    };
    expect_square(n as u64, columns as u64).map_err(Problem::new)?;
    let layout = open(layout)?;
    let layout = match layout.dtype() {
        DType::Plain(kind) if kind.size_field() == 3 && layout.len() == 1 => {
            layout.into_vec::<String>().map_err(damaged)?.concat()
        }
        _ => String::new(),
    };
    // A matrix and its transpose give the same graph.
    let (rows, columns) = match &*layout {
        "csr" | "csc" => {
            let starts = indices("indptr")?;
            let columns = indices("indices")?;
            if starts.len() - 1 != n
                || starts[0] != 0
                || !starts.is_sorted()
                || starts[n] != columns.len()
            {
                return Err(damaged("bad row pointers"));
            }
            let row = |i: usize| std::iter::repeat_n(i, starts[i + 1] - starts[i]);
            ((0..n).flat_map(row).collect(), columns)
        }
        "coo" if member("coords").is_some() => {
            let mut rows = indices("coords")?;
            let columns = rows.split_off(rows.len() / 2);
            (rows, columns)
        }
        "coo" => (indices("row")?, indices("col")?),
        other => {
            let cause = format!(
                "SciPy's layout {} is not read: save the matrix after .tocsr()",
                shown(other)
            );
            return Err(Problem::new(cause));
        }
    };
    let values = numbers("data")?;
    if rows.len() != values.len() || columns.len() != values.len() {
        return Err(damaged("arrays of unequal length"));
    }
    Ok(Stored::Sparse(n, (0..values.len()).map(|i| (rows[i], columns[i], values[i])).collect()))
}

/// Runs `parse_text` on the text of a dense array, or on `bytes` as they are. It is told whether there
/// is a header, which an array never has.
pub(crate) fn with_table<T>(
    bytes: &[u8],
    header: Option<bool>,
    parse_text: impl FnOnce(&str, Option<bool>) -> Parsed<T>,
) -> Parsed<T> {
    match parse(bytes)? {
        None => parse_text(text_of(bytes)?, header),
        Some(Stored::Sparse(..)) => Err(Problem::new(
            "a sparse matrix is read only as a graph: save the dense array with numpy.save",
        )),
        Some(Stored::Dense(_)) if header == Some(true) => {
            Err(Problem::new("an array has no header"))
        }
        Some(Stored::Dense(array)) => {
            let text = array.to_text();
            parse_text(&text, Some(false)).map_err(|problem| problem.pin(&text))
        }
    }
}
