//! The style that a statement or a method has in every figure.

use crate::numbers::about::About;
use plot::{Colour, Style};

/// After the seven of Okabe and Ito: Paul Tol's muted colours, and then others that differ from both.
const MORE_COLOURS: [u32; 13] = [
    0x332288, 0x882255, 0x999933, 0x44aa99, 0x8c510a, 0xcc6677, 0x117733, 0xaa4499, 0xe7298a,
    0xb8a23c, 0x7f6fd0, 0xe41a1c, 0x005f5f,
];
const FIRST_COLOURS: usize = 7;

/// A name's place is its slot. Those that are drawn most have the colours that differ most.
const METHODS: &str = "ellipsoid njw qr kmeans compressive fiedler subset rotation shi-malik qr-zha spa \
    compressive-sampled qr-random power sketch ratio-cut ellipsoid-euclidean";
/// The first slot is left for the outcome, and three more for conjectures.
const STATEMENTS: &str = "observed theorem1 theorem3 walk3 vertexwise - - - sharp1 sharp3 hub_free residual \
    theorem2 sharp2 hub_free_walk davis_kahan structure whole_partition walk1 walk2 hub_free_phi";

pub fn style(slot: usize) -> Style {
    let more = (slot % (FIRST_COLOURS + MORE_COLOURS.len())).checked_sub(FIRST_COLOURS);
    let colour = |index: usize| -> Colour {
        let [_, colour @ ..] = MORE_COLOURS[index].to_be_bytes();
        colour
    };
    let series = Style::series(slot);
    Style { colour: more.map_or(series.colour, colour), ..series }
}

/// The slots that are not `taken`, in order.
pub fn free(taken: Vec<usize>) -> impl Iterator<Item = usize> {
    (0..).filter(move |slot| !taken.contains(slot))
}

/// The experiment's own methods take, in its order, the slots that its built-in ones leave.
pub fn method_slot(about: &About, name: &str) -> Option<usize> {
    let place = |name: &str| METHODS.split(' ').position(|it| it == name);
    let (all, is_own) = (about.fact("methods").iter(), |it: &&String| place(it).is_none());
    let taken = all.clone().filter_map(|it| place(it)).collect();
    place(name).or_else(|| free(taken).nth(all.filter(is_own).position(|it| it == name)?))
}

pub fn claim_slot(about: &About, name: &str) -> Option<usize> {
    let named = || STATEMENTS.split(' ').enumerate().filter(|entry| entry.1 != "-");
    let own = about.fact("claims").iter().position(|it| it == name);
    match own {
        Some(index) => free(named().map(|entry| entry.0).collect()).nth(index),
        None => named().find(|entry| entry.1 == name).map(|entry| entry.0),
    }
}
