//! Solving with a sparse factor. With all columns of a row in one cache line this is several times
//! faster than faer's solve, which is laid out by columns.

use super::factor::{Factor, Pattern, from_diagonal};
use crate::panel::{Panel, Scalar, lanes};
use faer::sparse::linalg::cholesky::SymbolicCholeskyRaw;
use faer::sparse::linalg::cholesky::simplicial::SymbolicSimplicialCholesky;
use faer::sparse::linalg::cholesky::supernodal::SupernodalLdltRef;
use pulp::{Arch, Simd, WithSimd};

/// `rows ← (L − σI)⁻¹ rows`, in the pattern's order.
pub(super) fn solve<const W: usize>(pattern: &Pattern, factor: &Factor, rows: &mut [[f64; W]]) {
    Arch::new().dispatch(Solve { layout: pattern.layout(), values: &factor.values, rows });
}

struct Solve<'a, const W: usize> {
    layout: &'a SymbolicCholeskyRaw<u32>,
    values: &'a [f64],
    rows: &'a mut [[f64; W]],
}

impl<const W: usize> WithSimd for Solve<'_, W> {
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
fn by_columns<S: Simd, const W: usize>(
    simd: S,
    layout: &SymbolicSimplicialCholesky<u32>,
    values: &[f64],
    rows: &mut [[f64; W]],
) {
    let (columns, places) = (
        layout.col_ptr().windows(2).map(|it| [it[0] as usize, it[1] as usize]).enumerate(),
        layout.row_idx(),
    );
    for (j, bounds) in columns.clone() {
        let own = rows[j];
        for entry in bounds[0] + 1..bounds[1] {
            f64::add_multiple(simd, &mut rows[places[entry] as usize], -values[entry], &own);
        }
    }
    for (j, bounds) in columns.rev() {
        let scale = values[bounds[0]].recip();
        let mut own: [f64; W] = lanes(|i| rows[j][i] * scale);
        for entry in bounds[0] + 1..bounds[1] {
            f64::add_multiple(simd, &mut own, -values[entry], &rows[places[entry] as usize]);
        }
        rows[j] = own;
    }
}

/// For a factor with dense blocks. The rows that a block touches are first copied together.
#[inline(always)]
fn by_supernodes<S: Simd, const W: usize>(
    simd: S,
    factor: SupernodalLdltRef<'_, u32, f64>,
    rows: &mut [[f64; W]],
) {
    let (layout, mut room) = (factor.symbolic(), Panel::default());
    let nodes = 0..layout.n_supernodes();
    let forward = nodes.clone().map(|index| (index, true));
    for (index, is_forward) in forward.chain(nodes.rev().map(|index| (index, false))) {
        let node = factor.supernode(index);
        let (block, own) = (node.val(), node.start()..node.start() + node.val().ncols());
        let column = |j: usize| from_diagonal(block, j);
        let near = room.rows::<f64, W>(block.nrows());
        near[..own.len()].copy_from_slice(&rows[own.clone()]);
        near[own.len()..]
            .iter_mut()
            .zip(node.pattern())
            .for_each(|(slot, &row)| *slot = rows[row as usize]);
        if is_forward {
            for j in 0..own.len() {
                eliminate(simd, column(j), &mut near[j..]);
            }
            let updated = node.pattern().iter().zip(&near[own.len()..]);
            updated.for_each(|(&row, values)| rows[row as usize] = *values);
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
fn eliminate<S: Simd, const W: usize>(simd: S, column: &[f64], rows: &mut [[f64; W]]) {
    let negated: [f64; W] = lanes(|i| -rows[0][i]);
    for (row, &entry) in rows[1..].iter_mut().zip(&column[1..]) {
        f64::add_multiple(simd, row, entry, &negated);
    }
}

/// One column of the backward solve.
#[inline(always)]
fn substitute<S: Simd, const W: usize>(simd: S, column: &[f64], rows: &mut [[f64; W]]) {
    let ((nearest, fours), (first_entries, entries)) =
        (rows[1..].as_rchunks::<4>(), column[1..].as_rchunks::<4>());
    let mut sums = [[0.0; W]; 4];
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
