mod approximate;
mod default;
mod ellipsoid;
mod kmeans;
mod methods;
mod pivots;
mod refine;

use algorithms::{Clustering, Method, Problem, Setting};
use graph::models::{BlockModel, Planted, RandomWeighted};
use graph::{Cuts, Graph, Partition, Points};
use proptest::test_runner::{Config, RngSeed};
use spectral::{EigenSettings, Projection};

fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn gaussian(n: usize, dimension: usize, seed: u64) -> Points {
    Projection::Gaussian.matrix(n, dimension, seed)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn problem(graph: &Graph, k: usize) -> Problem<'_> {
    Problem::new(graph, k, EigenSettings::for_clustering(), 0).unwrap()
}

fn run(problem: &Problem, method: &str, seed: u64) -> Clustering {
    problem.cluster(&method.parse().unwrap(), seed).unwrap()
}

fn blocks(sizes: &[usize], cross_weight: f64, seed: u64) -> Planted {
    BlockModel { cross_weight, ..BlockModel::planted(sizes.to_vec(), 0.3, 0.03) }
        .draw(seed)
        .unwrap()
}

fn small_graph(n: usize, weight_spread: f64, seed: u64) -> Graph {
    RandomWeighted { n, p: 0.4, weight_spread }.draw(seed).unwrap()
}

fn worst(graph: &Graph, partition: &Partition) -> f64 {
    Cuts::new(graph, partition).max_conductance()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn with_setting(name: &str, setting: &str, value: f64) -> Method {
    let mut method: Method = name.parse().unwrap();
    method.set(setting, Setting::Number(value)).unwrap();
    method
}
