//! Drawing the edges of a block by geometric jumps.

use super::planted::random_factor;
use crate::EdgeList;
use crate::random::Stream;
use rand::RngExt;
use std::ops::Range;

const BATCH: usize = 32;

/// A stream's uniform numbers in order, drawn in batches so that their logarithms overlap.
struct Draws {
    rng: Stream,
    uniforms: [f64; BATCH],
    logs: [f64; BATCH],
    used: usize,
}

impl Draws {
    fn new(rng: Stream) -> Self {
        Self { rng, uniforms: [0.0; BATCH], logs: [0.0; BATCH], used: BATCH }
    }

    #[inline]
    fn advance(&mut self) -> usize {
        if self.used == BATCH {
            self.refill();
        }
        self.used += 1;
        self.used - 1
    }

    #[inline(never)]
    fn refill(&mut self) {
        self.uniforms.fill_with(|| self.rng.random());
        self.logs = self.uniforms.map(|uniform| libm::log(1.0 - uniform));
        self.used = 0;
    }

    #[inline]
    fn uniform(&mut self) -> f64 {
        self.uniforms[self.advance()]
    }

    /// The logarithm of a number that is uniform on `(0, 1]`.
    #[inline]
    fn log_of_positive(&mut self) -> f64 {
        self.logs[self.advance()]
    }
}

/// Draws the pairs of positions `u < v` in a block of rows and columns.
pub(super) struct Sampler {
    spread: f64,
    draws: Draws,
    pub edges: EdgeList,
}

impl Sampler {
    pub fn new(spread: f64, rng: Stream) -> Self {
        Self { spread, draws: Draws::new(rng), edges: EdgeList::default() }
    }

    /// The failures before the next success, where `log_failure = ln(1 − p) < 0`.
    #[inline]
    fn failures(&mut self, log_failure: f64) -> usize {
        (self.draws.log_of_positive() / log_failure) as usize
    }

    #[inline]
    fn add(&mut self, u: usize, v: usize, weight: f64) {
        let weight = weight * random_factor(self.spread, || self.draws.uniform());
        self.edges.push(u as u32, v as u32, weight);
    }

    pub fn uniform(&mut self, rows: Range<usize>, columns: Range<usize>, p: f64, weight: f64) {
        if p == 0.0 {
            return;
        }
        let log_failure = libm::log1p(-p);
        let mut skip = self.failures(log_failure);
        for u in rows {
            let mut v = columns.start.max(u + 1);
            while skip < columns.end - v {
                self.add(u, v + skip, weight);
                v += skip + 1;
                skip = self.failures(log_failure);
            }
            skip -= columns.end - v;
        }
    }

    /// Probabilities fall along a row, so the last one seen bounds the rest: jump with that bound,
    /// and accept with the ratio of the true probability to it.
    pub fn corrected(
        &mut self,
        rows: Range<usize>,
        columns: Range<usize>,
        p: f64,
        weight: f64,
        propensities: &[f64],
    ) {
        for u in rows {
            let chance = |v: usize| (p * propensities[u] * propensities[v]).min(1.0);
            let mut v = columns.start.max(u + 1);
            let mut bound = if v < columns.end { chance(v) } else { 0.0 };
            while bound > 0.0 {
                v = v.saturating_add(self.failures(libm::log1p(-bound)));
                if v >= columns.end {
                    break;
                }
                if self.draws.uniform() * bound < chance(v) {
                    self.add(u, v, weight);
                }
                bound = chance(v);
                v += 1;
            }
        }
    }
}
