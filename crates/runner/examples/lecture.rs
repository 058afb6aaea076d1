//! The figures of S. T. Wierzchoń's lecture on spectral clustering.
//!
//!     python3 scripts/export_data.py
//!     cargo run -p runner --example lecture

mod common;

use algorithms::{KMeansSettings, fiedler_order, kmeans, qr_random};
use common::{Outcome, Results, curve, in_repository};
use formats::{ReadOptions, read_graph};
use graph::models::BlockModel;
use graph::scores::adjusted_rand_index;
use graph::{Partition, Points};
use runner::draw::{Aspect, Axis, Figure, Layer, Panel, Shape, Style, Text};
use spectral::dense::gram;
use spectral::{
    Damping, EigenSettings, EigenvalueCounter, Laplacian, Polynomial, Projection,
    johnson_lindenstrauss_dimension, lowest_eigenpairs,
};
use std::time::Instant;

const RESULTS: Results = Results("lecture");

fn main() -> Outcome {
    let sections = [fiedler()?, filters()?, karate()?, distortion()?, roundings()?].join("\n");
    let introduction = "# The lecture's figures

After S. T. Wierzchoń's lecture on spectral clustering. To remake this folder:

    python3 scripts/export_data.py
    cargo run -p runner --example lecture
";
    RESULTS.write("README.md", format!("{introduction}\n{sections}"))
}

fn section(title: &str, name: &str, text: &str) -> String {
    format!("## {title}\n\n{text}\n\n![{title}]({name}.png)\n")
}

fn fiedler() -> Outcome<String> {
    let graph = BlockModel::planted(vec![40, 60, 80], 0.4, 0.015).draw(0)?.graph;
    let n = graph.vertex_count();
    let (order, true) = fiedler_order(&graph, 0)? else { return Err("no convergence".into()) };
    let mut places = vec![0; n];
    order.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = place);
    let matrix = |title: &str, place: &dyn Fn(usize) -> usize| {
        let mut shades = vec![0.0; n * n];
        for (u, v, _) in graph.edges() {
            shades[place(u) * n + place(v)] = 1.0;
            shades[place(v) * n + place(u)] = 1.0;
        }
        let axis = |label: &str, range| Axis { range: Some(range), ..Axis::linear(label) };
        let layers = vec![Layer::new(Shape::Raster { columns: n, shades }, Style::PLAIN)];
        let frame = Panel::new(axis("column", [0.0, n as f64]), axis("row", [n as f64, 0.0]));
        Panel { title: title.into(), layers, aspect: Aspect::Ratio(1.0), ..frame }
    };
    let figure = Figure::new(vec![
        matrix("as drawn", &|v| v),
        matrix("in the Fiedler order", &|v| places[v]),
    ]);
    let rows = graph.edges().map(|(u, v, _)| [u, v, places[u], places[v]].map(|x| x as f64).into());
    RESULTS.figure("fiedler-order", &figure, "u,v,place_of_u,place_of_v", &Vec::from_iter(rows))?;
    let text = "The adjacency matrix of a block model with clusters of 40, 60 and 80, before and after sorting\n\
        by the second eigenvector of D − W.";
    Ok(section("The Fiedler order", "fiedler-order", text))
}

fn filters() -> Outcome<String> {
    const CUTOFF: f64 = 0.6;
    const ORDER: usize = 50;
    let [plain, damped] = [Damping::None, Damping::Jackson]
        .map(|damping| Polynomial::low_pass(CUTOFF, ORDER, damping));
    let points = (0..=500).map(|i| f64::from(i) / 250.0);
    let rows: Vec<_> = points.map(|x| vec![x, plain.evaluate(x), damped.evaluate(x)]).collect();
    let step = vec![[0.0, 1.0], [CUTOFF, 1.0], [CUTOFF, 0.0], [2.0, 0.0]];
    let mut panel =
        Panel::new(Axis::linear(Text::math(r"\lambda")), Axis::linear(Text::math(r"h(\lambda)")));
    panel.layers = vec![
        Layer::new(Shape::Line(step), Style::PLAIN).labelled("ideal"),
        Layer::new(Shape::Line(curve(&rows, 1)), Style::series(0).unmarked()).labelled("Chebyshev"),
        Layer::new(Shape::Line(curve(&rows, 2)), Style::series(1).unmarked())
            .labelled("Jackson–Chebyshev"),
    ];
    RESULTS.figure("filters", &Figure::new(vec![panel]), "lambda,chebyshev,jackson", &rows)?;
    let peak = |column: usize| rows.iter().map(|row| row[column]).fold(0.0, f64::max);
    let text = format!(
        "Low-pass filters of order {ORDER} at {CUTOFF}. The Chebyshev series peaks at {:.3}; with Jackson's damping\n\
        the peak is {:.3}, and the step is wider.",
        peak(1),
        peak(2)
    );
    Ok(section("The two filters", "filters", &text))
}

