//! A complete search over sets of vertices, for graphs whose `2ⁿ` conductances fit in memory.
//!
//! A set is *good* when its conductance is below the threshold. A union of good sets is good, so
//! a set that cannot be split into `j` good parts cannot be split into more.

use super::limits::{EXACT_UP_TO, to_beat};
use super::profiles::{Groups, Profiles, Set, lowest, size, subsets};
use super::twins::{most_alike_first, twin_classes};
use graph::{Graph, Partition};

struct Search<'a> {
    profiles: &'a Profiles,
    /// By count: the patterns of low bits that have it.
    patterns: Vec<Vec<u16>>,
    /// By high bits and count: the low bits that made good sets when first needed, best first.
    good: Vec<Vec<Option<Vec<u16>>>>,
    /// The answers of [`Self::open_counts`], each with the threshold that it is for.
    open: Vec<Vec<(f64, u64)>>,
    /// By number of low bits: a bit for each count of at most that many.
    counts_up_to: Vec<u64>,
    twins: Vec<Vec<Set>>,
    /// The fewest parts that a canonical set is known not to split into; 0 if none is known.
    fails_at: Vec<u8>,
    lower: f64,
    threshold: f64,
    chosen: Vec<Set>,
    best: Vec<Set>,
}

/// The profile of a part, with a lower bound on any split that has such a part.
#[derive(Clone, Copy)]
struct Choice {
    bound: f64,
    high: Set,
    count: usize,
}

/// An optimal partition, if `φ_G(k)` is below `upper`. It must be at least `lower`.
pub(super) fn search(graph: &Graph, k: usize, lower: f64, upper: f64) -> Option<Partition> {
    let (n, groups) = (graph.vertex_count(), Groups::new(graph.vertex_count()));
    let order = most_alike_first(graph, groups.sizes);
    let sorted = graph.permuted(&order);
    let profiles = Profiles::new(&sorted, groups, k, upper);
    let low_bits = profiles.low_bits;
    let mut search = Search {
        profiles: &profiles,
        patterns: (0..groups.counts())
            .map(|count| {
                (0..1 << low_bits).filter(|&low| groups.count(low as Set) == count).collect()
            })
            .collect(),
        good: vec![vec![None; groups.counts()]; 1 << (n - low_bits)],
        open: vec![vec![(f64::NAN, 0); 1 << (n - low_bits)]; k],
        counts_up_to: (0..=n)
            .map(|most| {
                (0..groups.counts())
                    .map(|count| u64::from(groups.bits_in(count) <= most) << count)
                    .sum()
            })
            .collect(),
        twins: twin_classes(&sorted),
        fails_at: graph::buffer::zeroed(1 << n),
        lower,
        threshold: to_beat(upper),
        chosen: Vec::new(),
        best: Vec::new(),
    };
    search.split((1 << n) - 1, k, 0.0);
    let mut labels = vec![0; n];
    for (bit, &vertex) in order.iter().enumerate() {
        labels[vertex] = search.best.iter().position(|part| part >> bit & 1 == 1)? as u32;
    }
    Some(Partition::new(labels))
}

