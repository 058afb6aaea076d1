//! A layer's marks: thinned along a line, merged and shaded in a cloud, and arrows for infinity.

use std::collections::BTreeMap;

use crate::chart::{Chart, Position};
use crate::figure::{Layer, Panel, Shape};
use crate::geometry::Rect;
use crate::paragraph::Label;
use crate::range::{each_point, infinite_direction};
use crate::scale::Range;
use crate::style::{BLACK, Colour, Fill, Style, WHITE, blend};
use crate::text::label::Text;

/// The least distance between a line's markers, in points.
const MARKER_SPACING: f64 = 7.0;
/// Above this many, a cloud is shaded, and merged more coarsely, up to a marker's radius.
const MANY_MARKS: usize = 1000;
/// The number of shades: enough to look smooth, and few enough for marks to share paths.
const SHADES: f64 = 12.0;
/// The darkest shade takes at least so many points, so that a sparse cloud is not mottled.
const CROWD: f64 = 16.0;
/// An arrow that points up, in points from its tip. Its shaft tells it from a triangular marker.
const ARROW: [[f64; 2]; 7] =
    [[0.0, 0.0], [2.0, 3.6], [0.45, 3.6], [0.45, 7.5], [-0.45, 7.5], [-0.45, 3.6], [-2.0, 3.6]];

/// The direction of the arrow that stands for a point of a line, if one does.
pub fn arrow_direction(point: [f64; 2], ranges: &[Range]) -> Option<usize> {
    infinite_direction(point, [ranges[0].scale, ranges[1].scale])
        .filter(|d| ranges[1 - d].holds(point[1 - d]))
}

/// Hollow marks show their overlaps without it.
pub fn is_shaded(panel: &Panel, Layer { shape, style, .. }: &Layer) -> bool {
    let mut points = 0_usize;
    each_point(shape, |_, count| points = points.saturating_add(count));
    let is_cloud = matches!(shape, Shape::Scatter(_) | Shape::Counted(_));
    panel.shade_crowds && is_cloud && style.fill == Fill::Solid && points > MANY_MARKS
}

/// Draws the layer's marks in `frame`, and returns the labels that go on them.
pub fn draw(
    chart: &Chart,
    frame: &Rect,
    panel: &Panel,
    layer: &Layer,
    font_size: f64,
) -> Vec<Label> {
    let (style, ranges) = (&layer.style, &chart.ranges);
    let visible = |[x, y]: [f64; 2]| Some([ranges[0].position(x)?, ranges[1].position(y)?]);
    let cloud = |points: &mut dyn Iterator<Item = ([f64; 2], usize)>| {
        let mark =
            |(point, count)| visible(point).map(|at| Mark { at, page: chart.locate(at), count });
        let marks: Vec<_> = points.filter_map(mark).collect();
        draw_cloud(chart, frame, marks, style, is_shaded(panel, layer));
    };
    let mut labels = Vec::new();
    match &layer.shape {
        Shape::Scatter(points) | Shape::Flags(points) => cloud(&mut points.iter().map(|&p| (p, 1))),
        Shape::Counted(marks) => cloud(&mut marks.iter().copied()),
        Shape::Line(points) => {
            let mut marks: Vec<_> = points.iter().filter_map(|&point| visible(point)).collect();
            if style.line_width > 0.0 {
                marks.dedup_by(|a, b| {
                    let (a, b) = (chart.locate(*a), chart.locate(*b));
                    libm::hypot(a[0] - b[0], a[1] - b[1]) < MARKER_SPACING
                });
            }
            chart.marks(&marks, style);
            points.iter().for_each(|&point| draw_arrow(chart, point, style.colour));
        }
        Shape::Discs(discs) => {
            for (at, text) in
                discs.iter().filter_map(|(point, text)| Some((visible(*point)?, text)))
            {
                chart.marks(&[at], style);
                labels.extend(
                    (!text.is_empty())
                        .then(|| disc_label(chart.locate(at), text, style, font_size)),
                );
            }
        }
        _ => {}
    }
    labels
}

fn draw_arrow(chart: &Chart, point: [f64; 2], colour: Colour) {
    let Some(direction) = arrow_direction(point, &chart.ranges) else { return };
    let range = chart.ranges[direction];
    let at_end = (point[direction] > 0.0) == (range.to > range.from);
    let mut tip = [0, 1].map(|d| chart.ranges[d].scale.forward(point[d]));
    tip[direction] = if at_end { range.to } else { range.from };
    let sign = if at_end { 1.0 } else { -1.0 };
    let turned =
        ARROW.map(|[x, y]| if direction == 1 { [x, y] } else { [-y, x] }.map(|v| sign * v));
    chart.symbol(tip, &turned, colour);
}

