//! `runner merge`

use crate::error::{Error, Result, Status};
use crate::publish::{prepare, publish};
use crate::store::{Folder, Keys, Manifest, Store, Writer};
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

pub fn execute(Arguments { shards, out }: &Arguments) -> Result<Status> {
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
            _ if other.numerics != first.numerics => {
                "another version of the program made it".into()
            }
            Some(key) => format!("its config has another `{key}`"),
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

    let (experiment, store) = (first.experiment()?, Store::open(&shards)?);
    let keys = Keys::new(&experiment, &first.numerics);
    let mut lacking = BTreeMap::new();
    for (place, _) in keys.all(&experiment).enumerate().filter(|(_, key)| !store.contains(key)) {
        *lacking.entry(place % count).or_insert(0) += 1;
    }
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
    let schema = keys
        .all(&experiment)
        .next()
        .and_then(|key| store.schema_of(&key))
        .filter(|_| lacking.is_empty());
    let schema = schema
        .ok_or_else(|| Error::input(lacking.iter().map(describe).collect::<Vec<_>>().join("; ")))?;

    let (folder, manifest) = (Folder::claim(out)?, first.joined());
    let stored = Store::open(&[out])?;
    prepare(&folder, &experiment, &manifest)?;
    let (writer, mut read) = (Writer::new(out, schema)?, store.reader());
    keys.all(&experiment)
        .filter(|key| !stored.contains(key))
        .try_for_each(|key| writer.append(&key, &read(&key)?))?;
    publish(&folder, &experiment, &manifest)
}
