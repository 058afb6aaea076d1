//! The points of an experiment's grid, from its `[vars]` and `[[graph]]` blocks.

use super::assignment::{Axis, assign};
use super::block::{free_variables, read_keys, read_variables, with_variables};
use super::family;
use super::node::Node;
use super::values::{MAX_POINTS, combinations};
use experiment::{Files, Given, Grid, Key, Model, Point, Registry, Result, Values};
use std::collections::{HashMap, HashSet};
use theory::names::unknown;
use theory::{Cell, Column, Kind};
use xxhash_rust::xxh3::xxh3_64;

pub const MAX_TRIALS: usize = 20_000_000;

pub struct GridReader<'a> {
    pub registry: &'a Registry,
    pub files: &'a mut Files,
    /// False for results of format 1, in which lists of `file` and `truth` were crossed.
    pub has_families: bool,
}

impl<'a> GridReader<'a> {
    pub fn read(mut self, top: &Node, trials: u64) -> Result<Grid> {
        let (variables, blocks) =
            (top.or("vars", Vec::new(), read_variables)?, top.items_of("graph"));
        if blocks.is_empty() {
            return Err(top.error("an experiment needs a [graph]"));
        }
        let mut all_axes = Vec::new();
        for block in &blocks {
            let mut own = read_keys(block, self.registry)?;
            if self.has_families {
                family::expand(block, &mut own, self.registry, self.files)?;
            }
            all_axes.push(with_variables(own, &variables));
        }
        let is_used = |name: &str| all_axes.iter().flatten().any(|axis| axis.name == name);
        if let Some(unused) = variables.iter().find(|variable| !is_used(&variable.name)) {
            return Err(unused
                .node
                .error(format!("`{}` varies, but no graph depends on it", unused.name)));
        }
        let parameters = self.parameters(&variables, &all_axes)?;
        let mut grid =
            Grid { parameters, constants: Vec::new(), swept: Vec::new(), points: Vec::new() };
        for (index, (block, axes)) in blocks.iter().zip(&all_axes).enumerate() {
            let trials = block.or("trials", trials, |node| node.whole(1, MAX_TRIALS as u64))?;
            self.add_block(&mut grid, (index, block), axes, trials as usize)?;
        }
        join_equal_points(&mut grid.points);
        grid.swept = find_swept(&grid, &all_axes);
        let free = free_variables(&all_axes, &variables);
        grid.constants = free.into_iter().filter(|name| !varies(&grid, name)).collect();
        match grid.trial_count() {
            ..=MAX_TRIALS => Ok(grid),
            count => Err(top
                .at("trials")
                .error(format!("{count} trials are more than the limit of {MAX_TRIALS}"))),
        }
    }

    /// The keys that some block has, in the registry's order, and then the user's own names.
    fn parameters(&self, variables: &[Axis], all_axes: &[Vec<Axis>]) -> Result<Vec<Column>> {
        let axes = || all_axes.iter().flatten();
        let is_shown = |key: &&Key| {
            ["model", "k"].contains(&key.name())
                || axes().any(|it| it.is_key && it.name == key.name())
        };
        let shown = |key: &Key| Column {
            kind: if key.depth > 0 { Kind::Text } else { key.column.kind },
            ..key.column.clone()
        };
        let mut columns: Vec<Column> =
            self.registry.keys.iter().filter(is_shown).map(shown).collect();
        let key_count = columns.len();
        for axis in variables.iter().chain(axes().filter(|axis| !axis.is_key)) {
            match columns.iter().position(|column| column.name == axis.name) {
                Some(at) if at < key_count => return Err(is_a_key(axis)),
                Some(at) if columns[at].kind != axis.kind => {
                    return Err(axis.node.error(format!(
                        "`{}` has numbers in one place and text in another",
                        axis.name
                    )));
                }
                Some(_) => {}
                None => columns.push(Key::new(Column::new(&axis.name, axis.kind)).column),
            }
        }
        Ok(columns)
    }

