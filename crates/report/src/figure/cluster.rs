//! The picture of one clustering: the embedding, and the adjacency matrix in the clusters' order.

use graph::{Graph, Partition, Points};

use plot::{Aspect, Axis, Figure, Layer, Panel, Shape, Style, Text};

/// The most pixels along a side of the matrix.
const PIXELS: usize = 400;
/// The styles of clouds that differ; more clusters share them.
const STYLES: usize = 18;
/// More blocks than this would be hidden by their outlines.
const MOST_OUTLINES: usize = 50;

/// `embedding` has a row for each vertex. Of three or more columns it shows the second and third,
/// because the first eigenvector holds only the degrees.
pub fn cluster_plot(graph: &Graph, partition: &Partition, embedding: &Points) -> Figure {
    let mut figure = Figure::new(vec![points(partition, embedding), matrix(graph, partition)]);
    // It has no caption.
    figure.print_notes = true;
    if partition.cluster_count() > STYLES {
        let count = partition.cluster_count();
        figure.notes.push(format!("The {count} clusters share {STYLES} kinds of mark.").into());
    }
    if graph.vertex_count() > PIXELS {
        figure.notes.push("A darker pixel of the matrix holds more edges.".into());
    }
    figure
}

fn points(partition: &Partition, embedding: &Points) -> Panel {
    let second = embedding.dimension().min(3) - 1;
    let coordinate = |column: usize| Axis::linear(Text::math(&format!("f_{}", column + 1)));
    let x = second.checked_sub(1).map_or(Axis::linear("vertex"), coordinate);
    let mut clouds = vec![Vec::new(); partition.cluster_count().min(STYLES)];
    for (vertex, row) in embedding.rows().enumerate() {
        let across = second.checked_sub(1).map_or(vertex as f64, |first| row[first]);
        clouds[partition.cluster_of(vertex) % STYLES].push([across, row[second]]);
    }
    let layer = |(cluster, cloud)| {
        let label = if partition.cluster_count() <= STYLES {
            format!("cluster {cluster}")
        } else {
            String::new()
        };
        Layer::new(Shape::Scatter(cloud), Style::cloud(cluster)).labelled(label)
    };
    let layers = clouds.into_iter().enumerate().map(layer).collect();
    Panel {
        title: "embedding".into(),
        layers,
        aspect: Aspect::Ratio(1.0),
        shade_crowds: false,
        ..Panel::new(x, coordinate(second))
    }
}

fn matrix(graph: &Graph, partition: &Partition) -> Panel {
    let n = graph.vertex_count();
    let side = n.min(PIXELS);
    let sizes = partition.sizes();
    let starts: Vec<_> =
        sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size))).collect();
    let mut next = starts.clone();
    let mut widths = vec![0.0; side];
    let mut pixel_of = Vec::with_capacity(n);
    for &cluster in partition.labels() {
        let pixel = next[cluster as usize] * side / n;
        next[cluster as usize] += 1;
        widths[pixel] += 1.0;
        pixel_of.push(pixel as u16);
    }
    let mut densities = vec![0.0; side * side];
    let (offsets, neighbours, _) = graph.rows();
    for (vertex, &row) in pixel_of.iter().enumerate() {
        let line = &mut densities[usize::from(row) * side..][..side];
        for &neighbour in &neighbours[offsets[vertex]..offsets[vertex + 1]] {
            line[usize::from(pixel_of[neighbour as usize])] += 1.0;
        }
    }
    // Pixels span unequal numbers of vertices, which would else show as stripes.
    for (index, density) in densities.iter_mut().enumerate() {
        *density /= widths[index / side] * widths[index % side];
    }
    let most = densities.iter().copied().fold(0.0, f64::max);
    let shade =
        |density: f64| if density == 0.0 { 0.0 } else { 0.12 + 0.88 * (density / most).sqrt() };
    let raster =
        Shape::Raster { columns: side, shades: densities.into_iter().map(shade).collect() };

    let axis = |range| Axis { range: Some(range), ..Axis::linear("vertices, by cluster") };
    let mut panel = Panel::new(axis([0.0, n as f64]), axis([n as f64, 0.0]));
    (panel.title, panel.aspect) = ("adjacency matrix".into(), Aspect::Equal);
    panel.layers.push(Layer::new(raster, Style::PLAIN));
    for (cluster, (&start, size)) in
        starts.iter().zip(&sizes).enumerate().filter(|_| sizes.len() <= MOST_OUTLINES)
    {
        let (from, to) = (start as f64, (start + size) as f64);
        let style = Style {
            colour: Style::cloud(cluster % STYLES).colour,
            line_width: 0.9,
            ..Style::PLAIN
        };
        panel.layers.push(Layer::new(
            Shape::Closed(vec![[from, from], [to, from], [to, to], [from, to]]),
            style,
        ));
    }
    panel
}
