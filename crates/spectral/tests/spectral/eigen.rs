use crate::{cycle, dense_laplacian, hypercube, unit_graph};
use faer::{Mat, Side};
use graph::Graph;
use graph::models::{BlockModel, RandomWeighted, RingOfCliques};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spectral::dense::{gram, view};
use spectral::*;
use std::f64::consts::PI;

fn settings(solver: SolverChoice) -> EigenSettings {
    EigenSettings { solver, ..EigenSettings::for_theory() }
}

fn solve(laplacian: &Laplacian, k: usize, settings: EigenSettings) -> (Eigenpairs, Estimate) {
    let pairs = lowest_eigenpairs(laplacian, k, &settings, 1).unwrap();
    let next = next_eigenvalue(laplacian, &pairs, 1).unwrap();
    (pairs, next)
}

/// Values, errors, orthonormality and residuals, against an ascending true spectrum.
fn assert_solved(
    laplacian: &Laplacian,
    k: usize,
    solver: SolverChoice,
    truth: &[f64],
) -> Eigenpairs {
    let (pairs, next) = solve(laplacian, k, settings(solver));
    let case = format!(
        "n = {}, k = {k}, {:?}: {:?} then {next:?}",
        laplacian.size(),
        pairs.solver,
        pairs.values
    );
    assert!(pairs.converged() && next.converged, "{case}");
    // The worst-case rounding error of the dense reference, and of the product below.
    let reference_error = laplacian.size() as f64 * f64::EPSILON;
    for (value, exact) in pairs.values.iter().zip(truth) {
        assert!(
            (value - exact).abs() <= pairs.residual + reference_error && pairs.residual < 2e-8,
            "{exact} in {case}"
        );
    }
    assert!(
        (next.value - truth[k]).abs() <= (next.error + reference_error).min(1e-8),
        "{} in {case}",
        truth[k]
    );
    assert!(next.low <= truth[k] + reference_error, "{} in {case}", truth[k]);
    assert!(
        (gram(&pairs.vectors, &pairs.vectors) - Mat::<f64>::identity(k, k)).norm_max() < 1e-12,
        "{case}"
    );
    let scaled =
        Mat::from_fn(laplacian.size(), k, |i, j| pairs.vectors.row(i)[j] * pairs.values[j]);
    assert!(
        (view(&laplacian.multiply(&pairs.vectors)) - scaled).norm_l2()
            <= pairs.residual + reference_error,
        "{case}"
    );
    pairs
}

fn assert_spectrum(graph: &Graph, counts: &[usize], truth: impl IntoIterator<Item = f64>) {
    let mut truth: Vec<f64> = truth.into_iter().collect();
    truth.sort_by(f64::total_cmp);
    let laplacian = Laplacian::normalized(graph).unwrap();
    for &k in counts {
        let _ = assert_solved(&laplacian, k, SolverChoice::Sparse, &truth);
        if graph.vertex_count() <= 1000 {
            let _ = assert_solved(&laplacian, k, SolverChoice::Dense, &truth);
        }
    }
}

fn dense_spectrum(graph: &Graph) -> Vec<f64> {
    dense_laplacian(graph, graph.degrees()).self_adjoint_eigenvalues(Side::Lower).unwrap()
}

fn wave(j: usize, n: usize) -> f64 {
    (2.0 * PI * j as f64 / n as f64).cos()
}

#[test]
fn cycles_keep_every_repeat() {
    for n in [20, 1000, 20_000] {
        assert_spectrum(&cycle(n), &[1, 4, 7], (0..n).map(|j| 1.0 - wave(j, n)));
    }
}

#[test]
fn tori_keep_every_repeat() {
    for m in [12, 70] {
        let edges = (0..m * m).flat_map(|v| [(v, v / m * m + (v + 1) % m), (v, (v + m) % (m * m))]);
        let truth = (0..m * m).map(|j| 1.0 - (wave(j / m, m) + wave(j % m, m)) / 2.0);
        assert_spectrum(&unit_graph(m * m, edges), &[3, 5, 13], truth);
    }
}

#[test]
fn complete_graph() {
    let graph = unit_graph(100, (0..100).flat_map(|u| (0..u).map(move |v| (u, v))));
    assert_spectrum(&graph, &[1, 2, 10], [0.0].into_iter().chain([100.0 / 99.0; 99]));
}

