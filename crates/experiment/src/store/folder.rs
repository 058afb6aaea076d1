//! Writing in a results folder without losing anything that the runner did not write.

use super::frames::{STORE, numbered_files, sync};
use super::lock::Lock;
use crate::error::{AtPath, Error, Failure, Result};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use xxhash_rust::xxh3::Xxh3;

pub const MANIFEST: &str = "manifest.toml";
pub const REPORT: &str = "README.md";
/// The report ends with this and its folder's files, since a clone has the report but no store.
pub const OWNERSHIP: (&str, &str) = ("<!-- Written by runner: ", " -->");
/// Inside the store: the same list, kept ahead of the files themselves.
const LEDGER: &str = "files";
/// Inside the store: a line with the hash and the name of each file as it was written.
const HASHES: &str = "hashes";

fn ownership_line(names: &BTreeSet<String>) -> String {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    format!("{}{}{}", OWNERSHIP.0, names.join(" / "), OWNERSHIP.1)
}

/// A results folder, locked against other runs for as long as this lives.
pub struct Folder {
    pub path: PathBuf,
    owned: Mutex<BTreeSet<String>>,
    /// Where files went that were not as the runner left them.
    rescued: OnceLock<PathBuf>,
    _lock: Lock,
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
        let _lock = Lock::new(path)?;
        let (owned, rescued) = (Mutex::new(listed_files(path)), OnceLock::new());
        Ok(Self { path: path.into(), owned, rescued, _lock })
    }

    fn owned(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.owned.lock().unwrap_or_else(PoisonError::into_inner)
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
        let target = self.path.join(STORE).join(LEDGER);
        let partial =
            self.draft(LEDGER, &target, |file| Ok(write!(file, "{}", ownership_line(owned))?))?;
        fs::rename(partial, &target).writing(&target)
    }

    /// Writes a reserved file, whole or not at all.
    pub fn write_with(
        &self,
        name: &str,
        write: impl FnOnce(&mut File) -> std::result::Result<(), Failure>,
    ) -> Result<()> {
        assert!(self.owned().contains(name), "{name} was not reserved");
        let (target, hashes) = (self.path.join(name), self.path.join(STORE).join(HASHES));
        let partial = self.draft(name, &target, write)?;
        let line = hash_line(&partial, name).reading(&partial)?;
        let mut log = File::options().create(true).append(true).open(&hashes).writing(&hashes)?;
        log.write_all(format!("{line}\n").as_bytes()).writing(&hashes)?;
        self.rescue(name)?;
        fs::rename(partial, &target).writing(&target)?;
        // The stored trials cannot be found without the manifest. The rest can be written again.
        if name == MANIFEST {
            sync(&File::open(&target).reading(&target)?, &target)
        } else {
            Ok(())
        }
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(name, |file| Ok(file.write_all(bytes.as_ref())?))
    }

    /// Writes the report, and under it the list of the runner's files.
    pub fn write_report(&self, text: &str) -> Result<()> {
        let line = ownership_line(&self.owned());
        self.write(REPORT, format!("{text}{line}\n"))
    }

    /// Writes a file inside the store, from where it can be renamed to `target`.
    fn draft(
        &self,
        name: &str,
        target: &Path,
        write: impl FnOnce(&mut File) -> std::result::Result<(), Failure>,
    ) -> Result<PathBuf> {
        let partial = self.path.join(STORE).join(format!("{name}.partial"));
        let written =
            File::create(&partial).map_err(Into::into).and_then(|mut file| write(&mut file));
        written.inspect_err(|_| drop(fs::remove_file(&partial))).writing(target)?;
        Ok(partial)
    }

    /// Moves a file under `earlier` unless the runner is known to have written it as it is.
    fn rescue(&self, name: &str) -> Result<()> {
        let (path, _alone) = (self.path.join(name), self.owned());
        let known = fs::read_to_string(self.path.join(STORE).join(HASHES)).unwrap_or_default();
        let is_known = |own: String| known.lines().any(|line| line == own);
        if !path.is_file() || is_known(hash_line(&path, name).reading(&path)?) {
            return Ok(());
        }
        let target = self.rescued.get_or_init(|| free_place(&self.path));
        fs::create_dir_all(target)
            .and_then(|()| fs::rename(path, target.join(name)))
            .writing(target)
    }

    /// Where edited files now are, if any. Those that were written again just as they were, as in a
    /// clone, turn out not to have been edited.
    pub fn rescued(&self) -> Option<&Path> {
        let place = self.rescued.get()?;
        for name in self.existing() {
            let [old, new] = [place, &self.path].map(|it| hash_line(&it.join(&name), &name).ok());
            if old == new {
                let _ = fs::remove_file(place.join(name));
            }
        }
        let _ = fs::remove_dir(place).and_then(|()| fs::remove_dir(self.path.join("earlier")));
        place.exists().then_some(place)
    }

    fn existing(&self) -> Vec<String> {
        self.owned().iter().filter(|name| self.path.join(name).is_file()).cloned().collect()
    }

    /// Removes the runner's files, other than `kept`.
    pub fn remove_except(&self, kept: &[String]) -> Result<()> {
        self.reserve(&[])?;
        for name in self.existing().iter().filter(|name| !kept.contains(name)) {
            self.rescue(name)?;
            let path = self.path.join(name);
            path.is_file().then(|| fs::remove_file(&path)).transpose().writing(&path)?;
        }
        let mut owned = self.owned();
        owned.retain(|name| kept.contains(name));
        self.save(&owned)
    }

    /// Removes the runner's files and every stored trial.
    pub fn clear(&self) -> Result<()> {
        self.remove_except(&[])?;
        numbered_files(&self.path, "log")?
            .iter()
            .try_for_each(|(_, log)| fs::remove_file(log).writing(log))
    }

    /// Moves the runner's files into a new numbered folder under `earlier`, the manifest last.
    pub fn set_aside(&self) -> Result<PathBuf> {
        let target = free_place(&self.path);
        self.reserve(&[])?;
        fs::create_dir_all(&target).writing(&target)?;
        let mut names = self.existing();
        names.sort_by_key(|name| name == MANIFEST);
        names.iter().try_for_each(|name| {
            fs::rename(self.path.join(name), target.join(name)).writing(&target)
        })?;
        Ok(target)
    }
}

/// The first numbered folder under `earlier` that does not exist yet.
pub fn free_place(folder: &Path) -> PathBuf {
    let mut places = (1..).map(|number| folder.join("earlier").join(format!("{number}")));
    places.find(|path| !path.exists()).unwrap_or_default()
}

fn hash_line(path: &Path, name: &str) -> std::io::Result<String> {
    let (mut file, mut hasher) =
        (BufReader::with_capacity(1 << 16, File::open(path)?), Xxh3::new());
    while let bytes @ [_, ..] = file.fill_buf()? {
        hasher.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    Ok(format!("{:016x} {name}", hasher.digest()))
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
