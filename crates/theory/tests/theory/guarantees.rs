//! The statements about steps of the walk and about the whole partition, against the real method.

use algorithms::Problem;
use graph::models::{BlockModel, RandomWeighted};
use graph::{Graph, Partition};
use spectral::EigenSettings;
use std::sync::LazyLock;
use theory::*;

const NAMES: [&str; 6] = ["walk1", "walk2", "walk3", "hub_free", "hub_free_phi", "hub_free_walk"];

/// An analysis, with what the ellipsoid method returned.
struct Trial {
    analysis: Analysis,
    found: algorithms::EllipsoidClustering,
}

impl Trial {
    fn new(graph: &Graph, partition: &Partition, on_optimum: bool) -> Self {
        let k = partition.cluster_count();
        let problem = Problem::new(graph, k, EigenSettings::for_theory(), 0).unwrap();
        let spectrum =
            Spectrum::new(problem.laplacian(), problem.eigenpairs().unwrap(), 0).unwrap();
        let analysis = match on_optimum {
            true => Analysis::of_best(graph, &spectrum, partition),
            false => Analysis::new(graph, &spectrum, partition, &Vec::new),
        };
        Self { analysis: analysis.unwrap(), found: problem.ellipsoid().unwrap().clone() }
    }

    fn of(model: &BlockModel, seed: u64) -> Self {
        let planted = model.draw(seed).unwrap();
        Self::new(&planted.graph, &planted.partition, false)
    }

    fn verdict(&self, claim: &Claim) -> Verdict {
        let selection = Selection {
            active_set: &self.found.active_set,
            selected: &self.found.selected,
            labels: &self.found.partition,
            converged: self.found.converged,
        };
        let evidence = Evidence { analysis: &self.analysis, selection: &selection };
        let evaluate = |part: &expression::Expression| part.evaluate(&|name| evidence.cell(name));
        claim.judge(&evaluate, self.analysis.converged).verdict
    }
}

fn count(trials: &[Trial], statement: &Statement, verdict: Verdict) -> usize {
    let claim = statement.claim().unwrap();
    trials.iter().filter(|trial| trial.verdict(&claim) == verdict).count()
}

/// The models of experiments/exact.toml, judged on their optima.
static OPTIMA: LazyLock<Vec<Trial>> = LazyLock::new(|| {
    let random = (0..3600).map(|seed: usize| {
        let (n, k, p) = (6 + seed % 4 * 2, 2 + seed / 4 % 3, [0.15, 0.6][seed / 12 % 2]);
        let model = RandomWeighted { n, p, weight_spread: [2.0, 30.0, 1000.0][seed / 24 % 3] };
        let start = Partition::new((0..n).map(|v| (v % k) as u32).collect());
        Trial::new(&model.draw(seed as u64).unwrap(), &start, true)
    });
    let planted = (0..4000).map(|seed: usize| {
        let sizes = [vec![3, 4], vec![5, 7], vec![3, 4, 5], vec![3; 4]][seed % 4].clone();
        let model = BlockModel {
            hub_p: Some(1.0),
            weight_spread: [1.5, 10.0][seed / 4 % 2],
            cross_weight: 0.1_f64.powi(seed as i32 / 8 % 5),
            ..BlockModel::planted(sizes, 0.4, 0.2)
        };
        let planted = model.draw(seed as u64).unwrap();
        Trial::new(&planted.graph, &planted.partition, true)
    });
    random.chain(planted).collect()
});

#[test]
fn each_holds_on_a_thousand_optima_and_is_never_violated() {
    for name in NAMES {
        let statement = statement(name).unwrap();
        let holds = count(&OPTIMA, statement, Verdict::Holds);
        assert!(holds >= 1000, "{name} holds {holds} times");
        assert_eq!(count(&OPTIMA, statement, Verdict::Violated), 0, "{name}");
    }
}

#[test]
fn a_false_constant_in_each_is_a_violation() {
    for (name, premise) in [
        ("walk1", "walk1_level < 1.02"),
        ("walk2", "walk2_level < 1.02"),
        ("walk3", "walk3_level < 1.02"),
        ("hub_free", "hub_free_level < 1.1"),
        ("hub_free_phi", "phi_partition < 10000 * hub_free_phi_bound"),
        ("hub_free_walk", "hub_free_walk_level < 1.5"),
    ] {
        let false_one = Statement { premise, ..*statement(name).unwrap() };
        assert!(count(&OPTIMA, &false_one, Verdict::Violated) > 0, "{premise}");
    }
}

