//! From a graph to one point per vertex.

mod kernel;
mod power;
mod subset;
mod witness;

pub use subset::Labeller;

use crate::embedded::Embedded;
use crate::error::Error;
use crate::range::{self, Ritz};
use crate::regularized;
use crate::rows::{scaled, unit_rows};
use crate::run::{Run, usual_signals};
use graph::Graph;
use spectral::{EigenSettings, Laplacian, Precision, lowest_eigenpairs};
use subset::Extension;

/// `sketch` is done when its vectors are within about this angle of the eigenvectors. That is well
/// below the spread of a cluster's own points, unless the cluster is too clear for it to matter.
const SKETCH_ANGLE: f64 = 0.01;

/// The points and, where there is one, the map that embeds new points.
type Outcome = Result<(Embedded, Option<Extension>), Error>;

#[derive(Clone, Copy)]
pub(crate) struct Embedding {
    pub settings: &'static [&'static str],
    pub needs_points: bool,
    pub embed: fn(&Run) -> Outcome,
}

const fn of_graph(settings: &'static [&'static str], embed: fn(&Run) -> Outcome) -> Embedding {
    Embedding { settings, needs_points: false, embed }
}

pub(crate) const EMBEDDINGS: [(&str, Embedding); 8] = [
    ("eigenvectors", of_graph(&["regularization"], |run| Ok((eigenvectors(run)?, None)))),
    ("shi-malik", of_graph(&["regularization"], shi_malik)),
    ("njw", of_graph(&["regularization"], |run| Ok((eigenvectors(run)?.map(unit_rows), None)))),
    ("ratio-cut", of_graph(&[], ratio_cut)),
    ("sketch", of_graph(&["extra_vectors", "products", "projection"], sketch)),
    (
        "power",
        of_graph(&["signals", "products", "projection"], |run| Ok((power::embed(run)?, None))),
    ),
    ("subset", Embedding { settings: &["rank", "tolerance"], needs_points: true, embed: subset }),
    (
        "compressive",
        of_graph(&["signals", "projection", "order", "damping", "probes"], compressive),
    ),
];

fn eigenvectors(run: &Run) -> Result<Embedded, Error> {
    match run.settings.regularization {
        Some(tau) if tau > 0.0 => regularized::eigenvectors(run, tau),
        _ => run.eigenpairs().map(Embedded::shared),
    }
}

fn shi_malik(run: &Run) -> Outcome {
    let (graph, tau) = (run.laplacian().graph(), run.settings.regularization.unwrap_or(0.0));
    let added = tau * regularized::mean_degree(graph);
    let divide = |points| scaled(points, |v, _| (graph.degrees()[v] + added).sqrt().recip());
    Ok((eigenvectors(run)?.map(divide), None))
}

fn ratio_cut(run: &Run) -> Outcome {
    let pairs = run.solve(&Laplacian::combinatorial(run.laplacian().graph())?, run.k())?;
    let converged = pairs.converged();
    Ok((Embedded::new(pairs.vectors, converged), None))
}

fn sketch(run: &Run) -> Outcome {
    let (laplacian, k, settings) = (run.laplacian(), run.k(), run.settings);
    let start = |extra: usize| {
        let n = laplacian.size();
        settings.projection.matrix(n, n.min(k + extra), run.seed)
    };
    let ritz = match settings.products {
        Some(products) => Ritz::after_walk(laplacian, start(settings.extra_vectors), products)?,
        None => {
            // The test needs an estimate of λₖ₊₁.
            let start = start(settings.extra_vectors.max(1));
            Ritz::within(SKETCH_ANGLE, laplacian, start, k, range::MOST_PRODUCTS)?
        }
    };
    Ok((Embedded::new(ritz.lowest(k), ritz.is_within(SKETCH_ANGLE, k)), None))
}

fn compressive(run: &Run) -> Outcome {
    let (laplacian, (filter, separates)) = (run.laplacian(), run.filter()?);
    let signals = run.signals(usual_signals(laplacian.size()));
    let filtered = filter.apply(laplacian, &signals, Precision::Single);
    Ok((Embedded::new(unit_rows(filtered), *separates), None))
}

fn subset(run: &Run) -> Outcome {
    let given = run.shared.points.filter(|given| given.0.count() == run.laplacian().size());
    let (points, sigma) = given.ok_or(Error::NeedsPoints)?;
    let (embedded, extension) = subset::embed(points, run.k(), sigma, run.settings)?;
    Ok((embedded, Some(extension)))
}

/// The vertices sorted by the second eigenvector of `D − W`, which draws the adjacency matrix
/// towards its diagonal, and whether that vector converged (Fiedler, 1973). It costs one
/// eigensolve for two vectors, and a sort.
///
/// # Errors
/// If the graph has fewer than three vertices, or no edge.
pub fn fiedler_order(graph: &Graph, seed: u64) -> Result<(Vec<usize>, bool), Error> {
    let laplacian = Laplacian::combinatorial(graph)?;
    let pairs = lowest_eigenpairs(&laplacian, 2, &EigenSettings::for_clustering(), seed)?;
    let mut order: Vec<usize> = (0..graph.vertex_count()).collect();
    order.sort_by(|&u, &v| pairs.vectors.row(u)[1].total_cmp(&pairs.vectors.row(v)[1]));
    Ok((order, pairs.converged()))
}
