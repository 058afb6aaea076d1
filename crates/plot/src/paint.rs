//! Paints a figure in order: grids, layers, frames, marks and the legend.

use std::cell::RefCell;
use std::rc::Rc;

use crate::canvas::Canvas;
use crate::chart::Chart;
use crate::figure::{Figure, Layer};
use crate::layers::{self, Plot, RULE, is_area};
use crate::layout::{self, Frame, TICK};
use crate::paragraph::Label;
use crate::style::{Style, WHITE, heat};
use crate::text::run::BAR_THICKNESS;
use crate::{marks, range};

const GRID_LINE: Style = Style { colour: [228; 3], line_width: 0.3, ..Style::PLAIN };

pub fn paint(figure: &Figure) -> Canvas {
    let ranges = range::ranges(figure);
    let layout = layout::arrange(figure, &ranges);
    let (width, height, mut labels) = (layout.width, layout.height, layout.labels);
    let canvas = Rc::new(RefCell::new(Canvas { width, height, ..Canvas::default() }));
    let page = Chart::page(&canvas);
    let panels = figure.panels.iter().zip(&layout.frames).zip(ranges);
    for ((panel, frame), [x, y, colours]) in panels.filter(|((panel, _), _)| !panel.blank) {
        let chart = Chart::new(&canvas, &frame.rect, [x, y]);
        ticks_and_grid(&page, frame, TICK * figure.font_size);
        let ground = layout.legend.rect.overlaps(&frame.rect).then_some(layout.legend.rect);
        ground.inspect(|ground| page.fill(&ground.corners(), WHITE, 1.0));

        let mut layers: Vec<&Layer> = panel.layers.iter().collect();
        layers.sort_by_key(|layer| layer.style.colour != Style::BACKGROUND.colour);
        let plot = Plot { chart: &chart, panel, frame: frame.rect, colours };
        let mut mark = |layer: &&Layer| {
            labels.extend(marks::draw(&chart, &frame.rect, panel, layer, figure.font_size))
        };
        let (areas, lines): (Vec<&Layer>, Vec<_>) =
            layers.iter().partition(|layer| is_area(&layer.shape));
        // A crowd of marks would hide a reference line, so it lies under the lines like an area.
        let (crowds, sparse): (Vec<&Layer>, Vec<_>) =
            lines.iter().partition(|layer| marks::is_shaded(panel, layer));
        areas.iter().for_each(|layer| plot.body(layer));
        crowds.iter().for_each(&mut mark);
        lines.iter().for_each(|layer| plot.halo(layer));
        lines.iter().for_each(|layer| plot.body(layer));
        if panel.axes {
            page.outline(&frame.rect.corners(), &RULE);
        }
        sparse.iter().for_each(mark);
        if let Some(bar) = &frame.colour_bar {
            page.image(bar, 1, (0..256).rev().map(|step| heat(f64::from(step) / 255.0)).collect());
            page.outline(&bar.corners(), &RULE);
        }
    }
    layout.legend.samples.iter().for_each(|(layer, rect)| layers::sample(&page, layer, rect));
    labels.iter().for_each(|label| bars(&page, label));
    Canvas { labels, ..canvas.take() }
}

fn ticks_and_grid(page: &Chart, frame: &Frame, tick_length: f64) {
    let (rect, bar) = (frame.rect, frame.colour_bar.unwrap_or_default());
    let mut ticks = Vec::new();
    for (direction, along) in frame.ticks.iter().enumerate() {
        for &(share, ref label) in along {
            let (foot, head, outward) = match direction {
                0 => (rect.at(share, 0.0), rect.at(share, 1.0), [0.0, 1.0]),
                1 => (rect.at(0.0, share), rect.at(1.0, share), [-1.0, 0.0]),
                _ => (bar.at(1.0, share), bar.at(1.0, share), [1.0, 0.0]),
            };
            let length = if label.is_empty() { 0.55 * tick_length } else { tick_length };
            ticks.push([foot, [0, 1].map(|d| foot[d] + length * outward[d])]);
            if !label.is_empty() && frame.colour_bar.is_none() {
                page.line(&[foot, head], &GRID_LINE);
            }
        }
    }
    ticks.iter().for_each(|tick| page.line(tick, &RULE));
}

/// The bars of a label's roots and fractions.
fn bars(page: &Chart, label: &Label) {
    for bar in label.text.glyphs.iter().filter(|glyph| glyph.character.is_none()) {
        let [across, down, .., x, y] = label.matrix(bar);
        let line_width = BAR_THICKNESS * bar.scale * label.size;
        let ends = [[x, y], [x + across * bar.advance, y + down * bar.advance]];
        page.line(&ends, &Style { line_width, colour: label.colour, ..RULE });
    }
}
