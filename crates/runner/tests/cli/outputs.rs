//! No input, no other output and no edit of the user's is overwritten.

use crate::support::{SWEEP, Scratch, cliques};

#[test]
fn an_input_is_spared_however_it_is_reached() {
    let graph = cliques(2, 4) + "3 4\n";
    let s = Scratch::with("g.txt", &graph);
    std::fs::hard_link(s.path("g.txt"), s.path("link.txt")).unwrap();
    s.write("arrays/vertices.csv", &graph);
    for arguments in [
        "cluster g.txt -k 2 -o link.txt",
        "cluster - -k 2 -o g.txt < g.txt",
        "cluster g.txt -k 2 >> link.txt",
        "spectrum arrays/vertices.csv -k 2 --save arrays",
    ] {
        s.shell(&format!("\"$0\" {arguments}")).exits(2).says("is an input");
    }
    assert!(s.read("g.txt") == graph && s.read("arrays/vertices.csv") == graph);
    s.shell("\"$0\" cluster g.txt -k 2 -o /dev/null --json > /dev/null").exits(0);
}

#[test]
fn two_outputs_cannot_be_one_file() {
    let s = Scratch::with("g.txt", &(cliques(2, 4) + "3 4\n"));
    std::os::unix::fs::symlink("p.svg", s.path("dangling")).unwrap();
    for arguments in
        ["-o p.svg --plot ./p.svg", "-o dangling --plot p.svg", "-o d/vertices.csv --save d"]
    {
        s.refuses(&format!("cluster g.txt -k 2 {arguments}"), "written twice");
    }
    s.shell("\"$0\" cluster g.txt -k 2 -o out --json > out").exits(2).says("written twice");
    assert!(!s.has("p.svg") && !s.has("d"));
}

#[test]
fn an_edited_result_moves_to_earlier_and_an_unedited_one_does_not() {
    let s = Scratch::ran(SWEEP);
    for (index, (command, name)) in [
        ("e.toml --out a", "summary.csv"),
        ("plot a", "rate.svg"),
        ("e.toml --out a --fresh", "verdicts.tex"),
    ]
    .into_iter()
    .enumerate()
    {
        let (path, place) = (format!("a/{name}"), format!("a/earlier/{}", index + 1));
        let original = s.read(&path);
        s.write(&path, original.clone() + "my note");
        s.ok(command).says(&place);
        assert!(
            s.read(&format!("{place}/{name}")).ends_with("my note") && s.read(&path) == original
        );
        assert_eq!(std::fs::read_dir(s.path(&place)).unwrap().count(), 1);
    }
    s.copy("a", "clone");
    s.remove("clone/earlier");
    s.as_cloned("clone");
    s.ok("e.toml --out clone");
    assert!(!s.has("clone/earlier"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_solve_that_cannot_fit_under_ulimit_is_refused() {
    let s = Scratch::with(
        "g.txt",
        &String::from_iter((0..100_000).map(|v| format!("{v} {}\n", v + 1))),
    );
    s.shell("ulimit -v 6000000; \"$0\" spectrum g.txt -k 2000").exits(2).says("fit in memory");
}
