//! Giving the names in an expression their meanings, and checking that its parts fit.

use super::syntax::{Expression, Node, Op, Shape};
use crate::bounded::Bounded;

/// Definitions that use each other could otherwise double a tree's size at every step. It also
/// bounds the depth of the recursions over a tree.
const MAX_NODES: usize = 2000;

/// What a name stands for.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// A value of this shape, and whether it is true or false.
    Given(Shape, bool),
    Defined(Resolved),
}

/// An expression with its definitions written out.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub expression: Expression,
    pub shape: Shape,
    pub is_condition: bool,
}

/// The meaning of a name, given whether it stands where an array must.
type LookUp<'a> = &'a dyn Fn(&str, bool) -> Result<Meaning, String>;

impl Expression {
    /// # Errors
    /// Those of `meaning`, or if a function has the wrong kind of argument.
    pub fn resolve(&self, meaning: LookUp) -> Result<Resolved, String> {
        let (resolved, mut size) = (resolve(&self.0, meaning, false)?, 0);
        resolved.expression.0.visit(&mut |_| size += 1);
        if size > MAX_NODES {
            return Err(format!("with its quantities written out it has over {MAX_NODES} parts"));
        }
        Ok(resolved)
    }
}

fn resolve(node: &Node, meaning: LookUp, in_reduction: bool) -> Result<Resolved, String> {
    let in_reduction = match node {
        Node::Reduce(..) | Node::Call(Op::Sum | Op::Mean | Op::Count, _) => true,
        Node::Call(Op::Min | Op::Max, arguments) => in_reduction || arguments.len() == 1,
        _ => in_reduction,
    };
    let mut parts = Vec::new();
    for child in node.children() {
        parts.push(resolve(child, meaning, in_reduction)?);
    }
    let shape = parts.iter().map(|part| part.shape).max().unwrap_or(Shape::Scalar);
    let done = |node, shape, is_condition| {
        Ok(Resolved { expression: Expression(node), shape, is_condition })
    };
    match *node {
        Node::Name(ref name) => match meaning(name, in_reduction)? {
            Meaning::Defined(resolved) => Ok(resolved),
            Meaning::Given(Shape::Scalar, is_flag) => done(node.clone(), Shape::Scalar, is_flag),
            Meaning::Given(shape, is_flag) => done(Node::Array(name.clone()), shape, is_flag),
        },
        Node::Call(Op::Lambda, _) if shape != Shape::Scalar => {
            Err("`lambda` takes one number, not an array".into())
        }
        Node::Reduce(op, ..) | Node::Call(op @ (Op::Sum | Op::Mean | Op::Count), _) => {
            reduction(op, shape, parts)
        }
        Node::Call(op @ (Op::Min | Op::Max), _) if reduces(&parts) => reduction(op, shape, parts),
        Node::Call(op, _) => {
            let compares = op.is_inequality() || matches!(op, Op::Equal | Op::Unequal);
            let arguments = parts.into_iter().map(|part| part.expression.0).collect();
            done(Node::Call(op, arguments), shape, compares || op.is_logical())
        }
        _ => done(node.clone(), Shape::Scalar, false),
    }
}

/// Whether `min` or `max` with these arguments goes over an array, and not over a list.
fn reduces(parts: &[Resolved]) -> bool {
    match parts {
        [only] => only.shape != Shape::Scalar,
        [value, condition] => {
            condition.is_condition && !value.is_condition && condition.shape != Shape::Scalar
        }
        _ => false,
    }
}

fn reduction(op: Op, shape: Shape, parts: Vec<Resolved>) -> Result<Resolved, String> {
    if shape == Shape::Scalar {
        return Err(format!("`{}` needs an array here, such as `degree`", op.name()));
    } else if parts.get(1).is_some_and(|condition| !condition.is_condition) {
        return Err(format!("`{}` selects its entries by a condition, not a number", op.name()));
    } else if op == Op::Count && parts.len() == 1 && !parts[0].is_condition {
        return Err("`count` needs a condition, such as `degree > 2`".into());
    }
    let is_counted = op == Op::Count && !parts[0].is_condition;
    let one = || Node::Constant(Bounded::exact(1.0).into());
    let mut nodes = parts.into_iter().map(|part| part.expression.0);
    let value = nodes.next().unwrap_or_else(one);
    // `1 or x` is 1 for each entry of `x`, and still names the array that is counted.
    let value = if is_counted { Node::Call(Op::Or, vec![one(), value]) } else { value };
    let parts = [value, nodes.next().unwrap_or_else(one)];
    let node = Node::Reduce(if op == Op::Count { Op::Sum } else { op }, shape, parts.into());
    Ok(Resolved { expression: Expression(node), shape: Shape::Scalar, is_condition: false })
}
