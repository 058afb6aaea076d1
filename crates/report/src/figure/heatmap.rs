//! The kind `heatmap`: a mean over two swept keys, with boundaries.

use super::data::Data;
use super::sheet::{Row, Sheet, number};
use super::spec::list;
use super::styling::{MOST_PANELS, missing_note, natural_scale, pooled_note};
use super::{FigureSpec, Tables, labels};
use experiment::rounded;
use plot::{Aspect, Axis, Figure, Grid, Layer, Panel, Shape, Style, Text};

/// The keys are the panel, x and y.
const FIELDS: [&str; 3] = ["mean", "count", "missing"];
/// The most values along one side.
const LONGEST_SIDE: usize = 500;

pub fn numbers(spec: &FigureSpec, tables: &dyn Tables) -> Result<Vec<u8>, String> {
    let data = Data::load(spec, tables)?;
    let sides = [data.numeric("x", spec.x())?, data.numeric("y", &spec.ys()[0])?]
        .map(|side| side.name.clone());
    if let Some(side) =
        sides.iter().find(|&side| data.groups(std::slice::from_ref(side)).len() > LONGEST_SIDE)
    {
        return Err(format!(
            "`{side}` takes more than {LONGEST_SIDE} values; a heat map needs two swept keys"
        ));
    }
    // A heat map has no series, so each method gets a panel.
    let panel_keys = [list(&spec.panel), data.series.clone()].concat();
    let mut sheet = Sheet::new([&panel_keys[..], &sides].concat());
    let cells = data.groups(&sheet.keys);
    let mut quantities = Vec::new();
    for (key, name) in spec
        .mentions()
        .into_iter()
        .filter(|(key, _)| ["value", "boundaries", "curve"].contains(key))
    {
        let column = data.numeric(key, &name)?;
        let repeated = quantities.contains(&column.name);
        quantities.push(column.name.clone());
        for (keys, rows) in cells.iter().filter(|_| !repeated) {
            let values = column.present(rows);
            let mean = match key == "boundaries" || column.levels.is_some() {
                true => column.count_true(rows)? as f64 / rows.len() as f64,
                false => values.iter().sum::<f64>() / values.len() as f64,
            };
            sheet.push(
                keys,
                &column.name,
                [rounded(mean, 10), rows.len() as f64, (rows.len() - values.len()) as f64],
            );
        }
    }
    let is_share = data.column(spec.value()).levels.is_some();
    sheet.record("share", Vec::from_iter(is_share.then(|| spec.value().into())));
    sheet.record("quantities", quantities);
    sheet.record("panel", panel_keys);
    sheet.record("pooled", data.pooled(cells.iter().map(|cell| &cell.1[..])));
    sheet.write(spec, FIELDS)
}

pub fn figure(spec: &FigureSpec, csv: &[u8]) -> Result<Figure, String> {
    let sheet = Sheet::read(spec, FIELDS, csv)?;
    let (panel_keys, value) = (sheet.fact("panel"), spec.value());
    sheet.expect_keys(panel_keys.len() + 2)?;
    let rows_of = |quantity| sheet.rows.iter().filter(move |row| row.quantity == quantity);
    let is_share = !sheet.fact("share").is_empty();
    let colour_bar = match is_share {
        true => Axis {
            include: vec![0.0, 1.0],
            ..Axis::linear(Text::from("share: ") + spec.symbol(value))
        },
        false => Axis {
            scale: natural_scale(value, rows_of(value).map(|row| row.numbers[0])),
            include: Vec::from_iter(labels::is_score(value).then_some(1.0)),
            ..Axis::linear(Text::from("mean ") + spec.symbol(value))
        },
    };
    let missing = rows_of(value).map(|row| row.numbers[2]).sum();
    let mut notes = vec![
        pooled_note(spec, sheet.fact("pooled")),
        missing_note(spec.symbol(value), missing, is_share),
    ];

    let whole = grid(rows_of(value).collect());
    let axis = |direction: usize, column: &str, values: &[f64]| {
        let axis = spec.axis(
            direction,
            spec.axis_label(column),
            natural_scale(column, values.iter().copied()),
        );
        // Wide outer cells reach well past the grid, where a round tick could name an impossible value.
        let short =
            |value: f64, digits| if value.fract() == 0.0 { value } else { rounded(value, digits) };
        let tells_apart =
            |&digits: &usize| values.is_sorted_by(|a, b| short(*a, digits) < short(*b, digits));
        let digits = (3..12).find(tells_apart).unwrap_or(12);
        let labelled = values.iter().map(|&value| (value, Text::number(short(value, digits))));
        let ticks = labelled.filter(|_| values.len() <= 8 && axis.range.is_none()).collect();
        Axis { ticks, ..axis }
    };
    let mut panels = Vec::new();
    for group in sheet.distinct(0..panel_keys.len(), MOST_PANELS, "panels")? {
        let grid_of =
            |quantity| grid(rows_of(quantity).filter(|row| row.keys.starts_with(group)).collect());
        let mut panel = Panel::new(axis(0, spec.x(), &whole.x), axis(1, &spec.ys()[0], &whole.y));
        (panel.title, panel.aspect) = (spec.group_label(panel_keys, group), Aspect::Ratio(0.85));
        panel.colour_bar = Some(Axis { shared: Some(0), ..colour_bar.clone() });
        panel.layers.push(Layer::new(Shape::Cells(grid_of(value)), Style::PLAIN));
        for (index, quantity) in sheet.fact("quantities").iter().skip(1).enumerate() {
            let boundary = index < list(&spec.boundaries).len();
            let level = if boundary { 0.5 } else { spec.level.unwrap_or(1.0) };
            let label = spec.symbol(quantity)
                + if boundary { Text::default() } else { Text::from(" = ") + Text::number(level) };
            let grid = grid_of(quantity);
            let [below, above] = [false, true]
                .map(|side| grid.values.iter().any(|&v| !v.is_nan() && (v >= level) == side));
            if !(below && above) {
                let verdict = match (boundary, above) {
                    (true, true) => "met in half or more of the trials everywhere",
                    (true, false) => "met in under half of the trials everywhere",
                    _ => "not crossed",
                };
                notes
                    .push(Text::join([panel.title.clone(), label], ", ") + format!(": {verdict}."));
                continue;
            }
            // Colours that stand out against the map's blues.
            let colour = Style::series([3, 1, 4, 5][index % 4]).colour;
            let style = Style { colour, line_width: 1.0, ..Style::PLAIN.dashed(index) };
            panel.layers.push(Layer::new(Shape::Contour(grid, level), style).labelled(label));
        }
        panels.push(panel);
    }
    let columns = spec.panels_per_row(panels.len());
    Ok(spec.figure(panels, columns, notes))
}

/// The rows' means, on the grid of their last two keys.
fn grid(rows: Vec<&Row<3>>) -> Grid {
    let place = |row: &Row<3>, direction: usize| number(&row.keys[row.keys.len() - 2 + direction]);
    let [x, y] = [0, 1].map(|direction| {
        let mut values: Vec<_> = rows.iter().map(|row| place(row, direction)).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup_by_key(|value| value.to_bits());
        values
    });
    let mut values = vec![f64::NAN; x.len() * y.len()];
    for row in rows {
        let [i, j] = [0, 1]
            .map(|d| [&x, &y][d].partition_point(|value| value.total_cmp(&place(row, d)).is_lt()));
        values[j * x.len() + i] = row.numbers[0];
    }
    Grid { x, y, values }
}
