//! A page of shapes and labels, measured in points from its top left corner.

use base64::Engine;
use plotters::coord::Shift;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::{
    Color, DrawingArea, IntoDrawingArea, PathElement, Polygon, RGBColor, Rectangle, SVGBackend,
};
use resvg::tiny_skia::{IntSize, Pixmap};

use super::clip::clip;
use super::{Colour, Fill, Marker, Style, Text};

/// SVG units in a point. Plotters takes whole numbers only.
pub const FINENESS: f64 = 20.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn right(&self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(&self) -> f64 {
        self.top + self.height
    }

    /// The point at these shares of the width and height, from the bottom left corner.
    pub fn at(&self, across: f64, up: f64) -> [f64; 2] {
        [self.left + across * self.width, self.bottom() - up * self.height]
    }

    pub fn corners(&self) -> [[f64; 2]; 4] {
        [self.at(0.0, 0.0), self.at(1.0, 0.0), self.at(1.0, 1.0), self.at(0.0, 1.0)]
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.right().min(other.right()) - self.left.max(other.left) > 1e-6
            && self.bottom().min(other.bottom()) - self.top.max(other.top) > 1e-6
    }
}

/// One line of text and the box that it fills.
#[derive(Clone, Debug)]
pub struct Label {
    pub text: Text,
    pub size: f64,
    pub bounds: Rect,
    /// Whether it reads upward.
    pub turned: bool,
}

impl Label {
    /// A label in the page's top left corner.
    pub fn new(text: Text, size: f64, turned: bool) -> Self {
        let (above, below) = text.extent();
        let (along, across) = (text.width * size, (above + below) * size);
        let (width, height) = if turned { (across, along) } else { (along, across) };
        Self { text, size, bounds: Rect { width, height, ..Rect::default() }, turned }
    }

    pub fn moved_to(self, left: f64, top: f64) -> Self {
        Self { bounds: Rect { left, top, ..self.bounds }, ..self }
    }

    /// Where the baseline starts.
    pub fn origin(&self) -> [f64; 2] {
        let above = self.text.extent().0 * self.size;
        match self.turned {
            true => [self.bounds.left + above, self.bounds.bottom()],
            false => [self.bounds.left, self.bounds.top + above],
        }
    }
}

pub struct Canvas {
    pub width: f64,
    pub height: f64,
    /// SVG elements.
    pub shapes: String,
    /// Kept apart from the shapes, because each format sets text in its own way.
    pub labels: Vec<Label>,
}

pub fn units(length: f64) -> i32 {
    (length * FINENESS).clamp(-1e7, 1e7).round() as i32
}

fn point([x, y]: [f64; 2]) -> (i32, i32) {
    (units(x), units(y))
}

