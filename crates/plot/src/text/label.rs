//! Labels, typeset glyph by glyph so that their size is known exactly.

use std::ops::Add;

use super::markup::{self, Piece};
use super::run::Run;
use super::{font, math, spelling};

/// A typeset label. A string converts to exactly that text; mathematics needs [`Text::math`].
/// A character that the font lacks is shown by its number, as in `[U+4E2D]`.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pieces: Vec<Piece>,
    pub(crate) run: Run,
}

impl Text {
    /// Mathematics in a subset of TeX, or text with mathematics between dollar signs.
    ///
    /// # Panics
    /// On bad markup: use [`Text::try_math`] for anything that a user wrote.
    pub fn math(markup: &str) -> Self {
        Self::try_math(markup).unwrap_or_else(|problem| panic!("{markup}: {problem}"))
    }

    /// Like [`Text::math`], but bad markup is an error that says what is wrong.
    pub fn try_math(markup: &str) -> Result<Self, String> {
        markup::parse(markup).map(Self::of)
    }

    /// A number in its shortest form, with a power of ten if it is very large or small.
    pub fn number(value: f64) -> Self {
        if value == 0.0 || !value.is_finite() || (1e-3..1e5).contains(&value.abs()) {
            return (value + 0.0).to_string().replace('-', "−").replace("inf", "∞").as_str().into();
        }
        let scientific = format!("{value:e}");
        let (mantissa, exponent) = scientific.split_once('e').expect("scientific notation");
        let factor = if mantissa == "1" { String::new() } else { format!("{mantissa}{{×}}") };
        Self::math(&format!("{factor}10^{{{exponent}}}"))
    }

    /// The first character of `text` that the font lacks.
    pub fn missing_character(text: &str) -> Option<char> {
        text.chars()
            .find(|&character| !character.is_whitespace() && font::letter(character).is_none())
    }

    /// The parts with `separator` between them.
    pub fn join(parts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let parts = parts.into_iter().filter(|part| !part.is_empty());
        parts.reduce(|joined, part| joined + separator + part).unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.run.glyphs.is_empty()
    }

    /// LaTeX for running text or a caption, which pdflatex sets without any package. A character
    /// that it has no glyph for is shown by its number.
    pub fn to_latex(&self) -> String {
        spelling::latex(&self.pieces)
    }

    /// One line of Unicode, with mathematics written as in `λ_(k+1)`.
    pub fn to_plain(&self) -> String {
        spelling::plain(&self.pieces)
    }

    /// The plain text, escaped so that Markdown shows it as it is, in a paragraph or a table.
    pub fn to_markdown(&self) -> String {
        let plain = self.to_plain();
        let plain = plain.trim_start();
        // After leading digits or none, these signs would start a list or underline a heading.
        let digits = plain.bytes().take_while(u8::is_ascii_digit).count();
        let escaped = plain.char_indices().flat_map(|(at, sign)| {
            let special = r"\`*_[]<>&|~$#".contains(sign) || at == digits && "-+=.)".contains(sign);
            special.then_some('\\').into_iter().chain([sign])
        });
        escaped.collect()
    }

    fn of(pieces: Vec<Piece>) -> Self {
        Self { run: math::typeset(&pieces), pieces }
    }
}

/// Labels are equal if they look the same.
impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.run == other.run
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        string.to_owned().into()
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self::of(vec![Piece::Words(string)])
    }
}

impl<T: Into<Text>> Add<T> for Text {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        let other = other.into();
        self.run.place(&other.run, self.run.width, 0.0, 1.0);
        self.pieces.extend(other.pieces);
        self
    }
}
