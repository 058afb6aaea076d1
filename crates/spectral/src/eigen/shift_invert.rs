//! Filtering with `(L + σI)⁻¹`, for graphs whose sparse Cholesky factor is small.

use super::cholesky::{Factor, GROUP, Row, SHIFT};
use crate::deflation::Deflation;
use crate::laplacian::Laplacian;
use crate::panel::{for_each_row, lanes, load, store};
use crate::recurrence::Workspace;
use graph::Points;
use graph::buffer::positions;
use rayon::prelude::*;

pub(super) struct Inverse {
    factor: Factor,
    /// The factor's row for each vertex.
    places: Vec<u32>,
    /// Three panels for each group of columns, in the factor's order.
    rooms: Vec<Workspace>,
}

impl Inverse {
    pub fn new(factor: Factor) -> Self {
        Self { places: positions(&factor.order), factor, rooms: Vec::new() }
    }

    /// Maps the eigenvalues from `cut` upward into `(−1, 1]`.
    pub fn argument(cut: f64, eigenvalue: f64) -> f64 {
        2.0 * (cut + SHIFT) / (eigenvalue + SHIFT) - 1.0
    }

    /// Applies the Chebyshev polynomial of that argument to all but the first `locked` columns.
    pub fn filter(
        &mut self,
        laplacian: &Laplacian,
        vectors: &mut Points,
        cut: f64,
        degree: usize,
        locked: usize,
    ) {
        let Self { factor, places, rooms } = self;
        let (n, width) = (vectors.count(), vectors.dimension());
        rooms.resize_with((width - locked).div_ceil(GROUP), Workspace::default);
        let deflation = Deflation::null_space(laplacian).and_columns(vectors, 0..locked);
        let groups = rooms.par_iter_mut().enumerate().map(|(group, room)| {
            let [solved, mut current, mut previous] = room
                .each_mut()
                .map(|panel| panel.values::<f64>(n * GROUP).as_chunks_mut::<GROUP>().0);
            for (slot, &vertex) in current.iter_mut().zip(&factor.order) {
                *slot = load(&vectors.row(vertex)[locked + group * GROUP..]);
            }
            for step in 0..degree {
                solved.copy_from_slice(current);
                factor.solve(solved);
                let (gain, carry) = if step == 0 { (1.0, 0.0) } else { (2.0, 1.0) };
                for ((slot, solved), own) in previous.iter_mut().zip(&*solved).zip(&*current) {
                    *slot = lanes(|i| {
                        gain * (2.0 * (cut + SHIFT) * solved[i] - own[i]) - carry * slot[i]
                    });
                }
                std::mem::swap(&mut current, &mut previous);
                deflation.remove_from_permuted::<GROUP>(current.as_flattened_mut(), &factor.order);
            }
            &*current
        });
        let groups: Vec<&[Row]> = groups.collect();
        for_each_row(vectors.values_mut(), width, |vertex, values| {
            let slots = values[locked..].chunks_mut(GROUP).zip(&groups);
            slots.for_each(|(slot, group)| store(slot, group[places[vertex] as usize]));
            []
        });
    }
}
