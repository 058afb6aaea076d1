//! Where the text of a [`Shape::Note`] goes.

use super::{Layout, Planner, SMALL};
use crate::clip::clip;
use crate::figure::{Layer, Shape};
use crate::geometry::Rect;
use crate::paragraph::Label;
use crate::text::label::Text;

impl Planner<'_, '_> {
    /// Sets each note at a free side of its point, or else among the figure's notes. Of the free sides it
    /// prefers one that covers no large mark, then no link, and then one that runs into no other text.
    pub(super) fn place_notes(&self, page: &mut Layout, index: usize) {
        let ([x, y, _], layers) = (&self.ranges[index], &self.figure.panels[index].layers);
        let rect = page.frames[index].rect;
        let at = |point: &[f64; 2]| rect.at(x.share(point[0]), y.share(point[1]));
        for layer in layers {
            let Shape::Note(point, text) = &layer.shape else { continue };
            let label = Label::new(text.run.clone(), SMALL * self.em, false);
            let ([across, down], Rect { width, height, .. }) = (at(point), label.bounds);
            let lefts = [across + 2.0, across - 2.0 - width];
            let tops = [down - 1.0 - height, down + 1.0];
            let corners = tops.into_iter().flat_map(|top| lefts.map(|left| (left, top)));
            let middles = tops.map(|top| (across - width / 2.0, top));
            let spots = corners.chain(middles).map(|(left, top)| Rect { left, top, width, height });
            let free = spots.filter(|spot| {
                (rect.left..=rect.right() - width).contains(&spot.left)
                    && (rect.top..=rect.bottom() - height).contains(&spot.top)
                    && !page.legend.rect.overlaps(spot)
                    && page.labels.iter().all(|other| !other.bounds.overlaps(spot))
            });
            let adjoins_text = |spot: &Rect| {
                let wide =
                    Rect { left: spot.left - self.em, width: width + 2.0 * self.em, ..*spot };
                page.labels.iter().any(|other| other.bounds.overlaps(&wide))
            };
            match free.min_by_key(|spot| (covered(spot, layers, &at), adjoins_text(spot))) {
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

/// How many discs and flags `spot` covers, and how many links cross it.
fn covered(spot: &Rect, layers: &[Layer], at: &dyn Fn(&[f64; 2]) -> [f64; 2]) -> (usize, usize) {
    let ends = |reach: f64| {
        [(spot.left - reach, spot.right() + reach), (spot.top - reach, spot.bottom() + reach)]
    };
    let crosses =
        |link: &[[f64; 2]; 2]| !clip(&link.each_ref().map(at), ends(0.5), false).is_empty();
    let (mut marks, mut links) = (0, 0);
    for Layer { shape, style, .. } in layers {
        let is_marked = |point: &[f64; 2]| {
            let mut axes = at(point).into_iter().zip(ends(style.marker_radius));
            axes.all(|(place, (low, high))| low < place && place < high)
        };
        match shape {
            Shape::Discs(discs) => marks += discs.iter().filter(|it| is_marked(&it.0)).count(),
            Shape::Flags(points) => marks += points.iter().filter(|it| is_marked(it)).count(),
            Shape::Segments(all) => links += all.iter().filter(|it| crosses(&it.0)).count(),
            _ => {}
        }
    }
    (marks, links)
}
