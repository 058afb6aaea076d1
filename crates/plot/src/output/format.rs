//! The formats, and a figure's files and notes.

use std::path::Path;

use super::{pdf, png, svg};
use crate::canvas::Canvas;
use crate::figure::Figure;
use crate::text::label::Text;
use crate::{layout, paint, range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Version 1.4, with searchable text in an embedded Type 1 font.
    Pdf,
    /// With outlines for text, so that it needs no font.
    Svg,
    Png,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Pdf, Self::Svg, Self::Png];

    pub fn extension(self) -> &'static str {
        ["pdf", "svg", "png"][self as usize]
    }

    /// The format that a file's extension names, in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }
}

impl Figure {
    /// The bytes of the image, which are the same in every run.
    pub fn render(&self, format: Format) -> Vec<u8> {
        self.encode(&paint::paint(self), format)
    }

    /// The figure in every format, as `(NAME.EXTENSION, bytes)`.
    pub fn files(&self, name: &str) -> Vec<(String, Vec<u8>)> {
        let canvas = paint::paint(self);
        let file = |format: Format| {
            (format!("{name}.{}", format.extension()), self.encode(&canvas, format))
        };
        Format::ALL.map(file).into()
    }

    /// The sentences for the caption: the figure's own notes, then the count of what could not be
    /// drawn, the meaning of arrows and shades, and each [`Note`](crate::Shape::Note) without room.
    pub fn all_notes(&self) -> Vec<Text> {
        layout::arrange(self, &range::ranges(self)).notes
    }

    fn encode(&self, canvas: &Canvas, format: Format) -> Vec<u8> {
        match format {
            Format::Pdf => pdf::write(canvas, self.strict_pdf),
            Format::Svg => svg::write(canvas).into_bytes(),
            Format::Png => png::write(canvas),
        }
    }
}
