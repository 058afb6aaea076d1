//! What a named value means. Tables, figures and `compare` ask this, and never read a name's spelling.

use crate::cell::Kind;

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
    pub role: Role,
    pub natural: Natural,
    pub depends: Depends,
    /// Whether its formula magnifies rounding errors, by a root of a difference or by a near tie.
    pub is_sensitive: bool,
    /// Its label in a legend: TeX mathematics, or text with mathematics between dollar signs.
    /// Empty if the name must serve.
    pub symbol: String,
    /// Plain words that stand before the symbol on an axis.
    pub words: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Measured,
    /// The experiment sets it: a key of a graph, or a variable.
    Parameter,
    /// A setting of a method.
    Setting,
    /// It tells apart the rows of one graph, as `method` does. They are never averaged unasked.
    Variant,
    /// A statement's verdict.
    Verdict,
    /// Whether the statement of this name applies.
    Premise(String),
    /// Left side over right side of the premise of this statement: it applies below 1.
    PremiseRatio(String),
    /// Left side over right side of this bound. It counts only where the bound applies.
    BoundRatio(String),
}

/// The scale that suits a quantity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Natural {
    /// Its values must tell.
    Any,
    /// From about 0 to 1.
    Score,
    /// Positive, over orders of magnitude.
    Magnitude,
}

/// What a value depends on, and so when two correct computations may disagree on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depends {
    /// The graph alone.
    Graph,
    /// The judged partition. One that was searched for starts from `F`.
    Partition,
    /// `F`, which is not unique if `λₖ = λₖ₊₁`.
    Vectors,
    /// How far the search for `φ_G(k)` came, which starts from `F` and changes between versions.
    Search,
    /// The way in which it was computed.
    Computation,
}

impl Column {
    /// A measured value with no label, which may depend on `F`.
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self {
            name: name.into(),
            kind,
            role: Role::Measured,
            natural: if kind == Kind::Flag { Natural::Score } else { Natural::Any },
            depends: Depends::Vectors,
            is_sensitive: false,
            symbol: String::new(),
            words: String::new(),
        }
    }

    pub fn number(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Number)
    }

    pub fn integer(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Integer)
    }

    pub fn flag(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Flag)
    }

    pub fn text(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Text)
    }

    pub fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub fn natural(self, natural: Natural) -> Self {
        Self { natural, ..self }
    }

    pub fn depends(self, depends: Depends) -> Self {
        Self { depends, ..self }
    }

    pub fn sensitive(self) -> Self {
        Self { is_sensitive: true, ..self }
    }

    pub fn symbol(self, symbol: &str) -> Self {
        Self { symbol: symbol.into(), ..self }
    }

    pub fn words(self, words: &str) -> Self {
        Self { words: words.into(), ..self }
    }
}
