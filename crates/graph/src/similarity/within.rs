//! The edges of a Gaussian similarity graph.

use super::leaf::Collector;
use super::sites::Sites;
use crate::assemble::EdgeList;
use std::sync::atomic::{AtomicU64, Ordering};

pub(super) fn kernel(squared: f64, variance: f64) -> f64 {
    if squared == 0.0 { 1.0 } else { libm::exp(-squared / variance) }
}

/// Collects the edges of one leaf until all threads together have too many.
pub(super) struct Within<'a> {
    pub sites: &'a Sites,
    pub variance: f64,
    pub tau: f64,
    pub reach: f64,
    pub edges: EdgeList,
    /// Edges that `total` does not hold yet.
    pub uncounted: u64,
    pub total: &'a AtomicU64,
    pub limit: u64,
}

impl Within<'_> {
    pub fn join(&mut self, a: usize, b: usize, weight: f64) {
        let (from, to) = (self.sites.copies(a), self.sites.copies(b));
        let pairs = if a == b { from.len() * (from.len() - 1) / 2 } else { from.len() * to.len() };
        self.uncounted += pairs as u64;
        if self.uncounted > 1 << 10 {
            self.total.fetch_add(std::mem::take(&mut self.uncounted), Ordering::Relaxed);
        }
        if self.total.load(Ordering::Relaxed) > self.limit {
            self.reach = -1.0;
            return;
        }
        for (rank, &u) in from.iter().enumerate() {
            let partners = if a == b { &to[..rank] } else { to };
            partners.iter().for_each(|&v| self.edges.push(u, v, weight));
        }
    }
}

impl Collector for Within<'_> {
    fn reach(&self, _: usize) -> f64 {
        self.reach
    }

    fn offer(&mut self, _: usize, site: usize, other: usize, squared: f64) {
        // Each pair comes at both its ends.
        if site < other {
            let weight = kernel(squared, self.variance);
            if weight > self.tau {
                self.join(site, other, weight);
            }
        }
    }
}
