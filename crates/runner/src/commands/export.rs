//! `runner export`

use crate::config::Study;
use crate::outputs::write_new;
use crate::text::{note, progress_bar};
use experiment::{
    AtPath, Draw, Error, Experiment, Failure, Judged, Point, Registry, Result, Status,
};
use formats::{write_edges, write_partition};
use rayon::prelude::*;
use std::path::PathBuf;

/// Write trials' graphs as graph.tsv, and the partitions that were judged as partition.tsv
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  runner export experiments/sbm.toml --trial ID --out case\n  runner check case/graph.tsv --partition case/partition.tsv\n  runner export experiments/sbm.toml --all --out graphs"
)]
pub struct Arguments {
    config: PathBuf,
    /// Entries of the `trial` column, or of `point` for all its trials. Several get a folder each
    #[arg(long, value_name = "ID", required_unless_present = "all", num_args = 1.., value_delimiter = ',')]
    trial: Vec<String>,
    /// Every trial of the experiment
    #[arg(long, conflicts_with = "trial")]
    all: bool,
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The overrides that the run had
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub fn execute(
    Arguments { config, trial: ids, all, out, set }: &Arguments,
    registry: &Registry,
) -> Result<Status> {
    let experiment = &Study::read(config, set, registry)?.experiment;
    experiment::sweep::check_memory(experiment)?;
    let whole = |point| std::iter::repeat(point).zip(0..(point as &Point).trials);
    let mut trials: Vec<(&Point, usize)> =
        experiment.grid.points.iter().filter(|_| *all).flat_map(whole).collect();
    for id in ids {
        let hint = "take an id from its trials.csv or its report, and repeat the run's --set";
        match (
            experiment.grid.find(id),
            experiment.grid.points.iter().find(|point| point.id == *id),
        ) {
            (Some(trial), _) => trials.push(trial),
            (_, Some(point)) => trials.extend(whole(point)),
            _ => {
                return Err(Error::input(format!(
                    "{} has no trial `{id}`: {hint}",
                    config.display()
                )));
            }
        }
    }
    let mut seen = std::collections::HashSet::new();
    trials.retain(|(point, repeat)| seen.insert((&point.id, *repeat)));
    let is_single = matches!(&ids[..], [id] if experiment.grid.find(id).is_some());
    let bar = progress_bar(trials.len() as u64, "exporting".into());
    let write = |&(point, repeat): &(&Point, usize)| {
        let folder = if is_single { out.clone() } else { out.join(point.trial_id(repeat)) };
        let [graph, partition] = files(experiment, point, repeat).writing(&folder)?;
        write_new(&folder, &[("graph.tsv", &graph), ("partition.tsv", &partition)])
            .map(|()| bar.inc(1))
    };
    // Large graphs go one at a time, so that they fit in memory.
    let fits = |(point, _): &(&Point, usize)| {
        graph::memory::fits(4 * rayon::current_num_threads() as u64 * point.memory() as u64)
    };
    let largest = trials.iter().max_by(|a, b| a.0.memory().total_cmp(&b.0.memory()));
    if largest.is_none_or(fits) {
        trials.par_iter().try_for_each(write)
    } else {
        trials.iter().try_for_each(write)
    }?;
    bar.finish_and_clear();
    let place = if is_single { String::new() } else { format!("{} folders in ", trials.len()) };
    note(format!("wrote graph.tsv and partition.tsv in {place}{}", out.display()));
    Ok(Status::Done)
}

/// Isolated vertices are left out, as they were in the trial.
fn files(
    experiment: &Experiment,
    point: &Point,
    repeat: usize,
) -> std::result::Result<[Vec<u8>; 2], Failure> {
    let (draw, mut graph, mut partition) =
        (Draw::new(experiment, point, repeat)?, Vec::new(), Vec::new());
    write_edges(&draw.sample.graph, &mut graph)?;
    match draw.judged() {
        Judged::Planted(truth) | Judged::Given(truth) => write_partition(truth, &mut partition)?,
        Judged::Best => {
            let problem = draw.problem(point.generator.k)?;
            write_partition(&draw.check(&problem)?.analysis.partition, &mut partition)?
        }
    }
    Ok([graph, partition])
}
