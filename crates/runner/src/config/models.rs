//! From the keys of one grid point to a model.

use super::assignment::Assignment;
use super::values::rounded;
use super::{Files, MAX_K};
use crate::error::Result;
use crate::trial::{Input, Merge, Model, Similarity};
use clap::ValueEnum;
use graph::models::{
    BlockModel, Cloud, CloudShape, ModelError, Probabilities, RandomWeighted, RingOfCliques,
};

const DEFAULT_DEGREE_EXPONENT: f64 = 2.5;

pub fn build(keys: &Assignment, model: &str, files: &mut Files) -> Result<Model> {
    if keys.count("k").is_some_and(|k| k > MAX_K)
        || keys.list("sizes").is_some_and(|sizes| sizes.len() > MAX_K)
    {
        return Err(keys.error("k", format!("`k` is at most {MAX_K}")));
    }
    let (cross_weight, weight_spread) =
        (keys.number("cross_weight").unwrap_or(1.0), keys.number("weight_spread").unwrap_or(1.0));
    let cloud = |shape| -> Result<Model> {
        let noise = keys.number("noise").ok_or_else(|| keys.missing("`noise`"))?;
        let dimension = keys.count("dimension").unwrap_or(2);
        Ok(Model::Cloud(Cloud { shape, sizes: sizes(keys)?, noise, dimension }, similarity(keys)?))
    };
    let built = match model {
        "sbm" | "dcsbm" => {
            let sizes = sizes(keys)?;
            Model::Block(BlockModel {
                probabilities: probabilities(keys, &sizes)?,
                sizes,
                hub_p: keys.number("hub_p"),
                cross_weight,
                weight_spread,
                degree_exponent: (model == "dcsbm")
                    .then(|| keys.number("degree_exponent").unwrap_or(DEFAULT_DEGREE_EXPONENT)),
            })
        }
        "ring-of-cliques" => {
            Model::Ring(RingOfCliques { sizes: sizes(keys)?, cross_weight, weight_spread })
        }
        "random" => match (keys.count("vertices"), keys.number("p_edge"), keys.count("k")) {
            (Some(n), Some(p), Some(k)) => Model::Random(RandomWeighted { n, p, weight_spread }, k),
            _ => return Err(keys.missing("`vertices`, `p_edge` and `k`")),
        },
        "rings" => cloud(CloudShape::Rings)?,
        "moons" => cloud(CloudShape::Moons)?,
        "blobs" => cloud(CloudShape::Blobs)?,
        _ => file(keys, files)?,
    };
    built.validate().map_err(|error| match error {
        ModelError::OutOfRange { key, .. } => keys.error(key, error),
        ModelError::BadMatrix(_) => keys.error("p", error),
        _ => keys.block.error(error),
    })?;
    let (k, n) = (built.k(), built.vertex_count());
    if k >= n {
        return Err(
            keys.error("k", format!("`k` must be less than the number of vertices ({n}), not {k}"))
        );
    }
    Ok(built)
}

fn sizes(keys: &Assignment) -> Result<Vec<usize>> {
    let k = keys.count("k").or(keys.matrix("p").map(|rows| rows.len()));
    match (keys.list("sizes"), k, keys.count("cluster_size")) {
        (Some(sizes), ..) => Ok(sizes.into_iter().map(|size| size as usize).collect()),
        (None, Some(k), Some(size)) => Ok(vec![size; k]),
        _ => Err(keys.missing("`k` and `cluster_size`, or `sizes`")),
    }
}

/// An expected degree is a mean over all vertices, without the hubs' extra edges.
fn probabilities(keys: &Assignment, sizes: &[usize]) -> Result<Probabilities> {
    if let Some(rows) = keys.matrix("p") {
        return Ok(Probabilities::Matrix(rows));
    }
    let (n, squares) = sizes
        .iter()
        .fold((0.0, 0.0), |(n, squares), &size| (n + size as f64, squares + (size as f64).powi(2)));
    let either = |p: &str, degree: &str, most: f64| match (keys.number(p), keys.number(degree)) {
        (Some(p), _) => Ok(p),
        (None, Some(0.0)) => Ok(0.0),
        (None, Some(value)) if (0.0..=most).contains(&value) => Ok(rounded(value / most)),
        (None, Some(value)) => Err(keys.error(
            degree,
            format!("`{degree}` must be from 0 to {most} at these sizes, not {value}"),
        )),
        (None, None) => Err(keys.missing(&format!("`{p}` or `{degree}`"))),
    };
    let p_in = either("p_in", "degree_in", squares / n - 1.0)?;
    Ok(Probabilities::Planted { p_in, p_out: either("p_out", "degree_out", n - squares / n)? })
}

fn similarity(keys: &Assignment) -> Result<Similarity> {
    let (sigma, tau) = (keys.number("sigma"), keys.number("tau"));
    if sigma.is_some_and(|sigma| sigma <= 0.0) {
        Err(keys.error("sigma", "`sigma` must be positive"))
    } else if tau.is_some_and(|tau| !(0.0..1.0).contains(&tau)) {
        Err(keys.error("tau", "`tau` must be at least 0 and below 1"))
    } else {
        Ok(Similarity { neighbours: keys.count("neighbours"), sigma, tau })
    }
}

fn file(keys: &Assignment, files: &mut Files) -> Result<Model> {
    let points = keys.flag("points");
    let unused: &[&str] =
        if points { &["format", "duplicates"] } else { &["neighbours", "sigma", "tau"] };
    if let Some(key) = unused.iter().find(|key| keys.has(key)) {
        return Err(keys.error(key, format!("`{key}` needs `points = {}`", !points)));
    }
    let merge = |rule| {
        Merge::from_str(rule, true)
            .map_err(|_| keys.error("duplicates", "`duplicates` must be max, sum or mean"))
    };
    let input = Input {
        graph: files.folder.join(keys.text("file").ok_or_else(|| keys.missing("`file`"))?),
        format: keys
            .text("format")
            .map(str::parse)
            .transpose()
            .map_err(|error| keys.error("format", error))?,
        duplicates: keys.text("duplicates").map(merge).transpose()?,
        largest_component: keys.flag("largest_component"),
        points,
        labels: keys.text("labels").map(String::from),
        layout: Default::default(),
        similarity: similarity(keys)?,
    };
    let truth = keys.text("truth").map(|path| files.folder.join(path));
    let given = super::keys::KEYS
        .iter()
        .filter(|key| keys.has(key.name) && key.name != "k" && key.name != "label");
    let name = given
        .map(|key| format!("{}={}", key.name, keys.cell(key.name)))
        .collect::<Vec<_>>()
        .join(" ");
    let facts = match files.facts.get(&name) {
        Some(facts) => facts.clone(),
        None => {
            let data = input.load(truth.as_deref()).map_err(|error| keys.error("file", error))?;
            crate::text::note(&data.summary);
            files.facts.entry(name).or_insert(data.sample.facts()).clone()
        }
    };
    let k = keys
        .count("k")
        .or(facts.classes)
        .ok_or_else(|| keys.missing("`k`, `truth` or `labels`"))?;
    Ok(Model::File { input: Box::new(input), truth, facts, k })
}
