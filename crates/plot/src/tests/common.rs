//! Small figures, and what is read back from them.

use crate::canvas::{Ink, Item};
use crate::geometry::{FINENESS, Rect, Step};
use crate::{Axis, Colour, Figure, Format, Layer, Panel, Shape, Style, layout, paint, range};

pub const RED: Colour = [255, 0, 0];

pub fn plot(x: Axis, y: Axis, shape: Shape) -> Figure {
    let layers = vec![Layer::new(shape, Style::cloud(0))];
    Figure::new(vec![Panel { layers, ..Panel::new(x, y) }])
}

/// The shape in red, on axes from 0 to 1.
pub fn in_unit_square(shape: Shape) -> Figure {
    let axis = || Axis { range: Some([0.0, 1.0]), ..Axis::linear("") };
    let mut figure = plot(axis(), axis(), shape);
    figure.panels[0].layers[0].style = Style { colour: RED, ..Style::PLAIN };
    figure
}

pub fn lines(figure: &Figure) -> Vec<String> {
    paint::paint(figure).labels.iter().map(|label| label.text.characters()).collect()
}

pub fn notes(figure: &Figure) -> Vec<String> {
    figure.all_notes().iter().map(|note| note.to_plain()).collect()
}

pub fn frame(figure: &Figure) -> Rect {
    layout::arrange(figure, &range::ranges(figure)).frames[0].rect
}

/// Each stretch of path in a colour, as shares of the first frame, with its ink.
pub fn paths(figure: &Figure, colour: Colour) -> Vec<(Vec<[f64; 2]>, Ink)> {
    let frame = frame(figure);
    let share = |&(x, y): &(i32, i32)| {
        let [x, y] = [x, y].map(|length| f64::from(length) / FINENESS);
        [(x - frame.left) / frame.width, (frame.bottom() - y) / frame.height]
    };
    let mut paths = Vec::new();
    for item in paint::paint(figure).items {
        if let Item::Path(steps, ink) = item
            && ink.colour == colour
        {
            let stretches = steps.chunk_by(|_, next| !matches!(next, Step::Move(_)));
            paths.extend(
                stretches.map(|s| (s.iter().flat_map(Step::points).map(share).collect(), ink)),
            );
        }
    }
    paths
}

/// To a thousandth of the frame, which is some three path units.
#[track_caller]
pub fn assert_near(found: &[[f64; 2]], expected: &[[f64; 2]]) {
    let pairs = found.as_flattened().iter().zip(expected.as_flattened());
    let near =
        found.len() == expected.len() && pairs.into_iter().all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(near, "{found:?} is not {expected:?}");
}

/// The PNG's width, and its colour at each point of the page.
pub fn image(figure: &Figure) -> (usize, impl Fn([f64; 2]) -> Colour + use<>) {
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(figure.render(Format::Png))).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    (width, move |point: [f64; 2]| {
        let [column, row] = point.map(|points| (points * 300.0 / 72.0) as usize);
        bytes.as_chunks().0[row * width + column]
    })
}
