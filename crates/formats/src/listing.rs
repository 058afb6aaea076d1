//! The reading rule, which makes a simple graph of what any parser found.

use crate::error::{Parsed, Problem, counted, shown};
use crate::format::Format;
use crate::limits::check_size;
use crate::names::Names;
use crate::options::ReadOptions;
use graph::{Duplicates, EdgeList, Graph, GraphError, Partition, Tidied};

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
    /// The format's own rule for repeated pairs.
    pub duplicates: Duplicates,
    pub notes: Vec<String>,
}

impl Listing {
    pub fn new(names: Names, edges: Vec<EdgeList>, weights: Option<String>) -> Self {
        Self {
            names,
            edges,
            truth: None,
            weights,
            duplicates: Duplicates::MustAgree,
            notes: Vec::new(),
        }
    }

    pub fn record_count(&self) -> usize {
        self.edges.iter().map(EdgeList::len).sum()
    }
}

pub(crate) fn assemble(
    (format, listing): (Format, Listing),
    options: &ReadOptions,
) -> Parsed<GraphFile> {
    let records = listing.record_count();
    let Listing { names, mut edges, truth, mut weights, duplicates, mut notes } = listing;
    let duplicates = options.duplicates.unwrap_or(duplicates);
    if options.drops_weights() {
        edges.iter_mut().for_each(EdgeList::level_weights);
        weights = None;
    }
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
