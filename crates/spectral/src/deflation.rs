//! Projecting known eigenvectors out of blocks and panels.

use crate::laplacian::Laplacian;
use crate::panel::{Scalar, for_each_row, lanes, load, store, vectorized};
use graph::{CHUNK_ROWS, Points};
use rayon::prelude::*;
use std::ops::Range;

/// The null space of a Laplacian, and some orthonormal columns orthogonal to it.
#[derive(Clone, Copy)]
pub(crate) struct Deflation<'a> {
    components: &'a [u32],
    nullity: usize,
    null_entries: &'a [f64],
    basis: &'a [f64],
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
            basis: &laplacian.basis,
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
        for first in (0..width).step_by(8) {
            self.remove::<f64, 8>(block.values_mut(), width, first, |row| (row, 1.0));
        }
    }

    /// For rows of width `W`, of which row `i` belongs to vertex `order[i]`.
    pub(crate) fn remove_from_permuted<const W: usize>(self, rows: &mut [f64], order: &[usize]) {
        self.remove::<f64, W>(rows, W, 0, move |row| (order[row], 1.0));
    }

    /// For a panel in the operator's basis.
    pub(crate) fn remove_from_panel<T: Scalar, const W: usize>(self, panel: &mut [T]) {
        self.remove::<T, W>(panel, W, 0, move |row| (row, self.basis[row]));
    }

    #[inline(always)]
    fn row(self, row: usize) -> &'a [f64] {
        &self.vectors[row * self.stride..][..self.count]
    }

    /// For `W` columns, from `first` on, of rows with `stride` values. `place` gives a row's vertex,
    /// and the basis that it is in.
    fn remove<T: Scalar, const W: usize>(
        self,
        values: &mut [T],
        stride: usize,
        first: usize,
        place: impl Fn(usize) -> (usize, f64) + Sync + Copy,
    ) {
        let chunk_overlaps = |(chunk, rows): (usize, &[T])| {
            let (mut null, mut columns) =
                (vec![[0.0; W]; self.nullity], vec![[0.0; W]; self.count]);
            vectorized(
                #[inline(always)]
                || {
                    for (row, values) in (chunk * CHUNK_ROWS..).zip(rows.chunks_exact(stride)) {
                        let (values, (row, scale)) = (load::<T, W>(&values[first..]), place(row));
                        let x: [f64; W] = lanes(|lane| values[lane].widen() * scale);
                        add_multiple(
                            &mut null[self.components[row] as usize],
                            self.null_entries[row],
                            &x,
                        );
                        for (sum, &entry) in columns.iter_mut().zip(self.row(row)) {
                            add_multiple(sum, entry, &x);
                        }
                    }
                },
            );
            null.append(&mut columns);
            null
        };
        let parts: Vec<_> =
            values.par_chunks(CHUNK_ROWS * stride).enumerate().map(chunk_overlaps).collect();
        let mut overlaps = vec![[0.0; W]; self.nullity + self.count];
        for part in &parts {
            overlaps.iter_mut().zip(part).for_each(|(sum, term)| add_multiple(sum, 1.0, term));
        }
        let (null, columns) = overlaps.split_at(self.nullity);
        for_each_row(
            values,
            stride,
            #[inline(always)]
            move |row, values| {
                let (mut shadow, (row, basis)) = ([0.0; W], place(row));
                add_multiple(
                    &mut shadow,
                    self.null_entries[row],
                    &null[self.components[row] as usize],
                );
                for (overlap, &entry) in columns.iter().zip(self.row(row)) {
                    add_multiple(&mut shadow, entry, overlap);
                }
                let (old, scale) = (load::<T, W>(&values[first..]), basis.recip());
                store::<T, W>(
                    &mut values[first..],
                    lanes(|lane| T::narrow(old[lane].widen() - shadow[lane] * scale)),
                );
                []
            },
        );
    }
}

#[inline(always)]
fn add_multiple<const W: usize>(sum: &mut [f64; W], factor: f64, term: &[f64; W]) {
    *sum = lanes(|lane| sum[lane] + factor * term[lane]);
}
