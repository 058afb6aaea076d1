//! Ticks, sizes, and where labels and the legend go.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::common::{frame, in_unit_square, lines, plot};
use crate::LegendPlace::{self, Above, Below, LowerLeft, LowerRight, Right, UpperLeft, UpperRight};
use crate::scale::Range;
use crate::{Aspect, Axis, Figure, Layer, Panel, Shape, Style, Text, paint, ticks};

const PLACES: [LegendPlace; 8] =
    [Below, Above, Right, UpperLeft, UpperRight, LowerLeft, LowerRight, LegendPlace::None];

fn tick_labels(axis: Axis, ends: [f64; 2]) -> Vec<String> {
    let [from, to] = ends.map(|end| axis.scale.forward(end));
    let range = Range { scale: axis.scale, from, to };
    let ticks = ticks::choose(&axis, &range, 30.0, |label| label.width + 0.7);
    ticks.iter().filter(|tick| !tick.1.is_empty()).map(|tick| tick.1.run.characters()).collect()
}

#[test]
fn ticks_are_round_on_any_range() {
    assert_eq!(
        tick_labels(Axis::linear(""), [-0.04, 1.04]),
        ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"]
    );
    assert_eq!(tick_labels(Axis::log(""), [1e-11, 1e-8]), ["10−11", "10−10", "10−9", "10−8"]);
    assert_eq!(tick_labels(Axis::log(""), [0.9, 30.0]), ["1", "2", "5", "10", "20"]);
    assert_eq!(tick_labels(Axis::log(""), [2.05, 2.45]), ["2.1", "2.2", "2.3", "2.4"]);
}

#[test]
fn the_size_is_the_one_asked_for() {
    let figure = plot(Axis::linear("x"), Axis::linear("y"), Shape::Diagonal);
    let canvas = paint::paint(&Figure { width: 127.0, height: Some(50.8), ..figure });
    assert!((canvas.width - 360.0).abs() < 0.01 && (canvas.height - 144.0).abs() < 0.05);
}

#[test]
fn the_legend_is_where_its_name_says() {
    // In halves of the frame, rightward and upward from its bottom left corner.
    let halves = [
        ("above", [1, 2]),
        ("right", [2, 1]),
        ("below", [1, -1]),
        ("upper-left", [0, 1]),
        ("upper-right", [1, 1]),
        ("lower-left", [0, 0]),
        ("lower-right", [1, 0]),
    ];
    let mut figure = in_unit_square(Shape::Diagonal);
    figure.panels[0].layers[0].label = "key".into();
    for (name, expected) in halves {
        figure.legend = crate::legend_place_named(name).unwrap();
        let (frame, labels) = (frame(&figure), paint::paint(&figure).labels);
        let [x, y] =
            labels.iter().find(|l| l.text.characters() == "key").unwrap().bounds.at(1.0, 0.5);
        let shares = [(x - frame.left) / frame.width, (frame.bottom() - y) / frame.height];
        assert_eq!(shares.map(|share| (2.0 * share).floor() as i32), expected, "{name}");
    }
    figure.legend = crate::legend_place_named("none").unwrap();
    assert!(!lines(&figure).contains(&"key".into()));
}

#[test]
fn letters_skip_blank_panels_and_a_bare_one_has_no_ticks() {
    let panels =
        vec![Panel::bare(), Panel::blank(), Panel { title: "cut".into(), ..Panel::bare() }];
    let figure = Figure { letter_panels: true, ..Figure::new(panels) };
    assert_eq!(lines(&figure), ["(a)", "(b) cut"]);
    assert!(paint::paint(&figure).items.is_empty());
}

fn any_text() -> impl Strategy<Value = Text> {
    let words = prop_oneof![Just(String::new()), "[a-zW ]{1,12}", "[a-zWÅ中 ]{20,90}"];
    (words, any::<bool>()).prop_map(|(words, math)| {
        Text::from(words)
            + if math {
                Text::math(r"\sqrt{\xi_{a_j}^{Y^2}}\frac{\hat A}{g}")
            } else {
                Text::default()
            }
    })
}

fn any_axis() -> impl Strategy<Value = Axis> {
    let names = prop_oneof![3 => Just(Vec::new()), 1 => prop::collection::vec(any_text(), 1..20)];
    (any_text(), any::<bool>(), -30.0..30.0, -8.0..20.0, names).prop_map(
        |(label, log, low, span, names)| {
            let (low, span): (f64, f64) = (10f64.powf(low), 10f64.powf(span));
            let mut axis = if log { Axis::log(label) } else { Axis::linear(label) };
            axis.include = if names.is_empty() {
                vec![low, low * (1.0 + span)]
            } else {
                vec![1.0, names.len() as f64]
            };
            axis.ticks = (1..).map(f64::from).zip(names).collect();
            axis
        },
    )
}

