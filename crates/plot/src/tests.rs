use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use resvg::{tiny_skia::Pixmap, usvg::roxmltree};

use super::*;

fn plot(x: Axis, y: Axis, shape: Shape) -> Figure {
    let layers = vec![Layer::new(shape, Style::cloud(0))];
    Figure::new(vec![Panel { layers, ..Panel::new(x, y) }])
}

fn lines(figure: &Figure) -> Vec<String> {
    paint::paint(figure).labels.iter().map(|label| label.text.characters()).collect()
}

fn tick_labels(axis: Axis, ends: [f64; 2]) -> Vec<String> {
    let [from, to] = ends.map(|end| axis.scale.forward(end));
    let range = range::Range { scale: axis.scale, from, to };
    let ticks = ticks::choose(&axis, &range, 30.0, |label| label.width + 0.7);
    ticks.iter().filter(|tick| !tick.1.is_empty()).map(|tick| tick.1.characters()).collect()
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
fn a_line_that_leaves_the_page_keeps_its_slope() {
    for far in [10.0, 1e6, 1e200] {
        let axis = || Axis { range: Some([0.0, 1.0]), ..Axis::linear("") };
        let layer = Layer::new(
            Shape::Line(vec![[0.0, 0.0], [far / 4.0, far]]),
            Style { colour: [255, 0, 0], ..Style::PLAIN },
        );
        let frame = Layer::new(
            Shape::Line(vec![[0.0, 0.0], [1.0, 1.0]]),
            Style { colour: [0, 0, 255], ..Style::PLAIN },
        );
        let figure =
            Figure::new(vec![Panel { layers: vec![layer, frame], ..Panel::new(axis(), axis()) }]);
        let svg = String::from_utf8(figure.render(Format::Svg)).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let slope = |colour| {
            let line = document
                .descendants()
                .find(|node| node.attribute("stroke") == Some(colour))
                .unwrap();
            let numbers = line.attribute("points").unwrap().split([' ', ',']);
            let ends: Vec<f64> = numbers.filter_map(|number| number.parse().ok()).collect();
            (ends[3] - ends[1]) / (ends[2] - ends[0])
        };
        assert!((slope("#FF0000") / slope("#0000FF") - 4.0).abs() < 0.02, "{far}");
    }
}

#[test]
fn a_users_text_stays_that_text() {
    let title = r#"=<a&b> _%$\alpha$ "q" 'é' ]]>"#;
    let figure = Figure {
        title: title.into(),
        ..plot(Axis::linear("中"), Axis::linear(""), Shape::Diagonal)
    };
    let svg = String::from_utf8(figure.render(Format::Svg)).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let titles: Vec<_> = document
        .descendants()
        .filter(|n| n.has_tag_name("title"))
        .filter_map(|n| n.text())
        .collect();
    assert!(titles.contains(&title) && titles.contains(&"[U+4E2D]"), "{titles:?}");
    assert!(
        !document.descendants().any(|node| node.has_tag_name("text")),
        "text would need a font"
    );
}

#[test]
fn mathematics_is_italic_with_stacked_scripts() {
    let text = Text::math(r"gap $\xi_a^Y - h$");
    assert_eq!(text.characters(), "gap 𝜉𝑎𝑌−ℎ");
    let [.., xi, sub, sup, _, _] = text.glyphs[..] else { panic!() };
    assert!(sub.rise < 0.0 && sup.rise > 0.0 && sub.x == xi.end() && sup.x < sub.end());
    for bad in [r"\frac12", "x^", "{x", "x}", "$x", &"{".repeat(10_000)] {
        assert!(Text::try_math(bad).is_err(), "{bad}");
    }
}

#[test]
fn points_without_a_place_are_counted_and_not_drawn() {
    let points = [1.0, 2.0, 0.0, -1.0, f64::NAN, f64::INFINITY, 99.0].map(|x| [x, 1.0]).to_vec();
    let x = Axis { range: Some([0.5, 4.0]), ..Axis::log("") };
    let figure = plot(x, Axis::linear(""), Shape::Scatter(points));
    assert!(lines(&figure).join(" ").ends_with(
        "Not drawn: 1 point with no value, 1 point at infinity, 2 points at or below 0 on a log axis, \
         1 point outside the axes."
    ));
    assert_eq!(paint::paint(&figure).shapes.matches('M').count(), 2);
}

#[test]
fn a_mark_lands_beside_its_ticks() {
    let x = Axis { range: Some([1e-6, 1.0]), ..Axis::log("") };
    let y = Axis { range: Some([0.0, 50.0]), ..Axis::linear("") };
    let figure = plot(x, y, Shape::Scatter(vec![[1e-2, 40.0]]));
    let canvas = paint::paint(&figure);
    let centre = |text: &str| {
        canvas.labels.iter().find(|l| l.text.characters() == text).unwrap().bounds.at(0.5, 0.5)
    };
    let image = Pixmap::decode_png(&figure.render(Format::Png)).unwrap();
    assert_eq!(image.width(), 1004, "85 mm at 300 dpi");
    let [column, row] =
        [centre("10−2")[0], centre("40")[1]].map(|points| (points * 300.0 / 72.0) as u32);
    let pixel = image.pixel(column, row).unwrap();
    assert_eq!([pixel.red(), pixel.green(), pixel.blue()], Style::cloud(0).colour);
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

#[test]
fn the_size_is_the_one_asked_for() {
    let figure = plot(Axis::linear("x"), Axis::linear("y"), Shape::Diagonal);
    let canvas = paint::paint(&Figure { width: 127.0, height: Some(50.8), ..figure });
    assert!((canvas.width - 360.0).abs() < 0.01 && (canvas.height - 144.0).abs() < 0.05);
}

fn any_text() -> impl Strategy<Value = Text> {
    let words = prop_oneof![Just(String::new()), "[a-zW ]{1,12}", "[a-zWÅ中 ]{20,90}"];
    (words, any::<bool>()).prop_map(|(words, math)| {
        Text::from(words)
            + if math { Text::math(r"\sqrt{\xi_{a_j}^{Y^2}}") } else { Text::default() }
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
    ) {
        let notes = vec![title.clone()];
        let canvas = paint::paint(&Figure { title, panels, columns, width, height, font_size, notes });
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
