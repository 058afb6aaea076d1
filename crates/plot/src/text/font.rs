//! The embedded font's metrics and outlines.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use ttf_parser::{Face, OutlineBuilder};

use crate::geometry::Step;

const FILE: &[u8] = include_bytes!("../../assets/NewCMMath-Book.otf");
/// Outline units in an em.
pub const UNITS: f64 = 1000.0;

/// A glyph. Lengths are in ems, upward from the baseline.
pub struct Letter {
    pub advance: f64,
    /// How far a slanted letter leans past its advance.
    pub lean: f64,
    /// Where along it an accent is centred.
    pub crown: f64,
    pub top: f64,
    pub bottom: f64,
    /// In [`UNITS`], downward like the page.
    pub outline: Vec<Step>,
}

/// The character's glyph, if the font has one.
pub fn letter(character: char) -> Option<Arc<Letter>> {
    static SEEN: Mutex<BTreeMap<char, Option<Arc<Letter>>>> = Mutex::new(BTreeMap::new());
    let mut seen = SEEN.lock().expect("reading a glyph does not panic");
    seen.entry(character).or_insert_with(|| read(character).map(Arc::new)).clone()
}

/// The glyph of a character that has been typeset.
pub fn known(character: char) -> Arc<Letter> {
    letter(character).expect("only characters of the font are typeset")
}

fn read(character: char) -> Option<Letter> {
    static FACE: LazyLock<Face> = LazyLock::new(|| Face::parse(FILE, 0).expect("a valid font"));
    let id = FACE.glyph_index(character).filter(|_| !character.is_control())?;
    let mut outline = Outline(Vec::new());
    let bounds = FACE.outline_glyph(id, &mut outline);
    let ems = |length: i16| f64::from(length) / UNITS;
    let math = FACE.tables().math?.glyph_info?;
    let advance = f64::from(FACE.glyph_hor_advance(id)?) / UNITS;
    Some(Letter {
        advance,
        lean: math.italic_corrections?.get(id).map_or(0.0, |lean| ems(lean.value)),
        crown: math.top_accent_attachments?.get(id).map_or(advance / 2.0, |at| ems(at.value)),
        top: bounds.map_or(0.0, |bounds| ems(bounds.y_max)),
        bottom: bounds.map_or(0.0, |bounds| ems(bounds.y_min)),
        outline: outline.0,
    })
}

pub struct Outline(pub Vec<Step>);

fn point(x: f32, y: f32) -> (i32, i32) {
    (x.round() as i32, -y.round() as i32)
}

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.push(Step::Move(point(x, y)));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.push(Step::Line(point(x, y)));
    }

    fn quad_to(&mut self, _: f32, _: f32, _: f32, _: f32) {
        unreachable!("a CFF font has only cubic curves");
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.push(Step::Curve([point(x1, y1), point(x2, y2), point(x, y)]));
    }

    fn close(&mut self) {
        self.0.push(Step::Close);
    }
}
