//! `manifest.toml`: what a folder's results are of, and what made them.

use super::{FORMAT, Key, Keys, check_format};
use crate::config::{Experiment, Files, Source};
use crate::error::{AtPath, Result};
use crate::trial::NUMERICS;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::Path;
use xxhash_rust::xxh3::Xxh3;

pub const MANIFEST: &str = "manifest.toml";

/// The trials whose place in the tables is `index` modulo `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl std::str::FromStr for Shard {
    type Err = &'static str;
    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        shard
            .filter(|shard| shard.index < shard.count)
            .ok_or("expected I/N, with I from 0 to N - 1")
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    pub title: String,
    /// What follows the program's name in the command that remakes the results.
    pub arguments: Vec<String>,
    version: String,
    commit: String,
    /// The fingerprint of the code that computed the numbers.
    pub numerics: String,
    cpu: String,
    /// A hash of the keys of all trials, in order.
    pub plan: String,
    pub shard: Option<Shard>,
    files: Files,
    /// [`Self::to_text`] writes it.
    #[serde(skip_serializing)]
    pub config: toml::Table,
}

impl Manifest {
    pub fn new(experiment: &Experiment, arguments: Vec<String>, shard: Option<Shard>) -> Self {
        let mut plan = Xxh3::new();
        Keys::new(experiment, NUMERICS).all(experiment).for_each(|key| plan.update(&key));
        let folder = std::path::absolute(experiment.files.folder.join(".")).unwrap_or_default();
        Self {
            format: FORMAT,
            title: experiment.title.clone(),
            arguments,
            version: env!("CARGO_PKG_VERSION").into(),
            commit: env!("RUNNER_COMMIT").into(),
            numerics: NUMERICS.into(),
            cpu: cpu(),
            plan: format!("{:016x}", plan.digest()),
            shard,
            files: Files {
                folder: folder.to_string_lossy().into_owned().into(),
                ..experiment.files.clone()
            },
            config: experiment.resolved.clone(),
        }
    }

    /// `None` if the folder has no manifest.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let text = std::fs::read_to_string(&path).reading(&path)?;
        check_format(toml::from_str::<Versioned>(&text).reading(&path)?.format, &path)?;
        toml::from_str(&text).map(Some).reading(&path)
    }

    /// The manifest of all shards together.
    pub fn joined(&self) -> Self {
        Self { shard: None, ..self.clone() }
    }

    pub fn to_text(&self) -> Result<String> {
        let head = toml::to_string(self).writing(MANIFEST.as_ref())?;
        Ok(format!("{head}\n[config]\n{}\n", entries(&self.config).join("\n")))
    }

    /// Whether every trial of these results is also one of `experiment` under `numerics`.
    pub fn is_part_of(&self, experiment: &Experiment, numerics: &str) -> bool {
        let keys = Keys::new(experiment, numerics);
        let theirs: HashSet<Key> = keys.all(experiment).collect();
        self.experiment().is_ok_and(|own| {
            Keys::new(&own, &self.numerics).all(&own).all(|key| theirs.contains(&key))
        })
    }

    pub fn experiment(&self) -> Result<Experiment> {
        let experiment = Experiment::new(
            &Source::stored(MANIFEST.into(), self.config.clone()),
            self.files.clone(),
        )?;
        Ok(Experiment { title: self.title.clone(), ..experiment })
    }
}

/// Each `key = value` in order. The order of the keys is that of the grid, and toml's own writer
/// would move ranges to the end.
fn entries(table: &toml::Table) -> Vec<String> {
    fn inline(value: &toml::Value) -> String {
        match value {
            toml::Value::Table(table) => format!("{{ {} }}", entries(table).join(", ")),
            toml::Value::Array(items) => {
                format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
            }
            plain => plain.to_string(),
        }
    }
    let entry = |(key, value): (&String, &toml::Value)| {
        let with_zero = toml::Table::from_iter([(key.clone(), 0.into())]).to_string();
        format!("{}{}", with_zero.trim_end_matches(['0', '\n']), inline(value))
    };
    table.iter().map(entry).collect()
}

fn cpu() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    format!("{} {}", std::env::consts::ARCH, model.map_or("", |(_, name)| name.trim()))
        .trim()
        .into()
}
