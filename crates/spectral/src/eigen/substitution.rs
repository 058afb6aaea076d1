//! Solving with a sparse factor. With all columns of a row in one cache line this is several times
//! faster than faer's solve, which is laid out by columns.

use super::factor::{Factor, Pattern, from_diagonal};
use crate::panel::{Scalar, lanes};
use faer::sparse::linalg::cholesky::SymbolicCholeskyRaw;
use faer::sparse::linalg::cholesky::simplicial::SymbolicSimplicialCholesky;
use faer::sparse::linalg::cholesky::supernodal::SupernodalLdltRef;
use pulp::{Arch, Simd, WithSimd};

/// Columns that one thread solves for together: a cache line.
pub(super) const GROUP: usize = 8;

pub(super) type Row = [f64; GROUP];

/// `rows ← (L − σI)⁻¹ rows`, in the pattern's order.
pub(super) fn solve(pattern: &Pattern, factor: &Factor, rows: &mut [Row]) {
    Arch::new().dispatch(Solve { layout: pattern.layout(), values: &factor.values, rows });
}

struct Solve<'a> {
    layout: &'a SymbolicCholeskyRaw<usize>,
    values: &'a [f64],
    rows: &'a mut [Row],
}

impl WithSimd for Solve<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { layout, values, rows } = self;
        match layout {
            SymbolicCholeskyRaw::Simplicial(layout) => by_columns(simd, layout, values, rows),
            SymbolicCholeskyRaw::Supernodal(layout) => {
                by_supernodes(simd, SupernodalLdltRef::new(layout, values), rows);
            }
        }
    }
}

/// For a factor with short columns. Each starts with its pivot.
#[inline(always)]
fn by_columns<S: Simd>(
    simd: S,
    layout: &SymbolicSimplicialCholesky<usize>,
    values: &[f64],
    rows: &mut [Row],
) {
    let (columns, places) = (layout.col_ptr().windows(2).enumerate(), layout.row_idx());
    for (j, bounds) in columns.clone() {
        let own = rows[j];
        for entry in bounds[0] + 1..bounds[1] {
            f64::add_multiple(simd, &mut rows[places[entry]], -values[entry], &own);
        }
    }
    for (j, bounds) in columns.rev() {
        let scale = values[bounds[0]].recip();
        let mut own: Row = lanes(|i| rows[j][i] * scale);
        for entry in bounds[0] + 1..bounds[1] {
            f64::add_multiple(simd, &mut own, -values[entry], &rows[places[entry]]);
        }
        rows[j] = own;
    }
}

/// For a factor with dense blocks. The rows that a block touches are first copied together.
#[inline(always)]
fn by_supernodes<S: Simd>(simd: S, factor: SupernodalLdltRef<'_, usize, f64>, rows: &mut [Row]) {
    let (nodes, mut near) = (0..factor.symbolic().n_supernodes(), Vec::new());
    let forward = nodes.clone().map(|index| (index, true));
    for (index, is_forward) in forward.chain(nodes.rev().map(|index| (index, false))) {
        let node = factor.supernode(index);
        let (block, own) = (node.val(), node.start()..node.start() + node.val().ncols());
        let column = |j: usize| from_diagonal(block, j);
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

/// One column of the forward solve; both start at the diagonal.
#[inline(always)]
fn eliminate<S: Simd>(simd: S, column: &[f64], rows: &mut [Row]) {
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
    rows[0] = lanes(|i| rows[0][i] * scale - (sums[0][i] + sums[1][i] + (sums[2][i] + sums[3][i])));
}
