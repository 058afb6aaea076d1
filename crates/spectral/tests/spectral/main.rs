//! Eigensolvers and filters, against closed forms and dense solves.

mod eigen;
mod faint;
mod filters;
mod fuzz;
mod gaps;
mod large;
mod lower_end;
mod shapes;

use faer::Mat;
use graph::Graph;

fn unit_graph(n: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Graph {
    Graph::from_edges(n, edges.into_iter().map(|(u, v)| (u, v, 1.0))).unwrap()
}

fn cycle(n: usize) -> Graph {
    unit_graph(n, (0..n).map(|v| (v, (v + 1) % n)))
}

fn hypercube(dimension: usize) -> Graph {
    let n = 1 << dimension;
    unit_graph(n, (0..n).flat_map(|v| (0..dimension).map(move |bit| (v, v ^ (1 << bit)))))
}

/// `S^(-1/2) (D − W) S^(-1/2)`, written out from its definition.
fn dense_laplacian(graph: &Graph, mass: &[f64]) -> Mat<f64> {
    let mut matrix = Mat::zeros(mass.len(), mass.len());
    for (u, v, w) in graph.edges() {
        for (i, j) in [(u, v), (v, u)] {
            matrix[(i, i)] += w / mass[i];
            matrix[(i, j)] -= w / mass[i].sqrt() / mass[j].sqrt();
        }
    }
    matrix
}
