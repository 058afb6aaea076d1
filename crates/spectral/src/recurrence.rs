//! The three-term recurrence behind every Chebyshev polynomial of a Laplacian.

use crate::deflation::Deflation;
use crate::interval::Interval;
use crate::laplacian::Laplacian;
use crate::layout::{CACHED_UP_TO, Layout};
use crate::panel::{CACHE_LINE, Panel, Scalar, by_column, lanes};
use graph::{CHUNK_ROWS, Points};
use rayon::prelude::*;
use std::sync::Arc;

/// The bytes in a row of the narrowest panel: half of a vector register.
const NARROWEST: usize = CACHE_LINE / 4;
/// Up to this many bytes, a narrower row saves little time, so columns are not split any further.
const LEAST_SHARE: usize = CACHE_LINE / 2;

/// The arithmetic of a filter. `Single` is twice as fast and good to about 1e-6.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Single,
    Double,
}

/// What recurrences on one Laplacian reuse.
pub(crate) struct Workspace {
    pub layout: Arc<Layout>,
    /// The newest two terms and the source, for each of the panels that run side by side.
    panels: Vec<[Panel; 3]>,
}

/// `Z₀ = w₀ S` and `Zⱼ = 2 A Zⱼ₋₁ − Zⱼ₋₂ + wⱼ S` for `j` up to `products`, where `S` is the source,
/// `A` the interval's argument of `L`, and `wⱼ` a weight for each column.
pub(crate) struct Recurrence<'a> {
    pub laplacian: &'a Laplacian<'a>,
    pub precision: Precision,
    pub interval: Interval,
    pub products: usize,
    /// The factor of `A` in the last step: 1 to end Clenshaw's sum, otherwise 2.
    pub last_gain: f64,
    /// `wⱼ` by step and column.
    pub weight: &'a (dyn Fn(usize, usize) -> f64 + Sync),
    /// By column: the target becomes this multiple of itself, plus the last `Z`.
    pub keep: &'a (dyn Fn(usize) -> f64 + Sync),
    /// The leading columns of the target that need no more work.
    pub locked: usize,
    /// Steps between projections against those columns and the null space, which would regrow from
    /// rounding errors.
    pub purge_every: usize,
}

/// The code for panels of one precision and width.
struct Kernel {
    columns: usize,
    compute: fn(&Recurrence, &Layout, (&Points, &Points), usize, &mut [Panel; 3]),
    deliver: fn(&Recurrence, &Layout, &mut Panel, &mut Points, usize),
}

impl Kernel {
    /// For rows of at least this many bytes, up to a cache line.
    fn new(precision: Precision, bytes: usize) -> Self {
        match (precision, bytes.div_ceil(NARROWEST)) {
            (Precision::Single, 1) => Self::of::<f32, 4>(),
            (Precision::Single, 2) => Self::of::<f32, 8>(),
            (Precision::Single, _) => Self::of::<f32, 16>(),
            (Precision::Double, 1) => Self::of::<f64, 2>(),
            (Precision::Double, 2) => Self::of::<f64, 4>(),
            (Precision::Double, _) => Self::of::<f64, 8>(),
        }
    }

    fn of<T: Scalar, const W: usize>() -> Self {
        Self {
            columns: W,
            compute: |it, layout, blocks, first, panels| {
                it.compute::<T, W>(layout, blocks, first, panels)
            },
            deliver: |it, layout, last, target, first| {
                let keep = by_column(first, target.dimension(), it.keep);
                layout.scatter_panel::<T, W>(last.rows(layout.size()), keep, (target, first));
            },
        }
    }
}

impl Workspace {
    pub fn new(layout: Arc<Layout>) -> Self {
        Self { layout, panels: Vec::new() }
    }
}

