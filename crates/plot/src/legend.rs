//! The legend: a sample and a label for each labelled layer.

use crate::figure::{Figure, Layer, LegendPlace};
use crate::geometry::Rect;
use crate::paragraph::{Label, Paragraph};

/// The length of a sample, in points: enough for the longest dash pattern.
const SAMPLE: f64 = 21.0;

#[derive(Default)]
pub struct Legend<'a> {
    pub samples: Vec<(&'a Layer, Rect)>,
    pub labels: Vec<Label>,
    pub rect: Rect,
}

impl<'a> Legend<'a> {
    /// In as few rows as fit in `width`.
    pub fn rows(figure: &'a Figure, width: f64) -> Self {
        let entries = entries(figure);
        let mut tables = (1..=entries.len()).map(|rows| Self::table(figure, &entries, rows, width));
        let fitting = tables.find(|table| table.rect.width <= width + 1e-6);
        fitting.unwrap_or_else(|| Self::column(figure, width))
    }

    /// In one column, wrapped to `width`.
    pub fn column(figure: &'a Figure, width: f64) -> Self {
        Self::table(figure, &entries(figure), usize::MAX, width)
    }

    /// The legend and its top left corner, if it is wanted inside a frame and fits there.
    pub fn inside(
        figure: &'a Figure,
        frames: impl Iterator<Item = Rect>,
        gap: f64,
    ) -> Option<(Self, [f64; 2])> {
        let (across, down) = match figure.legend {
            LegendPlace::UpperLeft => (0.0, 0.0),
            LegendPlace::UpperRight => (1.0, 0.0),
            LegendPlace::LowerLeft => (0.0, 1.0),
            LegendPlace::LowerRight => (1.0, 1.0),
            _ => return None,
        };
        let mut panels = figure.panels.iter().zip(frames);
        let (_, frame) =
            panels.find(|(panel, _)| panel.layers.iter().any(|l| !l.label.is_empty()))?;
        let legend = Self::column(figure, frame.width - 2.0 * gap);
        let slack = [frame.width - legend.rect.width, frame.height - legend.rect.height];
        let [x, y] = slack.map(|slack| slack - 2.0 * gap);
        let corner = [frame.left + gap + across * x, frame.top + gap + down * y];
        (x.min(y) >= -1e-6).then_some((legend, corner))
    }

    /// In the page's top left corner, with no column wider than `width` if a word still fits.
    fn table(figure: &Figure, entries: &[&'a Layer], rows: usize, width: f64) -> Self {
        let em = figure.font_size;
        let (indent, gap) = (SAMPLE + 0.4 * em, 1.1 * em);
        let room = (width - indent).max(3.0 * em);
        let (mut legend, mut left) = (Self::default(), 0.0);
        for column in entries.chunks(rows) {
            let mut top = 0.0;
            for entry in column {
                let paragraph = Paragraph::new(&entry.label, em, room, false);
                // Rows have one pitch, so that scripts do not shift a column's baselines.
                let depth = paragraph.depth().max(1.3 * em);
                legend.samples.push((entry, Rect { left, top, width: SAMPLE, height: em }));
                legend.labels.extend(paragraph.place([left + indent, top], 0.0));
                top += depth;
            }
            let longest = column.iter().map(|entry| entry.label.run.width).fold(0.0, f64::max);
            legend.rect.width = left + indent + (longest * em).min(room);
            legend.rect.height = legend.rect.height.max(top);
            left = legend.rect.width + gap;
        }
        legend
    }

    /// Moved there from the page's top left corner.
    pub fn moved_to(mut self, left: f64, top: f64) -> Self {
        let samples = self.samples.iter_mut().map(|sample| &mut sample.1);
        let labels = self.labels.iter_mut().map(|label| &mut label.bounds);
        for rect in samples.chain(labels).chain([&mut self.rect]) {
            (rect.left, rect.top) = (rect.left + left, rect.top + top);
        }
        self
    }
}

/// The first layer with each label.
fn entries(figure: &Figure) -> Vec<&Layer> {
    let mut entries: Vec<&Layer> = Vec::new();
    for layer in figure.panels.iter().flat_map(|panel| &panel.layers) {
        if !layer.label.is_empty() && entries.iter().all(|entry| entry.label != layer.label) {
            entries.push(layer);
        }
    }
    entries
}