#[test]
fn an_eigenvalue_at_a_zero_of_the_first_filter_is_found() {
    // Twins give the eigenvalue 1, in the middle of the bulk. Here it is λ₂.
    for n in [100, 130, 150, 600] {
        let graph = unit_graph(n, (2..n).flat_map(|u| (0..u).map(move |v| (u, v))));
        let bulk = vec![n as f64 / (n - 1) as f64; n - 3];
        assert_spectrum(
            &graph,
            &[2],
            [0.0, 1.0, (n + 1) as f64 / (n - 1) as f64].into_iter().chain(bulk),
        );
    }
}

#[test]
fn the_lowest_of_a_tight_cluster_of_eigenvalues_is_within_its_error() {
    for split in [3e-8, 3e-7, 3e-6, 3e-5] {
        let weight = |u: usize, v: usize| match (u / 100 == v / 100, u % 2 == v % 2) {
            (true, alike) => 1.0 + if alike { split } else { -split },
            (false, _) => 1e-5 * (u % 2 + v % 2) as f64,
        };
        let graph = Graph::from_edges(
            200,
            (0..200).flat_map(|u| (0..u).map(move |v| (u, v, weight(u, v)))),
        )
        .unwrap();
        assert_spectrum(&graph, &[2], dense_spectrum(&graph));
    }
}

#[test]
fn a_missed_eigenvalue_is_reported() {
    let graph = BlockModel::planted(vec![60; 3], 0.3, 0.02).draw(8).unwrap().graph;
    let laplacian = Laplacian::normalized(&graph).unwrap();
    let (three, _) = solve(&laplacian, 3, settings(SolverChoice::Sparse));
    let (mut two, _) = solve(&laplacian, 2, settings(SolverChoice::Sparse));
    two.values[1] = three.values[2];
    two.vectors = graph::Points::from_fn(180, 2, |v, column| three.vectors.row(v)[2 * column]);
    assert!(!next_eigenvalue(&laplacian, &two, 0).unwrap().converged);
}

#[test]
fn stars_and_complete_bipartite_graphs() {
    for (a, b) in [(1, 30), (1, 5000), (40, 60)] {
        let graph = unit_graph(a + b, (0..a).flat_map(|u| (a..a + b).map(move |v| (u, v))));
        assert_spectrum(&graph, &[1, 2, 6], [0.0, 2.0].into_iter().chain(vec![1.0; a + b - 2]));
    }
}

#[test]
fn paths() {
    for n in [10, 300] {
        let truth = (0..n).map(|j| 1.0 - wave(j, 2 * (n - 1)));
        assert_spectrum(&unit_graph(n, (1..n).map(|v| (v - 1, v))), &[2, 9], truth);
    }
}

#[test]
fn a_hypercube_has_more_repeats_than_the_block_has_columns() {
    let graph = hypercube(12);
    assert_spectrum(&graph, &[2, 13, 15], (0..1u32 << 12).map(|v| f64::from(v.count_ones()) / 6.0));
}

#[test]
fn components_give_exact_zeros() {
    let graph = unit_graph(120, (0..120).map(|v| (v, v / 30 * 30 + (v + 1) % 30)));
    assert_spectrum(&graph, &[2, 4, 6], (0..120).map(|j| 1.0 - wave(j, 30)));
    let laplacian = Laplacian::normalized(&graph).unwrap();
    for solver in [SolverChoice::Dense, SolverChoice::Sparse] {
        assert_eq!(
            solve(&laplacian, 6, settings(solver))
                .0
                .values
                .iter()
                .filter(|&&value| value == 0.0)
                .count(),
            4
        );
        assert_eq!(
            solve(&laplacian, 3, settings(solver)).1,
            Estimate {
                value: 0.0,
                error: 0.0,
                low: 0.0,
                proof: Proof::Components,
                converged: true
            }
        );
    }
}

#[test]
fn block_models_from_no_noise_to_no_signal() {
    for cross_weight in [1e-12, 1e-4, 1.0, 7.0] {
        let model = BlockModel {
            hub_p: Some(0.8),
            cross_weight,
            ..BlockModel::planted(vec![100; 4], 0.3, 0.03)
        };
        let graph = model.draw(2).unwrap().graph;
        assert_spectrum(&graph, &[2, 4, 6, 30], dense_spectrum(&graph));
    }
}

