use crate::{on_threads, seeded};
use graph::similarity::nearest_neighbours_with_progress;
use graph::similarity::{SimilarityError, default_sigma, gaussian, nearest_neighbours};
use graph::{Graph, Points, random};
use proptest::prelude::*;
use rand::RngExt;

fn squared(points: &Points, i: usize, j: usize) -> f64 {
    points.row(i).iter().zip(points.row(j)).map(|(x, y)| (x - y) * (x - y)).sum()
}

/// Few levels make ties and repeats. A far offset defeats single precision.
fn cloud(seed: u64, count: usize, dimension: usize, levels: u32, offset: f64) -> Points {
    let mut stream = random::stream(seed, "cloud");
    Points::from_fn(count, dimension, |row, _| {
        f64::from(stream.random_range(0..levels)) / f64::from(levels) + offset * (row % 2) as f64
    })
}

fn clouds() -> impl Strategy<Value = Points> {
    let dimensions = prop::sample::select(&[1, 2, 3, 7, 20, 130]);
    let levels = prop::sample::select(&[2, 10, 1 << 30]);
    let offsets = prop::sample::select(&[0.0, 1e3, 1e6, 1e9]);
    (any::<u64>(), 1..400usize, dimensions, levels, offsets).prop_map(
        |(seed, count, dimension, levels, offset)| cloud(seed, count, dimension, levels, offset),
    )
}

/// The graph by its definition, and the mean distance to the last neighbour.
fn brute_neighbours(points: &Points, k: usize) -> (Graph, f64) {
    let n = points.count();
    let earlier_copies = |i| (0..i).filter(move |&j| points.row(i) == points.row(j));
    let firsts: Vec<_> = (0..n).filter(|&i| earlier_copies(i).next().is_none()).collect();
    let (mut nearest, mut scale) = (Vec::new(), vec![0.0; n]);
    for &i in &firsts {
        let others = firsts.iter().filter(|&&j| j != i);
        let mut others: Vec<_> = others.map(|&j| (squared(points, i, j), j)).collect();
        others.sort_by(|a, b| a.partial_cmp(b).unwrap());
        others.truncate(k);
        scale[i] = others.last().map_or(0.0, |last| last.0.sqrt());
        nearest.extend(others.into_iter().map(|(distance, j)| (i, j, distance)));
    }
    let between = nearest.into_iter().map(|(i, j, distance)| {
        let mean = (scale[i] + scale[j]) / 2.0;
        (i, j, libm::exp(-4.0 * distance / (mean * mean)))
    });
    let repeats = (0..n).flat_map(|i| earlier_copies(i).take(k).map(move |j| (i, j, 1.0)));
    let graph = Graph::from_edges(n, between.chain(repeats)).unwrap();
    (graph, scale.iter().sum::<f64>() / firsts.len() as f64)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn neighbours_match_brute_force(points in clouds(), k in prop::sample::select(&[1, 3, 10, 70])) {
        prop_assert!(nearest_neighbours(&points, k).unwrap() == brute_neighbours(&points, k).0);
        let mean = brute_neighbours(&points, 10).1;
        let expected = if mean > 0.0 { mean } else { 1.0 };
        prop_assert!((default_sigma(&points) / expected - 1.0).abs() < 1e-12);
    }

    #[test]
    fn gaussian_matches_brute_force(
        points in clouds(),
        sigma in 0.02..4.0,
        tau in prop::sample::select(&[0.0, 1e-9, 0.3, 0.99]),
    ) {
        let n = points.count();
        let pairs = (0..n).flat_map(|i| (0..i).map(move |j| (i, j)));
        let edges = pairs.map(|(i, j)| (i, j, libm::exp(-squared(&points, i, j) / (sigma * sigma))));
        let expected = Graph::from_edges(n, edges.filter(|edge| edge.2 > tau)).unwrap();
        prop_assert!(gaussian(&points, sigma, tau).unwrap() == expected);
    }
}

/// Whole-numbered mixtures of `rank` patterns, so that distances tie, with `noise` levels added.
fn images(rank: usize, noise: u32, dimension: usize) -> Points {
    let (shares, patterns) = (cloud(4, 700, rank, 4, 0.0), cloud(5, dimension, rank, 2, 0.0));
    let noise = cloud(6, 700, dimension, noise, 0.0);
    Points::from_fn(700, dimension, |i, j| {
        let mixture: f64 = shares.row(i).iter().zip(patterns.row(j)).map(|(a, b)| a * b).sum();
        8.0 * mixture + noise.row(i)[j]
    })
}

