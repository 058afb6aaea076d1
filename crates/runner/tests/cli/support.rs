//! A scratch folder to run the program in, and readers for what it writes.

use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_runner");

/// 24 trials, from where every premise holds to where recovery fails. Its last table is `[graph]`.
pub const SWEEP: &str = "\
seed = 7
trials = 6
figure = [{ name = 'rate', kind = 'recovery', x = 'cross_weight' }]
[graph]
k = 2
cluster_size = 15
p_in = 0.3
p_out = 0.1
hub_p = 1
cross_weight = [1e-5, 0.1, 1, 10]
";

pub struct Scratch(tempfile::TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no `{text}` in:\n{}{}",
            self.out,
            self.err
        );
        self
    }
}

pub fn finish(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!err.contains("panicked"), "{err}");
    Outcome { status: output.status.code(), out, err }
}

impl Scratch {
    pub fn with(name: &str, text: &str) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.write(name, text);
        scratch
    }

    /// With this experiment as `e.toml`, run into `a`.
    #[track_caller]
    pub fn ran(experiment: &str) -> Self {
        let scratch = Self::with("e.toml", experiment);
        scratch.ok("e.toml --out a");
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).or_else(|_| fs::remove_dir_all(self.path(name))).unwrap();
    }

    /// Copies a folder, whose path may be absolute.
    pub fn copy(&self, from: &str, to: &str) {
        for entry in fs::read_dir(self.path(from)).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let (from, to) = (format!("{from}/{name}"), format!("{to}/{name}"));
            if self.path(&from).is_dir() {
                self.copy(&from, &to)
            } else {
                self.write(&to, self.bytes(&from))
            }
        }
    }

    /// Leaves of a results folder what git would.
    pub fn as_cloned(&self, folder: &str) {
        for name in [
            ".store",
            "manifest.toml",
            "trials.csv",
            "trials.parquet",
            "methods.csv",
            "timings.csv",
        ] {
            self.remove(&format!("{folder}/{name}"));
        }
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// A shell, in which `$0` is the program.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Outcome {
        finish(Command::new("sh").current_dir(self.0.path()).args(["-c", script, PROGRAM]))
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        finish(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Outcome {
        self.run(arguments).exits(0)
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, message: &str) -> Outcome {
        self.run(arguments).exits(2).says(message)
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json")).out).unwrap()
    }

    pub fn table(&self, name: &str) -> Vec<Row> {
        rows(&self.read(name))
    }

    pub fn column(&self, table: &str, name: &str) -> Vec<String> {
        self.table(table).iter().map(|row| row[name].to_owned()).collect()
    }

    /// The files of a folder that must not differ from run to run.
    pub fn results(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        let files = entries.filter(|entry| entry.path().is_file());
        files
            .map(|entry| {
                (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())
            })
            .filter(|(name, _)| name != "timings.csv" && name != "manifest.toml")
            .collect()
    }

    #[track_caller]
    pub fn assert_same_results(&self, first: &str, second: &str) {
        let (a, b) = (self.results(first), self.results(second));
        assert!(a.contains_key("summary.csv"));
        assert_eq!(Vec::from_iter(a.keys()), Vec::from_iter(b.keys()));
        a.iter().for_each(|(name, bytes)| assert!(b[name] == *bytes, "{name} differs in {second}"));
    }
}

pub fn in_crate(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path).to_str().unwrap().into()
}

#[derive(Debug, PartialEq)]
pub struct Row(pub BTreeMap<String, String>);

impl std::ops::Index<&str> for Row {
    type Output = str;
    fn index(&self, name: &str) -> &str {
        self.0.get(name).unwrap_or_else(|| panic!("no column `{name}`"))
    }
}

impl Row {
    /// NaN for an empty cell.
    pub fn number(&self, name: &str) -> f64 {
        if self[name].is_empty() { f64::NAN } else { self[name].parse().unwrap() }
    }

    pub fn is(&self, name: &str) -> bool {
        &self[name] == "true"
    }
}

/// CSV without line ends inside its cells.
pub fn rows(text: &str) -> Vec<Row> {
    let cells = |line: &str| -> Vec<String> {
        let mut quoted = false;
        let ends_cell = |c| {
            quoted ^= c == '"';
            c == ',' && !quoted
        };
        let unquote = |cell: &str| match cell.strip_prefix('"') {
            Some(rest) => rest[..rest.len() - 1].replace("\"\"", "\""),
            None => cell.into(),
        };
        line.split(ends_cell).map(unquote).collect()
    };
    let mut lines = text.lines().map(cells);
    let header = lines.next().unwrap();
    lines
        .inspect(|line| assert_eq!(line.len(), header.len(), "{line:?}"))
        .map(|line| Row(header.iter().cloned().zip(line).collect()))
        .collect()
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, absolute: f64, what: &str) {
    let close = (found - expected).abs() <= 1e-6 * expected.abs() + absolute;
    assert!(
        found == expected || (close && expected.is_finite()),
        "{what}: {found}, not {expected}"
    );
}

/// Cliques of this size on consecutive vertices, as an edge list.
pub fn cliques(count: usize, size: usize) -> String {
    let pairs = (0..count * size).flat_map(|u| (u / size * size..u).map(move |v| (u, v)));
    pairs.map(|(u, v)| format!("{u} {v}\n")).collect()
}
