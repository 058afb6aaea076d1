//! The tick labels and the title of each axis.

use super::{Layout, Planner, SMALL, TICK};
use crate::figure::Axis;
use crate::geometry::Rect;
use crate::paragraph::{Label, Paragraph};
use crate::text::run::Run;
use crate::ticks::{self, Tick};

/// From the frame to a tick's label, in ems.
const TICK_GAP: f64 = TICK + 0.25;

/// What stands beside a vertical axis.
#[derive(Default)]
pub struct Side {
    ticks: Vec<Tick>,
    title: Option<Paragraph>,
    /// The room for ticks and their labels, and for those and the title.
    ticks_width: f64,
    pub width: f64,
}

impl Planner<'_, '_> {
    /// The y axis and the colour bar's.
    pub(super) fn sides(&self, index: usize, height: f64) -> [Side; 2] {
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
    pub(super) fn place_side(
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
    pub(super) fn place_bottom(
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
        let inside = axis.ticks.iter().filter(|tick| self.ranges[index][0].holds(tick.0)).count();
        let turned = named < inside && axis.ticks.iter().any(is_name);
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
}

/// Whether one label serves both axes.
fn twins(first: &Axis, second: &Axis) -> bool {
    first.shared.is_some()
        && (first.shared, first.scale, &first.label) == (second.shared, second.scale, &second.label)
}
