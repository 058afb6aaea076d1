//! Kinds of graph that have broken other spectral software.

use crate::support::{Scratch, assert_close, cliques, rows};
use std::collections::BTreeSet;

fn spectrum(s: &Scratch, arguments: &str) -> Vec<f64> {
    serde_json::from_value(s.json(&format!("spectrum {arguments}"))["eigenvalues"].clone()).unwrap()
}

fn labels(s: &Scratch, arguments: &str) -> Vec<String> {
    rows(&s.ok(&format!("cluster {arguments}")).out)
        .iter()
        .map(|row| row["cluster"].into())
        .collect()
}

#[test]
fn known_spectra_come_with_every_repeat() {
    let list = |n: usize, edge: &dyn Fn(usize) -> (usize, usize)| {
        String::from_iter((0..n).map(edge).map(|(u, v)| format!("{u} {v}\n")))
    };
    let cycle = |n: usize| {
        let value = |j: f64| 1.0 - (std::f64::consts::TAU * j / n as f64).cos();
        (list(n, &|v| (v, (v + 1) % n)), [0.0, 1.0, 1.0, 2.0, 2.0].map(value))
    };
    let (complete, star) = (100.0 / 99.0, list(4, &|v| (4, v)));
    for (edges, expected) in [
        cycle(20),
        cycle(1000),
        (cliques(1, 100), [0.0, complete, complete, complete, complete]),
        (star, [0.0, 1.0, 1.0, 1.0, 2.0]),
        (cliques(3, 5), [0.0, 0.0, 0.0, 1.25, 1.25]),
        (cliques(6, 5), [0.0; 5]),
    ] {
        let found = spectrum(&Scratch::with("g", &edges), "g -k 4");
        assert_eq!(found.len(), 5);
        found
            .iter()
            .zip(expected)
            .for_each(|(&found, expected)| assert_close(found, expected, 1e-12, "λ"));
    }
}

#[test]
fn components_are_the_clusters_unless_there_are_too_many() {
    let s = Scratch::with("g", &cliques(3, 4));
    assert_eq!(labels(&s, "g -k 3"), [["0"; 4], ["1"; 4], ["2"; 4]].concat());
    assert_eq!(s.json("spectrum g -k 5")["suggested_k"], 3);
    for command in ["cluster", "check"] {
        s.refuses(&format!("{command} g -k 2"), "3 components").says("--largest-component");
        assert_eq!(s.json(&format!("{command} g -k 2 --largest-component"))["n"], 4);
    }
}

#[test]
fn isolated_vertices_loops_and_repeats_are_counted() {
    let s = Scratch::with("g", &(cliques(2, 4) + "3 4\n4 3\n8 8\n"));
    s.ok("cluster g -k 2").says("loop").says("isolated vertices set aside: 1").says("\n8,\n");
    let found = s.json("check g -k 2");
    assert_eq!([&found["n"], &found["edges"], &found["isolated"]], [8, 13, 1]);
}

#[test]
fn the_scale_of_the_weights_does_not_matter() {
    let s = Scratch::with("g", &(cliques(2, 5) + "4 5\n"));
    for weight in ["1e-30", "1e30"] {
        s.write("scaled", s.read("g").replace('\n', &format!(" {weight}\n")));
        assert_close(spectrum(&s, "scaled -k 2")[1], spectrum(&s, "g -k 2")[1], 0.0, weight);
        assert_eq!(labels(&s, "scaled -k 2"), labels(&s, "g -k 2"));
        assert_eq!(s.json("check scaled -k 2")["verdicts"], s.json("check g -k 2")["verdicts"]);
    }
    s.write("wide", cliques(1, 3).replace('\n', " 1e12\n") + "2 3 1e-12\n3 4 1\n4 5 1\n3 5 1\n");
    assert_eq!(labels(&s, "wide -k 2"), ["0", "0", "0", "1", "1", "1"]);
}

#[test]
fn every_k_below_n_gives_k_clusters_without_gaps() {
    let s = Scratch::with("g", &(cliques(2, 4) + "3 4\n"));
    for k in 1..8 {
        assert_eq!(s.json(&format!("check g -k {k}"))["k"], k);
        for method in ["ellipsoid", "njw", "qr"] {
            let found =
                BTreeSet::from_iter(labels(&s, &format!("g -k {k} --method {method} --seed {k}")));
            assert_eq!(found, (0..k).map(|label| label.to_string()).collect());
        }
    }
    for command in ["check", "cluster", "spectrum"] {
        [0, 8, usize::MAX]
            .iter()
            .for_each(|k| drop(s.refuses(&format!("{command} g -k {k}"), "k must be")));
    }
}

#[test]
fn what_cannot_be_a_graph_is_refused() {
    let s = Scratch::with("g", "0 1 1\n1 2 2\n2 1 3\n");
    s.refuses("spectrum g -k 1", "--duplicates");
    assert_eq!(s.json("spectrum g -k 1 --duplicates sum")["file"]["total_weight"], 6.0);
    for weight in ["-1", "nan", "inf"] {
        s.write("g", format!("0 1 1\n1 2 {weight}\n2 3 1\n"));
        s.refuses("spectrum g -k 1", "g:2:");
    }
    s.write("g", "0 1 1 0 0\n1 0 1 0 0\n1 1 0 1 0\n0 0 1 0 1\n0 0 0 1 0\n");
    assert_eq!(s.json("cluster g -k 2")["edges"], 5);
    s.refuses("cluster g -k 2 --points", "matrix");
}

#[test]
fn repeated_points_are_clustered() {
    let point = |i: usize| format!("{},{},{}\n", i % 5 + i / 50 * 100, i % 2, i / 50);
    let s =
        Scratch::with("p.csv", &format!("x,y,class\n{}", String::from_iter((0..100).map(point))));
    assert_eq!(s.json("cluster p.csv --points -k 2")["ari"], 1.0);
}

#[test]
fn extreme_probabilities_give_no_edge_or_every_edge() {
    let s = Scratch::with(
        "e.toml",
        "figure = [{ kind = 'line', x = 'k', y = 'edges' }]\n[graph]\nsizes = [5, 5]\np_in = [0, 1]\np_out = [1e-9, 1]",
    );
    s.run("e.toml --out a").exits(1);
    assert_eq!(s.column("a/trials.csv", "edges"), ["0", "25", "20", "45"]);
    assert_eq!(s.column("a/trials.csv", "isolated"), ["10", "0", "0", "0"]);
}
