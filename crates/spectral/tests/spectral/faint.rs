//! Vertices of tiny degree, and eigenvalues near the rounding errors.

use graph::Graph;
use graph::models::BlockModel;
use rand::RngExt;
use rand::seq::SliceRandom;
use spectral::*;

type Edge = (usize, usize, f64);

fn graph_of(edges: impl IntoIterator<Item = Edge>) -> Graph {
    let edges: Vec<Edge> = edges.into_iter().collect();
    let n = edges.iter().map(|edge| edge.0.max(edge.1)).max().unwrap() + 1;
    Graph::from_edges(n, edges).unwrap()
}

/// A path of new vertices from `first` on, which hangs from `root`.
fn tail(root: usize, first: usize, weights: impl IntoIterator<Item = f64>) -> Vec<Edge> {
    (first..).zip(weights).map(|(v, w)| (if v == first { root } else { v - 1 }, v, w)).collect()
}

fn both_solvers(graph: &Graph, k: usize) -> [Eigenpairs; 2] {
    let laplacian = Laplacian::normalized(graph).unwrap();
    [SolverChoice::Sparse, SolverChoice::Dense].map(|solver| {
        let settings = EigenSettings { solver, ..EigenSettings::for_clustering() };
        lowest_eigenpairs(&laplacian, k, &settings, 0).unwrap()
    })
}

/// Compares the rows of a tail with the recurrence of the random walk's eigenvector, which starts at
/// the free end and so owes nothing to the solver but the eigenvalue and the root's row.
fn assert_tail(graph: &Graph, pairs: &Eigenpairs, tail: &[Edge]) {
    assert!(pairs.converged(), "{:?} {:?}", pairs.solver, pairs.stop);
    for (column, value) in pairs.values.iter().enumerate() {
        let walk = |v: usize| pairs.vectors.row(v)[column] / graph.degrees()[v].sqrt();
        let (mut exact, mut flow) = (vec![1.0], 0.0);
        for &(_, v, w) in tail.iter().rev() {
            let here = exact[exact.len() - 1];
            flow += value * graph.degrees()[v] * here;
            exact.push(here - flow / w);
        }
        let scale = walk(tail[0].0) / exact[tail.len()];
        for (&(_, v, _), exact) in tail.iter().rev().zip(exact) {
            let allowed = 1e-6 * ((scale * exact).abs() + graph.volume().sqrt().recip());
            assert!((walk(v) - scale * exact).abs() < allowed, "{:?} {v} {column}", pairs.solver);
        }
    }
}

#[test]
fn faint_leaves_follow_their_parents_when_the_eigenvalues_are_near_one() {
    let weight = |u: usize, v: usize| if u / 25 == v / 25 { 1.0 } else { 0.88 };
    let body = (0..75).flat_map(|u| (0..u).map(move |v| (u, v, weight(u, v))));
    let leaves: Vec<Edge> = (0..25).map(|i| (3 * i, 75 + i, 1e-13)).collect();
    let graph = graph_of(body.chain(leaves.clone()));
    for pairs in both_solvers(&graph, 3) {
        assert!(pairs.values[2] > 0.95);
        leaves.iter().for_each(|&leaf| assert_tail(&graph, &pairs, &[leaf]));
    }
}

#[test]
fn long_and_fading_tails_have_their_rows() {
    let model = BlockModel { cross_weight: 1e-7, ..BlockModel::planted(vec![40; 3], 0.4, 0.05) };
    let body = model.draw(1).unwrap().graph;
    let tails = [
        tail(0, 120, [1e-30; 300]),
        tail(50, 420, (1..=40).map(|i| 1e-7_f64.powi(i))),
        tail(100, 460, [1e-60]),
    ];
    let graph = graph_of(body.edges().chain(tails.concat()));
    for pairs in both_solvers(&graph, 3) {
        tails.iter().for_each(|tail| assert_tail(&graph, &pairs, tail));
    }
}

#[test]
fn random_faint_tails_have_their_rows() {
    for seed in 0..40 {
        let mut rng = graph::random::stream(seed, "tails");
        let cross_weight = 10f64.powf(rng.random_range(-8.0..-4.0));
        let model = BlockModel { cross_weight, ..BlockModel::planted(vec![20; 3], 0.7, 0.1) };
        let (body, mut first) = (model.draw(seed).unwrap().graph, 60);
        let tails = [0, 20, 40, 41].map(|root| {
            let (length, mut w) = (rng.random_range(1..30), 10f64.powi(-rng.random_range(5..60)));
            let fading = rng.random_range(0.0..4.0);
            first += length;
            let weights = (0..length).map(|_| {
                w *= 10f64.powf(-fading * rng.random::<f64>());
                w
            });
            tail(root, first - length, weights)
        });
        let graph = graph_of(body.edges().chain(tails.concat()));
        for pairs in both_solvers(&graph, 3) {
            tails.iter().for_each(|tail| assert_tail(&graph, &pairs, tail));
        }
    }
}

