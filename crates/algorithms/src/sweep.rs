//! Sweep cuts: sort a cluster by a value, and cut the order where conductance is least.

use graph::{Graph, Partition};

/// The lower part of the best sweep cut of any cluster along `values`: the cut whose worse part has
/// the least conductance in the whole graph. `None` if all clusters are single vertices.
pub(crate) fn best_split(
    graph: &Graph,
    partition: &Partition,
    values: &[f64],
) -> Option<Vec<usize>> {
    let labels = partition.labels();
    let mut keyed: Vec<_> = (0..labels.len()).map(|v| (labels[v], values[v], v)).collect();
    keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
    let order: Vec<usize> = keyed.iter().map(|key| key.2).collect();
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &v)| places[v] = place as u32);

    let (mut least, mut best, mut start) = (f64::INFINITY, None, 0);
    for cluster in order.chunk_by(|&u, &v| labels[u] == labels[v]) {
        let end = start + cluster.len();
        // Each vertex's degree, and its weight to the earlier and to the later ones of the cluster.
        let ties: Vec<(f64, [f64; 2])> = (start..end)
            .map(|place| {
                let mut ties = [0.0; 2];
                for (u, weight) in graph.neighbours(order[place]) {
                    let other = places[u] as usize;
                    ties[0] += weight * f64::from(u8::from((start <= other) & (other < place)));
                    ties[1] += weight * f64::from(u8::from((place < other) & (other < end)));
                }
                (graph.degrees()[order[place]], ties)
            })
            .collect();
        let heads = growing_conductances(ties.iter().map(|&(degree, ties)| (degree, ties[0])));
        let tails =
            growing_conductances(ties.iter().rev().map(|&(degree, ties)| (degree, ties[1])));
        for length in 1..cluster.len() {
            let conductance = heads[length - 1].max(tails[cluster.len() - length - 1]);
            if conductance < least {
                (least, best) = (conductance, Some(&cluster[..length]));
            }
        }
        start = end;
    }
    best.map(<[usize]>::to_vec)
}

/// The conductance of a set after each vertex joins it, given as (degree, weight into the set).
fn growing_conductances(vertices: impl Iterator<Item = (f64, f64)>) -> Vec<f64> {
    let (mut cut, mut volume) = (0.0, 0.0);
    let join = |(degree, inside): (f64, f64)| {
        cut += degree - 2.0 * inside;
        volume += degree;
        conductance(cut, volume)
    };
    vertices.map(join).collect()
}

/// `cut / volume` from running sums, whose rounding could leave `[0, 1]`. No volume counts as 1.
#[inline]
pub(crate) fn conductance(cut: f64, volume: f64) -> f64 {
    if cut < volume { cut.max(0.0) / volume.max(f64::MIN_POSITIVE) } else { 1.0 }
}
