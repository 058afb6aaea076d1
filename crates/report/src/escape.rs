//! Users' text inside other languages.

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
