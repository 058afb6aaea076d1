//! Paints frames, layers and the legend's samples.

use super::canvas::{Canvas, Label, Rect};
use super::layout::{self, Frame, TICK};
use super::range::{self, Range, cell_edges};
use super::style::heat;
use super::{Figure, Grid, Layer, Panel, Scale, Shape, Style, contour};

const RULE: Style = Style { line_width: 0.5, ..Style::PLAIN };
const GRID_LINE: Style = Style { colour: [228; 3], line_width: 0.3, ..Style::PLAIN };
const BAND_OPACITY: f64 = 0.17;
const REGION_OPACITY: f64 = 0.11;
/// The least distance between a line's markers, in points.
const MARKER_SPACING: f64 = 7.0;
/// Above this many marks, a cloud is merged more coarsely, up to a marker's radius.
const MANY_MARKS: usize = 1000;

pub fn paint(figure: &Figure) -> Canvas {
    let ranges = range::ranges(figure);
    let page = layout::arrange(figure, &ranges, range::unplaced_note(figure, &ranges));
    let mut canvas = Canvas {
        width: page.width,
        height: page.height,
        shapes: String::new(),
        labels: Vec::new(),
    };
    for ((panel, frame), ranges) in figure.panels.iter().zip(&page.frames).zip(ranges) {
        if !panel.blank {
            Plot { rect: frame.rect, ranges, band_opacity: band_opacity(panel) }.paint(
                &mut canvas,
                panel,
                frame,
                TICK * figure.font_size,
            );
        }
    }
    for (layer, rect) in &page.legend.samples {
        sample(&mut canvas, layer, rect);
    }
    page.labels.iter().for_each(|label| root_bars(&mut canvas, label));
    Canvas { labels: page.labels, ..canvas }
}

/// Many bands are each fainter, so that the lines still show where they pile up.
fn band_opacity(panel: &Panel) -> f64 {
    let bands = panel.layers.iter().filter(|layer| matches!(layer.shape, Shape::Band(_))).count();
    BAND_OPACITY * (4.0 / bands as f64).min(1.0)
}

fn sample(canvas: &mut Canvas, Layer { shape, style, .. }: &Layer, rect: &Rect) {
    match shape {
        Shape::Band(_) => canvas.fill(&rect.corners(), style.colour, BAND_OPACITY),
        Shape::Region { .. } => canvas.fill(&rect.corners(), style.colour, REGION_OPACITY),
        Shape::Scatter(_) | Shape::Counted(_) | Shape::Flags(_) => {
            let larger = Style { marker_radius: style.marker_radius.max(1.8), ..*style };
            canvas.marks(&[rect.at(0.8, 0.5)], &larger);
        }
        _ => canvas.line(&[rect.at(0.0, 0.5), rect.at(1.0, 0.5)], style),
    }
    if matches!(shape, Shape::Line(_)) {
        canvas.marks(&[rect.at(0.5, 0.5)], style);
    }
}

fn root_bars(canvas: &mut Canvas, label: &Label) {
    for glyph in label.text.glyphs.iter().filter(|glyph| glyph.bar > 0.0) {
        let [x, y] = label.origin();
        let up = (glyph.rise + 0.02 * glyph.scale) * label.size;
        let ends = [glyph.end(), glyph.end() + glyph.bar].map(|ems| ems * label.size);
        let path =
            ends.map(|along| if label.turned { [x - up, y - along] } else { [x + along, y - up] });
        canvas.line(&path, &Style { line_width: 0.045 * glyph.scale * label.size, ..RULE });
    }
}

/// A frame with its ranges.
struct Plot {
    rect: Rect,
    ranges: [Range; 3],
    band_opacity: f64,
}

impl Plot {
    fn at(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.rect.at(self.ranges[0].share(x), self.ranges[1].share(y))
    }

    /// Like `at`, but a value beyond the scale's reach lands just outside the frame.
    fn towards(&self, point: [f64; 2]) -> [f64; 2] {
        let [across, up] = [0, 1].map(|d| {
            let range = &self.ranges[d];
            let value = if range.scale == Scale::Log { point[d].max(0.0) } else { point[d] };
            let share = range.share(value);
            if share.is_finite() { share } else { share.clamp(-0.1, 1.1) }
        });
        self.rect.at(across, up)
    }

