//! Filtered subspace iteration (Zhou, Saad, Tiago and Chelikowsky, J. Comput. Phys. 219, 2006):
//! which filter to apply next, and when to stop.

use super::block::Block;
use super::cholesky::Plan;
use super::descent::{BLOCKS, Descent};
use super::locality::{Levels, REORDER_FROM, inverse};
use super::shift_invert::Inverse;
use super::{EigenSettings, Found, Solver, SolverChoice, Stop, direct};
use crate::recurrence::{Interval, growth_rate};
use crate::{Laplacian, SpectralError};

const TOP: f64 = Interval::TOP;
/// No residual is asked to fall below this.
const RESIDUAL_FLOOR: f64 = 1e-14;
/// A residual this small that has stopped falling is rounding error.
const ROUNDING_RANGE: f64 = 1e-11;
/// The loss of orthonormality that the result may have.
const MAX_DEFECT: f64 = 1e-13;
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
/// With more products than this ahead, a factorisation is looked into.
const SLOW_PRODUCTS: f64 = 120.0;
/// Inverting widens the gaps only between eigenvalues near 0.
const INVERT_BELOW: f64 = 0.2;
/// With more products, or solves, than this ahead, the block ends inside a cluster of eigenvalues.
const CROWDED_PRODUCTS: f64 = 4000.0;
const CROWDED_SOLVES: f64 = 100.0;
/// A block is not widened past this many values, and a graph not made dense past this many vertices.
const MAX_BLOCK_VALUES: usize = 1 << 27;
const MAX_DENSE_VERTICES: usize = 3000;

struct Iteration<'a> {
    laplacian: &'a Laplacian<'a>,
    settings: &'a EigenSettings,
    wanted: usize,
    block: Block<'a>,
    /// A guess at the bulk of the spectrum, kept for as long as it serves.
    bulk: Option<Interval>,
    /// A guess at the top of the spectrum, kept until something above it gets into the block.
    ceiling: f64,
    plan: Plan,
    inverse: Option<Inverse>,
    descent: Option<Descent<'a>>,
    degree_cap: usize,
    products: usize,
}

/// The `wanted` lowest pairs outside the null space.
pub(super) fn lowest(
    laplacian: &Laplacian,
    wanted: usize,
    settings: &EigenSettings,
    seed: u64,
) -> Result<Found, SpectralError> {
    match Levels::of_geometric(laplacian.graph()) {
        Some(levels) if laplacian.size() >= REORDER_FROM => {
            let graph = laplacian.graph().permuted(&levels.order);
            let permuted = laplacian.permuted(&graph, &levels.order);
            let found = iterate(&permuted, wanted, settings, Some(&levels), seed)?;
            Ok(Found { places: Some(inverse(&levels.order)), ..found })
        }
        levels => iterate(laplacian, wanted, settings, levels.as_ref(), seed),
    }
}

