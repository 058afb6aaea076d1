//! The conductance of every set of vertices, and lower bounds on splitting any set further.
//!
//! Vertex `v` is bit `v` of a set. A set's *profile* is its high bits and its *count*: how many low
//! bits it has in each of two groups. Letting the parts of a split overlap in the low bits leaves a
//! problem over profiles alone, which dynamic programming solves. It is exact where the vertices
//! of each group are interchangeable.

use graph::Graph;
use rayon::prelude::*;

pub(super) type Set = usize;

/// The two groups of low bits. A count is `in_first + (sizes[0] + 1) · in_second`, so counts add.
#[derive(Clone, Copy)]
pub(super) struct Groups {
    pub sizes: [usize; 2],
}

impl Groups {
    pub fn new(n: usize) -> Self {
        Self { sizes: [n / 2 - n / 4, n / 4] }
    }

    fn stride(self) -> usize {
        self.sizes[0] + 1
    }

    /// How many counts there are.
    pub fn counts(self) -> usize {
        self.stride() * (self.sizes[1] + 1)
    }

    pub fn count(self, low: Set) -> usize {
        size(low) + self.sizes[0] * size(low >> self.sizes[0])
    }

    pub fn bits_in(self, count: usize) -> usize {
        count % self.stride() + count / self.stride()
    }

    /// The counts of the subsets of a set with this count.
    pub fn within(self, total: usize) -> impl Iterator<Item = usize> {
        let in_first = total % self.stride();
        (0..=total).step_by(self.stride()).flat_map(move |start| start..start + in_first + 1)
    }
}

pub(super) struct Profiles {
    pub groups: Groups,
    pub low_bits: usize,
    pub conductance: Vec<f64>,
    /// By number of parts less 1, high bits, and count.
    bounds: Vec<Vec<Vec<f64>>>,
}

impl Profiles {
    /// A bound of `upper` or more may come out as infinity.
    pub fn new(graph: &Graph, groups: Groups, k: usize, upper: f64) -> Self {
        let low_bits = groups.sizes[0] + groups.sizes[1];
        let conductance = conductances(graph, low_bits);
        let counts: Vec<usize> = (0..1 << low_bits).map(|low| groups.count(low)).collect();
        let least_by_count = |row: &[f64]| {
            let mut least = vec![f64::INFINITY; groups.counts()];
            row.iter()
                .zip(&counts)
                .for_each(|(&phi, &count)| least[count] = smaller(least[count], phi));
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
            let hopeful: Vec<bool> =
                rest.iter().map(|bounds| bounds.iter().any(|&bound| bound < upper)).collect();
            let level = (0..one.len()).into_par_iter().with_min_len(64).map(|high| {
                // Among few parts the new one is that of the lowest high bit, among many the smallest.
                let (fixed, most) = if parts < 3 {
                    (lowest(high), usize::MAX)
                } else {
                    (0, (size(high) + low_bits) / (parts + 1))
                };
                let mut least = vec![f64::INFINITY; groups.counts()];
                for others in subsets(high ^ fixed).filter(|&others| hopeful[others]) {
                    let Some(room) = most.checked_sub(size(high ^ others)) else { continue };
                    add_part(groups, (&one[high ^ others], room), &rest[others], upper, &mut least);
                }
                least
            });
            bounds.push(level.collect());
        }
        Self { groups, low_bits, conductance, bounds }
    }

    /// By count: no set with these high bits splits into `parts < k` parts below this.
    pub fn bounds(&self, parts: usize, high: Set) -> &[f64] {
        &self.bounds[parts - 1][high]
    }
}

/// Lowers `least` to the worse of `part` and `rest`, for each pair of counts that fit together. The
/// part has at most `room` low bits.
fn add_part(
    groups: Groups,
    (part, room): (&[f64], usize),
    rest: &[f64],
    upper: f64,
    least: &mut [f64],
) {
    let stride = groups.stride();
    for (row, own_row) in part.chunks_exact(stride).enumerate().take_while(|&(row, _)| row <= room)
    {
        let own_row = &own_row[..=(room - row).min(stride - 1)];
        for (column, &own) in own_row.iter().enumerate().filter(|(_, own)| **own < upper) {
            for (least, rest) in
                least[row * stride..].chunks_exact_mut(stride).zip(rest.chunks_exact(stride))
            {
                for (least, &other) in least[column..].iter_mut().zip(rest) {
                    *least = smaller(*least, if own > other { own } else { other });
                }
            }
        }
    }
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
