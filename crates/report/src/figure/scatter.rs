//! The kind `scatter`: a mark for each row, against a bound.

use std::collections::HashMap;

use super::data::Data;
use super::sheet::{Row, Sheet, cell};
use super::spec::list;
use super::styling::{MOST_PANELS, MOST_SERIES, natural_scale};
use super::{FigureSpec, Tables};
use experiment::rounded;
use plot::{Aspect, Axis, Figure, Layer, Panel, Scale, Shape, Style, Text};

pub const FIELDS: [&str; 3] = ["x", "y", "count"];
/// More marks than this are merged on a grid.
const FEW_MARKS: usize = 3000;

/// A point and how many it stands for.
pub type Mark = ([f64; 2], usize);

pub fn numbers(spec: &FigureSpec, tables: &dyn Tables) -> Result<Vec<u8>, String> {
    let data = Data::load(spec, tables)?;
    let x = data.numeric("x", spec.x())?;
    let ys: Vec<_> = spec.ys().iter().map(|y| data.numeric("y", y)).collect::<Result<_, _>>()?;
    let mut sheet = Sheet::new([list(&spec.panel), data.series.clone()].concat());
    let (mut names, mut clouds) = (Vec::new(), Vec::new());
    for (cells, rows) in data.groups(&sheet.keys) {
        for y in &ys {
            names.push((cells.clone(), &y.name));
            clouds.push(
                rows.iter().map(|&row| ([x.values[row], y.values[row]], 1)).collect::<Vec<Mark>>(),
            );
        }
    }

    // A sample is enough to choose the scales.
    let stride = data.rows.len().div_ceil(20_000);
    let sample = |d: usize| clouds.iter().flatten().step_by(stride).map(move |mark| mark.0[d]);
    let scales = match spec.diagonal {
        Some(false) => [natural_scale(&x.name, sample(0)), natural_scale(&ys[0].name, sample(1))],
        _ => [natural_scale(&x.name, sample(0).chain(sample(1))); 2],
    };
    sheet.record(
        "log",
        ["x", "y"]
            .into_iter()
            .zip(scales)
            .filter(|pair| pair.1 == Scale::Log)
            .map(|pair| pair.0.into())
            .collect(),
    );
    sheet.record("series", data.series.clone());
    if merge(&mut clouds, &[0, 1].map(|d| spec.axis(d, Text::default(), scales[d]))) {
        sheet.record("merged", view(spec));
    }
    for ((cells, quantity), cloud) in names.iter().zip(clouds) {
        push_marks(&mut sheet, cells, quantity, &cloud);
    }
    sheet.write(spec, FIELDS)
}

pub fn push_marks(sheet: &mut Sheet<3>, keys: &[String], quantity: &str, marks: &[Mark]) {
    for &([x, y], count) in marks {
        // Rounding must not move a point onto the diagonal.
        let short = [x, y].map(|value| rounded(value, 6));
        let [x, y] = if short[0] == short[1] { [x, y] } else { short };
        sheet.push(keys, quantity, [x, y, count as f64]);
    }
}

/// The settings that merged marks depend on.
pub fn view(spec: &FigureSpec) -> Vec<String> {
    let scale = |scale: Option<Scale>| {
        scale.map_or("auto".into(), |scale| format!("{scale:?}").to_lowercase())
    };
    let range =
        |range: Option<[f64; 2]>| range.map_or("all".into(), |ends| ends.map(cell).join(":"));
    vec![scale(spec.x_scale), scale(spec.y_scale), range(spec.x_range), range(spec.y_range)]
}

/// Refuses to draw marks on other axes than they were merged for.
pub fn check_view(spec: &FigureSpec, sheet: &Sheet<3>) -> Result<(), String> {
    let merged = sheet.fact("merged");
    (merged.is_empty() || merged == view(spec)).then_some(()).ok_or_else(|| {
        format!("{}.csv holds marks that were merged for other scales or ranges; new ones need the trials' tables", spec.name())
    })
}

