//! Pajek networks: sections of vertices, edges, lists of neighbours or a matrix.

use crate::cells::{Decimal, is_quantity, is_value, vertex, whole};
use crate::error::{Parsed, Problem, shown};
use crate::limits::check_size;
use crate::listing::Listing;
use crate::names::Names;
use crate::rows::Dialect;
use graph::EdgeList;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Top,
    Vertices,
    Edges,
    Lists,
    /// With the number of rows so far.
    Matrix(u64),
}

pub(crate) fn parse(text: &str) -> Parsed<Listing> {
    let (mut rows, mut section) = (Dialect::BLANK_SEPARATED.rows(text), Section::Top);
    let (mut n, mut labels, mut edges, mut weighted) = (0, Vec::new(), EdgeList::default(), false);
    let is_cut_short = |section, n| matches!(section, Section::Matrix(done) if done != n);
    while rows.advance()? {
        let line = rows.line;
        let refuse = |cause: &str| Err(Problem::at(line, cause));
        let end = |column: usize| vertex(rows.cell(column), n, line);
        if let Some(keyword) = rows.cell(0).strip_prefix('*') {
            section = match (&*keyword.to_lowercase(), section) {
                _ if is_cut_short(section, n) => return refuse("the matrix above is not square"),
                ("network", Section::Top) => Section::Top,
                ("vertices", Section::Top) => {
                    let Some(count) = whole(rows.cell(1)) else {
                        return refuse("expected the number of vertices");
                    };
                    n = count;
                    Section::Vertices
                }
                (_, Section::Top) => return refuse("*Vertices must come first"),
                ("edges" | "arcs", _) => Section::Edges,
                ("edgeslist" | "arcslist", _) => Section::Lists,
                ("matrix", _) => Section::Matrix(0),
                _ => {
                    let cause = "is not read: save one network by itself, as a .net file";
                    return refuse(&format!("the section {} {cause}", shown(rows.cell(0))));
                }
            };
            continue;
        }
        match section {
            Section::Top => return refuse("*Vertices must come first"),
            Section::Vertices => {
                labels.push((end(0)?, rows.cells.get(1).cloned().unwrap_or_default()))
            }
            Section::Edges => {
                // Drawing instructions such as `c Blue` may stand where the weight would.
                let has_weight = is_value(rows.cell(2)) || is_quantity(rows.cell(2));
                weighted |= has_weight;
                let weight =
                    if has_weight { Decimal::Point.weight(rows.cell(2), line)? } else { 1.0 };
                edges.push(end(0)?, end(1)?, weight);
            }
            Section::Lists => {
                for column in 1..rows.cells.len() {
                    edges.push(end(0)?, end(column)?, 1.0);
                }
            }
            Section::Matrix(done) if done == n || rows.cells.len() as u64 != n => {
                return refuse("the matrix must have a row and a column for each vertex");
            }
            Section::Matrix(done) => {
                for (column, cell) in (0..).zip(&rows.cells) {
                    let weight = Decimal::Point.weight(cell, line)?;
                    if weight > 0.0 {
                        edges.push(done as u32, column, weight);
                    }
                }
                (section, weighted) = (Section::Matrix(done + 1), true);
            }
        }
    }
    if is_cut_short(section, n) || matches!(section, Section::Top | Section::Vertices) {
        return Err(Problem::new("the file is truncated: its edges are missing"));
    }
    check_size(n, edges.len() as u64).map_err(Problem::new)?;
    let mut names = Names::from_one(n as usize);
    labels.sort_by_key(|label| label.0);
    labels.dedup_by_key(|label| label.0);
    names.relabel(labels.iter().map(|label| &*label.1).filter(|label| !label.is_empty()));
    Ok(Listing::new(names, vec![edges], weighted.then(|| "the edges' values".to_owned())))
}
