//! Local search that lowers a partition's worst conductance.

mod moves;
mod regroup;

use graph::random::{self, Stream};
use graph::{Cuts, Graph, Partition};
use moves::Mover;

/// Regrouping ends after this many failures in a row, or this many tries in all. Four failures
/// try each of the two best partners twice, and the total bounds the cost when `k` is large.
const PATIENCE: usize = 4;
const MOST_REGROUPINGS: usize = 48;
/// Annealing cools from this temperature to 0 in this many passes. At the start, a move that cuts
/// one more edge is taken about three times in ten, which loosens boundaries and keeps the cores.
const HEAT: f64 = 0.8;
const ANNEALING_PASSES: usize = 60;
/// The objective's powers, as numbers of squarings: 4, 16 and 64. Each is a factor of 4 nearer to
/// the maximum, and squaring is much cheaper than a general power.
const BROAD: u32 = 2;
const FOCUSED: u32 = 4;
const SHARP: u32 = 6;

/// How hard [`refine`] tries. Both make a bounded number of passes over the edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// One greedy pass over the vertices that are loosely tied to their cluster.
    Quick,
    /// Greedy passes, merges and splits of whole clusters, and annealing.
    Thorough,
}

/// A partition with as many clusters, and a worst conductance no higher. Unless that is strictly
/// lower, it is `partition` itself.
///
/// It is a local search on `Σᵢ φ(Sᵢ)^p`, and proves nothing about the optimum. A pass costs
/// `O(n + m)` for `m` edges: `Quick` makes one, and `Thorough` from a hundred to a few thousand.
///
/// # Panics
/// If the partition has another number of vertices than the graph.
pub fn refine(graph: &Graph, partition: &Partition, effort: Effort, seed: u64) -> Partition {
    let start = Scored::new(graph, partition.clone());
    let bar = start.worst();
    if bar == 0.0 {
        return start.partition;
    }
    let end = match effort {
        Effort::Quick => start.improved(graph, |mover| _ = mover.greedy_pass(FOCUSED, bar)),
        Effort::Thorough => search(graph, start, &mut random::stream(seed, "refine")),
    };
    if end.worst() < bar { end.partition } else { partition.clone() }
}

fn search(graph: &Graph, start: Scored, random: &mut Stream) -> Scored {
    let descend = |mover: &mut Mover| {
        mover.descend(BROAD, 4);
        mover.descend(FOCUSED, 4);
    };
    let mut best = start.improved(graph, descend);
    let (mut current, mut failures) = (best.clone(), 0);
    for _ in 0..MOST_REGROUPINGS {
        let regrouped =
            regroup::regroup(graph, &current.partition, &current.cuts, failures / 2, random);
        let Some(regrouped) = regrouped else { break };
        let next = Scored::new(graph, regrouped).improved(graph, descend);
        if next.worst() < best.worst() {
            best = next.clone();
        }
        // Several clusters may be equally bad, and mending one of them is progress.
        if next.soft_worst() < current.soft_worst() * (1.0 - 1e-4) {
            (current, failures) = (next, 0);
        } else {
            failures += 1;
            if failures == PATIENCE {
                break;
            }
        }
    }
    let sharpen = |mover: &mut Mover| {
        mover.descend(FOCUSED, 8);
        mover.descend(SHARP, 8);
    };
    let annealed = current.improved(graph, |mover| {
        for remaining in (1..=ANNEALING_PASSES).rev() {
            mover.shake(FOCUSED, HEAT * remaining as f64 / ANNEALING_PASSES as f64, random);
        }
        sharpen(mover);
    });
    if annealed.worst() < best.worst() { annealed } else { best }.improved(graph, sharpen)
}

/// A partition with its cuts summed afresh, free of the rounding in running sums.
#[derive(Clone)]
struct Scored {
    partition: Partition,
    cuts: Cuts,
}

impl Scored {
    fn new(graph: &Graph, partition: Partition) -> Self {
        Self { cuts: Cuts::new(graph, &partition), partition }
    }

    fn worst(&self) -> f64 {
        self.cuts.max_conductance()
    }

    /// The 16-norm of the conductances.
    fn soft_worst(&self) -> f64 {
        let worst = self.worst().max(f64::MIN_POSITIVE);
        let power = |phi: f64| (0..FOCUSED).fold(phi.max(0.0) / worst, |x, _| x * x);
        worst * (0..FOCUSED).fold(self.cuts.conductances().map(power).sum::<f64>(), |x, _| x.sqrt())
    }

    /// The best of this partition and those that `passes` come across.
    fn improved(self, graph: &Graph, passes: impl FnOnce(&mut Mover)) -> Self {
        let mut mover = Mover::new(graph, &self.partition, self.cuts.clone());
        passes(&mut mover);
        let found = mover.into_best().map(|partition| Self::new(graph, partition));
        found.filter(|found| found.worst() < self.worst()).unwrap_or(self)
    }
}
