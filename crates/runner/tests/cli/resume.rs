//! Interrupted, extended and changed runs, and whose files are whose.

use crate::support::{SWEEP, Scratch};
use rand::RngExt;
use std::process::Stdio;

/// Kills a run as soon as it has come far enough.
fn kill_when(s: &Scratch, arguments: &str, far_enough: impl Fn() -> bool) -> bool {
    let mut child =
        s.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() && !far_enough() {
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
    child.kill().unwrap();
    !child.wait().unwrap().success()
}

fn stored_bytes(s: &Scratch, folder: &str) -> u64 {
    let logs =
        (1..).map_while(|number| s.path(&format!("{folder}/.store/{number}.log")).metadata().ok());
    logs.map(|log| log.len()).sum()
}

#[test]
fn killed_runs_end_with_the_same_bytes() {
    let s = Scratch::ran(&SWEEP.replace("trials = 6", "trials = 150"));
    let (mut random, whole) = (graph::random::stream(1, "kills"), stored_bytes(&s, "a"));
    let mut moments: Vec<u64> = (0..8).map(|_| random.random_range(0..whole)).collect();
    moments.sort_unstable();
    let mut kills = vec![kill_when(&s, "e.toml --out b", || s.has("b/.store"))];
    kills.extend(
        moments
            .iter()
            .map(|&bytes| kill_when(&s, "e.toml --out b", || stored_bytes(&s, "b") > bytes)),
    );
    for name in ["summary.csv", "trials.csv", "rate.pdf", "figures.toml"] {
        kills.push(kill_when(&s, "e.toml --out b", || s.has(&format!("b/{name}"))));
    }
    assert!(kills.contains(&true));
    s.ok("e.toml --out b").says(" 0 of 600");
    s.assert_same_results("a", "b");
    assert!(!s.has("b/earlier"));
}

#[test]
fn a_torn_or_damaged_log_loses_only_its_end() {
    let s = Scratch::ran(SWEEP);
    let log = s.bytes("a/.store/1.log");
    let mut flipped = log.clone();
    flipped[log.len() - 40] ^= 1;
    let padded = [&log[..], &[0; 100]].concat();
    for (bytes, lost) in
        [(&log[..log.len() - 1], 1), (&flipped, 1), (&padded, 0), (&log[..30], 24), (&log[..5], 24)]
    {
        let folder = format!("b{}", bytes.len());
        s.write(&format!("{folder}/.store/1.log"), bytes);
        s.ok(&format!("e.toml --out {folder}")).says(&format!(" {lost} of 24"));
        s.assert_same_results("a", &folder);
    }
}

#[cfg(unix)]
#[test]
fn a_failed_write_is_reported_and_resumed() {
    let s = Scratch::ran(SWEEP);
    let limited = || s.shell("trap '' XFSZ; ulimit -f 16; exec \"$0\" e.toml --out b").exits(1);
    limited().says("cannot write b/.store/1.log");
    assert!(!s.ok("e.toml --out b").err.contains("24 of 24"));
    s.assert_same_results("a", "b");
    // Now the trials are stored, and it is a table that does not fit.
    limited().says("cannot write b/");
    assert!(!s.has("b/README.md") && !s.has("b/trials.csv"));
    s.ok("e.toml --out b").says(" 0 of 24");
    s.assert_same_results("a", "b");
}

#[test]
fn an_extension_computes_only_what_is_new() {
    let s = Scratch::ran(SWEEP);
    let timings = s.table("a/timings.csv");
    let more = "--set trials=8 --set cross_weight=[10,1,0.5,0.1,1e-5]";
    s.ok(&format!("e.toml --out a {more}")).says(" 16 of 40");
    let extended = s.table("a/timings.csv");
    assert!(timings.iter().all(|row| extended.contains(row)) && !s.has("a/earlier"));
    s.ok(&format!("e.toml --out b {more}"));
    s.assert_same_results("a", "b");
}

#[test]
fn a_changed_config_reuses_nothing_stale_and_destroys_nothing() {
    let s = Scratch::ran(SWEEP);
    s.copy("a", "first");
    for (index, change) in
        ["seed=8", "p_in=0.4", "partition=optimal", "method.ellipsoid.refine=true"]
            .iter()
            .enumerate()
    {
        s.ok(&format!("e.toml --out a --set {change}")).says(" 24 of 24").says("earlier");
        assert!(s.has(&format!("a/earlier/{}/trials.csv", index + 1)));
    }
    s.assert_same_results("first", "a/earlier/1");
    s.ok("e.toml --out a").says(" 0 of 24");
    s.assert_same_results("first", "a");
    s.ok("e.toml --out a --set trials=7").says(" 4 of 28");
    assert!(s.has("a/earlier/5") && !s.has("a/earlier/6"));
    s.ok("e.toml --out a --set trials=1").says(" 0 of 4");
    assert_eq!(s.table("a/earlier/6/trials.csv").len(), 28);
}

#[test]
fn a_users_files_are_spared() {
    let s = Scratch::ran(SWEEP);
    let theirs = ["a/notes.txt", "a/mine.csv", "a/draft/rate.pdf"];
    theirs.iter().for_each(|name| s.write(name, "mine"));
    s.ok("e.toml --out a --fresh --set figure.rate.name=other").says(" 24 of 24");
    assert!(s.has("a/other.pdf") && !s.has("a/rate.pdf"));
    s.refuses("e.toml --out a --set figure.rate.name=mine", "in the way");
    s.refuses("plot a --set figure.other.name=mine", "in the way");
    assert!(theirs.iter().all(|name| s.read(name) == "mine"));
}

#[test]
fn a_foreign_folder_is_refused_and_a_clone_is_remade() {
    let s = Scratch::ran(SWEEP);
    s.write("README.md", "# Mine");
    for arguments in ["e.toml --out .", "e.toml --out . --fresh", "merge a --out ."] {
        s.refuses(arguments, "not written by runner");
    }
    assert!(s.read("README.md") == "# Mine" && !s.has(".store"));
    s.copy("a", "clone");
    s.as_cloned("clone");
    s.ok("e.toml --out clone").says(" 24 of 24");
    s.assert_same_results("a", "clone");
}

#[test]
fn a_second_run_in_a_folder_is_refused() {
    let s = Scratch::with("e.toml", SWEEP);
    let killed = kill_when(&s, "e.toml --out a --threads 1 --set trials=50000", || {
        let has_begun = s.has("a/.store/1.log");
        for arguments in ["e.toml --out a", "e.toml --out a --fresh"].iter().filter(|_| has_begun) {
            s.refuses(arguments, "another run is using");
        }
        has_begun
    });
    assert!(killed);
    s.ok("e.toml --out a");
}
