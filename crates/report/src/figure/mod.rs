//! Figures declared in TOML: from the result tables to a figure's numbers, and from those alone to
//! its drawing and its caption.

mod axes;
mod bins;
mod caption;
mod cluster;
mod curve_numbers;
mod curves;
mod draws;
mod embedding;
mod fit;
mod guides;
mod heatmap;
mod histogram;
mod kinds;
mod marks;
mod palette;
mod scatter;
mod spec;
mod standard;
mod styles;
mod validate;

pub use cluster::cluster_plot;
pub use draws::obstacle;
pub use kinds::Drawing;
pub use spec::{FigureSpec, Kind};
pub use standard::{complete, standard};
