//! `runner CONFIG...`

use crate::config::Study;
use crate::folder::{prepare, publish};
use crate::manifest::Manifest;
use crate::text::{note, print_line, progress_bar, spinner, spinning};
use experiment::store::{Folder, Store, Writer};
use experiment::sweep::{self, Estimate, Shard, Sweep};
use experiment::{Error, Registry, Result, Status};
use report::text::significant;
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
    /// Let the experiment run the programs that its methods name
    #[arg(long)]
    allow_commands: bool,
}

/// Every config is checked before the first one runs.
pub fn execute(arguments: &Arguments, registry: &Registry) -> Result<Status> {
    let mut runs: Vec<(Study, &Path, PathBuf)> = Vec::new();
    for config in &arguments.configs {
        let (study, out) =
            (Study::read(config, &arguments.set, registry)?, arguments.folder_for(config));
        if let Some((_, other, _)) = runs.iter().find(|(_, _, taken)| *taken == out) {
            return Err(Error::input(format!(
                "{} and {} would both write {}",
                other.display(),
                config.display(),
                out.display()
            )));
        }
        let command = study.experiment.methods.iter().find(|variant| variant.method.is_command());
        if let Some(variant) = command.filter(|_| !arguments.allow_commands) {
            return Err(Error::input(format!(
                "{}: the method `{}` runs a program; if you trust this file, add --allow-commands",
                config.display(),
                variant.method.name()
            )));
        }
        Folder::check(&out)?;
        if !arguments.dry_run {
            sweep::check_memory(&study.experiment)
                .map_err(|error| Error::input(format!("{}: {error}", config.display())))?;
        }
        runs.push((study, config, out));
    }
    runs.iter().try_fold(Status::Done, |worst, (study, config, out)| {
        Ok(worst.max(arguments.run(study, config, out, registry)?))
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
    fn remake(&self, config: &Path, study: &Study) -> Vec<String> {
        let here = std::env::current_dir().unwrap_or_default();
        let path = config.strip_prefix(here).or(config.strip_prefix(".")).unwrap_or(config);
        let overrides = self.set.iter().flat_map(|argument| ["--set".into(), argument.clone()]);
        let has_command = study.experiment.methods.iter().any(|it| it.method.is_command());
        let allowed = has_command.then(|| "--allow-commands".into());
        std::iter::once(path.display().to_string()).chain(overrides).chain(allowed).collect()
    }

    fn run(&self, study: &Study, config: &Path, out: &Path, registry: &Registry) -> Result<Status> {
        let (Study { experiment, derivation, .. }, name) = (study, config.display());
        let manifest = Manifest::new(study, self.remake(config, study), self.shard);
        let folder = (!self.dry_run).then(|| Folder::claim(out)).transpose()?;
        let bar = spinner("reading");
        folder.iter().filter(|_| self.fresh).try_for_each(Folder::clear)?;
        let store = if self.fresh { Store::default() } else { Store::open(&[out])? };
        let sweep = Sweep::new(experiment, derivation, &store, manifest.versions(), self.shard);
        bar.finish_and_clear();
        let (left, all) = (sweep.trials_left(), experiment.grid.trial_count());
        let Some(folder) = folder else {
            let points = experiment.grid.points.len();
            print_line(format!("{name}: {all} trials at {points} grid points, {left} to compute"))?;
            return print_estimate(spinning("estimating", || sweep.estimate())?)
                .map(|()| Status::Done);
        };
        prepare(&folder, study, &manifest, registry)?;
        note(format!("{name}: {left} of {all} trials to compute"));
        let bar = progress_bar(sweep.work_left(), format!("{left} trials"));
        sweep.run(&Writer::new(out, &study.schema.header())?, &|work| bar.inc(work))?;
        bar.finish_and_clear();
        drop(sweep);
        drop(store);
        let Some(Shard { index, count }) = self.shard else {
            return publish(&folder, study, &manifest);
        };
        note(format!(
            "shard {index}/{count} is stored in {}; `runner merge` joins the shards",
            out.display()
        ));
        Ok(Status::Done)
    }
}

fn print_estimate(Estimate { seconds, bytes, samples }: Estimate) -> Result<()> {
    let basis = if samples == 0 {
        "from the sizes alone".into()
    } else {
        format!("scaled from {samples} trials")
    };
    let ([seconds, gigabytes], threads) =
        ([seconds, bytes / 1e9].map(|it| significant(it, 2)), rayon::current_num_threads());
    print_line(format!(
        "time: about {seconds} s with --threads {threads} ({basis})\nmemory: about {gigabytes} GB"
    ))
}
