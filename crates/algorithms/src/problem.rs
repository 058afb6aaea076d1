//! One graph and `k`, with the work that its methods share.

use crate::embedding::{embed, usual_signals};
use crate::method::{Embedding, Rounding};
use crate::rounding::{by_distance, round};
use crate::{
    Effort, EllipsoidClustering, Embedded, Error, Labeller, Method, ellipsoid_method, refine,
};
use graph::{Graph, Partition, Points};
use spectral::{
    EigenSettings, Eigenpairs, EigenvalueCounter, Laplacian, Polynomial, SpectralError,
    lowest_eigenpairs,
};
use std::cell::{Cell, OnceCell};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// A graph to cut into `k` clusters. Its eigenvectors and their ellipsoid are computed when first
/// needed, and then kept.
#[derive(Debug)]
pub struct Problem<'a> {
    laplacian: Timed<Laplacian<'a>>,
    pub(crate) k: usize,
    pub(crate) eigen_settings: EigenSettings,
    pub(crate) solver_seed: u64,
    pub(crate) points: Option<(&'a Points, Option<f64>)>,
    eigenpairs: Shared<Arc<Eigenpairs>>,
    ellipsoid: Shared<EllipsoidClustering>,
}

/// What one method made of a [`Problem`].
#[derive(Clone, Debug)]
#[must_use = "check `converged` before trusting the clusters"]
pub struct Clustering {
    /// Exactly `k` non-empty clusters.
    pub partition: Partition,
    /// False if a solver ran out of budget, or the embedding has too low a rank for the rounding.
    pub converged: bool,
    /// The method's own time, plus that of the shared work that it uses.
    pub seconds: f64,
    pub embedding: Embedded,
    /// With the setting `refine`, the partition before refinement.
    pub unrefined: Option<Partition>,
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
        let n = graph.vertex_count();
        if !(1..n).contains(&k) {
            return Err(SpectralError::BadCount { k, n }.into());
        }
        let Timed { value, seconds } = Timed::new(|| Laplacian::normalized(graph));
        Ok(Self {
            laplacian: Timed { value: value?, seconds },
            k,
            eigen_settings,
            solver_seed,
            points: None,
            eigenpairs: Shared(OnceLock::new()),
            ellipsoid: Shared(OnceLock::new()),
        })
    }

    /// Adds the points behind the graph, one per vertex, for `subset`. Its kernel is
    /// `exp(−‖x − y‖²/σ²)`; without `sigma` it takes a scale from the points.
    #[must_use]
    pub fn with_points(self, points: &'a Points, sigma: Option<f64>) -> Self {
        Self { points: Some((points, sigma)), ..self }
    }

    /// The normalised Laplacian.
    pub fn laplacian(&self) -> &Laplacian<'a> {
        &self.laplacian.value
    }

    /// Its `k` lowest eigenpairs.
    pub fn eigenpairs(&self) -> Result<&Eigenpairs, Error> {
        Ok(self.timed_eigenpairs()?.0)
    }

    /// The ellipsoid method on those eigenvectors.
    pub fn ellipsoid(&self) -> Result<&EllipsoidClustering, Error> {
        Ok(self.timed_ellipsoid()?.0)
    }

    /// Runs `method`. The labels depend on `seed`, but not on the thread count or on other methods.
    ///
    /// # Errors
    /// If the method does not accept `k`, lacks its points, or meets a number that is not finite.
    pub fn cluster(&self, method: &Method, seed: u64) -> Result<Clustering, Error> {
        method.accepts(self.k)?;
        let owed = Cell::new(self.laplacian.seconds);
        let run = Run { problem: self, method, seed, filter: OnceCell::new(), owed };
        let Timed { value, seconds } = Timed::new(|| run.cluster());
        Ok(Clustering { seconds: seconds + run.owed.get(), ..value? })
    }

    fn timed_eigenpairs(&self) -> Result<(&Arc<Eigenpairs>, f64), Error> {
        self.eigenpairs.get(|| {
            let pairs = lowest_eigenpairs(
                self.laplacian(),
                self.k,
                &self.eigen_settings,
                self.solver_seed,
            )?;
            Ok(Arc::new(pairs))
        })
    }

    fn timed_ellipsoid(&self) -> Result<(&EllipsoidClustering, f64), Error> {
        let vectors = &self.eigenpairs()?.vectors;
        self.ellipsoid.get(|| ellipsoid_method(vectors))
    }
}

