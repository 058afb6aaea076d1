//! Files that list each vertex with its neighbours: adjacency lists and LGL.

use crate::cells::{Decimal, whole};
use crate::error::{Parsed, Problem};
use crate::listing::Listing;
use crate::name_checks::check_names;
use crate::names::Names;
use crate::numbering::{Interner, Key, settle_names};
use crate::rows::{Dialect, Rows};
use crate::source::{is_comment, lines};
use foldhash::HashSet;
use graph::EdgeList;
use std::borrow::Cow;

/// This many lines are searched for LGL's `# vertex`.
const SEARCHED_LINES: usize = 10_000;

#[derive(Default)]
struct Collected<'a> {
    known: Interner<'a>,
    /// Where each name first stood, and whether it stood in quotes.
    places: Vec<(&'a str, bool)>,
    edges: EdgeList,
    /// Vertices that head a list, as self-loops, so that those without neighbours are numbered too.
    heads: EdgeList,
}

impl<'a> Collected<'a> {
    fn vertex(&mut self, name: Cow<'a, str>, line: &'a str, quoted: bool) -> u32 {
        let vertex = self.known.number(name);
        self.places.resize(self.known.names.len(), (line, quoted));
        vertex
    }

    fn neighbour(&mut self, row: &Rows<'a>, column: usize) -> Parsed<u32> {
        match &row.cells[column] {
            name if name.is_empty() => Err(Problem::at(row.line, "a vertex name is missing")),
            name if name.starts_with('{') => Err(Problem::at(
                row.line,
                "NetworkX's multiline adjacency lists are not read: save the graph with write_graphml",
            )),
            name => Ok(self.vertex(name.clone(), row.line, row.is_quoted(column))),
        }
    }

    fn head(&mut self, name: Cow<'a, str>, line: &'a str, quoted: bool) -> Parsed<u32> {
        if name.is_empty() || name.contains(": ") {
            return Err(Problem::at(line, "a list must start with its vertex and a separator"));
        }
        let vertex = self.vertex(name, line, quoted);
        self.heads.push(vertex, vertex, 1.0);
        Ok(vertex)
    }

    fn finish(self, weights: Option<String>) -> Parsed<Listing> {
        check_names(&self.known, false, |name, bare| {
            let (line, quoted) = self.places[self.known.find(Key::new(name))? as usize];
            (!(bare && quoted)).then_some(line)
        })?;
        if self.heads.is_empty() {
            return Err(Problem::new("the file has no rows of data"));
        }
        let mut lists = vec![self.edges, self.heads];
        let names = Names::of_edges(settle_names(self.known, &mut lists));
        lists.pop();
        Ok(Listing::new(names, lists, weights))
    }
}

/// A line for each vertex: its name, maybe with a colon, and then its neighbours.
pub(crate) fn parse_lists(text: &str) -> Parsed<Listing> {
    let is_used =
        |&mark: &u8| lines(text).any(|line| !is_comment(line) && line.as_bytes().contains(&mark));
    let mut dialect = Dialect::BLANK_SEPARATED;
    dialect.separator = [b';', b','].into_iter().find(is_used).unwrap_or(dialect.separator);
    let (mut rows, mut found) = (dialect.rows(text), Collected::default());
    while rows.advance()? {
        let name = match &rows.cells[0] {
            Cow::Borrowed(name) if !rows.is_quoted(0) => name.trim_end_matches(':').into(),
            quoted => quoted.clone(),
        };
        let head = found.head(name, rows.line, rows.is_quoted(0))?;
        for column in 1..rows.cells.len() {
            let neighbour = found.neighbour(&rows, column)?;
            found.edges.push(head, neighbour, 1.0);
        }
    }
    found.finish(None)
}

/// The vertex in a line `# vertex`.
fn lgl_head(line: &str) -> Option<&str> {
    let name = line.trim_start().strip_prefix('#')?.trim();
    (!name.is_empty() && !name.contains(char::is_whitespace)).then_some(name)
}

/// A line `# vertex`, and below it a line for each neighbour, maybe with a weight.
pub(crate) fn parse_lgl(text: &str) -> Parsed<Listing> {
    let (mut found, mut head, mut weighted) = (Collected::default(), None, false);
    for line in lines(text) {
        let mut row = Dialect::BLANK_SEPARATED.rows(line);
        if let Some(name) = lgl_head(line) {
            head = Some(found.head(name.into(), line, false)?);
        } else if row.advance()? {
            let Some(head) = head.filter(|_| row.cells.len() <= 2) else {
                return Err(Problem::at(line, "expected # vertex, or a neighbour and its weight"));
            };
            let weight =
                row.cells.get(1).map(|cell| Decimal::Point.weight(cell, line)).transpose()?;
            weighted |= weight.is_some();
            let neighbour = found.neighbour(&row, 0)?;
            found.edges.push(head, neighbour, weight.unwrap_or(1.0));
        }
    }
    found.finish(weighted.then(|| "the neighbour lists".to_owned()))
}

/// Refuses a file whose comments `# vertex` may head LGL's lists.
pub(crate) fn refuse_unannounced_lgl(text: &str) -> Parsed<()> {
    let mut filled =
        lines(text).filter(|line| !line.trim().is_empty()).take(SEARCHED_LINES).peekable();
    let Some(&first) = filled.peek().filter(|line| lgl_head(line).is_some()) else { return Ok(()) };
    let (mut heads, mut neighbours, mut has_single) = (Vec::new(), HashSet::default(), false);
    for line in filled {
        match (lgl_head(line), &line.split_whitespace().take(3).collect::<Vec<_>>()[..]) {
            (Some(head), _) => heads.push(head),
            (None, cells @ ([_] | [_, _])) if !line.contains([',', ';', '|']) => {
                has_single |= cells.len() == 1;
                neighbours.insert(cells[0]);
            }
            _ => return Ok(()),
        }
    }
    let is_vertex = |head: &&str| whole(head).is_some() || neighbours.contains(head);
    if has_single || (heads.len() > 1 && heads.iter().any(is_vertex)) {
        let cause = "this line may be a comment or head a list of neighbours in LGL: pass \
                     --format edges or --format lgl";
        return Err(Problem::at(first, cause));
    }
    Ok(())
}