    fn visible(&self, point: [f64; 2]) -> Option<[f64; 2]> {
        let [across, up] = [0, 1].map(|d| self.ranges[d].share(point[d]));
        let inside = |share: f64| (-1e-9..=1.0 + 1e-9).contains(&share);
        (inside(across) && inside(up)).then(|| self.rect.at(across, up))
    }

    fn paint(&self, canvas: &mut Canvas, panel: &Panel, frame: &Frame, tick_length: f64) {
        let rect = &self.rect;
        let bar = frame.colour_bar.unwrap_or_default();
        for (direction, ticks) in frame.ticks.iter().enumerate() {
            for &(share, ref label) in ticks {
                let (foot, head, outward) = match direction {
                    0 => (rect.at(share, 0.0), rect.at(share, 1.0), [0.0, 1.0]),
                    1 => (rect.at(0.0, share), rect.at(1.0, share), [-1.0, 0.0]),
                    _ => (bar.at(1.0, share), bar.at(1.0, share), [1.0, 0.0]),
                };
                let length = if label.is_empty() { 0.55 * tick_length } else { tick_length };
                canvas.line(&[foot, [0, 1].map(|d| foot[d] + length * outward[d])], &RULE);
                if !label.is_empty() && frame.colour_bar.is_none() {
                    canvas.line(&[foot, head], &GRID_LINE);
                }
            }
        }
        let is_area = |layer: &&Layer| {
            matches!(
                layer.shape,
                Shape::Band(_) | Shape::Region { .. } | Shape::Cells(_) | Shape::Raster { .. }
            )
        };
        let (areas, lines): (Vec<_>, Vec<_>) = panel.layers.iter().partition(is_area);
        canvas.clipped(rect, |canvas| {
            areas.iter().chain(&lines).for_each(|layer| self.body(canvas, layer))
        });
        canvas.outline(&rect.corners(), &RULE);
        panel.layers.iter().for_each(|layer| canvas.marks(&self.marks(layer), &layer.style));
        if frame.colour_bar.is_some() {
            canvas.image(&bar, 1, (0..256).rev().map(|step| heat(f64::from(step) / 255.0)));
            canvas.outline(&bar.corners(), &RULE);
        }
    }

    /// Everything of a layer but its marks.
    fn body(&self, canvas: &mut Canvas, Layer { shape, style, .. }: &Layer) {
        let placed = |points: &[[f64; 2]]| points.iter().map(|&p| self.at(p)).collect::<Vec<_>>();
        let mut stroke = |points: &[[f64; 2]]| {
            let path = placed(points);
            path.split(|p| !(p[0] + p[1]).is_finite()).for_each(|piece| canvas.line(piece, style));
        };
        let ends = |d: usize| {
            [self.ranges[d].from, self.ranges[d].to].map(|end| self.ranges[d].scale.back(end))
        };
        let broken = |span: &[f64; 3]| {
            !self.ranges[0].share(span[0]).is_finite() || span[1].is_nan() || span[2].is_nan()
        };
        match shape {
            Shape::Line(points) => stroke(points),
            Shape::Closed(points) => stroke(&[points, &points[..points.len().min(1)]].concat()),
            Shape::Vertical(x) => stroke(&ends(1).map(|y| [*x, y])),
            Shape::Horizontal(y) => stroke(&ends(0).map(|x| [x, *y])),
            Shape::Diagonal => {
                // It is curved when one axis is linear and the other is not.
                let Range { scale, from, to } = self.ranges[0];
                let steps = if scale == self.ranges[1].scale { 1 } else { 200 };
                let value =
                    |step| scale.back(from + (to - from) * f64::from(step) / f64::from(steps));
                stroke(&(0..=steps).map(|step| [value(step); 2]).collect::<Vec<_>>());
            }
            Shape::Band(spans) => {
                for piece in spans.split(broken).filter(|piece| !piece.is_empty()) {
                    let edge = |side: usize| {
                        piece.iter().map(move |span| self.towards([span[0], span[side]]))
                    };
                    let corners: Vec<_> = edge(1).chain(edge(2).rev()).collect();
                    match piece.len() {
                        1 => canvas.line(&corners, &Style { colour: style.colour, ..RULE }),
                        _ => canvas.fill(&corners, style.colour, self.band_opacity),
                    }
                }
            }
            Shape::Bars(spans) => {
                for &[x, low, high] in spans.iter().filter(|span| !broken(span)) {
                    let bar = [[x, low], [x, high]].map(|end| self.towards(end));
                    canvas.line(&bar, &Style { colour: style.colour, ..RULE });
                }
            }
            Shape::Region { x, y } => {
                let corners =
                    [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| self.towards([x[i], y[j]]));
                canvas.fill(&corners, style.colour, REGION_OPACITY);
            }
            Shape::Cells(grid) => self.cells(canvas, grid),
            Shape::Contour(grid, level) => {
                let halo = Style { colour: [255; 3], line_width: style.line_width + 1.1, ..RULE };
                for curve in contour::curves(grid, *level, [0, 1].map(|d| self.ranges[d].scale)) {
                    [&halo, style]
                        .into_iter()
                        .for_each(|style| canvas.line(&placed(&curve), style));
                }
            }
            Shape::Raster { columns, shades } => {
                let greys = shades.iter().map(|shade| [(255.0 * (1.0 - shade)).round() as u8; 3]);
                canvas.image(&self.rect, *columns, greys);
            }
            Shape::Scatter(_) | Shape::Counted(_) | Shape::Flags(_) | Shape::Note(..) => {}
        }
    }

