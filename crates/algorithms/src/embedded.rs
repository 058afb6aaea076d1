//! The points that an embedding gives.

use graph::Points;
use spectral::Eigenpairs;
use std::sync::Arc;

/// One point per vertex. It dereferences to [`Points`], and clones share them.
#[derive(Clone, Debug)]
pub struct Embedded {
    source: Source,
    pub(crate) converged: bool,
}

#[derive(Clone, Debug)]
enum Source {
    Eigenvectors(Arc<Eigenpairs>),
    Points(Arc<Points>),
}

impl std::ops::Deref for Embedded {
    type Target = Points;

    fn deref(&self) -> &Points {
        match &self.source {
            Source::Eigenvectors(pairs) => &pairs.vectors,
            Source::Points(points) => points,
        }
    }
}

impl Embedded {
    pub(crate) fn new(points: Points, converged: bool) -> Self {
        Self { source: Source::Points(Arc::new(points)), converged }
    }

    /// The problem's own eigenvectors, without a copy.
    pub(crate) fn shared(pairs: &Arc<Eigenpairs>) -> Self {
        Self { source: Source::Eigenvectors(pairs.clone()), converged: pairs.converged() }
    }

    pub(crate) fn is_shared(&self) -> bool {
        matches!(self.source, Source::Eigenvectors(_))
    }

    pub(crate) fn map(self, transform: impl FnOnce(Points) -> Points) -> Self {
        let points = match self.source {
            Source::Eigenvectors(pairs) => pairs.vectors.clone(),
            Source::Points(points) => Arc::unwrap_or_clone(points),
        };
        Self::new(transform(points), self.converged)
    }
}
