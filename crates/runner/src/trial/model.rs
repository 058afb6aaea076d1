//! Where a trial's graph comes from.

use super::{FileFacts, Input, Sample, Similarity};
use graph::models::{
    BlockModel, Cloud, ModelError, Planted, Probabilities, RandomWeighted, RingOfCliques,
};
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub enum Model {
    Block(BlockModel),
    Ring(RingOfCliques),
    /// With the number of clusters to look for.
    Random(RandomWeighted, usize),
    Cloud(Cloud, Similarity),
    File {
        input: Box<Input>,
        truth: Option<PathBuf>,
        facts: FileFacts,
        k: usize,
    },
}

impl Model {
    pub fn validate(&self) -> Result<(), ModelError> {
        match self {
            Self::Block(model) => model.validate(),
            Self::Ring(model) => model.validate(),
            Self::Random(model, _) => model.validate().map_err(|error| match error {
                ModelError::OutOfRange { key: "n", expected, value } => {
                    ModelError::OutOfRange { key: "vertices", expected, value }
                }
                ModelError::OutOfRange { key: "p", expected, value } => {
                    ModelError::OutOfRange { key: "p_edge", expected, value }
                }
                other => other,
            }),
            Self::Cloud(model, _) => model.validate(),
            Self::File { .. } => Ok(()),
        }
    }

    /// `k` and the number of vertices.
    fn shape(&self) -> (usize, usize) {
        match self {
            Self::Block(BlockModel { sizes, .. })
            | Self::Ring(RingOfCliques { sizes, .. })
            | Self::Cloud(Cloud { sizes, .. }, _) => (sizes.len(), sizes.iter().sum()),
            Self::Random(model, k) => (*k, model.n),
            Self::File { facts, k, .. } => (*k, facts.vertices),
        }
    }

    pub fn k(&self) -> usize {
        self.shape().0
    }

    pub fn vertex_count(&self) -> usize {
        self.shape().1
    }

    /// For points, a guess.
    pub fn expected_edges(&self) -> f64 {
        match self {
            Self::Block(model) => model.expected_edges(),
            Self::Ring(model) => model.expected_edges(),
            Self::Random(model, _) => model.expected_edges(),
            Self::Cloud(_, similarity) => {
                let n = self.vertex_count() as f64;
                n * similarity
                    .rule()
                    .map_or((n / 10.0).min(200.0), |neighbours| n.min(neighbours as f64))
            }
            Self::File { facts, .. } => facts.edges as f64,
        }
    }

    /// Whether some weight may differ from 1.
    pub fn is_weighted(&self) -> bool {
        !matches!(self, Self::Block(model) if model.cross_weight == 1.0 && model.weight_spread == 1.0)
    }

    pub fn has_points(&self) -> bool {
        matches!(self, Self::Cloud(..)) || matches!(self, Self::File { input, .. } if input.points)
    }

    /// The value in force for a numeric key that was not given.
    pub fn default_of(&self, key: &str) -> Option<f64> {
        match (self, key) {
            (Self::Block(_) | Self::Ring(_), "cross_weight" | "weight_spread")
            | (Self::Random(..), "weight_spread") => Some(1.0),
            (Self::Block(model), "degree_exponent") => model.degree_exponent,
            (
                Self::Block(BlockModel {
                    probabilities: Probabilities::Planted { p_in, .. }, ..
                }),
                "p_in",
            ) => Some(*p_in),
            (
                Self::Block(BlockModel {
                    probabilities: Probabilities::Planted { p_out, .. }, ..
                }),
                "p_out",
            ) => Some(*p_out),
            _ => None,
        }
    }

    /// The parameters that differ from their defaults, however they were typed. Seeds derive from
    /// this text, so changing it changes every graph.
    pub fn canonical(&self) -> String {
        let optional = |key: &str, value: Option<f64>| {
            value.map_or(String::new(), |value| format!(" {key}={value:e}"))
        };
        let factor =
            |key: &str, value: f64| optional(key, Some(value).filter(|&value| value != 1.0));
        let weights = |cross: f64, spread: f64| {
            factor("cross_weight", cross) + &factor("weight_spread", spread)
        };
        let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(",");
        let sizes = |sizes: &[usize]| list(&mut sizes.iter().map(usize::to_string));
        match self {
            Self::Block(model) => {
                let probabilities = match &model.probabilities {
                    Probabilities::Planted { p_in, p_out } => {
                        format!("p_in={p_in:e} p_out={p_out:e}")
                    }
                    Probabilities::Matrix(rows) => {
                        format!("p={}", list(&mut rows.iter().flatten().map(|p| format!("{p:e}"))))
                    }
                };
                let extras = optional("hub_p", model.hub_p)
                    + &optional("degree_exponent", model.degree_exponent);
                format!(
                    "sbm sizes={} {probabilities}{extras}{}",
                    sizes(&model.sizes),
                    weights(model.cross_weight, model.weight_spread)
                )
            }
            Self::Ring(model) => format!(
                "ring-of-cliques sizes={}{}",
                sizes(&model.sizes),
                weights(model.cross_weight, model.weight_spread)
            ),
            Self::Random(model, k) => format!(
                "random vertices={} k={k} p_edge={:e}{}",
                model.n,
                model.p,
                weights(1.0, model.weight_spread)
            ),
            Self::Cloud(Cloud { shape, sizes: own, noise, dimension }, similarity) => {
                let rule = similarity.rule().map_or_else(
                    |tau| format!("tau={tau:e}"),
                    |count| format!("neighbours={count}"),
                );
                format!(
                    "{shape:?} sizes={} noise={noise:e} dimension={dimension} {rule}{}",
                    sizes(own),
                    optional("sigma", similarity.sigma)
                )
            }
            Self::File { facts, k, .. } => format!("file digest={} k={k}", facts.digest),
        }
    }

    /// The seed of one trial. The graph, the solver and each method derive their own from it.
    pub fn seed(&self, experiment_seed: u64, repeat: usize) -> u64 {
        graph::random::derive(experiment_seed, &format!("{} repeat={repeat}", self.canonical()))
    }

    pub fn draw(&self, seed: u64) -> Result<Sample, Box<dyn std::error::Error>> {
        let seed = graph::random::derive(seed, "graph");
        let planted =
            |Planted { graph, partition }| Sample::new(graph, Some(partition), None, false);
        Ok(match self {
            Self::Block(model) => planted(model.draw(seed)?),
            Self::Ring(model) => planted(model.draw(seed)?),
            Self::Random(model, _) => Sample::new(model.draw(seed)?, None, None, false),
            Self::Cloud(model, similarity) => {
                let (points, truth) = model.draw(seed)?;
                Sample::new(
                    similarity.graph(&points)?,
                    Some(truth),
                    Some((points, similarity.sigma)),
                    false,
                )
            }
            Self::File { input, truth, facts, .. } => {
                let sample = input.load(truth.as_deref())?.sample;
                if sample.facts() != *facts {
                    return Err(format!(
                        "{} has changed since the run began",
                        input.graph.display()
                    )
                    .into());
                }
                sample
            }
        })
    }
}
