//! The arcs of a large graph, arranged so that a product reads a single vector in order.
//!
//! A vector that has left the cache costs a read from memory for each arc. Here the rows form bands
//! whose sums stay in the cache, and each band's arcs form tiles by their targets. The arcs of a tile
//! then share their reads.

use super::memory::fits;
use crate::layout::{HEIGHT, Layout};
use crate::panel::prefetch;
use graph::buffer::{running_totals, zeroed};
use rayon::prelude::*;

/// From this many rows on, bands are faster than slices.
const BANDS_FROM: usize = 1_300_000;
/// The targets of a tile fill 128 kB, and the sums of a band at most 2 MB. An arc's place in both then
/// takes 32 bits.
const TILE: usize = 1 << 14;
const MOST_ROWS: usize = 1 << 18;
/// The number of bands is a multiple of this, so that threads get equal shares.
const SHARES: usize = 8;
/// How many arcs ahead the reads are prefetched, to cover one from memory.
const PREFETCH_DISTANCE: usize = 64;

pub(super) struct Bands {
    rows: usize,
    bands: Vec<Band>,
}

struct Band {
    /// Where each tile starts in the other arrays.
    starts: Vec<usize>,
    /// `row · TILE + target`, counted from the band's first row and the tile's first target.
    arcs: Vec<u32>,
    /// `None` for unit weights.
    entries: Option<Vec<f64>>,
}

impl Bands {
    /// `None` unless the graph is large, and another copy of it fits into memory.
    pub fn if_faster(layout: &Layout) -> Option<Self> {
        let entries = layout.entries.as_deref().map_or(0, size_of_val);
        let bytes = size_of_val(&layout.targets[..]) + entries;
        (layout.size() >= BANDS_FROM && fits(bytes as f64)).then(|| Self::new(layout))
    }

    /// Costs `O(m + n² / 2³²)` for `m` edges.
    fn new(layout: &Layout) -> Self {
        let slices = layout.size() / HEIGHT;
        let each = slices.div_ceil(layout.size().div_ceil(MOST_ROWS).next_multiple_of(SHARES));
        let firsts = (0..slices).into_par_iter().step_by(each);
        let bands =
            firsts.map(|first| Band::new(layout, &layout.starts[first..=slices.min(first + each)]));
        Self { rows: each * HEIGHT, bands: bands.collect() }
    }

    /// `sumsᵢ = Σⱼ entryᵢⱼ inputⱼ`.
    pub fn neighbour_sums(&self, input: &[f64], sums: &mut [f64]) {
        let bands = sums.par_chunks_mut(self.rows).zip(&self.bands).with_max_len(1);
        bands.for_each(|(sums, band)| band.neighbour_sums(input, sums));
    }
}

impl Band {
    /// For the slices between these `bounds`.
    fn new(layout: &Layout, bounds: &[usize]) -> Self {
        let own = layout.targets[bounds[0]..bounds[bounds.len() - 1]].as_flattened();
        let mut counts = vec![0; layout.size().div_ceil(TILE)];
        own.iter().for_each(|&target| counts[target as usize / TILE] += 1);
        let starts = running_totals(counts.into_iter());
        let (mut next, mut arcs) = (starts.clone(), zeroed(own.len()));
        let mut entries = layout.entries.as_ref().map(|_| zeroed(own.len()));
        for (slice, steps) in bounds.windows(2).enumerate() {
            for step in steps[0]..steps[1] {
                for (lane, target) in
                    layout.targets[step].map(|it| it as usize).into_iter().enumerate()
                {
                    let place = &mut next[target / TILE];
                    arcs[*place] = ((slice * HEIGHT + lane) * TILE + target % TILE) as u32;
                    if let (Some(new), Some(old)) = (&mut entries, &layout.entries) {
                        new[*place] = old[step][lane];
                    }
                    *place += 1;
                }
            }
        }
        Self { starts, arcs, entries }
    }

    fn neighbour_sums(&self, input: &[f64], sums: &mut [f64]) {
        sums.fill(0.0);
        for (input, bounds) in input.chunks(TILE).zip(self.starts.windows(2)) {
            let arcs = &self.arcs[bounds[0]..bounds[1]];
            let entries = self.entries.as_ref().map(|all| &all[bounds[0]..bounds[1]]);
            for (place, &arc) in arcs.iter().enumerate() {
                if let Some(&ahead) = arcs.get(place + PREFETCH_DISTANCE) {
                    prefetch::<_, false>(input.as_ptr().wrapping_add(ahead as usize % TILE));
                }
                let value = input[arc as usize % TILE];
                sums[arc as usize / TILE] +=
                    entries.map_or(value, |entries| entries[place] * value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Laplacian, Projection};
    use graph::models::BlockModel;

    #[test]
    fn a_step_is_the_same_by_bands_and_by_slices() {
        for cross_weight in [1.0, 0.3] {
            let model = BlockModel::planted(vec![35_001; 2], 8e-4, 1e-4);
            let graph = BlockModel { cross_weight, ..model }.draw(0).unwrap().graph;
            let layout = Laplacian::normalized(&graph).unwrap().new_layout();
            let mut input = Projection::Gaussian.matrix(layout.size(), 1, 0).values().to_vec();
            input[graph.vertex_count()..].fill(0.0);
            let [by_bands, by_slices] = [Some(&Bands::new(&layout)), None].map(|bands| {
                let mut output = vec![f64::NAN; input.len()];
                layout.step(bands, (2.0, &input), (0.5, &input), &mut output);
                output
            });
            assert!(by_bands.iter().zip(by_slices).all(|(a, b)| (a - b).abs() < 1e-13));
        }
    }
}
