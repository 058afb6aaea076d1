//! Clouds of marks in a sheet, merged if they are many.

use super::axes::span;
use super::spec::{FigureSpec, scale_name};
use crate::numbers::sheet::{Draft, Fields, Sheet};
use experiment::rounded;
use plot::{Axis, Scale};
use std::collections::HashMap;
use theory::Cell;
use theory::Kind::{Integer, Number};

pub const FIELDS: Fields = &[("x", Number), ("y", Number), ("count", Integer)];
/// More marks than this are merged on a grid.
const FEW_MARKS: usize = 3000;

/// A point and how many it stands for.
pub type Mark = ([f64; 2], usize);

pub fn push(draft: &mut Draft, key: &[Cell], quantity: &str, marks: &[Mark]) {
    for &([x, y], count) in marks {
        // Rounding must not move a point onto the diagonal.
        let short = [x, y].map(|value| rounded(value, 6));
        let [x, y] = if short[0] == short[1] { [x, y] } else { short };
        draft.push(key, quantity, &[x, y, count as f64]);
    }
}

/// The settings that merged marks depend on.
pub fn view(spec: &FigureSpec) -> Vec<String> {
    let scale = |scale: Option<Scale>| scale.map_or("auto".into(), scale_name);
    let spelled = |ends: [f64; 2]| ends.map(|end| Cell::from(end + 0.0).to_string()).join(":");
    let range = |range: Option<[f64; 2]>| range.map_or("all".into(), spelled);
    vec![scale(spec.x_scale), scale(spec.y_scale), range(spec.x_range), range(spec.y_range)]
}

/// Each row's mark. They cannot be drawn on other axes than they were merged for.
pub fn of_sheet(spec: &FigureSpec, sheet: &Sheet) -> Result<Vec<Mark>, String> {
    let merged = sheet.about.fact("merged");
    if !merged.is_empty() && merged != view(spec) {
        return Err(format!(
            "{}.csv holds marks that were merged for other scales or ranges; new ones need the trials' tables",
            spec.name()
        ));
    }
    Ok(sheet.numbers().into_iter().map(|[x, y, count]| ([x, y], count as usize)).collect())
}

/// If the marks are many, keeps the first of each cloud in each square of a grid over the axes.
/// Marks on different sides of the diagonal, or off the axes for different causes, stay apart.
pub fn merge(clouds: &mut [Vec<Mark>], axes: &[Axis; 2]) -> bool {
    let spans = [0, 1].map(|d| {
        let Axis { scale, range, .. } = axes[d];
        let values = clouds.iter().flatten().map(|mark| mark.0[d]);
        range.or(span(values, scale)).unwrap_or([1.0; 2]).map(|end| scale.forward(end))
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
