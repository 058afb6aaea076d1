//! Labels, typeset glyph by glyph so that their size is known exactly.

use std::ops::Add;

use super::{font, math};

/// A typeset label. A string converts to exactly that text; mathematics needs [`Text::math`].
/// A character that the font lacks is shown by its number, as in `[U+4E2D]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    pub(super) glyphs: Vec<Glyph>,
    /// In ems, like every length here.
    pub(super) width: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Glyph {
    pub character: char,
    pub x: f64,
    pub rise: f64,
    pub scale: f64,
    /// The length of the bar that a root sign extends over its argument.
    pub bar: f64,
}

impl Glyph {
    pub fn letter(&self) -> std::sync::Arc<font::Letter> {
        font::letter(self.character).expect("only characters of the font are typeset")
    }

    pub fn end(&self) -> f64 {
        self.x + self.letter().advance * self.scale
    }
}

impl Text {
    /// Mathematics in a subset of TeX, or text with mathematics between dollar signs.
    ///
    /// # Panics
    /// On bad markup: use [`Text::try_math`] for anything that a user wrote.
    pub fn math(markup: &str) -> Self {
        Self::try_math(markup).unwrap_or_else(|problem| panic!("{markup}: {problem}"))
    }

    pub fn try_math(markup: &str) -> Result<Self, String> {
        math::typeset(markup)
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
        self.glyphs.is_empty()
    }

    pub(super) fn characters(&self) -> String {
        self.glyphs.iter().map(|glyph| glyph.character).collect()
    }

    pub(super) fn push(&mut self, character: char) {
        let character = if character.is_whitespace() { ' ' } else { character };
        let Some(letter) = font::letter(character) else {
            return format!("[U+{:04X}]", character as u32).chars().for_each(|c| self.push(c));
        };
        // The root sign hangs below the baseline in a mathematical font.
        let rise = if character == '√' { 0.78 } else { 0.0 };
        self.glyphs.push(Glyph { character, x: self.width, rise, scale: 1.0, bar: 0.0 });
        self.width += letter.advance;
    }

    /// Sets `other` at `x`, raised and scaled.
    pub(super) fn place(&mut self, other: &Self, x: f64, rise: f64, scale: f64) {
        self.glyphs.extend(other.glyphs.iter().map(|glyph| Glyph {
            character: glyph.character,
            x: x + glyph.x * scale,
            rise: rise + glyph.rise * scale,
            scale: glyph.scale * scale,
            bar: glyph.bar * scale,
        }));
        self.width = self.width.max(x + other.width * scale);
    }

    /// The height above the baseline and the depth below it, at least those of ordinary letters.
    pub(super) fn extent(&self) -> (f64, f64) {
        self.glyphs.iter().fold((0.76, 0.26), |(above, below), glyph| {
            let letter = glyph.letter();
            let at = |height: f64| glyph.rise + height * glyph.scale;
            (at(letter.top).max(above), (-at(letter.bottom)).max(below))
        })
    }

    /// Lines no wider than `width`, broken at spaces where there are any.
    pub(super) fn wrap(&self, width: f64) -> Vec<Self> {
        let mut lines = Vec::new();
        let mut rest = &self.glyphs[..];
        while let Some(first) = rest.first() {
            let fitting = rest.iter().take_while(|g| g.end() - first.x <= width + 1e-9).count();
            let space = rest.iter().take(fitting + 1).rposition(|glyph| glyph.character == ' ');
            let (end, next) = match space {
                Some(space) if space > 0 && fitting < rest.len() => (space, space + 1),
                _ => (fitting.max(1), fitting.max(1)),
            };
            let glyphs: Vec<_> =
                rest[..end].iter().map(|g| Glyph { x: g.x - first.x, ..*g }).collect();
            lines.push(Self { width: glyphs.iter().map(Glyph::end).fold(0.0, f64::max), glyphs });
            rest = &rest[next..];
        }
        lines
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        let mut text = Self::default();
        string.chars().for_each(|character| text.push(character));
        text
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        string.as_str().into()
    }
}

impl<T: Into<Text>> Add<T> for Text {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        self.place(&other.into(), self.width, 0.0, 1.0);
        self
    }
}
