//! Matching a partition file's rows to the vertices of a graph.

use crate::cells::{canonical, is_number, whole};
use crate::classes::classes;
use crate::error::{Parsed, Problem, counted, shown};
use crate::names::{Names, Spelling};
use graph::Partition;
use std::borrow::Cow;

pub(crate) struct Entry<'a> {
    pub line: &'a str,
    pub name: Cow<'a, str>,
    pub label: Cow<'a, str>,
}

/// A label for each vertex in order, or for each number from 0 or 1 to the last vertex's.
/// `is_stated` says that the user has vouched for this layout, and `is_first_a_label` for the start.
pub(crate) fn by_position(
    entries: &[Entry],
    names: &Names,
    needed: &[usize],
    is_stated: bool,
    is_first_a_label: bool,
) -> Parsed<Partition> {
    let (count, n, spelling) = (entries.len(), names.len(), &names.spelling);
    let read = |place: &dyn Fn(usize) -> usize| {
        classes(needed.iter().map(|&v| &entries[place(v)]).map(|entry| (&*entry.label, entry.line)))
    };
    let span = (n > 0).then(|| spelling.number(0).zip(spelling.number(n - 1))).flatten();
    let by_number = |first: usize| read(&|v| spelling.number(v).unwrap_or(first) - first);
    let is_sorted = (0..n).map(|v| spelling.number(v)).is_sorted();
    let (labels, vertices) = (counted(count, "label"), counted(n, "vertex"));
    let cause = match span.filter(|_| is_sorted) {
        _ if count == n && (names.ordered || is_stated) => return read(&|v| v),
        _ if count == n + 1 && names.ordered && !is_first_a_label && entries[0].label == "0" => {
            format!(
                "{labels} for {vertices}: pass --truth-header yes if the first line is the heading 0 \
             that pandas writes"
            )
        }
        Some((0, last)) if count == last + 1 => return by_number(0),
        Some((1.., last)) if count == last => return by_number(1),
        Some((1.., last)) if count == last + 1 && !names.ordered => format!(
            "{labels} for vertices numbered up to {last}: pass --truth-header yes if the first is \
             that of a vertex 0 without edges, or else write vertex,cluster rows"
        ),
        _ if count == n => {
            "a single column of labels cannot be matched to this graph, whose vertices have no \
             order of their own: write vertex,cluster rows, or pass --truth-format labels for \
             ascending numbers or else the order of first appearance"
                .to_owned()
        }
        _ => format!(
            "a single column of {labels} does not fit {vertices}: write vertex,cluster rows"
        ),
    };
    Err(Problem::new(cause))
}

/// Rows that name their vertex.
pub(crate) fn by_name(
    entries: &[Entry],
    spelling: &Spelling,
    needed: &[usize],
    may_have_header: bool,
) -> Parsed<Partition> {
    let find = spelling.finder();
    let shift_hint = || {
        let fits = |shift| {
            let shifted = |entry: &Entry| whole(&entry.name)?.checked_add_signed(shift);
            entries
                .iter()
                .all(|entry| shifted(entry).is_some_and(|id| find(&id.to_string()).is_some()))
        };
        match entries.len() >= needed.len() {
            true if fits(1) => "; the partition seems to count from 0 and the graph from 1",
            true if fits(-1) => "; the partition seems to count from 1 and the graph from 0",
            _ => "",
        }
    };
    // Among text, a header shows by naming neither a vertex nor a cluster.
    let first = &entries[0];
    let is_header = may_have_header
        && !is_number(&first.name)
        && !is_number(&first.label)
        && find(&first.name).is_none()
        && entries[1..].iter().all(|entry| entry.label != first.label);
    let mut given: Vec<Option<&Entry>> = vec![None; spelling.len()];
    for entry in &entries[usize::from(is_header)..] {
        let Some(vertex) = find(&entry.name) else {
            let cause = format!("the graph has no vertex {}{}", shown(&entry.name), shift_hint());
            return Err(Problem::at(entry.line, cause));
        };
        if let Some(earlier) = given[vertex]
            .replace(entry)
            .filter(|e| canonical(&e.label, false) != canonical(&entry.label, false))
        {
            let [name, a, b] = [&entry.name, &earlier.label, &entry.label].map(|text| shown(text));
            return Err(Problem::at(
                entry.line,
                format!("the vertex {name} is in both {a} and {b}, and clusters must not overlap"),
            ));
        }
    }
    let labelled = |v: usize| given[v].filter(|entry| !entry.label.is_empty());
    let mut missing = needed.iter().filter(|&&v| labelled(v).is_none());
    if let Some(&vertex) = missing.next() {
        let others = match missing.count() {
            0 => String::new(),
            count => format!(", like {count} more"),
        };
        let name = shown(&spelling.get(vertex));
        let cause = format!("the vertex {name} has no cluster{others}");
        return Err(match given[vertex] {
            Some(entry) => Problem::at(entry.line, cause),
            None => Problem::new(cause + shift_hint()),
        });
    }
    classes(needed.iter().filter_map(|&v| labelled(v)).map(|entry| (&*entry.label, entry.line)))
}
