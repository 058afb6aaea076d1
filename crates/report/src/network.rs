//! A node-link drawing of a small graph, with its clusters, `I*` and `I`.

use experiment::rounded;
use graph::{Graph, Partition};
use plot::{Aspect, Figure, Fill, Layer, Marker, Panel, Shape, Style, Text};
use std::f64::consts::TAU;

/// More vertices would hide each other.
pub const MAX_VERTICES: usize = 200;
/// With more edges their weights show only as widths.
const MAX_WEIGHT_LABELS: usize = 24;
/// An edge between clusters is drawn this much longer than one inside.
const CROSS_LENGTH: f64 = 1.6;
/// An edge of this length has room for its weight between two marked vertices.
const EDGE_MILLIMETRES: f64 = 24.0;
const SWEEPS: usize = 200;
/// Starts of the layout on a graph of ten vertices; larger ones get fewer.
const STARTS: usize = 12;
/// A weight this far from other edges, in lengths of an edge, clearly belongs to its own.
const ENOUGH_ROOM: f64 = 0.25;

type Place = [f64; 2];

fn gap(a: Place, b: Place) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1]).max(1e-9)
}

fn along(from: Place, to: Place, share: f64) -> Place {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

/// A panel without axes that just holds these places, at one scale in both directions.
fn frame(places: &[Place]) -> Panel {
    let ends = |axis: usize| {
        places
            .iter()
            .fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it[axis]), high.max(it[axis])])
    };
    let margin = 0.08 * (ends(0)[1] - ends(0)[0]);
    let [x, y] = [0, 1].map(|axis| [ends(axis)[0] - margin, ends(axis)[1] + margin]);
    let mut panel = Panel { aspect: Aspect::Ratio((y[1] - y[0]) / (x[1] - x[0])), ..Panel::bare() };
    (panel.x.range, panel.y.range) = (Some(x), Some(y));
    panel
}

pub struct Network<'a> {
    pub graph: &'a Graph,
    pub partition: &'a Partition,
    pub names: Vec<String>,
    pub i_star: &'a [usize],
    pub selected: &'a [usize],
}

