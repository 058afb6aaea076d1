//! `summary.csv`: a row for each point of the grid.

use crate::statistics::{quantile, wilson};
use experiment::{Derivation, Experiment, Point, Schema, Trial, rounded};
use theory::{Cell, Column, Kind, Natural, Verdict};
use xxhash_rust::xxh3::Xxh3;

/// The count of a point's trials whose `F` is not unique.
pub const DEGENERATE_TRIALS: &str = "degenerate_trials";
const RATES: [&str; 4] =
    ["recovered", "active_is_i_star", "partition_optimal", "partition_recovered"];
const QUANTILES: [&str; 8] = [
    "phi_partition",
    "lambda_k_plus_1",
    "xi_min",
    "theta_max",
    "residual_norm",
    "theorem1_ratio",
    "theorem3_ratio",
    "ari",
];
/// Enough for any figure, and few enough to keep a committed table small.
const DIGITS: usize = 9;

#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    /// Of all trials, failed ones included, with its Wilson interval.
    Rate,
    /// These two are left empty if a failed trial lacks the value, since the rest would flatter.
    Quantiles,
    Mean,
    VerdictCounts,
}

/// One column of the trials or of a method, summed up over the trials of a point.
struct Measure {
    prefix: String,
    place: usize,
    method: Option<usize>,
    statistic: Statistic,
    /// A verdict counts as its place in [`Verdict::ALL`].
    values: Vec<f64>,
    /// The trials that lack it because they failed.
    lost: usize,
}

pub struct Summary<'a> {
    experiment: &'a Experiment,
    measures: Vec<Measure>,
    degeneracy: Degeneracy,
    graph_hash: Option<usize>,
    failed: usize,
    degenerate: usize,
    graphs: Xxh3,
}

/// Tells the trials in which `λₖ = λₖ₊₁`, by the theory, by a method or by the components.
pub struct Degeneracy([Option<usize>; 3]);

impl Degeneracy {
    pub fn new(schema: &Schema, derivation: &Derivation) -> Self {
        let of_methods = schema.method.iter().position(|column| column.name == "degenerate");
        Self([derivation.place("degenerate"), derivation.place("components"), of_methods])
    }

    pub fn of(&self, trial: &Trial) -> bool {
        let [flag, components, of_methods] = self.0;
        trial.get(flag).is_true()
            || trial.get(components).number() > Some(trial.point.generator.k as f64)
            || (0..trial.methods.len()).any(|method| trial.score(method, of_methods).is_true())
    }
}

impl<'a> Summary<'a> {
    pub fn new(experiment: &'a Experiment, schema: &Schema, derivation: &Derivation) -> Self {
        let measure = |prefix: String, place: Option<usize>, method, statistic| {
            Some(Measure { prefix, place: place?, method, statistic, values: Vec::new(), lost: 0 })
        };
        let of_trials =
            |name: &str, statistic| measure(name.into(), derivation.place(name), None, statistic);
        let mut measures: Vec<_> =
            RATES.iter().filter_map(|name| of_trials(name, Statistic::Rate)).collect();
        measures.extend(QUANTILES.iter().filter_map(|name| of_trials(name, Statistic::Quantiles)));
        for column in derivation.user_quantities().filter(|column| column.kind != Kind::Text) {
            let statistic =
                if column.kind == Kind::Flag { Statistic::Rate } else { Statistic::Quantiles };
            measures.extend(of_trials(&column.name, statistic));
        }
        for claim in &derivation.claims {
            let [verdict, premise, _] = claim.columns();
            measures.extend(of_trials(&verdict.name, Statistic::VerdictCounts));
            if claim.leads && !claim.is_bound() {
                measures.extend(of_trials(&premise.name, Statistic::Rate));
            }
        }
        for (method, variant) in experiment.methods.iter().enumerate() {
            use Statistic::{Mean, Rate};
            for (name, statistic) in [("exact", Rate), ("ari", Mean), ("max_conductance", Mean)] {
                let place = schema.method.iter().position(|column| column.name == name);
                measures.extend(measure(
                    format!("{}_{name}", variant.label),
                    place,
                    Some(method),
                    statistic,
                ));
            }
        }
        let (degeneracy, graph_hash) =
            (Degeneracy::new(schema, derivation), derivation.place("graph_hash"));
        Self {
            experiment,
            measures,
            degeneracy,
            graph_hash,
            failed: 0,
            degenerate: 0,
            graphs: Xxh3::new(),
        }
    }

