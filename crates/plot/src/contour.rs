//! Level curves of a grid, by marching squares.

use std::collections::BTreeMap;

use crate::figure::Grid;
use crate::scale::Scale;

/// A side of a square: its two nodes `(i, j)`, the lower first.
type Side = [(usize, usize); 2];

/// The curves on which the grid crosses `level`, interpolated on the axes' scales between the
/// cells' centres. Squares with a corner that is not finite are left out.
pub fn curves(grid: &Grid, level: f64, scales: [Scale; 2]) -> Vec<Vec<[f64; 2]>> {
    let (xs, ys) = (nodes(&grid.x, scales[0]), nodes(&grid.y, scales[1]));
    let height = |(i, j): (usize, usize)| grid.values[ys[j].0 * grid.x.len() + xs[i].0] - level;
    let mut links: BTreeMap<Side, Vec<Side>> = BTreeMap::new();
    for (i, j) in (1..xs.len()).flat_map(|i| (1..ys.len()).map(move |j| (i, j))) {
        let [a, b, c, d] = [(i - 1, j - 1), (i, j - 1), (i, j), (i - 1, j)];
        let total: f64 = [a, b, c, d].map(height).iter().sum();
        if !total.is_finite() {
            continue;
        }
        let crosses = |side: &Side| (height(side[0]) >= 0.0) != (height(side[1]) >= 0.0);
        let mut crossed: Vec<_> =
            [[a, b], [b, c], [d, c], [a, d]].into_iter().filter(crosses).collect();
        // At a saddle, the centre decides which corners are joined.
        if crossed.len() == 4 && (total >= 0.0) != (height(a) >= 0.0) {
            crossed.rotate_left(1);
        }
        for pair in crossed.chunks(2) {
            links.entry(pair[0]).or_default().push(pair[1]);
            links.entry(pair[1]).or_default().push(pair[0]);
        }
    }

    let crossing = |[from, to]: Side| {
        let share = height(from) / (height(from) - height(to));
        let between = |from: f64, to: f64| from + share * (to - from);
        let (x, y) = (between(xs[from.0].1, xs[to.0].1), between(ys[from.1].1, ys[to.1].1));
        [scales[0].back(x), scales[1].back(y)]
    };
    // Open curves are followed from an end, and what remains are loops.
    let mut starts: Vec<_> = links.keys().copied().collect();
    starts.sort_by_key(|side| links[side].len());
    let mut curves = Vec::new();
    for mut side in starts {
        let mut curve = vec![crossing(side)];
        while let Some(next) = links.get_mut(&side).and_then(Vec::pop) {
            links.entry(next).or_default().retain(|&other| other != side);
            curve.push(crossing(next));
            side = next;
        }
        curves.extend((curve.len() > 1).then_some(curve));
    }
    curves
}

/// The index and position of each placeable centre.
fn nodes(centres: &[f64], scale: Scale) -> Vec<(usize, f64)> {
    let positions = centres.iter().map(|&centre| scale.forward(centre)).enumerate();
    positions.filter(|(_, position)| position.is_finite()).collect()
}
