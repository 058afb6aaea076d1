//! Successive projection, which is also the pivot order of a column-pivoted QR.

use crate::error::Error;
use crate::rows::{add_scaled, dot, gather, squared_images, squared_norms};
use faer::{Col, ColRef, MatRef};
use graph::Points;
use graph::matrix::set_product;

/// Squared norms within this share of each other are a tie: rounding could order them either way.
const TIE: f64 = 1e-12;
/// A squared residual below this share of the largest squared norm is rounding noise.
const FLAT: f64 = 1e-12;
/// About one point in this many is on the shortlist of a large set, so that picking costs
/// little beside a pass over all points.
const SHORTLIST_SHARE: usize = 64;
/// Up to this many points are all on the shortlist, since they fit in the cache.
const SAMPLE: usize = 1024;

/// Up to `count` points in the order picked: take the point of largest norm, project it out of the
/// rest, and repeat (Araújo et al., 2001). Ties go to the lowest index.
///
/// Fewer come back if the points span fewer dimensions, to a relative 1e-6, and none if a squared
/// norm is not finite. Residuals only shrink, so picks are made on a shortlist for as long as they
/// beat everything off it, and the other points catch up in one matrix product. For `n` points in
/// `d` dimensions it costs `O(nd · count)`.
pub fn successive_projection(points: &Points, count: usize) -> Vec<usize> {
    let dimension = points.dimension();
    let count = count.min(dimension);
    let mut residuals = squared_norms(points);
    let mut picked = Vec::with_capacity(count);
    if !residuals.iter().all(|norm| norm.is_finite()) {
        return picked;
    }
    let noise = FLAT * highest(&residuals);
    let mut directions = Vec::with_capacity(count * dimension);
    while picked.len() < count {
        let known = picked.len();
        let bar = shortlist_bar(&residuals).max(noise);
        let shortlist: Vec<usize> = (0..residuals.len()).filter(|&i| residuals[i] > bar).collect();
        let rows = gather(points, &shortlist);
        let mut left: Vec<f64> = shortlist.iter().map(|&i| residuals[i]).collect();
        let mut along = Col::<f64>::zeros(shortlist.len());
        loop {
            let tied = highest(&left) * (1.0 - TIE);
            let Some(place) = left.iter().position(|&r| r >= tied && tied > bar) else { break };
            picked.push(shortlist[place]);
            if picked.len() == count {
                return picked;
            }
            let direction = new_direction(points.row(shortlist[place]), &directions);
            set_product(along.as_mat_mut(), rows.as_ref(), ColRef::from_slice(&direction).as_mat());
            left.iter_mut().zip(along.iter()).for_each(|(left, along)| *left -= along * along);
            directions.extend(direction);
        }
        if picked.len() == known {
            break;
        }
        let fresh = &directions[known * dimension..];
        let fresh = MatRef::from_column_major_slice(fresh, dimension, picked.len() - known);
        add_scaled(&mut residuals, -1.0, &squared_images(points, fresh));
    }
    picked
}

/// SPA's picks, one per dimension.
pub(crate) fn basis(points: &Points) -> Result<Vec<usize>, Error> {
    let dimension = points.dimension();
    let picked = successive_projection(points, dimension);
    if picked.len() == dimension {
        Ok(picked)
    } else if squared_norms(points).iter().all(|norm| norm.is_finite()) {
        Err(Error::Flat { rank: picked.len(), dimension })
    } else {
        Err(Error::NotFinite)
    }
}

fn highest(values: &[f64]) -> f64 {
    let higher = |a: f64, b: f64| if b > a { b } else { a };
    let (quads, rest) = values.as_chunks::<4>();
    let lanes = quads.iter().fold([0.0; 4], |a, b| std::array::from_fn(|i| higher(a[i], b[i])));
    lanes.iter().chain(rest).copied().fold(0.0, higher)
}

/// A residual that few points pass, among them the largest and all that tie with it.
fn shortlist_bar(residuals: &[f64]) -> f64 {
    if residuals.len() <= SAMPLE {
        return 0.0;
    }
    let mut sample: Vec<f64> =
        residuals.iter().copied().step_by(residuals.len() / SAMPLE).collect();
    let rank = sample.len() / SHORTLIST_SHARE;
    *sample.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1 * (1.0 - 4.0 * TIE)
}

/// The unit vector along the part of `point` that is orthogonal to `directions`.
fn new_direction(point: &[f64], directions: &[f64]) -> Vec<f64> {
    let mut rest = point.to_vec();
    // The second round removes what rounding left of the first.
    for _ in 0..2 {
        for direction in directions.chunks_exact(point.len()) {
            let along = dot(&rest, direction);
            add_scaled(&mut rest, -along, direction);
        }
    }
    let norm = dot(&rest, &rest).sqrt();
    rest.iter_mut().for_each(|value| *value /= norm);
    rest
}
