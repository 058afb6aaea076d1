//! Colours, dashes and markers.

use std::f64::consts::TAU;

/// Red, green and blue.
pub type Colour = [u8; 3];

pub const WHITE: Colour = [255; 3];
pub const BLACK: Colour = [0; 3];

/// Okabe and Ito's colours, which survive colour blindness, without the faint yellow.
pub const COLOURS: [Colour; 7] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [0, 0, 0],
    [204, 121, 167],
    [230, 159, 0],
    [86, 180, 233],
];

pub const DASHES: [&[f64]; 8] = [
    &[],
    &[4.0, 1.8],
    &[1.0, 1.4],
    &[5.0, 1.5, 1.0, 1.5],
    &[8.0, 2.2],
    &[2.2, 2.2],
    &[4.0, 1.3, 1.0, 1.3, 1.0, 1.3],
    &[1.0, 1.2, 1.0, 3.6],
];

pub const MARKERS: [Marker; 9] = {
    use Marker::*;
    [Circle, Square, Up, Diamond, Down, Cross, Star, Plus, Right]
};

/// Lengths are in points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub colour: Colour,
    /// Zero for no line.
    pub line_width: f64,
    /// Lengths on and off, in turn; none for a solid line.
    pub dash: &'static [f64],
    pub marker: Option<Marker>,
    pub marker_radius: f64,
    pub fill: Fill,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Circle,
    Square,
    Up,
    Diamond,
    Down,
    Cross,
    Star,
    Plus,
    Right,
}

/// A marker's inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Solid,
    White,
    Clear,
}

impl Style {
    /// A thin black line with no markers, for references and outlines.
    pub const PLAIN: Self = Self {
        colour: [0, 0, 0],
        line_width: 0.6,
        dash: &[],
        marker: None,
        marker_radius: 1.7,
        fill: Fill::Solid,
    };

    /// Grey, for the series that are not highlighted. Layers of this colour lie below the others.
    pub const BACKGROUND: Self = Self { colour: [185; 3], ..Self::PLAIN };

    /// The style of a figure's `index`-th line. The first 72 differ even without colour.
    pub fn series(index: usize) -> Self {
        let (colour, marker) = (COLOURS[index % COLOURS.len()], MARKERS[index % MARKERS.len()]);
        Self { colour, line_width: 0.9, marker: Some(marker), ..Self::PLAIN }.dashed(index)
    }

    /// The style of the `index`-th cloud of points. The first 18 differ even without colour.
    pub fn cloud(index: usize) -> Self {
        let hollow = (index % MARKERS.len() + index / MARKERS.len()) % 2 == 1;
        let fill = if hollow { Fill::White } else { Fill::Solid };
        Self { line_width: 0.0, marker_radius: 1.3, fill, ..Self::series(index) }
    }

    /// With the `index`-th dash pattern, of which the first is solid.
    pub fn dashed(self, index: usize) -> Self {
        Self { dash: DASHES[index % DASHES.len()], ..self }
    }

    pub fn unmarked(self) -> Self {
        Self { marker: None, ..self }
    }
}

impl Marker {
    /// The corners of a marker that looks as large as the unit circle, which itself has none.
    pub(crate) fn corners(self) -> Vec<[f64; 2]> {
        let (arms, turn, radii): (usize, f64, &[f64]) = match self {
            Self::Circle => (0, 0.0, &[]),
            Self::Square => (4, 0.125, &[1.25]),
            Self::Up => (3, 0.0, &[1.4]),
            Self::Diamond => (4, 0.0, &[1.3]),
            Self::Down => (3, 0.5, &[1.4]),
            Self::Cross => (4, 0.125 - 1.0 / 24.0, &[1.4, 1.4, 0.45]),
            Self::Star => (5, 0.0, &[1.55, 0.65]),
            Self::Plus => (4, -1.0 / 24.0, &[1.4, 1.4, 0.45]),
            Self::Right => (3, 0.25, &[1.4]),
        };
        let count = arms * radii.len();
        let corner = |index: usize| {
            let (sin, cos) = libm::sincos(TAU * (turn + index as f64 / count as f64));
            [sin, -cos].map(|component| component * radii[index % radii.len()])
        };
        (0..count).map(corner).collect()
    }
}

/// The colour `share` of the way from one to the other.
pub fn blend(from: Colour, to: Colour, share: f64) -> Colour {
    let part = |from: f64, to: f64| (from + share * (to - from)).round() as u8;
    [0, 1, 2].map(|c| part(from[c].into(), to[c].into()))
}

/// The heat map's colour at `share` of its scale. It darkens steadily, so it reads in grey.
pub(crate) fn heat(share: f64) -> Colour {
    const STOPS: [Colour; 4] = [[253, 246, 215], [165, 212, 190], [72, 150, 186], [34, 68, 130]];
    let position = share.clamp(0.0, 1.0) * 3.0;
    let stop = (position as usize).min(2);
    blend(STOPS[stop], STOPS[stop + 1], position - stop as f64)
}
