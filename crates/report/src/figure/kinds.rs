//! The steps from results to files, for a figure of any kind.

use super::spec::{FigureSpec, Kind};
use super::{caption, curve_numbers, curves, embedding, heatmap, histogram, marks, scatter};
use crate::escape::{latex_float, markdown};
use crate::numbers::sheet::Sheet;
use crate::numbers::source::Tables;
use plot::{COLUMN_WIDTH, Figure, Text};

pub struct Drawing {
    pub name: String,
    pub figure: Figure,
    /// What is drawn, and every trial that is not.
    pub caption: Text,
}

impl FigureSpec {
    pub fn numbers(&self, tables: &dyn Tables) -> Result<Sheet, String> {
        self.validate(&|table| tables.columns(table))?;
        match self.kind {
            Kind::Recovery | Kind::Line => curve_numbers::numbers(self, tables),
            Kind::Scatter => scatter::numbers(self, tables),
            Kind::Histogram => histogram::numbers(self, tables),
            Kind::Heatmap => heatmap::numbers(self, tables),
            Kind::Embedding | Kind::Points => embedding::numbers(self, tables),
        }
    }

    /// The numbers in the figure's CSV. It is an error if the figure now asks for others.
    pub fn read(&self, csv: Vec<u8>) -> Result<Sheet, String> {
        self.validate_form()?;
        let fields = match self.kind {
            Kind::Recovery | Kind::Line => curve_numbers::FIELDS,
            Kind::Histogram => histogram::FIELDS,
            Kind::Heatmap => heatmap::FIELDS,
            Kind::Scatter | Kind::Embedding | Kind::Points => marks::FIELDS,
        };
        Sheet::read(&self.name(), &self.request(), fields, csv)
    }

    /// `sheet` comes from [`Self::numbers`] or [`Self::read`].
    pub fn draw(&self, sheet: &Sheet) -> Result<Drawing, String> {
        let figure = match self.kind {
            Kind::Recovery | Kind::Line => curves::figure(self, sheet),
            Kind::Scatter => scatter::figure(self, sheet),
            Kind::Histogram => histogram::figure(self, sheet),
            Kind::Heatmap => heatmap::figure(self, sheet),
            Kind::Embedding | Kind::Points => embedding::figure(self, sheet),
        }?;
        let sentences = caption::sentences(self, sheet).into_iter().chain(figure.all_notes());
        Ok(Drawing { name: self.name(), caption: Text::join(sentences, " "), figure })
    }
}

impl Drawing {
    /// The three images, and a LaTeX float that holds the PDF.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let Self { name, figure, caption } = self;
        let image = format!("\\includegraphics{{{name}.pdf}}");
        let float = latex_float("figure", figure.width > 1.1 * COLUMN_WIDTH, name, &image, caption);
        let mut files = figure.files(name);
        files.push((format!("{name}.tex"), float.into_bytes()));
        files
    }

    /// Its part of the report.
    pub fn markdown(&self) -> String {
        format!(
            "![{}](<{}.png>)\n\n{}",
            markdown(&self.name),
            self.name,
            self.caption.to_markdown()
        )
    }
}
