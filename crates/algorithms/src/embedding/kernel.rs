//! A pivoted incomplete Cholesky factor `G` of the Gaussian kernel: `K ≈ GGᵀ` with few columns.
//!
//! Each pivot is the point with the largest residual, its diagonal entry of `K − GGᵀ`. Residuals only
//! shrink, so pivots are picked on a shortlist for as long as they beat everything off it, and the
//! other points catch up in one matrix product.

use crate::rows::{first_highest, squared_distance};
use faer::{Mat, MatMut, MatRef, Side};
use graph::matrix::add_product;
use graph::{CHUNK_ROWS, Points};
use rayon::prelude::*;
use std::ops::RangeInclusive;

/// A residual below this is rounding noise.
const NOISE: f64 = 1e-12;
/// Enough points to yield a batch of pivots, and few enough for their rows to stay in the cache.
const SHORTLIST: usize = 1024;
/// The most pivots from one shortlist: enough for the matrix product to run at full speed.
const BATCH: usize = 32;

pub(super) fn gaussian(squared_distance: f64, sigma: f64) -> f64 {
    let exponent = squared_distance / sigma / sigma;
    // Products of smaller values would be subnormal, and very slow.
    if exponent < 200.0 { (-exponent).exp() } else { 0.0 }
}

pub(super) struct Factor<'a> {
    points: &'a Points,
    pub sigma: f64,
    /// `G`, column by column.
    columns: Vec<f64>,
    residuals: Vec<f64>,
    pub pivots: Vec<usize>,
    /// Whether the mean residual came within the tolerance.
    pub converged: bool,
}

impl<'a> Factor<'a> {
    /// With a number of columns in `ranks`, or fewer if nothing is left of the kernel.
    pub fn new(
        points: &'a Points,
        sigma: f64,
        ranks: RangeInclusive<usize>,
        tolerance: f64,
    ) -> Self {
        let (n, mut factor) = (points.count(), Self::empty(points, sigma));
        while !factor.converged && factor.pivots.len() < *ranks.end() {
            let known = factor.pivots.len();
            let means = factor.append(&factor.next_pivots(BATCH.min(ranks.end() - known)));
            let enough = (known + 1..)
                .zip(&means)
                .find(|&(rank, &mean)| rank >= *ranks.start() && mean <= tolerance);
            factor.converged = means.is_empty() || enough.is_some();
            let rank = enough.map_or(known + means.len(), |(rank, _)| rank);
            factor.pivots.truncate(rank);
            factor.columns.truncate(rank * n);
        }
        factor
    }

    fn empty(points: &'a Points, sigma: f64) -> Self {
        let residuals = vec![1.0; points.count()];
        Self { points, sigma, columns: Vec::new(), residuals, pivots: Vec::new(), converged: false }
    }

    /// `G`, row by row.
    pub fn rows(&self) -> Points {
        let (known, rank) = (self.view(), self.pivots.len());
        let mut rows = Points::zeros(known.nrows(), rank);
        rows.values_mut().par_chunks_mut(CHUNK_ROWS * rank).enumerate().for_each(
            |(chunk, values)| {
                let source = known.subrows(chunk * CHUNK_ROWS, values.len() / rank);
                MatMut::from_row_major_slice_mut(values, source.nrows(), rank).copy_from(source);
            },
        );
        rows
    }

