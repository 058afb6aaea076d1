//! Experiments that test when spectral clustering by ellipsoids is exact.
