//! A painted canvas as SVG, PDF or PNG.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use krilla::geom::{Point, Size, Transform};
use krilla::page::PageSettings;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::{tiny_skia, usvg};

use super::canvas::{Canvas, FINENESS, Label, units};
use super::font;

const DOTS_PER_INCH: f64 = 300.0;
/// A larger PNG gets a lower resolution.
const MOST_PIXELS: f64 = 4e7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// With the font embedded, so that its text can be searched.
    Pdf,
    /// With outlines for text, so that it needs no font.
    Svg,
    Png,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Pdf, Self::Svg, Self::Png];

    pub fn extension(self) -> &'static str {
        ["pdf", "svg", "png"][self as usize]
    }

    /// The format that a file's extension names, in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }
}

pub fn encode(canvas: &Canvas, format: Format) -> Vec<u8> {
    match format {
        Format::Pdf => pdf(canvas),
        Format::Svg => svg(canvas, &outlines(&canvas.labels)).into_bytes(),
        Format::Png => png(canvas),
    }
}

fn svg(canvas: &Canvas, text: &str) -> String {
    let Canvas { width, height, shapes, .. } = canvas;
    let (right, bottom) = (units(*width), units(*height));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width:.2}pt\" height=\"{height:.2}pt\" viewBox=\"0 0 {right} {bottom}\" \
         stroke-linejoin=\"round\">\n<rect width=\"{right}\" height=\"{bottom}\" fill=\"white\"/>\n\
         {shapes}{text}</svg>\n"
    )
}

/// The labels as outlines, each with its text as a title.
fn outlines(labels: &[Label]) -> String {
    let mut used = BTreeMap::new();
    let mut body = String::new();
    for label in labels {
        let [x, y] = label.origin().map(units);
        let turn = if label.turned { " rotate(-90)" } else { "" };
        let scale = label.size * FINENESS / font::UNITS;
        let title =
            label.text.characters().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        body += &format!(
            "<g transform=\"translate({x} {y}){turn} scale({scale:.4})\"><title>{title}</title>"
        );
        for glyph in label.text.glyphs.iter().filter(|glyph| glyph.character != ' ') {
            let letter = glyph.letter();
            let [x, y] = [glyph.x, -glyph.rise].map(|length| (length * font::UNITS).round() as i32);
            let place = match glyph.scale {
                1.0 if y == 0 => format!("x=\"{x}\""),
                scale => format!("transform=\"translate({x} {y}) scale({scale:.3})\""),
            };
            body += &format!("<use xlink:href=\"#g{}\" {place}/>", letter.id);
            used.insert(letter.id, letter);
        }
        body += "</g>\n";
    }
    let paths =
        used.iter().map(|(id, letter)| format!("<path id=\"g{id}\" d=\"{}\"/>\n", letter.outline));
    format!("<defs>\n{}</defs>\n{body}", paths.collect::<String>())
}

fn parse(svg: &str) -> usvg::Tree {
    usvg::Tree::from_str(svg, &usvg::Options::default()).expect("our own SVG is valid")
}

fn png(canvas: &Canvas) -> Vec<u8> {
    let tree = parse(&svg(canvas, &outlines(&canvas.labels)));
    let zoom = (DOTS_PER_INCH / 72.0).min((MOST_PIXELS / (canvas.width * canvas.height)).sqrt());
    let [width, height] = [canvas.width, canvas.height].map(|side| (side * zoom).ceil() as f32);
    let mut pixmap = tiny_skia::Pixmap::new(width as u32, height as u32).expect("a positive size");
    pixmap.fill(tiny_skia::Color::WHITE);
    let size = tree.size();
    let fit = tiny_skia::Transform::from_scale(width / size.width(), height / size.height());
    resvg::render(&tree, fit, &mut pixmap.as_mut());

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_filter(png::Filter::Up);
    let per_metre = (zoom * 72.0 / 0.0254).round() as u32;
    let unit = png::Unit::Meter;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit }));
    let written = encoder.write_header().and_then(|mut png| png.write_image_data(pixmap.data()));
    written.expect("writing to memory cannot fail");
    bytes
}

fn pdf(canvas: &Canvas) -> Vec<u8> {
    static FONT: LazyLock<Font> =
        LazyLock::new(|| Font::new(font::FILE.into(), 0).expect("a valid font"));
    let size = Size::from_wh(canvas.width as f32, canvas.height as f32).expect("a positive size");
    let mut document = krilla::Document::new();
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    surface.draw_svg(&parse(&svg(canvas, "")), size, SvgSettings::default());
    for label in &canvas.labels {
        let [x, y] = label.origin().map(|length| length as f32);
        let (cos, sin) = if label.turned { (0.0, 1.0) } else { (1.0, 0.0) };
        surface.push_transform(&Transform::from_row(cos, -sin, sin, cos, x, y));
        for run in label.text.glyphs.chunk_by(|a, b| (a.rise, a.scale) == (b.rise, b.scale)) {
            let mut text = String::new();
            let mut glyphs = Vec::new();
            for (index, glyph) in run.iter().enumerate() {
                let next = run.get(index + 1).map_or_else(|| glyph.end(), |next| next.x);
                let (id, advance) =
                    (GlyphId::new(glyph.letter().id.into()), (next - glyph.x) / glyph.scale);
                let start = text.len();
                text.push(glyph.character);
                glyphs.push(KrillaGlyph::new(
                    id,
                    advance as f32,
                    0.0,
                    0.0,
                    0.0,
                    start..text.len(),
                    None,
                ));
            }
            let [x, y, size] =
                [run[0].x, -run[0].rise, run[0].scale].map(|ems| (ems * label.size) as f32);
            surface.draw_glyphs(Point::from_xy(x, y), &glyphs, FONT.clone(), &text, size, false);
        }
        surface.pop();
    }
    surface.finish();
    page.finish();
    document.finish().expect("our own page is valid")
}
