//! Lines and paragraphs of text on the page.

use crate::geometry::Rect;
use crate::style::{BLACK, Colour};
use crate::text::label::Text;
use crate::text::run::{Glyph, Run};

/// The space between lines, in ems.
const LEADING: f64 = 0.14;

/// One line of text and the box that it fills.
#[derive(Clone, Debug)]
pub struct Label {
    pub text: Run,
    pub size: f64,
    pub bounds: Rect,
    /// Whether it reads upward.
    pub turned: bool,
    pub colour: Colour,
    /// The height of the text above its baseline, in ems.
    above: f64,
}

impl Label {
    /// A label in the page's top left corner.
    pub fn new(text: Run, size: f64, turned: bool) -> Self {
        let (above, below) = text.extent();
        let (along, across) = (text.width * size, (above + below) * size);
        let (width, height) = if turned { (across, along) } else { (along, across) };
        Self {
            text,
            size,
            bounds: Rect { width, height, ..Rect::default() },
            turned,
            colour: BLACK,
            above,
        }
    }

    pub fn moved_to(self, left: f64, top: f64) -> Self {
        Self { bounds: Rect { left, top, ..self.bounds }, ..self }
    }

    /// The matrix `[a, b, c, d, x, y]` from a glyph's ems, downward, to the page's points.
    pub fn matrix(&self, glyph: &Glyph) -> [f64; 6] {
        let (along, size) = (glyph.x * self.size, glyph.scale * self.size);
        let down = (self.above - glyph.rise) * self.size;
        match self.turned {
            true => [0.0, -size, size, 0.0, self.bounds.left + down, self.bounds.bottom() - along],
            false => [size, 0.0, 0.0, size, self.bounds.left + along, self.bounds.top + down],
        }
    }
}

/// A text wrapped to a length.
pub struct Paragraph {
    lines: Vec<Label>,
    length: f64,
}

impl Paragraph {
    pub fn new(text: &Text, size: f64, length: f64, turned: bool) -> Self {
        let lines =
            text.run.wrap(length / size).into_iter().map(|line| Label::new(line, size, turned));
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
