//! Models for small graphs, which visit every pair of a cluster.

use super::planted::{
    Layout, ModelError, Planted, check_edges, check_probability, check_sizes, check_weights,
    pairs_among, positive_uniform, random_factor, require,
};
use crate::Graph;
use crate::random::stream;
use rand::RngExt;

/// Cliques in a ring: an edge of weight `cross_weight` joins the last vertex of each to the first
/// of the next. Two cliques share one such edge.
#[derive(Clone, Debug, PartialEq)]
pub struct RingOfCliques {
    pub sizes: Vec<usize>,
    pub cross_weight: f64,
    /// Every weight is multiplied by a log-uniform factor between `1/spread` and `spread`.
    pub weight_spread: f64,
}

impl RingOfCliques {
    pub fn validate(&self) -> Result<(), ModelError> {
        check_sizes(&self.sizes)?;
        check_weights(self.cross_weight, self.weight_spread)?;
        check_edges(self.expected_edges())
    }

    pub fn expected_edges(&self) -> f64 {
        self.sizes.iter().map(|&size| pairs_among(size)).sum::<f64>() + self.bridges() as f64
    }

    fn bridges(&self) -> usize {
        let k = self.sizes.len();
        if k > 2 { k } else { k - 1 }
    }

    pub fn draw(&self, seed: u64) -> Result<Planted, ModelError> {
        self.validate()?;
        let layout = Layout::new(&self.sizes, seed);
        let cliques = &layout.clusters;
        let inside = cliques
            .iter()
            .flat_map(|own| own.clone().flat_map(|u| (u + 1..own.end).map(move |v| (u, v, 1.0))));
        let bridge = |i: usize| {
            (cliques[i].end - 1, cliques[(i + 1) % cliques.len()].start, self.cross_weight)
        };
        let edges = inside.chain((0..self.bridges()).map(bridge));
        Ok(Planted {
            graph: shuffled_graph(&layout, edges, self.weight_spread, seed)?,
            partition: layout.partition(),
        })
    }
}

/// A connected graph with no planted clusters: a random recursive tree, and each other pair with
/// probability `p`. Weights are log-uniform between `1/weight_spread` and `weight_spread`.
#[derive(Clone, Debug, PartialEq)]
pub struct RandomWeighted {
    pub n: usize,
    pub p: f64,
    pub weight_spread: f64,
}

impl RandomWeighted {
    pub fn validate(&self) -> Result<(), ModelError> {
        require((2..=10_000).contains(&self.n), "vertices", "from 2 to 10000", self.n as f64)?;
        check_probability("p_edge", self.p)?;
        check_weights(1.0, self.weight_spread)
    }

    pub fn expected_edges(&self) -> f64 {
        (self.n - 1) as f64 + self.p * pairs_among(self.n - 1)
    }

    pub fn draw(&self, seed: u64) -> Result<Graph, ModelError> {
        self.validate()?;
        let mut rng = stream(seed, "edges");
        let mut edges = Vec::new();
        for v in 1..self.n {
            let parent = rng.random_range(0..v as u32) as usize;
            edges.extend(
                (0..v)
                    .filter(|&u| u == parent || rng.random::<f64>() < self.p)
                    .map(|u| (u, v, 1.0)),
            );
        }
        shuffled_graph(&Layout::new(&[self.n], seed), edges.into_iter(), self.weight_spread, seed)
    }
}

/// Every pair is joined, with a weight that is uniform on `(0, 1]`. Those between clusters are
/// multiplied by `cross_weight`: `W = B + δC`.
#[derive(Clone, Debug, PartialEq)]
pub struct DenseWeights {
    pub sizes: Vec<usize>,
    pub cross_weight: f64,
}

impl DenseWeights {
    pub fn validate(&self) -> Result<(), ModelError> {
        check_sizes(&self.sizes)?;
        check_weights(self.cross_weight, 1.0)?;
        check_edges(self.expected_edges())
    }

    pub fn expected_edges(&self) -> f64 {
        pairs_among(self.sizes.iter().sum())
    }

    pub fn draw(&self, seed: u64) -> Result<Planted, ModelError> {
        self.validate()?;
        let (layout, mut rng) = (Layout::new(&self.sizes, seed), stream(seed, "edges"));
        let n = layout.vertex_at.len();
        let pairs = layout.clusters.iter().flat_map(|own| {
            own.clone().flat_map(move |u| (u + 1..n).map(move |v| (u, v, v >= own.end)))
        });
        let edges = pairs.map(|(u, v, crosses)| {
            (u, v, positive_uniform(&mut rng) * if crosses { self.cross_weight } else { 1.0 })
        });
        let graph = shuffled_graph(&layout, edges, 1.0, seed)?;
        Ok(Planted { graph, partition: layout.partition() })
    }
}

fn shuffled_graph(
    layout: &Layout,
    edges: impl Iterator<Item = (usize, usize, f64)>,
    spread: f64,
    seed: u64,
) -> Result<Graph, ModelError> {
    let mut rng = stream(seed, "weights");
    let vertex = |position: usize| layout.vertex_at[position] as usize;
    let edges = edges.map(|(u, v, weight)| {
        (vertex(u), vertex(v), weight * random_factor(spread, || rng.random()))
    });
    Ok(Graph::from_edges(layout.vertex_at.len(), edges)?)
}
