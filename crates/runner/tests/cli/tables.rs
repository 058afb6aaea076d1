//! The summary, the verdicts and the ladder, against numbers worked out here from the trials.

use crate::support::{Row, SWEEP, Scratch, assert_close};

fn quantile(rows: &[Row], value: impl Fn(&Row) -> f64, q: f64) -> f64 {
    let mut values: Vec<f64> = rows.iter().map(value).collect();
    values.sort_by(f64::total_cmp);
    let rank = q * (values.len() - 1) as f64;
    values[rank as usize] * (1.0 - rank.fract()) + values[rank.ceil() as usize] * rank.fract()
}

fn count(rows: &[Row], test: impl Fn(&Row) -> bool) -> f64 {
    rows.iter().filter(|row| test(row)).count() as f64
}

#[test]
fn the_summary_follows_from_the_trials() {
    let s = Scratch::ran(SWEEP);
    let [summary, trials, methods] =
        ["summary", "trials", "methods"].map(|name| s.table(&format!("a/{name}.csv")));
    assert_eq!((summary.len(), trials.len(), methods.len()), (4, 24, 24));
    for ((point, trials), methods) in summary.iter().zip(trials.chunks(6)).zip(methods.chunks(6)) {
        let check =
            |name: String, expected| assert_close(point.number(&name), expected, 1e-9, &name);
        assert!(trials.iter().all(|trial| trial["trial"].starts_with(&point["point"])));
        for (prefix, rows, flag) in [
            ("", trials, "recovered"),
            ("", trials, "partition_optimal"),
            ("", trials, "theorem3_premise"),
            ("ellipsoid_", methods, "exact"),
        ] {
            let (p, z) = (count(rows, |row| row.is(flag)) / 6.0, 1.959963985f64.powi(2) / 6.0);
            let (centre, radius) = (p + z / 2.0, (z * p * (1.0 - p) + z * z / 4.0).sqrt());
            check(format!("{prefix}{flag}_rate"), p);
            check(format!("{prefix}{flag}_low"), (centre - radius) / (1.0 + z));
            check(format!("{prefix}{flag}_high"), (centre + radius) / (1.0 + z));
        }
        for name in ["phi_partition", "theta_max", "residual_norm", "theorem1_ratio", "ari"] {
            for (suffix, q) in [("q10", 0.1), ("median", 0.5), ("q90", 0.9)] {
                check(format!("{name}_{suffix}"), quantile(trials, |row| row.number(name), q));
            }
        }
        for name in ["ari", "max_conductance"] {
            check(
                format!("ellipsoid_{name}_mean"),
                methods.iter().map(|row| row.number(name)).sum::<f64>() / 6.0,
            );
        }
        for verdict in ["holds", "vacuous", "undecided", "violated"] {
            check(format!("sharp3_{verdict}"), count(trials, |row| &row["sharp3"] == verdict));
        }
    }
    assert!(
        summary[0].number("recovered_rate") == 1.0 && summary[3].number("recovered_rate") < 0.5
    );
}

#[test]
fn the_verdict_table_follows_from_the_trials() {
    let s = Scratch::ran(SWEEP);
    let (verdicts, trials) = (s.table("a/verdicts.csv"), s.table("a/trials.csv"));
    assert_eq!(verdicts.len(), theory::STATEMENTS.len());
    for line in &verdicts {
        let name = &line["statement"];
        let ratio = |row: &Row| row.number(&format!("{name}_ratio"));
        for verdict in ["holds", "vacuous", "undecided", "violated"] {
            assert_eq!(line.number(verdict), count(&trials, |row| &row[name] == verdict), "{name}");
        }
        let on_optimum =
            count(&trials, |row| &row[name] != "vacuous" && row.is("partition_optimal"));
        assert_eq!(line.number("on_optimum"), on_optimum, "{name}");
        let held = trials.iter().filter(|row| &row[name] == "holds" && !ratio(row).is_nan());
        let tightest = held.max_by(|a, b| ratio(a).total_cmp(&ratio(b))).unwrap();
        assert_eq!(
            (&line["tightest_trial"], line.number("tightest_ratio")),
            (&tightest["trial"], ratio(tightest))
        );
        let row = format!("| {} | {} | {} |", &line["origin"], &line["holds"], &line["vacuous"]);
        assert!(s.read("a/README.md").contains(&format!("| {} {row}", name.replace('_', "\\_"))));
    }
    let failures = trials.iter().filter(|row| !row.is("recovered"));
    let nearest = failures.map(|row| row.number("theorem1_ratio")).fold(f64::INFINITY, f64::min);
    let theorem1 = verdicts.iter().find(|line| &line["statement"] == "theorem1").unwrap();
    assert_eq!(theorem1.number("nearest_failure_ratio"), nearest);
}

#[test]
fn the_ladder_follows_from_the_trials() {
    let s = Scratch::ran(&format!("ladder = 'cross_weight'\n{SWEEP}"));
    let (ladder, trials) = (s.table("a/ladder.csv"), s.table("a/trials.csv"));
    let log_medians = |value: &dyn Fn(&Row) -> f64| {
        Vec::from_iter(trials.chunks(6).map(|rows| quantile(rows, value, 0.5).ln()))
    };
    let crossing = |ratio: &dyn Fn(&Row) -> f64, name: &str| {
        let (y, x) = (log_medians(ratio), log_medians(&|row| row.number(name)));
        let i = y.iter().position(|&y| y >= 0.0).unwrap();
        (x[i] - y[i] * (x[i] - x[i - 1]) / (y[i] - y[i - 1])).exp()
    };
    let observed = crossing(&|row| 1.0 - row.number("recovery_margin"), "phi_partition");
    for name in ["theorem1", "sharp1", "theorem3"] {
        let line = ladder.iter().find(|line| &line["condition"] == name).unwrap();
        let ratio = |row: &Row| row.number(&format!("{name}_ratio"));
        assert_close(line.number("threshold"), crossing(&ratio, "cross_weight"), 0.0, name);
        assert_close(
            line.number("shortfall"),
            observed / crossing(&ratio, "phi_partition"),
            0.0,
            name,
        );
    }

    // The same graphs, along a variable under which recovery gets easier.
    s.ok("e.toml --out b --set vars.v=[1e5,10,1,0.1] --set cross_weight=1/v --set ladder=v");
    for (a, b) in ladder.iter().zip(s.table("b/ladder.csv")).take(3) {
        assert_close(b.number("threshold"), 1.0 / a.number("threshold"), 0.0, &a["condition"]);
    }
}

