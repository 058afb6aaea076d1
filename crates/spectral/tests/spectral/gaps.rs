//! What the gaps say: whether the vectors are unique, and how many clusters there are.

use crate::{cycle, hypercube, unit_graph};
use graph::models::BlockModel;
use graph::{Graph, Points};
use rand::RngExt;
use spectral::*;

fn suggestions(graph: &Graph) -> [Option<usize>; 3] {
    let laplacian = Laplacian::normalized(graph).unwrap();
    let pairs = lowest_eigenpairs(&laplacian, 41, &EigenSettings::for_clustering(), 0).unwrap();
    [13, 21, 41].map(|count| suggested_k(&pairs.values[..count], pairs.residual))
}

#[test]
fn block_models_suggest_their_blocks_however_many_eigenvalues_are_given() {
    for (k, p_out) in [(2, 0.01), (2, 0.12), (4, 0.08), (7, 0.001), (7, 0.05)] {
        let graph = BlockModel::planted(vec![70; k], 0.3, p_out).draw(0).unwrap().graph;
        assert_eq!(suggestions(&graph), [Some(k); 3], "{p_out}");
    }
}

#[test]
fn two_strips_of_points_suggest_two_whether_or_not_a_thread_joins_them() {
    let mut rng = graph::random::stream(0, "strips");
    let values = (0..400)
        .flat_map(|i| [rng.random::<f64>(), f64::from(i / 200) + 0.1 * rng.random::<f64>()]);
    let apart =
        graph::similarity::nearest_neighbours(&Points::new(2, values.collect()), 10).unwrap();
    let joined = Graph::from_edges(400, apart.edges().chain([(0, 399, 1e-3)])).unwrap();
    assert_eq!([suggestions(&apart), suggestions(&joined)], [[Some(2); 3]; 2]);
}

#[test]
fn shapes_without_clusters_suggest_nothing() {
    let random = BlockModel::planted(vec![300], 0.05, 0.0).draw(0).unwrap().graph;
    let path = unit_graph(300, (1..300).map(|v| (v - 1, v)));
    let star = unit_graph(300, (1..300).map(|v| (0, v)));
    for graph in [random, path, star] {
        assert_eq!(suggestions(&graph), [None; 3]);
    }
    assert_eq!(suggested_k(&[0.0, 0.0, 0.0], 0.0), None);
    assert_eq!(suggested_k(&[0.0, 1e-16, 1e-14], 1e-13), None);
    assert_eq!(suggested_k(&[], 0.0), None);
}

#[test]
fn a_repeated_last_eigenvalue_is_seen_without_solving_for_the_next() {
    let triangles = unit_graph(60, (0..60).map(|v| (v, v / 3 * 3 + (v + 1) % 3)));
    for (graph, unique) in
        [(cycle(400), vec![1, 3, 5, 7, 9, 11]), (hypercube(9), vec![1, 10]), (triangles, vec![])]
    {
        let laplacian = Laplacian::normalized(&graph).unwrap();
        for k in 1..=12 {
            let pairs =
                lowest_eigenpairs(&laplacian, k, &EigenSettings::for_clustering(), 0).unwrap();
            assert_eq!(pairs.degenerate(), !unique.contains(&k), "{} {k}", graph.vertex_count());
        }
    }
}
