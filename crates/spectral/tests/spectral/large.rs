//! Graphs that are large enough to be split among threads and ordered by clusters.

use crate::{cycle, unit_graph};
use graph::models::BlockModel;
use graph::{Graph, Points};
use rand::RngExt;
use spectral::*;
use std::f64::consts::PI;

/// Degrees from 1 to about `4√n`, and weights up to 1 + `spread`.
fn with_hubs(n: usize, spread: f64) -> Graph {
    let mut rng = graph::random::stream(0, "hubs");
    let mut pairs = std::collections::BTreeSet::new();
    for v in 1..n {
        for _ in 0..rng.random_range(1..5) {
            pairs.insert(((v as f64 * rng.random::<f64>().powi(2)) as usize, v));
        }
    }
    let edges = pairs.into_iter().map(|(u, v)| (u, v, 1.0 + spread * rng.random::<f64>()));
    Graph::from_edges(n, edges).unwrap()
}

fn torus(rows: usize, columns: usize) -> Graph {
    let neighbours = |v: usize| {
        let (row, column) = (v / columns, v % columns);
        [(v, row * columns + (column + 1) % columns), (v, (row + 1) % rows * columns + column)]
    };
    unit_graph(rows * columns, (0..rows * columns).flat_map(neighbours))
}

#[test]
fn a_product_equals_the_sum_over_the_edges() {
    for (n, spread, width) in [(3001, 0.0, 13), (4096, 9.0, 2), (70_003, 0.0, 9), (70_000, 9.0, 3)]
    {
        let graph = with_hubs(n, spread);
        let mass: Vec<f64> = graph.degrees().iter().map(|degree| degree + spread).collect();
        let block = Projection::Gaussian.matrix(n, width, 0);
        let mut expected = Points::zeros(n, width);
        for (u, v, weight) in graph.edges() {
            for (i, j) in [(u, v), (v, u)] {
                for column in 0..width {
                    let [own, other] = [i, j].map(|it| block.row(it)[column] / mass[it].sqrt());
                    expected.row_mut(i)[column] += weight * (own - other) / mass[i].sqrt();
                }
            }
        }
        let found = Laplacian::with_mass(&graph, &mass).unwrap().multiply(&block);
        let mut pairs = found.values().iter().zip(expected.values());
        assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-12), "{n}");
    }
}

#[test]
fn the_same_bytes_at_any_thread_count() {
    let blocks = |size: usize| {
        let degree = 1.0 / size as f64;
        BlockModel::planted(vec![size; 3], 18.0 * degree, 1.5 * degree).draw(7).unwrap().graph
    };
    let cases = [
        (blocks(3000), 3),
        (blocks(23_000), 3),
        (with_hubs(2500, 0.0), 10),
        (with_hubs(2500, 9.0), 20),
        (cycle(9000), 3),
        (torus(150, 70), 12),
    ];
    for (graph, k) in cases {
        let [one, two, eight] = [1, 2, 8].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                let laplacian = Laplacian::normalized(&graph).unwrap();
                let pairs =
                    lowest_eigenpairs(&laplacian, k, &EigenSettings::for_theory(), 1).unwrap();
                let next = next_eigenvalue(&laplacian, &pairs, 1).unwrap();
                (pairs.values, pairs.vectors, next)
            })
        });
        assert!(one == two && one == eight, "{}", graph.vertex_count());
    }
}

#[test]
fn values_alone_have_ten_digits_and_every_repeat() {
    for (rows, columns) in [(40, 57), (60, 60), (200, 50)] {
        let wave = |i: usize, size: usize| (PI * i as f64 / size as f64).sin().powi(2);
        let value = |v: usize| wave(v / columns, rows) + wave(v % columns, columns);
        let mut truth: Vec<f64> = (0..rows * columns).map(value).collect();
        truth.sort_by(f64::total_cmp);
        let graph = torus(rows, columns);
        let laplacian = Laplacian::normalized(&graph).unwrap();
        for k in [2, 3, 5, 9, 20] {
            let pairs = lowest_eigenpairs(&laplacian, k, &EigenSettings::for_values(), 0).unwrap();
            let next = next_eigenvalue(&laplacian, &pairs, 0).unwrap();
            assert!(pairs.converged() && next.converged);
            for (found, exact) in pairs.values.iter().chain([&next.value]).zip(&truth) {
                assert!((found - exact).abs() <= 1e-10 * exact, "{rows} {k}: {found} {exact}");
            }
            assert!((next.value - truth[k]).abs() <= next.error);
            assert_eq!(pairs.degenerate(), truth[k] - truth[k - 1] < 1e-14, "{rows} {k}");
        }
    }
}

#[test]
fn values_alone_take_fewer_products_and_no_lanczos_steps() {
    let graph = with_hubs(600, 9.0);
    let dense = crate::dense_laplacian(&graph, graph.degrees());
    let truth = dense.self_adjoint_eigenvalues(faer::Side::Lower).unwrap();
    let laplacian = Laplacian::normalized(&graph).unwrap();
    let [alone, full] = [EigenSettings::for_values(), EigenSettings::for_theory()]
        .map(|settings| lowest_eigenpairs(&laplacian, 10, &settings, 0).unwrap());
    assert!(alone.solver == Solver::Chebyshev && alone.products < full.products);
    let next = next_eigenvalue(&laplacian, &alone, 0).unwrap();
    assert_eq!(next.low, 0.0, "only Lanczos steps would give a lower end");
    for (found, exact) in alone.values.iter().chain([&next.value]).zip(&truth).skip(1) {
        assert!((found - exact).abs() <= 1e-10 * exact, "{found} {exact}");
    }
    assert!((next.value - truth[10]).abs() <= next.error && next.error < 1e-9);
}

#[test]
fn the_edge_of_a_bulk_is_found_to_the_tolerance() {
    let graph = BlockModel::planted(vec![10_000; 3], 16e-4, 2e-4).draw(0).unwrap().graph;
    let laplacian = Laplacian::normalized(&graph).unwrap();
    // By the block iteration, which shares no steps with Lanczos's.
    let more = lowest_eigenpairs(&laplacian, 4, &EigenSettings::for_clustering(), 0).unwrap();
    assert!(more.converged());
    for tolerance in [1e-3, 1e-4, 1e-6] {
        let settings =
            EigenSettings { next_tolerance: Some(tolerance), ..EigenSettings::for_theory() };
        let pairs = lowest_eigenpairs(&laplacian, 3, &settings, 0).unwrap();
        for seed in 0..5 {
            let next = next_eigenvalue(&laplacian, &pairs, seed).unwrap();
            let error = (next.value - more.values[3]).abs();
            assert!(next.converged && next.low <= more.values[3] && error <= next.error);
            assert!(error <= tolerance * next.value, "{tolerance} {seed}: {error}");
        }
    }
}
