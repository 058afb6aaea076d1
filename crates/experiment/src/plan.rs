//! An experiment, checked and with its grid written out.

use crate::derivation::Definitions;
use crate::method::Variant;
use crate::model::{Files, Generator};
use std::collections::{HashMap, HashSet};
use theory::{Budget, Cell, Column};

/// The key that asks the methods for another number of clusters than the statements use.
pub const ASK_K: &str = "ask_k";

pub struct Experiment {
    pub title: String,
    pub seed: u64,
    /// Whether the statements are checked.
    pub theory: bool,
    /// Whether they are judged on the best partition that can be found, not on the planted one.
    pub judge_best: bool,
    /// For the search for `φ_G(k)`, as in `check --effort`. Without it a trial spends very little.
    pub effort: Option<f64>,
    /// Whether trials run one at a time, so that their times can be compared.
    pub timed: bool,
    /// The parameter along which the conditions' thresholds are found.
    pub ladder: Option<usize>,
    pub grid: Grid,
    /// The settings that any method is given.
    pub settings: Vec<Column>,
    pub methods: Vec<Variant>,
    pub definitions: Definitions,
    pub files: Files,
}

impl Experiment {
    pub fn budget(&self) -> Budget<'static> {
        self.effort.map_or(Budget::SWEEP, Budget::check)
    }
}

/// A point's block, and which value it takes of each of that block's swept parameters.
pub type Place = (usize, Vec<(usize, usize)>);

pub struct Point {
    /// A hash of the parameters, so that it stays the same when the grid grows.
    pub id: String,
    /// By parameter column.
    pub cells: Vec<Cell>,
    pub generator: Generator,
    /// The number of clusters that the methods are asked for.
    pub asked_k: usize,
    pub trials: usize,
    pub place: Place,
}

impl Point {
    pub fn trial_id(&self, repeat: usize) -> String {
        format!("{}-{repeat}", self.id)
    }

    /// About the peak bytes of one trial.
    pub fn memory(&self) -> f64 {
        self.generator.memory(self.generator.k.max(self.asked_k))
    }
}

pub struct Grid {
    pub parameters: Vec<Column>,
    /// The variables that have one value and that no graph depends on, so that they mean the same for any graph.
    pub constants: Vec<String>,
    /// The parameters that the experiment varies, not counting those that follow from others.
    pub swept: Vec<String>,
    pub points: Vec<Point>,
}

impl Grid {
    pub fn trial_count(&self) -> usize {
        self.points.iter().map(|point| point.trials).sum()
    }

    /// The trials whose graphs are those of another point, which has another label or spelling.
    pub fn repeated_trials(&self) -> usize {
        let mut distinct = HashMap::new();
        for point in &self.points {
            let count = distinct.entry(&point.generator.identity).or_insert(0);
            *count = point.trials.max(*count);
        }
        self.trial_count() - distinct.values().sum::<usize>()
    }

    /// The id of each point that has the graphs of another, with a number that all such points share.
    pub fn shared_graphs(&self) -> HashMap<String, usize> {
        let (mut firsts, mut shared) = (HashMap::new(), HashMap::new());
        for (at, point) in self.points.iter().enumerate() {
            let first = *firsts.entry(&point.generator.identity).or_insert(at);
            if first != at {
                shared.extend([first, at].map(|it| (self.points[it].id.clone(), first)));
            }
        }
        shared
    }

    pub fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|column| column.name == name)
    }

    /// The ids of the points that differ from a kept one only in the `k` that the methods are asked for.
    pub fn repeated_for_methods(&self) -> HashSet<&str> {
        let Some(asked) = self.parameter(ASK_K) else { return HashSet::new() };
        let (mut points, mut seen) = (Vec::from_iter(&self.points), HashSet::new());
        points.sort_by_key(|point| std::cmp::Reverse(point.trials));
        let others = |point: &Point| -> Vec<String> {
            let cells = point.cells.iter().enumerate().filter(|cell| cell.0 != asked);
            cells.map(|cell| cell.1.to_string()).collect()
        };
        points
            .into_iter()
            .filter(|point| !seen.insert(others(point)))
            .map(|it| it.id.as_str())
            .collect()
    }

    /// The point and the repeat of the trial with this id.
    pub fn find(&self, id: &str) -> Option<(&Point, usize)> {
        let (point, repeat) = id.split_once('-')?;
        let point = self.points.iter().find(|candidate| candidate.id == point)?;
        Some((point, repeat.parse().ok().filter(|&repeat| repeat < point.trials)?))
    }
}
