//! The errors of this crate.

/// Why there is no usable answer. A spent budget is no error: each result has a status for that.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("k must be from 1 to the number of points ({most}), not {k}")]
    ClusterCount { k: usize, most: usize },
    #[error("a coordinate is not finite, or too large to be squared")]
    NotFinite,
    #[error("the points span only {rank} of their {dimension} dimensions")]
    Flat { rank: usize, dimension: usize },
    #[error("there is no {kind} `{name}`: choose from {valid}")]
    UnknownName { kind: &'static str, name: String, valid: String },
    #[error("the method `{method}` has no setting `{name}`: it has {valid}")]
    UnknownSetting { method: String, name: String, valid: String },
    #[error("`{name}` must be {expected}")]
    BadSetting { name: &'static str, expected: String },
    #[error("the method `{method}` cuts in two, so k must be 2, not {k}")]
    NeedsTwoClusters { method: String, k: usize },
    #[error("the `subset` embedding needs points, one for each vertex")]
    NeedsPoints,
    #[error("the points have {found} coordinates, but those that were clustered have {expected}")]
    WrongDimension { found: usize, expected: usize },
    #[error(transparent)]
    Spectral(#[from] spectral::SpectralError),
}
