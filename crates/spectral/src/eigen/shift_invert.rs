//! Filtering with `(L + σI)⁻¹`, for graphs whose sparse Cholesky factor is small.

use crate::Laplacian;
use crate::deflation::Deflation;
use crate::product::{for_each_row, lanes, load, store, vectorized};
use crate::recurrence::Workspace;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::perm::PermRef;
use faer::sparse::linalg::cholesky::supernodal::SupernodalLltRef;
use faer::sparse::linalg::cholesky::{
    CholeskySymbolicParams, SymbolicCholesky, SymbolicCholeskyRaw, SymmetricOrdering,
    factorize_symbolic_cholesky,
};
use faer::sparse::linalg::{SupernodalThreshold, amd};
use faer::sparse::{SparseColMat, SymbolicSparseColMat};
use faer::{Par, Side};
use graph::Points;
use rayon::prelude::*;

/// How much longer a multiply–add takes in a factorisation or a solve than in a filter.
const SLOWNESS: f64 = 3.0;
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
pub(super) struct Plan {
    /// The size of a set of vertices that splits the graph, or a guess at it.
    separator: usize,
    ordered: Option<Ordered>,
}

struct Ordered {
    lower: SparseColMat<usize, f64>,
    order: [Vec<usize>; 2],
    cost: amd::FlopCount,
}

impl Plan {
    pub fn new(separator: usize) -> Self {
        Self { separator, ordered: None }
    }

    /// The factor, if it costs less than `work` multiply–adds of filtering a block of this width.
    pub fn factorize_if_cheaper(
        &mut self,
        laplacian: &Laplacian,
        width: usize,
        work: f64,
        products_spent: usize,
    ) -> Option<Inverse> {
        // Ordering an expander is itself slow, so it takes a small separator to try.
        if self.ordered.is_none()
            && ((self.separator as f64).powi(3) / 2.0 < work || products_spent > PATIENCE)
        {
            self.ordered = order(laplacian);
        }
        let cost = &self.ordered.as_ref()?.cost;
        let operations = cost.n_mult_subs_ldl + 2.0 * EXPECTED_SOLVES * cost.n_div * width as f64;
        if cost.n_div <= MAX_FACTOR_ENTRIES && SLOWNESS * operations < work {
            factorize(self.ordered.take()?)
        } else {
            None
        }
    }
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

fn factorize(Ordered { lower, order: [forward, backward], .. }: Ordered) -> Option<Inverse> {
    let order = SymmetricOrdering::Custom(PermRef::new_checked(&forward, &backward, lower.nrows()));
    let params = CholeskySymbolicParams {
        supernodal_flop_ratio_threshold: SupernodalThreshold::FORCE_SUPERNODAL,
        ..Default::default()
    };
    let symbolic =
        factorize_symbolic_cholesky(lower.symbolic(), Side::Lower, order, params).ok()?;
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
    Some(Inverse { symbolic, values, order: forward, rooms: Vec::new() })
}

type Row = [f64; GROUP];

pub(super) struct Inverse {
    symbolic: SymbolicCholesky<usize>,
    values: Vec<f64>,
    /// The vertex of each row of the factor.
    order: Vec<usize>,
    /// Three panels for each group of columns.
    rooms: Vec<Workspace>,
}

impl Inverse {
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
        let (n, width, mut rooms) =
            (vectors.count(), vectors.dimension(), std::mem::take(&mut self.rooms));
        rooms.resize_with((width - locked).div_ceil(GROUP), Workspace::default);
        let deflation = Deflation::null_space(laplacian).and_columns(vectors, 0..locked);
        let groups = rooms.par_iter_mut().enumerate().map(|(group, room)| {
            let [solved, mut current, mut previous] =
                room.each_mut().map(|panel| panel.values::<f64>(n * GROUP).as_chunks_mut().0);
            current
                .iter_mut()
                .zip(vectors.rows())
                .for_each(|(slot, row)| *slot = load(&row[locked + group * GROUP..]));
            for step in 0..degree {
                solved
                    .iter_mut()
                    .zip(&self.order)
                    .for_each(|(slot, &vertex)| *slot = current[vertex]);
                self.solve(solved);
                let (gain, carry) = if step == 0 { (1.0, 0.0) } else { (2.0, 1.0) };
                for (solved, &vertex) in solved.iter().zip(&self.order) {
                    let (own, before): (Row, Row) = (current[vertex], previous[vertex]);
                    previous[vertex] = lanes(|i| {
                        gain * (2.0 * (cut + SHIFT) * solved[i] - own[i]) - carry * before[i]
                    });
                }
                std::mem::swap(&mut current, &mut previous);
                deflation.remove_from_rows::<GROUP>(current.as_flattened_mut(), GROUP, 0);
            }
            &*current
        });
        let groups: Vec<&[Row]> = groups.collect();
        for_each_row(vectors.values_mut(), width, |row, values| {
            values[locked..]
                .chunks_mut(GROUP)
                .zip(&groups)
                .for_each(|(slot, group)| store(slot, group[row]));
            []
        });
        self.rooms = rooms;
    }

    /// Both triangular solves, on rows in the factor's order. With all columns of a row in one cache
    /// line this is several times faster than faer's solve, which is laid out by columns.
    fn solve(&self, rows: &mut [Row]) {
        let SymbolicCholeskyRaw::Supernodal(symbolic) = self.symbolic.raw() else {
            unreachable!("the factor is supernodal")
        };
        let (factor, mut near) = (SupernodalLltRef::new(symbolic, &self.values), Vec::new());
        let count = symbolic.n_supernodes();
        vectorized(
            #[inline(always)]
            || {
                for (index, forward) in (0..count)
                    .map(|index| (index, true))
                    .chain((0..count).rev().map(|index| (index, false)))
                {
                    let node = factor.supernode(index);
                    let (block, own) =
                        (node.val(), node.start()..node.start() + node.val().ncols());
                    let column = |j: usize| {
                        &block.col(j).try_as_col_major().expect("columns are contiguous").as_slice()
                            [j..]
                    };
                    near.clear();
                    near.extend_from_slice(&rows[own.clone()]);
                    near.extend(node.pattern().iter().map(|&row| rows[row]));
                    if forward {
                        for j in 0..own.len() {
                            eliminate(column(j), &mut near[j..]);
                        }
                        node.pattern()
                            .iter()
                            .zip(&near[own.len()..])
                            .for_each(|(&row, values)| rows[row] = *values);
                    } else {
                        for j in (0..own.len()).rev() {
                            substitute(column(j), &mut near[j..]);
                        }
                    }
                    rows[own.clone()].copy_from_slice(&near[..own.len()]);
                }
            },
        );
    }
}

/// One column of the forward solve; both start at the diagonal.
#[inline(always)]
fn eliminate(column: &[f64], rows: &mut [Row]) {
    let scale = column[0].recip();
    let x: Row = lanes(|i| rows[0][i] * scale);
    rows[0] = x;
    for (row, entry) in rows[1..].iter_mut().zip(&column[1..]) {
        *row = lanes(|i| row[i] - entry * x[i]);
    }
}

/// One column of the backward solve.
#[inline(always)]
fn substitute(column: &[f64], rows: &mut [Row]) {
    let (mut x, mut other) = (rows[0], [0.0; GROUP]);
    for (row, entry) in rows[1..].iter().zip(&column[1..]).rev() {
        (x, other) = (other, lanes(|i| x[i] - entry * row[i]));
    }
    let scale = column[0].recip();
    rows[0] = lanes(|i| (x[i] + other[i]) * scale);
}
