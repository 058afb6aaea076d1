//! A graph to cut into `k` clusters, and what a method makes of it.

use crate::embedded::Embedded;
use crate::embedding::Labeller;
use crate::error::Error;
use crate::method::Method;
use crate::pivots::EllipsoidClustering;
use crate::refine::{Effort, refine};
use crate::run::Run;
use crate::shared::{Shared, Timed};
use graph::scores::misclassified_volume;
use graph::{Graph, Partition, Points};
use spectral::{EigenSettings, Eigenpairs, Laplacian};

/// A graph to cut into `k` clusters. Its eigenvectors and their ellipsoid are computed when first
/// needed, and then kept.
#[derive(Debug)]
pub struct Problem<'a>(Shared<'a>);

/// What one method made of a [`Problem`].
#[derive(Clone, Debug)]
#[must_use = "check `converged` before trusting the clusters"]
pub struct Clustering {
    /// Exactly `k` non-empty clusters.
    pub partition: Partition,
    /// False if a solver ran out of budget, an approximate embedding failed its test, or the
    /// embedding has too low a rank for the rounding.
    pub converged: bool,
    /// For a method that solves for eigenvectors: whether `λₖ = λₖ₊₁`, so that they are not unique.
    pub degenerate: Option<bool>,
    /// The method's own time, plus that of the shared work that it uses.
    pub seconds: f64,
    pub embedding: Embedded,
    /// With the setting `refine`, the partition before refinement.
    pub unrefined: Option<Partition>,
    /// With the setting `refine`, the share of the volume that refinement moved to another cluster,
    /// under the best matching of the clusters before and after.
    pub moved_volume: Option<f64>,
    /// With the `subset` embedding, the means to label new points.
    pub labeller: Option<Labeller>,
}

impl<'a> Problem<'a> {
    /// # Errors
    /// Unless `1 ≤ k < n` and every vertex has an edge.
    pub fn new(
        graph: &'a Graph,
        k: usize,
        eigen_settings: EigenSettings,
        solver_seed: u64,
    ) -> Result<Self, Error> {
        Shared::new(graph, k, eigen_settings, solver_seed).map(Self)
    }

    /// Adds the points behind the graph, one per vertex, for `subset`. Its kernel is
    /// `exp(−‖x − y‖²/σ²)`; without `sigma` it takes a scale from the points.
    #[must_use]
    pub fn with_points(mut self, points: &'a Points, sigma: Option<f64>) -> Self {
        self.0.points = Some((points, sigma));
        self
    }

    /// The normalised Laplacian.
    pub fn laplacian(&self) -> &Laplacian<'a> {
        &self.0.laplacian.value
    }

    /// Its `k` lowest eigenpairs.
    pub fn eigenpairs(&self) -> Result<&Eigenpairs, Error> {
        Ok(self.0.eigenpairs()?.0)
    }

    /// The ellipsoid method on those eigenvectors.
    pub fn ellipsoid(&self) -> Result<&EllipsoidClustering, Error> {
        Ok(self.0.ellipsoid()?.0)
    }

    /// Runs `method`. The labels depend on `seed`, but not on the thread count or on other methods.
    ///
    /// # Errors
    /// If the method does not accept `k`, lacks its points, or meets a number that is not finite.
    pub fn cluster(&self, method: &Method, seed: u64) -> Result<Clustering, Error> {
        method.accepts(self.0.k)?;
        let run = Run::new(&self.0, &method.settings, method.rounding.needs_k_dimensions, seed);
        let Timed { value, seconds } = Timed::new(|| -> Result<_, Error> {
            let (embedded, extension) = (method.embedding.embed)(&run)?;
            let rounded = (method.rounding.round)(&run, &embedded)?;
            Ok((embedded, extension, rounded))
        });
        let (embedding, extension, (partition, rounded)) = value?;
        let found = Clustering {
            labeller: extension.map(|it| Labeller::new(it, embedding.clone(), partition.clone())),
            partition,
            converged: rounded && embedding.converged,
            degenerate: run.degenerate.get(),
            seconds: seconds + run.owed_seconds(),
            embedding,
            unrefined: None,
            moved_volume: None,
        };
        Ok(if method.settings.refine { self.refined(found, seed) } else { found })
    }

    pub(crate) fn refined(&self, found: Clustering, seed: u64) -> Clustering {
        let graph = self.laplacian().graph();
        let Timed { value: partition, seconds } =
            Timed::new(|| refine(graph, &found.partition, Effort::Thorough, seed));
        Clustering {
            moved_volume: Some(misclassified_volume(graph, &partition, &found.partition)),
            labeller: found.labeller.map(|labeller| labeller.with_clusters(partition.clone())),
            unrefined: Some(found.partition),
            seconds: found.seconds + seconds,
            partition,
            ..found
        }
    }
}
