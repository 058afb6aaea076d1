//! Running the trials that are not stored yet, within the memory at hand.

use crate::config::{Experiment, Point};
use crate::error::{Error, Result};
use crate::store::{Keys, Shard, Store, Writer};
use crate::trial::{self, Model};
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::atomic::{AtomicUsize, Ordering};

/// A trial of more work than this gets all threads to itself.
const LARGE_WORK: f64 = 1e8;

/// A trial's place in the grid.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub point: &'a Point,
    pub repeat: usize,
}

/// A measure of one trial's time: about the nanoseconds of its eigensolve.
pub fn work(model: &Model) -> f64 {
    let (n, k) = (model.vertex_count() as f64, model.k() as f64);
    1e5 + 10.0 * (model.expected_edges() + n * (2.0 + k / 8.0)) * (10.0 + k)
}

/// An estimate of one trial's peak memory in bytes: the edges while they are assembled or scaled,
/// and the eigensolver's blocks.
pub fn memory(model: &Model) -> f64 {
    let (n, k) = (model.vertex_count() as f64, model.k() as f64);
    let (assembled, kept) = if model.is_weighted() { (80.0, 48.0) } else { (32.0, 8.0) };
    let points =
        if let Model::Cloud(cloud, _) = model { 24.0 * cloud.dimension as f64 } else { 0.0 };
    let solving = kept * model.expected_edges() + n * (350.0 + 28.0 * (k + 3.0) + points);
    solving.max(assembled * model.expected_edges() + 50.0 * n)
}

/// Refuses a grid with a trial that cannot fit in memory.
pub fn check_memory(experiment: &Experiment) -> Result<()> {
    let available = graph::memory::available() as f64;
    match experiment
        .grid
        .points
        .iter()
        .map(|point| &point.model)
        .find(|model| memory(model) > available)
    {
        None => Ok(()),
        Some(model) => Err(Error::input(format!(
            "a graph of {} vertices and about {:.2e} edges with k = {} needs about {:.1} GB, but {:.1} GB are available",
            model.vertex_count(),
            model.expected_edges(),
            model.k(),
            memory(model) / 1e9,
            available / 1e9,
        ))),
    }
}

/// The trials of this shard that the store lacks.
pub fn missing<'a>(
    experiment: &'a Experiment,
    keys: &Keys,
    store: &Store,
    shard: Option<Shard>,
) -> Vec<Job<'a>> {
    let trials = experiment.grid.trials().zip(keys.all(experiment)).enumerate();
    let wanted = trials.filter(|(place, (_, key))| {
        shard.is_none_or(|s| place % s.count == s.index) && !store.contains(key)
    });
    wanted.map(|(_, ((point, repeat), _))| Job { point, repeat }).collect()
}

/// The jobs that run side by side, one to a thread, and those that run one after another.
pub fn split<'a>(experiment: &Experiment, jobs: Vec<Job<'a>>) -> (Vec<Job<'a>>, Vec<Job<'a>>) {
    let threads = rayon::current_num_threads();
    let share = graph::memory::available() as f64 / 2.0 / threads as f64;
    let plenty = jobs.len() >= 4 * threads;
    let side_by_side = |job: &Job| {
        memory(&job.point.model) <= share && (plenty || work(&job.point.model) <= LARGE_WORK)
    };
    jobs.into_iter().partition(|job| !experiment.timed && side_by_side(job))
}

/// Stores each trial as soon as it ends.
pub fn run(experiment: &Experiment, keys: &Keys, jobs: Vec<Job>, writer: &Writer) -> Result<()> {
    graph::memory::keep_freed();
    let total = jobs.len();
    let bar = ProgressBar::new(jobs.iter().map(|job| work(&job.point.model) as u64 / 1000).sum());
    bar.set_style(
        ProgressStyle::with_template("{prefix} trials {wide_bar} {percent}%, {eta} left")
            .map_err(Error::failed)?,
    );
    bar.set_prefix(total.to_string());
    let drain = |jobs: &[Job], next: &AtomicUsize| {
        while let Some(&Job { point, repeat }) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            let record = trial::run(experiment, &point.model, repeat);
            let stored = match (&point.model, &record.error) {
                // A file that is away or changed is no result, and may be back for the next run.
                (Model::File { .. }, Some(error)) if record.graph.is_empty() => {
                    Err(Error::failed(error))
                }
                _ => writer.append(&keys.of(point)(repeat), &record),
            };
            stored.inspect_err(|_| next.store(jobs.len(), Ordering::Relaxed))?;
            bar.inc(work(&point.model) as u64 / 1000);
        }
        Ok(())
    };
    let (small, large) = split(experiment, jobs);
    let next = AtomicUsize::new(0);
    // Each worker has a pool of one thread, so that a trial that waits never starts another.
    let alone = || {
        rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .map_err(Error::failed)?
            .install(|| drain(&small, &next))
    };
    let outcome = rayon::broadcast(|_| alone())
        .into_iter()
        .collect::<Result<()>>()
        .and_then(|()| drain(&large, &AtomicUsize::new(0)));
    bar.finish_and_clear();
    outcome
}
