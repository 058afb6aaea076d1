//! Eigensolvers and filters, against closed forms and dense solves.

mod eigen;
mod faint;
mod filters;
mod gaps;

use faer::Mat;
use graph::Graph;

fn unit_graph(n: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Graph {
    Graph::from_edges(n, edges.into_iter().map(|(u, v)| (u, v, 1.0))).unwrap()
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
