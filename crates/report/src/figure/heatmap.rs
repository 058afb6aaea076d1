//! The kind `heatmap`: a mean over two swept keys, with boundaries.

use super::axes::{MOST_PANELS, natural_scale};
use super::curve_numbers::count_true;
use super::spec::FigureSpec;
use super::styles::{Entry, Form, Styles};
use crate::numbers::keys::list;
use crate::numbers::meaning::claim_of;
use crate::numbers::selection::Selection;
use crate::numbers::sheet::{DIGITS, Draft, Fields, Sheet};
use crate::numbers::source::Tables;
use experiment::rounded;
use plot::{Aspect, Axis, Figure, Grid, Layer, Panel, Shape, Style, Text};
use theory::Kind::{Flag, Integer, Number};
use theory::Natural;

/// The keys are the panel, x and y.
pub const FIELDS: Fields = &[("mean", Number), ("count", Integer), ("missing", Integer)];
/// The most values along one side.
const LONGEST_SIDE: usize = 500;

pub fn numbers(spec: &FigureSpec, tables: &dyn Tables) -> Result<Sheet, String> {
    let mut about = spec.request();
    let data = Selection::load(&spec.query(), tables, true, &mut about)?;
    let sides: Vec<_> = data.numeric(&["x", "y"])?.into_iter().map(|(_, side)| side.name).collect();
    if let Some([side]) = sides.chunks(1).find(|side| data.table.groups(side).len() > LONGEST_SIDE)
    {
        return Err(format!(
            "`{side}` takes more than {LONGEST_SIDE} values; a heat map needs two swept keys"
        ));
    }
    // A heat map has no series, so each method gets a panel.
    let panel_keys = [list(&spec.panel), data.variants.clone()].concat();
    let keys = [&panel_keys[..], &sides].concat();
    let (mut cells, mut draft) =
        (data.table.groups(&keys), Draft::new(&data.columns(&keys), FIELDS));
    let drawn = ["value", "boundaries", "curve"];
    data.record_pooled(&cells, &mut about);
    data.count_once(&mut cells, &drawn, &mut about)?;
    let quantities = data.numeric(&drawn)?;
    for (index, (key, column)) in quantities.iter().enumerate() {
        let is_new = quantities[..index].iter().all(|earlier| earlier.1.name != column.name);
        let all = data.table.numbers(&column.name);
        for cell in cells.iter().filter(|_| is_new) {
            let (values, count) = (cell.present(&all), cell.rows.len() as f64);
            let mean = match *key == "boundaries" || column.kind == Flag {
                true => count_true(column, &values)? as f64 / count,
                false => values.iter().sum::<f64>() / values.len() as f64,
            };
            let numbers = [rounded(mean, DIGITS), count, count - values.len() as f64];
            draft.push(&cell.key, &column.name, &numbers);
        }
    }
    about.record("share", (quantities[0].1.kind == Flag).then(|| spec.value()));
    about.record("quantities", quantities.into_iter().map(|(_, column)| column.name));
    about.record("panel", panel_keys);
    Ok(draft.finish(about))
}

