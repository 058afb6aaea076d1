//! Fingerprints the code behind each part of a stored trial.

mod fingerprint;

use std::path::Path;
use xxhash_rust::xxh3::Xxh3;

/// Each part depends on its own sources and on those of the parts before it.
const PARTS: [(&str, &[&str]); 5] = [
    ("GRAPH", &["../graph/src", "src/models", "src/sample.rs"]),
    ("METHODS", &["../spectral/src", "../algorithms/src", "src/scores.rs", "src/builtin.rs"]),
    ("THEORY", &["../theory/src", "src/check.rs"]),
    ("QUANTITIES", &["../theory/src/expression", "../theory/src/arrays.rs", "src/measure.rs"]),
    ("SEARCH", &["../theory/src/judge.rs", "src/search"]),
];
/// Passed over inside a folder: what is evaluated when results are read, or belongs to a later part.
const APART: [&str; 7] =
    ["statements.rs", "judge.rs", "names.rs", "expression", "arrays.rs", "tests.rs", "memory.rs"];

fn main() -> std::io::Result<()> {
    let (mut hasher, lock) = (Xxh3::new(), "../../Cargo.lock");
    println!("cargo::rerun-if-changed={lock}");
    fingerprint::libraries(&std::fs::read_to_string(lock)?, &mut hasher);
    for (part, sources) in PARTS {
        for source in sources {
            println!("cargo::rerun-if-changed={source}");
            add(Path::new(source), &mut hasher)?;
        }
        println!("cargo::rustc-env=VERSION_OF_{part}={:016x}", hasher.digest());
    }
    Ok(())
}

fn add(path: &Path, hasher: &mut Xxh3) -> std::io::Result<()> {
    if path.is_dir() {
        let entries = std::fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut entries = entries.collect::<std::io::Result<Vec<_>>>()?;
        entries.retain(|entry| !APART.iter().any(|name| entry.ends_with(name)));
        entries.sort();
        entries.iter().try_for_each(|entry| add(entry, hasher))?;
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        fingerprint::code(&std::fs::read_to_string(path)?, hasher);
    }
    Ok(())
}
