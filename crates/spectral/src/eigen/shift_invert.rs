//! The strategy for graphs with a small sparse factor: Chebyshev polynomials of `(L − σI)⁻¹`.
//!
//! Inverting widens the gaps between the eigenvalues near `σ`. That starts just below 0, and moves up
//! to the unconverged eigenvalues if they are crowded far from it, as on a wheel.

use super::block::{Block, PURGE_GROWTH};
use super::factor::{Factor, Pattern};
use super::pairs::Solver;
use super::strategy::{Need, Strategy};
use super::substitution::solve;
use crate::deflation::Deflation;
use crate::error::SpectralError;
use crate::interval::{Interval, chebyshev, growth_rate};
use crate::panel::{Panel, by_column, for_each_row, lanes, load, store, vectorized};
use rayon::prelude::*;
use std::sync::Arc;

/// The least distance from the shift to an eigenvalue: far enough above rounding error for the
/// pivots to have the right signs.
const CLEARANCE: f64 = 1e-11;
/// The solves that are made one at a time at the start. Until the Ritz values show the tiniest
/// eigenvalues, two at once could drown the rest in rounding errors. Those are alike on twin
/// vertices, so the eigenvectors that tell twins apart would be lost.
const FIRST_SOLVES: usize = 2;
/// The most solves in one filter. A solve costs more than a Rayleigh–Ritz step, so little is saved
/// by more.
const MAX_SOLVES: usize = 4;
/// The solves that a run takes from a well-placed shift.
pub(super) const USUAL_SOLVES: f64 = 15.0;
/// The memory of its three panels for each column, over that of the block's two.
pub(super) const PANELS: f64 = 1.5;
/// A new shift must be this many times nearer to the unconverged eigenvalues, which halves the solves.
const NEARER: f64 = 4.0;

pub(super) struct ShiftInvert {
    pattern: Arc<Pattern>,
    factor: Factor,
    shift: f64,
    /// How many residuals below a Ritz value the next shift is tried. It grows after a failure.
    caution: f64,
    /// Three panels for each group of columns, in the factor's order.
    rooms: Vec<[Panel; 3]>,
}

/// The shape of one filter.
#[derive(Clone, Copy)]
struct Pass {
    cut: f64,
    degree: usize,
    /// The leading columns that it leaves alone, and those of them that it projects out after each solve.
    locked: usize,
    purged: usize,
}

impl ShiftInvert {
    /// `None` if the factorisation fails or does not fit into memory.
    pub fn new(pattern: Arc<Pattern>) -> Option<Self> {
        let shift = -CLEARANCE;
        let factor = pattern.factorize(shift)?;
        Some(Self { pattern, factor, shift, caution: 1.0, rooms: Vec::new() })
    }

    /// Makes the first solves, on a block that is freshly drawn or holds Ritz vectors.
    pub fn start(&mut self, block: &mut Block) -> Result<(), SpectralError> {
        for _ in 0..FIRST_SOLVES {
            if block.values.is_empty() {
                let first = Pass { cut: Interval::TOP, degree: 1, locked: 0, purged: 0 };
                self.recur(block, first, &|_| 0.0, &|_, _| 1.0);
            } else {
                self.filter(block, Interval::TOP, 1, 0);
            }
            block.rayleigh_ritz()?;
        }
        Ok(())
    }

    /// The eigenvalue from which on to damp.
    fn cut(&self, block: &Block, need: &Need) -> f64 {
        let (last, top) = need.last_and_top(block);
        let is_multiple = need.ends_in_a_multiple(block);
        top.max(if is_multiple { 2.0 * last - self.shift.max(0.0) } else { last })
    }

    /// Maps the eigenvalues from `cut` upward into `(−1, 1]`.
    fn argument(&self, cut: f64, eigenvalue: f64) -> f64 {
        2.0 * (cut - self.shift) / (eigenvalue - self.shift) - 1.0
    }

    /// Factorises anew at a better shift, if that saves more than it costs. The pivots count the
    /// eigenvalues below a shift, and only locked ones may be there.
    fn move_shift(&mut self, block: &Block, need: &Need) {
        let (first, top) = (block.values[need.locked], block.values[block.width() - 1]);
        let distance = self.caution * block.residuals[need.locked].max((top - first) / NEARER);
        let (cost, solves) = (self.pattern.cost, self.products_ahead(block, need));
        let shift = first - distance.max(CLEARANCE);
        let pays = (solves - USUAL_SOLVES) * cost.of_solve(block.width()) > 2.0 * cost.of_factor
            && NEARER * (first - shift) < first - self.shift
            && shift > CLEARANCE;
        // A column below the shift may have lost its lock, if the tolerance has shrunk.
        let shift = match first - self.shift < CLEARANCE / 2.0 {
            true => -CLEARANCE,
            false if pays => shift,
            false => return,
        };
        let allowed = block.laplacian.nullity() + need.locked;
        match self.pattern.factorize(shift) {
            Some(factor) if self.pattern.negative_pivots(&factor) <= allowed => {
                (self.factor, self.shift) = (factor, shift);
            }
            _ => self.caution *= 2.0,
        }
    }

