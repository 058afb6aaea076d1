//! The sparse product with a block, panel by panel, that every filter runs on.

use crate::layout::{HEIGHT, Layout, Slice};
use crate::panel::{Scalar, add, for_each_row, lanes, load, prefetch, store};
use graph::Points;
use pulp::{Arch, Simd, WithSimd};
use std::ops::Range;

/// A panel of more bytes than this has left the second-level cache. It is prefetched, enough arcs of
/// each row ahead to cover a read from memory.
const PREFETCH_FROM_BYTES: usize = 1 << 20;
const PREFETCH_DISTANCE: usize = 8;

impl Layout {
    /// Calls `finish(row, that row of input, that row of L·input, that row of output)` for each row,
    /// and sums what it returns. Both are panels, and the input is 0 in the empty rows.
    pub(crate) fn sweep<T: Scalar, const W: usize, const N: usize>(
        &self,
        input: &[[T; W]],
        output: &mut [[T; W]],
        finish: impl Fn(usize, [T; W], [T; W], &mut [T; W]) -> [f64; N] + Sync + Copy,
    ) -> [f64; N] {
        let entries = self.entries_as::<T>();
        self.sum_over_pieces(output.as_chunks_mut().0, &|slices, output| {
            Arch::new().dispatch(Piece { layout: self, entries, input, slices, output, finish })
        })
    }

    /// Copies `W` columns of `block`, from `first` on, into a panel, each times its factor.
    pub(crate) fn gather_panel<T: Scalar, const W: usize>(
        &self,
        (block, first): (&Points, usize),
        factors: [f64; W],
        panel: &mut [[T; W]],
    ) {
        let (order, basis) = (&self.order[..], &self.basis[..]);
        assert_eq!(block.count(), order.len(), "the block must have a row for each vertex");
        let (values, width) = (&block.values()[first..], block.dimension());
        let own: [bool; W] = std::array::from_fn(|lane| first + lane < width);
        panel[order.len()..].fill([T::zeroed(); W]);
        for_each_row(
            &mut panel[..order.len()],
            1,
            #[inline(always)]
            move |row, slot| {
                // A full read is faster, even if it runs on into the next row.
                let values = load::<f64, W>(&values[order[row] as usize * width..]);
                let scale = basis[row].recip();
                slot[0] =
                    lanes(|i| T::narrow(if own[i] { factors[i] * values[i] * scale } else { 0.0 }));
                []
            },
        );
    }

    /// Sets `W` columns of `block`, from `first` on, to `keep` times themselves plus the panel's.
    pub(crate) fn scatter_panel<T: Scalar, const W: usize>(
        &self,
        panel: &[[T; W]],
        keep: [f64; W],
        (block, first): (&mut Points, usize),
    ) {
        let (places, basis, width) = (&self.places[..], &self.basis[..], block.dimension());
        // Reading a fresh page before writing it would fault twice.
        let is_read = keep != [0.0; W];
        for_each_row(
            block.values_mut(),
            width,
            #[inline(always)]
            move |vertex, values| {
                let (row, values) = (places[vertex] as usize, &mut values[first..]);
                let old = if is_read { load::<f64, W>(values) } else { [0.0; W] };
                let (own, basis) = (panel[row], basis[row]);
                store::<f64, W>(values, lanes(|i| keep[i] * old[i] + basis * own[i].widen()));
                []
            },
        );
    }
}

/// Some slices of a sweep.
struct Piece<'a, T, const W: usize, F> {
    layout: &'a Layout,
    entries: Option<&'a [Slice<T>]>,
    input: &'a [[T; W]],
    slices: Range<usize>,
    output: &'a mut [Slice<[T; W]>],
    finish: F,
}

impl<T: Scalar, const W: usize, const N: usize, F> WithSimd for Piece<'_, T, W, F>
where
    F: Fn(usize, [T; W], [T; W], &mut [T; W]) -> [f64; N],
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

impl<T: Scalar, const W: usize, const N: usize, F> Piece<'_, T, W, F>
where
    F: Fn(usize, [T; W], [T; W], &mut [T; W]) -> [f64; N],
{
    #[inline(always)]
    fn run<S: Simd, const WEIGHTED: bool, const PREFETCH: bool>(self, simd: S) -> [f64; N] {
        let Self { layout, entries, input, slices, output, finish } = self;
        assert_eq!(input.len(), layout.size(), "the panel must have every row");
        let (targets, entries) = (&layout.targets[..], entries.unwrap_or(&[]));
        let (inputs, bases) = (input.as_chunks::<HEIGHT>().0, layout.basis.as_chunks::<HEIGHT>().0);
        let diagonals = layout.diagonal.as_ref().map(|all| all.as_chunks::<HEIGHT>().0);
        let (zero, one) = (T::zeroed(), T::narrow(1.0));
        let mut finished = [0.0; N];
        for (slice, output) in slices.zip(output) {
            let arcs = layout.starts[slice]..layout.starts[slice + 1];
            let entries = if WEIGHTED { &entries[arcs.clone()] } else { &[] };
            let mut sums = [[zero; W]; HEIGHT];
            for (step, own) in targets[arcs.clone()].iter().enumerate() {
                if PREFETCH && let Some(ahead) = targets.get(arcs.start + step + PREFETCH_DISTANCE)
                {
                    for &target in ahead {
                        prefetch::<_, false>(input.as_ptr().wrapping_add(target as usize));
                    }
                }
                for lane in 0..HEIGHT {
                    // SAFETY: every target is a row, and the input's length is asserted above.
                    let term = unsafe { input.get_unchecked(own[lane] as usize) };
                    let entry = if WEIGHTED { entries[step][lane] } else { one };
                    T::add_multiple(simd, &mut sums[lane], entry, term);
                }
            }
            let (own, basis) = (&inputs[slice], bases[slice]);
            let pull: Slice<T> = lanes(|i| {
                if WEIGHTED { T::narrow(-1.0) } else { T::narrow(-1.0 / (basis[i] * basis[i])) }
            });
            let diagonal = diagonals.map_or([one; HEIGHT], |all| all[slice].map(T::narrow));
            let [first, second, third, fourth] = &mut *output;
            let mut finish_row = {
                #[inline(always)]
                |lane: usize, slot: &mut [T; W]| {
                    let mut product = lanes(|i| diagonal[lane] * own[lane][i]);
                    T::add_multiple(simd, &mut product, pull[lane], &sums[lane]);
                    finished =
                        add(finished, finish(slice * HEIGHT + lane, own[lane], product, slot));
                }
            };
            // Written out, so that the sums stay in registers.
            finish_row(0, first);
            finish_row(1, second);
            finish_row(2, third);
            finish_row(3, fourth);
        }
        finished
    }
}
