use crate::case;
use graph::models::{BlockModel, Planted, RandomWeighted, RingOfCliques};
use graph::{Cuts, Graph, Partition};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spectral::{EigenSettings, Eigenpairs, Estimate, Laplacian, lowest_eigenpairs};
use theory::*;

/// The conductance of every partition into `k` parts, ascending.
fn enumerate(graph: &Graph, k: usize) -> Vec<f64> {
    fn extend(graph: &Graph, k: usize, labels: &mut Vec<usize>, used: usize, all: &mut Vec<f64>) {
        if labels.len() < graph.vertex_count() {
            for label in 0..k.min(used + 1) {
                labels.push(label);
                extend(graph, k, labels, used.max(label + 1), all);
                labels.pop();
            }
        } else if used == k {
            let (mut cuts, mut volumes) = (vec![0.0; k], vec![0.0; k]);
            for (u, v, w) in graph.edges().flat_map(|(u, v, w)| [(u, v, w), (v, u, w)]) {
                volumes[labels[u]] += w;
                cuts[labels[u]] += if labels[u] == labels[v] { 0.0 } else { w };
            }
            all.push((0..k).map(|i| cuts[i] / volumes[i]).fold(0.0, f64::max));
        }
    }
    let mut all = Vec::new();
    extend(graph, k, &mut Vec::new(), 0, &mut all);
    all.sort_by(f64::total_cmp);
    all
}

fn phi_optimum(graph: &Graph, k: usize) -> f64 {
    let optimum = exact_optimum(graph, k).unwrap();
    assert_eq!(optimum.cluster_count(), k);
    Cuts::new(graph, &optimum).max_conductance()
}

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-11 * b
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_search_equals_enumeration_and_the_bracket_holds_it(
        n in 3..10usize, share in 0.0..1.0f64, p in 0.0..1.0f64, spread in 0..6i32, seed: u64,
    ) {
        let graph = RandomWeighted { n, p, weight_spread: 10f64.powi(spread * spread / 2) }.draw(seed).unwrap();
        let k = 1 + (share * (n - 1) as f64) as usize;
        let optimum = enumerate(&graph, k)[0];
        prop_assert!(close(phi_optimum(&graph, k), optimum));
        let a = analyze(&graph, &Partition::new((0..n).map(|v| (v % k) as u32).collect())).unwrap();
        prop_assert!(a.conductance.spectral_lower.low <= optimum);
        prop_assert!(close(a.conductance.lower, optimum) && close(a.conductance.upper, optimum));
        prop_assert_eq!(a.conductance.partition_optimal, close(a.phi.value, optimum));
    }
}

#[test]
fn every_certificate_tells_the_truth() {
    let mut seen = std::collections::BTreeMap::new();
    for seed in 0..4000 {
        let sizes = [vec![4, 4], vec![2, 6], vec![2, 3, 3], vec![2, 2, 2, 2]][seed % 4].clone();
        let cross_weight = 10f64.powf(-((seed / 4 % 25) as f64) / 10.0);
        let weight_spread = [1.0, 3.0, 30.0][seed / 100 % 3];
        let model = BlockModel {
            cross_weight,
            weight_spread,
            hub_p: Some(1.0),
            ..BlockModel::planted(sizes, 0.6, 0.3)
        };
        let planted = model.draw(seed as u64).unwrap();
        let a = analyze(&planted.graph, &planted.partition).unwrap();
        let all = enumerate(&planted.graph, a.k());
        assert!(close(a.conductance.upper, all[0]), "seed {seed}");
        if a.conductance.status == PhiStatus::Certified {
            assert!(close(a.phi.value, all[0]) && all[1] > all[0] * (1.0 + 1e-11), "seed {seed}");
        }
        *seen.entry((a.conductance.status.name(), a.conductance.proof.name())).or_insert(0) += 1;
    }
    for key in [
        ("certified", "weyl"),
        ("certified", "inside-gap"),
        ("certified", "majority"),
        ("exact", "majority"),
    ] {
        assert!(
            seen.get(&key).is_some_and(|&count| count >= 10),
            "{key:?} is hardly tested: {seen:?}"
        );
    }
}

#[test]
fn the_inside_laplacian_keeps_inside_degrees_on_its_diagonal() {
    // With the whole degree there, this partition would be certified, though 2 | 3 is better.
    let path = Graph::from_edges(5, [(0, 1, 4.0), (1, 2, 1.0), (2, 3, 1.0), (3, 4, 3.0)]).unwrap();
    let known = analyze(&path, &Partition::new(vec![0, 0, 0, 1, 1])).unwrap().conductance;
    assert_eq!(
        (known.status, known.partition_optimal, known.upper),
        (PhiStatus::Exact, false, 1.0 / 9.0)
    );
}

