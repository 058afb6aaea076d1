//! Figures for a paper: a plain description, and its rendering as PDF, SVG and PNG.
//!
//! A [`Figure`] is a grid of [`Panel`]s. A panel has two [`Axis`] values and a list of [`Layer`]s,
//! and a layer is a [`Shape`] in the data's coordinates with a [`Style`]. Every label is a [`Text`].
//!
//! ```
//! use plot::{Axis, Figure, Format, Layer, LegendPlace, Panel, Shape, Style, Text};
//!
//! let error = Text::try_math(r"\|FU - \bar G\|")?;
//! let mut panel = Panel::new(Axis::linear(Text::math("k")), Axis::log(error));
//! let ours = Shape::Line(vec![[2.0, 0.0], [3.0, 0.1], [4.0, 0.3], [5.0, f64::INFINITY]]);
//! let style = Style { colour: plot::colour_named("#aa3377")?, ..Style::series(0) };
//! panel.layers.push(Layer::new(ours, style).labelled("ours"));
//! let theirs = Shape::Line(vec![[2.0, 0.2], [5.0, 0.9]]);
//! panel.layers.push(Layer::new(theirs, Style::BACKGROUND).labelled("others"));
//!
//! let figure = Figure { legend: LegendPlace::LowerRight, ..Figure::new(vec![panel]) };
//! assert!(figure.render(Format::Pdf).starts_with(b"%PDF-1.4"));
//!
//! // What the image cannot show belongs in its caption.
//! assert_eq!(
//!     Text::join(figure.all_notes(), " ").to_latex(),
//!     "Not drawn: 1 point at or below 0 on a log axis. \
//!      Shown by an arrow at the frame: 1 infinite value."
//! );
//! # Ok::<(), String>(())
//! ```
//!
//! # Mathematics
//!
//! [`Text::math`] knows `_`, `^`, braces, `\frac`, `\sqrt`, `\bar`, `\hat`, `\tilde`, `\mathcal`,
//! `\text`, `\mathrm`, `\|`, `\,`, the Greek letters, and TeX's names for common functions and signs.
//!
//! # More examples
//!
//! `cargo run -p plot --example gallery DIR` draws a range of figures into a folder.

mod canvas;
mod chart;
mod clip;
mod contour;
mod figure;
mod geometry;
mod layers;
mod layout;
mod legend;
mod marks;
mod names;
mod notes;
mod output;
mod paint;
mod paragraph;
mod range;
mod scale;
mod style;
#[cfg(test)]
mod tests;
mod text;
mod ticks;

pub use figure::{
    Aspect, Axis, COLUMN_WIDTH, Figure, Grid, Layer, LegendPlace, PAGE_WIDTH, Panel, Shape,
};
pub use names::{colour_named, dash_named, fill_named, legend_place_named, marker_named};
pub use output::format::Format;
pub use scale::Scale;
pub use style::{Colour, Fill, Marker, Style};
pub use text::label::Text;
