//! Edge lists: a row for each edge.

use crate::Names;
use crate::cells::{column_named, is_missing, is_number, plain_integer, whole};
use crate::columns::{Columns, named_ends};
use crate::error::{Parsed, Problem, shown};
use crate::graph_file::Listing;
use crate::names::Spelling;
use crate::numbering::{
    Interner, Key, close_gaps, integer_value, is_float_spelling, numeric_order, renumber,
};
use crate::rows::chunks;
use crate::source::{is_comment, lines};
use crate::table::{Table, in_parallel};
use graph::EdgeList;
use graph::buffer::positions;
use std::borrow::Cow;

pub(crate) fn parse(text: &str) -> Parsed<Listing> {
    let mut table = Table::new(text, |row| {
        named_ends(row).is_some() && !row.iter().any(|cell| is_number(cell))
    })?;
    if header_is_an_edge(&table) {
        table = Table::new(text, |_| false)?;
    }
    let columns = Columns::find(&table)?;
    let (spelling, edges) = match by_number(&table, &columns)? {
        Some(read) => read,
        None => by_name(&table, &columns)?,
    };
    let ordered = matches!(spelling, Spelling::Run(_));
    let weights = columns.weight.map(|column| table.column(column));
    let mut listing = Listing::new(Names::new(spelling, ordered), edges, weights);
    check_comments(text, listing.record_count())?;
    refuse_counts_row(&table, &listing)?;
    if table.header.is_some() {
        let [u, v] = columns.ends.map(|column| table.column(column));
        listing.notes.push(format!("vertices from {u} and {v}"));
    } else if table.width > 3 {
        listing.notes.push("columns after the third ignored".to_owned());
    }
    listing.notes.extend(table.skipped());
    Ok(listing)
}

/// `u v` is an edge if a row below names `u` or `v`, and `node1 node2` if one names `node3`.
fn header_is_an_edge(table: &Table) -> bool {
    let Some(header) = table.header.as_ref().filter(|header| header.cells.len() == 2) else {
        return false;
    };
    let (u, v) = (header.cell(0), header.cell(1));
    let stem = u.strip_suffix('1');
    let is_numbered = |name: &str| stem.and_then(|stem| whole(name.strip_prefix(stem)?)).is_some();
    let alike = |name: &str| name == u || name == v || is_numbered(name);
    column_named(&header.cells, "source from").is_none()
        && table.sample.iter().flat_map(|row| &row.cells).any(|name| alike(name))
}

/// The fast way, for names that are all plain integers.
fn by_number(table: &Table, columns: &Columns) -> Parsed<Option<(Spelling, Vec<EdgeList>)>> {
    let parts = table.in_chunks(|mut rows| {
        let (mut edges, mut largest) = (EdgeList::default(), 0);
        while rows.advance()? {
            let weight = columns.check(table, &rows)?;
            let [u, v] = columns.ends;
            let (Some(u), Some(v)) = (plain_integer(rows.cell(u)), plain_integer(rows.cell(v)))
            else {
                return Ok(None);
            };
            largest = largest.max(u).max(v);
            edges.push(u, v, weight);
        }
        Ok(Some((edges, largest)))
    })?;
    let parts: Option<(Vec<_>, Vec<_>)> = parts.into_iter().collect();
    Ok(parts.map(|(mut edges, largest)| {
        (close_gaps(&mut edges, largest.into_iter().max().unwrap_or(0)), edges)
    }))
}

/// A few chunks at a time look their names up in parallel. The names that they did not find are
/// then numbered in file order, so the threads leave no trace.
fn by_name(table: &Table, columns: &Columns) -> Parsed<(Spelling, Vec<EdgeList>)> {
    let (mut known, mut lists) = (Interner::default(), Vec::new());
    for wave in chunks(table.body()).chunks(2 * rayon::current_num_threads()) {
        let parts = in_parallel(table.dialect, wave, |mut rows| {
            let (mut edges, mut names, mut keys) = (EdgeList::default(), Vec::new(), Vec::new());
            while rows.advance()? {
                edges.push(0, 0, columns.check(table, &rows)?);
                for column in columns.ends {
                    keys.push(Key::new(rows.cell(column)));
                    names.push(std::mem::take(&mut rows.cells[column]));
                }
            }
            // A loop of look-ups alone lets their cache misses overlap.
            let ends = edges.pairs_mut().as_flattened_mut();
            for (end, key) in ends.iter_mut().zip(keys) {
                *end = known.find(key).unwrap_or(u32::MAX);
            }
            let unknown = names.into_iter().enumerate().filter(|(i, _)| ends[*i] == u32::MAX);
            let unknown: Vec<_> = unknown.collect();
            Ok((edges, unknown))
        })?;
        for (mut edges, unknown) in parts {
            let ends = edges.pairs_mut().as_flattened_mut();
            unknown.into_iter().for_each(|(i, name)| ends[i] = known.number(name));
            lists.push(edges);
        }
    }
    let order = numeric_order(&known.names);
    refuse_repeated_header(table, columns, &known)?;
    let look_alike = known.look_alike().map(|name| (name, "looks like another: use one spelling"));
    if let Some((name, fault)) =
        look_alike.or_else(|| doubtful_name(columns, &known.names, order.as_deref()))
    {
        let line = find_edge(table, columns, |ends| ends.contains(&name)).unwrap_or_default();
        return Err(Problem::at(line, format!("the vertex name {} {fault}", shown(name))));
    }
    let names = known.names;
    let Some(order) = order else { return Ok((Spelling::text(&names), lists)) };
    let positions = positions(&order);
    renumber(&mut lists, |end| positions[end as usize]);
    Ok((Spelling::text(order.iter().map(|&i| &names[i])), lists))
}