/// A premise near 1 is rare. These inequalities test the error terms in every trial.
#[test]
fn each_level_of_the_walk_bounds_that_of_the_eigenvectors() {
    let mut tightest = [0.0_f64; 3];
    for Trial { analysis: a, .. } in OPTIMA.iter().filter(|trial| !trial.analysis.degenerate) {
        let Some(margin) = a.residual.margin else { continue };
        for (level, tightest) in a.walk.hub_levels.iter().zip(&mut tightest) {
            assert!(level.low <= level.value && level.value <= level.high, "{level:?}");
            assert!(level.high >= (1.0 - margin.high).min(1.0), "{level:?} and {margin:?}");
            *tightest = tightest.max((1.0 - margin.value) / level.value);
        }
    }
    assert!(tightest.iter().all(|&ratio| ratio > 0.999), "{tightest:?}");
}

#[test]
fn none_is_violated_on_partitions_that_are_not_optimal() {
    let trials: Vec<Trial> = (0..1080)
        .map(|seed: usize| {
            let (n, k) = (5 + seed % 12, 2 + seed / 12 % 3);
            let model = RandomWeighted { n, p: 0.1, weight_spread: [1.0, 1e2, 1e6][seed / 36 % 3] };
            let graph = model.draw(seed as u64).unwrap();
            let problem = Problem::new(&graph, k, EigenSettings::for_theory(), 0).unwrap();
            // The method's own partition with its faintest vertex moved is the nearest to a pass.
            let mut labels = problem.ellipsoid().unwrap().partition.labels().to_vec();
            let shares = |v: &usize| labels.iter().filter(|&&l| l == labels[*v]).count() > 1;
            let moved =
                (0..n).filter(shares).min_by_key(|&v| graph.degrees()[v].to_bits()).unwrap();
            labels[moved] = (labels[moved] + 1) % k as u32;
            Trial::new(&graph, &Partition::new(labels), false)
        })
        .collect();
    for name in NAMES {
        assert_eq!(count(&trials, statement(name).unwrap(), Verdict::Violated), 0, "{name}");
    }
    let is_defined = |trial: &&Trial| trial.analysis.hub_free_level.high.is_finite();
    assert!(trials.iter().filter(is_defined).count() > trials.len() / 4);
}

#[test]
fn they_reach_far_on_block_models() {
    let holds = |name: &str, model: &BlockModel| {
        let trials: Vec<Trial> = (0..9).map(|seed| Trial::of(model, seed)).collect();
        count(&trials, statement(name).unwrap(), Verdict::Holds)
    };
    let plain = |p_out: f64| BlockModel::planted(vec![100; 3], 0.3, p_out);
    let with_hubs = |cross_weight| BlockModel { hub_p: Some(0.8), cross_weight, ..plain(0.03) };
    // The conductances are about 0.13, 0.24, 0.29, 0.12 and 0.12.
    for (name, model) in [
        ("walk1", with_hubs(0.7)),
        ("walk2", with_hubs(1.6)),
        ("walk3", with_hubs(2.0)),
        ("hub_free", plain(0.02)),
        ("hub_free_walk", plain(0.02)),
    ] {
        assert!(holds(name, &model) >= 7, "{name}");
    }
}

#[test]
fn the_levels_equal_those_of_a_dense_computation() {
    let case = crate::case("beyond-the-bounds");
    let a = analyze(&case.graph, &case.partition).unwrap();
    let levels = a.walk.hub_levels.into_iter().chain([a.hub_free_level, a.hub_free_phi_bound]);
    // From the formulas of docs/proofs.md, with NumPy's dense matrices.
    let expected = [
        1.896766512e+00,
        9.736554769e-01,
        8.129321469e-01,
        6.581137017e-01,
        4.412580918e-04,
        6.697579764e+00,
    ];
    for (level, expected) in levels.chain([a.walk.hub_free_level]).zip(expected) {
        assert!((level.value - expected).abs() <= 1e-6 * expected, "{level:?}, not {expected}");
    }
}

/// The two halves are not there, so `λ₂` and `λ₃` lie together at the edge of the bulk. At this size their
/// distance is below the error of the first estimate of `λ₃`.
#[test]
fn a_narrow_gap_on_a_large_graph_is_proved() {
    let planted = graph::models::BlockModel::planted(vec![5000; 2], 2e-3, 2e-3).draw(0).unwrap();
    let laplacian = spectral::Laplacian::normalized(&planted.graph).unwrap();
    let settings = spectral::EigenSettings::for_theory();
    let truth = spectral::lowest_eigenpairs(&laplacian, 3, &settings, 1).unwrap().values;
    let analysis = theory::analyze(&planted.graph, &planted.partition).unwrap();
    let low = analysis.lambda_k_plus_1.low;
    assert!(!analysis.degenerate && truth[1] < low && low <= truth[2], "{low} {truth:?}");
    assert!(analysis.vector_error < 1e-3);
}
