//! The whole command line, with a model, a method, a quantity and a statement of one's own.
//!
//!     cargo run -p extension -- crates/extension/stars.toml

use experiment::{
    Checked, Failure, Files, Generator, Key, KeyError, Registry, Sample, Task, Values,
};
use graph::{Graph, Partition};
use rand::RngExt;
use theory::{Bounded, Cell, Column, Statement};

fn main() -> std::process::ExitCode {
    let leak = Column::number("leak").symbol(r"\rho").words("largest share leaving");
    let registry = Registry::default()
        .model("stars", [Key::count("leaves"), Key::number("chord_weight")], stars)
        .method("nearest-hub", nearest_hub)
        .quantity(leak, largest_leak)
        .statement(Statement {
            name: "phi_below_leak",
            conclusion: "phi_partition <= leak",
            ..Statement::CONJECTURE
        });
    runner::main_with(registry)
}

/// `k` stars. Each leaf also has a chord to a random vertex of the next star.
fn stars(keys: &Values, _: &mut Files) -> Result<Generator, KeyError> {
    let (k, size) = (keys.required("k")? as usize, keys.required("leaves")? as usize + 1);
    let (n, weight) = (k * size, keys.required("chord_weight")?);
    if k < 3 || weight <= 0.0 {
        return Err(KeyError::new("", "stars need `k` from 3 on, and a positive `chord_weight`"));
    }
    Ok(Generator::new(k, n, 2.0 * n as f64, move |seed| {
        let mut random = graph::random::stream(seed, "chords");
        let edges = (0..n).filter(|vertex| vertex % size > 0).flat_map(|leaf| {
            let centre = leaf - leaf % size;
            let other = (centre + size + random.random_range(0..size)) % n;
            [(centre, leaf, 1.0), (leaf, other, weight)]
        });
        let truth = Partition::new((0..n).map(|vertex| (vertex / size) as u32).collect());
        Ok(Sample::of(Graph::from_edges(n, edges)?, Some(truth)))
    }))
}

/// The `k` vertices of largest degree are the hubs, and each other joins the one it is most tied to.
fn nearest_hub(Task { sample, k, .. }: &Task) -> Result<Partition, Failure> {
    let (graph, degrees) = (&sample.graph, sample.graph.degrees());
    let mut hubs: Vec<usize> = (0..degrees.len()).collect();
    hubs.sort_by(|&a, &b| degrees[b].total_cmp(&degrees[a]));
    let label = |vertex: usize| {
        let ties = graph.neighbours(vertex).chain([(vertex, f64::INFINITY)]);
        let to_hubs =
            ties.filter_map(|(to, tie)| Some((hubs[..*k].iter().position(|&it| it == to)?, tie)));
        to_hubs.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(hub, _)| hub as u32)
    };
    Ok(Partition::new((0..degrees.len()).map(label).collect()))
}

/// The largest share of a vertex's degree that leaves its cluster.
fn largest_leak(Checked { sample, analysis, .. }: &Checked) -> Cell {
    let leaving = graph::Cuts::new(&sample.graph, &analysis.partition).leaving;
    let shares = leaving.iter().zip(sample.graph.degrees()).map(|(out, degree)| out / degree);
    Bounded::rounded(shares.fold(0.0, f64::max)).into()
}
