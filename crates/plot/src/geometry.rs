//! Rectangles and paths on the page, measured from its top left corner.

/// Path units in a point. Plotters takes whole numbers only.
pub const FINENESS: f64 = 20.0;

/// A length in points as path units.
pub fn units(length: f64) -> i32 {
    (length * FINENESS).clamp(-1e7, 1e7).round() as i32
}

/// One step of a path or of a glyph's outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Move((i32, i32)),
    Line((i32, i32)),
    /// A cubic Bézier curve: two control points and the end.
    Curve([(i32, i32); 3]),
    Close,
}

impl Step {
    pub fn points(&self) -> &[(i32, i32)] {
        match self {
            Self::Move(to) | Self::Line(to) => std::slice::from_ref(to),
            Self::Curve(points) => points,
            Self::Close => &[],
        }
    }
}

/// In points.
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
