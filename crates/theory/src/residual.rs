//! `R = F U − Ḡ`, and what follows from its rows.

use crate::bounded::Bounded;
use crate::error::TheoryError;
use crate::hubs::{Hubs, bounded_theta};
use crate::indicators::{Indicators, for_each_row, spectral_norm};
use crate::spectrum::Spectrum;
use faer::Mat;
use graph::{CHUNK_ROWS, Points};
use rayon::prelude::*;
use spectral::dense::{polar, times, view};

/// A matrix whose singular values are further apart than this counts as singular.
const MAX_CONDITION: f64 = 1e14;
/// A point counts as on the ellipsoid within this of it, so a smaller margin decides nothing.
pub(crate) const BOUNDARY_TOLERANCE: f64 = 1e-8;

/// How far `F` is from `Ḡ`, after the best rotation `U`.
#[derive(Clone, Debug)]
pub struct Residual {
    /// `‖R‖₂`.
    pub norm: Bounded,
    /// `maxᵢ ‖ḡᵢ − FFᵀḡᵢ‖²`.
    pub structure_error: Bounded,
    /// `‖R_{I*}‖₂`, of the hubs' rows.
    pub hub_norm: Bounded,
    /// `maxⱼ ‖rⱼ − θⱼ r_{h(j)}‖ / (1 − θⱼ)` outside `I*`, where `h(j)` is `j`'s hub.
    pub vertexwise: Bounded,
    /// `maxⱼ ‖rⱼ‖ / √(dⱼ/μ(Sᵢ))`.
    pub relative: Bounded,
    /// [`recovery_margin`] of `I*`.
    pub margin: Option<Bounded>,
    /// `U`.
    rotation: Mat<f64>,
    /// A bound on the error of each row of `R`.
    pub(crate) row_error: f64,
}

fn rows(vectors: &Points, rotation: &Mat<f64>, indicators: &Indicators) -> Points {
    let mut residual = times(vectors, rotation.as_ref());
    for_each_row(&mut residual, |v, row| {
        row[indicators.partition.cluster_of(v)] -= indicators.entries[v]
    });
    residual
}

impl Residual {
    pub(crate) fn new(
        spectrum: &Spectrum,
        indicators: &Indicators,
        hubs: &Hubs,
    ) -> Result<Self, TheoryError> {
        let (vectors, partition, error) =
            (&spectrum.pairs.vectors, indicators.partition, spectrum.vector_error());
        let rotation = polar(view(&indicators.overlaps(vectors)).transpose())?;
        let residual = rows(vectors, &rotation, indicators);
        let (norm, gram) = spectral_norm(&residual)?;

        // RᵀR = 2(I − C) with C = UᵀFᵀḠ, so I − C² = RᵀR − (RᵀR)²/4, where little cancels.
        let column_error = |i: usize| gram[(i, i)] - gram.col(i).squared_norm_l2() / 4.0;
        let structure =
            Bounded::within((0..gram.ncols()).map(column_error).fold(0.0, f64::max).sqrt(), error);

        // The polar factor magnifies an error of F by up to 1 / cos Θ, and cos Θ = 1 − ‖R‖²/2.
        let row_error =
            (error * (1.0 + crate::bounded::quotient(1.0, 1.0 - norm * norm / 2.0))).min(4.0);
        let worst = |of_vertex: &(dyn Fn(usize) -> Bounded + Sync)| {
            let all = (0..vectors.count()).into_par_iter().with_min_len(CHUNK_ROWS).map(of_vertex);
            all.reduce(|| Bounded::exact(0.0), Bounded::max)
        };
        let vertexwise = worst(&|v| match hubs.i_star[partition.cluster_of(v)] {
            hub if hub == v => Bounded::exact(0.0),
            hub => {
                let differences = residual
                    .row(v)
                    .iter()
                    .zip(residual.row(hub))
                    .map(|(r, h)| r - hubs.thetas[v] * h);
                Bounded::within(length(differences), 2.0 * row_error)
                    / (Bounded::exact(1.0) - bounded_theta(hubs.thetas[v]))
            }
        });
        let relative = worst(&|v| {
            Bounded::within(length(residual.row(v).iter().copied()), row_error)
                * indicators.entries[v].recip()
        });
        let hub_norm = Bounded::within(spectral_norm(&residual.select(&hubs.i_star))?.0, row_error);
        drop(residual);
        Ok(Self {
            norm: Bounded::within(norm, error),
            structure_error: structure * structure,
            hub_norm,
            vertexwise,
            relative,
            margin: recovery_margin(vectors, &hubs.i_star, error),
            rotation,
            row_error,
        })
    }

    /// `R` itself, which is too large to keep.
    pub(crate) fn matrix(&self, vectors: &Points, indicators: &Indicators) -> Points {
        rows(vectors, &self.rotation, indicators)
    }

    /// Where the clusters are the components, `F` spans `Ḡ` and `R` is 0. What was computed then
    /// counts as that, unless it is beyond its error.
    pub(crate) fn of_components(mut self) -> Self {
        for size in [&mut self.norm, &mut self.structure_error] {
            if size.low == 0.0 {
                *size = Bounded::exact(0.0);
            }
        }
        self
    }
}

pub(crate) fn length(values: impl Iterator<Item = f64>) -> f64 {
    values.map(|x| x * x).sum::<f64>().sqrt()
}

/// `1 − maxⱼ ‖P⁻¹pⱼ‖₂` over the points outside `chosen`, where `P` has the chosen points as columns;
/// `None` if `P` is singular. The least ellipsoid touches exactly the chosen points if and only if
/// this is positive. `error` bounds the error of the points' matrix in norm.
///
/// # Panics
/// Unless as many points are chosen as they have dimensions.
pub fn recovery_margin(points: &Points, chosen: &[usize], error: f64) -> Option<Bounded> {
    let k = points.dimension();
    assert_eq!(chosen.len(), k, "a basis has one point per dimension");
    let (inverse, least) = inverse(&points.select(chosen))?;
    let mut coordinates = times(points, inverse.as_ref());
    chosen.iter().for_each(|&v| coordinates.row_mut(v).fill(0.0));
    let reach = coordinates
        .rows()
        .map(|row| row.iter().map(|x| x * x).sum::<f64>())
        .fold(0.0, f64::max)
        .sqrt();
    Some(
        Bounded::exact(1.0)
            - Bounded::within(
                reach,
                crate::bounded::quotient(error * (1.0 + reach), least - error),
            ),
    )
}

/// The inverse of a square matrix and its least singular value, unless it is singular.
pub(crate) fn inverse(square: &Points) -> Option<(Mat<f64>, f64)> {
    let (k, svd) = (square.dimension(), view(square).svd().ok()?);
    let (largest, least) = (svd.S()[0], svd.S()[k - 1]);
    (least * MAX_CONDITION > largest).then(|| {
        (Mat::from_fn(k, k, |i, j| svd.V()[(i, j)] / svd.S()[j]) * svd.U().transpose(), least)
    })
}
