//! `sbm` and `dcsbm`.

use super::shared::{listed, planted, sizes, weights};
use crate::keys::{KeyError, Values, rounded};
use crate::model::Generator;
use graph::models::{BlockModel, MAX_HUBS, Probabilities};

const DEFAULT_DEGREE_EXPONENT: f64 = 2.5;

pub fn build(keys: &Values, is_corrected: bool) -> Result<Generator, KeyError> {
    let (sizes, [cross_weight, weight_spread]) = (sizes(keys)?, weights(keys));
    let exponent = keys.number("degree_exponent").unwrap_or(DEFAULT_DEGREE_EXPONENT);
    let model = BlockModel {
        probabilities: probabilities(keys, &sizes)?,
        hub_p: keys.number("hub_p"),
        hub_strengths: hub_strengths(keys, &sizes)?,
        cross_weight,
        weight_spread,
        degree_exponent: is_corrected.then_some(exponent),
        sizes,
    };
    model.validate()?;
    let own = model.clone();
    let mut generator =
        planted("sbm", &model.sizes, model.expected_edges(), move |seed| own.draw(seed));
    match &model.probabilities {
        Probabilities::Matrix(rows) => {
            generator.identity += &format!(" p={}", listed(rows.iter().flatten()))
        }
        &Probabilities::Planted { p_in, p_out } => {
            generator.defaults.extend([("p_in", p_in), ("p_out", p_out)]);
            generator = generator.with("p_in", Some(p_in)).with("p_out", Some(p_out));
        }
    }
    generator.identity.extend(model.hub_strengths.iter().map(|it| format!(" hubs={}", listed(it))));
    generator.defaults.extend(model.degree_exponent.map(|value| ("degree_exponent", value)));
    generator.is_weighted = cross_weight != 1.0 || weight_spread != 1.0;
    Ok(generator
        .with("hub_p", model.hub_p)
        .with("degree_exponent", model.degree_exponent)
        .with_factor("cross_weight", cross_weight)
        .with_factor("weight_spread", weight_spread))
}

/// Empty for the usual single hub.
fn hub_strengths(keys: &Values, sizes: &[usize]) -> Result<Vec<Vec<f64>>, KeyError> {
    let most = sizes.iter().fold(MAX_HUBS, |most, &size| most.min(size));
    match (keys.count("hub_count"), keys.number("hub_p")) {
        (Some(_), None) => Err(KeyError::new("hub_count", "`hub_count` needs `hub_p`")),
        (Some(count), _) if count > most => {
            Err(KeyError::new("hub_count", format!("`hub_count` is at most {most} here")))
        }
        (Some(count @ 2..), Some(p)) => Ok(vec![vec![p; count]; sizes.len()]),
        _ => Ok(keys.matrix("hub_strengths").unwrap_or_default()),
    }
}

/// An expected degree is a mean over all vertices, without the hubs' extra edges.
fn probabilities(keys: &Values, sizes: &[usize]) -> Result<Probabilities, KeyError> {
    if let Some(rows) = keys.matrix("p") {
        return Ok(Probabilities::Matrix(rows));
    }
    let n: f64 = sizes.iter().map(|&size| size as f64).sum();
    let squares: f64 = sizes.iter().map(|&size| (size as f64).powi(2)).sum();
    let either = |p: &str, degree: &str, most: f64| match (keys.number(p), keys.number(degree)) {
        (Some(p), _) => Ok(p),
        (None, Some(0.0)) => Ok(0.0),
        (None, Some(value)) if (0.0..=most).contains(&value) => Ok(rounded(value / most, 12)),
        (None, Some(value)) => Err(KeyError::new(
            degree,
            format!("`{degree}` must be from 0 to {most} at these sizes, not {value}"),
        )),
        (None, None) => Err(KeyError::missing(&format!("`{p}` or `{degree}`"))),
    };
    let p_in = either("p_in", "degree_in", squares / n - 1.0)?;
    Ok(Probabilities::Planted { p_in, p_out: either("p_out", "degree_out", n - squares / n)? })
}
