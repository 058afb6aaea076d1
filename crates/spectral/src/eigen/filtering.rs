//! Which filter to apply to a block next: its interval, its degree and the columns that it skips.

use super::block::Block;
use super::settings::{EigenSettings, RESIDUAL_FLOOR};
use super::shift_invert::Inverse;
use crate::error::SpectralError;
use crate::interval::{Interval, growth_rate};
use crate::laplacian::Laplacian;

const TOP: f64 = Interval::TOP;
/// The powers of e that one single-precision filter can gain.
const MAX_GAIN: f64 = 15.0;
/// The powers of e that the null space would gain in the filter of the random start.
const START_GAIN: f64 = 18.0;
/// How far the guess at the top of the spectrum is beyond the bulk, in its radii, and the rise of a
/// Ritz value that disproves it.
const CEILING_MARGIN: f64 = 0.05;
const RISE: f64 = 0.01;
/// The cap on the degree, which doubles each time that it is reached.
const FIRST_DEGREE_CAP: usize = 24;
const MAX_DEGREE: usize = 768;
/// The solves that start an iteration with the inverse, and the most in one filter.
const FIRST_SOLVES: usize = 2;
const MAX_SOLVES: usize = 4;

pub(super) struct Filtering<'a> {
    laplacian: &'a Laplacian<'a>,
    settings: &'a EigenSettings,
    wanted: usize,
    pub block: Block<'a>,
    /// A guess at the bulk of the spectrum, kept for as long as it serves.
    pub bulk: Option<Interval>,
    /// A guess at the top of the spectrum, kept until something above it gets into the block.
    ceiling: f64,
    pub inverse: Option<Inverse>,
    degree_cap: usize,
    pub products: usize,
}

impl<'a> Filtering<'a> {
    pub fn new(
        laplacian: &'a Laplacian<'a>,
        settings: &'a EigenSettings,
        wanted: usize,
        width: usize,
    ) -> Self {
        Self {
            laplacian,
            settings,
            wanted,
            block: Block::new(laplacian, width),
            bulk: None,
            ceiling: TOP,
            inverse: None,
            degree_cap: FIRST_DEGREE_CAP,
            products: 0,
        }
    }

    /// Filters a random block against the guessed bulk, and again against all of the upper spectrum
    /// if eigenvalues from above the guess have crowded out wanted ones.
    pub fn start(&mut self, seed: u64) -> Result<(), SpectralError> {
        if self.inverse.is_some() {
            self.block.start(Interval::WHOLE, 0, seed);
            return self.solve_singly();
        }
        let Interval { low, high } = self.laplacian.guess_bulk();
        for high in [high, TOP] {
            let interval = Interval { low, high };
            let degree = interval
                .degree_for(START_GAIN)
                .min(FIRST_DEGREE_CAP)
                .min(self.settings.max_products);
            self.block.start(interval, degree, seed);
            self.block.rayleigh_ritz()?;
            self.products += degree + 1;
            let guess_holds = self.block.values[self.block.width() - 1] <= high;
            self.bulk = Some(if guess_holds { interval } else { Interval { low, high: TOP } });
            // Under the semicircle law a residual is half the radius; more shows outliers.
            if guess_holds && self.block.residuals.iter().all(|&r| r < 0.6 * (high - 1.0)) {
                self.ceiling = TOP.min(high + CEILING_MARGIN * (high - 1.0));
            }
            if guess_holds || self.block.values[self.wanted - 1] < low {
                break;
            }
        }
        // The filter keeps every eigenvector below the interval, but has zeros inside it.
        let below = self.block.values.partition_point(|&value| value < low);
        if below < self.wanted { self.block.stir(below, seed) } else { Ok(()) }
    }

    /// The first solves, one at a time. Until the Ritz values show the tiniest eigenvalues, two at
    /// once could drown the rest in rounding errors. Those are alike on twin vertices, so the
    /// eigenvectors that tell twins apart would be lost.
    pub fn solve_singly(&mut self) -> Result<(), SpectralError> {
        let Some(inverse) = &mut self.inverse else { return Ok(()) };
        for _ in 0..FIRST_SOLVES {
            inverse.filter(self.laplacian, &mut self.block.vectors, TOP, 1, 0);
            self.block.rayleigh_ritz()?;
        }
        self.products += FIRST_SOLVES;
        Ok(())
    }

