//! The jobs of `scripts/benchmark.py` that no command times. Prints one JSON object of numbers.
//!
//! `POINTS` and `SIGNALS` are files of little-endian `f64`, row by row. `RAYON_NUM_THREADS` sets the
//! number of threads.

use algorithms::ellipsoid::{EllipsoidSettings, Stop, minimum_volume};
use algorithms::{KMeansSettings, kmeans};
use graph::models::BlockModel;
use graph::{Graph, Points};
use rayon::prelude::*;
use spectral::{Damping, Laplacian, Polynomial, Precision, dense};
use std::hint::black_box;
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Numbers = Vec<(&'static str, f64)>;

const USAGE: &str = "usage: bench generate N K P_IN P_OUT | ellipsoid POINTS DIMENSION \
    | kmeans POINTS DIMENSION K RESTARTS | filter GRAPH SIGNALS COUNT CUTOFF ORDER | product GRAPH \
    | nearest POINTS DIMENSION COUNT";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let numbers = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["generate", n, k, p_in, p_out] => {
            generate(n.parse()?, k.parse()?, p_in.parse()?, p_out.parse()?)
        }
        ["ellipsoid", points, dimension] => ellipsoid(&read_points(points, dimension)?),
        ["kmeans", points, dimension, k, restarts] => {
            cluster(&read_points(points, dimension)?, k.parse()?, restarts.parse()?)
        }
        ["filter", graph, signals, count, cutoff, order] => {
            let low_pass = Polynomial::low_pass(cutoff.parse()?, order.parse()?, Damping::Jackson);
            filter(&read_graph(graph)?, &read_points(signals, count)?, &low_pass)
        }
        ["product", graph] => product(&read_graph(graph)?),
        ["nearest", points, dimension, count] => {
            nearest(&read_points(points, dimension)?, count.parse()?)
        }
        _ => Err(USAGE.into()),
    }?;
    let fields: Vec<_> = numbers.iter().map(|(name, value)| format!("{name:?}: {value}")).collect();
    println!("{{{}}}", fields.join(", "));
    Ok(())
}

fn read_points(path: &str, dimension: &str) -> Result<Points> {
    let bytes = std::fs::read(path)?;
    let values = bytes.as_chunks().0.iter().map(|&value| f64::from_le_bytes(value));
    Ok(Points::new(dimension.parse()?, values.collect()))
}

fn read_graph(path: &str) -> Result<Graph> {
    Ok(formats::read_graph(path.as_ref(), &Default::default())?.graph)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (black_box(work()), start.elapsed().as_secs_f64())
}

fn generate(n: usize, k: usize, p_in: f64, p_out: f64) -> Result<Numbers> {
    let (planted, seconds) = timed(|| BlockModel::planted(vec![n / k; k], p_in, p_out).draw(0));
    Ok(vec![("seconds", seconds), ("edges", planted?.graph.edge_count() as f64)])
}

fn ellipsoid(points: &Points) -> Result<Numbers> {
    let (found, seconds) = timed(|| minimum_volume(points, &EllipsoidSettings::default()));
    let found = found?;
    if found.stop != Stop::Converged {
        return Err("the ellipsoid did not converge".into());
    }
    let (eigenvalues, _) = dense::symmetric_eigen(dense::view(&found.shape))?;
    let log_det = eigenvalues.iter().map(|value| value.ln()).sum();
    Ok(vec![("seconds", seconds), ("log_det", log_det), ("active", found.active_set.len() as f64)])
}

fn nearest(points: &Points, count: usize) -> Result<Numbers> {
    let (found, seconds) = timed(|| graph::similarity::nearest_neighbours(points, count));
    Ok(vec![("seconds", seconds), ("edges", found?.edge_count() as f64)])
}

fn cluster(points: &Points, k: usize, restarts: usize) -> Result<Numbers> {
    let settings = KMeansSettings { restarts, ..Default::default() };
    let (found, seconds) = timed(|| kmeans(points, k, &settings, 0));
    Ok(vec![("seconds", seconds), ("objective", found?.objective)])
}

/// In single precision, as the compressive methods do it.
fn filter(graph: &Graph, signals: &Points, low_pass: &Polynomial) -> Result<Numbers> {
    let (filtered, seconds) = timed(|| {
        Laplacian::normalized(graph).map(|it| low_pass.apply(&it, signals, Precision::Single))
    });
    let norm = filtered?.values().iter().map(|value| value * value).sum::<f64>().sqrt();
    Ok(vec![("seconds", seconds), ("norm", norm)])
}

/// One step of a filter on 16 `f32` columns, where a vertex's row is one cache line. Filters of two
/// orders are timed, so that setting up cancels.
fn product(graph: &Graph) -> Result<Numbers> {
    const LINE: usize = 64;
    const STEPS: usize = 20;
    let (n, laplacian) = (graph.vertex_count(), Laplacian::normalized(graph)?);
    let signals = Points::from_fn(n, LINE / size_of::<f32>(), |v, j| ((v + j) as f64).sin());
    let [_warm_up, short, long] = [2, 2, 2 + STEPS].map(|order| {
        let low_pass = Polynomial::low_pass(0.5, order, Damping::Jackson);
        timed(|| low_pass.apply(&laplacian, &signals, Precision::Single)).1
    });
    let seconds = (long - short) / STEPS as f64;
    // An arc reads its target and that vertex's row. A vertex reads three rows and writes one.
    let bytes = 2 * graph.edge_count() * (size_of::<u32>() + LINE) + n * 4 * LINE;
    let (rate, bandwidth) = (bytes as f64 / seconds, bandwidth());
    Ok(vec![
        ("seconds", seconds),
        ("GB/s", rate / 1e9),
        ("memory_GB/s", bandwidth / 1e9),
        ("share", rate / bandwidth),
    ])
}

/// Bytes per second in the fastest of five passes, by all threads, over 512 MiB.
fn bandwidth() -> f64 {
    let words: Vec<u64> = (0..1 << 26).collect();
    let pass = || words.par_chunks(1 << 18).map(|chunk| chunk.iter().sum::<u64>()).sum::<u64>();
    size_of_val(&words[..]) as f64 / (0..5).map(|_| timed(pass).1).fold(f64::INFINITY, f64::min)
}
