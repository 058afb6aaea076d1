//! Where the frames and labels go.
//!
//! Margins depend on ticks and wrapped labels, and those on the frames' sizes. So the page is laid
//! out for given frame heights, which is always free of overlaps, and the heights are then adjusted.

mod annotations;
mod axes;

use crate::figure::{Aspect, Figure, LegendPlace, Panel};
use crate::geometry::Rect;
use crate::legend::Legend;
use crate::notes;
use crate::paragraph::{Label, Paragraph};
use crate::scale::Range;
use crate::text::label::Text;
use crate::ticks::Tick;

const POINTS_PER_MM: f64 = 72.0 / 25.4;
/// The margin around the page, in points.
const EDGE: f64 = 2.0;
// These lengths are in ems.
const SMALLEST_FRAME: f64 = 4.0;
pub const TICK: f64 = 0.32;
const BAR_GAP: f64 = 0.8;
const BAR_WIDTH: f64 = 0.9;
/// The size of tick labels and notes.
const SMALL: f64 = 0.9;
/// The space around a legend.
const LEGEND_GAP: f64 = 0.4;

#[derive(Default)]
pub struct Layout<'a> {
    pub width: f64,
    pub height: f64,
    pub frames: Vec<Frame>,
    pub labels: Vec<Label>,
    pub legend: Legend<'a>,
    /// All that the caption has to say.
    pub notes: Vec<Text>,
}

pub struct Frame {
    pub rect: Rect,
    pub colour_bar: Option<Rect>,
    /// Along x, y and the colour bar.
    pub ticks: [Vec<Tick>; 3],
}

struct Planner<'a, 'b> {
    figure: &'a Figure,
    ranges: &'b [[Range; 3]],
    notes: Vec<Text>,
    columns: usize,
    em: f64,
}

pub fn arrange<'a>(figure: &'a Figure, ranges: &[[Range; 3]]) -> Layout<'a> {
    let (em, columns) = (figure.font_size, figure.columns.clamp(1, figure.panels.len().max(1)));
    let notes = figure
        .notes
        .iter()
        .cloned()
        .chain(notes::of_data(figure, ranges))
        .filter(|note| !note.is_empty())
        .collect();
    let planner = Planner { figure, ranges, notes, columns, em };
    let rows: Vec<_> = figure.panels.chunks(columns).collect();
    let natural = |row: &&[Panel], frame_width: f64| {
        let ratio =
            |panel: &Panel| if let Aspect::Ratio(ratio) = panel.aspect { ratio } else { 1.0 };
        // A very wide frame is kept from filling the page.
        let flat = row.iter().all(|panel| panel.aspect != Aspect::Equal);
        let width = if flat { frame_width.min(300.0) } else { frame_width };
        width * row.iter().map(ratio).fold(0.0, f64::max)
    };
    // A vertical label gets at most about three lines.
    let least = |row: &[Panel]| {
        let axes = row.iter().flat_map(|panel| [&panel.y].into_iter().chain(&panel.colour_bar));
        em * axes.map(|axis| axis.label.run.width / 2.5).fold(SMALLEST_FRAME, f64::max)
    };

    let width = figure.width * POINTS_PER_MM;
    let mut heights: Vec<_> =
        rows.iter().map(|row| natural(row, width / columns as f64).max(least(row))).collect();
    let (mut layout, mut frame_width) = planner.lay_out(width, &heights);
    for _ in 0..3 {
        let wanted: Vec<_> = rows.iter().map(|row| natural(row, frame_width)).collect();
        let spare =
            |total: f64| total * POINTS_PER_MM - (layout.height - heights.iter().sum::<f64>());
        let stretch = figure.height.map_or(1.0, |total| spare(total) / wanted.iter().sum::<f64>());
        let adjusted: Vec<_> = rows
            .iter()
            .zip(wanted)
            .map(|(row, wanted)| (wanted * stretch).max(least(row)))
            .collect();
        if adjusted.iter().zip(&heights).all(|(new, old)| (new - old).abs() < 0.01) {
            break;
        }
        heights = adjusted;
        (layout, frame_width) = planner.lay_out(width, &heights);
    }
    layout
}

