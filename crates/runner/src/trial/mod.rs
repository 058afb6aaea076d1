//! One trial: a graph, its check and its methods. Any change in this folder, or in the numeric
//! crates, makes stored trials stale.

mod check;
mod columns;
mod input;
mod model;
mod sample;

pub use check::{Checked, Judged};
pub use columns::{Schema, Scored, statement_columns};
pub use input::{Data, Input, Merge, Similarity};
pub use model::Model;
pub use sample::{FileFacts, Sample};

use crate::cell::Cell;
use crate::config::Experiment;
use algorithms::{Method, Problem};
use graph::random::derive;
use serde::{Deserialize, Serialize};
use spectral::EigenSettings;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

/// The fingerprint of the code that computes the numbers.
pub const NUMERICS: &str = env!("RUNNER_NUMERICS");

/// What one trial measured, in the order of a [`Schema`]. A stage that failed or did not run has no
/// cells. This is part of the store's format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub graph: Vec<Cell>,
    pub theory: Vec<Cell>,
    pub error: Option<String>,
    pub methods: Vec<MethodRecord>,
    pub draw_seconds: f64,
    /// With the eigensolve.
    pub theory_seconds: f64,
    pub trial_seconds: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MethodRecord {
    pub cells: Vec<Cell>,
    pub error: Option<String>,
    pub seconds: Option<f64>,
}

type Failure = Box<dyn std::error::Error>;

/// Everything but the graph and the repeat that a trial's numbers depend on.
pub fn conditions(experiment: &Experiment) -> String {
    let Experiment { seed, theory, judge_best, timed, .. } = experiment;
    let methods = &experiment.methods;
    let describe = |variant: &crate::config::Variant| {
        let given =
            methods.settings.iter().zip(&variant.cells).filter(|(_, cell)| **cell != Cell::Null);
        given.fold(variant.method.name().to_owned(), |text, (column, cell)| {
            format!("{text} {}={cell}", column.name)
        })
    };
    let methods: Vec<String> = methods.variants.iter().map(describe).collect();
    format!(
        "seed={seed} theory={theory} best={judge_best} timed={timed} methods={}",
        methods.join(",")
    )
}

/// A failure, even a panic, is recorded and keeps its row.
pub fn run(experiment: &Experiment, model: &Model, repeat: usize) -> Record {
    let (start, mut record) = (Instant::now(), Record::default());
    let error =
        guarded(|| measure(experiment, model, model.seed(experiment.seed, repeat), &mut record))
            .err();
    let not_run = MethodRecord { error: error.clone(), ..MethodRecord::default() };
    record.methods.resize(experiment.methods.variants.len(), not_run);
    Record { error: record.error.or(error), trial_seconds: start.elapsed().as_secs_f64(), ..record }
}

fn guarded<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, String> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        format!("internal error: {}", message.unwrap_or("unknown"))
    })?;
    outcome.map_err(|error| error.to_string())
}

fn measure(
    experiment: &Experiment,
    model: &Model,
    seed: u64,
    record: &mut Record,
) -> Result<(), Failure> {
    let start = Instant::now();
    let sample = model.draw(seed)?;
    record.draw_seconds = start.elapsed().as_secs_f64();
    record.graph = sample.cells();
    let problem = sample.problem(model.k(), eigen_settings(experiment), seed)?;
    if experiment.theory {
        let start = Instant::now();
        match guarded(|| Ok(check(experiment, model, &sample, &problem, seed)?.cells())) {
            Ok(cells) => record.theory = cells,
            Err(error) => record.error = Some(error),
        }
        record.theory_seconds = start.elapsed().as_secs_f64();
    }
    for variant in &experiment.methods.variants {
        let outcome = guarded(|| {
            let clustering =
                problem.cluster(&variant.method, method_seed(seed, &variant.method))?;
            Ok(MethodRecord {
                cells: Scored::new(&sample, &clustering).cells(),
                error: None,
                seconds: Some(clustering.seconds),
            })
        });
        record.methods.push(outcome.unwrap_or_else(|error| MethodRecord {
            error: Some(error),
            ..MethodRecord::default()
        }));
    }
    Ok(())
}

pub fn eigen_settings(experiment: &Experiment) -> EigenSettings {
    if experiment.theory { EigenSettings::for_theory() } else { EigenSettings::for_clustering() }
}

pub fn method_seed(seed: u64, method: &Method) -> u64 {
    derive(seed, &format!("method {}", method.name()))
}

/// The planted or given partition, unless the best one is to be judged: on request, or because a
/// file's labels have another number of clusters than `k`.
pub fn own_partition<'a>(
    experiment: &Experiment,
    model: &Model,
    sample: &'a Sample,
) -> Option<&'a graph::Partition> {
    let fits = |truth: &&graph::Partition| {
        truth.cluster_count() == model.k() || !matches!(model, Model::File { .. })
    };
    sample.truth.as_ref().filter(fits).filter(|_| !experiment.judge_best)
}

/// Checks the statements on the partition that the experiment asks for.
pub fn check<'a>(
    experiment: &Experiment,
    model: &Model,
    sample: &Sample,
    problem: &'a Problem,
    seed: u64,
) -> Result<Checked<'a>, Failure> {
    let judged = match own_partition(experiment, model, sample) {
        Some(truth) if truth.cluster_count() < model.k() => {
            return Err("every vertex of a planted cluster is isolated".into());
        }
        Some(truth) => Judged::This(
            truth,
            if matches!(model, Model::File { .. }) { "given" } else { "planted" },
        ),
        None => Judged::Best,
    };
    Checked::new(problem, judged, seed)
}
