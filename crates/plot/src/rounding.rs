//! Rounding in decimal.

/// `number` to so many significant digits, and at least one.
pub fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits.saturating_sub(1)).parse().unwrap_or(number)
}
