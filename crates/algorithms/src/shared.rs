//! One graph and `k`, with the work that its methods share.

use crate::error::Error;
use crate::pivots::{EllipsoidClustering, ellipsoid_method};
use graph::{Graph, Points};
use spectral::{EigenSettings, Eigenpairs, Laplacian, SpectralError, lowest_eigenpairs};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

#[derive(Debug)]
pub(crate) struct Shared<'a> {
    pub laplacian: Timed<Laplacian<'a>>,
    pub k: usize,
    /// The points behind the graph, and the `σ` of their kernel if one was given.
    pub points: Option<(&'a Points, Option<f64>)>,
    eigen_settings: EigenSettings,
    solver_seed: u64,
    eigenpairs: Kept<Arc<Eigenpairs>>,
    ellipsoid: Kept<EllipsoidClustering>,
}

impl<'a> Shared<'a> {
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
            eigenpairs: Kept(OnceLock::new()),
            ellipsoid: Kept(OnceLock::new()),
        })
    }

    /// The `k` lowest eigenpairs, and the seconds that they took.
    pub fn eigenpairs(&self) -> Result<(&Arc<Eigenpairs>, f64), Error> {
        self.eigenpairs.get(|| {
            let (laplacian, settings) = (&self.laplacian.value, &self.eigen_settings);
            Ok(Arc::new(lowest_eigenpairs(laplacian, self.k, settings, self.solver_seed)?))
        })
    }

    /// The ellipsoid method on those eigenvectors, and the seconds that it took.
    pub fn ellipsoid(&self) -> Result<(&EllipsoidClustering, f64), Error> {
        let vectors = &self.eigenpairs()?.0.vectors;
        self.ellipsoid.get(|| ellipsoid_method(vectors))
    }

    /// The lowest eigenpairs of another Laplacian, to the same accuracy. They are not kept.
    pub fn solve(&self, laplacian: &Laplacian, count: usize) -> Result<Eigenpairs, Error> {
        let settings = EigenSettings { expect_next: false, ..self.eigen_settings };
        Ok(lowest_eigenpairs(laplacian, count, &settings, self.solver_seed)?)
    }
}

#[derive(Debug)]
pub(crate) struct Timed<T> {
    pub value: T,
    pub seconds: f64,
}

impl<T> Timed<T> {
    pub fn new(work: impl FnOnce() -> T) -> Self {
        let start = Instant::now();
        Self { value: work(), seconds: start.elapsed().as_secs_f64() }
    }
}

/// A result that is kept, with the seconds that it took.
#[derive(Debug)]
struct Kept<T>(OnceLock<Timed<Result<T, Error>>>);

impl<T> Kept<T> {
    /// Works outside the lock: a thread that waits for parallel work may be handed another caller.
    fn get(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<(&T, f64), Error> {
        let kept = self.0.get().unwrap_or_else(|| {
            let done = Timed::new(work);
            self.0.get_or_init(|| done)
        });
        Ok((kept.value.as_ref().map_err(Error::clone)?, kept.seconds))
    }
}
