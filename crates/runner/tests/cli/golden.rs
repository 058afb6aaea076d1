//! Small graphs, against an independent dense computation.

use crate::support::{Scratch, assert_close, in_crate, rows};
use serde_json::{Value, json};

#[test]
fn check_and_cluster_match_every_key_of_every_case() {
    let cases = std::fs::read_dir(in_crate("../theory/tests/golden")).unwrap();
    let cases: Vec<_> = cases.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(cases.len(), 12);
    for case in cases {
        let s = Scratch::with("graph.tsv", "");
        s.copy(case.to_str().unwrap(), ".");
        let expected: Value = serde_json::from_str(&s.read("expected.json")).unwrap();
        let found = s.json("check graph.tsv --partition partition.tsv");
        for (key, value) in expected.as_object().unwrap().iter().filter(|(key, _)| *key != "about")
        {
            compare(key, &found[key], value, &format!("{}: {key}", case.display()));
        }

        let k = &expected["k"];
        let labels = rows(&s.ok(&format!("cluster graph.tsv -k {k}")).out);
        assert_eq!(labels.len(), expected["n"]);
        for row in labels {
            let vertex = row.number("vertex") as usize;
            assert_eq!(row["cluster"], expected["labels"][vertex].to_string(), "{case:?}");
        }
        if let Some(optimum) = expected["phi_optimum"].as_f64() {
            let best = s.json(&format!("check graph.tsv -k {k}"));
            assert_eq!(best["partition"], "optimal");
            assert_close(best["phi_partition"].as_f64().unwrap(), optimum, 0.0, "optimum");
        }
    }
}

fn compare(key: &str, found: &Value, expected: &Value, what: &str) {
    let absolute = match key {
        "eigenvalues" | "lambda_k_plus_1" | "phi_spectral_lower" => 1e-13,
        "residual_norm" | "residual_bound" => 1e-13,
        "structure_error" => 1e-20,
        _ => 0.0,
    };
    match (key, expected) {
        ("i_star" | "active_set" | "selected", Value::Array(vertices)) => {
            let mut vertices: Vec<u64> = vertices.iter().filter_map(Value::as_u64).collect();
            vertices.sort_unstable();
            assert_eq!(
                *found,
                json!(Vec::from_iter(vertices.iter().map(u64::to_string))),
                "{what}"
            );
        }
        (_, Value::Array(items)) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "{what}");
            (0..items.len()).for_each(|i| compare(key, &found[i], &items[i], what));
        }
        (_, Value::Object(items)) => {
            items.iter().for_each(|(name, item)| compare(name, &found[name], item, what))
        }
        (_, Value::Number(number)) => {
            assert_close(found.as_f64().expect(what), number.as_f64().unwrap(), absolute, what)
        }
        _ => assert_eq!(found, expected, "{what}"),
    }
}
