//! `runner plot`

use crate::config::{Node, Source, figures};
use crate::folder::note_rescued;
use crate::manifest::Manifest;
use crate::text::{note, spinner};
use experiment::store::{Folder, Store};
use experiment::{Error, Registry, Result, Status};
use report::publish::{FIGURES, redraw};
use report::tables::Results;
use std::path::PathBuf;

const KEYS: [&str; 2] = ["figure", "table"];

/// Redraw a folder's figures and tables without computing any trial
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  runner plot results/sbm --set figure.theorem1.font_size=9\n  runner plot results/sbm --config experiments/sbm.toml"
)]
pub struct Arguments {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Take each [[figure]] and [[table]] from this file [default: the folder's figures.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Change one figure, as in figure.NAME.width=120, or all, as in figure.width=120; tables likewise
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

/// Figures and tables that `--config` does not name stay as they are.
pub fn execute(
    Arguments { folder: path, config, set }: &Arguments,
    registry: &Registry,
) -> Result<Status> {
    if !path.join(FIGURES).is_file() {
        return Err(Error::input(format!(
            "{} holds no finished run: run the experiment, or merge its shards",
            path.display()
        )));
    }
    let declared = config.as_deref().map(Source::read).transpose()?;
    declared.iter().try_for_each(|source| Node::top(source).map(drop))?;
    let declared = declared.filter(|it| KEYS.iter().any(|key| it.root.get(key).is_some()));
    let mut source = declared.map_or_else(|| Source::read(&path.join(FIGURES)), Ok)?;
    for argument in set {
        if !argument.split_once('.').is_some_and(|(key, _)| KEYS.contains(&key)) {
            return Err(Error::input(format!(
                "--set {argument}: `plot` changes only keys that begin with `figure.` or `table.`"
            )));
        }
        source.set(argument, registry)?;
    }
    let bar = spinner("reading");
    let (folder, store) = (Folder::claim(path)?, Store::open(&[path])?);
    let stored = match Manifest::read(path)?.filter(|_| !store.is_empty()) {
        Some(manifest) => Some((manifest.study(&store, registry)?, manifest.stored())),
        None => None,
    };
    let reader = stored.as_ref().map(|(study, stored)| study.reader(&store, stored));
    if let Some(lacking @ 1..) = reader.map(|reader| reader.lacking().count()) {
        let advice = "finish the run, or merge its shards";
        return Err(Error::input(format!("{} lacks {lacking} trials: {advice}", path.display())));
    }
    let results = reader.map(Results::new).transpose()?;
    let specs = figures::read(&Node::top(&source)?, results.as_ref().map(|it| &it.catalogue))?;
    // A list that was edited by hand may be invalid; --config then replaces it.
    let listed =
        Source::read(&path.join(FIGURES)).and_then(|old| figures::read(&Node::top(&old)?, None));
    bar.set_message("drawing");
    redraw(&folder, results.as_ref(), &specs, &listed.unwrap_or_default())?;
    bar.finish_and_clear();
    note_rescued(&folder);
    let count = specs.figures.len() + specs.tables.len();
    note(format!("figures and tables redrawn in {}: {count}", path.display()));
    Ok(Status::Done)
}
