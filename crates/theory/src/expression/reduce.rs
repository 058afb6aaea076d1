//! The parts of an expression that need the graph itself: sums and extremes over arrays, and `λⱼ`.

use super::syntax::{Expression, Node, Op, Shape};
use super::value::{Truth, Value};
use crate::bounded::Bounded;
use crate::cell::Cell;
use graph::Sum;

/// What is known of one graph.
pub trait Source {
    fn scalar(&self, name: &str) -> Cell;
    /// The entries of an array, for each vertex or each cluster.
    fn array(&self, name: &str, shape: Shape) -> Vec<Cell>;
    /// `λⱼ`, counting from 1.
    fn eigenvalue(&self, j: usize) -> Cell;
}

impl Expression {
    /// The value of a [resolved](Self::resolve) scalar expression. Each reduction costs one pass
    /// over its arrays, and its interval allows for entries that may or may not be selected.
    pub fn measure(&self, source: &dyn Source) -> Value {
        with_constants(&self.0, source).value(&|_| Value::MISSING)
    }
}

/// With all that is scalar worked out, so that only arrays are left.
fn with_constants(node: &Node, source: &dyn Source) -> Node {
    node.rewritten(&mut |node| {
        Some(Node::Constant(match node {
            Node::Name(name) => (&source.scalar(name)).into(),
            Node::Reduce(op, shape, parts) => reduce(*op, *shape, parts, source),
            Node::Call(Op::Lambda, index) => {
                let j = Expression(index[0].clone()).measure(source).number.value;
                let is_index = j >= 1.0 && j.fract() == 0.0;
                if is_index { (&source.eigenvalue(j as usize)).into() } else { Value::MISSING }
            }
            _ => return None,
        }))
    })
}

fn reduce(op: Op, shape: Shape, parts: &[Node; 2], source: &dyn Source) -> Value {
    let mut arrays: Vec<(String, Vec<Cell>)> = Vec::new();
    let [value, condition] = parts.each_ref().map(|part| {
        with_constants(part, source).rewritten(&mut |node| {
            let Node::Array(name) = node else { return None };
            Some(Node::Slot(arrays.iter().position(|array| array.0 == *name).unwrap_or_else(
                || {
                    arrays.push((name.clone(), source.array(name, shape)));
                    arrays.len() - 1
                },
            )))
        })
    });
    let mut entries = Vec::new();
    for index in 0..arrays.first().map_or(0, |array| array.1.len()) {
        let leaf = |node: &Node| match node {
            Node::Slot(slot) => (&arrays[*slot].1[index]).into(),
            _ => Value::MISSING,
        };
        let selected = condition.value(&leaf);
        if selected.truth >= Truth::Unknown {
            let entry = value.value(&leaf);
            if entry.is_missing() || selected.is_missing() {
                return Value::MISSING;
            }
            let weight = Value::condition(selected.truth, selected.as_computed()).number;
            entries.push(Entry { number: entry.number, weight });
        }
    }
    match op {
        Op::Max => largest(entries.iter().copied()).into(),
        Op::Min => (-largest(entries.iter().map(|e| Entry { number: -e.number, ..*e }))).into(),
        Op::Mean => {
            let count = sum(entries.iter().map(|entry| entry.weight));
            Op::Divide.binary(weighted_sum(&entries).into(), count.into())
        }
        _ => weighted_sum(&entries).into(),
    }
}

/// An entry that may be selected. Its weight is 1 or 0, with both in its interval if in doubt.
#[derive(Clone, Copy)]
struct Entry {
    number: Bounded,
    weight: Bounded,
}

/// Missing if no entry is selected.
fn largest(entries: impl Iterator<Item = Entry> + Clone) -> Bounded {
    let end = |end: fn(Bounded) -> f64| {
        let selected = entries.clone().filter(|entry| end(entry.weight) == 1.0);
        selected.map(|entry| end(entry.number)).reduce(f64::max)
    };
    Bounded {
        value: end(|x| x.value).unwrap_or(f64::NAN),
        low: end(|x| x.low).unwrap_or(f64::NEG_INFINITY),
        high: end(|x| x.high).unwrap_or(f64::INFINITY),
    }
}

fn weighted_sum(entries: &[Entry]) -> Bounded {
    sum(entries.iter().map(|entry| entry.number * entry.weight))
}

/// Its rounding error is a small share of the terms' sizes, however many they are.
fn sum(terms: impl ExactSizeIterator<Item = Bounded> + Clone) -> Bounded {
    let total = |end: fn(Bounded) -> f64| match terms.clone().map(end).sum::<f64>() {
        plain if plain.is_finite() => Sum::of(terms.clone().map(end)),
        infinite => infinite,
    };
    let size = total(|x| x.low.abs().max(x.high.abs()));
    let are_counts = terms.clone().all(|x| x.low.fract() == 0.0 && x.high.fract() == 0.0);
    let is_exact = are_counts && size < 1e15 || !size.is_finite();
    let error = if is_exact { 0.0 } else { Bounded::rounded(size).width() };
    Bounded::hull(total(|x| x.value), &[total(|x| x.low) - error, total(|x| x.high) + error])
}
