//! The stochastic block model, with hubs, cross weights and degree correction.

use super::planted::{
    Layout, ModelError, Planted, check_edges, check_probability, check_sizes, check_weights,
    pairs_among, positive_uniform, require,
};
use super::sampler::Sampler;
use crate::random::{chunk_stream, stream};
use crate::{Duplicates, Graph};
use rayon::prelude::*;
use std::ops::Range;

/// Rows that share one random stream. Changing this changes every graph.
const STREAM_ROWS: usize = 1 << 14;
/// In one cluster, so that they all lie in its first stream.
pub const MAX_HUBS: usize = 1000;

/// The probability of an edge between two clusters.
#[derive(Clone, Debug, PartialEq)]
pub enum Probabilities {
    Planted {
        p_in: f64,
        p_out: f64,
    },
    /// Symmetric, `k × k`.
    Matrix(Vec<Vec<f64>>),
}

/// Each pair of vertices is an edge independently, with the probability of its two clusters.
#[derive(Clone, Debug, PartialEq)]
pub struct BlockModel {
    pub sizes: Vec<usize>,
    pub probabilities: Probabilities,
    /// One vertex per cluster joins each other member with this probability instead.
    pub hub_p: Option<f64>,
    /// Unless empty, the same for any number of hubs in each cluster, in place of `hub_p`. Two hubs
    /// are joined with the probability of the first.
    pub hub_strengths: Vec<Vec<f64>>,
    /// The weight of edges between clusters. Those inside have weight 1.
    pub cross_weight: f64,
    /// Every weight is multiplied by a log-uniform factor between `1/spread` and `spread`.
    pub weight_spread: f64,
    /// Degree correction: the probability of `uv` becomes `min(1, tᵤ tᵥ p)`, where the `t` have a
    /// density proportional to `t^(−exponent)` and are scaled to mean 1 in each cluster.
    pub degree_exponent: Option<f64>,
}

impl BlockModel {
    /// The plain model: no hubs, unit weights.
    pub fn planted(sizes: Vec<usize>, p_in: f64, p_out: f64) -> Self {
        let probabilities = Probabilities::Planted { p_in, p_out };
        Self {
            sizes,
            probabilities,
            hub_p: None,
            hub_strengths: Vec::new(),
            cross_weight: 1.0,
            weight_spread: 1.0,
            degree_exponent: None,
        }
    }

    pub fn validate(&self) -> Result<(), ModelError> {
        check_sizes(&self.sizes)?;
        match &self.probabilities {
            Probabilities::Planted { p_in, p_out } => {
                check_probability("p_in", *p_in)?;
                check_probability("p_out", *p_out)?;
            }
            Probabilities::Matrix(rows) => {
                let k = self.sizes.len();
                rows.iter().flatten().try_for_each(|&p| check_probability("p", p))?;
                let square = rows.len() == k && rows.iter().all(|row| row.len() == k);
                if !square || (0..k).any(|i| (0..i).any(|j| rows[i][j] != rows[j][i])) {
                    return Err(ModelError::BadMatrix(k));
                }
            }
        }
        self.hub_p.map_or(Ok(()), |p| check_probability("hub_p", p))?;
        if !self.hub_strengths.is_empty() {
            let (key, lists) = ("hub_strengths", self.hub_strengths.len());
            require(lists == self.sizes.len(), key, "as long as there are clusters", lists as f64)?;
            for (hubs, &size) in self.hub_strengths.iter().zip(&self.sizes) {
                let expected = "no more hubs than vertices in a cluster, and at most 1000";
                require(hubs.len() <= size.min(MAX_HUBS), key, expected, hubs.len() as f64)?;
                hubs.iter().try_for_each(|&p| check_probability(key, p))?;
            }
        }
        if let Some(exponent) = self.degree_exponent {
            require(
                exponent >= 2.0 && exponent.is_finite(),
                "degree_exponent",
                "at least 2",
                exponent,
            )?;
        }
        check_weights(self.cross_weight, self.weight_spread)?;
        check_edges(self.expected_edges())
    }

    /// The mean number of edges of a valid model; an estimate under degree correction.
    pub fn expected_edges(&self) -> f64 {
        let k = self.sizes.len();
        let inside = self.sizes.iter().enumerate().map(|(i, &size)| {
            let (p, hubs) = (self.probability(i, i), self.hubs_of(i));
            let of_hubs = hubs.iter().zip(1..).map(|(p, before)| p * (size - before) as f64);
            p * pairs_among(size - hubs.len()) + of_hubs.sum::<f64>()
        });
        let across: f64 = match &self.probabilities {
            Probabilities::Planted { p_out, .. } => {
                let inside_pairs: f64 = self.sizes.iter().map(|&size| pairs_among(size)).sum();
                p_out * (pairs_among(self.sizes.iter().sum()) - inside_pairs)
            }
            Probabilities::Matrix(rows) => (0..k)
                .flat_map(|i| {
                    (0..i).map(move |j| rows[i][j] * self.sizes[i] as f64 * self.sizes[j] as f64)
                })
                .sum(),
        };
        inside.sum::<f64>() + across
    }

