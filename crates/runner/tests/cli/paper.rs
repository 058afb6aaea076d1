//! Figures and tables that say what the trials say.

use crate::support::{SWEEP, Scratch, assert_close, cliques};

#[test]
fn ari_is_against_the_truth_at_any_k() {
    let s = Scratch::with("g.txt", &(cliques(4, 5) + "0 5\n1 6\n5 10\n10 15\n11 16\n"));
    s.write("t.txt", String::from_iter((0..20).map(|v| format!("{v} {}\n", v / 5))));
    s.write(
        "e.toml",
        "figure = [{ name = 'f', kind = 'line', x = 'k', y = 'ari' }]
         [graph]\nfile = 'g.txt'\ntruth = 't.txt'\nk = [2, 4]",
    );
    s.ok("e.toml --out a");
    // Two clusters of two cliques keep the 40 true pairs together, among 90 of all 190 pairs.
    let chance = 40.0 * 90.0 / 190.0;
    let rows = s.table("a/f.csv");
    assert_close(rows[0].number("value"), (40.0 - chance) / (65.0 - chance), 0.0, "k = 2");
    assert_eq!(rows[1].number("value"), 1.0);
}

#[test]
fn a_refuted_sign_does_not_plot_as_safe() {
    let s = Scratch::ran(&format!(
        "{SWEEP}[[conjecture]]\nname = 'c'\nconclusion = '0.5 - cross_weight >= 0'"
    ));
    let rows = s.table("a/conjecture-1.csv");
    let ratios: Vec<_> = rows.iter().take(4).map(|row| row.number("value") >= 1.0).collect();
    assert_eq!(ratios, [false, false, true, true]);
    for file in ["a/README.md", "a/conjecture-1.tex"] {
        assert!(s.read(file).contains("arrow at the frame: 2 infinite values"), "{}", s.read(file));
    }
}

#[test]
fn the_largest_ratio_is_the_verdict_tables_tightest() {
    let s = Scratch::with("e.toml", SWEEP);
    s.write(
        "f.toml",
        "[[figure]]\nname = 'f'\nkind = 'line'\nx = 'k'\ny = 'sharp2_ratio'\nstatistic = 'max'",
    );
    s.ok("e.toml --out a");
    s.ok("plot a --config f.toml");
    let verdicts = s.table("a/verdicts.csv");
    let line = verdicts.iter().find(|line| &line["statement"] == "sharp2").unwrap();
    let point = &s.table("a/f.csv")[0];
    assert_close(point.number("value"), line.number("tightest_ratio"), 0.0, "the largest ratio");
    assert!(line.number("vacuous") > 0.0 && point.number("missing") >= line.number("vacuous"));
    assert!(s.read("a/f.tex").contains(&format!("without a ratio: {} trials", &point["missing"])));
}

#[test]
fn an_index_gives_names_series_and_axes() {
    let s = Scratch::with("index.csv", "file,k,family,size\na.txt,2,small,4\nb.txt,2,large,6\n");
    s.write("a.txt", cliques(2, 4) + "0 4\n");
    s.write("b.txt", cliques(2, 6) + "0 6\n");
    s.write(
        "e.toml",
        "figure = [{ name = 'f', kind = 'line', x = '2 * size', y = 'edges - 1', series = 'family' },
                   { name = 'g', kind = 'line', x = 'family', y = 'n' }]\n[graph]\nindex = 'index.csv'",
    );
    s.ok("e.toml --out a");
    let rows = s.table("a/f.csv");
    let points =
        rows.iter().map(|row| (&row["family"], row.number("2 * size"), row.number("value")));
    assert_eq!(Vec::from_iter(points), [("small", 8.0, 12.0), ("large", 12.0, 30.0)]);
    assert!(s.read("a/g.svg").contains("<title>large</title>"));
}

