//! The points of an experiment's grid, from its `[vars]` and `[[graph]]` blocks.

use super::assignment::{Assignment, Axis};
use super::keys::{self, CONFLICTS, KEYS, MODELS};
use super::node::Node;
use super::values::{Term, combinations, sweep};
use super::{Files, MAX_POINTS, MAX_TRIALS, models, operators};
use crate::cell::{Cell, Column, Kind};
use crate::error::Result;
use crate::text::unknown;
use crate::trial::Model;
use std::collections::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

const MAX_VARIABLES: usize = 64;

/// A point's block, and which value it takes of each of that block's swept keys.
pub type Place = (usize, Vec<(usize, usize)>);

pub struct Point {
    /// A hash of the parameters, so that it stays the same when the grid grows.
    pub id: String,
    /// By parameter column.
    pub cells: Vec<Cell>,
    pub model: Model,
    pub trials: usize,
    pub place: Place,
}

pub struct Grid {
    pub parameters: Vec<Column>,
    /// The parameters that the experiment varies, not counting those that follow from others.
    pub swept: Vec<String>,
    pub points: Vec<Point>,
}

impl Grid {
    pub fn read(top: &Node, trials: usize, files: &mut Files) -> Result<Self> {
        let variables = top.or("vars", Vec::new(), read_variables)?;
        let blocks = top.items_of("graph");
        if blocks.is_empty() {
            return Err(top.error("an experiment needs a [graph]"));
        }
        let all_axes =
            blocks.iter().map(|block| read_block(block, &variables)).collect::<Result<Vec<_>>>()?;
        let is_used = |name: &str| all_axes.iter().flatten().any(|axis| axis.name == name);
        if let Some(unused) = variables.iter().find(|variable| !is_used(variable.name)) {
            return Err(unused
                .node
                .error(format!("`{}` varies, but no graph depends on it", unused.name)));
        }
        let keys =
            KEYS.iter().filter(|key| is_used(key.name) || ["model", "k"].contains(&key.name));
        let keys = keys
            .map(|key| Column::new(key.name, if key.depth > 0 { Kind::Text } else { key.kind }));
        let parameters = keys
            .chain(variables.iter().map(|variable| Column::new(variable.name, Kind::Number)))
            .collect();
        let mut grid = Self { parameters, swept: Vec::new(), points: Vec::new() };
        for (index, (block, axes)) in blocks.iter().zip(&all_axes).enumerate() {
            let trials =
                block.or("trials", trials as u64, |node| node.whole(1, MAX_TRIALS as u64))?;
            grid.add_block(index, block, axes, trials as usize, files)?;
        }
        grid.join_equal_points();
        grid.swept = grid.find_swept(&all_axes);
        if grid.trial_count() > MAX_TRIALS {
            return Err(top.at("trials").error(format!(
                "{} trials are more than the limit of {MAX_TRIALS}",
                grid.trial_count()
            )));
        }
        Ok(grid)
    }

    pub fn trial_count(&self) -> usize {
        self.points.iter().map(|point| point.trials).sum()
    }

    /// The trials whose graphs are those of another point, which has another label or spelling.
    pub fn repeated_trials(&self) -> usize {
        let mut distinct = HashMap::new();
        for point in &self.points {
            let count = distinct.entry(point.model.canonical()).or_insert(0);
            *count = point.trials.max(*count);
        }
        self.trial_count() - distinct.values().sum::<usize>()
    }

    /// Points that a table could not tell apart become the first of them, with the most trials.
    fn join_equal_points(&mut self) {
        let mut places = HashMap::new();
        for point in std::mem::take(&mut self.points) {
            let place = *places.entry(format!("{:?}", point.cells)).or_insert(self.points.len());
            match self.points.get_mut(place) {
                Some(first) => first.trials = first.trials.max(point.trials),
                None => self.points.push(point),
            }
        }
    }