#[test]
fn a_faint_expander_has_the_rows_that_it_has_when_it_is_merely_light() {
    // In the walk's basis the rows tend to a limit as the weights fall. At 1e-7 a dense solve of the
    // whole matrix is within about 1e-6 of it, and has the digits to show that.
    let body = BlockModel::planted(vec![40; 2], 0.5, 0.01).draw(0).unwrap().graph;
    let patch = BlockModel::planted(vec![100], 0.06, 0.0).draw(1).unwrap().graph;
    let with_patch = |w: f64| {
        let inside = patch.edges().map(|(u, v, _)| (80 + u, 80 + v, w));
        graph_of(body.edges().chain(inside).chain((0..100).map(|v| (v * 4 / 5, 80 + v, w))))
    };
    let light = with_patch(1e-7);
    let eigen =
        crate::dense_laplacian(&light, light.degrees()).self_adjoint_eigen(faer::Side::Lower);
    let eigen = eigen.unwrap();
    let exact = |v: usize| eigen.U()[(v, 1)] / light.degrees()[v].sqrt();
    let faint = with_patch(1e-80);
    for pairs in both_solvers(&faint, 2) {
        let walk = |v: usize| pairs.vectors.row(v)[1] / faint.degrees()[v].sqrt();
        assert!(pairs.converged());
        assert!((80..180).all(|v| (walk(v) / walk(0) - exact(v) / exact(0)).abs() < 1e-5));
    }
}

#[test]
fn a_faint_pair_near_resonance_is_right_or_reported() {
    let model = BlockModel { cross_weight: 1e-20, ..BlockModel::planted(vec![30; 2], 0.5, 0.05) };
    let (body, mut outcomes) = (model.draw(0).unwrap().graph, Vec::new());
    // The pair's own eigenvalue is λ₃, at half of `thread`.
    for thread in (0..28).map(|i| 1e-15 * 2f64.powi(i)) {
        let graph = graph_of(body.edges().chain(tail(0, 60, [1e-40 * thread, 1e-40])));
        for pairs in both_solvers(&graph, 2) {
            let slope = |v: usize| pairs.vectors.row(v)[1] / pairs.vectors.row(v)[0];
            let is_right = (slope(61) / slope(0) - 1.0).abs() < 0.1;
            assert!(is_right || pairs.degenerate() || !pairs.converged(), "{thread}");
            assert!(thread < 1e-12 || (is_right && pairs.converged()), "{thread}");
            outcomes.push(pairs.stop);
        }
    }
    assert!(outcomes.contains(&Stop::FaintRows));
}

#[test]
fn the_ratio_of_two_degrees_may_be_below_the_range_of_numbers() {
    let body = BlockModel::planted(vec![30; 2], 0.5, 0.05).draw(0).unwrap().graph;
    let leaf = [(0, 60, 1e-250)];
    let graph = graph_of(body.edges().map(|(u, v, _)| (u, v, 1e100)).chain(leaf));
    both_solvers(&graph, 2).iter().for_each(|pairs| assert_tail(&graph, pairs, &leaf));
}

#[test]
fn a_tiny_eigenvalue_below_many_equal_ones_is_found() {
    // Cliques hang from a heavy vertex pair by threads, one of which is thinner. Each has the
    // eigenvalue thread / volume, to a relative 1e-5.
    for (cliques, thread) in [(60, 1e-10), (200, 3e-10), (1000, 1e-10)] {
        let hang = |i: usize| {
            let first = 2 + 5 * i;
            let inside = (first..first + 5).flat_map(move |u| (first..u).map(move |v| (u, v, 1.0)));
            inside.chain([(0, first, if i == 7 { thread / 2.0 } else { thread })])
        };
        let graph = graph_of((0..cliques).flat_map(hang).chain([(0, 1, 1e7)]));
        let laplacian = Laplacian::normalized(&graph).unwrap();
        for seed in 0..4 {
            let pairs =
                lowest_eigenpairs(&laplacian, 2, &EigenSettings::for_theory(), seed).unwrap();
            assert!(pairs.converged());
            assert!((pairs.values[1] - thread / 40.0).abs() < 1e-14, "{:?}", pairs.values);
        }
    }
}

#[test]
fn eigenvalues_below_rounding_are_positive_and_degenerate_in_any_order() {
    for seed in 0..60 {
        let mut name: Vec<usize> = (0..75).collect();
        name.shuffle(&mut graph::random::stream(seed, "order"));
        let stars = (0..75).filter(|v| v % 25 > 0).map(|v| (v / 25 * 25, v, 1.0));
        let edges = stars.chain([(1, 26, 1e-19), (27, 51, 1e-35)]);
        let graph = graph_of(edges.map(|(u, v, w)| (name[u], name[v], w)));
        for pairs in both_solvers(&graph, 2) {
            let next = next_eigenvalue(&Laplacian::normalized(&graph).unwrap(), &pairs, 0).unwrap();
            assert!(pairs.converged() && next.converged && pairs.degenerate());
            assert!(0.0 < pairs.values[1] && pairs.values[1] <= pairs.residual);
            assert!(0.0 < next.value && next.value <= next.error && next.low == 0.0);
        }
    }
}
