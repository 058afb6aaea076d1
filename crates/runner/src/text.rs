//! Text for people, and users' text inside other languages.

use crate::error::{AtPath, Result};
use std::io::Write;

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

/// "unknown `what` `name`", with the nearest valid name.
pub fn unknown<'a>(what: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let lower = name.to_lowercase();
    let likeness = |other: &str| {
        strsim::jaro_winkler(&lower, other) + strsim::normalized_damerau_levenshtein(&lower, other)
    };
    match valid.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!("unknown {what} `{name}`; the nearest valid name is `{nearest}`"),
        None => format!("unknown {what} `{name}`; none is defined"),
    }
}

/// This many significant digits, in scientific notation for very large and small numbers.
pub fn significant(number: f64, digits: usize) -> String {
    let scientific = format!("{number:.*e}", digits - 1);
    match scientific.parse::<f64>() {
        Ok(rounded) if rounded == 0.0 || (1e-3..1e6).contains(&rounded.abs()) => {
            rounded.to_string()
        }
        _ => scientific,
    }
}

/// Columns padded to one width each.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .enumerate()
            .map(|(column, cell)| format!("{cell:0$}", width(column).unwrap_or(0)));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn markdown(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '#' | '$' | '~' => {
            format!("\\{c}")
        }
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}

/// A code span, fenced by more backticks than it holds.
pub fn markdown_code(text: &str) -> String {
    let ticks = text.matches('`').count();
    let (fence, space) = ("`".repeat(ticks + 1), if ticks > 0 { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}

/// LaTeX's names for α to ω.
const GREEK: &str = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi \
                     mathit{o} pi rho varsigma sigma tau upsilon phi chi psi omega";

/// For a typewriter font, which has every ASCII character at its own code. A character that plain
/// pdflatex would stop at is shown by its number, as in the figures.
pub fn latex_typewriter(text: &str) -> String {
    let escape = |c: char| match c {
        '\'' => "\\textquotesingle{}".into(),
        '`' => "\\textasciigrave{}".into(),
        _ if c.is_ascii_punctuation() => format!("{{\\char{}}}", c as u32),
        ' '..='~' | 'À'..='ÿ' if !"ÐðÞþ".contains(c) => String::from(c),
        _ => match (c as usize).checked_sub('α' as usize).and_then(|i| GREEK.split(' ').nth(i)) {
            Some(name) => format!("$\\{name}$"),
            None => format!("[U+{:04X}]", c as u32),
        },
    };
    format!("\\texttt{{{}}}", text.chars().map(escape).collect::<String>())
}

/// One word of a POSIX shell.
pub fn shell(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-./=,:+".contains(c);
    if word.chars().all(plain) && !word.is_empty() && !word.starts_with('=') {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', "'\\''"))
    }
}