    pub fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|column| column.name == name)
    }

    /// Each trial as its point and repeat, in the order of the tables.
    pub fn trials(&self) -> impl Iterator<Item = (&Point, usize)> {
        self.points.iter().flat_map(|point| (0..point.trials).map(move |repeat| (point, repeat)))
    }

    fn add_block(
        &mut self,
        index: usize,
        block: &Node,
        axes: &[Axis],
        trials: usize,
        files: &mut Files,
    ) -> Result<()> {
        let lengths = axes.iter().map(|axis| axis.terms.len()).collect();
        let all_picks = combinations(lengths, MAX_POINTS - self.points.len());
        for picks in all_picks
            .ok_or_else(|| block.error(format!("the grid has more than {MAX_POINTS} points")))?
        {
            let values = Assignment::new(block, axes, &picks)?;
            let name = model_name(&values)?;
            let model = models::build(&values, name, files)?;
            let cell = |column: &Column| match (column.name.as_str(), values.cell(&column.name)) {
                ("model", _) => name.into(),
                ("k", _) => model.k().into(),
                (key, Cell::Null) => model.default_of(key).into(),
                (_, given) => given,
            };
            let cells: Vec<Cell> = self.parameters.iter().map(cell).collect();
            let given = axes.iter().filter(|axis| axis.name != "model");
            let mut words: Vec<_> =
                given.map(|axis| format!("{}={}", axis.name, values.cell(axis.name))).collect();
            words.sort();
            let id = format!("{:014x}", xxh3_64(format!("{name} {words:?}").as_bytes()) >> 8);
            let swept = axes.iter().zip(picks).filter(|(axis, _)| axis.terms.len() > 1);
            let place = (
                index,
                swept.filter_map(|(axis, pick)| Some((self.parameter(axis.name)?, pick))).collect(),
            );
            self.points.push(Point { id, cells, model, trials, place });
        }
        Ok(())
    }

    /// Keys with several values in one block, and before them what tells the blocks apart.
    fn find_swept(&self, all_axes: &[Vec<Axis>]) -> Vec<String> {
        let varies = |name: &&str| {
            let column = self.parameter(name).unwrap_or(0);
            self.points.iter().any(|point| point.cells[column] != self.points[0].cells[column])
        };
        let listed =
            all_axes.iter().flatten().filter(|axis| axis.terms.len() > 1).map(|axis| axis.name);
        let constants = all_axes
            .iter()
            .flatten()
            .filter(|axis| axis.terms.len() == 1 && axis.terms[0].names().is_empty());
        let mut candidates = ["label", "model"]
            .into_iter()
            .filter(|name| self.parameter(name).is_some())
            .chain(constants.map(|axis| axis.name));
        let mut seen = HashSet::new();
        let between_blocks = candidates.find(varies);
        between_blocks
            .into_iter()
            .chain(listed)
            .filter(|name| seen.insert(*name))
            .map(String::from)
            .collect()
    }
}

/// The model, after checking that it takes every key that is given.
fn model_name(values: &Assignment) -> Result<&'static str> {
    let given = values.text("model").unwrap_or(if values.has("file") { "file" } else { "sbm" });
    let name = MODELS.into_iter().find(|name| name.eq_ignore_ascii_case(given));
    let name = name.ok_or_else(|| values.error("model", unknown("model", given, MODELS)))?;
    match KEYS.iter().find(|key| values.has(key.name) && !key.models.contains(&name)) {
        Some(key) => Err(values.error(
            key.name,
            format!("`{}` is a key of {}, not of {name}", key.name, key.models.join(", ")),
        )),
        None => Ok(name),
    }
}

fn read_variables<'a>(vars: &Node<'a>) -> Result<Vec<Axis<'a>>> {
    let entries = vars.entries()?;
    if entries.len() > MAX_VARIABLES {
        return Err(vars.error(format!("there are more than {MAX_VARIABLES} variables")));
    }
    let read = |(name, node): (&'a str, Node<'a>)| {
        if keys::find(name).is_some()
            || operators::RESERVED.contains(&name)
            || crate::tables::is_reserved(name)
        {
            return Err(node.error(format!(
                "`{name}` is the name of a key, a function or a column: choose another"
            )));
        }
        Ok(Axis { name, kind: Kind::Number, terms: sweep(&node, Kind::Number, 0)?, node })
    };
    entries.into_iter().map(read).collect()
}

/// The block's own keys, after the variables that apply to it. A variable that varies applies only
/// where it is needed, since it would otherwise repeat the same graphs.
fn read_block<'a>(block: &Node<'a>, variables: &[Axis<'a>]) -> Result<Vec<Axis<'a>>> {
    block.allow_only(&KEYS.iter().map(|key| key.name).chain(["trials"]).collect::<Vec<_>>())?;
    for (key, others) in CONFLICTS {
        if let Some((node, other)) =
            block.get(key).zip(others.iter().find(|other| block.get(other).is_some()))
        {
            return Err(node.error(format!("`{key}` conflicts with `{other}`: give one of them")));
        }
    }
    let mut own = Vec::new();
    for (name, node) in block.entries()? {
        if let Some(key) = keys::find(name) {
            own.push(Axis {
                name,
                kind: key.kind,
                terms: sweep(&node, key.kind, key.depth)?,
                node,
            });
        }
    }
    let uses =
        |axis: &Axis, name: &str| axis.terms.iter().flat_map(Term::names).any(|used| used == name);
    let mut needed: Vec<&Axis> = own.iter().collect();
    let is_in =
        |axes: &[&Axis], variable: &Axis| axes.iter().any(|axis| axis.name == variable.name);
    while let Some(more) = variables
        .iter()
        .find(|v| !is_in(&needed, v) && needed.iter().any(|axis| uses(axis, v.name)))
    {
        needed.push(more);
    }
    let mut left_out: Vec<&Axis> =
        variables.iter().filter(|v| v.terms.len() > 1 && !is_in(&needed, v)).collect();
    while let Some(more) = variables
        .iter()
        .find(|v| !is_in(&left_out, v) && left_out.iter().any(|out| uses(v, out.name)))
    {
        left_out.push(more);
    }
    Ok(variables
        .iter()
        .filter(|variable| !is_in(&left_out, variable))
        .chain(&own)
        .cloned()
        .collect())
}
