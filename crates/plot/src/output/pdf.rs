//! PDF 1.4, with its text in embedded fonts.

use std::collections::BTreeSet;

use pdf_writer::types::LineJoinStyle;
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};

use super::pdf_font::{self, CAPACITY, deflate};
use crate::canvas::{Canvas, Ink, Item, Tool};
use crate::geometry::{FINENESS, Step, units};
use crate::paragraph::Label;
use crate::style::{Colour, WHITE, blend};

/// The page's content, and the objects that it names. The name of object 7 is `R7`.
struct Writer {
    pdf: Pdf,
    next: Ref,
    content: Content,
    images: Vec<Ref>,
    opacities: Vec<(f64, Ref)>,
    fonts: Vec<Ref>,
}

fn name(object: Ref) -> Vec<u8> {
    format!("R{}", object.get()).into_bytes()
}

fn shares(colour: Colour) -> [f32; 3] {
    colour.map(|part| f32::from(part) / 255.0)
}

/// With `opaque`, nothing is transparent.
pub fn write(canvas: &Canvas, opaque: bool) -> Vec<u8> {
    let (pdf, next, content) = (Pdf::new(), Ref::new(1), Content::new());
    let mut writer =
        Writer { pdf, next, content, images: Vec::new(), opacities: Vec::new(), fonts: Vec::new() };
    // As on the canvas: path units, downward from the top left corner.
    let unit = (1.0 / FINENESS) as f32;
    writer.content.transform([unit, 0.0, 0.0, -unit, 0.0, canvas.height as f32]);
    writer.content.set_line_join(LineJoinStyle::RoundJoin);
    let tint = |ink: &Ink, strength: f64, tool| Ink {
        colour: blend(WHITE, ink.colour, strength),
        opacity: 1.0,
        tool,
    };
    for item in &canvas.items {
        if let Item::Path(steps, ink) = item
            && opaque
            && ink.opacity < 1.0
        {
            writer.path(steps, &tint(ink, ink.opacity, Tool::Fill));
        }
    }
    for item in &canvas.items {
        match item {
            Item::Path(steps, ink) if opaque && ink.opacity < 1.0 => {
                writer.path(steps, &tint(ink, 0.5, Tool::Stroke(units(0.25) as u32, &[])));
            }
            Item::Path(steps, ink) => writer.path(steps, ink),
            Item::Image(rect, columns, pixels) => {
                let [x, y, width, height] = [rect.left, rect.bottom(), rect.width, rect.height]
                    .map(|side| units(side) as f32);
                writer.image([width, 0.0, 0.0, -height, x, y], *columns, pixels);
            }
        }
    }
    writer.text(&canvas.labels);
    writer.finish(Rect::new(0.0, 0.0, canvas.width as f32, canvas.height as f32))
}

impl Writer {
    fn path(&mut self, steps: &[Step], &Ink { colour, opacity, tool }: &Ink) {
        let (content, [red, green, blue]) = (&mut self.content, shares(colour));
        content.save_state();
        if opacity < 1.0 {
            let known = self.opacities.iter().find(|state| state.0 == opacity).map(|state| state.1);
            let state = known.unwrap_or_else(|| {
                let state = self.next.bump();
                self.pdf.ext_graphics(state).non_stroking_alpha(opacity as f32);
                self.opacities.push((opacity, state));
                state
            });
            content.set_parameters(Name(&name(state)));
        }
        let finish = if let Tool::Stroke(width, dash) = tool {
            content.set_stroke_rgb(red, green, blue).set_line_width(width as f32);
            content.set_dash_pattern(dash.iter().map(|&length| units(length) as f32), 0.0);
            "S"
        } else {
            content.set_fill_rgb(red, green, blue);
            "f"
        };
        for step in steps {
            let operator = match step {
                Step::Move(_) => "m",
                Step::Line(_) => "l",
                Step::Curve(_) => "c",
                Step::Close => "h",
            };
            content.op(operator).operands(step.points().iter().flat_map(|&(x, y)| [x, y]));
        }
        content.op(finish);
        content.restore_state();
    }

    fn image(&mut self, matrix: [f32; 6], columns: usize, pixels: &[Colour]) {
        let (id, samples) = (self.next.bump(), deflate(pixels.as_flattened()));
        let mut image = self.pdf.image_xobject(id, &samples);
        image.width(columns as i32).height((pixels.len() / columns) as i32).bits_per_component(8);
        image.color_space().device_rgb();
        image.filter(Filter::FlateDecode);
        self.content.save_state().transform(matrix).x_object(Name(&name(id))).restore_state();
        self.images.push(id);
    }

    fn text(&mut self, labels: &[Label]) {
        let letters = labels.iter().flat_map(|label| label.text.letters()).map(|letter| letter.0);
        let used = Vec::from_iter(BTreeSet::from_iter(letters));
        let embed = |letters| pdf_font::embed(&mut self.pdf, &mut self.next, letters);
        self.fonts = used.chunks(CAPACITY).map(embed).collect();
        for label in labels {
            let [red, green, blue] = shares(label.colour);
            self.content.set_fill_rgb(red, green, blue).begin_text();
            let index = |letter: &char| used.partition_point(|other| other < letter);
            let glyphs: Vec<_> =
                label.text.letters().map(|(letter, glyph)| (index(&letter), glyph)).collect();
            // Glyphs that simply follow each other are one string, which readers find as a word.
            let strings = glyphs.chunk_by(|(i, a), (j, b)| {
                (i / CAPACITY, a.rise, a.scale) == (j / CAPACITY, b.rise, b.scale)
                    && (a.end() - b.x).abs() < 1e-9
            });
            for string in strings {
                let (first, glyph) = string[0];
                let [a, b, c, d, x, y] = label.matrix(glyph).map(|entry| (entry * FINENESS) as f32);
                let codes: Vec<_> =
                    string.iter().map(|(index, _)| (index % CAPACITY + 1) as u8).collect();
                self.content.set_font(Name(&name(self.fonts[first / CAPACITY])), 1.0);
                self.content.set_text_matrix([a, b, -c, -d, x, y]).show(Str(&codes));
            }
            self.content.end_text();
        }
    }

    fn finish(self, size: Rect) -> Vec<u8> {
        let Self { mut pdf, mut next, content, images, opacities, fonts } = self;
        let [catalog, tree, leaf, stream] = [(); 4].map(|()| next.bump());
        pdf.set_version(1, 4);
        pdf.catalog(catalog).pages(tree);
        pdf.pages(tree).kids([leaf]).count(1);
        pdf.stream(stream, &deflate(&content.finish())).filter(Filter::FlateDecode);
        let mut page = pdf.page(leaf);
        let mut resources = page.parent(tree).media_box(size).contents(stream).resources();
        let states = opacities.into_iter().map(|state| state.1).collect();
        for (kind, objects) in [("Font", fonts), ("XObject", images), ("ExtGState", states)] {
            if !objects.is_empty() {
                let mut names = resources.insert(Name(kind.as_bytes())).dict();
                for object in objects {
                    names.pair(Name(&name(object)), object);
                }
            }
        }
        resources.finish();
        page.finish();
        pdf.finish()
    }
}
