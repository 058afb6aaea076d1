//! Experiments that test when spectral clustering by ellipsoids is exact.

pub mod draw;
pub mod figure;
pub mod statistics;