fn iterate(
    laplacian: &Laplacian,
    wanted: usize,
    settings: &EigenSettings,
    levels: Option<&Levels>,
    seed: u64,
) -> Result<Found, SpectralError> {
    let (n, room) = (laplacian.size(), laplacian.size() - laplacian.nullity());
    let width = (wanted + 3 + wanted / 16).next_multiple_of(8).min(room);
    let widest = (8 * width).max(256).min(MAX_BLOCK_VALUES / n).min(room);
    let mut state = Iteration {
        laplacian,
        settings,
        wanted,
        block: Block::new(laplacian, width),
        bulk: None,
        ceiling: TOP,
        plan: Plan::new(levels.map_or(n / 3, |levels| levels.widest)),
        inverse: None,
        descent: None,
        degree_cap: FIRST_DEGREE_CAP,
        products: 0,
    };
    // A filter has to carry news across the graph about four times.
    let crossing = levels.map_or(0.0, |levels| 4.0 * levels.depth as f64);
    if crossing > SLOW_PRODUCTS {
        state.inverse = state
            .plan
            .factorize_if_cheaper(laplacian, width, crossing * state.product_cost(), 0)
            .map(Inverse::new);
    }
    state.start(seed)?;
    let (mut last_residual, mut promised, mut steps_at_width) = (f64::INFINITY, 0.0_f64, 0);
    let dense_allowed = settings.solver == SolverChoice::Automatic && n <= MAX_DENSE_VERTICES;
    let stop = loop {
        let residual = state.block.residuals[..state.tracked()].iter().copied().fold(0.0, f64::max);
        let gained = (last_residual / residual).ln();
        if residual <= state.tolerance()
            || (residual < ROUNDING_RANGE && promised > 2.0 && gained < 0.1)
        {
            if state.block.defects[..state.tracked()].iter().all(|&defect| defect <= MAX_DEFECT) {
                break Stop::Converged;
            }
            state.block.rayleigh_ritz()?;
            continue;
        } else if state.products >= settings.max_products {
            break Stop::IterationLimit;
        } else if gained < promised / 2.0 {
            state.bulk = None;
        }
        let needed = (residual / state.tolerance()).ln() + 1.0;
        let ahead = needed / state.rate(state.interval(residual), state.tracked() - 1);
        steps_at_width += 1;
        let work = ahead.min(settings.max_products as f64).max(state.products as f64)
            * state.product_cost();
        let is_slow = ahead.max(state.products as f64) > SLOW_PRODUCTS;
        if is_slow && state.descent.is_none() && state.inverse.is_none() {
            state.descent = Descent::if_faster(laplacian, &state.block, wanted - 1, seed);
        }
        if let Some(descent) = state.descent.as_mut().filter(|descent| !descent.is_spent()) {
            descent.step(&mut state.block)?;
            (promised, state.products) = (0.0, state.products + BLOCKS);
            continue;
        } else if is_slow && dense_allowed && steps_at_width > 2 && work > 2.0 * (n as f64).powi(3)
        {
            return direct::lowest(laplacian, wanted);
        } else if is_slow
            && state.inverse.is_none()
            && state.block.values[wanted - 1] < INVERT_BELOW
        {
            state.inverse = state
                .plan
                .factorize_if_cheaper(laplacian, state.block.width(), work, state.products)
                .map(Inverse::new);
            if state.inverse.is_some() {
                // One more column may now have to converge.
                state.block.stir(wanted, seed)?;
                state.solve_singly()?;
                (promised, steps_at_width) = (0.0, 0);
                continue;
            }
        }
        let crowded =
            ahead > if state.inverse.is_some() { CROWDED_SOLVES } else { CROWDED_PRODUCTS };
        if crowded && steps_at_width > 5 && state.block.width() < widest {
            state.descent = None;
            state.block.widen(widest.min(2 * state.block.width()), seed);
            (promised, steps_at_width, state.degree_cap) = (0.0, 0, FIRST_DEGREE_CAP);
            state.block.rayleigh_ritz()?;
        } else {
            promised = state.filter(residual, needed, seed)?;
        }
        last_residual = residual;
    };
    let solver = match (&state.inverse, &state.descent) {
        (Some(_), _) => Solver::ShiftInvert,
        (None, Some(_)) => Solver::Preconditioned,
        (None, None) => Solver::Chebyshev,
    };
    let Block { values, vectors, residuals, .. } = state.block;
    Ok(Found { values, vectors, places: None, residuals, products: state.products, solver, stop })
}

impl Iteration<'_> {
    /// Filters a random block against the guessed bulk, and again against all of the upper spectrum
    /// if eigenvalues from above the guess have crowded out wanted ones.
    fn start(&mut self, seed: u64) -> Result<(), SpectralError> {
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
    fn solve_singly(&mut self) -> Result<(), SpectralError> {
        let Some(inverse) = &mut self.inverse else { return Ok(()) };
        for _ in 0..FIRST_SOLVES {
            inverse.filter(self.laplacian, &mut self.block.vectors, TOP, 1, 0);
            self.block.rayleigh_ritz()?;
        }
        self.products += FIRST_SOLVES;
        Ok(())
    }

    /// The columns that must converge.
    fn tracked(&self) -> usize {
        (self.wanted + usize::from(self.inverse.is_some() && self.settings.expect_next))
            .min(self.block.width())
    }

    fn tolerance(&self) -> f64 {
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
    fn product_cost(&self) -> f64 {
        (2 * self.laplacian.graph().edge_count() + 8 * self.laplacian.size()) as f64
            * self.block.width() as f64
    }

    /// The part of the spectrum to damp next.
    fn interval(&self, residual: f64) -> Interval {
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

    fn rate(&self, interval: Interval, column: usize) -> f64 {
        let value = self.block.values[column].max(0.0);
        growth_rate(if self.inverse.is_some() {
            Inverse::argument(interval.low, value)
        } else {
            interval.argument(value)
        })
    }

    /// Filters the block, and returns the powers of e that the slowest column should have gained.
    fn filter(&mut self, residual: f64, needed: f64, seed: u64) -> Result<f64, SpectralError> {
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
