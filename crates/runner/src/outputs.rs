//! Writing files outside a results folder without destroying any.

use experiment::{AtPath, Error, Result};
use same_file::Handle;
use std::path::{Path, PathBuf};

/// Which file a path stands for, however it is spelt or linked.
#[derive(PartialEq)]
enum Identity {
    Existing(Handle),
    New(PathBuf),
}

/// `None` for a pipe, a terminal or a device, which holds nothing to lose. `-` is the `standard` stream.
fn identity(path: &Path, standard: fn() -> std::io::Result<Handle>) -> Option<Identity> {
    let regular = |handle: Handle| {
        handle.as_file().metadata().ok()?.is_file().then_some(Identity::Existing(handle))
    };
    match path.metadata() {
        _ if path == "-" => regular(standard().ok()?),
        Ok(metadata) => regular(metadata.is_file().then(|| Handle::from_path(path).ok())??),
        Err(_) => Some(Identity::New(destination(path))),
    }
}

/// Where a file that does not exist yet would be created.
fn destination(path: &Path) -> PathBuf {
    /// The most links that a system follows.
    const MAX_LINKS: usize = 40;
    let targets = std::iter::successors(Some(path.to_owned()), |it| {
        Some(it.with_file_name("").join(it.read_link().ok()?))
    });
    let path =
        std::path::absolute(targets.take(MAX_LINKS).last().unwrap_or_default()).unwrap_or_default();
    let real =
        |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().find_map(real).unwrap_or(path.clone())
}

/// Refuses outputs of which one is an input, or two are one file. Among the inputs `-` is standard
/// input, and among the outputs it is standard output.
pub fn protect(inputs: &[&Path], outputs: &[&Path]) -> Result<()> {
    let inputs: Vec<_> = inputs.iter().filter_map(|path| identity(path, Handle::stdin)).collect();
    let mut earlier = Vec::new();
    for path in outputs {
        let Some(own) = identity(path, Handle::stdout) else { continue };
        let name = if *path == "-" { "standard output".into() } else { path.display().to_string() };
        if inputs.contains(&own) {
            return Err(Error::input(format!("{name} is an input, and would be overwritten")));
        } else if earlier.contains(&own) {
            return Err(Error::input(format!(
                "{name} would be written twice, with different content"
            )));
        }
        earlier.push(own);
    }
    Ok(())
}

pub fn image_format(path: &Path, option: &str) -> Result<plot::Format> {
    plot::Format::of_path(path)
        .ok_or_else(|| Error::input(format!("{option} takes a file ending in .pdf, .svg or .png")))
}

/// Writes files that the user did not name one by one. If any exists with other content, none is written.
pub fn write_new(folder: &Path, files: &[(&str, &[u8])]) -> Result<()> {
    for (name, bytes) in files {
        let path = folder.join(name);
        if path.symlink_metadata().is_ok() && std::fs::read(&path).reading(&path)? != *bytes {
            let advice = "move it, or use another folder";
            return Err(Error::input(format!(
                "{} exists with other content: {advice}",
                path.display()
            )));
        }
    }
    files.iter().try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        let created = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        created.and_then(|()| std::fs::write(&path, bytes)).writing(&path)
    })
}
