//! Reading and writing files.

mod edge_lists;
mod formats;
mod fuzz;
mod partitions;
mod points;
mod round_trips;

use formats::{GraphFile, Names, ReadError, parse_graph};
use proptest::test_runner::{Config, RngSeed};
use std::fmt::Debug;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

fn read(text: impl AsRef<[u8]>) -> Result<GraphFile, ReadError> {
    parse_graph(text.as_ref(), "input", &Default::default())
}

fn all_names(names: &Names) -> Vec<String> {
    (0..names.len()).map(|v| names.get(v).into_owned()).collect()
}

/// The edges as `u-v:weight`, by name and in vertex order.
#[track_caller]
fn edges_of(text: impl AsRef<[u8]>) -> String {
    let GraphFile { graph, names, .. } = read(text).unwrap();
    let edges = graph.edges().map(|(u, v, w)| format!("{}-{}:{w}", names.get(u), names.get(v)));
    edges.collect::<Vec<_>>().join(" ")
}

/// `line` is 0 for an error without one.
#[track_caller]
fn assert_refused(result: Result<impl Debug, ReadError>, line: usize, cause: &str) {
    let error = result.expect_err(cause);
    assert!(error.cause.contains(cause), "expected {cause:?} in: {error}");
    assert_eq!(error.line.unwrap_or(0), line, "{error}");
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
