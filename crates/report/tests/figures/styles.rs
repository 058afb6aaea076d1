//! Colours, legends, reference lines and fits.

use crate::support::*;
use plot::{Layer, Shape, Style};
use polars_core::df;
use report::figure::Drawing;

/// The legend's entries.
fn legend(drawing: &Drawing) -> Vec<(String, Style)> {
    let labelled = drawing.figure.panels[0].layers.iter().filter(|it| !it.label.is_empty());
    labelled.map(|layer| (layer.label.to_plain(), layer.style)).collect()
}

fn style_of(drawing: &Drawing, label: &str) -> Style {
    legend(drawing).into_iter().find(|entry| entry.0 == label).expect(label).1
}

fn rivals() -> Synthetic {
    let methods = df!(
        "method" => ["mine", "qr", "njw", "ellipsoid", "ellipsoid"], "k" => [2_i64; 5],
        "refine" => [None, None, None, Some(false), Some(true)], "ari" => [0.1, 0.2, 0.3, 0.4, 0.5]
    );
    Synthetic::of_methods(methods.unwrap())
}

#[test]
fn a_statement_keeps_its_colour() {
    let (met, weights) = ([true, false, true, false], [0.1, 1.0, 0.1, 1.0]);
    let trials = df!(
        "k" => [2_i64, 2, 3, 3], "cross_weight" => weights, "recovered" => met,
        "theorem1_premise" => met, "theorem3_premise" => met, "theorem1_ratio" => weights, "sharp1_ratio" => weights
    );
    let tables = Synthetic::of(trials.unwrap());
    let colours = [
        ("kind = 'recovery', premises = 'theorem1'", "Theorem 1 premise"),
        (
            "kind = 'recovery', premises = ['theorem3', 'theorem1'], series = 'k'",
            "Theorem 1 premise",
        ),
        ("kind = 'heatmap', y = 'k', boundaries = 'theorem1'", "Theorem 1 premise"),
        ("kind = 'line', y = ['theorem1_ratio', 'sharp1_ratio']", "Theorem 1"),
    ]
    .map(|(keys, label)| {
        style_of(&draw(&format!("x = 'cross_weight', {keys}"), &tables), label).colour
    });
    assert_eq!(colours, [colours[0]; 4]);
}

#[test]
fn a_method_keeps_its_style_and_a_setting_that_is_off_is_not_named() {
    let keys = "kind = 'line', x = 'k', y = 'ari'";
    let all = draw(keys, &rivals());
    let (labels, styles): (Vec<_>, Vec<_>) = legend(&all).into_iter().unzip();
    assert_eq!(labels, ["mine", "qr", "njw", "ellipsoid", "ellipsoid, refine"]);
    assert!((0..4).all(|a| (0..a).all(|b| styles[a].colour != styles[b].colour)));
    assert!(styles[3].colour == styles[4].colour && styles[3].marker != styles[4].marker);
    let two = draw(&format!("{keys}, where = {{ method = ['njw', 'mine'] }}"), &rivals());
    assert_eq!([style_of(&two, "mine"), style_of(&two, "njw")], [styles[0], styles[2]]);
}

#[test]
fn the_user_sets_styles_and_highlights() {
    let keys = "kind = 'line', x = 'k', y = 'ari', highlight = ['njw', 'method=qr']";
    let own = "style = { qr = { color = '#010203', mark = 'none', dash = 'solid' } }";
    let drawing = draw(&format!("{keys}, {own}"), &rivals());
    let qr = style_of(&drawing, "qr");
    assert_eq!((qr.colour, qr.marker, qr.dash.len()), ([1, 2, 3], None, 0));
    assert_eq!((legend(&drawing).len(), style_of(&drawing, "others")), (3, Style::BACKGROUND));
    assert_says(&drawing, "In grey: mine, ellipsoid and ellipsoid, refine.");
    let error = try_draw(&keys.replace("njw", "njww"), &rivals()).err().unwrap();
    assert!(error.contains("the nearest valid name is `njw`"), "{error}");
}

#[test]
fn a_formula_is_drawn_where_it_has_a_place() {
    let trials = df!("hub_p" => [0.0, 4.0], "size" => [0.0, 1.0]).unwrap();
    let keys = "kind = 'line', x = 'hub_p', y = 'size', y_range = [0, 1.5],
                lines = [{ y = 'sqrt(x - 1)', label = 'root' }, { x = 9 }]";
    let drawing = draw(keys, &Synthetic::of(trials));
    let panel = &drawing.figure.panels[0];
    let root = panel.layers.iter().find(|layer| layer.label.to_plain() == "root");
    let Some(Layer { shape: Shape::Line(points), .. }) = root else { panic!() };
    assert!(points.len() > 100 && points.iter().all(|[x, y]| (y * y - (x - 1.0)).abs() < 1e-12));
    assert!(panel.x.include.contains(&9.0) && !words(&drawing).contains("Not drawn"));
}

#[test]
fn a_power_law_has_its_exponent_and_interval() {
    // In natural logarithms the points are (0, 0), (1, 2), (2, 2) and (3, 4): the slope is 1.2, and
    // the residuals' squares sum to 0.8 over 2 degrees of freedom.
    let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0], [0.0, 2.0, 2.0, 4.0, f64::NEG_INFINITY]);
    let trials = df!("hub_p" => x.map(f64::exp), "size" => y.map(f64::exp)).unwrap();
    let drawing =
        draw("kind = 'line', x = 'hub_p', y = 'size', fit = 'power'", &Synthetic::of(trials));
    let margin = 4.302_652_73 * (0.4_f64 / 5.0).sqrt();
    assert_says(
        &drawing,
        &format!("b = 1.2 (−{:.5} to {:.3}), c = 1.221, from 4 of 5", margin - 1.2, 1.2 + margin),
    );
    assert_eq!(legend(&drawing)[0].0, "slope 1.20 ± 1.22");
}
