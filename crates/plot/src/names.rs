//! Colours, markers, dashes and the legend's place, by the names that a user writes.

use crate::figure::LegendPlace;
use crate::style::{COLOURS, Colour, DASHES, Fill, MARKERS, Marker, Style, WHITE};

/// `#rrggbb`, or blue, red, green, black, purple, orange, sky, grey, gray or white. The first seven
/// are the colours of [`Style::series`].
pub fn colour_named(name: &str) -> Result<Colour, String> {
    if let Some(digits) = name.strip_prefix('#') {
        let is_valid = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let number = u32::from_str_radix(digits, 16).ok().filter(|_| is_valid);
        let [_, colour @ ..] =
            number.ok_or(format!("the colour `{name}` is not of the form #rrggbb"))?.to_be_bytes();
        return Ok(colour);
    }
    let others = [Style::BACKGROUND.colour, Style::BACKGROUND.colour, WHITE];
    let names = "blue red green black purple orange sky grey gray white";
    choose("colour", name, names, COLOURS.into_iter().chain(others))
        .map_err(|problem| problem + ", or #rrggbb")
}

/// circle, square, up, diamond, down, cross, star, plus, right or none.
pub fn marker_named(name: &str) -> Result<Option<Marker>, String> {
    let names = "circle square up diamond down cross star plus right none";
    choose("mark", name, names, MARKERS.map(Some).into_iter().chain([None]))
}

/// solid, white or clear.
pub fn fill_named(name: &str) -> Result<Fill, String> {
    choose("fill", name, "solid white clear", [Fill::Solid, Fill::White, Fill::Clear])
}

/// solid, dashed, dotted, dash-dot, long-dash, short-dash, dash-dot-dot or dot-dot.
pub fn dash_named(name: &str) -> Result<&'static [f64], String> {
    let names = "solid dashed dotted dash-dot long-dash short-dash dash-dot-dot dot-dot";
    choose("dash", name, names, DASHES)
}

/// below, above, right, upper-left, upper-right, lower-left, lower-right or none.
pub fn legend_place_named(name: &str) -> Result<LegendPlace, String> {
    use LegendPlace::*;
    let names = "below above right upper-left upper-right lower-left lower-right none";
    let places = [Below, Above, Right, UpperLeft, UpperRight, LowerLeft, LowerRight, None];
    choose("legend place", name, names, places)
}

fn choose<T>(
    what: &str,
    name: &str,
    names: &str,
    values: impl IntoIterator<Item = T>,
) -> Result<T, String> {
    let found = names.split(' ').zip(values).find(|pair| pair.0 == name).map(|pair| pair.1);
    found.ok_or_else(|| format!("unknown {what} `{name}`; use one of {}", names.replace(' ', ", ")))
}
