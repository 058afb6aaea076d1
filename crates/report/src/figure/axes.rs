//! Scales, axes and the page, for every kind.

use super::spec::{FigureSpec, Width};
use crate::numbers::keys::Label;
use plot::{Axis, COLUMN_WIDTH, Figure, PAGE_WIDTH, Panel, Scale, Text};
use theory::{Column, Natural};

pub const MOST_PANELS: usize = 100;
pub const MOST_SERIES: usize = 200;
/// The millimetres that a panel needs for its ticks and labels.
const NARROWEST_PANEL: f64 = 42.0;

/// A log scale if none of the values is negative, and they crowd the low end of a wide range or
/// are magnitudes over two decades.
pub fn natural_scale(column: &Column, values: impl IntoIterator<Item = f64>) -> Scale {
    let mut values: Vec<_> =
        values.into_iter().filter(|value| value.is_finite() && *value != 0.0).collect();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    let [low, .., high] = values[..] else { return Scale::Linear };
    let is_crowded = high >= 16.0 * low && values[(values.len() - 1) / 2] < (low + high) / 4.0;
    let is_wide = match column.natural {
        Natural::Score => false,
        Natural::Magnitude => is_crowded || high >= 100.0 * low,
        Natural::Any => is_crowded || high >= 1e3 * low && values.len() < 100,
    };
    if low > 0.0 && is_wide { Scale::Log } else { Scale::Linear }
}

/// The least and the greatest of the values that have a place on the scale.
pub fn span(values: impl IntoIterator<Item = f64>, scale: Scale) -> Option<[f64; 2]> {
    let placed = values.into_iter().filter(|&value| scale.reaches(value));
    placed.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// Ticks at the values themselves, if they are a few whole numbers that would be spread evenly.
pub fn whole_ticks(values: &[f64], scale: Scale) -> Vec<(f64, Text)> {
    let mut values = values.to_vec();
    values.retain(|&value| scale.reaches(value));
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    let gaps: Vec<_> =
        values.windows(2).map(|pair| scale.forward(pair[1]) - scale.forward(pair[0])).collect();
    let even = gaps.iter().all(|gap| 12.0 * gap >= gaps.iter().sum());
    let suits = values.len() <= 9
        && even
        && values.iter().all(|value| value.fract() == 0.0 && value.abs() < 1e4);
    values.into_iter().filter(|_| suits).map(|value| (value, Text::number(value))).collect()
}

/// Stacks of panels row by row, and how many make a row.
pub fn arranged(spec: &FigureSpec, mut stacks: Vec<Vec<Panel>>) -> (Vec<Panel>, usize) {
    if let [stack] = &mut stacks[..] {
        // With one stack, `columns` sets its own panels side by side.
        let (columns, aspect) = (spec.columns.unwrap_or(1).min(stack.len()), stack[0].aspect);
        stack.iter_mut().filter(|_| columns > 1).for_each(|panel| panel.aspect = aspect);
        return (std::mem::take(stack), columns);
    }
    let (columns, mut panels) = (spec.panels_per_row(stacks.len()), Vec::new());
    for row in stacks.chunks(columns) {
        for level in 0..row[0].len() {
            let panel = |column| {
                row.get(column).map_or_else(Panel::blank, |it: &Vec<Panel>| it[level].clone())
            };
            panels.extend((0..columns).map(panel));
        }
    }
    (panels, columns)
}

impl FigureSpec {
    /// The x axis (direction 0) or y axis of all panels, with the user's settings over the defaults.
    pub(super) fn axis(&self, direction: usize, label: Text, scale: Scale) -> Axis {
        let (own_label, own_scale, range) = [
            (&self.x_label, self.x_scale, self.x_range),
            (&self.y_label, self.y_scale, self.y_range),
        ][direction];
        let natural = match range {
            Some([low, _]) if low <= 0.0 => Scale::Linear,
            _ if self.fit.is_some() => Scale::Log,
            _ => scale,
        };
        let label = own_label.as_ref().map_or(label, Label::text);
        Axis {
            label,
            scale: own_scale.unwrap_or(natural),
            range,
            shared: Some(0),
            ..Axis::default()
        }
    }

    fn millimetres(&self) -> Option<f64> {
        self.width.as_ref().map(|width| match width {
            Width::Millimetres(width) => *width,
            Width::Named(name) if name == "page" => PAGE_WIDTH,
            Width::Named(_) => COLUMN_WIDTH,
        })
    }

    /// How many of `count` panels go in a row.
    pub(super) fn panels_per_row(&self, count: usize) -> usize {
        let room = self.millimetres().map_or(usize::MAX, |it| (it / NARROWEST_PANEL) as usize);
        self.columns.unwrap_or(Figure::columns_for(count).min(room)).clamp(1, count.max(1))
    }

    pub(super) fn figure(&self, panels: Vec<Panel>, columns: usize, notes: Vec<Text>) -> Figure {
        let default = Figure::new(panels);
        let legend = self.legend.as_deref().and_then(|name| plot::legend_place_named(name).ok());
        Figure {
            title: self.title.as_ref().map(Label::text).unwrap_or_default(),
            columns,
            width: self.millimetres().unwrap_or(if columns == 1 {
                COLUMN_WIDTH
            } else {
                PAGE_WIDTH
            }),
            height: self.height,
            font_size: self.font_size.unwrap_or(default.font_size),
            notes: notes.into_iter().filter(|note| !note.is_empty()).collect(),
            print_notes: self.print_notes == Some(true),
            legend: legend.unwrap_or_default(),
            letter_panels: self.letters == Some(true),
            strict_pdf: self.strict_pdf == Some(true),
            ..default
        }
    }
}
