//! The tree of an expression, and its canonical text.

use super::value::Value;
use std::fmt;

/// The words that cannot name a variable. Other functions are known by the `(` that follows them.
pub const RESERVED: [&str; 17] = [
    "sqrt", "ln", "log2", "log10", "exp", "abs", "round", "floor", "ceil", "min", "max", "and",
    "or", "not", "pi", "true", "false",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
    Or,
    And,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Negate,
    Not,
    Sqrt,
    Ln,
    Log2,
    Log10,
    Exp,
    Sin,
    Cos,
    Asin,
    Abs,
    Round,
    Floor,
    Ceil,
    Min,
    Max,
    Sum,
    Mean,
    Count,
    Lambda,
}

/// With how tightly each binds. The first spelling of an operator is the canonical one.
pub(super) const OPERATORS: [(&str, Op, u8); 16] = [
    ("or", Op::Or, 1),
    ("||", Op::Or, 1),
    ("and", Op::And, 2),
    ("&&", Op::And, 2),
    ("<", Op::Less, COMPARISON),
    ("<=", Op::AtMost, COMPARISON),
    (">", Op::Greater, COMPARISON),
    (">=", Op::AtLeast, COMPARISON),
    ("==", Op::Equal, COMPARISON),
    ("!=", Op::Unequal, COMPARISON),
    ("+", Op::Add, 4),
    ("-", Op::Subtract, 4),
    ("*", Op::Multiply, 5),
    ("/", Op::Divide, 5),
    ("^", Op::Power, POWER),
    ("**", Op::Power, POWER),
];
pub(super) const COMPARISON: u8 = 3;
pub(super) const POWER: u8 = 6;

pub(super) const FUNCTIONS: [(&str, Op); 19] = [
    ("not", Op::Not),
    ("sqrt", Op::Sqrt),
    ("ln", Op::Ln),
    ("log2", Op::Log2),
    ("log10", Op::Log10),
    ("exp", Op::Exp),
    ("sin", Op::Sin),
    ("cos", Op::Cos),
    ("asin", Op::Asin),
    ("abs", Op::Abs),
    ("round", Op::Round),
    ("floor", Op::Floor),
    ("ceil", Op::Ceil),
    ("min", Op::Min),
    ("max", Op::Max),
    ("sum", Op::Sum),
    ("mean", Op::Mean),
    ("count", Op::Count),
    ("lambda", Op::Lambda),
];

impl Op {
    pub fn name(self) -> &'static str {
        let operators = OPERATORS.iter().map(|&(name, op, _)| (name, op));
        operators.chain(FUNCTIONS).find(|entry| entry.1 == self).map_or("-", |entry| entry.0)
    }

    pub fn is_inequality(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Greater | Self::AtLeast)
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::Or | Self::And | Self::Not)
    }
}

/// What there is a value for. Where two meet the later one wins: a vertex has its cluster's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Scalar,
    Cluster,
    Vertex,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    Constant(Value),
    Name(String),
    /// A name that is bound to a place in a row.
    Slot(usize),
    Array(String),
    Call(Op, Vec<Node>),
    /// Over the entries of this shape: a value, and the condition that selects the entries.
    Reduce(Op, Shape, Box<[Node; 2]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expression(pub(super) Node);

impl Node {
    pub fn children(&self) -> &[Node] {
        match self {
            Self::Call(_, arguments) => arguments,
            Self::Reduce(.., parts) => &parts[..],
            _ => &[],
        }
    }

    /// This node and all below it.
    pub fn visit<'a>(&'a self, see: &mut dyn FnMut(&'a Node)) {
        see(self);
        self.children().iter().for_each(|child| child.visit(see));
    }

    /// A copy, in which `replace` has the first say on each node from the top down.
    pub fn rewritten(&self, replace: &mut dyn FnMut(&Node) -> Option<Node>) -> Node {
        replace(self).unwrap_or_else(|| match self {
            Self::Call(op, nodes) => {
                Self::Call(*op, nodes.iter().map(|node| node.rewritten(replace)).collect())
            }
            Self::Reduce(op, shape, parts) => {
                Self::Reduce(*op, *shape, parts.each_ref().map(|n| n.rewritten(replace)).into())
            }
            leaf => leaf.clone(),
        })
    }

    /// Whether it takes the graph itself to evaluate this node.
    pub fn is_measurement(&self) -> bool {
        matches!(self, Self::Reduce(..) | Self::Call(Op::Lambda, _))
    }
}

impl Expression {
    /// The names of the scalars in it, each once.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.0.visit(&mut |node| match node {
            Node::Name(name) if !names.contains(&name.as_str()) => names.push(name.as_str()),
            _ => {}
        });
        names
    }

    /// The name, if that is all there is.
    pub fn as_name(&self) -> Option<&str> {
        if let Node::Name(name) = &self.0 { Some(name) } else { None }
    }

    /// Whether it is an inequality, or is made of conditions of which one is.
    pub fn has_inequality(&self) -> bool {
        fn has(node: &Node) -> bool {
            matches!(node, Node::Call(op, parts) if op.is_inequality() || op.is_logical() && parts.iter().any(has))
        }
        has(&self.0)
    }

    /// With each name that has a `place` bound to it, for [`Self::evaluate_row`].
    pub fn bound(&self, place: &dyn Fn(&str) -> Option<usize>) -> Self {
        Self(self.0.rewritten(&mut |node| match node {
            Node::Name(name) => place(name).map(Node::Slot),
            _ => None,
        }))
    }

    /// With each part that needs the graph itself replaced by a name, which is that part's text.
    /// New parts are added to `measurements`.
    pub fn split(&self, measurements: &mut Vec<Self>) -> Self {
        Self(self.0.rewritten(&mut |node| {
            let part = node.is_measurement().then(|| Self(node.clone()))?;
            let name = Node::Name(part.to_string());
            measurements.extend((!measurements.contains(&part)).then_some(part));
            Some(name)
        }))
    }
}

/// The same for any spelling of one tree.
impl fmt::Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(value) => write!(out, "{:e}", value.number.value),
            Self::Name(name) | Self::Array(name) => name.fmt(out),
            Self::Slot(slot) => write!(out, "#{slot}"),
            Self::Call(op, parts) if parts.len() == 2 && OPERATORS.iter().any(|o| o.1 == *op) => {
                write!(out, "({} {} {})", parts[0], op.name(), parts[1])
            }
            Self::Call(op, parts) => {
                let parts: Vec<_> = parts.iter().map(Self::to_string).collect();
                write!(out, "{}({})", op.name(), parts.join(", "))
            }
            Self::Reduce(op, _, parts) => {
                write!(out, "{}({} where {})", op.name(), parts[0], parts[1])
            }
        }
    }
}
