//! What the text of one cell means.

use crate::error::{Parsed, Problem, shown};
use std::borrow::Cow;
use std::ops::RangeInclusive;

/// Integers in this range may be years.
pub(crate) const YEARS: RangeInclusive<f64> = 1900.0..=2100.0;

/// The value of a run of at most 19 digits.
#[inline]
pub(crate) fn whole(cell: &str) -> Option<u64> {
    if cell.is_empty() || cell.len() > 19 {
        return None;
    }
    cell.bytes().try_fold(0, |value, byte| {
        byte.is_ascii_digit().then(|| value * 10 + u64::from(byte - b'0'))
    })
}

/// The value of a name that can be spelled again from it: no sign and no leading zero.
#[inline]
pub(crate) fn plain_integer(cell: &str) -> Option<u32> {
    let value = u32::try_from(whole(cell)?).ok()?;
    (cell.len() == 1 || !cell.starts_with('0')).then_some(value)
}

/// The vertex that `cell` numbers from 1.
#[inline]
pub(crate) fn vertex(cell: &str, n: u64, line: &str) -> Parsed<u32> {
    match whole(cell) {
        Some(number) if (1..=n).contains(&number) => Ok((number - 1) as u32),
        _ => Err(Problem::at(line, format!("{} is no vertex number from 1 to {n}", shown(cell)))),
    }
}

#[inline]
pub(crate) fn float(cell: &str) -> Option<f64> {
    fast_float2::parse(cell).ok()
}

/// The value of an integer, also if it is spelled like `007`, `-7` or `7.0`.
pub(crate) fn integer_value(cell: &str) -> Option<i128> {
    // Beyond this a float no longer tells neighbouring integers apart.
    const EXACT: f64 = (1u64 << 53) as f64;
    let rounded = || float(cell).filter(|x| x.fract() == 0.0 && x.abs() < EXACT).map(|x| x as i128);
    whole(cell).map(i128::from).or_else(|| cell.parse().ok()).or_else(rounded)
}

/// `7` for `7.0` and `100000` for `1e+05`. Codes such as `007` stay as they are, and so does `1e5`
/// unless it stands `among_numbers`.
pub(crate) fn canonical(name: &str, among_numbers: bool) -> Cow<'_, str> {
    let is_padded = matches!(name.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let has_exponent = name.contains(['e', 'E']) && (among_numbers || name.contains('+'));
    let value = match () {
        _ if is_padded => None,
        _ if name.contains('.') || has_exponent => integer_value(name),
        _ => name.strip_suffix(",0").filter(|_| among_numbers).and_then(integer_value),
    };
    value.map_or(name.into(), |value| value.to_string().into())
}

/// The digits before and after a decimal `mark`.
fn around(cell: &str, mark: char) -> Option<(&str, &str)> {
    let (before, after) = cell.trim_start_matches(['-', '+']).split_once(mark)?;
    let digit_after = after.starts_with(|c: char| c.is_ascii_digit());
    (whole(before).is_some() && digit_after && float(&cell.replacen(mark, ".", 1)).is_some())
        .then_some((before, after))
}

/// Whether `mark` might separate thousands here, as in `1,234`.
fn may_group(cell: &str, mark: char) -> bool {
    around(cell, mark).is_some_and(|(before, after)| {
        before.len() <= 3 && !before.starts_with('0') && after.len() == 3 && whole(after).is_some()
    })
}

pub(crate) fn has_decimal_comma(cell: &str) -> bool {
    around(cell, ',').is_some()
}

/// Whether the cell is a finite number, with either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    float(cell).is_some_and(f64::is_finite) || has_decimal_comma(cell)
}

/// What programs write for a value that they do not have.
const MISSING: [&str; 11] =
    ["NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", "None", "\\N", "?"];

/// Whether a name is spelled exactly like a missing value. `Na` and `Nan` are names.
pub(crate) fn is_missing_name(cell: &str) -> bool {
    MISSING.contains(&cell) || cell == "-" || starts_with_error(cell)
}

/// Whether the cell marks a missing value where a number or a class should be.
pub(crate) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)) || starts_with_error(cell)
}

/// Whether the cell belongs in a column of numbers, even if it is missing or infinite.
pub(crate) fn is_value(cell: &str) -> bool {
    float(cell).is_some() || has_decimal_comma(cell) || is_missing(cell)
}

/// Whether the cell starts like a number, as `3 cm` and `$3` do too.
pub(crate) fn is_quantity(cell: &str) -> bool {
    let digits = cell.trim_start_matches(|c: char| !c.is_alphanumeric());
    digits.starts_with(char::is_numeric) || float(cell).is_some_and(f64::is_infinite)
}

/// Whether `text` starts with a spreadsheet's error value, which is no comment.
pub(crate) fn starts_with_error(text: &str) -> bool {
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"].iter().any(|e| text.starts_with(e))
}

/// The decimal mark of a file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    /// The mark that `cells` prove, or else `suspected`, or else `usual` if they use a comma at all.
    pub fn of<'a>(
        cells: impl Iterator<Item = &'a str> + Clone,
        usual: Self,
        suspected: Option<Self>,
    ) -> Self {
        let proves = |mark| cells.clone().any(|c| around(c, mark).is_some() && !may_group(c, mark));
        if proves(',') {
            Self::Comma
        } else if proves('.') {
            Self::Point
        } else {
            suspected.unwrap_or(if cells.clone().any(has_decimal_comma) {
                usual
            } else {
                Self::Point
            })
        }
    }

    /// In a column such as `980` and `1.200` the mark may group thousands. Gives the other mark.
    pub fn against_groups<'a>(column: impl Iterator<Item = &'a str> + Clone) -> Option<Self> {
        let groups = |mark| column.clone().any(|cell| may_group(cell, mark));
        let other =
            [('.', Self::Comma), (',', Self::Point)].into_iter().find(|pair| groups(pair.0))?;
        column.clone().any(|cell| whole(cell).is_some()).then_some(other.1)
    }

    /// The finite number in `cell`, which is a `what` on `line`.
    #[inline]
    pub fn number(self, cell: &str, what: &str, line: &str) -> Parsed<f64> {
        match float(cell) {
            Some(value) if value.is_finite() && (self == Self::Point || !may_group(cell, '.')) => {
                Ok(value)
            }
            _ => self
                .unusual_number(cell)
                .map_err(|fault| Problem::at(line, format!("the {what} {} {fault}", shown(cell)))),
        }
    }

    fn unusual_number(self, cell: &str) -> Result<f64, &'static str> {
        if may_group(cell, if self == Self::Point { ',' } else { '.' }) {
            return Err("is ambiguous: use one decimal mark and no thousands separator");
        }
        match float(&cell.replacen(',', ".", 1)) {
            Some(value) if value.is_finite() => Ok(value),
            Some(_) => Err("is not finite"),
            None if cell.is_empty() => Err("is missing"),
            None => Err("is not a number"),
        }
    }

    #[inline]
    pub fn weight(self, cell: &str, line: &str) -> Parsed<f64> {
        let weight = self.number(cell, "weight", line)?;
        if weight < 0.0 {
            let cause = format!("the weight {weight} is negative; weights must be 0 or more");
            return Err(Problem::at(line, cause));
        }
        Ok(weight.abs())
    }
}
