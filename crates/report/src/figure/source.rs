//! Stored results as the source of figures, and the first draw of each grid point in the plane.

use super::{Coordinates, Embedding, FigureSpec, Kind, Table, Tables};
use crate::tables::Results;
use experiment::{Draw, Experiment, Failure, Point};
use graph::Points;
use polars_core::frame::DataFrame;

/// More panels than this are not drawn.
const MAX_PANELS: usize = 64;

impl Tables for Results<'_> {
    fn columns(&self, table: Table) -> Vec<String> {
        self.catalogue.column_names(table)
    }

    fn parameters(&self) -> Vec<String> {
        let experiment = self.reader.experiment;
        let all = experiment.grid.parameters.iter().chain(&experiment.settings);
        all.map(|column| column.name.clone()).collect()
    }

    fn settings(&self) -> Vec<String> {
        self.reader.experiment.settings.iter().map(|column| column.name.clone()).collect()
    }

    fn load(&self, table: Table, columns: &[String]) -> Result<DataFrame, String> {
        Results::load(self, table, columns).map(|table| table.frame).map_err(|error| error.message)
    }

    fn embeddings(
        &self,
        coordinates: Coordinates,
        spec: &FigureSpec,
    ) -> Result<Vec<Embedding>, String> {
        first_draws(self.reader.experiment, coordinates, spec).map_err(|error| error.to_string())
    }
}

/// The grid points that have such coordinates, each with its swept keys and their values.
fn drawable<'a>(
    experiment: &'a Experiment,
    coordinates: Coordinates,
) -> Vec<(&'a Point, Vec<(String, String)>)> {
    let grid = &experiment.grid;
    let points = grid.points.iter().filter(|point| match coordinates {
        Coordinates::Spectral => point.generator.k == 2,
        Coordinates::Data => point.generator.dimension > 0,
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
pub fn obstacle(experiment: &Experiment, spec: &FigureSpec) -> Option<String> {
    let coordinates = match spec.kind {
        Kind::Embedding => Coordinates::Spectral,
        Kind::Points => Coordinates::Data,
        _ => return None,
    };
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

fn first_draws(
    experiment: &Experiment,
    coordinates: Coordinates,
    spec: &FigureSpec,
) -> Result<Vec<Embedding>, Failure> {
    let (mut all, points) = (Vec::new(), drawable(experiment, coordinates).into_iter());
    for (point, parameters) in points.filter(|(_, parameters)| spec.admits(parameters)) {
        let draw = Draw::new(experiment, point, 0)?;
        if let (Coordinates::Data, Some((points, _))) = (coordinates, &draw.sample.points) {
            let problem = draw.problem(point.asked_k)?;
            // Drawing never runs a command.
            for variant in experiment.methods.iter().filter(|it| !it.method.is_command()) {
                let found = draw.cluster(&problem, &*variant.method)?;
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
            let problem = draw.problem(point.generator.k)?;
            let checked = draw.check(&problem)?;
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
