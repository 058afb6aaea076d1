//! The rows of vertices with tiny degrees.
//!
//! A solver's error is of one size in all rows, so it can drown theirs, and they would be labelled
//! at random. The eigenvalue equation gives them from the other rows: on a set `S` with the
//! neighbours `B`, a column is the solution of `(L_SS − λ) x_S = −L_SB x_B`.
//!
//! That matrix is positive definite. A vector on `S` is almost orthogonal to all `k` columns, since
//! their rows there are tiny, so its Rayleigh quotient is at least about `λₖ₊₁`. Conjugate gradients
//! therefore apply. They too are accurate only beside the largest row of `S`, so the rows that are
//! faint beside that one are solved for again, and so on down.

use super::pairs::{Eigenpairs, Stop};
use super::settings::EigenSettings;
use crate::dense::{gram, times};
use crate::laplacian::Laplacian;
use faer::Mat;
use graph::Points;
use std::collections::HashMap;

/// A row is faint below this share of the usual norm. Above it, a row keeps all but three of the
/// solver's digits.
const FAINT: f64 = 1e-3;
/// The tolerance on a graph with faint vertices. The solver's error may gather on a few of them, and
/// must not pass for a row that is not faint.
const TIGHT_TOLERANCE: f64 = 1e-12;
/// Conjugate gradients run down to rounding errors.
const SOLVED: f64 = f64::EPSILON;
/// A row whose error may be more than this share of it has no known direction.
const DECIDED: f64 = 0.1;
/// Enough squarings to take an error of a half to rounding level.
const MAX_PASSES: usize = 6;

/// The norm below which a row is faint. The mean squared norm of the rows is `k / n`.
fn bar(laplacian: &Laplacian, k: usize) -> f64 {
    FAINT * (k as f64 / laplacian.size() as f64).sqrt()
}

/// The settings to iterate with. A row is at least as long as its entry in the null vector.
pub(super) fn tightened(laplacian: &Laplacian, k: usize, given: &EigenSettings) -> EigenSettings {
    let bar = bar(laplacian, k);
    if laplacian.null_entries.iter().all(|&entry| entry >= bar) {
        return *given;
    }
    EigenSettings {
        tolerance: given.tolerance.min(TIGHT_TOLERANCE),
        gap_tolerance: 0.0,
        value_tolerance: 0.0,
        ..*given
    }
}

/// Recomputes the faint rows, and the residual. Where that fails although the vectors are unique,
/// `stop` says so. A connected set with `a` arcs costs `O(k a)` a step, for at most about as many
/// steps as it has vertices.
pub(super) fn recompute_rows(laplacian: &Laplacian, pairs: &mut Eigenpairs) {
    let (n, bar) = (laplacian.size(), bar(laplacian, pairs.values.len()));
    // Across a gap near the rounding errors, noise can exceed the bar (Davis and Kahan).
    let gap = pairs.next_at_most - pairs.values[pairs.values.len() - 1];
    let noise = if pairs.degenerate() { bar } else { bar.max(pairs.residual / gap) };
    let is_faint =
        |&v: &usize| laplacian.null_entries[v] < bar && size(pairs.vectors.row(v)) < noise;
    let mut pending = Patch::split(laplacian, &(0..n).filter(is_faint).collect::<Vec<_>>());
    if pending.is_empty() {
        return;
    }
    let (mut errors, mut decided) = (vec![pairs.residual; n], true);
    while let Some(patch) = pending.pop() {
        decided &= patch.recompute(pairs, &mut errors);
        let size = |v: usize| size(pairs.vectors.row(v));
        let bar = FAINT * patch.vertices.iter().map(|&v| size(v)).fold(0.0, f64::max);
        let (fainter, done): (Vec<_>, Vec<_>) =
            patch.vertices.iter().partition(|&&v| size(v) < bar);
        decided &= done.iter().all(|&v| errors[v] < DECIDED * size(v));
        pending.extend(Patch::split(laplacian, &fainter));
    }
    restore_orthonormality(&mut pairs.vectors, laplacian.nullity());
    let residuals = laplacian.residuals(&pairs.vectors, &pairs.values);
    pairs.residual = pairs.residual.max(dot(&residuals, &residuals).sqrt());
    if !decided && !pairs.degenerate() {
        pairs.stop = Stop::FaintRows;
    }
}

/// The largest magnitude, which unlike a sum of squares cannot underflow.
fn size(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, x| x.abs().max(most))
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Gram–Schmidt on the columns from `first` on, in passes that each square the error. A pass
/// multiplies each row by the same matrix, so a tiny row keeps its digits.
fn restore_orthonormality(vectors: &mut Points, first: usize) {
    let k = vectors.dimension();
    for _ in 0..MAX_PASSES {
        let gram = gram(vectors, vectors);
        let correction = Mat::from_fn(k, k, |i, j| match j {
            _ if j < first || i > j => f64::from(i == j),
            _ if i == j => gram[(j, j)].sqrt().recip(),
            _ => -gram[(i, j)],
        });
        *vectors = times(vectors, correction.as_ref());
        if (gram - Mat::<f64>::identity(k, k)).norm_max().powi(2) < f64::EPSILON {
            break;
        }
    }
}

