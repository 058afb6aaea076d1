//! Awkward random graphs on the iterative path, against dense solves.
//!
//! `SPECTRAL_FUZZ=100000 cargo test -p spectral fuzz -- --nocapture` runs more of them.

use crate::dense_laplacian;
use faer::Side;
use graph::random::Stream;
use graph::{Graph, Points};
use rand::RngExt;
use rand::seq::SliceRandom;
use spectral::*;
use std::collections::BTreeMap;

type Edge = (usize, usize, f64);

/// Unlike the lower end, the error misses a close eigenvalue of which the start vector has under a
/// hundredth of its share. That must be rare.
const HIDDEN: &str = "an eigenvalue hid below the error";

fn power_of_ten(rng: &mut Stream, exponents: std::ops::Range<f64>) -> f64 {
    10f64.powf(rng.random_range(exponents))
}

/// A connected graph on `0..n`: a path, cycle, star, tree, wheel, clique or random graph.
fn piece(rng: &mut Stream, n: usize) -> Vec<Edge> {
    let (shape, density) = (rng.random_range(0..8), rng.random::<f64>().powi(2));
    let spread = if rng.random_bool(0.6) { 0.0 } else { rng.random_range(0.0..6.0) };
    let mut edges = Vec::new();
    for v in 1..n {
        let parent = rng.random_range(0..v);
        for u in 0..v {
            let is_edge = match shape {
                0 => u + 1 == v,
                1 => u + 1 == v || v - u == n - 1,
                2 => u == 0,
                3 => u == parent,
                4 => u == 0 || u + 1 == v || v - u == n - 2,
                5 => true,
                _ => u == parent || rng.random_bool(density),
            };
            if is_edge {
                edges.push((u, v, 10f64.powf(spread * rng.random::<f64>())));
            }
        }
    }
    edges
}

/// Pieces on threads of any strength. Copies of a piece, some with slightly changed weights, give
/// multiple and nearly multiple eigenvalues.
fn chimera(rng: &mut Stream, largest_piece: usize) -> Graph {
    let (mut edges, mut n) = (Vec::new(), 0);
    for _ in 0..rng.random_range(1..=3) {
        let (size, copies) = (rng.random_range(4..=largest_piece), rng.random_range(1..=4));
        let (size, root) = ((size / copies).max(4), rng.random_range(0..n.max(1)));
        let scale = if rng.random_bool(0.8) { 1.0 } else { power_of_ten(rng, -30.0..0.0) };
        let thread = if rng.random_bool(0.5) { 1.0 } else { power_of_ten(rng, -14.0..0.0) };
        let split = if rng.random_bool(0.4) { 0.0 } else { power_of_ten(rng, -13.0..-2.0) };
        let (inside, is_joined) = (piece(rng, size), rng.random_bool(0.9));
        for _ in 0..copies {
            let copy = inside.iter().map(|&(u, v, w)| (n + u, n + v, w));
            let all = copy.chain((n > 0 && is_joined).then_some((root, n, thread)));
            edges.extend(
                all.map(|(u, v, w)| (u, v, scale * w * (1.0 + split * rng.random::<f64>()))),
            );
            n += size;
        }
    }
    let mut name: Vec<usize> = (0..n).collect();
    name.shuffle(rng);
    Graph::from_edges(n, edges.into_iter().map(|(u, v, w)| (name[u], name[v], w))).unwrap()
}

