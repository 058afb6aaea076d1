//! The models, methods, quantities and statements that an experiment can name.

use crate::builtin::Builtin;
use crate::check::Checked;
use crate::derivation::Definitions;
use crate::error::Failure;
use crate::keys::{Key, KeyError, Values};
use crate::measure::Custom;
use crate::method::{Method, Task};
use crate::model::{Files, Generator, Model};
use crate::models;
use crate::scores::Found;
use graph::Partition;
use std::sync::{Arc, LazyLock};
use theory::{Cell, Column, Statement};

/// A hash of the running program. Code from outside this workspace has no finer fingerprint, so what
/// it computed is computed again whenever the program changes.
pub(crate) fn program_version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(|| {
        let program = std::env::current_exe().and_then(std::fs::read).unwrap_or_default();
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&program))
    });
    &VERSION
}

/// The default has all that is built in. Hand one with your additions to `runner::main_with`.
pub struct Registry {
    /// Of all models, in the order of their columns.
    pub keys: Vec<Key>,
    pub models: Vec<Model>,
    methods: Vec<Arc<dyn Method>>,
    /// What every experiment and `check` starts from.
    pub definitions: Definitions,
}

impl Default for Registry {
    fn default() -> Self {
        let (keys, models) = (models::keys(), models::models());
        Self { keys, models, methods: Vec::new(), definitions: Definitions::default() }
    }
}

impl Registry {
    /// Adds `model = "NAME"`. `build` checks the values of the `keys`, and of `k`, at one grid point.
    pub fn model(
        mut self,
        name: &'static str,
        keys: impl IntoIterator<Item = Key>,
        build: fn(&Values, &mut Files) -> Result<Generator, KeyError>,
    ) -> Self {
        let keys: Vec<Key> = keys.into_iter().collect();
        for key in &keys {
            self.keys.extend(self.key(key.name()).is_none().then(|| key.clone()));
        }
        self.models.insert(0, Model { name, keys, build });
        self
    }

    /// Adds a method that is a function. One with settings implements [`Method`] instead.
    pub fn method(
        self,
        name: &'static str,
        cluster: fn(&Task) -> Result<Partition, Failure>,
    ) -> Self {
        self.method_with_settings(Function { name, cluster })
    }

    pub fn method_with_settings(mut self, method: impl Method + 'static) -> Self {
        self.methods.push(Arc::new(method));
        self
    }

    /// Adds a column to the trials. Return a [`theory::Bounded`] to give the judge its error.
    pub fn quantity(mut self, column: Column, value: fn(&Checked) -> Cell) -> Self {
        self.definitions.custom.push(Custom { column, value });
        self
    }

    /// # Panics
    /// If one of its conditions is no expression.
    pub fn statement(mut self, statement: Statement) -> Self {
        self.definitions
            .conjectures
            .push(statement.claim().unwrap_or_else(|cause| panic!("{cause}")));
        self
    }

    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name() == name)
    }

    /// Whether `model` takes the key of this name.
    pub fn takes(model: &Model, key: &str) -> bool {
        models::COMMON_KEYS.contains(&key) || model.keys.iter().any(|own| own.name() == key)
    }

    /// A user's method of this name, if there is one.
    pub fn own_method(&self, name: &str) -> Option<Arc<dyn Method>> {
        self.methods.iter().find(|method| method.name().eq_ignore_ascii_case(name)).cloned()
    }

    /// A mistyped name may also have meant one of `others`.
    pub fn find_method(&self, name: &str, others: &[&str]) -> Result<Arc<dyn Method>, String> {
        let own = self.methods.iter().map(|method| method.name());
        let others: Vec<&str> = own.chain(others.iter().copied()).collect();
        self.own_method(name).map_or_else(|| Ok(Arc::new(Builtin::named(name, &others)?) as _), Ok)
    }
}

struct Function {
    name: &'static str,
    cluster: fn(&Task) -> Result<Partition, Failure>,
}

impl Method for Function {
    fn name(&self) -> &str {
        self.name
    }

    fn cluster(&self, task: &Task) -> Result<Found, Failure> {
        (self.cluster)(task).map(Found::from)
    }

    fn version(&self) -> String {
        program_version().into()
    }
}
