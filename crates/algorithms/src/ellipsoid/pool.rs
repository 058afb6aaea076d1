//! The dual problem on a pool of points: coordinate ascent to get near, Newton's method to finish.

use super::newton;
use super::settings::{EllipsoidSettings, Stop};
use crate::rows::{first_highest, gather};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::{Col, Mat, MatRef, Par, Side};
use graph::Points;
use graph::matrix::{add_product, product, set_product};

/// Coordinate ascent hands over at this error, or after so many steps per dimension. Its steps
/// are cheap but converge linearly, and by then few points are left with a weight.
const ROUGH_ERROR: f64 = 1e-2;
const STEPS_PER_DIMENSION: usize = 40;
/// Below this error, so many Newton steps without a new low are a stall. Newton's method
/// would square such an error, so only rounding or a changing support can hold it up.
const NOISY_ERROR: f64 = 1e-10;
const PATIENCE: usize = 8;

pub(super) struct Pool {
    /// Indices into the caller's points.
    pub members: Vec<usize>,
    /// The dual variables `u`. They sum to `k` at the optimum.
    pub weights: Vec<f64>,
    /// `pᵀM⁻¹p`.
    pub levels: Vec<f64>,
    /// `M⁻¹ = factor · factorᵀ`, in the coordinates of the basis.
    pub factor: Mat<f64>,
    pub iterations: usize,
    /// The members in the coordinates of the basis, one per row.
    coordinates: Mat<f64>,
}

impl Pool {
    /// The basis alone, at its optimum.
    pub fn new(basis: Vec<usize>) -> Self {
        let k = basis.len();
        Self {
            members: basis,
            weights: vec![1.0; k],
            levels: vec![1.0; k],
            factor: Mat::identity(k, k),
            iterations: 0,
            coordinates: Mat::identity(k, k),
        }
    }

    /// The points outside the pool whose level is at least `bar`, as `(point, level)`.
    pub fn outsiders(&self, levels: &[f64], bar: f64) -> Vec<(usize, f64)> {
        let mut is_member = vec![false; levels.len()];
        self.members.iter().for_each(|&point| is_member[point] = true);
        let all = levels.iter().copied().enumerate();
        all.filter(|&(point, level)| level >= bar && !is_member[point]).collect()
    }

    /// Takes in the `outsiders` of highest level, without weight, and leaves the list empty.
    pub fn admit(
        &mut self,
        points: &Points,
        to_basis: MatRef<f64>,
        outsiders: &mut Vec<(usize, f64)>,
    ) {
        let (known, k) = self.coordinates.shape();
        let room = known.max(16 * k);
        if outsiders.len() > room {
            outsiders.select_nth_unstable_by(room, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            outsiders.truncate(room);
        }
        self.members.extend(outsiders.drain(..).map(|(point, _)| point));
        self.members[known..].sort_unstable();
        let fresh = gather(points, &self.members[known..]) * to_basis;
        self.coordinates.resize_with(self.members.len(), k, |i, j| fresh[(i - known, j)]);
        self.weights.resize(self.members.len(), 0.0);
    }

    /// Equal weights on all members: a start that owes nothing to the closed form.
    pub fn spread_weights(&mut self) {
        let (count, k) = self.coordinates.shape();
        self.weights.fill(k as f64 / count as f64);
    }

    /// The most by which any point's level exceeds its level in the ball of the basis.
    pub fn stretch(&self) -> f64 {
        let rounding = 1.0 + 1e-6;
        let values = (&self.factor * self.factor.transpose()).self_adjoint_eigenvalues(Side::Lower);
        values.map_or(f64::INFINITY, |values| values[values.len() - 1] * rounding)
    }

    /// Optimises the weights, and leaves `levels` and `factor` true to them.
    pub fn solve(&mut self, settings: &EllipsoidSettings) -> Stop {
        let (mut least_error, mut idle_steps) = (f64::INFINITY, 0);
        let mut previous_weights = self.weights.clone();
        loop {
            let Some(whitened) = self.refresh() else {
                self.weights = previous_weights;
                self.refresh();
                return Stop::Stalled;
            };
            let (_, error) = self.furthest_from_optimal();
            idle_steps =
                if error >= least_error && error < NOISY_ERROR { idle_steps + 1 } else { 0 };
            if error <= settings.tolerance {
                return Stop::Converged;
            } else if idle_steps == PATIENCE {
                return Stop::Stalled;
            } else if self.iterations == settings.max_iterations {
                return Stop::IterationLimit;
            }
            self.iterations += 1;
            least_error = least_error.min(error);
            previous_weights.clone_from(&self.weights);
            if error > 4.0 * ROUGH_ERROR && least_error == error {
                self.ascend(&whitened);
            } else {
                newton::step(&whitened, &self.levels, &mut self.weights, settings.tolerance);
            }
        }
    }

    /// Recomputes `factor` and `levels`, and returns the members in coordinates where `M = I`.
    fn refresh(&mut self) -> Option<Mat<f64>> {
        let (count, k) = self.coordinates.shape();
        let support = (0..count).filter(|&i| self.weights[i] > 0.0);
        let support: Vec<_> = support.map(|i| (i, self.weights[i].sqrt())).collect();
        let weighted = Mat::from_fn(support.len(), k, |i, j| {
            self.coordinates[(support[i].0, j)] * support[i].1
        });
        let cholesky = (weighted.transpose() * &weighted).llt(Side::Lower).ok()?;
        invert_lower_triangular(self.factor.as_mut().transpose_mut(), cholesky.L(), Par::Seq);
        let whitened = product(self.coordinates.as_ref(), self.factor.as_ref());
        self.levels = vec![0.0; count];
        for column in (0..k).map(|j| whitened.col_as_slice(j)) {
            self.levels.iter_mut().zip(column).for_each(|(level, x)| *level += x * x);
        }
        Some(whitened)
    }

    /// The member that sticks out most or, if it has weight, lies deepest inside; and by how much.
    fn furthest_from_optimal(&self) -> (usize, f64) {
        let errors =
            self.levels.iter().zip(&self.weights).map(|(level, &weight)| {
                if weight > 0.0 { (level - 1.0).abs() } else { level - 1.0 }
            });
        first_highest(errors.enumerate()).unwrap_or((0, f64::INFINITY))
    }

    /// Exact steps in one weight at a time, up or down as in the Wolfe–Atwood method, each with a
    /// rank-one update of `M⁻¹` and of the levels.
    fn ascend(&mut self, whitened: &Mat<f64>) {
        let (count, k) = whitened.shape();
        let mut inverse = Mat::<f64>::identity(k, k);
        let (mut image, mut overlaps) = (Col::<f64>::zeros(k), Col::<f64>::zeros(count));
        for _ in 0..STEPS_PER_DIMENSION * k {
            let (member, error) = self.furthest_from_optimal();
            if error <= ROUGH_ERROR {
                break;
            }
            let level = self.levels[member].max(0.0);
            let step = (1.0 - level.recip()).max(-self.weights[member]);
            let shrink = step / (1.0 + step * level);
            let point = whitened.row(member).transpose().to_owned();
            set_product(image.as_mat_mut(), inverse.as_ref(), point.as_mat());
            set_product(overlaps.as_mat_mut(), whitened.as_ref(), image.as_mat());
            add_product(inverse.as_mut(), -shrink, image.as_mat(), image.as_mat().transpose());
            for (level, overlap) in self.levels.iter_mut().zip(overlaps.iter()) {
                *level -= shrink * overlap * overlap;
            }
            self.weights[member] += step;
        }
    }
}
