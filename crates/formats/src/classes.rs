//! From the labels in a file to a partition.

use crate::cells::{canonical, is_missing, is_number};
use crate::error::{Parsed, Problem, shown};
use crate::numbering::{Interner, Key, numeric_order};
use foldhash::HashMap;
use graph::Partition;
use graph::buffer::positions;
use unicode_normalization::UnicodeNormalization;

/// The partition with a cluster for each distinct label, given with its line. Integer labels keep
/// their order, and `1.0` is `1`.
pub(crate) fn classes<'a>(labels: impl Iterator<Item = (&'a str, &'a str)>) -> Parsed<Partition> {
    let mut known = Interner::default();
    let mut spellings = HashMap::default();
    let (mut numbers, mut lines, mut gap) = (Vec::new(), Vec::new(), None);
    // Among text these may well be classes.
    let is_word = |label: &str| ["none", "null"].contains(&&*label.to_lowercase());
    let plain =
        |label: &str| label.nfkc().collect::<String>().trim().trim_end_matches('.').to_lowercase();
    for (label, line) in labels {
        let count = known.names.len();
        numbers.push(known.number(canonical(label, label.ends_with(",0"))));
        lines.resize(known.names.len(), line);
        if known.names.len() > count
            && is_missing(label)
            && gap.is_none_or(|(first, _)| is_word(first))
        {
            gap = Some((label, line));
        }
        // Short labels such as `a` and `A` are codes, not slips.
        if known.names.len() > count
            && label.len() > 2
            && let Some(other) = spellings.insert(plain(label), label)
        {
            let (other, label) = (shown(other), shown(label));
            let cause = format!("the labels {other} and {label} are almost equal: respell one");
            return Err(Problem::at(line, cause));
        }
    }
    let among_numbers = known.names.iter().all(|label| is_missing(label) || is_number(label));
    if let Some((label, line)) = gap.filter(|(label, _)| among_numbers || !is_word(label)) {
        let cause = format!(
            "the label {} marks a missing value: give a class, or respell it if it is one",
            shown(label)
        );
        return Err(Problem::at(line, cause));
    }
    if let Some(i) = known.names.iter().position(|label| is_list(label, &known)) {
        let cause = format!(
            "the label {} lists several clusters, and clusters must not overlap: keep one, or \
             respell the label if it is one cluster's name",
            shown(&known.names[i])
        );
        return Err(Problem::at(lines[i], cause));
    }
    if let Some(order) = numeric_order(&known.names) {
        let positions = positions(&order);
        numbers.iter_mut().for_each(|number| *number = positions[*number as usize]);
    }
    Ok(Partition::new(numbers))
}

/// Whether `label` lists several clusters, as `1 2`, `[1, 2]` and `red;blue` do.
fn is_list(label: &str, known: &Interner) -> bool {
    let parts = label.split([' ', '\t', ',', ';', '|', '[', ']', '{', '}', '(', ')', '\'']);
    let mut parts = parts.filter(|part| !part.is_empty());
    let is_label = |part: &str| {
        is_number(part)
            || known.find(Key::new(part)).is_some()
            || label.starts_with(['[', '{']) && label.contains(',')
    };
    parts.clone().count() > 1 && parts.all(is_label)
}
