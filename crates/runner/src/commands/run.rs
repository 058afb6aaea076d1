//! `runner CONFIG...`

use crate::config::Experiment;
use crate::error::{Error, Result, Status};
use crate::publish::{prepare, publish};
use crate::store::{Folder, Keys, Manifest, Shard, Store, Writer};
use crate::sweep;
use crate::text::note;
use crate::trial::{NUMERICS, Schema};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub struct Arguments {
    /// Experiment files
    #[arg(value_name = "CONFIG", required = true)]
    configs: Vec<PathBuf>,
    /// The results folder, or with several configs their parent [default: results/<config's stem>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Override a key, as in trials=10, graph.k=[2,4] or method.njw.restarts=3
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Only count the trials and estimate their time and memory
    #[arg(long)]
    dry_run: bool,
    /// First remove the runner's own files and stored trials from the folder
    #[arg(long)]
    fresh: bool,
    /// Compute only every N-th trial, from the I-th on (I counts from 0), for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

/// Every config is checked before the first one runs.
pub fn execute(arguments: &Arguments) -> Result<Status> {
    let mut runs: Vec<(Experiment, &Path, PathBuf)> = Vec::new();
    for config in &arguments.configs {
        let (experiment, out) =
            (Experiment::read(config, &arguments.set)?, arguments.folder_for(config));
        if let Some((_, other, _)) = runs.iter().find(|(_, _, taken)| *taken == out) {
            return Err(Error::input(format!(
                "{} and {} would both write {}",
                other.display(),
                config.display(),
                out.display()
            )));
        }
        Folder::check(&out)?;
        if !arguments.dry_run {
            sweep::check_memory(&experiment)
                .map_err(|error| Error::input(format!("{}: {error}", config.display())))?;
        }
        runs.push((experiment, config, out));
    }
    runs.iter().try_fold(Status::Done, |worst, (experiment, config, out)| {
        Ok(worst.max(arguments.run(experiment, config, out)?))
    })
}

impl Arguments {
    fn folder_for(&self, config: &Path) -> PathBuf {
        let mut stem = config.file_stem().unwrap_or_default().to_owned();
        match (&self.out, self.shard) {
            (Some(out), _) if self.configs.len() == 1 => return out.clone(),
            (None, Some(Shard { index, count })) => stem.push(format!("-shard-{index}-of-{count}")),
            _ => {}
        }
        self.out.as_deref().unwrap_or("results".as_ref()).join(stem)
    }

    /// The arguments that decide the results, with the config's path relative where it can be.
    fn remake(&self, config: &Path) -> Vec<String> {
        let here = std::env::current_dir().unwrap_or_default();
        let path = config.strip_prefix(here).or(config.strip_prefix(".")).unwrap_or(config);
        let overrides = self.set.iter().flat_map(|argument| ["--set".into(), argument.clone()]);
        std::iter::once(path.display().to_string()).chain(overrides).collect()
    }

    fn run(&self, experiment: &Experiment, config: &Path, out: &Path) -> Result<Status> {
        let keys = Keys::new(experiment, NUMERICS);
        if self.dry_run {
            let store = if self.fresh { Store::default() } else { Store::open(&[out])? };
            return super::dry_run::estimate(
                experiment,
                config,
                sweep::missing(experiment, &keys, &store, self.shard),
            );
        }
        let folder = Folder::claim(out)?;
        if self.fresh {
            folder.clear()?;
        }
        let (manifest, store) =
            (Manifest::new(experiment, self.remake(config), self.shard), Store::open(&[out])?);
        prepare(&folder, experiment, &manifest)?;
        let jobs = sweep::missing(experiment, &keys, &store, self.shard);
        drop(store);
        note(format!(
            "{}: {} of {} trials to compute",
            config.display(),
            jobs.len(),
            experiment.grid.trial_count()
        ));
        sweep::run(experiment, &keys, jobs, &Writer::new(out, &Schema::current())?)?;
        match self.shard {
            None => publish(&folder, experiment, &manifest),
            Some(Shard { index, count }) => {
                note(format!(
                    "shard {index}/{count} is stored in {}; `runner merge` joins the shards",
                    out.display()
                ));
                Ok(Status::Done)
            }
        }
    }
}
