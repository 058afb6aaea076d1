//! Points in space: data, embeddings and blocks of vectors.

use rayon::prelude::*;

/// `n` points of one dimension: a row-major `n × dimension` matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct Points {
    dimension: usize,
    values: Vec<f64>,
}

impl Points {
    /// # Panics
    /// Unless `dimension` is positive and divides the number of values.
    pub fn new(dimension: usize, values: Vec<f64>) -> Self {
        assert!(dimension > 0 && values.len().is_multiple_of(dimension), "ragged points");
        Self { dimension, values }
    }

    pub fn zeros(count: usize, dimension: usize) -> Self {
        Self::new(dimension, crate::buffer::zeroed(count * dimension))
    }

    /// Calls `value(row, column)` row by row.
    pub fn from_fn(
        count: usize,
        dimension: usize,
        mut value: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let mut values = Vec::with_capacity(count * dimension);
        for row in 0..count {
            values.extend((0..dimension).map(|column| value(row, column)));
        }
        Self::new(dimension, values)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.values.len() / self.dimension
    }

    #[inline]
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[f64] {
        &self.values[index * self.dimension..][..self.dimension]
    }

    #[inline]
    pub fn row_mut(&mut self, index: usize) -> &mut [f64] {
        &mut self.values[index * self.dimension..][..self.dimension]
    }

    #[inline]
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.dimension)
    }

    #[inline]
    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        self.values.chunks_exact_mut(self.dimension)
    }

    #[inline]
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    #[inline]
    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    /// The points at `indices`, in that order.
    pub fn select(&self, indices: &[usize]) -> Self {
        let mut selected = Self::zeros(indices.len(), self.dimension);
        let rows =
            selected.values.par_chunks_exact_mut(self.dimension).with_min_len(crate::CHUNK_ROWS);
        rows.zip(indices).for_each(|(row, &index)| row.copy_from_slice(self.row(index)));
        selected
    }
}
