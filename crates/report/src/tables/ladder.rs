//! `ladder.csv`: where along one key each sufficient condition gives out, and how far that is short
//! of where the method really fails.

use super::table::{Rows, Table};
use crate::statistics::quantile;
use experiment::{Derivation, Experiment, Place, Point, Trial};
use std::collections::BTreeMap;
use theory::{Cell, Claim, Column, Judgement, Natural, Role, Statement};

/// The rows that are no statements, with their premises. The last two are the observed outcomes:
/// the method returns the partition, and the active set is `I*`.
const OWN: [(&str, &str); 4] = [
    ("certificate", "phi_partition < certificate_bound"),
    ("optimal", "partition_optimal"),
    ("observed_partition", "partition_recovered"),
    ("observed", "1 - recovery_margin < 1"),
];

type Judge = Box<dyn Fn(&Trial) -> Option<Judgement>>;

struct Condition {
    name: String,
    /// How far from the end of the conditions the outcome is that it guarantees, if any.
    outcome: Option<usize>,
    judge: Judge,
}

/// The trials at one value of the ladder's key.
struct Step<'a> {
    along: f64,
    points: Vec<&'a Point>,
    /// `n`, `φ`, and then each condition's ratio. Once the step is whole, only their medians.
    values: Vec<Vec<f64>>,
    /// By condition: the trials where it holds, and those of them on a known optimum.
    counts: Vec<[usize; 2]>,
}

impl Step<'_> {
    fn median(&self, index: usize) -> f64 {
        self.values[index][0]
    }

    fn ratio(&self, condition: usize) -> f64 {
        self.median(2 + condition)
    }

    fn share(&self, condition: usize) -> f64 {
        self.counts[condition][0] as f64
            / self.points.iter().map(|it| it.trials as f64).sum::<f64>()
    }
}

pub struct Ladder<'a> {
    experiment: &'a Experiment,
    along: usize,
    conditions: Vec<Condition>,
    /// Of `n`, `phi_partition` and `partition_optimal`.
    places: [Option<usize>; 3],
    /// The points that differ in nothing but the ladder's key.
    series: BTreeMap<Place, Vec<Step<'a>>>,
}

/// Below 1 exactly where the judge finds the premise true.
fn ratio(judgement: Option<Judgement>) -> f64 {
    match judgement {
        Some(it) if it.applies() => it.ratio.unwrap_or(0.0).min(1f64.next_down()),
        other => other.and_then(|it| it.ratio).map_or(f64::INFINITY, |ratio| ratio.max(1.0)),
    }
}

impl<'a> Ladder<'a> {
    pub fn columns(experiment: &Experiment) -> Vec<Column> {
        [experiment.grid.parameters.clone(), Self::own_columns()].concat()
    }

    pub fn own_columns() -> Vec<Column> {
        vec![
            Column::integer("n").words("vertices"),
            Column::text("condition").role(Role::Variant),
            Column::number("threshold"),
            Column::number("phi").symbol(r"\phi"),
            Column::number("shortfall").symbol(r"factor short of recovery, in $\phi$"),
            Column::number("certified_share").natural(Natural::Score),
            Column::text("why_empty"),
        ]
    }

    pub fn new(experiment: &'a Experiment, derivation: &Derivation, along: usize) -> Self {
        let of_claim = |(index, claim): (usize, &Claim)| Condition {
            name: claim.name.clone(),
            outcome: Some(usize::from(claim.conclusion.names().contains(&"partition_recovered"))),
            judge: Box::new(move |trial| trial.row.judgements.get(index).copied()),
        };
        let claims = derivation.claims.iter().enumerate().filter(|(_, claim)| !claim.is_bound());
        let own = OWN.iter().zip((0..OWN.len()).rev()).map(|(&(name, premise), from_end)| {
            let statement =
                Statement { name, premise, conclusion: "true", ..Statement::CONJECTURE };
            let judge = derivation.judge_of(&statement.claim().expect("a tested statement"));
            let judge =
                move |it: &Trial| (!it.row.judgements.is_empty()).then(|| judge(&it.row.cells));
            Condition {
                name: name.into(),
                outcome: (from_end < 2).then_some(from_end),
                judge: Box::new(judge),
            }
        });
        let places = ["n", "phi_partition", "partition_optimal"].map(|name| derivation.place(name));
        let conditions = claims.map(of_claim).chain(own).collect();
        Self { experiment, along, conditions, places, series: BTreeMap::new() }
    }

    pub fn add(&mut self, trial: &Trial<'a>) {
        let (point, count) = (trial.point, self.conditions.len());
        let Some(along) = point.cells[self.along].number() else { return };
        let others = point.place.1.iter().copied().filter(|place| place.0 != self.along).collect();
        let steps = self.series.entry((point.place.0, others)).or_default();
        let at = steps.iter().rposition(|step| step.along == along).unwrap_or_else(|| {
            let (values, counts) = (vec![Vec::new(); 2 + count], vec![[0; 2]; count]);
            steps.push(Step { along, points: Vec::new(), values, counts });
            steps.len() - 1
        });
        let step = &mut steps[at];
        step.points.extend((trial.repeat == 0).then_some(point));
        for (values, &place) in step.values.iter_mut().zip(&self.places[..2]) {
            values.extend(trial.get(place).number());
        }
        for (index, condition) in self.conditions.iter().enumerate() {
            let ratio = ratio((condition.judge)(trial));
            step.values[2 + index].push(ratio);
            step.counts[index][0] += usize::from(ratio < 1.0);
            step.counts[index][1] +=
                usize::from(ratio < 1.0 && trial.get(self.places[2]).is_true());
        }
    }

