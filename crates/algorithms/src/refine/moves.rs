//! Moves of single vertices.
//!
//! The worst conductance is flat under most moves, so they are judged by `Σᵢ (φᵢ/φ_max)^p`. A low
//! power improves all clusters; a high one lets the good clusters pay for the worst.

use crate::sweep::conductance;
use graph::random::Stream;
use graph::{Cuts, Graph, Partition};
use rand::RngExt;
use rand_distr::Exp1;

/// A partition under change, with running sums for its cuts.
pub(super) struct Mover<'a> {
    graph: &'a Graph,
    labels: Vec<u32>,
    sums: Cuts,
    /// `p` is 2 to this power.
    squarings: u32,
    /// The worst conductance when the pass began.
    reference: f64,
    /// Each cluster's term of the objective.
    costs: Vec<f64>,
    /// The least worst conductance after any pass so far, and its labels if they are not the first.
    record: (f64, Option<Vec<u32>>),
}

/// Moving `vertex` into the cluster `to`, to which it has the weight `tie`.
#[derive(Clone, Copy)]
struct Move {
    vertex: usize,
    to: usize,
    tie: f64,
}

impl<'a> Mover<'a> {
    pub fn new(graph: &'a Graph, partition: &Partition, sums: Cuts) -> Self {
        let record = (sums.max_conductance(), None);
        let labels = partition.labels().to_vec();
        Self { graph, labels, sums, squarings: 0, reference: 1.0, costs: Vec::new(), record }
    }

    /// The best partition seen after any pass, if it beat the first.
    pub fn into_best(self) -> Option<Partition> {
        self.record.1.map(Partition::new)
    }

    /// Greedy passes, until nothing moves or `passes` are made.
    pub fn descend(&mut self, squarings: u32, passes: usize) {
        for _ in 0..passes {
            if !self.greedy_pass(squarings, 0.0) {
                break;
            }
        }
    }

    /// Each vertex with more than `least_share` of its degree outside its cluster makes its best
    /// move, if that lowers the objective. Says whether any did.
    pub fn greedy_pass(&mut self, squarings: u32, least_share: f64) -> bool {
        self.begin_pass(squarings);
        // Below this share, a move raises the conductance of both clusters.
        let least_share = least_share.max((1.0 - self.reference) / 2.0);
        let (mut ties, mut adjacent) = (vec![0.0; self.sums.sizes.len()], Vec::new());
        let mut moved = false;
        for vertex in 0..self.labels.len() {
            if !self.may_move(vertex, least_share) {
                continue;
            }
            adjacent.resize(self.graph.neighbours(vertex).len(), 0);
            let mut count = 0;
            for (u, weight) in self.graph.neighbours(vertex) {
                let cluster = self.labels[u] as usize;
                adjacent[count] = cluster;
                count += usize::from(ties[cluster] == 0.0);
                ties[cluster] += weight;
            }
            let (from, departure) = (self.labels[vertex] as usize, self.departure(vertex));
            let (mut lowest, mut best) = (-1e-12 * self.costs[from], None);
            for &to in &adjacent[..count] {
                let candidate = Move { vertex, to, tie: std::mem::take(&mut ties[to]) };
                let change = departure + self.arrival(candidate);
                if to != from && change < lowest {
                    (lowest, best) = (change, Some(candidate));
                }
            }
            if let Some(best) = best {
                self.apply(best);
                moved = true;
            }
        }
        self.end_pass();
        moved
    }