#[test]
fn many_weakly_joined_clusters_and_a_nearly_bipartite_graph() {
    let ring = RingOfCliques { sizes: vec![8; 40], cross_weight: 1e-7, weight_spread: 1.5 }
        .draw(3)
        .unwrap();
    let bipartite = BlockModel::planted(vec![25; 12], 0.0, 0.9).draw(3).unwrap();
    for graph in [ring.graph, bipartite.graph] {
        assert_spectrum(&graph, &[3, 40, 42], dense_spectrum(&graph));
    }
}

#[test]
fn an_eigenvalue_above_the_guessed_top_does_no_harm() {
    // Cliques have many low eigenvalues, which hide the high one of a multipartite block among them.
    for parts in [2, 3, 4] {
        let joined = |u: usize, v: usize| u / 24 == v / 24 && (u >= 24 || u % parts != v % parts);
        let inside =
            (0..720).flat_map(|u| (0..u).map(move |v| (u, v))).filter(|&(u, v)| joined(u, v));
        let across =
            (0..720).map(|u| (u, (u * u + 31 * u + 100) % 720)).filter(|(u, v)| u / 24 != v / 24);
        let graph = unit_graph(720, inside.chain(across));
        assert_spectrum(&graph, &[2, 4], dense_spectrum(&graph));
    }
}

#[test]
fn a_vertex_of_tiny_degree_has_its_row_to_a_relative_accuracy() {
    let graph = BlockModel::planted(vec![60; 3], 0.3, 0.02).draw(2).unwrap().graph;
    for (w, solver) in [
        (1e-12, SolverChoice::Sparse),
        (1e-100, SolverChoice::Sparse),
        (1e-100, SolverChoice::Dense),
    ] {
        let tail = [(0, 180, w), (180, 181, w * 1e-3)];
        let graph = Graph::from_edges(182, graph.edges().chain(tail)).unwrap();
        let settings = EigenSettings { solver, ..EigenSettings::for_clustering() };
        let (pairs, _) = solve(&Laplacian::normalized(&graph).unwrap(), 3, settings);
        for (column, value) in pairs.values.iter().enumerate() {
            // The eigenvector of the random walk, whose two equations on the tail are solved by hand.
            let walk = |v: usize| pairs.vectors.row(v)[column] / graph.degrees()[v].sqrt();
            let first = walk(0) / (1.001 * (1.0 - value) - 1e-3 / (1.0 - value));
            assert!((walk(180) / first - 1.0).abs() < 1e-9, "{w} {column}");
            assert!((walk(181) * (1.0 - value) / first - 1.0).abs() < 1e-9, "{w} {column}");
        }
    }
}

#[test]
fn very_unequal_degrees_do_not_slow_the_combinatorial_laplacian() {
    for (weight_spread, seed) in [(1.0, 0), (3.0, 1), (30.0, 2)] {
        let plain = BlockModel::planted(vec![300; 3], 0.06, 0.01);
        let model =
            BlockModel { weight_spread, hub_p: Some(1.0), degree_exponent: Some(2.2), ..plain };
        let graph = model.draw(seed).unwrap().graph;
        let heavy = graph.edges().map(|(u, v, w)| (u, v, if u == 0 { 100.0 * w } else { w }));
        let graph = Graph::from_edges(900, heavy).unwrap();
        let laplacian = Laplacian::combinatorial(&graph).unwrap();
        let matrix = dense_laplacian(&graph, &[laplacian.scale(); 900]);
        let truth = matrix.self_adjoint_eigenvalues(Side::Lower).unwrap();
        let pairs = assert_solved(&laplacian, 4, SolverChoice::Sparse, &truth);
        assert!(
            pairs.solver != Solver::Chebyshev && pairs.products < 500,
            "{:?} {}",
            pairs.solver,
            pairs.products
        );
    }
}

