//! Narrows a bracket on `φ_G(k)`: which search runs when, and with what share of the budget.

use super::budget::{Budget, Progress};
use super::limits::{EXACT_UP_TO, to_beat};
use super::networks::Anchor;
use super::subsets;
use super::tree::{Outcome, Tree};
use graph::{Cuts, Graph, Partition};

/// Up to this many vertices, tabulating every set is quicker than setting up flows.
const TABLES_WIN_UP_TO: usize = 12;
/// The tables take about this many steps' time for each set. Flows get as long before them.
const STEPS_PER_SET: u64 = 2;
/// The easiest searches take about 15 steps for each number in their networks. A budget that cannot
/// pay for twice that is not started on.
const STEPS_PER_CELL: u64 = 32;
/// At 16 bytes each, and as many again in the log of changes, these take at most a few gigabytes.
const MOST_CELLS: u64 = 1 << 27;
/// Steps between two reports of progress: about a tenth of a second.
const REPORT_EVERY: u64 = 1 << 24;
/// An unfinished search bisects its bracket this often, to within half a percent of its width.
const BISECTIONS: usize = 8;

pub(super) struct Search<'a> {
    graph: &'a Graph,
    k: usize,
    budget: Budget<'a>,
    spent: u64,
    pub lower: f64,
    pub upper: f64,
    /// A partition whose conductance is `upper`, if that has fallen.
    pub found: Option<Partition>,
}

impl<'a> Search<'a> {
    /// `φ_G(k)` must be at least `lower`. Only partitions below `upper` are looked for.
    pub fn new(graph: &'a Graph, k: usize, (lower, upper): (f64, f64), budget: Budget<'a>) -> Self {
        Self { graph, k, budget, spent: 0, lower, upper, found: None }
    }

    /// Whether nothing beats `upper`.
    pub fn is_complete(&self) -> bool {
        self.lower >= to_beat(self.upper)
    }

    /// Whether the graph is too large for the tables, and small enough for the budget.
    pub fn relies_on_flows(&self) -> bool {
        let (n, arcs) = (self.graph.vertex_count(), 2 * self.graph.edge_count());
        let cells = 2 * self.k as u64 * (arcs + 2 * n) as u64;
        n > EXACT_UP_TO && cells <= MOST_CELLS.min(self.budget.steps / STEPS_PER_CELL)
    }

    /// An anchor's gap must be at least twice `upper`.
    pub fn run(&mut self, anchor: Option<&Anchor>) {
        let n = self.graph.vertex_count();
        if n <= EXACT_UP_TO {
            if n > TABLES_WIN_UP_TO {
                self.attempt(to_beat(self.upper), None, STEPS_PER_SET << n);
            }
            self.tabulate();
        } else if self.relies_on_flows() {
            // An anchored search ends soon or never, so it gets the smallest share.
            if anchor.is_some() {
                self.attempt(to_beat(self.upper), anchor, self.steps_left() / 4);
            }
            self.attempt(to_beat(self.upper), None, self.steps_left() / 3 * 2);
            self.bisect();
        }
    }

    fn steps_left(&self) -> u64 {
        self.budget.steps.saturating_sub(self.spent)
    }

    fn tabulate(&mut self) {
        if !self.is_complete() {
            if let Some(found) = subsets::search(self.graph, self.k, self.lower, self.upper) {
                self.upper = Cuts::new(self.graph, &found).max_conductance();
                self.found = Some(found);
            }
            self.lower = self.upper;
        }
    }

    /// Raises `lower`. A lower threshold has a much smaller tree, and a failure spends its share.
    fn bisect(&mut self) {
        let mut out_of_reach = self.upper;
        for _ in 0..BISECTIONS {
            let threshold = self.lower.midpoint(out_of_reach.min(to_beat(self.upper)));
            self.attempt(threshold, None, self.steps_left() / 3);
            if self.lower < threshold {
                out_of_reach = threshold;
            }
        }
    }

    /// Tries to prove that `φ_G(k)` is at least `threshold`, or that of a partition found below it.
    fn attempt(&mut self, mut threshold: f64, anchor: Option<&Anchor>, steps: u64) {
        if self.is_complete() || threshold <= self.lower {
            return;
        }
        let (mut tree, before) =
            (Tree::new(self.graph, self.k, anchor, threshold, steps), self.spent);
        while self.lower < threshold && tree.steps() < steps {
            match tree.run(steps.min(tree.steps() + REPORT_EVERY)) {
                Outcome::Found(partition, phi) => {
                    (self.upper, self.found, threshold) = (phi, Some(partition), to_beat(phi));
                    if self.lower < threshold {
                        tree.lower_threshold(threshold);
                    }
                }
                Outcome::Exhausted => self.lower = threshold,
                Outcome::Paused => self.report(before + tree.steps()),
            }
        }
        self.spent += tree.steps();
    }

    fn report(&self, steps: u64) {
        if let Some(listener) = self.budget.progress {
            let (budget, lower, upper) = (self.budget.steps, self.lower, self.upper);
            listener(Progress { steps: steps.min(budget), budget, lower, upper });
        }
    }
}

/// An optimal partition into `k` parts, without any eigenvalue. `None` if a vertex is isolated, `k`
/// is not in `1..=n`, or the graph has over [`EXACT_UP_TO`] vertices and does not yield to
/// [`Budget::SWEEP`].
pub fn exact_optimum(graph: &Graph, k: usize) -> Option<Partition> {
    if !(1..=graph.vertex_count()).contains(&k) || graph.degrees().contains(&0.0) {
        return None;
    }
    // No conductance is above 1.
    let mut search = Search::new(graph, k, (0.0, 2.0), Budget::SWEEP);
    search.run(None);
    let complete = search.is_complete();
    search.found.filter(|_| complete)
}