/// A connected set of faint vertices, and its rows of `L`.
#[derive(Default)]
struct Patch {
    vertices: Vec<usize>,
    diagonal: Vec<f64>,
    /// Entries as (row, column, value), both by their places in `vertices`.
    inside: Vec<(usize, usize, f64)>,
    /// The same, with a vertex outside the patch for the column.
    outside: Vec<(usize, usize, f64)>,
}

impl Patch {
    /// The connected parts of a set of vertices.
    fn split(laplacian: &Laplacian, vertices: &[usize]) -> Vec<Self> {
        let mut places: HashMap<_, Option<usize>> = vertices.iter().map(|&v| (v, None)).collect();
        let mut patches = Vec::new();
        for &root in vertices {
            if places[&root].is_some() {
                continue;
            }
            places.insert(root, Some(0));
            let mut patch = Self { vertices: vec![root], ..Self::default() };
            while let Some(&vertex) = patch.vertices.get(patch.diagonal.len()) {
                let row = patch.diagonal.len();
                patch.diagonal.push(laplacian.diagonal_at(vertex));
                for (other, entry) in laplacian.off_diagonal(vertex) {
                    let Some(place) = places.get_mut(&other) else {
                        patch.outside.push((row, other, entry));
                        continue;
                    };
                    let column = *place.get_or_insert_with(|| {
                        patch.vertices.push(other);
                        patch.vertices.len() - 1
                    });
                    patch.inside.push((row, column, entry));
                }
            }
            patches.push(patch);
        }
        patches
    }

    /// Solves for each column, and for the errors of the rows. False if a solve failed; that column
    /// then stays as it was.
    fn recompute(&self, pairs: &mut Eigenpairs, errors: &mut [f64]) -> bool {
        let Eigenpairs { values, vectors, residual, settings, .. } = pairs;
        // Without rounding, there would be at most one step for each vertex.
        let steps = settings.max_products + 2 * self.vertices.len();
        let solve = |value: f64, right: Vec<f64>| self.solve(value, right, *residual, steps);
        let mut is_solved = true;
        for (column, &value) in values.iter().enumerate().filter(|(_, value)| **value > 0.0) {
            let solution = solve(value, self.pull(|v| vectors.row(v)[column]));
            is_solved &= solution.is_some();
            for (&vertex, x) in self.vertices.iter().zip(solution.into_iter().flatten()) {
                vectors.row_mut(vertex)[column] = x;
            }
        }
        // Errors come from the neighbours and from the eigenvalue. The inverse has no negative entry,
        // and is largest for the last column.
        let mut sources = self.pull(|v| errors[v]);
        for (source, &vertex) in sources.iter_mut().zip(&self.vertices) {
            *source += *residual * size(vectors.row(vertex));
        }
        let Some(spread) = solve(values[values.len() - 1], sources) else {
            return false;
        };
        self.vertices.iter().zip(spread).for_each(|(&vertex, error)| errors[vertex] = error.abs());
        is_solved
    }

    /// `−L_SB x_B`.
    fn pull(&self, x: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.vertices.len()];
        self.outside.iter().for_each(|&(row, vertex, entry)| sums[row] -= entry * x(vertex));
        sums
    }

    /// `(L_SS − value)⁻¹ right` by conjugate gradients, or `None` if that matrix has an eigenvalue
    /// below `error`, or the steps do not suffice.
    fn solve(&self, value: f64, right: Vec<f64>, error: f64, steps: usize) -> Option<Vec<f64>> {
        let scale = size(&right).max(f64::MIN_POSITIVE);
        let mut remainder: Vec<f64> = right.into_iter().map(|x| x / scale).collect();
        let (mut solution, mut direction) = (vec![0.0; remainder.len()], remainder.clone());
        let mut square = dot(&remainder, &remainder);
        let enough = SOLVED * SOLVED * square;
        for _ in 0..steps {
            if square <= enough {
                return Some(solution.into_iter().map(|x| x * scale).collect());
            }
            let mut image: Vec<f64> =
                self.diagonal.iter().zip(&direction).map(|(d, x)| (d - value) * x).collect();
            self.inside.iter().for_each(|&(i, j, entry)| image[i] += entry * direction[j]);
            let curvature = dot(&direction, &image);
            if curvature <= error * dot(&direction, &direction) {
                return None;
            }
            let length = square / curvature;
            solution.iter_mut().zip(&direction).for_each(|(x, d)| *x += length * d);
            remainder.iter_mut().zip(&image).for_each(|(r, image)| *r -= length * image);
            let last = std::mem::replace(&mut square, dot(&remainder, &remainder));
            direction.iter_mut().zip(&remainder).for_each(|(d, r)| *d = r + square / last * *d);
        }
        None
    }
}
