//! The checker can fail, and knows when it cannot tell.

use crate::{Case, case};
use graph::{Graph, Partition, Points};
use spectral::{EigenSettings, Eigenpairs, Laplacian, SolverChoice, lowest_eigenpairs};
use theory::*;

fn analysis_of(name: &str) -> Analysis {
    let case = case(name);
    analyze(&case.graph, &case.partition).unwrap()
}

fn analysis_with(case: &Case, settings: EigenSettings, tamper: fn(&mut Eigenpairs)) -> Analysis {
    let laplacian = Laplacian::normalized(&case.graph).unwrap();
    let mut pairs =
        lowest_eigenpairs(&laplacian, case.partition.cluster_count(), &settings, 0).unwrap();
    tamper(&mut pairs);
    let spectrum = Spectrum::new(&laplacian, &pairs, 0).unwrap();
    Analysis::new(&case.graph, &spectrum, &case.partition, &Vec::new).unwrap()
}

fn right_answer(analysis: &Analysis) -> Selection<'_> {
    let hubs = &analysis.hubs.i_star;
    Selection { active_set: hubs, selected: hubs, labels: &analysis.partition, converged: true }
}

fn with_verdict(verdict: Verdict, analysis: &Analysis, selection: Selection) -> Vec<&'static str> {
    STATEMENTS
        .iter()
        .filter(|s| s.judge(analysis, &selection).verdict == verdict)
        .map(|s| s.name)
        .collect()
}

#[test]
fn a_wrong_output_is_a_violation() {
    let a = analysis_of("theorem1-holds");
    let right = right_answer(&a);
    assert_eq!(with_verdict(Verdict::Holds, &a, right).len(), STATEMENTS.len());
    let violated = |selection| with_verdict(Verdict::Violated, &a, selection);
    assert_eq!(
        violated(Selection { active_set: &[0, 40, 80, 81], ..right }),
        ["theorem3", "sharp3", "vertexwise", "walk1", "walk2", "walk3"]
    );
    assert_eq!(
        violated(Selection { selected: &[1, 40, 80], ..right }),
        ["theorem1", "sharp1", "residual"]
    );
    let mut labels = a.partition.labels().to_vec();
    labels[5] = 2;
    assert_eq!(
        violated(Selection { labels: &Partition::new(labels), ..right }),
        ["whole_partition", "hub_free", "hub_free_phi", "hub_free_walk"]
    );
}

#[test]
fn a_false_constant_is_a_violation() {
    let a = analysis_of("theorem3-only");
    let too_small = Statement {
        conclusion: "residual_norm <= theorem2_bound * 0.01",
        ..*statement("theorem2").unwrap()
    };
    assert_eq!(too_small.judge(&a, &right_answer(&a)).verdict, Verdict::Violated);

    let a = analysis_of("recovery-fails");
    let real = Selection {
        active_set: &[13, 27, 41, 54, 95],
        selected: &[13, 54, 95],
        ..right_answer(&a)
    };
    let too_wide = Statement {
        premise: "phi_partition < theorem1_bound * 1e8",
        ..*statement("theorem1").unwrap()
    };
    assert_eq!(too_wide.judge(&a, &real).verdict, Verdict::Violated);
}

#[test]
fn a_premise_within_error_is_undecided() {
    let mut a = analysis_of("theorem1-holds");
    a.phi = Bounded::within(0.999 * a.theorem1_bound().value, 0.01 * a.theorem1_bound().value);
    let judgement = statement("theorem1").unwrap().judge(&a, &right_answer(&a));
    assert_eq!(judgement.verdict, Verdict::Undecided);
}

#[test]
fn a_bound_that_is_false_by_a_large_factor_is_violated_however_small_its_sides() {
    let a = analysis_of("tiny-cut");
    assert!(a.residual.structure_error.high < 1e-12);
    for (conclusion, verdict) in [
        ("structure_error <= phi_partition^3", Verdict::Violated),
        ("structure_error <= 0", Verdict::Violated),
        ("structure_error * 1e-30 <= structure_bound * 1e-30", Verdict::Holds),
    ] {
        let judged = Statement { conclusion, ..Statement::CONJECTURE }.judge(&a, &right_answer(&a));
        assert_eq!(judged.verdict, verdict, "{conclusion}");
    }
}

#[test]
fn every_statement_speaks_of_quantities() {
    let a = analysis_of("theorem1-holds");
    let evidence = Evidence { analysis: &a, selection: &right_answer(&a) };
    for claim in STATEMENTS.iter().map(|statement| statement.claim().unwrap()) {
        for name in claim.expressions().flat_map(|part| part.names()) {
            assert_ne!(evidence.cell(name), Cell::Null, "{name} of {}", claim.name);
        }
    }
}

#[test]
fn a_solver_that_did_not_converge_decides_nothing() {
    let starved = EigenSettings {
        max_products: 8,
        solver: SolverChoice::Sparse,
        ..EigenSettings::for_theory()
    };
    let a = analysis_with(&case("theorem1-holds"), starved, |_| {});
    assert!(!a.converged);
    assert_eq!(with_verdict(Verdict::Undecided, &a, right_answer(&a)).len(), STATEMENTS.len());

    let a = analysis_of("theorem1-holds");
    let unconverged = Selection { converged: false, ..right_answer(&a) };
    assert_eq!(
        with_verdict(Verdict::Holds, &a, unconverged),
        ["structure", "theorem2", "sharp2", "davis_kahan"]
    );
}

