//! `ring-of-cliques`, `dense` and `random`.

use super::shared::{planted, sizes, weights};
use crate::keys::{KeyError, Values};
use crate::model::{Files, Generator};
use crate::sample::Sample;
use graph::models::{DenseWeights, RandomWeighted, RingOfCliques};

pub fn ring(keys: &Values, _: &mut Files) -> Result<Generator, KeyError> {
    let (sizes, [cross_weight, weight_spread]) = (sizes(keys)?, weights(keys));
    let model = RingOfCliques { sizes: sizes.clone(), cross_weight, weight_spread };
    model.validate()?;
    Ok(planted("ring-of-cliques", &sizes, model.expected_edges(), move |seed| model.draw(seed))
        .with_factor("cross_weight", cross_weight)
        .with_factor("weight_spread", weight_spread))
}

pub fn dense(keys: &Values, _: &mut Files) -> Result<Generator, KeyError> {
    let (sizes, [cross_weight, _]) = (sizes(keys)?, weights(keys));
    let model = DenseWeights { sizes: sizes.clone(), cross_weight };
    model.validate()?;
    Ok(planted("dense", &sizes, model.expected_edges(), move |seed| model.draw(seed))
        .with_factor("cross_weight", cross_weight))
}

pub fn random(keys: &Values, _: &mut Files) -> Result<Generator, KeyError> {
    let given = (keys.count("vertices"), keys.number("p_edge"), keys.count("k"));
    let (Some(n), Some(p), Some(k)) = given else {
        return Err(KeyError::missing("`vertices`, `p_edge` and `k`"));
    };
    let [_, weight_spread] = weights(keys);
    let model = RandomWeighted { n, p, weight_spread };
    model.validate()?;
    let mut generator = Generator::new(k, n, model.expected_edges(), move |seed| {
        Ok(Sample::of(model.draw(seed)?, None))
    });
    (generator.identity, generator.has_truth) = (format!("random vertices={n} k={k}"), false);
    Ok(generator.with("p_edge", Some(p)).with_factor("weight_spread", weight_spread))
}