pub fn figure(spec: &FigureSpec, sheet: &Sheet) -> Result<Figure, String> {
    let (wording, panel_keys, value) =
        (spec.wording(sheet), sheet.about.fact("panel"), spec.value());
    sheet.expect_keys(panel_keys.len() + 2)?;
    let groups = sheet.distinct(0..panel_keys.len(), MOST_PANELS, "panels")?;
    let (parts, numbers) = (sheet.split(&groups, &[]), sheet.numbers::<3>());
    let [xs, ys] = [0, 1].map(|side| sheet.key_numbers(panel_keys.len() + side));
    let rows_of = |panel: Option<usize>, name: &str| -> Vec<usize> {
        let own =
            parts.iter().filter(|it| it.quantity == name && panel.is_none_or(|at| at == it.outer));
        own.flat_map(|part| part.rows.clone()).collect()
    };
    let grid_of = |panel, name: &str| {
        grid(&Vec::from_iter(
            rows_of(panel, name).into_iter().map(|row| [xs[row], ys[row], numbers[row][0]]),
        ))
    };

    let (column, is_share) = (wording.column(value), !sheet.about.fact("share").is_empty());
    let colour_bar = match is_share {
        true => Axis {
            include: vec![0.0, 1.0],
            ..Axis::linear(Text::from("share: ") + wording.symbol(value))
        },
        false => Axis {
            scale: natural_scale(
                &column,
                rows_of(None, value).into_iter().map(|row| numbers[row][0]),
            ),
            include: Vec::from_iter((column.natural == Natural::Score).then_some(1.0)),
            ..Axis::linear(Text::from("mean ") + wording.label(value))
        },
    };
    let missing = rows_of(None, value).into_iter().map(|row| numbers[row][2]).sum();
    let mut notes = vec![wording.pooled_note(), wording.missing_note([(value, missing, is_share)])];
    let whole = grid_of(None, value);
    let axis = |direction: usize, name: &str, values: &[f64]| {
        let scale = natural_scale(&wording.column(name), values.iter().copied());
        let axis = spec.axis(direction, wording.label(name), scale);
        Axis { ticks: if axis.range.is_none() { ticks(values) } else { Vec::new() }, ..axis }
    };
    let lines = sheet.about.fact("quantities").get(1..).unwrap_or_default();
    let styles = Styles::new(
        spec,
        Form::Lines,
        [vec![Entry::default()], Entry::of_quantities(wording, lines)],
    )?;

    let mut panels = Vec::new();
    for (place, group) in groups.iter().enumerate() {
        let mut panel = Panel::new(axis(0, spec.x(), &whole.x), axis(1, &spec.ys()[0], &whole.y));
        (panel.title, panel.aspect) = (wording.group(panel_keys, &group.key), Aspect::Ratio(0.85));
        panel.colour_bar = Some(Axis { shared: Some(0), ..colour_bar.clone() });
        panel.layers.push(Layer::new(Shape::Cells(grid_of(Some(place), value)), Style::PLAIN));
        for (index, name) in lines.iter().enumerate() {
            let is_boundary = index < list(&spec.boundaries).len();
            let level = if is_boundary { 0.5 } else { spec.level.unwrap_or(1.0) };
            let label = match is_boundary {
                true => wording.symbol(name),
                false => wording.label(name) + " = " + Text::number(level),
            };
            let grid = grid_of(Some(place), name);
            let [below, above] = [false, true]
                .map(|side| grid.values.iter().any(|&v| !v.is_nan() && (v >= level) == side));
            if !(below && above) {
                let verdict = match (is_boundary, above) {
                    (true, true) => "met in half or more of the trials everywhere",
                    (true, false) => "met in under half of the trials everywhere",
                    _ => "not crossed",
                };
                notes
                    .push(Text::join([panel.title.clone(), label], ", ") + format!(": {verdict}."));
                continue;
            }
            // The first free colour is a blue, which the map has too.
            let style = match claim_of(&wording.column(name)) {
                Some(_) => styles.of([0, index]).unmarked(),
                None => styles.amended(
                    Style { line_width: 0.9, ..Style::PLAIN.dashed(index) },
                    &styles.entries[1][index],
                ),
            };
            panel.layers.push(Layer::new(Shape::Contour(grid, level), style).labelled(label));
        }
        spec.add_guides(&mut panel, &whole.x)?;
        panels.push(panel);
    }
    Ok(spec.figure(panels, spec.panels_per_row(groups.len()), notes))
}

/// At the values, if they are few: wide outer cells reach well past the grid, where a round tick
/// could name an impossible value.
fn ticks(values: &[f64]) -> Vec<(f64, Text)> {
    let short =
        |value: f64, digits| if value.fract() == 0.0 { value } else { rounded(value, digits) };
    let tells_apart =
        |&digits: &usize| values.is_sorted_by(|a, b| short(*a, digits) < short(*b, digits));
    let digits = (3..12).find(tells_apart).unwrap_or(12);
    let few = values.iter().filter(|_| values.len() <= 8);
    few.map(|&value| (value, Text::number(short(value, digits)))).collect()
}

/// From cells `[x, y, value]`.
fn grid(cells: &[[f64; 3]]) -> Grid {
    let [x, y] = [0, 1].map(|d| {
        let mut values: Vec<_> = cells.iter().map(|cell| cell[d]).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup_by_key(|value| value.to_bits());
        values
    });
    let mut values = vec![f64::NAN; x.len() * y.len()];
    for cell in cells {
        let [i, j] =
            [0, 1].map(|d| [&x, &y][d].partition_point(|it| it.total_cmp(&cell[d]).is_lt()));
        values[j * x.len() + i] = cell[2];
    }
    Grid { x, y, values }
}
