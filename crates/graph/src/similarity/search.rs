//! Finding all near pairs, each once.
//!
//! The two halves of a node are searched by themselves and then against each other, so every point
//! has met those around it before it meets distant ones. Boxes rule out most pairs of leaves in few
//! dimensions. The rest are sifted in single precision, and only pairs that may be near enough are
//! measured exactly. Parallel pieces share no leaf, so nothing depends on the thread count.

use super::boxes::Node;
use super::leaf::{Collector, Leaf};
use super::tree::Tree;
use rayon::prelude::*;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

/// Takes `(done, total)` in arbitrary units, from any thread but one call at a time. `done` rises
/// to `total` in at most a thousand calls.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

const PROGRESS_STEPS: u64 = 1000;

/// Offers each leaf's collector, which `start` makes, the other points within reach of its points.
pub(super) fn search<C: Collector>(
    tree: &Tree,
    start: impl Fn(usize) -> C + Sync,
    progress: Progress,
) -> Vec<C> {
    let leaf = |index| Leaf::new(tree, index, start(index));
    let mut leaves: Vec<_> = (0..tree.leaf_count()).into_par_iter().map(leaf).collect();
    if !leaves.is_empty() {
        let search = Search { tree, progress, done: AtomicU64::new(0), reported: Mutex::new(0) };
        search.inside(&mut Branch { node: &tree.root, leaves: &mut leaves });
    }
    leaves.into_iter().map(|leaf| leaf.collector).collect()
}

/// A node with its leaves.
struct Branch<'a, C> {
    node: &'a Node,
    leaves: &'a mut [Leaf<C>],
}

impl<C> Branch<'_, C> {
    fn halves(&mut self) -> Option<[Branch<'_, C>; 2]> {
        let [left, right] = self.node.children.as_deref()?;
        let (first, second) = self.leaves.split_at_mut(left.leaves.len());
        Some([Branch { node: left, leaves: first }, Branch { node: right, leaves: second }])
    }

    fn furthest(&self) -> f64 {
        match self.node.children.as_deref() {
            Some([left, _]) => self.leaves[left.leaves.len()].node_furthest,
            None => self.leaves[0].furthest,
        }
    }

    fn tighten(&mut self) {
        if let Some([left, right]) = self.halves() {
            right.leaves[0].node_furthest = left.furthest().max(right.furthest());
        }
    }
}

struct Search<'a> {
    tree: &'a Tree<'a>,
    progress: Progress<'a>,
    done: AtomicU64,
    reported: Mutex<u64>,
}

impl Search<'_> {
    /// The pairs with both ends in `branch`.
    fn inside<C: Collector>(&self, branch: &mut Branch<C>) {
        if let Some([mut left, mut right]) = branch.halves() {
            rayon::join(|| self.inside(&mut left), || self.inside(&mut right));
            self.between(&mut left, &mut right);
        } else {
            branch.leaves[0].compare(self.tree, None);
            self.advance(self.tree.leaf_count());
        }
        branch.tighten();
    }

    /// The pairs with one end in each.
    fn between<C: Collector>(&self, a: &mut Branch<C>, b: &mut Branch<C>) {
        let gap = |a: &Branch<C>, b: &Branch<C>| a.node.gap(b.node);
        if !self.tree.may_reach(gap(a, b), a.furthest().max(b.furthest())) {
            return self.advance(2 * a.leaves.len() * b.leaves.len());
        }
        if a.leaves.len() < b.leaves.len() {
            return self.between(b, a);
        }
        match (a.halves(), b.halves()) {
            (Some([mut a0, mut a1]), Some([mut b0, mut b1])) => {
                // The nearest of the four goes first, since it shortens the reaches most.
                if gap(&a0, &b1).min(gap(&a1, &b0)) < gap(&a0, &b0).min(gap(&a1, &b1)) {
                    std::mem::swap(&mut b0, &mut b1);
                }
                rayon::join(|| self.between(&mut a0, &mut b0), || self.between(&mut a1, &mut b1));
                rayon::join(|| self.between(&mut a0, &mut b1), || self.between(&mut a1, &mut b0));
            }
            (Some(halves), None) => {
                halves.into_iter().for_each(|mut half| self.between(&mut half, b))
            }
            (None, _) => {
                // The leaf of longer reach seeks, since its points are passed over one by one.
                let (a, b) = (&mut a.leaves[0], &mut b.leaves[0]);
                let (seeker, other) = if a.furthest >= b.furthest { (a, b) } else { (b, a) };
                seeker.compare(self.tree, Some(other));
                self.advance(2);
            }
        }
        a.tighten();
        b.tighten();
    }

    /// A pair of leaves counts 2, and a leaf by itself as much as all its pairs: in few dimensions
    /// the time goes with the leaves, and in many with the pairs.
    fn advance(&self, units: usize) {
        let leaves = self.tree.leaf_count() as u64;
        let total = leaves * (2 * leaves - 1);
        let before = self.done.fetch_add(units as u64, Ordering::Relaxed);
        let done = before + units as u64;
        if done * PROGRESS_STEPS / total > before * PROGRESS_STEPS / total
            && let Ok(mut reported) = self.reported.lock()
            && done > *reported
        {
            *reported = done;
            (self.progress)(done, total);
        }
    }
}
