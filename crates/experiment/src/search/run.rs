//! One whole search: its starts, its rounds, and the shrinking of its winners.

use super::candidate::Candidate;
use super::climb::{Arena, Climber, Scored};
use super::goal::{Goal, Score};
use super::kept::Kept;
use super::shrink::size;
use super::spec::Search;
use super::starts;
use crate::error::{Error, Result};
use crate::parts::{Parts, Versions};
use crate::plan::Experiment;
use crate::sample::Sample;
use crate::single::{Checker, Outcome};
use crate::store::{Store, TrialKey, Writer};
use graph::random::chunk_stream;
use rand::RngExt;
use rayon::prelude::*;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use theory::{Budget, Claim, Judgement};

/// Of the evaluations, the starts get one part, each round one, and the shrinking the rest.
const PARTS: u64 = 7;
const LINEAGES: [usize; 5] = [64, 32, 16, 8, 4];
/// Starts are judged in this many pieces, each of which keeps its best few. That keeps them varied.
const PIECES: usize = 32;
/// Of the graphs that refute the claim or come nearest, so many are shrunk.
const SHRUNK: usize = 4;

/// What a search found.
pub struct Finding {
    pub search: Search,
    pub claim: Claim,
    pub evaluations: u64,
    /// The most extreme ratio that was met, before the graph was shrunk.
    pub best_ratio: Option<f64>,
    /// `None` if no graph that it tried says anything about the claim.
    pub worst: Option<Worst>,
}

pub struct Worst {
    /// Its truth is the partition that was judged.
    pub sample: Sample,
    /// As `check` gives it on that partition.
    pub outcome: Outcome,
    pub judgement: Judgement,
}

pub struct Searcher<'a> {
    experiment: &'a Experiment,
    search: &'a Search,
    goal: Goal,
    ks: Vec<usize>,
}

impl<'a> Searcher<'a> {
    /// # Errors
    /// If a key is out of range, or the statement or the condition cannot be judged on a single graph.
    pub fn new(experiment: &'a Experiment, search: &'a Search) -> Result<Self> {
        search.fault().map_or(Ok(()), |(_, cause)| Err(Error::input(cause)))?;
        let mut ks: Vec<usize> =
            experiment.grid.points.iter().map(|point| point.generator.k).collect();
        ks.retain(|k| (2..search.vertices).contains(k));
        ks.sort_unstable();
        ks.dedup();
        let ks = search.k.map_or(if ks.is_empty() { vec![2] } else { ks }, |k| vec![k]);
        Ok(Self { experiment, search, goal: Goal::new(experiment, search)?, ks })
    }

    pub fn checker(&self) -> &Checker {
        &self.goal.checker
    }

    /// The quantities and conjectures that need the grid, and so cannot be judged on one graph.
    pub fn left_out(&self) -> &[String] {
        &self.goal.left_out
    }

    /// Once `stop` is set it returns the best graph so far. `progress` hears of each evaluation.
    pub fn run(&self, stop: &AtomicBool, progress: &(dyn Fn(u64) + Sync)) -> Result<Finding> {
        self.finding(self.compute(stop, progress))
    }

