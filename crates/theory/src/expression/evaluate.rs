//! The value of an expression over scalars.

use super::syntax::{Expression, Node, Op};
use super::value::Value;
use crate::cell::Cell;

impl Node {
    /// `leaf` gives the value of a name, a slot or an array.
    pub(super) fn value(&self, leaf: &impl Fn(&Node) -> Value) -> Value {
        match self {
            Self::Constant(value) => *value,
            Self::Call(op, arguments) => apply(*op, arguments.iter().map(|node| node.value(leaf))),
            _ => leaf(self),
        }
    }
}

fn apply(op: Op, mut arguments: impl ExactSizeIterator<Item = Value>) -> Value {
    let first = arguments.next().unwrap_or(Value::MISSING);
    match arguments.len() {
        0 => op.unary(first),
        _ => arguments.fold(first, |left, right| op.binary(left, right)),
    }
}

impl Expression {
    /// With the cell of each name. What needs the graph itself is missing: see [`Self::measure`].
    pub fn evaluate(&self, cell: &dyn Fn(&str) -> Cell) -> Value {
        self.0.value(&|node| match node {
            Node::Name(name) => (&cell(name)).into(),
            _ => Value::MISSING,
        })
    }

    /// Of an expression that is [bound](Self::bound) to the places of this row.
    pub fn evaluate_row(&self, row: &[Cell]) -> Value {
        self.0.value(&|node| match node {
            Node::Slot(slot) => row.get(*slot).map_or(Value::MISSING, Value::from),
            _ => Value::MISSING,
        })
    }
}
