//! Ticks at round numbers, as many as have room for their labels.

use crate::figure::Axis;
use crate::scale::{Range, Scale};
use crate::text::label::Text;
use crate::text::run::Run;

/// A tick at a share of the axis. A minor one has an empty label.
pub type Tick = (f64, Text);

const MOST_LABELS: usize = 9;

/// The ticks of an axis `length` ems long, on which a label takes up `room(label)` ems.
pub fn choose(axis: &Axis, range: &Range, length: f64, room: fn(&Run) -> f64) -> Vec<Tick> {
    let placed = |ticks: Vec<Tick>| -> Vec<Tick> {
        let inside = ticks.into_iter().filter(|(value, _)| range.holds(*value));
        inside.map(|(value, label)| (range.share(value), label)).collect()
    };
    let fits = |ticks: &Vec<Tick>| {
        ticks.windows(2).all(|pair| {
            (pair[1].0 - pair[0].0).abs() * length
                >= room(&pair[0].1.run).midpoint(room(&pair[1].1.run))
        })
    };
    // Thinning leaves the dropped ticks as minor ones, and ends at a single label.
    let thinned = |ticks: Vec<Tick>| {
        let every = |stride| ticks.iter().step_by(stride).cloned().collect::<Vec<_>>();
        let mut kept = (1..=ticks.len()).map(every).find(fits).unwrap_or_default();
        kept.extend(ticks.iter().map(|tick| (tick.0, Text::default())));
        kept
    };
    if !axis.ticks.is_empty() {
        return thinned(placed(axis.ticks.clone()));
    }

    let (low, high) = range.ends();
    let mut choices = Vec::new();
    if range.scale == Scale::Log {
        if high - low < 2.5 {
            choices.push(numbered(decades(low, high, 1, &[1, 2, 5])));
        }
        for stride in [1, 2, 3, 4, 5, 10, 20, 50, 100, 200] {
            let values = decades(low, high, stride, &[1]);
            if values.len() <= MOST_LABELS + 2 {
                let plain = low > -2.5 && high < 3.5;
                choices.push(if plain { numbered(values) } else { powers(values) });
            }
        }
    }
    let usable = |choices: Vec<Vec<Tick>>| -> Vec<_> {
        choices.into_iter().map(placed).filter(|t| (2..=MOST_LABELS).contains(&t.len())).collect()
    };
    let mut choices = usable(choices);
    if choices.is_empty() {
        choices = usable(evenly_spaced(range.scale.back(low), range.scale.back(high)));
    }
    let mut ticks = match choices.iter().position(fits) {
        Some(index) => choices.swap_remove(index),
        None => thinned(choices.pop().unwrap_or_default()),
    };
    if range.scale == Scale::Log && length / (high - low) > 0.4 {
        let roomy = length / (high - low) > 3.0;
        let minor = decades(low, high, 1, if roomy { &[1, 2, 3, 4, 5, 6, 7, 8, 9] } else { &[1] });
        ticks.extend(placed(minor.into_iter().map(|value| (value, Text::default())).collect()));
    }
    ticks
}

/// The number nearest to `mantissa × 10^exponent`, so that it prints as such.
fn decimal(mantissa: i64, exponent: i64) -> f64 {
    format!("{mantissa}e{exponent}").parse().expect("a decimal number")
}

fn decades(low: f64, high: f64, stride: i64, mantissas: &[i64]) -> Vec<f64> {
    let exponents = (low.floor() as i64..=high.ceil() as i64).filter(|e| e % stride == 0);
    exponents.flat_map(|e| mantissas.iter().map(move |&m| decimal(m, e))).collect()
}

fn numbered(values: Vec<f64>) -> Vec<Tick> {
    values.into_iter().map(|value| (value, Text::number(value))).collect()
}

fn powers(values: Vec<f64>) -> Vec<Tick> {
    let power = |value: f64| Text::math(&format!("10^{{{}}}", libm::log10(value).round() as i64));
    values.into_iter().map(|value| (value, power(value))).collect()
}

/// Multiples of ever larger round steps.
fn evenly_spaced(low: f64, high: f64) -> Vec<Vec<Tick>> {
    if !(high - low).is_normal() {
        return Vec::new();
    }
    let exponent = libm::log10(high - low).floor() as i64 - 1;
    let multiples = |mantissa: i64| {
        let step = decimal(mantissa, exponent);
        let indices = (low / step).floor() as i64..=(high / step).ceil() as i64;
        let values: Vec<_> = indices.map(|index| decimal(index * mantissa, exponent)).collect();
        let step_exponent = libm::log10(step * 1.01).floor();
        if step_exponent < -4.0 && low.abs().max(high.abs()) < 1e-3 || step >= 1e5 {
            return numbered(values);
        }
        let decimals = (-step_exponent).max(0.0) as usize;
        let label = |value: f64| format!("{value:.decimals$}").replace('-', "−").into();
        values.into_iter().map(|value| (value, label(value))).collect()
    };
    let few = |mantissa: &i64| (high - low) / decimal(*mantissa, exponent) < 8.0;
    [2, 5, 10, 20, 50].into_iter().filter(few).map(multiples).collect()
}
