//! Methods that are other programs.

use crate::support::{SWEEP, Scratch};

/// Puts each vertex into the cluster of its number modulo its second argument.
const MODULO: &str =
    r#"awk -v k="$2" '!/^#/ { for (i = 1; i <= 2; i++) if (!seen[$i]++) print $i, $i % k }' "$1""#;

fn with_command(table: &str) -> Scratch {
    let sweep = SWEEP.replace("trials = 6", "trials = 1");
    let s = Scratch::with(
        "own/e.toml",
        &format!("methods = ['ellipsoid', 'mine']\n{sweep}[method.mine]\n{table}"),
    );
    s.write("own/mine.sh", format!("echo \"$3\" >> calls\n{MODULO}"));
    s
}

fn own_rows(s: &Scratch, name: &str) -> Vec<String> {
    let rows = s.table("a/methods.csv");
    rows.iter().filter(|row| &row["method"] == "mine").map(|row| row[name].into()).collect()
}

#[test]
fn a_command_runs_only_when_allowed_and_again_only_when_its_script_changes() {
    let s = with_command(
        "command = ['sh', 'mine.sh', '{graph}', '{parts}', '$(touch hacked) {k} {other}']\nparts = [2, 3]",
    );
    s.refuses("own/e.toml --out a", "--allow-commands");
    assert!(!s.has("a") && !s.has("own/calls"));
    s.ok("own/e.toml --out a --allow-commands");
    assert_eq!(own_rows(&s, "smallest_cluster"), ["15", "10"].repeat(4));
    assert_eq!(s.read("own/calls"), "$(touch hacked) 2 {other}\n".repeat(8));

    let theory = s.column("a/timings.csv", "theory_seconds");
    s.remove("own/calls");
    for arguments in
        ["own/e.toml --out a --allow-commands", "plot a", "merge a --out b", "compare a b"]
    {
        s.ok(arguments);
    }
    assert!(!s.has("own/calls") && !s.has("own/hacked"));
    s.write("own/mine.sh", MODULO.replace("$i % k", "($i < 4)"));
    s.ok("own/e.toml --out a --allow-commands");
    assert_eq!(own_rows(&s, "smallest_cluster"), ["4"; 8]);
    assert_eq!(s.column("a/timings.csv", "theory_seconds"), theory);
}

#[test]
fn a_crash_a_hang_and_bad_output_are_that_rows_error() {
    for (script, message) in [
        ("echo 'no such module' >&2; exit 7", "exit status: 7: no such module"),
        ("kill -SEGV $$", "signal"),
        ("sleep 100 & wait", "timeout of 0.5 s"),
        ("echo 0 0; echo 1 1", "printed no partition"),
        ("", "printed no partition"),
    ] {
        let s = with_command("command = ['sh', 'mine.sh']\ntimeout = 0.5");
        s.write("own/mine.sh", script);
        s.run("own/e.toml --out a --allow-commands").exits(1);
        assert!(
            own_rows(&s, "error").iter().all(|error| error.contains(message)),
            "{:?}",
            own_rows(&s, "error")
        );
        let point = &s.table("a/summary.csv")[0];
        assert!(point.number("ellipsoid_ari_mean") == 1.0 && point["mine_ari_mean"].is_empty());
    }
}

#[test]
fn a_failed_command_is_tried_again() {
    let s = with_command("command = ['sh', 'mine.sh', '{graph}', '{k}']");
    s.write("own/mine.sh", format!("test -e installed || exit 1\n{MODULO}"));
    s.run("own/e.toml --out a --allow-commands").exits(1);
    s.write("own/installed", "");
    s.ok("own/e.toml --out a --allow-commands").says(" 4 of 4");
}

#[test]
fn a_faulty_command_table_is_refused() {
    for (table, message) in [
        ("command = 'sh mine.sh'", "no shell"),
        ("command = ['sh']\nrate = 2", "would do nothing"),
        ("command = ['sh']\ntimeout = 0", "positive"),
    ] {
        with_command(table).refuses("own/e.toml --allow-commands", message);
    }
}

#[test]
fn a_file_that_a_setting_names_is_watched_too() {
    let s = with_command(
        "command = ['sh', '{script}', '{graph}', '{k}']\nscript = ['mine.sh', 'other.sh']",
    );
    s.write("own/other.sh", MODULO);
    s.ok("own/e.toml --out a --allow-commands");
    s.remove("own/calls");
    s.write("own/other.sh", MODULO.replace("$i % k", "($i < 4)"));
    s.ok("own/e.toml --out a --allow-commands");
    assert_eq!(own_rows(&s, "smallest_cluster"), ["15", "4"].repeat(4));
    assert!(!s.has("own/calls"));
}
