//! A results folder: who may write there, its manifest, and the trials stored in it.

mod folder;
mod log;
mod manifest;

pub use folder::{Folder, OWNERSHIP, REPORT};
pub use log::{Key, Keys, Store, Writer};
pub use manifest::{MANIFEST, Manifest, Shard};

/// The version of the store's and the manifest's layout. Every later program opens this one.
const FORMAT: u32 = 1;
/// The hidden folder that holds the stored trials.
const STORE: &str = ".store";

fn check_format(format: u32, path: &std::path::Path) -> crate::error::Result<()> {
    use crate::error::AtPath;
    let cause =
        format!("it has format {format}, and this program reads format {FORMAT}: use a newer one");
    if format == FORMAT { Ok(()) } else { Err(cause).reading(path) }
}
