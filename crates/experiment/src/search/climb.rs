//! Improving one graph within a budget of evaluations.

use super::candidate::Candidate;
use super::goal::{Goal, Score};
use argmin::core::{CostFunction, Executor};
use argmin::solver::neldermead::NelderMead;
use graph::random::Stream;
use rand::RngExt;
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering};

/// The cost of a graph that does not count. It is finite, so that the simplex can be averaged.
const USELESS: f64 = 1e30;
/// Evaluations for each weight in one run of the simplex. Short runs with new simplices do better
/// than long ones, which collapse on the edge of the region that counts.
const EVALUATIONS_PER_WEIGHT: u64 = 25;
/// The share of runs that keep the structure, and only tune the weights again.
const RETUNING: f64 = 0.45;

#[derive(Clone, Debug)]
pub struct Scored {
    pub candidate: Candidate,
    pub score: Score,
}

/// What all workers share.
#[derive(Clone, Copy)]
pub struct Arena<'a> {
    pub goal: &'a Goal,
    pub most_vertices: usize,
    /// Once it is set, no graph is judged any more.
    pub stop: &'a AtomicBool,
    /// Hears of each evaluation.
    pub progress: &'a (dyn Fn(u64) + Sync),
}

/// One worker, with its own budget and random numbers, so that threads change nothing.
pub struct Climber<'a> {
    pub arena: Arena<'a>,
    pub left: Cell<u64>,
    pub rng: Stream,
}

/// What to minimise, or `None` for a graph that will not do. Minus infinity ends the run.
pub type Cost<'a> = &'a dyn Fn(&Scored) -> Option<f64>;

impl Climber<'_> {
    pub fn is_spent(&self) -> bool {
        self.left.get() == 0 || self.arena.stop.load(Ordering::Relaxed)
    }

    pub fn judge(&self, candidate: Candidate) -> Option<Scored> {
        (!self.is_spent()).then(|| self.left.set(self.left.get() - 1))?;
        (self.arena.progress)(1);
        Some(Scored { score: self.arena.goal.score(&candidate)?, candidate })
    }

    /// The best graph that Nelder and Mead's method meets, over the logarithms of the weights. Its first
    /// simplex has steps of about `step`.
    pub fn tune(&mut self, start: &Candidate, step: f64, cost: Cost) -> Option<Scored> {
        let centre = start.log_weights();
        let mut simplex = vec![centre.clone(); centre.len() + 1];
        for (index, corner) in simplex[1..].iter_mut().enumerate() {
            corner[index] += if self.rng.random() { step } else { -step };
        }
        let (best, left) =
            (RefCell::new(None), Cell::new(EVALUATIONS_PER_WEIGHT * centre.len() as u64));
        let (iterations, solver) =
            (left.get(), NelderMead::new(simplex).with_sd_tolerance(1e-7).ok()?);
        let problem = Tuning { climber: self, start, cost, best: &best, left: &left };
        // The best graph is kept as it is met, so the solver's own result is not needed.
        let _ = Executor::new(problem, solver).configure(|state| state.max_iters(iterations)).run();
        best.into_inner().map(|(_, scored)| scored)
    }

    /// Changes and tunes `best` until the budget is spent or the claim is refuted.
    pub fn climb(&mut self, mut best: Scored) -> Scored {
        let mut is_tuned = false;
        while !self.is_spent() && !best.score.refutes() {
            let Arena { goal, most_vertices, .. } = self.arena;
            let start = match !std::mem::replace(&mut is_tuned, true)
                || self.rng.random::<f64>() < RETUNING
            {
                true => best.candidate.clone(),
                false => best.candidate.mutated(most_vertices, !goal.judges_best, &mut self.rng),
            };
            if start.sample().is_some() {
                // From fine to coarse: factors from 1.02 to 7.
                let step = 2.0 * libm::pow(0.01, self.rng.random());
                let found = self.tune(&start, step, &until_refuted);
                best = found.filter(|it| it.score.badness > best.score.badness).unwrap_or(best);
            }
        }
        best
    }
}

fn until_refuted(it: &Scored) -> Option<f64> {
    Some(if it.score.refutes() { f64::NEG_INFINITY } else { -it.score.badness })
}

struct Tuning<'a> {
    climber: &'a Climber<'a>,
    start: &'a Candidate,
    cost: Cost<'a>,
    best: &'a RefCell<Option<(f64, Scored)>>,
    left: &'a Cell<u64>,
}

impl CostFunction for Tuning<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, logs: &Vec<f64>) -> Result<f64, argmin::core::Error> {
        let Some(left) = self.left.get().checked_sub(1) else { return Ok(USELESS) };
        self.left.set(left);
        let scored = self.climber.judge(self.start.with_log_weights(logs));
        let Some((cost, scored)) = scored.and_then(|it| Some(((self.cost)(&it)?, it))) else {
            return Ok(USELESS);
        };
        if self.best.borrow().as_ref().is_none_or(|best| cost < best.0) {
            self.best.replace(Some((cost, scored)));
        }
        if cost == f64::NEG_INFINITY {
            self.left.set(0);
        }
        Ok(cost.max(-USELESS))
    }
}
