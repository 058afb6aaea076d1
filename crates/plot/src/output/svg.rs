//! SVG, in which each label is outlines with its text as a title.

use std::collections::BTreeSet;

use base64::Engine;

use super::png;
use crate::canvas::{Canvas, Ink, Item, Tool};
use crate::geometry::{FINENESS, Step, units};
use crate::paragraph::Label;
use crate::style::Colour;
use crate::text::font;

pub fn write(Canvas { width, height, items, labels, .. }: &Canvas) -> String {
    let (right, bottom) = (units(*width), units(*height));
    let used: BTreeSet<_> =
        labels.iter().flat_map(|label| label.text.letters()).map(|l| l.0).collect();
    let define = |letter: char| {
        format!("<path id=\"g{}\" d=\"{}\"/>\n", letter as u32, data(&font::known(letter).outline))
    };
    let glyphs: String = used.into_iter().map(define).collect();
    let body: String = items.iter().map(element).chain(labels.iter().map(outlines)).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width:.2}pt\" height=\"{height:.2}pt\" viewBox=\"0 0 {right} {bottom}\" \
         stroke-linejoin=\"round\">\n<defs>\n{glyphs}</defs>\n\
         <rect width=\"{right}\" height=\"{bottom}\" fill=\"white\"/>\n{body}</svg>\n"
    )
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

/// Path data. All but the moves are relative, which is shorter.
fn data(steps: &[Step]) -> String {
    let (mut data, mut pen) = (String::new(), (0, 0));
    for step in steps {
        let (command, from) = match step {
            Step::Move(_) => ('M', (0, 0)),
            Step::Line(_) => ('l', pen),
            Step::Curve(_) => ('c', pen),
            Step::Close => ('z', pen),
        };
        data.push(command);
        for (index, length) in
            step.points().iter().flat_map(|(x, y)| [x - from.0, y - from.1]).enumerate()
        {
            data.extend((index > 0 && length >= 0).then_some(' '));
            data += &length.to_string();
        }
        pen = step.points().last().copied().unwrap_or(pen);
    }
    data
}

fn element(item: &Item) -> String {
    match item {
        Item::Path(steps, Ink { colour, opacity, tool }) => {
            let colour = hex(*colour);
            let mut paint = match tool {
                Tool::Fill => format!("fill=\"{colour}\""),
                Tool::Tile => format!("fill=\"{colour}\" shape-rendering=\"crispEdges\""),
                Tool::Stroke(width, _) => {
                    format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"")
                }
            };
            if let Tool::Stroke(_, dash @ [_, ..]) = tool {
                let lengths: Vec<_> =
                    dash.iter().map(|&length| units(length).to_string()).collect();
                paint += &format!(" stroke-dasharray=\"{}\"", lengths.join(" "));
            }
            if *opacity < 1.0 {
                paint += &format!(" opacity=\"{opacity:.3}\"");
            }
            format!("<path {paint} d=\"{}\"/>\n", data(steps))
        }
        Item::Image(rect, columns, pixels) => {
            let [x, y, width, height] = [rect.left, rect.top, rect.width, rect.height].map(units);
            let file = base64::engine::general_purpose::STANDARD
                .encode(png::encode(pixels, *columns, None));
            format!(
                "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
                 preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" \
                 style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,{file}\"/>\n"
            )
        }
    }
}

fn outlines(label: &Label) -> String {
    let title =
        label.text.characters().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let mut group = format!("<g fill=\"{}\"><title>{title}</title>", hex(label.colour));
    for (letter, glyph) in label.text.letters().filter(|letter| letter.0 != ' ') {
        let [linear @ .., x, y] = label.matrix(glyph);
        let [a, b, c, d] = linear.map(|entry| (entry * FINENESS / font::UNITS * 1e4).round() / 1e4);
        let (id, x, y) = (letter as u32, units(x), units(y));
        group +=
            &format!("<use xlink:href=\"#g{id}\" transform=\"matrix({a} {b} {c} {d} {x} {y})\"/>");
    }
    group + "</g>\n"
}
