//! What publishers check in a PDF.

use super::common::in_unit_square;
use crate::geometry::Step;
use crate::text::font;
use crate::{Figure, Format, Shape};

fn has(pdf: &[u8], word: &str) -> bool {
    pdf.windows(word.len()).any(|window| window == word.as_bytes())
}

#[test]
fn fonts_are_simple_and_a_strict_file_is_opaque() {
    let figure = in_unit_square(Shape::Band(vec![[0.0, 0.2, 0.4], [1.0, 0.3, 0.9]]));
    let usual = figure.render(Format::Pdf);
    let strict = Figure { strict_pdf: true, ..figure }.render(Format::Pdf);
    for pdf in [&usual, &strict] {
        assert!(pdf.starts_with(b"%PDF-1.4") && has(pdf, "/Type1C") && has(pdf, "/ToUnicode"));
        assert!(!["Identity-H", "/Type0", "/Type3", "/SMask"].iter().any(|word| has(pdf, word)));
    }
    assert!(has(&usual, "/ca ") && !has(&strict, "/ExtGState"));
}

/// Another library reads the embedded fonts back, of which these letters need two.
#[test]
fn embedded_glyphs_are_the_fonts_own() {
    let letters: Vec<_> =
        ('!'..='~').chain('𝐀'..='𝔃').filter(|&c| font::letter(c).is_some()).collect();
    let title = String::from_iter(&letters).into();
    let pdf = Figure { title, ..in_unit_square(Shape::Diagonal) }.render(Format::Pdf);
    let starts = (0..pdf.len()).filter(|&at| pdf[..at].ends_with(b"\nstream\n"));
    let streams: Vec<_> = starts
        .map(|at| miniz_oxide::inflate::decompress_to_vec_zlib(&pdf[at..]).unwrap())
        .collect();
    let fonts: Vec<_> =
        streams.iter().filter_map(|bytes| ttf_parser::cff::Table::parse(bytes)).collect();
    assert_eq!(fonts.len(), 2);
    for (index, &letter) in letters.iter().enumerate() {
        let embedded = &fonts[index / 255];
        let id = embedded.glyph_index((index % 255 + 1) as u8).unwrap();
        let (mut outline, own) = (font::Outline(Vec::new()), font::known(letter));
        embedded.outline(id, &mut outline).unwrap();
        let points =
            |steps: &[Step]| steps.iter().flat_map(Step::points).copied().collect::<Vec<_>>();
        assert_eq!(points(&outline.0), points(&own.outline), "{letter}");
        assert_eq!(embedded.glyph_width(id), Some((own.advance * font::UNITS).round() as u16));
    }
}
