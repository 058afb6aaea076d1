//! `--shard` and `merge`.

use crate::support::Scratch;

/// Ranges stand before lists, an order that the manifest must keep.
const EXPERIMENT: &str = r#"
title = """Two 'lines' \u007f\nof "title""""
trials = 2
methods = ["njw"]
ladder = "cross_weight"
[method.njw]
restarts = { from = 1, to = 2, step = 1 }
iterations = [5, 50]
[vars]
"φ" = 0.1
[graph]
cross_weight = [{ from = 1e-4, to = 10, points = 4, scale = "log" }]
k = [2, 3]
cluster_size = 10
p_in = 0.5
p_out = "φ"
hub_p = 1
[[figure]]
kind = "recovery"
x = "cross_weight"
series = "k"
labels = { "1.0" = "one" }
"#;

#[test]
fn three_shards_merged_equal_an_unbroken_run() {
    let s = Scratch::ran(EXPERIMENT);
    for (index, count) in [6, 5, 5].iter().enumerate() {
        s.ok(&format!("e.toml --shard {index}/3")).says(&format!(" {count} of 16"));
    }
    let shards = [2, 0, 1].map(|index| format!("results/e-shard-{index}-of-3")).join(" ");
    s.ok(&format!("merge {shards} --out b"));
    s.assert_same_results("a", "b");
    s.remove("results");
    s.ok("plot b");
    s.assert_same_results("a", "b");
    s.ok("e.toml --out b").says(" 0 of 16");
}

#[test]
fn missing_and_mismatched_shards_are_named() {
    let s = Scratch::with("e.toml", EXPERIMENT);
    (0..3).for_each(|index| drop(s.ok(&format!("e.toml --shard {index}/3 --out s{index}"))));
    s.refuses("merge s0 s2 s2 --out b", "shard 1/3 is missing");
    s.refuses("merge s0 s1 s3 --out b", "shard 2/3 is missing");
    s.ok("e.toml --shard 2/3 --out seeded --set seed=1");
    s.refuses(
        "merge s0 s1 seeded --out b",
        "seeded does not match s0: its config has another `seed`",
    );
    s.ok("e.toml --shard 1/2 --out half");
    s.refuses("merge s0 half --out b", "one of 2 shards, not of 3");
    s.write(
        "old/manifest.toml",
        s.read("s2/manifest.toml").replace("numerics = \"", "numerics = \"0"),
    );
    s.refuses("merge s0 s1 old --out b", "another version");
    let log = s.bytes("s1/.store/1.log");
    s.write("s1/.store/1.log", &log[..log.len() - 1]);
    s.refuses("merge s0 s1 s2 --out b", "shard 1/3 in s1 is unfinished");
    s.refuses("plot s0", "merge its shards");
    assert!(!s.has("b"));
}
