//! The graph type.

use crate::buffer::{positions, row_chunks, running_totals, zeroed};
use crate::row_sort::{Weight, sort_rows};
use crate::{CHUNK_ROWS, Partition, Sum};
use rayon::prelude::*;
use std::sync::OnceLock;
use xxhash_rust::xxh3::Xxh3;

/// An undirected graph with positive finite weights and no self-loops, in compressed rows.
///
/// Vertices are `0..n`. Each edge stands in the rows of both its ends, and rows are sorted.
#[derive(Clone, Debug)]
pub struct Graph {
    offsets: Vec<usize>,
    targets: Vec<u32>,
    weights: Option<Vec<f64>>,
    degrees: Vec<f64>,
    pub(crate) components: OnceLock<Partition>,
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        self.rows() == other.rows()
    }
}

impl Graph {
    /// The caller vouches that the rows are sorted, symmetric and in range.
    pub(crate) fn from_rows(
        offsets: Vec<usize>,
        targets: Vec<u32>,
        weights: Option<Vec<f64>>,
    ) -> Self {
        let weights = weights.filter(|all| all.iter().any(|&w| w != 1.0));
        let degrees = offsets
            .par_windows(2)
            .with_min_len(CHUNK_ROWS)
            .map(|row| match &weights {
                Some(all) => Sum::of(all[row[0]..row[1]].iter().copied()),
                None => (row[1] - row[0]) as f64,
            })
            .collect();
        Self { offsets, targets, weights, degrees, components: OnceLock::new() }
    }

    pub fn vertex_count(&self) -> usize {
        self.degrees.len()
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len() / 2
    }

    /// The weighted degrees `d(v) = Σᵤ w(u, v)`.
    pub fn degrees(&self) -> &[f64] {
        &self.degrees
    }

    /// `μ(V) = Σ d(v)`: twice the total weight.
    pub fn volume(&self) -> f64 {
        Sum::of(self.degrees.iter().copied())
    }

    /// Row offsets, targets and weights. Every target is below `n`; unit weights are not stored.
    pub fn rows(&self) -> (&[usize], &[u32], Option<&[f64]>) {
        (&self.offsets, &self.targets, self.weights.as_deref())
    }

    /// The neighbours of `vertex`, ascending, each with the edge's weight.
    #[inline]
    pub fn neighbours(&self, vertex: usize) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone {
        let start = self.offsets[vertex];
        let weights = self.weights.as_deref();
        let row = &self.targets[start..self.offsets[vertex + 1]];
        row.iter()
            .enumerate()
            .map(move |(i, &to)| (to as usize, weights.map_or(1.0, |w| w[start + i])))
    }

    /// Each edge once, as `(u, v, weight)` with `u < v`, ascending.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        (0..self.vertex_count()).flat_map(|u| {
            self.neighbours(u).filter(move |&(v, _)| u < v).map(move |(v, w)| (u, v, w))
        })
    }

    /// The vertices that have an edge, ascending.
    pub fn non_isolated(&self) -> Vec<usize> {
        (0..self.vertex_count()).filter(|&v| self.degrees[v] > 0.0).collect()
    }

    /// The subgraph on `kept`, whose vertex `i` is `kept[i]`.
    ///
    /// # Panics
    /// Unless `kept` is strictly ascending and in range.
    pub fn induced(&self, kept: &[usize]) -> Self {
        assert!(kept.is_sorted_by(|a, b| a < b), "the kept vertices must be ascending");
        let mut position = vec![None; self.vertex_count()];
        for (new, &old) in kept.iter().enumerate() {
            position[old] = Some(new as u32);
        }
        self.filter_rows(kept.iter().copied(), |_, to| position[to])
    }

    /// The same graph, in which vertex `order[i]` has become vertex `i`.
    ///
    /// # Panics
    /// Unless `order` holds each vertex once.
    pub fn permuted(&self, order: &[usize]) -> Self {
        let position = positions(order);
        assert!(
            order.len() == self.vertex_count() && !position.contains(&u32::MAX),
            "not a permutation"
        );
        let permuted = match &self.weights {
            Some(weights) => self.permute_rows(order, &position, weights),
            None => self.permute_rows(order, &position, &vec![(); self.targets.len()]),
        };
        // A single component has the same labels in any order.
        let connected = self.components.get().filter(|it| it.cluster_count() == 1);
        Self {
            components: connected.cloned().map_or_else(OnceLock::new, OnceLock::from),
            ..permuted
        }
    }

    fn permute_rows<W: Weight>(&self, order: &[usize], position: &[u32], old: &[W]) -> Self {
        let source = |&vertex: &usize| self.offsets[vertex]..self.offsets[vertex + 1];
        let sources: Vec<_> = order.par_iter().with_min_len(CHUNK_ROWS).map(source).collect();
        let offsets = running_totals(sources.iter().map(ExactSizeIterator::len));
        let (mut targets, mut weights) = (zeroed(old.len()), zeroed(old.len()));
        let chunks = row_chunks(&mut targets, &offsets).into_par_iter();
        chunks.zip(row_chunks(&mut weights, &offsets)).for_each(
            |((rows, targets), (_, weights))| {
                // Three separate passes let the scattered reads of each overlap.
                for row in rows.clone() {
                    let place =
                        offsets[row] - offsets[rows.start]..offsets[row + 1] - offsets[rows.start];
                    targets[place.clone()].copy_from_slice(&self.targets[sources[row].clone()]);
                    weights[place].copy_from_slice(&old[sources[row].clone()]);
                }
                targets.iter_mut().for_each(|target| *target = position[*target as usize]);
                sort_rows(&offsets[rows.start..=rows.end], targets, weights);
            },
        );
        Self::from_rows(offsets, targets, W::stored(weights))
    }

    /// The same vertices with only the edges that stay inside a cluster.
    pub fn inside(&self, partition: &Partition) -> Self {
        let labels = partition.labels();
        self.filter_rows(0..self.vertex_count(), |from, to| {
            (labels[from] == labels[to]).then_some(to as u32)
        })
    }

    fn filter_rows(
        &self,
        rows: impl Iterator<Item = usize>,
        new_target: impl Fn(usize, usize) -> Option<u32>,
    ) -> Self {
        let mut offsets = vec![0];
        let mut targets = Vec::with_capacity(self.targets.len());
        let mut weights = self.weights.as_ref().map(|all| Vec::with_capacity(all.len()));
        for from in rows {
            for (to, weight) in self.neighbours(from) {
                if let Some(target) = new_target(from, to) {
                    targets.push(target);
                    if let Some(weights) = &mut weights {
                        weights.push(weight);
                    }
                }
            }
            offsets.push(targets.len());
        }
        Self::from_rows(offsets, targets, weights)
    }

    /// XXH3 of the rows and weights as little-endian numbers: the same on every machine.
    pub fn content_hash(&self) -> u64 {
        fn feed<T: Copy, const N: usize>(
            hasher: &mut Xxh3,
            values: &[T],
            bytes: impl Fn(T) -> [u8; N],
        ) {
            for chunk in values.chunks(4096) {
                hasher.update(chunk.iter().map(|&x| bytes(x)).collect::<Vec<_>>().as_flattened());
            }
        }
        let mut hasher = Xxh3::new();
        feed(&mut hasher, &self.offsets, |offset| (offset as u64).to_le_bytes());
        feed(&mut hasher, &self.targets, u32::to_le_bytes);
        feed(&mut hasher, self.weights.as_deref().unwrap_or_default(), f64::to_le_bytes);
        hasher.digest()
    }
}
