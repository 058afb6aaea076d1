//! A small weighted graph, and the changes that a search makes to it.

use crate::sample::Sample;
use graph::random::Stream;
use graph::{Graph, Partition};
use rand::RngExt;

/// The widest ratio of two weights. Beyond it, rounding errors decide more than the weights do.
const MAX_SPREAD: f64 = 1e9;

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub k: usize,
    /// The partition that is judged, unless an optimal one is.
    pub labels: Vec<u32>,
    /// Each pair once, with the lower vertex first.
    pub edges: Vec<(usize, usize, f64)>,
}

impl Candidate {
    /// Without a partition, the vertices are dealt to the clusters in turn.
    pub fn new(graph: &Graph, k: usize, partition: Option<&Partition>) -> Self {
        let dealt = || (0..graph.vertex_count()).map(|vertex| (vertex % k) as u32).collect();
        let edges = graph.edges().map(|(u, v, weight)| (u.min(v), u.max(v), weight)).collect();
        Self { k, labels: partition.map_or_else(dealt, |it| it.labels().into()), edges }
    }

    pub fn vertex_count(&self) -> usize {
        self.labels.len()
    }

    /// `None` if a vertex is isolated, or there are too few.
    pub fn sample(&self) -> Option<Sample> {
        let graph = Graph::from_edges(self.vertex_count(), self.edges.iter().copied()).ok()?;
        let is_usable = self.k < self.vertex_count() && !graph.degrees().contains(&0.0);
        is_usable.then(|| Sample::of(graph, Some(Partition::new(self.labels.clone()))))
    }

    pub fn log_weights(&self) -> Vec<f64> {
        self.edges.iter().map(|edge| libm::log(edge.2)).collect()
    }

    /// Scaled so that the largest weight is 1.
    pub fn with_log_weights(&self, logs: &[f64]) -> Self {
        let top = logs.iter().copied().fold(f64::MIN, f64::max);
        let weight = |log: f64| libm::exp(log - top).max(1.0 / MAX_SPREAD);
        let edges =
            self.edges.iter().zip(logs).map(|(&(u, v, _), &log)| (u, v, weight(log))).collect();
        Self { edges, ..self.clone() }
    }

    /// The least and the largest weight.
    pub fn weight_range(&self) -> (f64, f64) {
        self.edges
            .iter()
            .fold((f64::MAX, 0.0), |(low, high), edge| (low.min(edge.2), high.max(edge.2)))
    }

    pub fn without_edge(&self, index: usize) -> Self {
        let mut smaller = self.clone();
        smaller.edges.remove(index);
        smaller
    }

    /// Its edges go to `heir`, or else with it.
    pub fn without_vertex(&self, vertex: usize, heir: Option<usize>) -> Self {
        let mut smaller = Self { edges: Vec::new(), ..self.clone() };
        smaller.labels.remove(vertex);
        let renamed = |v: usize| {
            if v == vertex { heir } else { Some(v) }.map(|v| v - usize::from(v > vertex))
        };
        for &(u, v, weight) in &self.edges {
            renamed(u).zip(renamed(v)).into_iter().for_each(|(u, v)| smaller.add(u, v, weight));
        }
        smaller
    }

    /// A pair that is joined already gains the weight, and a loop is dropped.
    fn add(&mut self, u: usize, v: usize, weight: f64) {
        let pair = (u.min(v), u.max(v));
        match self.edges.iter_mut().find(|edge| (edge.0, edge.1) == pair) {
            Some(edge) => edge.2 += weight,
            None => self.edges.extend((u != v).then_some((pair.0, pair.1, weight))),
        }
    }

    /// With one random change of its structure, and at most `most` vertices.
    pub fn mutated(&self, most: usize, moves_labels: bool, rng: &mut Stream) -> Self {
        let (n, mut changed) = (self.vertex_count(), self.clone());
        let (a, b, index) =
            (rng.random_range(0..n), rng.random_range(0..n), rng.random_range(0..self.edges.len()));
        let (u, v, weight) = self.edges[index];
        // From a thousandth of some edge's weight up to all of it.
        let lighter = weight * libm::pow(1e-3, rng.random());
        match rng.random_range(0..8) {
            0 | 1 => changed.add(a, b, lighter),
            2 => return self.without_edge(index),
            3 => return self.without_vertex(v, rng.random::<bool>().then_some(u)),
            4 if n < most => {
                changed.labels.push(self.labels[a]);
                changed.add(a, n, lighter);
            }
            5 if n < most => {
                changed.labels.push(self.labels[u]);
                changed.edges[index] = (u, n, weight);
                changed.add(v, n, weight);
            }
            6 if moves_labels => changed.labels[a] = self.labels[b],
            _ => {
                changed.edges.remove(index);
                changed.add(if rng.random() { u } else { v }, a, weight);
            }
        }
        changed
    }

    /// With the clusters in order, so that a matrix shows them as blocks.
    pub fn sorted(&self) -> Self {
        let mut order: Vec<usize> = (0..self.vertex_count()).collect();
        order.sort_by_key(|&vertex| self.labels[vertex]);
        let labels = order.iter().map(|&vertex| self.labels[vertex]).collect();
        let (place, mut sorted) = (
            |v| order.iter().position(|&it| it == v).unwrap_or(v),
            Self { k: self.k, labels, edges: Vec::new() },
        );
        self.edges.iter().for_each(|&(u, v, weight)| sorted.add(place(u), place(v), weight));
        sorted
    }
}