    /// One pass in which each vertex tries the cluster of a random neighbour, and may go uphill: by
    /// about as much as cutting `temperature` more of its edges would cost.
    pub fn shake(&mut self, squarings: u32, temperature: f64, random: &mut Stream) {
        self.begin_pass(squarings);
        let (offsets, targets, _) = self.graph.rows();
        for vertex in 0..self.labels.len() {
            if !self.may_move(vertex, 0.0) {
                continue;
            }
            let row = &targets[offsets[vertex]..offsets[vertex + 1]];
            let neighbour = row[random.random_range(0..row.len() as u32) as usize];
            let (from, to) =
                (self.labels[vertex] as usize, self.labels[neighbour as usize] as usize);
            if from == to {
                continue;
            }
            let into = |(u, weight): (usize, f64)| {
                weight * f64::from(u8::from(self.labels[u] as usize == to))
            };
            let candidate = Move { vertex, to, tie: self.graph.neighbours(vertex).map(into).sum() };
            let edge = self.graph.degrees()[vertex] / row.len() as f64;
            let price = |c: usize| self.costs[c] * edge / self.sums.cuts[c].max(edge);
            let allowance = temperature * f64::from(1 << squarings) * (price(from) + price(to));
            let change = self.departure(vertex) + self.arrival(candidate);
            if change < allowance * random.sample::<f64, _>(Exp1) {
                self.apply(candidate);
            }
        }
        self.end_pass();
    }

    fn may_move(&self, vertex: usize, least_share: f64) -> bool {
        self.sums.leaving[vertex] > least_share * self.graph.degrees()[vertex]
            && self.sums.sizes[self.labels[vertex] as usize] > 1
    }

    fn worst(&self) -> f64 {
        let clusters = self.sums.cuts.iter().zip(&self.sums.volumes);
        clusters.map(|(&cut, &volume)| conductance(cut, volume)).fold(0.0, f64::max)
    }

    fn begin_pass(&mut self, squarings: u32) {
        self.squarings = squarings;
        self.reference = self.worst().max(f64::MIN_POSITIVE);
        self.costs = (0..self.sums.sizes.len()).map(|c| self.cost(c, 0.0, 0.0)).collect();
    }

    fn end_pass(&mut self) {
        let worst = self.worst();
        if worst < self.record.0 * (1.0 - 1e-12) {
            self.record = (worst, Some(self.labels.clone()));
        }
    }

    /// The term of `cluster` after these changes to its cut and volume.
    #[inline]
    fn cost(&self, cluster: usize, cut: f64, volume: f64) -> f64 {
        let changed =
            conductance(self.sums.cuts[cluster] + cut, self.sums.volumes[cluster] + volume);
        (0..self.squarings).fold(changed / self.reference, |power, _| power * power)
    }

    /// What the objective gains in the cluster that `vertex` leaves.
    fn departure(&self, vertex: usize) -> f64 {
        let (from, degree) = (self.labels[vertex] as usize, self.graph.degrees()[vertex]);
        self.cost(from, degree - 2.0 * self.sums.leaving[vertex], -degree) - self.costs[from]
    }

    /// What the objective gains in the cluster that the vertex joins.
    fn arrival(&self, Move { vertex, to, tie }: Move) -> f64 {
        let degree = self.graph.degrees()[vertex];
        self.cost(to, degree - 2.0 * tie, degree) - self.costs[to]
    }

    fn apply(&mut self, Move { vertex, to, tie }: Move) {
        let (from, degree) = (self.labels[vertex] as usize, self.graph.degrees()[vertex]);
        let Cuts { cuts, volumes, sizes, leaving } = &mut self.sums;
        cuts[from] += degree - 2.0 * leaving[vertex];
        cuts[to] += degree - 2.0 * tie;
        volumes[from] -= degree;
        volumes[to] += degree;
        sizes[from] -= 1;
        sizes[to] += 1;
        leaving[vertex] = degree - tie;
        for (u, weight) in self.graph.neighbours(vertex) {
            let cluster = self.labels[u] as usize;
            leaving[u] += weight * f64::from(i8::from(cluster == from) - i8::from(cluster == to));
        }
        self.labels[vertex] = to as u32;
        for cluster in [from, to] {
            self.costs[cluster] = self.cost(cluster, 0.0, 0.0);
        }
    }
}
