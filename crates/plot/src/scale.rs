//! Positions along a linear or a logarithmic axis.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    #[default]
    Linear,
    Log,
}

impl Scale {
    /// The position of `value` on an axis: not finite if it has none.
    pub fn forward(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => libm::log10(value),
        }
    }

    /// Whether `value` has a position.
    pub fn reaches(self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || self == Self::Linear)
    }

    pub fn back(self, position: f64) -> f64 {
        match self {
            Self::Linear => position,
            Self::Log => libm::exp10(position),
        }
    }
}

/// An axis's ends, as positions on its scale.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub scale: Scale,
    pub from: f64,
    pub to: f64,
}

impl Range {
    /// How far along the axis `value` lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (self.scale.forward(value) - self.from) / (self.to - self.from)
    }

    /// The position of `value`, if it is between the ends but for rounding.
    pub fn position(&self, value: f64) -> Option<f64> {
        let position = self.scale.forward(value);
        let share = (position - self.from) / (self.to - self.from);
        (-1e-9..=1.0 + 1e-9).contains(&share).then_some(position)
    }

    pub fn holds(&self, value: f64) -> bool {
        self.position(value).is_some()
    }

    /// The least and the greatest position.
    pub fn ends(&self) -> (f64, f64) {
        (self.from.min(self.to), self.from.max(self.to))
    }
}

/// The borders of the cells around the placeable `centres`, as positions on the scale.
pub fn cell_edges(centres: &[f64], scale: Scale) -> Vec<f64> {
    let at: Vec<_> = centres.iter().map(|&c| scale.forward(c)).filter(|p| p.is_finite()).collect();
    match at[..] {
        [] => Vec::new(),
        [only] => vec![only - half_span(only, scale), only + half_span(only, scale)],
        [first, second, ..] => {
            let mut edges = vec![first - (second - first) / 2.0];
            edges.extend(at.windows(2).map(|pair| pair[0].midpoint(pair[1])));
            edges.push(2.0 * at[at.len() - 1] - edges[at.len() - 1]);
            edges
        }
    }
}

/// The room on each side of a lone position.
pub fn half_span(position: f64, scale: Scale) -> f64 {
    if scale == Scale::Log || position.abs() < 1e-300 { 0.5 } else { position.abs() / 2.0 }
}
