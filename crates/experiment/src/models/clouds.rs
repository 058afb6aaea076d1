//! `rings`, `moons` and `blobs`: the similarity graph of noisy points.

use super::shared::{similarity, sized, sizes};
use crate::input::Similarity;
use crate::keys::{KeyError, Values};
use crate::model::Generator;
use crate::sample::Sample;
use graph::models::{Cloud, CloudShape};

/// `tag` starts the identity.
pub fn build(keys: &Values, shape: CloudShape, tag: &str) -> Result<Generator, KeyError> {
    let (noise, dimension) = (keys.required("noise")?, keys.count("dimension").unwrap_or(2));
    let (sizes, similarity) = (sizes(keys)?, similarity(keys)?);
    let model = Cloud { shape, sizes: sizes.clone(), noise, dimension };
    model.validate()?;
    let n = sizes.iter().sum::<usize>() as f64;
    let (degree, rule) = match similarity {
        Similarity::Neighbours(count) => (n.min(count as f64), format!("neighbours={count}")),
        Similarity::Gaussian { tau, .. } => ((n / 10.0).min(200.0), format!("tau={tau:e}")),
    };
    let mut generator = sized(tag, &sizes, n * degree, move |seed| {
        let (points, truth) = model.draw(seed)?;
        let graph = similarity.graph(&points, &|_, _| {})?;
        Ok(Sample::new(graph, Some(truth), Some((points, similarity.sigma())), false))
    });
    generator.identity += &format!(" noise={noise:e} dimension={dimension} {rule}");
    generator.dimension = dimension;
    Ok(generator.with("sigma", similarity.sigma()))
}
