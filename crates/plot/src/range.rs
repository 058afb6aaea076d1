//! The range of each axis, and the points that fall outside it.

use super::{Aspect, Axis, Figure, Panel, Scale, Shape, Text};

/// The margin around the data, as a share of their span.
const MARGIN: f64 = 0.04;

impl Scale {
    /// The position of `value` on an axis: not finite if it has none.
    pub fn forward(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => libm::log10(value),
        }
    }

    /// Whether `value` has a position.
    pub fn reaches(self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || self == Self::Linear)
    }

    pub fn back(self, position: f64) -> f64 {
        match self {
            Self::Linear => position,
            Self::Log => libm::exp10(position),
        }
    }
}

/// An axis's ends, as positions on its scale.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub scale: Scale,
    pub from: f64,
    pub to: f64,
}

impl Range {
    /// How far along the axis `value` lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (self.scale.forward(value) - self.from) / (self.to - self.from)
    }

    pub fn holds(&self, value: f64) -> bool {
        (-1e-9..=1.0 + 1e-9).contains(&self.share(value))
    }

    /// The least and the greatest position.
    pub fn ends(&self) -> (f64, f64) {
        (self.from.min(self.to), self.from.max(self.to))
    }
}

/// The borders of the cells around the placeable `centres`, as positions on the scale.
pub fn cell_edges(centres: &[f64], scale: Scale) -> Vec<f64> {
    let at: Vec<_> = centres.iter().map(|&c| scale.forward(c)).filter(|p| p.is_finite()).collect();
    match at[..] {
        [] => Vec::new(),
        [only] => vec![only - half_span(only, scale), only + half_span(only, scale)],
        [first, second, ..] => {
            let mut edges = vec![first - (second - first) / 2.0];
            edges.extend(at.windows(2).map(|pair| pair[0].midpoint(pair[1])));
            edges.push(2.0 * at[at.len() - 1] - edges[at.len() - 1]);
            edges
        }
    }
}

/// The room on each side of a lone position.
fn half_span(position: f64, scale: Scale) -> f64 {
    if scale == Scale::Log || position.abs() < 1e-300 { 0.5 } else { position.abs() / 2.0 }
}

/// The axes are numbered x, y, colour.
fn axis(panel: &Panel, direction: usize) -> Option<&Axis> {
    [Some(&panel.x), Some(&panel.y), panel.colour_bar.as_ref()][direction]
}

/// Calls `visit` with each data point of the shape and the number that it stands for.
fn each_point(shape: &Shape, mut visit: impl FnMut([f64; 2], usize)) {
    match shape {
        Shape::Line(points) | Shape::Scatter(points) => points.iter().for_each(|&p| visit(p, 1)),
        Shape::Counted(marks) => marks.iter().for_each(|&(point, count)| visit(point, count)),
        _ => {}
    }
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
            (Shape::Vertical(value), 0) | (Shape::Horizontal(value), 1) => take(*value),
            (shape, _) => each_point(shape, |point, _| {
                if panel.x.scale.reaches(point[0]) && panel.y.scale.reaches(point[1]) {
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
            MARGIN * (high - low)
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

/// A note that counts the points which are not drawn, by cause; empty if all are.
pub fn unplaced_note(figure: &Figure, ranges: &[[Range; 3]]) -> Text {
    const CAUSES: [&str; 4] =
        ["with no value", "at infinity", "at or below 0 on a log axis", "outside the axes"];
    let mut counts = [0; 4];
    for (panel, ranges) in figure.panels.iter().zip(ranges) {
        let cause = |value: f64, direction: usize| {
            let Range { scale, .. } = ranges[direction];
            let bounded = direction < 2 && axis(panel, direction)?.range.is_some();
            let outside = bounded && !ranges[direction].holds(value);
            let causes = [value.is_nan(), value.is_infinite(), scale == Scale::Log && value <= 0.0];
            causes.into_iter().chain([outside]).position(|applies| applies)
        };
        let mut tally = |values: &[f64], count: usize| {
            if let Some(cause) = values.iter().enumerate().filter_map(|(d, &v)| cause(v, d)).min() {
                counts[cause] += count;
            }
        };
        for layer in &panel.layers {
            each_point(&layer.shape, |point, count| tally(&point, count));
            if let Shape::Cells(grid) = &layer.shape {
                for (index, &value) in grid.values.iter().enumerate() {
                    tally(&[grid.x[index % grid.x.len()], grid.y[index / grid.x.len()], value], 1);
                }
            }
        }
    }
    let parts: Vec<_> = (counts.into_iter().zip(CAUSES).filter(|&(count, _)| count > 0))
        .map(|(count, cause)| format!("{count} point{} {cause}", if count == 1 { "" } else { "s" }))
        .collect();
    if parts.is_empty() {
        Text::default()
    } else {
        format!("Not drawn: {}.", parts.join(", ")).into()
    }
}
