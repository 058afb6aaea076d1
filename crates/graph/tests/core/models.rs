use graph::Cuts;
use graph::models::{
    BlockModel, Cloud, CloudShape, Planted, Probabilities, RandomWeighted, RingOfCliques,
};

fn edges_between(planted: &Planted, i: usize, j: usize) -> usize {
    let cluster = |v| planted.partition.cluster_of(v);
    planted
        .graph
        .edges()
        .filter(|&(u, v, _)| [(i, j), (j, i)].contains(&(cluster(u), cluster(v))))
        .count()
}

fn assert_binomial(count: usize, pairs: f64, p: f64) {
    let deviation = (pairs * p * (1.0 - p)).sqrt();
    assert!(
        (count as f64 - pairs * p).abs() <= 4.5 * deviation,
        "{count} of {pairs} pairs at p = {p}"
    );
}

#[test]
fn extreme_probabilities() {
    let edges = |sizes, p| {
        BlockModel::planted(sizes, p, p).draw(1).map(|planted| planted.graph.edge_count())
    };
    assert_eq!(edges(vec![10, 20], 0.0), Ok(0));
    assert_eq!(edges(vec![10, 20], 1.0), Ok(435));
    // 5e11 pairs: only a generator that skips can finish.
    assert_binomial(edges(vec![500_000; 2], 1e-9).unwrap(), 5e11, 1e-9);
    for p in [1.5, -0.1, f64::NAN] {
        assert!(
            edges(vec![10], p).unwrap_err().to_string().contains("`p_in` must be a probability")
        );
    }
}

#[test]
fn edge_counts_follow_the_joint_distribution() {
    // Clusters of 3 and 2: four inside pairs, six cross pairs, all independent.
    let model = BlockModel::planted(vec![3, 2], 0.6, 0.25);
    let draws = 20_000;
    let mut seen = [[0; 7]; 5];
    for seed in 0..draws {
        let planted = model.draw(seed).unwrap();
        let cross = edges_between(&planted, 0, 1);
        seen[planted.graph.edge_count() - cross][cross] += 1;
    }
    let mass = |n: i32, hits: i32, p: f64| {
        (0..hits).map(|i| f64::from(n - i) / f64::from(i + 1) * p).product::<f64>()
            * (1.0 - p).powi(n - hits)
    };
    for (inside, row) in (0..).zip(seen) {
        for (cross, count) in (0..).zip(row) {
            assert_binomial(count, draws as f64, mass(4, inside, 0.6) * mass(6, cross, 0.25));
        }
    }
}

#[test]
fn a_matrix_gives_each_block_its_probability() {
    let rows = vec![vec![0.3, 0.0, 0.05], vec![0.0, 0.1, 1.0], vec![0.05, 1.0, 0.5]];
    let sizes = [200.0, 100.0, 50.0];
    let plain = BlockModel::planted(vec![200, 100, 50], 0.0, 0.0);
    let planted =
        BlockModel { probabilities: Probabilities::Matrix(rows.clone()), ..plain.clone() }
            .draw(2)
            .unwrap();
    for (i, j) in [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 2)] {
        let pairs = if i == j { sizes[i] * (sizes[i] - 1.0) / 2.0 } else { sizes[i] * sizes[j] };
        assert_binomial(edges_between(&planted, i, j), pairs, rows[i][j]);
    }
    let lopsided = Probabilities::Matrix(vec![vec![0.1; 3], vec![0.2; 3], vec![0.1; 3]]);
    assert!(BlockModel { probabilities: lopsided, ..plain }.validate().is_err());
}

