//! Edges that already are a graph's rows, as those of a symmetric sparse matrix are.

use crate::Graph;
use crate::buffer::{running_totals, zeroed};

/// The graph whose arcs are `pairs`, if they ascend, lie off the diagonal and are symmetric, and the
/// `weights` are positive and finite. There is a weight for each pair, or none at all.
pub(crate) fn from_sorted_arcs(n: usize, pairs: &[[u32; 2]], weights: &[f64]) -> Option<Graph> {
    let is_proper = |&[u, v]: &[u32; 2]| u != v && (u.max(v) as usize) < n;
    // Most lists name each edge once, and fail at the first one.
    let &[u, v] = pairs.first()?;
    pairs.binary_search(&[v, u]).ok()?;
    if !(pairs.is_sorted_by(|a, b| a < b)
        && pairs.iter().all(is_proper)
        && weights.iter().all(|weight| *weight > 0.0 && weight.is_finite()))
    {
        return None;
    }
    let (mut lengths, mut targets) = (vec![0; n], zeroed(pairs.len()));
    for row in pairs.chunk_by(|a, b| a[0] == b[0]) {
        lengths[row[0][0] as usize] = row.len();
    }
    targets.iter_mut().zip(pairs).for_each(|(target, pair)| *target = pair[1]);
    let offsets = running_totals(lengths.into_iter());
    // The arcs into a vertex come in the order of its own row.
    let mut mirrors = offsets.clone();
    for (arc, &[u, v]) in pairs.iter().enumerate().filter(|(_, [u, v])| u < v) {
        let mirror = mirrors[v as usize];
        if targets.get(mirror) != Some(&u) || weights.get(mirror) != weights.get(arc) {
            return None;
        }
        mirrors[v as usize] += 1;
    }
    // Each row's arcs to lower vertices were met, and nothing past them.
    let is_met = |v: usize| {
        let row = &targets[offsets[v]..offsets[v + 1]];
        mirrors[v] - offsets[v] == row.partition_point(|&u| (u as usize) < v)
    };
    (0..n).all(is_met).then(|| Graph::from_rows(offsets, targets, Some(weights.to_vec())))
}