#[test]
fn a_runner_up_within_the_boundary_rule_is_undecided() {
    let triangle = |v: usize| [(v, v + 1, 1.0), (v, v + 2, 1.0), (v + 1, v + 2, 1.0 - 1e-9)];
    let graph = Graph::from_edges(6, triangle(0).into_iter().chain(triangle(3))).unwrap();
    let a = analyze(&graph, &Partition::new(vec![0, 0, 0, 1, 1, 1])).unwrap();
    let all_touch = Selection { active_set: &[0, 1, 2, 3, 4, 5], ..right_answer(&a) };
    let judgement = statement("theorem3").unwrap().judge(&a, &all_touch);
    assert_eq!((judgement.applies(), judgement.verdict), (true, Verdict::Undecided));
}

#[test]
fn components_as_clusters_hold_with_equality_and_more_are_vacuous() {
    let stars = Graph::from_edges(
        9,
        [0, 3, 6].into_iter().flat_map(|v| [(v, v + 1, 1.0), (v, v + 2, 2.0)]),
    )
    .unwrap();
    let a = analyze(&stars, &Partition::new(vec![0, 0, 0, 1, 1, 1, 2, 2, 2])).unwrap();
    assert_eq!(with_verdict(Verdict::Holds, &a, right_answer(&a)).len(), STATEMENTS.len());
    let a = analyze(&stars, &Partition::new(vec![0, 0, 0, 1, 1, 1, 1, 1, 1])).unwrap();
    assert!(
        a.degenerate && a.conductance.partition_optimal && a.conductance.status == PhiStatus::Exact
    );
    assert_eq!(with_verdict(Verdict::Vacuous, &a, right_answer(&a)).len(), STATEMENTS.len());
}

#[test]
fn long_sums_of_equal_weights_violate_nothing() {
    let m = 30_000;
    for bridge in [0.0, 1e-9] {
        let spokes =
            [0, m].into_iter().flat_map(|hub| (1..m).map(move |leaf| (hub, hub + leaf, 0.1)));
        let stars = Graph::from_edges(2 * m, spokes.chain([(0, m, bridge)])).unwrap();
        let a =
            analyze(&stars, &Partition::new((0..2 * m).map(|v| (v / m) as u32).collect())).unwrap();
        // With the bridge, both sides of `davis_kahan` are as small as the error of F.
        let undecided = with_verdict(Verdict::Undecided, &a, right_answer(&a));
        assert_eq!(undecided, ["davis_kahan"][..usize::from(bridge > 0.0)]);
        let holds = with_verdict(Verdict::Holds, &a, right_answer(&a));
        assert_eq!(holds.len() + undecided.len(), STATEMENTS.len());
    }
}

#[test]
fn eigenvalues_that_a_partition_disproves_prove_nothing() {
    let a = analysis_with(&case("theorem3-only"), EigenSettings::for_theory(), |pairs| {
        pairs.values[2] *= 2.0
    });
    assert_eq!(
        (a.converged, a.conductance.proof, a.conductance.spectral_lower.low),
        (false, Proof::Search, 0.0)
    );
}

#[test]
fn a_denominator_of_zero_gives_no_davis_kahan_bound() {
    // Halves of a complete graph: 𝓛Ḡ = ḠM, and ‖M‖ is λ₃ itself.
    for n in [4, 6, 8, 10, 12] {
        let graph =
            Graph::from_edges(n, (0..n).flat_map(|u| (0..u).map(move |v| (u, v, 1.0)))).unwrap();
        let a = analyze(&graph, &Partition::new((0..n as u32).map(|v| v % 2).collect())).unwrap();
        assert!(a.degenerate && a.residual_bound().value > 1.414);
        assert!(with_verdict(Verdict::Violated, &a, right_answer(&a)).is_empty());
    }
}

#[test]
fn the_constant_of_sharp3_cannot_be_raised() {
    // Rows of Ḡ for two clusters; the first hub and its runner-up move towards each other.
    let (xi, theta) = (0.8, 0.75);
    let margin_at = |constant: f64| {
        let step = constant * (1.0 - theta) * xi / 2f64.sqrt();
        let residual = faer::mat![[-step, 0.0], [step, 0.0], [0.0, 0.0], [0.0, 0.0]];
        assert!(
            (residual.singular_values().unwrap()[0] - constant * (1.0 - theta) * xi).abs() < 1e-15
        );
        let ideal = [[xi, 0.0], [theta * xi, 0.0], [0.0, xi], [0.0, theta * xi]];
        recovery_margin(&Points::from_fn(4, 2, |i, j| ideal[i][j] + residual[(i, j)]), &[0, 2], 0.0)
            .unwrap()
            .value
    };
    let limit = std::f64::consts::FRAC_1_SQRT_2;
    assert!(margin_at(limit * (1.0 - 1e-9)) > 0.0 && margin_at(limit * (1.0 + 1e-9)) < 0.0);
}

#[test]
fn a_partition_that_does_not_fit_is_refused() {
    let graph = case("single-vertex-cluster").graph;
    let refused = analyze(&graph, &Partition::new(vec![0, 1, 1])).unwrap_err();
    assert_eq!(refused, TheoryError::WrongVertexCount { found: 3, expected: 9 });
}
