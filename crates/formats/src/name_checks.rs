//! Vertex names that show that a file is not what it seems.

use crate::cells::{integer_value, is_missing, is_missing_name, is_number, whole};
use crate::error::{Parsed, Problem, shown};
use crate::numbering::{Interner, Key};
use foldhash::HashMap;

/// So few odd names are slips. Words among numbers must also have this many numbers for each.
const FEW: usize = 4;

/// `find(name, bare)` gives a line with that name, which must have no quotes if `bare`. `vouched`
/// says that the user or a header has named the columns as the ends of edges.
pub(crate) fn check_names<'a>(
    known: &Interner,
    vouched: bool,
    find: impl Fn(&str, bool) -> Option<&'a str>,
) -> Parsed<()> {
    const MISSING: &str = "marks a missing value: remove the row, or quote the name if it is one";
    let names = known.names.iter().map(|name| &**name);
    let refuse = |name: &str, bare, fault: &str| match find(name, bare) {
        Some(line) => Err(Problem::at(line, format!("the vertex name {} {fault}", shown(name)))),
        None => Ok(()),
    };
    for name in names.clone().filter(|name| is_missing_name(name)) {
        refuse(name, true, MISSING)?;
    }
    if let Some(name) = known.look_alike() {
        refuse(name, false, "looks like another: use one spelling")?;
    }
    if let Some(name) = punctuated(names.clone()) {
        refuse(name, false, "has punctuation stuck to it: leave only the names and one separator")?;
    }
    let texts: Vec<_> = names.clone().filter(|name| !is_number(name)).take(FEW + 1).collect();
    let is_fraction = |name: &&str| integer_value(&name.replace(',', ".")).is_none();
    if texts.len() > FEW || names.len() <= FEW * texts.len() {
        Ok(())
    } else if let Some(name) = texts.iter().find(|name| is_missing(name)) {
        refuse(name, false, "marks a missing value: remove the row")
    } else if vouched {
        Ok(())
    } else if let Some(name) = texts.first() {
        refuse(name, false, "stands among numbers: remove the row, or confirm it with --columns")
    } else if let Some(name) = names.clone().find(is_fraction) {
        refuse(name, false, "is a fraction: pass --points, or name the edges' ends with --columns")
    } else {
        Ok(())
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

/// A name that differs from another only in letter case or a final full stop, and that other.
/// Many such pairs show that the file tells them apart on purpose, and so do codes like `a` and `A`.
pub(crate) fn slip<'k>(known: &'k Interner) -> Option<[&'k str; 2]> {
    let is_plain = |name: &str| !name.contains(char::is_uppercase) && !name.ends_with('.');
    let mut seen = HashMap::default();
    let marked =
        known.names.iter().filter(|name| name.len() > 2 && !is_plain(name) && !is_number(name));
    let twins = marked.filter_map(|name| {
        let key = Key::new(&name.trim_end_matches('.').to_lowercase());
        let other = known
            .find(key)
            .map(|other| &known.names[other as usize])
            .filter(|&other| other != name);
        Some([&**name, &**other.or(seen.insert(key, name))?])
    });
    let twins: Vec<_> = twins.take(FEW + 1).collect();
    twins.first().copied().filter(|_| twins.len() <= FEW)
}
