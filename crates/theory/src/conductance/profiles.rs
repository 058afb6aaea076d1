//! The conductance of every set of vertices, and lower bounds on splitting any set further.
//!
//! Vertex `v` is bit `v` of a set. A set's *profile* is its high bits and the number of its low
//! bits. Letting the parts of a split overlap in the low bits leaves a problem over profiles alone,
//! which dynamic programming solves. It is exact where the low vertices are interchangeable.

use graph::Graph;
use rayon::prelude::*;

pub(super) type Set = usize;

/// Room for each count of low bits, from 0 to 12.
const COUNTS: usize = super::EXACT_UP_TO / 2 + 1;

pub(super) struct Profiles {
    pub low_bits: usize,
    pub conductance: Vec<f64>,
    /// By number of parts less 1, high bits, and count of low bits.
    bounds: Vec<Vec<[f64; COUNTS]>>,
}

impl Profiles {
    pub fn new(graph: &Graph, k: usize) -> Self {
        let low_bits = graph.vertex_count() / 2;
        let conductance = conductances(graph, low_bits);
        let least_by_count = |row: &[f64]| {
            let mut least = [f64::INFINITY; COUNTS];
            row.iter()
                .enumerate()
                .for_each(|(low, &phi)| least[size(low)] = smaller(least[size(low)], phi));
            least
        };
        let mut bounds = vec![
            conductance
                .par_chunks(1 << low_bits)
                .with_min_len(64)
                .map(least_by_count)
                .collect::<Vec<_>>(),
        ];
        for parts in 1..k.max(2) - 1 {
            let (one, rest) = (&bounds[0], &bounds[parts - 1]);
            let level = (0..one.len())
                .into_par_iter()
                .with_min_len(64)
                .map(|high| add_part(one, rest, high, low_bits));
            bounds.push(level.collect());
        }
        Self { low_bits, conductance, bounds }
    }

    /// By count of low bits: no set with these high bits splits into `parts < k` parts below this.
    pub fn bounds(&self, parts: usize, high: Set) -> &[f64; COUNTS] {
        &self.bounds[parts - 1][high]
    }
}

/// The bounds for one more part than `rest` has. That part holds the lowest high bit, if any.
fn add_part(
    one: &[[f64; COUNTS]],
    rest: &[[f64; COUNTS]],
    high: Set,
    low_bits: usize,
) -> [f64; COUNTS] {
    let (mut least, first) = ([f64::INFINITY; COUNTS], lowest(high));
    for part in subsets(high ^ first).map(|others| others | first) {
        for (count, &own) in one[part][..=low_bits].iter().enumerate() {
            for (least, &other) in least[count..=low_bits].iter_mut().zip(&rest[high ^ part]) {
                *least = smaller(*least, if own > other { own } else { other });
            }
        }
    }
    least
}

/// Unlike `f64::min`, one instruction.
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

pub(super) fn size(set: Set) -> usize {
    set.count_ones() as usize
}

pub(super) fn lowest(set: Set) -> Set {
    set & set.wrapping_neg()
}

pub(super) fn subsets(set: Set) -> impl Iterator<Item = Set> {
    std::iter::successors(Some(set), move |&subset| (subset > 0).then(|| (subset - 1) & set))
}

/// The sum of each subset of `terms`.
fn subset_sums(terms: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut sums = vec![0.0];
    for term in terms {
        sums.extend_from_within(..);
        let half = sums.len() / 2;
        sums[half..].iter_mut().for_each(|sum| *sum += term);
    }
    sums
}

/// `φ(S)` for every set, from tables over its low and high bits. Every term is positive.
fn conductances(graph: &Graph, low_bits: usize) -> Vec<f64> {
    let n = graph.vertex_count();
    let low_mask: Set = (1 << low_bits) - 1;
    let high_mask = ((1 << n) - 1) ^ low_mask;
    let weight_to = |v: usize, set: Set| {
        graph.neighbours(v).filter(|(u, _)| set >> u & 1 == 1).map(|(_, w)| w).sum::<f64>()
    };
    let between = |from: Set, to: Set| {
        (0..n).filter(|v| from >> v & 1 == 1).map(|v| weight_to(v, to)).sum::<f64>()
    };
    let low_cuts: Vec<f64> = (0..=low_mask).map(|low| between(low, low_mask ^ low)).collect();
    let [low_volumes, high_volumes] =
        [0..low_bits, low_bits..n].map(|bits| subset_sums(graph.degrees()[bits].iter().copied()));
    let mut all = graph::buffer::zeroed(1 << n);
    all.par_chunks_mut(1 << low_bits).with_min_len(64).enumerate().for_each(|(index, row)| {
        let (inside, outside) = (index << low_bits, high_mask ^ (index << low_bits));
        let [to_inside, to_outside] =
            [inside, outside].map(|set| subset_sums((0..low_bits).map(|v| weight_to(v, set))));
        let high_cut = between(inside, outside);
        for (low, slot) in row.iter_mut().enumerate() {
            let cut = low_cuts[low] + high_cut + to_outside[low] + to_inside[low_mask ^ low];
            *slot = cut / (low_volumes[low] + high_volumes[index]);
        }
    });
    all[0] = f64::INFINITY;
    all
}
