//! Finished parts of trials, in append-only files.
//!
//! Each run writes a file of its own and never changes another, so a kill or a full disk can only
//! leave a torn end, which is passed over.

use super::frames::{
    FORMAT, FRAME_HEAD, MAGIC, check_format, frame, next_file, numbered_files, read_frame, sync,
};
use crate::error::{AtPath, Result};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use theory::{Cell, Kind};

/// A hash of all that a trial's graph depends on.
pub type TrialKey = u128;
/// A hash of all that one part depends on besides.
pub type PartId = u64;
/// The names and types of the cells of a graph's facts, of the theory and of a method.
pub type Header = [Vec<(String, Kind)>; 3];
/// The parts in a frame, each with whether it is final.
type Contents = Vec<(PartId, bool)>;

/// The facts of a graph, its theory, one method's scores or one measurement.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// None if it failed.
    pub cells: Vec<Cell>,
    pub error: Option<String>,
    /// The time that was spent on it.
    pub seconds: f64,
    /// A method's time, with that of the shared work that it used.
    pub charged: Option<f64>,
    /// False for a failure that the next run should try again.
    pub is_final: bool,
}

struct Log {
    path: PathBuf,
    format: u32,
    header: Header,
}

/// Where one frame's parts are.
struct Place {
    key: [u8; 16],
    log: u32,
    contents: u32,
    offset: u64,
    length: u32,
}

/// An index of the trials stored in some folders.
#[derive(Default)]
pub struct Store {
    logs: Vec<Log>,
    /// The few distinct lists that frames have. A frame of format 1 is one part, with the id 0.
    contents: Vec<Contents>,
    /// By key, and then oldest first.
    places: Vec<Place>,
}

impl Store {
    pub fn open(folders: &[impl AsRef<Path>]) -> Result<Self> {
        let (mut store, mut known) = (Self::default(), HashMap::new());
        for folder in folders {
            for (_, path) in numbered_files(folder.as_ref(), "log")? {
                store.index(path, &mut known)?;
            }
        }
        store.places.sort_unstable_by_key(|place| (place.key, place.log, place.offset));
        Ok(store)
    }

    fn index(&mut self, path: PathBuf, known: &mut HashMap<Contents, u32>) -> Result<()> {
        let mut file = BufReader::with_capacity(1 << 20, File::open(&path).reading(&path)?);
        let (mut head, mut payload) = (Vec::new(), Vec::new());
        (&mut file).take(12).read_to_end(&mut head).reading(&path)?;
        let Some(format) = head.strip_prefix(MAGIC).and_then(|rest| rest.try_into().ok()) else {
            return Ok(());
        };
        let format = u32::from_le_bytes(format);
        check_format(format, &path)?;
        if !read_frame(&mut file, &mut payload).reading(&path)? {
            return Ok(());
        }
        let (header, log) =
            (postcard::from_bytes(&payload).reading(&path)?, self.logs.len() as u32);
        let mut end = head.len() as u64 + FRAME_HEAD + payload.len() as u64;
        while read_frame(&mut file, &mut payload).reading(&path)? {
            let Some((&key, rest)) = payload.split_first_chunk() else { break };
            let (contents, body): (Contents, _) = match format {
                1 => (vec![(0, true)], rest),
                _ => postcard::take_from_bytes(rest).reading(&path)?,
            };
            let contents = *known.entry(contents).or_insert_with_key(|contents| {
                self.contents.push(contents.clone());
                self.contents.len() as u32 - 1
            });
            end += FRAME_HEAD + payload.len() as u64;
            let (offset, length) = (end - body.len() as u64, body.len() as u32);
            self.places.push(Place { key, log, contents, offset, length });
        }
        self.logs.push(Log { path, format, header });
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// A trial's frames, newest first.
    fn places_of(&self, key: TrialKey) -> impl Iterator<Item = &Place> {
        let key = key.to_le_bytes();
        let end = self.places.partition_point(|place| place.key <= key);
        self.places[..end].iter().rev().take_while(move |place| place.key == key)
    }

    /// The frame that has this part, and its index there: a final one if any, and else the newest.
    fn find(&self, key: TrialKey, id: PartId) -> Option<(&Place, usize, bool)> {
        let with = |is_final| {
            self.places_of(key).find_map(|place| {
                let contents = &self.contents[place.contents as usize];
                Some((place, contents.iter().position(|it| *it == (id, is_final))?, is_final))
            })
        };
        with(true).or_else(|| with(false))
    }

    pub fn contains(&self, key: TrialKey, id: PartId) -> bool {
        self.find(key, id).is_some()
    }

    /// Whether this part is stored and need not be tried again.
    pub fn is_final(&self, key: TrialKey, id: PartId) -> bool {
        self.find(key, id).is_some_and(|found| found.2)
    }

    /// That of the log with this part.
    pub fn header_of(&self, key: TrialKey, id: PartId) -> Option<&Header> {
        Some(&self.logs[self.find(key, id)?.0.log as usize].header)
    }

    pub fn frames(&self) -> Frames<'_> {
        Frames { store: self, open: HashMap::new(), bytes: Vec::new() }
    }

