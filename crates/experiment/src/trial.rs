//! Computing the parts of one trial.

use crate::builtin::method_seed;
use crate::check::{Checked, Judged};
use crate::derivation::Derivation;
use crate::error::{Error, Failure, Result};
use crate::measure::Gauge;
use crate::method::{Method, Task};
use crate::parts::Parts;
use crate::plan::{Experiment, Point};
use crate::sample::Sample;
use crate::scores::Found;
use crate::store::{Part, PartId};
use algorithms::Problem;
use spectral::EigenSettings;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;
use theory::Cell;

type Outcome<T> = std::result::Result<T, Failure>;

/// One trial's graph.
pub struct Draw<'a> {
    experiment: &'a Experiment,
    point: &'a Point,
    seed: u64,
    pub sample: Sample,
}

impl<'a> Draw<'a> {
    pub fn new(experiment: &'a Experiment, point: &'a Point, repeat: usize) -> Outcome<Self> {
        let seed = point.generator.seed(experiment.seed, repeat);
        Ok(Self { experiment, point, seed, sample: point.generator.draw(seed)? })
    }

    pub fn problem(&self, k: usize) -> Outcome<Problem<'_>> {
        let settings = match self.experiment.theory {
            true => EigenSettings::for_theory(),
            false => EigenSettings::for_clustering(),
        };
        Ok(self.sample.problem(k, settings, self.seed)?)
    }

    /// The planted or given partition, unless the best one is to be judged: on request, or because a
    /// file's labels have another number of clusters than `k`.
    pub fn judged(&self) -> Judged<'_> {
        let generator = &self.point.generator;
        match self.sample.truth.as_ref().filter(|_| !self.experiment.judge_best) {
            Some(truth) if !generator.is_file => Judged::Planted(truth),
            Some(truth) if truth.cluster_count() == generator.k => Judged::Given(truth),
            _ => Judged::Best,
        }
    }

    /// `problem` is that of the model's own `k`.
    pub fn check<'p>(&'p self, problem: &'p Problem<'p>) -> Outcome<Checked<'p>> {
        match self.judged() {
            Judged::Planted(truth) if truth.cluster_count() < self.point.generator.k => {
                Err("every vertex of a planted cluster is isolated".into())
            }
            judged => {
                Checked::new(&self.sample, problem, judged, self.experiment.budget(), self.seed)
            }
        }
    }

    /// `problem` is that of the `k` that is asked for.
    pub fn cluster(&self, problem: &Problem, method: &dyn Method) -> Outcome<Found> {
        let (sample, seed) = (&self.sample, method_seed(self.seed, method.name()));
        let found = method.cluster(&Task { sample, problem, k: self.point.asked_k, seed })?;
        match (found.partition.vertex_count(), sample.graph.vertex_count()) {
            (labels, n) if labels != n => Err(format!("{labels} labels for {n} vertices").into()),
            _ => Ok(found),
        }
    }
}

/// The result of some work, or why it failed or panicked, and the seconds that it took.
fn attempt<T>(work: impl FnOnce() -> Outcome<T>) -> (std::result::Result<T, String>, f64) {
    let start = Instant::now();
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied());
        Err(format!("internal error: {}", message.unwrap_or("unknown")).into())
    });
    (outcome.map_err(|error| error.to_string()), start.elapsed().as_secs_f64())
}

fn part(work: impl FnOnce() -> Outcome<Vec<Cell>>) -> Part {
    let (outcome, seconds) = attempt(work);
    let (cells, error) = outcome.map_or_else(|error| (Vec::new(), Some(error)), |it| (it, None));
    Part { cells, error, seconds, charged: None, is_final: true }
}

/// The parts of a trial that are `lacking`. A failure is recorded in its part, and keeps its row.
///
/// # Errors
/// If a data file is away or changed. That is no result, and it may be back for the next run.
pub(crate) fn compute(
    experiment: &Experiment,
    derivation: &Derivation,
    (point, parts, repeat): (&Point, &Parts, usize),
    lacking: &dyn Fn(PartId) -> bool,
) -> Result<Vec<(PartId, Part)>> {
    let (draw, seconds) = attempt(|| Draw::new(experiment, point, repeat));
    let draw = match draw {
        Ok(draw) => draw,
        Err(error) if point.generator.is_file => return Err(Error::failed(error)),
        Err(error) => {
            let failed = |id| (id, part(|| Err(error.clone().into())));
            return Ok(parts.ids().filter(|&id| lacking(id)).map(failed).collect());
        }
    };
    let facts = draw.sample.cells();
    let mut done = vec![(parts.graph, Part { seconds, ..part(|| Ok(facts.clone())) })];
    let problem_of = |k| attempt(|| draw.problem(k)).0;
    let own = problem_of(point.generator.k);

    let is_measured = parts.measurements.iter().any(|&id| lacking(id));
    if let Some(theory) = parts.theory.filter(|&id| lacking(id) || is_measured) {
        let (checked, seconds) = attempt(|| draw.check(own.as_ref().map_err(String::clone)?));
        let checked = || checked.as_ref().map_err(String::clone);
        let theory_part = Part { seconds, ..part(|| Ok(checked()?.cells())) };
        let mut measured = vec![
            part(|| Err(checked().err().unwrap_or_default().into()));
            parts.measurements.len()
        ];
        if let (true, Ok(checked), None) = (is_measured, checked(), &theory_part.error) {
            let given = [&point.cells[..], &[repeat.into()], &facts, &theory_part.cells].concat();
            let gauge = Gauge::new(checked);
            derivation.complete(given, &|_, it| it, &mut |index, cells| {
                // A stored formula is not needed again, but a later one may use a custom quantity.
                if lacking(parts.measurements[index]) || !derivation.is_part(cells.len()) {
                    measured[index] = part(|| Ok(vec![derivation.measure(index, cells, &gauge)]));
                }
                measured[index].cells.first().cloned().into()
            });
        }
        done.push((theory, theory_part));
        done.extend(parts.measurements.iter().copied().zip(measured));
    }

    let other = (point.asked_k != point.generator.k).then(|| problem_of(point.asked_k));
    let asked = other.as_ref().unwrap_or(&own);
    for (variant, &id) in experiment.methods.iter().zip(&parts.methods).filter(|it| lacking(*it.1))
    {
        let mut charged = None;
        let mut scored = part(|| {
            let start = Instant::now();
            let found = draw.cluster(asked.as_ref().map_err(String::clone)?, &*variant.method)?;
            charged = Some(found.seconds.unwrap_or(start.elapsed().as_secs_f64()));
            Ok(found.cells(&draw.sample))
        });
        scored.is_final = scored.error.is_none() || !variant.method.is_command();
        done.push((id, Part { charged, ..scored }));
    }
    done.retain(|entry| lacking(entry.0));
    Ok(done)
}
