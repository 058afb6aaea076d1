//! Making a graph fit in a paper: fewer vertices, fewer edges, small whole weights.

use super::candidate::Candidate;
use super::climb::{Climber, Scored};
use super::goal::Score;

/// Each largest weight that is tried is this much above the last, up to that of the weights' spread.
const GROWTH: f64 = 1.05;
const LARGEST_WEIGHT: f64 = 1e12;
/// The evaluations that are kept for rounding: one for each of those largest weights, twice over.
const FOR_ROUNDING: u64 = 1200;
const NARROWING_RUNS: usize = 4;

/// What makes one graph simpler than another, most important first.
pub fn size(candidate: &Candidate) -> (usize, usize, u64) {
    let (low, high) = candidate.weight_range();
    let is_whole = candidate.edges.iter().all(|edge| edge.2.fract() == 0.0) && low >= 1.0;
    (candidate.vertex_count(), candidate.edges.len(), if is_whole { high as u64 } else { u64::MAX })
}

impl Climber<'_> {
    /// The simplest graph found from `start` whose score `passes`.
    pub fn shrink(&mut self, start: Scored, passes: &dyn Fn(&Score) -> bool) -> Scored {
        let reserve = self.left.get().min(FOR_ROUNDING).max(self.left.get() / 5);
        self.left.set(self.left.get() - reserve);
        let mut best = start;
        while let Some(smaller) = self.smaller(&best.candidate, passes) {
            best = smaller;
        }
        self.left.set(self.left.get() + reserve);
        let plain = self.whole(&best.candidate, passes);
        let spread = |it: &Scored| {
            let (low, high) = it.candidate.weight_range();
            passes(&it.score).then(|| libm::log(high / low))
        };
        let mut narrow = best.clone();
        for _ in 0..NARROWING_RUNS {
            let tuned = (self.left.get() > FOR_ROUNDING / 2)
                .then(|| self.tune(&narrow.candidate, 0.7, &spread));
            narrow = tuned.flatten().unwrap_or(narrow);
        }
        let rounded = plain.into_iter().chain(self.whole(&narrow.candidate, passes));
        rounded.min_by_key(|it| size(&it.candidate)).unwrap_or(best)
    }

    /// With one vertex or else one edge less, and its weights tuned again if need be.
    fn smaller(&mut self, graph: &Candidate, passes: &dyn Fn(&Score) -> bool) -> Option<Scored> {
        let removed = (0..graph.vertex_count()).map(|vertex| graph.without_vertex(vertex, None));
        let merged = graph.edges.iter().map(|&(u, v, _)| graph.without_vertex(v, Some(u)));
        let thinned = (0..graph.edges.len()).map(|index| graph.without_edge(index));
        let usable = removed.chain(merged).chain(thinned).filter(|it| it.sample().is_some());
        let mut options: Vec<_> = usable.map(|it| (self.judge(it.clone()), it)).collect();
        if let Some(free) = options.iter().flat_map(|it| &it.0).find(|it| passes(&it.score)) {
            return Some(free.clone());
        }
        let badness = |it: &Option<Scored>| it.as_ref().map_or(f64::MIN, |it| it.score.badness);
        options.sort_by(|a, b| badness(&b.0).total_cmp(&badness(&a.0)));
        let cost = |it: &Scored| {
            Some(if passes(&it.score) { f64::NEG_INFINITY } else { -it.score.badness })
        };
        options.iter().find_map(|(_, option)| {
            let coarse = self.tune(option, 0.7, &cost)?;
            let found = if passes(&coarse.score) {
                coarse
            } else {
                self.tune(&coarse.candidate, 0.2, &cost)?
            };
            passes(&found.score).then_some(found)
        })
    }

    /// With the smallest whole weights in about the same proportions that pass.
    fn whole(&self, graph: &Candidate, passes: &dyn Fn(&Score) -> bool) -> Option<Scored> {
        let tops = std::iter::successors(Some(1.0), |top: &f64| Some((top * GROWTH).ceil()));
        let high = graph.weight_range().1;
        tops.take_while(|&top| top <= LARGEST_WEIGHT).find_map(|top| {
            let edges =
                graph.edges.iter().map(|&(u, v, w)| (u, v, (w / high * top).round().max(1.0)));
            self.judge(Candidate { edges: edges.collect(), ..graph.clone() })
                .filter(|it| passes(&it.score))
        })
    }
}
