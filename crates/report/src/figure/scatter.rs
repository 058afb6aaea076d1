//! The kind `scatter`: a mark for each row, against a bound.

use super::axes::{MOST_PANELS, MOST_SERIES, natural_scale};
use super::marks::{self, FIELDS, Mark};
use super::spec::FigureSpec;
use super::styles::{Entry, Form, Styles};
use crate::numbers::keys::list;
use crate::numbers::selection::Selection;
use crate::numbers::sheet::{Draft, Sheet};
use crate::numbers::source::Tables;
use plot::{Aspect, Figure, Layer, Panel, Scale, Shape, Style, Text};

/// So many marks are enough to choose the scales.
const SAMPLE: usize = 20_000;

pub fn numbers(spec: &FigureSpec, tables: &dyn Tables) -> Result<Sheet, String> {
    let mut about = spec.request();
    let data = Selection::load(&spec.query(), tables, false, &mut about)?;
    let (x, ys) = (data.numeric(&["x"])?.remove(0).1, data.numeric(&["y"])?);
    let series = [list(&spec.series), data.variants.clone()].concat();
    let keys = [list(&spec.panel), series.clone()].concat();
    let (groups, xs) = (data.table.groups(&keys), data.table.numbers(&x.name));
    let (mut names, mut clouds) = (Vec::new(), Vec::<Vec<Mark>>::new());
    for (_, y) in &ys {
        let values = data.table.numbers(&y.name);
        for group in &groups {
            names.push((&group.key, &y.name));
            clouds.push(group.rows.iter().map(|&row| ([xs[row], values[row]], 1)).collect());
        }
    }

    let stride = xs.len().div_ceil(SAMPLE);
    let sample = |d: usize| clouds.iter().flatten().step_by(stride).map(move |mark| mark.0[d]);
    let scales = match spec.diagonal {
        Some(false) => [natural_scale(&x, sample(0)), natural_scale(&ys[0].1, sample(1))],
        _ => [natural_scale(&x, sample(0).chain(sample(1))); 2],
    };
    about.record("log", (0..2).filter(|&d| scales[d] == Scale::Log).map(|d| ["x", "y"][d]));
    about.record("series", series);
    if marks::merge(&mut clouds, &[0, 1].map(|d| spec.axis(d, Text::default(), scales[d]))) {
        about.record("merged", marks::view(spec));
    }
    let mut draft = Draft::new(&data.columns(&keys), FIELDS);
    for ((key, quantity), cloud) in names.into_iter().zip(clouds) {
        marks::push(&mut draft, key, quantity, &cloud);
    }
    Ok(draft.finish(about))
}

pub fn figure(spec: &FigureSpec, sheet: &Sheet) -> Result<Figure, String> {
    let (marks, wording) = (marks::of_sheet(spec, sheet)?, spec.wording(sheet));
    let (panel_keys, series_keys, ys) = (list(&spec.panel), sheet.about.fact("series"), spec.ys());
    let key_count = panel_keys.len() + series_keys.len();
    sheet.expect_keys(key_count)?;
    let groups = sheet.distinct(0..panel_keys.len(), MOST_PANELS, "panels")?;
    let series = sheet.distinct(panel_keys.len()..key_count, MOST_SERIES, "series")?;
    let entries =
        [Entry::of_series(spec, wording, series_keys, &series), Entry::of_quantities(wording, &ys)];
    let styles = Styles::new(spec, Form::Clouds, entries)?;

    let scale = |name: &str| match sheet.about.fact("log").iter().any(|it| it == name) {
        true => Scale::Log,
        false => Scale::Linear,
    };
    let x = spec.axis(0, wording.label(spec.x()), scale("x"));
    let mut y = spec.axis(1, Text::join(ys.iter().map(|y| wording.label(y)), ", "), scale("y"));
    let xs: Vec<_> = marks.iter().filter(|it| y.scale.reaches(it.0[1])).map(|it| it.0[0]).collect();
    let has_diagonal = spec.diagonal != Some(false);
    if has_diagonal {
        // The y axis reaches the diagonal above the leftmost and the rightmost mark.
        y.include.clone_from(&xs);
    }

    let (parts, mut panels) = (sheet.split(&groups, &series), Vec::new());
    for (place, group) in groups.iter().enumerate() {
        let mut panel = Panel::new(x.clone(), y.clone());
        (panel.title, panel.aspect) = (wording.group(&panel_keys, &group.key), Aspect::Ratio(0.8));
        panel.layers = styles.legend(&Shape::Scatter(Vec::new()));
        for part in parts.iter().filter(|part| part.outer == place) {
            let Some(quantity) = ys.iter().position(|y| *y == part.quantity) else { continue };
            let cloud = Shape::Counted(part.rows.iter().map(|&row| marks[row]).collect());
            panel.layers.push(Layer::new(cloud, styles.of([part.inner, quantity])));
        }
        let diagonal = Layer::new(Shape::Diagonal, Style::PLAIN).labelled("equality");
        panel.layers.extend(has_diagonal.then_some(diagonal));
        spec.add_guides(&mut panel, &xs)?;
        panels.push(panel);
    }
    Ok(spec.figure(panels, spec.panels_per_row(groups.len()), vec![styles.grey_note()]))
}
