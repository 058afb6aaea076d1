//! A rough picture of the spectrum, by which a filter of random signals is chosen and tested.
//!
//! A filter `h` stands in for the first `k` eigenvectors if it keeps each of them, and lets little
//! of the others through: the expected energy of an eigenvector in the signals is `h(λ)²`.

use crate::error::Error;
use crate::range::Ritz;
use graph::random::derive;
use spectral::{EigenvalueCounter, Laplacian, Projection};
use std::f64::consts::PI;

/// The published order of the filter and of the counts, and the least that is tried.
pub(crate) const FIRST_ORDER: usize = 50;
/// From this `k` on, eigenvalues are counted, which needs no block of `k` vectors. A count has a
/// standard error of about `√(k/15)`, and only from here is that well within a tenth of `k`.
const COUNTED_FROM: usize = 40;
/// Ritz values beyond the `k` wanted. The first is the estimate of `λₖ₊₁`; the rest speed it up.
const EXTRA_VALUES: usize = 6;
/// Vectors within this angle give values within a hundredth of the gap.
const ROUGH_ANGLE: f64 = 0.1;
/// The eigenvalues above the block are taken as this many equal groups, from its top up to 2.
const GROUPS: usize = 16;
/// The other eigenvectors may have this share of the energy of `k` like the last wanted one. They
/// then move a point by about a tenth of its length.
const LEAK: f64 = 0.01;
/// The last wanted eigenvector keeps this share of the root mean square of those before it. Any
/// fainter, and the spread within clusters along the strong ones hides it.
pub(crate) const FADE: f64 = 0.25;

pub(crate) struct Outline {
    k: usize,
    /// Values that stand for `λ₂, …, λₖ`, ascending. For `k = 1` it is `λ₁`.
    wanted: Vec<f64>,
    /// The other eigenvalues, as ascending values each with the number that it stands for.
    rest: Vec<(f64, f64)>,
    /// Whether the budget was enough to tell the two apart.
    is_resolved: bool,
}

/// Where an eigenvalue lies on the scale on which a polynomial's resolution is even.
fn angle(eigenvalue: f64) -> f64 {
    (1.0 - eigenvalue).clamp(-1.0, 1.0).acos()
}

impl Outline {
    /// Takes up to about `budget` products, with `k + 6` vectors or with `probes`.
    pub fn new(
        laplacian: &Laplacian,
        k: usize,
        probes: usize,
        budget: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        let seed = derive(seed, "outline");
        if k < COUNTED_FROM {
            return Self::from_ritz_values(laplacian, k, budget, seed);
        }
        let mut order = FIRST_ORDER;
        loop {
            let counter = EigenvalueCounter::new(laplacian, order, probes, seed);
            let outline = Self::from_counts(&counter, order, laplacian.size(), k);
            order *= 2;
            if outline.is_resolved || order > budget {
                return Ok(outline);
            }
        }
    }

    fn from_ritz_values(
        laplacian: &Laplacian,
        k: usize,
        budget: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        let (n, width) = (laplacian.size(), laplacian.size().min(k + EXTRA_VALUES));
        let start = Projection::Gaussian.matrix(n, width, seed);
        let ritz = Ritz::within(ROUGH_ANGLE, laplacian, start, k, budget)?;
        // Ritz values err upward, by about their residual at most.
        let next = (ritz.values[k] - ritz.residuals[k]).max(ritz.values[k - 1]);
        let lowered = |j: usize| ((ritz.values[j] - ritz.residuals[j]).max(next), 1.0);
        let mut rest: Vec<_> = (k..width).map(lowered).collect();
        let (top, share) = (rest[width - k - 1].0, (n - width) as f64 / GROUPS as f64);
        rest.extend((0..GROUPS).map(|j| (top + (2.0 - top) * j as f64 / GROUPS as f64, share)));
        let wanted = ritz.values[usize::from(k > 1)..k].to_vec();
        Ok(Self { k, wanted, rest, is_resolved: ritz.is_within(ROUGH_ANGLE, k) })
    }

    /// Counts are too noisy to place the eigenvalues within a tenth of `k` from `λₖ`, so those are
    /// left out. The two sides are told apart once they are further apart than the counts blur.
    fn from_counts(counter: &EigenvalueCounter, order: usize, n: usize, k: usize) -> Self {
        let wanted: Vec<f64> = (1..10).map(|tenths| counter.cutoff(tenths * k / 10)).collect();
        let (mut rest, mut rank) = (Vec::new(), n.min(k + k / 10));
        while rank <= n {
            let group = rank / 10;
            rest.push((counter.cutoff(rank), group as f64));
            rank += group;
        }
        let outline = Self { k, wanted, rest, is_resolved: false };
        Self { is_resolved: outline.gap() >= 2.0 * PI / order as f64, ..outline }
    }

    /// The estimate of `λₖ`.
    pub fn last_wanted(&self) -> f64 {
        self.wanted[self.wanted.len() - 1]
    }

    /// The cut-off at which a polynomial separates the two sides most easily.
    pub fn middle(&self) -> f64 {
        1.0 - angle(self.last_wanted()).midpoint(angle(self.rest[0].0)).cos()
    }

    /// A polynomial of lower order cannot turn from 1 to 0 within the gap.
    pub fn least_order(&self) -> usize {
        ((PI / self.gap()) as usize).max(FIRST_ORDER)
    }

    /// The angle between the two sides.
    fn gap(&self) -> f64 {
        (angle(self.rest[0].0) - angle(self.last_wanted())).max(0.0)
    }

    /// The test of the filter `h`.
    pub fn is_separated_by(&self, h: impl Fn(f64) -> f64 + Copy) -> bool {
        self.is_resolved && self.kept_share(h) >= FADE && self.is_cleared_by(h)
    }

    /// What is left of the last wanted eigenvector, over the root mean square of all that are wanted.
    pub fn kept_share(&self, h: impl Fn(f64) -> f64) -> f64 {
        let energy: f64 = self.wanted.iter().map(|&value| h(value).powi(2)).sum();
        h(self.last_wanted()) / (energy / self.wanted.len() as f64).sqrt()
    }

    /// Whether the other eigenvectors are damped enough.
    pub fn is_cleared_by(&self, h: impl Fn(f64) -> f64) -> bool {
        let leak: f64 = self.rest.iter().map(|&(value, count)| count * h(value).powi(2)).sum();
        leak <= LEAK * self.k as f64 * h(self.last_wanted()).powi(2)
    }
}
