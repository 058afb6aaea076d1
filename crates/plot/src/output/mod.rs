//! A painted canvas as SVG, PDF or PNG.

pub mod format;
mod pdf;
mod pdf_font;
mod png;
mod svg;
