//! Parses a small subset of TeX.

use std::iter::Peekable;
use std::str::Chars;

use super::symbols::sign_named;

/// No label needs more, and the limit keeps the parser's recursion off the end of the stack.
const DEEPEST: usize = 16;
const FUNCTIONS: [&str; 9] = ["min", "max", "log", "ln", "exp", "sin", "cos", "tan", "det"];
/// Each with its combining character.
const ACCENTS: [(&str, char); 3] = [("bar", '\u{304}'), ("hat", '\u{302}'), ("tilde", '\u{303}')];

/// A stretch of a label.
#[derive(Clone, Debug)]
pub enum Piece {
    Words(String),
    Formula(Vec<Atom>),
}

/// A part of a formula.
#[derive(Clone, Debug)]
pub enum Atom {
    Sign(char),
    Calligraphic(char),
    /// Its name, and whether a space follows.
    Function(&'static str, bool),
    ThinSpace,
    Upright(Vec<Piece>),
    Group(Vec<Atom>),
    Subscript(Box<Atom>),
    Superscript(Box<Atom>),
    Root(Box<Atom>),
    Accent((&'static str, char), Box<Atom>),
    Fraction(Box<[Atom; 2]>),
}

/// A formula, or words with formulas between dollar signs.
pub fn parse(markup: &str) -> Result<Vec<Piece>, String> {
    let mut parser = Parser { rest: markup.chars().peekable(), depth: 0 };
    match markup.replace("\\$", "").contains('$') {
        true => parser.words(None),
        false => Ok(vec![Piece::Formula(parser.formula(None)?)]),
    }
}

struct Parser<'a> {
    rest: Peekable<Chars<'a>>,
    depth: usize,
}

impl Parser<'_> {
    /// The next character, or none at `end`.
    fn next_before(&mut self, end: Option<char>) -> Result<Option<char>, String> {
        match (self.rest.next(), end) {
            (None, Some(end)) => Err(format!("a closing {end} is missing")),
            (next, _) => Ok(next.filter(|_| next != end)),
        }
    }

    fn words(&mut self, end: Option<char>) -> Result<Vec<Piece>, String> {
        let (mut pieces, mut words) = (Vec::new(), String::new());
        while let Some(character) = self.next_before(end)? {
            match character {
                '$' => {
                    pieces.push(Piece::Words(std::mem::take(&mut words)));
                    pieces.push(Piece::Formula(self.formula(Some('$'))?));
                }
                '\\' => words.push(match self.rest.next_if(char::is_ascii_punctuation) {
                    Some(',') => ' ',
                    Some(sign) => sign,
                    None if end.is_none() => '\\',
                    None => return Err("put commands outside \\text and \\mathrm".into()),
                }),
                _ => words.push(character),
            }
        }
        pieces.push(Piece::Words(words));
        Ok(pieces)
    }

    fn formula(&mut self, end: Option<char>) -> Result<Vec<Atom>, String> {
        let mut atoms = Vec::new();
        while let Some(character) = self.next_before(end)? {
            atoms.push(match character {
                ' ' => continue,
                '_' => Atom::Subscript(self.argument()?.into()),
                '^' => Atom::Superscript(self.argument()?.into()),
                _ => self.atom(character)?,
            });
        }
        Ok(atoms)
    }

    /// Braces around a single sign are dropped, so that an accent finds the letter.
    fn argument(&mut self) -> Result<Atom, String> {
        let first = self.rest.find(|&next| next != ' ').ok_or("an argument is missing")?;
        Ok(match self.atom(first)? {
            Atom::Group(atoms) if matches!(atoms[..], [Atom::Sign(_)]) => atoms[0].clone(),
            atom => atom,
        })
    }

    fn atom(&mut self, first: char) -> Result<Atom, String> {
        self.depth += 1;
        let atom = match first {
            _ if self.depth > DEEPEST => Err("the braces nest too deeply".into()),
            '{' => self.formula(Some('}')).map(Atom::Group),
            '}' => Err("a } closes nothing".into()),
            '\\' => self.command(),
            _ => Ok(Atom::Sign(first)),
        };
        self.depth -= 1;
        atom
    }

    fn command(&mut self) -> Result<Atom, String> {
        let mut name: String =
            std::iter::from_fn(|| self.rest.next_if(char::is_ascii_alphabetic)).collect();
        if name.is_empty() {
            name.extend(self.rest.next());
        }
        if let Some(sign) = sign_named(&name) {
            return Ok(Atom::Sign(sign));
        }
        if let Some(function) = FUNCTIONS.into_iter().find(|&function| function == name) {
            return Ok(Atom::Function(function, self.rest.peek() == Some(&' ')));
        }
        if let Some(accent) = ACCENTS.into_iter().find(|accent| accent.0 == name) {
            return Ok(Atom::Accent(accent, self.argument()?.into()));
        }
        Ok(match name.as_str() {
            "text" | "mathrm" if self.rest.next() == Some('{') => {
                Atom::Upright(self.words(Some('}'))?)
            }
            "sqrt" => match self.argument()? {
                Atom::Sign('[') => return Err("\\sqrt takes no index: write a power".into()),
                radicand => Atom::Root(radicand.into()),
            },
            "frac" => Atom::Fraction([self.argument()?, self.argument()?].into()),
            "mathcal" => calligraphic(self.argument()?)?,
            "," => Atom::ThinSpace,
            " " | "{" | "}" | "$" | "%" | "_" | "&" | "#" => {
                Atom::Upright(vec![Piece::Words(name)])
            }
            _ => return Err(format!("\\{name} is not among the commands that labels know")),
        })
    }
}

fn calligraphic(atom: Atom) -> Result<Atom, String> {
    match atom {
        Atom::Sign(capital @ 'A'..='Z') => Ok(Atom::Calligraphic(capital)),
        Atom::Group(all) => {
            all.into_iter().map(calligraphic).collect::<Result<_, _>>().map(Atom::Group)
        }
        _ => Err("\\mathcal takes only the capitals A to Z".into()),
    }
}