    fn cells(&self, canvas: &mut Canvas, grid: &Grid) {
        // The index and the two borders of each placeable column or row.
        let strips = |centres: &[f64], Range { scale, .. }: Range| -> Vec<_> {
            let edges = cell_edges(centres, scale);
            let placeable = (0..centres.len()).filter(|&i| scale.forward(centres[i]).is_finite());
            placeable
                .zip(edges.windows(2).map(|pair| [pair[0], pair[1]].map(|e| scale.back(e))))
                .collect()
        };
        let columns = strips(&grid.x, self.ranges[0]);
        let (mut tiles, mut blanks) = (Vec::new(), Vec::new());
        for (j, y) in strips(&grid.y, self.ranges[1]) {
            for &(i, x) in &columns {
                let share = self.ranges[2].share(grid.values[j * grid.x.len() + i]);
                let corners = [self.at([x[0], y[0]]), self.at([x[1], y[1]])];
                match share.is_finite() {
                    true => tiles.push((corners, heat(share))),
                    false => blanks.push(corners),
                }
            }
        }
        canvas.tiles(tiles);
        blanks
            .iter()
            .for_each(|corners| canvas.line(corners, &Style { colour: [150; 3], ..GRID_LINE }));
    }

    /// Where a layer's markers go.
    fn marks(&self, layer: &Layer) -> Vec<[f64; 2]> {
        let radius = layer.style.marker_radius;
        match &layer.shape {
            Shape::Scatter(points) | Shape::Flags(points) => {
                self.merged(points.iter().copied(), radius)
            }
            Shape::Counted(marks) => self.merged(marks.iter().map(|mark| mark.0), radius),
            Shape::Line(points) => {
                let mut marks: Vec<_> =
                    points.iter().filter_map(|&point| self.visible(point)).collect();
                if layer.style.line_width > 0.0 {
                    marks.dedup_by(|a, b| libm::hypot(a[0] - b[0], a[1] - b[1]) < MARKER_SPACING);
                }
                marks
            }
            _ => Vec::new(),
        }
    }

    /// The first point in each small square.
    fn merged(&self, points: impl Iterator<Item = [f64; 2]>, radius: f64) -> Vec<[f64; 2]> {
        let mut marks: Vec<_> = points.filter_map(|point| self.visible(point)).collect();
        let Rect { left, top, width, height } = self.rect;
        for side in [0.3, 0.6, 1.2].map(|share| (share * radius).max(0.25)) {
            let columns = (width / side) as usize + 2;
            let mut taken = vec![false; columns * ((height / side) as usize + 2)];
            marks.retain(|[x, y]| {
                let square = ((y - top) / side) as usize * columns + ((x - left) / side) as usize;
                !std::mem::replace(&mut taken[square], true)
            });
            if marks.len() <= MANY_MARKS {
                break;
            }
        }
        marks
    }
}
