//! Filtered subspace iteration (Zhou, Saad, Tiago and Chelikowsky, J. Comput. Phys. 219, 2006):
//! when to stop, and when to change to another method or a wider block.

use super::block::Block;
use super::cholesky::Plan;
use super::descent::{BLOCKS, Descent};
use super::direct;
use super::filtering::Filtering;
use super::locality::{Levels, REORDER_FROM};
use super::memory::block_width;
use super::pairs::{Found, Solver, Stop};
use super::settings::{EigenSettings, RESIDUAL_FLOOR, SolverChoice};
use super::shift_invert::Inverse;
use crate::error::SpectralError;
use crate::laplacian::Laplacian;
use graph::buffer::positions;

/// The loss of orthonormality that the result may have.
const MAX_DEFECT: f64 = 1e-13;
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
            Ok(Found { places: Some(positions(&levels.order)), ..found })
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
    let width = block_width(wanted).min(room);
    let widest = (8 * width).max(256).min(MAX_BLOCK_VALUES / n).min(room);
    let mut state = Filtering::new(laplacian, settings, wanted, width);
    let mut plan = Plan::new(levels.map_or(n / 3, |levels| levels.widest));
    let mut descent = None;
    // A filter has to carry news across the graph about four times.
    let crossing = levels.map_or(0.0, |levels| 4.0 * levels.depth as f64);
    if crossing > SLOW_PRODUCTS {
        state.inverse = plan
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
            || (residual < RESIDUAL_FLOOR + laplacian.rounding_error()
                && promised > 2.0
                && gained < 0.1)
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
        if is_slow && descent.is_none() && state.inverse.is_none() {
            descent = Descent::if_faster(laplacian, &state.block, wanted - 1, seed);
        }
        if let Some(descent) = descent.as_mut().filter(|it| !it.is_spent()) {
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
            state.inverse = plan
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
            descent = None;
            state.widen(widest.min(2 * state.block.width()), seed)?;
            (promised, steps_at_width) = (0.0, 0);
        } else {
            promised = state.filter(residual, needed, seed)?;
        }
        last_residual = residual;
    };
    let solver = match (&state.inverse, &descent) {
        (Some(_), _) => Solver::ShiftInvert,
        (None, Some(_)) => Solver::Preconditioned,
        (None, None) => Solver::Chebyshev,
    };
    let Block { values, vectors, residuals, .. } = state.block;
    Ok(Found { values, vectors, places: None, residuals, products: state.products, solver, stop })
}
