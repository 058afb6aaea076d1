//! What a search keeps for each leaf, and the comparison of two leaves.

use super::boxes::{LEAF, squared_distances};
use super::sift::{LANES, Seeker, TILE, gaps, sides, sift, within};
use super::tree::Tree;
use pulp::{Arch, Simd, WithSimd};

/// Pairs that are measured side by side. Each sum must be taken in order, so one alone would wait
/// on every addition.
const BATCH: usize = 4;

/// Takes the pairs that a search finds for the points of one leaf. A slot is a point's place there.
pub(super) trait Collector: Send {
    /// The squared distance beyond which nothing more is wanted. It never grows.
    fn reach(&self, slot: usize) -> f64;
    fn offer(&mut self, slot: usize, point: usize, other: usize, squared: f64);
}

pub(super) struct Leaf<C> {
    index: usize,
    pub collector: C,
    /// The reaches in the units of the strips; negative where there is no point.
    rough: [f32; LEAF],
    /// The box of each strip.
    boxes: Vec<Vec<[f32; 2]>>,
    /// At least the longest reach in this leaf.
    pub furthest: f64,
    /// The same for the node whose second half starts with this leaf.
    pub node_furthest: f64,
}

impl<C: Collector> Leaf<C> {
    pub fn new(tree: &Tree, index: usize, collector: C) -> Self {
        let (size, mut rough) = (tree.members(index).len(), [-1.0; LEAF]);
        (0..size).for_each(|slot| rough[slot] = tree.rough_reach(collector.reach(slot)));
        let boxes = (0..size)
            .step_by(LANES)
            .map(|slot| sides(tree.strip(index, slot), size - slot))
            .collect();
        let mut leaf =
            Self { index, collector, rough, boxes, furthest: 0.0, node_furthest: f64::INFINITY };
        leaf.tighten(tree);
        leaf
    }

    /// Offers the near pairs with one end here and one in `other`, or with both ends here.
    pub fn compare(&mut self, tree: &Tree, other: Option<&mut Self>) {
        let target = other.as_deref().unwrap_or(self).index;
        let members = [tree.members(self.index), tree.members(target)];
        let (pending, waiting) = ([[0; 2]; BATCH], 0);
        Arch::new().dispatch(Comparison { tree, own: self, other, members, pending, waiting });
    }

    #[inline]
    fn offer(&mut self, tree: &Tree, slot: usize, [point, other]: [usize; 2], squared: f64) {
        let before = self.collector.reach(slot);
        if squared <= before {
            self.collector.offer(slot, point, other, squared);
            if self.collector.reach(slot) < before {
                self.rough[slot] = tree.rough_reach(self.collector.reach(slot));
            }
        }
    }

    fn tighten(&mut self, tree: &Tree) {
        let reaches = (0..tree.members(self.index).len()).map(|slot| self.collector.reach(slot));
        self.furthest = reaches.fold(-1.0, |most, reach| if reach > most { reach } else { most });
    }
}

struct Comparison<'a, C> {
    tree: &'a Tree<'a>,
    own: &'a mut Leaf<C>,
    other: Option<&'a mut Leaf<C>>,
    members: [&'a [usize]; 2],
    /// The slots of pairs that passed the sift, of which the first `waiting` are yet to be measured.
    pending: [[usize; 2]; BATCH],
    waiting: usize,
}

impl<C: Collector> Comparison<'_, C> {
    #[inline(always)]
    fn target(&self) -> &Leaf<C> {
        self.other.as_deref().unwrap_or(self.own)
    }

    /// A bit for each own point that may be near enough to the target's strip from `first` on.
    #[inline(always)]
    fn seekers<S: Simd>(&self, simd: S, first: usize) -> u64 {
        let (size, sides) = (self.members[0].len(), &self.target().boxes[first / LANES]);
        let reaches = &self.target().rough[first..first + LANES];
        let longest =
            reaches.iter().fold(-1.0, |most, &reach| if reach > most { reach } else { most });
        let mut bits = 0;
        // Within one leaf, a point meets only those before it.
        for start in (if self.other.is_some() { 0 } else { first }..size).step_by(LANES) {
            let gaps = gaps(simd, self.tree.strip(self.own.index, start), sides);
            bits |= within(&gaps, &self.own.rough.as_chunks().0[start / LANES], longest) << start;
        }
        bits & u64::MAX >> (LEAF - size)
    }

    /// Sifts these own points against the target's strip from `first` on.
    #[inline(always)]
    fn sift_tile<S: Simd>(&mut self, simd: S, slots: &[usize], first: usize) {
        let strip = self.tree.strip(self.target().index, first);
        let mut seekers = [Seeker { strip, lane: 0, reach: 0.0 }; TILE];
        for (i, seeker) in seekers.iter_mut().enumerate() {
            let slot = slots[i.min(slots.len() - 1)];
            let strip = self.tree.strip(self.own.index, slot);
            *seeker = Seeker { strip, lane: slot % LANES, reach: self.own.rough[slot] };
        }
        let reaches = self.target().rough.as_chunks().0[first / LANES];
        let Some(sums) = sift(simd, &seekers, strip, &reaches) else { return };
        for (&slot, sums) in slots.iter().zip(&sums) {
            let end = if self.other.is_some() { self.members[1].len() } else { slot };
            let mut near = within(sums, &reaches, self.own.rough[slot]);
            near &= (1 << LANES.min(end - first)) - 1;
            while near != 0 {
                let lane = take_lowest(&mut near);
                // The reaches may have shrunk meanwhile.
                if sums[lane] <= self.own.rough[slot].max(self.target().rough[first + lane]) {
                    self.pending[self.waiting] = [slot, first + lane];
                    self.waiting += 1;
                    if self.waiting == BATCH {
                        self.measure();
                    }
                }
            }
        }
    }

    /// Measures the waiting pairs exactly, and offers them at both ends.
    fn measure(&mut self) {
        let (tree, [own, others]) = (self.tree, self.members);
        let mut rows: [[&[f64]; 2]; BATCH] = Default::default();
        for (i, rows) in rows.iter_mut().enumerate() {
            let [slot, place] = self.pending[i.min(self.waiting - 1)];
            *rows = [tree.points.row(own[slot]), tree.points.row(others[place])];
        }
        let waiting = &self.pending[..std::mem::take(&mut self.waiting)];
        for (&[slot, place], squared) in waiting.iter().zip(squared_distances(rows)) {
            self.own.offer(tree, slot, [own[slot], others[place]], squared);
            let target = self.other.as_deref_mut().unwrap_or(self.own);
            target.offer(tree, place, [others[place], own[slot]], squared);
        }
    }
}

impl<C: Collector> WithSimd for Comparison<'_, C> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        for first in (0..self.members[1].len()).step_by(LANES) {
            let mut seekers = self.seekers(simd, first);
            while seekers != 0 {
                let (mut slots, mut count) = ([0; TILE], 0);
                while seekers != 0 && count < TILE {
                    slots[count] = take_lowest(&mut seekers);
                    count += 1;
                }
                self.sift_tile(simd, &slots[..count], first);
            }
        }
        if self.waiting > 0 {
            self.measure();
        }
        self.own.tighten(self.tree);
        if let Some(other) = self.other {
            other.tighten(self.tree);
        }
    }
}

/// Clears the lowest bit that is set, and returns its place.
#[inline(always)]
fn take_lowest(bits: &mut u64) -> usize {
    let place = bits.trailing_zeros() as usize;
    *bits &= *bits - 1;
    place
}
