//! Many files in one block, and many trials in one export.

use crate::support::{SWEEP, Scratch, cliques};

/// Three barbells, of which the truth of one fits no other.
fn barbells() -> Scratch {
    let s = Scratch::with("set/notes.md", "");
    for (name, size) in [("2", 4), ("10", 5), ("1", 6)] {
        s.write(&format!("set/g{name}.txt"), cliques(2, size) + &format!("0 {size}\n"));
        s.write(
            &format!("set/g{name}.truth.txt"),
            String::from_iter((0..2 * size).map(|v| format!("{v} {}\n", v / size))),
        );
    }
    s
}

fn run(s: &Scratch, block: &str) -> Vec<String> {
    s.write(
        "e.toml",
        format!("figure = [{{ kind = 'line', x = 'n', y = 'ari' }}]\n[graph]\n{block}"),
    );
    s.ok("e.toml --out a");
    assert!(s.table("a/methods.csv").iter().all(|row| row.number("ari") == 1.0));
    s.column("a/trials.csv", "n")
}

#[test]
fn lists_of_files_truths_and_labels_are_paired() {
    let s = barbells();
    let lists =
        "file = ['set/g2.txt', 'set/g10.txt']\ntruth = ['set/g2.truth.txt', 'set/g10.truth.txt']";
    assert_eq!(run(&s, &format!("{lists}\nlabel = ['small', 'large']")), ["8", "10"]);
    assert_eq!(s.column("a/trials.csv", "label"), ["small", "large"]);
    s.refuses("e.toml --set label=['a','b','c']", "one entry for each of the 2 files");
}

#[test]
fn a_pattern_finds_its_files_and_their_truths() {
    let s = barbells();
    assert_eq!(run(&s, "file = 'set/g*.txt'\ntruth = 'set/g*.truth.txt'"), ["12", "8", "10"]);
    s.refuses("e.toml --set file=set/h*.txt", "no file matches");
    s.remove("set");
    s.ok("plot a");
}

#[test]
fn an_index_gives_parameters_however_it_was_saved() {
    let s = barbells();
    s.write(
        "set/index.csv",
        "file,truth,mu,n,kind\ng2.txt,g2.truth.txt,0.5,8,a\ng10.txt,g10.truth.txt,0.25,10,b\n",
    );
    assert_eq!(run(&s, "index = 'set/index.csv'"), ["8", "10"]);
    let clean = s.read("a/trials.csv");
    assert_eq!(
        [s.column("a/trials.csv", "mu"), s.column("a/trials.csv", "given_n")],
        [["0.5", "0.25"], ["8.0", "10.0"]]
    );
    s.write(
        "set/index.csv",
        "\u{feff}My graphs\r\n\r\nFile;Truth;mu;n;kind\r\ng2.txt;g2.truth.txt;0,5;8;a\r\n;;;;\r\ng10.txt;g10.truth.txt;0,25;10;b\r\n",
    );
    s.ok("e.toml --out a").says(" 0 of 2");
    assert_eq!(s.read("a/trials.csv"), clean);
    s.ok("plot a --set figure.x=mu");
    assert_eq!(s.column("a/line-ari-mu.csv", "mu"), ["0.25", "0.5"]);
    s.write("set/index.csv", "graph,mu\ng2.txt,1\n");
    s.refuses("e.toml", "column `file`");
}

#[test]
fn export_takes_trials_points_or_all() {
    let s = Scratch::ran(SWEEP);
    let (ids, points) = (s.column("a/trials.csv", "trial"), s.column("a/summary.csv", "point"));
    s.ok(&format!("export e.toml --trial {} {} --trial {} --out some", ids[0], ids[7], points[3]))
        .says("8 folders");
    s.ok("export e.toml --all --out all").says("24 folders");
    s.ok(&format!("export e.toml --trial {} --out one", ids[23]));
    assert!(
        ["some", "all"]
            .iter()
            .all(|it| s.read(&format!("{it}/{}/graph.tsv", ids[23])) == s.read("one/graph.tsv"))
    );
}
