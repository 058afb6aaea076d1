//! Passes over all rows of a point set, in fixed chunks.

use faer::{Mat, MatRef};
use graph::matrix::set_product;
use graph::{CHUNK_ROWS, Points};
use rayon::prelude::*;

/// Rows multiplied at once, so that their products stay in the cache.
const BLOCK_ROWS: usize = 256;

/// Four running sums, which the compiler keeps in vector registers.
#[inline]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    let sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    a_rest.iter().zip(b_rest).fold(sum, |sum, (a, b)| sum + a * b)
}

/// `sum += factor · term`.
#[inline]
pub(crate) fn add_scaled(sum: &mut [f64], factor: f64, term: &[f64]) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += factor * term);
}

pub(crate) fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// The first item of highest score, with that score. NaN never wins.
#[inline]
pub(crate) fn first_highest<T>(scored: impl IntoIterator<Item = (T, f64)>) -> Option<(T, f64)> {
    let (mut best, mut highest) = (None, f64::NEG_INFINITY);
    for (item, score) in scored {
        if score > highest {
            (best, highest) = (Some(item), score);
        }
    }
    best.map(|item| (item, highest))
}

pub(crate) fn squared_norms(points: &Points) -> Vec<f64> {
    let rows = points.values().par_chunks_exact(points.dimension());
    rows.with_min_len(CHUNK_ROWS).map(|row| dot(row, row)).collect()
}

/// Each row times `factor(index, row)`.
pub(crate) fn scaled(mut points: Points, factor: impl Fn(usize, &[f64]) -> f64 + Sync) -> Points {
    let dimension = points.dimension();
    let rows = points.values_mut().par_chunks_exact_mut(dimension).with_min_len(CHUNK_ROWS);
    rows.enumerate().for_each(|(index, row)| {
        let factor = factor(index, row);
        row.iter_mut().for_each(|value| *value *= factor);
    });
    points
}

/// Rows scaled to unit length. Zero rows stay zero.
pub(crate) fn unit_rows(points: Points) -> Points {
    scaled(points, |_, row| match dot(row, row).sqrt() {
        0.0 => 0.0,
        norm => norm.recip(),
    })
}

/// The rows at `indices`, as a matrix.
pub(crate) fn gather(points: &Points, indices: &[usize]) -> Mat<f64> {
    Mat::from_fn(indices.len(), points.dimension(), |i, j| points.row(indices[i])[j])
}

/// The sum of the points of each cluster.
pub(crate) fn cluster_sums(points: &Points, labels: &[u32], k: usize) -> Points {
    let mut sums = Points::zeros(k, points.dimension());
    for (row, &label) in points.rows().zip(labels) {
        add_scaled(sums.row_mut(label as usize), 1.0, row);
    }
    sums
}

/// `‖pᵀM‖²` for every point `p`.
pub(crate) fn squared_images(points: &Points, matrix: MatRef<f64>) -> Vec<f64> {
    reduce_products(points, matrix, |products, sums: &mut [f64]| {
        for column in 0..products.ncols() {
            sums.iter_mut().zip(products.col_as_slice(column)).for_each(|(sum, x)| *sum += x * x);
        }
    })
}

/// For every point `p`, the first column `j` with the highest `score(j, (pᵀM)ⱼ)`.
pub(crate) fn best_columns(
    points: &Points,
    matrix: MatRef<f64>,
    score: impl Fn(usize, f64) -> f64 + Sync,
) -> Vec<u32> {
    reduce_products(points, matrix, |products, labels: &mut [u32]| {
        let mut highest = [f64::NEG_INFINITY; BLOCK_ROWS];
        // Held as floats, so that the loop is all of one width and has no branch.
        let mut best = [0.0; BLOCK_ROWS];
        for column in 0..products.ncols() {
            let leaders = highest.iter_mut().zip(&mut best);
            for ((highest, best), &product) in leaders.zip(products.col_as_slice(column)) {
                let score = score(column, product);
                let claim = if score > *highest { column as f64 } else { 0.0 };
                *best = if claim > *best { claim } else { *best };
                *highest = if score > *highest { score } else { *highest };
            }
        }
        labels.iter_mut().zip(best).for_each(|(label, best)| *label = best as u32);
    })
}

/// One value per point, which `reduce` makes of a block of rows of `points · matrix`.
fn reduce_products<T: Clone + Default + Send>(
    points: &Points,
    matrix: MatRef<f64>,
    reduce: impl Fn(&Mat<f64>, &mut [T]) + Sync,
) -> Vec<T> {
    let dimension = points.dimension();
    let mut results = vec![T::default(); points.count()];
    let chunks = points.values().par_chunks(CHUNK_ROWS * dimension);
    chunks.zip(results.par_chunks_mut(CHUNK_ROWS)).for_each(|(chunk, results)| {
        let mut products = Mat::zeros(results.len().min(BLOCK_ROWS), matrix.ncols());
        let blocks = chunk.chunks(BLOCK_ROWS * dimension);
        for (block, results) in blocks.zip(results.chunks_mut(BLOCK_ROWS)) {
            let block = MatRef::from_row_major_slice(block, results.len(), dimension);
            products.truncate(results.len(), matrix.ncols());
            set_product(products.as_mut(), block, matrix);
            reduce(&products, results);
        }
    });
    results
}
