//! The kinds `embedding` and `points`: one graph's vertices in the plane, for each grid point.

use super::axes::{MOST_PANELS, MOST_SERIES};
use super::marks::{self, FIELDS, Mark};
use super::spec::{FigureSpec, Kind};
use super::styles::{Entry, Form, Styles};
use crate::numbers::meaning;
use crate::numbers::sheet::{Draft, Sheet};
use crate::numbers::source::{Coordinates, Tables};
use plot::{Aspect, Axis, Figure, Fill, Layer, Marker, Panel, Scale, Shape, Style, Text};
use std::collections::BTreeMap;
use std::f64::consts::TAU;
use theory::names::hint;
use theory::{Cell, Column};

const ELLIPSE_POINTS: usize = 120;
/// A longer legend would take more room than the panels.
const MOST_NAMED_CLUSTERS: usize = 18;

/// The keys are the swept parameters and the cluster.
pub fn numbers(spec: &FigureSpec, tables: &dyn Tables) -> Result<Sheet, String> {
    let coordinates =
        if spec.kind == Kind::Points { Coordinates::Data } else { Coordinates::Spectral };
    let (filter, mut about) = (spec.filter(), spec.request());
    let (keys, embeddings) = tables.embeddings(coordinates, &filter)?;
    let names = || keys.columns.iter().map(|column| column.name.as_str());
    if let Some((key, _)) = filter.entries().iter().find(|it| names().all(|name| name != it.0)) {
        return Err(format!("`where`: `{key}` is not swept{}", hint(key, names())));
    }
    if embeddings.is_empty() || embeddings.iter().any(|it| it.points.dimension() != 2) {
        let kind = spec.kind.name();
        return Err(format!("a figure of kind `{kind}` needs points in two dimensions"));
    }
    keys.columns.iter().for_each(|column| meaning::record(&mut about, column));
    let kept = filter.mask(&keys, "where")?;

    let mut draft =
        Draft::new(&[&keys.columns[..], &[Column::integer("cluster")]].concat(), FIELDS);
    for (row, embedding) in embeddings.iter().enumerate().filter(|entry| kept[entry.0]) {
        let mut push = |cluster: Option<u32>, quantity: &str, cloud: &[Mark]| {
            let cluster = Cell::from(cluster.map(|cluster| cluster as usize));
            let key = (0..keys.columns.len()).map(|column| keys.cell(row, column)).chain([cluster]);
            marks::push(&mut draft, &Vec::from_iter(key), quantity, cloud);
        };
        let mark = |vertex: usize| ([0, 1].map(|d| embedding.points.row(vertex)[d]), 1);
        let mut clusters: BTreeMap<u32, Vec<Mark>> = BTreeMap::new();
        for (vertex, &cluster) in embedding.clusters.iter().enumerate() {
            clusters.entry(cluster).or_default().push(mark(vertex));
        }
        let (clusters, mut clouds): (Vec<_>, Vec<_>) = clusters.into_iter().unzip();
        if marks::merge(&mut clouds, &axes(spec)) {
            about.record("merged", marks::view(spec));
        }
        clusters.into_iter().zip(clouds).for_each(|(it, cloud)| push(Some(it), "point", &cloud));
        for (quantity, vertices) in [("active", &embedding.active), ("i_star", &embedding.i_star)] {
            vertices
                .iter()
                .for_each(|&it| push(Some(embedding.clusters[it]), quantity, &[mark(it)]));
        }
        push(None, "ellipse", &embedding.ellipse.map_or(Vec::new(), outline));
    }
    Ok(draft.finish(about))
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

pub fn figure(spec: &FigureSpec, sheet: &Sheet) -> Result<Figure, String> {
    let (marks, wording, keys) = (marks::of_sheet(spec, sheet)?, spec.wording(sheet), sheet.keys());
    let last = keys.len().saturating_sub(1);
    sheet.expect_keys(last + 1)?;
    let groups = sheet.distinct(0..last, MOST_PANELS, "panels")?;
    let clusters = sheet.distinct(last..last + 1, MOST_SERIES, "clusters")?;
    let mut entries = Entry::of_series(spec, wording, &keys[last..], &clusters);
    for (entry, cluster) in entries.iter_mut().zip(&clusters) {
        let is_named = clusters.len() <= MOST_NAMED_CLUSTERS;
        entry.label =
            Text::join(is_named.then(|| format!("cluster {}", cluster.key[0]).into()), "");
    }
    let styles = Styles::new(spec, Form::Clouds, [entries, vec![Entry::default()]])?;
    let parts = sheet.split(&groups, &clusters);
    let ring = |marker, marker_radius| Style {
        marker: Some(marker),
        marker_radius,
        fill: Fill::Clear,
        ..Style::PLAIN
    };

    let mut panels = Vec::new();
    for (place, group) in groups.iter().enumerate() {
        let [x, y] = axes(spec);
        let is_free = [&x, &y].iter().all(|it| it.scale == Scale::Linear && it.range.is_none());
        let mut panel = Panel { shade_crowds: false, ..Panel::new(x, y) };
        panel.title = wording.group(&keys, &group.key);
        panel.aspect = if is_free { Aspect::Equal } else { Aspect::Ratio(1.0) };
        let own = |name: &'static str| {
            parts.iter().filter(move |it| it.outer == place && it.quantity == name)
        };
        for part in own("point") {
            let entry = &styles.entries[0][part.inner];
            let cloud = Shape::Counted(part.rows.iter().map(|&row| marks[row]).collect());
            let layer = Layer::new(cloud, styles.amended(Style::cloud(part.inner), entry));
            panel.layers.push(layer.labelled(entry.label.clone()));
        }
        for (quantity, label, style, shape) in [
            ("ellipse", "least ellipse".into(), Style::PLAIN, Shape::Closed as fn(_) -> _),
            ("active", "active".into(), ring(Marker::Circle, 2.8), Shape::Flags),
            ("i_star", Text::math("I^*"), ring(Marker::Diamond, 3.9), Shape::Flags),
        ] {
            let points: Vec<_> =
                own(quantity).flat_map(|it| &it.rows).map(|&row| marks[row].0).collect();
            panel.layers.extend(
                (!points.is_empty()).then(|| Layer::new(shape(points), style).labelled(label)),
            );
        }
        spec.add_guides(
            &mut panel,
            &Vec::from_iter(group.rows.iter().map(|&row| marks[row].0[0])),
        )?;
        panels.push(panel);
    }
    Ok(spec.figure(panels, spec.panels_per_row(groups.len()), Vec::new()))
}
