//! The verdict table: for each statement and conjecture, how all trials were judged.

use super::layout::Origin;
use super::{Layout, Row, Sheet, text_column, trial_id};
use crate::cell::{Cell, Column, Kind};
use crate::config::Experiment;
use theory::{STATEMENTS, Verdict};

/// The statements and the conjectures that an experiment judges.
pub fn statement_names(experiment: &Experiment) -> impl Iterator<Item = &str> {
    let statements =
        STATEMENTS.iter().filter(|_| experiment.theory).map(|statement| statement.name);
    statements.chain(experiment.conjectures.iter().map(|conjecture| conjecture.name.as_str()))
}

/// A ratio, and the trial that has it.
pub type Extreme = Option<(f64, String)>;

pub struct Line {
    pub name: String,
    /// `paper`, `ours` or `conjecture`.
    pub origin: &'static str,
    pub text: String,
    /// In the order of [`Verdict::ALL`].
    pub counts: [usize; 4],
    /// Trials that were not vacuous, on a partition known to be optimal.
    pub on_optimum: usize,
    /// The largest ratio among the trials where it holds.
    pub tightest: Extreme,
    /// The least ratio of its premise among the trials where its conclusion is false.
    pub nearest_failure: Extreme,
    /// Of the trials that violate it, the one that does so most clearly.
    pub refuted_by: Extreme,
    is_bound: bool,
    /// Its verdict, its ratio, the flag that is its conclusion, and a flag that shows the rest of
    /// its premise to be true.
    columns: [Option<Origin>; 4],
}

pub struct Verdicts {
    pub lines: Vec<Line>,
    pub trials: usize,
    pub failed: usize,
    pub first_error: Option<String>,
    pub unconverged: usize,
    /// Trials with `λₖ = λₖ₊₁`, as with more components than `k`.
    pub degenerate: usize,
    /// `partition_optimal`, `converged`, `degenerate` and `components` of the trials.
    columns: [Option<Origin>; 4],
    method_converged: Option<Origin>,
}

impl Verdicts {
    pub fn new(experiment: &Experiment, trials: &Layout, methods: &Layout) -> Self {
        let line = |name: &str, origin, text: &str, is_bound, outcome: &str| Line {
            name: name.into(),
            origin,
            text: text.into(),
            counts: [0; 4],
            on_optimum: 0,
            tightest: None,
            nearest_failure: None,
            refuted_by: None,
            is_bound,
            columns: {
                // I = I* has one vertex in each cluster, as `whole_partition` also asks.
                let rest = if name == "whole_partition" { "recovered" } else { "" };
                [name, &format!("{name}_ratio"), outcome, rest].map(|column| trials.find(column))
            },
        };
        let statements = STATEMENTS
            .iter()
            .filter(|statement| trials.find(statement.name).is_some())
            .map(|statement| {
                let outcome = if statement.premise.is_empty() { "" } else { statement.conclusion };
                line(
                    statement.name,
                    statement.origin.name(),
                    statement.text,
                    outcome.is_empty(),
                    outcome,
                )
            });
        let conjectures = experiment
            .conjectures
            .iter()
            .map(|c| line(&c.name, "conjecture", &c.text, c.is_bound, &c.outcome));
        Self {
            lines: statements.chain(conjectures).collect(),
            trials: 0,
            failed: 0,
            first_error: None,
            unconverged: 0,
            degenerate: 0,
            columns: ["partition_optimal", "converged", "degenerate", "components"]
                .map(|column| trials.find(column)),
            method_converged: methods.find("converged"),
        }
    }

    pub fn add(&mut self, row: &Row) {
        let id = || trial_id(row.point, row.repeat);
        let [optimal, converged, degenerate, components] =
            self.columns.map(|column| row.get(column));
        let falls_apart = components.number() > Some(row.point.model.k() as f64);
        self.degenerate += usize::from(falls_apart || degenerate.is_true());
        let of_methods = (0..row.record.methods.len())
            .map(|method| row.of_method(self.method_converged, method));
        self.trials += 1;
        self.unconverged +=
            usize::from(of_methods.chain([converged]).any(|flag| *flag == Cell::Flag(false)));
        if let Some(error) = row.error() {
            self.failed += 1;
            self.first_error.get_or_insert_with(|| format!("{}: {error}", id()));
        }
        for line in &mut self.lines {
            let [verdict, ratio, outcome, rest] = line.columns.map(|column| row.get(column));
            // Only then would a larger constant in the premise be refuted.
            let fails_by_ratio = *outcome == Cell::Flag(false)
                && !falls_apart
                && ![rest, converged].contains(&&Cell::Flag(false));
            let Some(index) = Verdict::ALL.iter().position(|v| verdict.text() == Some(v.name()))
            else {
                continue;
            };
            let (verdict, ratio) = (Verdict::ALL[index], ratio.number().unwrap_or(f64::NAN));
            line.counts[index] += 1;
            line.on_optimum += usize::from(verdict != Verdict::Vacuous && optimal.is_true());
            let keep = |extreme: &mut Extreme, sign: f64| {
                if extreme.as_ref().is_none_or(|(best, _)| {
                    sign * ratio > sign * best || (best.is_nan() && !ratio.is_nan())
                }) {
                    *extreme = Some((ratio, id()));
                }
            };
            match verdict {
                Verdict::Holds if !ratio.is_nan() => keep(&mut line.tightest, 1.0),
                Verdict::Violated => {
                    keep(&mut line.refuted_by, if line.is_bound { 1.0 } else { -1.0 })
                }
                Verdict::Vacuous if fails_by_ratio && ratio.is_finite() => {
                    keep(&mut line.nearest_failure, -1.0)
                }
                _ => {}
            }
        }
    }

    /// A refuted conjecture does not count.
    pub fn any_violated(&self) -> bool {
        self.lines.iter().any(|line| line.origin != "conjecture" && line.refuted_by.is_some())
    }

    pub fn sheet(&self) -> Sheet {
        let mut columns = vec![text_column("statement"), text_column("origin")];
        let counts = Verdict::ALL.map(Verdict::name).into_iter().chain(["failed", "on_optimum"]);
        columns.extend(counts.map(|name| Column::new(name, Kind::Integer)));
        for name in ["tightest", "nearest_failure", "refuting"] {
            columns.extend([
                Column::new(format!("{name}_ratio"), Kind::Number),
                text_column(&format!("{name}_trial")),
            ]);
        }
        let mut sheet = Sheet::new(columns);
        for line in &self.lines {
            let counts = line
                .counts
                .into_iter()
                .chain([self.trials - line.counts.iter().sum::<usize>(), line.on_optimum]);
            let extremes = [&line.tightest, &line.nearest_failure, &line.refuted_by]
                .map(|extreme| extreme.clone().unzip());
            let names = [line.name.as_str().into(), line.origin.into()].into_iter();
            sheet.push(
                names
                    .chain(counts.map(Cell::from))
                    .chain(extremes.into_iter().flat_map(|(ratio, id)| [ratio.into(), id.into()])),
            );
        }
        sheet
    }
}
