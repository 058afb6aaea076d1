//! Sweeps, and the seeds of their graphs.

use crate::support::{SWEEP, Scratch};

/// Without the theory, and with one cheap figure.
fn sweep(rest: &str) -> Scratch {
    Scratch::ran(&format!(
        "theory = false\nfigure = [{{ kind = 'line', x = 'k', y = 'n' }}]\n{rest}"
    ))
}

fn numbers(s: &Scratch, name: &str) -> Vec<f64> {
    s.table("a/summary.csv").iter().map(|row| row.number(name)).collect()
}

#[test]
fn lists_and_ranges_make_a_grid_whose_last_key_varies_fastest() {
    let s = sweep(
        "[graph]\nmodel = 'ring-of-cliques'\nsizes = [[3, 4], [3, 4, 5]]\ncross_weight = [
         { from = 1e-2, to = 1, points = 3, scale = 'log' }, 1, { from = 1.1, to = 1.35, step = 0.1 }]",
    );
    assert_eq!(numbers(&s, "cross_weight"), [0.01, 0.1, 1.0, 1.1, 1.2, 1.3].repeat(2));
    assert_eq!(numbers(&s, "k"), [[2.0; 6], [3.0; 6]].concat());
    assert_eq!(s.column("a/trials.csv", "edges"), [["10"; 6], ["22"; 6]].concat());
}

#[test]
fn expressions_follow_variables_and_other_keys() {
    let s = sweep(
        "[vars]\na = [2, 3]\n[graph]\np_in = 'a * ln(cluster_size) / cluster_size'\nk = 2
         cluster_size = '10 * a'\ndegree_out = 3",
    );
    assert_eq!(numbers(&s, "cluster_size"), [20.0, 30.0]);
    assert_eq!(numbers(&s, "p_in"), [0.299573227355, 0.340119738166]);
    s.ok("e.toml --out a --set a=4 --set graph.k=[2,3]");
    assert_eq!([numbers(&s, "cluster_size"), numbers(&s, "k")], [[40.0, 40.0], [2.0, 3.0]]);
}

#[test]
fn a_graph_does_not_depend_on_its_place_its_spelling_or_the_methods() {
    let s = Scratch::ran(SWEEP);
    let hashes = |folder: &str| s.column(&format!("{folder}/trials.csv"), "graph_hash");
    let all = hashes("a");
    assert_eq!(std::collections::HashSet::<_>::from_iter(&all).len(), 24);
    s.ok("e.toml --out b --set cross_weight=[3,1.0] --set k=2.0 --set methods=njw --set method.njw.restarts=[1,2]");
    assert_eq!(hashes("b")[6..], all[12..18]);
    assert_eq!(s.column("b/trials.csv", "trial")[6..], s.column("a/trials.csv", "trial")[12..18]);
    assert_eq!(s.column("b/methods.csv", "restarts"), ["1.0", "2.0"].repeat(12));

    let other = sweep(
        "seed = 7\ntrials = 2\n[graph]\nhub_p = 1.0\ndegree_out = 1.5\np_in = '3 / 10'\nsizes = [15, 15]",
    );
    assert_eq!(other.column("a/trials.csv", "graph_hash"), all[12..14]);
    s.ok("e.toml --out c --set seed=8");
    assert!(hashes("c").iter().all(|hash| !all.contains(hash)));
}

#[test]
fn blocks_that_repeat_a_graph_are_joined_or_else_counted() {
    let block = "[[graph]]\nk = 2\ncluster_size = 8\np_in = 0.9\np_out = 0.1\n";
    let s = sweep(&format!("trials = 2\n{block}{block}cross_weight = [1, 2]\ntrials = 3"));
    assert_eq!([numbers(&s, "cross_weight"), numbers(&s, "trials")], [[1.0, 2.0], [3.0, 3.0]]);
    assert!(!s.read("a/README.md").contains("Repeating"));
    let s = sweep(&format!("trials = 2\n{block}label = 'x'\n{block}label = 'y'"));
    assert!(s.read("a/README.md").contains("Repeating a graph of another grid point: 2."));
}

/// A change here changes every published graph.
#[test]
fn graphs_are_the_same_on_every_machine() {
    let s = Scratch::ran(
        "seed = 1
         theory = false
         figure = [{ kind = 'line', x = 'model', y = 'edges' }]
         graph = [
           { k = 3, cluster_size = 20, p_in = 0.3, p_out = 0.03, hub_p = 0.8, cross_weight = 0.01 },
           { model = 'dcsbm', sizes = [20, 30], p = [[0.6, 0.1], [0.1, 0.4]], weight_spread = 3 },
           { model = 'ring-of-cliques', k = 4, cluster_size = 5 },
           { model = 'random', vertices = 9, k = 2, p_edge = 0.3, weight_spread = 10 },
           { model = 'moons', k = 2, cluster_size = 30, noise = 0.05 },
         ]",
    );
    assert_eq!(
        s.column("a/trials.csv", "graph_hash"),
        [
            "6579c2003e0fa79f",
            "942fcb4620c5adca",
            "58accbc54b574b47",
            "0e6a2c40c160bd37",
            "985f63eabe7d48e2"
        ]
    );
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    // The one large trial has every thread to itself, and the small ones run side by side.
    let s = Scratch::with(
        "e.toml",
        "methods = ['ellipsoid', 'njw', 'qr']
         [[graph]]\nk = 3\ncluster_size = 40\ndegree_in = 12\ndegree_out = [0.5, 4]\nhub_p = 0.8\ntrials = 3
         [[graph]]\nk = 3\ncluster_size = 16000\ndegree_in = 30\ndegree_out = 0.5",
    );
    for threads in [1, 2, 8] {
        s.ok(&format!("e.toml --out t{threads} --threads {threads}"));
    }
    assert!(
        ["recovery.pdf", "theorem1.svg", "accuracy.png", "trials.parquet"]
            .iter()
            .all(|name| s.has(&format!("t1/{name}")))
    );
    s.assert_same_results("t1", "t2");
    s.assert_same_results("t1", "t8");
}

#[test]
fn a_dry_run_counts_and_writes_nothing() {
    let s = Scratch::with("e.toml", SWEEP);
    s.ok("e.toml --dry-run")
        .says("24 trials at 4 grid points, 24 to compute")
        .says("time: about")
        .says("memory: about");
    assert!(!s.has("results"));
    s.ok("e.toml");
    let before = s.results("results/e");
    s.ok("e.toml --dry-run --set trials=7").says(", 4 to compute");
    s.ok("e.toml --dry-run --fresh").says(", 24 to compute");
    assert!(s.results("results/e") == before);
    s.ok("e.toml").says(" 0 of 24");
}
