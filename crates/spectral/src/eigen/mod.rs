//! The lowest eigenpairs of a Laplacian, and the eigenvalue after them.
//!
//! These are two problems. The `k` vectors may belong to repeated eigenvalues, so they come from a
//! block iteration. `λₖ₊₁` often sits at the edge of a dense bulk, where only its value comes cheaply.

mod block;
mod cholesky;
mod descent;
mod direct;
mod faint;
mod filtering;
mod iteration;
mod known;
mod lanczos;
mod locality;
mod shift_invert;
mod sliced;
mod tridiagonal;

use crate::{Laplacian, SpectralError};
use graph::{CHUNK_ROWS, Points};

/// Up to this many vertices the dense solver is the faster one.
const DENSE_UP_TO: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolverChoice {
    /// Dense for small graphs, for `k` near `n`, and where iterating would cost more.
    Automatic,
    Dense,
    Sparse,
}

/// The method that produced the eigenpairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    /// At least `k` components: the null space is known.
    Components,
    Dense,
    Chebyshev,
    ShiftInvert,
    /// Only for Laplacians other than the normalised one.
    Preconditioned,
}

impl Solver {
    pub fn name(self) -> &'static str {
        match self {
            Self::Components => "components",
            Self::Dense => "dense",
            Self::Chebyshev => "chebyshev",
            Self::ShiftInvert => "shift-invert",
            Self::Preconditioned => "preconditioned",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The tolerance is met, or the residuals are down to rounding errors.
    Converged,
    IterationLimit,
}

/// The iteration stops once each `‖L fᵢ − λᵢ fᵢ‖₂` is at most
/// `1e-14 + tolerance · λₖ + gap_tolerance · (λₖ₊₁ − λₖ)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EigenSettings {
    pub tolerance: f64,
    pub gap_tolerance: f64,
    /// The budget, in products with the whole block.
    pub max_products: usize,
    pub solver: SolverChoice,
    /// Whether [`next_eigenvalue`] will be called, so that a factorisation can serve it too.
    pub expect_next: bool,
}

impl EigenSettings {
    /// Enough to round the vectors to clusters.
    pub fn for_clustering() -> Self {
        Self {
            tolerance: 1e-6,
            gap_tolerance: 1e-6,
            max_products: 20_000,
            solver: SolverChoice::Automatic,
            expect_next: false,
        }
    }

    /// Enough to measure a distance from the vectors that may be as small as `λₖ`.
    pub fn for_theory() -> Self {
        Self { tolerance: 1e-9, gap_tolerance: 0.0, expect_next: true, ..Self::for_clustering() }
    }
}

/// An eigenvalue within `value ± error`. The error is at least a residual norm: it proves that an
/// eigenvalue is that close, but not that an iterative solver has missed none below it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
    pub converged: bool,
}

#[derive(Clone, Debug)]
#[must_use = "check `stop` before trusting the pairs"]
pub struct Eigenpairs {
    /// Ascending, and exactly 0 once for each component.
    pub values: Vec<f64>,
    /// `n × k` with orthonormal columns, the first sizeable entry of each positive.
    pub vectors: Points,
    /// `‖L F − F Λ‖` in the Frobenius norm, plus an allowance for rounding. It bounds the error of
    /// each value.
    pub residual: f64,
    /// Products and solves with the whole block.
    pub products: usize,
    pub solver: Solver,
    pub stop: Stop,
    settings: EigenSettings,
    /// `λₖ₊₁`, if the solver found it on its way.
    next: Option<Estimate>,
}

impl Eigenpairs {
    pub fn converged(&self) -> bool {
        self.stop == Stop::Converged
    }
}

/// Ritz pairs outside the null space: the wanted ones, then at least one more if there is any.
struct Found {
    values: Vec<f64>,
    vectors: Points,
    /// The row of `vectors` for each vertex, unless they are in order.
    places: Option<Vec<u32>>,
    residuals: Vec<f64>,
    products: usize,
    solver: Solver,
    stop: Stop,
}

