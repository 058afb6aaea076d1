//! `runner merge`

use crate::folder::{prepare, publish};
use crate::manifest::Manifest;
use crate::text::{note, spinner, spinning};
use experiment::store::{Folder, Store};
use experiment::{Error, Registry, Result, Status};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Join the folders of `--shard` runs, and write their tables and figures
#[derive(clap::Args)]
#[command(after_help = "Example:\n  runner merge results/sbm-shard-* --out results/sbm")]
pub struct Arguments {
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn execute(Arguments { shards, out }: &Arguments, registry: &Registry) -> Result<Status> {
    // A shard that never started has no folder; its number is named below.
    let started: Vec<&PathBuf> = shards.iter().filter(|path| path.exists()).collect();
    let shards = if started.is_empty() { shards.iter().collect() } else { started };
    let read = |path: &&PathBuf| {
        Manifest::read(path)?.ok_or_else(|| {
            Error::input(format!("{} is not a shard: it has no manifest.toml", path.display()))
        })
    };
    let manifests = shards.iter().map(read).collect::<Result<Vec<_>>>()?;
    let count_of = |manifest: &Manifest| manifest.shard.map_or(1, |shard| shard.count);
    let (first, count) = (&manifests[0], count_of(&manifests[0]));
    for (path, other) in shards.iter().zip(&manifests) {
        let differing = first
            .config
            .keys()
            .chain(other.config.keys())
            .find(|key| first.config.get(*key) != other.config.get(*key));
        let cause = match differing {
            Some(key) => format!("its config has another `{key}`"),
            None if other.numerics != first.numerics => {
                "another version of the program, or of a command's script, made it".into()
            }
            None if other.plan != first.plan => {
                "its data files, or the order of its keys, differ".into()
            }
            None if count_of(other) != count => {
                format!("it is one of {} shards, not of {count}", count_of(other))
            }
            None => continue,
        };
        return Err(Error::input(format!(
            "{} does not match {}: {cause}",
            path.display(),
            shards[0].display()
        )));
    }

    let bar = spinner("reading");
    let (store, stored) = (Store::open(&shards)?, first.stored());
    let (study, mut lacking) = (first.study(&store, registry)?, BTreeMap::new());
    for place in study.reader(&store, &stored).lacking() {
        *lacking.entry(place % count).or_insert(0) += 1;
    }
    bar.finish_and_clear();
    let describe = |(index, trials): (&usize, &usize)| match manifests
        .iter()
        .position(|m| m.shard.map_or(0, |s| s.index) == *index)
    {
        Some(given) => format!(
            "shard {index}/{count} in {} is unfinished ({trials} trials to go)",
            shards[given].display()
        ),
        None => format!("shard {index}/{count} is missing"),
    };
    if !lacking.is_empty() {
        return Err(Error::input(lacking.iter().map(describe).collect::<Vec<_>>().join("; ")));
    }

    let (folder, manifest) = (Folder::claim(out)?, joined(&manifests));
    if manifest.shard_cpus.iter().any(|cpu| *cpu != manifest.cpu) {
        note(
            "the shards ran on different CPUs, so last digits may differ from one run's; manifest.toml lists them",
        );
    }
    prepare(&folder, &study, &manifest, registry)?;
    spinning("copying", || store.copy_to(out))?;
    drop(store);
    publish(&folder, &study, &manifest)
}

/// The manifest of all shards together.
fn joined(manifests: &[Manifest]) -> Manifest {
    let cpus: BTreeMap<_, _> =
        manifests.iter().filter_map(|it| Some((it.shard?.index, it.cpu.clone()))).collect();
    let mut joined = manifests[0].clone();
    joined.shard = None;
    joined.shard_cpus.extend(cpus.into_values());
    joined
}
