//! Text that a spreadsheet would run as a formula.

use crate::cells::float;
use std::borrow::Cow;

/// Apostrophes in front do not count, so that a name that has them of its own keeps them.
fn is_formula(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.trim_start().starts_with(['=', '+', '-', '@']) && !float(bare).is_some_and(f64::is_finite)
}

/// `text` for a CSV cell: with an apostrophe in front if it starts with `=`, `+`, `-` or `@` and is
/// no number.
///
/// ```
/// assert_eq!(formats::spreadsheet_safe("=1+1"), "'=1+1");
/// assert_eq!(formats::spreadsheet_safe("-1.5"), "-1.5");
/// ```
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// The inverse of [`spreadsheet_safe`].
pub fn spreadsheet_plain(cell: &str) -> Cow<'_, str> {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell).into()
}
