use crate::{cases, dot, gaussian};
use algorithms::{qr, qr_random, qr_zha, successive_projection};
use graph::Points;
use proptest::prelude::*;
use spectral::dense::view;

/// Successive projection as it is defined.
fn plain_projection(mut points: Points) -> Vec<usize> {
    let pick = |_| {
        let norms: Vec<f64> = points.rows().map(|p| dot(p, p)).collect();
        let longest = norms.iter().copied().fold(0.0, f64::max);
        let picked = norms.iter().position(|&norm| norm == longest).unwrap();
        let pivot = points.row(picked).to_vec();
        for row in points.rows_mut() {
            let along = dot(row, &pivot) / longest;
            row.iter_mut().zip(&pivot).for_each(|(x, p)| *x -= along * p);
        }
        picked
    };
    (0..DIMENSION).map(pick).collect()
}

const DIMENSION: usize = 6;

fn largest_entry(row: faer::RowRef<f64>) -> u32 {
    (0..row.ncols()).max_by(|&a, &b| row[a].abs().total_cmp(&row[b].abs())).unwrap() as u32
}

#[test]
fn projection_breaks_ties_by_index_and_stops_at_the_rank() {
    let repeated = Points::from_fn(5000, 4, |i, j| f64::from(i % 3 == j));
    assert_eq!(successive_projection(&repeated, 4), [0, 1, 2]);
    assert_eq!(successive_projection(&repeated, 2), [0, 1]);
    assert!(successive_projection(&Points::zeros(3, 2), 2).is_empty());
}

#[test]
fn a_sample_of_too_low_a_rank_is_drawn_again() {
    let points = Points::from_fn(40, 4, |i, j| f64::from(i % 4 == j));
    for seed in 0..50 {
        assert_eq!(qr_random(&points, 0.01, seed).unwrap().sizes(), [10; 4]);
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn the_shortlist_changes_no_pick(n in 6..6000_usize, seed: u64) {
        let points = gaussian(n, DIMENSION, seed);
        prop_assert_eq!(successive_projection(&points, DIMENSION), plain_projection(points));
    }

    #[test]
    fn the_qr_roundings_follow_their_definitions(n in 100..3000_usize, seed: u64) {
        let points = gaussian(n, DIMENSION, seed);
        let pivots = points.select(&plain_projection(points.clone()));
        let svd = view(&pivots).transpose().svd().unwrap();
        let rotated = view(&points) * svd.U() * svd.V().transpose();
        prop_assert_eq!(qr(&points).unwrap().labels().to_vec(), Vec::from_iter(rotated.row_iter().map(largest_entry)));

        let factors = view(&pivots).transpose().qr();
        let mut solved = factors.compute_Q().transpose() * view(&points).transpose();
        factors.R().solve_upper_triangular_in_place(&mut solved);
        let labels = Vec::from_iter(solved.transpose().row_iter().map(largest_entry));
        prop_assert_eq!(qr_zha(&points).unwrap().labels().to_vec(), labels);
    }
}

#[test]
fn levels_are_those_of_a_known_ellipse() {
    // The least ellipse through (2, 0) and (0, 1) is x²/4 + y² = 1.
    let points = graph::Points::new(2, vec![2.0, 0.0, 0.0, 1.0, 1.0, 0.5, 0.0, 0.0]);
    let found = algorithms::ellipsoid_method(&points).unwrap();
    assert_eq!(found.matrix().values(), [0.25, 0.0, 0.0, 1.0]);
    assert_eq!(found.levels(&points).unwrap(), [1.0, 1.0, 0.5, 0.0]);
    assert!(found.levels(&graph::Points::zeros(1, 3)).is_err());
}
