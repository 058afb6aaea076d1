//! Draws the lines and areas of a panel's layers, and their samples in the legend.

use crate::chart::{Chart, Position};
use crate::contour;
use crate::figure::{Grid, Layer, Panel, Shape};
use crate::geometry::Rect;
use crate::scale::{Range, Scale, cell_edges};
use crate::style::{Style, WHITE, blend, heat};

pub const RULE: Style = Style { line_width: 0.5, ..Style::PLAIN };
const BAND_OPACITY: f64 = 0.17;
const REGION_OPACITY: f64 = 0.11;
const HISTOGRAM_OPACITY: f64 = 0.3;
/// The thinnest line that still prints, in points.
const HAIRLINE: f64 = 0.15;

pub fn is_area(shape: &Shape) -> bool {
    use Shape::*;
    matches!(shape, Band(_) | Region { .. } | Cells(_) | Raster { .. } | Histogram(_))
}

/// Draws a layer's sample in `rect` of the page.
pub fn sample(page: &Chart, Layer { shape, style, .. }: &Layer, rect: &Rect) {
    let patch = |opacity| page.fill(&rect.corners(), blend(WHITE, style.colour, opacity), 1.0);
    match shape {
        Shape::Band(_) => patch(BAND_OPACITY),
        Shape::Region { .. } => patch(REGION_OPACITY),
        Shape::Histogram(_) => {
            patch(HISTOGRAM_OPACITY);
            page.outline(&rect.corners(), style);
        }
        Shape::Scatter(_) | Shape::Counted(_) | Shape::Flags(_) | Shape::Discs(_) => {
            let marker_radius = style.marker_radius.max(1.8).min(rect.height / 2.0);
            page.marks(&[rect.at(0.8, 0.5)], &Style { marker_radius, ..*style });
        }
        _ => page.line(&[rect.at(0.0, 0.5), rect.at(1.0, 0.5)], style),
    }
    if matches!(shape, Shape::Line(_)) {
        page.marks(&[rect.at(0.5, 0.5)], style);
    }
}

/// A panel on its chart.
pub struct Plot<'a> {
    pub chart: &'a Chart,
    pub panel: &'a Panel,
    pub frame: Rect,
    pub colours: Range,
}

