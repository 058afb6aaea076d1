//! From raw labels to exactly `k` clusters.

use crate::rows::first_highest;
use graph::Partition;

/// Gives each empty cluster of `0..k` the point of highest `claim(point, cluster)` among those that
/// their own cluster can spare. There must be at least `k` points.
pub(crate) fn fill_empty(
    mut labels: Vec<u32>,
    k: usize,
    claim: impl Fn(usize, usize) -> f64,
) -> Partition {
    let mut sizes = vec![0_usize; k];
    labels.iter().for_each(|&label| sizes[label as usize] += 1);
    for cluster in 0..k {
        if sizes[cluster] > 0 {
            continue;
        }
        let spare = (0..labels.len()).filter(|&point| sizes[labels[point] as usize] > 1);
        let claims = spare.map(|point| (point, claim(point, cluster).max(f64::MIN)));
        if let Some((point, _)) = first_highest(claims) {
            sizes[labels[point] as usize] -= 1;
            sizes[cluster] = 1;
            labels[point] = cluster as u32;
        }
    }
    Partition::new(labels)
}
