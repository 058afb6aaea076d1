//! From the names in a file to the numbers `0..n`.

use crate::cells::{canonical, integer_value, is_number, plain_integer};
use crate::names::Spelling;
use foldhash::{HashMap, HashSet};
use graph::EdgeList;
use graph::buffer::positions;
use rayon::prelude::*;
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// Numbers names in the order in which they first appear.
#[derive(Default)]
pub(crate) struct Interner<'a> {
    numbers: HashMap<Key, u32>,
    pub names: Vec<Cow<'a, str>>,
}

/// A name of up to 15 bytes itself, or 127 bits of a longer one's hash. A look-up thus never has
/// to fetch the name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(u64, u64);

impl Key {
    #[inline]
    pub fn new(name: &str) -> Self {
        let bytes = name.as_bytes();
        let pack = |part: &[u8]| part.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        match bytes.split_first_chunk() {
            None => Self(pack(bytes), (bytes.len() as u64) << 56),
            Some((head, tail)) if tail.len() < 8 => {
                Self(u64::from_le_bytes(*head), (bytes.len() as u64) << 56 | pack(tail))
            }
            Some(_) => {
                let hash = xxhash_rust::xxh3::xxh3_128(bytes);
                Self(hash as u64, (hash >> 64) as u64 | 1 << 63)
            }
        }
    }
}

impl<'a> Interner<'a> {
    #[inline]
    pub fn find(&self, key: Key) -> Option<u32> {
        self.numbers.get(&key).copied()
    }

    #[inline]
    pub fn number(&mut self, name: Cow<'a, str>) -> u32 {
        *self.numbers.entry(Key::new(&name)).or_insert_with(|| {
            self.names.push(name);
            self.names.len() as u32 - 1
        })
    }

    /// A name that looks like another but has other characters, such as a no-break space or a
    /// separate accent.
    pub fn look_alike(&self) -> Option<&str> {
        let mut seen = HashSet::default();
        let mut unusual = self.names.iter().map(|name| &**name).filter(|name| !name.is_ascii());
        unusual.find(|name| {
            let normal: String = name.nfkc().collect();
            let normal = normal.trim();
            normal != *name
                && (self.find(Key::new(normal)).is_some() || !seen.insert(Key::new(normal)))
        })
    }
}

/// The positions of `names` by ascending value, if all are integers.
pub(crate) fn numeric_order(names: &[Cow<str>]) -> Option<Vec<usize>> {
    let values = names.iter().enumerate().map(|(i, name)| Some((integer_value(name)?, i)));
    let mut values: Vec<_> = values.collect::<Option<_>>()?;
    values.par_sort_unstable();
    Some(values.into_iter().map(|(_, i)| i).collect())
}

pub(crate) fn renumber(lists: &mut [EdgeList], new: impl Fn(u32) -> u32 + Sync) {
    lists.par_iter_mut().for_each(|list| {
        list.pairs_mut().as_flattened_mut().iter_mut().for_each(|end| *end = new(*end));
    });
}

/// Renumbers the ids that occur, all at most `largest`, in ascending order, and returns them.
pub(crate) fn close_gaps(lists: &mut [EdgeList], largest: u32) -> Spelling {
    let listed: usize = lists.iter().map(EdgeList::len).sum();
    let ends = lists.iter_mut().flat_map(|list| list.pairs_mut().as_flattened()).copied();
    if largest as usize / 64 > listed {
        let mut ids: Vec<u32> = ends.collect();
        ids.par_sort_unstable();
        ids.dedup();
        let ranks: HashMap<u32, u32> = ids.iter().copied().zip(0..).collect();
        renumber(lists, |id| ranks[&id]);
        return Spelling::Numbers(ids);
    }
    let mut seen = vec![0u64; largest as usize / 64 + 1];
    ends.for_each(|id| seen[id as usize / 64] |= 1 << (id % 64));
    let mut ids = Vec::new();
    let mut blocks = Vec::with_capacity(seen.len());
    for (block, bits) in seen.into_iter().enumerate() {
        blocks.push((bits, ids.len() as u32));
        let mut rest = bits;
        while rest != 0 {
            ids.push(block as u32 * 64 + rest.trailing_zeros());
            rest &= rest - 1;
        }
    }
    renumber(lists, |id| {
        let (bits, before) = blocks[id as usize / 64];
        before + (bits & ((1 << (id % 64)) - 1)).count_ones()
    });
    let run = ids.first().map_or(0, |&first| first as usize)..largest as usize + 1;
    if run.len() == ids.len() { Spelling::Run(run) } else { Spelling::Numbers(ids) }
}

/// Gives one number to all spellings of a name, and puts integers in ascending order.
pub(crate) fn settle_names(mut known: Interner, lists: &mut [EdgeList]) -> Spelling {
    let among_numbers = known.names.iter().all(|name| is_number(name));
    if known.names.iter().any(|name| canonical(name, among_numbers) != *name) {
        let names = std::mem::take(&mut known).names;
        let merged =
            |name: &Cow<str>| known.number(canonical(name, among_numbers).into_owned().into());
        let numbers: Vec<_> = names.iter().map(merged).collect();
        renumber(lists, |end| numbers[end as usize]);
    }
    let names = known.names;
    if let Some(ids) = names.iter().map(|name| plain_integer(name)).collect::<Option<Vec<_>>>() {
        renumber(lists, |end| ids[end as usize]);
        return close_gaps(lists, ids.into_iter().max().unwrap_or(0));
    }
    let Some(order) = numeric_order(&names) else { return Spelling::text(&names) };
    let positions = positions(&order);
    renumber(lists, |end| positions[end as usize]);
    Spelling::text(order.iter().map(|&i| &names[i]))
}
