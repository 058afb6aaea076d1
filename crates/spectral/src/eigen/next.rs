//! The eigenvalue after the computed pairs, and a lower end for it.

use super::estimate::{Estimate, Proof};
use super::lanczos;
use super::pairs::Eigenpairs;
use super::proof::Counter;
use super::settings::EigenSettings;
use super::solve::{inside_pool, lowest_eigenpairs};
use crate::error::SpectralError;
use crate::laplacian::Laplacian;

/// The relative rounding error between two computations of one eigenvalue.
const AGREEMENT: f64 = 1e-12;

/// `λₖ₊₁`, by Lanczos iteration on the complement of `pairs`, which must be this Laplacian's.
/// It is exactly 0 when there are more than `k` components. If it shows that `pairs` lack an
/// eigenvalue, it is not `converged`.
///
/// The lower end comes from the same steps. Where a factorisation is cheap it is proved instead, by
/// counting the eigenvalues below it. A step costs `O(n + m)`, and there are at most `1000 + 2√n`;
/// if they do not suffice, `k + 1` pairs are solved for.
///
/// # Errors
/// [`SpectralError::Breakdown`] if a dense factorisation fails.
pub fn next_eigenvalue(
    laplacian: &Laplacian,
    pairs: &Eigenpairs,
    seed: u64,
) -> Result<Estimate, SpectralError> {
    let estimate = match pairs.next {
        Some(estimate) => estimate,
        None => inside_pool(laplacian.size(), || iterate(laplacian, pairs, seed))?,
    };
    let estimate = match Counter::if_cheap(laplacian, pairs) {
        Some(counter) => counter.just_below(estimate),
        None => estimate,
    };
    // The Lanczos steps have done this themselves, with an allowance of their own.
    Ok(if pairs.next.is_some() { estimate.bracketed(pairs.residual) } else { estimate })
}

/// Raises the lower end of `known`, the result of [`next_eigenvalue`], until it is above `wanted`.
/// It stays below if `λₖ₊₁ ≤ wanted`, or if `max_products` Lanczos steps do not tell the two apart.
///
/// Where no factorisation is cheap, it takes about `16 / √(λₖ₊₁ − wanted)` steps at `O(n + m)` each. With the seed that gave `known`,
/// any number of calls together fail with a probability of 1e-12.
pub fn next_eigenvalue_above(
    laplacian: &Laplacian,
    pairs: &Eigenpairs,
    known: Estimate,
    wanted: f64,
    seed: u64,
) -> Estimate {
    let is_open = |it: &Estimate| it.low <= wanted && wanted < it.value && it.proof != Proof::Dense;
    let mut best = known;
    if is_open(&best)
        && let Some(counter) = Counter::if_cheap(laplacian, pairs)
    {
        best = counter.above(best, wanted);
    }
    if is_open(&best) {
        let low =
            inside_pool(laplacian.size(), || lanczos::lower_end(laplacian, pairs, wanted, seed));
        best = best.at_least(low, Proof::Probable);
    }
    best
}

/// Lanczos steps, and if they are too slow, the block iteration for one more pair.
fn iterate(
    laplacian: &Laplacian,
    pairs: &Eigenpairs,
    seed: u64,
) -> Result<Estimate, SpectralError> {
    let (k, last) = (pairs.values.len(), pairs.values[pairs.values.len() - 1]);
    let mut estimate = lanczos::lowest_in_complement(laplacian, pairs, seed);
    // The Lanczos value errs upward only, so one below λₖ is an eigenvalue that `pairs` lack.
    let mut agrees = estimate.value * (1.0 + AGREEMENT) + 2.0 * pairs.value_error() >= last;
    if !estimate.converged && agrees && pairs.converged() && k + 1 < laplacian.size() {
        let settings = EigenSettings { expect_next: false, ..pairs.settings };
        let again = graph::random::derive(seed, "again");
        let more = lowest_eigenpairs(laplacian, k + 1, &settings, again)?;
        agrees = (more.values[k - 1] - last).abs() <= more.value_error() + pairs.value_error();
        let (value, error, converged) = (more.values[k], more.value_error(), more.converged());
        estimate = Estimate { value, error, converged, ..estimate };
    }
    let value = if agrees { estimate.value.max(last) } else { estimate.value };
    Ok(Estimate { value, converged: estimate.converged && agrees && pairs.converged(), ..estimate })
}
