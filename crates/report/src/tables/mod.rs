//! The result tables.

mod catalogue;
mod grouping;
mod ladder;
mod per_trial;
mod results;
mod summary;
mod table;
mod verdicts;

pub use catalogue::Catalogue;
pub(crate) use catalogue::own_columns;
pub use grouping::Group;
pub use per_trial::TableName;
pub(crate) use per_trial::method_column;
pub use results::Results;
pub(crate) use summary::DEGENERATE_TRIALS;
pub use table::{Rows, Table, TableWriter};
pub use verdicts::{Extreme, Line, Verdicts};
