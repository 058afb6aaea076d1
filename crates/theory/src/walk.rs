//! What a few steps of the random walk prove, with `λₖ₊₁` and no eigenvector. The letters are those
//! of "Steps of the walk" in docs/proofs.md.

use crate::bounded::{Bounded, quotient};
use crate::error::TheoryError;
use crate::hub_free;
use crate::indicators::{Indicators, for_each_row, largest_eigenvalue, sum_error};
use crate::residual::{BOUNDARY_TOLERANCE, inverse, length};
use crate::spectrum::Spectrum;
use faer::Mat;
use faer::linalg::solvers::DenseSolveCore;
use graph::{CHUNK_ROWS, Graph, Partition, Points};
use rayon::prelude::*;
use spectral::Laplacian;
use spectral::dense::{gram, symmetric_eigen, times, view};
use std::sync::OnceLock;

const STEPS: usize = 3;
/// A step that shrinks some direction of the basis to less than this leaves too few digits of it.
const LEAST_SHRINKING: f64 = 0.01;

/// The left sides of the premises. Each is to be below 1, and is infinite where it is not defined.
#[derive(Clone, Debug)]
pub struct Walk {
    /// After one, two and three steps: a bound on `maxⱼ ‖P⁻¹pⱼ‖₂` outside `I*`.
    pub hub_levels: [Bounded; STEPS],
    /// The level of the hub-free condition, over the balls that three steps give.
    pub hub_free_level: Bounded,
}

/// The rows `aⱼ` of `A = I − 𝓛`.
struct Rows<'a> {
    graph: &'a Graph,
    hubs: &'a [usize],
    /// `1/√dⱼ`.
    scales: Vec<f64>,
    /// `‖aⱼ‖²`.
    squares: Vec<f64>,
    /// `aⱼ · a_h` for each hub `h`, which a large graph seldom needs.
    with_hubs: OnceLock<Points>,
}

/// One step, from an orthonormal basis `Y`.
struct Step {
    /// `B = AY`.
    image: Points,
    /// `N = YᵀAY`, and its least singular value `σ`.
    quotient: Mat<f64>,
    width: f64,
    /// `BᵀB`.
    gram: Mat<f64>,
    /// `e = ‖AY − YN‖₂`.
    defect: f64,
    /// `τ`, which bounds the tangent of the angle between `Y` and `F`.
    tangent: Bounded,
    /// The error of `B` and `N`, and of the orthonormality of `Y`.
    rounding: f64,
}

impl Walk {
    /// Three products with the `n × k` indicators, and `O(nk²)` besides.
    pub(crate) fn new(
        graph: &Graph,
        spectrum: &Spectrum,
        indicators: &Indicators,
        hubs: &[usize],
    ) -> Result<Self, TheoryError> {
        let undefined = Bounded::exact(f64::INFINITY);
        let mut walk = Self { hub_levels: [undefined; STEPS], hub_free_level: undefined };
        let (laplacian, rows) = (Laplacian::normalized(graph)?, Rows::new(graph, hubs));
        spectrum.pairs.lend_order(&laplacian);
        let mut basis = Points::zeros(graph.vertex_count(), hubs.len());
        for_each_row(&mut basis, |v, row| {
            row[indicators.partition.cluster_of(v)] = indicators.entries[v];
        });
        let mut rounding = sum_error(graph) * hubs.len() as f64;
        for taken in 1..=STEPS {
            let step = Step::new(&laplacian, basis, spectrum.lambda_k_plus_1(), rounding)?;
            walk.hub_levels[taken - 1] = step.hub_level(&rows)?;
            if taken == STEPS {
                let error = spectrum.vector_error();
                walk.hub_free_level = step.hub_free_level(&rows, indicators.partition, error)?;
                break;
            }
            let (squares, axes) = symmetric_eigen(step.gram.as_ref())?;
            if squares[0] < LEAST_SHRINKING.powi(2) {
                break;
            }
            let whitening =
                Mat::from_fn(hubs.len(), hubs.len(), |i, j| axes[(i, j)] / squares[j].sqrt());
            (basis, rounding) =
                (times(&step.image, whitening.as_ref()), 4.0 * rounding / squares[0]);
        }
        Ok(walk)
    }
}

impl<'a> Rows<'a> {
    fn new(graph: &'a Graph, hubs: &'a [usize]) -> Self {
        let scales = graph.degrees().iter().map(|degree| degree.sqrt().recip()).collect();
        let rows = Self { graph, hubs, scales, squares: Vec::new(), with_hubs: OnceLock::new() };
        let vertices = (0..graph.vertex_count()).into_par_iter().with_min_len(CHUNK_ROWS);
        let squares = vertices.map(|v| rows.entries(v).map(|(_, a)| a * a).sum()).collect();
        Self { squares, ..rows }
    }

    fn entries(&self, vertex: usize) -> impl Iterator<Item = (usize, f64)> {
        let own = self.scales[vertex];
        self.graph.neighbours(vertex).map(move |(u, weight)| (u, weight * own * self.scales[u]))
    }

    fn with_hubs(&self) -> &Points {
        self.with_hubs.get_or_init(|| {
            let mut products = Points::zeros(self.scales.len(), self.hubs.len());
            for (column, &hub) in self.hubs.iter().enumerate() {
                for (middle, first) in self.entries(hub) {
                    for (v, second) in self.entries(middle) {
                        products.row_mut(v)[column] += first * second;
                    }
                }
            }
            products
        })
    }
}

