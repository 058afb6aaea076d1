//! Finished trials, in append-only files.
//!
//! Each run writes a file of its own and never changes another, so a kill or a full disk can only
//! leave a torn end, which is passed over. docs/results.md has the format.

use super::{FORMAT, STORE, check_format};
use crate::config::{Experiment, Point};
use crate::error::{AtPath, Result};
use crate::trial::{self, Record, Schema};
use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

const MAGIC: &[u8; 8] = b"TRIALLOG";
/// A length of 4 bytes and a checksum of 8.
const FRAME_HEAD: u64 = 12;

/// A hash of all that a trial's numbers depend on.
pub type Key = [u8; 16];

/// The keys of one experiment's trials under one numerical version.
pub struct Keys(String);

impl Keys {
    pub fn new(experiment: &Experiment, numerics: &str) -> Self {
        Self(format!("numerics={numerics} {}", trial::conditions(experiment)))
    }

    /// The key of each of a point's repeats.
    pub fn of(&self, point: &Point) -> impl Fn(usize) -> Key + use<> {
        let shared = xxh3_128(format!("{} {}", self.0, point.model.canonical()).as_bytes());
        move |repeat| shared.wrapping_add(repeat as u128).to_le_bytes()
    }

    /// The key of each trial, in the order of the tables.
    pub fn all<'a>(&'a self, experiment: &'a Experiment) -> impl Iterator<Item = Key> + 'a {
        experiment.grid.points.iter().flat_map(|point| (0..point.trials).map(self.of(point)))
    }
}

struct Log {
    path: PathBuf,
    schema: Schema,
}

/// An index of the trials stored in some folders.
#[derive(Default)]
pub struct Store {
    logs: Vec<Log>,
    /// The log, and the offset and length of the record in it.
    places: HashMap<Key, (u32, u32, u64)>,
}

impl Store {
    pub fn open(folders: &[impl AsRef<Path>]) -> Result<Self> {
        let mut store = Self::default();
        for folder in folders {
            for (_, path) in log_files(folder.as_ref())? {
                store.index(path)?;
            }
        }
        Ok(store)
    }

    fn index(&mut self, path: PathBuf) -> Result<()> {
        let mut file = BufReader::with_capacity(1 << 20, File::open(&path).reading(&path)?);
        let (mut head, mut payload) = (Vec::new(), Vec::new());
        (&mut file).take(12).read_to_end(&mut head).reading(&path)?;
        let Some(format) = head.strip_prefix(MAGIC).and_then(|rest| rest.try_into().ok()) else {
            return Ok(());
        };
        check_format(u32::from_le_bytes(format), &path)?;
        if !read_frame(&mut file, &mut payload).reading(&path)? {
            return Ok(());
        }
        let schema = postcard::from_bytes(&payload).reading(&path)?;
        let mut offset = head.len() as u64 + FRAME_HEAD + payload.len() as u64;
        while read_frame(&mut file, &mut payload).reading(&path)? {
            let Some((key, record)) = payload.split_first_chunk() else { break };
            offset += FRAME_HEAD + payload.len() as u64;
            self.places.entry(*key).or_insert((
                self.logs.len() as u32,
                record.len() as u32,
                offset - record.len() as u64,
            ));
        }
        self.logs.push(Log { path, schema });
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.places.contains_key(key)
    }

    /// The columns of this trial, and so of every trial of its numerical version.
    pub fn schema_of(&self, key: &Key) -> Option<&Schema> {
        self.places.get(key).map(|place| &self.logs[place.0 as usize].schema)
    }

    /// A function that reads records, and keeps the files open between calls.
    pub fn reader(&self) -> impl FnMut(&Key) -> Result<Record> {
        const MAX_OPEN: usize = 128;
        let (mut open, mut bytes) = (HashMap::new(), Vec::new());
        move |key| {
            let &(log, length, offset) =
                self.places.get(key).ok_or("a trial is missing").reading(STORE.as_ref())?;
            let path = &self.logs[log as usize].path;
            if open.len() > MAX_OPEN {
                open.clear();
            }
            let file = match open.entry(log) {
                std::collections::hash_map::Entry::Occupied(entry) => entry.into_mut(),
                std::collections::hash_map::Entry::Vacant(entry) => {
                    entry.insert(File::open(path).reading(path)?)
                }
            };
            bytes.resize(length as usize, 0);
            file.seek(SeekFrom::Start(offset))
                .and_then(|_| file.read_exact(&mut bytes))
                .reading(path)?;
            postcard::from_bytes(&bytes).reading(path)
        }
    }
}

/// The numbered logs of a results folder, oldest first.
pub(super) fn log_files(folder: &Path) -> Result<Vec<(u64, PathBuf)>> {
    let (store, mut logs) = (folder.join(STORE), Vec::new());
    if store.is_dir() {
        for entry in std::fs::read_dir(&store).reading(&store)? {
            let path = entry.reading(&store)?.path();
            let number =
                path.file_name().and_then(|name| name.to_str()?.strip_suffix(".log")?.parse().ok());
            logs.extend(number.map(|number| (number, path)));
        }
    }
    logs.sort();
    Ok(logs)
}

/// False at the end of the file, or of its intact part.
fn read_frame(file: &mut impl Read, payload: &mut Vec<u8>) -> std::io::Result<bool> {
    let (mut length, mut checksum) = ([0; 4], [0; 8]);
    match file.read_exact(&mut length).and_then(|()| file.read_exact(&mut checksum)) {
        Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => return Ok(false),
        other => other?,
    }
    payload.clear();
    file.take(u32::from_le_bytes(length).into()).read_to_end(payload)?;
    Ok(xxh3_64(payload) == u64::from_le_bytes(checksum))
}

fn frame(payload: &[u8]) -> Vec<u8> {
    [&(payload.len() as u32).to_le_bytes()[..], &xxh3_64(payload).to_le_bytes(), payload].concat()
}

/// Appends to a new log, which is created with its first trial.
pub struct Writer {
    path: PathBuf,
    head: Vec<u8>,
    file: Mutex<Option<File>>,
}

impl Writer {
    pub fn new(folder: &Path, schema: &Schema) -> Result<Self> {
        let number = log_files(folder)?.last().map_or(1, |(number, _)| number + 1);
        let path = folder.join(STORE).join(format!("{number}.log"));
        let head = [
            &MAGIC[..],
            &FORMAT.to_le_bytes(),
            &frame(&postcard::to_stdvec(schema).writing(&path)?),
        ]
        .concat();
        Ok(Self { path, head, file: Mutex::new(None) })
    }

    pub fn append(&self, key: &Key, record: &Record) -> Result<()> {
        let bytes = frame(&postcard::to_extend(record, key.to_vec()).writing(&self.path)?);
        let mut slot = self.file.lock().writing(&self.path)?;
        let file = match &mut *slot {
            Some(file) => file,
            None => {
                let file = slot.insert(File::create_new(&self.path).writing(&self.path)?);
                file.write_all(&self.head).writing(&self.path)?;
                file
            }
        };
        file.write_all(&bytes).writing(&self.path)
    }
}
