//! What each kind of layer puts on the page.

use super::common::{RED, assert_near, frame, image, in_unit_square, lines, notes, paths, plot};
use crate::canvas::{Item, Tool};
use crate::{Axis, Figure, Format, Grid, Layer, Marker, Scale, Shape, Style, contour, paint};

const INFINITY: f64 = f64::INFINITY;

#[test]
fn a_line_that_leaves_the_frame_keeps_its_slope() {
    for far in [10.0, 1e6, 1e200] {
        let figure = in_unit_square(Shape::Line(vec![[0.0, 0.0], [far / 4.0, far]]));
        assert_near(&paths(&figure, RED)[0].0, &[[0.0, 0.0], [0.25, 1.0]]);
    }
    let peak = paths(&in_unit_square(Shape::Line(vec![[0.0, 0.0], [0.5, 2.0], [1.0, 0.0]])), RED);
    assert_near(&peak[0].0, &[[0.0, 0.0], [0.25, 1.0]]);
    assert_near(&peak[1].0, &[[0.75, 1.0], [1.0, 0.0]]);
    assert_near(
        &paths(&in_unit_square(Shape::Horizontal(1.0)), RED)[0].0,
        &[[0.0, 1.0], [1.0, 1.0]],
    );
    assert!(paths(&in_unit_square(Shape::Horizontal(1.01)), RED).is_empty());
}

/// The reason for our own clipping: this line should leave the frame at x = 25.
#[test]
fn plotters_alone_bends_such_a_line() {
    use plotters::prelude::{BLACK, DrawingArea, PathElement};
    let page = crate::canvas::Canvas { width: 5.0, height: 5.0, ..Default::default() };
    let canvas = std::rc::Rc::new(std::cell::RefCell::new(page));
    DrawingArea::from(&canvas).draw(&PathElement::new([(0, 0), (250, 1000)], BLACK)).unwrap();
    let Item::Path(steps, _) = &canvas.borrow().items[0] else { panic!() };
    assert_eq!(steps[1].points(), [(101, 101)]);
}

#[test]
fn points_without_a_place_are_counted_and_not_drawn() {
    let points = [1.0, 2.0, 0.0, -1.0, f64::NAN, INFINITY, 99.0].map(|x| [x, 1.0]).to_vec();
    let x = Axis { range: Some([0.5, 4.0]), ..Axis::log("") };
    let figure = plot(x, Axis::linear(""), Shape::Scatter(points));
    let note = "Not drawn: 1 point with no value, 1 point at infinity, 2 points at or below 0 on a \
        log axis, 1 point outside the axes.";
    assert_eq!(notes(&figure), [note]);
    assert_eq!(paths(&figure, Style::cloud(0).colour).len(), 2);
    assert!(!lines(&figure).join(" ").contains("Not drawn"));
    assert!(lines(&Figure { print_notes: true, ..figure }).join(" ").ends_with(note));
}

#[test]
fn an_infinite_value_is_an_arrow_at_the_frame() {
    let points = vec![[0.2, INFINITY], [0.4, -INFINITY], [INFINITY, 0.6], [2.0, INFINITY]];
    let mut figure = in_unit_square(Shape::Line(points));
    let tips = |figure: &Figure| -> Vec<_> {
        let arrows = paths(figure, RED);
        assert!(
            arrows
                .iter()
                .flat_map(|arrow| arrow.0.as_flattened())
                .all(|v| (-1e-3..1.001).contains(v))
        );
        arrows.iter().map(|arrow| arrow.0[0]).collect()
    };
    assert_near(&tips(&figure), &[[0.2, 1.0], [0.4, 0.0], [1.0, 0.6]]);
    assert_eq!(
        notes(&figure),
        ["Not drawn: 1 point at infinity.", "Shown by an arrow at the frame: 3 infinite values."]
    );
    figure.panels[0].y.range = Some([1.0, 0.0]);
    assert_near(&tips(&figure), &[[0.2, 0.0], [0.4, 1.0], [1.0, 0.4]]);
    figure.panels[0].x.range = None;
    assert_eq!(tips(&figure).len(), 4, "the default range makes room");
}

