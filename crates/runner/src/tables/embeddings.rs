//! The first draw of each grid point, in the plane.

use crate::config::{Experiment, Point};
use crate::figure::{Coordinates, Embedding};
use crate::trial;
use graph::Points;

/// More panels than this are not drawn.
const MAX_PANELS: usize = 64;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn has(point: &Point, coordinates: Coordinates) -> bool {
    match coordinates {
        Coordinates::Spectral => point.model.k() == 2,
        Coordinates::Data => point.model.has_points(),
    }
}

/// Why this kind of figure cannot be drawn for the experiment, if so.
pub fn obstacle(experiment: &Experiment, coordinates: Coordinates) -> Option<String> {
    let count = experiment.grid.points.iter().filter(|point| has(point, coordinates)).count();
    match (count, coordinates) {
        (0, Coordinates::Spectral) => {
            Some("an embedding is drawn for k = 2, and no graph has that".into())
        }
        (0, Coordinates::Data) => Some("no model here has points to draw".into()),
        _ => (count > MAX_PANELS).then(|| {
            format!("this kind draws a panel for each grid point, and at most {MAX_PANELS}")
        }),
    }
}

pub fn first_draws(experiment: &Experiment, coordinates: Coordinates) -> Outcome<Vec<Embedding>> {
    let mut all = Vec::new();
    for point in experiment.grid.points.iter().filter(|point| has(point, coordinates)) {
        let (grid, seed) = (&experiment.grid, point.model.seed(experiment.seed, 0));
        let value =
            |name: &String| Some((name.clone(), point.cells[grid.parameter(name)?].to_string()));
        let parameters: Vec<_> =
            grid.swept.iter().filter_map(value).filter(|(_, value)| !value.is_empty()).collect();
        let sample = point.model.draw(seed)?;
        let problem = sample.problem(point.model.k(), trial::eigen_settings(experiment), seed)?;
        if let (Coordinates::Data, Some((points, _))) = (coordinates, &sample.points) {
            for variant in &experiment.methods.variants {
                let found =
                    problem.cluster(&variant.method, trial::method_seed(seed, &variant.method))?;
                all.push(Embedding {
                    parameters: parameters
                        .iter()
                        .cloned()
                        .chain([("method".into(), variant.label.clone())])
                        .collect(),
                    points: Points::from_fn(points.count(), 2, |v, axis| {
                        points.row(v).get(axis).copied().unwrap_or(0.0)
                    }),
                    clusters: found.partition.labels().into(),
                    ellipse: None,
                    active: Vec::new(),
                    i_star: Vec::new(),
                });
            }
        } else {
            let checked = trial::check(experiment, &point.model, &sample, &problem, seed)?;
            let shape = checked.ellipsoid.ellipsoid.shape.values();
            all.push(Embedding {
                parameters,
                points: checked.pairs.vectors.clone(),
                clusters: checked.analysis.partition.labels().into(),
                ellipse: Some([shape[0], shape[1], shape[3]]),
                active: checked.ellipsoid.active_set.clone(),
                i_star: checked.analysis.hubs.i_star,
            });
        }
    }
    Ok(all)
}
