//! A turn of space after which the first coordinates are the points' principal ones.
//!
//! It is a product of reflections, so it keeps all distances however rough the axes are. They
//! decide only how fast a search is, and never what it finds.

use crate::matrix::{add_product, product};
use crate::points::Points;
use faer::{Mat, MatMut, MatRef, Side};

/// Images have little variance left beyond this many directions.
const MOST_AXES: usize = 192;
/// Turning a point to one axis costs as much as comparing it with about this many others.
const POINTS_PER_AXIS: usize = 16;

/// The orthogonal matrix `I − V T Vᵀ`, in the compact form of a product of reflections.
pub(super) struct Axes {
    /// `V`: the normal of each reflection, as a column.
    normals: Mat<f64>,
    /// `T Vᵀ`.
    back: Mat<f64>,
}

impl Axes {
    /// A sample of ten points an axis gives the axes well enough.
    pub const SAMPLE: usize = 10 * MOST_AXES;

    /// How many axes repay their cost in a search of all pairs.
    pub fn worth_finding(count: usize, dimension: usize) -> usize {
        MOST_AXES.min(dimension).min(count / POINTS_PER_AXIS)
    }

    /// About the `count` leading principal axes, from two steps of subspace iteration, in
    /// `O(count · sample size · dimension)`. `None` if a factorisation fails.
    pub fn of(mut sample: Points, count: usize) -> Option<Self> {
        let (size, dimension) = (sample.count(), sample.dimension());
        let mut mean = vec![0.0; dimension];
        for row in sample.rows() {
            mean.iter_mut().zip(row).for_each(|(mean, x)| *mean += x / size as f64);
        }
        for row in sample.rows_mut() {
            row.iter_mut().zip(&mean).for_each(|(x, mean)| *x -= mean);
        }
        let sample = MatRef::from_row_major_slice(sample.values(), size, dimension);
        let start = Mat::from_fn(dimension, count, |i, j| sample[(j * size / count, i)]);
        let basis = (sample.transpose() * (sample * start)).qr().compute_thin_Q();
        let images = sample * basis;
        let eigen = (images.transpose() * &images).self_adjoint_eigen(Side::Lower).ok()?;
        let axes = sample.transpose() * (images * eigen.U().reverse_cols());

        // T⁻¹ is the upper triangle of VᵀV with half its diagonal, which makes the matrix
        // orthogonal for any V.
        let normals = axes.qr().Q_basis().to_owned();
        let mut inverse = normals.transpose() * &normals;
        (0..count).for_each(|i| inverse[(i, i)] /= 2.0);
        let mut back = normals.transpose().to_owned();
        inverse.solve_upper_triangular_in_place(&mut back);
        back.is_all_finite().then_some(Self { normals, back })
    }

    /// The points in the new coordinates, at `4 · dimension` operations an axis for each.
    pub fn turn(&self, mut points: Points) -> Points {
        let (count, dimension) = (points.count(), points.dimension());
        let rows = MatMut::from_row_major_slice_mut(points.values_mut(), count, dimension);
        let along = product(rows.as_ref(), self.normals.as_ref());
        add_product(rows, -1.0, along.as_ref(), self.back.as_ref());
        points
    }

    /// A bound on the rounding error of a turned point, over its length. Each reflection adds at
    /// most a few roundings a coordinate.
    pub fn relative_error(&self) -> f64 {
        16.0 * (self.normals.nrows() * self.normals.ncols()) as f64 * f64::EPSILON
    }
}
