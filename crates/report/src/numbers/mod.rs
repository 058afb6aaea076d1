//! What `[[figure]]` and `[[table]]` share: choosing rows and columns, and the sheet of numbers from
//! which either is set. The sheet's CSV alone is enough to set it again.

pub(crate) mod about;
pub(crate) mod filter;
pub(crate) mod keys;
pub(crate) mod meaning;
pub(crate) mod query;
pub(crate) mod selection;
pub(crate) mod sheet;
pub(crate) mod source;
pub(crate) mod wording;

pub use filter::Filter;
pub use keys::SpecError;
pub use sheet::Sheet;
pub use source::{Coordinates, Embedding, Tables};
