//! Stored results as the source of figures, and the first draw of each grid point in the plane.

use super::spec::{FigureSpec, Kind};
use crate::numbers::filter::Filter;
use crate::numbers::source::{Coordinates, Embedding, Tables};
use crate::tables::{Results, Rows, Table, TableName, method_column};
use experiment::{Draw, Experiment, Failure, Point};
use graph::Points;
use std::collections::{BTreeMap, HashMap};
use theory::{Claim, Column};

/// More grid points than this are not drawn.
const MOST_POINTS: usize = 64;

impl Tables for Results<'_> {
    fn columns(&self, table: TableName) -> Vec<Column> {
        self.catalogue.columns(table)
    }

    fn load(&self, table: TableName, names: &[String]) -> Result<Table, String> {
        Results::load(self, table, names).map_err(|error| error.message)
    }

    fn own_claims(&self) -> &[Claim] {
        let derivation = self.catalogue.derivation;
        &derivation.claims[derivation.statement_count..]
    }

    fn methods(&self) -> Vec<String> {
        let variants = &self.catalogue.experiment.methods;
        let mut names: Vec<String> = variants.iter().map(|it| it.method.name().into()).collect();
        names.dedup();
        names
    }

    fn shared_graphs(&self) -> HashMap<String, usize> {
        self.catalogue.experiment.grid.shared_graphs()
    }

    fn embeddings(
        &self,
        coordinates: Coordinates,
        filter: &Filter,
    ) -> Result<(Table, Vec<Embedding>), String> {
        first_draws(self.reader.experiment, coordinates, filter).map_err(|error| error.to_string())
    }
}

/// The places of the swept keys among the parameters.
fn swept(experiment: &Experiment) -> Vec<usize> {
    experiment.grid.swept.iter().filter_map(|name| experiment.grid.parameter(name)).collect()
}

/// The grid points that have such coordinates, and that `filter` has nothing against.
fn drawable<'a>(
    experiment: &'a Experiment,
    coordinates: Coordinates,
    filter: &Filter,
) -> Vec<&'a Point> {
    let (grid, swept) = (&experiment.grid, swept(experiment));
    let suits = |point: &&Point| {
        let has_them = match coordinates {
            Coordinates::Spectral => point.generator.k == 2,
            Coordinates::Data => point.generator.dimension > 0,
        };
        has_them
            && swept.iter().all(|&at| filter.admits(&grid.parameters[at].name, &point.cells[at]))
    };
    grid.points.iter().filter(suits).collect()
}

/// Why this figure cannot be drawn for the experiment, if so.
pub fn obstacle(experiment: &Experiment, spec: &FigureSpec) -> Option<String> {
    let (coordinates, lack) = match spec.kind {
        Kind::Embedding => {
            (Coordinates::Spectral, "an embedding is drawn for k = 2, and no graph has that")
        }
        Kind::Points => (Coordinates::Data, "no model here has points to draw"),
        _ => return None,
    };
    match drawable(experiment, coordinates, &spec.filter()).len() {
        0 if drawable(experiment, coordinates, &Filter::default()).is_empty() => Some(lack.into()),
        0 => Some("no grid point has the values that `where` asks for".into()),
        count => (count > MOST_POINTS).then(|| {
            format!("this kind draws a panel for each grid point, and at most {MOST_POINTS}: narrow it with `where`")
        }),
    }
}

fn first_draws(
    experiment: &Experiment,
    coordinates: Coordinates,
    filter: &Filter,
) -> Result<(Table, Vec<Embedding>), Failure> {
    let (swept, mut all) = (swept(experiment), Vec::<Embedding>::new());
    let columns = swept.iter().map(|&at| experiment.grid.parameters[at].clone());
    let mut keys =
        Rows::new(columns.chain((coordinates == Coordinates::Data).then(method_column)).collect());
    for point in drawable(experiment, coordinates, filter) {
        let (draw, key) =
            (Draw::new(experiment, point, 0)?, swept.iter().map(|&at| &point.cells[at]));
        if let (Coordinates::Data, Some((points, _))) = (coordinates, &draw.sample.points) {
            let (problem, first) = (draw.problem(point.asked_k)?, all.len());
            let coordinate =
                |v: usize, axis: usize| points.row(v).get(axis).copied().unwrap_or(0.0);
            // Drawing never runs a command.
            for variant in experiment.methods.iter().filter(|it| !it.method.is_command()) {
                let found = draw.cluster(&problem, &*variant.method)?.partition;
                let model = all.get(first).map_or(found.labels(), |it| &it.clusters[..]);
                keys.push(key.clone().cloned().chain([variant.label.as_str().into()]));
                let clusters = renamed(found.labels(), model);
                let points = Points::from_fn(points.count(), 2, coordinate);
                all.push(Embedding {
                    points,
                    clusters,
                    ellipse: None,
                    active: Vec::new(),
                    i_star: Vec::new(),
                });
            }
        } else {
            let problem = draw.problem(point.generator.k)?;
            let checked = draw.check(&problem)?;
            let shape = checked.ellipsoid.ellipsoid.shape.values();
            keys.push(key);
            all.push(Embedding {
                points: checked.pairs.vectors.clone(),
                clusters: checked.analysis.partition.labels().into(),
                ellipse: Some([shape[0], shape[1], shape[3]]),
                active: checked.ellipsoid.active_set.clone(),
                i_star: checked.analysis.hubs.i_star,
            });
        }
    }
    Ok((keys.take(), all))
}

/// The same clusters under the numbers of those in `model` that they overlap most, so that a
/// cluster keeps its colour from one method's panel to the next.
fn renamed(labels: &[u32], model: &[u32]) -> Vec<u32> {
    let mut overlaps = BTreeMap::new();
    labels
        .iter()
        .zip(model)
        .for_each(|(&own, &other)| *overlaps.entry((own, other)).or_insert(0) += 1);
    let mut overlaps = Vec::from_iter(overlaps);
    overlaps.sort_by_key(|entry| std::cmp::Reverse(entry.1));
    let mut names: BTreeMap<u32, u32> = BTreeMap::new();
    let pairs = overlaps.iter().map(|entry| entry.0);
    // A cluster whose every match is taken gets the first free number.
    let spare =
        pairs.clone().flat_map(|(own, _)| (0..=overlaps.len() as u32).map(move |it| (own, it)));
    for (own, name) in pairs.chain(spare) {
        if !names.contains_key(&own) && names.values().all(|&taken| taken != name) {
            names.insert(own, name);
        }
    }
    labels.iter().map(|label| names[label]).collect()
}
