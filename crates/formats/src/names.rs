//! What a file calls its vertices.

use crate::cells::{canonical, plain_integer};
use crate::spreadsheet::spreadsheet_plain;
use foldhash::{HashMap, HashSet};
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
    /// If rows of points were set aside: the names of all rows, and the row of each vertex.
    pub(crate) all_rows: Option<(Box<Names>, Vec<usize>)>,
}

impl Names {
    /// `0`, `1`, … `n − 1`.
    pub fn numbered(n: usize) -> Self {
        Self::new(Spelling::Run(0..n), true)
    }

    /// `1`, `2`, … `n`.
    pub(crate) fn from_one(n: usize) -> Self {
        Self::new(Spelling::Run(1..n + 1), true)
    }

    pub(crate) fn new(spelling: Spelling, ordered: bool) -> Self {
        Self { spelling, ids: None, ordered, all_rows: None }
    }

    /// For a file that names a vertex only where it has an edge.
    pub(crate) fn of_edges(spelling: Spelling) -> Self {
        let ordered = matches!(spelling, Spelling::Run(_));
        Self::new(spelling, ordered)
    }

    /// Names the vertices by `labels` if each has one of its own, and keeps the ids as well.
    pub(crate) fn relabel<'a>(&mut self, labels: impl Iterator<Item = &'a str> + Clone) -> bool {
        let fit = labels.clone().collect::<HashSet<_>>().len() == self.len();
        if fit {
            self.ids = Some(std::mem::replace(&mut self.spelling, Spelling::text(labels)));
        }
        fit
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
            all_rows: (self.all_rows.as_ref())
                .map(|(all, rows)| (all.clone(), vertices.iter().map(|&v| rows[v]).collect())),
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

    /// The vertex's name as a number, if the file numbers its vertices.
    pub fn number(&self, vertex: usize) -> Option<usize> {
        match self {
            Self::Run(run) => Some(run.start + vertex),
            Self::Numbers(numbers) => Some(numbers[vertex] as usize),
            Self::Text { .. } => None,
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

    /// The inverse of [`Self::get`]. It also knows a number in another spelling, and a name that was
    /// made safe for a spreadsheet.
    pub fn finder(&self) -> impl Fn(&str) -> Option<usize> {
        let listed = if matches!(self, Self::Run(_)) { 0 } else { self.len() };
        let mut vertices: HashMap<_, _> = (0..listed).map(|v| (self.get(v), v)).collect();
        for v in 0..listed {
            if let Cow::Owned(number) = canonical(&self.get(v), false) {
                vertices.entry(number.into()).or_insert(v);
            }
        }
        let exact = move |name: &str| match self {
            Self::Run(run) => {
                let number = plain_integer(name)? as usize;
                run.contains(&number).then(|| number - run.start)
            }
            _ => vertices.get(name).copied(),
        };
        move |name| {
            exact(&spreadsheet_plain(name))
                .or_else(|| exact(name))
                .or_else(|| exact(&canonical(name, true)))
        }
    }
}
