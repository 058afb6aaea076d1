//! The keys of a `[[graph]]` block, and the models that take each.

use crate::cell::Kind;

pub const MODELS: [&str; 8] =
    ["sbm", "dcsbm", "ring-of-cliques", "random", "rings", "moons", "blobs", "file"];

pub struct Key {
    pub name: &'static str,
    /// Of its innermost values.
    pub kind: Kind,
    /// The levels of list in one value. One more is a sweep.
    pub depth: usize,
    pub models: &'static [&'static str],
}

const BLOCKS: &[&str] = &["sbm", "dcsbm"];
const SIZED: &[&str] = &["sbm", "dcsbm", "ring-of-cliques", "rings", "moons", "blobs"];
const CLOUDS: &[&str] = &["rings", "moons", "blobs"];
const POINTS: &[&str] = &["rings", "moons", "blobs", "file"];
const FILE: &[&str] = &["file"];

const fn key(name: &'static str, kind: Kind, models: &'static [&'static str]) -> Key {
    Key { name, kind, depth: 0, models }
}

/// In the order of their columns.
pub static KEYS: [Key; 28] = [
    key("label", Kind::Text, &MODELS),
    key("model", Kind::Text, &MODELS),
    key("k", Kind::Integer, &MODELS),
    key("cluster_size", Kind::Integer, SIZED),
    Key { depth: 1, ..key("sizes", Kind::Integer, SIZED) },
    key("vertices", Kind::Integer, &["random"]),
    key("p_edge", Kind::Number, &["random"]),
    key("p_in", Kind::Number, BLOCKS),
    key("p_out", Kind::Number, BLOCKS),
    key("degree_in", Kind::Number, BLOCKS),
    key("degree_out", Kind::Number, BLOCKS),
    Key { depth: 2, ..key("p", Kind::Number, BLOCKS) },
    key("degree_exponent", Kind::Number, &["dcsbm"]),
    key("hub_p", Kind::Number, BLOCKS),
    key("cross_weight", Kind::Number, &["sbm", "dcsbm", "ring-of-cliques"]),
    key("weight_spread", Kind::Number, &["sbm", "dcsbm", "ring-of-cliques", "random"]),
    key("noise", Kind::Number, CLOUDS),
    key("dimension", Kind::Integer, CLOUDS),
    key("neighbours", Kind::Integer, POINTS),
    key("sigma", Kind::Number, POINTS),
    key("tau", Kind::Number, POINTS),
    key("file", Kind::Text, FILE),
    key("format", Kind::Text, FILE),
    key("duplicates", Kind::Text, FILE),
    key("largest_component", Kind::Flag, FILE),
    key("points", Kind::Flag, FILE),
    key("truth", Kind::Text, FILE),
    key("labels", Kind::Text, FILE),
];

/// Keys that say the same thing in two ways.
pub const CONFLICTS: [(&str, &[&str]); 6] = [
    ("sizes", &["k", "cluster_size"]),
    ("degree_in", &["p_in"]),
    ("degree_out", &["p_out"]),
    ("p", &["p_in", "p_out", "degree_in", "degree_out"]),
    ("neighbours", &["sigma", "tau"]),
    ("labels", &["truth"]),
];

pub fn find(name: &str) -> Option<&'static Key> {
    KEYS.iter().find(|key| key.name == name)
}
