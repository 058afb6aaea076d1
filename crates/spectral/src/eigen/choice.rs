//! Which strategy improves the block. Every such decision is made here, from counts of operations.

use super::block::Block;
use super::chebyshev::Chebyshev;
use super::descent::{self, Descent};
use super::direct;
use super::factor::{Ordered, Pattern};
use super::forest::Forest;
use super::locality::{Levels, is_near_tree};
use super::memory::{block_bytes, fits};
use super::ordering::hub_degree;
use super::pairs::Solver;
use super::settings::{EigenSettings, SolverChoice};
use super::shift_invert::{PANELS, ShiftInvert, USUAL_SOLVES};
use super::strategy::{Need, Strategy};
use crate::error::SpectralError;
use crate::laplacian::Laplacian;
use crate::layout::CACHED_UP_TO;
use graph::Graph;
use std::sync::Arc;

/// With fewer products than this, behind or ahead, no other strategy could repay its set-up.
const SLOW_PRODUCTS: f64 = 120.0;
/// A filter has to carry news across the graph about this many times.
const CROSSINGS: f64 = 4.0;
/// An order by clusters repays its cost within this many products, and Lanczos steps need it anyway.
const ORDERING_PRODUCTS: f64 = 12.0;
/// After this many products, a fill-reducing order is a small extra cost even on an expander.
const PATIENCE: usize = 1500;
/// Inverting at 0 widens the gaps only below this eigenvalue. Above it the shift must move up, which
/// takes about this many factorisations, each with its solves.
const NEAR_ZERO: f64 = 0.2;
const SHIFTS: f64 = 4.0;
/// A preconditioner `M` saves a factor of about `√(2 / xᵀMx)` in steps against a vector `x`. Below
/// this energy, that makes up for the dearer steps.
const LOW_ENERGY: f64 = 0.02;
/// With more products, or solves, than this ahead, the block ends inside a cluster of eigenvalues.
const CROWDED_PRODUCTS: f64 = 4000.0;
const CROWDED_SOLVES: f64 = 100.0;
/// The steps after a change before the Ritz values are trusted to call for a dense solve, and for a
/// wider block. Early ones lie close together whatever the spectrum.
const STEPS_BEFORE_DENSE: usize = 3;
const STEPS_BEFORE_WIDENING: usize = 6;
/// A block doubles up to this many times its first width or this many columns, whichever is more,
/// since its dense steps grow with the square. It also stays within a gigabyte.
const MOST_WIDENING: usize = 8;
const WIDE: usize = 256;
const MAX_BLOCK_VALUES: usize = 1 << 27;

/// How the iteration goes on.
pub(super) enum Course<'a> {
    Keep,
    /// The block may have changed too.
    Switch(Box<dyn Strategy + 'a>),
    /// The strategy stays, on a wider block.
    Widened,
    SolveDensely,
}

pub(super) struct Chooser<'s> {
    settings: &'s EigenSettings,
    wanted: usize,
    widest: usize,
    /// The steps since the strategy or the width changed.
    steps: usize,
    levels: Option<&'s Levels>,
    fill: Fill,
    forest: Option<Arc<Forest>>,
    /// Whether the products would gain from an order by clusters.
    is_scattered: bool,
}

/// What is known about factorising.
enum Fill {
    /// A guess at the size of a set of vertices that splits the graph.
    Guessed(usize),
    Counted(Box<Ordered>),
    Factorized(Arc<Pattern>),
    Failed,
}

impl<'s> Chooser<'s> {
    pub fn new(
        block: &Block,
        wanted: usize,
        settings: &'s EigenSettings,
        levels: Option<&'s Levels>,
    ) -> Self {
        let (n, room) = (block.laplacian.size(), block.room());
        let widest = (MOST_WIDENING * block.width()).max(WIDE).min(MAX_BLOCK_VALUES / n).min(room);
        // An expander is split by about a third of its vertices.
        let separator = levels.map_or(n / 3, |levels| levels.widest);
        let fill = Fill::Guessed(separator.min(cycle_breakers(block.laplacian.graph())));
        let is_scattered = levels.is_none() && n > CACHED_UP_TO;
        Self { settings, wanted, widest, steps: 0, levels, fill, forest: None, is_scattered }
    }

