//! Bins of equal width on a scale, with an edge at 1 on a log scale and at 0 on a linear one.

use super::axes::span;
use crate::numbers::sheet::DIGITS;
use crate::tables::{Group, Table};
use experiment::rounded;
use plot::Scale;
use theory::Column;

const DEFAULT_COUNT: usize = 24;
/// Values within this share of their size are binned as one value: narrower bins would have equal edges.
const LEAST_SPAN: f64 = 1e-6;
/// No expression has this name.
const INDEX: &str = "<bin>";

pub struct Bins {
    pub scale: Scale,
    /// Bins in a unit of the scale.
    density: f64,
}

impl Bins {
    /// About `count` bins at most, of a round width. Whole numbers get a whole width.
    pub fn new(values: &[f64], scale: Scale, count: Option<usize>) -> Self {
        let [low, high] = span(values.iter().copied(), scale).unwrap_or([1.0; 2]);
        let is_counted = scale == Scale::Linear && are_whole(values);
        let size = low.abs().max(high.abs());
        let length = match scale {
            _ if high - low > LEAST_SPAN * size => scale.forward(high) - scale.forward(low),
            Scale::Linear if !is_counted => size,
            _ => 1.0,
        };
        let most = count.unwrap_or(DEFAULT_COUNT) as f64 / length;
        let power = libm::exp10(libm::log10(most).floor());
        let round: &[f64] = match scale {
            Scale::Log => &[8.0, 6.0, 5.0, 4.0, 3.0, 2.0],
            Scale::Linear if is_counted => &[5.0, 2.0],
            Scale::Linear => &[5.0, 4.0, 2.0],
        };
        let density = round.iter().map(|it| it * power).find(|&it| it <= most).unwrap_or(power);
        Self { scale, density: if is_counted { density.min(1.0) } else { density } }
    }

    /// The rows by `keys` and then by the bin of their `values`, each with the bin's lower edge,
    /// centre and upper edge. Zero or less on a log scale, infinity and null each keep to themselves, as a
    /// centre without edges.
    pub fn groups(
        &self,
        table: &mut Table,
        keys: &[String],
        values: &[f64],
    ) -> Vec<(Group, [f64; 3])> {
        table.put(Column::number(INDEX), values.iter().map(|&value| self.index(value)));
        let placed = |mut group: Group| {
            let index = group.key.pop().and_then(|cell| cell.number()).unwrap_or(f64::NAN);
            let [from, centre, to] = [0.0, 0.5, 1.0].map(|part| self.value(index + part));
            (
                group,
                if index.is_finite() { [from, centre, to] } else { [f64::NAN, centre, f64::NAN] },
            )
        };
        table.groups(&[keys, &[INDEX.into()]].concat()).into_iter().map(placed).collect()
    }

    fn index(&self, value: f64) -> f64 {
        let value = if self.scale == Scale::Log && value < 0.0 { 0.0 } else { value };
        let position = self.scale.forward(value) * self.density;
        // The product can round across an edge that the value lies exactly on, or just below.
        let edge = position.round() + 0.0;
        match (position - edge).abs() < 1e-9 {
            true if value >= self.value(edge) => edge,
            true => edge - 1.0,
            false => position.floor(),
        }
    }

    fn value(&self, index: f64) -> f64 {
        rounded(self.scale.back(index / self.density), DIGITS)
    }
}

pub fn are_whole(values: &[f64]) -> bool {
    values.iter().all(|value| !value.is_finite() || value.fract() == 0.0)
}
