//! Computing what the store lacks, within the memory at hand.

use crate::derivation::Derivation;
use crate::error::{Error, Result};
use crate::parts::{Parts, Versions};
use crate::plan::Experiment;
use crate::store::{Store, Writer};
use crate::trial;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// A trial of more work than this gets all threads to itself.
const LARGE_WORK: f64 = 1e8;
/// The trials that a dry run times.
const SAMPLES: usize = 12;
/// The work, summed over the methods, of a trial that is cheap enough for a dry run.
const AFFORDABLE: f64 = 3e8;
/// Seconds per unit of work on one thread, for when no trial is.
const USUAL_PACE: f64 = 2e-9;

/// The trials whose place in the tables is `index` modulo `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl std::str::FromStr for Shard {
    type Err = &'static str;
    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        shard
            .filter(|shard| shard.index < shard.count)
            .ok_or("expected I/N, with I from 0 to N - 1")
    }
}

/// Refuses a grid with a trial that cannot fit in memory.
pub fn check_memory(experiment: &Experiment) -> Result<()> {
    let available = graph::memory::available() as f64;
    match experiment.grid.points.iter().find(|point| point.memory() > available) {
        None => Ok(()),
        Some(point) => Err(Error::input(format!(
            "a graph of {} vertices and about {:.2e} edges with k = {} needs about {:.1} GB, but {:.1} GB are available",
            point.generator.vertices,
            point.generator.edges,
            point.generator.k.max(point.asked_k),
            point.memory() / 1e9,
            available / 1e9,
        ))),
    }
}

/// The index of a grid point, and a repeat.
type Job = (usize, usize);

/// The trials of which the store lacks some part.
pub struct Sweep<'a> {
    experiment: &'a Experiment,
    derivation: &'a Derivation,
    store: &'a Store,
    /// By grid point.
    parts: Vec<Parts>,
    jobs: Vec<Job>,
}

pub struct Estimate {
    pub seconds: f64,
    pub bytes: f64,
    /// How many trials were timed for it.
    pub samples: usize,
}

impl<'a> Sweep<'a> {
    pub fn new(
        experiment: &'a Experiment,
        derivation: &'a Derivation,
        store: &'a Store,
        versions: &Versions,
        shard: Option<Shard>,
    ) -> Self {
        let points = &experiment.grid.points;
        let parts =
            |point| Parts::new(experiment, versions, point).measured(derivation, versions, point);
        let parts: Vec<Parts> = points.iter().map(parts).collect();
        let all =
            (0..points.len()).flat_map(|at| (0..points[at].trials).map(move |repeat| (at, repeat)));
        let is_wanted = |(place, (at, repeat)): &(usize, Job)| {
            shard.is_none_or(|shard| place % shard.count == shard.index)
                && parts[*at].ids().any(|id| !store.is_final(parts[*at].trial(*repeat), id))
        };
        let jobs = all.enumerate().filter(is_wanted).map(|entry| entry.1).collect();
        Self { experiment, derivation, store, parts, jobs }
    }

    pub fn trials_left(&self) -> usize {
        self.jobs.len()
    }

    /// In the units that [`Self::run`] reports its progress in.
    pub fn work_left(&self) -> u64 {
        self.jobs.iter().map(|&job| self.work(job) as u64 / 1000).sum()
    }

    fn work(&self, (at, _): Job) -> f64 {
        self.experiment.grid.points[at].generator.work()
    }

    fn memory(&self, (at, _): Job) -> f64 {
        self.experiment.grid.points[at].memory()
    }

    /// The jobs that run side by side, one to a thread, and those that run one after another.
    fn split(&self) -> (Vec<Job>, Vec<Job>) {
        let threads = rayon::current_num_threads();
        let share = graph::memory::available() as f64 / 2.0 / threads as f64;
        let plenty = self.jobs.len() >= 4 * threads;
        self.jobs.iter().partition(|&&job| {
            let is_small = self.memory(job) <= share && (plenty || self.work(job) <= LARGE_WORK);
            is_small && !self.experiment.timed
        })
    }

    /// Stores each trial as soon as it ends, and tells `progress` its work.
    pub fn run(&self, writer: &Writer, progress: &(dyn Fn(u64) + Sync)) -> Result<()> {
        graph::memory::keep_freed();
        let drain = |jobs: &[Job], next: &AtomicUsize| {
            while let Some(&(at, repeat)) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                let (point, parts) = (&self.experiment.grid.points[at], &self.parts[at]);
                let lacking = |id| !self.store.is_final(parts.trial(repeat), id);
                trial::compute(self.experiment, self.derivation, (point, parts, repeat), &lacking)
                    .and_then(|done| writer.append(parts.trial(repeat), done))
                    .inspect_err(|_| next.store(jobs.len(), Ordering::Relaxed))?;
                progress(self.work((at, repeat)) as u64 / 1000);
            }
            Ok(())
        };
        let ((small, large), next) = (self.split(), AtomicUsize::new(0));
        let outcomes = rayon::broadcast(|_| alone(|| drain(&small, &next))?);
        let outcome = outcomes.into_iter().collect::<Result<()>>();
        outcome.and_then(|()| drain(&large, &AtomicUsize::new(0))).and(writer.sync())
    }

    /// What [`Self::run`] would cost, from a few cheap trials. Commands are not run for it.
    pub fn estimate(&self) -> Result<Estimate> {
        let Self { experiment, derivation, .. } = *self;
        let load = |&job: &Job| self.work(job) * (1.0 + experiment.methods.len() as f64) / 2.0;
        let cheap: Vec<Job> =
            self.jobs.iter().copied().filter(|job| load(job) <= AFFORDABLE).collect();
        let step = cheap.len().div_ceil(SAMPLES).max(1);
        let samples: Vec<Job> = cheap.into_iter().step_by(step).collect();
        let time = |&(at, repeat): &Job| {
            let (start, parts) = (Instant::now(), &self.parts[at]);
            let mut methods = experiment.methods.iter().zip(&parts.methods);
            let commands: Vec<_> =
                methods.by_ref().filter(|it| it.0.method.is_command()).map(|it| *it.1).collect();
            let lacking =
                |id| !commands.contains(&id) && !self.store.is_final(parts.trial(repeat), id);
            let trial = (&experiment.grid.points[at], parts, repeat);
            trial::compute(experiment, derivation, trial, &lacking)
                .map(|_| start.elapsed().as_secs_f64())
        };
        let pace = match samples.first() {
            None => USUAL_PACE,
            Some(first) => {
                let timed =
                    alone(|| time(first).and(samples.iter().map(time).sum::<Result<f64>>()))?;
                timed? / samples.iter().map(load).sum::<f64>()
            }
        };
        let (threads, (small, large)) = (rayon::current_num_threads() as f64, self.split());
        let total = |jobs: &[Job]| jobs.iter().map(load).sum::<f64>();
        let peak = |jobs: &[Job]| jobs.iter().map(|&job| self.memory(job)).fold(0.0, f64::max);
        Ok(Estimate {
            seconds: pace * (total(&small) / threads + total(&large) / threads.sqrt()),
            bytes: 1e8
                + (threads * peak(&small)).max(peak(&large))
                + 200.0 * experiment.grid.trial_count() as f64,
            samples: samples.len(),
        })
    }
}

/// In a pool of one thread, so that work that waits never starts another trial.
pub(crate) fn alone<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(Error::failed)?.install(work))
}
