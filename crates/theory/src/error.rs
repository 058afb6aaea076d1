//! Why a graph and a partition cannot be analysed.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TheoryError {
    #[error("the partition has {found} vertices, but the graph has {expected}")]
    WrongVertexCount { found: usize, expected: usize },
    #[error("the partition has {found} clusters, but k is {expected}")]
    WrongClusterCount { found: usize, expected: usize },
    #[error(transparent)]
    Spectral(#[from] spectral::SpectralError),
}
