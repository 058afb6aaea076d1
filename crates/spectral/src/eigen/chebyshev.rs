//! The strategy that every graph can use: Chebyshev polynomials of `L` (Zhou, Saad, Tiago and
//! Chelikowsky, J. Comput. Phys. 219, 2006). A gap `g` above the block takes about `1/√g` products
//! for each power of e.

use super::block::Block;
use super::pairs::Solver;
use super::strategy::{Need, Strategy};
use crate::error::SpectralError;
use crate::interval::{Interval, growth_rate};

const TOP: f64 = Interval::TOP;
/// The powers of e that the null space would gain in the filter of the random start. More would be
/// lost in single precision.
const START_GAIN: f64 = 18.0;
/// Under the semicircle law a random vector's residual is half the bulk's radius. More than this
/// share of the radius shows eigenvalues outside the bulk.
const SEMICIRCLE_RESIDUAL: f64 = 0.6;
/// How far the guess at the top of the spectrum is beyond the bulk, in its radii, since the edge of
/// a finite graph's bulk is not sharp.
const CEILING_MARGIN: f64 = 0.05;
/// A Ritz value that rises by more than this, far beyond rounding, disproves that guess.
const RISE: f64 = 0.01;
/// The guessed bulk serves while the last tracked column gains this many powers of e for each degree.
/// Nearer to its edge, the Ritz values place the filter better.
const BULK_RATE: f64 = 0.3;
/// The interval starts below the highest Ritz value by at most this share of the gap.
const FALL: f64 = 0.3;
/// The cap on the degree doubles each time that it is reached. It starts low because early Ritz
/// values place the filter badly, and ends where a Rayleigh–Ritz step is a negligible share.
const FIRST_DEGREE_CAP: usize = 24;
const MAX_DEGREE: usize = 768;
/// Above a multiple eigenvalue, the interval starts `(this / degree)²` of the spectrum further up,
/// where a filter of that degree gains twice this many powers of e.
const MULTIPLE_MARGIN: f64 = 6.0;
/// Otherwise it starts just far enough up for the rate to be positive.
const LEAST_MARGIN: f64 = 1e-12;

pub(super) struct Chebyshev {
    /// A guess at the bulk of the spectrum, kept for as long as it serves.
    bulk: Option<Interval>,
    /// A guess at the top of the spectrum, kept until something above it gets into the block.
    ceiling: f64,
    degree_cap: usize,
}

impl Chebyshev {
    /// For a block of Ritz vectors, with no guess at the spectrum.
    pub fn new() -> Self {
        Self { bulk: None, ceiling: TOP, degree_cap: FIRST_DEGREE_CAP }
    }

    /// Filters a random block against the guessed bulk, and again against all of the upper spectrum
    /// if eigenvalues from above the guess have crowded out wanted ones.
    pub fn start(block: &mut Block, wanted: usize, budget: usize) -> Result<Self, SpectralError> {
        let (mut this, Interval { low, high }) = (Self::new(), block.laplacian.guess_bulk());
        for high in [high, TOP] {
            let (interval, radius) = (Interval { low, high }, high - 1.0);
            block
                .start(interval, interval.degree_for(START_GAIN).min(FIRST_DEGREE_CAP).min(budget));
            block.rayleigh_ritz()?;
            block.products += 1;
            let guess_holds = block.values[block.width() - 1] <= high;
            this.bulk = Some(Interval { low, high: TOP });
            if guess_holds && block.residuals.iter().all(|&r| r < SEMICIRCLE_RESIDUAL * radius) {
                this.bulk = Some(interval);
                this.ceiling = TOP.min(high + CEILING_MARGIN * radius);
            }
            if guess_holds || block.values[wanted - 1] < low {
                break;
            }
        }
        // The filter keeps every eigenvector below the interval, but has zeros inside it.
        let below = block.values.partition_point(|&value| value < low);
        if below < wanted {
            block.stir(below)?;
        }
        Ok(this)
    }

    /// The part of the spectrum to damp next.
    fn interval(&self, block: &Block, need: &Need) -> Interval {
        let (last, top) = need.last_and_top(block);
        let serves = |bulk: &Interval| {
            (bulk.low..=bulk.high).contains(&top) && growth_rate(bulk.argument(last)) > BULK_RATE
        };
        self.bulk.filter(serves).unwrap_or_else(|| {
            let margin = match need.ends_in_a_multiple(block) {
                true => (MULTIPLE_MARGIN / self.degree_cap as f64).powi(2),
                false => LEAST_MARGIN,
            };
            let high = if top < 1.0 { self.ceiling } else { TOP };
            // The highest Ritz value has further to fall, by a good part of its residual.
            let top = top - (block.residuals[block.width() - 1] / 2.0).min(FALL * (top - last));
            Interval { low: top.clamp(last + margin * (high - last), (last + high) / 2.0), high }
        })
    }
}

fn rate(block: &Block, interval: Interval, column: usize) -> f64 {
    growth_rate(interval.argument(block.values[column].max(0.0)))
}

impl Strategy for Chebyshev {
    fn solver(&self) -> Solver {
        Solver::Chebyshev
    }

    fn products_ahead(&self, block: &Block, need: &Need) -> f64 {
        need.gain() / rate(block, self.interval(block, need), need.tracked - 1)
    }

    fn step(&mut self, block: &mut Block, need: &Need) -> Result<f64, SpectralError> {
        let interval = self.interval(block, need);
        let (degree, promised) =
            need.degree(|column| rate(block, interval, column), self.degree_cap);
        if degree == self.degree_cap {
            self.degree_cap = MAX_DEGREE.min(2 * degree);
        }
        // Unless the filter amplifies something above the ceiling, the Ritz values fall.
        let limit = block.values[block.width() - 1] + RISE;
        block.filter(interval, degree, need.locked);
        block.rayleigh_ritz()?;
        let intact = block.values.partition_point(|&value| value <= limit);
        if intact < block.width() && interval.high == self.ceiling && self.ceiling < TOP {
            // Stirred Ritz values understate how much a filter amplifies.
            (self.ceiling, self.degree_cap) = (TOP, FIRST_DEGREE_CAP);
            block.stir(intact)?;
        }
        // A filter that gains less than half of its promise was placed by a wrong guess.
        let hoped = need.residual * (-promised / 2.0).exp();
        if block.residuals[..need.tracked].iter().any(|&residual| residual > hoped) {
            self.bulk = None;
        }
        Ok(promised)
    }
}
