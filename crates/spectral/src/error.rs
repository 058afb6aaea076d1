//! Why a computation has no answer.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpectralError {
    #[error("k must be at least 1 and less than the number of vertices ({n}), not {k}")]
    BadCount { k: usize, n: usize },
    #[error("vertex {0} has no edge, so the normalised Laplacian is not defined")]
    IsolatedVertex(usize),
    #[error("a dense factorisation failed, or met a number that is not finite")]
    Breakdown,
}
