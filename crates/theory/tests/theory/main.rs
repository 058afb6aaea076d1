//! Quantities, verdicts and `φ_G(k)`, against golden values and enumeration.

mod conductance;
mod golden;
mod guarantees;
mod verdicts;

use graph::{Graph, Partition};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// A small graph, with values from an independent dense computation.
struct Case {
    graph: Graph,
    partition: Partition,
    expected: Value,
}

fn golden_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden")
}

fn case(name: &str) -> Case {
    let text = |file: &str| std::fs::read_to_string(golden_folder().join(name).join(file)).unwrap();
    let rows = |file: &str| -> Vec<Vec<f64>> {
        text(file)
            .lines()
            .map(|line| line.split('\t').map(|field| field.parse().unwrap()).collect())
            .collect()
    };
    let partition = Partition::new(rows("partition.tsv").iter().map(|row| row[1] as u32).collect());
    let edges = rows("graph.tsv").into_iter().map(|row| (row[0] as usize, row[1] as usize, row[2]));
    let graph = Graph::from_edges(partition.vertex_count(), edges).unwrap();
    Case { graph, partition, expected: serde_json::from_str(&text("expected.json")).unwrap() }
}
