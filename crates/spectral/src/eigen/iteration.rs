//! Subspace iteration: a strategy improves the block until its residuals are small enough.

use super::block::Block;
use super::choice::{Chooser, Course};
use super::direct;
use super::locality::{Levels, REORDER_FROM};
use super::memory::block_width;
use super::pairs::{Found, Stop};
use super::settings::{EigenSettings, RESIDUAL_FLOOR};
use super::strategy::Need;
use crate::error::SpectralError;
use crate::laplacian::Laplacian;
use graph::buffer::positions;

/// The loss of orthonormality that the result may have: a few hundred rounding errors.
const MAX_DEFECT: f64 = 1e-13;
/// A residual has stalled if steps that promised this many powers of e have not cut it to this share.
const STALL_PROMISE: f64 = 2.0;
const STALL_SHARE: f64 = 0.9;

/// The `wanted` lowest pairs outside the null space, which must leave room for one more.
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
            Ok(Found { places: Some(positions(&levels.order)), layout: None, ..found })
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
    // A block that fills most of the space meets eigenspaces by chance, and may seem to have converged.
    let (width, room) = (block_width(wanted), laplacian.size() - laplacian.nullity());
    let width = if room < 2 * width { room } else { width };
    let mut block = Block::new(laplacian, laplacian.new_layout().into(), width, seed);
    let mut chooser = Chooser::new(&block, wanted, settings, levels);
    let mut strategy = chooser.start(&mut block)?;
    let (mut progress, rounding) = (Progress::NONE, RESIDUAL_FLOOR + laplacian.rounding_error());
    let (stop, need) = loop {
        let mut need = Need::of(&block, wanted, strategy.solver(), settings);
        need.has_stalled = progress.has_stalled_at(need.residual);
        if need.residual <= need.tolerance || (need.residual <= rounding && need.has_stalled) {
            if block.defects[..need.tracked].iter().all(|&defect| defect <= MAX_DEFECT) {
                break (Stop::Converged, need);
            }
            block.rayleigh_ritz()?;
            continue;
        } else if need.budget == 0 {
            break (Stop::IterationLimit, need);
        }
        match chooser.course(&*strategy, &mut block, &need)? {
            Course::Keep => progress.promised += strategy.step(&mut block, &need)?,
            Course::Switch(next) => (strategy, progress) = (next, Progress::NONE),
            Course::Widened => progress = Progress::NONE,
            Course::SolveDensely => return direct::lowest(laplacian, wanted),
        }
    };
    let (solver, pattern) = (strategy.solver(), chooser.into_pattern());
    let Block { values, vectors, residuals, products, workspace, .. } = block;
    let layout = settings.expect_next.then_some(workspace.layout);
    let next_error = need.next_error;
    Ok(Found {
        values,
        vectors,
        places: None,
        residuals,
        next_error,
        products,
        solver,
        stop,
        pattern,
        layout,
    })
}

/// Whether the residual still falls.
struct Progress {
    /// The residual when it last fell, or rose above that.
    mark: f64,
    /// The powers of e that the steps since then should have gained.
    promised: f64,
}

impl Progress {
    const NONE: Self = Self { mark: f64::INFINITY, promised: 0.0 };

    fn has_stalled_at(&mut self, residual: f64) -> bool {
        if residual < STALL_SHARE * self.mark {
            self.promised = 0.0;
            self.mark = residual;
        }
        self.mark = self.mark.max(residual);
        self.promised > STALL_PROMISE
    }
}
