//! The sparse product with a block, panel by panel, that every filter runs on.

use crate::laplacian::Laplacian;
use crate::panel::{
    CACHE_LINE, Panel, Scalar, add, for_each_row, lanes, load, prefetch, store, sum_over_chunks,
};
use graph::{CHUNK_ROWS, Points};
use pulp::{Arch, Simd, WithSimd};

/// A panel of more bytes than this has left the second-level cache. It is prefetched, enough arcs
/// ahead to cover a read from memory.
const PREFETCH_FROM_BYTES: usize = 1 << 20;
const PREFETCH_DISTANCE: usize = 40;
/// Arcs that go into separate sums, so that no addition waits for the one before.
const STRIDE: usize = 4;

impl Laplacian<'_> {
    /// Calls `finish(row, that row of input, that row of L·input, that row of output)` for each row,
    /// and sums what it returns. The input is a panel of width `W` in the operator's basis.
    pub(crate) fn sweep<T: Scalar, const W: usize, const N: usize>(
        &self,
        input: &[T],
        output: &mut [T],
        finish: impl Fn(usize, [T; W], [T; W], &mut [T]) -> [f64; N] + Sync + Copy,
    ) -> [f64; N] {
        let (entries, stride) = (T::entries(self), output.len() / self.size());
        sum_over_chunks(output, CHUNK_ROWS * stride, |chunk, output| {
            Arch::new().dispatch(Chunk {
                laplacian: self,
                entries,
                input: input.as_chunks().0,
                first: chunk * CHUNK_ROWS,
                rows: output.chunks_exact_mut(stride),
                finish,
            })
        })
    }

    /// Copies `W` columns of `block`, from `first` on, into a panel in the operator's basis.
    pub(crate) fn gather_panel<T: Scalar, const W: usize>(
        &self,
        block: &Points,
        first: usize,
        panel: &mut [T],
    ) {
        let basis = &self.basis[..];
        for_each_row(
            panel,
            W,
            #[inline(always)]
            move |row, slot| {
                let (values, scale) =
                    (load::<f64, W>(&block.row(row)[first..]), basis[row].recip());
                store::<T, W>(slot, lanes(|lane| T::narrow(values[lane] * scale)));
                []
            },
        );
    }

    /// `L · block`, at `O(n + m)` a column for `m` edges.
    ///
    /// # Panics
    /// Unless the block has a row for each vertex.
    pub fn multiply(&self, block: &Points) -> Points {
        let mut image = Points::zeros(block.count(), block.dimension());
        self.multiply_into(block, &mut image, &mut Panel::default());
        image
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

    pub(crate) fn multiply_into(&self, block: &Points, image: &mut Points, panel: &mut Panel) {
        const W: usize = CACHE_LINE / size_of::<f64>();
        assert_eq!(block.count(), self.size(), "the block must have a row for each vertex");
        let (panel, basis) = (panel.values::<f64>(self.size() * W), &self.basis[..]);
        for first in (0..block.dimension()).step_by(W) {
            self.gather_panel::<f64, W>(block, first, panel);
            self.sweep::<f64, W, 0>(
                panel,
                image.values_mut(),
                #[inline(always)]
                move |row, _, product, output| {
                    store::<f64, W>(&mut output[first..], lanes(|lane| product[lane] * basis[row]));
                    []
                },
            );
        }
    }
}

/// Some rows of a sweep.
struct Chunk<'a, T, const W: usize, F> {
    laplacian: &'a Laplacian<'a>,
    entries: Option<&'a [T]>,
    input: &'a [[T; W]],
    first: usize,
    rows: std::slice::ChunksExactMut<'a, T>,
    finish: F,
}

impl<T: Scalar, const W: usize, const N: usize, F: Fn(usize, [T; W], [T; W], &mut [T]) -> [f64; N]>
    WithSimd for Chunk<'_, T, W, F>
{
    type Output = [f64; N];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [f64; N] {
        match (self.entries.is_some(), size_of_val(self.input) > PREFETCH_FROM_BYTES) {
            (false, false) => self.run::<S, false, false>(simd),
            (false, true) => self.run::<S, false, true>(simd),
            (true, false) => self.run::<S, true, false>(simd),
            (true, true) => self.run::<S, true, true>(simd),
        }
    }
}

impl<T: Scalar, const W: usize, const N: usize, F: Fn(usize, [T; W], [T; W], &mut [T]) -> [f64; N]>
    Chunk<'_, T, W, F>
{
    #[inline(always)]
    fn run<S: Simd, const WEIGHTED: bool, const PREFETCH: bool>(self, simd: S) -> [f64; N] {
        let Self { laplacian, entries, input, first, rows, finish } = self;
        let ((offsets, targets, _), entries) = (laplacian.graph().rows(), entries.unwrap_or(&[]));
        assert!(input.len() == laplacian.size() && (!WEIGHTED || entries.len() == targets.len()));
        let (pull, diagonal) = (&laplacian.pull[..input.len()], laplacian.diagonal.as_deref());
        let (zero, one) = (T::zeroed(), T::narrow(1.0));
        // By the arcs left in a row, which of the last stride's count.
        let masks: [[T; STRIDE]; STRIDE + 1] =
            std::array::from_fn(|left| lanes(|i| if i < left { one } else { zero }));
        let last = targets.len().saturating_sub(1);
        let add_arc = {
            #[inline(always)]
            |sum: &mut [T; W], arc: usize, mask: T| {
                // SAFETY: callers pass arcs of the graph, whose targets are below n; the lengths of
                // `input` and `entries` are asserted above.
                let (term, entry) = unsafe {
                    let term = input.get_unchecked(*targets.get_unchecked(arc) as usize);
                    (term, if WEIGHTED { mask * *entries.get_unchecked(arc) } else { mask })
                };
                T::add_multiple(simd, sum, entry, term);
            }
        };
        let mut finished = [0.0; N];
        for ((row, bounds), output) in (first..).zip(offsets[first..].windows(2)).zip(rows) {
            let (mut arc, end) = (bounds[0], bounds[1]);
            let mut sums = [[zero; W]; STRIDE];
            while arc < end {
                if PREFETCH
                    && let Some(ahead) =
                        targets.get(arc + PREFETCH_DISTANCE..arc + PREFETCH_DISTANCE + STRIDE)
                {
                    ahead.iter().for_each(|&target| {
                        prefetch::<_, false>(input.as_ptr().wrapping_add(target as usize))
                    });
                }
                if arc + STRIDE < end {
                    for (i, sum) in sums.iter_mut().enumerate() {
                        add_arc(sum, arc + i, one);
                    }
                } else {
                    let mask = masks[end - arc];
                    for (i, sum) in sums.iter_mut().enumerate() {
                        add_arc(sum, last.min(arc + i), mask[i]);
                    }
                    break;
                }
                arc += STRIDE;
            }
            let [mut total, second, mut third, fourth] = sums;
            T::add_multiple(simd, &mut total, one, &second);
            T::add_multiple(simd, &mut third, one, &fourth);
            T::add_multiple(simd, &mut total, one, &third);
            let (own, mut product) = (input[row], [zero; W]);
            T::add_multiple(
                simd,
                &mut product,
                T::narrow(diagonal.map_or(1.0, |all| all[row])),
                &own,
            );
            T::add_multiple(simd, &mut product, T::narrow(-pull[row]), &total);
            finished = add(finished, finish(row, own, product, output));
        }
        finished
    }
}
