//! The graph formats, and how a file shows which it has.

use crate::error::{Parsed, Problem};
use crate::source::{first_content, from};
use std::fmt;
use std::str::FromStr;

/// A graph file format. It parses from `edges`, `mtx`, `metis`, `gml` or `graphml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    EdgeList,
    MatrixMarket,
    Metis,
    Gml,
    GraphMl,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_lowercase().as_str() {
            "edges" => Ok(Self::EdgeList),
            "mtx" => Ok(Self::MatrixMarket),
            "metis" => Ok(Self::Metis),
            "gml" => Ok(Self::Gml),
            "graphml" => Ok(Self::GraphMl),
            _ => Err(format!("{name:?} is no format: choose edges, mtx, metis, gml or graphml")),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::EdgeList => "edge list",
            Self::MatrixMarket => "Matrix Market",
            Self::Metis => "METIS",
            Self::Gml => "GML",
            Self::GraphMl => "GraphML",
        })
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
        let words: Vec<_> = head.split_whitespace().collect();
        let opens_graph = |rest: &str| rest.trim_start().starts_with('[');
        let foreign = match words[..] {
            _ if head.starts_with('<') && head.contains("<gexf") => "GEXF",
            _ if ["<?xml", "<!", "<graphml"].iter().any(|tag| head.starts_with(tag)) => {
                return Ok(Some(Self::GraphMl));
            }
            _ if head.split("graph").skip(1).any(opens_graph)
                && ["graph", "creator", "version", "comment"]
                    .iter()
                    .any(|k| head.starts_with(k))
                && !head.split('[').next().is_some_and(|before| before.contains('{')) =>
            {
                return Ok(Some(Self::Gml));
            }

            ["*network" | "*vertices" | "*arcs" | "*edges", ..] => "Pajek",
            ["graph" | "digraph" | "strict", ..] if line.contains('{') => "Graphviz DOT",
            ["dl", next, ..] if next.starts_with("n=") || words.get(2) == Some(&"=") => "UCINET DL",
            ["c" | "p", ..] if head.lines().any(|line| line.starts_with("p edge ")) => "DIMACS",
            ["{" | "[", ..] => "JSON",
            _ if ["{\"", "[{", "[["].iter().any(|open| head.starts_with(open)) => "JSON",
            _ => return Ok(None),
        };
        let cause = format!("{foreign} files are not read: save it as an edge list or as GraphML");
        Err(Problem::at(line, cause))
    }

    /// The format that a file's extension promises, with or without `.gz`.
    pub(crate) fn of_file_name(name: &str) -> Option<Self> {
        match name.to_lowercase().trim_end_matches(".gz").rsplit_once('.')?.1 {
            "graph" => Some(Self::Metis),
            extension => extension.parse().ok(),
        }
    }

    /// Refuses a graph file where a table of `what` is expected.
    pub(crate) fn expect_table(text: &str, what: &str) -> Parsed<()> {
        match Self::announced(text) {
            Ok(None) => Ok(()),
            Ok(Some(format)) => Err(Problem::new(format!("this is a {format} graph, not {what}"))),
            Err(_) => Err(Problem::new(format!("this is not delimited text, as {what} must be"))),
        }
    }
}
