use crate::{blocks, cases, small_graph, worst};
use algorithms::{Effort, refine};
use graph::{Graph, Partition};
use proptest::prelude::*;

#[test]
fn a_quick_pass_returns_stray_vertices() {
    let planted = blocks(&[100, 100, 100], 0.1, 1);
    let stray = |(v, label): (usize, &u32)| if v % 10 == 0 { (label + 1) % 3 } else { *label };
    let start = Partition::new(planted.partition.labels().iter().enumerate().map(stray).collect());
    assert_eq!(refine(&planted.graph, &start, Effort::Quick, 0), planted.partition);
}

#[test]
fn thorough_search_undoes_a_merged_pair_and_a_split_cluster() {
    for seed in 0..10 {
        let planted = blocks(&[60; 6], 0.3, seed);
        let spoil = |(v, &label): (usize, &u32)| match label {
            1 => 0,
            2 if v % 2 == 0 => 1,
            _ => label,
        };
        let start =
            Partition::new(planted.partition.labels().iter().enumerate().map(spoil).collect());
        let found = refine(&planted.graph, &start, Effort::Thorough, seed);
        assert!(worst(&planted.graph, &found) <= worst(&planted.graph, &planted.partition));
    }
}

#[test]
fn thorough_search_mostly_reaches_the_enumerated_optimum() {
    let reaches = |&seed: &u64| {
        let graph = small_graph(10, 10.0, seed);
        let split = |mask: u32| Partition::new((0..10).map(|v| mask >> v & 1).collect());
        let optimum = (1..512).map(|mask| worst(&graph, &split(mask))).fold(1.0, f64::min);
        worst(&graph, &refine(&graph, &split(1), Effort::Thorough, seed)) <= optimum * (1.0 + 1e-12)
    };
    let reached = (0..100).filter(reaches).count();
    assert!(reached >= 90, "{reached} of 100");
}

#[test]
fn isolated_vertices_do_no_harm() {
    let graph = Graph::from_edges(6, [(0, 1, 1.0), (1, 2, 0.1), (2, 3, 1.0)]).unwrap();
    let start = Partition::new(vec![0, 1, 1, 1, 2, 2]);
    let found = refine(&graph, &start, Effort::Thorough, 0);
    assert!(found.cluster_count() == 3 && worst(&graph, &found) < 0.05);
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn refinement_keeps_k_and_never_loses(
        labels in prop::collection::vec(0..6_u32, 2..30), exponent in 0..13, seed: u64,
    ) {
        let graph = small_graph(labels.len(), 10_f64.powi(exponent), seed);
        let start = Partition::new(labels);
        for effort in [Effort::Quick, Effort::Thorough] {
            let found = refine(&graph, &start, effort, seed);
            prop_assert_eq!(found.cluster_count(), start.cluster_count());
            prop_assert!(found == start || worst(&graph, &found) < worst(&graph, &start));
            prop_assert_eq!(found, refine(&graph, &start, effort, seed));
        }
    }
}