#[test]
fn plot_remakes_a_table_with_and_without_the_store() {
    let table = "[[table]]\nname = 't'\nvalues = ['ari', 'exact']\ncolumns = 'cross_weight'\nagainst = 'ellipsoid'";
    let s = Scratch::ran(&format!("methods = ['ellipsoid', 'qr']\n{SWEEP}{table}"));
    let before = s.results("a");
    s.copy("a", "clone");
    s.as_cloned("clone");
    s.ok("plot a");
    assert!(s.results("a") == before && s.read("a/README.md").contains(&s.read("a/t.md")));
    for folder in ["a", "clone"] {
        s.ok(&format!("plot {folder} --set table.t.spread=interval"));
    }
    for name in ["t.tex", "t.md", "README.md"] {
        let [a, clone] = ["a", "clone"].map(|folder| s.bytes(&format!("{folder}/{name}")));
        assert!(a == clone && a != before[name], "{name}");
    }
    s.refuses("plot clone --set table.t.against=qr", "needs the trials' tables");
    s.refuses("e.toml --out b --set table.t.name=rate", "two figures or tables are named");
    s.refuses("e.toml --out b --set table.t.highest=nmi", "not among `values`");
}

/// Eight graphs, and everything that pools their trials.
const POOLED: &str = "trials = 8
    methods = ['ellipsoid', 'qr']
    table = [{ name = 't', values = ['ari', 'exact'], against = 'ellipsoid' }]
    figure = [
      { name = 'line', kind = 'line', x = 'k', y = 'ari', against = 'ellipsoid' },
      { name = 'along', kind = 'line', x = 'edges', y = 'ari', along = 'k' },
      { name = 'bins', kind = 'recovery', x = 'phi_partition' },
      { name = 'bars', kind = 'histogram', x = 'edges' },
      { name = 'map', kind = 'heatmap', x = 'k', y = 'p_in' },
    ]
    [graph]\nk = 2\ncluster_size = 15\np_in = 0.4\np_out = 0.2\n";

#[test]
fn a_graph_under_several_labels_counts_once_where_they_are_pooled() {
    let s = Scratch::ran(POOLED);
    s.ok("e.toml --out b --set label=['w','x','y','z']");
    for name in ["t", "line", "along", "bins", "bars", "map"] {
        let [alone, labelled] = ["a", "b"].map(|folder| {
            let mut rows = s.table(&format!("{folder}/{name}.csv"));
            rows.iter_mut().for_each(|row| drop(row.0.remove("about")));
            (rows, s.read(&format!("{folder}/{name}.tex")).contains("counts once"))
        });
        assert_eq!(alone.0, labelled.0, "{name}");
        assert!(!alone.1 && labelled.1, "{name}");
    }
    s.ok("plot b --set table.t.columns=label");
    assert_eq!(s.column("b/t.csv", "count"), ["8"; 16]);
    assert!(!s.read("b/t.tex").contains("counts once"));
}

#[test]
fn two_values_on_one_graph_are_not_pooled() {
    let s =
        Scratch::ran(&(POOLED.replace("= 15", "= 'round(size)'") + "[vars]\nsize = [15, 15.1]"));
    s.refuses("plot a --set table.t.values=size*edges", "share their graphs");
    s.write(
        "f.toml",
        "figure = [{ name = 'f', kind = 'line', x = 'k', y = 'size * n', statistic = 'max' }]",
    );
    s.ok("plot a --config f.toml");
    assert_close(s.table("a/f.csv")[0].number("value"), 453.0, 0.0, "the largest value");
}

#[test]
fn a_graph_without_the_baseline_is_not_compared() {
    let s = Scratch::with(
        "e.toml",
        "trials = 12\ntheory = false\nmethods = ['ellipsoid', 'qr']
         figure = [{ kind = 'line', x = 'k', y = 'n' }]
         table = [{ name = 't', values = 'exact', columns = 'k', against = { method = 'qr', k = 2 } }]
         [graph]\nmodel = 'ring-of-cliques'\nk = [2, 3]\ncluster_size = 5",
    );
    s.run("e.toml --out a").exits(1).says("`against`: it fits no row of trial");
    s.ok("e.toml --out a --set table.t.where.k=2");
    assert_eq!(s.column("a/t.csv", "pairs"), ["12", ""]);
}
