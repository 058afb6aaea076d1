//! The steps of the Lanczos recurrence on single vectors, which have a value for each row of a layout.

use super::bands::Bands;
use crate::layout::{HEIGHT, Layout, Slice};
use crate::panel::{CACHE_LINE, lanes, prefetch, vectorized};
use graph::CHUNK_ROWS;
use std::sync::Once;

/// How many arcs of each row ahead the targets are prefetched, to cover a read from memory.
const PREFETCH_DISTANCE: usize = 80;

impl Layout {
    /// `output = scale · L · input − carry · last`. Returns the inner product of the output with the input.
    /// The `bands`, if any, are this layout's.
    ///
    /// The output should not be a vector that was gathered from: other cores hold its lines, and
    /// taking those back one by one stalls the gathering.
    pub(super) fn step(
        &self,
        bands: Option<&Bands>,
        (scale, input): (f64, &[f64]),
        last: (f64, &[f64]),
        output: &mut [f64],
    ) -> f64 {
        assert_eq!(input.len(), self.size(), "the vector must have a value for each row");
        let (starts, targets, vectors) =
            (&self.starts[..], &self.targets[..], [(scale, input), last]);
        // SAFETY: every target is a row, and the input's length is asserted above.
        let value = move |target: u32| unsafe { *input.get_unchecked(target as usize) };
        let is_shared = input.len() > CHUNK_ROWS && bands.is_none();
        let threads = if is_shared { rayon::current_num_threads() } else { 0 };
        let streamed: &[Once] = &(0..threads).map(|_| Once::new()).collect::<Vec<_>>();
        let prepare = &|| stream_once(streamed, input);
        match (bands, self.entries.as_deref()) {
            (Some(bands), _) => {
                bands.neighbour_sums(input, output);
                self.finish_step(vectors, output, prepare, |_, mass, sums| {
                    lanes(|i| sums[i] / mass[i])
                })
            }
            (None, Some(entries)) => self.finish_step(
                vectors,
                output,
                prepare,
                #[inline(always)]
                move |index, _, _| {
                    let (arcs, mut sums) = (starts[index]..starts[index + 1], [0.0; HEIGHT]);
                    for (targets, entries) in targets[arcs.clone()].iter().zip(&entries[arcs]) {
                        sums = lanes(|i| sums[i] + entries[i] * value(targets[i]));
                    }
                    sums
                },
            ),
            (None, None) => self.finish_step(
                vectors,
                output,
                prepare,
                #[inline(always)]
                move |index, mass, _| {
                    let mut sums = [0.0; HEIGHT];
                    for targets in &targets[starts[index]..starts[index + 1]] {
                        prefetch::<_, true>(
                            std::ptr::from_ref(targets).wrapping_add(PREFETCH_DISTANCE),
                        );
                        sums = lanes(|i| sums[i] + value(targets[i]));
                    }
                    lanes(|i| sums[i] / mass[i])
                },
            ),
        }
    }

    /// `neighbour_sums(slice, its squared basis, its output so far)` gives `Σⱼ entryᵢⱼ inputⱼ / basisᵢ²`.
    fn finish_step(
        &self,
        [(scale, input), (carry, last)]: [(f64, &[f64]); 2],
        output: &mut [f64],
        prepare: impl Fn() + Sync,
        neighbour_sums: impl Fn(usize, Slice<f64>, Slice<f64>) -> Slice<f64> + Sync + Copy,
    ) -> f64 {
        let diagonal = self.diagonal.as_deref();
        self.sum_over_slices(
            output,
            prepare,
            #[inline(always)]
            move |index, mass, output| {
                let sums = neighbour_sums(index, mass, *output);
                let (own, last) = (slice(input, index), slice(last, index));
                let diagonal = diagonal.map_or(&[1.0; HEIGHT], |all| slice(all, index));
                *output = lanes(|i| scale * (diagonal[i] * own[i] - sums[i]) - carry * last[i]);
                lanes(|i| mass[i] * own[i] * output[i])
            },
        )
    }

    /// The inner product of two vectors. The first is only read.
    pub(super) fn dot(&self, first: &mut [f64], second: &[f64]) -> f64 {
        self.sum_over_slices(
            first,
            || (),
            #[inline(always)]
            move |index, mass, first| {
                let second = slice(second, index);
                lanes(|i| mass[i] * first[i] * second[i])
            },
        )
    }

    /// `target = first − factor · second`; returns its length.
    pub(super) fn subtract(
        &self,
        first: &[f64],
        factor: f64,
        second: &[f64],
        target: &mut [f64],
    ) -> f64 {
        let square = self.sum_over_slices(
            target,
            || (),
            #[inline(always)]
            move |index, mass, target| {
                let (first, second) = (slice(first, index), slice(second, index));
                *target = lanes(|i| first[i] - factor * second[i]);
                lanes(|i| mass[i] * target[i] * target[i])
            },
        );
        square.sqrt()
    }

    /// Sums `visit(slice, its weights in the inner product, its values)`. Each piece of work begins
    /// with `prepare`.
    fn sum_over_slices(
        &self,
        values: &mut [f64],
        prepare: impl Fn() + Sync,
        visit: impl Fn(usize, Slice<f64>, &mut Slice<f64>) -> Slice<f64> + Sync + Copy,
    ) -> f64 {
        let sums = self.sum_over_pieces(values.as_chunks_mut().0, &|slices, values| {
            prepare();
            vectorized(
                #[inline(always)]
                || {
                    // A local copy lets what `visit` captured stay in registers.
                    let (visit, mut sums) = (visit, [0.0; HEIGHT]);
                    let bases = &self.basis.as_chunks::<HEIGHT>().0[slices.clone()];
                    for ((index, values), basis) in slices.zip(values).zip(bases) {
                        let terms = visit(index, lanes(|i| basis[i] * basis[i]), values);
                        sums = lanes(|i| sums[i] + terms[i]);
                    }
                    sums
                },
            )
        });
        sums.iter().sum()
    }
}

#[inline(always)]
fn slice(values: &[f64], index: usize) -> &Slice<f64> {
    &values.as_chunks().0[index]
}

/// Reads `values` in order, once for each thread. Lines that another core has just written arrive
/// much sooner that way than one by one at random.
fn stream_once(streamed: &[Once], values: &[f64]) {
    if let Some(once) = rayon::current_thread_index().and_then(|thread| streamed.get(thread)) {
        once.call_once(|| {
            let lines = values.iter().step_by(CACHE_LINE / size_of::<f64>());
            std::hint::black_box(lines.fold(0, |all, value| all ^ value.to_bits()));
        });
    }
}
