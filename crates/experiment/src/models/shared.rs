//! Keys that several models read in the same way.

use crate::error::Failure;
use crate::input::Similarity;
use crate::keys::{KeyError, Values};
use crate::model::Generator;
use crate::sample::Sample;
use graph::models::{ModelError, Planted};

impl From<ModelError> for KeyError {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::OutOfRange { key, .. } => Self::new(key, error),
            ModelError::BadMatrix(_) => Self::new("p", error),
            _ => Self::new("", error),
        }
    }
}

pub fn sizes(keys: &Values) -> Result<Vec<usize>, KeyError> {
    let k = keys.count("k").or(keys.matrix("p").map(|rows| rows.len()));
    match (keys.list("sizes"), k, keys.count("cluster_size")) {
        (Some(sizes), ..) => Ok(sizes.into_iter().map(|size| size as usize).collect()),
        (None, Some(k), Some(size)) => Ok(vec![size; k]),
        _ => Err(KeyError::missing("`k` and `cluster_size`, or `sizes`")),
    }
}

/// `cross_weight` and `weight_spread`.
pub fn weights(keys: &Values) -> [f64; 2] {
    ["cross_weight", "weight_spread"].map(|key| keys.number(key).unwrap_or(1.0))
}

pub fn similarity(keys: &Values) -> Result<Similarity, KeyError> {
    Similarity::new(keys.count("neighbours"), keys.number("sigma"), keys.number("tau"))
}

/// A generator of graphs around clusters of these sizes, whose identity starts with both.
pub fn planted(
    name: &str,
    sizes: &[usize],
    edges: f64,
    draw: impl Fn(u64) -> Result<Planted, ModelError> + Send + Sync + 'static,
) -> Generator {
    sized(name, sizes, edges, move |seed| {
        let Planted { graph, partition } = draw(seed)?;
        Ok(Sample::of(graph, Some(partition)))
    })
}

pub fn sized(
    name: &str,
    sizes: &[usize],
    edges: f64,
    draw: impl Fn(u64) -> Result<Sample, Failure> + Send + Sync + 'static,
) -> Generator {
    let mut generator = Generator::new(sizes.len(), sizes.iter().sum(), edges, draw);
    let sizes: Vec<_> = sizes.iter().map(usize::to_string).collect();
    generator.identity = format!("{name} sizes={}", sizes.join(","));
    generator
}

pub fn listed<'a>(numbers: impl IntoIterator<Item = &'a f64>) -> String {
    numbers.into_iter().map(|number| format!("{number:e}")).collect::<Vec<_>>().join(",")
}

impl Generator {
    /// Adds a key to the identity, if it has a value.
    pub(super) fn with(mut self, key: &str, value: Option<f64>) -> Self {
        self.identity.extend(value.map(|value| format!(" {key}={value:e}")));
        self
    }

    /// The same for a factor whose default is 1.
    pub(super) fn with_factor(mut self, key: &'static str, value: f64) -> Self {
        self.defaults.push((key, 1.0));
        self.with(key, (value != 1.0).then_some(value))
    }
}
