//! A table's numbers as heads, entries and a caption.

use super::estimates::{Estimate, estimates};
use super::spec::{Spread, TableSpec, Width};
use crate::numbers::keys::{Label, list};
use crate::numbers::sheet::Sheet;
use crate::numbers::wording::{Wording, counted, listed, trials_between};
use crate::tables::Group;
use experiment::rounded;
use plot::Text;
use std::collections::HashMap;
use std::ops::Range;
use theory::{Kind, Natural, Role};

/// More would not be read, and the CSV has them.
const MOST_ROWS: usize = 500;
const MOST_COLUMNS: usize = 50;
const DEFAULT_LEVEL: f64 = 0.05;
const DEFAULT_DIGITS: usize = 3;

#[derive(Clone, Default)]
pub struct Entry {
    pub mean: Text,
    pub spread: Text,
    pub is_best: bool,
    /// `+` or `−` if it differs from the baseline, and `†` if some trials have no value.
    pub signs: String,
}

pub struct Typeset {
    pub(super) name: String,
    pub(super) is_wide: bool,
    pub(super) caption: Text,
    /// The heads of the columns that name a row.
    pub(super) stub_heads: Vec<Text>,
    /// For each value of the keys in `columns`, a head over all of `value_heads`.
    pub(super) group_heads: Vec<Text>,
    pub(super) value_heads: Vec<Text>,
    pub(super) rows: Vec<(Vec<Text>, Vec<Entry>)>,
}

/// One number of the table, and its place.
struct Placed {
    row: usize,
    column: usize,
    value: usize,
    estimate: Estimate,
}

impl TableSpec {
    /// `sheet` comes from [`Self::numbers`] or [`Self::read`].
    pub fn typeset(&self, sheet: &Sheet) -> Result<Typeset, String> {
        let wording = Wording { own: &self.labels, about: &sheet.about };
        let (row_keys, column_keys, values) =
            (sheet.about.fact("rows"), list(&self.columns), self.values());
        let keys = [row_keys, &column_keys[..]].concat();
        sheet.expect_keys(keys.len())?;
        let rows = sheet.distinct(0..row_keys.len(), MOST_ROWS, "rows")?;
        let columns = sheet.distinct(row_keys.len()..keys.len(), MOST_COLUMNS, "columns")?;
        let all = estimates(sheet);
        let placed = sheet.split(&rows, &columns).into_iter().filter_map(|part| {
            let value = values.iter().position(|name| *name == part.quantity)?;
            Some(Placed { row: part.outer, column: part.inner, value, estimate: all[part.rows[0]] })
        });
        let placed: Vec<_> = placed.collect();

        // Methods compete where all else is equal. If there are none, the rows of a column do.
        let is_variant =
            |key: &String| matches!(wording.column(key).role, Role::Variant | Role::Setting);
        let has_variants = keys.iter().any(is_variant);
        let is_fixed =
            |at: usize| if has_variants { !is_variant(&keys[at]) } else { at >= row_keys.len() };
        let contest = |it: &Placed| -> (usize, Vec<String>) {
            let cells = rows[it.row].key.iter().chain(&columns[it.column].key).enumerate();
            (
                it.value,
                cells.filter(|cell| is_fixed(cell.0)).map(|cell| cell.1.to_string()).collect(),
            )
        };
        let format = |value: usize| {
            let means = placed.iter().filter(|it| it.value == value).map(|it| it.estimate.mean);
            let is_score = wording.column(&values[value]).natural == Natural::Score;
            Format::new(means, self.digits.unwrap_or(DEFAULT_DIGITS), is_score)
        };
        let formats: Vec<_> = (0..values.len()).map(format).collect();
        // A mean that leaves trials out could flatter, and does not compete.
        let merit = |it: &Placed| {
            let (name, Estimate { mean, missing, .. }) = (&values[it.value], it.estimate);
            let signs = [(&self.highest, 1.0), (&self.lowest, -1.0)];
            let (_, sign) = signs.into_iter().find(|(names, _)| list(names).contains(name))?;
            let is_whole = missing == 0.0 || wording.column(name).kind == Kind::Flag;
            (is_whole && !mean.is_nan()).then(|| sign * formats[it.value].shown(mean))
        };
        let mut fields: HashMap<_, (usize, f64)> = HashMap::new();
        for it in &placed {
            let (entrants, best) = fields.entry(contest(it)).or_insert((0, f64::NAN));
            (*entrants, *best) = (*entrants + 1, best.max(merit(it).unwrap_or(f64::NAN)));
        }

        let mut body = vec![vec![Entry::default(); columns.len() * values.len()]; rows.len()];
        for it in &placed {
            let (entrants, best) = fields[&contest(it)];
            let is_best = entrants > 1 && merit(it) == Some(best);
            body[it.row][it.column * values.len() + it.value] =
                Entry { is_best, ..self.entry(&it.estimate, &formats[it.value]) };
        }
        let stubs = stubs(wording, row_keys);
        let names = |row: &Group| -> Vec<Text> {
            let name = |keys: &Range<usize>| match keys.len() {
                1 => wording.value(&row_keys[keys.start], &row.key[keys.start]),
                _ => wording.group(&row_keys[keys.clone()], &row.key[keys.clone()]),
            };
            stubs.iter().map(name).collect()
        };
        Ok(Typeset {
            name: self.name.clone(),
            is_wide: self.width == Some(Width::Page),
            caption: self.describe(wording, &placed),
            stub_heads: stubs.iter().map(|keys| wording.symbol(&row_keys[keys.start])).collect(),
            group_heads: columns.iter().map(|it| wording.group(&column_keys, &it.key)).collect(),
            value_heads: values.iter().map(|name| wording.symbol(name)).collect(),
            rows: rows.iter().map(names).zip(body).collect(),
        })
    }