    fn hubs_of(&self, cluster: usize) -> &[f64] {
        self.hub_strengths.get(cluster).map_or(self.hub_p.as_slice(), Vec::as_slice)
    }

    fn probability(&self, i: usize, j: usize) -> f64 {
        match &self.probabilities {
            Probabilities::Planted { p_in, .. } if i == j => *p_in,
            Probabilities::Planted { p_out, .. } => *p_out,
            Probabilities::Matrix(rows) => rows[i][j],
        }
    }

    /// One draw, exact in distribution, by jumping from edge to edge with geometric steps. It costs
    /// `O(n + edges)`, or `O(nk + edges)` with a matrix or degree correction.
    pub fn draw(&self, seed: u64) -> Result<Planted, ModelError> {
        self.validate()?;
        let layout = Layout::new(&self.sizes, seed);
        let propensities =
            self.degree_exponent.map(|exponent| propensities(&layout, exponent, seed));
        let mut chunks = Vec::new();
        for (cluster, own) in layout.clusters.iter().enumerate() {
            let starts = own.clone().step_by(STREAM_ROWS);
            chunks.extend(starts.map(|start| (cluster, start..own.end.min(start + STREAM_ROWS))));
        }
        let lists = chunks.into_par_iter().enumerate().map(|(chunk, (cluster, rows))| {
            let mut sampler = Sampler::new(self.weight_spread, chunk_stream(seed, "edges", chunk));
            self.draw_rows(&mut sampler, &layout, propensities.as_deref(), cluster, rows);
            let ends = sampler.edges.pairs_mut().as_flattened_mut();
            ends.iter_mut().for_each(|end| *end = layout.vertex_at[*end as usize]);
            sampler.edges
        });
        let (graph, _) =
            Graph::assemble(layout.vertex_at.len(), lists.collect(), Duplicates::MustAgree)?;
        Ok(Planted { graph, partition: layout.partition() })
    }

    /// The edges from `rows`, all in `cluster`, to later positions. A cluster's first are its hubs.
    fn draw_rows(
        &self,
        sampler: &mut Sampler,
        layout: &Layout,
        propensities: Option<&[f64]>,
        cluster: usize,
        rows: Range<usize>,
    ) {
        let own = layout.clusters[cluster].clone();
        let mut ordinary = rows.clone();
        for &hub_p in self.hubs_of(cluster).iter().filter(|_| rows.start == own.start) {
            sampler.uniform(ordinary.start..ordinary.start + 1, own.clone(), hub_p, 1.0);
            ordinary.start += 1;
        }
        let mut blocks = vec![(ordinary, own.clone(), self.probability(cluster, cluster), 1.0)];
        if let (Probabilities::Planted { p_out, .. }, None) = (&self.probabilities, propensities) {
            blocks.push((rows, own.end..layout.vertex_at.len(), *p_out, self.cross_weight));
        } else {
            for (other, columns) in layout.clusters.iter().enumerate().skip(cluster + 1) {
                blocks.push((
                    rows.clone(),
                    columns.clone(),
                    self.probability(cluster, other),
                    self.cross_weight,
                ));
            }
        }
        for (rows, columns, p, weight) in blocks {
            match propensities {
                Some(propensities) => sampler.corrected(rows, columns, p, weight, propensities),
                None => sampler.uniform(rows, columns, p, weight),
            }
        }
    }
}

/// Pareto draws, descending within each cluster and of mean 1 there.
fn propensities(layout: &Layout, exponent: f64, seed: u64) -> Vec<f64> {
    let mut rng = stream(seed, "propensities");
    let pareto = |_| libm::pow(positive_uniform(&mut rng), 1.0 / (1.0 - exponent));
    let mut all: Vec<f64> = layout.vertex_at.iter().map(pareto).collect();
    for cluster in &layout.clusters {
        let own = &mut all[cluster.clone()];
        own.sort_unstable_by(|a, b| b.total_cmp(a));
        let mean = own.iter().sum::<f64>() / own.len() as f64;
        own.iter_mut().for_each(|t| *t /= mean);
    }
    all
}
