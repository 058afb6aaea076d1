//! Regularisation, and the default that chooses it.

use crate::{blocks, gaussian, problem, run, with_setting};
use algorithms::{Chosen, Method, Setting};
use faer::Mat;
use graph::models::BlockModel;
use graph::scores::adjusted_rand_index;
use graph::similarity::nearest_neighbours;
use graph::{Graph, Partition, Points};
use spectral::dense::{symmetric_eigen, view};

fn by_default(graph: &Graph, k: usize) -> Chosen {
    problem(graph, k).cluster_by_default(&"ellipsoid".parse().unwrap(), 0).unwrap()
}

/// Two clear blocks, and a path of ten vertices that hangs from one.
fn dangling_path(seed: u64) -> (Graph, Partition) {
    let planted = BlockModel::planted(vec![200; 2], 0.1, 0.01).draw(seed).unwrap();
    let path = (400..410).map(|v| (v - 1, v, 1.0));
    let truth = (0..410).map(|v| planted.partition.labels()[v.min(399)]).collect();
    (Graph::from_edges(410, planted.graph.edges().chain(path)).unwrap(), Partition::new(truth))
}

/// Round clusters of these sizes, around these centres.
fn blobs(parts: &[(usize, [f64; 2], f64)], seed: u64) -> (Graph, Partition) {
    let labels: Vec<u32> = parts.iter().zip(0..).flat_map(|(part, i)| vec![i; part.0]).collect();
    let noise = gaussian(labels.len(), 2, seed);
    let points = Points::from_fn(labels.len(), 2, |v, j| {
        let (_, centre, spread) = parts[labels[v] as usize];
        centre[j] + spread * noise.row(v)[j]
    });
    (nearest_neighbours(&points, 10).unwrap(), Partition::new(labels))
}

#[test]
fn the_regularised_embedding_is_that_of_the_dense_matrix() {
    let graph = blocks(&[60, 90, 120], 0.5, 0).graph;
    for tau in [0.003, 1.0, 30.0] {
        let mass = |v: usize| graph.degrees()[v] + tau * graph.volume() / 270.0;
        let mut matrix = Mat::zeros(270, 270);
        graph.edges().for_each(|(u, v, w)| matrix[(v, u)] = -w / (mass(u) * mass(v)).sqrt());
        let (_, exact) = symmetric_eigen(matrix.as_ref()).unwrap();
        let method = with_setting("ellipsoid", "regularization", tau);
        let found = problem(&graph, 3).cluster(&method, 0).unwrap();
        let (exact, vectors) = (exact.subcols(0, 3), view(&found.embedding));
        let error = (vectors * (vectors.transpose() * exact) - exact).norm_l2();
        assert!(found.converged && error < 1e-3, "{tau} {error}");
    }
}

#[test]
fn a_dangling_path_does_not_take_a_cluster() {
    for seed in 0..5 {
        let (graph, truth) = dangling_path(seed);
        let problem = problem(&graph, 2);
        assert!(adjusted_rand_index(&run(&problem, "ellipsoid", 0).partition, &truth) < 0.1);
        let Chosen { method, clustering, tried } = by_default(&graph, 2);
        assert!(clustering.converged && adjusted_rand_index(&clustering.partition, &truth) > 0.9);
        assert!(method.regularization() > 0.0 && tried[0].slivers == 1);
        assert_eq!(problem.cluster(&method, 0).unwrap().partition, clustering.partition);
    }
}

#[test]
fn two_outliers_do_not_take_a_cluster() {
    let parts =
        [(60, [0.0, 0.0], 1.0), (60, [3.5, 0.0], 1.0), (60, [1.7, 3.0], 1.0), (2, [30.0; 2], 0.1)];
    for seed in 0..10 {
        let (graph, truth) = blobs(&parts, seed);
        let agreement = adjusted_rand_index(&by_default(&graph, 3).clustering.partition, &truth);
        assert!(agreement > 0.85, "{seed} {agreement}");
    }
}

#[test]
fn small_clusters_that_are_well_separated_survive() {
    for seed in 0..5 {
        let planted = BlockModel::planted(vec![12, 300], 0.6, 0.003).draw(seed).unwrap();
        let points = blobs(&[(1500, [0.0; 2], 1.0), (8, [20.0; 2], 0.5)], seed);
        for (graph, truth) in [(planted.graph, planted.partition), points] {
            let chosen = by_default(&graph, 2);
            assert!(chosen.tried.len() > 1 && chosen.clustering.partition.same_clusters(&truth));
            assert_eq!(chosen.method.regularization(), 0.0);
        }
    }
}

#[test]
fn nothing_else_is_tried_without_a_sliver_or_against_a_setting() {
    let pairs = Graph::from_edges(4, [(0, 1, 2.0), (1, 2, 1.0), (2, 3, 2.0)]).unwrap();
    let tried = by_default(&pairs, 2).tried;
    assert!(tried.len() == 1 && (tried[0].modularity - 0.3).abs() < 1e-15);

    let graph = dangling_path(0).0;
    for method in [with_setting("ellipsoid", "regularization", 0.0), "ratio-cut".parse().unwrap()] {
        assert_eq!(problem(&graph, 2).cluster_by_default(&method, 0).unwrap().tried.len(), 1);
    }
}

#[test]
fn refinement_starts_from_the_chosen_clusters() {
    let (graph, mut method) = (dangling_path(0).0, "ellipsoid".parse::<Method>().unwrap());
    method.set("refine", Setting::Flag(true)).unwrap();
    let refined = problem(&graph, 2).cluster_by_default(&method, 0).unwrap().clustering;
    assert_eq!(refined.unrefined, Some(by_default(&graph, 2).clustering.partition));
}

#[test]
fn a_regularised_method_says_whether_its_vectors_are_unique() {
    // A cycle's second and third eigenvalues are equal, and the fourth is larger.
    let cycle = Graph::from_edges(60, (0..60).map(|v| (v, (v + 1) % 60, 1.0))).unwrap();
    let method = with_setting("ellipsoid", "regularization", 0.1);
    let flags = [2, 3].map(|k| problem(&cycle, k).cluster(&method, 0).unwrap().degenerate);
    assert_eq!(flags, [Some(true), Some(false)]);
}
