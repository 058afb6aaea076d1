//! The kind `histogram`: the trials in each bin of x.

use super::axes::{MOST_PANELS, MOST_SERIES, natural_scale};
use super::bins::Bins;
use super::spec::{FigureSpec, scale_name};
use super::styles::{Entry, Form, Styles};
use crate::numbers::keys::list;
use crate::numbers::meaning::is_ratio;
use crate::numbers::selection::Selection;
use crate::numbers::sheet::{Draft, Fields, Sheet};
use crate::numbers::source::Tables;
use crate::numbers::wording::counted;
use plot::{Figure, Layer, Panel, Scale, Shape, Style, Text};
use theory::Kind::{Integer, Number};

/// The keys are the panel and the series. A row without edges has the trials that fall in no bin,
/// and their value as its centre.
pub const FIELDS: Fields =
    &[("bin_from", Number), ("centre", Number), ("bin_to", Number), ("count", Integer)];

pub fn numbers(spec: &FigureSpec, tables: &dyn Tables) -> Result<Sheet, String> {
    let mut about = spec.request();
    let mut data = Selection::load(&spec.query(), tables, true, &mut about)?;
    let x = data.numeric(&["x"])?.remove(0).1;
    let series = [list(&spec.series), data.variants.clone()].concat();
    let keys = [list(&spec.panel), series.clone()].concat();
    let (mut groups, mut kept) = (data.table.groups(&keys), vec![false; data.table.len()]);
    data.record_pooled(&groups, &mut about);
    data.count_once(&mut groups, &["x"], &mut about)?;
    groups.iter().flat_map(|group| &group.rows).for_each(|&row| kept[row] = true);
    data.table.retain(&kept).map_err(|error| error.to_string())?;
    let xs = data.table.numbers(&x.name);
    let scale = spec.x_scale.unwrap_or_else(|| natural_scale(&x, xs.iter().copied()));
    about.record("series", series);
    about.record("scale", [scale_name(scale)]);
    let mut draft = Draft::new(&data.columns(&keys), FIELDS);
    for (group, [from, centre, to]) in
        Bins::new(&xs, scale, spec.bins).groups(&mut data.table, &keys, &xs)
    {
        draft.push(&group.key, &x.name, &[from, centre, to, group.rows.len() as f64]);
    }
    Ok(draft.finish(about))
}

pub fn figure(spec: &FigureSpec, sheet: &Sheet) -> Result<Figure, String> {
    let (wording, bins) = (spec.wording(sheet), sheet.numbers::<4>());
    let (panel_keys, series_keys) = (list(&spec.panel), sheet.about.fact("series"));
    let key_count = panel_keys.len() + series_keys.len();
    sheet.expect_keys(key_count)?;
    let groups = sheet.distinct(0..panel_keys.len(), MOST_PANELS, "panels")?;
    let series = sheet.distinct(panel_keys.len()..key_count, MOST_SERIES, "series")?;
    let quantity = Entry::of_quantities(wording, spec.x.as_slice());
    let entries = [Entry::of_series(spec, wording, series_keys, &series), quantity];
    let styles = Styles::new(spec, Form::Lines, entries)?;
    let scale = if sheet.about.fact("scale") == ["log"] { Scale::Log } else { Scale::Linear };
    let (x, y) = (
        spec.axis(0, wording.label(spec.x()), scale),
        spec.axis(1, "trials".into(), Scale::Linear),
    );
    let edges: Vec<_> = bins.iter().flat_map(|&[from, _, to, _]| [from, to]).collect();

    let (parts, mut panels) = (sheet.split(&groups, &series), Vec::new());
    for (place, group) in groups.iter().enumerate() {
        let mut panel = Panel::new(x.clone(), y.clone());
        panel.title = wording.group(&panel_keys, &group.key);
        panel.layers = styles.legend(&Shape::Histogram(Vec::new()));
        for part in parts.iter().filter(|part| part.outer == place) {
            let placed = part.rows.iter().map(|&row| bins[row]).filter(|bin| !bin[0].is_nan());
            let bars = placed.map(|[from, _, to, count]| [from, to, count]).collect();
            panel.layers.push(Layer::new(Shape::Histogram(bars), styles.of([part.inner, 0])));
        }
        if is_ratio(&wording.column(spec.x())) {
            panel.x.include.push(1.0);
            panel.layers.push(Layer::new(Shape::Vertical(1.0), Style::PLAIN));
        }
        spec.add_guides(&mut panel, &edges)?;
        panels.push(panel);
    }

    let mut notes = vec![styles.grey_note(), wording.pooled_note()];
    let lost = |fits: fn(f64) -> bool| -> f64 {
        bins.iter().filter(|bin| bin[0].is_nan() && fits(bin[1])).map(|bin| bin[3]).sum()
    };
    notes.push(wording.missing_note([(spec.x(), lost(f64::is_nan), false)]));
    for (count, cause) in
        [(lost(f64::is_finite), "at or below 0"), (lost(f64::is_infinite), "at infinity")]
    {
        let note = format!("Off the axis: {} {cause}.", counted(count, "trial"));
        notes.extend((count > 0.0).then(|| Text::from(note)));
    }
    Ok(spec.figure(panels, spec.panels_per_row(groups.len()), notes))
}
