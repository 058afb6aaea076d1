//! Counting eigenvalues without computing any.

use crate::laplacian::Laplacian;
use crate::panel::{Panel, lanes};
use crate::polynomial::{Damping, Polynomial};
use crate::projection::Projection;

/// Probes that share a product: a cache line in single precision.
const PANEL_WIDTH: usize = 16;
/// Enough to narrow `[0, 2]` to rounding error.
const MAX_BISECTIONS: usize = 50;

/// Estimates how many eigenvalues lie below a point, as the trace of a Jackson–Chebyshev low-pass
/// filter (the kernel polynomial method: Weiße et al., Rev. Mod. Phys. 78, 2006).
///
/// The filter's step is about `π / order` wide, and a count `c` has a standard error of up
/// to `√(2c / probes)`.
#[derive(Clone, Debug)]
pub struct EigenvalueCounter {
    /// Estimates of `trace Tⱼ(I − L)`.
    moments: Vec<f64>,
}

impl EigenvalueCounter {
    /// Costs `order / 2` products with the probes, and then serves every point.
    ///
    /// # Panics
    /// If `probes` is 0.
    pub fn new(laplacian: &Laplacian, order: usize, probes: usize, seed: u64) -> Self {
        const W: usize = PANEL_WIDTH;
        let (n, layout) = (laplacian.size(), laplacian.layout());
        let basis = &layout.basis[..];
        let signs = Projection::Rademacher.matrix(n, probes, graph::random::derive(seed, "probes"));
        let mut panels: [Panel; 2] = Default::default();
        // With Zⱼ = Tⱼ(I − L)·signs, entry 2j − 1 is ⟨Zⱼ, Zⱼ₋₁⟩ and entry 2j is ⟨Zⱼ, Zⱼ⟩.
        let mut overlaps = vec![0.0; order + 2];
        overlaps[0] = n as f64;
        for first in (0..probes).step_by(W) {
            let [mut current, mut previous] =
                panels.each_mut().map(|room| room.rows::<f32, W>(layout.size()));
            layout.gather_panel::<f32, W>((&signs, first), [1.0; W], current);
            for step in 1..=order.div_ceil(2) {
                let [mixed, square] = layout.sweep::<f32, W, 2>(
                    current,
                    previous,
                    #[inline(always)]
                    move |row, own, product, slot| {
                        let (gain, before) = if step > 1 { (2.0, *slot) } else { (1.0, [0.0; W]) };
                        let next: [f32; W] = lanes(|i| gain * (own[i] - product[i]) - before[i]);
                        *slot = next;
                        let metric = basis[row] * basis[row];
                        [metric * dot(&next, &own), metric * dot(&next, &next)]
                    },
                );
                overlaps[2 * step - 1] += mixed;
                overlaps[2 * step] += square;
                std::mem::swap(&mut current, &mut previous);
            }
        }
        // T₂ⱼ = 2Tⱼ² − T₀ and T₂ⱼ₋₁ = 2TⱼTⱼ₋₁ − T₁.
        Self { moments: (0..=order).map(|j| 2.0 * overlaps[j] - overlaps[j % 2]).collect() }
    }

    /// The estimated number of eigenvalues below `point`.
    pub fn below(&self, point: f64) -> f64 {
        let filter = Polynomial::low_pass(point, self.moments.len() - 1, Damping::Jackson);
        filter.coefficients.iter().zip(&self.moments).map(|(c, moment)| c * moment).sum()
    }

    /// A cut-off between `λₖ` and `λₖ₊₁`: the first midpoint, in a bisection of `[0, 2]`, whose count
    /// rounds to `k`. The count rises continuously from 0 to `n`, so there is one for each `k ≤ n`.
    pub fn cutoff(&self, k: usize) -> f64 {
        let (mut low, mut high) = (0.0, 2.0);
        for _ in 0..MAX_BISECTIONS {
            let middle = (low + high) / 2.0;
            match self.below(middle).round() - k as f64 {
                excess if excess > 0.0 => high = middle,
                excess if excess < 0.0 => low = middle,
                _ => break,
            }
        }
        (low + high) / 2.0
    }
}

/// Adds in a tree, so that it vectorises.
#[inline(always)]
fn dot(a: &[f32; PANEL_WIDTH], b: &[f32; PANEL_WIDTH]) -> f64 {
    let eight: [f32; 8] = lanes(|i| a[i] * b[i] + a[i + 8] * b[i + 8]);
    let four: [f32; 4] = lanes(|i| eight[i] + eight[i + 4]);
    f64::from((four[0] + four[2]) + (four[1] + four[3]))
}