#[test]
fn the_majority_certificate_reaches_past_the_volume_one_with_huge_hubs() {
    let model = BlockModel {
        hub_p: Some(0.8),
        cross_weight: 0.01,
        ..BlockModel::planted(vec![3000; 2], 0.006, 0.001)
    };
    let planted = model.draw(1).unwrap();
    let a = analyze(&planted.graph, &planted.partition).unwrap();
    assert!(
        a.phi.value > 20.0 * a.conductance.certificate.volume_bound.value
            && a.phi.value > a.theorem1_bound().value
    );
    assert_eq!(
        (a.conductance.status, a.conductance.proof),
        (PhiStatus::Certified, Proof::Majority)
    );
}

#[test]
fn a_large_uncertified_graph_gets_a_bracket() {
    let case = BlockModel::planted(vec![100; 2], 0.3, 0.1).draw(1).unwrap();
    let a = analyze(&case.graph, &case.partition).unwrap();
    assert_eq!(
        (a.conductance.status, a.conductance.partition_optimal),
        (PhiStatus::Bracket, false)
    );
    assert_eq!(
        (a.conductance.lower, a.conductance.upper),
        (a.conductance.spectral_lower.low, a.phi.value)
    );
    assert_eq!(exact_optimum(&case.graph, 2), None);
}

#[test]
fn closed_forms_at_and_past_the_limit() {
    let unit = |n, edges: Vec<(usize, usize)>| {
        Graph::from_edges(n, edges.into_iter().map(|(u, v)| (u, v, 1.0))).unwrap()
    };
    let complete = unit(24, (0..24).flat_map(|u| (0..u).map(move |v| (u, v))).collect());
    let cycle = unit(24, (0..24).map(|v| (v, (v + 1) % 24)).collect());
    for k in [2, 5, 13] {
        assert!(close(phi_optimum(&complete, k), (24 - 24 / k) as f64 / 23.0));
        assert!(close(phi_optimum(&cycle, k), 1.0 / (24 / k) as f64));
    }
    let ring = RingOfCliques { sizes: vec![10; 4], cross_weight: 1.0, weight_spread: 1.0 }
        .draw(1)
        .unwrap();
    assert!(close(phi_optimum(&ring.graph, 2), 2.0 / 184.0));
}

fn lowest_pairs(graph: &Graph, k: usize) -> Eigenpairs {
    let laplacian = Laplacian::normalized(graph).unwrap();
    lowest_eigenpairs(&laplacian, k, &EigenSettings::for_theory(), 0).unwrap()
}

fn spectrum_of<'a>(graph: &Graph, pairs: &'a Eigenpairs) -> Spectrum<'a> {
    Spectrum::new(&Laplacian::normalized(graph).unwrap(), pairs, 0).unwrap()
}

/// What is proved from `start` within the budget.
fn searched(graph: &Graph, start: &Partition, budget: Budget) -> Conductance {
    let pairs = lowest_pairs(graph, start.cluster_count());
    Analysis::of_best_with_budget(graph, &spectrum_of(graph, &pairs), start, budget)
        .unwrap()
        .conductance
}

/// A poor partition: the vertices are dealt out in turn.
fn dealt(graph: &Graph, k: usize) -> Partition {
    Partition::new((0..graph.vertex_count()).map(|v| (v % k) as u32).collect())
}

fn ring(sizes: Vec<usize>, cross_weight: f64) -> Planted {
    RingOfCliques { sizes, cross_weight, weight_spread: 1.0 }.draw(1).unwrap()
}

#[test]
fn flows_find_and_prove_closed_forms_on_hundreds_of_vertices() {
    for (cliques, k) in [(12, 2), (9, 3), (7, 3)] {
        let graph = ring(vec![20; cliques], 1.0).graph;
        let known = searched(&graph, &dealt(&graph, k), Budget::check(1.0));
        assert_eq!((known.status, known.proof), (PhiStatus::Exact, Proof::Search));
        assert!(close(known.upper, 2.0 / (382 * (cliques / k)) as f64), "{cliques} cliques");
        assert_eq!(Cuts::new(&graph, &known.best).max_conductance(), known.lower);
    }
}

#[test]
fn an_anchor_proves_a_block_model_optimal_past_the_certificates() {
    let planted = BlockModel::planted(vec![100; 3], 0.3, 0.025).draw(1).unwrap();
    let at = |effort| searched(&planted.graph, &planted.partition, Budget::check(effort));
    let (without, with) = (at(0.0), at(0.1));
    assert_eq!(without.status, PhiStatus::Bracket);
    assert_eq!((with.status, with.proof), (PhiStatus::Exact, Proof::Search));
    assert!(without.lower < with.upper && with.upper <= without.upper);
}