fn any_panel() -> impl Strategy<Value = Panel> {
    let texts = prop::collection::vec(any_text(), 0..4);
    (any_text(), any_axis(), any_axis(), prop::option::of(any_axis()), texts, any::<bool>())
        .prop_map(|(title, x, y, colour_bar, texts, square)| {
            let point = [x.include[0], y.include[0]];
            let note = |text: Text| {
                Layer::new(Shape::Note(point, text.clone()), Style::PLAIN).labelled(text)
            };
            let aspect = if square { Aspect::Equal } else { Aspect::Ratio(0.3) };
            Panel {
                title,
                colour_bar,
                aspect,
                layers: texts.into_iter().map(note).collect(),
                ..Panel::new(x, y)
            }
        })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_label_is_clipped_or_overlaps(
        panels in prop::collection::vec(any_panel(), 1..5),
        title in any_text(),
        columns in 1..4_usize,
        width in 30.0..300.0,
        height in prop::option::of(20.0..200.0),
        font_size in 4.0..36.0,
        legend in prop::sample::select(&PLACES[..]),
        letter_panels: bool,
    ) {
        let notes = vec![title.clone()];
        let canvas = paint::paint(&Figure { title, panels, columns, width, height, font_size, notes, print_notes: true, legend, letter_panels, strict_pdf: false });
        for (index, label) in canvas.labels.iter().enumerate() {
            let (bounds, text) = (label.bounds, label.text.characters());
            prop_assert!(bounds.left >= 0.0 && bounds.right() <= canvas.width, "{text}");
            prop_assert!(bounds.top >= 0.0 && bounds.bottom() <= canvas.height, "{text}");
            for other in &canvas.labels[..index] {
                prop_assert!(!bounds.overlaps(&other.bounds), "{text} on {}", other.text.characters());
            }
        }
    }
}

#[test]
fn a_name_outside_the_range_does_not_turn_the_others() {
    let height_with = |names: &[&str]| {
        let ticks = names.iter().zip(0..).map(|(&name, i)| (f64::from(i), name.into())).collect();
        let x = Axis { ticks, range: Some([-0.5, 1.5]), ..Axis::linear("") };
        let figure = plot(x, Axis::linear(""), Shape::Diagonal);
        crate::layout::arrange(&figure, &crate::range::ranges(&figure)).height
    };
    assert_eq!(height_with(&["first", "second", "third"]), height_with(&["first", "second"]));
}

#[test]
fn a_note_keeps_off_a_disc_beside_its_point() {
    let mut figure = in_unit_square(Shape::Discs(vec![([0.58, 0.52], "".into())]));
    figure.panels[0].layers[0].style.marker_radius = 6.0;
    let note = Shape::Note([0.5, 0.5], Text::number(1.24e6));
    figure.panels[0].layers.push(Layer::new(note, Style::PLAIN));
    let [across, down] = frame(&figure).at(0.58, 0.52);
    let disc =
        crate::geometry::Rect { left: across - 6.0, top: down - 6.0, width: 12.0, height: 12.0 };
    let labels = crate::layout::arrange(&figure, &crate::range::ranges(&figure)).labels;
    assert!(lines(&figure).iter().any(|line| line.starts_with("1.24")));
    assert!(labels.iter().all(|label| !label.bounds.overlaps(&disc)));
}

/// The link rises to the right, so it runs through the corner that a note takes first.
#[test]
fn a_note_keeps_off_a_link_through_its_point() {
    let mut figure = in_unit_square(Shape::Segments(vec![([[0.0, 0.0], [1.0, 1.0]], 1.0)]));
    let note = Shape::Note([0.5, 0.5], Text::number(1.24e6));
    figure.panels[0].layers.push(Layer::new(note, Style::PLAIN));
    let [across, down] = frame(&figure).at(0.5, 0.5);
    let labels = crate::layout::arrange(&figure, &crate::range::ranges(&figure)).labels;
    let spot = labels.iter().find(|it| it.text.characters().starts_with("1.24")).unwrap().bounds;
    assert!(spot.right() < across && spot.bottom() < down, "{spot:?}");
}
