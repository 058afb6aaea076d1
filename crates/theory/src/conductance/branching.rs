//! Branch and bound over the vertices, with a fixed budget. It is quick when `φ_G(k)` is small.
//!
//! A partition beats the threshold `t` when every part has `cut − t·volume < 0`. Once some vertices
//! are placed, each of the others adds a known least amount to those excesses.

use super::to_beat;
use graph::{Graph, Partition};

/// Pairs of an unplaced vertex and a part that may be looked at.
const BUDGET: usize = 1_500_000;

struct Search<'a> {
    graph: &'a Graph,
    k: usize,
    order: Vec<usize>,
    /// A table for each depth: a row of cuts, a row of volumes, and for each place in `order` the
    /// weight from that vertex to each part.
    tables: Vec<f64>,
    position: Vec<usize>,
    labels: Vec<u32>,
    threshold: f64,
    best: Option<Partition>,
    work: usize,
}

/// The best partition found below `upper`, and whether the search was complete.
pub(super) fn search(graph: &Graph, k: usize, upper: f64) -> (Option<Partition>, bool) {
    let (n, order) = (graph.vertex_count(), attachment_order(graph));
    let mut position = vec![0; n];
    order.iter().enumerate().for_each(|(place, &v)| position[v] = place);
    let tables = vec![0.0; (n + 1) * (n + 2) * k];
    let mut search = Search {
        graph,
        k,
        order,
        tables,
        position,
        labels: vec![0; n],
        threshold: to_beat(upper),
        best: None,
        work: 0,
    };
    search.extend(0, 0);
    (search.best, search.work <= BUDGET)
}

/// Next comes the vertex with the most weight to those before it, counting a little of its degree.
fn attachment_order(graph: &Graph) -> Vec<usize> {
    let mut pull: Vec<f64> = graph.degrees().iter().map(|degree| degree / 4.0).collect();
    let next = |_| {
        let v = (0..pull.len()).max_by(|&a, &b| pull[a].total_cmp(&pull[b])).unwrap_or(0);
        pull[v] = f64::NEG_INFINITY;
        graph.neighbours(v).for_each(|(u, w)| pull[u] += w);
        v
    };
    (0..graph.vertex_count()).map(next).collect()
}

/// The index of the largest weight, and the sum of the others, which must not come from a difference.
fn strongest(weights: &[f64]) -> (usize, f64) {
    let (mut top, mut others) = (0, 0.0);
    for (part, &weight) in weights.iter().enumerate().skip(1) {
        if weight > weights[top] {
            others += weights[top];
            top = part;
        } else {
            others += weight;
        }
    }
    (top, others)
}

/// The weight to all parts but `part`.
fn elsewhere(weights: &[f64], (top, others): (usize, f64), part: usize) -> f64 {
    if part == top { others } else { weights[top] + (others - weights[part]) }
}

impl Search<'_> {
    fn table(&self, depth: usize) -> &[f64] {
        let size = (self.order.len() + 2) * self.k;
        &self.tables[depth * size..][..size]
    }

    /// Places the vertices from `depth` on, when the first `used` parts have a vertex.
    fn extend(&mut self, depth: usize, used: usize) {
        let (n, k) = (self.order.len(), self.k);
        self.work += (n - depth + 4) * k;
        if self.work > BUDGET || k - used > n - depth {
            return;
        }
        let table = self.table(depth);
        if depth == n {
            let phi = (0..k).map(|part| table[part] / table[k + part]).fold(0.0, f64::max);
            if phi < self.threshold {
                (self.threshold, self.best) =
                    (to_beat(phi), Some(Partition::new(self.labels.clone())));
            }
        } else if self.can_improve(depth, used) {
            let (first, _) = strongest(&table[(depth + 2) * k..][..k]);
            for part in
                std::iter::once(first).chain((0..k.min(used + 1)).filter(|&part| part != first))
            {
                self.place(depth, part);
                self.extend(depth + 1, used.max(part + 1));
            }
        }
    }

    /// Fills the next table, with the vertex at `depth` in `part`.
    fn place(&mut self, depth: usize, part: usize) {
        let (k, vertex, size) = (self.k, self.order[depth], (self.order.len() + 2) * self.k);
        self.labels[vertex] = part as u32;
        let (before, after) = self.tables[depth * size..].split_at_mut(size);
        after[..size].copy_from_slice(before);
        let weights = &before[(depth + 2) * k..][..k];
        for other in 0..k {
            after[other] += if other == part {
                elsewhere(weights, strongest(weights), part)
            } else {
                weights[other]
            };
        }
        after[k + part] += self.graph.degrees()[vertex];
        self.graph
            .neighbours(vertex)
            .for_each(|(u, w)| after[(self.position[u] + 2) * k + part] += w);
    }

    fn can_improve(&self, depth: usize, used: usize) -> bool {
        let (k, t, table) = (self.k, self.threshold, self.table(depth));
        let mut excess = [0.0; super::SEARCH_UP_TO];
        (0..used).for_each(|part| excess[part] = table[part] - t * table[k + part]);
        let mut total: f64 = excess[..used].iter().sum();
        // Parts that are over the threshold share the volume that is left to bring them under it.
        let mut shortage: f64 = excess[..used].iter().map(|excess| excess.max(0.0)).sum();
        for (&vertex, weights) in self.order.iter().zip(table[2 * k..].chunks_exact(k)).skip(depth)
        {
            let (credit, split) = (t * self.graph.degrees()[vertex], strongest(weights));
            total += 2.0 * split.1 - credit;
            shortage += (split.1 - credit).min(0.0);
            for part in 0..used {
                excess[part] += weights[part].min(elsewhere(weights, split, part) - credit);
            }
        }
        total < 0.0 && shortage <= 0.0 && excess[..used].iter().all(|&excess| excess < 0.0)
    }
}