    pub fn columns(&self) -> Vec<Column> {
        let mut columns = vec![Column::text("point")];
        columns.extend(self.experiment.grid.parameters.iter().cloned());
        columns.extend(["trials", "failed"].map(Column::integer));
        columns.extend([Column::text("graphs_hash"), Column::integer(DEGENERATE_TRIALS)]);
        for Measure { prefix, statistic, .. } in &self.measures {
            let (suffixes, kind): (&[&str], _) = match statistic {
                Statistic::Rate => (&["rate", "low", "high"], Kind::Number),
                Statistic::Quantiles => (&["q10", "median", "q90"], Kind::Number),
                Statistic::Mean => (&["mean"], Kind::Number),
                Statistic::VerdictCounts => (&Verdict::ALL.map(Verdict::name), Kind::Integer),
            };
            let natural = if *statistic == Statistic::Rate { Natural::Score } else { Natural::Any };
            let column = |suffix| Column::new(format!("{prefix}_{suffix}"), kind).natural(natural);
            columns.extend(suffixes.iter().map(column));
        }
        columns
    }

    pub fn add(&mut self, trial: &Trial) {
        self.failed += usize::from(trial.any_error().is_some());
        self.degenerate += usize::from(self.degeneracy.of(trial));
        self.graphs.update(trial.get(self.graph_hash).text().unwrap_or_default().as_bytes());
        for measure in &mut self.measures {
            let (cell, error) = match measure.method {
                Some(method) => {
                    (trial.score(method, Some(measure.place)), &trial.methods[method].error)
                }
                None => (trial.get(Some(measure.place)), &trial.error),
            };
            match cell {
                Cell::Null => measure.lost += usize::from(error.is_some()),
                Cell::Verdict(verdict) => measure.values.push(f64::from(*verdict as u8)),
                other => measure.values.extend(other.number()),
            }
        }
    }

    /// The row of the point whose trials were added, after which the next point starts.
    pub fn finish(&mut self, point: &Point) -> Vec<Cell> {
        let mut cells = vec![point.id.as_str().into()];
        cells.extend(point.cells.iter().cloned());
        cells.extend([point.trials, std::mem::take(&mut self.failed)].map(Cell::from));
        cells.push(format!("{:016x}", std::mem::take(&mut self.graphs).digest()).into());
        cells.push(std::mem::take(&mut self.degenerate).into());
        for measure in &mut self.measures {
            let (mut values, lost) =
                (std::mem::take(&mut measure.values), std::mem::take(&mut measure.lost));
            let sum: f64 = values.iter().sum();
            let numbers = match measure.statistic {
                Statistic::Rate if values.is_empty() && lost < point.trials => vec![f64::NAN; 3],
                Statistic::Quantiles if lost > 0 => vec![f64::NAN; 3],
                Statistic::Mean if lost > 0 => vec![f64::NAN],
                Statistic::Rate => {
                    let (low, high) = wilson(sum as usize, point.trials);
                    vec![sum / point.trials as f64, low, high]
                }
                Statistic::Quantiles => {
                    values.sort_unstable_by(f64::total_cmp);
                    [0.1, 0.5, 0.9].map(|q| quantile(&values, q)).into()
                }
                Statistic::Mean => vec![sum / values.len() as f64],
                Statistic::VerdictCounts => {
                    let count = |it: Verdict| {
                        values.iter().filter(|&&value| value == f64::from(it as u8)).count()
                    };
                    Verdict::ALL.map(|verdict| count(verdict) as f64).into()
                }
            };
            cells.extend(numbers.into_iter().map(|number| Cell::from(rounded(number, DIGITS))));
        }
        cells
    }
}
