//! Every kind, drawn from tables that look like a sweep's.

use crate::support::*;
use graph::{Graph, Partition, Points};
use polars_core::df;
use report::figure::{cluster_plot, standard};
use report::numbers::Embedding;

/// A number in `(0, 1)` that is scattered over `index` and `stream`.
fn noise(index: usize, stream: u64) -> f64 {
    (xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), stream) >> 11) as f64
        / 2f64.powi(53)
}

fn sweep() -> Synthetic {
    const ROWS: usize = 2 * 5 * 22 * 40;
    fn column<T>(value: impl Fn(usize) -> T) -> Vec<T> {
        (0..ROWS).map(value).collect()
    }
    let k = |i: usize| [3_i64, 5][i % 2];
    let hub = |i: usize| [0.4_f64, 0.5, 0.6, 0.8, 1.0][i / 2 % 5];
    let weight = |i: usize| 10f64.powf((i / 10 % 22) as f64 / 3.0 - 6.0);
    let phi = |i| weight(i) * k(i) as f64 * (0.7 + 0.6 * noise(i, 0)) / 16.0 / hub(i).powi(3);
    let ratio = |i| if noise(i, 1) < 0.01 { f64::INFINITY } else { phi(i) / 3e-5 };
    let norm = |i| phi(i) / (1.0 + phi(i));
    let ari = |i, skill: f64| (1.0 - (norm(i) / skill).powi(2)).max(0.0);
    let trials = df!(
        "k" => column(k), "hub_p" => column(hub), "cross_weight" => column(weight),
        "recovered" => column(|i| (i != 7).then(|| phi(i) < noise(i, 2))),
        "theorem1_ratio" => column(ratio), "theorem1_premise" => column(|i| ratio(i) < 1.0),
        "theorem3_ratio" => column(|i| norm(i) / 0.03), "theorem3_premise" => column(|i| norm(i) < 0.03),
        "sharp1_premise" => column(|i| ratio(i) < 8.0), "residual_norm" => column(norm),
        "theorem2_bound" => column(|i| 2.0 * (k(i) as f64 * phi(i)).sqrt()),
        "theta_max" => column(|i| 0.65 + 0.1 * noise(i, 3) + 0.25 * norm(i)),
        "ari" => column(|i| ari(i, 0.9)), "threshold" => column(|i| hub(i) / weight(i).sqrt())
    );
    let method = |i: usize| (noise(i, 4) * 17.0) as usize;
    let methods = df!(
        "model" => column(|i| ["balanced", "unbalanced", "degree-corrected"][i % 3]),
        "cross_weight" => column(weight),
        "method" => column(|i| format!("{}-{}", ["ellipsoid", "qr", "compressive"][method(i) % 3], method(i))),
        "ari" => column(|i| ari(i, 0.6f64.powi(method(i) as i32))), "max_conductance" => column(norm),
        "seconds" => column(|i| 1e-3 * 1.4f64.powi(method(i) as i32) * (1.0 + norm(i)))
    );
    let embedding = |weight: f64| {
        let coordinate = |v: usize, d: usize| {
            let length = if v < 2 { 0.1 } else { 0.04 + 0.03 * noise(v, 5) };
            length
                * if d == 0 {
                    1.0
                } else {
                    [1.0, -1.0][v % 2] * (1.0 - weight * noise(v, 6) * f64::from(v > 1))
                }
        };
        Embedding {
            points: Points::from_fn(200, 2, coordinate),
            clusters: (0..200).map(|v| v % 2).collect(),
            ellipse: Some([50.0, 0.0, 50.0]),
            active: vec![0, 1],
            i_star: vec![0, 1],
        }
    };
    let embeddings = [1e-4, 0.3, 1.0].map(|weight| (weight, embedding(weight))).into();
    Synthetic {
        methods: Some(table(methods.unwrap())),
        embeddings,
        ..Synthetic::of(trials.unwrap())
    }
}

fn exhibit(figure: &plot::Figure, name: &str) {
    if let Some(folder) = std::env::var_os("FIGURE_GALLERY") {
        figure.files(name).iter().for_each(|(name, bytes)| {
            std::fs::write(std::path::Path::new(&folder).join(name), bytes).unwrap()
        });
    }
}

