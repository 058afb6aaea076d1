//! `manifest.toml`: what a folder's results are of, and what made them.

use crate::config::{Source, Study, read_experiment};
use experiment::store::{FORMAT, MANIFEST, PartId, Store, TrialKey, check_format};
use experiment::sweep::Shard;
use experiment::{AtPath, Experiment, Files, Registry, Result, Stored, Versions};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::Path;
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use xxhash_rust::xxh3::Xxh3;

#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    pub title: String,
    /// What follows the program's name in the command that remakes the results.
    pub arguments: Vec<String>,
    version: String,
    commit: String,
    /// One fingerprint of the code that computed the numbers.
    pub numerics: String,
    pub cpu: String,
    /// After a merge: the `cpu` of each shard, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shard_cpus: Vec<String>,
    /// A hash of the keys of all trials, in order.
    pub plan: String,
    pub shard: Option<Shard>,
    /// The same for each part of a trial. Format 1 has none.
    #[serde(default)]
    versions: Versions,
    files: Files,
    /// [`Self::to_text`] writes it.
    #[serde(skip_serializing)]
    pub config: toml::Table,
}

impl Manifest {
    pub fn new(study: &Study, arguments: Vec<String>, shard: Option<Shard>) -> Self {
        let (experiment, mut plan) = (&study.experiment, Xxh3::new());
        let versions = Versions::current(experiment);
        for ((key, id), trials) in parts(experiment, &Stored::InParts(versions.clone())) {
            plan.update(format!("{key} {id} {trials}\n").as_bytes());
        }
        let folder = std::path::absolute(experiment.files.folder.join(".")).unwrap_or_default();
        // A manifest that needs no data file tells nothing of the machine's folders.
        let folder =
            if experiment.files.facts.is_empty() { ".".into() } else { folder.to_string_lossy() };
        let folder = folder.into_owned().into();
        Self {
            format: FORMAT,
            title: experiment.title.clone(),
            arguments,
            version: env!("CARGO_PKG_VERSION").into(),
            commit: env!("RUNNER_COMMIT").into(),
            numerics: versions.digest(),
            cpu: cpu(),
            shard_cpus: Vec::new(),
            plan: format!("{:016x}", plan.digest()),
            shard,
            versions,
            files: Files { folder, ..experiment.files.clone() },
            config: study.config.clone(),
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

    pub fn versions(&self) -> &Versions {
        &self.versions
    }

    pub fn stored(&self) -> Stored {
        match self.format {
            1 => Stored::Whole(self.numerics.clone()),
            _ => Stored::InParts(self.versions.clone()),
        }
    }

    pub fn to_text(&self) -> Result<String> {
        let head = toml::to_string(self).writing(MANIFEST.as_ref())?;
        Ok(format!("{head}\n[config]\n{}\n", entries(&self.config).join("\n")))
    }

    /// Whether every part of every trial of these results is also one of `experiment`.
    pub fn is_part_of(
        &self,
        experiment: &Experiment,
        stored: &Stored,
        registry: &Registry,
    ) -> bool {
        let mut theirs = HashMap::new();
        for (part, trials) in parts(experiment, stored) {
            theirs
                .entry(part)
                .and_modify(|most: &mut usize| *most = trials.max(*most))
                .or_insert(trials);
        }
        self.experiment(&self.source(), registry).is_ok_and(|own| {
            parts(&own, &self.stored()).all(|(part, trials)| theirs.get(&part) >= Some(&trials))
        })
    }

    /// The experiment with the columns that its trials were stored with.
    pub fn study(&self, store: &Store, registry: &Registry) -> Result<Study> {
        let source = self.source();
        let experiment = self.experiment(&source, registry)?;
        let schema = self.stored().schema(&experiment, store);
        Study::new(&source, experiment, schema.unwrap_or_else(experiment::Schema::current))
    }

    fn source(&self) -> Source {
        Source::stored(MANIFEST.into(), self.config.clone())
    }

    fn experiment(&self, source: &Source, registry: &Registry) -> Result<Experiment> {
        let experiment = read_experiment(source, self.files.clone(), registry, self.format)?;
        Ok(Experiment { title: self.title.clone(), ..experiment })
    }
}

/// Each part of each grid point, with the number of its trials.
fn parts<'a>(
    experiment: &'a Experiment,
    stored: &'a Stored,
) -> impl Iterator<Item = ((TrialKey, PartId), usize)> + 'a {
    experiment.grid.points.iter().flat_map(move |point| {
        let (key, ids) = stored.names(experiment, None, point);
        ids.into_iter().map(move |id| ((key, id), point.trials))
    })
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

/// With the widest vector instructions that it has, since those decide how sums are rounded.
fn cpu() -> String {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    #[cfg(target_arch = "x86_64")]
    let vectors = match () {
        _ if is_x86_feature_detected!("avx512f") => "(AVX-512)",
        _ if is_x86_feature_detected!("avx2") => "(AVX2)",
        _ => "(SSE)",
    };
    #[cfg(not(target_arch = "x86_64"))]
    let vectors = "";
    let brand = system.cpus().first().map_or("", |cpu| cpu.brand().trim());
    format!("{} {brand} {vectors}", std::env::consts::ARCH).trim().into()
}
