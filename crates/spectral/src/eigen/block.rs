//! A block of Ritz vectors, and the steps that improve it.

use super::locality::cluster_layout;
use crate::deflation::Deflation;
use crate::dense::{gram, randomize, symmetric_eigen, transform_rows, whiten};
use crate::error::SpectralError;
use crate::interval::{Interval, chebyshev};
use crate::laplacian::Laplacian;
use crate::layout::Layout;
use crate::panel::for_each_row;
use crate::recurrence::{Precision, Recurrence, Workspace};
use graph::{CHUNK_ROWS, Points};
use rayon::prelude::*;
use std::sync::Arc;

/// A filter may let a known eigenvector grow by this many powers of e before it is purged. From a
/// rounding error in single precision, that leaves it a small part of the correction.
pub(super) const PURGE_GROWTH: f64 = 13.0;

/// Columns orthogonal to the null space. After [`Block::rayleigh_ritz`] they are Ritz vectors.
pub(super) struct Block<'a> {
    pub laplacian: &'a Laplacian<'a>,
    pub seed: u64,
    /// The products and solves that it has had.
    pub products: usize,
    pub vectors: Points,
    /// `L X − X Θ`.
    pub remainder: Points,
    pub values: Vec<f64>,
    pub residuals: Vec<f64>,
    /// How far from orthonormal an ill-conditioned rotation may have left each column.
    pub defects: Vec<f64>,
    pub workspace: Workspace,
}

impl<'a> Block<'a> {
    /// An empty block.
    pub fn new(laplacian: &'a Laplacian<'a>, layout: Arc<Layout>, width: usize, seed: u64) -> Self {
        let [vectors, remainder] = [(); 2].map(|()| Points::zeros(laplacian.size(), width));
        Self {
            laplacian,
            seed,
            products: 0,
            vectors,
            remainder,
            values: Vec::new(),
            residuals: Vec::new(),
            defects: Vec::new(),
            workspace: Workspace::new(layout),
        }
    }

    /// An empty block of another width.
    pub fn with_width(&self, width: usize) -> Self {
        Self::new(self.laplacian, Arc::clone(&self.workspace.layout), width, self.seed)
    }

    pub fn width(&self) -> usize {
        self.vectors.dimension()
    }

    /// Keeps the vertices of a cluster together in the products to come.
    pub fn order_by_clusters(&mut self, wanted: usize) {
        // The old layout goes first, since two would raise the peak of memory.
        self.workspace.layout = Arc::default();
        self.workspace.layout = Arc::new(cluster_layout(self.laplacian, &self.vectors, wanted));
    }

    /// The dimension outside the null space.
    pub fn room(&self) -> usize {
        self.laplacian.size() - self.laplacian.nullity()
    }

    /// The multiply–adds of one product.
    pub fn product_cost(&self) -> f64 {
        self.laplacian.product_cost() * self.width() as f64
    }

    /// Fills the remainder with random columns outside the null space.
    pub fn draw(&mut self) {
        randomize(&mut self.remainder, 0..self.vectors.dimension(), self.seed);
        Deflation::null_space(self.laplacian).remove_from_block(&mut self.remainder);
    }

    /// Random columns, filtered by the Chebyshev polynomial of this degree.
    pub fn start(&mut self, interval: Interval, degree: usize) {
        self.products += degree;
        self.draw();
        let mut coefficients = vec![0.0; degree];
        coefficients.push(1.0);
        let blocks = (&self.remainder, &mut self.vectors);
        self.laplacian.series(
            interval,
            &coefficients,
            blocks,
            Precision::Single,
            &mut self.workspace,
        );
    }

    /// Adds as much noise as they have length to the Ritz vectors from `first` on. That brings back
    /// any eigenvector whose eigenvalue an earlier filter had a zero at.
    pub fn stir(&mut self, first: usize) -> Result<(), SpectralError> {
        let (columns, scale) = (first..self.width(), (3.0 / self.laplacian.size() as f64).sqrt());
        let seed = self.fresh_seed("stir");
        randomize(&mut self.remainder, columns.clone(), seed);
        for (row, noise) in self.vectors.rows_mut().zip(self.remainder.rows()) {
            columns.clone().for_each(|column| row[column] += scale * noise[column]);
        }
        self.rayleigh_ritz()
    }

