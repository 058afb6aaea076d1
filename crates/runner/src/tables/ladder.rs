//! `ladder.csv`: where along one key each sufficient condition gives out, and how far that is short
//! of where the active set really stops being `I*`.

use super::layout::Origin;
use super::{Layout, Row, Sheet};
use crate::cell::{Cell, Column, Kind};
use crate::config::{Experiment, Place, Point};
use crate::statistics::quantile;
use std::collections::BTreeMap;
use theory::STATEMENTS;

pub const COLUMNS: [(&str, Kind); 6] = [
    ("n", Kind::Integer),
    ("condition", Kind::Text),
    ("threshold", Kind::Number),
    ("phi", Kind::Number),
    ("shortfall", Kind::Number),
    ("certified_share", Kind::Number),
];

pub fn columns(experiment: &Experiment) -> Vec<Column> {
    experiment
        .grid
        .parameters
        .iter()
        .cloned()
        .chain(COLUMNS.map(|(name, kind)| Column::new(name, kind)))
        .collect()
}

type Ratio = Box<dyn Fn(&Row) -> Option<f64>>;

/// A condition, as a number for each trial that is below 1 where it holds.
struct Condition {
    name: String,
    /// Whether it is one for recovery, and not for optimality.
    has_shortfall: bool,
    ratio: Ratio,
}

/// The trials of one point so far.
pub struct Rung {
    /// `n`, `φ`, and then each condition's ratio.
    values: Vec<Vec<f64>>,
    /// By condition: the trials where it holds, and those of them on a known optimum.
    counts: Vec<[usize; 2]>,
}

struct Step<'a> {
    point: &'a Point,
    along: f64,
    /// Of [`Rung::values`].
    medians: Vec<f64>,
    counts: Vec<[usize; 2]>,
}

pub struct Ladder<'a> {
    experiment: &'a Experiment,
    along: usize,
    conditions: Vec<Condition>,
    /// `n`, `phi_partition` and `partition_optimal`.
    columns: [Option<Origin>; 3],
    /// The points that differ in nothing but the ladder's key.
    series: BTreeMap<Place, Vec<Step<'a>>>,
}

impl<'a> Ladder<'a> {
    pub fn new(experiment: &'a Experiment, layout: &Layout, along: usize) -> Self {
        let columns @ [_, phi, optimal] =
            ["n", "phi_partition", "partition_optimal"].map(|name| layout.find(name));
        let [bound, margin] =
            ["certificate_bound", "recovery_margin"].map(|name| layout.find(name));
        let statements = STATEMENTS.iter().filter(|s| ["recovered", "active_is_i_star"].contains(&s.conclusion)).map(|s| s.name);
        let conjectures =
            experiment.conjectures.iter().filter(|c| !c.is_bound).map(|c| c.name.as_str());
        let condition = |name: &str, has_shortfall, ratio| Condition {
            name: name.into(),
            has_shortfall,
            ratio,
        };
        let premise = |name: &str| {
            let [ratio, holds] =
                ["ratio", "premise"].map(|suffix| layout.find(&format!("{name}_{suffix}")));
            condition(
                name,
                true,
                Box::new(move |row: &Row| {
                    row.number(ratio).or(row.get(holds).is_true().then_some(0.0))
                }) as Box<_>,
            )
        };
        let mut conditions: Vec<Condition> = statements.chain(conjectures).map(premise).collect();
        conditions.extend([
            condition(
                "certificate",
                false,
                Box::new(move |row| {
                    Some(row.number(phi)? / row.number(bound).filter(|&b| b > 0.0)?)
                }),
            ),
            condition(
                "optimal",
                false,
                Box::new(move |row| row.get(optimal).is_true().then_some(0.0)),
            ),
            condition("observed", true, Box::new(move |row| Some(1.0 - row.number(margin)?))),
        ]);
        Self { experiment, along, conditions, columns, series: BTreeMap::new() }
    }

    pub fn start(&self) -> Rung {
        Rung {
            values: vec![Vec::new(); 2 + self.conditions.len()],
            counts: vec![[0; 2]; self.conditions.len()],
        }
    }

