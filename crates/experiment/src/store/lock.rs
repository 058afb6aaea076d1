//! Keeping a second run out of a folder.
//!
//! `flock` is exact, but some cluster file systems lack it or keep it to one machine. So a run also
//! holds a lease: the highest numbered `N.lease`, which names its process and is touched while it
//! lives. Only one run can create the next number, and it tries only once the last lease has ended.

use super::frames::{STORE, next_file, numbered_files};
use crate::error::{AtPath, Error, Result};
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, SystemTime};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

const HEARTBEAT: Duration = Duration::from_secs(5);
/// A lease that has not been touched for this long has ended. It allows for clocks that disagree.
const EXPIRY: Duration = Duration::from_secs(90);

pub struct Lock {
    _flock: File,
    lease: PathBuf,
    /// Dropping it stops the heartbeat.
    _alive: mpsc::Sender<()>,
}

impl Lock {
    pub fn new(folder: &Path) -> Result<Self> {
        let store = folder.join(STORE);
        let flock = fs::create_dir_all(&store).and_then(|()| File::create(store.join("lock")));
        let flock = flock.writing(folder)?;
        match flock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(busy(folder, "")),
            outcome => Self::lease(folder, flock, outcome.is_ok()),
        }
    }

    fn lease(folder: &Path, flock: File, is_flocked: bool) -> Result<Self> {
        let (host, earlier) =
            (System::host_name().unwrap_or_default(), numbered_files(folder, "lease")?);
        if earlier.last().is_some_and(|(_, last)| is_held(last, &host, is_flocked)) {
            let advice =
                format!("; one that was killed elsewhere counts for {} s", EXPIRY.as_secs());
            return Err(busy(folder, &advice));
        }
        let lease = next_file(folder, "lease", &earlier);
        let mut file = match File::create_new(&lease) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {
                Err(busy(folder, ""))
            }
            other => other.writing(&lease),
        }?;
        let (alive, stopped) = mpsc::channel();
        let lock = Self { _flock: flock, lease, _alive: alive };
        write!(file, "{} {host}", std::process::id()).writing(&lock.lease)?;
        // A slow run may have taken a number that a later holder had already cleared away.
        if numbered_files(folder, "lease")?.last().is_none_or(|last| last.1 != lock.lease) {
            return Err(busy(folder, ""));
        }
        earlier.iter().for_each(|(_, path)| drop(fs::remove_file(path)));
        std::thread::spawn(move || {
            while stopped.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                let _ = file.set_modified(SystemTime::now());
            }
        });
        Ok(lock)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::write(&self.lease, "ended");
    }
}

fn busy(folder: &Path, advice: &str) -> Error {
    Error::input(format!("another run is using {}{advice}", folder.display()))
}

fn is_held(lease: &Path, host: &str, is_flocked: bool) -> bool {
    let touched = lease.metadata().and_then(|it| it.modified());
    let is_fresh = touched.is_ok_and(|time| time.elapsed().unwrap_or_default() < EXPIRY);
    let text = fs::read_to_string(lease).unwrap_or_default();
    match text.split_once(' ') {
        // A run on this machine would hold the `flock` too.
        Some((pid, theirs)) if theirs == host => !is_flocked && is_fresh && is_running(pid),
        Some(_) => is_fresh,
        None => text.is_empty() && is_fresh && !is_flocked,
    }
}

fn is_running(pid: &str) -> bool {
    let (Ok(pid), mut system) = (pid.parse::<Pid>(), System::new()) else { return true };
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        ProcessRefreshKind::nothing(),
    );
    system.process(pid).is_some_and(|process| process.status() != ProcessStatus::Zombie)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_flock_a_lease_keeps_a_second_run_out_until_it_ends() {
        let folder = tempfile::tempdir().unwrap();
        let store = folder.path().join(STORE);
        fs::create_dir(&store).unwrap();
        let claim = || Lock::lease(folder.path(), tempfile::tempfile().unwrap(), false);
        let first = claim().unwrap();
        assert!(claim().is_err_and(|error| error.message.contains("another run")));
        drop(first);
        drop(claim().unwrap());

        fs::write(store.join("7.lease"), "1 another-machine").unwrap();
        assert!(claim().is_err() && Lock::new(folder.path()).is_err());
        let theirs = File::options().write(true).open(store.join("7.lease")).unwrap();
        theirs.set_modified(SystemTime::now() - EXPIRY).unwrap();
        drop(claim().unwrap());

        let killed = format!("{} {}", i32::MAX, System::host_name().unwrap());
        fs::write(store.join("9.lease"), killed).unwrap();
        assert!(claim().is_ok());
    }
}