/// Centred on a disc, in black or white, whichever stands out.
fn disc_label([x, y]: [f64; 2], text: &Text, style: &Style, font_size: f64) -> Label {
    // A box as high as a digit and as wide as the text has its corners just inside the disc.
    let size = font_size.min(1.8 * style.marker_radius / libm::hypot(text.run.width, 0.7));
    let [red, green, blue] = style.colour.map(f64::from);
    let is_dark = 0.3 * red + 0.59 * green + 0.11 * blue < 140.0;
    let mut label = Label::new(text.run.clone(), size, false);
    if is_dark && style.fill == Fill::Solid && style.marker.is_some() {
        label.colour = WHITE;
    }
    label.moved_to(x - text.run.width * size / 2.0, y - (text.run.extent().0 - 0.33) * size)
}

struct Mark {
    at: Position,
    page: [f64; 2],
    count: usize,
}

/// A number for each small square of a frame, with a ring of squares around them.
struct Squares {
    corner: [f64; 2],
    side: f64,
    columns: usize,
    counts: Vec<f64>,
}

impl Squares {
    fn new(frame: &Rect, side: f64) -> Self {
        // Smaller squares cannot be seen, and would take much memory.
        let side = side.max(0.25);
        let [columns, rows] =
            [frame.width, frame.height].map(|length| (length / side) as usize + 4);
        Self { corner: [frame.left, frame.top], side, columns, counts: vec![0.0; columns * rows] }
    }

    fn index(&self, mark: &Mark) -> usize {
        let [column, row] =
            [0, 1].map(|d| ((mark.page[d] - self.corner[d]) / self.side) as usize + 1);
        row * self.columns + column
    }

    /// The squared distance from the centre of its square, in sides.
    fn off_centre(&self, mark: &Mark) -> f64 {
        let [x, y] = [0, 1].map(|d| ((mark.page[d] - self.corner[d]) / self.side).fract() - 0.5);
        x * x + y * y
    }

    /// Adds to the mark's square, and returns what it held before.
    fn add(&mut self, mark: &Mark, count: f64) -> f64 {
        let index = self.index(mark);
        let before = self.counts[index];
        self.counts[index] += count;
        before
    }

    /// The total of the mark's square and the eight around it.
    fn around(&self, mark: &Mark) -> f64 {
        let centre = self.index(mark);
        let rows = [centre - self.columns, centre, centre + self.columns];
        rows.iter().flat_map(|middle| &self.counts[middle - 1..=middle + 1]).sum()
    }
}

/// Keeps one mark in each small square. Shades follow the logarithm of the points nearby.
fn draw_cloud(chart: &Chart, frame: &Rect, mut marks: Vec<Mark>, style: &Style, shaded: bool) {
    let mut density = Squares::new(frame, style.marker_radius);
    for mark in &marks {
        density.add(mark, mark.count as f64);
    }
    for share in [0.3, 0.6, 1.2] {
        let mut taken = Squares::new(frame, share * style.marker_radius);
        if share > 1.0 {
            // Marks this far apart cover a crowd without holes only from their squares' centres.
            marks.sort_by_cached_key(|mark| taken.off_centre(mark).to_bits());
        }
        marks.retain(|mark| taken.add(mark, 1.0) == 0.0);
        if marks.len() <= MANY_MARKS {
            break;
        }
    }
    let most = marks.iter().map(|mark| density.around(mark)).fold(CROWD, f64::max);
    let mut by_shade: BTreeMap<u8, Vec<Position>> = BTreeMap::new();
    for mark in &marks {
        let share = if shaded { libm::log(density.around(mark)) / libm::log(most) } else { 0.0 };
        by_shade.entry((share * SHADES).round() as u8).or_default().push(mark.at);
    }
    // A lone point, which may be the one that matters, still has half of the colour's strength.
    let (light, dark) = (blend(WHITE, style.colour, 0.5), blend(style.colour, BLACK, 0.6));
    for (shade, centres) in by_shade {
        let colour = match 2.0 * f64::from(shade) / SHADES {
            _ if !shaded => style.colour,
            depth if depth < 1.2 => blend(light, style.colour, depth / 1.2),
            depth => blend(style.colour, dark, (depth - 1.2) / 0.8),
        };
        chart.marks(&centres, &Style { colour, ..*style });
    }
}