#[test]
fn tiny_eigenvalues_do_not_drown_those_of_twins() {
    // Equal legs on one vertex give a repeated eigenvalue, and each triangle on a thread a tiny one.
    for (legs, length, thread) in [
        (3, 8, 1e-10),
        (4, 14, 1e-11),
        (3, 20, 1e-9),
        (4, 45, 1e-10),
        (5, 30, 1e-12),
        (3, 90, 1e-11),
    ] {
        let body = BlockModel::planted(vec![60], 0.3, 0.0).draw(0).unwrap().graph;
        let end = 60 + legs * length;
        let leg = |v: usize| (if (v - 60).is_multiple_of(length) { 0 } else { v - 1 }, v, 1.0);
        let triangle =
            |v: usize| [(v % 60, v, thread), (v, v + 1, 1.0), (v, v + 2, 1.0), (v + 1, v + 2, 1.0)];
        let edges = body
            .edges()
            .chain((60..end).map(leg))
            .chain([end, end + 3].into_iter().flat_map(triangle));
        let graph = Graph::from_edges(end + 6, edges).unwrap();
        assert_spectrum(&graph, &[3, 4, 5, 6, 7], dense_spectrum(&graph));
        let laplacian = Laplacian::combinatorial(&graph).unwrap();
        let matrix = dense_laplacian(&graph, &vec![laplacian.scale(); end + 6]);
        let truth = matrix.self_adjoint_eigenvalues(Side::Lower).unwrap();
        (3..8).for_each(|k| drop(assert_solved(&laplacian, k, SolverChoice::Sparse, &truth)));
    }
}

#[test]
fn every_k_works_and_the_rest_are_refused() {
    let graph = RandomWeighted { n: 30, p: 0.2, weight_spread: 3.0 }.draw(4).unwrap();
    assert_spectrum(&graph, &(1..30).collect::<Vec<_>>(), dense_spectrum(&graph));
    let laplacian = Laplacian::normalized(&graph).unwrap();
    for k in [0, 30, 31] {
        let refused =
            lowest_eigenpairs(&laplacian, k, &EigenSettings::for_theory(), 0).unwrap_err();
        assert_eq!(refused, SpectralError::BadCount { k, n: 30 });
    }
    assert_eq!(
        Laplacian::normalized(&unit_graph(3, [(0, 2)])).unwrap_err(),
        SpectralError::IsolatedVertex(1)
    );
}

#[test]
fn the_scale_of_the_weights_does_not_matter() {
    let graph = BlockModel::planted(vec![60; 3], 0.3, 0.02).draw(5).unwrap().graph;
    for factor in [1e-30, 1e30, 1e-300, 1e300] {
        let scaled =
            Graph::from_edges(180, graph.edges().map(|(u, v, w)| (u, v, w * factor))).unwrap();
        assert_spectrum(&scaled, &[3], dense_spectrum(&graph));
    }
}

#[test]
fn extreme_weights_converge() {
    for (p, weight_spread) in [(1.0, 1.0 + 1e-7), (0.05, 1e12), (0.0, 1e12)] {
        let graph = RandomWeighted { n: 150, p, weight_spread }.draw(6).unwrap();
        assert_spectrum(&graph, &[2, 5], dense_spectrum(&graph));
    }
}

#[test]
fn a_spent_budget_is_reported() {
    let graph = BlockModel::planted(vec![2000], 0.01, 0.0).draw(9).unwrap().graph;
    let starved = EigenSettings { max_products: 10, ..EigenSettings::for_theory() };
    let (pairs, next) = solve(&Laplacian::normalized(&graph).unwrap(), 3, starved);
    assert_eq!((pairs.stop, next.converged), (Stop::IterationLimit, false));
    assert!(pairs.residual > 1e-4);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_sparse_solver_matches_a_dense_solve(
        n in 12..160usize, k in 1..11usize, p in 0.0..0.7f64, spread in 0..4i32, combinatorial: bool, seed: u64,
    ) {
        let graph = RandomWeighted { n, p: p * p * p, weight_spread: 10f64.powi(spread) }.draw(seed).unwrap();
        let laplacian = if combinatorial { Laplacian::combinatorial(&graph) } else { Laplacian::normalized(&graph) }.unwrap();
        let mass = if combinatorial { vec![laplacian.scale(); n] } else { graph.degrees().to_vec() };
        let truth = dense_laplacian(&graph, &mass).self_adjoint_eigenvalues(Side::Lower).unwrap();
        let pairs = assert_solved(&laplacian, k, SolverChoice::Sparse, &truth);
        prop_assert_ne!(pairs.solver, Solver::Dense);
    }
}
