//! The store's format. The samples in `tests/stored` were written by earlier builds and are never remade.

use crate::support::{Row, SWEEP, Scratch, in_crate};
use xxhash_rust::xxh3::xxh3_64;

fn sample() -> Scratch {
    let s = Scratch::with(
        "e.toml",
        &std::fs::read_to_string(in_crate("tests/stored/format-1.toml")).unwrap(),
    );
    s.copy(&in_crate("tests/stored/format-1"), "old");
    s
}

#[test]
fn format_1_opens_whole_without_computing() {
    let s = sample();
    s.ok("merge old --out merged");
    // Times could not come out the same from new trials.
    for name in ["trials.csv", "methods.csv", "timings.csv"] {
        assert_eq!(s.read(&format!("merged/{name}")), s.read(&format!("old/{name}")));
    }
    s.write("new.toml", "[[figure]]\nname = 'new'\nkind = 'scatter'\nx = 'n'\ny = 'xi_min'");
    s.ok("plot old");
    s.ok("plot old --config new.toml");
    assert_eq!(s.table("old/new.csv").iter().map(|row| row.number("count")).sum::<f64>(), 36.0);
}

/// Its graphs have tied optima, and some have clusters that are their components.
#[test]
fn format_1_agrees_with_its_migration_and_with_a_rerun_on_optimal_partitions() {
    let stored = in_crate("tests/stored/format-1-optimal");
    let s = Scratch::with("e.toml", &std::fs::read_to_string(format!("{stored}.toml")).unwrap());
    s.copy(&stored, "old");
    s.ok("merge old --out merged");
    s.ok("compare old merged");
    s.ok("e.toml --out new");
    s.ok("compare old new").says("chose different partitions");
}

#[test]
fn format_2_opens_whole_without_computing() {
    let s = Scratch::with("e.toml", "");
    s.copy(&in_crate("tests/stored/format-2"), "old");
    s.ok("merge old --out merged");
    for name in ["trials.csv", "methods.csv", "timings.csv"] {
        let table = |folder| format!("{folder}/{name}");
        for column in s.read(&table("old")).lines().next().unwrap().split(',') {
            assert_eq!(s.column(&table("merged"), column), s.column(&table("old"), column));
        }
    }
    s.ok("plot old");
}

#[test]
fn trials_of_another_numerical_version_are_not_reused_but_agree() {
    let s = sample();
    let timings = s.read("old/timings.csv");
    s.ok("e.toml --out old").says(" 36 of 36");
    assert_eq!(s.read("old/earlier/1/timings.csv"), timings);
    s.ok("compare old old/earlier/1");
}

#[test]
fn a_later_format_is_refused() {
    let s = sample();
    let mut log = s.bytes("old/.store/1.log");
    log[8] = 3;
    s.write("later/.store/1.log", log);
    s.refuses("e.toml --out later", "format 3");
    s.write("old/manifest.toml", "format = 3");
    s.refuses("e.toml --out old", "format 3");
}

/// No graph violates a statement, so a false ‖R‖ is put into the store.
#[test]
fn a_violated_statement_gives_status_3() {
    let s = Scratch::ran(SWEEP);
    let log = s.bytes("a/.store/1.log");
    let frame_length =
        |at: usize| 12 + u32::from_le_bytes(log[at..at + 4].try_into().unwrap()) as usize;
    let start = 12 + frame_length(12);
    let end = start + frame_length(start);
    let mut trial = log[start + 12..end].to_vec();
    let stored =
        |row: &Row| trial.windows(8).position(|it| it == row.number("residual_norm").to_le_bytes());
    let at = s.table("a/trials.csv").iter().find_map(stored).unwrap();
    trial[at..at + 24].copy_from_slice(&1f64.to_le_bytes().repeat(3));
    let (length, checksum) = ((trial.len() as u32).to_le_bytes(), xxh3_64(&trial).to_le_bytes());
    s.write("a/.store/1.log", [&log[..start], &length, &checksum, &trial, &log[end..]].concat());

    s.run("e.toml --out a").exits(3).says("is refuted by trial");
    s.run("merge a --out b").exits(3);
    let lines = s.table("b/verdicts.csv");
    let violated = lines.iter().filter(|line| line.number("violated") == 1.0);
    assert_eq!(
        Vec::from_iter(violated.map(|line| &line["statement"])),
        ["theorem2", "sharp2", "davis_kahan"]
    );
}
