//! `--dry-run`: what a run would cost.

use crate::config::Experiment;
use crate::error::{Error, Result, Status};
use crate::sweep::{self, Job, memory, work};
use crate::text::{print_line, significant};
use crate::trial;
use std::path::Path;

const SAMPLES: usize = 12;
/// The work, summed over the methods, of a trial that is cheap enough to try.
const AFFORDABLE: f64 = 3e8;
/// Seconds per unit of work on one thread, for when no trial is.
const USUAL_PACE: f64 = 2e-9;

pub fn estimate(experiment: &Experiment, config: &Path, jobs: Vec<Job>) -> Result<Status> {
    let load =
        |job: &Job| work(&job.point.model) * (1.0 + experiment.methods.variants.len() as f64) / 2.0;
    let cheap: Vec<&Job> = jobs.iter().filter(|job| load(job) <= AFFORDABLE).collect();
    let samples: Vec<&Job> =
        cheap.iter().copied().step_by(cheap.len().div_ceil(SAMPLES).max(1)).collect();
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(Error::failed)?;
    let time = |job: &&Job| {
        alone.install(|| trial::run(experiment, &job.point.model, job.repeat).trial_seconds)
    };
    let (pace, basis) = match samples.len() {
        0 => (USUAL_PACE, "from the sizes alone".into()),
        count => {
            time(&samples[0]);
            (
                samples.iter().map(time).sum::<f64>()
                    / samples.iter().copied().map(load).sum::<f64>(),
                format!("scaled from {count} trials"),
            )
        }
    };
    let (threads, count) = (rayon::current_num_threads() as f64, jobs.len());
    let (small, large) = sweep::split(experiment, jobs.clone());
    let seconds = pace
        * (small.iter().map(load).sum::<f64>() / threads
            + large.iter().map(load).sum::<f64>() / threads.sqrt());
    let peak = |jobs: &[Job]| jobs.iter().map(|job| memory(&job.point.model)).fold(0.0, f64::max);
    let bytes = 1e8
        + (threads * peak(&small)).max(peak(&large))
        + 200.0 * experiment.grid.trial_count() as f64;
    print_line(format!(
        "{}: {} trials at {} grid points, {count} to compute\ntime: about {} s with --threads {threads} ({basis})\nmemory: about {} GB",
        config.display(),
        experiment.grid.trial_count(),
        experiment.grid.points.len(),
        significant(seconds, 2),
        significant(bytes / 1e9, 2),
    ))?;
    Ok(Status::Done)
}
