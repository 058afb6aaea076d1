//! The entries of a square matrix as edges.

use crate::error::{Parsed, Problem, shown};
use crate::limits::check_size;
use crate::listing::Listing;
use crate::names::Names;
use crate::options::ReadOptions;
use graph::EdgeList;
use graph::random::even_sample;

/// The value of `--weight` that confirms a matrix's entries as similarities.
const ENTRIES: &str = "entries";
pub(crate) const MATRIX_OR_EDGES: &str =
    "this may be a dense matrix or a list of edges: pass --format matrix or --format edges";
/// The triangle inequality is tried on every triple of up to this many vertices.
const SAMPLED_VERTICES: usize = 48;

/// An entry of 0 is no edge, so an entry above the diagonal needs none below it.
pub(crate) fn listing(
    names: Names,
    entries: impl Iterator<Item = (usize, usize, f64)>,
    options: &ReadOptions,
) -> Parsed<Listing> {
    let (n, mut edges) = (names.len(), EdgeList::default());
    for (row, column, value) in entries.filter(|entry| entry.2 != 0.0) {
        if row.max(column) >= n {
            return Err(Problem::new(format!(
                "the entry ({row}, {column}) lies outside a {n} × {n} matrix"
            )));
        } else if !(value > 0.0 && value.is_finite()) {
            let [u, v] = [row, column].map(|vertex| shown(&names.get(vertex)));
            return Err(Problem::new(format!(
                "the entry for {u} and {v} is {value}, but a weight is finite and not negative"
            )));
        }
        edges.push(row as u32, column as u32, value);
    }
    let listing = Listing::new(names, vec![edges], Some("the entries".to_owned()));
    check_weights(&listing, options).map(|()| listing)
}

/// As [`listing`], for a sparse matrix whose repeated entries add up, as SciPy's do.
pub(crate) fn sparse_listing(
    n: usize,
    entries: impl ExactSizeIterator<Item = (usize, usize, f64)> + Clone,
    options: &ReadOptions,
) -> Parsed<Listing> {
    check_size(n as u64, entries.len() as u64).map_err(Problem::new)?;
    if entries.clone().is_sorted_by(|a, b| (a.0, a.1) < (b.0, b.1)) {
        return listing(Names::numbered(n), entries, options);
    }
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|&(row, column, _)| (row, column));
    let places = entries.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    let sums = places.map(|same| (same[0].0, same[0].1, same.iter().map(|entry| entry.2).sum()));
    listing(Names::numbered(n), sums, options)
}

pub(crate) fn expect_square(rows: u64, columns: u64) -> Result<(), String> {
    if rows == columns {
        return Ok(());
    }
    Err(format!("the matrix is {rows} × {columns}, and a graph's must be square"))
}

/// Refuses distances, unless `--weight` says what to do with the entries.
pub(crate) fn check_weights(listing: &Listing, options: &ReadOptions) -> Parsed<()> {
    match options.weight.as_deref() {
        None if are_distances(listing) => Err(Problem::new(
            "the entries may be distances, since the diagonal is 0 and they obey the triangle \
             inequality, but a weight is a similarity: convert them, or pass --weight entries if \
             larger means more alike",
        )),
        Some(other) if other != ENTRIES && !options.drops_weights() => Err(Problem::new(format!(
            "here --weight takes {ENTRIES} or none, not {}",
            shown(other)
        ))),
        _ => Ok(()),
    }
}

/// The test is on the square roots, so that squared and cosine distances pass it too.
fn are_distances(listing: &Listing) -> bool {
    /// Room for entries that were rounded for printing.
    const SLACK: f64 = 1.02;
    let n = listing.names.len();
    // Three weights often make a triangle by chance, and distances fill half a matrix at least.
    if n < 4 || listing.record_count() < n * (n - 1) / 4 {
        return false;
    }
    let sample = even_sample(n, SAMPLED_VERTICES, "distances");
    let (size, mut places) = (sample.len(), vec![None; n]);
    sample.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = Some(place));
    let mut roots = vec![vec![0.0f64; size]; size];
    for (u, v, weight) in listing.edges.iter().flat_map(EdgeList::iter) {
        if u == v && weight > 0.0 {
            return false;
        } else if let (Some(i), Some(j)) = (places[u as usize], places[v as usize]) {
            (roots[i][j], roots[j][i]) = (weight.sqrt(), weight.sqrt());
        }
    }
    let mut positive = roots.iter().flatten().filter(|&&root| root > 0.0);
    let varies = positive.next().is_some_and(|first| positive.any(|root| root != first));
    let obeys = |a: &[f64], j: usize| (0..size).all(|k| a[j] <= SLACK * (a[k] + roots[j][k]));
    varies && roots.iter().all(|row| (0..size).all(|j| obeys(row, j)))
}

/// Whether a square of numbers has the look of a graph's matrix: symmetric, or with nothing on the
/// diagonal and nothing negative.
pub(crate) fn is_graph_like(n: usize, values: &[f64]) -> bool {
    let entry = |i: usize, j: usize| values[i * n + j];
    // Single precision and six printed digits are both within this.
    let close = |a: f64, b: f64| (a - b).abs() <= 1e-5 * a.abs();
    let symmetric = || (0..n).all(|i| (0..i).all(|j| close(entry(i, j), entry(j, i))));
    let hollow = || (0..n).all(|i| entry(i, i) == 0.0) && values.iter().all(|&x| x >= 0.0);
    symmetric() || hollow()
}

/// The entries of a dense matrix that is stored row by row.
pub(crate) fn dense_entries(n: usize, values: &[f64]) -> impl Iterator<Item = (usize, usize, f64)> {
    values.iter().enumerate().map(move |(i, &value)| (i / n, i % n, value))
}