impl<'a> Planner<'a, '_> {
    /// The page for the rows' frame heights, and the width that is left for each frame.
    fn lay_out(&self, width: f64, heights: &[f64]) -> (Layout<'a>, f64) {
        let Self { figure, columns, em, .. } = *self;
        let mut sides: Vec<_> = (0..figure.panels.len())
            .map(|index| self.sides(index, heights[index / columns]))
            .collect();
        let margins: Vec<[f64; 2]> = (0..columns)
            .map(|column| {
                let widest = |side: usize| {
                    let of_column = sides.iter().skip(column).step_by(columns);
                    of_column.map(|sides| sides[side].width).fold(0.0, f64::max)
                };
                let bar =
                    if widest(1) > 0.0 { (BAR_GAP + BAR_WIDTH) * em + widest(1) } else { 0.0 };
                // A range that was set often ends on a tick, whose label overhangs the frame.
                let set = figure.panels.iter().any(|panel| panel.x.range.is_some());
                let overhang = if set {
                    1.3
                } else if column + 1 < columns {
                    1.0
                } else {
                    0.6
                };
                [widest(0), bar + overhang * em]
            })
            .collect();
        let gap = LEGEND_GAP * em;
        // A legend on the right takes at most a third of the page, and wraps its labels to that.
        let beside =
            (figure.legend == LegendPlace::Right).then(|| Legend::column(figure, width / 3.0));
        let taken = 2.0 * EDGE
            + beside.as_ref().map_or(0.0, |legend| legend.rect.width)
            + margins.iter().flatten().sum::<f64>();
        let frame_width = ((width - taken) / columns as f64).max(SMALLEST_FRAME * em + 10.0);
        let width = taken + frame_width * columns as f64;

        let mut page =
            Layout { width, height: EDGE, notes: self.notes.clone(), ..Layout::default() };
        page.append(&figure.title, 1.1 * em, 0.5);
        if figure.legend == LegendPlace::Above {
            page.append_legend(figure, 0.0);
        }
        for (row, panels) in figure.panels.chunks(columns).enumerate() {
            let title = |column: usize| {
                Paragraph::new(&self.title(row * columns + column), em, frame_width, false)
            };
            let titles = (0..panels.len()).map(|column| title(column).depth()).fold(0.0, f64::max);
            let gap = if row > 0 && titles > 0.0 { 0.9 * em } else { 0.25 * em };
            let top = page.height + (titles + gap).max(0.7 * em);
            let mut left = EDGE;
            for (column, panel) in panels.iter().enumerate() {
                let index = row * columns + column;
                let [before, after] = margins[column];
                let width = if panel.aspect == Aspect::Equal {
                    frame_width.min(heights[row])
                } else {
                    frame_width
                };
                let slack = (frame_width - width) / 2.0;
                let rect = Rect { left: left + before + slack, top, width, height: heights[row] };
                let title = title(column);
                let corner = [left + before, top - 0.25 * em - title.depth()];
                page.labels
                    .extend(title.place(corner, if panel.title.is_empty() { 0.0 } else { 0.5 }));

                let [y_side, bar_side] = std::mem::take(&mut sides[index]);
                let bar = Rect { left: rect.right() + BAR_GAP * em, width: BAR_WIDTH * em, ..rect };
                let cell = [left, left + before + frame_width + after];
                let ticks = [
                    self.place_bottom(&mut page, index, &rect, cell),
                    self.place_side(&mut page, y_side, &rect, Some(before)),
                    self.place_side(&mut page, bar_side, &bar, None),
                ];
                page.frames.push(Frame {
                    rect,
                    colour_bar: panel.colour_bar.as_ref().map(|_| bar),
                    ticks,
                });
                left = cell[1];
            }
        }
        match (beside, figure.legend) {
            (Some(legend), _) => {
                let top = page.frames.first().map_or(page.height, |frame| frame.rect.top);
                let left = width - EDGE - legend.rect.width;
                page.set_legend(legend, left, top);
            }
            (_, LegendPlace::Above | LegendPlace::None) => {}
            _ => match Legend::inside(figure, page.frames.iter().map(|frame| frame.rect), gap) {
                Some((legend, [left, top])) => page.set_legend(legend, left, top),
                None => page.append_legend(figure, gap),
            },
        }
        (0..figure.panels.len()).for_each(|index| self.place_notes(&mut page, index));
        if figure.print_notes && !page.notes.is_empty() {
            page.height += 0.3 * em;
            page.notes.clone().iter().for_each(|note| page.append(note, SMALL * em, 0.0));
        }
        page.height += EDGE;
        (page, frame_width)
    }

    /// A panel's title, after its letter if it has one: (a) to (z), then (aa) and so on.
    fn title(&self, index: usize) -> Text {
        let panels = &self.figure.panels;
        if !self.figure.letter_panels || panels[index].blank {
            return panels[index].title.clone();
        }
        let rank = panels[..index].iter().filter(|panel| !panel.blank).count();
        let letters = char::from(b'a' + (rank % 26) as u8).to_string().repeat(rank / 26 + 1);
        Text::join([format!("({letters})").into(), panels[index].title.clone()], " ")
    }
}

impl<'a> Layout<'a> {
    fn set_legend(&mut self, legend: Legend<'a>, left: f64, top: f64) {
        self.legend = legend.moved_to(left, top);
        self.labels.append(&mut self.legend.labels);
        self.height = self.height.max(self.legend.rect.bottom());
    }

    /// Adds the legend, if it has entries, across the foot of the page.
    fn append_legend(&mut self, figure: &'a Figure, gap: f64) {
        let legend = Legend::rows(figure, self.width - 2.0 * EDGE);
        if !legend.samples.is_empty() {
            let left = (self.width - legend.rect.width) / 2.0;
            self.set_legend(legend, left, self.height + gap);
        }
    }

    /// Adds a paragraph across the foot of the page.
    fn append(&mut self, text: &Text, size: f64, align: f64) {
        let paragraph = Paragraph::new(text, size, self.width - 2.0 * EDGE, false);
        let top = self.height;
        self.height += paragraph.depth();
        self.labels.extend(paragraph.place([EDGE, top], align));
    }
}
