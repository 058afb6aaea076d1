//! Shapes on which a polynomial filter alone takes thousands of products.

use crate::{dense_laplacian, unit_graph};
use graph::Graph;
use graph::models::BlockModel;
use rand::RngExt;
use spectral::*;
use std::f64::consts::PI;

/// Solves for three pairs and the next value, by this solver and within this many products.
fn solve(laplacian: &Laplacian, solver: Solver, products: usize) -> (Eigenpairs, Estimate) {
    let pairs = lowest_eigenpairs(laplacian, 3, &EigenSettings::for_theory(), 0).unwrap();
    let next = next_eigenvalue(laplacian, &pairs, 0).unwrap();
    let case = format!("{:?} {} {next:?}", pairs.solver, pairs.products);
    assert!(pairs.converged() && next.converged && next.proof == Proof::Inertia, "{case}");
    assert!(pairs.solver == solver && pairs.products <= products, "{case}");
    (pairs, next)
}

#[test]
fn a_shallow_tree_is_factorised() {
    let mut rng = graph::random::stream(0, "tree");
    let tree = unit_graph(20_000, (1..20_000).map(|v| (rng.random_range(0..v), v)));
    let (_, next) = solve(&Laplacian::normalized(&tree).unwrap(), Solver::ShiftInvert, 80);
    assert!(next.low > 0.999 * next.value);
}

#[test]
fn the_shift_moves_up_to_the_eigenvalues_of_a_wheel() {
    let rim = 20_000;
    let wheel = unit_graph(rim + 1, (0..rim).flat_map(|v| [(v, (v + 1) % rim), (v, rim)]));
    let (pairs, next) = solve(&Laplacian::normalized(&wheel).unwrap(), Solver::ShiftInvert, 120);
    let exact = |wave: f64| 1.0 - 2.0 / 3.0 * (2.0 * PI * wave / rim as f64).cos();
    assert!(pairs.values[1..].iter().all(|value| (value - exact(1.0)).abs() <= pairs.residual));
    assert!((next.value - exact(2.0)).abs() <= next.error && next.error < 1e-8);
    assert!(0.98 * exact(2.0) < next.low && next.low <= exact(2.0));
}

#[test]
fn an_expander_with_a_tail_is_preconditioned() {
    let body = BlockModel::planted(vec![1200], 0.015, 0.0).draw(0).unwrap().graph;
    let graph = Graph::from_edges(1600, body.edges().chain((1200..1600).map(|v| (v - 1, v, 1.0))));
    let graph = graph.unwrap();
    for laplacian in [Laplacian::normalized(&graph), Laplacian::combinatorial(&graph)] {
        let laplacian = laplacian.unwrap();
        let (pairs, next) = solve(&laplacian, Solver::Preconditioned, 200);
        let mass = match laplacian.scale() {
            1.0 => graph.degrees().to_vec(),
            scale => vec![scale; 1600],
        };
        let truth = dense_laplacian(&graph, &mass).self_adjoint_eigenvalues(faer::Side::Lower);
        let truth = truth.unwrap();
        let values = pairs.values.iter().chain([&next.value]);
        assert!(values.zip(&truth).all(|(value, exact)| (value - exact).abs() < 1e-13));
        assert!(0.05 * truth[3] < next.low && next.low <= truth[3], "{next:?}");
    }
}
