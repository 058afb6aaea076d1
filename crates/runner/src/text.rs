//! Text for people.

use experiment::{AtPath, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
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
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}%, {eta} left {msg}");
    let bar = ProgressBar::new(total).with_finish(ProgressFinish::AndClear).with_prefix(what);
    bar.with_style(style.expect("a valid template"))
}

/// The same for work of unknown length.
pub fn spinner(what: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{spinner} {msg} ({elapsed})").expect("a valid template");
    let bar = ProgressBar::new_spinner().with_style(style).with_message(what);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar.with_finish(ProgressFinish::AndClear)
}
