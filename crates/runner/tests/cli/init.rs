//! `runner init`.

use crate::support::{Scratch, in_crate};

#[test]
fn every_experiment_is_bundled_and_the_main_one_runs() {
    let s = Scratch::with("notes.txt", "mine");
    s.ok("init");
    for entry in std::fs::read_dir(in_crate("../../experiments")).unwrap().map(Result::unwrap) {
        if entry.path().is_file() {
            let name = format!("experiments/{}", entry.file_name().display());
            assert_eq!(s.bytes(&name), std::fs::read(entry.path()).unwrap(), "{name}");
        }
    }
    s.shell("test -x scripts/slurm_submit.sh").exits(0);
    s.ok("experiments/sbm.toml --set trials=1 --set cluster_size=30");
    assert!(s.has("results/sbm/theorem1.pdf"));
}

#[test]
fn an_edited_experiment_is_not_overwritten() {
    let s = Scratch::with("notes.txt", "mine");
    s.ok("init");
    s.ok("init");
    s.write("experiments/sbm.toml", "trials = 5");
    s.refuses("init", "exists with other content");
    assert_eq!(s.read("experiments/sbm.toml"), "trials = 5");
}
