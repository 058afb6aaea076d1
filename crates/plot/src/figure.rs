//! The description of a figure.

use crate::scale::Scale;
use crate::style::Style;
use crate::text::label::Text;

/// The width of one column of a two-column paper, in millimetres.
pub const COLUMN_WIDTH: f64 = 85.0;
/// The width of both columns, in millimetres.
pub const PAGE_WIDTH: f64 = 175.0;

/// Panels in a grid, with a title and a legend.
///
/// Labels are wrapped and ticks thinned so that nothing is clipped or overlaps. If the size is too
/// small even so, the figure grows. Points that cannot be placed are counted in
/// [`Figure::all_notes`].
#[derive(Clone, Debug)]
pub struct Figure {
    pub title: Text,
    /// Row by row.
    pub panels: Vec<Panel>,
    /// Panels in a row.
    pub columns: usize,
    /// In millimetres.
    pub width: f64,
    /// In millimetres. By default it follows from the panels' aspects.
    pub height: Option<f64>,
    /// In points.
    pub font_size: f64,
    /// Sentences for the caption.
    pub notes: Vec<Text>,
    /// Whether [`Figure::all_notes`] are also printed at the foot of the image.
    pub print_notes: bool,
    pub legend: LegendPlace,
    /// Whether the panels are labelled (a), (b) and so on.
    pub letter_panels: bool,
    /// Whether the PDF does without transparency, which some publishers refuse. Shaded areas are
    /// then opaque, lie under all else and are outlined, so that none is lost where they overlap.
    pub strict_pdf: bool,
}

impl Figure {
    /// One panel at a column's width, or rows of up to three at the page's.
    pub fn new(panels: Vec<Panel>) -> Self {
        let columns = Self::columns_for(panels.len());
        let width = if columns == 1 { COLUMN_WIDTH } else { PAGE_WIDTH };
        Self {
            title: Text::default(),
            panels,
            columns,
            width,
            height: None,
            font_size: 8.0,
            notes: Vec::new(),
            print_notes: false,
            legend: LegendPlace::Below,
            letter_panels: false,
            strict_pdf: false,
        }
    }

    /// How many of `count` panels go in a row by default.
    pub fn columns_for(count: usize) -> usize {
        if count == 4 { 2 } else { count.clamp(1, 3) }
    }
}

/// Where the legend goes. An inner corner is one of the first panel with a labelled layer, and the
/// data are painted over the legend's ground. A legend too large for that panel goes below.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LegendPlace {
    #[default]
    Below,
    Above,
    Right,
    UpperLeft,
    UpperRight,
    LowerLeft,
    LowerRight,
    None,
}

#[derive(Clone, Debug)]
pub struct Panel {
    pub title: Text,
    pub x: Axis,
    pub y: Axis,
    /// From the bottom: areas, shaded clouds, lines and marks. Each kind is painted in order, with
    /// [`Style::BACKGROUND`] first.
    pub layers: Vec<Layer>,
    pub aspect: Aspect,
    /// The scale of a [`Shape::Cells`] layer, drawn as a bar to the right.
    pub colour_bar: Option<Axis>,
    /// Whether it only keeps a place in the grid.
    pub blank: bool,
    /// Whether the frame, the grid and the axes are drawn.
    pub axes: bool,
    /// Whether a cloud of over 1,000 solid marks is shaded by how many points lie near each.
    pub shade_crowds: bool,
}

impl Panel {
    pub fn new(x: Axis, y: Axis) -> Self {
        let (title, aspect) = (Text::default(), Aspect::Ratio(0.68));
        Self {
            title,
            x,
            y,
            layers: Vec::new(),
            aspect,
            colour_bar: None,
            blank: false,
            axes: true,
            shade_crowds: true,
        }
    }

    /// A square without axes, for a drawing of nodes and links.
    pub fn bare() -> Self {
        Self { aspect: Aspect::Equal, axes: false, ..Self::new(Axis::default(), Axis::default()) }
    }

    pub fn blank() -> Self {
        Self {
            aspect: Aspect::Ratio(0.0),
            blank: true,
            ..Self::new(Axis::default(), Axis::default())
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    /// Height over width.
    Ratio(f64),
    /// A square in which a unit is equally long on both linear axes.
    Equal,
}

#[derive(Clone, Debug, Default)]
pub struct Axis {
    pub label: Text,
    pub scale: Scale,
    /// The two ends, which may descend. By default the data, with a margin.
    pub range: Option<[f64; 2]>,
    /// Values that the default range takes in besides the data.
    pub include: Vec<f64>,
    /// Ticks to use in place of round numbers, ascending.
    pub ticks: Vec<(f64, Text)>,
    /// Axes of one direction with the same number have one range, and neighbours one label.
    pub shared: Option<usize>,
}

impl Axis {
    pub fn linear(label: impl Into<Text>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub fn log(label: impl Into<Text>) -> Self {
        Self { scale: Scale::Log, ..Self::linear(label) }
    }
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub shape: Shape,
    pub style: Style,
    /// The layer's entry in the legend, unless empty or there already.
    pub label: Text,
}

impl Layer {
    pub fn new(shape: Shape, style: Style) -> Self {
        Self { shape, style, label: Text::default() }
    }

    pub fn labelled(self, label: impl Into<Text>) -> Self {
        Self { label: label.into(), ..self }
    }
}

/// What a layer draws, in the data's coordinates.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A line with the style's markers, broken where a point cannot be placed. An arrow at the
    /// frame stands for a point with one infinite coordinate.
    Line(Vec<[f64; 2]>),
    /// A translucent band through `[x, low, high]`.
    Band(Vec<[f64; 3]>),
    /// Error bars at `[x, low, high]`.
    Bars(Vec<[f64; 3]>),
    /// Marks, merged where they would hide each other.
    Scatter(Vec<[f64; 2]>),
    /// The same, for marks that each stand for a number of points.
    Counted(Vec<([f64; 2], usize)>),
    /// Marks that single out points of another layer, which counts them if they cannot be placed.
    Flags(Vec<[f64; 2]>),
    /// The outline of a closed path.
    Closed(Vec<[f64; 2]>),
    /// A shaded rectangle. An infinite end reaches the frame.
    Region {
        x: [f64; 2],
        y: [f64; 2],
    },
    Vertical(f64),
    Horizontal(f64),
    /// The line y = x.
    Diagonal,
    /// A heat map, coloured by the panel's colour bar.
    Cells(Grid),
    /// Where the interpolated grid crosses a level.
    Contour(Grid, f64),
    /// An image that fills the frame: rows from the top, of `columns` shades from 0 (white) to 1.
    Raster {
        columns: usize,
        shades: Vec<f64>,
    },
    /// Bars `[from, to, height]` that stand on zero, or on the frame if the y axis is logarithmic.
    Histogram(Vec<[f64; 3]>),
    /// Straight links with weights. Widths are in proportion to the weights, down to a hairline,
    /// and the panel's heaviest link has its style's line width.
    Segments(Vec<([[f64; 2]; 2], f64)>),
    /// The style's marker at each point, never merged, with a label that is shrunk to fit inside.
    Discs(Vec<([f64; 2], Text)>),
    /// Text beside a point, or among the figure's notes if there is no room.
    Note([f64; 2], Text),
}

/// Values at ascending, possibly uneven positions: `values[j * x.len() + i]` lies at
/// `(x[i], y[j])`, and is NaN if missing.
#[derive(Clone, Debug)]
pub struct Grid {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub values: Vec<f64>,
}