impl Found {
    fn row(&self, vertex: usize) -> &[f64] {
        self.vectors.row(self.places.as_ref().map_or(vertex, |places| places[vertex] as usize))
    }
}

/// The `k` lowest eigenpairs, with every repeat. If `λₖ = λₖ₊₁` their span is not unique; with more
/// than `k` components, the vectors are those of the `k` largest.
///
/// Large graphs use Chebyshev-filtered subspace iteration, at `O(b(n + m))` a product for `m` edges
/// and a block of `b > k` columns. Where that would be slow and a sparse Cholesky factor is small,
/// as on meshes, the filter is applied to the inverse. For `D − W` with very unequal degrees,
/// preconditioned steps replace the filter. `solver` tells which ran.
///
/// # Errors
/// [`SpectralError::BadCount`] unless `1 ≤ k < n`.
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

/// `λₖ₊₁`, by Lanczos iteration on the complement of `pairs`, which must be this Laplacian's.
/// It is exactly 0 when there are more than `k` components. If it shows that `pairs` lack an
/// eigenvalue, it is not `converged`.
pub fn next_eigenvalue(
    laplacian: &Laplacian,
    pairs: &Eigenpairs,
    seed: u64,
) -> Result<Estimate, SpectralError> {
    if let Some(estimate) = pairs.next {
        return Ok(estimate);
    }
    let k = pairs.values.len();
    let mut estimate =
        inside_pool(laplacian.size(), || lanczos::lowest_in_complement(laplacian, pairs, seed));
    // The Lanczos value errs upward only, so one below λₖ is an eigenvalue that `pairs` lack.
    let mut agrees = estimate.value * (1.0 + 1e-12) + 2.0 * pairs.residual >= pairs.values[k - 1];
    if !estimate.converged && agrees && pairs.converged() {
        let settings = EigenSettings { expect_next: false, ..pairs.settings };
        let more = inside_pool(laplacian.size(), || {
            solve(laplacian, k + 1, &settings, graph::random::derive(seed, "again"))
        })?;
        agrees = (more.values[k - 1] - pairs.values[k - 1]).abs() <= more.residual + pairs.residual;
        estimate =
            Estimate { value: more.values[k], error: more.residual, converged: more.converged() };
    }
    let value = if agrees { estimate.value.max(pairs.values[k - 1]) } else { estimate.value };
    Ok(Estimate { value, converged: estimate.converged && agrees && pairs.converged(), ..estimate })
}

/// Thousands of short parallel steps start much sooner from a thread of the pool.
fn inside_pool<T: Send>(n: usize, work: impl FnOnce() -> T + Send) -> T {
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
        SolverChoice::Automatic => n <= DENSE_UP_TO || 4 * wanted >= n,
        choice => choice == SolverChoice::Dense,
    };
    let found = if dense && nullity <= k {
        Some(direct::lowest(laplacian, wanted)?)
    } else if wanted > 0 {
        Some(iteration::lowest(laplacian, wanted, settings, seed)?)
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
        next: (nullity > k).then_some(Estimate { value: 0.0, error: 0.0, converged: true }),
    };
    if let Some(found) = found {
        pairs.values.extend(found.values[..wanted].iter().map(|value| value.max(0.0)));
        pairs.residual += found.residuals[..wanted].iter().map(|r| r * r).sum::<f64>().sqrt();
        faint::recompute_faint_rows(laplacian, &mut pairs);
        (pairs.products, pairs.solver, pairs.stop) = (found.products, found.solver, found.stop);
        let has_next = found.solver == Solver::Dense
            || (found.solver == Solver::ShiftInvert && settings.expect_next);
        pairs.next = found.values.get(wanted).filter(|_| has_next).map(|value| Estimate {
            value: value.max(0.0),
            error: pairs.residual + found.residuals[wanted],
            converged: pairs.converged(),
        });
    }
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
