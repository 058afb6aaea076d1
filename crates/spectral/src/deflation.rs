//! Projecting known eigenvectors out of blocks and panels.

use crate::laplacian::Laplacian;
use crate::layout::Layout;
use crate::panel::{Scalar, lanes, load, store, vectorized};
use graph::{CHUNK_ROWS, Points};
use rayon::prelude::*;
use std::ops::Range;

/// The null space of a Laplacian, and some orthonormal columns orthogonal to it.
#[derive(Clone, Copy)]
pub(crate) struct Deflation<'a> {
    components: &'a [u32],
    nullity: usize,
    null_entries: &'a [f64],
    /// Row `i` of the columns is `vectors[i * stride..][..count]`.
    vectors: &'a [f64],
    stride: usize,
    count: usize,
}

impl<'a> Deflation<'a> {
    pub(crate) fn null_space(laplacian: &'a Laplacian) -> Self {
        Self {
            components: laplacian.graph().components().labels(),
            nullity: laplacian.nullity(),
            null_entries: &laplacian.null_entries,
            vectors: &[],
            stride: 0,
            count: 0,
        }
    }

    pub(crate) fn and_columns(self, vectors: &'a Points, columns: Range<usize>) -> Self {
        Self {
            vectors: &vectors.values()[columns.start..],
            stride: vectors.dimension(),
            count: columns.len(),
            ..self
        }
    }

    pub(crate) fn remove_from_block(self, block: &mut Points) {
        let width = block.dimension();
        self.remove::<f64, 8>(block.values_mut(), width, |row| (row, 1.0));
    }

    /// For rows of width `W`, of which row `i` belongs to vertex `order[i]`.
    pub(crate) fn remove_from_permuted<const W: usize>(self, rows: &mut [[f64; W]], order: &[u32]) {
        self.remove::<f64, W>(rows.as_flattened_mut(), W, move |row| (order[row] as usize, 1.0));
    }

    pub(crate) fn remove_from_panel<T: Scalar, const W: usize>(
        self,
        layout: &Layout,
        panel: &mut [[T; W]],
    ) {
        let (order, basis) = (&layout.order[..], &layout.basis[..]);
        let values = panel[..order.len()].as_flattened_mut();
        self.remove::<T, W>(values, W, move |row| (order[row] as usize, basis[row]));
    }

    #[inline(always)]
    fn row(self, row: usize) -> &'a [f64] {
        &self.vectors[row * self.stride..][..self.count]
    }

    /// For rows of `width` values, taken `W` at a time. `place` gives a row's vertex, and the basis that
    /// it is in.
    fn remove<T: Scalar, const W: usize>(
        self,
        values: &mut [T],
        width: usize,
        place: impl Fn(usize) -> (usize, f64) + Sync + Copy,
    ) {
        // For each `W` values, their overlaps with the null vectors and then with the columns.
        let known = self.nullity + self.count;
        let zeros = || vec![[0.0; W]; known * width.div_ceil(W)];
        let chunk_overlaps = |(chunk, rows): (usize, &[T])| {
            let mut overlaps = zeros();
            for (first, overlaps) in (0..).step_by(W).zip(overlaps.chunks_exact_mut(known)) {
                let rows = (chunk * CHUNK_ROWS..).zip(rows.chunks_exact(width));
                let (null, columns) = overlaps.split_at_mut(self.nullity);
                vectorized(
                    #[inline(always)]
                    || {
                        // A run of one component is summed in registers.
                        let (this, place, mut component, mut run) = (self, place, 0, [0.0; W]);
                        for (row, values) in rows {
                            let (values, (row, scale)) =
                                (load::<T, W>(&values[first..]), place(row));
                            let x: [f64; W] = lanes(|lane| values[lane].widen() * scale);
                            if this.component(row) != component {
                                add_multiple(&mut null[component], 1.0, &run);
                                (component, run) = (this.component(row), [0.0; W]);
                            }
                            add_multiple(&mut run, this.null_entries[row], &x);
                            for (sum, &entry) in columns.iter_mut().zip(this.row(row)) {
                                add_multiple(sum, entry, &x);
                            }
                        }
                        add_multiple(&mut null[component], 1.0, &run);
                    },
                );
            }
            overlaps
        };
        let parts: Vec<_> =
            values.par_chunks(CHUNK_ROWS * width).enumerate().map(chunk_overlaps).collect();
        let mut overlaps = zeros();
        for part in &parts {
            overlaps.iter_mut().zip(part).for_each(|(sum, term)| add_multiple(sum, 1.0, term));
        }
        values.par_chunks_mut(CHUNK_ROWS * width).enumerate().for_each(|(chunk, rows)| {
            for (first, overlaps) in (0..).step_by(W).zip(overlaps.chunks_exact(known)) {
                let rows = (chunk * CHUNK_ROWS..).zip(rows.chunks_exact_mut(width));
                let (null, columns) = overlaps.split_at(self.nullity);
                vectorized(
                    #[inline(always)]
                    || {
                        let (this, place) = (self, place);
                        for (row, values) in rows {
                            let (mut shadow, (row, basis)) = ([0.0; W], place(row));
                            add_multiple(
                                &mut shadow,
                                this.null_entries[row],
                                &null[this.component(row)],
                            );
                            for (overlap, &entry) in columns.iter().zip(this.row(row)) {
                                add_multiple(&mut shadow, entry, overlap);
                            }
                            let (old, scale) = (load::<T, W>(&values[first..]), basis.recip());
                            let new =
                                lanes(|lane| T::narrow(old[lane].widen() - shadow[lane] * scale));
                            store::<T, W>(&mut values[first..], new);
                        }
                    },
                );
            }
        });
    }

    #[inline(always)]
    fn component(self, vertex: usize) -> usize {
        if self.nullity == 1 { 0 } else { self.components[vertex] as usize }
    }
}

#[inline(always)]
fn add_multiple<const W: usize>(sum: &mut [f64; W], factor: f64, term: &[f64; W]) {
    *sum = lanes(|lane| sum[lane] + factor * term[lane]);
}
