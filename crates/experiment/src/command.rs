//! A method that is another program.

use crate::error::Failure;
use crate::method::{Method, Task};
use crate::scores::Found;
use formats::{Names, ReadOptions};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};
use theory::Cell;
use xxhash_rust::xxh3::Xxh3;

/// A command is stopped once it has printed this much, and 100 bytes for each vertex.
const MAX_OUTPUT: u64 = 64 << 20;
/// Of its last words, which go into the row's error.
const MAX_MESSAGE: usize = 300;

/// It is given a file with the graph, and prints a partition. No shell is involved.
#[derive(Clone, Debug)]
pub struct Command {
    pub name: String,
    /// The program and its arguments, with `{graph}`, `{k}`, `{seed}` and `{SETTING}` in them.
    pub words: Vec<String>,
    /// Where it runs.
    pub folder: PathBuf,
    pub timeout: Duration,
    /// Files that its results depend on, besides those among its words.
    pub depends: Vec<String>,
    /// The values of its settings.
    pub settings: Vec<(String, String)>,
}

impl Method for Command {
    fn name(&self) -> &str {
        &self.name
    }

    /// A hash of its words, and of each file that they or `depends` name.
    fn version(&self) -> String {
        let mut hasher = Xxh3::new();
        for word in self.words.iter().chain(&self.depends) {
            let word = &filled(word, &self.settings);
            let value = word.split_once('=').map_or(&word[..], |(_, value)| value);
            // `python -m NAME` runs NAME.py.
            for name in [word, value, &format!("{word}.py")] {
                let path = Some(self.folder.join(name)).filter(|path| path.is_file());
                hasher.update(&path.and_then(|path| std::fs::read(path).ok()).unwrap_or_default());
            }
            hasher.update(format!("{word}\0").as_bytes());
        }
        format!("{:016x}", hasher.digest())
    }

    fn with(&self, setting: &str, value: &Cell) -> Result<Arc<dyn Method>, String> {
        let place = format!("{{{setting}}}");
        if ["graph", "k", "seed"].contains(&setting) {
            return Err(format!("the runner fills in `{place}`, so it cannot be a setting"));
        } else if !self.words.iter().any(|word| word.contains(&place)) {
            return Err(format!("the command has no `{place}`, so `{setting}` would do nothing"));
        }
        let mut changed = self.clone();
        changed.settings.push((setting.into(), value.to_string()));
        Ok(Arc::new(changed))
    }

    fn is_command(&self) -> bool {
        true
    }

    fn cluster(&self, task: &Task) -> Result<Found, Failure> {
        let (scratch, n) = (tempfile::tempdir()?, task.sample.graph.vertex_count());
        let [graph, out, err] = ["graph.tsv", "out", "err"].map(|name| scratch.path().join(name));
        formats::write_edges(&task.sample.graph, &mut File::create(&graph)?)?;
        // Many libraries refuse a seed of more than 31 bits.
        let own = [("k", task.k.to_string()), ("seed", (task.seed >> 33).to_string())];
        let own =
            own.into_iter().chain([("graph", std::path::absolute(&graph)?.display().to_string())]);
        let values: Vec<_> =
            own.map(|(key, text)| (key.into(), text)).chain(self.settings.clone()).collect();
        let words: Vec<String> = self.words.iter().map(|word| filled(word, &values)).collect();

        let start = Instant::now();
        let child = self.spawn(&words, &out, &err);
        let child = child.map_err(|cause| format!("cannot start `{}`: {cause}", words[0]))?;
        let status = self.wait(Running(child), [&out, &err], MAX_OUTPUT + 100 * n as u64)?;
        let seconds = Some(start.elapsed().as_secs_f64());
        if !status.success() {
            let said = String::from_utf8_lossy(&std::fs::read(&err)?).into_owned();
            let last =
                said.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or_default();
            return Err(format!("the command ended with {status}: {last:.MAX_MESSAGE$}").into());
        }
        let (names, all) = (Names::numbered(n), Vec::from_iter(0..n));
        let partition = formats::read_partition(&out, &names, &all, &ReadOptions::default());
        let partition = partition.map_err(|cause| {
            let cause = cause.to_string().replace(&out.display().to_string(), "output");
            format!("the command printed no partition: {cause}")
        })?;
        Ok(Found { seconds, ..partition.into() })
    }
}

/// In one pass, so that no value is itself filled in. Other braces stay as they are.
fn filled(word: &str, values: &[(String, String)]) -> String {
    let mut pieces = word.split('{');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let known = piece.split_once('}').and_then(|(key, rest)| {
            Some(format!("{}{rest}", values.iter().find(|entry| entry.0 == key)?.1))
        });
        text + &known.unwrap_or_else(|| format!("{{{piece}"))
    })
}

impl Command {
    fn spawn(&self, words: &[String], out: &Path, err: &Path) -> std::io::Result<Child> {
        let (folder, program) = (std::path::absolute(self.folder.join("."))?, Path::new(&words[0]));
        let is_path = program.components().count() > 1;
        let mut command =
            std::process::Command::new(if is_path { folder.join(program) } else { program.into() });
        command.args(&words[1..]).current_dir(folder);
        command.stdin(Stdio::null()).stdout(File::create(out)?).stderr(File::create(err)?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(target_os = "linux")]
        // SAFETY: `prctl` is one system call. It ends the command if the runner is killed.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            });
        }
        command.spawn()
    }

    fn wait(
        &self,
        mut child: Running,
        outputs: [&Path; 2],
        most: u64,
    ) -> Result<ExitStatus, Failure> {
        let start = Instant::now();
        loop {
            if let Some(status) = child.0.try_wait()? {
                return Ok(status);
            } else if start.elapsed() > self.timeout {
                let seconds = self.timeout.as_secs_f64();
                return Err(format!("the command passed its timeout of {seconds} s").into());
            } else if outputs.iter().any(|path| path.metadata().is_ok_and(|it| it.len() > most)) {
                return Err(format!("the command printed more than {most} bytes").into());
            }
            // Its time is then known to within a fiftieth.
            let pause =
                (start.elapsed() / 50).clamp(Duration::from_micros(200), Duration::from_millis(20));
            std::thread::sleep(pause);
        }
    }
}

/// Dropping it ends the command, and whatever that has started.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        #[cfg(unix)]
        // SAFETY: it only sends a signal, to the process group that was made for this command.
        unsafe {
            libc::killpg(self.0.id() as libc::pid_t, libc::SIGKILL);
        }
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
