//! An order of elimination with little fill.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::SymbolicSparseColMat;
use faer::sparse::linalg::amd;
use graph::Graph;

pub(super) struct Elimination {
    /// The vertex of each row of the factor.
    pub order: Vec<usize>,
    /// The factor's entries below the diagonal, and the multiply–adds that compute them.
    pub entries: f64,
    pub operations: f64,
}

/// The ordering sets aside the vertices with more neighbours than this.
pub(super) fn hub_degree(n: usize) -> usize {
    (amd::Control::default().dense * (n as f64).sqrt()) as usize
}

/// The pattern of the lower triangle. Each column starts with its diagonal entry. There must be
/// fewer than 2³¹ entries.
pub(super) fn lower_triangle(graph: &Graph) -> SymbolicSparseColMat<u32> {
    let n = graph.vertex_count();
    let (mut starts, mut rows) = (vec![0; n + 1], Vec::with_capacity(n + graph.edge_count()));
    for column in 0..n {
        let below = graph.neighbours(column).map(|arc| arc.0).filter(|&row| row > column);
        rows.extend([column].into_iter().chain(below).map(|row| row as u32));
        starts[column + 1] = rows.len() as u32;
    }
    SymbolicSparseColMat::new_checked(n, n, starts, None, rows)
}

impl Elimination {
    /// The trees that hang from the graph, which cause no fill, and then the rest by approximate minimum
    /// degree (Amestoy, Davis and Duff, SIAM J. Matrix Anal. Appl. 17, 1996). `lower` is the graph's
    /// [`lower_triangle`]. `None` if memory runs out.
    pub fn new(graph: &Graph, lower: &SymbolicSparseColMat<u32>) -> Option<Self> {
        let (mut order, core) = peel(graph);
        let of_core = (!order.is_empty()).then(|| lower_triangle(&graph.induced(&core)));
        let (lower, peeled) = (of_core.as_ref().unwrap_or(lower).as_ref(), order.len() as f64);
        let (mut forward, mut backward) = (vec![0; core.len()], vec![0; core.len()]);
        let scratch = amd::order_scratch::<u32>(core.len(), lower.compute_nnz());
        let mut scratch = MemBuffer::try_new(scratch).ok()?;
        let stack = MemStack::new(&mut scratch);
        let count =
            amd::order(&mut forward, &mut backward, lower, Default::default(), stack).ok()?;
        order.extend(forward.into_iter().map(|place| core[place as usize]));
        Some(Self {
            order,
            entries: peeled + count.n_div,
            operations: peeled + count.n_mult_subs_ldl,
        })
    }
}

/// Removes vertices with at most one neighbour for as long as there are any. Returns them in that order,
/// which is by falling number where it can be, and the others ascending.
fn peel(graph: &Graph) -> (Vec<usize>, Vec<usize>) {
    let n = graph.vertex_count();
    let mut degrees: Vec<usize> = (0..n).map(|v| graph.neighbours(v).len()).collect();
    let (mut is_gone, mut peeled) = (vec![false; n], Vec::new());
    for first in (0..n).rev() {
        let mut next = Some(first);
        while let Some(vertex) = next.filter(|&v| v >= first && degrees[v] <= 1) {
            is_gone[vertex] = true;
            peeled.push(vertex);
            next = graph.neighbours(vertex).map(|arc| arc.0).find(|&u| !is_gone[u]);
            next.inspect(|&u| degrees[u] -= 1);
        }
    }
    (peeled, (0..n).filter(|&v| !is_gone[v]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hanging_trees_go_first_and_cause_no_fill() {
        // A square 1–2–4–6, with the path 1–7–0–3 hanging from it and the edge 5–8 beside it.
        let edges = [(1, 2), (2, 4), (4, 6), (6, 1), (1, 7), (7, 0), (0, 3), (5, 8)];
        let graph = Graph::from_edges(9, edges.map(|(u, v)| (u, v, 1.0))).unwrap();
        assert_eq!(peel(&graph), (vec![8, 5, 3, 0, 7], vec![1, 2, 4, 6]));
        let mut order = Elimination::new(&graph, &lower_triangle(&graph)).unwrap().order;
        order[5..].sort_unstable();
        assert_eq!(order, [8, 5, 3, 0, 7, 1, 2, 4, 6]);
    }
}
