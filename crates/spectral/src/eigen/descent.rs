//! The strategy for graphs that are slow only in their thin parts: steps that a spanning forest
//! preconditions (Knyazev's LOBPCG, SIAM J. Sci. Comput. 23, 2001).
//!
//! A long tail on an expander has low eigenvalues that a polynomial needs a huge degree to tell
//! apart, and the expander has no small factor. The same holds for `D − W` with very unequal degrees,
//! whose low eigenvectors live on the smallest. The forest's matrix is near `L` on both.

use super::block::Block;
use super::forest::Forest;
use super::pairs::Solver;
use super::strategy::{Need, Strategy};
use crate::dense::{gram, randomize, times};
use crate::error::SpectralError;
use crate::interval::Interval;
use crate::panel::for_each_row;
use graph::Points;
use std::sync::Arc;

/// A step works on this many blocks: the vectors, their corrections and their last moves.
pub(super) const BLOCKS: usize = 3;
/// A run takes about as long as this many products of a filter: some 40 steps, each worth 15.
pub(super) const USUAL_PRODUCTS: f64 = 600.0;
/// The powers of e that a step gains even in a slow run.
const STEP_GAIN: f64 = 0.15;
/// At that rate these steps reach rounding level. If they do not, the block is too narrow.
const MOST_STEPS: usize = 250;
/// The wide block is ill-conditioned, and its rotation leaves noise of up to this size in the
/// residuals. From there on, a short filter follows each step and cuts the noise some fifteenfold.
const NOISY: f64 = 3e-13;
const SMOOTH_FROM: f64 = 0.02;
const SMOOTHING_DEGREE: usize = 17;

pub(super) struct Descent<'a> {
    forest: Arc<Forest>,
    wide: Block<'a>,
    moves: Points,
    steps: usize,
}

impl<'a> Descent<'a> {
    pub fn new(forest: Arc<Forest>, block: &Block<'a>) -> Self {
        let (laplacian, width) = (block.laplacian, block.width());
        let mut moves = Points::zeros(laplacian.size(), width);
        randomize(&mut moves, 0..width, graph::random::derive(block.seed, "descent"));
        Self { forest, wide: block.with_width(BLOCKS * width), moves, steps: 0 }
    }
}

impl Strategy for Descent<'_> {
    fn solver(&self) -> Solver {
        Solver::Preconditioned
    }

    fn products_ahead(&self, _: &Block, _: &Need) -> f64 {
        if self.steps < MOST_STEPS { USUAL_PRODUCTS } else { f64::INFINITY }
    }

    fn step(&mut self, block: &mut Block, need: &Need) -> Result<f64, SpectralError> {
        self.forest.solve(&mut block.remainder);
        let (width, parts) = (block.width(), [&block.vectors, &block.remainder, &self.moves]);
        for_each_row(self.wide.vectors.values_mut(), BLOCKS * width, |row, values| {
            let slots = values.chunks_exact_mut(width).zip(parts);
            slots.for_each(|(slot, part)| slot.copy_from_slice(part.row(row)));
            []
        });
        self.wide.rayleigh_ritz()?;
        std::mem::swap(&mut self.moves, &mut block.vectors);
        block.copy_lowest(&self.wide);
        // What is left of the old vectors outside the new ones spans the moves.
        let shadow = times(&block.vectors, gram(&block.vectors, &self.moves).as_ref());
        for_each_row(self.moves.values_mut(), width, |row, values| {
            values.iter_mut().zip(shadow.row(row)).for_each(|(x, along)| *x -= along);
            []
        });
        if need.residual < NOISY {
            let low = block.values[width - 1].clamp(SMOOTH_FROM, 1.0);
            block.filter(Interval { low, high: Interval::TOP }, SMOOTHING_DEGREE, 0);
            block.rayleigh_ritz()?;
        }
        self.steps += 1;
        block.products += BLOCKS;
        Ok(STEP_GAIN)
    }
}
