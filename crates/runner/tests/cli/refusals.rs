//! A faulty experiment is refused before any work, with its file, its line and a remedy.

use crate::support::{SWEEP, Scratch};

const GRAPH: [&str; 6] =
    ["seed = 1", "[graph]", "k = 2", "cluster_size = 10", "p_in = 0.5", "p_out = 0.1"];

/// Each case puts its text at a line of [`GRAPH`], which it replaces, or after its end.
fn refuses_all(cases: &[(usize, &str, usize, &str)]) {
    let s = Scratch::with("e.toml", "");
    for &(place, text, line, message) in cases {
        let mut lines = [&GRAPH[..], &[""]].concat();
        lines[place - 1] = text;
        s.write("e.toml", lines.join("\n"));
        s.refuses("e.toml", message).says(&format!("e.toml:{line}: "));
        assert!(!s.has("results"), "{text}");
    }
}

#[test]
fn a_mistyped_name_gets_the_nearest_one() {
    refuses_all(&[
        (1, "trails = 3", 1, "nearest valid name is `trials`"),
        (1, "methods = ['qr',\n'elipsoid']", 2, "`ellipsoid`"),
        (1, "partition = 'optimum'", 1, "`optimal`"),
        (1, "ladder = 'p_in'", 1, "unknown swept number `p_in`"),
        (4, "clustersize = 10", 4, "`cluster_size`"),
        (7, "model = 'smb'", 7, "`sbm`"),
        (5, "p_in = '1 / cluster_sise'", 5, "`cluster_size`"),
        (5, "p_in = 'sqr(0.5)'", 5, "`sqrt`"),
        (5, "p_in = { from = 0.1, to = 1, point = 3 }", 5, "`points`"),
        (7, "[method.ellipsoid]\nrefin = true", 8, "`refine`"),
        (7, "[method.qr]\nrefine = true", 7, "`ellipsoid`"),
        (7, "[[figure]]\nkind = 'scater'", 8, "`scatter`"),
        (7, "[[figure]]\nkind = 'recovery'\nx = 'k'\nwidht = 90", 10, "`width`"),
        (7, "[[figure]]\nkind = 'recovery'\nx = 'theta_mx'", 9, "`theta_max`"),
        (7, "[[conjecture]]\nname = 'c'\nconclusion = 'xi_mn < 1'", 9, "`xi_min`"),
    ]);
}

#[test]
fn an_impossible_value_is_named() {
    refuses_all(&[
        (5, "p_in = 0,5", 5, "not valid TOML"),
        (5, "p_in = 1.5", 5, "1.5"),
        (5, "p_in = nan", 5, "finite"),
        (5, "p_in = []", 5, "empty list"),
        (5, "p_in = 'p_in / 2'", 5, "depends on itself"),
        (5, "degree_in = 10", 5, "from 0 to 9"),
        (5, "", 2, "needs `p_in` or `degree_in`"),
        (5, "p_in = { from = 0, to = 1, points = 3, scale = 'log' }", 5, "above 0"),
        (5, "p_in = { from = 0, to = 1, step = 0 }", 5, "`step`"),
        (3, "k = 2.5", 3, "whole number"),
        (3, "k = 0", 3, "from 1"),
        (4, "cluster_size = 1", 3, "less than the number of vertices"),
        (1, "trials = 0", 1, "from 1"),
        (1, "theory = 'yes'", 1, "true or false"),
        (1, "methods = ['qr', 'qr']", 1, "twice"),
        (1, "methods = ['subset']", 1, "needs points"),
        (7, "sizes = [5, 5]", 7, "conflicts with `k`"),
        (7, "degree_out = 1", 7, "conflicts with `p_out`"),
        (7, "noise = 1", 7, "not of sbm"),
        (7, "[vars]\na = [1, 2]", 8, "no graph depends on it"),
        (7, "[vars]\nedges = 1", 8, "choose another"),
        (7, "[vars]\nari_median = 1", 8, "summary.csv"),
        (7, "[vars]\nrefine = 1\n[method.ellipsoid]\nrefine = true", 8, "methods.csv"),
        (7, "[[conjecture]]\nname = 'theorem1'\nconclusion = 'recovered'", 8, "no column"),
        (7, "[[conjecture]]\nname = 'c'\nconclusion = 'xi_min'", 9, "a condition"),
        (7, "[[figure]]\nkind = 'recovery'\nx = 'k'\nname = '../out'", 10, "a name starts"),
        (7, "[[figure]]\nkind = 'recovery'\nx = 'k'\nname = 'Trials'", 10, "taken"),
    ]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = format!("p_in = '{}1{}'", "(".repeat(33), ")".repeat(33));
    let range = "{ from = 0.1, to = 1, points = 400 }";
    refuses_all(&[
        (3, "k = 10001", 3, "at most 10000"),
        (4, "cluster_size = 1e10", 2, "vertices"),
        (4, "cluster_size = 1e6", 2, "edges"),
        (1, "trials = 20000001", 1, "to 20000000"),
        (5, "p_in = { from = 0, to = 1, points = 100001 }", 5, "to 100000"),
        (7, &format!("hub_p = {range}\ncross_weight = {range}"), 2, "more than 100000 points"),
        (5, &nested, 5, "more than 32 deep"),
    ]);
    let s =
        Scratch::with("e.toml", "[graph]\nk = 10000\ncluster_size = 1e4\np_in = 1e-4\np_out = 0");
    s.refuses("e.toml", "GB are available");
    s.write("e.toml", SWEEP.replace("trials = 6", "trials = 20000000"));
    s.refuses("e.toml", "e.toml:2: 80000000 trials are more than the limit");
    s.write("e.toml", "#".repeat(17 << 20));
    s.refuses("e.toml", "16 MiB");
}

#[test]
fn a_faulty_override_is_blamed_and_not_the_file() {
    let s = Scratch::with("e.toml", SWEEP);
    for (argument, message) in [
        ("trials", "KEY=VALUE"),
        ("trails=3", "`trials`"),
        ("p_in=2", "p_in"),
        ("graph.0.k=3", "unknown key `0`"),
        ("seed.x=1", "has no key `x`"),
        ("figure.3.width=90", "no entry 3"),
        ("figure.rat.width=90", "unknown key `rat`"),
    ] {
        s.refuses(&format!("e.toml --set {argument}"), message)
            .says(&format!("--set {argument}: "));
    }
    s.write("e.toml", GRAPH.join("\n"));
    s.refuses("e.toml --set figure.width=90", "declares no figure");
}

#[test]
fn all_configs_are_checked_before_the_first_runs() {
    let s = Scratch::with("e.toml", SWEEP);
    s.write("other/e.toml", SWEEP);
    s.write("f.toml", SWEEP);
    s.refuses("e.toml missing.toml", "missing.toml");
    s.refuses("e.toml other/e.toml", "would both write");
    s.refuses("e.toml --shard 3/3", "I from 0");
    assert!(!s.has("results"));
    s.ok("e.toml f.toml --out both --set trials=1");
    assert_eq!(s.read("both/e/trials.csv"), s.read("both/f/trials.csv"));
}
