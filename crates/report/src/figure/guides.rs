//! The key `lines`: reference lines, and curves from formulas.

use super::axes::span;
use super::spec::{FigureSpec, Guide, Height, OwnStyle};
use crate::numbers::keys::{Label, SpecError, at, require};
use plot::{Layer, Panel, Shape, Style};
use theory::expression::{self, Expression, Meaning};

/// A curve of so many straight pieces looks smooth across a page.
const PIECES: usize = 200;

/// In `x`, which may also go by the name of its column.
fn formula(text: &str, x: &str) -> Result<Expression, String> {
    let resolved = Expression::parse(text)?.resolve(&|name, _| match name == "x" || name == x {
        true => Ok(Meaning::Given(expression::Shape::Scalar, false)),
        false => Err(format!("a line's formula knows only `x`, not `{name}`")),
    })?;
    let mut measurements = Vec::new();
    let formula = resolved.expression.split(&mut measurements);
    measurements.is_empty().then_some(formula).ok_or("a line's formula cannot use `lambda`".into())
}

impl Guide {
    fn style(&self, index: usize) -> Result<Style, String> {
        let own = OwnStyle {
            colour: self.colour.clone(),
            dash: self.dash.clone(),
            ..OwnStyle::default()
        };
        own.over(Style::PLAIN.dashed(index + 1))
    }

    pub fn check(&self, x: &str) -> Result<(), SpecError> {
        self.label.iter().try_for_each(|label| label.check("lines"))?;
        self.style(0).map_err(at("lines"))?;
        match (self.x, &self.y) {
            (Some(value), None) | (None, &Some(Height::Constant(value))) => {
                require(value.is_finite(), "lines", "a line's place must be finite")
            }
            (None, Some(Height::Formula(text))) => formula(text, x).map(drop).map_err(at("lines")),
            _ => Err(at("lines")("a line has either `x` or `y`".into())),
        }
    }
}

impl FigureSpec {
    /// Adds the user's lines to a panel. A formula is drawn over the span of `xs`.
    pub(super) fn add_guides(&self, panel: &mut Panel, xs: &[f64]) -> Result<(), String> {
        for (index, guide) in self.lines.iter().flatten().enumerate() {
            let shapes = match (guide.x, &guide.y) {
                (_, Some(Height::Formula(text))) => curve(&formula(text, self.x())?, panel, xs)
                    .ok_or(format!("`lines`: `{text}` has no point on the axes"))?,
                (_, Some(Height::Constant(y))) => {
                    panel.y.include.push(*y);
                    vec![Shape::Horizontal(*y)]
                }
                (x, None) => {
                    panel.x.include.extend(x);
                    Vec::from_iter(x.map(Shape::Vertical))
                }
            };
            let (style, label) = (guide.style(index)?, guide.label.as_ref().map(Label::text));
            let layer =
                |shape| Layer::new(shape, style).labelled(label.clone().unwrap_or_default());
            panel.layers.extend(shapes.into_iter().map(layer));
        }
        Ok(())
    }
}

/// The parts that lie on the axes. The rest is no data, and must not be counted as lost.
fn curve(formula: &Expression, Panel { x, y, .. }: &Panel, xs: &[f64]) -> Option<Vec<Shape>> {
    let [from, to] = x.range.or(span(xs.iter().copied(), x.scale))?;
    let point = |step: usize| {
        let [low, high] = [from, to].map(|end| x.scale.forward(end));
        let at = x.scale.back(low + (high - low) * step as f64 / PIECES as f64).clamp(from, to);
        [at, formula.evaluate(&|_| at.into()).number.value]
    };
    let is_off = |&[_, value]: &[f64; 2]| {
        !y.scale.reaches(value) || y.range.is_some_and(|[low, high]| value < low || value > high)
    };
    let points: Vec<_> = (0..=PIECES).map(point).collect();
    let runs = points.split(is_off).filter(|run| !run.is_empty());
    Some(Vec::from_iter(runs.map(|run| Shape::Line(run.into())))).filter(|runs| !runs.is_empty())
}