impl Step {
    fn new(
        laplacian: &Laplacian,
        basis: Points,
        lambda: Bounded,
        rounding: f64,
    ) -> Result<Self, TheoryError> {
        let mut image = laplacian.multiply(&basis);
        let (m, squared) = (gram(&basis, &image), gram(&image, &image));
        for_each_row(&mut image, |v, row| {
            row.iter_mut().zip(basis.row(v)).for_each(|(x, y)| *x = y - *x);
        });
        let (values, _) = symmetric_eigen(m.as_ref())?;
        let norm = Bounded::within(values[values.len() - 1].max(0.0), rounding);
        // The difference cancels, so the error of e² is in proportion to its terms.
        let square = largest_eigenvalue((&squared - m.transpose() * &m).as_ref())?;
        let defect = Bounded::within(square, 4.0 * rounding * (square + norm.high.powi(2))).sqrt()
            + Bounded::within(0.0, rounding);
        let room = lambda - norm;
        let quotient = Mat::<f64>::identity(m.nrows(), m.ncols()) - &m;
        Ok(Self {
            image,
            gram: &quotient - m.transpose() + squared,
            quotient,
            width: values.iter().map(|value| (1.0 - value).abs()).fold(1.0, f64::min),
            defect: defect.high,
            tangent: (defect / room).min((norm / room).sqrt()),
            rounding,
        })
    }

    /// `‖cⱼ‖`, rounded up: the length of the part of `aⱼ` outside the span of `Y`.
    fn outside(&self, rows: &Rows, vertex: usize) -> f64 {
        let inside: f64 = self.image.row(vertex).iter().map(|x| x * x).sum();
        ((rows.squares[vertex] - inside).max(0.0) + self.rounding * rows.squares[vertex]).sqrt()
    }

    /// `maxⱼ ‖xⱼ‖ + τ‖aⱼ − xⱼA_I‖/s` outside `I*`, where `xⱼ = bⱼB_I⁻¹`.
    fn hub_level(&self, rows: &Rows) -> Result<Bounded, TheoryError> {
        let of_hubs = self.image.select(rows.hubs);
        // No row of C_I is longer than its norm, so one row may already show that s ≤ 0.
        let longest = rows.hubs.iter().map(|&hub| self.outside(rows, hub)).fold(0.0, f64::max);
        let Some((to_hubs, width)) =
            inverse(&of_hubs).filter(|(_, width)| self.tangent.low * longest < *width)
        else {
            return Ok(Bounded::exact(f64::INFINITY));
        };
        let with_hubs = rows.with_hubs();
        let among_hubs = with_hubs.select(rows.hubs);
        let outside = view(&among_hubs) - view(&of_hubs) * view(&of_hubs).transpose();
        let outside = (largest_eigenvalue(outside.as_ref())? + self.rounding).sqrt();
        let margin = self.tangent.map(|tangent| tangent * outside);
        let s = Bounded::within(width, self.rounding) - margin;
        let factor = self.tangent / s;
        if factor.low.is_infinite() {
            return Ok(factor);
        }
        let coordinates = times(&self.image, to_hubs.as_ref());
        let products = times(&coordinates, view(&among_hubs));
        let mut is_hub = vec![false; coordinates.count()];
        rows.hubs.iter().for_each(|&hub| is_hub[hub] = true);
        let level = |v: usize| {
            let terms = coordinates.row(v).iter().zip(products.row(v)).zip(with_hubs.row(v));
            let square = rows.squares[v] + terms.map(|((x, p), h)| x * (p - 2.0 * h)).sum::<f64>();
            // No row of A is longer than 1, and the allowance keeps the distance positive.
            let reach = length(coordinates.row(v).iter().copied());
            let distance = (square.max(0.0) + self.rounding * (1.0 + reach).powi(2)).sqrt();
            factor.map(|factor| reach + factor * distance)
        };
        let others = (0..is_hub.len()).into_par_iter().with_min_len(CHUNK_ROWS);
        let worst =
            others.filter(|&v| !is_hub[v]).map(level).reduce(|| Bounded::exact(0.0), Bounded::max);
        let error = quotient(2.0 * self.rounding, s.low);
        Ok(Bounded {
            value: worst.value,
            low: (worst.low - self.rounding / width).max(0.0),
            high: worst.high + error + BOUNDARY_TOLERANCE,
        })
    }

    /// The hub-free level over balls around `zⱼ = bⱼN⁻¹`. Its upper end also covers the computed
    /// points, which are within `vector_error` of the true ones.
    fn hub_free_level(
        self,
        rows: &Rows,
        partition: &Partition,
        vector_error: f64,
    ) -> Result<Bounded, TheoryError> {
        let least = Bounded::within(self.width, self.rounding) - self.tangent * self.defect;
        let factor = self.tangent / least;
        if factor.low.is_infinite() || self.width < LEAST_SHRINKING {
            return Ok(Bounded::exact(f64::INFINITY));
        }
        let outside: Vec<f64> = (0..rows.squares.len()).map(|v| self.outside(rows, v)).collect();
        let centres = times(&self.image, self.quotient.partial_piv_lu().inverse().as_ref());
        drop(self.image);
        let error = vector_error + quotient(2.0 * self.rounding, least.low);
        let shrinkage = self.tangent.map(|tangent| tangent * tangent / 2.0);
        hub_free::level(&centres, partition, |v, norm| {
            let reach = outside[v] + self.defect * norm;
            Bounded {
                value: factor.value * reach + shrinkage.value * norm,
                low: factor.low * reach + shrinkage.low * norm,
                high: factor.high * reach + shrinkage.high * norm + error,
            }
        })
    }
}
