//! A k-d tree whose leaves are blocks for vector instructions.

use crate::Points;
use rayon::prelude::*;
use std::ops::Range;

/// Points in a leaf. Only the last leaf may have fewer.
pub(super) const LEAF: usize = 64;

/// Summed in a fixed order, on which the bounds of [`Node::gap`] rely.
#[inline]
pub(super) fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (x, y)| sum + (x - y) * (x - y))
}

pub(super) struct Node {
    pub low: Vec<f64>,
    pub high: Vec<f64>,
    pub leaves: Range<usize>,
    pub children: Option<Box<[Node; 2]>>,
}

impl Node {
    /// Splits the widest coordinate at the leaf boundary nearest to the median.
    fn new(points: &Points, members: &mut [usize], first_leaf: usize) -> Self {
        let (low, high) = bounds(points, members);
        let count = members.len().div_ceil(LEAF);
        let children = (count > 1).then(|| {
            let width = |axis: usize| high[axis] - low[axis];
            let axis = (0..low.len()).max_by(|&a, &b| width(a).total_cmp(&width(b))).unwrap_or(0);
            let half = count / 2;
            members.select_nth_unstable_by(half * LEAF, |&a, &b| {
                points.row(a)[axis].total_cmp(&points.row(b)[axis]).then(a.cmp(&b))
            });
            let (left, right) = members.split_at_mut(half * LEAF);
            let halves = rayon::join(
                || Self::new(points, left, first_leaf),
                || Self::new(points, right, first_leaf + half),
            );
            Box::new(halves.into())
        });
        if children.is_none() {
            members.sort_unstable();
        }
        Self { low, high, leaves: first_leaf..first_leaf + count, children }
    }

    /// At most the [`squared_distance`] from any point in here to any in the given box, also after
    /// rounding, which is monotone.
    #[inline]
    pub fn gap(&self, low: &[f64], high: &[f64]) -> f64 {
        let sides = self.low.iter().zip(&self.high).zip(low.iter().zip(high));
        sides.fold(0.0, |sum, ((own_low, own_high), (low, high))| {
            let gap = (own_low - high).max(low - own_high).max(0.0);
            sum + gap * gap
        })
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

pub(super) struct Tree<'a> {
    pub points: &'a Points,
    pub root: Node,
    order: Vec<usize>,
    /// For each leaf and coordinate, the members' values, moved and shrunk into `[−1, 1]`.
    blocks: Vec<[f32; LEAF]>,
    shrink: f64,
}

impl<'a> Tree<'a> {
    pub fn new(points: &'a Points) -> Self {
        let mut order: Vec<_> = (0..points.count()).collect();
        let root = Node::new(points, &mut order, 0);
        let sides = || root.low.iter().zip(&root.high);
        let centre: Vec<_> = sides().map(|(low, high)| (low + high) / 2.0).collect();
        let shrink =
            1.0 / sides().fold(f64::MIN_POSITIVE, |most, (low, high)| most.max(high - low));
        let mut blocks = vec![[0.0; LEAF]; root.leaves.len() * points.dimension()];
        let leaves = blocks.par_chunks_mut(points.dimension()).zip(order.par_chunks(LEAF));
        leaves.for_each(|(block, members)| {
            for (slot, &member) in members.iter().enumerate() {
                for ((values, x), centre) in block.iter_mut().zip(points.row(member)).zip(&centre) {
                    values[slot] = ((x - centre) * shrink) as f32;
                }
            }
        });
        Self { points, root, order, blocks, shrink }
    }

    pub fn leaf_count(&self) -> usize {
        self.root.leaves.len()
    }

    pub fn members(&self, leaf: usize) -> &[usize] {
        &self.order[leaf * LEAF..self.order.len().min((leaf + 1) * LEAF)]
    }

    pub fn block(&self, leaf: usize) -> &[[f32; LEAF]] {
        &self.blocks[leaf * self.points.dimension()..][..self.points.dimension()]
    }

    /// No pair within the squared distance `reach` is further apart than this in the blocks,
    /// however single precision rounds their coordinates and their sum.
    pub fn rough_reach(&self, reach: f64) -> f32 {
        let (dimension, epsilon) = (self.points.dimension() as f64, f64::from(f32::EPSILON));
        let distance = reach.sqrt() * self.shrink + 2.0 * epsilon * dimension.sqrt();
        (distance * distance * (1.0 + 2.0 * epsilon * (dimension + 4.0))) as f32
    }
}
