//! The randomised range finder (Halko, Martinsson and Tropp, 2011), with a test of its result.

use crate::error::Error;
use faer::Mat;
use graph::Points;
use spectral::dense::{gram, orthonormalize, symmetric_eigen, times};
use spectral::{Laplacian, Polynomial, Precision};

/// The budget of an approximate embedding, in products with its block. Chebyshev polynomials of
/// this degree tell eigenvalues of about 1e-6 from 0.
pub(crate) const MOST_PRODUCTS: usize = 10_000;
/// A walk is rescaled after this many steps, before any direction can fade away.
pub(crate) const STEPS_PER_ROUND: usize = 10;
/// The steps before the first test. They are enough where the gap after `λₖ` is wide.
const FIRST_STEPS: usize = 20;
/// A filter favours the eigenvalue 0 by at most this many powers of e, so that the other
/// directions keep ten digits.
const MOST_GAIN: f64 = 12.0;
/// Setting up a filter is quadratic in its degree, and a test this often costs next to nothing.
const MOST_DEGREE: usize = 500;

/// `(I − 𝓛/2)^steps · signals`. The Chebyshev coefficients of that power fall like
/// `exp(−j²/steps)`, so `6√steps` products give it to rounding error.
pub(crate) fn lazy_walk(laplacian: &Laplacian, signals: &Points, steps: usize) -> Points {
    let degree = steps.min((6.0 * (steps as f64).sqrt()).ceil() as usize);
    let power = Polynomial::interpolate(degree, |x| (1.0 - x / 2.0).powi(steps as i32));
    power.apply(laplacian, signals, Precision::Double)
}

/// `steps`, in pieces of at most `per_round`.
pub(crate) fn rounds(steps: usize, per_round: usize) -> impl Iterator<Item = usize> {
    (0..steps).step_by(per_round).map(move |done| per_round.min(steps - done))
}

/// The approximate eigenpairs that a block of vectors holds.
pub(crate) struct Ritz {
    /// Ascending.
    pub values: Vec<f64>,
    /// `‖𝓛v − θv‖` for each pair.
    pub residuals: Vec<f64>,
    /// The vectors are `basis · rotation`.
    basis: Points,
    rotation: Mat<f64>,
}

impl Ritz {
    /// From a fixed number of steps of the lazy walk.
    pub fn after_walk(
        laplacian: &Laplacian,
        mut block: Points,
        steps: usize,
    ) -> Result<Self, Error> {
        for steps in rounds(steps, STEPS_PER_ROUND) {
            block = lazy_walk(laplacian, &block, steps);
            orthonormalize(&mut block)?;
        }
        Self::of(laplacian, block)
    }

    /// From a short walk, and then Chebyshev filters until the lowest `k` vectors are
    /// [within](Self::is_within) `angle` or `budget` products are spent.
    pub fn within(
        angle: f64,
        laplacian: &Laplacian,
        start: Points,
        k: usize,
        budget: usize,
    ) -> Result<Self, Error> {
        let (mut ritz, mut spent) = (Self::after_walk(laplacian, start, FIRST_STEPS)?, FIRST_STEPS);
        while spent < budget && !ritz.is_within(angle, k) {
            let (filter, degree) = ritz.filter(k, spent.min(budget - spent).min(MOST_DEGREE));
            let vectors = ritz.lowest(ritz.values.len());
            let mut block = filter.apply(laplacian, &vectors, Precision::Double);
            orthonormalize(&mut block)?;
            (ritz, spent) = (Self::of(laplacian, block)?, spent + degree);
        }
        Ok(ritz)
    }

    fn of(laplacian: &Laplacian, basis: Points) -> Result<Self, Error> {
        let image = laplacian.multiply(&basis);
        let (values, rotation) = symmetric_eigen(gram(&basis, &image).as_ref())?;
        let image = times(&image, rotation.as_ref());
        let mut squares = vec![0.0; values.len()];
        for (vector, image) in times(&basis, rotation.as_ref()).rows().zip(image.rows()) {
            for (j, square) in squares.iter_mut().enumerate() {
                *square += (image[j] - values[j] * vector[j]).powi(2);
            }
        }
        let residuals = squares.into_iter().map(f64::sqrt).collect();
        Ok(Self { values, residuals, basis, rotation })
    }

    /// The `k` lowest vectors.
    pub fn lowest(&self, k: usize) -> Points {
        times(&self.basis, self.rotation.subcols(0, k))
    }

    /// Whether each of the `k` lowest vectors is within `angle` of the eigenvectors' span, by Davis
    /// and Kahan's bound `residual / gap`. The next value errs upward, so the gap is taken two of
    /// its residuals short. Residuals at rounding level pass without a gap.
    pub fn is_within(&self, angle: f64, k: usize) -> bool {
        let last = self.values[k - 1];
        let next = self.values.get(k).map_or(last, |value| value - 2.0 * self.residuals[k]);
        let bar = angle * (next - last).max(0.0) + 1e-8 * last + 1e-13;
        self.residuals[..k].iter().all(|&residual| residual <= bar)
    }

    /// The Chebyshev polynomial that damps what lies above the block, and its degree.
    fn filter(&self, k: usize, most_degree: usize) -> (Polynomial, usize) {
        // If the block ends among equal values, start a little above them, or nothing would gain.
        let margin = (4.0 / most_degree as f64).powi(2);
        let edge = self.values[self.values.len() - 1].max(self.values[k - 1] + margin).min(1.9);
        let argument = |x: f64| (2.0 + edge - 2.0 * x) / (2.0 - edge);
        let degree = ((MOST_GAIN / argument(0.0).acosh()) as usize).clamp(1, most_degree);
        let chebyshev = |x: f64| match argument(x) {
            y if y > 1.0 => (degree as f64 * y.acosh()).cosh(),
            y => (degree as f64 * y.max(-1.0).acos()).cos(),
        };
        (Polynomial::interpolate(degree, chebyshev), degree)
    }
}