    fn add_block(
        &mut self,
        grid: &mut Grid,
        (index, block): (usize, &Node),
        axes: &[Axis],
        trials: usize,
    ) -> Result<()> {
        let lengths =
            axes.iter().map(|axis| if axis.follows_file { 1 } else { axis.terms.len() }).collect();
        let too_many = || block.error(format!("the grid has more than {MAX_POINTS} points"));
        let (file, mut seen) = (axes.iter().position(|axis| axis.name == "file"), HashMap::new());
        for mut picks in
            combinations(lengths, MAX_POINTS - grid.points.len()).ok_or_else(too_many)?
        {
            let of_file = file.map_or(0, |at| picks[at]);
            picks
                .iter_mut()
                .zip(axes)
                .filter(|it| it.1.follows_file)
                .for_each(|it| *it.0 = of_file);
            let mut given: Vec<(&Axis, Given)> = axes.iter().zip(assign(axes, &picks)?).collect();
            given.retain(|(_, value)| *value != Given::One(Cell::Null));
            let value_of = |name: &str| given.iter().find(|it| it.0.name == name).map(|it| &it.1);
            let keys = self
                .registry
                .keys
                .iter()
                .filter(|key| given.iter().any(|it| it.0.is_key && it.0.name == key.name()));
            let keys = Values(
                keys.filter_map(|key| Some((key.name().into(), value_of(key.name())?.clone())))
                    .collect(),
            );
            let model = self.model(block, axes, &keys)?;
            let generator = model.generator(&keys, self.files).map_err(|error| {
                axes.iter()
                    .find(|axis| axis.name == error.key)
                    .map_or(block, |axis| &axis.node)
                    .error(error)
            })?;

            let default =
                |name: &str| generator.defaults.iter().find(|it| it.0 == name).map(|it| it.1);
            let cell = |column: &Column| match column.name.as_str() {
                "model" => model.name.into(),
                "k" => generator.k.into(),
                name => value_of(name).map_or_else(|| default(name).into(), Given::cell),
            };
            let cells: Vec<Cell> = grid.parameters.iter().map(cell).collect();
            // Files with one value of a parameter have one place along it.
            let mut place = |(axis, &pick): (&Axis, &usize)| {
                let at = grid.parameter(&axis.name).filter(|_| axis.is_swept)?;
                let first = || *seen.entry((at, cells[at].to_string())).or_insert(pick);
                Some((at, axis.follows_file.then(first).unwrap_or(pick)))
            };
            let place = axes.iter().zip(&picks).filter_map(&mut place).collect();
            let asked_k = keys.count("ask_k").unwrap_or(generator.k);
            let id = point_id(model.name, &given);
            grid.points.push(Point {
                id,
                cells,
                generator,
                asked_k,
                trials,
                place: (index, place),
            });
        }
        Ok(())
    }

    /// The model, after checking that it takes every key that is given.
    fn model(&self, block: &Node, axes: &[Axis], keys: &Values) -> Result<&'a Model> {
        let (models, has_file) =
            (&self.registry.models, axes.iter().any(|it| it.is_key && it.name == "file"));
        let name = keys.text("model").unwrap_or(if has_file { "file" } else { "sbm" });
        let unknown =
            || block.at("model").error(unknown("model", name, models.iter().map(|it| it.name)));
        let model = models
            .iter()
            .find(|model| model.name.eq_ignore_ascii_case(name))
            .ok_or_else(unknown)?;
        for axis in axes {
            match (axis.is_key, Registry::takes(model, &axis.name)) {
                (true, false) => {
                    let takers: Vec<_> = models
                        .iter()
                        .filter(|it| Registry::takes(it, &axis.name))
                        .map(|it| it.name)
                        .collect();
                    let cause = format!(
                        "`{}` is a key of {}, not of {}",
                        axis.name,
                        takers.join(", "),
                        model.name
                    );
                    return Err(axis.node.error(cause));
                }
                (false, true) if self.has_families => return Err(is_a_key(axis)),
                _ => {}
            }
        }
        Ok(model)
    }
}

fn is_a_key(variable: &Axis) -> experiment::Error {
    variable.node.error(format!("`{}` is the name of a key: choose another", variable.name))
}

/// A hash of the model and of `["name=value", …]` in sorted order. Published ids rest on this text.
fn point_id(model: &str, given: &[(&Axis, Given)]) -> String {
    let given = given.iter().filter(|(axis, _)| axis.name != "model");
    let mut words: Vec<_> =
        given.map(|(axis, value)| format!("{}={}", axis.name, value.cell())).collect();
    words.sort();
    let escaped = |c: char| if c == '\'' { c.into() } else { c.escape_debug().to_string() };
    let quoted = |word: &String| format!("\"{}\"", word.chars().map(escaped).collect::<String>());
    let text = format!("{model} [{}]", words.iter().map(quoted).collect::<Vec<_>>().join(", "));
    format!("{:014x}", xxh3_64(text.as_bytes()) >> 8)
}

/// Points that a table could not tell apart become the first of them, with the most trials.
fn join_equal_points(points: &mut Vec<Point>) {
    let mut places = HashMap::new();
    for point in std::mem::take(points) {
        let cells: Vec<String> = point.cells.iter().map(Cell::to_string).collect();
        let place = *places.entry(cells).or_insert(points.len());
        match points.get_mut(place) {
            Some(first) => first.trials = first.trials.max(point.trials),
            None => points.push(point),
        }
    }
}

fn varies(grid: &Grid, name: &str) -> bool {
    let differs = |at: usize| grid.points.iter().any(|it| it.cells[at] != grid.points[0].cells[at]);
    grid.parameter(name).is_some_and(differs)
}

/// Keys with several values in one block, and before them what tells the blocks apart.
fn find_swept(grid: &Grid, all_axes: &[Vec<Axis>]) -> Vec<String> {
    let axes = || all_axes.iter().flatten();
    let is_paired = |name: &str| axes().any(|axis| axis.name == name && axis.follows_file);
    let constants = axes().filter(|axis| axis.terms.len() == 1 && axis.terms[0].names().is_empty());
    let candidates = ["label", "model"].into_iter().chain(constants.map(|axis| axis.name.as_str()));
    let between_blocks = candidates.filter(|name| !is_paired(name)).find(|name| varies(grid, name));
    let (listed, mut seen) =
        (axes().filter(|it| it.is_swept).map(|it| it.name.as_str()), HashSet::new());
    between_blocks
        .into_iter()
        .chain(listed)
        .filter(|name| seen.insert(*name))
        .map(String::from)
        .collect()
}
