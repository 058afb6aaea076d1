//! The eigenvectors that the Lanczos recurrence must stay clear of.

use crate::layout::{HEIGHT, Layout, Slice};
use crate::panel::{lanes, vectorized};
use graph::buffer::zeroed;
use graph::{CHUNK_ROWS, Points};
use rayon::prelude::*;

/// Orthonormal columns, in a layout's order and basis. Each chunk of rows is stored column by column.
pub(super) struct Known<'a> {
    values: Vec<f64>,
    count: usize,
    basis: &'a [f64],
}

impl<'a> Known<'a> {
    pub fn new(vectors: &Points, Layout { order, basis, .. }: &'a Layout) -> Self {
        let count = vectors.dimension();
        let mut values = zeroed(basis.len() * count);
        let chunks = values.par_chunks_mut(CHUNK_ROWS * count).zip(order.par_chunks(CHUNK_ROWS));
        chunks.zip(basis.par_chunks(CHUNK_ROWS)).for_each(|((chunk, order), basis)| {
            for (row, &vertex) in order.iter().enumerate() {
                let slots = chunk[row..].iter_mut().step_by(basis.len());
                slots
                    .zip(vectors.row(vertex as usize))
                    .for_each(|(slot, x)| *slot = x / basis[row]);
            }
        });
        Self { values, count, basis }
    }

    /// Projects the columns out of two vectors. Returns the squared length
    /// of what each lost.
    pub fn remove_from(&self, first: &mut [f64], second: &mut [f64]) -> [f64; 2] {
        let chunks = self.values.par_chunks(CHUNK_ROWS * self.count);
        let both = first.par_chunks(CHUNK_ROWS).zip(second.par_chunks(CHUNK_ROWS));
        let both = both.zip(self.basis.par_chunks(CHUNK_ROWS));
        let parts: Vec<_> = chunks
            .clone()
            .zip(both)
            .map(|(columns, ((a, b), basis))| overlaps(columns, basis, [a, b]))
            .collect();
        let total = |column: usize| [0, 1].map(|i| parts.iter().map(|part| part[column][i]).sum());
        let overlaps: Vec<[f64; 2]> = (0..self.count).map(total).collect();
        let both = first.par_chunks_mut(CHUNK_ROWS).zip(second.par_chunks_mut(CHUNK_ROWS));
        chunks.zip(both).for_each(|(columns, (a, b))| subtract(columns, &overlaps, [a, b]));
        [0, 1].map(|i| overlaps.iter().map(|both| both[i] * both[i]).sum())
    }
}

fn slices(values: &[f64]) -> &[Slice<f64>] {
    values.as_chunks::<HEIGHT>().0
}

fn overlaps(columns: &[f64], basis: &[f64], [a, b]: [&[f64]; 2]) -> Vec<[f64; 2]> {
    let mut overlaps = Vec::new();
    vectorized(
        #[inline(always)]
        || {
            for column in columns.chunks_exact(a.len()) {
                let (mut with_a, mut with_b) = ([0.0; HEIGHT], [0.0; HEIGHT]);
                let vectors = slices(a).iter().zip(slices(b));
                for ((known, basis), (a, b)) in
                    slices(column).iter().zip(slices(basis)).zip(vectors)
                {
                    let known: Slice<f64> = lanes(|i| known[i] * basis[i] * basis[i]);
                    with_a = lanes(|i| with_a[i] + known[i] * a[i]);
                    with_b = lanes(|i| with_b[i] + known[i] * b[i]);
                }
                overlaps.push([with_a, with_b]);
            }
        },
    );
    overlaps.iter().map(|both| both.map(|sums| sums.iter().sum())).collect()
}

fn subtract(columns: &[f64], overlaps: &[[f64; 2]], [a, b]: [&mut [f64]; 2]) {
    vectorized(
        #[inline(always)]
        || {
            for (column, [of_a, of_b]) in columns.chunks_exact(a.len()).zip(overlaps) {
                for ((a, b), known) in a.iter_mut().zip(&mut *b).zip(column) {
                    *a -= of_a * known;
                    *b -= of_b * known;
                }
            }
        },
    );
}
