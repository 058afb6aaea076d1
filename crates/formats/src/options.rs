//! What a user can say about a file, on the command line and in an experiment alike.

use crate::error::{Parsed, Problem};
use crate::format::Format;
use graph::Duplicates;

/// An option that [`ReadOptions::set`] knows.
#[derive(Clone, Copy, Debug)]
pub struct OptionSpec {
    pub name: &'static str,
    /// `yes|no` marks a switch.
    pub value_name: &'static str,
    pub help: &'static str,
}

const fn spec(name: &'static str, value_name: &'static str, help: &'static str) -> OptionSpec {
    OptionSpec { name, value_name, help }
}

/// Those that start with `truth_` describe a partition file, and the others the graph or points.
pub const OPTIONS: &[OptionSpec] = &[
    spec(
        "format",
        "FORMAT",
        "edges, matrix, adjlist, lgl, mtx, metis, pajek, gml or graphml \
         [default: by the content, then the extension]",
    ),
    spec("header", "yes|no", "Whether the first row names the columns"),
    spec(
        "columns",
        "LIST",
        "The two columns that hold an edge's ends, or those that hold a point's coordinates: \
         names, numbers from 1 or ranges, as in 2,3 or 1-4",
    ),
    spec(
        "weight",
        "NAME",
        "The column (a name or a number) or the edge attribute that holds the weight, or `none`",
    ),
    spec(
        "duplicates",
        "RULE",
        "How to merge a pair that is listed with different weights: max, sum or mean",
    ),
    spec(
        "two_mode",
        "yes|no",
        "Whether the two ends are different kinds of thing, each numbered on its own",
    ),
    spec(
        "labels",
        "NAME",
        "The column (a name, a number, `last` or `none`) or the vertex attribute that holds the \
         true clusters",
    ),
    spec(
        "truth_format",
        "LAYOUT",
        "What a line of the partition file holds: pairs (a vertex and its cluster), labels (the \
         next vertex's cluster) or communities (a cluster's vertices)",
    ),
    spec("truth_header", "yes|no", "Whether the partition file's first row names its columns"),
    spec("truth_columns", "LIST", "The partition file's columns for the vertex and the cluster"),
];

/// What a line of a partition file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TruthFormat {
    Pairs,
    Labels,
    Communities,
}

/// The values of [`OPTIONS`]. What is not given is judged from the file, or the file is refused.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    pub format: Option<Format>,
    pub header: Option<bool>,
    pub columns: Option<String>,
    pub weight: Option<String>,
    pub duplicates: Option<Duplicates>,
    pub two_mode: Option<bool>,
    pub labels: Option<String>,
    pub truth_format: Option<TruthFormat>,
    pub truth_header: Option<bool>,
    pub truth_columns: Option<String>,
}

impl ReadOptions {
    /// Sets the option of [`OPTIONS`] called `name`. The error says what the value may be.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let switch =
            || choose(value, &[("yes", true), ("no", false), ("true", true), ("false", false)]);
        let text = || match value.trim() {
            "" => Err("the value is empty".to_owned()),
            text => Ok(Some(text.to_owned())),
        };
        match name {
            "format" => self.format = Some(value.parse()?),
            "header" => self.header = switch()?,
            "columns" => self.columns = text()?,
            "weight" => self.weight = text()?,
            "duplicates" => {
                use Duplicates::{Max, Mean, Sum};
                self.duplicates = choose(value, &[("max", Max), ("sum", Sum), ("mean", Mean)])?
            }
            "two_mode" => self.two_mode = switch()?,
            "labels" => self.labels = text()?,
            "truth_format" => {
                use TruthFormat::{Communities, Labels, Pairs};
                let layouts = [("pairs", Pairs), ("labels", Labels), ("communities", Communities)];
                self.truth_format = choose(value, &layouts)?
            }
            "truth_header" => self.truth_header = switch()?,
            "truth_columns" => self.truth_columns = text()?,
            _ => return Err(format!("{name:?} is no option for reading a file")),
        }
        Ok(())
    }

    pub(crate) fn drops_weights(&self) -> bool {
        self.weight.as_deref().is_some_and(is_none)
    }

    /// Refuses the options for a graph or points that are set and are not among those `allowed`
    /// for `what`.
    pub(crate) fn allow(&self, allowed: &str, what: &str) -> Parsed<()> {
        let given = [
            ("format", self.format.is_some()),
            ("header", self.header.is_some()),
            ("columns", self.columns.is_some()),
            ("weight", self.weight.is_some()),
            ("duplicates", self.duplicates.is_some()),
            ("two-mode", self.two_mode.is_some()),
            ("labels", self.labels.is_some()),
        ];
        let stray = |(name, set): &(&str, bool)| *set && allowed.split(' ').all(|a| a != *name);
        match given.into_iter().find(stray) {
            Some((name, _)) => Err(Problem::new(format!("--{name} does not apply to {what}"))),
            None => Ok(()),
        }
    }

    /// Whether an option for a partition file is set, which is a mistake if no such file is given.
    pub fn describes_truth(&self) -> bool {
        self.truth_format.is_some() || self.truth_header.is_some() || self.truth_columns.is_some()
    }
}

pub(crate) fn is_none(value: &str) -> bool {
    value.eq_ignore_ascii_case("none")
}

fn choose<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<Option<T>, String> {
    match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value.trim())) {
        Some(&(_, choice)) => Ok(Some(choice)),
        None => {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            Err(format!("{value:?} is not one of {}", names.join(", ")))
        }
    }
}
