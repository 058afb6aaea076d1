//! What `check`, `cluster` and `spectrum` share.

use super::{input, save};
use crate::outputs::protect;
use crate::text::{note, print_line, spinner};
use experiment::single::Outcome;
use experiment::{Data, Result, Status};
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use std::time::Instant;
use theory::Cell;

pub const TOLERANCE_HELP: &str = "The relative error to aim at for λ(k+1) [default: 1e-9; 1e-6 from 8,192 vertices; 1e-4 from a million]";

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    input: input::Arguments,
    /// Write the eigenvectors and the values of each vertex and cluster into this folder
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

pub struct OneGraph<'a> {
    arguments: &'a Arguments,
    pub data: Data,
    read_seconds: f64,
    since_read: Instant,
}

impl Arguments {
    /// `others` are the command's further inputs, and `outputs` the files that it will write.
    pub fn read(
        &self,
        truth: Option<&Path>,
        others: &[&Path],
        outputs: &[&Path],
    ) -> Result<OneGraph<'_>> {
        let saved: Vec<PathBuf> =
            self.save.iter().flat_map(|it| save::FILES.map(|name| it.join(name))).collect();
        let inputs: Vec<&Path> =
            [&*self.input.graph].into_iter().chain(truth).chain(others.iter().copied()).collect();
        protect(
            &inputs,
            &outputs.iter().copied().chain(saved.iter().map(|it| &**it)).collect::<Vec<_>>(),
        )?;
        self.save.as_deref().map(save::check).transpose()?;
        let (start, bar) = (Instant::now(), spinner("reading"));
        let data = self.input.input(truth)?.load(&|done, total| {
            bar.set_message(format!("finding neighbours: {}%", 100 * done / total.max(1)))
        })?;
        bar.finish_and_clear();
        note(&data.summary);
        Ok(OneGraph {
            arguments: self,
            data,
            read_seconds: start.elapsed().as_secs_f64(),
            since_read: Instant::now(),
        })
    }
}

impl OneGraph<'_> {
    /// The file's own names of these vertices.
    pub fn names(&self, vertices: &[usize]) -> Vec<String> {
        vertices.iter().map(|&vertex| self.data.name(vertex)).collect()
    }

    /// The outcome's scalars and sets, with the keys that every command has. Call it as soon as the
    /// computing is done.
    pub fn json(&self, outcome: &Outcome) -> Map<String, Value> {
        let (whole, compute) = (&self.data.whole, self.since_read.elapsed().as_secs_f64());
        let file = json!({
            "vertices": self.data.names.len(),
            "edges": whole.edges,
            "total_weight": whole.total_weight,
            "components": whole.components,
        });
        let mut object: Map<_, _> =
            outcome.facts.iter().map(|(name, cell)| (name.clone(), to_json(cell))).collect();
        object.insert("file".into(), file);
        object.insert("seconds".into(), json!({ "read": self.read_seconds, "compute": compute }));
        object.extend(
            (!outcome.eigenvalues.is_empty())
                .then(|| ("eigenvalues".into(), json!(outcome.eigenvalues))),
        );
        object.extend(
            outcome
                .vertex_sets
                .iter()
                .map(|(name, set)| (name.to_string(), json!(self.names(set)))),
        );
        object
    }

    /// Saves the arrays if asked to, prints `object` or else calls `show`, and gives the exit status.
    pub fn finish(
        &self,
        outcome: &Outcome,
        object: Map<String, Value>,
        show: impl FnOnce() -> Result<()>,
    ) -> Result<Status> {
        if let Some(folder) = &self.arguments.save {
            save::write(folder, &self.data, outcome)?;
        }
        if self.arguments.json {
            print_line(format!("{:#}", Value::Object(object)))
        } else {
            show()
        }?;
        if outcome.converged {
            return Ok(Status::Done);
        }
        note("error: a solver did not converge, so these results are not to be trusted");
        Ok(Status::Failed)
    }
}

/// JSON has no infinity, so that becomes null.
fn to_json(cell: &Cell) -> Value {
    match cell {
        Cell::Flag(flag) | Cell::Doubtful(flag) => json!(flag),
        Cell::Integer(integer) => json!(integer),
        other => other.text().map_or(json!(other.number()), Value::from),
    }
}
