//! Users' text stays text.

use crate::support::{SWEEP, Scratch, finish, rows};

const NAME: &str = r#"=a <&> _%$\ "q" 'r' `s`, φ→"#;

fn with_names() -> Scratch {
    let quoted = toml::Value::from(NAME);
    let conjecture = format!("[[conjecture]]\nname = {quoted}\nconclusion = 'xi_min < 1'");
    let s = Scratch::with("my $e.toml", &format!("{SWEEP}label = {quoted}\n{conjecture}"));
    let overrides =
        ["title", "figure.rate.title"].map(|key| ["--set".into(), format!("{key}={NAME}")]);
    finish(s.command("--out a").arg("my $e.toml").args(overrides.concat())).exits(0).says(NAME);
    s
}

#[test]
fn titles_and_conjectures_come_out_as_typed() {
    let s = with_names();
    let (report, escaped) = (s.read("a/README.md"), r#"=a \<\&\> \_%\$\\ "q" 'r' \`s\`, φ→"#);
    assert!(report.starts_with(&format!("# {escaped}\n")), "{report}");
    assert!(report.contains(&format!("| {escaped} | conjecture | 24 |")), "{report}");
    assert!(report.contains(&format!("right side of {escaped} against")), "{report}");

    let trial = &s.table("a/trials.csv")[0];
    // A spreadsheet takes what follows an apostrophe for text, and not for a formula.
    let marked = format!("'{NAME}");
    assert_eq!([&trial["label"], &trial[&marked]], [&marked, "holds"]);
    assert_eq!(s.column("a/verdicts.csv", "statement").last().unwrap(), &marked);

    let latex = concat!(
        r"\texttt{{\char61}a {\char60}{\char38}{\char62} {\char95}{\char37}{\char36}{\char92} ",
        r"{\char34}q{\char34} \textquotesingle{}r\textquotesingle{} ",
        r"\textasciigrave{}s\textasciigrave{}{\char44} $\phi$[U+2192]} & 24 &",
    );
    assert!(s.read("a/verdicts.tex").contains(latex), "{}", s.read("a/verdicts.tex"));

    for name in ["a/rate.svg", "a/conjecture-1.svg"] {
        roxmltree::Document::parse(&s.read(name)).unwrap();
        assert!(!s.read(name).contains("<&>"));
    }
}

#[test]
fn a_columns_name_does_not_change_what_is_drawn() {
    let drawn = |name: &str| {
        let [name, ratio] = [name.into(), format!("{name}_ratio")].map(serde_json::Value::from);
        let labels = format!("x_label = 'x', y_label = 'y', labels = {{ {ratio} = 'r' }}");
        let s = Scratch::ran(&SWEEP.replace(
            "figure = [",
            &format!(
                "conjecture = [{{ name = {name}, conclusion = 'xi_min < 1' }}]\nfigure = [
                 {{ name = 'y', kind = 'line', x = 'cross_weight', y = {ratio}, {labels} }},
                 {{ name = 'x', kind = 'recovery', x = {ratio}, {labels} }},"
            ),
        ));
        [s.read("a/x.svg"), s.read("a/y.svg")]
    };
    assert!(drawn(&format!("{NAME}~22|;#")) == drawn("plain"));
}

#[cfg(unix)]
#[test]
fn the_reports_command_remakes_the_folder() {
    let s = with_names();
    let report = s.read("a/README.md");
    let words =
        report.lines().find_map(|line| line.strip_prefix("    cargo run -p runner -- ")).unwrap();
    s.shell(&format!("\"$0\" {words}")).exits(0);
    s.assert_same_results("a", "results/my $e");
}

#[test]
fn vertex_names_come_out_as_typed() {
    // The first of each four is joined to the others, and the last ones to each other.
    let names = [NAME, "007", "7", "x", "=1+1", "<b>", "a;b", "#1"];
    let cell = |vertex: usize| format!("\"{}\"", names[vertex].replace('"', "\"\""));
    let edges = [(0, 1), (0, 2), (0, 3), (1, 2), (4, 5), (4, 6), (4, 7), (5, 6), (3, 7)];
    let lines: String = edges.iter().map(|&(u, v)| format!("{},{}\n", cell(u), cell(v))).collect();
    let s = Scratch::with("g.csv", &format!("source,target\n{lines}"));
    s.ok("cluster g.csv -k 2 -o labels.csv");
    let labels = rows(&s.read("labels.csv"));
    let marked =
        names.map(|name| if name.starts_with('=') { format!("'{name}") } else { name.into() });
    assert_eq!(Vec::from_iter(labels.iter().map(|row| &row["vertex"])), marked);
    assert_eq!(
        s.json("check g.csv --partition labels.csv")["i_star"],
        serde_json::json!([NAME, "=1+1"])
    );
    s.ok("check g.csv -k 2").says(NAME);
}