    /// Fills an empty block: by solves if the graph is so long that a filter would be slow.
    pub fn start<'a>(
        &mut self,
        block: &mut Block<'a>,
    ) -> Result<Box<dyn Strategy + 'a>, SpectralError> {
        let (laplacian, depth) = (block.laplacian, self.levels.map_or(0, |levels| levels.depth));
        // A shallow tree is slow too: a branch of `s` vertices has an eigenvalue near `1/s`, as a path
        // of `√s` has.
        let branch = match is_near_tree(laplacian.graph()) {
            true => laplacian.size() / laplacian.nullity() / laplacian.longest_row().max(1),
            false => 0,
        };
        let crossing = CROSSINGS * depth.max(branch.isqrt()) as f64;
        if crossing > SLOW_PRODUCTS {
            let (width, work) = (block.width(), crossing * block.product_cost());
            // Factorising occupies one thread, so another can draw the start.
            let invert = || self.invert(laplacian, width, 0, work);
            if let (Some(mut inverse), ()) = rayon::join(invert, || block.draw()) {
                inverse.start(block)?;
                return Ok(Box::new(inverse));
            }
        }
        Ok(Box::new(Chebyshev::start(block, self.wanted, self.settings.max_products)?))
    }

    /// A slow iteration takes the first of these that pays: a dense solve, a sparse factor, a
    /// preconditioner, a wider block.
    pub fn course<'a>(
        &mut self,
        current: &dyn Strategy,
        block: &mut Block<'a>,
        need: &Need,
    ) -> Result<Course<'a>, SpectralError> {
        self.steps += 1;
        let (solver, ahead) = (current.solver(), current.products_ahead(block, need));
        let is_inverted = solver == Solver::ShiftInvert;
        // The products so far are a better guess than a promise that keeps being broken.
        let products = ahead.min(self.settings.max_products as f64).max(block.products as f64);
        if ahead.max(products) > SLOW_PRODUCTS {
            let forest = if solver == Solver::Chebyshev { self.precondition(block) } else { None };
            let cap = if forest.is_some() { descent::USUAL_PRODUCTS } else { f64::INFINITY };
            let work = products.min(cap) * block.product_cost();
            if self.settings.solver == SolverChoice::Automatic
                && self.steps >= STEPS_BEFORE_DENSE
                && direct::is_cheaper(block.laplacian.size(), work)
            {
                return Ok(Course::SolveDensely);
            }
            let shifts = if block.values[self.wanted - 1] < NEAR_ZERO { 1.0 } else { SHIFTS };
            if !is_inverted
                && let Some(mut inverse) =
                    self.invert(block.laplacian, block.width(), block.products, work / shifts)
            {
                // One more column may now have to converge.
                block.stir(self.wanted)?;
                inverse.start(block)?;
                return Ok(self.changed(Course::Switch(Box::new(inverse))));
            }
            if let Some(forest) = forest {
                block.stir(self.wanted)?;
                return Ok(self.changed(Course::Switch(Box::new(Descent::new(forest, block)))));
            }
        }
        let width = self.widest.min(2 * block.width());
        if ahead > if is_inverted { CROWDED_SOLVES } else { CROWDED_PRODUCTS }
            && self.steps >= STEPS_BEFORE_WIDENING
            && width > block.width()
            && fits(
                block_bytes(block.laplacian.size(), width)
                    * if is_inverted { 1.0 + PANELS } else { 1.0 },
            )
        {
            block.widen(width)?;
            let anew = Course::Switch(Box::new(Chebyshev::new()));
            return Ok(self.changed(if is_inverted { Course::Widened } else { anew }));
        }
        if self.is_scattered
            && solver == Solver::Chebyshev
            && (ahead > ORDERING_PRODUCTS || self.settings.expect_next)
        {
            self.is_scattered = false;
            block.order_by_clusters(self.wanted);
        }
        Ok(Course::Keep)
    }

    /// The pattern of the factor, if one was computed.
    pub fn into_pattern(self) -> Option<Arc<Pattern>> {
        if let Fill::Factorized(pattern) = self.fill { Some(pattern) } else { None }
    }

    fn changed<'a>(&mut self, course: Course<'a>) -> Course<'a> {
        self.steps = 0;
        course
    }

    /// The inverse, if its fill after a minimum-degree ordering makes it cheaper than `work`
    /// multiply–adds of filtering, on a block of this width that has `spent` products.
    fn invert(
        &mut self,
        laplacian: &Laplacian,
        width: usize,
        spent: usize,
        work: f64,
    ) -> Option<ShiftInvert> {
        // Ordering an expander is itself slow. The factor is dense on a separator, so that tells first.
        if let Fill::Guessed(separator) = self.fill
            && ((separator as f64).powi(3) / 2.0 < work || spent > PATIENCE)
        {
            self.fill = Ordered::new(laplacian).map_or(Fill::Failed, |it| Fill::Counted(it.into()));
        }
        let Fill::Counted(ordered) = &self.fill else { return None };
        if ordered.cost.of_factor + USUAL_SOLVES * ordered.cost.of_solve(width) >= work {
            return None;
        }
        let Fill::Counted(ordered) = std::mem::replace(&mut self.fill, Fill::Failed) else {
            return None;
        };
        let panels = PANELS * block_bytes(laplacian.size(), width);
        let pattern = Arc::new(ordered.analyze().filter(|it| fits(it.bytes() + panels))?);
        let inverse = ShiftInvert::new(Arc::clone(&pattern))?;
        self.fill = Fill::Factorized(pattern);
        Some(inverse)
    }

    /// The forest, if it would soon remove what holds the block back. The highest Ritz vector is a
    /// sample of that.
    fn precondition(&mut self, block: &Block) -> Option<Arc<Forest>> {
        let (top, wide) = (block.width() - 1, descent::BLOCKS * block.width());
        // The energy is at least half of the Ritz value.
        if block.values[top] > 2.0 * LOW_ENERGY || wide > block.room() {
            return None;
        }
        let forest = self.forest.get_or_insert_with(|| Arc::new(Forest::new(block.laplacian)));
        let bytes = block_bytes(block.laplacian.size(), wide + block.width());
        (forest.energy(block, top) < LOW_ENERGY && fits(bytes)).then(|| Arc::clone(forest))
    }
}

/// About how many vertices must go to leave a forest: the hubs, which the ordering puts last, and one
/// for each independent cycle among the rest. It is 0 for a tree and 2 for a wheel.
fn cycle_breakers(graph: &Graph) -> usize {
    let n = graph.vertex_count();
    let lengths = graph.rows().0.windows(2).map(|row| row[1] - row[0]);
    let hubs: Vec<usize> = lengths.filter(|&length| length > hub_degree(n)).collect();
    let edges = graph.edge_count().saturating_sub(hubs.iter().sum());
    hubs.len() + (edges + graph.components().cluster_count()).saturating_sub(n - hubs.len())
}
