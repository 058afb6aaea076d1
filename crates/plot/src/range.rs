//! The range of each axis.

use crate::figure::{Aspect, Axis, Figure, Panel, Shape};
use crate::scale::{Range, Scale, cell_edges, half_span};

/// The margin around the data, as a share of their span.
const MARGIN: f64 = 0.04;
/// The same without axes, whose labels would leave room for a large disc to overhang.
const BARE_MARGIN: f64 = 0.08;

/// The axes are numbered x, y, colour.
pub fn axis(panel: &Panel, direction: usize) -> Option<&Axis> {
    [Some(&panel.x), Some(&panel.y), panel.colour_bar.as_ref()][direction]
}

/// Calls `visit` with each data point of the shape and the number that it stands for.
pub fn each_point(shape: &Shape, mut visit: impl FnMut([f64; 2], usize)) {
    match shape {
        Shape::Line(points) | Shape::Scatter(points) => points.iter().for_each(|&p| visit(p, 1)),
        Shape::Counted(marks) => marks.iter().for_each(|&(point, count)| visit(point, count)),
        Shape::Discs(discs) => discs.iter().for_each(|disc| visit(disc.0, 1)),
        _ => {}
    }
}

/// The direction in which a point of a line is infinite, if its other coordinate has a position.
pub fn infinite_direction(point: [f64; 2], scales: [Scale; 2]) -> Option<usize> {
    (0..2).find(|&d| point[d].is_infinite() && scales[1 - d].reaches(point[1 - d]))
}

/// The least and greatest position that a panel needs in one direction.
fn extent(panel: &Panel, direction: usize) -> [f64; 2] {
    let Some(Axis { scale, include, .. }) = axis(panel, direction) else { return [0.0, 1.0] };
    let [mut low, mut high] = [f64::INFINITY, f64::NEG_INFINITY];
    let mut take = |value: f64| {
        if scale.reaches(value) {
            (low, high) = (low.min(value), high.max(value));
        }
    };
    include.iter().for_each(|&value| take(value));
    for layer in &panel.layers {
        match (&layer.shape, direction) {
            (Shape::Cells(grid), 2) => grid.values.iter().for_each(|&value| take(value)),
            (_, 2) => {}
            (Shape::Cells(grid), _) => {
                let edges = cell_edges([&grid.x, &grid.y][direction], *scale);
                edges.into_iter().for_each(|edge| take(scale.back(edge)));
            }
            (Shape::Band(spans) | Shape::Bars(spans), 1) => {
                spans.iter().flat_map(|span| &span[1..]).for_each(|&value| take(value));
            }
            (Shape::Band(spans) | Shape::Bars(spans), _) => spans.iter().for_each(|s| take(s[0])),
            (Shape::Closed(points), _) => points.iter().for_each(|point| take(point[direction])),
            (Shape::Histogram(bars), 0) => {
                bars.iter().flat_map(|bar| &bar[..2]).for_each(|&x| take(x))
            }
            (Shape::Histogram(bars), _) => {
                // On a log axis, the lowest bar would otherwise be a sliver.
                let foot = if *scale == Scale::Log { 0.5 } else { 0.0 };
                bars.iter().flat_map(|bar| [foot * bar[2], bar[2]]).for_each(&mut take);
            }
            (Shape::Segments(links), _) => {
                links.iter().flat_map(|link| link.0).for_each(|end| take(end[direction]))
            }
            (Shape::Vertical(value), 0) | (Shape::Horizontal(value), 1) => take(*value),
            (shape, _) => each_point(shape, |point, _| {
                let scales = [panel.x.scale, panel.y.scale];
                let arrow =
                    matches!(shape, Shape::Line(_)) && infinite_direction(point, scales).is_some();
                if arrow || scales[0].reaches(point[0]) && scales[1].reaches(point[1]) {
                    take(point[direction]);
                }
            }),
        }
    }
    if low > high { [low, high] } else { [scale.forward(low), scale.forward(high)] }
}

/// For each panel, the ranges of x, y and colour.
pub fn ranges(figure: &Figure) -> Vec<[Range; 3]> {
    let extents: Vec<_> =
        figure.panels.iter().map(|panel| [0, 1, 2].map(|d| extent(panel, d))).collect();
    let range = |index: usize, direction: usize| {
        let panel = &figure.panels[index];
        let Some(own) = axis(panel, direction) else {
            return Range { scale: Scale::Linear, from: 0.0, to: 1.0 };
        };
        let scale = own.scale;
        if let Some([from, to]) = own.range.map(|ends| ends.map(|end| scale.forward(end)))
            && (to - from).is_normal()
        {
            return Range { scale, from, to };
        }
        let [mut low, mut high] = extents[index][direction];
        for (other, extent) in figure.panels.iter().zip(&extents) {
            let same = |other: &Axis| (other.shared, other.scale) == (own.shared, scale);
            if own.shared.is_some() && axis(other, direction).is_some_and(same) {
                (low, high) = (low.min(extent[direction][0]), high.max(extent[direction][1]));
            }
        }
        if low > high {
            (low, high) = (0.0, 1.0);
        }
        let margin = if high - low <= 1e-9 * half_span(low, scale) {
            half_span(low, scale)
        } else if panel.layers.iter().any(|layer| matches!(layer.shape, Shape::Cells(_))) {
            0.0
        } else {
            (if panel.axes { MARGIN } else { BARE_MARGIN }) * (high - low)
        };
        Range { scale, from: low - margin, to: high + margin }
    };
    let of_panel = |(index, panel): (usize, &Panel)| {
        let mut ranges = [0, 1, 2].map(|direction| range(index, direction));
        if panel.aspect == Aspect::Equal && [panel.x.scale, panel.y.scale] == [Scale::Linear; 2] {
            let span =
                (ranges[0].to - ranges[0].from).abs().max((ranges[1].to - ranges[1].from).abs());
            for range in &mut ranges[..2] {
                let growth = (span.copysign(range.to - range.from) - (range.to - range.from)) / 2.0;
                (range.from, range.to) = (range.from - growth, range.to + growth);
            }
        }
        ranges
    };
    figure.panels.iter().enumerate().map(of_panel).collect()
}
