//! Text for people.

use experiment::{AtPath, Result};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use std::io::Write;
use std::time::Duration;

/// Writes to standard output. A reader that has gone, as with `| head`, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.writing("standard output".as_ref()),
    }
}

pub fn print_line(text: impl std::fmt::Display) -> Result<()> {
    print(|out| writeln!(out, "{text}"))
}

/// Writes a line to standard error, which may itself be on a full disk.
pub fn note(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// On a terminal only. It goes when it is dropped.
pub fn progress_bar(total: u64, what: String) -> ProgressBar {
    start(
        ProgressBar::new(total).with_message(what),
        "{msg} {wide_bar} {percent}% ({elapsed}{left})",
    )
}

/// The same for work of unknown length.
pub fn spinner(what: &'static str) -> ProgressBar {
    start(ProgressBar::new_spinner().with_message(what), "{spinner} {msg} ({elapsed})")
}

/// Shows a spinner during `work`, which must print nothing.
pub fn spinning<T>(what: &'static str, work: impl FnOnce() -> T) -> T {
    let _bar = spinner(what);
    work()
}

/// Draws the bar at once and keeps its clock going, since one step may take minutes.
fn start(bar: ProgressBar, template: &str) -> ProgressBar {
    let left = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        if state.pos() > 0 {
            let _ = write!(out, ", {:#} left", HumanDuration(state.eta()));
        }
    };
    let style = ProgressStyle::with_template(template).expect("a valid template");
    let bar = bar.with_style(style.with_key("left", left)).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.tick();
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}
