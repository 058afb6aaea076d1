//! How well a partition agrees with the truth.
//!
//! Every score works on the non-empty cells of the contingency table, so at most `n` of them, and
//! panics unless both partitions have the same number of vertices.

use crate::{Graph, Partition};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// The adjusted Rand index (Hubert and Arabie, 1985): 1 for equal partitions, near 0 by chance.
pub fn adjusted_rand_index(a: &Partition, b: &Partition) -> f64 {
    let pairs = |count: usize| count as i128 * (count as i128 - 1) / 2;
    let both: i128 = overlaps(a, b, |_| 1.0).values().map(|&count| pairs(count as usize)).sum();
    let [in_a, in_b] = [a, b].map(|side| side.sizes().into_iter().map(pairs).sum::<i128>());
    if in_a == both && in_b == both {
        return 1.0;
    }
    let all = pairs(a.vertex_count());
    (2 * (both * all - in_a * in_b)) as f64 / ((in_a + in_b) * all - 2 * in_a * in_b) as f64
}

/// `I(a; b)` over the arithmetic mean of the entropies. As in scikit-learn it is 1 if both sides
/// are one cluster, and 0 if only one is.
pub fn normalized_mutual_information(a: &Partition, b: &Partition) -> f64 {
    let cells = overlaps(a, b, |_| 1.0);
    if a.same_clusters(b) {
        return 1.0;
    }
    let n = a.vertex_count() as f64;
    let (sizes_a, sizes_b) = (a.sizes(), b.sizes());
    let information = cells.iter().fold(0.0, |sum, (&(i, j), &count)| {
        sum + count * libm::log(count * n / (sizes_a[i] as f64 * sizes_b[j] as f64))
    });
    let entropies: f64 =
        sizes_a.iter().chain(&sizes_b).map(|&size| size as f64 * libm::log(n / size as f64)).sum();
    (2.0 * information / entropies).clamp(0.0, 1.0)
}

/// The share of `μ(V)` that lies in the wrong cluster under the best one-to-one matching of found
/// to true clusters. A cluster that is left without a partner is wrong throughout.
pub fn misclassified_volume(graph: &Graph, found: &Partition, truth: &Partition) -> f64 {
    assert_eq!(found.vertex_count(), graph.vertex_count(), "the partition must fit the graph");
    let (few, many) = if found.cluster_count() <= truth.cluster_count() {
        (found, truth)
    } else {
        (truth, found)
    };
    let cells = overlaps(few, many, |v| graph.degrees()[v]);
    let mut rows = vec![Vec::new(); few.cluster_count()];
    for (&(row, column), &volume) in &cells {
        rows[row].push((column, volume));
    }
    let partners = heaviest_matching(rows, many.cluster_count());
    // Summed over the wrong cells: the total minus the matched would cancel.
    let wrong = cells.iter().filter(|&(&(row, column), _)| partners[row] != column);
    let wrong = wrong.fold(0.0, |sum, (_, volume)| sum + volume);
    if wrong > 0.0 { wrong / graph.volume() } else { 0.0 }
}

/// The mass of each non-empty intersection of a cluster of `a` with one of `b`.
fn overlaps(
    a: &Partition,
    b: &Partition,
    mass: impl Fn(usize) -> f64,
) -> BTreeMap<(usize, usize), f64> {
    assert_eq!(a.vertex_count(), b.vertex_count(), "the partitions must have the same vertices");
    let mut cells = BTreeMap::new();
    for v in 0..a.vertex_count() {
        *cells.entry((a.cluster_of(v), b.cluster_of(v))).or_insert(0.0) += mass(v);
    }
    cells
}

/// Each row's column in a matching of greatest weight, or a number from `columns` on for none.
/// The Hungarian method on sparse rows: one shortest augmenting path per row, by Dijkstra.
fn heaviest_matching(mut rows: Vec<Vec<(usize, f64)>>, columns: usize) -> Vec<usize> {
    for (row, cells) in rows.iter_mut().enumerate() {
        cells.push((columns + row, 0.0));
    }
    let columns = columns + rows.len();
    let mut price = vec![0.0; columns];
    let mut owner: Vec<Option<usize>> = vec![None; columns];
    let mut held = vec![(0, 0.0); rows.len()];
    // For each column reached: the distance, and the row and the weight that it was reached by.
    let mut reached = vec![(f64::INFINITY, 0, 0.0); columns];
    for start in 0..rows.len() {
        let best = rows[start].iter().map(|&(to, weight)| weight - price[to]).fold(0.0, f64::max);
        let (mut row, mut profit, mut distance) = (start, best, 0.0);
        let (mut queue, mut touched) = (BinaryHeap::new(), Vec::new());
        let mut column = loop {
            for &(to, weight) in &rows[row] {
                let further = distance + f64::max(profit - (weight - price[to]), 0.0);
                if further < reached[to].0 {
                    reached[to] = (further, row, weight);
                    touched.push(to);
                    // The bits of non-negative floats sort as they do. Free columns win ties.
                    queue.push(Reverse((further.to_bits(), owner[to].is_some(), to)));
                }
            }
            let Reverse((_, _, nearest)) = std::iter::from_fn(|| queue.pop())
                .find(|Reverse((bits, _, to))| *bits == reached[*to].0.to_bits())
                .expect("the start row's own spare column is free");
            distance = reached[nearest].0;
            let Some(next) = owner[nearest] else { break nearest };
            (row, profit) = (next, held[next].1 - price[nearest]);
        };
        loop {
            let (_, row, weight) = reached[column];
            owner[column] = Some(row);
            column = std::mem::replace(&mut held[row], (column, weight)).0;
            if row == start {
                break;
            }
        }
        for to in touched {
            price[to] += f64::max(distance - reached[to].0, 0.0);
            reached[to].0 = f64::INFINITY;
        }
    }
    held.into_iter().map(|(column, _)| column).collect()
}
