//! Draws a range of figures from made-up numbers: `cargo run -p plot --example gallery DIR`.

use std::f64::consts::TAU;
use std::path::PathBuf;

use plot::{Aspect, Axis, Figure, Fill, Grid, Layer, LegendPlace, Panel, Shape, Style, Text};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder to write into")?);
    std::fs::create_dir_all(&folder)?;
    let strict = Figure { strict_pdf: true, legend: LegendPlace::Right, width: 120.0, ..curves() };
    for (name, figure) in [
        ("curves", curves()),
        ("strict", strict),
        ("clouds", clouds()),
        ("maps", maps()),
        ("sampler", sampler()),
    ] {
        for (file, bytes) in figure.files(name) {
            std::fs::write(folder.join(file), bytes)?;
        }
        println!("{name}: {}", Text::join(figure.all_notes(), " ").to_plain());
    }
    Ok(())
}

/// A number from 0 to 1 that looks random.
fn noise(index: usize) -> f64 {
    (libm::sin(index as f64 * 12.9898) * 43758.5453).rem_euclid(1.0)
}

fn curves() -> Figure {
    let x = Axis { shared: Some(0), ..Axis::log(Text::math("cross weight $w$")) };
    let mut share = Panel::new(x.clone(), Axis::linear("share of trials"));
    let mut strip = Panel {
        aspect: Aspect::Ratio(0.28),
        ..Panel::new(x, Axis::linear(Text::math(r"\theta_{\max}")))
    };
    for series in 0..3 {
        let weights = (0..36).map(|step| libm::exp10(f64::from(step) / 5.0 - 6.0));
        let falling: Vec<_> =
            weights.map(|w| [w, 1.0 / (1.0 + w * 30_f64.powi(series as i32))]).collect();
        let rising = falling.iter().map(|&[w, share]| [w, 1.0 - 0.25 * share]).collect();
        for (panel, points) in [(&mut share, falling), (&mut strip, rising)] {
            let band = points.iter().map(|&[w, y]| [w, y - 0.04, y + 0.04]).collect();
            let label = Text::math(&format!("k = {}", 3 + 2 * series));
            panel.layers.push(Layer::new(Shape::Band(band), Style::series(series)));
            panel
                .layers
                .push(Layer::new(Shape::Line(points), Style::series(series)).labelled(label));
        }
    }
    let region = Shape::Region { x: [0.0, 1e-5], y: [f64::NEG_INFINITY, f64::INFINITY] };
    share.layers.push(Layer::new(region, Style::PLAIN).labelled("premise holds"));
    Figure { columns: 1, width: plot::COLUMN_WIDTH, ..Figure::new(vec![share, strip]) }
}

fn clouds() -> Figure {
    let panel = |(k, count): (usize, usize)| {
        let point = |index: usize| {
            let x = (0..k).map(|draw| noise(7 * index + draw)).sum::<f64>() / k as f64;
            [x, (x - 0.07 * libm::log(noise(7 * index + 6))).min(1.0)]
        };
        let layers = vec![
            Layer::new(Shape::Scatter((1..count).map(point).collect()), Style::cloud(0)),
            Layer::new(Shape::Diagonal, Style::PLAIN.dashed(1)).labelled("equality"),
        ];
        let (x, y) = (Text::math(r"\phi_G(k)"), Text::math(r"$\phi$ of the method"));
        Panel {
            title: Text::math(&format!("k = {k}")),
            layers,
            ..Panel::new(Axis::linear(x), Axis::linear(y))
        }
    };
    Figure::new([(2, 400), (3, 3000), (4, 30_000)].map(panel).into())
}