impl Search<'_> {
    /// The same set up to exchanging twins, which leaves every conductance alone.
    fn canonical(&self, set: Set) -> Set {
        self.twins.iter().fold(set, |set, prefixes| {
            let class = prefixes[prefixes.len() - 1];
            set & !class | prefixes[size(set & class)]
        })
    }

    fn high_and_low(&self, set: Set) -> (Set, Set) {
        (set >> self.profiles.low_bits, set & ((1 << self.profiles.low_bits) - 1))
    }

    /// The low bits of the good sets of a profile.
    fn good_sets(&mut self, high: Set, count: usize) -> &[u16] {
        let (row, threshold) =
            (&self.profiles.conductance[high << self.profiles.low_bits..], self.threshold);
        let phi = |low: &u16| row[usize::from(*low)];
        let good = self.good[high][count].get_or_insert_with(|| {
            let mut good: Vec<u16> =
                self.patterns[count].iter().copied().filter(|low| phi(low) < threshold).collect();
            good.sort_by(|a, b| phi(a).total_cmp(&phi(b)));
            good
        });
        while good.pop_if(|low| phi(low) >= threshold).is_some() {}
        good
    }

    /// A bit for each count with which these high bits may still split into `parts` good parts.
    fn open_counts(&mut self, parts: usize, high: Set) -> u64 {
        let (known_for, counts) = &mut self.open[parts - 1][high];
        if *known_for != self.threshold {
            let bounds = self.profiles.bounds(parts, high).iter().rev();
            (*known_for, *counts) = (
                self.threshold,
                bounds.fold(0, |bits, &bound| bits << 1 | u64::from(bound < self.threshold)),
            );
        }
        *counts
    }

    /// Tries every way to split `set` into `parts` good ones, beside chosen parts as bad as `worst`.
    fn split(&mut self, set: Set, parts: usize, worst: f64) {
        let (conductance, (high, low)) = (&self.profiles.conductance, self.high_and_low(set));
        let canonical = self.canonical(set);
        if (parts > 1 && (1..=parts).contains(&usize::from(self.fails_at[canonical])))
            || conductance[set] >= self.threshold
        {
            return;
        } else if parts == 1 {
            self.threshold = to_beat(worst.max(conductance[set]));
            self.best = self.chosen.iter().copied().chain([set]).collect();
            return;
        }
        let (total, mut inside) = (self.profiles.groups.count(low), Vec::new());
        for Choice { bound, high: mut own, mut count } in self.first_parts(set, parts) {
            if bound >= self.threshold {
                break;
            }
            // Either of two parts names the split, so go through the rarer kind.
            if parts == 2
                && self.good_sets(high ^ own, total - count).len()
                    < self.good_sets(own, count).len()
            {
                (own, count) = (high ^ own, total - count);
            }
            inside.clear();
            inside.extend(
                self.good_sets(own, count)
                    .iter()
                    .map(|&bits| Set::from(bits))
                    .filter(|bits| bits & !low == 0),
            );
            for &bits in &inside {
                let part = own << self.profiles.low_bits | bits;
                if conductance[part] >= self.threshold {
                    break;
                }
                self.chosen.push(part);
                self.split(set ^ part, parts - 1, worst.max(conductance[part]));
                self.chosen.pop();
                if worst.max(self.lower) >= self.threshold {
                    return;
                }
            }
        }
        self.fails_at[canonical] = parts as u8;
    }

    /// Profiles of which every good split has one, the most promising first: those of the part of
    /// one vertex, or of the smallest part, whichever has the fewest sets.
    fn first_parts(&mut self, set: Set, parts: usize) -> Vec<Choice> {
        let (high, low) = self.high_and_low(set);
        let groups = self.profiles.groups;
        let total = groups.count(low);
        let fixed = if parts == 2 { lowest(high) } else { 0 };
        let room = |own: Set| (size(set) / parts).checked_sub(size(own));
        let possible = groups.within(total).fold(0, |counts, count| counts | 1 << count);
        let (mut open, mut small_sets, mut sets_with) = (Vec::new(), 0, [0; EXACT_UP_TO]);
        for own in subsets(high ^ fixed).map(|others| others | fixed) {
            // Reversed, bit `count` tells of the rest's count `total − count`.
            let of_rest = self.open_counts(parts - 1, high ^ own).reverse_bits() >> (63 - total);
            let counts = self.open_counts(1, own) & possible & of_rest;
            if counts != 0 {
                let small = room(own).map_or(0, |room| counts & self.counts_up_to[room]);
                let sets = |counts: u64| {
                    bits(counts).map(|count| self.patterns[count].len()).sum::<usize>()
                };
                let all_sets = sets(counts);
                bits(own as u64).for_each(|bit| sets_with[bit] += all_sets);
                small_sets += sets(small);
                open.push((own, counts, small));
            }
        }
        let rarest = bits(high as u64)
            .min_by_key(|&bit| sets_with[bit])
            .filter(|&bit| sets_with[bit] < small_sets);
        let mut choices = Vec::new();
        for (own, counts, small) in open {
            let taken = match rarest {
                _ if parts == 2 => counts,
                Some(bit) => counts * (own >> bit & 1) as u64,
                None => small,
            };
            let bounds = |count: usize| {
                (
                    self.profiles.bounds(1, own)[count],
                    self.profiles.bounds(parts - 1, high ^ own)[total - count],
                )
            };
            choices.extend(bits(taken).map(|count| Choice {
                bound: bounds(count).0.max(bounds(count).1),
                high: own,
                count,
            }));
        }
        choices.sort_by(|a, b| a.bound.total_cmp(&b.bound));
        choices
    }
}

/// The places of the bits that are set.
fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}
