//! Reading and writing files.

mod arrays;
mod doubts;
mod edge_lists;
mod fuzz;
mod graph_formats;
mod matrices;
mod partitions;
mod points;
mod round_trips;

use formats::{GraphFile, Names, ReadError, ReadOptions, parse_graph};
use proptest::test_runner::{Config, RngSeed};
use std::fmt::Debug;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

fn read(text: impl AsRef<[u8]>) -> Result<GraphFile, ReadError> {
    parse_graph(text.as_ref(), "input", &Default::default())
}

/// From `name=value name=value`.
fn options(settings: &str) -> ReadOptions {
    let mut options = ReadOptions::default();
    for (name, value) in settings.split_whitespace().filter_map(|setting| setting.split_once('=')) {
        options.set(name, value).unwrap();
    }
    options
}

fn read_with(text: impl AsRef<[u8]>, settings: &str) -> Result<GraphFile, ReadError> {
    parse_graph(text.as_ref(), "input", &options(settings))
}

fn all_names(names: &Names) -> Vec<String> {
    (0..names.len()).map(|v| names.get(v).into_owned()).collect()
}

/// The edges as `u-v:weight`, by name and in vertex order.
#[track_caller]
fn edges_of(text: impl AsRef<[u8]>) -> String {
    listed(read(text))
}

#[track_caller]
fn listed(file: Result<GraphFile, ReadError>) -> String {
    let GraphFile { graph, names, .. } = file.unwrap();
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
