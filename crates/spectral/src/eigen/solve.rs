//! The `k` lowest eigenpairs: the known null space, and the rest from a dense or an iterative solver.

use super::estimate::{Estimate, Proof, length, positive};
use super::pairs::{Eigenpairs, Found, Solver, Stop};
use super::settings::{EigenSettings, SolverChoice, starts_dense};
use super::{direct, faint, iteration};
use crate::error::SpectralError;
use crate::laplacian::Laplacian;
use graph::{CHUNK_ROWS, Points};

/// The `k` lowest eigenpairs, with every repeat. If `λₖ = λₖ₊₁` their span is not unique; with more
/// than `k` components, the vectors are those of the `k` largest.
///
/// Large graphs use Chebyshev-filtered subspace iteration (Zhou, Saad, Tiago and Chelikowsky,
/// J. Comput. Phys. 219, 2006), at `O(b(n + m))` a product for `m` edges and a block of `b > k`
/// columns. Where that would be slow and a sparse factor is small, as on meshes and trees, the filter
/// is applied to the inverse. Long tails, and `D − W` with very unequal degrees, take preconditioned
/// steps. `solver` tells which ran, and `stop` whether it met the settings' tolerance.
///
/// # Errors
/// [`SpectralError::BadCount`] unless `1 ≤ k < n`; [`SpectralError::Breakdown`] if a dense
/// factorisation fails.
pub fn lowest_eigenpairs(
    laplacian: &Laplacian,
    k: usize,
    settings: &EigenSettings,
    seed: u64,
) -> Result<Eigenpairs, SpectralError> {
    let n = laplacian.size();
    if k == 0 || k >= n {
        return Err(SpectralError::BadCount { k, n });
    }
    inside_pool(n, || solve(laplacian, k, settings, seed))
}

/// Thousands of short parallel steps start much sooner from a thread of the pool.
pub(super) fn inside_pool<T: Send>(n: usize, work: impl FnOnce() -> T + Send) -> T {
    if n > CHUNK_ROWS { rayon::scope(|_| work()) } else { work() }
}

fn solve(
    laplacian: &Laplacian,
    k: usize,
    settings: &EigenSettings,
    seed: u64,
) -> Result<Eigenpairs, SpectralError> {
    let (n, nullity) = (laplacian.size(), laplacian.nullity());
    let wanted = k.saturating_sub(nullity);
    let dense = match settings.solver {
        SolverChoice::Automatic => starts_dense(n, wanted),
        choice => choice == SolverChoice::Dense,
    };
    let found = if dense && nullity <= k {
        Some(direct::lowest(laplacian, wanted)?)
    } else if wanted > 0 {
        Some(iteration::lowest(laplacian, wanted, &faint::tightened(laplacian, k, settings), seed)?)
    } else {
        None
    };
    let mut pairs = Eigenpairs {
        values: vec![0.0; k - wanted],
        vectors: join_with_null_space(laplacian, k, found.as_ref()),
        residual: laplacian.rounding_error(),
        products: 0,
        solver: Solver::Components,
        stop: Stop::Converged,
        settings: *settings,
        pattern: None,
        layout: None,
        next: (nullity > k).then_some(Estimate::ZERO),
        next_at_most: if nullity > k { 0.0 } else { f64::INFINITY },
    };
    let Some(Found {
        values, residuals, products, solver, stop, pattern, layout, next_error, ..
    }) = found
    else {
        return Ok(pairs);
    };
    pairs.values.extend(values[..wanted].iter().copied().map(positive));
    pairs.residual += length(&residuals[..wanted]);
    (pairs.products, pairs.solver, pairs.stop) = (products, solver, stop);
    (pairs.next_at_most, pairs.pattern, pairs.layout) = (values[wanted], pattern, layout);
    if pairs.converged() && wanted > 0 {
        faint::recompute_rows(laplacian, &mut pairs);
    }
    pairs.next = next_error.map(|error| {
        let next = Estimate::unbounded(
            values[wanted],
            laplacian.rounding_error() + error,
            pairs.converged(),
        );
        let low = (next.value - next.error - direct::rounding_error(n)).max(0.0);
        if solver == Solver::Dense { Estimate { low, proof: Proof::Dense, ..next } } else { next }
    });
    Ok(pairs)
}

/// `k` columns: the null vectors, largest component first, and then the leading columns of `found`.
fn join_with_null_space(laplacian: &Laplacian, k: usize, found: Option<&Found>) -> Points {
    let components = laplacian.graph().components();
    let (n, sizes) = (laplacian.size(), components.sizes());
    let mut by_size: Vec<usize> = (0..sizes.len()).collect();
    by_size.sort_by_key(|&component| std::cmp::Reverse(sizes[component]));
    let mut column_of = vec![0; sizes.len()];
    by_size.iter().enumerate().for_each(|(column, &component)| column_of[component] = column);
    let sign = |found: &Found, column: usize| {
        let sizeable = (0..n).map(|v| found.row(v)[column]).find(|x| x * x * n as f64 > 1e-4);
        sizeable.map_or(1.0, f64::signum)
    };
    let signs: Vec<f64> = found
        .iter()
        .flat_map(|found| (0..k - sizes.len()).map(|column| sign(found, column)))
        .collect();
    let mut vectors = Points::zeros(n, k);
    crate::panel::for_each_row(vectors.values_mut(), k, |row, values| {
        if let Some(slot) = values.get_mut(column_of[components.cluster_of(row)]) {
            *slot = laplacian.null_entries[row];
        }
        if let Some(found) = found {
            let signed = found.row(row).iter().zip(&signs).map(|(x, sign)| x * sign);
            values[sizes.len()..].iter_mut().zip(signed).for_each(|(slot, x)| *slot = x);
        }
        []
    });
    vectors
}