#[test]
fn an_unfinished_search_raises_the_lower_end_and_reports_its_progress() {
    let side = 9;
    let across = (0..side * side).filter(|v| v % side > 0).map(|v| (v - 1, v, 1.0));
    let down = (side..side * side).map(|v| (v - side, v, 1.0));
    let grid = Graph::from_edges(side * side, across.chain(down)).unwrap();
    let reports = std::sync::Mutex::new(Vec::new());
    let listen = |progress: Progress| reports.lock().unwrap().push(progress);
    let budget = Budget { steps: 1_000_000, progress: Some(&listen) };
    // The optimum is a straight cut with one step in it, or none.
    let optimum = searched(&grid, &dealt(&grid, 2), Budget::check(1.0));
    assert_eq!(optimum.status, PhiStatus::Exact);
    assert!(close(optimum.upper, (10.0_f64 / 142.0).min(9.0 / 127.0)));
    let cut_short = |doublings: u32| {
        searched(&grid, &optimum.best, Budget { steps: 1 << doublings, progress: None })
    };
    let brackets: Vec<_> =
        (15..25).map(cut_short).filter(|k| k.status == PhiStatus::Bracket).collect();
    assert!(brackets.iter().all(|known| known.lower < optimum.upper));
    assert!(brackets.iter().any(|k| k.proof == Proof::Search && k.lower > k.spectral_lower.high));

    let known = searched(&grid, &dealt(&grid, 4), budget);
    let reports = reports.lock().unwrap();
    assert!(reports.len() > 1 && reports.iter().all(|report| report.lower <= known.lower));
    assert!(reports.is_sorted_by(|a, b| a.steps <= b.steps && a.upper >= b.upper));
}

#[test]
fn a_spectrum_that_the_optimum_disproves_certifies_nothing() {
    let planted = ring(vec![6, 6], 1e-3);
    let mut pairs = lowest_pairs(&planted.graph, 2);
    pairs.values[1] = 0.1;
    let (spectrum, start) = (spectrum_of(&planted.graph, &pairs), dealt(&planted.graph, 2));
    let a = Analysis::of_best(&planted.graph, &spectrum, &start).unwrap();
    assert!(!a.converged && a.partition.same_clusters(&planted.partition));
    assert_eq!((a.conductance.status, a.conductance.proof), (PhiStatus::Exact, Proof::Search));
}

#[test]
fn the_lower_end_holds_when_an_eigenvector_was_missed() {
    let planted = ring(vec![15, 15], 1e-3);
    let (graph, three) = (&planted.graph, lowest_pairs(&planted.graph, 3));
    let mut pairs = lowest_pairs(graph, 2);
    let found = spectrum_of(graph, &pairs).next;
    pairs.values[1] = three.values[2];
    pairs.vectors = graph::Points::from_fn(30, 2, |v, column| three.vectors.row(v)[2 * column]);
    // The value missed λ₂ as well, and only its lower end is right.
    let low = three.values[1] - three.residual;
    let next = Estimate { low, error: found.value - low, ..found };
    let spectrum = Spectrum { pairs: &pairs, next };
    let poor = Partition::new((0..30).map(|v| u32::from(v == 0)).collect());
    let a = Analysis::with_budget(graph, &spectrum, &poor, &Vec::new, Budget::check(0.0)).unwrap();
    let optimum = Cuts::new(graph, &planted.partition).max_conductance();
    assert!(a.conductance.spectral_lower.value > optimum);
    assert!(0.0 < a.conductance.lower && a.conductance.lower <= optimum);
    assert!(a.conductance.gains_from_tighter_gap);

    // A count by inertia is right about λ₃, and says nothing of the λ₂ that F lacks.
    let (value, proof) = (three.values[2], spectral::Proof::Inertia);
    let next = Estimate { value, low: value - 1e-9, error: 1e-9, proof, ..found };
    let spectrum = Spectrum { pairs: &pairs, next };
    let a = Analysis::with_budget(graph, &spectrum, &poor, &Vec::new, Budget::check(0.0)).unwrap();
    assert!(a.conductance.lower <= optimum && spectrum.lambdas()[1].low <= three.values[1]);
}

#[test]
fn a_tighter_gap_is_asked_for_only_where_it_proves_more() {
    for name in ["theorem1-holds", "unit-weights"] {
        let case = case(name);
        let known = analyze(&case.graph, &case.partition).unwrap().conductance;
        assert!(!known.gains_from_tighter_gap, "{name}");
    }
}
