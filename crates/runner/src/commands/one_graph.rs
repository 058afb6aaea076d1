//! What `check`, `cluster` and `spectrum` share.

use crate::config::MAX_K;
use crate::error::{Error, Result, Status};
use crate::text::{note, print_line};
use crate::trial::{Data, Input};
use algorithms::Problem;
use serde_json::{Map, Value, json};
use spectral::EigenSettings;
use std::path::Path;
use std::time::Instant;

pub struct OneGraph {
    pub data: Data,
    read_seconds: f64,
    since_read: Instant,
}

impl OneGraph {
    pub fn read(input: &Input, truth: Option<&Path>) -> Result<Self> {
        let start = Instant::now();
        let data = input.load(truth)?;
        note(&data.summary);
        Ok(Self { data, read_seconds: start.elapsed().as_secs_f64(), since_read: Instant::now() })
    }

    pub fn problem(&self, k: usize, settings: EigenSettings, seed: u64) -> Result<Problem<'_>> {
        let n = self.data.sample.graph.vertex_count();
        if k < n && (k > MAX_K || !graph::memory::fits(32 * n as u64 * (k as u64 + 16))) {
            return Err(Error::input(format!(
                "k = {k} is too large: it is at most {MAX_K}, and {n} × k vectors must fit in memory"
            )));
        }
        self.data.sample.problem(k, settings, seed).map_err(Error::input)
    }

    /// With more components than clusters, the eigenvectors say nothing.
    pub fn require_at_most_k_components(&self, k: usize) -> Result<()> {
        match self.data.sample.graph.components().cluster_count() {
            components if components > k && k > 0 => Err(Error::input(format!(
                "the graph has {components} components, more than k = {k}, so λ(k+1) = 0: use --largest-component, or a larger k"
            ))),
            _ => Ok(()),
        }
    }

    /// The file's own names of these vertices.
    pub fn names(&self, vertices: &[usize]) -> Vec<String> {
        vertices
            .iter()
            .map(|&v| self.data.names.get(self.data.sample.kept[v]).into_owned())
            .collect()
    }

    /// The keys that every command's JSON has. Call it when the computing is done.
    pub fn json(&self, k: usize) -> Map<String, Value> {
        let (sample, (vertices, edges, total_weight, components)) =
            (&self.data.sample, self.data.whole);
        let entries = [
            ("n", json!(sample.graph.vertex_count())),
            ("edges", json!(sample.graph.edge_count())),
            ("components", json!(sample.graph.components().cluster_count())),
            ("isolated", json!(sample.isolated)),
            ("k", json!(k)),
            (
                "file",
                json!({ "vertices": vertices, "edges": edges, "total_weight": total_weight, "components": components }),
            ),
            (
                "seconds",
                json!({ "read": self.read_seconds, "compute": self.since_read.elapsed().as_secs_f64() }),
            ),
        ];
        entries.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }
}

pub fn print_json(object: Map<String, Value>) -> Result<()> {
    print_line(format!("{:#}", Value::Object(object)))
}

pub fn status_of(converged: bool) -> Status {
    if converged {
        return Status::Done;
    }
    note("error: a solver did not converge, so these results are not to be trusted");
    Status::Failed
}
