//! The program as its users run it.

#[cfg(unix)]
mod commands;
mod compare;
mod conjectures;
mod families;
mod files;
mod golden;
mod grids;
mod hard_cases;
mod init;
mod models;
mod names;
#[cfg(unix)]
mod outputs;
mod paper;
mod parts;
mod plot;
#[cfg(target_os = "linux")]
mod progress;
mod quantities;
mod refusals;
mod resume;
mod search;
mod shards;
mod stored;
mod support;
mod tables;
