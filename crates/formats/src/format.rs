//! The graph formats, and how a file shows which it has.

use crate::error::{Parsed, Problem};
use crate::foreign;
use crate::source::{first_content, from, lines};
use std::fmt;
use std::str::FromStr;

/// A graph file format. It parses from the names that `--format` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    EdgeList,
    /// Square: dense text, or one of NumPy's or SciPy's files.
    Matrix,
    AdjacencyList,
    Lgl,
    MatrixMarket,
    Metis,
    Pajek,
    Gml,
    GraphMl,
}

/// Each with its name as an option or an extension, and its name in prose.
const FORMATS: [(Format, &str, &str); 9] = [
    (Format::EdgeList, "edges", "edge list"),
    (Format::Matrix, "matrix", "matrix"),
    (Format::AdjacencyList, "adjlist", "adjacency list"),
    (Format::Lgl, "lgl", "LGL"),
    (Format::MatrixMarket, "mtx", "Matrix Market"),
    (Format::Metis, "metis", "METIS"),
    (Format::Pajek, "pajek", "Pajek"),
    (Format::Gml, "gml", "GML"),
    (Format::GraphMl, "graphml", "GraphML"),
];

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = FORMATS.iter().find(|format| format.1.eq_ignore_ascii_case(name));
        found.map(|format| format.0).ok_or_else(|| {
            format!("{name:?} is no format: choose {}", FORMATS.map(|format| format.1).join(", "))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(FORMATS[*self as usize].2)
    }
}

impl Format {
    /// The format that the start of `text` announces. Formats that are not read are refused.
    pub(crate) fn announced(text: &str) -> Parsed<Option<Self>> {
        let start = |text: &str| text[..text.floor_char_boundary(4096)].to_lowercase();
        if start(text.trim_start()).trim_start_matches(['%', ' ']).starts_with("matrixmarket") {
            return Ok(Some(Self::MatrixMarket));
        }
        let Some((line, _)) = first_content(text) else { return Ok(None) };
        let head = start(from(text, line).trim_start());
        foreign::refuse_text(line, &head)?;
        let starts = |opens: &[&str]| opens.iter().any(|open| head.starts_with(open));
        let opens_graph = |rest: &str| rest.trim_start().starts_with('[');
        Ok(if starts(&["<?xml", "<!", "<graphml"]) {
            Some(Self::GraphMl)
        } else if starts(&["graph", "creator", "version", "comment"])
            && head.split("graph").skip(1).any(opens_graph)
        {
            Some(Self::Gml)
        } else if starts(&["*network", "*vertices", "*arcs", "*edges"]) {
            Some(Self::Pajek)
        } else {
            // NetworkX dates its adjacency lists, and no other file.
            let is_dated = lines(text).nth(1).is_some_and(|line| line.starts_with("# GMT "));
            is_dated.then_some(Self::AdjacencyList)
        })
    }

    /// The format that a file's extension promises, with or without `.gz`.
    pub(crate) fn of_file_name(name: &str) -> Parsed<Option<Self>> {
        Ok(match name.to_lowercase().trim_end_matches(".gz").rsplit_once('.') {
            Some((_, "graph")) => Some(Self::Metis),
            Some((_, extension)) => {
                foreign::refuse_extension(extension)?;
                extension.parse().ok()
            }
            None => None,
        })
    }

    /// Refuses a graph file where a table of `what` is expected.
    pub(crate) fn expect_table(text: &str, what: &str) -> Parsed<()> {
        match Self::announced(text)? {
            None => Ok(()),
            Some(format) => Err(Problem::new(format!("this is a graph ({format}), not {what}"))),
        }
    }
}
