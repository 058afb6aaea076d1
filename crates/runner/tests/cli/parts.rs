//! Adding to an experiment computes only what is new.

use crate::support::{SWEEP, Scratch};

fn stored_bytes(s: &Scratch, log: usize) -> usize {
    s.bytes(&format!("a/.store/{log}.log")).len()
}

#[test]
fn a_new_method_leaves_the_theory_and_the_other_methods_alone() {
    let s = Scratch::ran(SWEEP);
    let times = |name: &str| s.column("a/timings.csv", name);
    let (theory, ellipsoid) = (times("theory_seconds"), times("seconds"));
    s.ok("e.toml --out a --set methods=['qr','ellipsoid']");
    // Times could not come out the same from new work.
    let own = |column: Vec<String>| Vec::from_iter(column.into_iter().skip(1).step_by(2));
    assert!(own(times("theory_seconds")) == theory && own(times("seconds")) == ellipsoid);
    assert!(!s.has("a/earlier") && 2 * stored_bytes(&s, 2) < stored_bytes(&s, 1));
    s.ok("e.toml --out b --set methods=['qr','ellipsoid']");
    s.assert_same_results("a", "b");
    s.ok("e.toml --out a --set methods=qr").says(" 0 of 24");
}

#[test]
fn a_quantity_is_computed_only_if_it_needs_the_graph_and_only_once() {
    let s = Scratch::ran(SWEEP);
    let theory = s.column("a/timings.csv", "theory_seconds");
    let run = |quantities: &str| {
        s.write("e.toml", format!("{SWEEP}[quantities]\n{quantities}"));
        s.ok("e.toml --out a")
    };
    run("twice = '2 * xi_min'").says(" 0 of 24");
    run("least = 'min(theta)'").says(" 24 of 24");
    run("other = '1 - min( theta )^2'").says(" 0 of 24");
    assert!(s.column("a/timings.csv", "theory_seconds") == theory && !s.has("a/earlier"));
}

#[test]
fn a_quantity_that_names_a_variable_follows_its_value() {
    let s = Scratch::ran(&format!(
        "{SWEEP}[vars]\nbar = 0\n[quantities]\nabove = 'count(degree > bar)'"
    ));
    assert_eq!(s.column("a/trials.csv", "above"), ["30.0"; 24]);
    s.ok("e.toml --out a --set bar=1e9");
    assert_eq!(s.column("a/trials.csv", "above"), ["0.0"; 24]);
}
