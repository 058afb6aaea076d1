//! The matrix `Ḡ`, and how far its span is from being invariant under `𝓛`.

use crate::bounded::Bounded;
use crate::error::TheoryError;
use faer::{Mat, MatRef};
use graph::{CHUNK_ROWS, Cuts, Graph, Partition, Points};
use rayon::prelude::*;
use spectral::dense::{gram, symmetric_eigen};

/// `Ḡ`: column `i` is `D^(1/2) 1_{Sᵢ}`, normalised. Each row has a single entry.
pub(crate) struct Indicators<'a> {
    pub partition: &'a Partition,
    /// `√(dⱼ / μ(Sᵢ))` for vertex `j` in `Sᵢ`.
    pub entries: Vec<f64>,
}

/// The Rayleigh quotient `M = Ḡᵀ𝓛Ḡ`.
pub(crate) struct Quotient {
    /// `‖M‖₂`.
    pub norm: Bounded,
    /// `‖𝓛Ḡ − ḠM‖₂`.
    pub defect: Bounded,
}

impl<'a> Indicators<'a> {
    pub fn new(graph: &Graph, partition: &'a Partition, cuts: &Cuts) -> Self {
        let entry =
            |(degree, &cluster): (&f64, &u32)| (degree / cuts.volumes[cluster as usize]).sqrt();
        Self {
            partition,
            entries: graph.degrees().iter().zip(partition.labels()).map(entry).collect(),
        }
    }

    /// `Ḡᵀ · block`, summed in chunks to keep rounding errors small.
    pub fn overlaps(&self, block: &Points) -> Points {
        let mut total = Points::zeros(self.partition.cluster_count(), block.dimension());
        let mut part = total.clone();
        for first in (0..block.count()).step_by(CHUNK_ROWS) {
            for v in first..block.count().min(first + CHUNK_ROWS) {
                let sums = part.row_mut(self.partition.cluster_of(v));
                sums.iter_mut().zip(block.row(v)).for_each(|(sum, x)| *sum += self.entries[v] * x);
            }
            total
                .values_mut()
                .iter_mut()
                .zip(part.values_mut())
                .for_each(|(sum, x)| *sum += std::mem::take(x));
        }
        total
    }

    /// Builds `𝓛Ḡ` from the cross edges alone, so that nothing cancels when cuts are tiny.
    pub fn quotient(&self, graph: &Graph, cuts: &Cuts) -> Result<Quotient, TheoryError> {
        let k = self.partition.cluster_count();
        let scales: Vec<f64> = cuts.volumes.iter().map(|volume| volume.sqrt().recip()).collect();
        let mut image = Points::zeros(graph.vertex_count(), k);
        for_each_row(&mut image, |v, row| {
            graph.neighbours(v).for_each(|(u, w)| row[self.partition.cluster_of(u)] -= w);
            row[self.partition.cluster_of(v)] = cuts.leaving[v];
            let own_scale = graph.degrees()[v].sqrt().recip();
            row.iter_mut().zip(&scales).for_each(|(x, scale)| *x = *x * own_scale * scale);
        });
        let quotient = self.overlaps(&image);
        for_each_row(&mut image, |v, row| {
            let shadow = quotient.row(self.partition.cluster_of(v));
            row.iter_mut().zip(shadow).for_each(|(x, m)| *x -= self.entries[v] * m);
        });
        let norm = largest_eigenvalue(spectral::dense::view(&quotient))?;
        let error = norm * sum_error(graph);
        Ok(Quotient {
            norm: Bounded::within(norm, error),
            defect: Bounded::within(spectral_norm(&image)?.0, 2.0 * error),
        })
    }
}

/// The relative error of a plain sum over a vertex's edges, followed by one over a chunk of rows.
pub(crate) fn sum_error(graph: &Graph) -> f64 {
    let longest = (0..graph.vertex_count()).map(|v| graph.neighbours(v).len()).max().unwrap_or(0);
    f64::EPSILON * (longest + CHUNK_ROWS) as f64
}

pub(crate) fn for_each_row(block: &mut Points, visit: impl Fn(usize, &mut [f64]) + Sync) {
    let width = block.dimension();
    let rows = block.values_mut().par_chunks_exact_mut(width).with_min_len(CHUNK_ROWS);
    rows.enumerate().for_each(|(index, row)| visit(index, row));
}

/// `‖block‖₂`, and the Gram matrix that it comes from.
pub(crate) fn spectral_norm(block: &Points) -> Result<(f64, Mat<f64>), TheoryError> {
    let gram = gram(block, block);
    Ok((largest_eigenvalue(gram.as_ref())?.sqrt(), gram))
}

/// Of a positive semidefinite matrix, scaled first since it may be far below rounding error of 1.
pub(crate) fn largest_eigenvalue(matrix: MatRef<'_, f64>) -> Result<f64, TheoryError> {
    let scale = matrix.norm_max().max(f64::MIN_POSITIVE);
    let (values, _) = symmetric_eigen((matrix * faer::Scale(scale.recip())).as_ref())?;
    Ok(scale * values.into_iter().fold(0.0, f64::max))
}