    /// The same, unless the store has its result. Otherwise that is added to it.
    pub fn stored(
        &self,
        store: &Store,
        writer: &Writer,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Finding> {
        let key = self.key();
        let parts = store
            .contains(key, 0)
            .then(|| store.frames().parts(key, [0].into_iter()))
            .transpose()?;
        if let Some(kept) = parts.and_then(|parts| Kept::of(parts.first()?)) {
            return self.finding(kept);
        }
        let kept = self.compute(&AtomicBool::new(false), progress);
        writer.append(key, vec![(0, kept.part())]).and(writer.sync())?;
        self.finding(kept)
    }

    /// A hash of the search, of its claims with their definitions written out, and of its starts.
    fn key(&self) -> TrialKey {
        let (Search { vertices, evaluations, keep, seed, .. }, versions) =
            (self.search, Versions::current(self.experiment));
        let mut text = format!(
            "{} {vertices} {evaluations} {keep} {seed} {}",
            env!("VERSION_OF_SEARCH"),
            self.goal.identity()
        );
        text.extend(self.ks.iter().map(|k| format!(" k={k}")));
        for point in &self.experiment.grid.points {
            text += &format!(
                " {} {}",
                Parts::new(self.experiment, &versions, point).trial(0),
                point.trials
            );
        }
        xxhash_rust::xxh3::xxh3_128((text + versions.of("program")).as_bytes())
    }

    fn compute(&self, stop: &AtomicBool, progress: &(dyn Fn(u64) + Sync)) -> Kept {
        graph::memory::keep_freed();
        let (Search { evaluations, keep, seed, .. }, spent) = (self.search, AtomicU64::new(0));
        let count = |done| {
            spent.fetch_add(done, Ordering::Relaxed);
            progress(done)
        };
        let arena =
            Arena { goal: &self.goal, most_vertices: self.search.vertices, stop, progress: &count };
        let climber = |stage: &str, index: usize, budget: u64| Climber {
            arena,
            left: Cell::new(budget),
            rng: chunk_stream(*seed, stage, index),
        };
        let part = evaluations / PARTS;

        let trials: Vec<_> = starts::trials(self.experiment, &self.ks, self.search.vertices)
            .take(part as usize / 2)
            .collect();
        let piece = |index| {
            self.best_starts(
                climber("starts", index, part.div_ceil(PIECES as u64)),
                trials.iter().skip(index).step_by(PIECES),
            )
        };
        let mut best: Vec<Scored> = (0..PIECES).into_par_iter().flat_map_iter(piece).collect();
        for (round, lineages) in LINEAGES.into_iter().enumerate() {
            rank(&mut best, lineages);
            let (stage, budget) = (format!("round {round}"), part / best.len().max(1) as u64);
            best = best
                .into_par_iter()
                .enumerate()
                .map(|(at, it)| climber(&stage, at, budget).climb(it))
                .collect();
            if best.iter().any(|it| it.score.refutes()) {
                break;
            }
        }
        rank(&mut best, usize::MAX);
        let Some(top) = best.first().map(|it| it.score.clone()) else {
            return Kept { evaluations: spent.into_inner(), ..Kept::default() };
        };
        let passes = |it: &Score| {
            if top.refutes() { it.refutes() } else { it.badness >= top.badness + libm::log(*keep) }
        };
        best.retain(|it| passes(&it.score));
        best.sort_by_key(|it| size(&it.candidate));
        best.truncate(if top.refutes() { 2 * SHRUNK } else { SHRUNK });
        let budget = evaluations.saturating_sub(spent.load(Ordering::Relaxed)) / best.len() as u64;
        let shrink = |(at, it)| climber("shrinking", at, budget).shrink(it, &passes);
        let shrunk: Vec<Scored> = best.into_par_iter().enumerate().map(shrink).collect();
        let graph = shrunk
            .into_iter()
            .min_by_key(|it| size(&it.candidate))
            .map(|it| self.judged(it, &passes));
        Kept { evaluations: spent.into_inner(), best_ratio: top.judgement.ratio, graph }
    }

    /// The best of these trials, and the best of as many random graphs as the budget has left.
    fn best_starts<'t>(
        &self,
        mut climber: Climber,
        trials: impl Iterator<Item = &'t (usize, usize)>,
    ) -> Vec<Scored> {
        let drawn =
            trials.filter_map(|&trial| climber.judge(starts::of_trial(self.experiment, trial)?));
        let (mut of_sweep, mut random): (Vec<_>, _) = (drawn.collect(), Vec::new());
        while !climber.is_spent() {
            let k = self.ks[climber.rng.random_range(0..self.ks.len())];
            random.extend(
                starts::random(k, self.search.vertices, &mut climber.rng)
                    .and_then(|it| climber.judge(it)),
            );
            rank(&mut random, LINEAGES[0] / PIECES);
        }
        rank(&mut of_sweep, 1);
        of_sweep.extend(random);
        of_sweep.truncate(LINEAGES[0] / PIECES);
        of_sweep
    }

    /// With the partition that was judged, and sorted by cluster unless that changes a tie that matters.
    fn judged(
        &self,
        Scored { candidate, score }: Scored,
        passes: &dyn Fn(&Score) -> bool,
    ) -> Candidate {
        let plain = Candidate { labels: score.partition.labels().into(), ..candidate };
        let sorted = plain.sorted();
        if self.goal.score_on(&sorted, false).is_some_and(|it| passes(&it)) {
            sorted
        } else {
            plain
        }
    }

    fn finding(&self, Kept { evaluations, best_ratio, graph }: Kept) -> Result<Finding> {
        let worst = graph.and_then(|it| it.sample()).map(|sample| {
            let outcome =
                self.goal.checker.check(&sample, None, true, Budget::check(1.0), false)?;
            Ok(Worst { judgement: outcome.verdicts[self.goal.claim].1, outcome, sample })
        });
        let (search, claim) = (self.search.clone(), self.goal.claim().clone());
        Ok(Finding { search, claim, evaluations, best_ratio, worst: worst.transpose()? })
    }
}

/// Keeps so many, the worst for the claim first.
fn rank(all: &mut Vec<Scored>, count: usize) {
    all.sort_by(|a, b| {
        b.score.refutes().cmp(&a.score.refutes()).then(b.score.badness.total_cmp(&a.score.badness))
    });
    all.truncate(count);
}
