//! What the name of a column or an attribute says about its values.

use crate::cells::whole;
use crate::error::{Parsed, Problem, shown};
use crate::sample::Cells;

pub(crate) const CLUSTER_NAMES: &str = "cluster class community partition block group truth \
    groundtruth modularityclass clusterid classid communityid membership category labels label";

const END_NAMES: &str = "source/target from/to src/dst src/dest src/tgt source/destination \
    origin/destination sender/receiver sender/recipient start/end head/tail follower/followee \
    citing/cited parent/child ego/alter caller/callee";
const END_NOUNS: [&str; 6] = ["", "id", "node", "nodeid", "name", "vertex"];
const NUMBERED_ENDS: &str = "node vertex id nodeid name protein gene user";
const LETTER_ENDS: &str = "u/v i/j row/col row/column";
/// Only this many columns are searched for the ends, which bounds the work on a wide matrix.
const SEARCHED_COLUMNS: usize = 64;

/// A name in lower case, with only its letters and digits.
pub(crate) fn word(cell: &str) -> String {
    cell.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The words of a name such as `CustomerID` or `node_1`, in lower case.
pub(crate) fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for c in name.chars() {
        if (c.is_uppercase() && last.is_lowercase()) || c.is_numeric() != last.is_numeric() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        last = c;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether `word` is one of the space-separated `list`.
pub(crate) fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The first column that is named by the earliest of the space-separated `list`.
pub(crate) fn column_named(header: &Cells, list: &str) -> Option<usize> {
    let names: Vec<_> = header.iter().map(|cell| word(cell)).collect();
    list.split(' ').find_map(|wanted| names.iter().position(|name| name == wanted))
}

/// The column that `option` gives as a number from 1, a name or `last`.
pub(crate) fn chosen_column(
    header: &Cells,
    width: usize,
    wanted: &str,
    option: &str,
) -> Parsed<usize> {
    let numbered = whole(wanted).and_then(|number| (number as usize).checked_sub(1));
    let named = || {
        let exact = header.iter().position(|name| name == wanted);
        exact.or_else(|| column_named(header, &word(wanted)).filter(|_| whole(wanted).is_none()))
    };
    let last = || width.checked_sub(1).filter(|_| wanted.eq_ignore_ascii_case("last"));
    numbered.filter(|&column| column < width).or_else(named).or_else(last).ok_or_else(|| {
        let names: String = header.iter().take(20).map(|name| shown(name) + ", ").collect();
        let choices = format!("{names}a number from 1 to {width}, or last");
        Problem::new(format!("there is no column {}: {option} takes {choices}", shown(wanted)))
    })
}

/// The columns in a list such as `x,y` or `1,3-5`.
pub(crate) fn chosen_columns(
    header: &Cells,
    width: usize,
    list: &str,
    option: &str,
) -> Parsed<Vec<usize>> {
    let (mut columns, mut taken) = (Vec::new(), vec![false; width]);
    let one = |wanted: &str| chosen_column(header, width, wanted.trim(), option);
    for item in list.split(',') {
        let range = match (one(item), item.split_once('-')) {
            (Ok(column), _) => column..=column,
            (Err(_), Some((first, last))) => one(first)?..=one(last)?,
            (Err(problem), None) => return Err(problem),
        };
        if range.is_empty() || range.clone().any(|c| std::mem::replace(&mut taken[c], true)) {
            return Err(Problem::new(format!(
                "{option} must list each column once, in rising ranges"
            )));
        }
        columns.extend(range);
    }
    Ok(columns)
}

/// Whether the headings only number the columns, as pandas' `0,1,2` and R's `V1,V2,V3` do.
pub(crate) fn is_anonymous(header: &Cells) -> bool {
    let split = |name: &str| {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((stem.to_owned(), whole(&name[stem.len()..])?))
    };
    let parts: Option<Vec<_>> = header.iter().map(|name| split(name)).collect();
    parts.is_some_and(|parts| parts.windows(2).all(|p| p[0].0 == p[1].0 && p[0].1 + 1 == p[1].1))
}

/// The pairs of columns that a header names as ends: by a direction as in `Source,Target` and
/// `FromNodeId ToNodeId`, by a number as in `id_1,id_2`, and by a letter. The likeliest is first.
pub(crate) fn named_ends(header: &Cells) -> Vec<[usize; 2]> {
    let names: Vec<_> = header.iter().take(SEARCHED_COLUMNS).map(|cell| word(cell)).collect();
    let pair = |first: &str, second: &str| {
        let [u, v] = [first, second].map(|wanted| names.iter().position(|name| name == wanted));
        Some([u?, v?])
    };
    let listed = |list: &str, noun: &str| {
        let mut pairs = list.split(' ').filter_map(|pair| pair.split_once('/'));
        pairs.find_map(|(u, v)| pair(&format!("{u}{noun}"), &format!("{v}{noun}")))
    };
    let directed = END_NOUNS.iter().find_map(|noun| listed(END_NAMES, noun));
    let numbered = NUMBERED_ENDS.split(' ').find_map(|stem| {
        let suffixed = |a, b| pair(&format!("{stem}{a}"), &format!("{stem}{b}"));
        suffixed("1", "2").or_else(|| suffixed("a", "b"))
    });
    [directed, numbered, listed(LETTER_ENDS, "")].into_iter().flatten().collect()
}

/// Whether two headings name one kind of thing, as `from_city,to_city` and `personA,personB` do
/// and `user,item` does not.
pub(crate) fn same_kind(first: &str, second: &str) -> bool {
    let kind = |name: &str| {
        let tells = |word: &String| {
            word.len() > 1
                && whole(word).is_none()
                && END_NAMES.split([' ', '/']).all(|end| end != word)
        };
        words(name).into_iter().filter(tells).collect::<Vec<_>>()
    };
    kind(first) == kind(second)
}

/// What an edge's value is. The order is that of the claim to be its weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Meaning {
    Weight,
    /// Such as `edge_weight`.
    KindOfWeight,
    Similarity,
    Distance,
    Unknown,
    /// A time, an id or a decoration.
    Other,
}

impl Meaning {
    pub fn of(name: &str) -> Self {
        const DISTANCES: &str = "distance distances dist cost costs length len dissimilarity \
            resistance latency delay duration km miles metres meters";
        const SIMILARITIES: &str = "w wt wgt value val data x strength similarity sim affinity \
            count counts freq frequency n";
        const OTHERS: &str = "id idx index key type label name time timestamp timeset ts t date \
            datetime year layer color colour unnamed";
        let (parts, whole_name) = (words(name), word(name));
        let has = |list| parts.iter().any(|part| among(part, list));
        if among(&whole_name, "weight weights") {
            Self::Weight
        } else if has(DISTANCES) {
            Self::Distance
        } else if whole_name.contains("weight") {
            Self::KindOfWeight
        } else if among(&whole_name, SIMILARITIES) || has("similarity affinity strength") {
            Self::Similarity
        } else if whole_name.is_empty()
            || among(&whole_name, OTHERS)
            || among(&whole_name, "edgeid edgelabel unnamed0")
            || has("id timestamp date")
        {
            Self::Other
        } else {
            Self::Unknown
        }
    }
}

/// Which of an edge's values is its weight. Each is given by its name and whether it is a number.
/// A number that is neither surely the weight nor surely something else is refused.
pub(crate) fn choose_weight(values: &[(&str, bool)], line: &str) -> Parsed<Option<usize>> {
    let mut claims: Vec<_> = (values.iter().enumerate())
        .map(|(i, &(name, is_number))| (Meaning::of(name), i, is_number))
        .filter(|&(meaning, _, is_number)| {
            meaning <= Meaning::KindOfWeight || (is_number && meaning != Meaning::Other)
        })
        .collect();
    claims.sort_unstable();
    let name = |i: usize| shown(values[i].0);
    let cause = match claims[..] {
        [] => return Ok(None),
        [(Meaning::Distance, i, _), ..] => format!(
            "{0} is a distance or a cost, but a weight is a similarity: convert it, or pass \
             --weight none, or --weight {0} if larger means more alike",
            name(i)
        ),
        [(first, i, _), (second, j, _), ..] if first == second => format!(
            "{} or {} may be the weight: choose with --weight NAME, or pass --weight none",
            name(i),
            name(j)
        ),
        [(Meaning::Unknown, i, _), ..] => format!(
            "{0} may be the weight or something else: pass --weight {0} or --weight none",
            name(i)
        ),
        [(_, i, _), ..] => return Ok(Some(i)),
    };
    Err(Problem::at(line, cause))
}
