//! The backend that plotters draws on. It records a page, which each format then writes out.

use std::convert::Infallible;

use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, DrawingBackend, DrawingErrorKind,
};

use crate::geometry::{Rect, Step, units};
use crate::paragraph::Label;
use crate::style::Colour;

/// Like shapes share a path of up to so many steps: fewer make files large, more are slow to fill.
const BATCH: usize = 400;

#[derive(Default)]
pub struct Canvas {
    /// In points.
    pub width: f64,
    pub height: f64,
    pub items: Vec<Item>,
    /// They lie above the items.
    pub labels: Vec<Label>,
    /// The pattern of the lines to come, for which plotters' styles have no field.
    pub dash: &'static [f64],
}

pub enum Item {
    Path(Vec<Step>, Ink),
    /// Rows from the top, of so many pixels each, that fill a rectangle.
    Image(Rect, usize, Vec<Colour>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Ink {
    pub colour: Colour,
    pub opacity: f64,
    pub tool: Tool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Fill,
    /// A fill without smoothed edges, which would show as seams between neighbours.
    Tile,
    /// A width in path units, and dashes in points.
    Stroke(u32, &'static [f64]),
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl Canvas {
    fn add(&mut self, steps: Vec<Step>, style: &impl BackendStyle, fill: Option<Tool>) -> Drawn {
        let BackendColor { rgb, alpha } = style.color();
        let tool = fill.unwrap_or(Tool::Stroke(style.stroke_width(), self.dash));
        let ink = Ink { colour: rgb.into(), opacity: alpha, tool };
        // Overlaps must darken, and PDF readers close the seams only around a tile that is alone.
        let shares = alpha == 1.0 && tool != Tool::Tile;
        match self.items.last_mut() {
            Some(Item::Path(path, last)) if *last == ink && shares && path.len() < BATCH => {
                path.extend(steps)
            }
            _ => self.items.push(Item::Path(steps, ink)),
        }
        Ok(())
    }
}

/// Straight steps through the points, closed if asked or if they return to the first.
fn through(points: impl IntoIterator<Item = BackendCoord>, mut closed: bool) -> Vec<Step> {
    let mut points: Vec<_> = points.into_iter().collect();
    if points.len() > 3 && points.first() == points.last() {
        points.pop();
        closed = true;
    }
    let step = |(index, point)| if index == 0 { Step::Move(point) } else { Step::Line(point) };
    points.into_iter().enumerate().map(step).chain(closed.then_some(Step::Close)).collect()
}

// Opaque shapes all run clockwise, so that two in one path do not cancel where they overlap.
impl DrawingBackend for Canvas {
    type ErrorType = Infallible;

    /// A chart's area is one unit larger than its frame, which may be the whole page.
    fn get_size(&self) -> (u32, u32) {
        (units(self.width) as u32 + 1, units(self.height) as u32 + 1)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        self.add(through(path, false), style, None)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        self.add(through(corners, true), style, Some(Tool::Fill))
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        let corners = [from, (to.0, from.1), to, (from.0, to.1)];
        self.add(through(corners, true), style, fill.then_some(Tool::Tile))
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Drawn {
        // With control points this far out, a cubic curve meets its quarter circle in the middle.
        let (r, k) = (radius as i32, (0.5523 * f64::from(radius)).round() as i32);
        let quarter = |(cos, sin): (i32, i32)| {
            Step::Curve(
                [(r, k), (k, r), (0, r)]
                    .map(|(u, v)| (x + cos * u - sin * v, y + sin * u + cos * v)),
            )
        };
        let quarters = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(quarter);
        let steps = [&[Step::Move((x + r, y))], &quarters[..], &[Step::Close]].concat();
        self.add(steps, style, fill.then_some(Tool::Fill))
    }
}