#[test]
fn a_mark_lands_beside_its_ticks() {
    let x = Axis { range: Some([1e-6, 1.0]), ..Axis::log("") };
    let y = Axis { range: Some([0.0, 50.0]), ..Axis::linear("") };
    let figure = plot(x, y, Shape::Scatter(vec![[1e-2, 40.0]]));
    let labels = paint::paint(&figure).labels;
    let centre = |text: &str| {
        labels.iter().find(|l| l.text.characters() == text).unwrap().bounds.at(0.5, 0.5)
    };
    let (width, colour_at) = image(&figure);
    assert_eq!(width, 1004, "85 mm at 300 dpi");
    assert_eq!(colour_at([centre("10−2")[0], centre("40")[1]]), Style::cloud(0).colour);
}

#[test]
fn a_crowd_is_darker_than_a_lone_point() {
    let counted = [(0.2, 1), (0.5, 60), (0.8, 5000)].map(|(x, count)| ([x, 0.5], count));
    let mut figure = in_unit_square(Shape::Counted(counted.into()));
    figure.panels[0].layers[0].style = Style::cloud(0);
    let greens = |figure: &Figure| {
        let (frame, colour_at) = (frame(figure), image(figure).1);
        counted.map(|([x, y], _)| colour_at(frame.at(x, y))[1])
    };
    let [lone, some, many] = greens(&figure);
    assert!(200 > lone && lone > some && some > many && notes(&figure).len() == 1);
    figure.panels[0].shade_crowds = false;
    assert!(greens(&figure) == [Style::cloud(0).colour[1]; 3] && notes(&figure).is_empty());
}

#[test]
fn a_histogram_stands_on_zero() {
    let mut figure = in_unit_square(Shape::Histogram(vec![
        [0.1, 0.3, 0.5],
        [0.3, 0.4, 0.8],
        [0.4, 0.5, f64::NAN],
    ]));
    let steps = [[0.1, 0.0], [0.1, 0.5], [0.3, 0.5], [0.3, 0.8], [0.4, 0.8], [0.4, 0.0]];
    assert_near(&paths(&figure, RED)[0].0, &steps);
    assert_eq!(notes(&figure), ["Not drawn in full: 1 bar with no value."]);
    figure.panels[0].y.range = None;
    assert!(lines(&figure).contains(&"0.0".into()));
}

#[test]
fn links_are_as_wide_as_they_are_heavy_and_discs_hold_their_labels() {
    let links = [8.0, 4.0, 1e-9].map(|weight| ([[0.0, 0.0], [1.0, weight / 8.0]], weight));
    let mut figure = in_unit_square(Shape::Segments(links.into()));
    let widths: Vec<_> = paths(&figure, RED).iter().map(|path| path.1.tool).collect();
    assert!(widths == [12, 6, 3].map(|width| Tool::Stroke(width, &[])));

    let discs = Shape::Discs(vec![([0.5, 0.5], "1234".into())]);
    figure.panels[0]
        .layers
        .push(Layer::new(discs, Style { marker_radius: 5.0, ..Style::cloud(0) }));
    let label = paint::paint(&figure).labels.pop().unwrap();
    assert!(label.bounds.width < 10.0 && label.colour == [255; 3]);
    assert!((label.bounds.at(0.5, 0.5)[0] - frame(&figure).at(0.5, 0.5)[0]).abs() < 0.1);
}

#[test]
fn grey_series_lie_below_the_others() {
    let mut figure = in_unit_square(Shape::Horizontal(0.5));
    figure.panels[0].layers.push(Layer::new(Shape::Horizontal(0.5), Style::BACKGROUND));
    assert_eq!(image(&figure).1(frame(&figure).at(0.3, 0.5)), RED);
}