#[test]
fn every_kind_is_drawn_with_its_labels() {
    let tables = sweep();
    for (keys, expected) in [
        (
            "name = 'key', kind = 'recovery', x = 'cross_weight', series = 'k', where = { hub_p = 0.8 },
             premises = ['theorem1', 'theorem3'], below = ['theta_max', 'ari']",
            "Theorem 3 premise",
        ),
        ("name = 'ratio', kind = 'recovery', x = 'theorem1_ratio', series = 'k'", "no finite ratio"),
        ("name = 'stacks', kind = 'recovery', x = 'theorem3_ratio', panel = 'hub_p'", "under 10 trials"),
        (
            r"name = 'premises', kind = 'recovery', x = 'cross_weight', width = 'page', font_size = 10,
             premises = ['theorem1', 'sharp1', 'theorem3'], title = '=<&> _%$\ Erdős, Çà, λ'",
            r"=&lt;&amp;&gt; _%$\ Erdős",
        ),
        ("name = 'bound', kind = 'scatter', x = 'theorem2_bound', y = 'residual_norm', series = 'k'", "‖𝑅‖2"),
        (
            "name = 'phase', kind = 'heatmap', x = 'cross_weight', y = 'hub_p', curve = 'threshold',
             boundaries = ['theorem1', 'sharp1', 'theorem3', 'recovered']",
            "threshold = 1",
        ),
        ("name = 'means', kind = 'heatmap', x = 'cross_weight', y = 'hub_p', value = 'ari', panel = 'k'", "mean ARI"),
        ("name = 'rivals', kind = 'line', x = 'cross_weight', y = 'ari', series = 'method'", "qr-16"),
        ("name = 'time', kind = 'line', x = 'seconds', y = 'ari', along = 'cross_weight', bands = false, panel = 'model'", "time (s)"),
        ("name = 'names', kind = 'line', x = 'method', y = 'seconds', series = 'model'", "compressive-14"),
        ("name = 'spread', kind = 'histogram', x = 'theta_max', series = 'k', legend = 'upper-right'", "The number of trials"),
        ("name = 'ellipse', kind = 'embedding'", "least ellipse"),
        ("name = 'cloud', kind = 'points', where = { cross_weight = 1 }", "cluster 1"),
    ] {
        let (drawing, again) = (draw(keys, &tables), restyle(keys, &csv(keys, &tables)).unwrap());
        assert_says(&drawing, expected);
        let svg = |it: &report::figure::Drawing| it.figure.render(plot::Format::Svg);
        assert!(svg(&again) == svg(&drawing) && again.caption == drawing.caption, "{keys}");
        exhibit(&drawing.figure, &drawing.name);
    }
}

#[test]
fn the_standard_figures_suit_any_sweep() {
    let (tables, mut claims) = (sweep(), claims());
    claims.retain(|claim| claim.origin == theory::Origin::Paper || claim.name == "sharp1");
    for (swept, claims, methods, expected) in [
        ("k cross_weight", &claims[..], 1, "recovery theorem1 theorem2 theorem3"),
        ("", &claims[..], 17, "theorem1 theorem2 theorem3 accuracy conductance"),
        ("cross_weight model", &[], 17, "accuracy conductance"),
    ] {
        let swept: Vec<_> = swept.split_whitespace().map(String::from).collect();
        let figures = standard(&swept, claims, methods, false);
        assert_eq!(Vec::from_iter(figures.iter().map(|it| it.name())).join(" "), expected);
        assert!(figures.iter().all(|figure| figure.numbers(&tables).is_ok()));
    }
}

#[test]
fn the_standard_figures_lead_with_the_strongest_statements() {
    let declared = standard(&["p_out".into()], &claims(), 1, false)
        .into_iter()
        .map(|it| toml::to_string(&it).unwrap());
    let declared = String::from_iter(declared);
    for claim in claims() {
        assert_eq!(
            declared.contains(&format!("\"{}\"", claim.name)),
            claim.leads,
            "{}",
            claim.name
        );
    }
}

#[test]
fn the_csv_alone_restyles_a_figure() {
    let keys = "kind = 'recovery', x = 'cross_weight', series = 'k'";
    let csv = csv(keys, &sweep());
    assert_says(&restyle(&format!("{keys}, title = 'New', width = 'page'"), &csv).unwrap(), "New");
    for (change, named) in [
        ("where = { k = 3 }", "`where` = k:3"),
        ("y = 'exact'", "`y` = exact"),
        ("bins = 5", "`bins`"),
    ] {
        let error = restyle(&format!("{keys}, {change}"), &csv).err().unwrap();
        assert!(error.contains(named), "{error}");
    }
    assert!(restyle(keys, b"a,b\n1,2\n").is_err() && restyle(keys, b"").is_err());
}

#[test]
fn a_csv_that_records_no_meanings_falls_back_on_the_definitions() {
    let csv = "theorem1_ratio,quantity,value,low,high,count,missing,bin_from,bin_to,about
0.5,recovered,1,0.9,1,40,0,0.25,1,kind=recovery;premises=mine;x=theorem1_ratio;y=recovered;\
found.quantities=recovered|mine_premise;found.x=log bins
inf,recovered,0.5,0.1,0.9,2,0,,,
0.5,mine_premise,1,0.9,1,40,0,0.25,1,\n";
    let drawing =
        restyle("kind = 'recovery', x = 'theorem1_ratio', premises = 'mine'", csv.as_bytes())
            .unwrap();
    for part in ["guaranteed", "Theorem 1’s bound", "mine premise", "2 trials with no finite ratio"]
    {
        assert_says(&drawing, part);
    }
}

#[test]
fn a_clustering_shows_its_blocks() {
    let (n, k) = (90, 3);
    let pairs = (0..n).flat_map(|u| (0..u).map(move |v| (u, v)));
    let graph =
        Graph::from_edges(n, pairs.filter(|(u, v)| u % k == v % k).map(|(u, v)| (u, v, 1.0)))
            .unwrap();
    let partition = Partition::new((0..n).map(|v| (v % k) as u32).collect());
    let embedding = Points::from_fn(n, k, |v, d| f64::from(v % k == d) + 0.2 * noise(v, d as u64));
    let figure = cluster_plot(&graph, &partition, &embedding);
    exhibit(&figure, "clustering");
    let plot::Shape::Raster { shades, .. } = &figure.panels[1].layers[0].shape else { panic!() };
    for (index, &shade) in shades.iter().enumerate() {
        let (row, column) = (index / n, index % n);
        assert_eq!(shade, f64::from(row != column && row / 30 == column / 30));
    }
}