    pub fn add(&self, rung: &mut Rung, row: &Row) {
        rung.values
            .iter_mut()
            .zip(&self.columns[..2])
            .for_each(|(values, &column)| values.extend(row.number(column)));
        for (index, condition) in self.conditions.iter().enumerate() {
            let ratio = (condition.ratio)(row).unwrap_or(f64::INFINITY);
            rung.values[2 + index].push(ratio);
            rung.counts[index][0] += usize::from(ratio < 1.0);
            rung.counts[index][1] += usize::from(ratio < 1.0 && row.get(self.columns[2]).is_true());
        }
    }

    pub fn finish(&mut self, point: &'a Point, Rung { values, counts }: Rung) {
        let median = |mut values: Vec<f64>| {
            values.sort_unstable_by(f64::total_cmp);
            quantile(&values, 0.5)
        };
        if let Some(along) = point.cells[self.along].number() {
            let others =
                point.place.1.iter().copied().filter(|&(column, _)| column != self.along).collect();
            let step =
                Step { point, along, medians: values.into_iter().map(median).collect(), counts };
            self.series.entry((point.place.0, others)).or_default().push(step);
        }
    }

    pub fn into_sheet(self) -> Sheet {
        let mut sheet = Sheet::new(columns(self.experiment));
        for mut steps in self.series.into_values() {
            steps.sort_by(|a, b| a.along.total_cmp(&b.along));
            // A key such as `hub_p` makes things harder as it falls. `observed`, the last condition,
            // has the first say, and then the statements before any conjecture.
            let eases = |condition: usize| {
                let [first, last] =
                    [0, steps.len() - 1].map(|step| steps[step].medians[2 + condition] < 1.0);
                (first != last).then_some(last)
            };
            let last = self.conditions.len() - 1;
            if eases(last).or_else(|| (0..last).find_map(eases)) == Some(true) {
                steps.reverse();
            }
            let shared = |(column, cell): (usize, &Cell)| {
                steps.iter().all(|step| step.point.cells[column] == *cell).then(|| cell.clone())
            };
            let parameters: Vec<Cell> =
                steps[0].point.cells.iter().enumerate().map(shared).map(Cell::from).collect();
            let observed = crossing(&steps, self.conditions.len() - 1);
            for (index, condition) in self.conditions.iter().enumerate() {
                let (threshold, phi) = crossing(&steps, index).unzip();
                let shortfall = observed
                    .zip(phi)
                    .filter(|_| condition.has_shortfall)
                    .map(|((_, real), phi)| real / phi);
                let [holds, certified] = [0, 1].map(|which| {
                    steps.iter().map(|step| step.counts[index][which]).sum::<usize>() as f64
                });
                let own = [steps[0].medians[0].into(), condition.name.as_str().into()];
                let numbers = [threshold, phi, shortfall, Some(certified / holds)].map(Cell::from);
                sheet.push(parameters.iter().cloned().chain(own).chain(numbers));
            }
        }
        sheet
    }
}

/// The key's value and the median `φ` where the condition first fails in half of the trials; `None`
/// if the grid does not enclose that place. The median ratio is interpolated on log scales, or,
/// where it is 0 or infinite, the share of trials.
fn crossing(steps: &[Step], condition: usize) -> Option<(f64, f64)> {
    let ratio = |step: &Step| step.medians[2 + condition];
    let after = steps.iter().position(|step| ratio(step) >= 1.0)?;
    let (before, after) = (&steps[after.checked_sub(1)?], &steps[after]);
    let share = |step: &Step| step.counts[condition][0] as f64 / step.point.trials as f64;
    let (low, high) = (ratio(before).ln(), ratio(after).ln());
    let part = if (high - low).is_finite() {
        low / (low - high)
    } else {
        (share(before) - 0.5) / (share(before) - share(after))
    };
    let part = if part.is_finite() { part.clamp(0.0, 1.0) } else { 0.5 };
    let between = |a: f64, b: f64| {
        if a > 0.0 && b > 0.0 { a * (b / a).powf(part) } else { a + (b - a) * part }
    };
    Some((between(before.along, after.along), between(before.medians[1], after.medians[1])))
}
