//! Which columns of an edge list hold the ends.

use crate::cells::is_number;
use crate::error::{Parsed, Problem, counted};
use crate::headings::{
    Meaning, chosen_column, chosen_columns, is_anonymous, named_ends, same_kind, word,
};
use crate::numbering::Key;
use crate::options::ReadOptions;
use crate::rows::{BLANKS, Rows};
use crate::sample::TELLING_ROWS;
use crate::table::Table;
use crate::weight_column::Weight;
use foldhash::{HashMap, HashSet};

pub(crate) struct Columns {
    pub ends: [usize; 2],
    pub weight: Weight,
    /// Whether the user or the header says in so many words that these are edges.
    pub vouched: bool,
    /// Whether only its place says that a column is the weight.
    pub is_weight_assumed: bool,
    /// The fewest and the most cells in a row.
    widths: (usize, usize),
}

impl Columns {
    pub fn find(table: &Table, options: &ReadOptions, is_konect: bool) -> Parsed<Self> {
        // A row of counts that `--header yes` skips names no columns.
        let header = Some(table.headings()).filter(|header| {
            header.len() == table.width
                || (header.len() > 1 && !header.iter().all(|cell| is_number(cell)))
        });
        let header = header.unwrap_or_default();
        let width =
            if header.is_empty() { table.sample[0].cells.len() } else { header.len() }.max(2);
        let start =
            usize::from(width > 2 && header.first().is_some_and(|name| word(name).is_empty()));
        let is_named = header.len() > 1
            && !is_anonymous(&header[start..])
            && !header.iter().all(|cell| is_number(cell));

        let mut chosen_weight = match &options.weight {
            Some(_) if options.drops_weights() => Some(Weight::None),
            Some(key) if Weight::has_dictionaries(table) => Some(Weight::Key(key.clone(), true)),
            Some(wanted) => Some(Weight::Column(chosen_column(header, width, wanted, "--weight")?)),
            None => None,
        };
        let mut free: Vec<_> = (start..width).collect();
        free.retain(|&column| chosen_weight != Some(Weight::Column(column)));
        let chosen =
            options.columns.as_ref().map(|list| chosen_columns(header, width, list, "--columns"));
        let ends = match (chosen.transpose()?.as_deref(), &free[..]) {
            (Some(&[u, v]), _) => [u, v],
            (Some(&[u, v, weight]), _) if chosen_weight.is_none() => {
                chosen_weight = Some(Weight::Column(weight));
                [u, v]
            }
            (Some(_), _) => {
                return Err(Problem::new("--columns takes the two columns of an edge's ends"));
            }
            (None, [] | [_]) => {
                return Err(Problem::new("--weight leaves no two columns for the ends"));
            }
            (None, _)
                if start == 1 && table.integers(0).is_none() && named_ends(header).is_empty() =>
            {
                let cause = "the rows have names, but this is no matrix with the same names on top: \
                             pass --points, or --columns with the two ends of the edges";
                return Err(Problem::at(table.top().line, cause));
            }
            (None, _) if is_named => ends_by_heading(table, &free)?,
            (None, &[u, v, ..]) => {
                if !is_konect {
                    refuse_other_ends(table, &free)?;
                }
                [u, v]
            }
        };
        let is_weight_assumed = chosen_weight.is_none() && !is_named && !is_konect;
        let weight = match chosen_weight {
            Some(Weight::Column(column)) if ends.contains(&column) => {
                return Err(Problem::new("--weight and --columns name the same column"));
            }
            Some(weight) => weight,
            None if Weight::has_dictionaries(table) => Weight::by_key(table)?,
            None if is_konect && width > 2 => Weight::Column(2),
            None => {
                free.retain(|column| !ends.contains(column));
                match is_named {
                    true => Weight::by_heading(table, &free, ends)?,
                    false => Weight::by_position(table, &free, ends, options.columns.is_some())?,
                }
            }
        };
        weight.check_key(table)?;
        let vouched = options.columns.is_some() || !named_ends(header).is_empty();
        let fewest = if table.dialect.separator == BLANKS || header.is_empty() { width } else { 0 };
        Ok(Self { ends, weight, vouched, is_weight_assumed, widths: (fewest, width) })
    }

    /// The weight of the row, once the row is known to have the right shape.
    #[inline]
    pub fn check(&self, table: &Table, row: &Rows) -> Parsed<f64> {
        if !(self.widths.0..=self.widths.1).contains(&row.cells.len()) {
            return Err(self.wrong_width(table, row));
        } else if self.ends.iter().any(|&column| row.cell(column).is_empty()) {
            return Err(Problem::at(row.line, "a vertex name is missing"));
        }
        self.weight.of(table, row)
    }

    fn wrong_width(&self, table: &Table, row: &Rows) -> Problem {
        let (found, expected) = (counted(row.cells.len(), "column"), self.widths.1);
        let cause = match table.header {
            Some(_) => format!("{found} under a header of {expected}"),
            None => format!(
                "{found} where an edge of this file has {expected}: a row is truncated or has \
                 another separator, or the first row is no edge (--header yes), or the file is an \
                 adjacency list (--format adjlist)"
            ),
        };
        Problem::at(row.line, cause)
    }
}

