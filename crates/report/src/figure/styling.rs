//! What all kinds share in turning numbers into a drawing.

use super::spec::{Label, Width};
use super::{FigureSpec, labels};
use plot::{Axis, COLUMN_WIDTH, Figure, PAGE_WIDTH, Panel, Scale, Text};

pub const MOST_PANELS: usize = 100;
pub const MOST_SERIES: usize = 200;

/// A log scale if none of the values is negative and the others crowd the low end of a wide range.
pub fn natural_scale(column: &str, values: impl IntoIterator<Item = f64>) -> Scale {
    let mut values: Vec<_> =
        values.into_iter().filter(|value| value.is_finite() && *value != 0.0).collect();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    let [low, .., high] = values[..] else { return Scale::Linear };
    let crowded = values[(values.len() - 1) / 2] < (low + high) / 4.0;
    let wide =
        low > 0.0 && (high >= 16.0 * low && crowded || high >= 1e3 * low && values.len() < 100);
    if wide && !labels::is_score(column) { Scale::Log } else { Scale::Linear }
}

/// Ticks at the values themselves, if they are a few whole numbers that would be spread evenly.
pub fn whole_ticks(values: &[f64], scale: Scale) -> Vec<(f64, Text)> {
    let mut values = values.to_vec();
    values.retain(|&value| scale.forward(value).is_finite());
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

/// The note on parameters whose values share a point of the figure.
pub fn pooled_note(spec: &FigureSpec, pooled: &[String]) -> Text {
    let names = Text::join(pooled.iter().map(|name| spec.symbol(name)), ", ");
    if names.is_empty() { names } else { Text::from("Pooled over ") + names + "." }
}

/// The note on trials that have no value for a quantity.
pub fn missing_note(quantity: Text, count: f64, is_share: bool) -> Text {
    let fate = if is_share { "counted as false" } else { "left out" };
    if count == 0.0 {
        Text::default()
    } else {
        quantity + format!(": no value in {}, {fate}.", trials(count))
    }
}

/// `1 trial` or `2 trials`.
pub fn trials(count: f64) -> String {
    format!("{count} trial{}", if count == 1.0 { "" } else { "s" })
}

impl FigureSpec {
    /// The x axis (direction 0) or y axis of all panels, with the user's settings over the defaults.
    pub(super) fn axis(&self, direction: usize, label: Text, scale: Scale) -> Axis {
        let (own_label, own_scale, range) = [
            (&self.x_label, self.x_scale, self.x_range),
            (&self.y_label, self.y_scale, self.y_range),
        ][direction];
        let reaches_zero = range.is_some_and(|[low, _]| low <= 0.0);
        let scale = own_scale.unwrap_or(if reaches_zero { Scale::Linear } else { scale });
        let label = own_label.as_ref().map_or(label, Label::text);
        Axis { label, scale, range, shared: Some(0), ..Axis::default() }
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
        let room = self.millimetres().map_or(usize::MAX, |width| (width / 42.0) as usize);
        self.columns.unwrap_or(Figure::columns_for(count).min(room)).clamp(1, count.max(1))
    }

    pub(super) fn figure(&self, panels: Vec<Panel>, columns: usize, notes: Vec<Text>) -> Figure {
        let default = Figure::new(panels);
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
            notes,
            ..default
        }
    }
}
