//! A complete search over sets of vertices, for graphs whose `2ⁿ` conductances fit in memory.
//!
//! A set is *good* when its conductance is below the threshold. A union of good sets is good, so
//! a set that cannot be split into `j` good parts cannot be split into more.

use super::to_beat;
use graph::{Graph, Partition};
use rayon::prelude::*;

/// Vertex `v` is bit `v`.
type Set = usize;

struct Search {
    conductance: Vec<f64>,
    /// The threshold that the next three tables were made for. They stay safe as it falls.
    tabulated: f64,
    good: Vec<u64>,
    /// The size of the smallest good subset.
    smallest: Vec<u8>,
    /// The size of the largest subset that holds no good set. Each part needs a vertex outside it.
    barren: Vec<u8>,
    /// The fewest parts that a set is known not to split into; 0 if none is known.
    fails_at: Vec<u8>,
    work_since_tables: usize,
    lower: f64,
    threshold: f64,
    chosen: Vec<Set>,
    best: Vec<Set>,
}

/// An optimal partition, if `φ_G(k)` is below `upper`. It must be at least `lower`.
pub(super) fn search(graph: &Graph, k: usize, lower: f64, upper: f64) -> Option<Partition> {
    let n = graph.vertex_count();
    let mut search = Search {
        conductance: conductances(graph),
        tabulated: f64::INFINITY,
        good: Vec::new(),
        smallest: Vec::new(),
        barren: Vec::new(),
        fails_at: graph::buffer::zeroed(1 << n),
        work_since_tables: 0,
        lower,
        threshold: to_beat(upper),
        chosen: Vec::new(),
        best: Vec::new(),
    };
    search.tabulate();
    search.split((1 << n) - 1, k, 0.0);
    let part_of =
        |v: usize| search.best.iter().position(|part| part >> v & 1 == 1).map(|part| part as u32);
    (0..n).map(part_of).collect::<Option<_>>().map(Partition::new)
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
fn conductances(graph: &Graph) -> Vec<f64> {
    let (n, low_bits) = (graph.vertex_count(), graph.vertex_count().div_ceil(2));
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

/// Folds into each entry those of all its subsets.
fn fold_subsets(table: &mut [u8], combine: impl Fn(u8, u8) -> u8 + Copy + Sync) {
    if table.len() <= 16 {
        for bit in 0..table.len().ilog2() {
            (0..table.len())
                .for_each(|set| table[set] = combine(table[set], table[set & !(1 << bit)]));
        }
        return;
    }
    let (without, with) = table.split_at_mut(table.len() / 2);
    if with.len() >= 1 << 18 {
        rayon::join(|| fold_subsets(without, combine), || fold_subsets(with, combine));
    } else {
        fold_subsets(without, combine);
        fold_subsets(with, combine);
    }
    with.iter_mut().zip(without).for_each(|(entry, subset)| *entry = combine(*entry, *subset));
}

/// Calls `visit` with `base` plus each `count` members of `pool`.
fn choose(mut pool: Set, count: usize, base: Set, visit: &mut impl FnMut(Set)) {
    if count == 0 {
        return visit(base);
    }
    for _ in count..=size(pool) {
        let member = pool & pool.wrapping_neg();
        pool ^= member;
        if count == 1 {
            visit(base | member)
        } else {
            choose(pool, count - 1, base | member, visit)
        }
    }
}

fn size(set: Set) -> usize {
    set.count_ones() as usize
}

fn binomial(n: usize, k: usize) -> usize {
    (0..k).fold(1, |product, i| product * (n - i) / (i + 1))
}

impl Search {
    fn tabulate(&mut self) {
        let (t, conductance) = (self.threshold, &self.conductance);
        let word =
            |phis: &[f64]| phis.iter().rev().fold(0, |word, &phi| word << 1 | u64::from(phi < t));
        self.good = conductance.par_chunks(64).with_min_len(1 << 10).map(word).collect();
        let table = |entry: &(dyn Fn(Set) -> u8 + Sync)| {
            (0..conductance.len()).into_par_iter().with_min_len(1 << 16).map(entry).collect()
        };
        let mut smallest: Vec<u8> =
            table(&|set| if conductance[set] < t { size(set) as u8 } else { u8::MAX });
        fold_subsets(&mut smallest, u8::min);
        let mut barren: Vec<u8> =
            table(&|set| if smallest[set] == u8::MAX { size(set) as u8 } else { 0 });
        fold_subsets(&mut barren, u8::max);
        (self.smallest, self.barren, self.tabulated, self.work_since_tables) =
            (smallest, barren, t, 0);
    }

    fn was_good(&self, set: Set) -> bool {
        self.good[set / 64] >> (set % 64) & 1 == 1
    }

    fn may_split(&self, set: Set, parts: usize) -> bool {
        !(1..=parts).contains(&usize::from(self.fails_at[set]))
            && parts * usize::from(self.smallest[set]) <= size(set)
            && parts + usize::from(self.barren[set]) <= size(set)
    }

    /// Tries every way to split `set` into `parts` good ones, beside chosen parts as bad as `worst`.
    fn split(&mut self, set: Set, parts: usize, worst: f64) {
        if self.threshold < self.tabulated && self.work_since_tables > 2 * self.conductance.len() {
            self.tabulate();
        }
        if self.conductance[set] >= self.threshold || !self.may_split(set, parts) {
            return;
        } else if parts == 1 {
            self.threshold = to_beat(worst.max(self.conductance[set]));
            self.best = self.chosen.iter().copied().chain([set]).collect();
            return;
        }
        for (_, part) in self.first_parts(set, parts) {
            if self.conductance[part] < self.threshold {
                self.chosen.push(part);
                self.split(set ^ part, parts - 1, worst.max(self.conductance[part]));
                self.chosen.pop();
            }
            if worst.max(self.lower) >= self.threshold {
                return;
            }
        }
        self.fails_at[set] = parts as u8;
    }

    /// Sets of which every good split has one, the most promising first. They are the smallest part
    /// or the part of the lowest vertex, whichever has fewer candidates.
    fn first_parts(&mut self, set: Set, parts: usize) -> Vec<(f64, Set)> {
        let (members, least) = (size(set), usize::from(self.smallest[set]));
        let plans =
            [(0, members / parts), (set & set.wrapping_neg(), members - (parts - 1) * least)];
        let cost = |(fixed, most): (Set, usize)| {
            (least..=most).map(|s| binomial(members - size(fixed), s - size(fixed))).sum::<usize>()
        };
        let (fixed, most) = plans[usize::from(cost(plans[1]) < cost(plans[0]))];
        self.work_since_tables += cost((fixed, most));
        let (mut candidates, mut bar) = (Vec::new(), self.threshold);
        for part_size in least..=most {
            choose(set ^ fixed, part_size - size(fixed), fixed, &mut |part| {
                let rest = set ^ part;
                if self.was_good(part)
                    && self.was_good(rest)
                    && (parts == 2 || self.may_split(rest, parts - 1))
                {
                    let promise = self.conductance[part].max(self.conductance[rest]);
                    if promise < bar {
                        candidates.push((promise, part));
                        // With two parts the promise is the outcome, so only a better one matters.
                        bar = if parts == 2 { promise } else { bar };
                    }
                }
            });
        }
        candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        candidates
    }
}
