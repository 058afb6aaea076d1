//! The points as a search needs them: in a k-d tree, and in single precision leaf by leaf.

use super::axes::Axes;
use super::boxes::{LEAF, Node, bounds};
use super::sift::{BOX_DIMENSION, LANES, Lanes};
use crate::points::Points;
use rayon::prelude::*;

/// Points that are turned in one matrix product, which then stays in the cache.
const TURNED_ROWS: usize = 256;

pub(super) struct Tree<'a> {
    pub points: &'a Points,
    /// Its boxes are in the points' own coordinates, or in their first principal ones.
    pub root: Node,
    order: Vec<usize>,
    /// For each [`LANES`] points in that order and each coordinate, their values after the move
    /// into the unit cube around 0, and the turn if there is one.
    strips: Vec<Lanes>,
    cube: Cube,
    /// The most by which the turn's rounding changes a distance in the cube.
    turn_error: f64,
}

/// The move and the scaling that put the points into the unit cube around 0.
struct Cube {
    centre: Vec<f64>,
    shrink: f64,
}

impl Cube {
    fn between(low: &[f64], high: &[f64]) -> Self {
        let sides = || low.iter().zip(high);
        let widest = sides().fold(f64::MIN_POSITIVE, |most, (low, high)| most.max(high - low));
        Self {
            centre: sides().map(|(low, high)| (low + high) / 2.0).collect(),
            shrink: 1.0 / widest,
        }
    }

    fn place(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        point.iter().zip(&self.centre).map(|(x, centre)| (x - centre) * self.shrink)
    }
}

impl<'a> Tree<'a> {
    /// In the points' own coordinates. Its leaves are the same on every machine.
    pub fn upright(points: &'a Points) -> Self {
        let mut order: Vec<_> = (0..points.count()).collect();
        let root = Node::new(points, &mut order, 0);
        let cube = Cube::between(&root.low, &root.high);
        let rough = |point| cube.place(points.row(point)).map(|x| x as f32);
        let strips = strips(&order, points.dimension(), rough);
        Self { points, root, order, strips, cube, turn_error: 0.0 }
    }

    /// Turned to the principal axes where that pays, so that the first few coordinates already show
    /// most pairs to be far apart.
    pub fn new(points: &'a Points) -> Self {
        let (n, dimension) = (points.count(), points.dimension());
        if dimension <= BOX_DIMENSION || Axes::worth_finding(n, dimension) < BOX_DIMENSION {
            return Self::upright(points);
        }
        let mut order: Vec<_> = (0..n).collect();
        let (low, high) = bounds(points, &order);
        let cube = Cube::between(&low, &high);
        let placed = |rows: &mut dyn Iterator<Item = &[f64]>| {
            let mut values = Vec::new();
            rows.for_each(|row| values.extend(cube.place(row)));
            Points::new(dimension, values)
        };
        let sample = placed(&mut points.rows().step_by(n.div_ceil(Axes::SAMPLE)));
        let Some(axes) = Axes::of(sample, Axes::worth_finding(n, dimension)) else {
            return Self::upright(points);
        };

        let (mut guide, mut rough) = (Points::zeros(n, BOX_DIMENSION), vec![0.0; n * dimension]);
        let guides = guide.values_mut().par_chunks_mut(TURNED_ROWS * BOX_DIMENSION);
        let outputs = guides.zip(rough.par_chunks_mut(TURNED_ROWS * dimension));
        let inputs = points.values().par_chunks(TURNED_ROWS * dimension);
        outputs.zip(inputs).for_each(|((guide, rough), rows)| {
            let turned = axes.turn(placed(&mut rows.chunks_exact(dimension)));
            rough.iter_mut().zip(turned.values()).for_each(|(rough, &x)| *rough = x as f32);
            for (guide, row) in guide.chunks_exact_mut(BOX_DIMENSION).zip(turned.rows()) {
                guide.iter_mut().zip(row).for_each(|(guide, x)| *guide = x / cube.shrink);
            }
        });
        let root = Node::new(&guide, &mut order, 0);
        let row = |point: usize| rough[point * dimension..][..dimension].iter().copied();
        let strips = strips(&order, dimension, row);
        // Two points of the cube have lengths of at most √dimension together.
        let turn_error = axes.relative_error() * (dimension as f64).sqrt();
        Self { points, root, order, strips, cube, turn_error }
    }

    pub fn leaf_count(&self) -> usize {
        self.root.leaves.len()
    }

    pub fn members(&self, leaf: usize) -> &[usize] {
        &self.order[leaf * LEAF..self.order.len().min((leaf + 1) * LEAF)]
    }

    /// The strip of the points of `leaf` from `slot` on, rounded down to a multiple of [`LANES`].
    #[inline]
    pub fn strip(&self, leaf: usize, slot: usize) -> &[Lanes] {
        let dimension = self.points.dimension();
        &self.strips[(leaf * LEAF + slot) / LANES * dimension..][..dimension]
    }

    /// Whether a pair may be within the squared distance `reach`, if its boxes have this `gap`.
    #[inline]
    pub fn may_reach(&self, gap: f64, reach: f64) -> bool {
        gap <= reach
            || (self.turn_error > 0.0
                && gap.sqrt() <= reach.sqrt() + self.turn_error / self.cube.shrink)
    }

    /// No pair within the squared distance `reach` is further apart than this in the strips,
    /// however single precision rounds their coordinates and their sum.
    pub fn rough_reach(&self, reach: f64) -> f32 {
        if reach < 0.0 {
            return -1.0;
        }
        let (dimension, epsilon) = (self.points.dimension() as f64, f64::from(f32::EPSILON));
        let error = 2.0 * epsilon * dimension.sqrt() + self.turn_error;
        let distance = reach.sqrt() * self.cube.shrink + error;
        (distance * distance * (1.0 + 2.0 * epsilon * (dimension + 4.0))) as f32
    }
}

fn strips<Row: Iterator<Item = f32>>(
    order: &[usize],
    dimension: usize,
    row: impl Fn(usize) -> Row + Sync,
) -> Vec<Lanes> {
    let mut strips = vec![[0.0; LANES]; order.len().div_ceil(LANES) * dimension];
    strips.par_chunks_mut(dimension).zip(order.par_chunks(LANES)).for_each(|(strip, members)| {
        for (lane, &member) in members.iter().enumerate() {
            strip.iter_mut().zip(row(member)).for_each(|(lanes, x)| lanes[lane] = x);
        }
    });
    strips
}
