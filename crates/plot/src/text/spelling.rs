//! Parsed markup as LaTeX and as plain text, for captions.

use super::markup::{Atom, Piece};
use super::symbols::{calligraphic, italic, name_of};

/// What pdflatex reads as UTF-8 and can set in its default font encoding.
const LATIN: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ\
    ĀāĂăĆćČčĎďĒēĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŪūŮůŰűŹźŻżŽž–—‘’“”";

pub fn latex(pieces: &[Piece]) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Words(words) => words.chars().map(latex_character).collect(),
        Piece::Formula(atoms) if atoms.is_empty() => String::new(),
        Piece::Formula(atoms) => format!("${}$", latex_formula(atoms)),
    };
    // TeX would join two hyphens into a dash.
    pieces.iter().map(piece).collect::<String>().replace("--", "-{}-").replace("--", "-{}-")
}

fn latex_character(character: char) -> String {
    match character {
        '#' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        // The text forms of these four come from a font that many installations have only as bitmaps.
        '`' => r"\texttt{\char18}".into(),
        '$' => r"$\$$".into(),
        '°' => r"$^\circ$".into(),
        'µ' => r"$\mu$".into(),
        '"' => r"\texttt{\char34}".into(),
        // A bracket could end the optional argument of a caption.
        '[' | ']' => format!("{{{character}}}"),
        _ if character.is_whitespace() => " ".into(),
        '<' | '>' | '|' => format!("${character}$"),
        _ if character.is_ascii_graphic() || LATIN.contains(character) => character.into(),
        _ => latex_sign(character).map_or_else(
            || format!("{{[}}U+{:04X}{{]}}", character as u32),
            |sign| format!("${sign}$"),
        ),
    }
}

/// The character in mathematics, if it belongs there.
fn latex_sign(sign: char) -> Option<String> {
    let digit = |digits: &str| digits.chars().position(|digit| digit == sign);
    let forms = ('!'..='z').chain('α'..='ϵ');
    let sign = forms.into_iter().find(|&plain| italic(plain) == sign).unwrap_or(sign);
    match sign {
        '\'' => Some("{'}".into()),
        _ if sign.is_ascii_alphanumeric() || "!()*+,-./:;<=>?@[]|".contains(sign) => {
            Some(sign.into())
        }
        _ => (name_of(sign).map(|name| format!("\\{name} ")))
            .or_else(|| digit("⁰¹²³⁴⁵⁶⁷⁸⁹").map(|digit| format!("{{}}^{digit}{{}}")))
            .or_else(|| digit("₀₁₂₃₄₅₆₇₈₉").map(|digit| format!("{{}}_{digit}{{}}"))),
    }
}

fn latex_formula(atoms: &[Atom]) -> String {
    let mut formula = String::new();
    // Whether the last atom has a subscript and a superscript: TeX refuses a second one.
    let mut taken = [false; 2];
    for atom in atoms {
        match atom {
            Atom::Subscript(_) | Atom::Superscript(_) => {
                let slot = usize::from(matches!(atom, Atom::Superscript(_)));
                if taken[slot] {
                    formula += "{}";
                    taken = [false; 2];
                }
                taken[slot] = true;
            }
            _ => taken = [false; 2],
        }
        formula += &latex_atom(atom);
    }
    formula
}

fn latex_atom(atom: &Atom) -> String {
    // The empty group keeps TeX from moving an accent's scripts onto the accent around it.
    let braced = |atom: &Atom| match atom {
        Atom::Group(atoms) if atoms.len() > 1 && matches!(atoms[0], Atom::Accent(..)) => {
            format!("{{{{}}{}}}", latex_formula(atoms))
        }
        Atom::Group(atoms) => format!("{{{}}}", latex_formula(atoms)),
        _ => format!("{{{}}}", latex_atom(atom)),
    };
    match atom {
        Atom::Sign(sign) => {
            latex_sign(*sign).unwrap_or_else(|| format!("\\textrm{{{}}}", latex_character(*sign)))
        }
        Atom::Calligraphic(capital) => format!("\\mathcal{{{capital}}}"),
        Atom::Function(name, _) => format!("\\{name} "),
        Atom::ThinSpace => r"\,".into(),
        // Without amsmath, only \mathrm shrinks in a script.
        Atom::Upright(pieces) => match latex(pieces) {
            word if word.chars().all(|c| c.is_ascii_alphanumeric()) => {
                format!("\\mathrm{{{word}}}")
            }
            words => format!("\\textrm{{{words}}}"),
        },
        Atom::Group(_) => braced(atom),
        Atom::Subscript(script) => format!("_{}", braced(script)),
        Atom::Superscript(script) => format!("^{}", braced(script)),
        Atom::Root(radicand) => format!("\\sqrt{}", braced(radicand)),
        Atom::Accent((name, _), base) => format!("\\{name}{}", braced(base)),
        Atom::Fraction(parts) => format!("\\frac{}{}", braced(&parts[0]), braced(&parts[1])),
    }
}

pub fn plain(pieces: &[Piece]) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Words(words) => words.replace(|c: char| c.is_whitespace() || c.is_control(), " "),
        Piece::Formula(atoms) => plain_formula(atoms),
    };
    pieces.iter().map(piece).collect()
}

fn plain_formula(atoms: &[Atom]) -> String {
    let is_operand =
        |atom: &Atom| !matches!(atom, Atom::Sign('=' | '<' | '>' | '≤' | '≥' | '+' | '-'));
    let spell = |(index, atom): (usize, &Atom)| {
        let (before, after) = (atoms[..index].last(), atoms.get(index + 1));
        let touched = before.into_iter().chain(after).any(is_operand);
        let starts_word = |next: &Atom| plain_atom(next).starts_with(char::is_alphanumeric);
        match atom {
            // On one line, a neighbour would seem to be part of these.
            Atom::Fraction(_) if touched => format!("({})", plain_atom(atom)),
            Atom::Subscript(_) | Atom::Superscript(_) | Atom::Root(_)
                if after.is_some_and(starts_word) =>
            {
                plain_atom(atom) + " "
            }
            _ => plain_atom(atom),
        }
    };
    atoms.iter().enumerate().map(spell).collect()
}

fn plain_atom(atom: &Atom) -> String {
    let enclosed = |atom: &Atom| match plain_atom(atom) {
        short if short.chars().count() == 1 || short.chars().all(|c| c.is_ascii_digit()) => short,
        long => format!("({long})"),
    };
    match atom {
        Atom::Sign('-') => "−".into(),
        Atom::Sign(sign) => plain(&[Piece::Words(sign.to_string())]),
        Atom::Calligraphic(capital) => calligraphic(*capital).into(),
        Atom::Function(name, spaced) => format!("{name}{}", if *spaced { " " } else { "" }),
        Atom::ThinSpace => " ".into(),
        Atom::Upright(pieces) => plain(pieces),
        Atom::Group(atoms) => plain_formula(atoms),
        Atom::Subscript(script) => format!("_{}", enclosed(script)),
        Atom::Superscript(script) => format!("^{}", enclosed(script)),
        Atom::Root(radicand) => format!("√{}", enclosed(radicand)),
        Atom::Accent((_, accent), base) => format!("{}{accent}", enclosed(base)),
        Atom::Fraction(parts) => format!("{}/{}", enclosed(&parts[0]), enclosed(&parts[1])),
    }
}