    fn view(&self) -> MatRef<'_, f64> {
        let n = self.points.count();
        MatRef::from_column_major_slice(&self.columns, n, self.columns.len() / n)
    }

    /// At most `most`, and none if only noise is left. Ties go to the lowest index.
    fn next_pivots(&self, most: usize) -> Vec<usize> {
        let mut list: Vec<usize> = (0..self.points.count()).collect();
        let by_rank = |&a: &usize, &b: &usize| {
            self.residuals[b].total_cmp(&self.residuals[a]).then(a.cmp(&b))
        };
        let rival =
            (list.len() > SHORTLIST).then(|| *list.select_nth_unstable_by(SHORTLIST, by_rank).1);
        list.truncate(SHORTLIST);
        list.sort_unstable();
        let points = self.points.select(&list);
        let columns = self.columns.chunks_exact(self.points.count());
        let mut short = Factor {
            columns: columns.flat_map(|column| list.iter().map(|&i| column[i])).collect(),
            residuals: list.iter().map(|&i| self.residuals[i]).collect(),
            ..Factor::empty(&points, self.sigma)
        };
        while short.pivots.len() < most
            && let Some((place, residual)) =
                first_highest(short.residuals.iter().copied().enumerate())
            && residual > NOISE
            && rival.is_none_or(|rival| (residual, rival) > (self.residuals[rival], list[place]))
            && !short.append(&[place]).is_empty()
        {}
        short.pivots.iter().map(|&place| list[place]).collect()
    }

    /// Adds a column for each of `pivots`, and returns the mean residual after each. If they are
    /// dependent to rounding error, it adds none.
    fn append(&mut self, pivots: &[usize]) -> Vec<f64> {
        let (points, sigma, n, count) =
            (self.points, self.sigma, self.points.count(), pivots.len());
        let kernel = |i: usize, j: usize| {
            gaussian(squared_distance(points.row(i), points.row(pivots[j])), sigma)
        };
        let (rank, mut total) = (self.view().ncols(), self.residuals.iter().sum::<f64>());
        let own = Mat::from_fn(count, rank, |i, j| self.view()[(pivots[i], j)]);
        let left = Mat::from_fn(count, count, |i, j| kernel(pivots[i], j)) - &own * own.transpose();
        let Some(triangle) = left.llt(Side::Lower).ok().filter(|_| count > 0) else {
            return Vec::new();
        };

        self.columns.resize((rank + count) * n, 0.0);
        let (known, fresh) = self.columns.split_at_mut(rank * n);
        let known = MatRef::from_column_major_slice(known, n, rank);
        let (mut rest, mut chunks) =
            (MatMut::from_column_major_slice_mut(fresh, n, count), Vec::new());
        for residuals in self.residuals.chunks_mut(CHUNK_ROWS) {
            let chunk;
            (chunk, rest) = rest.split_at_row_mut(residuals.len());
            chunks.push((chunk, residuals));
        }
        let gains = chunks.into_par_iter().enumerate().map(|(chunk, (mut fresh, residuals))| {
            let (first, len) = (chunk * CHUNK_ROWS, residuals.len());
            let mut block = Mat::from_fn(len, count, |i, j| kernel(first + i, j));
            add_product(block.as_mut(), -1.0, known.subrows(first, len), own.transpose());
            triangle.L().solve_lower_triangular_in_place(block.transpose_mut());
            let mut gain = |j: usize| -> f64 {
                let entries = block.col_as_slice_mut(j).iter_mut().zip(&mut *residuals);
                let square = |(entry, left): (&mut f64, &mut f64)| {
                    *entry = if entry.abs() > 1e-100 { *entry } else { 0.0 };
                    *left -= *entry * *entry;
                    *entry * *entry
                };
                entries.map(square).sum()
            };
            let gains: Vec<f64> = (0..count).map(&mut gain).collect();
            fresh.copy_from(&block);
            gains
        });
        let gains: Vec<_> = gains.collect();
        self.pivots.extend(pivots);
        let mean = |j: usize| {
            total -= gains.iter().map(|gains| gains[j]).sum::<f64>();
            total / n as f64
        };
        (0..count).map(mean).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One column at a time, over all points.
    #[test]
    fn the_shortlist_changes_no_pivot_and_no_entry() {
        let points = spectral::Projection::Gaussian.matrix(3000, 2, 0);
        let factor = Factor::new(&points, 0.5, 1..=200, 0.05);
        let (mut columns, mut left) = (Vec::<Vec<f64>>::new(), vec![1.0; 3000]);
        while left.iter().sum::<f64>() > 0.05 * 3000.0 {
            let (pivot, residual) = first_highest(left.iter().copied().enumerate()).unwrap();
            let entry = |i: usize| {
                let kernel = (-4.0 * squared_distance(points.row(i), points.row(pivot))).exp();
                (kernel - columns.iter().map(|c| c[i] * c[pivot]).sum::<f64>()) / residual.sqrt()
            };
            assert_eq!(factor.pivots[columns.len()], pivot);
            columns.push((0..3000).map(entry).collect());
            left.iter_mut().zip(&columns[columns.len() - 1]).for_each(|(left, x)| *left -= x * x);
        }
        assert!(
            factor.converged && factor.pivots.len() == columns.len() && columns.len() > 2 * BATCH
        );
        let rows = factor.rows();
        assert!(
            (0..3000)
                .all(|i| columns.iter().zip(rows.row(i)).all(|(c, x)| (c[i] - x).abs() < 1e-12))
        );
    }
}
