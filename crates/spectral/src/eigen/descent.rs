//! Preconditioned steps (Knyazev's LOBPCG, SIAM J. Sci. Comput. 23, 2001).
//!
//! The top of the spectrum of `D − W` is set by the largest degree, and its low eigenvectors often
//! live on the smallest. A polynomial then needs a huge degree; dividing by the diagonal does not.

use super::block::Block;
use crate::dense::{gram, randomize, times};
use crate::error::SpectralError;
use crate::laplacian::Laplacian;
use crate::panel::for_each_row;
use graph::Points;

/// The steps pay if a wanted vector sees a diagonal below this on average.
const LOW_DIAGONAL: f64 = 0.02;
/// If these do not suffice, the block is too narrow.
const MOST_STEPS: usize = 250;
/// A step multiplies this many blocks: the vectors, their corrections and their last moves.
pub(super) const BLOCKS: usize = 3;

pub(super) struct Descent<'a> {
    laplacian: &'a Laplacian<'a>,
    wide: Block<'a>,
    moves: Points,
    steps: usize,
}

impl<'a> Descent<'a> {
    pub fn if_faster(
        laplacian: &'a Laplacian<'a>,
        block: &Block,
        column: usize,
        seed: u64,
    ) -> Option<Self> {
        let (diagonal, width) = (laplacian.diagonal.as_ref()?, block.width());
        let seen: f64 =
            block.vectors.rows().zip(diagonal).map(|(row, d)| d * row[column].powi(2)).sum();
        (seen < LOW_DIAGONAL && BLOCKS * width <= laplacian.size() - laplacian.nullity()).then(
            || {
                let mut moves = Points::zeros(laplacian.size(), width);
                randomize(&mut moves, 0..width, graph::random::derive(seed, "descent"));
                Self { laplacian, wide: Block::new(laplacian, BLOCKS * width), moves, steps: 0 }
            },
        )
    }

    pub fn is_spent(&self) -> bool {
        self.steps >= MOST_STEPS
    }

    pub fn step(&mut self, block: &mut Block) -> Result<(), SpectralError> {
        let (width, laplacian, moves) = (block.width(), self.laplacian, &self.moves);
        for_each_row(self.wide.vectors.values_mut(), BLOCKS * width, |row, values| {
            let scale = laplacian.diagonal_at(row).max(f64::EPSILON).recip();
            let corrections = block.remainder.row(row).iter().map(|r| r * scale);
            let all = block.vectors.row(row).iter().copied().chain(corrections);
            values
                .iter_mut()
                .zip(all.chain(moves.row(row).iter().copied()))
                .for_each(|(slot, x)| *slot = x);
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
        self.steps += 1;
        Ok(())
    }
}
