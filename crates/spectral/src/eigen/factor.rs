//! The sparse factorisation `L − σI = U D Uᵀ`, with `U` unit lower triangular: its cost, its values,
//! and the eigenvalues that it counts.

use super::memory::fits;
use super::ordering::{Elimination, lower_triangle};
use crate::laplacian::Laplacian;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::perm::PermRef;
use faer::sparse::linalg::cholesky::supernodal::SupernodalLdltRef;
use faer::sparse::linalg::cholesky::{
    SymbolicCholesky, SymbolicCholeskyRaw, SymmetricOrdering, factorize_symbolic_cholesky,
};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMat};
use faer::{Par, Side};
use graph::buffer::{HUGE_PAGE, positions, zeroed};
use rayon::prelude::*;

/// How much longer a multiply–add takes in a factorisation or a solve than in a filter.
const SLOWNESS: f64 = 3.0;
/// The entries that a factor may have, which take 2.4 GB.
const MAX_ENTRIES: f64 = 3e8;
/// Steps of the power method on the matrix that bounds the rounding errors. Each gives a bound, and
/// the first few take out most of the slack.
const POWER_STEPS: usize = 3;
/// They end sooner once the bound is this share of the shift.
const NEGLIGIBLE: f64 = 1e-8;

/// Work, in multiply–adds of a filter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cost {
    pub of_factor: f64,
    entries: f64,
}

impl Cost {
    pub fn of_solve(self, width: usize) -> f64 {
        SLOWNESS * 2.0 * self.entries * width as f64
    }
}

/// The lower triangle of `L`, with an order of elimination and the cost that follows from it.
#[derive(Debug)]
pub(super) struct Ordered {
    /// Each column starts with its diagonal entry.
    lower: SymbolicSparseColMat<u32>,
    values: Vec<f64>,
    /// The vertex of each row, and the row of each vertex.
    order: [Vec<u32>; 2],
    pub cost: Cost,
    /// How far the stored entries may be from the true ones, in norm.
    rounding: f64,
}

impl Ordered {
    /// `None` if the factor would be too large, or memory runs out.
    pub fn new(laplacian: &Laplacian) -> Option<Self> {
        if (laplacian.size() + laplacian.graph().edge_count()) as f64 > MAX_ENTRIES {
            return None;
        }
        let lower = lower_triangle(laplacian.graph());
        let Elimination { order, entries, operations } =
            Elimination::new(laplacian.graph(), &lower)?;
        let mut values = Vec::with_capacity(lower.compute_nnz());
        for column in 0..laplacian.size() {
            values.push(laplacian.diagonal_at(column));
            values.extend(laplacian.off_diagonal(column).filter(|it| it.0 > column).map(|it| it.1));
        }
        let cost = Cost { of_factor: SLOWNESS * operations, entries };
        let order = [order.iter().map(|&vertex| vertex as u32).collect(), positions(&order)];
        let rounding = laplacian.rounding_error();
        (entries <= MAX_ENTRIES).then_some(Self { lower, values, order, cost, rounding })
    }

    /// Finds where the factor's entries are.
    pub fn analyze(self) -> Option<Pattern> {
        let [forward, backward] = &self.order;
        let order =
            SymmetricOrdering::Custom(PermRef::new_checked(forward, backward, forward.len()));
        let symbolic = factorize_symbolic_cholesky(
            self.lower.as_ref(),
            Side::Lower,
            order,
            Default::default(),
        );
        Some(Pattern { symbolic: symbolic.ok()?, cost: self.cost, matrix: self })
    }
}

/// All that the factorisations at different shifts have in common.
#[derive(Debug)]
pub(super) struct Pattern {
    matrix: Ordered,
    symbolic: SymbolicCholesky<u32>,
    pub cost: Cost,
}

/// The values of `U`, with those of `D` on the diagonal.
pub(super) struct Factor {
    pub values: Vec<f64>,
}

/// What the pivots at a shift show.
pub(super) struct Inertia {
    /// At most this many eigenvalues are below the shift less the margin, and at least this many
    /// below the shift plus the margin.
    pub below: usize,
    pub margin: f64,
}

impl Pattern {
    /// The vertex of each row.
    pub fn order(&self) -> &[u32] {
        &self.matrix.order[0]
    }

    /// The row of each vertex.
    pub fn places(&self) -> &[u32] {
        &self.matrix.order[1]
    }

    pub fn layout(&self) -> &SymbolicCholeskyRaw<u32> {
        self.symbolic.raw()
    }

    /// The memory of one factor.
    pub fn bytes(&self) -> f64 {
        (size_of::<f64>() * self.symbolic.len_val()) as f64
    }