fn maps() -> Figure {
    let (x, y): (Vec<_>, Vec<_>) = (0..12).map(|i| (libm::exp2(i.into()), f64::from(i))).unzip();
    let mut values: Vec<_> =
        y.iter().flat_map(|y| x.iter().map(move |x| x / (x + 8.0 * y * y + 1.0))).collect();
    values[30] = f64::NAN;
    let grid = Grid { x, y, values };
    let mut heat =
        Panel::new(Axis::log(Text::math("n")), Axis::linear(Text::math(r"\sqrt{\alpha}")));
    heat.colour_bar = Some(Axis::linear("share"));
    heat.layers.push(Layer::new(Shape::Cells(grid.clone()), Style::PLAIN));
    heat.layers
        .push(Layer::new(Shape::Contour(grid, 0.5), Style::PLAIN.dashed(1)).labelled("half"));

    let side = |range| Axis { range: Some(range), ..Axis::linear("vertex") };
    let mut matrix =
        Panel { aspect: Aspect::Equal, ..Panel::new(side([0.0, 30.0]), side([30.0, 0.0])) };
    let shades = (0..900).map(|i| noise(i) * if (i % 30 < 10) == (i < 300) { 1.0 } else { 0.15 });
    matrix
        .layers
        .push(Layer::new(Shape::Raster { columns: 30, shades: shades.collect() }, Style::PLAIN));
    let block = vec![[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
    matrix.layers.push(Layer::new(Shape::Closed(block), Style::series(1).dashed(0)));

    let mut marks = Panel::new(Axis::linear("series"), Axis::linear("value"));
    for series in 0..9 {
        let x = series as f64;
        marks.layers.push(Layer::new(Shape::Bars(vec![[x, 0.5, 1.5]]), Style::series(series)));
        for (y, fill) in [(1.0, Fill::Solid), (1.4, Fill::White), (0.6, Fill::Clear)] {
            marks.layers.push(Layer::new(
                Shape::Scatter(vec![[x, y]]),
                Style { fill, ..Style::series(series) },
            ));
        }
    }
    marks.layers.push(Layer::new(Shape::Note([0.0, 1.0], "first".into()), Style::PLAIN));
    Figure::new(vec![heat, matrix, marks])
}

fn sampler() -> Figure {
    let x = Axis::linear(Text::math(r"\frac{\phi}{\lambda_{k+1}} + \frac12 \sqrt{\frac{a}{b^2}}"));
    let mut lines = Panel::new(x, Axis::log(Text::math(r"\|FU - \bar G\|_2")));
    lines.title = Text::math(
        r"\hat x_i, \hat{A}, \tilde f, \tilde\lambda, \bar{x}^2, \mathcal{L}, \mathcal O(n)",
    );
    let curve = |rate: f64| (1..9).map(f64::from).map(move |x| [x, libm::pow(x, rate)]);
    let ours = curve(2.0).map(|[x, y]| [x, if x > 6.0 { f64::INFINITY } else { y }]).collect();
    lines.layers.push(Layer::new(Shape::Line(ours), Style::series(1).dashed(0)).labelled("ours"));
    for rate in [0.5, 1.0, 1.7, 2.4] {
        lines.layers.push(
            Layer::new(Shape::Line(curve(rate).collect()), Style::BACKGROUND).labelled("others"),
        );
    }

    let mut counts = Panel::new(Axis::linear("difference"), Axis::linear("trials"));
    for (series, centre) in [(0, 0.0), (2, 3.0)] {
        let bar =
            |x: f64| [x - 0.5, x + 0.5, (90.0 * libm::exp(-(x - centre).powi(2) / 8.0)).round()];
        let bars = (-6..9).map(f64::from).map(bar).collect();
        counts.layers.push(Layer::new(Shape::Histogram(bars), Style::series(series).dashed(0)));
    }
    counts.layers.push(Layer::new(Shape::Vertical(0.0), Style::PLAIN.dashed(1)));

    let mut network = Panel::bare();
    let node =
        |index: usize| [libm::cos(TAU * index as f64 / 12.0), libm::sin(TAU * index as f64 / 12.0)];
    let links =
        (0..24).map(|i| ([node(i), node(i + 1 + i / 12 * 3)], noise(i + 1).powi(2))).collect();
    network
        .layers
        .push(Layer::new(Shape::Segments(links), Style { line_width: 2.0, ..Style::PLAIN }));
    for (part, series) in [0, 5].into_iter().enumerate() {
        let discs = (6 * part..6 * part + 6).map(|i| (node(i), i.to_string().into())).collect();
        let style =
            Style { colour: Style::series(series).colour, marker_radius: 5.0, ..Style::cloud(0) };
        network.layers.push(Layer::new(Shape::Discs(discs), style));
    }
    Figure {
        letter_panels: true,
        print_notes: true,
        legend: LegendPlace::UpperLeft,
        ..Figure::new(vec![lines, counts, network])
    }
}
