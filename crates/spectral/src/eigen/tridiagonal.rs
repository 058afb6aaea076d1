//! The lowest eigenvalues of a Lanczos matrix, in time linear in its size.

use crate::panel::{lanes, vectorized};

/// Shifts that are tried at once, in the lanes of a vector register.
const SHIFTS: usize = 8;
/// Enough to narrow `[−1, 3]` to rounding error.
const SECTIONS: usize = 18;
/// Enough to find a distance to a relative 1e-3, from a range of 36 powers of e.
const BISECTIONS: usize = 16;

/// A symmetric tridiagonal matrix with eigenvalues in `[−1, 3]`. The last off-diagonal entry couples
/// it to the next Lanczos vector.
#[derive(Default)]
pub(super) struct Tridiagonal {
    diagonal: Vec<f64>,
    off_diagonal: Vec<f64>,
}

pub(super) struct Ritz {
    pub value: f64,
    pub residual: f64,
    /// The squared overlap of its vector with the start vector.
    pub weight: f64,
}

impl Tridiagonal {
    pub fn push(&mut self, alpha: f64, beta: f64) {
        self.diagonal.push(alpha);
        self.off_diagonal.push(beta);
    }

    pub fn len(&self) -> usize {
        self.diagonal.len()
    }

    /// The newest diagonal and off-diagonal entries.
    pub fn last(&self) -> (f64, f64) {
        (self.diagonal[self.len() - 1], self.off_diagonal[self.len() - 1])
    }

    /// The eigenvalue with `index` others below it, rounded down. By Sylvester's law, the negative
    /// pivots of `T − shift` count the eigenvalues below the shift.
    pub fn eigenvalue(&self, index: usize) -> f64 {
        vectorized(
            #[inline(always)]
            || self.section(index),
        )
    }

    #[inline(always)]
    fn section(&self, index: usize) -> f64 {
        let (mut low, mut width) = (-1.0, 4.0);
        for _ in 0..SECTIONS {
            width /= (SHIFTS + 1) as f64;
            let shifts: [f64; SHIFTS] = lanes(|i| low + (i + 1) as f64 * width);
            let (mut pivots, mut below, mut coupling) =
                ([1.0; SHIFTS], [0.0; SHIFTS], f64::MIN_POSITIVE);
            for (alpha, beta) in self.diagonal.iter().zip(&self.off_diagonal) {
                pivots = lanes(|i| alpha - shifts[i] - coupling / pivots[i]);
                below = lanes(|i| below[i] + if pivots[i] < 0.0 { 1.0 } else { 0.0 });
                coupling = beta * beta;
            }
            low = (0..SHIFTS).rfind(|&i| below[i] <= index as f64).map_or(low, |i| shifts[i]);
        }
        low
    }

    /// The highest point below `top` at which `p(σ) = Π (θᵢ − σ) / Π βᵢ` is at least `growth`, for
    /// this matrix or a leading part of it, with all of its eigenvalues `θᵢ` above `σ`. It is 0 if
    /// there is no such point above 0.
    pub fn last_point_with_growth(&self, growth: f64, top: f64) -> f64 {
        if !self.reaches(growth, 0.0) {
            return 0.0;
        }
        // The distance from the top, bisected by its logarithm.
        let (mut near, mut far) = (f64::EPSILON * top, top);
        for _ in 0..BISECTIONS {
            let middle = (near * far).sqrt();
            *if self.reaches(growth, top - middle) { &mut far } else { &mut near } = middle;
        }
        top - far
    }

    /// The pivots of `T − σ` multiply to `Π (θᵢ − σ)`, and are positive while every `θᵢ > σ`.
    fn reaches(&self, growth: f64, point: f64) -> bool {
        let (mut pivot, mut coupling, mut product) = (1.0, 0.0, 1.0);
        for (alpha, beta) in self.diagonal.iter().zip(&self.off_diagonal) {
            pivot = alpha - point - coupling / pivot;
            // A smaller β is rounding error, which may hide a true one of that size.
            product *= pivot / beta.max(f64::EPSILON);
            if pivot <= 0.0 || product >= growth {
                break;
            }
            coupling = beta * beta;
        }
        product >= growth
    }

    /// Its vector comes from inverse iteration.
    pub fn lowest_ritz_pair(&self) -> Ritz {
        let (size, value, beta) = (self.len(), self.eigenvalue(0), &self.off_diagonal);
        let shift = value - 4.0 * f64::EPSILON;
        let mut pivots: Vec<f64> = self.diagonal.iter().map(|alpha| alpha - shift).collect();
        for i in 1..size {
            pivots[i] -= beta[i - 1] * beta[i - 1] / pivots[i - 1];
        }
        // With the signs of the off-diagonal flipped the vector is positive, and nothing cancels.
        let mut vector = vec![1.0; size];
        for _ in 0..3 {
            for i in 1..size {
                vector[i] += beta[i - 1] / pivots[i - 1] * vector[i - 1];
            }
            for i in (0..size).rev() {
                vector[i] = (vector[i] + beta[i] * vector.get(i + 1).unwrap_or(&0.0)) / pivots[i];
            }
            let length = vector.iter().map(|x| x * x).sum::<f64>().sqrt();
            vector.iter_mut().for_each(|x| *x /= length);
        }
        Ritz {
            value: value.max(0.0),
            residual: (beta[size - 1] * vector[size - 1]).abs(),
            weight: vector[0] * vector[0],
        }
    }
}