    /// `None` if a pivot is 0, or the factor does not fit into memory.
    pub fn factorize(&self, shift: f64) -> Option<Factor> {
        let Self { matrix: Ordered { lower, values: unshifted, .. }, symbolic, .. } = self;
        let mut shifted = unshifted.clone();
        lower.col_ptr()[..lower.ncols()].iter().for_each(|&start| shifted[start as usize] -= shift);
        let mut values = fits(self.bytes()).then(|| zeroed(symbolic.len_val()))?;
        // The factorisation is serial, so all threads share the page faults first.
        values.par_chunks_mut(HUGE_PAGE / size_of::<f64>()).for_each(|page| page.fill(0.0));
        let scratch = symbolic.factorize_numeric_ldlt_scratch::<f64>(Par::Seq, Default::default());
        symbolic
            .factorize_numeric_ldlt(
                &mut values,
                SparseColMatRef::new(lower.as_ref(), &shifted),
                Side::Lower,
                Default::default(),
                Par::Seq,
                MemStack::new(&mut MemBuffer::try_new(scratch).ok()?),
                Default::default(),
            )
            .ok()?;
        Some(Factor { values })
    }

    pub fn negative_pivots(&self, factor: &Factor) -> usize {
        let mut count = 0;
        self.for_each_column(factor, |_, values| count += usize::from(values[0] < 0.0));
        count
    }

    /// By Sylvester's law, `U D Uᵀ` has as many negative eigenvalues as `D`. It equals `L − σI + E`,
    /// where rounding leaves `|Eᵢⱼ| ≤ ε √(cᵢ cⱼ) (|U| |D| |Uᵀ|)ᵢⱼ` if `cᵢ` is 2 more than the length of
    /// row `i` of `U`. The margin bounds `‖E‖₂`, so a small pivot can only weaken the result.
    pub fn inertia(&self, shift: f64) -> Option<Inertia> {
        let (factor, n) = (self.factorize(shift)?, self.order().len());
        let mut scales = vec![2.0_f64; n];
        self.for_each_column(&factor, |rows, _| {
            rows.iter().for_each(|&row| scales[row as usize] += 1.0)
        });
        scales.iter_mut().for_each(|scale| *scale = scale.sqrt());
        // For a matrix B ≥ 0 and any vector v > 0, the largest (Bv)ᵢ / vᵢ bounds the eigenvalues.
        let (mut vector, mut norm) = (vec![1.0; n], f64::INFINITY);
        for _ in 0..POWER_STEPS {
            let mut image = vec![0.0; n];
            self.for_each_column(&factor, |rows, values| {
                let sizes = [1.0].into_iter().chain(values[1..].iter().map(|value| value.abs()));
                let rows = rows.iter().map(|&row| row as usize);
                let column = rows.zip(sizes).map(|(row, size)| (row, size * scales[row]));
                let sum: f64 = column.clone().map(|(row, size)| size * vector[row]).sum();
                column.for_each(|(row, size)| image[row] += size * values[0].abs() * sum);
            });
            let ratios = image.iter().zip(&vector).map(|(image, x)| (image / x).abs());
            // In this order NaN is the largest, and is then passed over.
            norm = norm.min(ratios.max_by(f64::total_cmp)?);
            if f64::EPSILON * norm <= NEGLIGIBLE * shift {
                break;
            }
            vector = image;
        }
        let margin = f64::EPSILON * norm + self.matrix.rounding;
        Some(Inertia { below: self.negative_pivots(&factor), margin })
    }

    /// Calls `visit(rows, values)` for each column, from its diagonal down.
    fn for_each_column(&self, factor: &Factor, mut visit: impl FnMut(&[u32], &[f64])) {
        match self.layout() {
            SymbolicCholeskyRaw::Simplicial(layout) => {
                for column in
                    layout.col_ptr().windows(2).map(|bounds| bounds[0] as usize..bounds[1] as usize)
                {
                    visit(&layout.row_idx()[column.clone()], &factor.values[column]);
                }
            }
            SymbolicCholeskyRaw::Supernodal(layout) => {
                let factor = SupernodalLdltRef::new(layout, &factor.values);
                for node in (0..layout.n_supernodes()).map(|index| factor.supernode(index)) {
                    let own = node.start()..node.start() + node.val().ncols();
                    let rows: Vec<u32> = own
                        .clone()
                        .map(|row| row as u32)
                        .chain(node.pattern().iter().copied())
                        .collect();
                    (0..own.len()).for_each(|j| visit(&rows[j..], from_diagonal(node.val(), j)));
                }
            }
        }
    }
}

/// Column `j` of a supernode, from its diagonal down.
#[inline(always)]
pub(super) fn from_diagonal(block: faer::MatRef<'_, f64>, j: usize) -> &[f64] {
    &block.col(j).try_as_col_major().expect("columns are contiguous").as_slice()[j..]
}