/// One method at work on a problem.
pub(crate) struct Run<'a> {
    pub problem: &'a Problem<'a>,
    pub method: &'a Method,
    pub seed: u64,
    filter: OnceCell<Polynomial>,
    /// The seconds of shared work that this run uses, and did not wait for.
    owed: Cell<f64>,
}

impl<'a> Run<'a> {
    pub fn eigenpairs(&self) -> Result<&'a Arc<Eigenpairs>, Error> {
        self.charged(|| self.problem.timed_eigenpairs())
    }

    /// The low-pass filter whose cut-off is estimated to lie between `λₖ` and `λₖ₊₁`.
    pub fn filter(&self) -> &Polynomial {
        self.filter.get_or_init(|| {
            let (laplacian, settings) = (self.problem.laplacian(), &self.method.settings);
            let probes = settings.probes.unwrap_or(usual_signals(laplacian.size()));
            let counter = EigenvalueCounter::new(laplacian, settings.order, probes, self.seed);
            Polynomial::low_pass(counter.cutoff(self.problem.k), settings.order, settings.damping)
        })
    }

    fn charged<T>(&self, fetch: impl FnOnce() -> Result<(T, f64), Error>) -> Result<T, Error> {
        let waited = Timed::new(fetch);
        let (value, cost) = waited.value?;
        self.owed.set(self.owed.get() + cost - waited.seconds);
        Ok(value)
    }

    fn cluster(&self) -> Result<Clustering, Error> {
        let embedded = embed(self)?;
        let shared = || self.charged(|| self.problem.timed_ellipsoid());
        let (mut partition, converged) = match (self.method.embedding, self.method.rounding) {
            (Embedding::Eigenvectors, Rounding::Ellipsoid) => {
                shared().map(|found| (found.partition.clone(), found.converged))
            }
            (Embedding::Eigenvectors, Rounding::EllipsoidEuclidean) => shared()
                .map(|found| (by_distance(&embedded.points, &found.selected), found.converged)),
            _ => round(self, &embedded.points),
        }?;
        let unrefined = self.method.settings.refine.then(|| {
            let refined =
                refine(self.problem.laplacian().graph(), &partition, Effort::Thorough, self.seed);
            std::mem::replace(&mut partition, refined)
        });
        let labeller = embedded.extension.map(|extension| Labeller {
            extension,
            known: embedded.points.clone(),
            partition: partition.clone(),
        });
        let converged = converged && embedded.converged;
        Ok(Clustering {
            partition,
            converged,
            seconds: 0.0,
            embedding: embedded.points,
            unrefined,
            labeller,
        })
    }
}

#[derive(Debug)]
struct Timed<T> {
    value: T,
    seconds: f64,
}

impl<T> Timed<T> {
    fn new(work: impl FnOnce() -> T) -> Self {
        let start = Instant::now();
        Self { value: work(), seconds: start.elapsed().as_secs_f64() }
    }
}

/// A result that is kept, with the seconds that it took.
#[derive(Debug)]
struct Shared<T>(OnceLock<Timed<Result<T, Error>>>);

impl<T> Shared<T> {
    /// Works outside the lock: a thread that waits for parallel work may be handed another caller.
    fn get(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<(&T, f64), Error> {
        let kept = self.0.get().unwrap_or_else(|| {
            let done = Timed::new(work);
            self.0.get_or_init(|| done)
        });
        Ok((kept.value.as_ref().map_err(Error::clone)?, kept.seconds))
    }
}
