//! The top of an experiment file.

use super::definitions::{self, locate};
use super::grid::{GridReader, MAX_TRIALS};
use super::node::Node;
use super::source::Source;
use super::{figures, methods, searches};
use crate::text::{note, spinning};
use experiment::search::Search;
use experiment::store::{FORMAT, Store};
use experiment::{Derivation, Experiment, Files, Reader, Registry, Result, Schema, Stored};
use report::exhibits::Exhibits;
use report::tables::Catalogue;
use std::path::Path;
use theory::names::unknown;

/// An experiment with the columns of its trials, and its figures and tables.
pub struct Study {
    pub experiment: Experiment,
    pub schema: Schema,
    pub derivation: Derivation,
    pub figures: Exhibits,
    pub searches: Vec<Search>,
    /// The file's content with `--set` applied.
    pub config: toml::Table,
}

impl Study {
    pub fn read(path: &Path, overrides: &[String], registry: &Registry) -> Result<Self> {
        let mut source = Source::read(path)?;
        overrides.iter().try_for_each(|argument| source.set(argument, registry))?;
        let files = Files { folder: path.parent().unwrap_or(path).into(), ..Files::default() };
        let mut experiment =
            spinning("reading", || read_experiment(&source, files, registry, FORMAT))?;
        experiment.files.notes.iter().for_each(note);
        if experiment.title.is_empty() {
            experiment.title = path.file_stem().unwrap_or_default().to_string_lossy().into();
        }
        Self::new(&source, experiment, Schema::current())
    }

    /// Checks all that names a column.
    pub fn new(source: &Source, experiment: Experiment, schema: Schema) -> Result<Self> {
        let top = Node::top(source)?;
        let derivation = schema.derivation(&experiment).map_err(|fault| locate(&top, &fault))?;
        let catalogue =
            Catalogue { experiment: &experiment, schema: &schema, derivation: &derivation };
        if let Some((name, table)) = catalogue.clash() {
            let place = ["vars", "quantities"].iter().find_map(|key| top.get(key)?.get(&name));
            let cause =
                format!("`{name}` is also a column of {}.csv: choose another name", table.name());
            return Err(place.unwrap_or(top).error(cause));
        }
        let figures = figures::complete(&top, &catalogue)?;
        let searches = searches::read(&top, &experiment, &derivation)?;
        let config = source.root.as_table().cloned().unwrap_or_default();
        Ok(Self { experiment, schema, derivation, figures, searches, config })
    }

    pub fn catalogue(&self) -> Catalogue<'_> {
        Catalogue {
            experiment: &self.experiment,
            schema: &self.schema,
            derivation: &self.derivation,
        }
    }

    pub fn reader<'a>(&'a self, store: &'a Store, stored: &'a Stored) -> Reader<'a> {
        let Self { experiment, schema, derivation, .. } = self;
        Reader { experiment, schema, derivation, store, stored }
    }
}

/// `format` is that of the store that the file is read for.
pub fn read_experiment(
    source: &Source,
    mut files: Files,
    registry: &Registry,
    format: u32,
) -> Result<Experiment> {
    let top = Node::top(source)?;
    let trials = top.or("trials", 1, |node| node.whole(1, MAX_TRIALS as u64))?;
    let (settings, methods) = methods::read(&top, registry, &files.folder)?;
    let judged = top.or("partition", "planted", |node| node.choice(&["planted", "optimal"]))?;
    let mut experiment = Experiment {
        title: top.or("title", "", Node::text)?.into(),
        seed: top.or("seed", 0, |node| node.whole(0, i64::MAX as u64))?,
        theory: top.or("theory", true, Node::flag)?,
        judge_best: judged == "optimal",
        effort: top.get("effort").map(|node| read_effort(&node)).transpose()?,
        timed: top.or("timed", false, Node::flag)?,
        ladder: None,
        grid: GridReader { registry, files: &mut files, has_families: format > 1 }
            .read(&top, trials)?,
        settings,
        methods,
        definitions: definitions::read(&top, registry)?,
        files,
    };
    for point in &experiment.grid.points {
        for variant in &experiment.methods {
            let accepted = variant.method.accepts(point.asked_k, point.generator.dimension > 0);
            accepted.map_err(|cause| top.at("methods").error(cause))?;
        }
    }
    experiment.ladder =
        top.get("ladder").map(|node| read_ladder(&experiment, &node)).transpose()?;
    Ok(experiment)
}

fn read_effort(node: &Node) -> Result<f64> {
    Some(node.number()?).filter(|effort| *effort >= 0.0).ok_or_else(|| node.expected("at least 0"))
}

fn read_ladder(Experiment { grid, theory, .. }: &Experiment, node: &Node) -> Result<usize> {
    let name = node.text()?;
    let is_numeric =
        |&column: &usize| grid.points.iter().any(|it| it.cells[column].number().is_some());
    match grid.parameter(name).filter(is_numeric) {
        _ if !theory => Err(node.error("`ladder` needs `theory = true`")),
        Some(column) if grid.swept.iter().any(|swept| swept == name) => Ok(column),
        _ => Err(node.error(unknown("swept number", name, grid.swept.iter().map(String::as_str)))),
    }
}
