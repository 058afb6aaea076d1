//! What the operators and functions of an expression do.

use exmex::{BinOp, MakeOperators, MatchLiteral, Operator};

/// Two computed numbers this close, relatively plus absolutely, are too close to order.
const TOLERANCE: (f64, f64) = (1e-6, 1e-12);
/// The truth of a comparison whose sides are too close to order. True is 1 and false is 0.
pub const TOO_CLOSE: f64 = 0.5;

pub const RESERVED: [&str; 15] = [
    "sqrt", "ln", "log2", "log10", "exp", "abs", "round", "floor", "ceil", "min", "max", "and",
    "or", "not", "pi",
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Value {
    /// NaN if a number that it needs is missing.
    pub number: f64,
    /// For an inequality, the side that should be smaller over the other; the largest such ratio
    /// for `and`, and the least for `or`.
    pub ratio: Option<f64>,
    /// The largest of a list of arguments, whose least is `number`.
    most: Option<f64>,
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self { number, ..Self::default() }
    }
}

impl std::str::FromStr for Value {
    type Err = std::num::ParseFloatError;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<f64>().map(Self::from)
    }
}

impl Value {
    /// 1, 0, [`TOO_CLOSE`] or NaN.
    pub fn truth(self) -> f64 {
        if self.number.is_nan() || self.ratio.is_some() {
            self.number
        } else {
            f64::from(u8::from(self.number != 0.0))
        }
    }

    fn largest(self) -> f64 {
        self.most.unwrap_or(self.number)
    }
}

/// Whole numbers compare exactly.
fn less(Value { number: a, .. }: Value, Value { number: b, .. }: Value, or_equal: bool) -> Value {
    let close = (a - b).abs() <= TOLERANCE.0 * a.abs().min(b.abs()) + TOLERANCE.1;
    let number = match a.partial_cmp(&b) {
        None => f64::NAN,
        Some(_) if a != b && close && (a.fract() != 0.0 || b.fract() != 0.0) => TOO_CLOSE,
        Some(order) => f64::from(u8::from(order.is_lt() || (or_equal && order.is_eq()))),
    };
    let meaningful = a >= 0.0 && b >= 0.0 && a.max(b) > TOLERANCE.1;
    Value { number, ratio: Some(if meaningful { a / b } else { f64::NAN }), most: None }
}

fn and(a: Value, b: Value) -> Value {
    let (x, y) = (a.truth(), b.truth());
    let number = if x == 0.0 || y == 0.0 { 0.0 } else { unless_missing(x, y, f64::min) };
    let [p, q] = [a, b].map(|side| side.ratio.unwrap_or(f64::NAN));
    // No constant in one side makes up for another that is plainly false.
    let is_blocked =
        (x == 0.0 && p.is_nan() && !q.is_nan()) || (y == 0.0 && q.is_nan() && !p.is_nan());
    let ratio = match number {
        _ if number.is_nan() => f64::NAN,
        _ if is_blocked => f64::INFINITY,
        _ => p.max(q),
    };
    Value { number, ratio: Some(ratio), most: None }
}

fn not(a: Value) -> Value {
    Value { number: 1.0 - a.truth(), ratio: Some(a.ratio.map_or(f64::NAN, f64::recip)), most: None }
}

fn equal(a: Value, b: Value) -> Value {
    Value { ratio: Some(f64::NAN), ..and(less(a, b, true), less(b, a, true)) }
}

fn unless_missing(a: f64, b: f64, pick: fn(f64, f64) -> f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { pick(a, b) }
}

#[derive(Clone, Debug)]
pub struct Language;

impl MakeOperators<Value> for Language {
    fn make<'a>() -> Vec<Operator<'a, Value>> {
        let rule = |prio, apply| BinOp { apply, prio, is_commutative: false };
        let binary = |name, prio, apply| Operator::make_bin(name, rule(prio, apply));
        let unary = Operator::<Value>::make_unary;
        vec![
            binary(";", 0, |a: Value, b: Value| Value {
                number: unless_missing(a.number, b.number, f64::min),
                most: Some(unless_missing(a.largest(), b.largest(), f64::max)),
                ratio: None,
            }),
            binary("or", 1, |a, b| not(and(not(a), not(b)))),
            binary("and", 2, and),
            binary("<", 3, |a, b| less(a, b, false)),
            binary("<=", 3, |a, b| less(a, b, true)),
            binary(">", 3, |a, b| less(b, a, false)),
            binary(">=", 3, |a, b| less(b, a, true)),
            binary("==", 3, equal),
            binary("!=", 3, |a, b| not(equal(a, b))),
            Operator::make_bin_unary("+", rule(4, |a, b| (a.number + b.number).into()), |a| a),
            Operator::make_bin_unary("-", rule(4, |a, b| (a.number - b.number).into()), |a| {
                (-a.number).into()
            }),
            binary("*", 5, |a, b| (a.number * b.number).into()),
            binary("/", 5, |a, b| (a.number / b.number).into()),
            binary("~", 6, |a, b| (a.number * b.number).into()),
            binary("^", 7, |a, b| libm::pow(a.number, b.number).into()),
            unary("sqrt", |a| a.number.sqrt().into()),
            unary("ln", |a| libm::log(a.number).into()),
            unary("log2", |a| libm::log2(a.number).into()),
            unary("log10", |a| libm::log10(a.number).into()),
            unary("exp", |a| libm::exp(a.number).into()),
            unary("abs", |a| a.number.abs().into()),
            unary("round", |a| a.number.round().into()),
            unary("floor", |a| a.number.floor().into()),
            unary("ceil", |a| a.number.ceil().into()),
            unary("min", |a| a.number.into()),
            unary("max", |a| a.largest().into()),
            unary("not", not),
            Operator::make_constant("pi", std::f64::consts::PI.into()),
        ]
    }
}

impl MatchLiteral for Language {
    fn is_literal(text: &str) -> Option<&str> {
        let digits = |from: usize| {
            from + text[from..].bytes().take_while(|b| b.is_ascii_digit() || *b == b'.').count()
        };
        let mantissa = digits(0);
        let end = match text.as_bytes()[mantissa..] {
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(mantissa + 2),
            [b'e' | b'E', b'0'..=b'9', ..] => digits(mantissa + 1),
            _ => mantissa,
        };
        (mantissa > 0).then(|| &text[..end])
    }
}
