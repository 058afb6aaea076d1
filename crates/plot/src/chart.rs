//! A frame with plotters' coordinates, on which it draws series of lines, areas and marks.

use std::cell::RefCell;
use std::rc::Rc;

use plotters::coord::types::RangedCoordf64;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::{
    Cartesian2d, ChartBuilder, ChartContext, Circle, Color, DrawingArea, EmptyElement, LineSeries,
    PathElement, Polygon, RGBColor, Rectangle, ShapeStyle,
};

use crate::canvas::{Canvas, Item};
use crate::clip::clip;
use crate::geometry::{FINENESS, Rect, units};
use crate::scale::{Range, Scale};
use crate::style::{Colour, Fill, Style, WHITE};

/// So many hollow marks are filled and then outlined together; later ones cover them.
const MARKS_AT_ONCE: usize = 64;
const INFALLIBLE: &str = "recording a shape cannot fail";

/// A pair of positions on the axes' scales: on a log axis, the logarithm of the value.
pub type Position = [f64; 2];

pub struct Chart {
    canvas: Rc<RefCell<Canvas>>,
    context: RefCell<ChartContext<'static, Canvas, Cartesian2d<RangedCoordf64, RangedCoordf64>>>,
    pub ranges: [Range; 2],
}

fn rgb([red, green, blue]: Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

fn pen(colour: Colour, width: f64) -> ShapeStyle {
    rgb(colour).stroke_width(units(width).max(1) as u32)
}

impl Chart {
    pub fn new(canvas: &Rc<RefCell<Canvas>>, frame: &Rect, [x, y]: [Range; 2]) -> Self {
        let (left, top) = (units(frame.left), units(frame.top));
        // Plotters puts the end of a range on the last unit within the area.
        let size = (units(frame.right()) - left + 1, units(frame.bottom()) - top + 1);
        let area = DrawingArea::from(canvas).shrink((left, top), size);
        let context = ChartBuilder::on(&area).build_cartesian_2d(x.from..x.to, y.from..y.to);
        Self { canvas: canvas.clone(), context: context.expect(INFALLIBLE).into(), ranges: [x, y] }
    }

    /// The whole page, on which positions are points from the top left corner.
    pub fn page(canvas: &Rc<RefCell<Canvas>>) -> Self {
        let (width, height) = (canvas.borrow().width, canvas.borrow().height);
        let range = |from, to| Range { scale: Scale::Linear, from, to };
        let frame = Rect { width, height, ..Rect::default() };
        Self::new(canvas, &frame, [range(0.0, width), range(height, 0.0)])
    }

    /// Where on the page a position within the frame lies, in points.
    pub fn locate(&self, position: Position) -> [f64; 2] {
        let (x, y) = self.context.borrow().backend_coord(&position.into());
        [x, y].map(|length| f64::from(length) / FINENESS)
    }

    fn series<E: Drawable<Canvas>>(&self, elements: impl IntoIterator<Item = E>)
    where
        for<'a> &'a E: PointCollection<'a, (f64, f64)>,
    {
        self.context.borrow_mut().draw_series::<_, E, E, _>(elements).expect(INFALLIBLE);
    }

    /// A line, broken at positions that are not finite.
    pub fn line(&self, path: &[Position], style: &Style) {
        self.canvas.borrow_mut().dash = style.dash;
        let stretches = path.split(|[x, y]| !(x.is_finite() && y.is_finite()));
        for piece in
            stretches.filter(|_| style.line_width > 0.0).flat_map(|s| self.clipped(s, false))
        {
            let points = piece.into_iter().map(<(f64, f64)>::from);
            self.series(LineSeries::new(points, pen(style.colour, style.line_width)));
        }
        self.canvas.borrow_mut().dash = &[];
    }

    pub fn outline(&self, corners: &[Position], style: &Style) {
        self.line(&[corners, &corners[..corners.len().min(1)]].concat(), style);
    }

    fn clipped(&self, path: &[Position], is_polygon: bool) -> Vec<Vec<Position>> {
        clip(path, self.ranges.map(|range| range.ends()), is_polygon)
    }

    pub fn fill(&self, corners: &[Position], colour: Colour, opacity: f64) {
        self.series(self.clipped(corners, true).into_iter().map(|corners| {
            let corners: Vec<(f64, f64)> = corners.into_iter().map(Into::into).collect();
            Polygon::new(corners, rgb(colour).mix(opacity))
        }));
    }

    /// Rectangles that abut, each given by two opposite corners.
    pub fn tiles(&self, tiles: Vec<([Position; 2], Colour)>) {
        // Plotters' whole numbers would overflow far outside the frame.
        let [x, y] = self.ranges.map(|range| range.ends());
        let near = |[across, up]: Position| (across.clamp(x.0, x.1), up.clamp(y.0, y.1));
        let rectangle = |(corners, colour): ([Position; 2], _)| {
            Rectangle::new(corners.map(near), rgb(colour).filled())
        };
        self.series(tiles.into_iter().map(rectangle));
    }

    /// The style's marker at each centre.
    pub fn marks(&self, centres: &[Position], style: &Style) {
        let Some(marker) = style.marker else { return };
        let radius = style.marker_radius;
        let corners: Vec<_> = marker.corners().iter().map(|c| c.map(|v| v * radius)).collect();
        let edge = pen(style.colour, (0.3 * radius).min(0.6));
        let coats = match style.fill {
            Fill::Solid => vec![rgb(style.colour).filled()],
            Fill::White => vec![rgb(WHITE).filled(), edge],
            Fill::Clear => vec![edge],
        };
        for centres in centres.chunks(MARKS_AT_ONCE) {
            for &coat in &coats {
                match corners.is_empty() {
                    true => self.series(
                        centres.iter().map(|&[x, y]| Circle::new((x, y), units(radius), coat)),
                    ),
                    false => self.stamp(centres, &corners, coat),
                }
            }
        }
    }

    /// A solid polygon, whose corners are in points from `anchor`.
    pub fn symbol(&self, anchor: Position, corners: &[[f64; 2]], colour: Colour) {
        self.stamp(&[anchor], corners, rgb(colour).filled());
    }

    fn stamp(&self, anchors: &[Position], corners: &[[f64; 2]], coat: ShapeStyle) {
        let ring: Vec<_> =
            corners.iter().chain(&corners[..1]).map(|&[x, y]| (units(x), units(y))).collect();
        let anchors = anchors.iter().map(|&[x, y]| EmptyElement::at((x, y)));
        match coat.filled {
            true => self.series(anchors.map(|anchor| anchor + Polygon::new(ring.clone(), coat))),
            false => {
                self.series(anchors.map(|anchor| anchor + PathElement::new(ring.clone(), coat)))
            }
        }
    }

    /// Fills a rectangle of the page with whole rows of `columns` pixels. Plotters cannot scale one.
    pub fn image(&self, frame: &Rect, columns: usize, mut pixels: Vec<Colour>) {
        if (1..=pixels.len()).contains(&columns) {
            pixels.truncate(pixels.len() / columns * columns);
            self.canvas.borrow_mut().items.push(Item::Image(*frame, columns, pixels));
        }
    }
}