/// Checks one graph. Returns how its solve went, or what is wrong.
fn check(seed: u64, usual: EigenSettings) -> Result<String, String> {
    let rng = &mut graph::random::stream(seed, "fuzz");
    let graph = chimera(rng, if seed.is_multiple_of(50) { 160 } else { 32 });
    let (n, degrees) = (graph.vertex_count(), graph.degrees());
    let mass: Vec<f64> = match rng.random_range(0..8) {
        0 => vec![degrees.iter().copied().fold(0.0, f64::max); n],
        1 => degrees.iter().map(|d| d + 0.01 * graph.volume() / n as f64).collect(),
        _ => degrees.to_vec(),
    };
    let laplacian = Laplacian::with_mass(&graph, &mass).unwrap();
    let dense = dense_laplacian(&graph, &mass);
    let truth = dense.self_adjoint_eigenvalues(Side::Lower).unwrap();
    // The rounding error of the dense values.
    let slack = (8 + n) as f64 * f64::EPSILON;
    let k = rng.random_range(1..n.min(9));
    let settings = EigenSettings { solver: SolverChoice::Sparse, ..usual };
    let pairs = lowest_eigenpairs(&laplacian, k, &settings, seed).map_err(|it| it.to_string())?;
    let next = next_eigenvalue(&laplacian, &pairs, seed).map_err(|it| it.to_string())?;
    let require = |holds: bool, what: &str| {
        let Eigenpairs { values, residual, solver, stop, products, .. } = &pairs;
        holds.then_some(()).ok_or_else(|| {
            let truth = &truth[..=k];
            format!("{what}: n {n} {solver:?} {stop:?} {products} {values:?} ± {residual:e} {next:?}; {truth:?}")
        })
    };
    require(next.low <= truth[k] + slack, "the lower end")?;
    let wanted = truth[k] * (1.0 + power_of_ten(rng, -12.0..-1.0) * [-1.0, 1.0][seed as usize % 2]);
    let raised = next_eigenvalue_above(&laplacian, &pairs, next, wanted, seed);
    require(next.low <= raised.low && raised.low <= truth[k] + slack, "the raised lower end")?;
    if k >= 2 && k + 1 < n && seed.is_multiple_of(3) {
        // The same pairs with one eigenvector hidden, and the next one in its place.
        let (hidden, mut lacking) = (rng.random_range(1..k), pairs.clone());
        let eigen = dense.self_adjoint_eigen(Side::Lower).unwrap();
        let column = |j: usize| j + usize::from(j >= hidden);
        lacking.vectors = Points::from_fn(n, k, |v, j| eigen.U()[(v, column(j))]);
        lacking.values = (0..k).map(|j| truth[column(j)].max(0.0)).collect();
        let blind = next_eigenvalue(&laplacian, &lacking, seed).map_err(|it| it.to_string())?;
        let blind = next_eigenvalue_above(&laplacian, &lacking, blind, truth[k], seed);
        require(blind.low <= truth[k] + slack, "the lower end with a hidden eigenvector")?;
    }
    require(pairs.stop != Stop::IterationLimit, "the budget")?;
    let is_narrow = truth[k] - truth[k - 1] <= 1e3 * pairs.residual;
    require(pairs.stop != Stop::FaintRows || is_narrow, "faint rows fail despite a clear gap")?;
    let is_near =
        |(value, exact): (&f64, &f64)| (value - exact).abs() <= pairs.value_error() + slack;
    require(pairs.values.iter().zip(&truth).all(is_near), "the values")?;
    require(truth[k] <= next.value + next.error + slack || !next.converged, "the next value")?;
    let is_repeated = truth[k] - truth[k - 1] <= 4.0 * f64::EPSILON && k != laplacian.nullity();
    require(pairs.degenerate() || !is_repeated, "a repeat is not flagged")?;
    if next.converged && truth[k] < next.value - next.error - slack {
        return Ok(HIDDEN.into());
    }
    Ok(format!(
        "{:?}, {:?}, next {:?}, converged {}",
        pairs.solver, pairs.stop, next.proof, next.converged
    ))
}

#[test]
fn lower_ends_and_errors_hold_on_awkward_graphs() {
    let settings = [EigenSettings::for_theory(), EigenSettings::for_clustering()];
    check_all(|seed| settings[usize::from(seed % 4 == 3)]);
}

#[test]
fn they_hold_where_only_values_are_wanted() {
    check_all(|_| EigenSettings::for_values());
}

/// On this graph the last rotation's rounding moves `λₖ₊₁` by 2.2e-13, far more than its residual does.
#[test]
fn the_error_of_a_value_covers_the_loss_of_orthonormality() {
    assert!(check(99_741, EigenSettings::for_values()).unwrap().ends_with("converged true"));
}

/// On these graphs the iteration ends at its floor, with the next Ritz value 3e-14 or 4e-14 above a repeat.
#[test]
fn a_gap_near_the_floor_of_the_residuals_is_not_trusted() {
    for seed in [268_457, 367_308] {
        assert!(check(seed, EigenSettings::for_theory()).unwrap().ends_with("converged true"));
    }
}

fn check_all(settings: impl Fn(u64) -> EigenSettings) {
    let count = std::env::var("SPECTRAL_FUZZ").map_or(1000, |count| count.parse().unwrap());
    let (mut outcomes, mut faults) = (BTreeMap::new(), Vec::new());
    for seed in 0..count {
        match check(seed, settings(seed)) {
            Ok(outcome) => *outcomes.entry(outcome).or_insert(0) += 1,
            Err(fault) => faults.push(format!("seed {seed}, {fault}")),
        }
    }
    println!("{outcomes:#?}");
    assert!(outcomes.get(HIDDEN).is_none_or(|&hidden| hidden <= count / 10_000));
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
