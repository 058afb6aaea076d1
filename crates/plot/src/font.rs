//! The embedded font's metrics and outlines.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use ttf_parser::{Face, OutlineBuilder};

pub const FILE: &[u8] = include_bytes!("../assets/NewCMMath-Book.otf");
/// Outline units in an em.
pub const UNITS: f64 = 1000.0;

/// A glyph. Lengths are in ems, upward from the baseline.
pub struct Letter {
    pub id: u16,
    pub advance: f64,
    /// How far a slanted letter leans past its advance.
    pub lean: f64,
    pub top: f64,
    pub bottom: f64,
    /// SVG path data, in [`UNITS`].
    pub outline: String,
}

/// The character's glyph, if the font has one.
pub fn letter(character: char) -> Option<Arc<Letter>> {
    static SEEN: Mutex<BTreeMap<char, Option<Arc<Letter>>>> = Mutex::new(BTreeMap::new());
    let mut seen = SEEN.lock().expect("reading a glyph does not panic");
    seen.entry(character).or_insert_with(|| read(character).map(Arc::new)).clone()
}

fn read(character: char) -> Option<Letter> {
    static FACE: LazyLock<Face> = LazyLock::new(|| Face::parse(FILE, 0).expect("a valid font"));
    let id = FACE.glyph_index(character).filter(|_| !character.is_control())?;
    let mut path = PathData(String::new());
    let bounds = FACE.outline_glyph(id, &mut path);
    let lean = FACE.tables().math.and_then(|math| math.glyph_info?.italic_corrections?.get(id));
    Some(Letter {
        id: id.0,
        advance: f64::from(FACE.glyph_hor_advance(id)?) / UNITS,
        lean: lean.map_or(0.0, |lean| f64::from(lean.value) / UNITS),
        top: bounds.map_or(0.0, |bounds| f64::from(bounds.y_max) / UNITS),
        bottom: bounds.map_or(0.0, |bounds| f64::from(bounds.y_min) / UNITS),
        outline: path.0,
    })
}

struct PathData(String);

impl PathData {
    fn push(&mut self, command: char, points: &[(f32, f32)]) {
        let pairs: Vec<_> = points
            .iter()
            .map(|(x, y)| format!("{} {}", x.round() as i32, -y.round() as i32))
            .collect();
        self.0.push(command);
        self.0.push_str(&pairs.join(" "));
    }
}

impl OutlineBuilder for PathData {
    fn move_to(&mut self, x: f32, y: f32) {
        self.push('M', &[(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.push('L', &[(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.push('Q', &[(x1, y1), (x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.push('C', &[(x1, y1), (x2, y2), (x, y)]);
    }

    fn close(&mut self) {
        self.push('Z', &[]);
    }
}
