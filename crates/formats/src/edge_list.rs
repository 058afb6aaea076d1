//! Edge lists: a row for each edge.

use crate::cells::{is_number, plain_integer};
use crate::columns::Columns;
use crate::error::{Parsed, Problem, shown};
use crate::first_row;
use crate::headings::{Meaning, column_named, named_ends, same_kind};
use crate::listing::Listing;
use crate::name_checks::{check_names, slip};
use crate::names::{Names, Spelling};
use crate::numbering::{Interner, Key, close_gaps, settle_names};
use crate::options::ReadOptions;
use crate::preamble::Preamble;
use crate::rows::{chunks, in_parallel};
use crate::sample::Cells;
use crate::table::Table;
use graph::{Duplicates, EdgeList};

/// The layout of a graph's delimited text, whether it lists edges or is a matrix.
pub(crate) fn find_table<'a>(text: &'a str, options: &ReadOptions) -> Parsed<Table<'a>> {
    let is_header = |row: &Cells| {
        let has_distances = matches!(row, [_, _, last] if !last.contains(['{', '}']) && Meaning::of(last) == Meaning::Distance);
        !row.iter().any(|cell| is_number(cell)) && (has_distances || !named_ends(row).is_empty())
    };
    let table = Table::new(text, options.header, is_header)?;
    // Words such as `u v` and `node1 node2` may name vertices too, and then they prove nothing.
    if options.header.is_none()
        && column_named(table.headings(), "source from").is_none()
        && first_row::resembles_names_below(&table)
    {
        return Table::new(text, None, |_| false);
    }
    Ok(table)
}

pub(crate) fn parse(text: &str, table: &Table, options: &ReadOptions) -> Parsed<Listing> {
    options.allow("format header columns weight duplicates two-mode", "an edge list")?;
    let preamble = Preamble::read(text);
    let columns = Columns::find(table, options, preamble.is_konect)?;
    let (spelling, edges) = match by_number(table, &columns)? {
        Some(read) => read,
        None => by_name(table, &columns, options)?,
    };
    let mut listing = Listing::new(Names::of_edges(spelling), edges, columns.weight.place(table));
    preamble.check_count(listing.record_count())?;
    if options.header.is_none() && table.header.is_none() && !preamble.is_konect {
        first_row::refuse_counts(table, &listing)?;
        first_row::refuse_doubtful_header(table, &columns, options)?;
    }
    if columns.is_weight_assumed {
        columns.weight.refuse_times(table, &listing.edges)?;
    }
    if preamble.repeats_add_up && !options.drops_weights() {
        listing.duplicates = Duplicates::Sum;
    }
    if table.header.is_some() || columns.ends != [0, 1] {
        let [u, v] = columns.ends.map(|column| table.column(column));
        listing.notes.push(format!("vertices from {u} and {v}"));
    }
    let headings = columns.ends.map(|column| table.headings().get(column).map_or("", |cell| cell));
    match options.two_mode.or(preamble.is_two_mode.then_some(true)) {
        Some(true) => separate_sides(&mut listing, headings),
        None if named_ends(table.headings()).first() != Some(&columns.ends) => {
            refuse_two_mode(table, &listing, headings)?
        }
        _ => {}
    }
    listing.notes.extend(table.skipped());
    Ok(listing)
}

/// Under `user,item`, the number 1 in both columns may be one vertex or two.
fn refuse_two_mode(table: &Table, listing: &Listing, [first, second]: [&str; 2]) -> Parsed<()> {
    if same_kind(first, second) {
        return Ok(());
    }
    let mut sides = vec![[false; 2]; listing.names.len()];
    for (u, v, _) in listing.edges.iter().flat_map(EdgeList::iter) {
        (sides[u as usize][0], sides[v as usize][1]) = (true, true);
    }
    let shared = (0..sides.len()).filter(|&v| sides[v] == [true; 2]);
    let Some(name) = shared.map(|v| listing.names.get(v)).find(|name| is_number(name)) else {
        return Ok(());
    };
    let cause = format!(
        "{name} stands under both {} and {}: pass --two-mode yes if these are two vertices, or \
         --two-mode no if they are one",
        shown(first),
        shown(second)
    );
    Err(Problem::at(table.top().line, cause))
}

/// Makes two vertices of a name that stands in both columns, as `user:1` and `item:1`.
fn separate_sides(listing: &mut Listing, headings: [&str; 2]) {
    let usable = headings[0] != headings[1]
        && headings.iter().all(|heading| !heading.is_empty() && !heading.contains(':'));
    let sides = if usable { headings } else { ["left", "right"] };
    let n = listing.names.len() as u32;
    for list in &mut listing.edges {
        list.pairs_mut().iter_mut().for_each(|pair| pair[1] += n);
    }
    let used = close_gaps(&mut listing.edges, 2 * n - 1);
    let name = |vertex| {
        let id = used.number(vertex).unwrap_or_default();
        format!("{}:{}", sides[id / n as usize], listing.names.get(id % n as usize))
    };
    listing.names = Names::new(Spelling::text((0..used.len()).map(name)), false);
    listing.notes.push("two modes kept apart".to_owned());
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
fn by_name(
    table: &Table,
    columns: &Columns,
    options: &ReadOptions,
) -> Parsed<(Spelling, Vec<EdgeList>)> {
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
    refuse_repeated_header(table, columns, &known)?;
    let find = |name: &str, bare| {
        table.find_row(0, |row| {
            columns.ends.iter().any(|&end| row.cell(end) == name && !(bare && row.is_quoted(end)))
        })
    };
    check_names(&known, columns.vouched, find)?;
    if options.columns.is_none()
        && let Some([name, other]) = slip(&known)
    {
        let [u, v] = columns.ends.map(|end| end + 1);
        let cause = format!(
            "{} and {} may be one vertex or two: use one spelling, or pass --columns {u},{v} to \
             take the names as they are",
            shown(name),
            shown(other)
        );
        return Err(Problem::at(find(name, false).unwrap_or_default(), cause));
    }
    Ok((settle_names(known, &mut lists), lists))
}

/// Files that were joined may have their header more than once.
fn refuse_repeated_header(table: &Table, columns: &Columns, known: &Interner) -> Parsed<()> {
    if let Some(header) = &table.header
        && let titles = columns.ends.map(|column| header.cell(column))
        && titles.iter().all(|title| !is_number(title) && known.find(Key::new(title)).is_some())
        && let Some(line) = table.find_row(0, |row| columns.ends.map(|end| row.cell(end)) == titles)
    {
        let cause = "this row repeats the header: remove it, or pass --header no if both are edges";
        return Err(Problem::at(line, cause));
    }
    Ok(())
}
