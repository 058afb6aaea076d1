use graph::{Cuts, Duplicates, EdgeList, Graph, GraphError, Partition, Tidied};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeMap;

fn list(edges: &[(u32, u32, f64)]) -> Vec<EdgeList> {
    let mut list = EdgeList::default();
    edges.iter().for_each(|&(u, v, w)| list.push(u, v, w));
    vec![list]
}

#[test]
fn repeats_follow_the_chosen_rule() {
    let edges = [(0, 1, 1.0), (1, 0, 3.0), (2, 2, 1.0), (1, 2, 0.0)];
    for (rule, weight) in [(Duplicates::Max, 3.0), (Duplicates::Sum, 4.0), (Duplicates::Mean, 2.0)]
    {
        let (graph, tidied) = Graph::assemble(3, list(&edges), rule).unwrap();
        assert_eq!(graph.edges().collect::<Vec<_>>(), [(0, 1, weight)]);
        assert_eq!(tidied, Tidied { self_loops: 1, repeats: 1, zero_weights: 1 });
    }
    let refused = Graph::assemble(3, list(&edges), Duplicates::MustAgree).unwrap_err();
    assert_eq!(refused, GraphError::WeightsDisagree { u: 0, v: 1, first: 1.0, second: 3.0 });
}

#[test]
fn a_large_list_with_repeats_gives_the_same_graph() {
    let n = 50_000;
    let edges =
        (0..n).flat_map(|u| [1, 7, 900].map(|step| (u, (u + step) % n, (step + u % 5) as f64)));
    let twice = edges.clone().filter(|edge| edge.0 % 3 == 0).map(|(u, v, w)| (v, u, w));
    let graph = Graph::from_edges(n, twice.chain(edges.clone())).unwrap();
    let mut expected: Vec<_> = edges.map(|(u, v, w)| (u.min(v), u.max(v), w)).collect();
    expected.sort_by_key(|edge| (edge.0, edge.1));
    assert!(graph.edges().eq(expected));
}

#[test]
fn bad_edges_are_refused() {
    for weight in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(
            Graph::from_edges(2, [(0, 1, weight)]),
            Err(GraphError::BadWeight { .. })
        ));
    }
    assert!(matches!(Graph::from_edges(2, [(0, 2, 1.0)]), Err(GraphError::NoSuchVertex { .. })));
    assert_eq!(Graph::from_edges(2, [(0, 1, 1e308)]), Err(GraphError::Overflow));
}

#[test]
fn a_tiny_cut_keeps_its_digits() {
    let graph = Graph::from_edges(4, [(0, 1, 1.0), (1, 2, 1e-18), (2, 3, 2.0)]).unwrap();
    let cuts = Cuts::new(&graph, &Partition::new(vec![7, 7, 9, 9]));
    assert_eq!((cuts.max_conductance(), cuts.cut(), cuts.ratio_cut()), (0.5e-18, 2e-18, 1e-18));
    assert!((cuts.normalized_cut() / 0.75e-18 - 1.0).abs() < 1e-15);
}

#[test]
fn partitions_compare_up_to_numbering() {
    let partition = Partition::new(vec![5, 9, 5, 2]);
    assert_eq!(partition.labels(), [1, 2, 1, 0]);
    assert!(partition.same_clusters(&Partition::new(vec![0, 1, 0, 2])));
    assert!(!partition.same_clusters(&Partition::new(vec![0, 0, 1, 2])));
    assert_eq!(partition.restricted(&[0, 1]).labels(), [0, 1]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn rows_of_any_length_are_sorted_and_merged(
        others in prop::collection::vec((1..400u32, (0..4).prop_map(f64::from)), 0..300),
    ) {
        let edges: Vec<_> = others.iter().map(|&(v, w)| (v, 0, w)).collect();
        let (star, _) = Graph::assemble(400, list(&edges), Duplicates::Sum).unwrap();
        let mut expected = BTreeMap::new();
        others.iter().for_each(|&(v, w)| *expected.entry(v as usize).or_insert(0.0) += w);
        expected.retain(|_, w| *w > 0.0);
        prop_assert!(star.neighbours(0).eq(expected.clone()));
        let reversed = star.permuted(&(0..400).rev().collect::<Vec<_>>());
        prop_assert!(reversed.neighbours(399).eq(expected.into_iter().rev().map(|(v, w)| (399 - v, w))));
    }

    #[test]
    fn assembly_and_components_match_plain_ones(
        edges in prop::collection::vec((0..30u32, 0..30u32, (1..4).prop_map(f64::from)), 0..60),
    ) {
        let (graph, _) = Graph::assemble(30, list(&edges), Duplicates::Sum).unwrap();
        let mut expected = BTreeMap::new();
        for &(u, v, w) in edges.iter().filter(|edge| edge.0 != edge.1) {
            *expected.entry((u.min(v) as usize, u.max(v) as usize)).or_insert(0.0) += w;
        }
        let expected: Vec<_> = expected.into_iter().map(|((u, v), w)| (u, v, w)).collect();
        prop_assert_eq!(graph.edges().collect::<Vec<_>>(), expected.clone());

        let order: Vec<usize> = (0..30).map(|v| v * 7 % 30).collect();
        let renamed = expected.iter().map(|&(u, v, w)| (u * 13 % 30, v * 13 % 30, w));
        prop_assert_eq!(graph.permuted(&order), Graph::from_edges(30, renamed).unwrap());

        let mut lowest: Vec<u32> = (0..30).collect();
        for &(u, v, _) in expected.iter().cycle().take(30 * expected.len()) {
            lowest[u] = lowest[u].min(lowest[v]);
            lowest[v] = lowest[u];
        }
        prop_assert_eq!(graph.components(), &Partition::new(lowest));
        let largest = graph.induced(&graph.largest_component());
        prop_assert_eq!(largest.components().cluster_count(), 1);
        prop_assert_eq!(Some(largest.vertex_count()), graph.components().sizes().into_iter().max());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// A symmetric matrix in row order, with up to two entries changed.
    #[test]
    fn sorted_arcs_give_what_they_give_in_any_order(
        edges in prop::collection::vec((0..6u32, 0..6u32, 1..3u8), 1..9),
        changes in prop::collection::vec((0..7u32, 0..6u32, 0..4u8), 0..3),
    ) {
        let mut arcs = BTreeMap::new();
        for (u, v, weight) in edges.into_iter().filter(|edge| edge.0 != edge.1) {
            arcs.extend([((u, v), weight), ((v, u), weight)]);
        }
        for (u, v, weight) in changes {
            if weight == 3 { arcs.remove(&(u, v)) } else { arcs.insert((u, v), weight) };
        }
        let sorted: Vec<_> = arcs.into_iter().map(|((u, v), weight)| (u, v, f64::from(weight))).collect();
        let reversed: Vec<_> = sorted.iter().copied().rev().collect();
        for rule in [Duplicates::MustAgree, Duplicates::Max, Duplicates::Sum] {
            let [first, second] = [&sorted, &reversed].map(|arcs| Graph::assemble(6, list(arcs), rule));
            prop_assert_eq!(first, second);
        }
    }
}
