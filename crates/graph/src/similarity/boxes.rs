//! The boxes of a k-d tree.

use super::sift::LANES;
use crate::points::Points;
use std::ops::Range;

/// Points in a leaf. Only the last leaf may have fewer. Larger leaves would have looser boxes, and
/// smaller ones would cost more to find than to sift.
pub(super) const LEAF: usize = 64;

/// The squared distance of each pair, summed in a fixed order on which [`Node::gap`] relies.
#[inline]
pub(super) fn squared_distances<const N: usize>(mut pairs: [[&[f64]; 2]; N]) -> [f64; N] {
    let (dimension, mut sums) = (pairs[0][0].len(), [0.0; N]);
    pairs.as_flattened_mut().iter_mut().for_each(|row| *row = &row[..dimension]);
    for axis in 0..dimension {
        for (sum, [a, b]) in sums.iter_mut().zip(&pairs) {
            *sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
        }
    }
    sums
}

pub(super) struct Node {
    pub low: Vec<f64>,
    pub high: Vec<f64>,
    pub leaves: Range<usize>,
    pub children: Option<Box<[Node; 2]>>,
}

impl Node {
    /// Splits the widest coordinate at the leaf boundary nearest to the median.
    pub fn new(points: &Points, members: &mut [usize], first_leaf: usize) -> Self {
        let (low, high) = bounds(points, members);
        let count = members.len().div_ceil(LEAF);
        let children = (count > 1).then(|| {
            let half = count / 2;
            let (left, right) = split(points, members, (&low, &high), half * LEAF);
            let halves = rayon::join(
                || Self::new(points, left, first_leaf),
                || Self::new(points, right, first_leaf + half),
            );
            Box::new(halves.into())
        });
        if children.is_none() {
            arrange(points, members);
        }
        Self { low, high, leaves: first_leaf..first_leaf + count, children }
    }

    /// At most the [squared distance](squared_distances) from any point in here to any in `other`, also after
    /// rounding, which is monotone.
    #[inline]
    pub fn gap(&self, other: &Self) -> f64 {
        let sides = self.low.iter().zip(&self.high).zip(other.low.iter().zip(&other.high));
        sides.fold(0.0, |sum, ((own_low, own_high), (low, high))| {
            let gap = (own_low - high).max(low - own_high).max(0.0);
            sum + gap * gap
        })
    }
}

/// The `count` members that are lowest in the widest coordinate of their box, and the others.
fn split<'a>(
    points: &Points,
    members: &'a mut [usize],
    (low, high): (&[f64], &[f64]),
    count: usize,
) -> (&'a mut [usize], &'a mut [usize]) {
    let width = |axis: usize| high[axis] - low[axis];
    let axis = (0..low.len()).max_by(|&a, &b| width(a).total_cmp(&width(b))).unwrap_or(0);
    members.select_nth_unstable_by(count, |&a, &b| {
        points.row(a)[axis].total_cmp(&points.row(b)[axis]).then(a.cmp(&b))
    });
    members.split_at_mut(count)
}

/// Goes on splitting inside a leaf, so that points which are sifted together lie close together,
/// and mostly fall out of reach together.
fn arrange(points: &Points, members: &mut [usize]) {
    if members.len() > LANES {
        let ((low, high), half) = (bounds(points, members), members.len().next_power_of_two() / 2);
        let (left, right) = split(points, members, (&low, &high), half);
        arrange(points, left);
        arrange(points, right);
    }
}

/// The corners of the box around `members`.
pub(super) fn bounds(points: &Points, members: &[usize]) -> (Vec<f64>, Vec<f64>) {
    let mut low = vec![f64::INFINITY; points.dimension()];
    let mut high = vec![f64::NEG_INFINITY; points.dimension()];
    for &member in members {
        for ((low, high), &x) in low.iter_mut().zip(&mut high).zip(points.row(member)) {
            (*low, *high) = (low.min(x), high.max(x));
        }
    }
    (low, high)
}