fn rgb([red, green, blue]: Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

impl Canvas {
    /// Plotters would move a point that is off the page onto its edge, and so bend the path.
    fn points(&self, path: &[[f64; 2]], is_closed: bool) -> Vec<(i32, i32)> {
        let page = Rect { width: self.width, height: self.height, ..Rect::default() };
        clip(path, &page, is_closed).into_iter().map(point).collect()
    }

    /// Appends the elements as plotters writes them, without the document around them.
    fn plot<E>(&mut self, elements: impl IntoIterator<Item = E>)
    where
        for<'a> &'a E: PointCollection<'a, (i32, i32)>,
        for<'a> E: Drawable<SVGBackend<'a>>,
    {
        let mut document = String::new();
        {
            let size = (units(self.width) as u32, units(self.height) as u32);
            let area: DrawingArea<_, Shift> =
                SVGBackend::with_string(&mut document, size).into_drawing_area();
            for element in elements {
                area.draw(&element).expect("writing to a string cannot fail");
            }
        }
        let (_, body) = document.split_once('\n').expect("an opening tag");
        self.shapes.push_str(body.trim_end_matches("</svg>\n"));
    }

    fn group(&mut self, attributes: &str, paint: impl FnOnce(&mut Self)) {
        self.shapes.push_str(&format!("<g {attributes}>\n"));
        paint(self);
        self.shapes.push_str("</g>\n");
    }

    pub fn clipped(&mut self, frame: &Rect, paint: impl FnOnce(&mut Self)) {
        let id = format!("frame{}", self.shapes.len());
        self.shapes
            .push_str(&format!("<clipPath id=\"{id}\"><rect {}/></clipPath>\n", placement(frame)));
        self.group(&format!("clip-path=\"url(#{id})\""), paint);
    }

    pub fn line(&mut self, path: &[[f64; 2]], style: &Style) {
        let path = self.points(path, false);
        if style.line_width == 0.0 || path.len() < 2 {
            return;
        }
        let stroke = rgb(style.colour).stroke_width(units(style.line_width) as u32);
        let paint = |canvas: &mut Self| canvas.plot([PathElement::new(path, stroke)]);
        let dash: Vec<_> = style.dash.iter().map(|&length| units(length).to_string()).collect();
        match dash.is_empty() {
            true => paint(self),
            false => self.group(&format!("stroke-dasharray=\"{}\"", dash.join(" ")), paint),
        }
    }

    pub fn outline(&mut self, corners: &[[f64; 2]], style: &Style) {
        let path: Vec<_> = corners.iter().chain(corners.first()).copied().collect();
        self.line(&path, style);
    }

    pub fn fill(&mut self, corners: &[[f64; 2]], colour: Colour, opacity: f64) {
        self.plot([Polygon::new(self.points(corners, true), rgb(colour).mix(opacity))]);
    }

    /// Rectangles that abut, each given by two opposite corners.
    pub fn tiles(&mut self, tiles: Vec<([[f64; 2]; 2], Colour)>) {
        let rectangles = tiles.into_iter().map(|([a, b], colour)| {
            let corners = [[a[0].min(b[0]), a[1].min(b[1])], [a[0].max(b[0]), a[1].max(b[1])]];
            Rectangle::new(corners.map(point), rgb(colour).filled())
        });
        self.group("shape-rendering=\"crispEdges\"", |canvas| canvas.plot(rectangles));
    }

    /// The style's marker at each centre. They share paths, to keep thousands of them small.
    pub fn marks(&mut self, centres: &[[f64; 2]], style: &Style) {
        let Some(marker) = style.marker else { return };
        let radius = style.marker_radius;
        let (start, rest) = if marker == Marker::Circle {
            let (r, d) = (units(radius), 2 * units(radius));
            ((-r, 0), format!("a{r} {r} 0 0 0 {d} 0a{r} {r} 0 0 0-{d} 0z"))
        } else {
            let corners: Vec<_> =
                marker.corners().iter().map(|c| point(c.map(|v| v * radius))).collect();
            let steps =
                corners.windows(2).map(|c| format!("l{} {}", c[1].0 - c[0].0, c[1].1 - c[0].1));
            (corners[0], steps.collect::<String>() + "z")
        };
        let [red, green, blue] = style.colour;
        let colour = format!("#{red:02X}{green:02X}{blue:02X}");
        let stroke =
            format!("stroke=\"{colour}\" stroke-width=\"{}\"", units((0.3 * radius).min(0.6)));
        let paint = match style.fill {
            Fill::Solid => format!("fill=\"{colour}\""),
            Fill::White => format!("fill=\"white\" {stroke}"),
            Fill::Clear => format!("fill=\"none\" {stroke}"),
        };
        for batch in centres.chunks(64) {
            let mark = |(x, y): (i32, i32)| format!("M{} {}{rest}", x + start.0, y + start.1);
            let data: String = batch.iter().copied().map(point).map(mark).collect();
            self.shapes.push_str(&format!("<path {paint} d=\"{data}\"/>\n"));
        }
    }

    /// Fills `frame` with rows of `columns` pixels.
    pub fn image(&mut self, frame: &Rect, columns: usize, pixels: impl Iterator<Item = Colour>) {
        let bytes: Vec<u8> =
            pixels.flat_map(|[red, green, blue]| [red, green, blue, 255]).collect();
        let size = IntSize::from_wh(columns as u32, (bytes.len() / 4 / columns.max(1)) as u32);
        let Some(pixmap) = size.and_then(|size| Pixmap::from_vec(bytes, size)) else { return };
        let png = pixmap.encode_png().expect("a pixmap encodes");
        self.shapes.push_str(&format!(
            "<image {} preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" \
             style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,{}\"/>\n",
            placement(frame),
            base64::engine::general_purpose::STANDARD.encode(png)
        ));
    }
}

fn placement(rect: &Rect) -> String {
    let [x, y, width, height] = [rect.left, rect.top, rect.width, rect.height].map(units);
    format!("x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"")
}
