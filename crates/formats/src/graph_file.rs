//! Reading a graph in any format.

use crate::error::{Parsed, Problem, ReadError};
use crate::format::Format;
use crate::listing::{GraphFile, Listing, assemble};
use crate::names::Names;
use crate::numpy::{self, Array, Stored};
use crate::options::ReadOptions;
use crate::{
    adjacency, arff, dense, edge_list, gml, graphml, matrix, matrix_market, metis, pajek, source,
};
use std::path::Path;

/// The options for a format that has one place for each thing.
const BASIC_OPTIONS: &str = "format weight duplicates";

/// Reads the graph at `path`, which may be gzipped; `-` is standard input.
pub fn read_graph(path: &Path, options: &ReadOptions) -> Result<GraphFile, ReadError> {
    let (bytes, name) = source::load(path)?;
    let listed = source::unpacked(&bytes, &name, |bytes| list(bytes, &name, options))?;
    // Assembly needs the most memory, and no longer the text.
    drop(bytes);
    assemble(listed, options).map_err(|problem| problem.locate(&name, &[]))
}

/// [`read_graph`] on a file's bytes. `file_name` is for messages and for its extension.
///
/// ```
/// let text = b"Source;Target;Weight\nann;bo;0,5\n";
/// let file = formats::parse_graph(text, "friends.csv", &Default::default())?;
/// assert_eq!((&*file.names.get(1), file.graph.volume()), ("bo", 1.0));
/// # Ok::<(), formats::ReadError>(())
/// ```
pub fn parse_graph(
    bytes: &[u8],
    file_name: &str,
    options: &ReadOptions,
) -> Result<GraphFile, ReadError> {
    source::unpacked(bytes, file_name, |bytes| assemble(list(bytes, file_name, options)?, options))
}

/// The graph of an `n × n` matrix with `values[i]` at `(rows[i], columns[i])`, under the rule for
/// files. Entries at the same place add up, as in SciPy. The options `weight` and `duplicates` apply.
pub fn graph_from_entries(
    n: usize,
    rows: &[usize],
    columns: &[usize],
    values: &[f64],
    options: &ReadOptions,
) -> Result<GraphFile, ReadError> {
    let read = || {
        options.allow("weight duplicates", "a matrix")?;
        if rows.len() != values.len() || columns.len() != values.len() {
            return Err(Problem::new("each entry needs a row, a column and a value"));
        }
        let entries = (0..values.len()).map(|i| (rows[i], columns[i], values[i]));
        assemble((Format::Matrix, matrix::sparse_listing(n, entries, options)?), options)
    };
    read().map_err(|problem| problem.locate("the matrix", &[]))
}

fn list(bytes: &[u8], file_name: &str, options: &ReadOptions) -> Parsed<(Format, Listing)> {
    match numpy::parse(bytes)? {
        None => list_text(source::text_of(bytes)?, file_name, options),
        Some(Stored::Dense(array)) => list_array(array, options),
        Some(Stored::Sparse(n, entries)) => {
            allow_for_array(options)?;
            Ok((Format::Matrix, matrix::sparse_listing(n, entries.iter().copied(), options)?))
        }
    }
}

fn allow_for_array(options: &ReadOptions) -> Parsed<()> {
    if let Some(other) = options.format.filter(|&stated| stated != Format::Matrix) {
        return Err(Problem::new(format!(
            "--format says {other}, but this NumPy file is a matrix"
        )));
    }
    options.allow(BASIC_OPTIONS, "a binary matrix")
}

/// A square array is a matrix, and any other has an edge in each row.
fn list_array(mut array: Array, options: &ReadOptions) -> Parsed<(Format, Listing)> {
    let n = array.rows;
    if options.format == Some(Format::Matrix) {
        matrix::expect_square(n as u64, array.columns as u64).map_err(Problem::new)?;
    }
    if n == array.columns && options.format != Some(Format::EdgeList) {
        // Two or three edges make a square too.
        if n <= 3 && options.format.is_none() && !matrix::is_graph_like(n, &array.values) {
            return Err(Problem::new(matrix::MATRIX_OR_EDGES));
        }
        allow_for_array(options)?;
        array.even_out_rounding();
        let entries = matrix::dense_entries(n, &array.values);
        return Ok((Format::Matrix, matrix::listing(Names::numbered(n), entries, options)?));
    }
    options.allow("format columns weight duplicates two-mode", "an array")?;
    let (text, options) = (array.to_text(), ReadOptions { header: Some(false), ..options.clone() });
    let listing =
        parse_as(Format::EdgeList, &text, &options).map_err(|problem| problem.pin(&text))?;
    Ok((Format::EdgeList, listing))
}

fn list_text(text: &str, file_name: &str, options: &ReadOptions) -> Parsed<(Format, Listing)> {
    let parse = |format| Ok((format, parse_as(format, text, options)?));
    if let Some(format) = options.format {
        return parse(format);
    } else if let Some(format) = Format::announced(text)? {
        return parse(format);
    } else if arff::is_announced(text) {
        return Err(Problem::new("an ARFF file holds points: pass --points"));
    } else if let Some(format) = Format::of_file_name(file_name)? {
        return parse(format).map_err(|problem: Problem| match format {
            Format::EdgeList => problem,
            _ => problem.advise(&format!(" (the extension says {format}; --format overrides it)")),
        });
    }
    // METIS announces nothing, but its counts and its symmetry do not hold by chance.
    if options.header.is_none()
        && metis::is_plausible(text)
        && let Ok(listing) = metis::parse(text)
    {
        return allow_basic(Format::Metis, options).map(|()| (Format::Metis, listing));
    }
    adjacency::refuse_unannounced_lgl(text)?;
    let table = edge_list::find_table(text, options)?;
    if options.columns.is_none()
        && let Some(listing) = dense::parse(&table, false, options)?
    {
        return Ok((Format::Matrix, listing));
    }
    Ok((Format::EdgeList, edge_list::parse(text, &table, options)?))
}

fn allow_basic(format: Format, options: &ReadOptions) -> Parsed<()> {
    if options.weight.is_some() && !options.drops_weights() {
        return Err(Problem::new(format!("for {format} files --weight takes only none")));
    }
    options.allow(BASIC_OPTIONS, &format!("{format} files"))
}

fn parse_as(format: Format, text: &str, options: &ReadOptions) -> Parsed<Listing> {
    let basic = || allow_basic(format, options);
    let attributed =
        || options.allow("format weight duplicates labels", &format!("{format} files"));
    match format {
        Format::EdgeList => edge_list::parse(text, &edge_list::find_table(text, options)?, options),
        Format::Matrix => dense::parse(&edge_list::find_table(text, options)?, true, options)?
            .ok_or_else(|| {
                Problem::new(
                    "a graph's matrix must be square, with at most a row and a column of names",
                )
            }),
        Format::MatrixMarket => {
            options.allow(BASIC_OPTIONS, "Matrix Market files")?;
            matrix_market::parse(text, options)
        }
        Format::AdjacencyList => basic().and_then(|()| adjacency::parse_lists(text)),
        Format::Lgl => basic().and_then(|()| adjacency::parse_lgl(text)),
        Format::Metis => basic().and_then(|()| metis::parse(text)),
        Format::Pajek => basic().and_then(|()| pajek::parse(text)),
        Format::Gml => attributed().and_then(|()| gml::parse(text, options)),
        Format::GraphMl => attributed().and_then(|()| graphml::parse(text, options)),
    }
}
