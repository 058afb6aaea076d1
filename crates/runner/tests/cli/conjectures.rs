//! Users' own statements.

use crate::support::{SWEEP, Scratch, assert_close};

#[test]
fn half_of_sharp2_is_refuted_with_a_graph_to_show() {
    let s = Scratch::ran(
        "trials = 300\npartition = 'optimal'\nfigure = [{ kind = 'recovery', x = 'k' }]
         [graph]\nmodel = 'random'\nvertices = 6\nk = [2, 3]\np_edge = 0.15\nweight_spread = 1000
         [[conjecture]]\nname = 'half'\nconclusion = 'residual_norm <= sharp2_bound / 2'",
    );
    let line = s.table("a/verdicts.csv").pop().unwrap();
    assert!(line.number("violated") > 0.0 && line.number("holds") > 0.0);
    let trial = &line["refuting_trial"];
    s.ok("e.toml --out a").says(&format!("half is refuted by trial {trial}"));
    s.ok(&format!("export e.toml --trial {trial} --out case"));
    let checked = s.json("check case/graph.tsv --partition case/partition.tsv");
    let ratio = 2.0 * checked["residual_norm"].as_f64().unwrap()
        / checked["sharp2_bound"].as_f64().unwrap();
    assert!(ratio > 1.0 && checked["partition_optimal"] == true);
    assert_close(line.number("refuting_ratio"), ratio, 0.0, "ratio");
}

#[test]
fn each_conjecture_gets_its_verdicts_its_ratio_and_its_curve_without_new_trials() {
    let s = Scratch::ran(SWEEP);
    let conjectures = "conjecture = [
        { name = 'c', premise = 'theorem3_ratio < 3', conclusion = 'recovered' },
        { name = 'r', premise = 'phi_partition < 0.9', conclusion = 'recovered and partition_recovered' },
        { name = 'x', premise = 'recovered', conclusion = 'residual_norm < 0.05' },
    ]";
    s.write("e.toml", format!("{conjectures}\n{SWEEP}"));
    s.ok("e.toml --out a").says(" 0 of 24");
    let trials = s.table("a/trials.csv");
    for row in &trials {
        let [theorem3, phi, norm] =
            [("theorem3_ratio", 3.0), ("phi_partition", 0.9), ("residual_norm", 0.05)]
                .map(|(name, bound)| row.number(name) / bound);
        let recovered = row.is("recovered");
        for (name, premise, conclusion, ratio) in [
            ("c", theorem3 < 1.0, recovered, Some(theorem3)),
            ("r", phi < 1.0, recovered && row.is("partition_recovered"), Some(phi)),
            ("x", recovered, norm < 1.0, recovered.then_some(norm)),
        ] {
            let verdict = if !premise {
                "vacuous"
            } else if conclusion {
                "holds"
            } else {
                "violated"
            };
            assert_eq!(&row[name], verdict, "{name}");
            assert_eq!(row[&format!("{name}_ratio")].parse().ok(), ratio, "{name}");
        }
    }
    assert!((1..=3).all(|index| s.has(&format!("a/conjecture-{index}.pdf"))));
    s.ok("e.toml --out b --set conjecture.c.conclusion=partition_recovered");
    assert_eq!(&s.table("b/conjecture-1.csv")[0]["quantity"], "partition_recovered");
    let failures = trials.iter().filter(|row| !row.is("recovered"));
    let nearest = failures.map(|row| row.number("c_ratio")).fold(f64::INFINITY, f64::min);
    assert_eq!(
        s.table("a/verdicts.csv")[theory::STATEMENTS.len()].number("nearest_failure_ratio"),
        nearest
    );

    s.ok("e.toml --out a --set figure.rate.premises=r");
    assert!(s.has("a/conjecture-1.pdf") && !s.has("a/conjecture-2.pdf"));
}
