//! What a file calls its vertices.

use crate::cells::plain_integer;
use foldhash::HashMap;
use std::borrow::Cow;
use std::ops::Range;

/// The file's own name for each vertex. No two are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Names {
    pub(crate) spelling: Spelling,
    /// The ids of a file whose names are its labels.
    pub(crate) ids: Option<Spelling>,
    /// Whether the file gives its vertices an order, which a bare column of labels can follow.
    pub(crate) ordered: bool,
}

impl Names {
    /// `0`, `1`, … `n − 1`.
    pub fn numbered(n: usize) -> Self {
        Self::new(Spelling::Run(0..n), true)
    }

    pub(crate) fn new(spelling: Spelling, ordered: bool) -> Self {
        Self { spelling, ids: None, ordered }
    }

    pub fn get(&self, vertex: usize) -> Cow<'_, str> {
        self.spelling.get(vertex)
    }

    pub fn len(&self) -> usize {
        self.spelling.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The names of `vertices`, in that order.
    pub fn select(&self, vertices: &[usize]) -> Self {
        Self {
            spelling: self.spelling.select(vertices),
            ids: self.ids.as_ref().map(|ids| ids.select(vertices)),
            ordered: self.ordered,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    Run(Range<usize>),
    Numbers(Vec<u32>),
    Text { joined: String, ends: Vec<usize> },
}

impl Spelling {
    pub fn text(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut joined = String::new();
        let mut append = |name: &str| {
            joined += name;
            joined.len()
        };
        let ends = names.into_iter().map(|name| append(name.as_ref())).collect();
        Self::Text { joined, ends }
    }

    pub fn get(&self, vertex: usize) -> Cow<'_, str> {
        match self {
            Self::Run(run) => {
                assert!(vertex < run.len(), "no such vertex");
                (run.start + vertex).to_string().into()
            }
            Self::Numbers(numbers) => numbers[vertex].to_string().into(),
            Self::Text { joined, ends } => {
                joined[vertex.checked_sub(1).map_or(0, |before| ends[before])..ends[vertex]].into()
            }
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Run(run) => run.len(),
            Self::Numbers(numbers) => numbers.len(),
            Self::Text { ends, .. } => ends.len(),
        }
    }

    fn select(&self, vertices: &[usize]) -> Self {
        let vertices = vertices.iter().copied();
        match self {
            Self::Run(run) => Self::Numbers(vertices.map(|v| (run.start + v) as u32).collect()),
            Self::Numbers(numbers) => Self::Numbers(vertices.map(|v| numbers[v]).collect()),
            Self::Text { .. } => Self::text(vertices.map(|v| self.get(v))),
        }
    }

    /// The inverse of [`Self::get`].
    pub fn finder(&self) -> impl Fn(&str) -> Option<usize> {
        let listed = if matches!(self, Self::Run(_)) { 0 } else { self.len() };
        let vertices: HashMap<_, _> = (0..listed).map(|v| (self.get(v), v)).collect();
        move |name| match self {
            Self::Run(run) => {
                let number = plain_integer(name)? as usize;
                run.contains(&number).then(|| number - run.start)
            }
            _ => vertices.get(name).copied(),
        }
    }
}
