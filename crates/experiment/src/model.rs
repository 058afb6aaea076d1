//! Where a trial's graph comes from.

use crate::error::Failure;
use crate::keys::{Key, KeyError, Values};
use crate::sample::{FileFacts, Sample};
use graph::random::derive;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub const MAX_K: usize = 10_000;

/// A family of graphs: the whole definition of one `model = "NAME"`.
#[derive(Clone)]
pub struct Model {
    pub name: &'static str,
    /// Besides those of every model: `label`, `model`, `k` and `ask_k`.
    pub keys: Vec<Key>,
    /// Checks the values of one grid point.
    pub build: fn(&Values, &mut Files) -> Result<Generator, KeyError>,
}

/// The data files that an experiment names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Files {
    /// What their paths are relative to.
    pub folder: PathBuf,
    /// What is known of each, so that stored results open without it.
    pub facts: BTreeMap<String, FileFacts>,
    /// For the same reason, the rows of each index and the matches of each pattern.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub listings: BTreeMap<String, Vec<Vec<String>>>,
    /// A line on each file that was read just now.
    #[serde(skip)]
    pub notes: Vec<String>,
}

type DrawFn = dyn Fn(u64) -> Result<Sample, Failure> + Send + Sync;

/// A model at one point of a grid.
pub struct Generator {
    pub k: usize,
    pub vertices: usize,
    /// About how many a draw has.
    pub edges: f64,
    /// All that its graphs depend on, however it was typed. Seeds derive from this text, so a change
    /// to it changes every graph. A user's model has its name and keys here.
    pub(crate) identity: String,
    /// Whether its code is from outside this workspace.
    pub(crate) is_custom: bool,
    /// Whether some weight may differ from 1.
    pub is_weighted: bool,
    /// The coordinates of the points behind the graph, or 0 if there are none.
    pub dimension: usize,
    /// Whether it reads a file, and so gives the same graph for every seed.
    pub is_file: bool,
    pub has_truth: bool,
    /// The values in force for keys that were not given.
    pub defaults: Vec<(&'static str, f64)>,
    draw: Box<DrawFn>,
}

impl Generator {
    /// `draw` makes a graph of about this size, with its `k` true clusters, from a seed alone.
    pub fn new(
        k: usize,
        vertices: usize,
        edges: f64,
        draw: impl Fn(u64) -> Result<Sample, Failure> + Send + Sync + 'static,
    ) -> Self {
        Self {
            k,
            vertices,
            edges,
            identity: String::new(),
            is_custom: false,
            is_weighted: true,
            dimension: 0,
            is_file: false,
            has_truth: true,
            defaults: Vec::new(),
            draw: Box::new(draw),
        }
    }

    /// The seed of one trial. The graph, the solver and each method derive their own from it.
    pub fn seed(&self, experiment_seed: u64, repeat: usize) -> u64 {
        derive(experiment_seed, &format!("{} repeat={repeat}", self.identity))
    }

    pub fn draw(&self, trial_seed: u64) -> Result<Sample, Failure> {
        (self.draw)(derive(trial_seed, "graph"))
    }

    /// A measure of one trial's time: about the nanoseconds of its eigensolve.
    pub fn work(&self) -> f64 {
        let (n, k) = (self.vertices as f64, self.k as f64);
        1e5 + 10.0 * (self.edges + n * (2.0 + k / 8.0)) * (10.0 + k)
    }

    /// An estimate of one trial's peak memory in bytes, with `k` clusters asked for: the edges while
    /// they are assembled or scaled, and the eigensolver's blocks.
    pub fn memory(&self, k: usize) -> f64 {
        let n = self.vertices as f64;
        let (assembled, kept) = if self.is_weighted { (80.0, 48.0) } else { (32.0, 8.0) };
        let per_vertex = 350.0 + 28.0 * (k as f64 + 3.0) + 24.0 * self.dimension as f64;
        (kept * self.edges + n * per_vertex).max(assembled * self.edges + 50.0 * n)
    }
}

impl Model {
    /// The generator for these values, with what every model must meet checked.
    pub fn generator(&self, values: &Values, files: &mut Files) -> Result<Generator, KeyError> {
        let sizes = values.list("sizes").map(|sizes| sizes.len());
        for (key, k) in [("k", values.count("k").or(sizes)), ("ask_k", values.count("ask_k"))] {
            if k > Some(MAX_K) {
                return Err(KeyError::new(key, format!("`{key}` is at most {MAX_K}")));
            }
        }
        let mut generator = (self.build)(values, files)?;
        let n = generator.vertices;
        for (key, k) in [("k", generator.k), ("ask_k", values.count("ask_k").unwrap_or(0))] {
            if k >= n {
                let message =
                    format!("`{key}` must be less than the number of vertices ({n}), not {k}");
                return Err(KeyError::new(key, message));
            }
        }
        if generator.identity.is_empty() {
            let keys = values.spelled(|key| !["label", "model", "ask_k"].contains(&key));
            (generator.identity, generator.is_custom) = (format!("{} {keys}", self.name), true);
        }
        Ok(generator)
    }
}
