//! The verdict table: for each statement and conjecture, how all trials were judged.

use super::summary::Degeneracy;
use super::table::{Rows, Table};
use experiment::{Derivation, Schema, Trial};
use theory::{Cell, Claim, Column, Judgement, Origin, Verdict};

/// A ratio, and the trial that has it.
pub type Extreme = Option<(f64, String)>;

pub struct Line {
    pub claim: Claim,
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
}

pub struct Verdicts {
    pub lines: Vec<Line>,
    pub trials: usize,
    pub failed: usize,
    pub first_error: Option<String>,
    pub unconverged: usize,
    /// Trials with `λₖ = λₖ₊₁`, as with more components than `k`.
    pub degenerate: usize,
    degeneracy: Degeneracy,
    /// `partition_optimal` and `converged` of the trials, and `converged` of the methods.
    places: [Option<usize>; 3],
}

impl Line {
    fn add(&mut self, judgement: &Judgement, is_optimal: bool, trial: &Trial) {
        let (verdict, ratio) = (judgement.verdict, judgement.ratio.unwrap_or(f64::NAN));
        self.counts[verdict as usize] += 1;
        self.on_optimum += usize::from(verdict != Verdict::Vacuous && is_optimal);
        let keep = |extreme: &mut Extreme, sign: f64| {
            let is_better =
                |best: f64| sign * ratio > sign * best || best.is_nan() && !ratio.is_nan();
            if extreme.as_ref().is_none_or(|(best, _)| is_better(*best)) {
                *extreme = Some((ratio, trial.id()));
            }
        };
        let is_bound = || self.claim.is_bound();
        match verdict {
            Verdict::Holds if !ratio.is_nan() => keep(&mut self.tightest, 1.0),
            Verdict::Violated => {
                let sign = if is_bound() { 1.0 } else { -1.0 };
                keep(&mut self.refuted_by, sign)
            }
            Verdict::Vacuous if judgement.conclusion_fails && ratio.is_finite() && !is_bound() => {
                keep(&mut self.nearest_failure, -1.0)
            }
            _ => {}
        }
    }
}

impl Verdicts {
    pub fn new(schema: &Schema, derivation: &Derivation) -> Self {
        let line = |claim: &Claim| Line {
            claim: claim.clone(),
            counts: [0; 4],
            on_optimum: 0,
            tightest: None,
            nearest_failure: None,
            refuted_by: None,
        };
        let of_methods = schema.method.iter().position(|column| column.name == "converged");
        Self {
            lines: derivation.claims.iter().map(line).collect(),
            trials: 0,
            failed: 0,
            first_error: None,
            unconverged: 0,
            degenerate: 0,
            degeneracy: Degeneracy::new(schema, derivation),
            places: [
                derivation.place("partition_optimal"),
                derivation.place("converged"),
                of_methods,
            ],
        }
    }

    pub fn add(&mut self, trial: &Trial) {
        let [optimal, converged, of_methods] = self.places;
        let of_methods = (0..trial.methods.len()).map(|method| trial.score(method, of_methods));
        let mut flags = of_methods.chain([trial.get(converged)]);
        self.trials += 1;
        self.unconverged += usize::from(flags.any(|flag| *flag == Cell::Flag(false)));
        self.degenerate += usize::from(self.degeneracy.of(trial));
        if let Some(error) = trial.any_error() {
            self.failed += 1;
            self.first_error.get_or_insert_with(|| format!("{}: {error}", trial.id()));
        }
        for (line, judgement) in self.lines.iter_mut().zip(&trial.row.judgements) {
            line.add(judgement, trial.get(optimal).is_true(), trial);
        }
    }

    /// A refuted conjecture does not count.
    pub fn any_violated(&self) -> bool {
        self.lines.iter().any(|it| it.claim.origin != Origin::Conjecture && it.refuted_by.is_some())
    }

    pub fn table(&self) -> Table {
        let mut columns = Vec::from(["statement", "origin"].map(Column::text));
        let counts = Verdict::ALL.map(Verdict::name).into_iter().chain(["failed", "on_optimum"]);
        columns.extend(counts.map(Column::integer));
        for name in ["tightest", "nearest_failure", "refuting"] {
            columns.extend([
                Column::number(format!("{name}_ratio")),
                Column::text(format!("{name}_trial")),
            ]);
        }
        let mut rows = Rows::new(columns);
        for line in &self.lines {
            let failed = self.trials - line.counts.iter().sum::<usize>();
            let counts = line.counts.into_iter().chain([failed, line.on_optimum]).map(Cell::from);
            let extremes = [&line.tightest, &line.nearest_failure, &line.refuted_by]
                .map(|it| it.clone().unzip());
            let extremes = extremes.into_iter().flat_map(|(ratio, id)| [ratio.into(), id.into()]);
            let names = [line.claim.name.as_str(), line.claim.origin.name()].map(Cell::from);
            rows.push(names.into_iter().chain(counts).chain(extremes));
        }
        rows.take()
    }
}
