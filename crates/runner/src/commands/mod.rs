//! One module for each command.

pub mod check;
pub mod cluster;
pub mod compare;
mod dry_run;
pub mod export;
pub mod init;
pub mod merge;
mod one_graph;
pub mod plot;
pub mod run;
pub mod spectrum;

use crate::error::{AtPath, Error, Result};
use std::path::Path;

/// Writes files that the user did not name one by one. If any exists with other content, none is written.
fn write_new(folder: &Path, files: &[(&str, &[u8])]) -> Result<()> {
    for (name, bytes) in files {
        let path = folder.join(name);
        if path.symlink_metadata().is_ok() && std::fs::read(&path).reading(&path)? != *bytes {
            return Err(Error::input(format!(
                "{} exists with other content: move it, or use another folder",
                path.display()
            )));
        }
    }
    files.iter().try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| std::fs::write(&path, bytes))
            .writing(&path)
    })
}
