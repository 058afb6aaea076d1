//! `runner plot`

use crate::config::{Source, figures};
use crate::error::{AtPath, Error, Result, Status};
use crate::figure::{self, FigureSpec, Kind, Tables};
use crate::publish::{FIGURES, cannot_draw, figure_files, list_figures};
use crate::store::{Folder, Keys, Manifest, REPORT, Store};
use crate::tables::Results;
use crate::text::note;
use rayon::prelude::*;
use std::path::PathBuf;

/// Redraw a folder's figures without computing any trial
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  runner plot results/sbm --set figure.theorem1.font_size=9\n  runner plot results/sbm --config experiments/sbm.toml"
)]
pub struct Arguments {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Take the [[figure]] tables from this file [default: the folder's figures.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Change one figure, as in figure.NAME.width=120, or all, as in figure.width=120
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

/// Without the stored trials, as in a fresh clone, each figure is restyled from its CSV.
/// Figures that `--config` does not name stay as they are, and if one fails none is changed.
pub fn execute(Arguments { folder: path, config, set }: &Arguments) -> Result<Status> {
    if !path.join(FIGURES).is_file() {
        return Err(Error::input(format!(
            "{} holds no finished run: run the experiment, or merge its shards",
            path.display()
        )));
    }
    let declared = config.as_deref().map(Source::read).transpose()?;
    declared.iter().try_for_each(Source::check_top_keys)?;
    let declared = declared.filter(|source| source.root.get("figure").is_some());
    let mut source = declared.map_or_else(|| Source::read(&path.join(FIGURES)), Ok)?;
    for argument in set {
        if !argument.starts_with("figure.") {
            return Err(Error::input(format!(
                "--set {argument}: `plot` changes only keys that begin with `figure.`"
            )));
        }
        source.set(argument)?;
    }
    let (folder, store) = (Folder::claim(path)?, Store::open(&[path])?);
    let stored = match Manifest::read(path)?.filter(|_| store.len() > 0) {
        Some(manifest) => Some((manifest.experiment()?, manifest.numerics)),
        None => None,
    };
    let results = stored.as_ref().map(|(experiment, numerics)| {
        let keys = Keys::new(experiment, numerics);
        match keys.all(experiment).filter(|key| !store.contains(key)).count() {
            0 => Results::new(experiment, &store, keys),
            lacking => Err(Error::input(format!(
                "{} lacks {lacking} trials: finish the run, or merge its shards",
                path.display()
            ))),
        }
    });
    let results = results.transpose()?;
    let mut specs = match &results {
        Some(results) => figures::read(&source.top(), Some(&|table| results.columns(table))),
        None => figures::read(&source.top(), None),
    }?;
    let make = |spec: &FigureSpec| match &results {
        // Embeddings are not stored, and drawing them anew would compute.
        Some(results) if !matches!(spec.kind, Kind::Embedding | Kind::Points) => {
            figure::make(spec, results)
        }
        _ => {
            let csv = std::fs::read(path.join(format!("{}.csv", spec.name())));
            figure::restyle(
                spec,
                &csv.map_err(|_| "its numbers are not in the folder: run the experiment")?,
            )
        }
    };
    let made: Vec<_> = specs
        .par_iter()
        .map(|spec| make(spec).map_err(|cause| cannot_draw(spec, &cause)))
        .collect();
    let made = made.into_iter().collect::<Result<Vec<_>>>()?;
    let report = std::fs::read_to_string(path.join(REPORT)).reading(&path.join(REPORT))?;
    // A list that was edited by hand may be invalid; --config then replaces it.
    let listed = Source::read(&path.join(FIGURES)).and_then(|old| figures::read(&old.top(), None));
    let mut others = listed.unwrap_or_default();
    others.retain(|old| !specs.iter().any(|spec| figures::same_name(spec, old)));

    folder.reserve(&[figure_files(&specs), vec![FIGURES.into(), REPORT.into()]].concat())?;
    made.iter().flatten().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
    specs.extend(others);
    list_figures(&folder, &specs, &report)?;
    note(format!("figures redrawn in {}: {}", path.display(), made.len()));
    Ok(Status::Done)
}