#[test]
fn the_turn_to_principal_axes_changes_no_edge() {
    // One far point, coordinates on a tiny scale and a straight line leave the axes ill defined.
    let mut outlier = images(8, 4, 40);
    outlier.row_mut(350)[7] = 1e12;
    let mut faint = images(8, 4, 40);
    faint.rows_mut().for_each(|row| row[3..].iter_mut().for_each(|x| *x *= 1e-140));
    let line = Points::from_fn(700, 30, |i, j| (i * (j % 3)) as f64);
    for points in [images(5, 1, 300), images(12, 4, 300), images(30, 2, 17), outlier, faint, line] {
        let expected = brute_neighbours(&points, 10).0;
        for threads in [1, 3] {
            assert!(on_threads(threads, || nearest_neighbours(&points, 10)).unwrap() == expected);
        }
    }
}

#[test]
fn progress_rises_to_its_total() {
    for (count, dimension) in [(1, 1), (20_000, 2), (1000, 40)] {
        let calls = std::sync::Mutex::new(Vec::new());
        let record = |done, total| calls.lock().unwrap().push((done, total));
        let points = cloud(7, count, dimension, 1 << 30, 0.0);
        on_threads(3, || nearest_neighbours_with_progress(&points, 3, &record)).unwrap();
        let calls = calls.into_inner().unwrap();
        let (done, total) = calls[calls.len() - 1];
        assert!(done == total && calls.is_sorted_by(|a, b| a.0 < b.0 && a.1 == b.1));
        assert!((count / 100..=1000).contains(&calls.len()));
    }
}

#[test]
fn the_default_sigma_sees_groups_that_take_turns_in_space() {
    // 128 groups of 64 points on a line, with steps of 1 and 3 in turn.
    let points = Points::from_fn(8192, 1, |i, _| {
        let (group, place) = (i / 64, i % 64);
        (1000 * group + place * (1 + 2 * (group % 2))) as f64
    });
    // The tenth neighbour is 5 steps away, and up to 5 more at each end of a group.
    let mean = 2.0 * (5.0 + 30.0 / 64.0);
    assert!((default_sigma(&points) / mean - 1.0).abs() < 0.25);
}

#[test]
fn a_sample_is_fair_to_blocks_and_to_turns() {
    for count in [0, 1, 50] {
        assert_eq!(random::even_sample(count, 50, "test"), Vec::from_iter(0..count));
    }
    for count in [3001, 9000, 100_000] {
        let sample = random::even_sample(count, 3000, "test");
        assert!(sample.is_sorted_by(|a, b| a < b) && sample[sample.len() - 1] < count);
        assert!((2300..=3000).contains(&sample.len()));
        for kind in 0..3 {
            let in_block = sample.iter().filter(|&&i| 3 * i / count == kind).count();
            let in_turn = sample.iter().filter(|&&i| i % 3 == kind).count();
            assert!(in_block.min(in_turn) > sample.len() / 4);
        }
    }
}

#[test]
fn a_weight_equal_to_tau_is_no_edge() {
    let (points, tau) = (Points::new(1, vec![0.0, 1.0]), libm::exp(-1.0));
    assert_eq!(gaussian(&points, 1.0, tau).unwrap().edge_count(), 0);
    assert_eq!(gaussian(&points, 1.0, tau.next_down()).unwrap().degrees(), [tau; 2]);
}

#[test]
fn the_unit_of_length_and_the_threads_do_not_matter() {
    let points = cloud(1, 3000, 3, 1 << 30, 0.0);
    let graph = on_threads(1, || nearest_neighbours(&points, 5));
    for power in [-900, 0, 900] {
        let scaled = Points::new(3, points.values().iter().map(|x| x * 2f64.powi(power)).collect());
        assert!(on_threads(4, || nearest_neighbours(&scaled, 5)) == graph);
    }
}

#[test]
fn heavily_repeated_points_stay_sparse_and_connected() {
    for levels in [1, 5] {
        let graph = nearest_neighbours(&cloud(2, 60_000, 2, levels, 0.0), 10).unwrap();
        assert!(graph.edge_count() <= 600_000);
        assert_eq!(graph.components().cluster_count(), 1);
    }
}

#[test]
fn impossible_requests_are_refused() {
    let points = cloud(3, 1_000_000, 1, 1 << 30, 0.0);
    assert!(matches!(gaussian(&points, 1.0, 0.0), Err(SimilarityError::TooManyEdges { .. })));
    assert!(matches!(
        nearest_neighbours(&points, usize::MAX),
        Err(SimilarityError::TooManyEdges { .. })
    ));
    assert_eq!(nearest_neighbours(&points, 0), Err(SimilarityError::NoNeighbours));
    assert_eq!(gaussian(&points, 0.0, 0.5), Err(SimilarityError::BadSigma(0.0)));
    assert_eq!(gaussian(&points, 1.0, 1.0), Err(SimilarityError::BadTau(1.0)));
    let broken = Points::new(1, vec![0.0, f64::NAN]);
    assert_eq!(gaussian(&broken, 1.0, 0.0), Err(SimilarityError::NotFinite(1)));
}
