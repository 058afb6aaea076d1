use crate::{cases, gaussian};
use algorithms::{Error, KMeansSettings, kmeans};
use graph::{Partition, Points};
use proptest::prelude::*;

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

#[test]
fn separate_blobs_are_found_at_any_offset_and_scale() {
    let noise = gaussian(3000, 20, 0);
    let truth = Partition::new((0..3000).map(|i| i % 20).collect());
    for (offset, scale) in [(0.0, 1.0), (1e10, 1.0), (0.0, 1e-100), (0.0, 1e100)] {
        let place =
            |i: usize, j: usize| offset + scale * (f64::from(i % 20 == j) + 0.2 * noise.row(i)[j]);
        let found =
            kmeans(&Points::from_fn(3000, 20, place), 20, &KMeansSettings::default(), 1).unwrap();
        assert!(found.converged && found.partition.same_clusters(&truth));
    }
}

#[test]
fn a_far_outlier_does_not_blur_the_rest() {
    let points = Points::new(1, vec![0.0, 0.1, 1.0, 1.1, 1e14]);
    let found = kmeans(&points, 3, &KMeansSettings::default(), 0).unwrap();
    assert!(found.partition.same_clusters(&Partition::new(vec![0, 0, 1, 1, 2])));
    assert!((found.objective - 0.01).abs() < 1e-12);
}

#[test]
fn a_spent_budget_is_reported_and_restarts_help() {
    let points = gaussian(2000, 2, 1);
    let with = |restarts, iterations| {
        kmeans(&points, 30, &KMeansSettings { restarts, iterations }, 0).unwrap()
    };
    let (short, single, restarted) = (with(1, 1), with(1, 300), with(10, 300));
    assert!(!short.converged && single.converged);
    assert!(restarted.objective < single.objective && single.objective < short.objective);
}

#[test]
fn bad_input_is_refused() {
    let refusal = |values: &[f64], k| {
        kmeans(&Points::new(1, values.to_vec()), k, &KMeansSettings::default(), 0).unwrap_err()
    };
    assert_eq!(refusal(&[1.0, 2.0], 0), Error::ClusterCount { k: 0, most: 2 });
    assert_eq!(refusal(&[1.0, 2.0], 3), Error::ClusterCount { k: 3, most: 2 });
    assert_eq!(refusal(&[1.0, f64::NAN, 2.0], 2), Error::NotFinite);
    assert_eq!(refusal(&[1.0, f64::INFINITY, 2.0], 2), Error::NotFinite);
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn the_result_is_a_fixed_point_of_plain_lloyd(n in 40..5000_usize, dimension in 1..12_usize, k in 1..25_usize, seed: u64) {
        let points = gaussian(n, dimension, seed);
        let found = kmeans(&points, k, &KMeansSettings { restarts: 1, iterations: 10_000 }, seed).unwrap();
        prop_assert!(found.converged);
        let (mut own, mut nearest) = (0.0, 0.0);
        let mut offsets = Points::zeros(k, dimension);
        for (point, &label) in points.rows().zip(found.partition.labels()) {
            let centre = found.centres.row(label as usize);
            own += distance(point, centre);
            nearest += found.centres.rows().map(|other| distance(point, other)).fold(f64::INFINITY, f64::min);
            (0..dimension).for_each(|j| offsets.row_mut(label as usize)[j] += point[j] - centre[j]);
        }
        prop_assert!(offsets.values().iter().all(|offset| offset.abs() < 1e-9));
        prop_assert!((found.objective / own - 1.0).abs() < 1e-12);
        prop_assert!(own <= nearest * (1.0 + 1e-5));
    }

    #[test]
    fn few_distinct_points_still_give_k_clusters(n in 1..50_usize, distinct in 1..4_usize, seed: u64) {
        let sites = gaussian(distinct, 2, seed);
        let points = Points::from_fn(n, 2, |i, j| sites.row(i % distinct)[j]);
        for k in 1..=n {
            let found = kmeans(&points, k, &KMeansSettings::default(), seed).unwrap();
            prop_assert!(found.converged && found.partition.cluster_count() == k);
            prop_assert!(k < distinct || found.objective < 1e-20);
        }
    }
}