#[test]
fn neither_a_crowd_nor_a_contour_hides_a_line() {
    let grid = Grid { x: vec![0.0, 1.0], y: vec![0.0, 1.0], values: vec![0.0, 0.0, 1.0, 1.0] };
    let crowd = Layer::new(Shape::Counted(vec![([0.3, 0.5], 5000)]), Style::cloud(0));
    for layer in [crowd, Layer::new(Shape::Contour(grid, 0.505), Style::PLAIN)] {
        let mut figure = in_unit_square(Shape::Horizontal(0.5));
        figure.panels[0].layers.push(layer);
        assert_eq!(image(&figure).1(frame(&figure).at(0.3, 0.5)), RED);
    }
}

#[test]
fn extreme_numbers_draw_the_same_bytes_twice() {
    let values = [0.0, -1.0, 1e-320, f64::MAX, f64::MIN, INFINITY, -INFINITY, f64::NAN];
    for (index, &a) in values.iter().enumerate() {
        let points: Vec<_> =
            values[index..].iter().flat_map(|&b| [[a, b], [b, a], [1.0, 2.0]]).collect();
        let spans: Vec<_> = points.iter().map(|&[x, y]| [x, y, a]).collect();
        let shapes = [
            Shape::Segments(points.iter().map(|&point| ([point, [1.0, a]], point[0])).collect()),
            Shape::Discs(points.iter().map(|&point| (point, "x".into())).collect()),
            Shape::Region { x: [a, 1.0], y: [0.5, a] },
            Shape::Line(points.clone()),
            Shape::Scatter(points),
            Shape::Band(spans.clone()),
            Shape::Histogram(spans),
        ];
        for (axis, shape) in [Axis::linear(""), Axis::log("")]
            .iter()
            .flat_map(|axis| shapes.iter().map(move |s| (axis, s)))
        {
            let mut figure = plot(axis.clone(), axis.clone(), shape.clone());
            figure.panels[0].layers[0].style = Style::series(1);
            assert_eq!(figure.render(Format::Svg), figure.render(Format::Svg));
        }
    }
}

#[test]
fn styles_have_names() {
    assert_eq!(crate::colour_named("#0aFf10"), Ok([10, 255, 16]));
    assert_eq!(crate::colour_named("black"), Ok([0; 3]));
    for bad in ["#12345", "#+12345", "#ééé", "", "mauve"] {
        assert!(crate::colour_named(bad).is_err(), "{bad}");
    }
    assert_eq!(crate::marker_named("star"), Ok(Some(Marker::Star)));
    assert_eq!(crate::marker_named("none"), Ok(None));
    assert_eq!(crate::dash_named("dotted"), Ok(&[1.0, 1.4][..]));
    assert!(crate::dash_named("wavy").unwrap_err().contains("solid, dashed"));
}

#[test]
fn a_contour_follows_a_known_curve() {
    let (x, y) = (vec![1e-3, 1e-2, 0.5, 1.0, 100.0], vec![-4.0, -1.5, 0.0, 3.0]);
    let values = y.iter().flat_map(|y| x.iter().map(move |x: &f64| x.log10() - y)).collect();
    let curves = contour::curves(&Grid { x, y, values }, 0.25, [Scale::Log, Scale::Linear]);
    assert_eq!(curves.len(), 1);
    let curve = &curves[0];
    assert!(curve.len() >= 5 && curve.iter().all(|[x, y]| (x.log10() - y - 0.25).abs() < 1e-12));

    let side = vec![-1.0, 0.0, 1.0];
    let peak = (0..9).map(|index| f64::from(index == 4)).collect();
    let rings =
        contour::curves(&Grid { x: side.clone(), y: side, values: peak }, 0.5, [Scale::Linear; 2]);
    assert!(rings.len() == 1 && rings[0].len() == 5 && rings[0][0] == rings[0][4]);
}

#[test]
fn series_differ_in_grey() {
    for (a, b) in (0..18).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let line = |index| (Style::series(index).marker, Style::series(index).dash);
        let cloud = |index| (Style::cloud(index).marker, Style::cloud(index).fill);
        assert!(line(a) != line(b) && cloud(a) != cloud(b));
    }
}