    pub fn into_table(mut self) -> Table {
        let mut rows = Rows::new(Self::columns(self.experiment));
        for mut steps in std::mem::take(&mut self.series).into_values() {
            for values in steps.iter_mut().flat_map(|step| &mut step.values) {
                values.sort_unstable_by(f64::total_cmp);
                *values = vec![quantile(values, 0.5)];
            }
            self.order(&mut steps);
            self.push_series(&steps, &mut rows);
        }
        rows.take()
    }

    /// From easy to hard. A key such as `hub_p` makes things harder as it falls. What is observed has
    /// the first say on that, and then the statements before any conjecture.
    fn order(&self, steps: &mut [Step]) {
        steps.sort_by(|a, b| a.along.total_cmp(&b.along));
        let eases = |condition: usize| {
            let [first, last] = [0, steps.len() - 1].map(|at| steps[at].ratio(condition) < 1.0);
            (first != last).then_some(last)
        };
        let count = self.conditions.len();
        if [count - 1, count - 2].into_iter().chain(0..count).find_map(eases) == Some(true) {
            steps.reverse();
        }
    }

    fn push_series(&self, steps: &[Step], rows: &mut Rows) {
        let points = || steps.iter().flat_map(|step| &step.points);
        let shared = |(column, cell): (usize, &Cell)| {
            points().all(|point| point.cells[column] == *cell).then(|| cell.clone()).into()
        };
        let parameters: Vec<Cell> =
            steps[0].points[0].cells.iter().enumerate().map(shared).collect();
        for (index, condition) in self.conditions.iter().enumerate() {
            let found = crossing(steps, index);
            let outcome = condition.outcome.map(|from_end| self.conditions.len() - 1 - from_end);
            let observed = outcome.map(|at| (at, crossing(steps, at)));
            let why_empty = match (found, observed) {
                (Err(end), _) => Some(format!("it {}", self.advice(steps, end))),
                (_, Some((at, Err(end)))) => {
                    Some(format!("{} {}", self.conditions[at].name, self.advice(steps, end)))
                }
                (_, None) => Some("it is about optimality, so it has no shortfall".into()),
                _ => None,
            };
            let (threshold, phi) = found.ok().unzip();
            let shortfall = observed.and_then(|(_, real)| Some(real.ok()?.1 / phi?));
            let [holds, certified] = [0, 1].map(|which| {
                steps.iter().map(|step| step.counts[index][which] as f64).sum::<f64>()
            });
            let own = [steps[0].median(0).into(), condition.name.as_str().into()];
            let numbers = [threshold, phi, shortfall, Some(certified / holds)].map(Cell::from);
            rows.push(
                parameters.iter().cloned().chain(own).chain(numbers).chain([why_empty.into()]),
            );
        }
    }

    fn advice(&self, steps: &[Step], end: End) -> String {
        let (first, last) = (steps[0].along, steps[steps.len() - 1].along);
        let (what, value, is_upward) = match end {
            End::Easy => ("fails already", first, first > last),
            End::Hard => ("still holds", last, first <= last),
        };
        let (key, way) = (&self.experiment.grid.parameters[self.along].name, ["smaller", "larger"]);
        format!(
            "{what} at {key} = {}: add {} values",
            Cell::from(value),
            way[usize::from(is_upward)]
        )
    }
}

/// The end of a sweep beyond which a threshold lies.
#[derive(Clone, Copy)]
enum End {
    Easy,
    Hard,
}

/// The key's value and the median `φ` where the condition first fails in half of the trials. The
/// median ratio is interpolated on log scales, or, where it is 0 or infinite, the share of trials.
fn crossing(steps: &[Step], condition: usize) -> Result<(f64, f64), End> {
    let after = steps.iter().position(|step| step.ratio(condition) >= 1.0).ok_or(End::Hard)?;
    let (before, after) = (&steps[after.checked_sub(1).ok_or(End::Easy)?], &steps[after]);
    let [low, high] = [before, after].map(|step| step.ratio(condition).ln());
    let part = match (high - low).is_finite() {
        true => low / (low - high),
        false => {
            (before.share(condition) - 0.5) / (before.share(condition) - after.share(condition))
        }
    };
    let part = if part.is_finite() { part.clamp(0.0, 1.0) } else { 0.5 };
    let between = |a: f64, b: f64| {
        if a > 0.0 && b > 0.0 { a * (b / a).powf(part) } else { a + (b - a) * part }
    };
    Ok((between(before.along, after.along), between(before.median(1), after.median(1))))
}
