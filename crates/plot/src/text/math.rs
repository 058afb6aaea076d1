//! Sets parsed markup as glyphs. Lengths are in ems, and follow TeX's.

use super::font;
use super::markup::{Atom, Piece};
use super::run::Run;
use super::symbols::{calligraphic, italic};

const SCRIPT_SCALE: f64 = 0.72;
const THIN_SPACE: f64 = 0.17;
const RELATIONS: &str = "=<>≤≥≠≈∼∈→∝⊂⊆⟂≪≫⇒";
const OPERATIONS: &str = "+−×·±∪∩∖";
/// The height of a minus sign and of a fraction's bar.
const AXIS: f64 = 0.25;
/// The height of the small letters, for which the font's accents are drawn.
const X_HEIGHT: f64 = 0.45;
/// The least space between a bar and what stands over or under it.
const CLEARANCE: f64 = 0.1;

pub fn typeset(pieces: &[Piece]) -> Run {
    let mut run = Run::default();
    for piece in pieces {
        let next = match piece {
            Piece::Words(words) => Run::of(words),
            Piece::Formula(atoms) => formula(atoms, 0.25),
        };
        run.place(&next, run.width, 0.0, 1.0);
    }
    run
}

/// The atoms in a row, with `infix_space` around relations and operations.
fn formula(atoms: &[Atom], infix_space: f64) -> Run {
    let mut run = Run::default();
    // Where a subscript and a superscript of the last atom start, and how high the latter.
    let (mut foot, mut shoulder, mut rise) = (0.0, 0.0, 0.38);
    let mut after_operand = false;
    for atom in atoms {
        let own = set(atom);
        match atom {
            Atom::Subscript(_) => run.place(&own, foot, -0.2, SCRIPT_SCALE),
            Atom::Superscript(_) => run.place(&own, shoulder, rise, SCRIPT_SCALE),
            _ => {
                let sign = if let Atom::Sign(sign) = atom { italic(*sign) } else { 'x' };
                let infix = RELATIONS.contains(sign) || OPERATIONS.contains(sign) && after_operand;
                let space = if infix { infix_space } else { 0.0 };
                run.place(&own, run.width + space, 0.0, 1.0);
                foot = run.width;
                shoulder = foot + letter_of(atom).map_or(0.0, lean);
                rise = if matches!(atom, Atom::Fraction(_)) { 0.6 } else { 0.38 };
                run.width = shoulder + if sign == ',' { THIN_SPACE } else { space };
                after_operand = !infix && !"([,".contains(sign);
            }
        }
    }
    run
}

/// The one letter of the font that an atom shows, under any accents.
fn letter_of(atom: &Atom) -> Option<char> {
    match atom {
        Atom::Sign(sign) => Some(italic(*sign)).filter(|&sign| font::letter(sign).is_some()),
        Atom::Calligraphic(capital) => Some(calligraphic(*capital)),
        Atom::Accent(_, base) => letter_of(base),
        _ => None,
    }
}

fn lean(letter: char) -> f64 {
    if letter.is_ascii() { 0.0 } else { font::known(letter).lean }
}

/// An atom by itself, with the room that its last letter leans into.
fn whole(atom: &Atom) -> Run {
    formula(std::slice::from_ref(atom), 0.0)
}

fn set(atom: &Atom) -> Run {
    match atom {
        Atom::Sign(sign) => Run::of(&italic(*sign).to_string()),
        Atom::Calligraphic(capital) => Run::of(&calligraphic(*capital).to_string()),
        Atom::Function(name, spaced) => {
            let run = Run::of(name);
            Run { width: run.width + if *spaced { THIN_SPACE } else { 0.0 }, ..run }
        }
        Atom::ThinSpace => Run { glyphs: Vec::new(), width: THIN_SPACE },
        Atom::Upright(pieces) => typeset(pieces),
        Atom::Group(atoms) => formula(atoms, 0.0),
        Atom::Subscript(script) | Atom::Superscript(script) => whole(script),
        Atom::Root(radicand) => root(&whole(radicand)),
        Atom::Accent((_, accent), base) => {
            let mut run = set(base);
            let crown = letter_of(base).map_or(run.width / 2.0, |base| font::known(base).crown);
            let (width, rise) = (run.width, run.reach((X_HEIGHT, 0.0)).0 - X_HEIGHT);
            run.place(&Run::of(&accent.to_string()), crown - font::known(*accent).crown, rise, 1.0);
            Run { width, ..run }
        }
        Atom::Fraction(parts) => fraction(&whole(&parts[0]), &whole(&parts[1])),
    }
}

/// The sign is lifted as far as its bar needs to clear the radicand.
fn root(radicand: &Run) -> Run {
    const BAR_HEIGHT: f64 = 0.8;
    let lift = (radicand.reach((0.0, 0.0)).0 + CLEARANCE - BAR_HEIGHT).max(0.0);
    let mut run = Run::default();
    run.place(&Run::of("√"), 0.0, lift, 1.0);
    let start = run.width;
    run.place(&Run::bar(radicand.width), start, BAR_HEIGHT + lift, 1.0);
    run.place(radicand, start, 0.0, 1.0);
    run
}

fn fraction(over: &Run, under: &Run) -> Run {
    const MARGIN: f64 = 0.1;
    let length = SCRIPT_SCALE * over.width.max(under.width) + MARGIN;
    let up = (AXIS + CLEARANCE + SCRIPT_SCALE * over.reach((0.0, 0.0)).1).max(0.4);
    let down = (AXIS - CLEARANCE - SCRIPT_SCALE * under.reach((0.0, 0.0)).0).min(-0.35);
    let mut run = Run { glyphs: Vec::new(), width: length + 2.0 * MARGIN };
    run.place(&Run::bar(length), MARGIN, AXIS, 1.0);
    for (part, rise) in [(over, up), (under, down)] {
        run.place(part, (run.width - SCRIPT_SCALE * part.width) / 2.0, rise, SCRIPT_SCALE);
    }
    run
}
