use crate::seeded;
use graph::scores::{adjusted_rand_index, misclassified_volume, normalized_mutual_information};
use graph::{Graph, Partition};
use proptest::prelude::*;

fn scores(a: &[u32], b: &[u32]) -> (f64, f64) {
    let (a, b) = (Partition::new(a.to_vec()), Partition::new(b.to_vec()));
    (adjusted_rand_index(&a, &b), normalized_mutual_information(&a, &b))
}

#[test]
fn closed_forms() {
    assert_eq!(scores(&[0, 0, 1, 2], &[5, 5, 3, 1]), (1.0, 1.0));
    assert_eq!(scores(&[0, 0, 0], &[0, 0, 0]), (1.0, 1.0));
    assert_eq!(scores(&[0, 1, 2], &[2, 0, 1]), (1.0, 1.0));
    assert_eq!(scores(&[], &[]), (1.0, 1.0));
    assert_eq!(scores(&[0, 0, 0], &[0, 1, 2]), (0.0, 0.0));
    assert_eq!(scores(&[0, 0, 1, 1], &[0, 1, 0, 1]), (-0.5, 0.0));
    // I = ln 2, and the entropies are ln 2 and 1.5 ln 2.
    let (ari, nmi) = scores(&[0, 0, 1, 1], &[0, 0, 1, 2]);
    assert!((ari - 4.0 / 7.0).abs() < 1e-15 && (nmi - 0.8).abs() < 1e-15);
}

#[test]
fn very_many_clusters_need_no_dense_table() {
    let n = 100_000;
    let cycle = Graph::from_edges(n, (0..n).map(|v| (v, (v + 1) % n, 1.0))).unwrap();
    let pairs = |shift| Partition::new((0..n).map(|v| ((v + shift) % n / 2) as u32).collect());
    assert_eq!(misclassified_volume(&cycle, &pairs(0), &pairs(1)), 0.5);
    assert!((adjusted_rand_index(&pairs(0), &pairs(1)) + 1.0 / (n - 2) as f64).abs() < 1e-15);
}

/// The most weight that rows can take from columns of their own, by trying everything.
fn best_matching(rows: &[[f64; 6]], taken: u32) -> f64 {
    let Some((row, rest)) = rows.split_first() else { return 0.0 };
    let free = (0..6).filter(|column| taken >> column & 1 == 0);
    free.map(|column| row[column] + best_matching(rest, taken | 1 << column)).fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn scores_match_enumeration(vertices in prop::collection::vec((0..6u32, 0..6u32, 0.01..5.0), 8..40)) {
        let n = vertices.len();
        let graph = Graph::from_edges(n, (1..n).map(|v| (v - 1, v, vertices[v].2))).unwrap();
        let (a, b): (Vec<_>, Vec<_>) = vertices.iter().map(|v| (v.0, v.1)).unzip();
        let mut table = [[0.0; 6]; 6];
        (0..n).for_each(|v| table[a[v] as usize][b[v] as usize] += graph.degrees()[v]);
        let found = misclassified_volume(&graph, &Partition::new(a.clone()), &Partition::new(b.clone()));
        prop_assert!((found - (1.0 - best_matching(&table, 0) / graph.volume())).abs() < 1e-12);

        let share = |test: &dyn Fn(usize, usize) -> bool| {
            let pairs = (0..n).flat_map(|u| (0..u).map(move |v| (u, v)));
            pairs.filter(|&(u, v)| test(u, v)).count() as f64 / (n * (n - 1) / 2) as f64
        };
        let (in_a, in_b) = (share(&|u, v| a[u] == a[v]), share(&|u, v| b[u] == b[v]));
        let both = share(&|u, v| a[u] == a[v] && b[u] == b[v]);
        let entropy = |same: &dyn Fn(usize, usize) -> bool| -> f64 {
            (0..n).map(|u| -((0..n).filter(|&v| same(u, v)).count() as f64 / n as f64).ln()).sum()
        };
        let apart = entropy(&|u, v| a[u] == a[v]) + entropy(&|u, v| b[u] == b[v]);
        let joint = entropy(&|u, v| a[u] == a[v] && b[u] == b[v]);
        let (ari, nmi) = scores(&a, &b);
        prop_assert!((ari - (both - in_a * in_b) / ((in_a + in_b) / 2.0 - in_a * in_b)).abs() < 1e-12);
        prop_assert!((nmi - 2.0 * (apart - joint) / apart).abs() < 1e-12);
    }
}
