//! The large move: merge the worst cluster into a neighbour, and split a cluster to keep `k`.

use crate::rows::first_highest;
use crate::sweep::{best_split, conductance};
use graph::random::Stream;
use graph::{CHUNK_ROWS, Cuts, Graph, Partition};
use rand::RngExt;
use rayon::prelude::*;

/// Steps of the random walk that smooths noise into a direction to cut along. They shrink a mode
/// of eigenvalue 0.5 a thousandfold, and cost about as much as the greedy passes that follow.
const SMOOTHING_STEPS: usize = 16;
/// The walk stays put with this probability, which damps oscillation on bipartite parts.
const LAZINESS: f64 = 0.3;

/// Merges the worst cluster with its partner of the given rank (0 for the best, and round again
/// past the last), then makes the best sweep cut in any cluster. `k` must be at least 2.
pub(super) fn regroup(
    graph: &Graph,
    partition: &Partition,
    cuts: &Cuts,
    rank: usize,
    random: &mut Stream,
) -> Option<Partition> {
    let k = partition.cluster_count();
    let (worst, _) = first_highest(cuts.conductances().enumerate())?;
    let mut ties = vec![0.0; k];
    for v in (0..graph.vertex_count()).filter(|&v| partition.cluster_of(v) == worst) {
        graph.neighbours(v).for_each(|(u, weight)| ties[partition.cluster_of(u)] += weight);
    }
    let mut partners: Vec<usize> = (0..k).filter(|&c| c != worst && ties[c] > 0.0).collect();
    // What the union's conductance adds to its partner's: least for a partner that gains by it.
    let burden = |c: usize| {
        let cut = cuts.cuts[c] + cuts.cuts[worst] - 2.0 * ties[c];
        conductance(cut, cuts.volumes[c] + cuts.volumes[worst]) - cuts.cuts[c] / cuts.volumes[c]
    };
    partners.sort_by(|&a, &b| burden(a).total_cmp(&burden(b)));
    let partner = partners[rank.checked_rem(partners.len())?] as u32;
    let relabel = |&label: &u32| if label as usize == worst { partner } else { label };
    let mut labels: Vec<u32> = partition.labels().iter().map(relabel).collect();

    let merged = Partition::new(labels.clone());
    let split = best_split(graph, &merged, &smooth_noise(&graph.inside(&merged), random))?;
    split.iter().for_each(|&v| labels[v] = worst as u32);
    Some(Partition::new(labels))
}

/// Random values after a short walk: a blend of the slowest modes of each component.
fn smooth_noise(graph: &Graph, random: &mut Stream) -> Vec<f64> {
    let degrees = graph.degrees();
    let noise = |&degree: &f64| {
        if degree > 0.0 { (random.random::<f64>() - 0.5) / degree.sqrt() } else { 0.0 }
    };
    let mut values: Vec<f64> = degrees.iter().map(noise).collect();
    for _ in 0..SMOOTHING_STEPS {
        let step = |v: usize| {
            let around: f64 = graph.neighbours(v).map(|(u, weight)| weight * values[u]).sum();
            LAZINESS * values[v] + (1.0 - LAZINESS) * around / degrees[v].max(f64::MIN_POSITIVE)
        };
        values = (0..degrees.len()).into_par_iter().with_min_len(CHUNK_ROWS).map(step).collect();
    }
    values
}