    fn entry(&self, estimate: &Estimate, format: &Format) -> Entry {
        let Estimate { mean, deviation, interval: [low, high], .. } = *estimate;
        let spread = match self.spread.unwrap_or_default() {
            Spread::Sd if !deviation.is_nan() => Text::from(" ± ") + format.text(deviation),
            Spread::Interval if !low.is_nan() => {
                Text::from(" [") + format.text(low) + ", " + format.text(high) + "]"
            }
            _ => Text::default(),
        };
        let differs = estimate.corrected_p < self.level.unwrap_or(DEFAULT_LEVEL);
        let side = differs.then_some(if estimate.difference > 0.0 { '+' } else { '−' });
        let signs = side.into_iter().chain((estimate.missing > 0.0).then_some('†')).collect();
        Entry { mean: format.text(mean), spread, is_best: false, signs }
    }

    fn describe(&self, wording: Wording, placed: &[Placed]) -> Text {
        let values = self.values();
        let all = || placed.iter().map(|it| it.estimate);
        let labels = |names: &[String]| listed(names.iter().map(|name| wording.phrase(name)));
        let is_flag = |name: &String| wording.column(name).kind == Kind::Flag;
        let (has_flags, has_numbers) = (values.iter().any(is_flag), !values.iter().all(is_flag));
        let by_kind = |of_numbers: &str, of_flags: &str| match (has_numbers, has_flags) {
            (true, true) => format!("{of_numbers}, or {of_flags} for shares"),
            (_, true) => of_flags.to_owned(),
            _ => of_numbers.to_owned(),
        };
        let [least, most] =
            [f64::min, f64::max].map(|end| all().map(|it| it.count).fold(f64::NAN, end));
        let spread = match self.spread.unwrap_or_default() {
            Spread::Sd if most > 1.0 => " ± the standard deviation".into(),
            Spread::Interval => {
                format!(" with its 95% interval ({})", by_kind("Student", "Wilson"))
            }
            _ => String::new(),
        };
        let fixed = wording.fixed(&self.query().filter);
        let lead = Text::from("The mean of ")
            + labels(&values)
            + format!(" over {}{spread}", trials_between(least, most));
        let mut sentences = vec![self.caption.as_ref().map(Label::text).unwrap_or_default()];
        sentences.extend([Text::join([lead, fixed], ", for ") + ".", wording.pooled_note()]);
        for (word, names) in [("highest", &self.highest), ("lowest", &self.lowest)] {
            let lead = Text::from(format!("Bold marks the {word} "));
            sentences.extend(names.as_ref().map(|_| lead + labels(&list(names)) + "."));
        }
        if let Some(against) = &self.against {
            let tested = all().filter(|it| !it.corrected_p.is_nan()).count() as f64;
            let untested = all().filter(|it| !it.pairs.is_nan()).count() as f64 - tested;
            let test = format!(
                " on the same graphs ({}, two-sided, at level {} with Holm’s correction for {}).",
                by_kind("paired t-test", "McNemar’s exact test"),
                self.level.unwrap_or(DEFAULT_LEVEL),
                counted(tested, "comparison")
            );
            let lead =
                Text::from("A raised + or − marks a mean significantly above or below that of ");
            sentences.push(lead + wording.fixed(&against.filter()) + test);
            let note =
                format!("Untested, for want of pairs that vary: {}.", counted(untested, "cell"));
            sentences.extend((untested > 0.0).then(|| note.into()));
        }
        if all().any(|it| it.missing > 0.0) {
            sentences.push("A dagger marks a cell in which some trials have no value.".into());
            sentences.push(wording.missing_note(values.iter().enumerate().map(|(value, name)| {
                let own = placed.iter().filter(|it| it.value == value);
                (name.as_str(), own.map(|it| it.estimate.missing).sum(), is_flag(name))
            })));
        }
        Text::join(sentences, " ")
    }
}

