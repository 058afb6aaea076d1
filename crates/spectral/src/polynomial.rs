//! Polynomial filters `h(L)`.

use crate::interval::Interval;
use crate::laplacian::Laplacian;
use crate::recurrence::{Precision, Workspace};
use graph::Points;
use std::f64::consts::PI;

/// What is done about the ripples of a truncated Chebyshev series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Damping {
    None,
    /// Jackson's kernel: a wider step, but one that stays within `[0, 1]`.
    Jackson,
}

/// `h(λ) = Σⱼ cⱼ Tⱼ(1 − λ)` on the spectrum `[0, 2]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Polynomial {
    pub(crate) coefficients: Vec<f64>,
}

impl Polynomial {
    /// The Chebyshev series, up to degree `order`, of the step that is 1 up to `cutoff` and 0 above:
    /// `c₀ = α/π` and `cⱼ = 2 sin(jα)/(jπ)` for `cos α = 1 − cutoff`, each times its damping factor.
    pub fn low_pass(cutoff: f64, order: usize, damping: Damping) -> Self {
        let angle = (1.0 - cutoff).clamp(-1.0, 1.0).acos();
        let span = order as f64 + 2.0;
        let coefficient = |j: f64| {
            let plain = if j == 0.0 { angle / PI } else { 2.0 * (j * angle).sin() / (j * PI) };
            match damping {
                Damping::None => plain,
                Damping::Jackson => {
                    let (sin, cos) = (j * PI / span).sin_cos();
                    plain * ((span - j) * cos + sin / (PI / span).tan()) / span
                }
            }
        };
        Self { coefficients: (0..=order).map(|j| coefficient(j as f64)).collect() }
    }

    /// The polynomial of degree `order` that equals `h` at the Chebyshev nodes. Costs `O(order²)`.
    pub fn interpolate(order: usize, h: impl Fn(f64) -> f64) -> Self {
        let nodes = order as f64 + 1.0;
        let angles = (0..=order).map(|node| PI * (node as f64 + 0.5) / nodes);
        let samples: Vec<_> = angles.map(|angle| (angle, h(1.0 - angle.cos()))).collect();
        let coefficient = |j: usize| {
            let sum: f64 =
                samples.iter().map(|(angle, value)| value * (j as f64 * angle).cos()).sum();
            sum / nodes * if j == 0 { 1.0 } else { 2.0 }
        };
        Self { coefficients: (0..=order).map(coefficient).collect() }
    }

    /// `h(λ)` for `λ` in `[0, 2]`.
    pub fn evaluate(&self, eigenvalue: f64) -> f64 {
        let angle = (1.0 - eigenvalue).clamp(-1.0, 1.0).acos();
        self.coefficients.iter().enumerate().map(|(j, c)| c * (j as f64 * angle).cos()).sum()
    }

    /// `h(L) · signals`, by Clenshaw's recurrence, at the cost of one sparse product per degree.
    ///
    /// # Panics
    /// Unless the signals have a row for each vertex.
    pub fn apply(&self, laplacian: &Laplacian, signals: &Points, precision: Precision) -> Points {
        let mut filtered = Points::zeros(signals.count(), signals.dimension());
        let blocks = (signals, &mut filtered);
        laplacian.series(
            Interval::WHOLE,
            &self.coefficients,
            blocks,
            precision,
            &mut Workspace::new(laplacian.layout()),
        );
        filtered
    }
}
