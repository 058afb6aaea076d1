//! What an experiment needs of a method, whether it is ours, a user's function or a command.

use crate::error::Failure;
use crate::sample::Sample;
use crate::scores::Found;
use algorithms::Problem;
use std::sync::Arc;
use theory::{Cell, Column};

/// One graph to cut.
pub struct Task<'a> {
    pub sample: &'a Sample,
    /// With the eigenvectors that all methods share.
    pub problem: &'a Problem<'a>,
    pub k: usize,
    /// This method's own, for this trial.
    pub seed: u64,
}

pub trait Method: Send + Sync {
    fn name(&self) -> &str;

    fn cluster(&self, task: &Task) -> Result<Found, Failure>;

    /// Text that changes whenever code outside this workspace could change its results.
    fn version(&self) -> String;

    /// A copy with one setting changed.
    fn with(&self, setting: &str, _value: &Cell) -> Result<Arc<dyn Method>, String> {
        Err(theory::names::unknown(&format!("setting of {}:", self.name()), setting, []))
    }

    /// Refuses a number of clusters that it cannot make, or a model without the points that it needs.
    fn accepts(&self, _k: usize, _has_points: bool) -> Result<(), String> {
        Ok(())
    }

    /// Whether it runs another program. Its failures may then pass, and the next run tries again.
    fn is_command(&self) -> bool {
        false
    }
}

/// A method with one value for each of its settings.
#[derive(Clone)]
pub struct Variant {
    pub method: Arc<dyn Method>,
    /// The method's name, and the values of its swept settings.
    pub label: String,
    /// By setting column; null where the default applies.
    pub cells: Vec<Cell>,
}

impl Variant {
    /// The method's name, and `setting=value` for each that is given.
    pub fn words(&self, settings: &[Column]) -> Vec<String> {
        let given = settings.iter().zip(&self.cells).filter(|(_, cell)| **cell != Cell::Null);
        let words = given.map(|(column, cell)| format!("{}={cell}", column.name));
        std::iter::once(self.method.name().to_owned()).chain(words).collect()
    }
}
