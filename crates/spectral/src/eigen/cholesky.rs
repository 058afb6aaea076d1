//! The sparse Cholesky factor of `L + σI`: whether it pays, computing it, and solving with it.

use crate::laplacian::Laplacian;
use crate::panel::{Scalar, lanes};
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
use pulp::{Arch, Simd, WithSimd};

/// How much longer a multiply–add takes in a factorisation or a solve than in a filter.
const SLOWNESS: f64 = 3.0;
/// Far enough above rounding error for the factorisation to exist.
pub(super) const SHIFT: f64 = 1e-11;
const MAX_FACTOR_ENTRIES: f64 = 3e8;
/// Solves that a typical run takes.
const EXPECTED_SOLVES: f64 = 15.0;
/// After this many products, a fill-reducing order is worth computing for any graph.
const PATIENCE: usize = 1500;
/// Columns that one thread solves for together.
pub(super) const GROUP: usize = 8;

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
    ) -> Option<Factor> {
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

fn factorize(Ordered { lower, order: [forward, backward], .. }: Ordered) -> Option<Factor> {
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
    Some(Factor { symbolic, values, order: forward })
}

pub(super) type Row = [f64; GROUP];

pub(super) struct Factor {
    symbolic: SymbolicCholesky<usize>,
    values: Vec<f64>,
    /// The vertex of each row.
    pub order: Vec<usize>,
}

impl Factor {
    /// Both triangular solves, on rows in the factor's order. With all columns of a row in one cache
    /// line this is several times faster than faer's solve, which is laid out by columns.
    pub fn solve(&self, rows: &mut [Row]) {
        Arch::new().dispatch(Solve { factor: self, rows });
    }
}

struct Solve<'a> {
    factor: &'a Factor,
    rows: &'a mut [Row],
}

impl WithSimd for Solve<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { factor, rows } = self;
        let SymbolicCholeskyRaw::Supernodal(symbolic) = factor.symbolic.raw() else {
            unreachable!("the factor is supernodal")
        };
        let (factor, mut near) = (SupernodalLltRef::new(symbolic, &factor.values), Vec::new());
        let nodes = 0..symbolic.n_supernodes();
        let forward = nodes.clone().map(|index| (index, true));
        for (index, is_forward) in forward.chain(nodes.rev().map(|index| (index, false))) {
            let node = factor.supernode(index);
            let (block, own) = (node.val(), node.start()..node.start() + node.val().ncols());
            let column = |j: usize| {
                &block.col(j).try_as_col_major().expect("columns are contiguous").as_slice()[j..]
            };
            near.clear();
            near.extend_from_slice(&rows[own.clone()]);
            near.extend(node.pattern().iter().map(|&row| rows[row]));
            if is_forward {
                for j in 0..own.len() {
                    eliminate(simd, column(j), &mut near[j..]);
                }
                let updated = node.pattern().iter().zip(&near[own.len()..]);
                updated.for_each(|(&row, values)| rows[row] = *values);
            } else {
                for j in (0..own.len()).rev() {
                    substitute(simd, column(j), &mut near[j..]);
                }
            }
            rows[own.clone()].copy_from_slice(&near[..own.len()]);
        }
    }
}

/// One column of the forward solve; both start at the diagonal.
#[inline(always)]
fn eliminate<S: Simd>(simd: S, column: &[f64], rows: &mut [Row]) {
    let scale = column[0].recip();
    rows[0] = lanes(|i| rows[0][i] * scale);
    let negated: Row = lanes(|i| -rows[0][i]);
    for (row, &entry) in rows[1..].iter_mut().zip(&column[1..]) {
        f64::add_multiple(simd, row, entry, &negated);
    }
}

/// One column of the backward solve.
#[inline(always)]
fn substitute<S: Simd>(simd: S, column: &[f64], rows: &mut [Row]) {
    let ((nearest, fours), (first_entries, entries)) =
        (rows[1..].as_rchunks::<4>(), column[1..].as_rchunks::<4>());
    let mut sums = [[0.0; GROUP]; 4];
    for (rows, entries) in fours.iter().zip(entries).rev() {
        for i in 0..4 {
            f64::add_multiple(simd, &mut sums[i], entries[i], &rows[i]);
        }
    }
    for (row, &entry) in nearest.iter().zip(first_entries) {
        f64::add_multiple(simd, &mut sums[0], entry, row);
    }
    let scale = column[0].recip();
    rows[0] =
        lanes(|i| (rows[0][i] - (sums[0][i] + sums[1][i] + (sums[2][i] + sums[3][i]))) * scale);
}
