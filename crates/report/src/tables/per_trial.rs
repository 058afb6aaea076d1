//! The tables with a row for each trial or each of its methods, and where their cells come from.

use super::table::Rows;
use experiment::{ASK_K, Derivation, Experiment, Schema, Trial};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::HashSet;
use theory::{Cell, Column, Depends, Natural, Role, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TableName {
    Trials,
    Methods,
    Timings,
    Summary,
    Ladder,
}

impl TableName {
    /// In the order in which they are searched for a figure's columns.
    pub const ALL: [Self; 5] =
        [Self::Trials, Self::Methods, Self::Timings, Self::Summary, Self::Ladder];

    pub fn name(self) -> &'static str {
        ["trials", "methods", "timings", "summary", "ladder"][self as usize]
    }
}

#[derive(Clone, Copy)]
enum Source {
    /// A place in the trial's row.
    Row(usize),
    Score(usize),
    Setting(usize),
    MethodName,
    /// From the trial and an index: of the row's method, or else the one given here.
    Computed(fn(&Trial, usize) -> Cell, Option<usize>),
}

/// The columns of one of the three tables.
#[derive(Clone)]
pub struct Layout<'a> {
    experiment: &'a Experiment,
    entries: Vec<(Column, Source)>,
    rows_per_trial: usize,
    /// The ids of the points that get no rows.
    left_out: HashSet<&'a str>,
}

fn computed(column: Column, value: fn(&Trial, usize) -> Cell) -> (Column, Source) {
    (column, Source::Computed(value, None))
}

fn time(name: &str) -> Column {
    Column::number(name).depends(Depends::Computation)
}

pub fn method_column() -> Column {
    Column::text("method").role(Role::Variant)
}

pub fn seconds_column() -> Column {
    time("seconds").symbol(r"\text{time (s)}")
}

impl<'a> Layout<'a> {
    pub fn new(
        experiment: &'a Experiment,
        schema: &Schema,
        derivation: &Derivation,
        table: TableName,
    ) -> Self {
        let is_shown = |(at, column): &(usize, &Column)| match table {
            TableName::Trials => !derivation.is_part(*at) && !schema.hidden.contains(&column.name),
            _ => *at <= experiment.grid.parameters.len() || column.name == "n",
        };
        let of_row = derivation.columns.iter().enumerate().filter(is_shown);
        let mut entries = vec![computed(Column::text("trial"), |trial, _| trial.id().into())];
        entries.extend(of_row.map(|(at, column)| (column.clone(), Source::Row(at))));
        if table == TableName::Trials {
            entries.push(computed(Column::text("error"), |trial, _| trial.error.clone().into()));
            return Self { experiment, entries, rows_per_trial: 1, left_out: HashSet::new() };
        }
        entries.push((method_column(), Source::MethodName));
        entries.extend(experiment.settings.iter().cloned().zip((0..).map(Source::Setting)));
        let scores = schema.method.iter().cloned().zip((0..).map(Source::Score));
        if table == TableName::Methods {
            entries.extend(scores);
            entries
                .push(computed(Column::text("error"), |it, m| it.methods[m].error.clone().into()));
        } else {
            entries.extend(scores.filter(|score| score.0.name == "ari"));
            entries.extend([
                computed(seconds_column(), |it, m| it.methods[m].charged.into()),
                computed(time("draw_seconds"), |trial, _| trial.draw_seconds.into()),
                computed(time("theory_seconds"), |trial, _| trial.theory_seconds.into()),
                computed(time("trial_seconds"), |trial, _| trial.trial_seconds.into()),
            ]);
        }
        Self {
            experiment,
            entries,
            rows_per_trial: experiment.methods.len(),
            left_out: HashSet::new(),
        }
    }