    /// Applies the Chebyshev polynomial `T` of the argument to all but the first `locked` columns.
    ///
    /// A Ritz vector has `(L − σ)⁻¹ x = (x − (L − σ)⁻¹ r) / (θ − σ)`. So, as in [`Block::filter`], only
    /// a correction to `T(θ) x` is computed, and the errors of a solve shrink with the residuals.
    fn filter(&mut self, block: &mut Block, cut: f64, degree: usize, locked: usize) {
        let distances: Vec<f64> = block.values.iter().map(|value| value - self.shift).collect();
        let arguments: Vec<f64> = block.values.iter().map(|&it| self.argument(cut, it)).collect();
        let keep = |column: usize| chebyshev(degree, arguments[column]);
        let weight = |step, column: usize| -chebyshev(step, arguments[column]) / distances[column];
        // The Rayleigh–Ritz step removes what has grown only a little.
        let is_tame = |column: usize| keep(column).abs() < PURGE_GROWTH.exp();
        let purged = if (0..locked).all(is_tame) { 0 } else { locked };
        self.recur(block, Pass { cut, degree, locked, purged }, &keep, &weight);
    }

    /// Sets each column to `keep · x + Z`, where `Z` follows Chebyshev's recurrence from 0, with
    /// `weight` times the remainder added before each solve.
    fn recur(
        &mut self,
        block: &mut Block,
        pass: Pass,
        keep: &dyn Fn(usize) -> f64,
        weight: &(dyn Fn(usize, usize) -> f64 + Sync),
    ) {
        // One thread solves for a cache line of columns, or for half of one if that occupies another.
        let is_few = block.width() - pass.locked <= 4 * rayon::current_num_threads();
        let recur = if is_few { Self::recur_by::<4> } else { Self::recur_by::<8> };
        recur(self, block, pass, keep, weight);
        block.products += pass.degree;
    }

    fn recur_by<const W: usize>(
        &mut self,
        block: &mut Block,
        Pass { cut, degree, locked, purged }: Pass,
        keep: &dyn Fn(usize) -> f64,
        weight: &(dyn Fn(usize, usize) -> f64 + Sync),
    ) {
        let Self { pattern, factor, shift, rooms, .. } = self;
        let (n, width, order) = (block.vectors.count(), block.width(), pattern.order());
        rooms.resize_with((width - locked).div_ceil(W), Default::default);
        let deflation =
            Deflation::null_space(block.laplacian).and_columns(&block.vectors, 0..purged);
        let (remainder, scale) = (block.remainder.values(), 2.0 * (cut - *shift));
        let groups = rooms.par_iter_mut().enumerate().map(|(group, room)| {
            let first = locked + group * W;
            let [solved, mut current, mut previous] =
                room.each_mut().map(|panel| panel.rows::<f64, W>(n));
            for step in 0..degree {
                let weight = by_column::<W>(first, width, |column| weight(step, column));
                // The terms before the first are 0, and are not stored.
                let term = {
                    #[inline(always)]
                    move |panel: &[[f64; W]], row: usize, from: usize| {
                        if step >= from { panel[row] } else { [0.0; W] }
                    }
                };
                let own = &*current;
                vectorized(
                    #[inline(always)]
                    || {
                        for (row, (slot, &vertex)) in solved.iter_mut().zip(order).enumerate() {
                            // Past the end of its row, a full read meets weights of 0.
                            let source: [f64; W] =
                                load(&remainder[vertex as usize * width + first..]);
                            let own = term(own, row, 1);
                            *slot = lanes(|i| own[i] + weight[i] * source[i]);
                        }
                    },
                );
                solve(pattern, factor, solved);
                let gain = if step == 0 { 1.0 } else { 2.0 };
                vectorized(
                    #[inline(always)]
                    || {
                        for (row, solved) in solved.iter().enumerate() {
                            let (own, before) = (term(own, row, 1), term(previous, row, 2));
                            previous[row] =
                                lanes(|i| gain * (scale * solved[i] - own[i]) - before[i]);
                        }
                    },
                );
                std::mem::swap(&mut current, &mut previous);
                deflation.remove_from_permuted(current, order);
            }
            &*current
        });
        let groups: Vec<&[[f64; W]]> = groups.collect();
        let keep = |group| by_column::<W>(locked + group * W, width, keep);
        let groups: Vec<_> = groups.into_iter().zip((0..).map(keep)).collect();
        let (groups, places) = (&groups[..], pattern.places());
        for_each_row(
            block.vectors.values_mut(),
            width,
            #[inline(always)]
            move |vertex, values| {
                for (slot, (group, keep)) in values[locked..].chunks_mut(W).zip(groups) {
                    let (old, change) = (load::<f64, W>(slot), group[places[vertex] as usize]);
                    store::<f64, W>(slot, lanes(|i| keep[i] * old[i] + change[i]));
                }
                []
            },
        );
    }
}

impl Strategy for ShiftInvert {
    fn solver(&self) -> Solver {
        Solver::ShiftInvert
    }

    fn products_ahead(&self, block: &Block, need: &Need) -> f64 {
        need.gain() / growth_rate(self.argument(self.cut(block, need), need.last_and_top(block).0))
    }

    fn step(&mut self, block: &mut Block, need: &Need) -> Result<f64, SpectralError> {
        self.move_shift(block, need);
        let cut = self.cut(block, need);
        let rate = |column: usize| growth_rate(self.argument(cut, block.values[column].max(0.0)));
        let (degree, promised) = need.degree(rate, MAX_SOLVES);
        self.filter(block, cut, degree, need.locked);
        block.rayleigh_ritz()?;
        Ok(promised)
    }
}
