//! `runner export`

use crate::config::Experiment;
use crate::error::{AtPath, Error, Result, Status};
use crate::text::note;
use crate::trial::{self, Model};
use formats::{write_edges, write_partition};
use std::path::PathBuf;

/// Write one trial's graph.tsv, and the partition that was judged as partition.tsv
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  runner export experiments/sbm.toml --trial ID --out case\n  runner check case/graph.tsv --partition case/partition.tsv"
)]
pub struct Arguments {
    config: PathBuf,
    /// An entry of the `trial` column
    #[arg(long, value_name = "ID")]
    trial: String,
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The overrides that the run had
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub fn execute(Arguments { config, trial: id, out, set }: &Arguments) -> Result<Status> {
    let experiment = Experiment::read(config, set)?;
    crate::sweep::check_memory(&experiment)?;
    let found = id.split_once('-').and_then(|(point, repeat)| {
        let point = experiment.grid.points.iter().find(|candidate| candidate.id == point)?;
        Some((&point.model, repeat.parse().ok().filter(|&repeat| repeat < point.trials)?))
    });
    let hint = "take an id from its trials.csv or its report, and repeat the run's --set";
    let (model, repeat) = found
        .ok_or_else(|| Error::input(format!("{} has no trial `{id}`: {hint}", config.display())))?;
    let [graph, partition] =
        files(&experiment, model, repeat).map_err(|error| error.to_string()).writing(out)?;
    super::write_new(out, &[("graph.tsv", &graph), ("partition.tsv", &partition)])?;
    note(format!("wrote graph.tsv and partition.tsv in {}", out.display()));
    Ok(Status::Done)
}

/// Isolated vertices are left out, as they were in the trial.
fn files(
    experiment: &Experiment,
    model: &Model,
    repeat: usize,
) -> std::result::Result<[Vec<u8>; 2], Box<dyn std::error::Error>> {
    let seed = model.seed(experiment.seed, repeat);
    let (sample, mut graph, mut partition) = (model.draw(seed)?, Vec::new(), Vec::new());
    write_edges(&sample.graph, &mut graph)?;
    match trial::own_partition(experiment, model, &sample) {
        Some(truth) => write_partition(truth, &mut partition)?,
        None => {
            let problem = sample.problem(model.k(), trial::eigen_settings(experiment), seed)?;
            write_partition(
                &trial::check(experiment, model, &sample, &problem, seed)?.analysis.partition,
                &mut partition,
            )?;
        }
    }
    Ok([graph, partition])
}
