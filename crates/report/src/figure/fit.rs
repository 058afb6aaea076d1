//! The key `fit`: a power law through the points of a curve.

use super::axes::span;
use super::curve_numbers::Point;
use crate::numbers::wording::counted;
use crate::statistics::{PowerLaw, power_law};
use experiment::rounded;
use plot::{Scale, Text};

/// A curve of so many straight pieces looks smooth on axes that are not logarithmic.
const PIECES: usize = 48;

pub struct Fitted {
    law: Option<PowerLaw>,
    used: Vec<[f64; 2]>,
    offered: usize,
}

impl Fitted {
    /// Through the points that are positive and finite, and have their x within `range`.
    pub fn new(points: &[Point], range: Option<[f64; 2]>) -> Self {
        let mut used: Vec<_> = points.iter().map(|point| [point.x, point.value]).collect();
        used.retain(|point| point.iter().all(|&it| Scale::Log.reaches(it)));
        used.retain(|point| range.is_none_or(|[low, high]| (low..=high).contains(&point[0])));
        Self { law: power_law(&used), used, offered: points.len() }
    }

    pub fn line(&self) -> Option<Vec<[f64; 2]>> {
        let PowerLaw { factor, exponent, .. } = self.law?;
        let [from, to] = span(self.used.iter().map(|point| point[0]), Scale::Log)?;
        let x = |step: usize| (from * libm::pow(to / from, step as f64 / PIECES as f64)).min(to);
        Some((0..=PIECES).map(|step| [x(step), factor * libm::pow(x(step), exponent)]).collect())
    }

    /// For the legend.
    pub fn slope(&self) -> Text {
        let brief = |law: PowerLaw| format!("slope {:.2} ± {:.2}", law.exponent, law.margin);
        self.law.map(brief).unwrap_or_default().replace('-', "−").into()
    }

    /// For the caption.
    pub fn result(&self) -> Text {
        let Some(PowerLaw { factor, exponent, margin }) = self.law else {
            return "no fit, which needs three positive points".into();
        };
        let [b, low, high, c] = [exponent, exponent - margin, exponent + margin, factor]
            .map(|it| Text::number(rounded(it, 4)));
        let of = if self.used.len() < self.offered {
            format!("{} of ", self.used.len())
        } else {
            String::new()
        };
        let points = format!(", from {of}{}", counted(self.offered as f64, "point"));
        Text::math("b")
            + " = "
            + b
            + " ("
            + low
            + " to "
            + high
            + "), "
            + Text::math("c")
            + " = "
            + c
            + points
    }
}
