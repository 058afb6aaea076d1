//! The methods of `algorithms`.

use crate::error::Failure;
use crate::method::{Method, Task};
use crate::scores::Found;
use algorithms::{Clustering, Setting};
use std::sync::Arc;
use theory::Cell;
use theory::names::unknown;

#[derive(Clone, Debug)]
pub struct Builtin(pub algorithms::Method);

/// The seed of the method of this name in the trial of this seed.
pub fn method_seed(seed: u64, name: &str) -> u64 {
    graph::random::derive(seed, &format!("method {name}"))
}

impl Builtin {
    /// A name, or `EMBEDDING+ROUNDING`. A mistyped name may also have meant one of `others`.
    pub fn named(name: &str, others: &[&str]) -> Result<Self, String> {
        name.parse().map(Self).map_err(|error: algorithms::Error| match name.contains('+') {
            true => error.to_string(),
            false => unknown("method", name, [algorithms::Method::NAMES, others].concat()),
        })
    }

    pub fn set(&mut self, name: &str, value: &Cell) -> Result<(), String> {
        let Self(method) = self;
        if !method.setting_names().contains(&name) {
            let what = format!("setting of {}:", method.name());
            return Err(unknown(&what, name, method.setting_names()));
        }
        let setting = match value {
            Cell::Flag(flag) => Setting::Flag(*flag),
            Cell::Text(text) => Setting::Text(text),
            number => Setting::Number(number.number().unwrap_or(f64::NAN)),
        };
        method.set(name, setting).map_err(|error| error.to_string())
    }
}

impl From<&Clustering> for Found {
    fn from(clustering: &Clustering) -> Self {
        Self {
            partition: clustering.partition.clone(),
            converged: clustering.converged,
            seconds: Some(clustering.seconds),
            refinement: clustering.unrefined.clone().zip(clustering.moved_volume),
            degenerate: clustering.degenerate,
        }
    }
}

impl Method for Builtin {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn cluster(&self, task: &Task) -> Result<Found, Failure> {
        Ok(Found::from(&task.problem.cluster(&self.0, task.seed)?))
    }

    fn version(&self) -> String {
        String::new()
    }

    fn with(&self, setting: &str, value: &Cell) -> Result<Arc<dyn Method>, String> {
        let mut changed = self.clone();
        changed.set(setting, value)?;
        Ok(Arc::new(changed))
    }

    fn accepts(&self, k: usize, has_points: bool) -> Result<(), String> {
        if self.0.needs_points() && !has_points {
            return Err(format!("`{}` needs points, but a model here is a graph", self.name()));
        }
        self.0.accepts(k).map_err(|error| error.to_string())
    }
}
