//! Reading a graph in any format.

use crate::error::{Parsed, Problem, ReadError, counted, shown};
use crate::options::ReadOptions;
use crate::{Format, MAX_EDGES, MAX_UNLISTED_VERTICES, MAX_VERTICES, Names};
use crate::{edge_list, gml, graphml, matrix_market, metis, source};
use graph::{Duplicates, EdgeList, Graph, GraphError, Partition, Tidied, memory};
use std::path::Path;

/// A graph as a file gave it.
#[derive(Clone, Debug)]
pub struct GraphFile {
    /// Isolated vertices included.
    pub graph: Graph,
    pub names: Names,
    /// From [`ReadOptions::labels`].
    pub truth: Option<Partition>,
    pub format: Format,
    pub tidied: Tidied,
    summary: String,
}

impl GraphFile {
    /// One line on what was read, merged and dropped. It does not name the file.
    pub fn summary(&self) -> String {
        self.summary.clone()
    }
}

/// What a parser found, before repeats are merged.
pub(crate) struct Listing {
    pub names: Names,
    pub edges: Vec<EdgeList>,
    pub truth: Option<Partition>,
    /// Where the weights stood.
    pub weights: Option<String>,
    pub notes: Vec<String>,
}

impl Listing {
    pub fn new(names: Names, edges: Vec<EdgeList>, weights: Option<String>) -> Self {
        Self { names, edges, truth: None, weights, notes: Vec::new() }
    }

    pub fn record_count(&self) -> usize {
        self.edges.iter().map(EdgeList::len).sum()
    }
}

/// Reads the graph at `path`, which may be gzipped; `-` is standard input.
pub fn read_graph(path: &Path, options: &ReadOptions) -> Result<GraphFile, ReadError> {
    let (bytes, name) = source::load(path)?;
    let listed = list_bytes(&bytes, &name, options)?;
    // Assembly needs the most memory, and no longer the text.
    drop(bytes);
    assemble(listed, options.duplicates.unwrap_or_default())
        .map_err(|problem| problem.locate(&name, &[]))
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
    let listed = list_bytes(bytes, file_name, options)?;
    assemble(listed, options.duplicates.unwrap_or_default())
        .map_err(|problem| problem.locate(file_name, &[]))
}

fn list_bytes(
    bytes: &[u8],
    file_name: &str,
    options: &ReadOptions,
) -> Result<(Format, Listing), ReadError> {
    source::with_text(bytes, file_name, |text| {
        let (format, listing) = list(text, file_name, options)?;
        if options.labels.is_some() && listing.truth.is_none() {
            let cause = format!("--labels needs vertex attributes, and {format} files have none");
            return Err(Problem::new(cause));
        }
        Ok((format, listing))
    })
}

fn list(text: &str, file_name: &str, options: &ReadOptions) -> Parsed<(Format, Listing)> {
    let attribute = options.labels.as_deref();
    let parse = |format| {
        let listing = match format {
            Format::EdgeList => edge_list::parse(text),
            Format::MatrixMarket => matrix_market::parse(text),
            Format::Metis => metis::parse(text),
            Format::Gml => gml::parse(text, attribute),
            Format::GraphMl => graphml::parse(text, attribute),
        };
        Ok((format, listing?))
    };
    if let Some(format) = options.format {
        return parse(format);
    } else if let Some(format) = Format::announced(text)? {
        return parse(format);
    }
    match Format::of_file_name(file_name) {
        Some(Format::EdgeList) => parse(Format::EdgeList),
        Some(format) => parse(format).map_err(|problem: Problem| {
            problem.advise(&format!(" (the extension says {format}; --format overrides it)"))
        }),
        // METIS announces nothing, but its counts and its symmetry do not hold by chance.
        None if metis::is_plausible(text) => {
            parse(Format::Metis).or_else(|_| parse(Format::EdgeList))
        }
        None => parse(Format::EdgeList),
    }
}

fn assemble((format, listing): (Format, Listing), duplicates: Duplicates) -> Parsed<GraphFile> {
    let records = listing.record_count();
    let Listing { names, edges, truth, weights, mut notes } = listing;
    check_size(names.len() as u64, records as u64).map_err(Problem::new)?;
    let assembled = Graph::assemble(names.len(), edges, duplicates);
    let (graph, tidied) = assembled.map_err(|error| match error {
        GraphError::WeightsDisagree { u, v, first, second } => Problem::new(format!(
            "the pair {} – {} is listed with the weights {first} and {second}: \
             choose --duplicates max|sum|mean",
            shown(&names.get(u)),
            shown(&names.get(v)),
        )),
        other => Problem::new(other.to_string()),
    })?;
    let merged = match duplicates {
        Duplicates::MustAgree => "merged",
        Duplicates::Max => "merged by max",
        Duplicates::Sum => "merged by sum",
        Duplicates::Mean => "merged by mean",
    };
    let changes = [
        (tidied.repeats, "repeated or reversed edge", merged),
        (tidied.self_loops, "self-loop", "dropped"),
        (tidied.zero_weights, "zero-weight edge", "dropped"),
    ];
    for (count, what, done) in changes.into_iter().filter(|change| change.0 > 0) {
        notes.push(format!("{} {done}", counted(count, what)));
    }
    let read = format!(
        "{format}, {}, {}, {}",
        counted(graph.vertex_count(), "vertex"),
        counted(graph.edge_count(), "edge"),
        weights.map_or("no weights".to_owned(), |place| format!("weights from {place}")),
    );
    notes.insert(0, read);
    Ok(GraphFile { graph, names, truth, format, tidied, summary: notes.join("; ") })
}

/// Refuses a graph beyond the limits or the memory.
pub(crate) fn check_size(vertices: u64, edges: u64) -> Result<(), String> {
    let fault = if vertices > MAX_VERTICES as u64 || edges > MAX_EDGES {
        format!("exceed the limit of {MAX_VERTICES} vertices and {MAX_EDGES} edges")
    } else if vertices > 2 * edges + MAX_UNLISTED_VERTICES {
        format!("exceed the limit of {MAX_UNLISTED_VERTICES} vertices without an edge")
    } else if !memory::fits(memory::to_assemble(vertices, edges)) {
        let (needed, free) =
            (memory::to_assemble(vertices, edges) >> 20, memory::available() >> 20);
        format!("need {needed} MiB of memory, and {free} MiB are available")
    } else {
        return Ok(());
    };
    Err(format!("{vertices} vertices and {edges} edges {fault}"))
}

/// Refuses a `header` whose counts are too large, also for the `body` that follows it.
pub(crate) fn check_header(header: &str, vertices: u64, edges: u64, body: &str) -> Parsed<()> {
    check_size(vertices, edges).map_err(|cause| Problem::at(header, cause))?;
    // No edge takes less than a digit and a separator.
    if edges > body.len().div_ceil(2) as u64 {
        let cause = format!("the file is truncated: it is too short for {edges} edges");
        return Err(Problem::at(header, cause));
    }
    Ok(())
}
