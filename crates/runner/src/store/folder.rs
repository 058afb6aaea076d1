//! Writing in a results folder without touching any file that the runner did not write.

use super::STORE;
use super::log::log_files;
use crate::error::{AtPath, Error, Result};
use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub const REPORT: &str = "README.md";
/// The report ends with this and its folder's files, since a clone has the report but no store.
pub const OWNERSHIP: (&str, &str) = ("<!-- Written by runner: ", " -->");
/// Inside the store: the same list, kept ahead of the files themselves.
const LEDGER: &str = "files";

fn ownership_line(names: &BTreeSet<String>) -> String {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    format!("{}{}{}", OWNERSHIP.0, names.join(" / "), OWNERSHIP.1)
}

/// A results folder, locked against other runs for as long as this lives.
pub struct Folder {
    pub path: PathBuf,
    owned: Mutex<BTreeSet<String>>,
    _lock: File,
}

impl Folder {
    /// Refuses a folder that holds something and is not the runner's.
    pub fn check(path: &Path) -> Result<()> {
        let is_empty = !path.exists() || fs::read_dir(path).reading(path)?.next().is_none();
        if is_empty || path.join(STORE).is_dir() || !listed_files(path).is_empty() {
            return Ok(());
        }
        Err(Error::input(format!(
            "{} is not empty and was not written by runner: choose another folder",
            path.display()
        )))
    }

    pub fn claim(path: &Path) -> Result<Self> {
        Self::check(path)?;
        let store = path.join(STORE);
        let lock = fs::create_dir_all(&store)
            .and_then(|()| File::create(store.join("lock")))
            .writing(path)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(Error::input(format!("another run is using {}", path.display())))
            }
            other => other.writing(path),
        }?;
        Ok(Self { path: path.into(), owned: Mutex::new(listed_files(path)), _lock: lock })
    }

    fn owned(&self) -> std::sync::MutexGuard<'_, BTreeSet<String>> {
        self.owned.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// Makes these names the runner's, unless one is already some other file's.
    pub fn reserve(&self, names: &[String]) -> Result<()> {
        let mut owned = self.owned();
        let new: Vec<&String> = names.iter().filter(|name| !owned.contains(*name)).collect();
        if let Some(theirs) =
            new.iter().map(|name| self.path.join(name)).find(|path| path.symlink_metadata().is_ok())
        {
            return Err(Error::input(format!(
                "{} was not written by runner, and is in the way",
                theirs.display()
            )));
        }
        owned.extend(new.into_iter().cloned());
        self.save(&owned)
    }

    fn save(&self, owned: &BTreeSet<String>) -> Result<()> {
        let line = ownership_line(owned);
        self.replace(LEDGER, &self.path.join(STORE).join(LEDGER), |file| {
            Ok(file.write_all(line.as_bytes())?)
        })
    }

    /// Writes a reserved file, whole or not at all.
    pub fn write_with(
        &self,
        name: &str,
        write: impl FnOnce(&mut File) -> std::result::Result<(), Box<dyn std::error::Error>>,
    ) -> Result<()> {
        assert!(self.owned().contains(name), "{name} was not reserved");
        self.replace(name, &self.path.join(name), write)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(name, |file| Ok(file.write_all(bytes.as_ref())?))
    }

    /// Writes the report, and under it the list of the runner's files.
    pub fn write_report(&self, text: &str) -> Result<()> {
        let line = ownership_line(&self.owned());
        self.write(REPORT, format!("{text}{line}\n"))
    }

    fn replace(
        &self,
        name: &str,
        target: &Path,
        write: impl FnOnce(&mut File) -> std::result::Result<(), Box<dyn std::error::Error>>,
    ) -> Result<()> {
        let partial = self.path.join(STORE).join(format!("{name}.partial"));
        let written =
            File::create(&partial).map_err(Into::into).and_then(|mut file| write(&mut file));
        if written.is_err() {
            let _ = fs::remove_file(&partial);
        }
        written.writing(target)?;
        fs::rename(&partial, target).writing(target)
    }

    fn existing(&self) -> Vec<String> {
        self.owned().iter().filter(|name| self.path.join(name).is_file()).cloned().collect()
    }

    /// Removes the runner's files, other than `kept`.
    pub fn remove_except(&self, kept: &[String]) -> Result<()> {
        self.reserve(&[])?;
        for name in self.existing().iter().filter(|name| !kept.contains(name)) {
            fs::remove_file(self.path.join(name)).writing(&self.path.join(name))?;
        }
        let mut owned = self.owned();
        owned.retain(|name| kept.contains(name));
        self.save(&owned)
    }

    /// Removes the runner's files and every stored trial.
    pub fn clear(&self) -> Result<()> {
        self.remove_except(&[])?;
        log_files(&self.path)?.iter().try_for_each(|(_, log)| fs::remove_file(log).writing(log))
    }

    /// Moves the runner's files into a new numbered folder under `earlier`, the manifest last.
    pub fn set_aside(&self) -> Result<PathBuf> {
        let free = (1..)
            .map(|number| self.path.join("earlier").join(format!("{number}")))
            .find(|path| !path.exists());
        let target = free.unwrap_or_default();
        self.reserve(&[])?;
        fs::create_dir_all(&target).writing(&target)?;
        let mut names = self.existing();
        names.sort_by_key(|name| name == super::MANIFEST);
        names.iter().try_for_each(|name| {
            fs::rename(self.path.join(name), target.join(name)).writing(&target)
        })?;
        Ok(target)
    }
}

/// The files that the ledger or the report says are the runner's. Only bare names count.
fn listed_files(folder: &Path) -> BTreeSet<String> {
    let texts = [folder.join(STORE).join(LEDGER), folder.join(REPORT)]
        .map(|path| fs::read_to_string(path).unwrap_or_default());
    let lines = texts.iter().flat_map(|text| text.lines());
    let lists = lines.filter_map(|line| line.strip_prefix(OWNERSHIP.0)?.strip_suffix(OWNERSHIP.1));
    let is_bare = |name: &&str| Path::new(name).file_name().is_some_and(|bare| bare == *name);
    lists.flat_map(|list| list.split(" / ")).filter(is_bare).map(String::from).collect()
}