/// The line of the first edge whose ends pass `test`.
fn find_edge<'a>(
    table: &Table<'a>,
    columns: &Columns,
    test: impl Fn([&str; 2]) -> bool,
) -> Option<&'a str> {
    let mut rows = table.rows();
    while rows.advance().ok()? {
        if test(columns.ends.map(|column| rows.cell(column))) {
            return Some(rows.line);
        }
    }
    None
}

/// Files that were joined may have their header more than once.
fn refuse_repeated_header(table: &Table, columns: &Columns, known: &Interner) -> Parsed<()> {
    if let Some(header) = &table.header
        && let titles = columns.ends.map(|column| header.cell(column))
        && titles.iter().all(|title| known.find(Key::new(title)).is_some())
        && let Some(line) = find_edge(table, columns, |ends| ends == titles)
    {
        let cause = "this row repeats the header: remove it, or rename the columns";
        return Err(Problem::at(line, cause));
    }
    Ok(())
}

/// A name that shows that the file is not what it seems, and what is wrong with it.
fn doubtful_name<'a>(
    columns: &Columns,
    names: &'a [Cow<str>],
    order: Option<&[usize]>,
) -> Option<(&'a str, &'static str)> {
    const FEW: usize = 4;
    if let Some(order) = order {
        let mut pairs = order.windows(2).map(|pair| [&*names[pair[0]], &*names[pair[1]]]);
        return pairs.find_map(|[a, b]| {
            let pointed = [a, b].into_iter().find(|name| is_float_spelling(name))?;
            (integer_value(a) == integer_value(b))
                .then_some((pointed, "is also spelled another way: use one spelling"))
        });
    }
    let names = names.iter().map(|name| &**name);
    if let Some(name) = punctuated(names.clone()) {
        return Some((name, "has punctuation stuck to it: leave only the names and one separator"));
    }
    let texts: Vec<_> = names.clone().filter(|name| !is_number(name)).take(FEW + 1).collect();
    if texts.len() > FEW || names.len() <= FEW * texts.len() {
        None
    } else if let Some(missing) = texts.iter().find(|name| is_missing(name)) {
        Some((missing, "marks a missing value"))
    } else if columns.named {
        None
    } else if let Some(text) = texts.first() {
        Some((text, "stands among numbers: remove the row, or add a header source,target"))
    } else {
        let fault = "is a fraction: points need --points, and edges a header source,target";
        names.into_iter().find(|name| integer_value(name).is_none()).map(|name| (name, fault))
    }
}

/// A name from a row such as `(0, 1)`, `0: 1` or `0,1 # note`.
fn punctuated<'a>(mut names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let half_of_pair =
        [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find_map(|(open, close)| {
            let opening = names.clone().find(|name| {
                name.starts_with(open)
                    && !name.contains(close)
                    && name.contains(char::is_alphanumeric)
            })?;
            names
                .clone()
                .any(|name| name.contains(close) && !name.contains(open))
                .then_some(opening)
        });
    half_of_pair.or_else(|| {
        names.find(|name| {
            let bare =
                name.strip_suffix([':', ';']).or(name.split_once(" # ").map(|parts| parts.0));
            bare.is_some_and(|bare| whole(bare.trim_end()).is_some())
        })
    })
}

/// Holds the file to what the comments of KONECT and SNAP say about it.
fn check_comments(text: &str, records: usize) -> Parsed<()> {
    let mut is_konect = false;
    for line in lines(text).take_while(|line| is_comment(line)) {
        let declared = match line.split_whitespace().take(6).collect::<Vec<_>>()[..] {
            ["%", "bip", ..] => {
                let cause = "a bipartite KONECT file numbers both sides from 1: \
                             give the sides different names and remove this line";
                return Err(Problem::at(line, cause));
            }
            ["%", "sym" | "asym", ..] => {
                is_konect = true;
                None
            }
            ["%", edges, _, _] if is_konect => whole(edges),
            ["#", "Nodes:", _, "Edges:", edges] => whole(edges),
            _ => None,
        };
        if let Some(declared) = declared.filter(|&declared| declared > records as u64) {
            let cause = format!(
                "the file is truncated: it has {records} of the {declared} edges that this line \
                 declares; remove the line if that is intended"
            );
            return Err(Problem::at(line, cause));
        }
    }
    Ok(())
}

/// Refuses a first row `n m` that counts the vertices and the rows below it.
fn refuse_counts_row(table: &Table, listing: &Listing) -> Parsed<()> {
    let (first, names) = (&table.sample[0], &listing.names);
    if let (None, Some(n), Some(m)) = (&table.header, whole(first.cell(0)), whole(first.cell(1)))
        && m + 1 == listing.record_count() as u64
        && m > n.saturating_add(1)
        && names.len() > 2
        && names.get(names.len() - 1) == first.cell(1)
        && whole(&names.get(names.len() - 2)).is_some_and(|largest| largest <= n)
    {
        let cause = "this row seems to count the vertices and the edges: start it with #, \
                     or add a header source,target if it is an edge";
        return Err(Problem::at(first.line, cause));
    }
    Ok(())
}
