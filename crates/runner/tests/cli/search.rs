//! `runner search`, and an experiment's `[[search]]`.

use crate::support::{Scratch, assert_close};

const CONFIG: &str = "trials = 20\npartition = 'optimal'\nfigure = [{ kind = 'recovery', x = 'k' }]
    [graph]\nmodel = 'random'\nvertices = 6\nk = 2\np_edge = 0.15\nweight_spread = [3, 30]
    [quantities]\nby_spread = 'weight_spread * xi_min'
    [[conjecture]]\nname = 'twice'\nconclusion = 'phi_ellipsoid <= 2 * phi_optimum'
    [[conjecture]]\nname = 'gap'\nconclusion = 'lambda_k_plus_1 - 1.01 * lambda_k >= 0'
    [[conjecture]]\nname = 'swept'\nconclusion = 'by_spread > 0'\n";

fn found(s: &Scratch, folder: &str, name: &str) -> f64 {
    s.table(&format!("{folder}/search.csv"))[0].number(name)
}

#[test]
fn a_conjecture_is_refuted_by_a_small_graph_that_check_confirms() {
    let s = Scratch::with("e.toml", CONFIG);
    for name in ["twice", "gap"] {
        s.ok(&format!("search e.toml --statement {name} --out {name} --evaluations 20000"))
            .says("is refuted");
        let report = s.read(&format!("{name}/README.md"));
        let command = report.lines().find_map(|line| line.strip_prefix("    runner ")).unwrap();
        let in_folder = command.replace("graph.tsv", &format!("{name}/graph.tsv"));
        let in_folder = ["partition.tsv", "definitions.toml"]
            .iter()
            .fold(in_folder, |text, file| text.replace(file, &format!("{name}/{file}")));
        let checked = s.json(&in_folder);
        assert!(checked["verdicts"][name] == "violated" && checked["partition_optimal"] == true);
        assert!(found(&s, name, "n") <= 6.0);
        let graph = s.read(&format!("{name}/graph.tsv"));
        let weights = graph
            .lines()
            .filter(|it| !it.starts_with('#'))
            .filter_map(|line| line.split('\t').nth(2));
        assert!(
            weights.map(|it| it.parse::<f64>().unwrap()).all(|it| it.fract() == 0.0 && it < 1000.0),
            "{graph}"
        );
        assert!(
            s.bytes(&format!("{name}/graph.pdf")).starts_with(b"%PDF")
                && s.read(&format!("{name}/matrix.tex")).contains("array")
        );
    }
}

#[test]
fn a_search_beats_the_sweep_keeps_its_condition_and_ignores_the_threads() {
    let s = Scratch::ran(CONFIG);
    let arguments = "search e.toml --statement sharp2 --evaluations 6000 --where phi_partition<0.1";
    for threads in [1, 3] {
        s.ok(&format!("{arguments} --out t{threads} --threads {threads}"));
    }
    assert!(s.results("t1") == s.results("t3") && found(&s, "t1", "evaluations") <= 6000.0);
    let trials = s.table("a/trials.csv");
    let ratios = trials
        .iter()
        .filter(|row| row.number("phi_partition") < 0.1)
        .map(|row| row.number("sharp2_ratio"));
    let (best, shrunk) = (found(&s, "t1", "best_ratio"), found(&s, "t1", "ratio"));
    assert!(ratios.fold(0.0, f64::max) < best && best < 1.0 && shrunk >= 0.997 * best);
    let checked = s.json("check t1/graph.tsv --partition t1/partition.tsv");
    assert!(checked["phi_partition"].as_f64().unwrap() < 0.1);
    assert_close(checked["sharp2_ratio"].as_f64().unwrap(), shrunk, 0.0, "ratio");
}

#[test]
fn an_experiment_stores_its_searches_and_reports_them() {
    let s = Scratch::ran(&format!(
        "{CONFIG}[[search]]\nstatement = ['theorem3', 'twice']\nk = 2\nevaluations = 3000"
    ));
    let rows = s.table("a/searches.csv");
    assert_eq!([&rows[0]["statement"], &rows[0]["verdict"]], ["theorem3", "vacuous"]);
    // `sharp3` proves that Theorem 3's constant can grow by √2.
    assert!(rows[0].number("best_ratio") >= 2f64.sqrt());
    let checked = s.json("check a/search-1-graph.tsv --partition a/search-1-partition.tsv");
    assert!(
        checked["active_is_i_star"] == false
            && s.read("a/README.md").contains("search-2-graph.png")
    );
    let before = s.results("a");
    s.ok("e.toml --out a");
    s.ok("plot a");
    assert!(s.results("a") == before && s.has("a/.store/2.log") && !s.has("a/.store/3.log"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_search_keeps_its_best_graph() {
    let s = Scratch::with("e.toml", CONFIG);
    let script = "(until test -e out/.store/files; do sleep 0.1; done; sleep 2; kill -INT $$) &
        exec \"$0\" search e.toml --statement sharp2 --out out --evaluations 1000000000";
    s.shell(script).exits(0).says("interrupted");
    assert!(found(&s, "out", "best_ratio") > 0.0 && s.has("out/graph.png"));
}

#[test]
fn what_cannot_be_searched_for_is_refused() {
    let s = Scratch::ran(CONFIG);
    for (arguments, message) in [
        ("--statement sharp22", "`sharp2`"),
        ("--statement swept", "on a single graph"),
        ("--statement sharp2 --vertices 25", "from 3 to 24"),
        ("--statement sharp2 -k 12", "below `vertices`"),
        ("--statement sharp2 --where phi", "unknown"),
    ] {
        s.refuses(&format!("search e.toml {arguments} --out b"), message);
    }
    s.refuses("search e.toml --statement sharp2 --out a", "holds an experiment's results");
    assert!(!s.has("b"));
}

#[test]
fn a_conjecture_about_the_model_is_refused_and_a_free_constant_is_not() {
    let s = Scratch::with(
        "e.toml",
        "[vars]\nc = 0.5\nw = 0.01\n[graph]\nk = 2\ncluster_size = 4\np_in = 1\np_out = 0.5\ncross_weight = 'w'",
    );
    let search = "search e.toml --statement sharp2 --evaluations 500 --out x --where";
    for (condition, name) in [
        ("n<2*cluster_size", "cluster_size"),
        ("phi_partition<w", "`w`"),
        ("ari_truth>0", "no true clusters"),
    ] {
        s.refuses(&format!("{search} {condition}"), name);
    }
    s.ok(&format!("{search} phi_partition<c"));
}

#[test]
fn an_earlier_finding_is_set_aside() {
    let s = Scratch::with("e.toml", CONFIG);
    s.ok("search e.toml --statement gap --evaluations 500 --out x");
    for (number, next) in [(1, "search e.toml --statement sharp2 --evaluations 500"), (2, "e.toml")]
    {
        let graph = s.read("x/graph.tsv");
        s.ok(&format!("{next} --out x"));
        assert_eq!(s.read(&format!("x/earlier/{number}/graph.tsv")), graph);
    }
}

#[test]
fn a_variable_that_follows_a_swept_key_is_no_constant() {
    let s = Scratch::with(
        "e.toml",
        "[vars]\nlimit = 'cross_weight'
         [graph]\nk = 2\ncluster_size = 4\np_in = 1\np_out = 0.3\ncross_weight = [1e-6, 1]
         [[conjecture]]\nname = 'c'\nconclusion = 'phi_partition <= limit'",
    );
    s.refuses("search e.toml --statement c --evaluations 100 --out x", "`limit`");
}