    pub fn widen(&mut self, width: usize, seed: u64) -> Result<(), SpectralError> {
        self.block.widen(width, seed);
        self.degree_cap = FIRST_DEGREE_CAP;
        self.block.rayleigh_ritz()
    }

    /// The columns that must converge.
    pub fn tracked(&self) -> usize {
        (self.wanted + usize::from(self.inverse.is_some() && self.settings.expect_next))
            .min(self.block.width())
    }

    pub fn tolerance(&self) -> f64 {
        let last = self.block.values[self.wanted - 1].max(0.0);
        // An unconverged Ritz value overstates the gap; less its residual, it is a fair guess.
        let next = self
            .block
            .values
            .get(self.wanted)
            .map_or(last, |value| value - self.block.residuals[self.wanted]);
        RESIDUAL_FLOOR
            + self.settings.tolerance * last
            + self.settings.gap_tolerance * (next - last).max(0.0)
    }

    /// Multiply–adds in one product with the block.
    pub fn product_cost(&self) -> f64 {
        (2 * self.laplacian.graph().edge_count() + 8 * self.laplacian.size()) as f64
            * self.block.width() as f64
    }

    /// The part of the spectrum to damp next.
    pub fn interval(&self, residual: f64) -> Interval {
        let (last, top) = (
            self.block.values[self.tracked() - 1].max(0.0),
            self.block.values[self.block.width() - 1],
        );
        // A block inside one multiple eigenvalue shows no gap, but its errors lie far above it.
        let is_multiple = top - last < residual / 100.0;
        if self.inverse.is_some() {
            return Interval {
                low: top.max(if is_multiple { 2.0 * last } else { last }),
                high: TOP,
            };
        }
        let serves = |bulk: &Interval| {
            (bulk.low..=bulk.high).contains(&top) && growth_rate(bulk.argument(last)) > 0.3
        };
        self.bulk.filter(serves).unwrap_or_else(|| {
            let margin = if is_multiple { (6.0 / self.degree_cap as f64).powi(2) } else { 1e-12 };
            let high = if top < 1.0 { self.ceiling } else { TOP };
            Interval { low: top.clamp(last + margin * (high - last), (last + high) / 2.0), high }
        })
    }

    pub fn rate(&self, interval: Interval, column: usize) -> f64 {
        let value = self.block.values[column].max(0.0);
        growth_rate(if self.inverse.is_some() {
            Inverse::argument(interval.low, value)
        } else {
            interval.argument(value)
        })
    }

    /// Filters the block, and returns the powers of e that the slowest column should have gained.
    pub fn filter(&mut self, residual: f64, needed: f64, seed: u64) -> Result<f64, SpectralError> {
        let (interval, tolerance) = (self.interval(residual), self.tolerance());
        let locked = self.block.residuals[..self.tracked() - 1]
            .iter()
            .take_while(|&&r| r <= tolerance / 2.0)
            .count();
        let (slowest, fastest) =
            (self.rate(interval, self.tracked() - 1), self.rate(interval, locked));
        let cap = if self.inverse.is_some() { MAX_SOLVES } else { self.degree_cap };
        let budget = self.settings.max_products - self.products;
        let degree = ((needed / slowest).ceil().min((MAX_GAIN / fastest).round()) as usize)
            .clamp(1, cap.min(budget));
        match &mut self.inverse {
            Some(inverse) => inverse.filter(
                self.laplacian,
                &mut self.block.vectors,
                interval.low,
                degree,
                locked,
            ),
            None => self.block.filter(interval, degree, locked),
        }
        if degree == self.degree_cap {
            self.degree_cap = MAX_DEGREE.min(2 * degree);
        }
        self.products += degree;
        // Unless the filter amplifies something above the ceiling, the Ritz values fall.
        let limit = self.block.values[self.block.width() - 1] + RISE;
        self.block.rayleigh_ritz()?;
        let intact = self.block.values.partition_point(|&value| value <= limit);
        if intact < self.block.width() && interval.high == self.ceiling && self.ceiling < TOP {
            // Stirred Ritz values understate how much a filter amplifies.
            (self.ceiling, self.degree_cap) = (TOP, FIRST_DEGREE_CAP);
            self.block.stir(intact, seed)?;
        }
        Ok((degree as f64 * slowest).cosh().ln())
    }
}