fn karate() -> Outcome<String> {
    /// The order and the number of probes: the defaults for 34 vertices, then many more.
    const EFFORTS: [(usize, usize); 2] = [(50, 15), (500, 2000)];
    let graph =
        read_graph(&in_repository("experiments/data/karate.tsv"), &ReadOptions::default())?.graph;
    let (laplacian, n) = (Laplacian::normalized(&graph)?, graph.vertex_count());
    let mut values = lowest_eigenpairs(&laplacian, n - 1, &EigenSettings::for_theory(), 0)?.values;
    // The trace is n.
    values.push(n as f64 - values.iter().sum::<f64>());
    let [usual, fine] =
        EFFORTS.map(|(order, probes)| EigenvalueCounter::new(&laplacian, order, probes, 0));
    let row = |k: usize| vec![k as f64, values[k - 1], usual.cutoff(k), fine.cutoff(k)];
    let rows: Vec<_> = (1..=n).map(row).collect();
    let mut panel = Panel::new(
        Axis::linear(Text::math("k")),
        Axis::linear(Text::math(r"$\lambda_k$, and the cut-off for $k$")),
    );
    let marked = Style { marker_radius: 1.0, ..Style::series(0) };
    panel.layers.push(Layer::new(Shape::Line(curve(&rows, 1)), marked).labelled("true"));
    for (i, (order, probes)) in EFFORTS.into_iter().enumerate() {
        let layer = Layer::new(Shape::Scatter(curve(&rows, 2 + i)), Style::cloud(1 + i));
        panel.layers.push(layer.labelled(format!("order {order}, {probes} probes")));
    }
    RESULTS.figure(
        "karate",
        &Figure::new(vec![panel]),
        "k,eigenvalue,cutoff,fine_cutoff",
        &rows,
    )?;
    let [usual, fine] = [2, 3].map(|column| {
        let miss =
            |k: usize| (values[k - 1] - rows[k - 1][column]).max(rows[k - 1][column] - values[k]);
        (1..n).map(miss).fold(0.0, f64::max)
    });
    let text = format!(
        "Zachary's karate club (1977). The bisection on estimated counts aims at a cut-off between λₖ and λₖ₊₁.\n\
        It misses that interval by at most {usual:.3} with the default order and probes, and {fine:.3} with many more."
    );
    Ok(section("True and estimated eigenvalues", "karate", &text))
}

fn distortion() -> Outcome<String> {
    const POINTS: usize = 200;
    const DIMENSION: usize = 2000;
    const DRAWS: u64 = 10;
    const KINDS: [(&str, Projection); 3] = [
        ("Gaussian", Projection::Gaussian),
        ("±1", Projection::Rademacher),
        ("Achlioptas", Projection::Achlioptas),
    ];
    // Here the points are columns.
    let distances = |columns: &Points| -> Vec<f64> {
        let products = gram(columns, columns);
        let pairs = (0..POINTS).flat_map(|i| (0..i).map(move |j| (i, j)));
        pairs.map(|(i, j)| products[(i, i)] + products[(j, j)] - 2.0 * products[(i, j)]).collect()
    };
    let points = Projection::Gaussian.matrix(DIMENSION, POINTS, DRAWS);
    let before = distances(&points);
    let largest_distortion = |kind: Projection, eta: usize, seed: u64| {
        let images = gram(&kind.matrix(DIMENSION, eta, seed), &points);
        let after = distances(&Points::from_fn(eta, POINTS, |i, j| images[(i, j)]));
        after
            .iter()
            .zip(&before)
            .map(|(after, before)| (after / before - 1.0).abs())
            .fold(0.0, f64::max)
    };
    let row = |epsilon: f64| {
        let eta = johnson_lindenstrauss_dimension(POINTS, epsilon, 1.0).ceil();
        let worst = |kind| {
            (0..DRAWS).map(|seed| largest_distortion(kind, eta as usize, seed)).fold(0.0, f64::max)
        };
        [eta, epsilon].into_iter().chain(KINDS.map(|(_, kind)| worst(kind))).collect()
    };
    let rows: Vec<Vec<f64>> = [0.9, 0.7, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2].map(row).into();
    let label = Text::math(r"largest distortion $\varepsilon$");
    let mut panel = Panel::new(
        Axis::log(Text::math(r"dimension $\eta$")),
        Axis { include: vec![0.0], ..Axis::linear(label) },
    );
    panel.layers.push(Layer::new(Shape::Line(curve(&rows, 1)), Style::PLAIN).labelled("bound"));
    for (i, (name, _)) in KINDS.into_iter().enumerate() {
        panel
            .layers
            .push(Layer::new(Shape::Line(curve(&rows, 2 + i)), Style::series(i)).labelled(name));
    }
    RESULTS.figure(
        "distortion",
        &Figure::new(vec![panel]),
        "eta,bound,gaussian,rademacher,achlioptas",
        &rows,
    )?;
    let nearest =
        rows.iter().flat_map(|row| row[2..].iter().map(|seen| seen / row[1])).fold(0.0, f64::max);
    let text = format!(
        "The largest relative change of a squared distance among {POINTS} Gaussian points in {DIMENSION} dimensions, over\n\
        {DRAWS} projections, against the bound for β = 1. It reaches at most {nearest:.2} times the bound."
    );
    Ok(section("Distortion against the Johnson–Lindenstrauss bound", "distortion", &text))
}

