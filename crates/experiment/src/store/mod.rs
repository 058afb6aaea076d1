//! A results folder: who may write there, and the trials stored in it.

mod folder;
mod frames;
mod lock;
mod log;

pub use folder::{Folder, MANIFEST, OWNERSHIP, REPORT, free_place};
pub use frames::{FORMAT, check_format};
pub use log::{Frames, Header, Part, PartId, Store, TrialKey, Writer};