/// The keys that share a column. A method's settings stand beside its name.
fn stubs(wording: Wording, keys: &[String]) -> Vec<Range<usize>> {
    let mut stubs: Vec<Range<usize>> = Vec::new();
    for (at, key) in keys.iter().enumerate() {
        match stubs.last_mut() {
            Some(last)
                if wording.column(key).role == Role::Setting
                    && wording.column(&keys[last.start]).role == Role::Variant =>
            {
                last.end += 1
            }
            _ => stubs.push(at..at + 1),
        }
    }
    stubs
}

/// How the numbers of one value are rounded.
enum Format {
    Decimals(usize),
    Significant(usize),
}

impl Format {
    /// The same decimals for all, unless that would leave the least mean without a digit.
    fn new(means: impl Iterator<Item = f64>, digits: usize, is_score: bool) -> Self {
        let sizes = means.map(f64::abs).filter(|size| size.is_normal());
        let (least, most) =
            sizes.fold((f64::INFINITY, 0.0_f64), |(a, b), it| (a.min(it), b.max(it)));
        match most {
            _ if is_score || most == 0.0 => Self::Decimals(digits),
            1e-3..1e6 if least * 10_f64.powi(digits as i32 - 1) >= most => {
                Self::Decimals((digits as f64 - 1.0 - libm::log10(most).floor()).max(0.0) as usize)
            }
            _ => Self::Significant(digits),
        }
    }

    fn shown(&self, number: f64) -> f64 {
        match *self {
            Self::Decimals(places) => format!("{number:.places$}").parse().unwrap_or(number) + 0.0,
            Self::Significant(digits) => rounded(number, digits),
        }
    }

    fn text(&self, number: f64) -> Text {
        match *self {
            _ if number.is_nan() => "–".into(),
            Self::Decimals(places) if number.is_finite() => {
                format!("{:.places$}", self.shown(number)).replace('-', "−").into()
            }
            _ => Text::number(self.shown(number)),
        }
    }
}
