//! Vertices that are interchangeable, or nearly so.

use super::limits::EXACT_UP_TO;
use super::profiles::{Set, lowest, size};
use graph::Graph;

/// How far two vertices are from being interchangeable: 0 for twins, and at most 1.
fn unlikeness(graph: &Graph, u: usize, v: usize) -> f64 {
    let mut difference = [0.0; EXACT_UP_TO];
    graph.neighbours(u).filter(|&(x, _)| x != v).for_each(|(x, w)| difference[x] += w);
    graph.neighbours(v).filter(|&(x, _)| x != u).for_each(|(x, w)| difference[x] -= w);
    difference.iter().map(|x| x.abs()).sum::<f64>() / (graph.degrees()[u] + graph.degrees()[v])
}

/// All vertices, starting with a group of each size whose members are most alike.
pub(super) fn most_alike_first(graph: &Graph, group_sizes: [usize; 2]) -> Vec<usize> {
    let (mut order, degrees): (Vec<usize>, _) =
        ((0..graph.vertex_count()).collect(), graph.degrees());
    for (first, size) in [(0, group_sizes[0]), (group_sizes[0], group_sizes[1])] {
        let rest = &mut order[first..];
        let around = |&centre: &usize| {
            let mut near: Vec<_> =
                rest.iter().map(|&v| (unlikeness(graph, centre, v), degrees[v], v)).collect();
            near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
            (near[..size].iter().map(|entry| entry.0).sum::<f64>(), near)
        };
        let (_, near) =
            rest.iter().map(around).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        rest.iter_mut().zip(near).for_each(|(slot, entry)| *slot = entry.2);
    }
    order
}

/// For each class of two or more twins, its first 0, 1, 2 … members.
pub(super) fn twin_classes(graph: &Graph) -> Vec<Vec<Set>> {
    let n = graph.vertex_count();
    let class_of = |v: usize| {
        (0..n).filter(|&u| unlikeness(graph, u, v) == 0.0).fold(0, |class, u| class | 1 << u)
    };
    let classes = (0..n)
        .map(|v| (v, class_of(v)))
        .filter(|&(v, class)| size(class) > 1 && lowest(class) == 1 << v);
    let prefixes = |class: Set| {
        std::iter::successors(Some(0), |&first| {
            (first != class).then(|| first | lowest(class ^ first))
        })
        .collect()
    };
    classes.map(|(_, class)| prefixes(class)).collect()
}