impl Laplacian<'_> {
    /// `L · block`, at `O(n + m)` a column for `m` edges.
    ///
    /// # Panics
    /// Unless the block has a row for each vertex.
    pub fn multiply(&self, block: &Points) -> Points {
        let mut image = Points::zeros(block.count(), block.dimension());
        self.multiply_into((block, &mut image), &mut Workspace::new(self.layout()));
        image
    }

    pub(crate) fn multiply_into(&self, blocks: (&Points, &mut Points), workspace: &mut Workspace) {
        // Its argument is −L, without any rounding.
        let interval = Interval { low: -1.0, high: 1.0 };
        self.series(interval, &[0.0, -1.0], blocks, Precision::Double, workspace);
    }

    /// `‖L xᵢ − valuesᵢ xᵢ‖₂` for each column.
    pub(crate) fn residuals(&self, vectors: &Points, values: &[f64]) -> Vec<f64> {
        let mut squares = vec![0.0; values.len()];
        for (x, image) in vectors.rows().zip(self.multiply(vectors).rows()) {
            for (i, square) in squares.iter_mut().enumerate() {
                *square += (image[i] - values[i] * x[i]).powi(2);
            }
        }
        squares.into_iter().map(f64::sqrt).collect()
    }

    /// Clenshaw's sum `Σⱼ coefficients[j] Tⱼ(A) · source`, written over `target`.
    pub(crate) fn series(
        &self,
        interval: Interval,
        coefficients: &[f64],
        (source, target): (&Points, &mut Points),
        precision: Precision,
        workspace: &mut Workspace,
    ) {
        let products = coefficients.len() - 1;
        let recurrence = Recurrence {
            laplacian: self,
            precision,
            interval,
            products,
            last_gain: 1.0,
            weight: &|step, _| coefficients[products - step],
            keep: &|_| 0.0,
            locked: 0,
            purge_every: usize::MAX,
        };
        recurrence.run((source, target), workspace);
    }
}

impl Recurrence<'_> {
    /// Threads that share a panel pass all of it between their caches at each product. So where panels
    /// fit into a cache, two run side by side. A column's result does not depend on its panel.
    pub(crate) fn run(&self, (source, target): (&Points, &mut Points), workspace: &mut Workspace) {
        let Workspace { layout, panels } = workspace;
        let is_cached = (CHUNK_ROWS..=CACHED_UP_TO).contains(&layout.size());
        let together = if is_cached { rayon::current_num_threads().min(2) } else { 1 };
        panels.resize_with(together, Default::default);
        let bytes = if self.precision == Precision::Single { 4 } else { 8 };
        let mut first = self.locked;
        while first < source.dimension() {
            let mut kernels = Vec::new();
            while first < source.dimension() && kernels.len() < together {
                let left = bytes * (source.dimension() - first);
                let share = left.div_ceil(together - kernels.len()).max(left.min(LEAST_SHARE));
                let kernel = Kernel::new(self.precision, share);
                first += kernel.columns;
                kernels.push((first - kernel.columns, kernel));
            }
            kernels.par_iter().zip(&mut *panels).for_each(|((first, kernel), panels)| {
                (kernel.compute)(self, layout, (source, target), *first, panels)
            });
            for ((first, kernel), panels) in kernels.iter().zip(&mut *panels) {
                (kernel.deliver)(self, layout, &mut panels[self.products % 2], target, *first);
            }
        }
    }

    /// `Zⱼ` for the `W` columns from `first` on, in the panel `j % 2`.
    fn compute<T: Scalar, const W: usize>(
        &self,
        layout: &Layout,
        (source, target): (&Points, &Points),
        first: usize,
        [even, odd, spare]: &mut [Panel; 3],
    ) {
        let width = source.dimension();
        let weights = |step| by_column::<W>(first, width, |column| (self.weight)(step, column));
        let (mut current, mut previous) = (even.rows(layout.size()), odd.rows(layout.size()));
        layout.gather_panel::<T, W>((source, first), weights(0), current);
        let mut panel: &[[T; W]] = &[];
        if (1..=self.products).any(|step| weights(step) != [0.0; W]) {
            let room = spare.rows(layout.size());
            layout.gather_panel((source, first), [1.0; W], room);
            panel = room;
        }
        for step in 1..=self.products {
            let gain =
                if step == self.products { self.last_gain } else { 2.0 } / self.interval.radius();
            let (gain, centre, weight) =
                (T::narrow(gain), T::narrow(self.interval.centre()), weights(step).map(T::narrow));
            layout.sweep::<T, W, 0>(
                current,
                previous,
                #[inline(always)]
                move |row, own, product, slot| {
                    let before = if step > 1 { *slot } else { [T::zeroed(); W] };
                    let source = panel.get(row).copied().unwrap_or([T::zeroed(); W]);
                    *slot = lanes(|i| {
                        gain * (centre * own[i] - product[i]) - before[i] + weight[i] * source[i]
                    });
                    []
                },
            );
            std::mem::swap(&mut current, &mut previous);
            if step % self.purge_every == 0 && step < self.products {
                let deflation =
                    Deflation::null_space(self.laplacian).and_columns(target, 0..self.locked);
                deflation.remove_from_panel(layout, current);
                deflation.remove_from_panel(layout, previous);
            }
        }
    }
}
