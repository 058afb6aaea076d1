//! The result tables.

mod catalogue;
mod ladder;
mod per_trial;
mod results;
mod summary;
mod table;
mod verdicts;

pub use catalogue::Catalogue;
pub use per_trial::TableName;
pub use results::Results;
pub(crate) use summary::DEGENERATE_TRIALS;
pub use table::{Rows, Table, TableWriter};
pub use verdicts::{Extreme, Line, Verdicts};
