//! Grids of trials and their store. It knows nothing of TOML, tables or drawing.
//!
//! A [`Registry`] holds the models, methods, quantities and statements that an [`Experiment`] can
//! name. [`sweep`] computes the parts of trials that the [`store`] lacks, and a [`Reader`] turns
//! stored trials into judged rows. [`single`] does the same for one graph.

mod builtin;
mod check;
mod command;
mod derivation;
mod error;
mod format1;
mod input;
mod keys;
mod measure;
mod method;
mod model;
mod models;
mod parts;
mod plan;
mod reader;
mod registry;
mod sample;
mod scores;
pub mod search;
pub mod single;
pub mod store;
pub mod sweep;
mod trial;

pub use builtin::{Builtin, method_seed};
pub use check::{Checked, Judged};
pub use command::Command;
pub use derivation::{Definitions, Derivation, Fault, Row};
pub use error::{AtPath, Error, Failure, Result, Status};
pub use input::{Data, Input, Similarity};
pub use keys::{Given, Key, KeyError, Values, rounded};
pub use measure::Custom;
pub use method::{Method, Task, Variant};
pub use model::{Files, Generator, MAX_K, Model};
pub use parts::{Parts, Schema, Versions};
pub use plan::{ASK_K, Experiment, Grid, Place, Point};
pub use reader::{Reader, Stored, Trial};
pub use registry::Registry;
pub use sample::{FileFacts, Sample};
pub use scores::Found;
pub use trial::Draw;
