//! An experiment file, checked in full before any work.

mod assignment;
mod conjecture;
mod expression;
pub mod figures;
mod grid;
mod keys;
mod methods;
mod models;
mod node;
mod operators;
mod source;
mod values;

pub use conjecture::Conjecture;
pub use grid::{Grid, Place, Point};
pub use methods::{Methods, Variant, apply_setting, parse_method};
pub use source::Source;

use crate::error::Result;
use crate::figure::{FigureSpec, Table};
use crate::tables::Layout;
use crate::trial::{FileFacts, Schema};
use node::Node;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

pub const MAX_K: usize = 10_000;
const MAX_POINTS: usize = 100_000;
const MAX_TRIALS: usize = 20_000_000;

const TOP_KEYS: [&str; 13] = [
    "title",
    "seed",
    "trials",
    "methods",
    "theory",
    "partition",
    "timed",
    "ladder",
    "graph",
    "vars",
    "method",
    "conjecture",
    "figure",
];

/// The data files that an experiment names.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Files {
    /// What their paths are relative to.
    pub folder: PathBuf,
    /// What is known of each, so that stored results open without it.
    pub facts: BTreeMap<String, FileFacts>,
}

pub struct Experiment {
    pub title: String,
    pub seed: u64,
    /// Whether the statements are checked.
    pub theory: bool,
    /// Whether they are judged on the best partition that can be found, not on the planted one.
    pub judge_best: bool,
    /// Whether trials run one at a time, so that their times can be compared.
    pub timed: bool,
    /// The parameter along which the conditions' thresholds are found.
    pub ladder: Option<usize>,
    pub grid: Grid,
    pub methods: Methods,
    pub conjectures: Vec<Conjecture>,
    pub figures: Vec<FigureSpec>,
    pub files: Files,
    /// The file's content with `--set` applied.
    pub resolved: toml::Table,
}

impl Experiment {
    pub fn read(path: &Path, overrides: &[String]) -> Result<Self> {
        let mut source = Source::read(path)?;
        overrides.iter().try_for_each(|argument| source.set(argument))?;
        let folder = path.parent().unwrap_or(path).to_owned();
        let mut experiment = Self::new(&source, Files { folder, facts: BTreeMap::new() })?;
        if experiment.title.is_empty() {
            experiment.title = path.file_stem().unwrap_or_default().to_string_lossy().into();
        }
        Ok(experiment)
    }

    pub fn new(source: &Source, mut files: Files) -> Result<Self> {
        let top = source.top();
        source.check_top_keys()?;
        let trials = top.or("trials", 1, |node| node.whole(1, MAX_TRIALS as u64))?;
        let mut experiment = Self {
            title: top.or("title", "", Node::text)?.into(),
            seed: top.or("seed", 0, |node| node.whole(0, i64::MAX as u64))?,
            theory: top.or("theory", true, Node::flag)?,
            judge_best: top
                .or("partition", "planted", |node| node.choice(&["planted", "optimal"]))?
                == "optimal",
            timed: top.or("timed", false, Node::flag)?,
            ladder: None,
            methods: Methods::read(&top)?,
            grid: Grid::read(&top, trials as usize, &mut files)?,
            conjectures: Vec::new(),
            figures: Vec::new(),
            files,
            resolved: source.root.as_table().cloned().unwrap_or_default(),
        };
        experiment.check_methods(&top)?;
        experiment.ladder =
            top.get("ladder").map(|node| experiment.read_ladder(&node)).transpose()?;
        for node in top.items_of("conjecture") {
            let columns = Layout::new(&experiment, &Schema::current(), Table::Trials).columns;
            experiment.conjectures.push(Conjecture::read(&node, &columns)?);
        }
        experiment.check_columns(&top)?;
        let declared = figures::read(&top, Some(&|table| experiment.column_names(table)))?;
        for (spec, node) in declared.iter().zip(top.items_of("figure")) {
            figures::obstacle(&experiment, spec)
                .map_or(Ok(()), |cause| Err(node.at("kind").error(cause)))?;
        }
        experiment.figures = figures::complete(&experiment, declared);
        Ok(experiment)
    }

    pub fn column_names(&self, table: Table) -> Vec<String> {
        crate::tables::column_names(self, &Schema::current(), table)
    }

    /// A variable may have the name of a method's setting, or of a statistic in the summary.
    fn check_columns(&self, top: &Node) -> Result<()> {
        for table in Table::ALL {
            let mut seen = HashSet::new();
            if let Some(name) = self.column_names(table).iter().find(|name| !seen.insert(*name)) {
                let cause = format!(
                    "`{name}` is also a column of {}.csv: choose another name",
                    table.name()
                );
                return Err(top.at("vars").at(name).error(cause));
            }
        }
        Ok(())
    }

    fn check_methods(&self, top: &Node) -> Result<()> {
        let (list, variants) = (top.at("methods"), &self.methods.variants);
        for (point, variant) in
            self.grid.points.iter().flat_map(|point| variants.iter().map(move |v| (point, v)))
        {
            variant.method.accepts(point.model.k()).map_err(|error| list.error(error))?;
            if variant.method.needs_points() && !point.model.has_points() {
                return Err(list.error(format!(
                    "`{}` needs points, but a model here is a graph",
                    variant.method.name()
                )));
            }
        }
        Ok(())
    }

    fn read_ladder(&self, node: &Node) -> Result<usize> {
        let name = node.text()?;
        let is_numeric = |&column: &usize| {
            self.grid.points.iter().any(|point| point.cells[column].number().is_some())
        };
        match self.grid.parameter(name).filter(is_numeric) {
            _ if !self.theory => Err(node.error("`ladder` needs `theory = true`")),
            Some(column) if self.grid.swept.iter().any(|swept| swept == name) => Ok(column),
            _ => Err(node.error(crate::text::unknown(
                "swept number",
                name,
                self.grid.swept.iter().map(String::as_str),
            ))),
        }
    }
}
