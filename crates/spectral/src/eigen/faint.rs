//! The rows of vertices with tiny degrees.
//!
//! A solver's error is of one size in all rows, so it can drown theirs, and they would be labelled
//! at random. The eigenvalue equation gives them from their neighbours, to a relative accuracy.

use super::Eigenpairs;
use crate::Laplacian;

/// A row is faint below this share of the mean squared norm.
const FAINT: f64 = 1e-6;
/// The relative change at which the passes end.
const SETTLED: f64 = 1e-10;
/// The passes are at least this many, and more for as long as they read no more arcs than this.
const LEAST_PASSES: usize = 200;
const MOST_ARCS: usize = 1 << 24;
/// The equation of a row says little about an eigenvalue this near to its diagonal entry.
const LEAST_PIVOT: f64 = 0.05;

/// Solves for the faint rows by Gauss–Seidel passes, unless they do not settle or would spoil the
/// residual.
pub(super) fn recompute_faint_rows(laplacian: &Laplacian, pairs: &mut Eigenpairs) {
    let (n, k, nullity) = (laplacian.size(), pairs.values.len(), laplacian.nullity());
    let bar = FAINT * k as f64 / n as f64;
    let is_faint = |&v: &usize| {
        laplacian.null_entries[v].powi(2) < bar
            && pairs.vectors.row(v).iter().map(|x| x * x).sum::<f64>() < bar
            && laplacian.diagonal_at(v) - pairs.values[k - 1] > LEAST_PIVOT
    };
    let mut faint: Vec<usize> = (0..n).filter(is_faint).collect();
    if faint.is_empty() || nullity >= k {
        return;
    }
    let degrees = laplacian.graph().degrees();
    faint.sort_by(|&u, &v| degrees[v].total_cmp(&degrees[u]));
    let (mut vectors, mut sums) = (pairs.vectors.clone(), vec![0.0; k]);
    faint.iter().for_each(|&v| vectors.row_mut(v)[nullity..].fill(0.0));
    // Along a path, the passes needed grow with the square of its length.
    let arcs: usize = faint.iter().map(|&v| laplacian.graph().neighbours(v).len()).sum();
    let passes = LEAST_PASSES
        + (MOST_ARCS / arcs.max(1)).min(faint.len().saturating_pow(2).saturating_mul(30));
    let has_settled = (0..passes).any(|_| {
        let mut settled = true;
        for &v in &faint {
            sums.fill(0.0);
            for (u, entry) in laplacian.off_diagonal(v) {
                sums.iter_mut().zip(vectors.row(u)).for_each(|(sum, x)| *sum -= entry * x);
            }
            for (column, sum) in sums.iter().enumerate().skip(nullity) {
                let value = sum / (laplacian.diagonal_at(v) - pairs.values[column]);
                let change = value - std::mem::replace(&mut vectors.row_mut(v)[column], value);
                settled &= change.abs() <= SETTLED * (value.abs() + laplacian.null_entries[v]);
            }
        }
        settled
    });
    if !has_settled {
        return;
    }
    let square = |(x, image): (&[f64], &[f64])| -> f64 {
        (0..k).map(|i| (image[i] - pairs.values[i] * x[i]).powi(2)).sum()
    };
    let residual =
        vectors.rows().zip(laplacian.multiply(&vectors).rows()).map(square).sum::<f64>().sqrt();
    if residual <= 2.0 * pairs.residual {
        pairs.vectors = vectors;
        pairs.residual = pairs.residual.max(residual + laplacian.rounding_error());
    }
}