impl Plot<'_> {
    fn at(&self, point: [f64; 2]) -> Position {
        [0, 1].map(|d| self.chart.ranges[d].scale.forward(point[d]))
    }

    fn placed(&self, points: &[[f64; 2]]) -> Vec<Position> {
        points.iter().map(|&point| self.at(point)).collect()
    }

    /// Like `at`, but a value beyond the scale's reach lands just outside the frame.
    fn towards(&self, point: [f64; 2]) -> Position {
        [0, 1].map(|d| {
            let range = &self.chart.ranges[d];
            let (low, high) = range.ends();
            let position = range.scale.forward(if range.scale == Scale::Log && point[d] < 0.0 {
                0.0
            } else {
                point[d]
            });
            let beyond = 0.1 * (high - low);
            if position.is_finite() {
                position
            } else {
                position.clamp(low - beyond, high + beyond)
            }
        })
    }

    fn rectangle(&self, x: [f64; 2], y: [f64; 2]) -> [Position; 4] {
        [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(i, j)| self.towards([x[i], y[j]]))
    }

    fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.panel.layers.iter().map(|layer| &layer.shape)
    }

    /// Everything of a layer but its marks.
    pub fn body(&self, Layer { shape, style, .. }: &Layer) {
        let (chart, [x_range, y_range]) = (self.chart, self.chart.ranges);
        let thin = Style { colour: style.colour, ..RULE };
        let broken = |span: &[f64; 3]| {
            !x_range.scale.reaches(span[0]) || span[1].is_nan() || span[2].is_nan()
        };
        match shape {
            Shape::Line(points) => chart.line(&self.placed(points), style),
            Shape::Closed(points) => chart.outline(&self.placed(points), style),
            Shape::Vertical(x) => chart
                .line(&[y_range.from, y_range.to].map(|y| [x_range.scale.forward(*x), y]), style),
            Shape::Horizontal(y) => chart
                .line(&[x_range.from, x_range.to].map(|x| [x, y_range.scale.forward(*y)]), style),
            Shape::Diagonal => {
                // It is curved when one axis is linear and the other is not.
                let Range { scale, from, to } = x_range;
                let steps = if scale == y_range.scale { 1 } else { 200 };
                let value =
                    |step| scale.back(from + (to - from) * f64::from(step) / f64::from(steps));
                chart.line(
                    &(0..=steps).map(|step| self.at([value(step); 2])).collect::<Vec<_>>(),
                    style,
                );
            }
            Shape::Band(spans) => {
                // Many bands are each fainter, so that the lines still show where they pile up.
                let bands = self.shapes().filter(|shape| matches!(shape, Shape::Band(_))).count();
                let opacity = BAND_OPACITY * (4.0 / bands as f64).min(1.0);
                for piece in spans.split(broken).filter(|piece| !piece.is_empty()) {
                    let edge = |side: usize| {
                        piece.iter().map(move |span| self.towards([span[0], span[side]]))
                    };
                    let corners: Vec<_> = edge(1).chain(edge(2).rev()).collect();
                    match piece.len() {
                        1 => chart.line(&corners, &thin),
                        _ => chart.fill(&corners, style.colour, opacity),
                    }
                }
            }
            Shape::Bars(spans) => {
                for &[x, low, high] in spans.iter().filter(|span| !broken(span)) {
                    chart.line(&[[x, low], [x, high]].map(|end| self.towards(end)), &thin);
                }
            }
            Shape::Region { x, y } if x.iter().chain(y).any(|end| end.is_nan()) => {}
            Shape::Region { x, y } => {
                chart.fill(&self.rectangle(*x, *y), style.colour, REGION_OPACITY)
            }
            Shape::Histogram(bars) => self.histogram(bars, style),
            Shape::Segments(links) => self.segments(links, style),
            Shape::Cells(grid) => self.cells(grid),
            Shape::Contour(grid, level) => self.contour(grid, *level, style),
            Shape::Raster { columns, shades } => {
                let greys = shades.iter().map(|shade| [(255.0 * (1.0 - shade)).round() as u8; 3]);
                chart.image(&self.frame, *columns, greys.collect());
            }
            Shape::Scatter(_)
            | Shape::Counted(_)
            | Shape::Flags(_)
            | Shape::Discs(_)
            | Shape::Note(..) => {}
        }
    }

    /// The white edge of a contour. All come before any line, so that none wipes out a neighbour.
    pub fn halo(&self, Layer { shape, style, .. }: &Layer) {
        if let Shape::Contour(grid, level) = shape {
            self.contour(
                grid,
                *level,
                &Style { colour: WHITE, line_width: style.line_width + 1.1, ..RULE },
            );
        }
    }

    fn contour(&self, grid: &Grid, level: f64, style: &Style) {
        for curve in contour::curves(grid, level, self.chart.ranges.map(|range| range.scale)) {
            self.chart.line(&self.placed(&curve), style);
        }
    }

    /// Neighbouring bars have one outline, so that several histograms can overlap.
    fn histogram(&self, bars: &[[f64; 3]], style: &Style) {
        let bars: Vec<_> =
            bars.iter().filter(|bar| !bar.iter().any(|value| value.is_nan())).collect();
        for group in bars.chunk_by(|left, right| left[1] == right[0]) {
            let tops = group.iter().flat_map(|&&[from, to, height]| [[from, height], [to, height]]);
            let feet = [group[0][0], group[group.len() - 1][1]].map(|x| [x, 0.0]);
            let points = [feet[0]].into_iter().chain(tops).chain([feet[1]]);
            let outline: Vec<_> = points.map(|point| self.towards(point)).collect();
            self.chart.fill(&outline, style.colour, HISTOGRAM_OPACITY);
            self.chart.line(&outline, style);
        }
    }

    fn segments(&self, links: &[([[f64; 2]; 2], f64)], style: &Style) {
        let all = self
            .shapes()
            .flat_map(|shape| if let Shape::Segments(links) = shape { &links[..] } else { &[] });
        let heaviest =
            all.map(|link| link.1).filter(|weight| weight.is_finite()).fold(0.0, f64::max);
        for (ends, weight) in links {
            let line_width = (style.line_width * (weight / heaviest).min(1.0)).max(HAIRLINE);
            self.chart.line(&self.placed(ends), &Style { line_width, ..*style });
        }
    }

    fn cells(&self, grid: &Grid) {
        // The index and the two borders of each placeable column or row.
        let strips = |centres: &[f64], Range { scale, .. }: Range| -> Vec<_> {
            let placeable = (0..centres.len()).filter(|&i| scale.reaches(centres[i]));
            placeable
                .zip(cell_edges(centres, scale).windows(2).map(|pair| [pair[0], pair[1]]))
                .collect()
        };
        let columns = strips(&grid.x, self.chart.ranges[0]);
        let (mut tiles, mut blanks) = (Vec::new(), Vec::new());
        for (j, y) in strips(&grid.y, self.chart.ranges[1]) {
            for &(i, x) in &columns {
                let share = self.colours.share(grid.values[j * grid.x.len() + i]);
                let corners = [[x[0], y[0]], [x[1], y[1]]];
                match share.is_finite() {
                    true => tiles.push((corners, heat(share))),
                    false => blanks.push(corners),
                }
            }
        }
        self.chart.tiles(tiles);
        let stroke = Style { colour: [150; 3], line_width: 0.3, ..RULE };
        blanks.iter().for_each(|corners| self.chart.line(corners, &stroke));
    }
}
