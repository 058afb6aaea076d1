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

/// A LaTeX float of this `kind`, `figure` or `table`. The body shrinks if the line is too narrow.
pub fn latex_float(
    kind: &str,
    is_wide: bool,
    name: &str,
    body: &str,
    caption: &plot::Text,
) -> String {
    let body = format!(
        "\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n{body}}}"
    );
    let caption = format!("\\caption{{{}}}\n\\label{{{}:{name}}}", caption.to_latex(), &kind[..3]);
    let (packages, parts) = match kind {
        "table" => ("booktabs,graphicx", [caption, r"\smallskip\small".into(), body].join("\n")),
        _ => ("graphicx", [body, caption].join("\n")),
    };
    let kind = format!("{kind}{}", if is_wide { "*" } else { "" });
    format!(
        "% Needs \\usepackage{{{packages}}}.\n\\begin{{{kind}}}[tp]\n\\centering\n{parts}\n\\end{{{kind}}}\n"
    )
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
