//! The built-in models. The text of each `identity` is fixed: every published graph follows from it.

mod blocks;
mod clouds;
mod file;
mod shared;
mod small;

use crate::keys::Key;
use crate::model::Model;
use graph::models::CloudShape;
use theory::Column;

/// The keys that every model has.
pub const COMMON_KEYS: [&str; 4] = ["label", "model", "k", "ask_k"];

/// In the order of their columns.
pub fn keys() -> Vec<Key> {
    let labelled = |name: &str, words: &str, symbol: &str| {
        Key::new(Column::number(name).words(words).symbol(symbol))
    };
    let (text, flag) = (|name| Key::new(Column::text(name)), |name| Key::new(Column::flag(name)));
    let mut keys = vec![
        text("label"),
        text("model"),
        Key::new(Column::integer("k").words("clusters")),
        Key::new(Column::integer("ask_k").symbol(r"\text{clusters asked for}")),
        Key::count("cluster_size"),
        Key { depth: 1, conflicts: &["k", "cluster_size"], ..Key::count("sizes") },
        Key::count("vertices"),
        Key::number("p_edge"),
        labelled("p_in", "", r"p_\text{in}"),
        labelled("p_out", "", r"p_\text{out}"),
        Key {
            conflicts: &["p_in"],
            ..labelled("degree_in", "expected degree inside", r"d_\text{in}")
        },
        Key {
            conflicts: &["p_out"],
            ..labelled("degree_out", "expected degree across", r"d_\text{out}")
        },
        Key {
            depth: 2,
            conflicts: &["p_in", "p_out", "degree_in", "degree_out"],
            ..Key::number("p")
        },
        Key::number("degree_exponent"),
        labelled("hub_p", "hub strength", r"p_\text{hub}"),
        Key::new(Column::integer("hub_count").symbol(r"\text{hubs in a cluster}")),
        Key { depth: 2, conflicts: &["hub_p", "hub_count"], ..Key::number("hub_strengths") },
        labelled("cross_weight", "cross weight", "w"),
        Key::number("weight_spread"),
        Key::number("noise"),
        Key::count("dimension"),
        Key { conflicts: &["sigma", "tau"], ..Key::count("neighbours") },
        Key::number("sigma"),
        Key::number("tau"),
    ];
    keys.extend([text("file"), text("format"), text("duplicates")]);
    keys.extend([flag("largest_component"), flag("points"), text("truth")]);
    keys.push(Key { conflicts: &["truth"], ..text("labels") });
    for option in formats::OPTIONS {
        keys.extend(keys.iter().all(|key| key.name() != option.name).then(|| text(option.name)));
    }
    keys
}

pub fn models() -> Vec<Model> {
    const BLOCKS: &str = "cluster_size sizes p_in p_out degree_in degree_out p hub_p hub_count \
                          hub_strengths cross_weight weight_spread";
    const CLOUDS: &str = "cluster_size sizes noise dimension neighbours sigma tau";
    let all = keys();
    let model = |name, own: &str, build| {
        let keys = all.iter().filter(|key| own.split(' ').any(|name| name == key.name()));
        Model { name, keys: keys.cloned().collect(), build }
    };
    let options: Vec<_> = formats::OPTIONS.iter().map(|option| option.name).collect();
    let of_file =
        format!("file truth largest_component points neighbours sigma tau {}", options.join(" "));
    vec![
        model("sbm", BLOCKS, |keys, _| blocks::build(keys, false)),
        model("dcsbm", &format!("{BLOCKS} degree_exponent"), |keys, _| blocks::build(keys, true)),
        model("ring-of-cliques", "cluster_size sizes cross_weight weight_spread", small::ring),
        model("dense", "cluster_size sizes cross_weight", small::dense),
        model("random", "vertices p_edge weight_spread", small::random),
        model("rings", CLOUDS, |keys, _| clouds::build(keys, CloudShape::Rings, "Rings")),
        model("moons", CLOUDS, |keys, _| clouds::build(keys, CloudShape::Moons, "Moons")),
        model("blobs", CLOUDS, |keys, _| clouds::build(keys, CloudShape::Blobs, "Blobs")),
        model("file", &of_file, file::build),
    ]
}
