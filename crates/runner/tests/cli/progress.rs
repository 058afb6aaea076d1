//! What a terminal shows while a command works. util-linux's `script` provides the terminal.

use crate::support::{SWEEP, Scratch, cliques};

#[test]
fn every_command_shows_its_work_on_a_terminal_and_only_there() {
    let s = Scratch::with("e.toml", SWEEP);
    s.write("g.txt", cliques(2, 4) + "0 4\n");
    let commands: [(&str, &[&str]); 8] = [
        ("e.toml --dry-run", &["reading", "estimating"]),
        ("e.toml --out a", &["reading", "0%", "writing"]),
        ("merge a --out b", &["reading", "copying", "writing"]),
        ("plot a", &["reading", "drawing"]),
        ("compare a b", &["comparing"]),
        ("export e.toml --all --out graphs", &["exporting"]),
        ("cluster g.txt -k 2 --plot g.svg", &["reading", "clustering", "drawing"]),
        ("spectrum g.txt -k 2 --save arrays", &["reading", "solving", "saving"]),
    ];
    for (arguments, stages) in commands {
        let script = format!("TERM=xterm script -qec \"'$0' {arguments} >/dev/null\" /dev/null");
        let (shown, piped) = (s.shell(&script).exits(0).out, s.ok(arguments).err);
        for stage in stages {
            assert!(shown.contains(stage), "`{arguments}` does not show `{stage}`: {shown:?}");
            assert!(!piped.contains(stage), "`{arguments}`: {piped:?}");
        }
        assert!(!piped.contains(['\r', '\x1b']), "`{arguments}`: {piped:?}");
    }
}