    /// Takes over the lowest Ritz pairs of a wider block.
    pub fn copy_lowest(&mut self, wide: &Block) {
        let width = self.width();
        for (own, other) in
            [(&mut self.vectors, &wide.vectors), (&mut self.remainder, &wide.remainder)]
        {
            for_each_row(own.values_mut(), width, |row, values| {
                values.copy_from_slice(&other.row(row)[..width]);
                []
            });
        }
        [self.values, self.residuals, self.defects] =
            [&wide.values, &wide.residuals, &wide.defects].map(|all| all[..width].to_vec());
    }

    /// Adds random columns up to `width`.
    pub fn widen(&mut self, width: usize) -> Result<(), SpectralError> {
        let wide = Self { products: self.products, ..self.with_width(width) };
        let (seed, old) = (self.fresh_seed("widen"), std::mem::replace(self, wide).vectors);
        randomize(&mut self.vectors, old.dimension()..width, seed);
        let rows = self.vectors.rows_mut().zip(old.rows());
        rows.for_each(|(row, old)| row[..old.len()].copy_from_slice(old));
        self.rayleigh_ritz()
    }

    /// A seed for noise that the block has not had before.
    fn fresh_seed(&self, purpose: &str) -> u64 {
        graph::random::derive(self.seed, purpose).wrapping_add(self.products as u64)
    }

    /// Applies the Chebyshev polynomial `T` of this degree to all but the first `locked` columns.
    ///
    /// `T(L) X = X T(Θ) + Z`, where `Z` follows a recurrence driven by the remainder. Only `Z` is
    /// computed, in single precision: its rounding errors shrink with the residuals, so the
    /// iteration still converges to double precision.
    pub fn filter(&mut self, interval: Interval, degree: usize, locked: usize) {
        self.products += degree;
        let chebyshev =
            |degree, column: usize| chebyshev(degree, interval.argument(self.values[column]));
        let weight = |step: usize, column: usize| match step {
            _ if column < locked => 0.0,
            0 => -1.0 / interval.radius(),
            _ => -2.0 * chebyshev(step, column) / interval.radius(),
        };
        let recurrence = Recurrence {
            laplacian: self.laplacian,
            precision: Precision::Single,
            interval,
            products: degree - 1,
            last_gain: 2.0,
            weight: &weight,
            keep: &|column| if column < locked { 1.0 } else { chebyshev(degree, column) },
            locked,
            purge_every: interval.degree_for(PURGE_GROWTH).max(1),
        };
        recurrence.run((&self.remainder, &mut self.vectors), &mut self.workspace);
    }

    /// Rotates the columns to the Ritz vectors of their span, ascending.
    pub fn rayleigh_ritz(&mut self) -> Result<(), SpectralError> {
        let (width, deflation) = (self.width(), Deflation::null_space(self.laplacian));
        let (whitening, strengths) =
            whiten(&mut self.vectors, &|block| deflation.remove_from_block(block))?;
        self.laplacian.multiply_into((&self.vectors, &mut self.remainder), &mut self.workspace);
        let projected = whitening.transpose() * gram(&self.vectors, &self.remainder) * &whitening;
        let (values, rotation) = symmetric_eigen(projected.as_ref())?;
        let amplification =
            |i: usize| (0..width).map(|j| rotation[(j, i)].powi(2) / strengths[j]).sum::<f64>();
        self.defects = (0..width).map(|i| f64::EPSILON * amplification(i)).collect();
        let rotation = whitening * rotation;

        let rotate = |scratch: &mut Vec<f64>, (vectors, remainder): (&mut [f64], &mut [f64])| {
            let mut squares = vec![0.0; width];
            transform_rows(vectors, rotation.as_ref(), scratch);
            transform_rows(remainder, rotation.as_ref(), scratch);
            for (x, r) in vectors.chunks_exact(width).zip(remainder.chunks_exact_mut(width)) {
                for i in 0..width {
                    r[i] -= values[i] * x[i];
                    squares[i] += r[i] * r[i];
                }
            }
            squares
        };
        let chunks = self.vectors.values_mut().par_chunks_mut(CHUNK_ROWS * width);
        let chunks = chunks.zip(self.remainder.values_mut().par_chunks_mut(CHUNK_ROWS * width));
        let parts: Vec<_> = chunks.map_init(Vec::new, rotate).collect();
        self.residuals =
            (0..width).map(|i| parts.iter().map(|part| part[i]).sum::<f64>().sqrt()).collect();
        self.values = values;
        Ok(())
    }
}