/// If the marks are many, keeps the first of each cloud in each square of a grid over the axes.
/// Marks on different sides of the diagonal, or off the axes for different causes, stay apart.
pub fn merge(clouds: &mut [Vec<Mark>], axes: &[Axis; 2]) -> bool {
    let spans = [0, 1].map(|d| {
        let Axis { scale, range, .. } = axes[d];
        let values = clouds.iter().flatten().map(|mark| mark.0[d]);
        let placeable = values.filter(|&value| scale.reaches(value));
        let ends = placeable
            .fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)]);
        range.unwrap_or(ends).map(|end| scale.forward(end))
    });
    let square = |point: [f64; 2], squares: f64| {
        let [column, row] = [0, 1].map(|d| {
            let (position, [low, high]) = (axes[d].scale.forward(point[d]), spans[d]);
            match point[d] {
                value if value.is_nan() => -1,
                value if value.is_infinite() => -2,
                _ if !position.is_finite() => -3,
                _ if position < low || position > high => -4,
                _ => ((position - low) / (high - low) * squares) as i32,
            }
        });
        ((column + 4) << 16 | (row + 4)) << 1 | i32::from(point[1] > point[0])
    };
    let mut merged = false;
    for squares in [512.0, 256.0, 128.0] {
        if clouds.iter().map(Vec::len).sum::<usize>() <= FEW_MARKS {
            break;
        }
        merged = true;
        for cloud in clouds.iter_mut() {
            let (mut places, mut kept) = (HashMap::new(), Vec::<Mark>::new());
            for &(point, count) in cloud.iter() {
                let place = *places.entry(square(point, squares)).or_insert_with(|| {
                    kept.push((point, 0));
                    kept.len() - 1
                });
                kept[place].1 += count;
            }
            *cloud = kept;
        }
    }
    merged
}

pub fn marks(rows: Vec<&Row<3>>) -> Vec<Mark> {
    rows.iter().map(|row| ([row.numbers[0], row.numbers[1]], row.numbers[2] as usize)).collect()
}

pub fn figure(spec: &FigureSpec, csv: &[u8]) -> Result<Figure, String> {
    let sheet = Sheet::read(spec, FIELDS, csv)?;
    check_view(spec, &sheet)?;
    let (panel_keys, series_keys, ys) = (list(&spec.panel), sheet.fact("series"), spec.ys());
    sheet.expect_keys(panel_keys.len() + series_keys.len())?;
    let series = sheet.distinct(panel_keys.len()..sheet.keys.len(), MOST_SERIES, "series")?;
    let scale = |name: &str| {
        if sheet.fact("log").iter().any(|log| log == name) { Scale::Log } else { Scale::Linear }
    };
    let x = spec.axis(0, spec.axis_label(spec.x()), scale("x"));
    let mut y = spec.axis(1, Text::join(ys.iter().map(|y| spec.axis_label(y)), ", "), scale("y"));
    let diagonal = spec.diagonal != Some(false);
    if diagonal {
        // The y axis reaches the diagonal above the leftmost and the rightmost mark.
        let placed = sheet.rows.iter().filter(|row| y.scale.forward(row.numbers[1]).is_finite());
        y.include = placed.map(|row| row.numbers[0]).collect();
    }

    let (mut panels, index) = (Vec::new(), sheet.index(sheet.keys.len()));
    for group in sheet.distinct(0..panel_keys.len(), MOST_PANELS, "panels")? {
        let mut panel = Panel::new(x.clone(), y.clone());
        (panel.title, panel.aspect) = (spec.group_label(&panel_keys, group), Aspect::Ratio(0.8));
        for (cells, quantity) in series.iter().flat_map(|cells| ys.iter().map(move |y| (cells, y)))
        {
            let which = if ys.len() > 1 { spec.symbol(quantity) } else { Text::default() };
            let label = Text::join([which, spec.group_label(series_keys, cells)], ", ");
            let shape = Shape::Counted(marks(index.rows(&[group, cells].concat(), quantity)));
            panel.layers.push(Layer::new(shape, Style::cloud(panel.layers.len())).labelled(label));
        }
        if diagonal {
            panel
                .layers
                .push(Layer::new(Shape::Diagonal, Style::PLAIN.dashed(1)).labelled("equality"));
        }
        panels.push(panel);
    }
    let columns = spec.panels_per_row(panels.len());
    Ok(spec.figure(panels, columns, Vec::new()))
}
