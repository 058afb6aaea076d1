//! A complete search over sets of vertices, for graphs whose `2ⁿ` conductances fit in memory.
//!
//! A set is *good* when its conductance is below the threshold. A union of good sets is good, so
//! a set that cannot be split into `j` good parts cannot be split into more.

use super::profiles::{Profiles, Set, lowest, size, subsets};
use super::to_beat;
use graph::{Graph, Partition};

struct Search<'a> {
    profiles: &'a Profiles,
    /// By count: the patterns of that many low bits.
    patterns: Vec<Vec<u16>>,
    /// By high bits and count: the low bits that made good sets when first needed, best first.
    good: Vec<Vec<Option<Vec<u16>>>>,
    /// The fewest parts that a set is known not to split into; 0 if none is known.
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
    // The heaviest vertices matter most, so they get the high bits, which the bounds treat exactly.
    let (n, degrees) = (graph.vertex_count(), graph.degrees());
    let lighter = |v: usize| (0..n).filter(|&u| (degrees[u], u) < (degrees[v], v)).count();
    let bit: Vec<usize> = (0..n).map(lighter).collect();
    let sorted = Graph::from_edges(n, graph.edges().map(|(u, v, w)| (bit[u], bit[v], w)))
        .expect("the same edges");
    let profiles = Profiles::new(&sorted, k);
    let low_bits = profiles.low_bits;
    let mut search = Search {
        profiles: &profiles,
        patterns: (0..=low_bits)
            .map(|count| (0..1 << low_bits).filter(|&low| size(low as Set) == count).collect())
            .collect(),
        good: vec![vec![None; low_bits + 1]; 1 << (n - low_bits)],
        fails_at: graph::buffer::zeroed(1 << n),
        lower,
        threshold: to_beat(upper),
        chosen: Vec::new(),
        best: Vec::new(),
    };
    search.split((1 << n) - 1, k, 0.0);
    let part_of = |bit: &usize| {
        search.best.iter().position(|part| part >> bit & 1 == 1).map(|part| part as u32)
    };
    bit.iter().map(part_of).collect::<Option<_>>().map(Partition::new)
}

impl Search<'_> {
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

    /// At least the number of good sets of a profile.
    fn abundance(&self, high: Set, count: usize) -> usize {
        self.good[high][count].as_ref().unwrap_or(&self.patterns[count]).len()
    }

    /// Tries every way to split `set` into `parts` good ones, beside chosen parts as bad as `worst`.
    fn split(&mut self, set: Set, parts: usize, worst: f64) {
        let (conductance, (high, low)) = (&self.profiles.conductance, self.high_and_low(set));
        if conductance[set] >= self.threshold
            || (parts > 1 && (1..=parts).contains(&usize::from(self.fails_at[set])))
        {
            return;
        } else if parts == 1 {
            self.threshold = to_beat(worst.max(conductance[set]));
            self.best = self.chosen.iter().copied().chain([set]).collect();
            return;
        }
        for Choice { bound, high: mut own, mut count } in self.first_parts(set, parts) {
            if bound >= self.threshold {
                break;
            }
            // Either of two parts names the split, so go through the rarer kind.
            if parts == 2
                && self.good_sets(high ^ own, size(low) - count).len()
                    < self.good_sets(own, count).len()
            {
                (own, count) = (high ^ own, size(low) - count);
            }
            let inside = self
                .good_sets(own, count)
                .iter()
                .map(|&bits| Set::from(bits))
                .filter(|bits| bits & !low == 0);
            for bits in inside.collect::<Vec<_>>() {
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
        self.fails_at[set] = parts as u8;
    }

    /// Profiles of which every good split has one, the most promising first: those of the part of
    /// one vertex, or of the smallest part, whichever has the fewest sets.
    fn first_parts(&self, set: Set, parts: usize) -> Vec<Choice> {
        let (high, low) = self.high_and_low(set);
        let fixed = if parts == 2 { lowest(high) } else { 0 };
        let is_small = |choice: &Choice| (size(choice.high) + choice.count) * parts <= size(set);
        let (mut choices, mut small_sets, mut sets_with) = (Vec::new(), 0, [0; super::EXACT_UP_TO]);
        for own in subsets(high ^ fixed).map(|others| others | fixed) {
            let (alone, rest) =
                (self.profiles.bounds(1, own), self.profiles.bounds(parts - 1, high ^ own));
            for count in (0..=size(low)).filter(|&count| {
                alone[count] < self.threshold && rest[size(low) - count] < self.threshold
            }) {
                choices.push(Choice {
                    bound: alone[count].max(rest[size(low) - count]),
                    high: own,
                    count,
                });
            }
        }
        if parts > 2 {
            for choice in &choices {
                let sets = self.abundance(choice.high, choice.count);
                small_sets += if is_small(choice) { sets } else { 0 };
                (0..self.profiles.low_bits + 1)
                    .for_each(|bit| sets_with[bit] += sets * (choice.high >> bit & 1));
            }
            let rarest = (0..sets_with.len())
                .filter(|bit| high >> bit & 1 == 1)
                .min_by_key(|&bit| sets_with[bit]);
            match rarest.filter(|&bit| sets_with[bit] < small_sets) {
                Some(bit) => choices.retain(|choice| choice.high >> bit & 1 == 1),
                None => choices.retain(is_small),
            }
        }
        choices.sort_by(|a, b| a.bound.total_cmp(&b.bound));
        choices
    }
}
