//! The letters that a PDF uses, embedded as a Type 1 font in the Compact Font Format (CFF).
//!
//! Subsetting libraries write CID fonts with the Identity-H encoding, which some publishers refuse.

use pdf_writer::types::{FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref, Str};

use crate::geometry::Step;
use crate::text::font::{self, UNITS};

/// The letters in one font. They have the one-byte codes from 1 up.
pub const CAPACITY: usize = 255;
/// The number of strings that CFF predefines, after which a font's own are numbered.
const STANDARD_STRINGS: u16 = 391;

pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6)
}

/// Writes the font's objects, numbered from `next`, and returns the one that a page refers to.
pub fn embed(pdf: &mut Pdf, next: &mut Ref, letters: &[char]) -> Ref {
    let [id, descriptor, file, meanings] = [(); 4].map(|()| next.bump());
    let name = format!("{}+NewCMMath-Book", tag(letters));
    let glyph_names: Vec<_> =
        letters.iter().map(|&letter| format!("u{:04X}", letter as u32)).collect();
    let glyphs: Vec<_> = letters.iter().map(|&letter| font::known(letter)).collect();
    let points = glyphs.iter().flat_map(|glyph| &glyph.outline).flat_map(Step::points);
    let bounds = points.fold([0; 4], |[left, bottom, right, top], &(x, y)| {
        [left.min(x), bottom.min(-y), right.max(x), top.max(-y)]
    });

    let mut dictionary = pdf.type1_font(id);
    dictionary.base_font(Name(name.as_bytes())).font_descriptor(descriptor).to_unicode(meanings);
    dictionary.first_char(1).last_char(letters.len() as u8);
    dictionary.widths(glyphs.iter().map(|glyph| (glyph.advance * UNITS).round() as f32));
    let names = glyph_names.iter().map(|name| Name(name.as_bytes()));
    dictionary.encoding_custom().differences().consecutive(1, names);
    dictionary.finish();

    // The heights and the stem are those of Computer Modern Roman.
    let [left, bottom, right, top] = bounds.map(|side| side as f32);
    let mut metrics = pdf.font_descriptor(descriptor);
    metrics
        .name(Name(name.as_bytes()))
        .flags(FontFlags::SYMBOLIC | FontFlags::SERIF)
        .font_file3(file);
    metrics.bbox(Rect::new(left, bottom, right, top)).italic_angle(0.0).stem_v(69.0);
    metrics.ascent(694.0).descent(-194.0).cap_height(683.0);
    metrics.finish();

    let programs =
        [vec![END]].into_iter().chain(glyphs.iter().map(|glyph| program(glyph))).collect();
    let compact = deflate(&compact_font(&name, glyph_names, bounds, programs));
    pdf.stream(file, &compact).filter(Filter::FlateDecode).pair(Name(b"Subtype"), Name(b"Type1C"));

    let system = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"UCS"), supplement: 0 };
    let mut map = UnicodeCmap::<u8>::new(Name(b"Adobe-Identity-UCS"), system);
    (1..=u8::MAX).zip(letters).for_each(|(code, &letter)| map.pair(code, letter));
    pdf.stream(meanings, &deflate(&map.finish())).filter(Filter::FlateDecode);
    id
}

/// Six capitals that tell this subset from those of a paper's other figures.
fn tag(letters: &[char]) -> String {
    let hash =
        letters.iter().fold(0_u64, |hash, &c| (hash ^ u64::from(c)).wrapping_mul(0x100_0000_01b3));
    (0..6).map(|place| char::from(b'A' + (hash / 26_u64.pow(place) % 26) as u8)).collect()
}

/// The operator that ends a glyph's program.
const END: u8 = 14;

/// The operands, each as the byte 28 and two more, and then their operator.
fn instruction(operands: &[i32], operator: u8) -> Vec<u8> {
    let encoded = operands.iter().flat_map(|&number| [28, (number >> 8) as u8, number as u8]);
    encoded.chain([operator]).collect()
}

/// A glyph as a Type 2 charstring: relative steps, upward, with the width before the first.
fn program(glyph: &font::Letter) -> Vec<u8> {
    let (mut program, mut pen) = (Vec::new(), (0, 0));
    let mut operands = vec![(glyph.advance * UNITS).round() as i32];
    for step in &glyph.outline {
        for &(x, y) in step.points() {
            operands.extend([x - pen.0, pen.1 - y]);
            pen = (x, y);
        }
        let operator = match step {
            Step::Move(_) => 21,
            Step::Line(_) => 5,
            Step::Curve(_) => 8,
            Step::Close => continue,
        };
        program.extend(instruction(&std::mem::take(&mut operands), operator));
    }
    [program, instruction(&operands, END)].concat()
}

/// A CFF index: the count, offsets of four bytes, and the entries.
fn index(entries: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = [&(entries.len() as u16).to_be_bytes()[..], &[4, 0, 0, 0, 1]].concat();
    let mut offset = 1;
    for entry in entries {
        offset += entry.len() as u32;
        bytes.extend(offset.to_be_bytes());
    }
    [bytes, entries.concat()].concat()
}

fn compact_font(
    name: &str,
    glyph_names: Vec<String>,
    bounds: [i32; 4],
    programs: Vec<Vec<u8>>,
) -> Vec<u8> {
    let count = glyph_names.len() as u8;
    let strings = index(&glyph_names.into_iter().map(String::into_bytes).collect::<Vec<_>>());
    // One range each: the glyphs have the strings in order, and the codes from 1.
    let charset = [&[1][..], &STANDARD_STRINGS.to_be_bytes(), &[count - 1]].concat();
    let encoding = [1, 1, 1, count - 1];
    let private = instruction(&[0], 21);
    // The tables' offsets are counted from the start, and the glyphs come last to keep them small.
    let head = |start: usize| {
        let at = |before: usize| (start + before) as i32;
        let top = [
            instruction(&bounds, 5),
            instruction(&[at(0)], 15),
            instruction(&[at(charset.len())], 16),
            instruction(&[private.len() as i32, at(charset.len() + encoding.len())], 18),
            instruction(&[at(charset.len() + encoding.len() + private.len())], 17),
        ];
        let (header, no_subroutines) = ([1, 0, 4, 4], [0, 0]);
        [&header[..], &index(&[name.into()]), &index(&[top.concat()]), &strings, &no_subroutines]
            .concat()
    };
    [&head(head(0).len())[..], &charset, &encoding, &private, &index(&programs)].concat()
}
