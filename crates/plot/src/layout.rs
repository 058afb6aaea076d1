//! Where the frames and labels go.
//!
//! Margins depend on ticks and wrapped labels, and those on the frames' sizes. So the page is laid
//! out for given frame heights, which is always free of overlaps, and the heights are then adjusted.

use crate::figure::{Aspect, Axis, Figure, LegendPlace, Panel, Shape};
use crate::geometry::Rect;
use crate::legend::Legend;
use crate::notes;
use crate::paragraph::{Label, Paragraph};
use crate::scale::Range;
use crate::text::label::Text;
use crate::text::run::Run;
use crate::ticks::{self, Tick};

const POINTS_PER_MM: f64 = 72.0 / 25.4;
/// The margin around the page, in points.
const EDGE: f64 = 2.0;
// These lengths are in ems.
const SMALLEST_FRAME: f64 = 4.0;
pub const TICK: f64 = 0.32;
const TICK_GAP: f64 = TICK + 0.25;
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

/// What stands beside a vertical axis.
#[derive(Default)]
struct Side {
    ticks: Vec<Tick>,
    title: Option<Paragraph>,
    /// The room for ticks and their labels, and for those and the title.
    ticks_width: f64,
    width: f64,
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

    /// The y axis and the colour bar's.
    fn sides(&self, index: usize, height: f64) -> [Side; 2] {
        let Self { figure, em, .. } = *self;
        let side = |axis: &Axis, direction: usize, titled: bool| {
            let room = |label: &Run| label.extent().0 + label.extent().1 + 0.6;
            let ticks =
                ticks::choose(axis, &self.ranges[index][direction], height / (SMALL * em), room);
            let longest = ticks.iter().map(|tick| tick.1.run.width).fold(0.0, f64::max);
            let ticks_width = (TICK_GAP + longest * SMALL + 0.35) * em;
            let title = titled.then(|| Paragraph::new(&axis.label, em, height, true));
            let width = ticks_width + title.as_ref().map_or(0.0, Paragraph::depth);
            Side { ticks, title, ticks_width, width }
        };
        let panel = &figure.panels[index];
        if panel.blank {
            return Default::default();
        }
        let repeated =
            !index.is_multiple_of(self.columns) && twins(&figure.panels[index - 1].y, &panel.y);
        let bar = panel.colour_bar.as_ref().map(|axis| side(axis, 2, true));
        [
            if panel.axes { side(&panel.y, 1, !repeated) } else { Side::default() },
            bar.unwrap_or_default(),
        ]
    }

    /// Sets a vertical axis's labels in the margin to the left of `rect`, or else to its right.
    fn place_side(
        &self,
        page: &mut Layout,
        side: Side,
        rect: &Rect,
        margin: Option<f64>,
    ) -> Vec<Tick> {
        for (share, text) in side.ticks.iter().filter(|tick| !tick.1.is_empty()) {
            let label = Label::new(text.run.clone(), SMALL * self.em, false);
            let left = match margin {
                Some(_) => rect.left - TICK_GAP * self.em - label.bounds.width,
                None => rect.right() + TICK_GAP * self.em,
            };
            // Level with the middle of a digit.
            let top = rect.at(0.0, *share)[1] - (text.run.extent().0 - 0.3) * label.size;
            page.labels.push(label.moved_to(left, top));
        }
        let left = margin.map_or(rect.right() + side.ticks_width, |margin| rect.left - margin);
        page.labels
            .extend(side.title.into_iter().flat_map(|title| title.place([left, rect.top], 0.5)));
        side.ticks
    }

    /// Sets the x axis's labels under `rect`, between the ends of `cell`.
    fn place_bottom(
        &self,
        page: &mut Layout,
        index: usize,
        rect: &Rect,
        cell: [f64; 2],
    ) -> Vec<Tick> {
        let Self { figure, em, .. } = *self;
        if !figure.panels[index].axes {
            page.height = page.height.max(rect.bottom());
            return Vec::new();
        }
        let (axis, size) = (&figure.panels[index].x, SMALL * em);
        let choose = |room| ticks::choose(axis, &self.ranges[index][0], rect.width / size, room);
        let mut ticks = choose(|label| label.width + 0.7);
        // Names that do not fit side by side are turned rather than thinned.
        let named = ticks.iter().filter(|tick| !tick.1.is_empty()).count();
        let is_name = |tick: &Tick| tick.1.run.characters().contains(char::is_alphabetic);
        let turned = named < axis.ticks.len() && axis.ticks.iter().any(is_name);
        if turned {
            ticks = choose(|label| label.extent().0 + label.extent().1 + 0.05);
        }
        let mut bottom = rect.bottom() + TICK_GAP * em;
        let below = figure.panels.get(index + self.columns);
        if !figure.panels[index].blank
            && !below
                .is_some_and(|below| below.axes && twins(&below.x, axis) && below.title.is_empty())
        {
            let top = bottom;
            let tallest = ticks.iter().map(|tick| tick.1.run.extent().0).fold(0.0, f64::max);
            for (share, text) in ticks.iter().filter(|tick| !tick.1.is_empty()) {
                let label = Label::new(text.run.clone(), size, turned);
                let left = rect.at(*share, 0.0)[0] - label.bounds.width / 2.0;
                let drop = if turned { 0.0 } else { (tallest - text.run.extent().0) * size };
                if left >= cell[0] && left + label.bounds.width <= cell[1] {
                    bottom = bottom.max(top + drop + label.bounds.height);
                    page.labels.push(label.moved_to(left, top + drop));
                }
            }
            let title = Paragraph::new(&axis.label, em, rect.width, false);
            let corner = [rect.left, bottom + 0.2 * em];
            bottom = corner[1] + title.depth();
            page.labels.extend(title.place(corner, 0.5));
        }
        page.height = page.height.max(bottom);
        ticks
    }

    /// Sets each note at a free corner of its point, or else among the figure's notes.
    fn place_notes(&self, page: &mut Layout, index: usize) {
        let [x, y, _] = &self.ranges[index];
        let rect = page.frames[index].rect;
        for layer in &self.figure.panels[index].layers {
            let Shape::Note(point, text) = &layer.shape else { continue };
            let label = Label::new(text.run.clone(), SMALL * self.em, false);
            let [across, down] = rect.at(x.share(point[0]), y.share(point[1]));
            let Rect { width, height, .. } = label.bounds;
            let (lefts, tops) =
                ([across + 2.0, across - 2.0 - width], [down - 1.0 - height, down + 1.0]);
            let mut spots = tops
                .into_iter()
                .flat_map(|top| lefts.map(|left| Rect { left, top, width, height }));
            let free = spots.find(|spot| {
                (rect.left..=rect.right() - width).contains(&spot.left)
                    && (rect.top..=rect.bottom() - height).contains(&spot.top)
                    && !page.legend.rect.overlaps(spot)
                    && page.labels.iter().all(|other| !other.bounds.overlaps(spot))
            });
            match free {
                Some(spot) => page.labels.push(label.moved_to(spot.left, spot.top)),
                None => page.notes.push(
                    Text::from("At (")
                        + Text::join(point.map(Text::number), ", ")
                        + "): "
                        + text.clone()
                        + ".",
                ),
            }
        }
    }
}

/// Whether one label serves both axes.
fn twins(first: &Axis, second: &Axis) -> bool {
    first.shared.is_some()
        && (first.shared, first.scale, &first.label) == (second.shared, second.scale, &second.label)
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