/// The columns that the header calls the ends, or else the only two that can be.
fn ends_by_heading(table: &Table, free: &[usize]) -> Parsed<[usize; 2]> {
    let header = table.headings();
    let is_open = |&column: &usize| {
        let name = &header[column];
        // `user_id` may be an end, and `id` alone is the edge's.
        Meaning::of(name) == Meaning::Unknown
            || name == "x"
            || (word(name).ends_with("id") && !["id", "edgeid"].contains(&&*word(name)))
    };
    let open: Vec<_> = free.iter().copied().filter(is_open).collect();
    let is_pair = |pair: &&[usize]| same_kind(&header[pair[0]], &header[pair[1]]);
    let ends = match (&named_ends(header)[..], free) {
        // `start` and `end` may as well be times.
        (&[[u, _], _, ..], _) if word(&header[u]) == "start" => None,
        (&[ends, ..], _) => Some(ends),
        (_, &[u, v]) => Some([u, v])
            .filter(|ends| ends.iter().all(|&end| Meaning::of(&header[end]) != Meaning::Weight)),
        (_, &[u, v, ..]) if open == [u, v] => Some([u, v]),
        _ => match open.windows(2).filter(is_pair).collect::<Vec<_>>()[..] {
            [&[u, v]] if u == open[0] => Some([u, v]),
            _ => None,
        },
    };
    ends.ok_or_else(|| {
        let cause = "the header does not say which columns hold the two vertices: pass --columns \
                     with their names, or --points, or --format matrix";
        Problem::at(table.top().line, cause)
    })
}

/// Without names, the ends are the first two of at most three columns, unless the values suggest
/// the last two.
fn refuse_other_ends(table: &Table, free: &[usize]) -> Parsed<()> {
    let cause = match *free {
        [_, _] => return Ok(()),
        [a, b, c] if is_index(table, [a, b, c]) => {
            "the first column numbers the rows, so it may be an index: pass --columns 2,3 if it is, \
             --columns 1,2 if the third column is the weight, or --format adjlist for an \
             adjacency list"
                .to_owned()
        }
        [a, b, c] if last_two_share_names(table, [a, b, c]) => {
            "columns 2 and 3 hold the same names and column 1 others, as in a list of times and \
             contacts: pass --columns 2,3, or --columns 1,2 if the third column is the weight"
                .to_owned()
        }
        [_, _, _] => return Ok(()),
        _ => format!(
            "{} columns without names: for edges pass --columns and --weight (as in --columns 1,2 \
             --weight 3), or write an edge to a row; for a dense matrix --format matrix; for an \
             adjacency list --format adjlist or metis; for points --points",
            free.len()
        ),
    };
    Err(Problem::at(table.top().line, cause))
}

/// Whether the first column gives each row a number of its own. In a weighted path or ring it does
/// too, but the second follows it, and the third does not list the same vertices again.
fn is_index(table: &Table, [a, b, c]: [usize; 3]) -> bool {
    let (Some(first), Some(second), Some(third)) =
        (table.integers(a), table.integers(b), table.integers(c))
    else {
        return false;
    };
    let follows = first.iter().zip(&second).filter(|&(&u, &v)| u.abs_diff(v) == 1).count();
    let lists_vertices = HashSet::from_iter(&third) == HashSet::from_iter(&first);
    let mut seen = HashSet::default();
    first.len() > 3
        && (table.counts_rows(a) || first.len() >= TELLING_ROWS)
        && (follows + 1 < first.len() || (lists_vertices && first != third))
        && third.iter().any(|&value| value != third[0])
        && table.find_row(0, |row| !seen.insert(Key::new(row.cell(a)))).is_none()
}

/// Whether the last two columns have far more values in common than the first two.
fn last_two_share_names(table: &Table, columns: [usize; 3]) -> bool {
    // For each value, a bit for each column that holds it.
    let note = |seen: &mut HashMap<Key, u8>, cells: [&str; 3]| {
        for (bit, cell) in cells.into_iter().enumerate() {
            *seen.entry(Key::new(cell)).or_default() |= 1 << bit;
        }
    };
    let judge = |seen: &HashMap<Key, u8>| {
        let in_all = |mask: u8| seen.values().filter(|&&bits| bits & mask == mask).count();
        let in_any = |mask: u8| seen.values().filter(|&&bits| bits & mask != 0).count();
        let overlap = |mask: u8| in_all(mask) as f64 / in_any(mask) as f64;
        // A star's hub shares nothing with its leaves, and two shared values are chance.
        in_any(0b001) > 1 && in_all(0b110) > 2 && overlap(0b110) > (3.0 * overlap(0b011)).max(0.2)
    };
    let mut seen = HashMap::default();
    table.sample.iter().for_each(|row| note(&mut seen, columns.map(|column| row.cell(column))));
    let is_constant =
        table.sample.iter().all(|row| row.cell(columns[0]) == table.sample[0].cell(columns[0]));
    let shared = seen.values().filter(|&&bits| bits & 0b110 == 0b110).count();
    // The first rows of a sorted list hold few of its first ends, so the whole file decides.
    if judge(&seen) || (is_constant && 5 * shared > seen.len()) {
        table.find_row(table.sample.len(), |row| {
            note(&mut seen, columns.map(|column| row.cell(column)));
            false
        });
    }
    judge(&seen)
}
