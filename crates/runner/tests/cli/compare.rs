//! `runner compare`

use crate::support::{SWEEP, Scratch, cliques};

#[test]
fn a_rerun_agrees_and_a_changed_graph_number_or_verdict_does_not() {
    let s = Scratch::ran(SWEEP);
    s.ok("e.toml --out b");
    s.ok("compare a b").says("all 24 rows agree");
    let (text, row) = (s.read("a/trials.csv"), &s.table("a/trials.csv")[0]);
    let changed = |from: &str, to: &str| {
        s.write("b/trials.csv", text.replacen(from, to, 1));
        s.run("compare a b")
    };
    let xi = |factor: f64| changed(&row["xi_min"], &(row.number("xi_min") * factor).to_string());
    xi(1.0 + 1e-8).exits(0);
    xi(1.0 + 1e-5).exits(1).says("`xi_min` differs in 1 rows").says(&row["trial"]);
    s.ok("compare a b --tolerance 1e-4");
    changed(&row["graph_hash"], "0123").exits(1).says("the graphs differ");
    changed(",holds,", ",undecided,").exits(1).says("the verdict of `structure` changed");
    changed(&format!("{}\n", text.lines().last().unwrap()), "").exits(1).says("only in the first");
    s.refuses("compare a missing", "missing");
}

#[test]
fn a_clone_is_compared_by_its_summary() {
    let s = Scratch::ran(SWEEP);
    s.copy("a", "clone");
    s.as_cloned("clone");
    s.ok("compare a clone").says("summary.csv: all 4 rows agree");
    s.ok("e.toml --out b --set seed=8");
    s.run("compare clone b").exits(1).says("the graphs differ in 4 rows");
}

#[test]
fn what_is_not_unique_in_a_degenerate_trial_is_not_compared() {
    // A ring of three equal cliques has λ₂ = λ₃, and two clusters are asked for.
    let s = Scratch::with("g.txt", &(cliques(3, 4) + "0 4\n4 8\n0 8\n"));
    s.write("e.toml", "figure = [{ kind = 'recovery', x = 'k' }]\n[graph]\nfile = 'g.txt'\nk = 2");
    s.ok("e.toml --out a");
    s.copy("a", "b");
    let (text, row) = (s.read("a/trials.csv"), &s.table("a/trials.csv")[0]);
    assert!(row.is("degenerate"));
    let changed = |name: &str| {
        s.write("b/trials.csv", text.replace(&row[name], "0.987"));
        s.run("compare a b")
    };
    changed("residual_norm").exits(0).says("F is not unique");
    changed("lambda_k").exits(1).says("`lambda_k` differs");
    changed("phi_lower").exits(1).says("do not meet");
    s.ok("cluster g.txt -k 2").says("degenerate");
}

#[test]
fn a_number_that_magnifies_rounding_errors_gets_a_wider_tolerance() {
    let s = Scratch::ran(SWEEP);
    s.copy("a", "b");
    let (text, row) = (s.read("a/trials.csv"), &s.table("a/trials.csv")[0]);
    for (factor, status) in [(1.0001, 0), (1.1, 1)] {
        let changed = (factor * row.number("hub_free_level")).to_string();
        s.write("b/trials.csv", text.replace(&row["hub_free_level"], &changed));
        s.run("compare a b").exits(status);
    }
}