#[test]
fn a_ladder_finds_a_threshold_where_recovery_never_fails() {
    let s = Scratch::ran(&format!("ladder = 'cross_weight'\n{SWEEP}"));
    // A premise that runs the other way must not turn the ladder round.
    let contrary =
        "conjecture = [{ name = 'c', premise = 'phi_partition > 1e-3', conclusion = 'recovered' }]";
    s.write("f.toml", format!("{contrary}\n{SWEEP}"));
    s.ok("f.toml --out b --set vars.v=[1e5,10] --set cross_weight=1/v --set ladder=v");
    let [all, easy] = ["a", "b"].map(|folder| s.table(&format!("{folder}/ladder.csv")));
    assert!(easy[easy.len() - 1]["threshold"].is_empty());
    assert_close(easy[0].number("threshold"), 1.0 / all[0].number("threshold"), 0.0, "theorem1");
}

#[test]
fn a_conjecture_does_not_turn_a_ladder_that_only_statements_can_orient() {
    // Recovery, the certificate and optimality all hold at both ends.
    let s = Scratch::ran(
        "trials = 2\nladder = 'cross_weight'\nfigure = [{ kind = 'recovery', x = 'k' }]
         conjecture = [{ name = 'c', premise = 'phi_partition > 1e-6', conclusion = 'recovered' }]
         [graph]\nk = 2\ncluster_size = 20\np_in = 0.5\np_out = 0.05\nhub_p = 1\ncross_weight = [1e-9, 1e-2]",
    );
    let ladder = s.table("a/ladder.csv");
    assert!(ladder[ladder.len() - 3..].iter().all(|line| line["threshold"].is_empty()));
    assert!(&ladder[0]["condition"] == "theorem1" && !ladder[0]["threshold"].is_empty());
}

#[test]
fn where_narrows_an_embedding_before_any_is_computed() {
    let s = Scratch::ran(
        "figure = [{ kind = 'embedding', name = 'f', where = { p_out = 0.02 } }]
         [graph]\nk = 2\ncluster_size = 8\np_in = 1\np_out = { from = 0.01, to = 0.7, step = 0.01 }",
    );
    let rows = s.table("a/f.csv");
    assert!(rows.len() > 16 && rows.iter().all(|row| &row["p_out"] == "0.02"));
}

#[test]
fn an_exported_trial_reproduces_its_row() {
    let s = Scratch::ran(SWEEP);
    for (index, row) in s.table("a/trials.csv").iter().enumerate().step_by(7) {
        s.ok(&format!("export e.toml --trial {} --out {index}", &row["trial"]));
        let checked = s.json(&format!("check {index}/graph.tsv --partition {index}/partition.tsv"));
        for name in [
            "n",
            "edges",
            "lambda_k_plus_1",
            "xi_min",
            "theta_max",
            "phi_partition",
            "residual_norm",
            "ari",
        ] {
            assert_close(checked[name].as_f64().unwrap(), row.number(name), 1e-13, name);
        }
        for statement in &theory::STATEMENTS {
            assert_eq!(checked["verdicts"][statement.name], row[statement.name]);
        }
    }
    let first = &s.column("a/trials.csv", "trial")[0];
    s.refuses(&format!("export e.toml --trial {first} --out 7"), "exists with other content");
    s.refuses(&format!("export e.toml --trial {first}6 --out x"), "has no trial");
}

#[test]
fn a_failed_trial_keeps_its_row_and_flatters_nothing() {
    // Some of these graphs lose a whole cluster, and others fall into more than two pieces.
    let s = Scratch::with(
        "e.toml",
        "trials = 40\nfigure = [{ kind = 'recovery', x = 'k' }]\n[graph]\nsizes = [5, 5]\np_in = 0.15\np_out = 0",
    );
    let outcome = s.run("e.toml --out a").exits(1);
    let (trials, point) = (s.table("a/trials.csv"), &s.table("a/summary.csv")[0]);
    let failed = count(&trials, |row| !row["error"].is_empty());
    assert!(trials.len() == 40 && 0.0 < failed && failed < 40.0);
    assert_eq!(point.number("failed"), failed);
    assert_eq!(s.table("a/verdicts.csv")[0].number("failed"), failed);
    assert_eq!(point.number("recovered_rate"), count(&trials, |row| row.is("recovered")) / 40.0);
    assert_eq!([&point["ari_median"], &point["ellipsoid_ari_mean"]], ["", ""]);

    let in_pieces: Vec<_> = trials.iter().filter(|row| row.number("components") > 2.0).collect();
    assert!(!in_pieces.is_empty());
    for row in in_pieces.iter().filter(|row| row["error"].is_empty()) {
        assert!(row.is("degenerate") && row.number("lambda_k_plus_1") == 0.0);
        assert!(theory::STATEMENTS.iter().all(|statement| &row[statement.name] == "vacuous"));
    }
    outcome.says(&format!("Failed: {failed}.")).says("F is not unique");
}