    /// Copies into `folder` each log that has a part which the store there lacks.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        let (there, mut is_needed) = (Self::open(&[folder])?, vec![false; self.logs.len()]);
        for place in &self.places {
            let key = TrialKey::from_le_bytes(place.key);
            let is_new = |&(id, is_final): &(PartId, bool)| {
                there.find(key, id).is_none_or(|found| is_final && !found.2)
            };
            is_needed[place.log as usize] |=
                self.contents[place.contents as usize].iter().any(is_new);
        }
        for (log, _) in self.logs.iter().zip(is_needed).filter(|entry| entry.1) {
            let path = next_file(folder, "log", &numbered_files(folder, "log")?);
            let mut copy = File::create_new(&path).writing(&path)?;
            std::io::copy(&mut File::open(&log.path).reading(&log.path)?, &mut copy)
                .writing(&path)?;
            sync(&copy, &path)?;
        }
        Ok(())
    }
}

/// Reads frames, and keeps the files open between calls.
pub struct Frames<'a> {
    store: &'a Store,
    open: HashMap<u32, File>,
    bytes: Vec<u8>,
}

impl Frames<'_> {
    fn decode<T: for<'de> Deserialize<'de>>(&mut self, place: &Place) -> Result<T> {
        const MAX_OPEN: usize = 128;
        let path = &self.store.logs[place.log as usize].path;
        if self.open.len() > MAX_OPEN {
            self.open.clear();
        }
        let file = match self.open.entry(place.log) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(File::open(path).reading(path)?),
        };
        self.bytes.resize(place.length as usize, 0);
        let read =
            file.seek(SeekFrom::Start(place.offset)).and_then(|_| file.read_exact(&mut self.bytes));
        read.reading(path)?;
        postcard::from_bytes(&self.bytes).reading(path)
    }

    /// These parts of a trial, in order. Each frame is read once.
    pub fn parts(&mut self, key: TrialKey, ids: impl Iterator<Item = PartId>) -> Result<Vec<Part>> {
        let (store, mut read) = (self.store, Vec::<(&Place, Vec<Part>)>::new());
        let mut part = |id| {
            let (place, index, _) =
                store.find(key, id).ok_or("a trial is missing").reading(".store".as_ref())?;
            if !read.iter().any(|entry| std::ptr::eq(entry.0, place)) {
                read.push((place, self.decode(place)?));
            }
            let frame = read.iter_mut().find(|entry| std::ptr::eq(entry.0, place));
            Ok(frame
                .and_then(|entry| entry.1.get_mut(index))
                .map(std::mem::take)
                .unwrap_or_default())
        };
        ids.map(&mut part).collect()
    }

    /// A whole trial of format 1.
    pub(crate) fn record<T: for<'de> Deserialize<'de>>(&mut self, key: TrialKey) -> Result<T> {
        let store = self.store;
        let place = store.places_of(key).find(|place| store.logs[place.log as usize].format == 1);
        self.decode(place.ok_or("a trial is missing").reading(".store".as_ref())?)
    }
}

/// Appends to a new log, which is created with its first trial.
pub struct Writer {
    path: PathBuf,
    head: Vec<u8>,
    file: Mutex<Option<File>>,
}

impl Writer {
    pub fn new(folder: &Path, header: &Header) -> Result<Self> {
        let path = next_file(folder, "log", &numbered_files(folder, "log")?);
        let header = frame(&postcard::to_stdvec(header).writing(&path)?);
        let head = [&MAGIC[..], &FORMAT.to_le_bytes(), &header].concat();
        Ok(Self { path, head, file: Mutex::new(None) })
    }

    pub fn append(&self, key: TrialKey, parts: Vec<(PartId, Part)>) -> Result<()> {
        let contents: Contents = parts.iter().map(|(id, part)| (*id, part.is_final)).collect();
        let parts: Vec<Part> = parts.into_iter().map(|entry| entry.1).collect();
        let payload = postcard::to_extend(&(contents, parts), key.to_le_bytes().to_vec());
        let bytes = frame(&payload.writing(&self.path)?);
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

    /// Returns once all that was appended is on the disk.
    pub fn sync(&self) -> Result<()> {
        let slot = self.file.lock().writing(&self.path)?;
        slot.iter().try_for_each(|file| sync(file, &self.path))
    }
}
