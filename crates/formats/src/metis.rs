//! METIS files: a line of neighbours for each vertex.

use crate::cells::{Decimal, vertex, whole};
use crate::error::{Parsed, Problem, line_ends};
use crate::limits::check_header;
use crate::listing::Listing;
use crate::names::Names;
use crate::source::{first_content, is_comment, lines};
use foldhash::HashMap;
use graph::EdgeList;
use xxhash_rust::xxh3::xxh3_64_with_seed;

struct Header<'a> {
    line: &'a str,
    body: &'a str,
    vertices: u64,
    edges: u64,
    /// The vertex size and vertex weights that start each line.
    leading: usize,
    weighted: bool,
}

impl<'a> Header<'a> {
    fn new(text: &'a str) -> Parsed<Self> {
        let (line, body) =
            first_content(text).ok_or_else(|| Problem::new("the header is missing"))?;
        let numbers: Option<Vec<_>> = line.split_whitespace().take(5).map(whole).collect();
        let (vertices, edges, code, constraints) = match numbers.as_deref() {
            Some(&[n, m]) => (n, m, 0, 1),
            Some(&[n, m, code]) => (n, m, code, 1),
            Some(&[n, m, code, constraints]) => (n, m, code, constraints.clamp(1, 1 << 30)),
            _ => return Err(Problem::at(line, "expected the header: vertices edges [fmt [ncon]]")),
        };
        if ![0, 1, 10, 11, 100, 101, 110, 111].contains(&code) {
            return Err(Problem::at(line, format!("{code} is no METIS format code")));
        }
        let leading = (code / 100 + code / 10 % 10 * constraints) as usize;
        Ok(Self { line, body, vertices, edges, leading, weighted: code % 10 == 1 })
    }

    /// Calls `visit(from, to, weight, line)` for each neighbour of each vertex.
    fn for_each_arc(&self, mut visit: impl FnMut(u32, u32, f64, &'a str)) -> Parsed<()> {
        let n = self.vertices;
        let mut lines = lines(self.body).filter(|line| !is_comment(line));
        for from in 0..n as u32 {
            let Some(line) = lines.next() else {
                let cause =
                    format!("the file is truncated: it has fewer lines than its {n} vertices");
                return Err(Problem::at(self.line, cause));
            };
            let mut cells = line.split_ascii_whitespace();
            if cells.by_ref().take(self.leading).filter_map(whole).count() < self.leading {
                return Err(Problem::at(line, "the vertex size or a vertex weight is missing"));
            }
            while let Some(cell) = cells.next() {
                let weight = match self.weighted {
                    true => Decimal::Point.weight(cells.next().unwrap_or_default(), line)?,
                    false => 1.0,
                };
                visit(from, vertex(cell, n, line)?, weight, line);
            }
        }
        match lines.find(|line| !line.trim().is_empty()) {
            Some(line) => Err(Problem::at(line, format!("more lines than the {n} vertices"))),
            None => Ok(()),
        }
    }

    /// The first arc that has no equal arc in the other direction.
    fn one_sided(&self) -> Parsed<Problem> {
        let mut arcs = HashMap::default();
        let mut listed = Vec::new();
        self.for_each_arc(|u, v, weight, line| {
            *arcs.entry((u, v, weight.to_bits())).or_insert(0usize) += 1;
            listed.push((u, v, weight.to_bits(), line));
        })?;
        let unmatched = |&(u, v, w, _): &_| arcs.get(&(u, v, w)) > arcs.get(&(v, u, w));
        let (u, v, _, line) = listed.into_iter().find(unmatched).unwrap_or((0, 0, 0, self.line));
        let (u, v) = (u + 1, v + 1);
        let alike = if self.weighted { " with the same weight" } else { "" };
        Ok(Problem::at(line, format!("vertex {u} lists {v}, but {v} does not list {u}{alike}")))
    }
}

/// Whether `text` starts like a METIS file and has about the lines for it.
pub(crate) fn is_plausible(text: &str) -> bool {
    Header::new(text).is_ok_and(|header| {
        let lines = line_ends(header.body.as_bytes()) as u64 + 1;
        header.vertices > 1
            && (header.vertices..header.vertices.saturating_add(100)).contains(&lines)
    })
}

pub(crate) fn parse(text: &str) -> Parsed<Listing> {
    let header = Header::new(text)?;
    check_header(header.line, header.vertices, header.edges, header.body)?;
    let mut edges = EdgeList::default();
    let (mut arcs, mut loops) = (0, 0);
    // The hashes of an edge's two arcs cancel.
    let mut balance = 0u64;
    header.for_each_arc(|u, v, weight, _| {
        let pair = u64::from(u.min(v)) << 32 | u64::from(u.max(v));
        let hash = xxh3_64_with_seed(&pair.to_le_bytes(), weight.to_bits());
        if u <= v {
            edges.push(u, v, weight);
        }
        if u == v {
            loops += 1;
        } else {
            arcs += 1;
            balance = balance.wrapping_add(if u < v { hash } else { hash.wrapping_neg() });
        }
    })?;
    if balance != 0 {
        return Err(header.one_sided()?);
    } else if !(arcs / 2..=arcs / 2 + loops).contains(&header.edges) {
        let cause =
            format!("the header declares {} edges, and the file has {}", header.edges, arcs / 2);
        return Err(Problem::at(header.line, cause));
    }
    let names = Names::from_one(header.vertices as usize);
    let weights = header.weighted.then(|| "the neighbour lists".to_owned());
    let mut listing = Listing::new(names, vec![edges], weights);
    listing.notes.extend((header.leading > 0).then(|| "vertex weights ignored".to_owned()));
    Ok(listing)
}
