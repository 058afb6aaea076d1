//! `summary.csv`: a row for each point of the grid.

use super::layout::Origin;
use super::verdicts::statement_names;
use super::{Layout, Row, text_column};
use crate::cell::{Cell, Column, Kind};
use crate::config::{Experiment, Point};
use crate::figure::Table;
use crate::statistics::{quantile, wilson};
use crate::trial::Schema;
use theory::Verdict;
use xxhash_rust::xxh3::Xxh3;

pub const OWN_COLUMNS: [&str; 4] = ["point", "trials", "failed", "graphs_hash"];
const RATES: [&str; 3] = ["recovered", "active_is_i_star", "partition_optimal"];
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

#[derive(Clone, Copy)]
enum Statistic {
    /// Of all trials, failed ones included, with its Wilson interval.
    Rate,
    /// These two are left empty if a failed trial lacks the value, since the rest would flatter.
    Quantiles,
    Mean,
    VerdictCounts,
}

/// One column of the trials or of a method, summed up.
struct Measure {
    prefix: String,
    origin: Origin,
    method: usize,
    statistic: Statistic,
}

pub struct Summary<'a> {
    experiment: &'a Experiment,
    measures: Vec<Measure>,
    graph_hash: Option<Origin>,
}

/// The trials of one point so far.
pub struct Tally {
    failed: usize,
    graphs: Xxh3,
    /// By measure: its values for quantiles, and otherwise its counts or its sum and count.
    numbers: Vec<Vec<f64>>,
    /// By measure: the trials that lack it because they failed.
    lost: Vec<usize>,
}

impl<'a> Summary<'a> {
    pub fn new(experiment: &'a Experiment, schema: &Schema) -> Self {
        let [trials, methods] =
            [Table::Trials, Table::Methods].map(|table| Layout::new(experiment, schema, table));
        let of_trials = |name: &str, statistic| {
            Some(Measure { prefix: name.into(), origin: trials.find(name)?, method: 0, statistic })
        };
        let mut measures: Vec<_> =
            RATES.iter().filter_map(|name| of_trials(name, Statistic::Rate)).collect();
        measures.extend(QUANTILES.iter().filter_map(|name| of_trials(name, Statistic::Quantiles)));
        for name in statement_names(experiment) {
            measures.extend(of_trials(name, Statistic::VerdictCounts));
            if ["theorem1", "theorem3"].contains(&name) {
                measures.extend(of_trials(&format!("{name}_premise"), Statistic::Rate));
            }
        }
        for (method, variant) in experiment.methods.variants.iter().enumerate() {
            for (name, statistic) in [
                ("exact", Statistic::Rate),
                ("ari", Statistic::Mean),
                ("max_conductance", Statistic::Mean),
            ] {
                let prefix = format!("{}_{name}", variant.label);
                measures.extend(methods.find(name).map(|origin| Measure {
                    prefix,
                    origin,
                    method,
                    statistic,
                }));
            }
        }
        Self { experiment, measures, graph_hash: trials.find("graph_hash") }
    }

    pub fn columns(&self) -> Vec<Column> {
        let [point, trials, failed, graphs_hash] = OWN_COLUMNS;
        let mut columns = vec![text_column(point)];
        columns.extend(self.experiment.grid.parameters.iter().cloned());
        columns.extend([
            Column::new(trials, Kind::Integer),
            Column::new(failed, Kind::Integer),
            text_column(graphs_hash),
        ]);
        for Measure { prefix, statistic, .. } in &self.measures {
            let (suffixes, kind): (&[&str], _) = match statistic {
                Statistic::Rate => (&["rate", "low", "high"], Kind::Number),
                Statistic::Quantiles => (&["q10", "median", "q90"], Kind::Number),
                Statistic::Mean => (&["mean"], Kind::Number),
                Statistic::VerdictCounts => (&Verdict::ALL.map(Verdict::name), Kind::Integer),
            };
            columns.extend(
                suffixes.iter().map(|suffix| Column::new(format!("{prefix}_{suffix}"), kind)),
            );
        }
        columns
    }

    pub fn start(&self) -> Tally {
        let empty = |measure: &Measure| {
            if let Statistic::Quantiles = measure.statistic { Vec::new() } else { vec![0.0; 4] }
        };
        Tally {
            failed: 0,
            graphs: Xxh3::new(),
            numbers: self.measures.iter().map(empty).collect(),
            lost: vec![0; self.measures.len()],
        }
    }

    pub fn add(&self, tally: &mut Tally, row: &Row) {
        tally.failed += usize::from(row.error().is_some());
        tally.graphs.update(row.get(self.graph_hash).text().unwrap_or_default().as_bytes());
        for ((measure, numbers), lost) in
            self.measures.iter().zip(&mut tally.numbers).zip(&mut tally.lost)
        {
            match (measure.statistic, row.of_method(Some(measure.origin), measure.method)) {
                (_, Cell::Null) => {
                    let error = match measure.origin {
                        Origin::Score(_) => &row.record.methods[measure.method].error,
                        _ => &row.record.error,
                    };
                    *lost += usize::from(error.is_some());
                }
                (Statistic::Quantiles, cell) => numbers.extend(cell.number()),
                (Statistic::Rate | Statistic::Mean, cell) => {
                    numbers[0] += cell.number().unwrap_or(0.0);
                    numbers[1] += 1.0;
                }
                (Statistic::VerdictCounts, cell) => {
                    let counts = numbers.iter_mut().zip(Verdict::ALL);
                    counts
                        .filter(|(_, verdict)| cell.text() == Some(verdict.name()))
                        .for_each(|(count, _)| *count += 1.0);
                }
            }
        }
    }

    pub fn finish(&self, point: &Point, tally: Tally) -> Vec<Cell> {
        let mut cells = vec![point.id.as_str().into()];
        cells.extend(point.cells.iter().cloned());
        cells.extend([
            point.trials.into(),
            tally.failed.into(),
            format!("{:016x}", tally.graphs.digest()).into(),
        ]);
        for ((measure, mut numbers), lost) in
            self.measures.iter().zip(tally.numbers).zip(tally.lost)
        {
            let values = match measure.statistic {
                Statistic::Rate if numbers[1] == 0.0 && lost < point.trials => vec![f64::NAN; 3],
                Statistic::Quantiles if lost > 0 => vec![f64::NAN; 3],
                Statistic::Mean if lost > 0 => vec![f64::NAN],
                Statistic::Rate => {
                    let (low, high) = wilson(numbers[0] as usize, point.trials);
                    vec![numbers[0] / point.trials as f64, low, high]
                }
                Statistic::Quantiles => {
                    numbers.sort_unstable_by(f64::total_cmp);
                    [0.1, 0.5, 0.9].map(|q| quantile(&numbers, q)).into()
                }
                Statistic::Mean => vec![numbers[0] / numbers[1]],
                Statistic::VerdictCounts => numbers,
            };
            // Nine digits keep the committed table small.
            cells.extend(values.into_iter().map(|value| {
                Cell::from(Some(crate::text::rounded(value, 9)).filter(|x| !x.is_nan()))
            }));
        }
        cells
    }
}
