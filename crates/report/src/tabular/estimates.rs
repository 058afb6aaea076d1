//! A table's numbers: for each cell its mean and spread, and its paired test against the baseline.

use super::spec::TableSpec;
use crate::numbers::keys::list;
use crate::numbers::selection::{IS_BASELINE, Selection, of_baseline};
use crate::numbers::sheet::{DIGITS, Draft, Fields, Sheet};
use crate::numbers::source::Tables;
use crate::statistics::{holm, mcnemar, mean_and_deviation, mean_and_margin, paired_t, wilson};
use crate::tables::Group;
use experiment::rounded;
use theory::Kind::{Flag, Integer, Number};

/// The keys are those of the rows and then those of the columns.
const FIELDS: Fields = &[
    ("mean", Number),
    ("sd", Number),
    ("low", Number),
    ("high", Number),
    ("count", Integer),
    ("missing", Integer),
    ("pairs", Integer),
    ("difference", Number),
    ("difference_low", Number),
    ("difference_high", Number),
    ("p", Number),
    ("p_holm", Number),
];

/// What is printed of one row of the sheet.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub mean: f64,
    pub deviation: f64,
    pub interval: [f64; 2],
    pub count: f64,
    pub missing: f64,
    /// These three are NaN for the baseline, and if there is none.
    pub pairs: f64,
    pub difference: f64,
    pub corrected_p: f64,
}

pub fn estimates(sheet: &Sheet) -> Vec<Estimate> {
    let estimate = |numbers: [f64; 12]| {
        let [mean, deviation, low, high, count, missing, pairs, difference, .., corrected_p] =
            numbers;
        Estimate {
            mean,
            deviation,
            interval: [low, high],
            count,
            missing,
            pairs,
            difference,
            corrected_p,
        }
    };
    sheet.numbers().into_iter().map(estimate).collect()
}

impl TableSpec {
    pub fn numbers(&self, tables: &dyn Tables) -> Result<Sheet, String> {
        self.validate_form()?;
        let mut about = self.request();
        let data = Selection::load(&self.query(), tables, true, &mut about)?;
        let rows = [self.rows(), data.variants.clone()].concat();
        let keys = [rows.clone(), list(&self.columns)].concat();
        let (mut groups, values) = (data.table.groups(&keys), data.numeric(&["values"])?);
        data.record_pooled(&groups, &mut about);
        data.count_once(&mut groups, &["values"], &mut about)?;
        about.record("rows", rows);

        let mut cells = Vec::new();
        for (_, column) in &values {
            let is_flag = column.kind == Flag;
            // As in a figure, a trial without an outcome counts as false.
            let filled = |name: &str| -> Vec<f64> {
                let numbers = data.table.numbers(name).into_iter();
                numbers.map(|it| if is_flag && it.is_nan() { 0.0 } else { it }).collect()
            };
            let (raw, own) = (data.table.numbers(&column.name), filled(&column.name));
            let paired = self.against.as_ref().map(|_| {
                let differences =
                    own.iter().zip(filled(&of_baseline(&column.name))).map(|(a, b)| a - b);
                (Vec::from_iter(differences), data.table.numbers(IS_BASELINE))
            });
            for group in &groups {
                let mut numbers = Vec::from(summary(&group.present(&own), is_flag));
                let count = group.rows.len();
                numbers.extend([count, count - group.present(&raw).len()].map(|it| it as f64));
                numbers.extend(match &paired {
                    Some((differences, is_baseline)) if is_baseline[group.rows[0]] == 0.0 => {
                        comparison(group, differences, is_flag)
                    }
                    _ => [f64::NAN; 5],
                });
                cells.push((&group.key, &column.name, numbers));
            }
        }
        let p_values: Vec<_> = cells.iter().filter_map(|cell| cell.2.last().copied()).collect();
        let mut draft = Draft::new(&data.columns(&keys), FIELDS);
        for ((key, name, numbers), corrected) in cells.into_iter().zip(holm(&p_values)) {
            let numbers = numbers.into_iter().chain([corrected]).map(|it| rounded(it, DIGITS));
            draft.push(key, name, &Vec::from_iter(numbers));
        }
        Ok(draft.finish(about))
    }

    /// The numbers in the table's CSV. It is an error if the table now asks for others.
    pub fn read(&self, csv: Vec<u8>) -> Result<Sheet, String> {
        self.validate_form()?;
        Sheet::read(&self.name, &self.request(), FIELDS, csv)
    }
}

/// The mean, the standard deviation and the ends of the mean's interval.
fn summary(values: &[f64], is_flag: bool) -> [f64; 4] {
    let ((mean, margin), (_, deviation)) = (mean_and_margin(values), mean_and_deviation(values));
    let (low, high) = match is_flag {
        true => wilson(values.iter().sum::<f64>() as usize, values.len()),
        false => (mean - margin, mean + margin),
    };
    [mean, deviation, low, high]
}

/// The number of pairs, their mean difference with its interval, and the p-value.
fn comparison(group: &Group, differences: &[f64], is_flag: bool) -> [f64; 5] {
    let differences = group.present(differences);
    let (mean, margin) = mean_and_margin(&differences);
    let p = if is_flag { mcnemar(&differences) } else { paired_t(&differences) };
    [differences.len() as f64, mean, mean - margin, mean + margin, p]
}
