//! The eigenvectors of the regularised Laplacian `I − S^(-1/2) W S^(-1/2)`, where `S = D + τd̄I`
//! and `d̄` is the mean degree.
//!
//! The eigensolver takes only Laplacians of graphs. So every vertex is tied with weight `τd̄` to a
//! new vertex, the ground, whose mass is so great that it stays at rest. The eigenvalue 0 belongs
//! to the ground, and the eigenvectors after it are the ones wanted.

use crate::embedded::Embedded;
use crate::error::Error;
use crate::run::Run;
use graph::{Graph, Points};
use spectral::Laplacian;

/// The ground's mass over the volume. The operator is changed by about the inverse of this, which
/// is below the eigensolver's tolerance.
const GROUND_MASS: f64 = 1e12;

pub(crate) fn mean_degree(graph: &Graph) -> f64 {
    graph.volume() / graph.vertex_count() as f64
}

/// The `k` lowest, for `tau > 0`. They cost one eigensolve on a copy of the graph.
pub(crate) fn eigenvectors(run: &Run, tau: f64) -> Result<Embedded, Error> {
    let graph = run.laplacian().graph();
    let (n, unit) = (graph.vertex_count(), mean_degree(graph));
    // In units of the mean degree, so that the ground's mass cannot overflow.
    let edges = graph.edges().map(|(u, v, weight)| (u, v, weight / unit));
    let grounded = Graph::from_edges(n + 1, edges.chain((0..n).map(|v| (v, n, tau))))
        .map_err(|_| Error::NotFinite)?;
    let mut mass = grounded.degrees().to_vec();
    mass[n] = GROUND_MASS * grounded.volume();
    let pairs = run.solve(&Laplacian::with_mass(&grounded, &mass)?, run.k() + 1)?;
    let vectors = Points::from_fn(n, run.k(), |v, j| pairs.vectors.row(v)[j + 1]);
    Ok(Embedded::new(vectors, pairs.converged()))
}
