//! The three-term recurrence behind every Chebyshev polynomial of a Laplacian.

use crate::deflation::Deflation;
use crate::interval::Interval;
use crate::laplacian::Laplacian;
use crate::panel::{Panel, Scalar, for_each_row, lanes, load, store};
use graph::Points;

/// The arithmetic of a filter. `Single` is twice as fast and good to about 1e-6.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Single,
    Double,
}

pub(crate) type Workspace = [Panel; 3];

/// `Z₀ = w₀ S` and `Zⱼ = 2 A Zⱼ₋₁ − Zⱼ₋₂ + wⱼ S` for `j` up to `products`, where `S` is the source,
/// `A` the interval's argument of `L`, and `wⱼ` a weight for each column.
pub(crate) struct Recurrence<'a> {
    pub interval: Interval,
    pub products: usize,
    /// The factor of `A` in the last step: 1 to end Clenshaw's sum, otherwise 2.
    pub last_gain: f64,
    /// `wⱼ` by step and column.
    pub weight: &'a dyn Fn(usize, usize) -> f64,
    /// By column: the target becomes this multiple of itself, plus the last `Z`.
    pub keep: &'a dyn Fn(usize) -> f64,
    /// The leading columns of the target that need no more work.
    pub locked: usize,
    /// Steps between projections against those columns and the null space, which would regrow from
    /// rounding errors.
    pub purge_every: usize,
}

impl Recurrence<'_> {
    /// Clenshaw's sum `Σⱼ coefficients[j] Tⱼ(A) · source`, written over `target`.
    pub(crate) fn series(
        laplacian: &Laplacian,
        interval: Interval,
        coefficients: &[f64],
        (source, target): (&Points, &mut Points),
        precision: Precision,
        workspace: &mut Workspace,
    ) {
        let products = coefficients.len() - 1;
        let weight = &|step: usize, _| coefficients[products - step];
        Recurrence {
            interval,
            products,
            last_gain: 1.0,
            weight,
            keep: &|_| 0.0,
            locked: 0,
            purge_every: usize::MAX,
        }
        .run(laplacian, (source, target), precision, workspace);
    }

    pub(crate) fn run(
        &self,
        laplacian: &Laplacian,
        (source, target): (&Points, &mut Points),
        precision: Precision,
        workspace: &mut Workspace,
    ) {
        assert_eq!(source.count(), laplacian.size(), "the block must have a row for each vertex");
        let mut first = self.locked / 8 * 8;
        while first < source.dimension() {
            let run = match precision {
                Precision::Single if source.dimension() - first > 8 => Self::run_panel::<f32, 16>,
                Precision::Single => Self::run_panel::<f32, 8>,
                Precision::Double => Self::run_panel::<f64, 8>,
            };
            first += run(self, laplacian, source, target, first, workspace);
        }
    }

    /// Handles the `W` columns from `first` on, and returns `W`.
    fn run_panel<T: Scalar, const W: usize>(
        &self,
        laplacian: &Laplacian,
        source: &Points,
        target: &mut Points,
        first: usize,
        workspace: &mut Workspace,
    ) -> usize {
        let width = source.dimension();
        let by_column = |value: &dyn Fn(usize) -> f64| -> [f64; W] {
            lanes(|lane| if first + lane < width { value(first + lane) } else { 0.0 })
        };
        let weights = |step| by_column(&|column| (self.weight)(step, column)).map(T::narrow);
        let [panel, mut current, mut previous] =
            workspace.each_mut().map(|room| room.values::<T>(laplacian.size() * W));
        laplacian.gather_panel::<T, W>(source, first, panel);
        let (panel, weight) = (panel.as_chunks::<W>().0, weights(0));
        for_each_row(
            current,
            W,
            #[inline(always)]
            move |row, slot| {
                store::<T, W>(slot, lanes(|lane| weight[lane] * panel[row][lane]));
                []
            },
        );
        for step in 1..=self.products {
            let gain =
                if step == self.products { self.last_gain } else { 2.0 } / self.interval.radius();
            let (gain, centre, weight) =
                (T::narrow(gain), T::narrow(self.interval.centre()), weights(step));
            let has_source = weight.iter().any(|w| w.widen() != 0.0);
            laplacian.sweep::<T, W, 0>(
                current,
                previous,
                #[inline(always)]
                move |row, own, product, slot| {
                    let before = if step > 1 { load::<T, W>(slot) } else { [T::zeroed(); W] };
                    let source = if has_source { panel[row] } else { [T::zeroed(); W] };
                    let next = |i: usize| {
                        gain * (centre * own[i] - product[i]) - before[i] + weight[i] * source[i]
                    };
                    store::<T, W>(slot, lanes(next));
                    []
                },
            );
            std::mem::swap(&mut current, &mut previous);
            if step % self.purge_every == 0 && step < self.products {
                let deflation =
                    Deflation::null_space(laplacian).and_columns(target, 0..self.locked);
                deflation.remove_from_panel::<T, W>(current);
                deflation.remove_from_panel::<T, W>(previous);
            }
        }
        let (last, keep, basis) =
            (current.as_chunks::<W>().0, by_column(self.keep), &laplacian.basis[..]);
        for_each_row(
            target.values_mut(),
            width,
            #[inline(always)]
            move |row, values| {
                let old = load::<f64, W>(&values[first..]);
                store::<f64, W>(
                    &mut values[first..],
                    lanes(|i| keep[i] * old[i] + basis[row] * last[row][i].widen()),
                );
                []
            },
        );
        W
    }
}
