//! The operators and functions of an expression, on intervals.

use super::syntax::Op;
use super::value::Value;
use crate::bounded::Bounded;

/// The relative error of one operation: libm's functions are good to a unit or two in the last place.
const ONE_OPERATION: f64 = 4.0 * f64::EPSILON;
/// Sums, differences and products of whole numbers are exact below this.
const EXACT_BELOW: f64 = (1u64 << 53) as f64;

impl Op {
    pub(super) fn unary(self, a: Value) -> Value {
        let x = a.number;
        let rising = |f: fn(f64) -> f64, from: f64, to: f64| {
            // An end outside the domain is only an error that reaches past it.
            Bounded::hull(f(x.value), &[f(x.low.max(from)), f(x.high.min(to))])
        };
        let positive = |f| rising(f, 0.0, f64::INFINITY);
        let wave = |f: fn(f64) -> f64| {
            let (value, reach) = (f(x.value), x.width());
            Bounded { value, low: (value - reach).max(-1.0), high: (value + reach).min(1.0) }
        };
        let number = match self {
            _ if a.is_missing() => return a,
            Self::Not => return a.not(),
            Self::Negate => return (-x).into(),
            Self::Abs => return absolute(x).into(),
            Self::Round => return x.map(f64::round).into(),
            Self::Floor => return x.map(f64::floor).into(),
            Self::Ceil => return x.map(f64::ceil).into(),
            Self::Sqrt => positive(f64::sqrt),
            Self::Ln => positive(libm::log),
            Self::Log2 => positive(libm::log2),
            Self::Log10 => positive(libm::log10),
            Self::Exp => x.map(libm::exp),
            Self::Asin => rising(libm::asin, -1.0, 1.0),
            Self::Sin => wave(libm::sin),
            Self::Cos => wave(libm::cos),
            Self::Min | Self::Max => return x.into(),
            _ => return Value::MISSING,
        };
        rounded_outward(self.within_range(number, &[x]), &[x])
    }

    pub(super) fn binary(self, a: Value, b: Value) -> Value {
        let (x, y) = (a.number, b.number);
        let number = match self {
            Self::And => return a.and(b),
            Self::Or => return a.or(b),
            _ if a.is_missing() || b.is_missing() => return Value::MISSING,
            Self::Less => return a.less(b, true),
            Self::AtMost => return a.less(b, false),
            Self::Greater => return b.less(a, true),
            Self::AtLeast => return b.less(a, false),
            Self::Equal => return a.equal(b),
            Self::Unequal => return a.equal(b).not(),
            Self::Min => return x.min(y).into(),
            Self::Max => return x.max(y).into(),
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => divide(x, y),
            Self::Power => power(x, y),
            _ => return Value::MISSING,
        };
        rounded_outward(self.within_range(number, &[x, y]), &[x, y])
    }

    /// Allows for a `result` that is infinite or 0 only because it is too large or small for a float.
    fn within_range(self, result: Bounded, arguments: &[Bounded]) -> Bounded {
        let is_limit = |x: &Bounded| x.low == x.high && (x.low == 0.0 || x.low.is_infinite());
        let may_underflow = matches!(self, Self::Multiply | Self::Divide | Self::Power | Self::Exp);
        if !is_limit(&result) || arguments.iter().any(is_limit) {
            result
        } else if result.low.is_infinite() {
            Bounded::hull(result.value, &[f64::MAX.copysign(result.low)])
        } else if may_underflow {
            let is_positive = self == Self::Exp || arguments.iter().all(|x| x.low >= 0.0);
            let low = if is_positive { 0.0 } else { -f64::MIN_POSITIVE };
            Bounded { low, high: f64::MIN_POSITIVE, ..result }
        } else {
            result
        }
    }
}

/// Whole numbers that come from whole numbers stay exact, so that counts compare exactly.
fn rounded_outward(result: Bounded, arguments: &[Bounded]) -> Value {
    let is_whole = |x: &Bounded| x.low == x.high && x.value.fract() == 0.0;
    let is_exact =
        is_whole(&result) && result.value.abs() < EXACT_BELOW && arguments.iter().all(is_whole);
    if is_exact { result } else { result.widened(ONE_OPERATION) }.into()
}

fn absolute(x: Bounded) -> Bounded {
    let least = if x.contains(0.0) { 0.0 } else { x.value.abs() };
    Bounded::hull(x.value.abs(), &[x.low.abs(), x.high.abs(), least])
}

fn divide(x: Bounded, y: Bounded) -> Bounded {
    let value = x.value / y.value;
    if y.low < 0.0 && y.high > 0.0 {
        return Bounded::unbounded(value);
    }
    // An end at 0 is approached from inside the interval.
    let side = if y.low < 0.0 { -1.0 } else { 1.0 };
    let over = |a: f64, b: f64| if a == 0.0 { 0.0 } else { a / b.copysign(side) };
    Bounded::hull(
        value,
        [x.low, x.high].map(|a| [y.low, y.high].map(|b| over(a, b))).as_flattened(),
    )
}

/// A power is monotone in each argument on either side of a base of 0.
fn power(base: Bounded, exponent: Bounded) -> Bounded {
    let value = libm::pow(base.value, exponent.value);
    let is_whole = exponent.width() == 0.0 && exponent.value.fract() == 0.0;
    let has_pole = is_whole && exponent.value < 0.0 && base.high >= 0.0;
    let may_be_whole = !is_whole && exponent.low.ceil() <= exponent.high;
    if base.low < 0.0 && (has_pole || may_be_whole) {
        return Bounded::unbounded(value);
    }
    let low = if is_whole { base.low } else { base.low.max(0.0) };
    let bases = [low, base.high, if base.contains(0.0) { 0.0 } else { low }];
    let ends = bases.map(|b| [exponent.low, exponent.high].map(|e| libm::pow(b, e)));
    Bounded::hull(value, ends.as_flattened())
}
