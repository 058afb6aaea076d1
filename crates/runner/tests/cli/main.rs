//! The program as its users run it.

mod compare;
mod conjectures;
mod files;
mod golden;
mod grids;
mod hard_cases;
mod init;
mod names;
mod plot;
mod refusals;
mod resume;
mod shards;
mod stored;
mod support;
mod tables;
