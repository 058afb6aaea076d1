//! The ellipsoid of least volume, centred at the origin, around a set of points.
//!
//! The problem is to maximise `log det X` subject to `pᵀXp ≤ 1`; `pᵀXp` is a point's *level*. Its
//! dual maximises `log det M − Σ uᵢ` over `u ≥ 0`, where `M = Σ uᵢpᵢpᵢᵀ`, and then `X = M⁻¹`.

mod newton;
mod pool;
mod settings;

pub use settings::{EllipsoidSettings, Stop};

use crate::error::Error;
use crate::rows::{first_highest, gather, squared_images};
use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, MatRef};
use graph::Points;
use pool::Pool;

/// A point is on the boundary when its level is at least `1 − BOUNDARY`. That is far above the
/// solver's tolerance, so the active set does not hang on where the solver stopped.
pub const BOUNDARY: f64 = 1e-8;

/// The ellipsoid `{p : pᵀXp ≤ 1}`. It holds every point, whatever `stop` says.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "check `stop` before trusting the active set"]
pub struct Ellipsoid {
    /// `X`, which is `k × k`.
    pub shape: Points,
    /// The dual solution as `(point, weight)`, ascending. The weights are positive and sum to 1,
    /// and at the optimum `X⁻¹ = k Σ weight · ppᵀ`.
    pub weights: Vec<(usize, f64)>,
    /// The points on the boundary, ascending.
    pub active_set: Vec<usize>,
    /// 1 minus the highest level outside the active set, or 1 if every point is active.
    pub slack: f64,
    /// The duality gap: `log det X` is within this of its maximum.
    pub gap: f64,
    /// 0 when the shortcut settled it.
    pub iterations: usize,
    pub stop: Stop,
}

/// The least ellipsoid around `n` points in `k` dimensions, and around their mirror images: the `X`
/// of greatest `log det` with every `pᵀXp ≤ 1`, by Wolfe–Atwood steps and then Newton's method on
/// the dual. A spent budget or a stall is reported in `stop`.
///
/// It is solved on a pool of the outermost points, which doubles until no other point sticks out.
/// One pass over all points costs `O(nk²)`, and a Newton step on `m` weighted points `O(m³)`.
///
/// # Errors
/// If a coordinate is not finite, the points span fewer than `k` dimensions (to a relative 1e-6),
/// or the tolerance is out of range.
pub fn minimum_volume(points: &Points, settings: &EllipsoidSettings) -> Result<Ellipsoid, Error> {
    if !(0.0..=BOUNDARY).contains(&settings.tolerance) {
        let expected = format!("a number from 0 to {BOUNDARY:e}");
        return Err(Error::BadSetting { name: "tolerance", expected });
    }
    let basis = crate::spa::basis(points)?;
    // In the coordinates of the basis the problem is well conditioned, and the first guess is a ball.
    let to_basis = gather(points, &basis).partial_piv_lu().inverse();
    let mut first_levels = squared_images(points, to_basis.as_ref());
    basis.iter().for_each(|&i| first_levels[i] = 1.0);
    if settings.shortcut && first_levels.iter().all(|&level| level <= 1.0 + settings.tolerance) {
        let weights = basis.iter().map(|&i| (i, 1.0)).collect();
        let levels = first_levels.iter().copied().enumerate();
        return Ok(describe(to_basis.as_ref(), weights, levels, 0, Stop::Converged));
    }

    let mut pool = Pool::new(basis);
    let mut outsiders = pool.outsiders(&first_levels, 0.0);
    pool.admit(points, to_basis.as_ref(), &mut outsiders);
    if !settings.shortcut {
        pool.spread_weights();
    }
    loop {
        let stop = pool.solve(settings);
        let factor = &to_basis * &pool.factor;
        // No level has grown by more than the stretch, so most points need no second look.
        let inactive = pool.levels.iter().filter(|&&level| level < 1.0 - 2.0 * BOUNDARY);
        let bar = inactive.copied().fold(0.0, f64::max);
        if pool.members.len() < points.count() {
            outsiders = pool.outsiders(&first_levels, bar / pool.stretch());
            measure(points, factor.as_ref(), &mut outsiders);
        }
        let all_inside = outsiders.iter().all(|&(_, level)| level <= 1.0 + settings.tolerance);
        if all_inside || stop != Stop::Converged {
            let members = pool.members.iter().copied();
            let weights = members.clone().zip(pool.weights).filter(|&(_, u)| u > 0.0).collect();
            let levels = members.zip(pool.levels).chain(outsiders);
            return Ok(describe(factor.as_ref(), weights, levels, pool.iterations, stop));
        }
        pool.admit(points, to_basis.as_ref(), &mut outsiders);
    }
}

/// Sets the level of each `(point, level)` to `‖pᵀ · factor‖²`.
fn measure(points: &Points, factor: MatRef<f64>, wanted: &mut [(usize, f64)]) {
    if wanted.len() > points.count() / 4 {
        let all = squared_images(points, factor);
        wanted.iter_mut().for_each(|(point, level)| *level = all[*point]);
    } else {
        let indices: Vec<usize> = wanted.iter().map(|&(point, _)| point).collect();
        let levels = squared_images(&points.select(&indices), factor);
        wanted.iter_mut().zip(levels).for_each(|(entry, level)| entry.1 = level);
    }
}

/// The ellipsoid `M⁻¹ = factor · factorᵀ`, grown to hold the point of highest level.
fn describe(
    factor: MatRef<f64>,
    mut weights: Vec<(usize, f64)>,
    levels: impl Iterator<Item = (usize, f64)> + Clone,
    iterations: usize,
    stop: Stop,
) -> Ellipsoid {
    let k = factor.nrows();
    let top = first_highest(levels.clone()).map_or(1.0, |(_, level)| level);
    let (mut active_set, mut runner_up) = (Vec::new(), 0.0);
    for (point, level) in levels {
        if level >= top * (1.0 - BOUNDARY) {
            active_set.push(point);
        } else if level > runner_up {
            runner_up = level;
        }
    }
    active_set.sort_unstable();
    let total: f64 = weights.iter().map(|&(_, u)| u).sum();
    weights.iter_mut().for_each(|(_, u)| *u /= total);
    weights.sort_unstable_by_key(|&(point, _)| point);
    let shape: Mat<f64> = factor * factor.transpose();
    Ellipsoid {
        shape: Points::from_fn(k, k, |i, j| shape[(i, j)] / top),
        weights,
        active_set,
        slack: 1.0 - runner_up / top,
        gap: (k as f64 * (top * total / k as f64).ln()).max(0.0),
        iterations,
        stop,
    }
}
