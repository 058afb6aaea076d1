//! The number of clusters that the gaps of a spectrum suggest.

/// A gap is clear if the eigenvalues on its two sides have at least one of these pairs of ratio and
/// difference. Shapes without clusters stay below all three: a path has the ratio 4 at tiny
/// differences, and the neighbour graph of an even cloud has ratios near 2 at differences near 0.01,
/// and differences up to about 0.07 further up.
const CLEAR: [(f64, f64); 3] = [(5.0, 0.0), (2.0, 0.02), (1.0, 0.08)];
/// A gap is also clear if it is this many times the mean of the next few, as it is before the bulk of
/// a noisy block model. Random graphs without blocks reach about 5.
const BEFORE_BULK: f64 = 10.0;
/// More than the usual multiplicity of an eigenvalue of a symmetric shape, whose gaps are 0.
const NEXT_FEW: usize = 5;

/// The number of clusters, 2 or more, that the lowest eigenvalues of a normalised Laplacian suggest,
/// or `None` if no gap is clear. They must be ascending, and each within `error`.
///
/// Several components, which show as exact zeros, are the clusters. Otherwise it is the clear gap
/// below 1 with the largest ratio `λₖ₊₁ / λₖ`. A clear gap stays clear and keeps its ratio when more
/// eigenvalues are given, so the answer changes only if a better gap comes into view.
pub fn suggested_k(eigenvalues: &[f64], error: f64) -> Option<usize> {
    let components = eigenvalues.iter().take_while(|&&value| value == 0.0).count();
    if components >= 2 {
        return (components < eigenvalues.len()).then_some(components);
    }
    let ratio = |k: usize| eigenvalues[k] / eigenvalues[k - 1];
    let is_clear = |&k: &usize| {
        let gap = eigenvalues[k] - eigenvalues[k - 1];
        let is_wide = CLEAR.iter().any(|&least| ratio(k) >= least.0 && gap >= least.1);
        let is_before_bulk = eigenvalues
            .get(k + NEXT_FEW)
            .is_some_and(|later| gap >= BEFORE_BULK * (later - eigenvalues[k]) / NEXT_FEW as f64);
        // From 1 on, an eigenvector is no smoother than noise.
        eigenvalues[k - 1] + error < 1.0 && gap > 2.0 * error && (is_wide || is_before_bulk)
    };
    (2..eigenvalues.len()).rev().filter(is_clear).max_by(|&a, &b| ratio(a).total_cmp(&ratio(b)))
}
