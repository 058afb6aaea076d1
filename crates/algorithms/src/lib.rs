//! Spectral clustering by a minimum-volume ellipsoid, and its rivals.
