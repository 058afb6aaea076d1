//! The embeddings that stand in for eigenvectors must be right, or say that they are not.

use crate::{problem, run, with_setting};
use graph::models::{BlockModel, Cloud, CloudShape};
use graph::scores::adjusted_rand_index;
use graph::similarity::nearest_neighbours;
use graph::{Graph, Partition, Points};

/// Each method, with the setting and the published value that fix its work.
const METHODS: [(&str, &str, f64); 4] = [
    ("sketch", "products", 20.0),
    ("power", "products", 80.0),
    ("compressive", "order", 50.0),
    ("compressive-sampled", "order", 50.0),
];

fn moons(seed: u64) -> (Graph, Partition) {
    let cloud = Cloud { shape: CloudShape::Moons, sizes: vec![250; 2], noise: 0.05, dimension: 2 };
    let (points, truth) = cloud.draw(seed).unwrap();
    (nearest_neighbours(&points, 10).unwrap(), truth)
}

#[test]
fn the_defaults_work_until_two_moons_are_apart() {
    for seed in 0..5 {
        let (graph, truth) = moons(seed);
        // A moon can break in two, and then the pieces are the clusters.
        let truth =
            if graph.components().cluster_count() > 2 { graph.components() } else { &truth };
        for (name, ..) in METHODS {
            let found = run(&problem(&graph, truth.cluster_count()), name, seed);
            assert!(found.converged && found.partition.same_clusters(truth), "{name} {seed}");
        }
    }
}

#[test]
fn fixed_work_has_converged_only_where_it_is_enough() {
    let planted = BlockModel::planted(vec![150; 3], 0.3, 0.005).draw(0).unwrap();
    for (name, setting, value) in METHODS {
        let method = with_setting(name, setting, value);
        assert!(!problem(&moons(0).0, 2).cluster(&method, 0).unwrap().converged, "{name}");
        let found = problem(&planted.graph, 3).cluster(&method, 0).unwrap();
        assert!(found.partition.same_clusters(&planted.partition), "{name}");
        assert!(found.converged, "{name}");
    }
}

#[test]
fn a_wide_gap_takes_no_more_than_the_first_walk() {
    let graph = BlockModel::planted(vec![150; 3], 0.3, 0.005).draw(0).unwrap().graph;
    let problem = problem(&graph, 3);
    let fixed = problem.cluster(&with_setting("sketch", "products", 20.0), 0).unwrap();
    assert_eq!(*run(&problem, "sketch", 0).embedding, *fixed.embedding);
}

#[test]
fn counted_eigenvalues_serve_many_clusters() {
    // 48 separate cycles of 40 vertices, whose next eigenvalue is 0.012.
    let edges = (0..1920).map(|v| (v, v / 40 * 40 + (v + 1) % 40, 1.0));
    let graph = Graph::from_edges(1920, edges).unwrap();
    let problem = problem(&graph, 48);
    for (name, setting, value) in &METHODS[1..3] {
        let found = run(&problem, name, 0);
        let agreement = adjusted_rand_index(&found.partition, graph.components());
        assert!(found.converged && agreement > 0.95, "{name} {agreement}");
        assert!(!problem.cluster(&with_setting(name, setting, *value), 0).unwrap().converged);
    }
}

#[test]
fn a_gap_beyond_the_budget_is_reported() {
    // Three cliques in a row, with λ₂ and λ₃ both near 1e-10.
    let pairs = (0..30).flat_map(|u| (u / 10 * 10..u).map(move |v| (u, v, 1.0)));
    let graph = Graph::from_edges(30, pairs.chain([(0, 10, 1e-8), (11, 20, 3e-8)])).unwrap();
    for name in ["power", "compressive"] {
        assert!(!run(&problem(&graph, 2), name, 0).converged, "{name}");
    }
}

#[test]
fn subset_narrows_a_kernel_that_is_too_wide_or_says_so() {
    // Two rows of points, five and a half steps apart.
    let points = Points::from_fn(200, 2, |i, j| [(i / 2) as f64, 5.5 * (i % 2) as f64][j]);
    let graph = nearest_neighbours(&points, 10).unwrap();
    let problem = problem(&graph, 2).with_points(&points, None);
    let found = run(&problem, "subset", 0);
    let truth = Partition::new((0..200).map(|i| i % 2).collect());
    assert!(found.converged && found.partition.same_clusters(&truth));
    assert!(!problem.cluster(&with_setting("subset", "rank", 20.0), 0).unwrap().converged);
}

#[test]
fn subset_finds_its_scale_when_the_clusters_take_turns() {
    // Two small rings around their centre, which every third row repeats.
    let points = Points::from_fn(1200, 2, |i, j| {
        let (radius, angle) = (1e-3 * (i % 3) as f64, i as f64);
        radius * [angle.cos(), angle.sin()][j]
    });
    let graph = nearest_neighbours(&points, 10).unwrap();
    let problem = problem(&graph, 3).with_points(&points, None);
    let found = problem.cluster(&with_setting("subset", "rank", 100.0), 0).unwrap();
    let truth = Partition::new((0..1200).map(|i| i % 3).collect());
    assert!(found.converged && found.partition.same_clusters(&truth));
}
