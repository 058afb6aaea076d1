//! One projected Newton step on the dual weights.
//!
//! The gradient is `level − 1` and the Hessian is `−H`, with `Hᵢⱼ = (pᵢᵀM⁻¹pⱼ)²`. The step maximises
//! this quadratic model over non-negative weights exactly, so weights reach exactly 0.

use crate::rows::{add_scaled, dot, first_highest};
use faer::Mat;
use graph::matrix::product;

/// Added to the diagonal of `H`, which coincident points make singular. Along such a flat
/// direction any slope above the default tolerance still carries a weight all the way to 0.
const RIDGE: f64 = 1e-13;
/// The Newton decrement below which a full step is safe: under `(3 − √5)/2`, it shrinks the decrement.
const FULL_STEP: f64 = 0.3;

/// `whitened` holds the points as rows, in coordinates where `M = I`.
pub(super) fn step(whitened: &Mat<f64>, levels: &[f64], weights: &mut [f64], tolerance: f64) {
    let k = whitened.ncols();
    let (mut working, mut others): (Vec<usize>, Vec<usize>) = (0..weights.len())
        .filter(|&i| weights[i] > 0.0 || levels[i] > 1.0)
        .partition(|&i| weights[i] > 0.0);
    others.sort_by(|&a, &b| levels[b].total_cmp(&levels[a]));
    others.truncate(working.len());
    working.extend(others);

    let rows = Mat::from_fn(working.len(), k, |i, j| whitened[(working[i], j)]);
    let mut hessian = product(rows.as_ref(), rows.transpose());
    for j in 0..working.len() {
        hessian.col_as_slice_mut(j).iter_mut().for_each(|entry| *entry *= *entry);
        hessian[(j, j)] += RIDGE;
    }
    let start: Vec<f64> = working.iter().map(|&i| weights[i]).collect();
    let gradient: Vec<f64> = working.iter().map(|&i| levels[i] - 1.0).collect();
    let mut slopes = gradient.clone();
    let end = maximise_model(&hessian, start.clone(), &mut slopes, tolerance / 4.0);

    // `log det` is self-concordant, so this damping always ascends and keeps `M` positive definite.
    let curvature = (0..working.len()).map(|i| (end[i] - start[i]) * (gradient[i] - slopes[i]));
    let decrement = curvature.sum::<f64>().max(0.0).sqrt();
    let held_back = if decrement < FULL_STEP { 0.0 } else { decrement / (1.0 + decrement) };
    for (i, &member) in working.iter().enumerate() {
        weights[member] = end[i] + held_back * (start[i] - end[i]);
    }
}

/// Lawson and Hanson's active-set method, from `weights`. It keeps `slopes` at the model's gradient.
fn maximise_model(
    hessian: &Mat<f64>,
    mut weights: Vec<f64>,
    slopes: &mut [f64],
    least_slope: f64,
) -> Vec<f64> {
    let count = weights.len();
    let mut free = Cholesky::default();
    (0..count).filter(|&i| weights[i] > 0.0).for_each(|i| free.push(hessian, i));
    for _ in 0..4 * count {
        let direction = free.solve(slopes);
        let falling = direction.iter().enumerate().filter(|&(_, &change)| change < 0.0);
        let blocked =
            first_highest(falling.map(|(place, d)| (place, weights[free.members[place]] / d)))
                .filter(|&(_, ratio)| ratio > -1.0);
        let length = blocked.map_or(1.0, |(_, ratio)| -ratio);
        for (&i, change) in free.members.iter().zip(&direction) {
            weights[i] = (weights[i] + length * change).max(0.0);
            add_scaled(slopes, -length * change, hessian.col_as_slice(i));
        }
        if let Some((place, _)) = blocked {
            weights[free.members[place]] = 0.0;
            free.remove(place);
            continue;
        }
        let fixed = (0..count).filter(|&i| weights[i] == 0.0 && !free.members.contains(&i));
        match first_highest(fixed.map(|i| (i, slopes[i]))) {
            Some((i, slope)) if slope > least_slope => free.push(hessian, i),
            _ => break,
        }
    }
    weights
}

/// The Cholesky factor of a principal submatrix that gains and loses members, each in `O(m²)`.
#[derive(Default)]
struct Cholesky {
    members: Vec<usize>,
    /// The lower triangle.
    rows: Vec<Vec<f64>>,
}

impl Cholesky {
    fn push(&mut self, matrix: &Mat<f64>, member: usize) {
        let mut row = self.forward(matrix.col_as_slice(member));
        row.push((matrix[(member, member)] - dot(&row, &row)).max(RIDGE).sqrt());
        self.rows.push(row);
        self.members.push(member);
    }

    /// Plane rotations make the later rows triangular again.
    fn remove(&mut self, place: usize) {
        self.members.remove(place);
        self.rows.remove(place);
        let mut rotations: Vec<(f64, f64)> = Vec::new();
        for row in &mut self.rows[place..] {
            for (j, (cos, sin)) in (place..).zip(&rotations) {
                (row[j], row[j + 1]) =
                    (cos * row[j] + sin * row[j + 1], cos * row[j + 1] - sin * row[j]);
            }
            let diagonal = row.len() - 2;
            let (a, b) = (row[diagonal], row[diagonal + 1]);
            let norm = (a * a + b * b).sqrt();
            rotations.push((a / norm, b / norm));
            row[diagonal] = norm;
            row.pop();
        }
    }

    /// `L⁻¹` times the members' entries of `vector`.
    fn forward(&self, vector: &[f64]) -> Vec<f64> {
        let mut solution = Vec::with_capacity(self.members.len() + 1);
        for (row, &member) in self.rows.iter().zip(&self.members) {
            solution.push((vector[member] - dot(row, &solution)) / row[solution.len()]);
        }
        solution
    }

    /// `(LLᵀ)⁻¹` times the members' entries of `vector`.
    fn solve(&self, vector: &[f64]) -> Vec<f64> {
        let mut solution = self.forward(vector);
        for (i, row) in self.rows.iter().enumerate().rev() {
            solution[i] /= row[i];
            let known = solution[i];
            add_scaled(&mut solution[..i], -known, row);
        }
        solution
    }
}
