//! What a caption must say about the data: which points are missing, and what arrows and shades mean.

use crate::figure::{Figure, Shape};
use crate::marks::{arrow_direction, is_shaded};
use crate::range::{axis, each_point};
use crate::scale::{Range, Scale};
use crate::text::label::Text;

const CAUSES: [&str; 4] =
    ["with no value", "at infinity", "at or below 0 on a log axis", "outside the axes"];

pub fn of_data(figure: &Figure, ranges: &[[Range; 3]]) -> Vec<Text> {
    // By cause: points, then bars, then links.
    let mut lost = [[0_usize; 4]; 3];
    let (mut arrows, mut shaded) = (0, false);
    for (panel, ranges) in figure.panels.iter().zip(ranges) {
        let cause = |value: f64, direction: usize| {
            let Range { scale, .. } = ranges[direction];
            let bounded = direction < 2 && axis(panel, direction)?.range.is_some();
            let outside = bounded && !ranges[direction].holds(value);
            let causes = [value.is_nan(), value.is_infinite(), scale == Scale::Log && value <= 0.0];
            causes.into_iter().chain([outside]).position(|applies| applies)
        };
        let of_point =
            |values: &[f64]| values.iter().enumerate().filter_map(|(d, &v)| cause(v, d)).min();
        let mut tally = |kind: usize, cause: Option<usize>, count: usize| {
            cause
                .into_iter()
                .for_each(|cause| lost[kind][cause] = lost[kind][cause].saturating_add(count));
        };
        for layer in &panel.layers {
            shaded |= is_shaded(panel, layer);
            match &layer.shape {
                Shape::Cells(grid) => {
                    for (index, &value) in grid.values.iter().enumerate() {
                        let (x, y) = (grid.x[index % grid.x.len()], grid.y[index / grid.x.len()]);
                        tally(0, of_point(&[x, y, value]), 1);
                    }
                }
                Shape::Histogram(bars) => {
                    for &[from, to, height] in bars.iter().filter(|bar| bar[2] != 0.0) {
                        tally(1, of_point(&[from, height]).or(cause(to, 0)), 1);
                    }
                }
                Shape::Segments(links) => {
                    links.iter().for_each(|([a, b], _)| tally(2, of_point(a).or(of_point(b)), 1));
                }
                shape => each_point(shape, |point, count| {
                    match matches!(shape, Shape::Line(_))
                        && arrow_direction(point, ranges).is_some()
                    {
                        true => arrows += 1,
                        false => tally(0, of_point(&point), count),
                    }
                }),
            }
        }
    }
    let counted =
        |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let mut notes = Vec::new();
    let kinds =
        [("Not drawn", "point"), ("Not drawn in full", "bar"), ("Not drawn in full", "link")];
    for (counts, (opening, noun)) in lost.into_iter().zip(kinds) {
        let parts: Vec<_> = (counts.into_iter().zip(CAUSES).filter(|&(count, _)| count > 0))
            .map(|(count, cause)| format!("{} {cause}", counted(count, noun)))
            .collect();
        notes.extend((!parts.is_empty()).then(|| format!("{opening}: {}.", parts.join(", "))));
    }
    notes.extend((arrows > 0).then(|| {
        format!("Shown by an arrow at the frame: {}.", counted(arrows, "infinite value"))
    }));
    notes.extend(
        shaded.then(|| "Within a large cloud, darker marks have more points near them.".into()),
    );
    notes.into_iter().map(Text::from).collect()
}
