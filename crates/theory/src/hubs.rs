//! What the degrees alone determine: `I*`, `ξ` and `θ`.

use crate::bounded::Bounded;
use graph::Partition;

/// Degrees within this relative distance are a tie.
const TIE: f64 = 1e-12;

/// Each cluster's vertex of largest degree.
#[derive(Clone, Debug)]
pub struct Hubs {
    /// `I*` by cluster; on a tie, the lowest index.
    pub i_star: Vec<usize>,
    /// `θⱼ = √(dⱼ / the largest degree in j's cluster)`, exactly 1 for a hub and its ties.
    pub thetas: Vec<f64>,
}

impl Hubs {
    pub fn new(degrees: &[f64], partition: &Partition) -> Self {
        let mut top = vec![0.0_f64; partition.cluster_count()];
        for (&cluster, &degree) in partition.labels().iter().zip(degrees) {
            top[cluster as usize] = top[cluster as usize].max(degree);
        }
        let theta = |(&cluster, degree): (&u32, &f64)| match degree / top[cluster as usize] {
            share if share >= 1.0 - TIE => 1.0,
            share => share.sqrt(),
        };
        let thetas: Vec<f64> = partition.labels().iter().zip(degrees).map(theta).collect();
        let mut i_star = vec![0; top.len()];
        (0..thetas.len())
            .rev()
            .filter(|&v| thetas[v] == 1.0)
            .for_each(|v| i_star[partition.cluster_of(v)] = v);
        Self { i_star, thetas }
    }

    /// `maxⱼ θⱼ` outside `I*`.
    pub(crate) fn theta_max(&self, partition: &Partition) -> Bounded {
        let others = (0..self.thetas.len()).filter(|&v| self.i_star[partition.cluster_of(v)] != v);
        bounded_theta(others.map(|v| self.thetas[v]).fold(0.0, f64::max))
    }
}

/// A tie is 1 by definition, so it has no error.
pub(crate) fn bounded_theta(theta: f64) -> Bounded {
    if theta == 1.0 { Bounded::exact(1.0) } else { Bounded::rounded(theta) }
}
