use crate::{dense_laplacian, unit_graph};
use faer::Mat;
use graph::Points;
use graph::models::BlockModel;
use spectral::dense::{gram, orthonormalize, polar, symmetric_eigen, times, view};
use spectral::*;

#[test]
fn the_four_vertex_laplacian_of_the_lecture() {
    let graph = unit_graph(4, [(0, 1), (0, 2), (1, 2), (1, 3)]);
    let laplacian = Laplacian::combinatorial(&graph).unwrap();
    let columns = laplacian
        .multiply(&Points::from_fn(4, 4, |i, j| if i == j { laplacian.scale() } else { 0.0 }));
    let printed = faer::mat![
        [2.0, -1.0, -1.0, 0.0],
        [-1.0, 3.0, -1.0, -1.0],
        [-1.0, -1.0, 2.0, 0.0],
        [0.0, -1.0, 0.0, 1.0]
    ];
    assert!((view(&columns) - printed).norm_max() < 1e-14);
}

#[test]
fn a_filter_equals_its_function_of_the_eigenvalues() {
    let star = unit_graph(40, (1..40).map(|v| (0, v)));
    let weighted = BlockModel { cross_weight: 0.3, ..BlockModel::planted(vec![40; 2], 0.4, 0.1) }
        .draw(1)
        .unwrap()
        .graph;
    for graph in [star, weighted] {
        let n = graph.vertex_count();
        let (values, vectors) =
            symmetric_eigen(dense_laplacian(&graph, graph.degrees()).as_ref()).unwrap();
        let signals = Projection::Gaussian.matrix(n, 21, 2);
        for filter in [
            Polynomial::low_pass(0.6, 50, Damping::None),
            Polynomial::low_pass(0.6, 50, Damping::Jackson),
            Polynomial::interpolate(0, |_| 3.0),
            Polynomial::interpolate(1, |x| 2.0 + x),
        ] {
            let scaled = Mat::from_fn(n, n, |i, j| vectors[(i, j)] * filter.evaluate(values[j]));
            let expected = scaled * vectors.transpose() * view(&signals);
            for (precision, tolerance) in [(Precision::Double, 1e-12), (Precision::Single, 1e-5)] {
                let filtered =
                    filter.apply(&Laplacian::normalized(&graph).unwrap(), &signals, precision);
                assert!((view(&filtered) - &expected).norm_max() < tolerance);
            }
        }
    }
}

#[test]
fn jackson_damping_removes_the_overshoot() {
    let [plain, damped] =
        [Damping::None, Damping::Jackson].map(|damping| Polynomial::low_pass(0.7, 60, damping));
    let grid = || (0..=2000).map(|i| f64::from(i) / 1000.0);
    let overshoot = grid().map(|x| plain.evaluate(x)).fold(0.0, f64::max) - 1.0;
    assert!((overshoot - 0.0895).abs() < 0.01, "Gibbs' constant, not {overshoot}");
    assert!(grid().all(|x| (0.0..=1.0).contains(&damped.evaluate(x))));
    assert!(
        damped.evaluate(0.4) > 0.998 && damped.evaluate(1.0) < 0.002 && damped.evaluate(2.0) < 1e-4
    );
}

#[test]
fn interpolation_reproduces_a_polynomial() {
    let h = |x: f64| (1.0 - x / 2.0).powi(9);
    let polynomial = Polynomial::interpolate(9, h);
    assert!([0.0, 0.3, 1.1, 2.0].iter().all(|&x| (polynomial.evaluate(x) - h(x)).abs() < 1e-14));
}

#[test]
fn counts_estimate_the_trace_and_the_cutoff_lands_in_the_gap() {
    let graph = BlockModel::planted(vec![60; 5], 0.4, 0.01).draw(3).unwrap().graph;
    let (values, _) = symmetric_eigen(dense_laplacian(&graph, graph.degrees()).as_ref()).unwrap();
    for order in [50, 51] {
        let counter =
            EigenvalueCounter::new(&Laplacian::normalized(&graph).unwrap(), order, 1000, 4);
        for point in [0.05, 0.4, 0.9, 1.2] {
            let filter = Polynomial::low_pass(point, order, Damping::Jackson);
            let trace: f64 = values.iter().map(|&value| filter.evaluate(value)).sum();
            assert!((counter.below(point) - trace).abs() < 4.0 * (2.0 * trace / 1000.0).sqrt());
        }
        assert!((counter.below(2.0) - 300.0).abs() < 1e-9);
        assert!((values[4]..values[5]).contains(&counter.cutoff(5)));
    }
}

#[test]
fn projections_keep_distances_as_the_lemma_says() {
    let dimension = johnson_lindenstrauss_dimension(40, 0.3, 1.0).ceil() as usize;
    assert_eq!(dimension, 615);
    let points = Projection::Gaussian.matrix(40, 100, 5);
    let distance =
        |p: &Points, i, j| p.row(i).iter().zip(p.row(j)).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
    for projection in [Projection::Gaussian, Projection::Rademacher, Projection::Achlioptas] {
        let image = times(&points, view(&projection.matrix(100, dimension, 6)));
        let mut pairs = (0..40).flat_map(|i| (0..i).map(move |j| (i, j)));
        assert!(
            pairs
                .all(|(i, j)| (distance(&image, i, j) / distance(&points, i, j) - 1.0).abs() < 0.3)
        );
    }
}

#[test]
fn dependent_columns_become_an_orthonormal_basis_that_holds_them() {
    let original =
        Points::from_fn(5000, 4, |row, column| [1.0, row as f64, 2.0 * row as f64, 0.0][column]);
    let mut basis = original.clone();
    orthonormalize(&mut basis).unwrap();
    assert!((gram(&basis, &basis) - Mat::<f64>::identity(4, 4)).norm_max() < 1e-13);
    assert!(
        (view(&times(&basis, gram(&basis, &original).as_ref())) - view(&original)).norm_max()
            < 1e-8
    );
}

#[test]
fn the_polar_factor_undoes_a_stretch() {
    let rotation = faer::mat![[0.6, -0.8], [0.8, 0.6]];
    let stretched = &rotation * faer::mat![[3.0, 1.0], [1.0, 2.0]];
    assert!((polar(stretched.as_ref()).unwrap() - rotation).norm_max() < 1e-15);
}
