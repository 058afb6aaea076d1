//! `runner plot`

use crate::support::{SWEEP, Scratch};

const NEW: &str = "[[figure]]\nkind = 'line'\nx = 'cross_weight'\ny = 'edges'";

#[test]
fn restyling_gives_the_same_figure_with_and_without_the_store() {
    let s = Scratch::ran(SWEEP);
    let before = s.results("a");
    s.copy("a", "clone");
    s.as_cloned("clone");
    s.ok("plot a");
    assert!(s.results("a") == before);
    s.ok("plot a --set figure.rate.width=120");
    s.ok("plot clone --set figure.width=120");
    s.ok("e.toml --out run --set figure.0.width=120");
    assert!(
        s.bytes("a/rate.pdf") != before["rate.pdf"] && s.bytes("a/rate.csv") == before["rate.csv"]
    );
    for name in ["rate.pdf", "rate.svg", "rate.png", "figures.toml"] {
        let [a, clone, run] =
            ["a", "clone", "run"].map(|folder| s.bytes(&format!("{folder}/{name}")));
        assert!(a == clone && a == run, "{name}");
    }
}

#[test]
fn a_new_figure_joins_the_others_until_the_next_run() {
    let s = Scratch::ran(SWEEP);
    let before = s.results("a");
    s.write("new.toml", NEW);
    s.ok("plot a --config new.toml");
    s.ok("plot a --set figure.line-edges-cross_weight.font_size=9");
    assert_eq!(s.table("a/line-edges-cross_weight.csv").len(), 4);
    let (report, list) = (s.read("a/README.md"), s.read("a/figures.toml"));
    assert!(report.contains("(<rate.png>)") && report.contains("(<line-edges-cross_weight.png>)"));
    assert_eq!([report.matches("## Figures").count(), list.matches("font_size").count()], [1, 1]);
    s.ok("e.toml --out a");
    assert!(s.results("a") == before);
}

#[test]
fn a_refused_plot_changes_nothing() {
    let s = Scratch::ran(SWEEP);
    s.write(
        "two.toml",
        format!(
            "[[figure]]\nname = 'rate'\nkind = 'recovery'\nx = 'cross_weight'\nwidth = 99\n{NEW}"
        ),
    );
    s.write("typo.toml", NEW.replace("figure", "figures"));
    s.refuses("plot missing --config two.toml", "missing holds no finished run");
    s.refuses("plot a --config typo.toml", "`figure`");
    s.refuses("plot a --set trials=3", "only keys that begin with `figure.`");
    s.refuses("plot a --set figure.rate.name=../out", "a name starts");
    s.as_cloned("a");
    let before = s.results("a");
    s.refuses("plot a --config two.toml", "run the experiment");
    s.refuses("plot a --set figure.rate.y=active_is_i_star", "figure `rate`");
    s.refuses("plot a --set figure.rate.name=../a/rate", "a name starts");
    assert!(s.results("a") == before && !s.has("missing") && !s.has("out.pdf"));
}
