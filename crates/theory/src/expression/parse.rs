//! Reading an expression as it would be read on paper, and refusing what has no one reading.

use super::syntax::{
    COMPARISON, Expression, FUNCTIONS, Node, OPERATORS, Op, POWER, RESERVED, Shape,
};
use crate::bounded::Bounded;
use crate::names::unknown;

const MAX_LENGTH: usize = 2000;
const MAX_NESTING: usize = 32;
const PUNCTUATION: [&str; 3] = ["(", ")", ","];

impl Expression {
    /// # Errors
    /// With the cause, if `text` is no expression or is past a limit.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text.trim_start(), last: "", depth: 0 };
        let tree = match text.len() > MAX_LENGTH {
            true => Err(format!("it has more than {MAX_LENGTH} characters")),
            false => parser.operators(0).and_then(|tree| parser.close("").map(|()| tree)),
        };
        tree.map(Self).map_err(|cause| format!("cannot read the expression `{text:.80}`: {cause}"))
    }
}

struct Parser<'a> {
    rest: &'a str,
    last: &'a str,
    depth: usize,
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn starts_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit() || c == '.')
}

fn constant(number: f64) -> Node {
    Node::Constant(Bounded::exact(number).into())
}

impl<'a> Parser<'a> {
    /// The next token, which is empty at the end.
    fn peek(&self) -> &'a str {
        let text = self.rest;
        let run = |from: usize, takes: fn(char) -> bool| {
            text[from..].find(|c| !takes(c)).map_or(text.len(), |length| from + length)
        };
        let digits = |from| run(from, |c| c.is_ascii_digit() || c == '.');
        let end = match text.chars().next() {
            None => 0,
            Some(_) if starts_number(text) => match text.as_bytes()[digits(0)..] {
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(digits(0) + 2),
                [b'e' | b'E', b'0'..=b'9', ..] => digits(digits(0) + 1),
                _ => digits(0),
            },
            Some(first) if is_word_character(first) => run(0, is_word_character),
            Some(first) => {
                let signs = OPERATORS.iter().map(|entry| entry.0).filter(|s| text.starts_with(s));
                signs.map(str::len).max().unwrap_or(first.len_utf8())
            }
        };
        &text[..end]
    }

    fn next(&mut self) -> &'a str {
        self.last = self.peek();
        self.rest = self.rest[self.last.len()..].trim_start();
        self.last
    }

    fn take(&mut self, token: &str) -> bool {
        self.peek() == token && self.next() == token
    }

    fn operator(&self) -> Option<(Op, u8)> {
        OPERATORS.iter().find(|entry| entry.0 == self.peek()).map(|entry| (entry.1, entry.2))
    }

    /// Operands joined by the operators that bind more tightly than `floor`.
    fn operators(&mut self, floor: u8) -> Result<Node, String> {
        let mut left = self.signed(|parser| parser.power())?;
        while let Some((op, strength)) = self.operator().filter(|entry| entry.1 > floor) {
            self.next();
            left = Node::Call(op, vec![left, self.operators(strength)?]);
            if strength == COMPARISON && self.operator().is_some_and(|next| next.1 == COMPARISON) {
                return Err("join two comparisons with `and`".into());
            }
        }
        Ok(left)
    }

    fn signed(&mut self, read: fn(&mut Self) -> Result<Node, String>) -> Result<Node, String> {
        let mut is_negative = false;
        while self.take("-") || self.take("+") {
            is_negative ^= self.last == "-";
        }
        let node = read(self)?;
        Ok(if is_negative { Node::Call(Op::Negate, vec![node]) } else { node })
    }

    fn power(&mut self) -> Result<Node, String> {
        let is_next = |parser: &Self| parser.operator().is_some_and(|entry| entry.1 == POWER);
        let base = self.operand()?;
        if !is_next(self) {
            return Ok(base);
        }
        self.next();
        let exponent = self.signed(|parser| parser.operand())?;
        if is_next(self) {
            return Err("write a power of a power with parentheses".into());
        }
        Ok(Node::Call(Op::Power, vec![base, exponent]))
    }

    fn operand(&mut self) -> Result<Node, String> {
        let is_operator = self.operator().is_some();
        match self.next() {
            "(" => self.nested(|parser| parser.operators(0)),
            "pi" => Ok(Node::Constant(Bounded::rounded(std::f64::consts::PI).into())),
            "true" => Ok(constant(1.0)),
            "false" => Ok(constant(0.0)),
            "" => Err("a number is missing at its end".into()),
            token if is_operator || PUNCTUATION.contains(&token) => {
                Err(format!("a number is missing before `{token}`"))
            }
            token if starts_number(token) => {
                token.parse().map(constant).map_err(|_| format!("`{token}` is no number"))
            }
            token if !token.starts_with(is_word_character) => {
                Err(format!("`{token}` is no operator"))
            }
            name if self.take("(") => match FUNCTIONS.iter().find(|entry| entry.0 == name) {
                Some(&(_, op)) => self.nested(|parser| parser.arguments(op)),
                None => Err(unknown("function", name, FUNCTIONS.map(|entry| entry.0))),
            },
            name if RESERVED.contains(&name) => Err(format!("`{name}` needs parentheses")),
            name => Ok(Node::Name(name.into())),
        }
    }

    /// A reduction's shape is a placeholder until its names are resolved.
    fn arguments(&mut self, op: Op) -> Result<Node, String> {
        let mut arguments = vec![self.operators(0)?];
        let reduces = matches!(op, Op::Min | Op::Max | Op::Sum | Op::Mean | Op::Count);
        let is_list = matches!(op, Op::Min | Op::Max);
        if reduces && (self.take("where") || self.take("if") || !is_list && self.take(",")) {
            let parts = [arguments.remove(0), self.operators(0)?];
            return Ok(Node::Reduce(op, Shape::Scalar, parts.into()));
        }
        while is_list && self.take(",") {
            arguments.push(self.operators(0)?);
        }
        Ok(Node::Call(op, arguments))
    }

    fn nested(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Node, String>,
    ) -> Result<Node, String> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(format!("it nests more than {MAX_NESTING} deep"));
        }
        let node = read(self)?;
        self.depth -= 1;
        self.close(")").map(|()| node)
    }

    fn close(&mut self, end: &str) -> Result<(), String> {
        let last = self.last;
        match self.next() {
            token if token == end => Ok(()),
            "" => Err("a `(` has no `)`".into()),
            ")" => Err("a `)` has no `(`".into()),
            "," => Err("only min and max take a list; the decimal mark is a point".into()),
            token
                if token == "(" || starts_number(token) || token.starts_with(is_word_character) =>
            {
                Err(format!("an operator is missing between `{last}` and `{token}`"))
            }
            token => Err(format!("`{token}` is no operator")),
        }
    }
}
