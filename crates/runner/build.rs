//! Records the commit, and a fingerprint of all code that can change a stored number.

use std::path::Path;
use std::process::Command;
use xxhash_rust::xxh3::Xxh3;

const NUMERIC_SOURCES: [&str; 7] = [
    "../graph/src",
    "../formats/src",
    "../spectral/src",
    "../algorithms/src",
    "../theory/src",
    "src/trial",
    "../../Cargo.lock",
];

fn main() -> std::io::Result<()> {
    let mut hasher = Xxh3::new();
    for source in NUMERIC_SOURCES {
        println!("cargo::rerun-if-changed={source}");
        fingerprint(Path::new(source), &mut hasher)?;
    }
    println!("cargo::rustc-env=RUNNER_NUMERICS={:016x}", hasher.digest());
    let moves = git(&["rev-parse", "--git-path", "logs/HEAD"]);
    if let Some(log) = moves.filter(|log| Path::new(log).exists()) {
        println!("cargo::rerun-if-changed={log}");
    }
    let commit = git(&["rev-parse", "HEAD"]);
    println!("cargo::rustc-env=RUNNER_COMMIT={}", commit.as_deref().unwrap_or("unknown"));
    Ok(())
}

fn fingerprint(path: &Path, hasher: &mut Xxh3) -> std::io::Result<()> {
    if path.is_dir() {
        let mut entries = std::fs::read_dir(path)?
            .map(|entry| Ok(entry?.path()))
            .collect::<std::io::Result<Vec<_>>>()?;
        entries.sort();
        entries.iter().try_for_each(|entry| fingerprint(entry, hasher))?;
    } else if path.extension().is_some_and(|extension| extension == "rs" || extension == "lock") {
        std::fs::read_to_string(path)?.lines().for_each(|line| hasher.update(line.as_bytes()));
    }
    Ok(())
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .args(arguments)
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}
