//! The values that one key takes: single ones, lists, ranges and expressions.

use super::node::Node;
use experiment::Result;
use theory::expression::Expression;
use theory::{Cell, Kind};

pub const MAX_POINTS: usize = 100_000;

/// One value of a key, before the other keys are known.
#[derive(Clone, Debug)]
pub enum Term {
    Plain(Cell),
    Formula(Box<Expression>),
    List(Vec<Term>),
}

impl Term {
    /// The names that its formulas use.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Plain(_) => Vec::new(),
            Self::Formula(expression) => expression.names(),
            Self::List(terms) => terms.iter().flat_map(Self::names).collect(),
        }
    }
}

/// To 12 significant digits, so that a grid is the same on every machine.
pub fn rounded(number: f64) -> f64 {
    experiment::rounded(number, 12)
}

/// Every value of a key whose single values have `depth` levels of list.
pub fn sweep(node: &Node, kind: Kind, depth: usize) -> Result<Vec<Term>> {
    let levels = std::iter::successors(Some(node.value), |value| value.as_array()?.first())
        .filter(|v| v.is_array())
        .count();
    if depth > 0 && levels == 0 {
        return Err(node.expected(["a list", "a list of lists"][depth - 1]));
    }
    let items = if levels > depth { node.items() } else { vec![node.clone()] };
    let mut terms = Vec::new();
    for item in &items {
        if item.value.is_table() && depth == 0 && matches!(kind, Kind::Number | Kind::Integer) {
            terms.extend(range(item, kind)?.into_iter().map(|number| Term::Plain(number.into())));
        } else {
            terms.push(term(item, kind, depth)?);
        }
        if terms.len() > MAX_POINTS {
            return Err(node.error(format!("`{}` has more than {MAX_POINTS} values", node.key())));
        }
    }
    if terms.is_empty() {
        Err(node.error(format!("`{}` is an empty list", node.key())))
    } else {
        Ok(terms)
    }
}

fn term(node: &Node, kind: Kind, depth: usize) -> Result<Term> {
    Ok(match (kind, node.value.as_str()) {
        _ if depth > 0 && node.value.is_array() => Term::List(
            node.items().iter().map(|item| term(item, kind, depth - 1)).collect::<Result<_>>()?,
        ),
        (Kind::Flag, _) => Term::Plain(node.flag()?.into()),
        (Kind::Text, _) => Term::Plain(node.text()?.into()),
        (_, Some(_)) => Term::Formula(Box::new(node.expression()?)),
        (_, None) => Term::Plain(rounded(node.number()?).into()),
    })
}

/// `{ from, to, points }` or `{ from, to, step }`, with both ends included. The points of a
/// whole-numbered key are rounded.
fn range(node: &Node, kind: Kind) -> Result<Vec<f64>> {
    node.allow_only(&["from", "to", "points", "step", "scale"])?;
    let (from, to) = (node.required("from")?.number()?, node.required("to")?.number()?);
    let log = node.or("scale", "linear", |scale| scale.choice(&["linear", "log"]))? == "log";
    if log && (from <= 0.0 || to <= 0.0) {
        return Err(node.error("a log range must lie above 0"));
    }
    let (intervals, to) = match (node.get("points"), node.get("step")) {
        (Some(points), None) => (points.whole(2, MAX_POINTS as u64)? as f64 - 1.0, to),
        (None, Some(step)) if !log => {
            let intervals = ((to - from) / step.number()? + 1e-9).floor();
            if !(0.0..MAX_POINTS as f64).contains(&intervals) {
                return Err(step.error(format!(
                    "`step` must lead from `from` to `to` in under {MAX_POINTS} steps"
                )));
            }
            (intervals, from + intervals * step.number()?)
        }
        _ => return Err(node.error("a range takes `points`, or else `step` on a linear scale")),
    };
    let at = |index: usize| {
        let share = index as f64 / intervals.max(1.0);
        let number =
            if log { from * libm::pow(to / from, share) } else { from + (to - from) * share };
        let is_zero = !log && number.abs() < 1e-13 * from.abs();
        if kind == Kind::Integer || is_zero { number.round() + 0.0 } else { rounded(number) }
    };
    let mut numbers: Vec<f64> = (0..=intervals as usize).map(at).collect();
    numbers.dedup();
    Ok(numbers)
}

/// Each way to pick one index below each of `lengths`, the last varying fastest; `None` if there
/// are more than `limit`.
pub fn combinations(lengths: Vec<usize>, limit: usize) -> Option<impl Iterator<Item = Vec<usize>>> {
    let count = lengths
        .iter()
        .try_fold(1, |count: usize, &length| count.checked_mul(length))
        .filter(|&count| count <= limit)?;
    Some((0..count).map(move |mut index| {
        let mut picks = lengths.clone();
        for pick in picks.iter_mut().rev() {
            (*pick, index) = (index % *pick, index / *pick);
        }
        picks
    }))
}
