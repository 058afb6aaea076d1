//! Wrapped paragraphs, and the legend under the panels.

use super::canvas::{Label, Rect};
use super::{Figure, Layer, Text};

/// The space between lines, in ems.
const LEADING: f64 = 0.14;
/// The length of a legend's sample, in points: enough for the longest dash pattern.
const SAMPLE: f64 = 21.0;

/// A text wrapped to a length.
pub struct Paragraph {
    lines: Vec<Label>,
    length: f64,
}

impl Paragraph {
    pub fn new(text: &Text, size: f64, length: f64, turned: bool) -> Self {
        let lines = text.wrap(length / size).into_iter().map(|line| Label::new(line, size, turned));
        Self { lines: lines.collect(), length }
    }

    /// The room that it takes across its lines.
    pub fn depth(&self) -> f64 {
        self.lines.iter().map(pitch).sum()
    }

    /// The lines from a top left corner, with the share `align` of their slack before them.
    pub fn place(self, [mut left, mut top]: [f64; 2], align: f64) -> impl Iterator<Item = Label> {
        self.lines.into_iter().map(move |line| {
            let indent = align * (self.length - line.text.width * line.size);
            let corner = if line.turned { [left, top + indent] } else { [left + indent, top] };
            *if line.turned { &mut left } else { &mut top } += pitch(&line);
            line.moved_to(corner[0], corner[1])
        })
    }
}

fn pitch(line: &Label) -> f64 {
    LEADING * line.size + if line.turned { line.bounds.width } else { line.bounds.height }
}

#[derive(Default)]
pub struct Legend<'a> {
    pub samples: Vec<(&'a Layer, Rect)>,
    pub labels: Vec<Label>,
    pub height: f64,
}

impl<'a> Legend<'a> {
    /// The labelled layers in as few rows as fit in the strip that starts at `left` and `top`.
    pub fn new(figure: &'a Figure, [left, top]: [f64; 2], width: f64) -> Self {
        let mut entries: Vec<&Layer> = Vec::new();
        for layer in figure.panels.iter().flat_map(|panel| &panel.layers) {
            if !layer.label.is_empty() && entries.iter().all(|entry| entry.label != layer.label) {
                entries.push(layer);
            }
        }
        let em = figure.font_size;
        let (indent, gap) = (SAMPLE + 0.4 * em, 1.1 * em);
        let column_width = |column: &[&Layer]| {
            let longest = column.iter().map(|entry| entry.label.width).fold(0.0, f64::max);
            (indent + longest * em).min(width)
        };
        let total =
            |rows: usize| entries.chunks(rows).map(|c| column_width(c) + gap).sum::<f64>() - gap;
        let mut legend = Self::default();
        let Some(rows) = (1..=entries.len()).find(|&rows| total(rows) <= width + 1e-6) else {
            return legend;
        };
        let mut x = left + (width - total(rows)) / 2.0;
        for column in entries.chunks(rows) {
            let mut y = top;
            for entry in column {
                let paragraph = Paragraph::new(&entry.label, em, width - indent, false);
                // Rows have one pitch, so that scripts do not shift a column's baselines.
                let depth = paragraph.depth().max(1.3 * em);
                legend.samples.push((entry, Rect { left: x, top: y, width: SAMPLE, height: em }));
                legend.labels.extend(paragraph.place([x + indent, y], 0.0));
                y += depth;
            }
            legend.height = legend.height.max(y - top);
            x += column_width(column) + gap;
        }
        legend
    }
}
