//! Connected components.

use crate::{Graph, Partition};

/// Edges per vertex that are joined before the giant component is looked for.
const SAMPLED_EDGES: usize = 2;

impl Graph {
    /// The connected components, numbered by their lowest vertex. An isolated vertex is one.
    pub fn components(&self) -> &Partition {
        self.components.get_or_init(|| find_components(self))
    }

    /// The vertices of the component that has the most (the first on a tie), ascending.
    pub fn largest_component(&self) -> Vec<usize> {
        let components = self.components();
        let largest = first_largest(&components.sizes());
        (0..self.vertex_count()).filter(|&v| components.cluster_of(v) == largest).collect()
    }
}

fn first_largest(sizes: &[usize]) -> usize {
    (0..sizes.len()).rev().max_by_key(|&i| sizes[i]).unwrap_or(0)
}

/// Union–find over a few edges per vertex, then over the rows outside the giant component alone:
/// an edge that leaves the giant also stands in the row of its other end.
fn find_components(graph: &Graph) -> Partition {
    let n = graph.vertex_count();
    let mut parent: Vec<u32> = (0..n as u32).collect();
    for v in 0..n {
        graph.neighbours(v).take(SAMPLED_EDGES).for_each(|(u, _)| join(&mut parent, u, v));
    }
    let sampled = number_roots(&parent);
    if sampled.cluster_count() == 1 {
        return sampled;
    }
    let giant = first_largest(&sampled.sizes());
    for v in (0..n).filter(|&v| sampled.cluster_of(v) != giant) {
        graph.neighbours(v).for_each(|(u, _)| join(&mut parent, u, v));
    }
    number_roots(&parent)
}

/// Keeps every parent at or below its child.
fn join(parent: &mut [u32], u: usize, v: usize) {
    let [a, b] = [u, v].map(|mut x| {
        while parent[x] as usize != x {
            parent[x] = parent[parent[x] as usize];
            x = parent[x] as usize;
        }
        x
    });
    parent[a.max(b)] = a.min(b) as u32;
}

fn number_roots(parent: &[u32]) -> Partition {
    let mut roots = parent.to_vec();
    for v in 0..roots.len() {
        roots[v] = roots[roots[v] as usize];
    }
    Partition::new(roots)
}
