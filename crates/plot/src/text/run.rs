//! A line of placed glyphs. Lengths are in ems.

use super::font;

/// The thickness of the bar of a root or a fraction, as in the font's own root sign.
pub const BAR_THICKNESS: f64 = 0.045;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub glyphs: Vec<Glyph>,
    pub width: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// None for the bar of a root or a fraction.
    pub character: Option<char>,
    pub x: f64,
    pub rise: f64,
    pub scale: f64,
    /// Before scaling.
    pub advance: f64,
}

impl Glyph {
    pub fn end(&self) -> f64 {
        self.x + self.advance * self.scale
    }

    /// The heights of its top and its bottom above the baseline.
    pub fn reach(&self) -> [f64; 2] {
        let letter = self.character.map(font::known);
        let own = letter.map_or([BAR_THICKNESS / 2.0, -BAR_THICKNESS / 2.0], |l| [l.top, l.bottom]);
        own.map(|height| self.rise + height * self.scale)
    }
}

impl Run {
    pub fn of(words: &str) -> Self {
        let mut run = Self::default();
        words.chars().for_each(|character| run.push(character));
        run
    }

    pub fn bar(length: f64) -> Self {
        let bar = Glyph { character: None, x: 0.0, rise: 0.0, scale: 1.0, advance: length };
        Self { glyphs: vec![bar], width: length }
    }

    fn push(&mut self, character: char) {
        let character = if character.is_whitespace() { ' ' } else { character };
        let Some(advance) = font::letter(character).map(|letter| letter.advance) else {
            return format!("[U+{:04X}]", character as u32).chars().for_each(|c| self.push(c));
        };
        // The root sign hangs below the baseline in a mathematical font.
        let rise = if character == '√' { 0.78 } else { 0.0 };
        let character = Some(character);
        self.glyphs.push(Glyph { character, x: self.width, rise, scale: 1.0, advance });
        self.width += advance;
    }

    /// Sets `other` at `x`, raised and scaled.
    pub fn place(&mut self, other: &Self, x: f64, rise: f64, scale: f64) {
        self.glyphs.extend(other.glyphs.iter().map(|glyph| Glyph {
            x: x + glyph.x * scale,
            rise: rise + glyph.rise * scale,
            scale: glyph.scale * scale,
            ..*glyph
        }));
        self.width = self.width.max(x + other.width * scale);
    }

    /// The glyphs that are not bars.
    pub fn letters(&self) -> impl Iterator<Item = (char, &Glyph)> {
        self.glyphs.iter().filter_map(|glyph| Some((glyph.character?, glyph)))
    }

    pub fn characters(&self) -> String {
        self.letters().map(|(character, _)| character).collect()
    }

    /// The height above the baseline and the depth below it, and at least these.
    pub fn reach(&self, least: (f64, f64)) -> (f64, f64) {
        let reaches = self.glyphs.iter().map(Glyph::reach);
        reaches.fold(least, |(above, below), [top, bottom]| (above.max(top), below.max(-bottom)))
    }

    /// The height and the depth, at least those of ordinary letters.
    pub fn extent(&self) -> (f64, f64) {
        self.reach((0.76, 0.26))
    }

    /// Lines no wider than `width`, broken at spaces where there are any.
    pub fn wrap(&self, width: f64) -> Vec<Self> {
        let mut lines = Vec::new();
        let mut rest = &self.glyphs[..];
        while !rest.is_empty() {
            let left = rest.iter().map(|glyph| glyph.x).fold(f64::INFINITY, f64::min);
            let fitting = rest.iter().take_while(|g| g.end() - left <= width + 1e-9).count();
            let space = rest.iter().take(fitting + 1).rposition(|g| g.character == Some(' '));
            let (end, next) = match space {
                Some(space) if space > 0 && fitting < rest.len() => (space, space + 1),
                _ => (fitting.max(1), fitting.max(1)),
            };
            let glyphs: Vec<_> =
                rest[..end].iter().map(|g| Glyph { x: g.x - left, ..*g }).collect();
            lines.push(Self { width: glyphs.iter().map(Glyph::end).fold(0.0, f64::max), glyphs });
            rest = &rest[next..];
        }
        lines
    }
}
