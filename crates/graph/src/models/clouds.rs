//! Point clouds with planted clusters.

use super::planted::{Layout, ModelError, check_sizes, positive_uniform, require};
use crate::random::{Stream, stream};
use crate::{Partition, Points};
use rand::RngExt;
use std::f64::consts::{PI, TAU};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CloudShape {
    /// Concentric circles of radius 1, 2, …, k.
    Rings,
    /// A chain of interlocking half circles of radius 1.
    Moons,
    /// Points on a circle, each at distance 1 from the next.
    Blobs,
}

/// Points drawn uniformly on one shape per cluster in the first two coordinates, plus Gaussian
/// noise of deviation `noise` in every coordinate.
#[derive(Clone, Debug, PartialEq)]
pub struct Cloud {
    pub shape: CloudShape,
    pub sizes: Vec<usize>,
    pub noise: f64,
    pub dimension: usize,
}

impl Cloud {
    pub fn validate(&self) -> Result<(), ModelError> {
        check_sizes(&self.sizes)?;
        require((0.0..=1e6).contains(&self.noise), "noise", "from 0 to 1e6", self.noise)?;
        require(
            (2..=10_000).contains(&self.dimension),
            "dimension",
            "from 2 to 10000",
            self.dimension as f64,
        )
    }

    pub fn draw(&self, seed: u64) -> Result<(Points, Partition), ModelError> {
        self.validate()?;
        let partition = Layout::new(&self.sizes, seed).partition();
        let mut rng = stream(seed, "points");
        let mut points = Points::zeros(partition.vertex_count(), self.dimension);
        for (point, &cluster) in points.rows_mut().zip(partition.labels()) {
            point[..2].copy_from_slice(&self.place(cluster, rng.random()));
            point.iter_mut().for_each(|x| *x += self.noise * gaussian(&mut rng));
        }
        Ok((points, partition))
    }

    /// The point a share `along` of the way along a cluster's shape.
    fn place(&self, cluster: u32, along: f64) -> [f64; 2] {
        let polar =
            |radius: f64, angle: f64| [radius * libm::cos(angle), radius * libm::sin(angle)];
        let index = f64::from(cluster);
        match self.shape {
            CloudShape::Rings => polar(index + 1.0, TAU * along),
            CloudShape::Moons => {
                let [x, y] = polar(1.0, PI * along);
                let shift = 2.5 * f64::from(cluster / 2);
                if cluster.is_multiple_of(2) { [x + shift, y] } else { [x + shift + 1.0, 0.5 - y] }
            }
            CloudShape::Blobs => {
                let k = self.sizes.len().max(2) as f64;
                polar(0.5 / libm::sin(PI / k), TAU * index / k)
            }
        }
    }
}

/// Box–Muller on libm, so that the points are the same on every machine.
fn gaussian(rng: &mut Stream) -> f64 {
    (-2.0 * libm::log(positive_uniform(rng))).sqrt() * libm::cos(TAU * rng.random::<f64>())
}
