//! The files of the store: a head, and then frames with checksums. docs/results.md has the format.

use crate::error::{AtPath, Result};
use std::io::Read;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

/// The version of the store's and the manifest's layout. Every earlier one still opens.
pub const FORMAT: u32 = 2;
/// The hidden folder that holds the stored trials.
pub const STORE: &str = ".store";
pub const MAGIC: &[u8; 8] = b"TRIALLOG";
/// A length of 4 bytes and a checksum of 8.
pub const FRAME_HEAD: u64 = 12;

pub fn check_format(format: u32, path: &Path) -> Result<()> {
    let cause =
        format!("it has format {format}, and this program reads up to {FORMAT}: use a newer one");
    if (1..=FORMAT).contains(&format) { Ok(()) } else { Err(cause).reading(path) }
}

/// The files `N.extension` in the store of a results folder, oldest first.
pub fn numbered_files(folder: &Path, extension: &str) -> Result<Vec<(u64, PathBuf)>> {
    let (store, mut files) = (folder.join(STORE), Vec::new());
    if store.is_dir() {
        for entry in std::fs::read_dir(&store).reading(&store)? {
            let path = entry.reading(&store)?.path();
            let stem =
                path.file_stem().filter(|_| path.extension().is_some_and(|it| it == extension));
            files.extend(stem.and_then(|stem| stem.to_str()?.parse().ok()).map(|n| (n, path)));
        }
    }
    files.sort();
    Ok(files)
}

/// The path of the file that follows those.
pub fn next_file(folder: &Path, extension: &str, files: &[(u64, PathBuf)]) -> PathBuf {
    let number = files.last().map_or(1, |(number, _)| number + 1);
    folder.join(STORE).join(format!("{number}.{extension}"))
}

/// False at the end of the file, or of its intact part.
pub fn read_frame(file: &mut impl Read, payload: &mut Vec<u8>) -> std::io::Result<bool> {
    let (mut length, mut checksum) = ([0; 4], [0; 8]);
    match file.read_exact(&mut length).and_then(|()| file.read_exact(&mut checksum)) {
        Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => return Ok(false),
        other => other?,
    }
    payload.clear();
    file.take(u32::from_le_bytes(length).into()).read_to_end(payload)?;
    Ok(xxh3_64(payload) == u64::from_le_bytes(checksum))
}

pub fn frame(payload: &[u8]) -> Vec<u8> {
    [&(payload.len() as u32).to_le_bytes()[..], &xxh3_64(payload).to_le_bytes(), payload].concat()
}

/// Makes a file's content and its name last through a power cut. Some file systems cannot do the
/// latter, and say so with an error.
pub fn sync(file: &std::fs::File, path: &Path) -> Result<()> {
    file.sync_all().writing(path)?;
    let _ = path.parent().map(|folder| std::fs::File::open(folder)?.sync_all());
    Ok(())
}
