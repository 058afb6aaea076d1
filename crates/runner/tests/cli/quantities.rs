//! Users' quantities, the arrays behind them, and the one judge.

use crate::support::{SWEEP, Scratch, assert_close, cliques};

const SMALL: &str = "trials = 150\npartition = 'optimal'\nfigure = [{ kind = 'recovery', x = 'k' }]
    [[graph]]\nmodel = 'random'\nvertices = 7\nk = [2, 3]\np_edge = 0.15\nweight_spread = [1, 300]
    [[graph]]\nsizes = [4, 5]\np_in = 0.4\np_out = 0.2\nhub_p = 1\nweight_spread = 2\ncross_weight = [1e-4, 1e-2]\n";

#[test]
fn each_statement_typed_as_a_conjecture_gets_the_same_verdicts() {
    let typed = |statement: &theory::Statement| {
        let parts =
            [statement.given, statement.premise].into_iter().filter(|part| !part.is_empty());
        let (name, premise) = (statement.name, parts.collect::<Vec<_>>().join(" and "));
        format!(
            "[[conjecture]]\nname = 'my_{name}'\npremise = '{premise}'\nconclusion = '{}'\n",
            statement.conclusion
        )
    };
    let from_arrays = "[[conjecture]]\nname = 'rebuilt'\nconclusion = 'recovered'
        premise = 'max(cluster_phi) < lambda(k + 1) * (1 - runner_up)^2 * min(cluster_xi)^2 / (16 * k)'
        [quantities]\nrunner_up = 'max(theta where not(is_hub))'";
    let all: String = theory::STATEMENTS.iter().map(typed).collect();
    let s = Scratch::ran(&format!("{SMALL}{all}{from_arrays}"));
    let trials = s.table("a/trials.csv");
    let pairs = theory::STATEMENTS.iter().map(|it| (it.name, format!("my_{}", it.name)));
    for (name, typed) in pairs.chain([("theorem1", "rebuilt".into())]) {
        assert!(trials.iter().all(|row| row[name] == row[&typed]), "{typed}");
        let count = |verdict| trials.iter().filter(|row| &row[name] == verdict).count();
        assert!(count("holds") > 20 && count("vacuous") > 20, "{name}");
    }
}

#[test]
fn a_false_conjecture_is_violated_however_small_its_sides() {
    let s = Scratch::ran(&format!(
        "{}[[conjecture]]\nname = 'cubic'\nconclusion = 'structure_error <= phi_partition^3'
         [[conjecture]]\nname = 'gap'\nconclusion = 'lambda_k - lambda_k_plus_1 >= 0'",
        SWEEP.replace("[1e-5, 0.1, 1, 10]", "1e-7")
    ));
    for row in s.table("a/trials.csv") {
        assert!(row.number("structure_error") < 1e-12 && row.number("cubic_ratio") > 1e3);
        assert_eq!(
            [&row["cubic"], &row["gap"], &row["gap_ratio"]],
            ["violated", "violated", "inf"]
        );
    }
}

#[test]
fn check_judges_a_config_and_saves_the_arrays_under_the_files_names() {
    // Two stars of three leaves, whose centres are joined: the spectrum is 0, 1/4, 1, 1, 1, 1, 7/4, 2.
    let s = Scratch::with("g.csv", "source,target\n=a,b\n=a,c\n=a,d\nw,x\nw,y\nw,z\n=a,w\n");
    s.write(
        "mine.toml",
        "[vars]\nj = 7\n[quantities]\nshare = 'degree / cluster_volume'\nlargest = 'max(share)'\nlate = 'lambda(j)'
         beyond = 'lambda(9)'\nis_even = 'min(cluster_vertices) == max(cluster_vertices)'
         [[conjecture]]\nname = 'mine'\npremise = 'is_even'\nconclusion = 'largest < 1/2'",
    );
    let found = s.json("check g.csv -k 2 --config mine.toml --save d");
    assert_close(found["largest"].as_f64().unwrap(), 4.0 / 7.0, 0.0, "largest");
    assert_close(found["late"].as_f64().unwrap(), 1.75, 0.0, "λ₇");
    assert!(
        found["beyond"].is_null()
            && found["is_even"] == true
            && found["verdicts"]["mine"] == "violated"
    );
    s.ok("check g.csv -k 2 --config mine.toml").says("refutes the conjecture mine").says("1.75");

    let vertices = s.table("d/vertices.csv");
    assert_eq!(
        Vec::from_iter(vertices.iter().filter(|it| it.is("is_hub")).map(|it| &it["vertex"])),
        ["'=a", "w"]
    );
    let shape = s.table("d/ellipsoid.csv");
    for row in &vertices {
        assert_close(row.number("f1"), (row.number("degree") / 14.0).sqrt(), 0.0, "f1");
        let entry = |i: usize, j: usize| {
            let [a, b] = [i, j].map(|at| format!("f{}", at + 1));
            row.number(&a) * shape[i].number(&b) * row.number(&b)
        };
        assert_close(
            row.number("level"),
            entry(0, 0) + 2.0 * entry(0, 1) + entry(1, 1),
            0.0,
            "level",
        );
        assert_close(row.number("r_norm"), row.number("r1").hypot(row.number("r2")), 0.0, "r_norm");
    }
    assert_eq!(s.column("d/clusters.csv", "cluster_volume"), ["7.0", "7.0"]);
    s.ok("cluster g.csv -k 2 --save c");
    assert_eq!(s.column("c/vertices.csv", "is_hub"), s.column("d/vertices.csv", "is_hub"));
    let earlier = s.read("c/clusters.csv");
    s.ok("spectrum g.csv -k 2 --save c");
    assert!(!s.has("c/clusters.csv") && s.read("c/earlier/1/clusters.csv") == earlier);
    s.write("mine/clusters.csv", "vertex,cluster\n");
    s.refuses("spectrum g.csv -k 2 --save mine", "in the way");
    s.ok("spectrum g.csv -k 2 --save e");
    assert_eq!(s.column("e/vertices.csv", "f2"), s.column("d/vertices.csv", "f2"));
}

#[test]
fn a_faulty_quantity_is_refused_with_its_line() {
    let s = Scratch::with("g.txt", &cliques(1, 4));
    for (text, message) in [
        ("a = 'min_degree'", "the valid names are"),
        ("a = 'min(thetta)'", "`theta`"),
        ("a = 'b'\nb = 'a + 1'", "circle"),
        ("theta = '1'", "choose another"),
        ("'a b' = '1'", "cannot name"),
        ("a = 'sum(k)'", "needs an array"),
    ] {
        s.write("q.toml", format!("[quantities]\n{text}"));
        s.refuses("check g.txt -k 2 --config q.toml", message).says("q.toml:2: ");
    }
    s.write("e.toml", format!("theory = false\n{SWEEP}[quantities]\na = 'max(degree)'"));
    s.refuses("e.toml", "`theory = true`");
}
