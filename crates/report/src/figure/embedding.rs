//! The kinds `embedding` and `points`: one graph's vertices in the plane, for each grid point.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use super::data::select;
use super::scatter::{FIELDS, Mark, check_view, marks, merge, push_marks, view};
use super::sheet::{Sheet, cell, number};
use super::styling::{MOST_PANELS, MOST_SERIES};
use super::{Coordinates, Embedding, FigureSpec, Kind, Tables};
use plot::{Aspect, Axis, Figure, Fill, Layer, Marker, Panel, Scale, Shape, Style, Text};
use theory::names::hint;

const ELLIPSE_POINTS: usize = 120;

/// The keys are the swept parameters and the cluster.
pub fn numbers(spec: &FigureSpec, tables: &dyn Tables) -> Result<Vec<u8>, String> {
    let coordinates =
        if spec.kind == Kind::Points { Coordinates::Data } else { Coordinates::Spectral };
    let mut embeddings = tables.embeddings(coordinates, spec)?;
    let mut keys: Vec<String> = Vec::new();
    for (key, _) in embeddings.iter().flat_map(|embedding| &embedding.parameters) {
        keys.extend((!keys.contains(key)).then(|| key.clone()));
    }
    let value = |embedding: &Embedding, key: &String| match embedding
        .parameters
        .iter()
        .find(|pair| pair.0 == *key)
    {
        Some((_, value)) if number(value).is_finite() => cell(number(value)),
        other => other.map(|pair| pair.1.clone()).unwrap_or_default(),
    };
    for (key, allowed) in spec.filters() {
        if !keys.contains(&key) {
            return Err(format!(
                "`where`: `{key}` is not swept{}",
                hint(&key, keys.iter().map(String::as_str))
            ));
        }
        let cells: Vec<_> = embeddings.iter().map(|embedding| value(embedding, &key)).collect();
        let mut kept = select(&key, &allowed, &cells)?.into_iter();
        embeddings.retain(|_| kept.next() == Some(true));
    }
    if embeddings.is_empty() || embeddings.iter().any(|embedding| embedding.points.dimension() != 2)
    {
        return Err(format!(
            "a figure of kind `{}` needs points in two dimensions",
            spec.kind.name()
        ));
    }

    let mut sheet = Sheet::new([&keys[..], &["cluster".into()]].concat());
    for embedding in &embeddings {
        let cells = |cluster: String| {
            keys.iter().map(|key| value(embedding, key)).chain([cluster]).collect::<Vec<_>>()
        };
        let mark = |vertex: usize| ([0, 1].map(|d| embedding.points.row(vertex)[d]), 1);
        let mut clusters: BTreeMap<u32, Vec<Mark>> = BTreeMap::new();
        for (vertex, &cluster) in embedding.clusters.iter().enumerate() {
            clusters.entry(cluster).or_default().push(mark(vertex));
        }
        let (names, mut clouds): (Vec<_>, Vec<_>) = clusters.into_iter().unzip();
        if merge(&mut clouds, &axes(spec)) {
            sheet.record("merged", view(spec));
        }
        for (cluster, cloud) in names.iter().zip(clouds) {
            push_marks(&mut sheet, &cells(cluster.to_string()), "point", &cloud);
        }
        for (quantity, vertices) in [("active", &embedding.active), ("i_star", &embedding.i_star)] {
            for &vertex in vertices {
                push_marks(
                    &mut sheet,
                    &cells(embedding.clusters[vertex].to_string()),
                    quantity,
                    &[mark(vertex)],
                );
            }
        }
        push_marks(
            &mut sheet,
            &cells(String::new()),
            "ellipse",
            &embedding.ellipse.map_or(Vec::new(), outline),
        );
    }
    sheet.write(spec, FIELDS)
}

/// Points on pᵀXp = 1: with X = LLᵀ, the images of the unit circle under L⁻ᵀ.
fn outline([x11, x12, x22]: [f64; 3]) -> Vec<Mark> {
    let (l11, l21) = (x11.sqrt(), x12 / x11.sqrt());
    let l22 = (x22 - l21 * l21).sqrt();
    let point = |step: usize| {
        let (sin, cos) = libm::sincos(TAU * step as f64 / ELLIPSE_POINTS as f64);
        ([(cos - l21 * sin / l22) / l11, sin / l22], 1)
    };
    (0..ELLIPSE_POINTS).map(point).collect()
}

fn axes(spec: &FigureSpec) -> [Axis; 2] {
    let letter = if spec.kind == Kind::Points { "x" } else { "f" };
    [0, 1].map(|d| Axis {
        shared: None,
        ..spec.axis(d, Text::math(&format!("{letter}_{}", d + 1)), Scale::Linear)
    })
}

pub fn figure(spec: &FigureSpec, csv: &[u8]) -> Result<Figure, String> {
    let sheet = Sheet::read(spec, FIELDS, csv)?;
    check_view(spec, &sheet)?;
    let parameters = sheet.keys.len().saturating_sub(1);
    sheet.expect_keys(parameters + 1)?;
    let mut clusters = sheet.distinct(parameters..parameters + 1, MOST_SERIES, "clusters")?;
    clusters.retain(|cluster| !cluster[0].is_empty());

    let (by_cluster, by_panel) = (sheet.index(parameters + 1), sheet.index(parameters));
    let mut panels = Vec::new();
    for group in sheet.distinct(0..parameters, MOST_PANELS, "panels")? {
        let [x, y] = axes(spec);
        let free = [&x, &y].iter().all(|axis| axis.scale == Scale::Linear && axis.range.is_none());
        let mut panel = Panel::new(x, y);
        panel.title = spec.group_label(&sheet.keys, group);
        panel.aspect = if free { Aspect::Equal } else { Aspect::Ratio(1.0) };
        for (index, cluster) in clusters.iter().enumerate() {
            let shape = Shape::Counted(marks(by_cluster.rows(&[group, cluster].concat(), "point")));
            let label = if clusters.len() <= 18 {
                format!("cluster {}", cluster[0])
            } else {
                String::new()
            };
            panel.layers.push(Layer::new(shape, Style::cloud(index)).labelled(label));
        }
        let ring = |marker, marker_radius| Style {
            marker: Some(marker),
            marker_radius,
            fill: Fill::Clear,
            ..Style::PLAIN
        };
        for (quantity, label, style) in [
            ("ellipse", "least ellipse".into(), Style::PLAIN),
            ("active", "active".into(), ring(Marker::Circle, 2.8)),
            ("i_star", Text::math("I^*"), ring(Marker::Diamond, 3.9)),
        ] {
            let points: Vec<_> =
                marks(by_panel.rows(group, quantity)).into_iter().map(|mark| mark.0).collect();
            if !points.is_empty() {
                let shape = if quantity == "ellipse" {
                    Shape::Closed(points)
                } else {
                    Shape::Flags(points)
                };
                panel.layers.push(Layer::new(shape, style).labelled(label));
            }
        }
        panels.push(panel);
    }
    let columns = spec.panels_per_row(panels.len());
    Ok(spec.figure(panels, columns, Vec::new()))
}