    /// The trials as figures see them, so that no curve can mislead:
    /// - `ari` is against the true clusters, as it is for the methods, if any graph has them;
    /// - a bound has a ratio only where it applies, as in the verdict table;
    /// - `ask_k` changes nothing here, so with it each graph counts once, and `ari` is left to the methods;
    /// - each claim also has `NAME_refuted` and `NAME_conclusion`.
    pub fn for_figures(mut self, derivation: &Derivation) -> Self {
        let has_truth = self.experiment.grid.points.iter().any(|point| point.generator.has_truth);
        let judged = self.entries.iter().position(|entry| entry.0.name == "ari");
        if let Some((judged, truth)) = judged.zip(derivation.place("ari_truth")) {
            let (column, source) = self.entries[judged].clone();
            self.entries.push((Column { name: "ari_judged".into(), ..column }, source));
            if has_truth {
                let column = Column { name: "ari".into(), ..derivation.columns[truth].clone() };
                self.entries[judged] = (column, Source::Row(truth));
            }
        }
        for (index, claim) in derivation.claims.iter().enumerate() {
            let of_claim = |value| Source::Computed(value, Some(index));
            let role = Role::BoundRatio(claim.name.clone());
            for (_, source) in self.entries.iter_mut().filter(|entry| entry.0.role == role) {
                *source = of_claim(|trial, index| {
                    trial
                        .row
                        .judgements
                        .get(index)
                        .filter(|it| it.applies())
                        .and_then(|it| it.ratio)
                        .into()
                });
            }
            let flag = |suffix: &str| {
                Column::flag(format!("{}_{suffix}", claim.name)).natural(Natural::Score)
            };
            let refuted = of_claim(|trial, index| {
                trial.row.judgements.get(index).map(|it| it.verdict == Verdict::Violated).into()
            });
            let concluded = of_claim(|trial, index| {
                trial.row.judgements.get(index).and_then(|it| it.conclusion).into()
            });
            self.entries.extend([(flag("refuted"), refuted), (flag("conclusion"), concluded)]);
        }
        if self.experiment.grid.parameter(ASK_K).is_some() {
            self.entries.retain(|entry| ![ASK_K, "ari"].contains(&entry.0.name.as_str()));
            self.left_out = self.experiment.grid.repeated_for_methods();
        }
        let mut seen = HashSet::new();
        self.entries.retain(|entry| seen.insert(entry.0.name.clone()));
        self
    }

    /// A table of methods as figures see it: with what is known of each trial's graph and judged
    /// partition. What follows from `F` is left out, since it describes the ellipsoid method alone.
    /// `ask_k` counts as a setting, so that its values are never averaged.
    pub fn with_facts(mut self, derivation: &Derivation) -> Self {
        for (column, _) in self.entries.iter_mut().filter(|entry| entry.0.name == ASK_K) {
            column.role = Role::Setting;
        }
        for (at, column) in derivation.columns.iter().enumerate() {
            let is_fact =
                matches!(column.depends, Depends::Graph | Depends::Partition | Depends::Search);
            let is_new = self.entries.iter().all(|entry| entry.0.name != column.name);
            if is_fact && is_new && !derivation.is_part(at) {
                self.entries.push((column.clone(), Source::Row(at)));
            }
        }
        self
    }

    pub fn columns(&self) -> Vec<Column> {
        self.entries.iter().map(|entry| entry.0.clone()).collect()
    }

    pub fn only(mut self, names: &[String]) -> Self {
        self.entries.retain(|entry| names.contains(&entry.0.name));
        self
    }

    pub fn append(&self, trial: &Trial, rows: &mut Rows) {
        if self.left_out.contains(trial.point.id.as_str()) {
            return;
        }
        for (method, variant) in
            self.experiment.methods.iter().enumerate().take(self.rows_per_trial)
        {
            rows.push(self.entries.iter().map(|entry| match entry.1 {
                Source::Row(at) => Cow::Borrowed(trial.get(Some(at))),
                Source::Score(at) => Cow::Borrowed(trial.score(method, Some(at))),
                Source::Setting(at) => Cow::Borrowed(&variant.cells[at]),
                Source::MethodName => Cow::Owned(variant.method.name().into()),
                Source::Computed(value, index) => Cow::Owned(value(trial, index.unwrap_or(method))),
            }));
        }
    }
}
