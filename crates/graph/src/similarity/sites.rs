//! The distinct points, each with the list of its copies.

use crate::points::Points;
use rayon::prelude::*;
use std::cmp::Ordering;

/// The largest coordinate is scaled to about 2 to this power. Scaling by a power of two is exact,
/// and keeps squared distances from overflow and underflow.
const TOP_EXPONENT: i32 = 400;

pub(super) struct Sites {
    /// Scaled, in the order of their first copies.
    pub points: Points,
    pub site_of: Vec<usize>,
    exponent: i32,
    starts: Vec<usize>,
    copies: Vec<u32>,
}

impl Sites {
    pub fn new(points: &Points) -> Self {
        let compare = |&a: &u32, &b: &u32| {
            let pairs = points.row(a as usize).iter().zip(points.row(b as usize));
            // Adding 0 turns −0 into 0.
            let mut orders = pairs.map(|(x, y)| (x + 0.0).total_cmp(&(y + 0.0)));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        let mut sorted: Vec<u32> = (0..points.count() as u32).collect();
        sorted.par_sort_by(compare);
        let mut groups: Vec<_> = sorted.chunk_by(|a, b| compare(a, b).is_eq()).collect();
        groups.par_sort_unstable_by_key(|group| group[0]);

        let (mut site_of, mut starts) = (vec![0; points.count()], vec![0]);
        for (site, group) in groups.iter().enumerate() {
            group.iter().for_each(|&copy| site_of[copy as usize] = site);
            starts.push(starts[site] + group.len());
        }
        let firsts: Vec<_> = groups.iter().map(|group| group[0] as usize).collect();
        let mut points = points.select(&firsts);
        let largest = points.values().iter().fold(0.0, |most: f64, x| most.max(x.abs()));
        let exponent = TOP_EXPONENT - libm::frexp(largest).1;
        points.values_mut().iter_mut().for_each(|x| *x = libm::scalbn(*x, exponent));
        Self { points, site_of, exponent, starts, copies: groups.concat() }
    }

    /// The indices of the points at `site`, ascending.
    pub fn copies(&self, site: usize) -> &[u32] {
        &self.copies[self.starts[site]..self.starts[site + 1]]
    }

    pub fn scaled(&self, length: f64) -> f64 {
        libm::scalbn(length, self.exponent)
    }

    pub fn unscaled(&self, length: f64) -> f64 {
        libm::scalbn(length, -self.exponent)
    }
}
