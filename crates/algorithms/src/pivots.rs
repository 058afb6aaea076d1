//! Roundings that pick `k` of the points in `k` dimensions, and label the rest by them.

use crate::ellipsoid::{Ellipsoid, EllipsoidSettings, Stop, minimum_volume};
use crate::error::Error;
use crate::labels::fill_empty;
use crate::rows::{best_columns, dot, gather, squared_norms, unit_rows};
use crate::spa;
use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, MatRef};
use graph::{Partition, Points, random};
use rand::RngExt;
use spectral::dense::{polar, times, view};

/// Samples that [`qr_random`] tries before it gives up on sampling. If even half of all samples
/// span the space, that happens once in a million runs.
const MOST_DRAWS: usize = 20;

/// Steps 2 and 3 of the ellipsoid method.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "check `converged` before trusting the active set"]
pub struct EllipsoidClustering {
    pub ellipsoid: Ellipsoid,
    /// The points on the boundary, ascending.
    pub active_set: Vec<usize>,
    /// The `k` of them that SPA picks, ascending.
    pub selected: Vec<usize>,
    /// Each point's label is the position in `selected` of the point of largest cosine.
    pub partition: Partition,
    pub converged: bool,
    /// 1 minus the largest `pᵀXp` outside the active set.
    pub slack: f64,
}

impl EllipsoidClustering {
    /// The `k × k` matrix `X` of the ellipsoid `{p : pᵀXp ≤ 1}`.
    pub fn matrix(&self) -> &Points {
        &self.ellipsoid.shape
    }

    /// The level `pᵀXp` of each point, in `O(nk²)`. For the points that were clustered it is 1 on
    /// the boundary and less inside, up to rounding.
    ///
    /// # Errors
    /// Unless the points have `k` coordinates.
    pub fn levels(&self, points: &Points) -> Result<Vec<f64>, Error> {
        let (found, expected) = (points.dimension(), self.matrix().dimension());
        if found != expected {
            return Err(Error::WrongDimension { found, expected });
        }
        let images = times(points, view(self.matrix()));
        Ok(points.rows().zip(images.rows()).map(|(point, image)| dot(point, image)).collect())
    }
}

/// Mizutani's rounding of an `n × k` embedding to `k` clusters: successive projection picks `k` of
/// the points on the least ellipsoid, and each point joins the pick of largest cosine. It costs
/// [`minimum_volume`] and `O(nk²)` more. If that solver stops early, `converged` is false.
///
/// # Errors
/// If a coordinate is not finite, or the points span fewer than `k` dimensions.
pub fn ellipsoid_method(points: &Points) -> Result<EllipsoidClustering, Error> {
    let ellipsoid = minimum_volume(points, &EllipsoidSettings::default())?;
    // The weighted points span the space. They are all active once the solver has converged.
    let weighted = ellipsoid.weights.iter().map(|&(point, _)| point);
    let mut candidates: Vec<usize> = weighted.chain(ellipsoid.active_set.clone()).collect();
    candidates.sort_unstable();
    candidates.dedup();
    let mut selected = basis_among(points, &candidates)?;
    selected.sort_unstable();
    Ok(EllipsoidClustering {
        active_set: ellipsoid.active_set.clone(),
        partition: by_cosine(points, &selected),
        selected,
        converged: ellipsoid.stop == Stop::Converged,
        slack: ellipsoid.slack,
        ellipsoid,
    })
}

fn basis_among(points: &Points, candidates: &[usize]) -> Result<Vec<usize>, Error> {
    Ok(spa::basis(&points.select(candidates))?.into_iter().map(|place| candidates[place]).collect())
}

pub(crate) fn by_cosine(points: &Points, selected: &[usize]) -> Partition {
    let directions = unit_rows(points.select(selected));
    anchored(best_columns(points, view(&directions).transpose(), |_, product| product), selected)
}

pub(crate) fn by_distance(points: &Points, selected: &[usize]) -> Partition {
    let centres = points.select(selected);
    let norms = squared_norms(&centres);
    let nearness = |centre: usize, product: f64| 2.0 * product - norms[centre];
    anchored(best_columns(points, view(&centres).transpose(), nearness), selected)
}

/// Each selected point is nearest to itself, whatever rounding says.
fn anchored(mut labels: Vec<u32>, selected: &[usize]) -> Partition {
    selected.iter().zip(0..).for_each(|(&point, label)| labels[point] = label);
    Partition::new(labels)
}