#[cfg(test)]
mod tests {
    use super::*;
    use graph::models::{BlockModel, RandomWeighted};
    use proptest::prelude::*;
    use spectral::{EigenSettings, Laplacian, lowest_eigenpairs};

    fn by_tables(graph: &Graph, k: usize) -> f64 {
        Cuts::new(graph, &subsets::search(graph, k, 0.0, 2.0).unwrap()).max_conductance()
    }

    /// The bracket that flows alone prove, from `upper`.
    fn by_flows(
        graph: &Graph,
        k: usize,
        upper: f64,
        anchor: Option<&Anchor>,
        steps: u64,
    ) -> [f64; 2] {
        let mut search = Search::new(graph, k, (0.0, upper), Budget { steps, progress: None });
        search.attempt(to_beat(upper), anchor, steps / 2);
        search.bisect();
        if let Some(found) = &search.found {
            assert_eq!(found.cluster_count(), k);
            assert_eq!(Cuts::new(graph, found).max_conductance(), search.upper);
        }
        [search.lower, search.upper]
    }

    /// Tries every labelling whose labels first appear in order.
    fn by_enumeration(graph: &Graph, k: usize, labels: &mut Vec<u32>) -> f64 {
        let used = labels.iter().max().map_or(0, |last| last + 1);
        if labels.len() == graph.vertex_count() {
            let phi = Cuts::new(graph, &Partition::new(labels.clone())).max_conductance();
            return if used as usize == k { phi } else { f64::INFINITY };
        }
        (0..=used.min(k as u32 - 1)).fold(f64::INFINITY, |least, label| {
            labels.push(label);
            let phi = by_enumeration(graph, k, labels);
            labels.pop();
            least.min(phi)
        })
    }

    fn is_tight(bracket: [f64; 2], optimum: f64) -> bool {
        bracket.iter().all(|end| (end - optimum).abs() <= 3e-12 * optimum)
    }

    const AMPLE: u64 = 1 << 40;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 600, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn flows_equal_enumeration(n in 3..10usize, share in 0.0..1.0f64, p in 0.0..1.0f64, spread in 0..9i32, seed: u64) {
            let graph = RandomWeighted { n, p, weight_spread: 10f64.powi(spread * spread / 3) }.draw(seed).unwrap();
            let k = 1 + (share * n as f64) as usize;
            let optimum = by_enumeration(&graph, k, &mut Vec::new());
            prop_assert!(is_tight(by_flows(&graph, k, 2.0, None, AMPLE), optimum));
            // A start that is only just beaten leaves no room for a wrong rounding.
            prop_assert!(is_tight(by_flows(&graph, k, optimum * (1.0 + 1e-11), None, AMPLE), optimum));
        }
    }

    #[test]
    fn flows_equal_the_tables_from_13_to_24_vertices_and_bracket_them_when_cut_short() {
        let mut raised = 0;
        for seed in 0..60 {
            let n = if seed < 12 { 13 + seed } else { 13 + seed % 6 };
            let (k, weight_spread) = (2 + seed / 2 % 3, [1.0, 3.0, 1e3, 1.0, 1e6][seed % 5]);
            let graph = RandomWeighted { n, p: 0.15, weight_spread }.draw(seed as u64).unwrap();
            let optimum = by_tables(&graph, k);
            assert!(is_tight(by_flows(&graph, k, 2.0, None, AMPLE), optimum), "seed {seed}");
            for steps in [0, 3_000, 10_000, 30_000] {
                let [lower, upper] = by_flows(&graph, k, 1.2 * optimum, None, steps);
                assert!(lower <= optimum * (1.0 + 1e-14) && optimum <= upper, "seed {seed}");
                raised += usize::from(0.0 < lower && lower < to_beat(upper));
            }
        }
        assert!(raised >= 20, "only {raised} searches ended with a bracket of their own");
    }

    #[test]
    fn an_anchored_search_finds_the_optimum_even_if_the_anchor_is_not_it() {
        let (mut anchored, mut beaten) = (0, 0);
        for seed in 0..1500 {
            let sizes = [vec![6, 6], vec![3, 9], vec![4, 4, 4]][seed % 3].clone();
            let model = BlockModel { weight_spread: 2.0, ..BlockModel::planted(sizes, 0.9, 0.15) };
            let planted = model.draw(seed as u64).unwrap();
            let (graph, k) = (&planted.graph, planted.partition.cluster_count());
            let inside = graph.inside(&planted.partition);
            let Ok(laplacian) = Laplacian::with_mass(&inside, graph.degrees()) else { continue };
            let pairs =
                lowest_eigenpairs(&laplacian, k + 1, &EigenSettings::for_theory(), 0).unwrap();
            let (gap, optimum) = (pairs.values[k] - pairs.residual, by_tables(graph, k));
            if 0.0 < optimum && optimum < gap / 2.0 {
                let phi = Cuts::new(graph, &planted.partition).max_conductance();
                let anchor = Anchor { partition: planted.partition, gap };
                for upper in [gap / 2.0, optimum * (1.0 + 1e-9)] {
                    let bracket = by_flows(graph, k, upper, Some(&anchor), AMPLE);
                    assert!(is_tight(bracket, optimum), "seed {seed}");
                }
                (anchored, beaten) = (anchored + 1, beaten + usize::from(optimum < to_beat(phi)));
            }
        }
        assert!(
            anchored >= 300 && beaten >= 5,
            "{anchored} anchors, of which {beaten} were beaten"
        );
    }
}
