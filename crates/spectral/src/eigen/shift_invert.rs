//! Filtering with `(L + σI)⁻¹`, for graphs whose sparse Cholesky factor is small.

use crate::Laplacian;
use crate::deflation::Deflation;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::perm::PermRef;
use faer::sparse::linalg::amd;
use faer::sparse::linalg::cholesky::{
    LltRef, SymbolicCholesky, SymmetricOrdering, factorize_symbolic_cholesky,
};
use faer::sparse::{SparseColMat, SymbolicSparseColMat};
use faer::{Conj, Mat, Par, Side};
use graph::{Graph, Points};
use rayon::prelude::*;

/// Far enough above rounding error for the factorisation to exist.
const SHIFT: f64 = 1e-11;
const MAX_FACTOR_ENTRIES: f64 = 3e8;
/// Solves that a typical run takes.
const EXPECTED_SOLVES: f64 = 15.0;
/// After this many products, a fill-reducing order is worth computing for any graph.
const PATIENCE: usize = 1500;
/// Columns that one thread solves for together.
const GROUP: usize = 8;

/// What is known so far about the cost of factorising.
#[derive(Default)]
pub(super) struct Plan {
    separator: Option<usize>,
    ordered: Option<Ordered>,
}

struct Ordered {
    lower: SparseColMat<usize, f64>,
    order: [Vec<usize>; 2],
    cost: amd::FlopCount,
}

impl Plan {
    /// The factor, if it costs less than `work` multiply–adds of filtering a block of this width.
    pub fn factorize_if_cheaper(
        &mut self,
        laplacian: &Laplacian,
        width: usize,
        work: f64,
        products_spent: usize,
    ) -> Option<Inverse> {
        // Ordering an expander is itself slow, so look for a small separator first.
        let separator =
            *self.separator.get_or_insert_with(|| widest_level(laplacian.graph())) as f64;
        if self.ordered.is_none() && (separator.powi(3) / 3.0 < work || products_spent > PATIENCE) {
            self.ordered = order(laplacian);
        }
        let ordered = self.ordered.as_ref()?;
        let (entries, operations) = (ordered.cost.n_div, ordered.cost.n_mult_subs_ldl);
        let cost = operations + 2.0 * EXPECTED_SOLVES * entries * width as f64;
        if entries <= MAX_FACTOR_ENTRIES && cost < 4.0 * work { factorize(ordered) } else { None }
    }
}

/// The most vertices at one distance from the first vertex of their component.
fn widest_level(graph: &Graph) -> usize {
    let mut seen = vec![false; graph.vertex_count()];
    let mut widest = 0;
    for root in 0..seen.len() {
        let mut level =
            if std::mem::replace(&mut seen[root], true) { Vec::new() } else { vec![root] };
        while !level.is_empty() {
            widest = widest.max(level.len());
            let reached = level.iter().flat_map(|&v| graph.neighbours(v)).map(|(u, _)| u);
            level = reached.filter(|&u| !std::mem::replace(&mut seen[u], true)).collect();
        }
    }
    widest
}

fn order(laplacian: &Laplacian) -> Option<Ordered> {
    let n = laplacian.size();
    let (mut starts, mut rows, mut values) = (vec![0], Vec::new(), Vec::new());
    for column in 0..n {
        let diagonal = (column, laplacian.diagonal_at(column) + SHIFT);
        for (row, value) in
            std::iter::once(diagonal).chain(laplacian.off_diagonal(column).filter(|e| e.0 > column))
        {
            rows.push(row);
            values.push(value);
        }
        starts.push(rows.len());
    }
    let lower =
        SparseColMat::new(SymbolicSparseColMat::new_checked(n, n, starts, None, rows), values);
    let (mut forward, mut backward) = (vec![0; n], vec![0; n]);
    let mut scratch =
        MemBuffer::try_new(amd::order_scratch::<usize>(n, lower.compute_nnz())).ok()?;
    let stack = MemStack::new(&mut scratch);
    let cost = amd::order(&mut forward, &mut backward, lower.symbolic(), Default::default(), stack)
        .ok()?;
    Some(Ordered { lower, order: [forward, backward], cost })
}

fn factorize(Ordered { lower, order, .. }: &Ordered) -> Option<Inverse> {
    let order =
        SymmetricOrdering::Custom(PermRef::new_checked(&order[0], &order[1], lower.nrows()));
    let symbolic =
        factorize_symbolic_cholesky(lower.symbolic(), Side::Lower, order, Default::default())
            .ok()?;
    let mut values = graph::buffer::zeroed(symbolic.len_val());
    let mut scratch = MemBuffer::try_new(
        symbolic.factorize_numeric_llt_scratch::<f64>(Par::Seq, Default::default()),
    )
    .ok()?;
    let stack = MemStack::new(&mut scratch);
    symbolic
        .factorize_numeric_llt(
            &mut values,
            lower.as_ref(),
            Side::Lower,
            Default::default(),
            Par::Seq,
            stack,
            Default::default(),
        )
        .ok()?;
    Some(Inverse { symbolic, values })
}

pub(super) struct Inverse {
    symbolic: SymbolicCholesky<usize>,
    values: Vec<f64>,
}

impl Inverse {
    /// Maps the eigenvalues from `cut` upward into `(−1, 1]`.
    pub fn argument(cut: f64, eigenvalue: f64) -> f64 {
        2.0 * (cut + SHIFT) / (eigenvalue + SHIFT) - 1.0
    }

    /// Applies the Chebyshev polynomial of that argument to all but the first `locked` columns.
    pub fn filter(
        &self,
        laplacian: &Laplacian,
        vectors: &mut Points,
        cut: f64,
        degree: usize,
        locked: usize,
    ) {
        let (n, width) = (vectors.count(), vectors.dimension());
        let deflation = Deflation::null_space(laplacian).and_columns(vectors, 0..locked);
        let filter_group = |first: usize| {
            let count = GROUP.min(width - first);
            let mut current =
                Points::from_fn(n, count, |row, column| vectors.row(row)[first + column]);
            let mut previous = Points::zeros(n, count);
            let mut solved = Mat::zeros(n, count);
            let mut scratch =
                MemBuffer::new(self.symbolic.solve_in_place_scratch::<f64>(count, Par::Seq));
            for step in 0..degree {
                solved.copy_from(crate::dense::view(&current));
                let factor = LltRef::new(&self.symbolic, &self.values);
                factor.solve_in_place_with_conj(
                    Conj::No,
                    solved.as_mut(),
                    Par::Seq,
                    MemStack::new(&mut scratch),
                );
                let gain = if step == 0 { 1.0 } else { 2.0 };
                for (row, (next, own)) in previous.rows_mut().zip(current.rows()).enumerate() {
                    for column in 0..count {
                        next[column] = gain
                            * (2.0 * (cut + SHIFT) * solved[(row, column)] - own[column])
                            - next[column];
                    }
                }
                std::mem::swap(&mut current, &mut previous);
                deflation.remove_from_block(&mut current);
            }
            (first, current)
        };
        let groups: Vec<_> =
            (locked..width).into_par_iter().step_by(GROUP).map(filter_group).collect();
        for (first, group) in groups {
            vectors
                .rows_mut()
                .zip(group.rows())
                .for_each(|(row, new)| row[first..][..new.len()].copy_from_slice(new));
        }
    }
}
