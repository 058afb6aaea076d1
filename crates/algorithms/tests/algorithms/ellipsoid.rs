use crate::{cases, dot, gaussian, problem, run, small_graph};
use algorithms::ellipsoid::{BOUNDARY, Ellipsoid, EllipsoidSettings, Stop, minimum_volume};
use algorithms::{Error, ellipsoid_method};
use faer::Mat;
use graph::{Graph, Points};
use proptest::prelude::*;
use spectral::dense::{times, view};

fn solve(points: &Points, shortcut: bool) -> Ellipsoid {
    minimum_volume(points, &EllipsoidSettings { shortcut, ..Default::default() }).unwrap()
}

fn levels(points: &Points, ellipsoid: &Ellipsoid) -> Vec<f64> {
    let images = times(points, view(&ellipsoid.shape));
    points.rows().zip(images.rows()).map(|(p, image)| dot(p, image)).collect()
}

/// Solves with the shortcut and without, and checks the Karush–Kuhn–Tucker conditions afresh.
fn optimal(points: &Points) -> Ellipsoid {
    let k = points.dimension();
    [false, true].map(|shortcut| {
        let found = solve(points, shortcut);
        assert_eq!(found.stop, Stop::Converged);
        assert!(found.gap <= 2.1e-12 * k as f64, "gap {}", found.gap);
        let levels = levels(points, &found);
        assert!(levels.iter().all(|&level| level <= 1.0 + 1e-10));
        assert!(found.weights.iter().all(|&(i, weight)| weight > 0.0 && levels[i] >= 1.0 - 1e-10));
        let moment = |i: usize, j: usize| {
            found
                .weights
                .iter()
                .map(|&(p, u)| k as f64 * u * points.row(p)[i] * points.row(p)[j])
                .sum()
        };
        let product = Mat::<f64>::from_fn(k, k, moment) * view(&found.shape);
        assert!((product - Mat::<f64>::identity(k, k)).norm_max() < 1e-9);
        let (active, inside): (Vec<_>, Vec<_>) =
            (0..levels.len()).partition(|&i| levels[i] >= 1.0 - BOUNDARY);
        assert_eq!(found.active_set, active);
        let runner_up = inside.iter().map(|&i| levels[i]).fold(0.0, f64::max);
        assert!((found.slack - (1.0 - runner_up)).abs() < 1e-10);
        found
    })[1]
        .clone()
}

#[test]
fn a_box_gives_its_known_ellipsoid() {
    let sides = [1.0, 2.0, 0.5, 7.0];
    let corners = Points::from_fn(16, 4, |i, j| if i >> j & 1 == 1 { sides[j] } else { -sides[j] });
    let found = optimal(&corners);
    assert_eq!(found.active_set.len(), 16);
    let exact = Mat::from_fn(4, 4, |i, j| f64::from(i == j) / (4.0 * sides[i] * sides[i]));
    assert!((view(&found.shape) - exact).norm_max() < 1e-10);
}

#[test]
fn a_regular_polygon_gives_the_circle_and_every_corner_is_active() {
    for corners in [3, 5, 12, 1001] {
        let angle = |i: usize| std::f64::consts::TAU * i as f64 / corners as f64;
        let found =
            optimal(&Points::from_fn(corners, 2, |i, j| [angle(i).cos(), angle(i).sin()][j]));
        assert_eq!(found.active_set.len(), corners);
    }
}

#[test]
fn the_boundary_rule_separates_levels_either_side_of_1e_minus_8() {
    let at_level = |level: f64| [0.6 * level.sqrt(), 0.8 * level.sqrt()];
    let points = Points::new(
        2,
        [at_level(1.0 - 1.1e-8), [1.0, 0.0], at_level(1.0 - 0.9e-8), [0.0, 1.0]].concat(),
    );
    assert_eq!(optimal(&points).active_set, [1, 2, 3]);
}

#[test]
fn the_shortcut_takes_no_iteration_and_agrees_with_iterating() {
    let inner = gaussian(300, 4, 1);
    let points =
        Points::from_fn(
            300,
            4,
            |i, j| if i < 4 { f64::from(i == j) } else { 0.2 * inner.row(i)[j] },
        );
    let (quick, slow) = (solve(&points, true), solve(&points, false));
    assert!(quick.iterations == 0 && slow.iterations > 0);
    assert_eq!((quick.active_set, slow.active_set), (vec![0, 1, 2, 3], vec![0, 1, 2, 3]));
}

#[test]
fn large_sets_are_solved() {
    assert!(optimal(&gaussian(10_000, 10, 2)).active_set.len() > 10);
    assert_eq!(optimal(&gaussian(5000, 1, 2)).active_set.len(), 1);
    let noise = gaussian(5000, 100, 3);
    let clusters =
        Points::from_fn(5000, 100, |i, j| f64::from(i % 100 == j) + 0.4 * noise.row(i)[j]);
    assert!(optimal(&clusters).active_set.len() > 100);
}