impl Network<'_> {
    pub fn figure(&self) -> Figure {
        let (places, n) = (self.layout(), self.graph.vertex_count());
        let radius = (26.0 / (n as f64).sqrt()).clamp(2.5, 6.0);
        let mut panel = frame(&places);
        let logs = || self.graph.edges().map(|edge| libm::log(edge.2));
        let (least, most) = (logs().fold(f64::MAX, f64::min), logs().fold(f64::MIN, f64::max));
        // On a log scale, since a light edge must stay visible beside one a million times heavier.
        let width = |weight| 0.2 + (libm::log(weight) - least) / (most - least).max(1.0);
        let links =
            self.graph.edges().map(|(u, v, weight)| ([places[u], places[v]], width(weight)));
        let is_weighted = self.graph.edges().any(|edge| edge.2 != 1.0);
        let line = Style {
            colour: [175; 3],
            line_width: if is_weighted { 2.4 } else { 0.6 },
            ..Style::PLAIN
        };
        panel.layers.push(Layer::new(Shape::Segments(links.collect()), line));
        for cluster in 0..self.partition.cluster_count() {
            let own = (0..n).filter(|&vertex| self.partition.cluster_of(vertex) == cluster);
            let discs =
                own.map(|vertex| (places[vertex], self.names[vertex].as_str().into())).collect();
            let style = Style {
                marker: Some(Marker::Circle),
                marker_radius: radius,
                fill: Fill::Solid,
                ..Style::cloud(cluster)
            };
            panel.layers.push(
                Layer::new(Shape::Discs(discs), style)
                    .labelled(Text::math(&format!("S_{{{}}}", cluster + 1))),
            );
        }
        for (vertices, marker, room, label) in
            [(self.i_star, Marker::Circle, 1.35, "I^*"), (self.selected, Marker::Square, 1.75, "I")]
        {
            let ring = Style {
                marker: Some(marker),
                marker_radius: room * radius,
                fill: Fill::Clear,
                ..Style::PLAIN
            };
            let marked = vertices.iter().map(|&vertex| places[vertex]).collect();
            panel.layers.push(Layer::new(Shape::Flags(marked), ring).labelled(Text::math(label)));
        }
        for (u, v, weight) in self
            .graph
            .edges()
            .filter(|_| is_weighted && self.graph.edge_count() <= MAX_WEIGHT_LABELS)
        {
            let middle = self.clear_spot(&places, u, v);
            let shown =
                if weight.fract() == 0.0 && weight < 1e5 { weight } else { rounded(weight, 3) };
            panel.layers.push(Layer::new(Shape::Note(middle, Text::number(shown)), Style::PLAIN));
        }
        let extent = panel.x.range.map_or(0.0, |[low, high]| high - low);
        let width = (EDGE_MILLIMETRES * extent).clamp(plot::COLUMN_WIDTH, plot::PAGE_WIDTH);
        Figure { print_notes: true, width, ..Figure::new(vec![panel]) }
    }

    /// The point near the middle of an edge that is farthest from the other edges.
    fn clear_spot(&self, places: &[Place], u: usize, v: usize) -> Place {
        let others = || self.graph.edges().filter(|edge| (edge.0, edge.1) != (u, v));
        let room = |spot: Place| {
            let gaps = others().flat_map(|(a, b, _)| {
                (0..=20)
                    .map(move |step| gap(spot, along(places[a], places[b], f64::from(step) / 20.0)))
            });
            gaps.fold(ENOUGH_ROOM, f64::min)
        };
        // A ring or a square covers more of its end of the edge.
        let cover =
            |end| if self.i_star.contains(end) || self.selected.contains(end) { 0.1 } else { 0.0 };
        let middle = 0.5 + cover(&u) - cover(&v);
        let spots = [-0.16, 0.16, -0.08, 0.08, 0.0]
            .map(|shift| along(places[u], places[v], middle + shift));
        spots.into_iter().max_by(|a, b| room(*a).total_cmp(&room(*b))).unwrap_or(places[u])
    }

    /// The lengths of shortest paths, with components just far enough apart not to mingle.
    fn distances(&self) -> Vec<Vec<f64>> {
        let n = self.graph.vertex_count();
        let mut between = vec![vec![f64::INFINITY; n]; n];
        for (u, v, _) in self.graph.edges() {
            let crosses = self.partition.cluster_of(u) != self.partition.cluster_of(v);
            between[u][v] = if crosses { CROSS_LENGTH } else { 1.0 };
            between[v][u] = between[u][v];
        }
        for via in 0..n {
            let onward = between[via].clone();
            for row in &mut between {
                let first = row[via];
                row.iter_mut()
                    .zip(&onward)
                    .for_each(|(length, rest)| *length = length.min(first + rest));
            }
        }
        let longest =
            between.iter().flatten().filter(|it| it.is_finite()).fold(1.0, |a: f64, b| a.max(*b));
        let apart = between.iter_mut().flatten().filter(|length| length.is_infinite());
        apart.for_each(|length| *length = longest / 2.0 + 1.0);
        between
    }

    /// Stress majorisation (Gansner, Koren and North, 2004): the best of several starts on a circle, with
    /// its farthest two vertices side by side.
    fn layout(&self) -> Vec<Place> {
        let (between, n) = (self.distances(), self.graph.vertex_count());
        let pairs = || (0..n).flat_map(|u| (0..u).map(move |v| (u, v)));
        let stress = |at: &Vec<Place>| {
            pairs().map(|(u, v)| (gap(at[u], at[v]) / between[u][v] - 1.0).powi(2)).sum::<f64>()
        };
        let relaxed = |start: usize| {
            let angle = |v: usize| {
                TAU * (graph::random::derive(start as u64, &v.to_string()) as f64 / u64::MAX as f64)
            };
            let mut at: Vec<Place> = (0..n).map(|v| libm::sincos(angle(v)).into()).collect();
            for u in (0..SWEEPS).flat_map(|_| 0..n) {
                let (mut sum, mut total) = ([0.0; 2], 0.0);
                for v in (0..n).filter(|&v| v != u) {
                    let (weight, stretch) =
                        (between[u][v].powi(-2), between[u][v] / gap(at[u], at[v]));
                    (0..2).for_each(|d| {
                        sum[d] += weight * (at[v][d] + stretch * (at[u][d] - at[v][d]))
                    });
                    total += weight;
                }
                at[u] = sum.map(|it| it / total);
            }
            at
        };
        let layouts = (0..(10 * STARTS / n).clamp(1, STARTS)).map(relaxed);
        let at = layouts.min_by(|a, b| stress(a).total_cmp(&stress(b))).unwrap_or_default();
        let (u, v) = pairs()
            .max_by(|a, b| gap(at[a.0], at[a.1]).total_cmp(&gap(at[b.0], at[b.1])))
            .unwrap_or_default();
        let (sin, cos) = libm::sincos(-libm::atan2(at[u][1] - at[v][1], at[u][0] - at[v][0]));
        at.iter().map(|[x, y]| [x * cos - y * sin, x * sin + y * cos]).collect()
    }
}
