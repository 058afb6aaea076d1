//! The nearest others of each point of a leaf.

use super::leaf::Collector;
use std::collections::BinaryHeap;

pub(super) struct Nearest {
    count: usize,
    /// The bits of the squared distance, which sort as it does, and the index.
    heaps: Vec<BinaryHeap<(u64, usize)>>,
    reaches: Vec<f64>,
}

impl Nearest {
    /// For `size` points that each want `count` neighbours. With a `count` of 0 nothing is in reach.
    pub fn new(size: usize, count: usize) -> Self {
        let heaps = (0..size).map(|_| BinaryHeap::with_capacity(count)).collect();
        let reach = if count > 0 { f64::INFINITY } else { -1.0 };
        Self { count, heaps, reaches: vec![reach; size] }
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