#[test]
fn embeddings_of_small_weighted_graphs_are_solved() {
    for seed in 0..3000 {
        let n = 4 + seed as usize % 9;
        let graph = small_graph(n, [1.0, 10.0, 1000.0][seed as usize / 9 % 3], seed);
        let k = 2 + seed as usize / 27 % (n - 2);
        assert!(optimal(&problem(&graph, k).eigenpairs().unwrap().vectors).active_set.len() >= k);
    }
}

#[test]
fn a_solver_that_stops_early_says_so_and_still_holds_every_point() {
    let points = gaussian(2000, 8, 4);
    let log_det = |found: &Ellipsoid| view(&found.shape).determinant().ln();
    let best = log_det(&optimal(&points));
    let short = EllipsoidSettings { max_iterations: 1, ..Default::default() };
    let exacting = EllipsoidSettings { tolerance: 0.0, ..Default::default() };
    for (settings, stop) in [(short, Stop::IterationLimit), (exacting, Stop::Stalled)] {
        let found = minimum_volume(&points, &settings).unwrap();
        assert_eq!(found.stop, stop);
        assert!(levels(&points, &found).iter().all(|&level| level <= 1.0 + 1e-12));
        assert!((-1e-10..=found.gap + 1e-10).contains(&(best - log_det(&found))));
    }
}

#[test]
fn bad_input_is_refused() {
    let refusal = |values: &[f64], tolerance| {
        let settings = EllipsoidSettings { tolerance, ..Default::default() };
        minimum_volume(&Points::new(2, values.to_vec()), &settings).unwrap_err()
    };
    assert_eq!(refusal(&[1.0, 2.0, -2.0, -4.0], 1e-12), Error::Flat { rank: 1, dimension: 2 });
    assert_eq!(refusal(&[], 1e-12), Error::Flat { rank: 0, dimension: 2 });
    assert_eq!(refusal(&[1.0, 0.0, 0.0, 1.0, f64::NAN, 0.0], 1e-12), Error::NotFinite);
    assert!(matches!(refusal(&[1.0, 0.0, 0.0, 1.0], f64::NAN), Error::BadSetting { .. }));
}

#[test]
fn ties_go_to_the_lowest_index_and_zero_rows_get_a_label() {
    let points = Points::new(2, vec![0.0, 0.0, 0.0, 2.0, 1.0, 0.0, 0.0, 2.0, 1.0, 0.0, 0.1, 0.01]);
    let found = ellipsoid_method(&points).unwrap();
    assert_eq!((found.active_set, found.selected), (vec![1, 2, 3, 4], vec![1, 2]));
    assert_eq!(found.partition.labels(), [0, 0, 1, 0, 1, 1]);
}

#[test]
fn distance_mislabels_the_leaves_of_a_star_and_the_cosine_does_not() {
    let star = (1..10).map(|leaf| (0, leaf, 1.0));
    let clique = (10..30).flat_map(|u| (10..u).map(move |v| (u, v, 1.0)));
    let graph = Graph::from_edges(30, star.chain(clique)).unwrap();
    let problem = problem(&graph, 2);
    assert_eq!(run(&problem, "ellipsoid", 0).partition.sizes(), [10, 20]);
    assert_eq!(run(&problem, "ellipsoid-euclidean", 0).partition.sizes(), [1, 29]);
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn repeated_and_nearly_coincident_points_are_solved(
        k in 1..7_usize, extra in 0..12_usize, copies in 2..40_usize, exponent in 2..18, seed: u64,
    ) {
        let sites = k + extra;
        let (centres, jitter) = (gaussian(sites, k, seed), gaussian(sites * copies, k, !seed));
        let mut centres = centres;
        spectral::dense::orthonormalize(&mut centres).unwrap();
        let place = |i: usize, j: usize| centres.row(i % sites)[j] + 0.1_f64.powi(exponent) * jitter.row(i)[j];
        prop_assert!(optimal(&Points::from_fn(sites * copies, k, place)).active_set.len() >= k);
    }

    #[test]
    fn a_linear_map_keeps_the_levels(k in 1..8_usize, n in 20..400_usize, exponent in -30..30, seed: u64) {
        let (points, noise) = (gaussian(n, k, seed), gaussian(k, k, !seed));
        let map = Mat::from_fn(k, k, |i, j| (noise.row(i)[j] + 4.0 * f64::from(i == j)) * (j + 1) as f64 * 10_f64.powi(exponent));
        let mapped = times(&points, map.as_ref());
        let (before, after) = (optimal(&points), optimal(&mapped));
        prop_assert_eq!(&before.active_set, &after.active_set);
        for (a, b) in levels(&points, &before).into_iter().zip(levels(&mapped, &after)) {
            prop_assert!((a - b).abs() < 1e-9);
        }
    }
}