fn roundings() -> Outcome<String> {
    const REPEATS: u64 = 50;
    const NAMES: [&str; 3] = ["k-means, 10 starts", "k-means, 1 start", "randomised QR"];
    let planted = BlockModel::planted(vec![600, 650, 750], 0.03, 0.004).draw(0)?;
    let laplacian = Laplacian::normalized(&planted.graph)?;
    let embedding = lowest_eigenpairs(&laplacian, 3, &EigenSettings::for_clustering(), 0)?.vectors;
    let round = |method: usize, seed| -> Outcome<Partition> {
        let starts = |restarts| {
            kmeans(&embedding, 3, &KMeansSettings { restarts, ..Default::default() }, seed)
        };
        Ok(match method {
            0 => starts(10)?.partition,
            1 => starts(1)?.partition,
            _ => qr_random(&embedding, 5.0, seed)?,
        })
    };
    let ticks = (0..).zip(NAMES).map(|(place, name)| (f64::from(place), name.into())).collect();
    let methods = Axis { ticks, range: Some([2.5, -0.5]), ..Axis::default() };
    let mut panel = Panel::new(Axis::log("time of one run (ms)"), methods);
    let (mut rows, mut table, mut medians) = (Vec::new(), String::new(), Vec::new());
    for (method, name) in NAMES.into_iter().enumerate() {
        let mut runs = Vec::new();
        for seed in 0..REPEATS {
            let start = Instant::now();
            let found = round(method, seed)?;
            runs.push([
                start.elapsed().as_secs_f64() * 1e3,
                adjusted_rand_index(&found, &planted.partition),
            ]);
        }
        runs.sort_by(|a, b| a[0].total_cmp(&b[0]));
        medians.push(runs[runs.len() / 2][0]);
        let accuracy = runs.iter().map(|run| run[1]).sum::<f64>() / REPEATS as f64;
        table += &format!("\n| {name} | {:.3} | {accuracy:.3} |", medians[method]);
        rows.extend(runs.iter().map(|run| vec![[10.0, 1.0, 0.0][method], run[0], run[1]]));
        let marks = runs.iter().map(|run| [run[0], method as f64]).collect();
        panel.layers.push(Layer::new(Shape::Scatter(marks), Style::cloud(method)));
    }
    RESULTS.figure(
        "roundings",
        &Figure::new(vec![panel]),
        "kmeans_starts,milliseconds,ari",
        &rows,
    )?;
    let text = format!(
        "A 2000 × 3 embedding of a block model, rounded {REPEATS} times by each method (0 starts in the CSV is QR).\n\
        The lecture has randomised QR at least 35 times faster than k-means. Here it is {:.0} times faster than\n\
        ten starts and {:.1} times faster than one. The ratio depends on the k-means code and on the machine.\n\n| rounding | median time (ms) | mean ARI |\n|---|---|---|{table}",
        medians[0] / medians[2],
        medians[1] / medians[2]
    );
    Ok(section("k-means against randomised QR", "roundings", &text))
}
