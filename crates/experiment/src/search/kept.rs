//! A search's result as a part in the store.

use super::candidate::Candidate;
use crate::store::Part;
use theory::Cell;

/// What is left of a search.
#[derive(Clone, Debug, Default)]
pub struct Kept {
    pub evaluations: u64,
    /// Before the graph was shrunk.
    pub best_ratio: Option<f64>,
    pub graph: Option<Candidate>,
}

impl Kept {
    /// The evaluations and the ratio, then `k`, `n`, the labels, and three numbers for each edge.
    pub fn part(&self) -> Part {
        let mut cells = vec![Cell::Integer(self.evaluations as i64), self.best_ratio.into()];
        if let Some(Candidate { k, labels, edges }) = &self.graph {
            cells.extend(
                [*k, labels.len()]
                    .into_iter()
                    .chain(labels.iter().map(|&it| it as usize))
                    .map(Cell::from),
            );
            cells.extend(
                edges.iter().flat_map(|&(u, v, weight)| [u.into(), v.into(), weight.into()]),
            );
        }
        Part { cells, is_final: true, ..Part::default() }
    }

    pub fn of(part: &Part) -> Option<Self> {
        let [evaluations, best_ratio, rest @ ..] = &part.cells[..] else { return None };
        let numbers: Vec<f64> = rest.iter().filter_map(Cell::number).collect();
        let graph = numbers.split_first_chunk().and_then(|(&[k, n], rest)| {
            let (labels, edges) = rest.split_at_checked(n as usize)?;
            let edges =
                edges.as_chunks().0.iter().map(|&[u, v, weight]| (u as usize, v as usize, weight));
            Some(Candidate {
                k: k as usize,
                labels: labels.iter().map(|&it| it as u32).collect(),
                edges: edges.collect(),
            })
        });
        Some(Self {
            evaluations: evaluations.number()? as u64,
            best_ratio: best_ratio.number(),
            graph,
        })
    }
}