/// Damle, Minden and Ying's rounding of an `n × k` embedding `F`: with `Q` the polar factor of the
/// `k` pivots, each row of `|FQ|` names its largest entry. It costs `O(nk²)`.
///
/// # Errors
/// If a coordinate is not finite, or the points span fewer than `k` dimensions.
pub fn qr(points: &Points) -> Result<Partition, Error> {
    Ok(by_largest_entry(points, pivot_frame(points, &spa::basis(points)?)?.as_ref()))
}

/// [`qr`], with the pivots sought among `⌈oversampling · k ln k⌉` rows, and at least `k`, drawn in
/// proportion to their squared norms. A sample that does not span the space is drawn again; after
/// 20 of those, all rows are used. Labelling the points costs `O(nk²)`.
///
/// # Errors
/// As for [`qr`].
pub fn qr_random(points: &Points, oversampling: f64, seed: u64) -> Result<Partition, Error> {
    let k = points.dimension();
    let draws = ((oversampling * k as f64 * (k as f64).ln()).ceil() as usize).max(k);
    let mut running = squared_norms(points);
    (1..running.len()).for_each(|i| running[i] += running[i - 1]);
    let Some((total, running)) = running.split_last() else { return qr(points) };
    let mut random = random::stream(seed, "qr-random");
    for _ in 0..MOST_DRAWS {
        let draw = |_| {
            let target = random.random::<f64>() * total;
            running.partition_point(|&sum| sum <= target)
        };
        let mut sample: Vec<usize> = (0..draws).map(draw).collect();
        sample.sort_unstable();
        sample.dedup();
        if let Ok(pivots) = basis_among(points, &sample) {
            return Ok(by_largest_entry(points, pivot_frame(points, &pivots)?.as_ref()));
        }
    }
    qr(points)
}

/// Zha, He, Ding, Simon and Gu's rounding: with `FᵀΠ = QR`, each column of `|R₁₁⁻¹RΠᵀ|` names its
/// largest entry. That column holds the point's coordinates in the basis of the pivots.
/// It costs `O(nk²)`.
///
/// # Errors
/// As for [`qr`].
pub fn qr_zha(points: &Points) -> Result<Partition, Error> {
    let to_pivots = gather(points, &spa::basis(points)?).partial_piv_lu().inverse();
    Ok(by_largest_entry(points, to_pivots.as_ref()))
}

/// The orthonormal axes nearest to the pivots, as columns.
fn pivot_frame(points: &Points, pivots: &[usize]) -> Result<Mat<f64>, Error> {
    Ok(polar(gather(points, pivots).transpose())?)
}

fn by_largest_entry(points: &Points, axes: MatRef<f64>) -> Partition {
    by_axes(points, axes, f64::abs)
}

/// Each point goes to the axis on which `score` of its coordinate is highest.
fn by_axes(points: &Points, axes: MatRef<f64>, score: impl Fn(f64) -> f64 + Sync) -> Partition {
    let axes = axes.to_owned();
    let labels = best_columns(points, axes.as_ref(), |_, product| score(product));
    fill_empty(labels, axes.ncols(), |point, axis| {
        score(dot(points.row(point), axes.col_as_slice(axis)))
    })
}

/// Huang, Nie and Huang's spectral rotation: `min ‖YQ − H‖_F` for the unit rows `Y`, by turns over
/// the indicator matrix `H` and the orthogonal `Q`, from the `Q` of [`qr`]. Says whether it settled.
pub(crate) fn rotation(points: &Points, iterations: usize) -> Result<(Partition, bool), Error> {
    let start = pivot_frame(points, &spa::basis(points)?)?;
    let rows = unit_rows(points.clone());
    let mut partition = by_axes(&rows, start.as_ref(), |x| x);
    let mut best_fit = 0.0;
    for _ in 0..iterations {
        let sums = crate::rows::cluster_sums(&rows, partition.labels(), rows.dimension());
        let axes = polar(view(&sums).transpose())?;
        let fit: f64 = sums.rows().enumerate().map(|(c, sum)| dot(sum, axes.col_as_slice(c))).sum();
        if fit <= best_fit * (1.0 + 1e-12) {
            return Ok((partition, true));
        }
        best_fit = fit;
        partition = by_axes(&rows, axes.as_ref(), |x| x);
    }
    Ok((partition, false))
}
