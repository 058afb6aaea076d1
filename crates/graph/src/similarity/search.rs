//! Finding the points near those of one leaf.
//!
//! Boxes rule out most leaves in few dimensions. In many they rule out little, so whole blocks are
//! then sifted in single precision, and only pairs that may be near enough are measured exactly.

use super::tree::{LEAF, Node, Tree, bounds, squared_distance};
use pulp::{Arch, Simd, WithSimd};
use std::collections::BinaryHeap;

/// Points that are compared with a block at once.
const TILE: usize = 4;
/// In more dimensions, a point's distance to a box costs more than it saves.
const MAX_BOX_DIMENSION: usize = 16;

/// Takes the pairs that a search finds. A slot is a point's place in the leaf.
pub(super) trait Collector {
    /// The squared distance beyond which nothing more is wanted. It never grows.
    fn reach(&self, slot: usize) -> f64;
    fn offer(&mut self, slot: usize, point: usize, other: usize, squared: f64);
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pairs {
    /// The searches of all leaves together offer each pair from both its ends.
    Both,
    Once,
}

/// Offers `collector` the other points within reach of each point of `leaf`.
pub(super) fn search(tree: &Tree, leaf: usize, pairs: Pairs, collector: &mut impl Collector) {
    let members = tree.members(leaf);
    let (low, high) = bounds(tree.points, members);
    let mut rough: Vec<_> =
        (0..members.len()).map(|s| tree.rough_reach(collector.reach(s))).collect();
    let (mut pending, mut slots) = (vec![(0.0, &tree.root)], Vec::new());
    let (arch, mut furthest) = (Arch::new(), f64::INFINITY);
    while let Some((gap, node)) = pending.pop() {
        if gap > furthest || (pairs == Pairs::Once && node.leaves.end <= leaf) {
            continue;
        } else if let Some(children) = &node.children {
            let [a, b] = children.each_ref().map(|child| (child.gap(&low, &high), child));
            let remoteness = |(gap, node): (f64, &Node)| (gap, !node.leaves.contains(&leaf));
            pending.extend(if remoteness(a) <= remoteness(b) { [b, a] } else { [a, b] });
            continue;
        }
        let target = node.leaves.start;
        slots.clear();
        slots.extend((0..members.len()).filter(|&slot| {
            let row = tree.points.row(members[slot]);
            let gap = if row.len() <= MAX_BOX_DIMENSION { node.gap(row, row) } else { gap };
            gap <= collector.reach(slot)
        }));
        for tile in slots.chunks(TILE) {
            let padded = std::array::from_fn(|i| tile[i.min(tile.len() - 1)]);
            let sift = Sift {
                own: tree.block(leaf),
                other: tree.block(target),
                slots: padded,
                reaches: padded.map(|slot| rough[slot]),
            };
            for (&slot, mut near) in tile.iter().zip(arch.dispatch(sift)) {
                if target == leaf {
                    near &= if pairs == Pairs::Once { (1 << slot) - 1 } else { !(1 << slot) };
                }
                near &= u64::MAX >> (LEAF - tree.members(target).len());
                let (point, before) = (members[slot], collector.reach(slot));
                while near != 0 {
                    let other = tree.members(target)[near.trailing_zeros() as usize];
                    near &= near - 1;
                    let squared = squared_distance(tree.points.row(point), tree.points.row(other));
                    if squared <= collector.reach(slot) {
                        collector.offer(slot, point, other, squared);
                    }
                }
                if collector.reach(slot) < before {
                    rough[slot] = tree.rough_reach(collector.reach(slot));
                }
            }
        }
        furthest = (0..members.len()).map(|slot| collector.reach(slot)).fold(-1.0, f64::max);
    }
}

/// For each of `slots` in the block `own`, a bit for each point of `other` within its reach.
struct Sift<'a> {
    own: &'a [[f32; LEAF]],
    other: &'a [[f32; LEAF]],
    slots: [usize; TILE],
    reaches: [f32; TILE],
}

impl WithSimd for Sift<'_> {
    type Output = [u64; TILE];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [u64; TILE] {
        let mut squared = [[0.0; LEAF]; TILE];
        let vectors = S::as_simd_f32s(&squared[0]).0.len();
        for pair in 0..vectors / 2 {
            let mut sums = [[simd.splat_f32s(0.0); 2]; TILE];
            for (own, other) in self.own.iter().zip(self.other) {
                let other = &S::as_simd_f32s(other).0[2 * pair..][..2];
                for (sums, slot) in sums.iter_mut().zip(self.slots) {
                    let x = simd.splat_f32s(own[slot % LEAF]);
                    for (sum, &y) in sums.iter_mut().zip(other) {
                        let difference = simd.sub_f32s(x, y);
                        *sum = simd.mul_add_e_f32s(difference, difference, *sum);
                    }
                }
            }
            for (row, sums) in squared.iter_mut().zip(sums) {
                S::as_mut_simd_f32s(row).0[2 * pair..][..2].copy_from_slice(&sums);
            }
        }
        let mut near = [0; TILE];
        for ((near, row), reach) in near.iter_mut().zip(&squared).zip(self.reaches) {
            if row.iter().fold(false, |any, &value| any | (value <= reach)) {
                for (bit, &value) in row.iter().enumerate() {
                    *near |= u64::from(value <= reach) << bit;
                }
            }
        }
        near
    }
}

/// The nearest others of each point of a leaf.
pub(super) struct Nearest {
    count: usize,
    /// The bits of the squared distance, which sort as it does, and the index.
    heaps: Vec<BinaryHeap<(u64, usize)>>,
    reaches: Vec<f64>,
}

impl Nearest {
    pub fn of(tree: &Tree, leaf: usize, count: usize) -> Self {
        let (size, count) = (tree.members(leaf).len(), count.min(tree.points.count()));
        let heaps = (0..size).map(|_| BinaryHeap::with_capacity(count)).collect();
        let mut nearest = Self { count, heaps, reaches: vec![f64::INFINITY; size] };
        search(tree, leaf, Pairs::Both, &mut nearest);
        nearest
    }

    /// Squared distances and indices, in no particular order.
    pub fn neighbours(&self, slot: usize) -> impl Iterator<Item = (f64, usize)> {
        self.heaps[slot].iter().map(|&(bits, other)| (f64::from_bits(bits), other))
    }

    pub fn last_distance(&self, slot: usize) -> f64 {
        self.heaps[slot].peek().map_or(0.0, |last| f64::from_bits(last.0).sqrt())
    }
}

impl Collector for Nearest {
    #[inline]
    fn reach(&self, slot: usize) -> f64 {
        self.reaches[slot]
    }

    #[inline]
    fn offer(&mut self, slot: usize, _: usize, other: usize, squared: f64) {
        let (heap, found) = (&mut self.heaps[slot], (squared.to_bits(), other));
        if heap.len() < self.count {
            heap.push(found);
        } else if let Some(mut last) = heap.peek_mut().filter(|last| found < **last) {
            *last = found;
        }
        if let Some(last) = heap.peek().filter(|_| heap.len() == self.count) {
            self.reaches[slot] = f64::from_bits(last.0);
        }
    }
}
