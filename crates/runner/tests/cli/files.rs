//! Users' own graphs and points, in commands and in experiments.

use crate::support::{Scratch, assert_close, cliques, finish};

/// Two cliques of five joined by an edge, whose conductance is 1/21, and their partition.
fn barbell() -> Scratch {
    let s = Scratch::with("data/g.txt", &(cliques(2, 5) + "4 5\n"));
    s.write("data/truth.txt", String::from_iter((0..10).map(|v| format!("{v} {}\n", v / 5))));
    s
}

#[test]
fn cluster_scores_plots_and_keeps_its_inputs() {
    let s = barbell();
    let found =
        s.json("cluster data/g.txt -k 2 --method njw --refine --truth data/truth.txt -o out.csv");
    for (key, value) in [
        ("n", 10.0),
        ("edges", 21.0),
        ("components", 1.0),
        ("ari", 1.0),
        ("max_conductance", 1.0 / 21.0),
        ("ncut", 2.0 / 21.0),
    ] {
        assert_close(found[key].as_f64().unwrap(), value, 0.0, key);
    }
    assert!(
        found["method"] == "njw"
            && found["seconds"]["read"].is_f64()
            && found["seconds"]["compute"].is_f64()
    );
    assert_eq!(s.table("out.csv").len(), 10);
    for (name, start) in [("p.pdf", &b"%PDF"[..]), ("p.png", b"\x89PNG"), ("p.svg", b"<svg")] {
        s.ok(&format!("cluster data/g.txt -k 2 --plot {name}"));
        assert!(s.bytes(name).starts_with(start), "{name}");
    }
    s.refuses("cluster data/g.txt -k 2 --plot p.jpg", ".pdf, .svg or .png");
    s.refuses("cluster data/g.txt -k 2 -o data/../data/g.txt", "is an input");
    s.refuses("cluster data/g.txt -k 2 --method nwj", "`njw`");
    s.refuses("cluster data/g.txt -k 2 --method njw --set restart=3", "`restarts`");
    s.run("cluster data/g.txt -k 2 -o missing/out.csv").exits(1).says("cannot write");
}

#[test]
fn check_says_which_partition_it_judged() {
    let s = barbell();
    s.ok("check data/g.txt -k 2").says("optimal: the theorems are checked as printed");
    s.refuses("check data/g.txt -k 3 --partition data/truth.txt", "leave -k out");
    s.write("mixed.txt", String::from_iter((0..10).map(|v| format!("{v} {}\n", v % 2))));
    s.ok("check data/g.txt --partition mixed.txt").says("given, and not optimal");
    s.write("short.txt", "0 0\n1 1\n");
    s.refuses("check data/g.txt --partition short.txt", "short.txt");

    s.write(
        "p.csv",
        String::from_iter((0..12).map(|i| format!("{}.5,0.25,{}\n", i + i / 6 * 9, i % 2))),
    );
    let points = "check p.csv --points --neighbours 3 --labels last";
    assert_eq!(s.json(points)["partition"], "given");
    s.ok(&format!("{points} -k 2 --json")).says("\"partition\": \"optimal\"").says("without -k");
}

#[test]
fn an_experiment_reads_files_beside_it_and_notices_a_change() {
    let s = barbell();
    let figure = "figure = [{ kind = 'line', x = 'k', y = 'phi_partition' }]";
    s.write(
        "data/e.toml",
        format!("{figure}\n[graph]\nfile = 'g.txt'\ntruth = 'truth.txt'\nk = [2, 3]"),
    );
    s.ok("data/e.toml --out a");
    assert_eq!(s.column("a/trials.csv", "partition"), ["given", "optimal"]);
    assert_close(s.table("a/trials.csv")[0].number("phi_partition"), 1.0 / 21.0, 0.0, "φ");
    s.ok("data/e.toml --out a").says(" 0 of 2");

    s.write("data/g.txt", cliques(2, 5) + "4 5\n3 6\n");
    s.ok("data/e.toml --out a").says(" 2 of 2");
    assert_close(s.table("a/trials.csv")[0].number("phi_partition"), 2.0 / 22.0, 0.0, "φ");
    s.remove("data/g.txt");
    s.refuses("data/e.toml --out a", "e.toml:3: ").says("g.txt");
    s.ok("plot a");
}

#[test]
fn standard_input_is_read_and_a_closed_output_is_no_failure() {
    let s = barbell();
    for arguments in ["spectrum - -k 2", "check - -k 2", "cluster - -k 2", "check - -k 2 --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let graph = std::fs::File::open(s.path("data/g.txt")).unwrap();
        finish(
            s.command(arguments).stdin(graph).stdout(writer.try_clone().unwrap()).stderr(writer),
        )
        .exits(0);
    }
}

#[test]
fn a_tolerance_gives_the_digits_of_a_large_graph() {
    // The hypercube of 14 dimensions has the eigenvalues 0, then 1/7 fourteen times, then 2/7.
    let edge =
        |v: usize, bit: usize| (v & 1 << bit == 0).then(|| format!("{v} {}\n", v | 1 << bit));
    let edges = (0..1 << 14).flat_map(|v| (0..14).filter_map(move |bit| edge(v, bit)));
    let s = Scratch::with("cube.txt", &String::from_iter(edges));
    let found = s.json("spectrum cube.txt -k 15 --tolerance 1e-11");
    assert!((found["eigenvalues"][15].as_f64().unwrap() - 2.0 / 7.0).abs() < 1e-10);
    s.refuses("spectrum cube.txt -k 2 --tolerance 1", "from 1e-12 to 1e-3");
}

#[test]
fn points_whose_clusters_take_turns_are_sampled_fairly() {
    let point = |i: u32| {
        let (shift, i) = (1.15 * f64::from(i % 3), f64::from(i));
        format!("{},{}\n", (i * 0.7548776662).fract() + shift, (i * 0.569840291).fract())
    };
    let s = Scratch::with("p.csv", &String::from_iter((0..12000).map(point)));
    let found = s.json("cluster p.csv --points -k 3 --method subset");
    assert!(found["converged"] == true && found["smallest_cluster"] == 4000);
}

#[test]
fn a_large_graph_is_not_drawn_even_if_its_labels_are_passed_over() {
    let point = |i: usize| format!("{},{},{}\n", i % 2 * 100, i / 2, ["a", "b"][i % 2]);
    let s = Scratch::with("p.csv", &format!("x,y,c\n{}", String::from_iter((0..202).map(point))));
    s.refuses(
        "check p.csv --points --labels c -k 2 --effort 0 --draw g.svg",
        "at most 200 vertices",
    );
}