#[test]
fn hubs_and_cross_weights() {
    let model = BlockModel {
        hub_p: Some(1.0),
        cross_weight: 1e-3,
        ..BlockModel::planted(vec![50, 80], 0.0, 0.1)
    };
    let planted = model.draw(3).unwrap();
    let inside = planted.graph.inside(&planted.partition);
    let mut hubs: Vec<_> = inside.degrees().iter().copied().filter(|&d| d != 1.0).collect();
    hubs.sort_by(f64::total_cmp);
    assert_eq!(hubs, [49.0, 79.0]);
    let cut = Cuts::new(&planted.graph, &planted.partition).cuts[0];
    assert!((cut - 1e-3 * edges_between(&planted, 0, 1) as f64).abs() < 1e-12);
    assert_eq!(model.expected_edges(), 49.0 + 79.0 + 400.0);
    assert!(!planted.partition.labels().is_sorted(), "vertices are shuffled");
}

#[test]
fn degree_correction_keeps_the_mean_and_has_the_stated_tail() {
    let model = BlockModel {
        degree_exponent: Some(3.0),
        ..BlockModel::planted(vec![10_000; 2], 3e-3, 1e-3)
    };
    let planted = model.draw(4).unwrap();
    assert_binomial(edges_between(&planted, 0, 1), 1e8, 1e-3);
    // With mean 1 and exponent 3, P(t > x) = 1/(2x)²: 1/64 of the vertices pass 4 times the mean degree.
    let heavy = planted.graph.degrees().iter().filter(|&&d| d > 160.0).count();
    assert_binomial(heavy, 20_000.0, 1.0 / 64.0);
}

#[test]
fn draws_are_pinned_and_ignore_the_thread_count() {
    let large = BlockModel::planted(vec![40_000, 30_000], 2e-4, 5e-5);
    let weighted = BlockModel {
        hub_p: Some(0.8),
        cross_weight: 0.01,
        weight_spread: 3.0,
        degree_exponent: Some(2.5),
        ..BlockModel::planted(vec![100; 3], 0.3, 0.03)
    };
    for threads in [1, 8] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let hashes = pool.install(|| {
            [&large, &weighted].map(|model| model.draw(5).unwrap().graph.content_hash())
        });
        assert_eq!(hashes, [13388047622013085227, 6662076608539317017]);
    }
}

#[test]
fn ring_of_cliques() {
    let planted = RingOfCliques { sizes: vec![4, 5, 6], cross_weight: 0.5, weight_spread: 1.0 }
        .draw(6)
        .unwrap();
    let cuts = Cuts::new(&planted.graph, &planted.partition);
    assert_eq!((cuts.cuts, cuts.volumes), (vec![1.0; 3], vec![13.0, 21.0, 31.0]));
}

#[test]
fn random_weighted_graphs_are_connected() {
    for seed in 0..50 {
        let tree = RandomWeighted { n: 9, p: 0.0, weight_spread: 100.0 }.draw(seed).unwrap();
        assert_eq!((tree.edge_count(), tree.components().cluster_count()), (8, 1));
        assert!(tree.edges().all(|(_, _, w)| (0.01..=100.0).contains(&w)));
    }
}

#[test]
fn clouds_have_their_shape_and_noise() {
    let draw =
        |shape, noise| Cloud { shape, sizes: vec![2000; 2], noise, dimension: 3 }.draw(7).unwrap();
    let centres = |shape, cluster: usize| match shape {
        CloudShape::Rings => (0.0, 0.0, cluster as f64 + 1.0),
        CloudShape::Moons => (cluster as f64, cluster as f64 / 2.0, 1.0),
        CloudShape::Blobs => (0.5 - cluster as f64, 0.0, 0.0),
    };
    for shape in [CloudShape::Rings, CloudShape::Moons, CloudShape::Blobs] {
        let (points, partition) = draw(shape, 0.0);
        for (v, point) in points.rows().enumerate() {
            let (x, y, radius) = centres(shape, partition.cluster_of(v));
            assert!(((point[0] - x).hypot(point[1] - y) - radius).abs() < 1e-12);
        }
    }
    let (points, _) = draw(CloudShape::Blobs, 0.2);
    assert_binomial(points.rows().filter(|point| point[2].abs() < 0.2).count(), 4000.0, 0.682_689);
}
