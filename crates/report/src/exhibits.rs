//! The figures and tables that an experiment declares, and their files.

use crate::figure::{FigureSpec, Kind};
use crate::numbers::{Sheet, Tables};
use crate::tabular::TableSpec;
use serde::Serialize;

/// As the file `figures.toml` holds them.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Exhibits {
    #[serde(rename = "figure")]
    pub figures: Vec<FigureSpec>,
    #[serde(rename = "table", skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<TableSpec>,
}

#[derive(Clone, Copy)]
pub(crate) enum Exhibit<'a> {
    Figure(&'a FigureSpec),
    Table(&'a TableSpec),
}

#[derive(Default)]
pub(crate) struct Made {
    pub files: Vec<(String, Vec<u8>)>,
    /// Its part of the report.
    pub markdown: String,
}

impl Exhibits {
    pub(crate) fn all(&self) -> Vec<Exhibit<'_>> {
        self.figures
            .iter()
            .map(Exhibit::Figure)
            .chain(self.tables.iter().map(Exhibit::Table))
            .collect()
    }

    /// Whether files of this stem are among theirs. Some file systems ignore letter case.
    pub fn has(&self, name: &str) -> bool {
        self.all().iter().any(|own| own.name().to_lowercase() == name.to_lowercase())
    }

    pub(crate) fn file_names(&self) -> Vec<String> {
        let names = |exhibit: Exhibit| {
            let ends: &[&str] = match exhibit {
                Exhibit::Figure(_) => &["pdf", "svg", "png", "tex", "csv"],
                Exhibit::Table(_) => &["tex", "md", "csv"],
            };
            Vec::from_iter(ends.iter().map(|end| format!("{}.{end}", exhibit.name())))
        };
        self.all().into_iter().flat_map(names).collect()
    }

    /// These, and then those of `others` that have other names.
    pub(crate) fn before(&self, others: &Self) -> Self {
        let mut both = self.clone();
        both.figures.extend(others.figures.iter().filter(|it| !self.has(&it.name())).cloned());
        both.tables.extend(others.tables.iter().filter(|it| !self.has(&it.name)).cloned());
        both
    }
}

impl Exhibit<'_> {
    pub fn name(self) -> String {
        match self {
            Self::Figure(spec) => spec.name(),
            Self::Table(spec) => spec.name.clone(),
        }
    }

    pub fn noun(self) -> &'static str {
        if matches!(self, Self::Figure(_)) { "figure" } else { "table" }
    }

    /// Whether its numbers take computing: embeddings are not stored.
    pub fn computes(self) -> bool {
        matches!(self, Self::Figure(spec) if matches!(spec.kind, Kind::Embedding | Kind::Points))
    }

    /// All its files.
    pub fn make(self, tables: &dyn Tables) -> Result<Made, String> {
        let sheet = match self {
            Self::Figure(spec) => spec.numbers(tables),
            Self::Table(spec) => spec.numbers(tables),
        }?;
        let mut made = self.set(&sheet, true)?;
        made.files.push((format!("{}.csv", self.name()), sheet.csv()?));
        Ok(made)
    }

    /// From its CSV: its part of the report, and its other files if it is to be made `with_files`.
    pub fn restyle(self, csv: Vec<u8>, with_files: bool) -> Result<Made, String> {
        let sheet = match self {
            Self::Figure(spec) => spec.read(csv),
            Self::Table(spec) => spec.read(csv),
        }?;
        self.set(&sheet, with_files)
    }

    fn set(self, sheet: &Sheet, with_files: bool) -> Result<Made, String> {
        let (files, markdown) = match self {
            Self::Figure(spec) => {
                spec.draw(sheet).map(|it| (with_files.then(|| it.files()), it.markdown()))
            }
            Self::Table(spec) => {
                spec.typeset(sheet).map(|it| (with_files.then(|| it.files()), it.markdown()))
            }
        }?;
        Ok(Made { files: files.unwrap_or_default(), markdown })
    }
}
