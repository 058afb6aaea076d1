//! How near the lower end of `λₖ₊₁` comes. The fuzz test checks that it never goes past.

use crate::{cycle, dense_laplacian, hypercube};
use graph::Points;
use graph::models::BlockModel;
use spectral::*;

#[test]
fn each_size_has_its_proof_and_can_be_raised_to_any_point_below_the_value() {
    for (size, proof, width) in
        [(15, Proof::Dense, 1e-12), (40, Proof::Inertia, 1e-5), (150, Proof::Probable, 0.05)]
    {
        let graph = BlockModel::planted(vec![size; 3], 0.4, 0.03).draw(0).unwrap().graph;
        let dense = dense_laplacian(&graph, graph.degrees());
        let exact = dense.self_adjoint_eigenvalues(faer::Side::Lower).unwrap()[3];
        let laplacian = Laplacian::normalized(&graph).unwrap();
        let pairs = lowest_eigenpairs(&laplacian, 3, &EigenSettings::for_theory(), 0).unwrap();
        let next = next_eigenvalue(&laplacian, &pairs, 0).unwrap();
        assert!(next.proof == proof && exact * (1.0 - width) < next.low, "{next:?}");
        for distance in [1e-2, 1e-5, 1e-8, -1e-8] {
            let wanted = exact * (1.0 - distance);
            let low = next_eigenvalue_above(&laplacian, &pairs, next, wanted, 0).low;
            assert!((low > wanted) == (distance > 0.0) && low <= exact, "{size} {distance} {low}");
        }
    }
}

#[test]
fn a_few_steps_give_a_lower_end_although_the_ritz_value_is_far_too_high() {
    let graph = BlockModel::planted(vec![200; 2], 0.3, 0.2).draw(0).unwrap().graph;
    let dense = dense_laplacian(&graph, graph.degrees());
    let exact = dense.self_adjoint_eigenvalues(faer::Side::Lower).unwrap()[1];
    let laplacian = Laplacian::normalized(&graph).unwrap();
    for (seed, max_products) in (0..200).zip((4..24).cycle()) {
        let starved = EigenSettings { max_products, ..EigenSettings::for_theory() };
        let pairs = lowest_eigenpairs(&laplacian, 1, &starved, seed).unwrap();
        let next = next_eigenvalue(&laplacian, &pairs, seed).unwrap();
        assert!(next.low <= exact && (max_products < 20 || next.low > exact / 2.0), "{next:?}");
    }
}

#[test]
fn a_hidden_eigenvector_does_not_raise_the_lower_end() {
    // The first 9 eigenvalues of the cube are 0 and eight times 1/4. With one of those swapped for
    // the next, 1/2, the lower end must still see 1/4. A count on the cycle sees the true λ₄.
    let on_cycle = 1.0 - (4.0 * std::f64::consts::PI / 500.0).cos();
    for (graph, k, most) in [(hypercube(8), 9, 0.25), (cycle(500), 3, on_cycle)] {
        let laplacian = Laplacian::normalized(&graph).unwrap();
        let solve = |k| lowest_eigenpairs(&laplacian, k, &EigenSettings::for_theory(), 0).unwrap();
        let (mut pairs, more) = (solve(k), solve(k + 1));
        let column = |j: usize| j + usize::from(j > 0);
        pairs.vectors = Points::from_fn(laplacian.size(), k, |v, j| more.vectors.row(v)[column(j)]);
        pairs.values = (0..k).map(|j| more.values[column(j)]).collect();
        let next = next_eigenvalue(&laplacian, &pairs, 0).unwrap();
        let raised = next_eigenvalue_above(&laplacian, &pairs, next, most, 0);
        assert!(0.9 * most < raised.low && raised.low <= most, "{raised:?}");
    }
}

#[test]
fn a_setting_gives_the_remaining_digits_on_a_large_graph() {
    let graph = BlockModel::planted(vec![3000; 3], 6e-3, 5e-4).draw(7).unwrap().graph;
    let laplacian = Laplacian::normalized(&graph).unwrap();
    let [rough, usual, fine] = [Some(1e-4), None, Some(1e-12)].map(|next_tolerance| {
        let settings = EigenSettings { next_tolerance, ..EigenSettings::for_theory() };
        let pairs = lowest_eigenpairs(&laplacian, 3, &settings, 0).unwrap();
        next_eigenvalue(&laplacian, &pairs, 0).unwrap()
    });
    let exact =
        lowest_eigenpairs(&laplacian, 4, &EigenSettings::for_theory(), 1).unwrap().values[3];
    for (next, tolerance) in [(rough, 1e-4), (usual, 1e-6), (fine, 1e-12)] {
        let error = (next.value - exact).abs();
        assert!(next.converged && error <= next.error.min(tolerance * exact), "{next:?} {exact}");
    }
    assert!(fine.error < usual.error && usual.error < rough.error);
}
