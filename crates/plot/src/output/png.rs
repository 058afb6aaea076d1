//! PNG, painted by tiny-skia.

use tiny_skia::{
    FillRule, IntSize, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, StrokeDash,
    Transform,
};

use crate::canvas::{Canvas, Ink, Item, Tool};
use crate::geometry::{FINENESS, Step, units};
use crate::style::Colour;
use crate::text::font;

const DOTS_PER_INCH: f64 = 300.0;
/// A larger PNG gets a lower resolution.
const MOST_PIXELS: f64 = 4e7;

pub fn write(canvas: &Canvas) -> Vec<u8> {
    let zoom = (DOTS_PER_INCH / 72.0).min((MOST_PIXELS / (canvas.width * canvas.height)).sqrt());
    let [width, height] = [canvas.width, canvas.height].map(|side| (side * zoom).ceil() as u32);
    let mut pixmap = Pixmap::new(width, height).expect("a positive size");
    pixmap.data_mut().fill(u8::MAX);
    let to_pixels = |matrix: [f64; 6]| {
        let [a, b, c, d, x, y] = matrix.map(|entry| (entry * zoom) as f32);
        Transform::from_row(a, b, c, d, x, y)
    };
    for item in &canvas.items {
        match item {
            Item::Path(steps, ink) => {
                draw(
                    &mut pixmap,
                    steps,
                    ink,
                    to_pixels([1.0 / FINENESS, 0.0, 0.0, 1.0 / FINENESS, 0.0, 0.0]),
                );
            }
            Item::Image(rect, columns, pixels) => {
                let rows = pixels.len() / columns;
                let bytes = pixels.iter().flat_map(|&[red, green, blue]| [red, green, blue, 255]);
                let size = IntSize::from_wh(*columns as u32, rows as u32);
                let image = size
                    .and_then(|size| Pixmap::from_vec(bytes.collect(), size))
                    .expect("whole rows");
                let (across, down) = (rect.width / *columns as f64, rect.height / rows as f64);
                let place = to_pixels([across, 0.0, 0.0, down, rect.left, rect.top]);
                pixmap.draw_pixmap(0, 0, image.as_ref(), &PixmapPaint::default(), place, None);
            }
        }
    }
    for label in &canvas.labels {
        let ink = Ink { colour: label.colour, opacity: 1.0, tool: Tool::Fill };
        for (letter, glyph) in label.text.letters() {
            let em = (1.0 / font::UNITS) as f32;
            let place = to_pixels(label.matrix(glyph)).pre_scale(em, em);
            draw(&mut pixmap, &font::known(letter).outline, &ink, place);
        }
    }
    // Without an alpha channel, which some publishers refuse.
    let pixels: Vec<_> =
        pixmap.data().as_chunks::<4>().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    encode(&pixels, width as usize, Some((zoom * 72.0 / 0.0254).round() as u32))
}

fn draw(pixmap: &mut Pixmap, steps: &[Step], ink: &Ink, transform: Transform) {
    let Some(path) = path(steps) else { return };
    let mut paint = Paint { anti_alias: ink.tool != Tool::Tile, ..Paint::default() };
    let [red, green, blue] = ink.colour;
    paint.set_color_rgba8(red, green, blue, (255.0 * ink.opacity).round() as u8);
    if let Tool::Stroke(width, dash) = ink.tool {
        let dash = StrokeDash::new(dash.iter().map(|&length| units(length) as f32).collect(), 0.0);
        let stroke =
            Stroke { width: width as f32, line_join: LineJoin::Round, dash, ..Stroke::default() };
        pixmap.stroke_path(&path, &paint, &stroke, transform, None);
    } else {
        pixmap.fill_path(&path, &paint, FillRule::Winding, transform, None);
    }
}

fn path(steps: &[Step]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for step in steps {
        match *step {
            Step::Move((x, y)) => path.move_to(x as f32, y as f32),
            Step::Line((x, y)) => path.line_to(x as f32, y as f32),
            Step::Curve(points) => {
                let [a, b, end] = points.map(|(x, y)| (x as f32, y as f32));
                path.cubic_to(a.0, a.1, b.0, b.1, end.0, end.1);
            }
            Step::Close => path.close(),
        }
    }
    path.finish()
}

/// The file of an image with rows of `columns` pixels, and so many of them in a metre.
pub fn encode(pixels: &[Colour], columns: usize, per_metre: Option<u32>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder =
        png::Encoder::new(&mut bytes, columns as u32, (pixels.len() / columns) as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::Filter::Up);
    let unit = png::Unit::Meter;
    encoder.set_pixel_dims(per_metre.map(|count| png::PixelDimensions {
        xppu: count,
        yppu: count,
        unit,
    }));
    let written =
        encoder.write_header().and_then(|mut png| png.write_image_data(pixels.as_flattened()));
    written.expect("writing to memory cannot fail");
    bytes
}
