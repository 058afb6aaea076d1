//! From a graph to one point per vertex.

mod kernel;
mod subset;

pub use subset::Labeller;

use crate::Error;
use crate::method::Embedding;
use crate::problem::Run;
use crate::rows::{add_scaled, dot, scaled, unit_rows};
use graph::{Graph, Points};
use spectral::dense::{gram, orthonormalize, symmetric_eigen, times};
use spectral::{EigenSettings, Eigenpairs, Laplacian, Polynomial, Precision, lowest_eigenpairs};
use std::sync::Arc;

/// A walk is rescaled after this many products, before any direction can fade away.
const PRODUCTS_PER_ROUND: usize = 10;

/// One point per vertex. It dereferences to [`Points`], and clones share them.
#[derive(Clone, Debug)]
pub struct Embedded(Source);

#[derive(Clone, Debug)]
enum Source {
    Eigenvectors(Arc<Eigenpairs>),
    Points(Arc<Points>),
}

impl std::ops::Deref for Embedded {
    type Target = Points;

    fn deref(&self) -> &Points {
        match &self.0 {
            Source::Eigenvectors(pairs) => &pairs.vectors,
            Source::Points(points) => points,
        }
    }
}

pub(crate) struct Outcome {
    pub points: Embedded,
    pub converged: bool,
    /// For `subset`, the map that embeds new points.
    pub extension: Option<subset::Extension>,
}

impl Outcome {
    fn new(points: Points, converged: bool) -> Self {
        Self { points: Embedded(Source::Points(Arc::new(points))), converged, extension: None }
    }
}

pub(crate) fn embed(run: &Run) -> Result<Outcome, Error> {
    let (problem, settings) = (run.problem, &run.method.settings);
    let (laplacian, k) = (problem.laplacian(), problem.k);
    let (graph, n) = (laplacian.graph(), laplacian.size());
    let over_root_degree = |points| scaled(points, |v, _| graph.degrees()[v].sqrt().recip());
    let from_eigenvectors = |transform: &dyn Fn(Points) -> Points| {
        let pairs = run.eigenpairs()?;
        Ok(Outcome::new(transform(pairs.vectors.clone()), pairs.converged()))
    };
    let signals = |usual: usize| {
        let least =
            if run.method.rounding.needs_k_dimensions() { k + settings.extra_vectors } else { 1 };
        settings.projection.matrix(n, settings.signals.unwrap_or(usual.max(least)), run.seed)
    };
    match run.method.embedding {
        Embedding::Eigenvectors => {
            let pairs = run.eigenpairs()?;
            let points = Embedded(Source::Eigenvectors(pairs.clone()));
            Ok(Outcome { points, converged: pairs.converged(), extension: None })
        }
        Embedding::ShiMalik => from_eigenvectors(&over_root_degree),
        Embedding::Njw => from_eigenvectors(&unit_rows),
        Embedding::RatioCut => {
            let laplacian = Laplacian::combinatorial(graph)?;
            let eigen = EigenSettings { expect_next: false, ..problem.eigen_settings };
            let pairs = lowest_eigenpairs(&laplacian, k, &eigen, problem.solver_seed)?;
            let converged = pairs.converged();
            Ok(Outcome::new(pairs.vectors, converged))
        }
        Embedding::Sketch => {
            let start = settings.projection.matrix(n, n.min(k + settings.extra_vectors), run.seed);
            Ok(Outcome::new(sketch(laplacian, start, k, settings.products.unwrap_or(20))?, true))
        }
        Embedding::Power => {
            let log2 = |x: f64| x.log2().ceil() as usize;
            let products = settings.products.unwrap_or(10 * log2(n as f64 / k as f64));
            let walked = power(laplacian, signals(log2(k as f64).max(2)), products);
            Ok(Outcome::new(over_root_degree(walked), true))
        }
        Embedding::Compressive => {
            let filtered =
                run.filter().apply(laplacian, &signals(usual_signals(n)), Precision::Single);
            Ok(Outcome::new(unit_rows(filtered), true))
        }
        Embedding::Subset => {
            let (points, sigma) =
                problem.points.filter(|given| given.0.count() == n).ok_or(Error::NeedsPoints)?;
            subset::embed(points, k, sigma, settings)
        }
    }
}

/// `⌈4 ln n⌉`.
pub(crate) fn usual_signals(n: usize) -> usize {
    (4.0 * (n as f64).ln()).ceil() as usize
}

/// `(I − 𝓛/2)^products · signals`.
fn lazy_walk(laplacian: &Laplacian, signals: &Points, products: usize) -> Points {
    let power = Polynomial::interpolate(products, |x| (1.0 - x / 2.0).powi(products as i32));
    power.apply(laplacian, signals, Precision::Double)
}

fn rounds(products: usize) -> impl Iterator<Item = usize> {
    (0..products)
        .step_by(PRODUCTS_PER_ROUND)
        .map(move |done| PRODUCTS_PER_ROUND.min(products - done))
}

/// [`lazy_walk`], except that the part outside the trivial vector `D^(1/2) 1` is magnified whenever it
/// is the smaller one, lest it sink into rounding errors. That only moves and scales the embedding.
fn power(laplacian: &Laplacian, mut signals: Points, products: usize) -> Points {
    let (graph, volume) = (laplacian.graph(), laplacian.graph().volume());
    let trivial = Points::new(1, graph.degrees().iter().map(|d| (d / volume).sqrt()).collect());
    for products in rounds(products) {
        signals = lazy_walk(laplacian, &signals, products);
        let overlaps: Vec<f64> = gram(&trivial, &signals).row(0).iter().copied().collect();
        let shift = |signals: &mut Points, sign: f64| {
            let rows = signals.rows_mut().zip(trivial.values());
            rows.for_each(|(row, entry)| add_scaled(row, sign * entry, &overlaps));
        };
        shift(&mut signals, -1.0);
        let ratio = dot(&overlaps, &overlaps) / dot(signals.values(), signals.values());
        if ratio > 1.0 && ratio.is_finite() {
            signals = scaled(signals, |_, _| ratio.sqrt());
        }
        shift(&mut signals, 1.0);
    }
    signals
}

/// The `k` lowest Ritz vectors from a randomised range finder (Halko, Martinsson and Tropp, 2011).
fn sketch(
    laplacian: &Laplacian,
    mut range: Points,
    k: usize,
    products: usize,
) -> Result<Points, Error> {
    for products in rounds(products) {
        range = lazy_walk(laplacian, &range, products);
        orthonormalize(&mut range)?;
    }
    let (_, vectors) = symmetric_eigen(gram(&range, &laplacian.multiply(&range)).as_ref())?;
    Ok(times(&range, vectors.subcols(0, k)))
}

/// The vertices sorted by the second eigenvector of `D − W`, which draws the adjacency matrix
/// towards its diagonal, and whether that vector converged.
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
