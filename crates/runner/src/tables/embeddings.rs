//! The first draw of each grid point, in the plane.

use crate::config::{Experiment, Point};
use crate::figure::{Coordinates, Embedding, FigureSpec};
use crate::trial;
use graph::Points;

/// More panels than this are not drawn.
const MAX_PANELS: usize = 64;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// The grid points that have such coordinates, each with its swept keys and their values.
fn drawable<'a>(
    experiment: &'a Experiment,
    coordinates: Coordinates,
) -> Vec<(&'a Point, Vec<(String, String)>)> {
    let grid = &experiment.grid;
    let points = grid.points.iter().filter(|point| match coordinates {
        Coordinates::Spectral => point.model.k() == 2,
        Coordinates::Data => point.model.has_points(),
    });
    let with_keys = |point: &'a Point| {
        let value =
            |name: &String| Some((name.clone(), point.cells[grid.parameter(name)?].to_string()));
        (
            point,
            grid.swept.iter().filter_map(value).filter(|(_, value)| !value.is_empty()).collect(),
        )
    };
    points.map(with_keys).collect()
}

/// Why this figure cannot be drawn for the experiment, if so.
pub fn obstacle(
    experiment: &Experiment,
    coordinates: Coordinates,
    spec: &FigureSpec,
) -> Option<String> {
    let points = drawable(experiment, coordinates);
    let count = points.iter().filter(|(_, parameters)| spec.admits(parameters)).count();
    match (points.len(), coordinates) {
        (0, Coordinates::Spectral) => {
            Some("an embedding is drawn for k = 2, and no graph has that".into())
        }
        (0, Coordinates::Data) => Some("no model here has points to draw".into()),
        _ if count == 0 => Some("no grid point has the values that `where` asks for".into()),
        _ => (count > MAX_PANELS).then(|| {
            format!("this kind draws a panel for each grid point, and at most {MAX_PANELS}: narrow it with `where`")
        }),
    }
}

pub fn first_draws(
    experiment: &Experiment,
    coordinates: Coordinates,
    spec: &FigureSpec,
) -> Outcome<Vec<Embedding>> {
    let (mut all, points) = (Vec::new(), drawable(experiment, coordinates).into_iter());
    for (point, parameters) in points.filter(|(_, parameters)| spec.admits(parameters)) {
        let seed = point.model.seed(experiment.seed, 0);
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
