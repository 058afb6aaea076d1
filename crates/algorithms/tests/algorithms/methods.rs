use crate::{blocks, cases, gaussian, on_threads, problem, run, small_graph, worst};
use algorithms::{Error, Method, Problem, Setting, fiedler_order};
use graph::models::{BlockModel, Cloud, CloudShape};
use graph::scores::adjusted_rand_index;
use graph::{Cuts, Graph, Partition, Points};
use proptest::prelude::*;
use rayon::prelude::*;
use spectral::EigenSettings;

fn named() -> impl Iterator<Item = Method> {
    Method::NAMES.iter().map(|name| name.parse().unwrap())
}

fn pairings() -> impl Iterator<Item = Method> {
    let pair =
        |embedding| Method::ROUNDINGS.iter().map(move |rounding| format!("{embedding}+{rounding}"));
    Method::EMBEDDINGS.iter().flat_map(pair).map(|name| name.parse().unwrap())
}

fn path(n: usize) -> Graph {
    Graph::from_edges(n, (1..n).map(|v| (v - 1, v, 1.0))).unwrap()
}

#[test]
fn every_graph_method_is_exact_in_95_of_100_easy_draws() {
    let models: [(&[usize], _); 6] = [
        (&[100, 100, 100], None),
        (&[50, 100, 400], None),
        (&[100, 100, 100], Some(0.8)),
        (&[100, 100], None),
        (&[50, 400], None),
        (&[100, 100], Some(0.8)),
    ];
    let mut misses = Vec::new();
    for (sizes, hub_p) in models {
        let model = BlockModel {
            hub_p,
            cross_weight: 1e-3,
            ..BlockModel::planted(sizes.to_vec(), 0.3, 0.03)
        };
        let draws: Vec<_> = (0..100).map(|seed| model.draw(seed).unwrap()).collect();
        let problems: Vec<_> = draws.iter().map(|draw| problem(&draw.graph, sizes.len())).collect();
        let applies = |method: &Method| match method.name() {
            "ellipsoid-euclidean" => sizes[0] == sizes[1],
            _ => !method.needs_points() && method.accepts(sizes.len()).is_ok(),
        };
        for method in named().filter(applies) {
            let exact = |&i: &usize| {
                let found = problems[i].cluster(&method, i as u64).unwrap();
                found.converged && found.partition.same_clusters(&draws[i].partition)
            };
            let count = (0..100).into_par_iter().filter(exact).count();
            if count < 95 {
                misses.push(format!("{} on {sizes:?}, hubs {hub_p:?}: {count}", method.name()));
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn compressive_clustering_is_near_njw_on_tremblays_model() {
    for (ratio, allowance) in [(0.03, 0.02), (0.05, 0.05)] {
        let p_in = 16.0 / (49.0 + 950.0 * ratio);
        let model = BlockModel::planted(vec![50; 20], p_in, p_in * ratio);
        let scores = |seed| {
            let planted = model.draw(seed).unwrap();
            let problem = problem(&planted.graph, 20);
            let score = |name| {
                adjusted_rand_index(&run(&problem, name, seed).partition, &planted.partition)
            };
            ["njw", "compressive", "compressive-sampled"].map(score)
        };
        let draws: Vec<_> = (0..20).into_par_iter().map(scores).collect();
        let [njw, whole, sampled] =
            [0, 1, 2].map(|i| draws.iter().map(|draw| draw[i]).sum::<f64>() / 20.0);
        assert!(njw > 0.95 && njw - whole.min(sampled) < allowance, "{njw} {whole} {sampled}");
    }
}

#[test]
fn interpolation_keeps_up_with_the_embedding_on_a_large_graph() {
    let planted = BlockModel::planted(vec![10_000; 3], 2e-3, 2e-4).draw(0).unwrap();
    let [whole, sampled] = ["compressive", "compressive-sampled"].map(|name| {
        let mut method: Method = name.parse().unwrap();
        method.set("order", Setting::Number(32.0)).unwrap();
        let found = problem(&planted.graph, 3).cluster(&method, 0).unwrap();
        adjusted_rand_index(&found.partition, &planted.partition)
    });
    assert!(whole > 0.99 && sampled > 0.99, "{whole} {sampled}");
}

#[test]
fn a_long_walk_keeps_a_signal_that_fades_fast() {
    // λ₂ is about 0.67, so 200 lazy steps shrink the signal by 1e-35.
    let planted = BlockModel::planted(vec![300, 300], 0.8, 0.4).draw(0).unwrap();
    for name in ["power", "power+qr"] {
        let mut method: Method = name.parse().unwrap();
        method.set("products", Setting::Number(200.0)).unwrap();
        let found = problem(&planted.graph, 2).cluster(&method, 0).unwrap();
        assert!(found.converged && found.partition.same_clusters(&planted.partition), "{name}");
    }
}

#[test]
fn a_vertex_of_tiny_degree_joins_its_only_neighbour() {
    let planted = blocks(&[100; 3], 1.0, 0);
    for weight in [1e-12, 1e-16, 1e-60] {
        let pendants = (0..9).map(|v| (v, 300 + v, weight));
        let graph = Graph::from_edges(309, planted.graph.edges().chain(pendants)).unwrap();
        let truth = Partition::new((0..309).map(|v| planted.partition.labels()[v % 300]).collect());
        for name in ["ellipsoid", "shi-malik", "njw", "qr"] {
            assert!(
                run(&problem(&graph, 3), name, 0).partition.same_clusters(&truth),
                "{name} {weight}"
            );
        }
    }
}

#[test]
fn a_long_faint_tail_stays_with_its_clique() {
    for (length, weight) in [(100, 1e-16), (100, 1e-40), (400, 1e-14)] {
        let pairs = (0..40).flat_map(|u| (0..u).map(move |v| (u, v, 1.0)));
        let cliques = pairs.filter(|&(u, v, _)| (u < 30) == (v < 30)).chain([(0, 30, 1e-4)]);
        let tail = (40..40 + length).map(|v| (v - 1, v, weight));
        let graph = Graph::from_edges(40 + length, cliques.chain(tail)).unwrap();
        let truth = Partition::new((0..40 + length).map(|v| u32::from(v >= 30)).collect());
        assert!(
            run(&problem(&graph, 2), "njw", 0).partition.same_clusters(&truth),
            "{length} {weight}"
        );
    }
}

#[test]
fn every_pairing_splits_two_clear_clusters() {
    let planted = blocks(&[80, 80], 1e-3, 0);
    let noise = gaussian(160, 2, 0);
    let points = Points::from_fn(160, 2, |v, j| {
        noise.row(v)[j] + 20.0 * planted.partition.cluster_of(v) as f64
    });
    let problem = problem(&planted.graph, 2).with_points(&points, Some(4.0));
    for method in pairings() {
        let found = problem.cluster(&method, 0).unwrap();
        assert!(
            found.converged && found.partition.same_clusters(&planted.partition),
            "{}",
            method.name()
        );
    }
}

#[test]
fn labels_are_the_same_at_any_thread_count() {
    let planted = BlockModel::planted(vec![2500, 2500], 0.005, 0.002).draw(0).unwrap();
    let graph = planted.graph.induced(&planted.graph.largest_component());
    let points = gaussian(graph.vertex_count(), 2, 0);
    let mut refined: Method = "qr".parse().unwrap();
    refined.set("refine", Setting::Flag(true)).unwrap();
    let all = || {
        let problem = problem(&graph, 2).with_points(&points, Some(1.0));
        let labels = |method| problem.cluster(&method, 3).unwrap().partition;
        named().chain([refined.clone()]).map(labels).collect::<Vec<_>>()
    };
    assert!(on_threads(1, all) == on_threads(3, all));
}

#[test]
fn awkward_graphs_give_k_clusters_for_every_k() {
    let n = 12;
    let complete =
        Graph::from_edges(n, (0..n).flat_map(|u| (0..u).map(move |v| (u, v, 1.0)))).unwrap();
    let star = Graph::from_edges(n, (1..n).map(|v| (0, v, 1.0))).unwrap();
    let matching = Graph::from_edges(n, (0..n / 2).map(|v| (2 * v, 2 * v + 1, 1.0))).unwrap();
    let repeated = Points::from_fn(n, 1, |i, _| (i % 2) as f64);
    for graph in [complete, star, matching, path(n)] {
        for k in 1..n {
            assert_k_clusters(&problem(&graph, k).with_points(&repeated, None), k, 0);
        }
    }
}

fn assert_k_clusters(problem: &Problem, k: usize, seed: u64) {
    for method in pairings().filter(|method| method.accepts(k).is_ok()) {
        let found = problem.cluster(&method, seed).map(|found| found.partition.cluster_count());
        assert_eq!(found, Ok(k), "{}", method.name());
    }
}

#[test]
fn scaling_every_weight_changes_nothing() {
    let graph = blocks(&[40, 50, 60], 0.3, 2).graph;
    for factor in [1e-30, 1e30] {
        let scaled =
            Graph::from_edges(150, graph.edges().map(|(u, v, w)| (u, v, w * factor))).unwrap();
        for method in named().filter(|method| !method.needs_points() && method.accepts(3).is_ok()) {
            let [a, b] =
                [&graph, &scaled].map(|graph| run(&problem(graph, 3), method.name(), 0).partition);
            assert!(a.same_clusters(&b), "{}", method.name());
        }
    }
}

#[test]
fn the_fiedler_vector_orders_and_halves_a_shuffled_path() {
    let at = |place: usize| place * 37 % 100;
    let graph = Graph::from_edges(100, (1..100).map(|i| (at(i - 1), at(i), 1.0))).unwrap();
    let (order, converged) = fiedler_order(&graph, 0).unwrap();
    assert!(
        converged
            && (order.iter().copied().eq((0..100).map(at))
                || order.iter().rev().copied().eq((0..100).map(at)))
    );
    assert_eq!(worst(&graph, &run(&problem(&graph, 2), "fiedler", 0).partition), 1.0 / 99.0);
}

#[test]
fn subset_separates_rings_and_labels_new_points() {
    let rings =
        Cloud { shape: CloudShape::Rings, sizes: vec![400, 800], noise: 0.05, dimension: 2 };
    let [(points, truth), (new_points, new_truth)] = [1, 2].map(|seed| rings.draw(seed).unwrap());
    let unused = path(1200);
    let found = run(&problem(&unused, 2).with_points(&points, None), "subset", 0);
    assert!(found.converged && found.partition.same_clusters(&truth));
    let labeller = found.labeller.unwrap();
    assert_eq!(labeller.label(&points).unwrap(), found.partition.labels());
    let both = [found.partition.labels(), &labeller.label(&new_points).unwrap()].concat();
    assert!(
        Partition::new(both)
            .same_clusters(&Partition::new([truth.labels(), new_truth.labels()].concat()))
    );
    assert_eq!(
        labeller.label(&Points::zeros(1, 3)),
        Err(Error::WrongDimension { found: 3, expected: 2 })
    );

    let mut starved: Method = "subset".parse().unwrap();
    starved.set("rank", Setting::Number(5.0)).unwrap();
    assert!(
        !problem(&unused, 2)
            .with_points(&points, Some(0.3))
            .cluster(&starved, 0)
            .unwrap()
            .converged
    );
}

#[test]
fn only_methods_that_use_the_eigensolver_answer_for_it() {
    let graph = blocks(&[300, 300, 300], 1.0, 0).graph;
    let starved = EigenSettings {
        max_products: 1,
        solver: spectral::SolverChoice::Sparse,
        ..EigenSettings::for_clustering()
    };
    let problem = Problem::new(&graph, 3, starved, 0).unwrap();
    for (name, converged) in
        [("ellipsoid", false), ("njw", false), ("compressive", true), ("compressive-sampled", true)]
    {
        assert_eq!(run(&problem, name, 0).converged, converged, "{name}");
    }
    assert!(std::ptr::eq(
        &*run(&problem, "qr", 0).embedding,
        &problem.eigenpairs().unwrap().vectors
    ));
}

#[test]
fn the_refine_setting_keeps_the_partition_that_it_started_from() {
    let graph = blocks(&[40; 4], 4.0, 0).graph;
    let problem = problem(&graph, 4);
    let mut method: Method = "ellipsoid".parse().unwrap();
    method.set("refine", Setting::Flag(true)).unwrap();
    let found = problem.cluster(&method, 0).unwrap();
    let before = &problem.ellipsoid().unwrap().partition;
    assert_eq!(found.unrefined.as_ref(), Some(before));
    assert!(worst(&graph, &found.partition) < worst(&graph, before));

    // The least volume that changes its label, over all 24 ways to match the clusters.
    let matchings = (0..256_usize).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3));
    let moved = |to: [usize; 4]| -> f64 {
        let moved = (0..160).filter(|&v| to[before.cluster_of(v)] != found.partition.cluster_of(v));
        moved.map(|v| graph.degrees()[v] / graph.volume()).sum()
    };
    let one_to_one = matchings.filter(|to| (0..4).all(|cluster| to.contains(&cluster)));
    let least = one_to_one.map(moved).fold(1.0, f64::min);
    assert!(least > 0.0 && (found.moved_volume.unwrap() - least).abs() < 1e-12);
    assert_eq!(run(&problem, "ellipsoid", 0).moved_volume, None);
}

#[test]
fn every_listed_setting_takes_a_value_and_refuses_nonsense() {
    let good = [
        Setting::Number(3.0),
        Setting::Number(0.5),
        Setting::Flag(true),
        Setting::Text("None"),
        Setting::Text("achlioptas"),
    ];
    let bad = [f64::NAN, f64::INFINITY, -1.0, 1e18].map(Setting::Number);
    for method in pairings() {
        for name in method.setting_names() {
            let mut changed = method.clone();
            assert!(
                bad.iter()
                    .chain(&[Setting::Text("?")])
                    .all(|&value| changed.set(name, value).is_err())
            );
            assert_eq!(changed, method);
            assert!(
                good.iter().any(|&value| changed.set(name, value).is_ok()) && changed != method,
                "{name}"
            );
        }
    }
}

#[test]
fn refusals_name_the_cause() {
    let parse = |name: &str| name.parse::<Method>();
    assert_eq!(parse(" NJW + qr").unwrap().name(), "njw+qr");
    let graph = path(5);
    let set = |name, value| parse("njw").unwrap().set(name, Setting::Number(value)).unwrap_err();
    let new = |k| Problem::new(&graph, k, EigenSettings::for_clustering(), 0).unwrap_err();
    let cluster = |name| problem(&graph, 3).cluster(&parse(name).unwrap(), 0).unwrap_err();
    for (error, words) in [
        (parse("elipsoid").unwrap_err(), "no method `elipsoid`: choose from ellipsoid,"),
        (parse("njw+q").unwrap_err(), "no rounding `q`"),
        (set("order", 5.0), "it has regularization, restarts, iterations, refine"),
        (set("restarts", 2.5), "a whole number from 1 to 10000, not 2.5"),
        (new(0), "k must be at least 1"),
        (new(5), "less than the number of vertices (5)"),
        (cluster("fiedler"), "k must be 2, not 3"),
        (cluster("subset"), "needs points"),
    ] {
        assert!(error.to_string().contains(words), "{error}");
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn every_pairing_gives_k_clusters(n in 2..16_usize, k in 0..100_usize, exponent in 0..13, seed: u64) {
        let (graph, points, k) = (small_graph(n, 10_f64.powi(exponent), seed), gaussian(n, 2, seed), 1 + k % (n - 1));
        assert_k_clusters(&problem(&graph, k).with_points(&points, None), k, seed);
    }

    #[test]
    fn no_method_beats_fans_bound(n in 4..30_usize, k in 2..4_usize, seed: u64) {
        let graph = small_graph(n, 10.0, seed);
        let problem = problem(&graph, k);
        let bound: f64 = problem.eigenpairs().unwrap().values.iter().sum();
        for method in named().filter(|method| !method.needs_points() && method.accepts(k).is_ok()) {
            let found = problem.cluster(&method, seed).unwrap();
            prop_assert!(Cuts::new(&graph, &found.partition).normalized_cut() >= bound - 1e-12);
        }
    }
}
