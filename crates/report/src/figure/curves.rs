//! The drawing of the kinds `recovery` and `line`.

use super::curve_numbers::{FIELDS, is_binned};
use super::sheet::{Index, Row, Sheet, number};
use super::spec::{Statistic, list};
use super::styling::{
    MOST_PANELS, MOST_SERIES, missing_note, natural_scale, pooled_note, trials, whole_ticks,
};
use super::{FigureSpec, Kind};
use plot::{Aspect, Axis, Figure, Fill, Layer, Panel, Scale, Shape, Style, Text};

/// A bin with fewer trials is marked as thin.
pub const THIN_BIN: f64 = 10.0;
/// The height of a panel underneath, over its width.
const STRIP: Aspect = Aspect::Ratio(0.27);

struct Curves<'a> {
    spec: &'a FigureSpec,
    sheet: &'a Sheet<7>,
    /// By panel and series.
    index: Index<'a, 7>,
    series: Vec<&'a [String]>,
    /// The values of x, if it holds text.
    names: Vec<&'a [String]>,
    /// The quantities of the main panel, and of those below it.
    main: &'a [String],
    below: &'a [String],
    binned: bool,
}

pub fn figure(spec: &FigureSpec, csv: &[u8]) -> Result<Figure, String> {
    let sheet = Sheet::read(spec, FIELDS, csv)?;
    let panel_keys = list(&spec.panel);
    let series_end = panel_keys.len() + sheet.fact("series").len();
    let x_key = series_end + usize::from(spec.along.is_some());
    sheet.expect_keys(x_key + 1)?;
    let main_count = spec.ys().len() + list(&spec.premises).len();
    let (main, below) = sheet
        .fact("quantities")
        .split_at_checked(main_count)
        .ok_or("the figure's CSV lacks a quantity")?;
    let named = sheet.fact("x") == ["names"];
    let curves = Curves {
        spec,
        sheet: &sheet,
        index: sheet.index(series_end),
        series: sheet.distinct(panel_keys.len()..series_end, MOST_SERIES, "series")?,
        names: if named {
            sheet.distinct(x_key..x_key + 1, MOST_SERIES, "names on its x axis")?
        } else {
            Vec::new()
        },
        main,
        below,
        binned: is_binned(&sheet),
    };

    let groups = sheet.distinct(0..panel_keys.len(), MOST_PANELS, "panels")?;
    let mut stacks: Vec<_> = groups.iter().map(|group| curves.stack(group)).collect();
    if let [stack] = &mut stacks[..] {
        // With one group, `columns` sets its own panels side by side.
        let columns = spec.columns.unwrap_or(1).min(stack.len());
        if columns > 1 {
            let aspect = stack[0].aspect;
            stack.iter_mut().for_each(|panel| panel.aspect = aspect);
        }
        return Ok(spec.figure(std::mem::take(stack), columns, curves.notes()));
    }
    let columns = spec.panels_per_row(stacks.len());
    let mut panels = Vec::new();
    for row in stacks.chunks(columns) {
        for level in 0..row[0].len() {
            panels.extend(
                (0..columns)
                    .map(|column| row.get(column).map_or_else(Panel::blank, |s| s[level].clone())),
            );
        }
    }
    Ok(spec.figure(panels, columns, curves.notes()))
}

impl Curves<'_> {
    fn x_of(&self, row: &Row<7>) -> f64 {
        let cell = &row.keys[row.keys.len() - 1..];
        self.names
            .iter()
            .position(|name| *name == cell)
            .map_or_else(|| number(&cell[0]), |index| index as f64)
    }

    /// Whether a row holds trials that fell in no bin. A note counts those.
    fn unbinned(&self, row: &Row<7>) -> bool {
        self.binned && row.numbers[5].is_nan()
    }

    fn rows_of<'s>(&'s self, quantity: &'s str) -> impl Iterator<Item = &'s Row<7>> + Clone {
        self.sheet.rows.iter().filter(move |row| row.quantity == quantity)
    }

    fn curve<'s>(&'s self, group: &[String], series: usize, quantity: &'s str) -> Vec<&'s Row<7>> {
        let mut rows = self.index.rows(&[group, self.series[series]].concat(), quantity);
        rows.retain(|row| !self.unbinned(row));
        rows
    }

    fn x_axis(&self) -> Axis {
        let (spec, x) = (self.spec, self.spec.x());
        let values: Vec<_> = self.rows_of(&self.main[0]).map(|row| self.x_of(row)).collect();
        let scale = match self.sheet.fact("x") {
            spacing if spacing == ["log bins"] => Scale::Log,
            spacing if spacing == ["values"] => natural_scale(x, values.iter().copied()),
            _ => Scale::Linear,
        };
        let mut axis = spec.axis(0, spec.axis_label(x), scale);
        if !self.names.is_empty() {
            let tick =
                |(index, name): (usize, &&[String])| (index as f64, spec.value_label(x, &name[0]));
            axis.ticks = self.names.iter().enumerate().map(tick).collect();
            (axis.scale, axis.include) = (Scale::Linear, vec![-0.4, self.names.len() as f64 - 0.6]);
        } else if self.shades_ratio() {
            axis.include = vec![0.5, 2.0];
        } else if !self.binned && axis.range.is_none() {
            axis.ticks = whole_ticks(&values, axis.scale);
        }
        axis
    }

    fn shades_ratio(&self) -> bool {
        self.binned && self.spec.kind == Kind::Recovery && self.spec.x().ends_with("_ratio")
    }

    /// The label, scale and needed values of a y axis for some quantities.
    fn y_axis(&self, quantities: &[String], main: bool) -> Axis {
        let spec = self.spec;
        let mut statistics = quantities.iter().map(|quantity| spec.statistic_of(quantity, main));
        let statistic = statistics.find(|&it| it != Statistic::Share).unwrap_or(Statistic::Share);
        let label = match (quantities, statistic) {
            ([only], Statistic::Share) if main && only == "recovered" => {
                Text::math("recovery rate of $I^*$")
            }
            ([only], Statistic::Share) => Text::from("share: ") + spec.symbol(only),
            (_, Statistic::Share) => "share of trials".into(),
            ([only], Statistic::Max) => Text::from("largest ") + spec.symbol(only),
            ([only], _) if main => spec.axis_label(only),
            _ if quantities.len() > 3 => {
                if statistic == Statistic::Max { "largest value" } else { "value" }.into()
            }
            _ => Text::join(quantities.iter().map(|quantity| spec.symbol(quantity)), ", "),
        };
        if statistic == Statistic::Share {
            return Axis { include: vec![0.0, 1.0], ..Axis::linear(label) };
        }
        let values =
            quantities.iter().flat_map(|quantity| self.rows_of(quantity)).map(|row| row.numbers[0]);
        let mut axis = Axis { scale: natural_scale(&quantities[0], values), ..Axis::linear(label) };
        if ["ari", "nmi"].contains(&quantities[0].as_str()) {
            axis.include = vec![0.0, 1.0];
        }
        axis
    }

    /// A group's main panel and those under it.
    fn stack(&self, group: &[String]) -> Vec<Panel> {
        let (spec, x) = (self.spec, self.x_axis());
        let Axis { label, scale, include, .. } = self.y_axis(self.main, true);
        let mut main = Panel::new(x.clone(), Axis { include, ..spec.axis(1, label, scale) });
        main.title = spec.group_label(&list(&spec.panel), group);
        main.layers = self.main_layers(group);
        let mut stack = vec![main];
        let mut add_strip = |y: Axis, layers_of: &dyn Fn(usize) -> Vec<Layer>| {
            let panel = Panel::new(x.clone(), Axis { shared: Some(stack.len()), ..y });
            let layers =
                (0..self.series.len()).flat_map(layers_of).chain(self.ratio_layers()).collect();
            stack.push(Panel { aspect: STRIP, layers, ..panel });
        };
        for quantity in self.below {
            let layers = |series| {
                self.layers(
                    &self.curve(group, series, quantity),
                    series,
                    self.style(series, 0),
                    true,
                )
            };
            add_strip(self.y_axis(std::slice::from_ref(quantity), false), &layers);
        }
        if self.binned && spec.kind == Kind::Recovery {
            add_strip(Axis { include: vec![1.0, THIN_BIN], ..Axis::log("trials") }, &|series| {
                let counts = self
                    .curve(group, series, &self.main[0])
                    .into_iter()
                    .map(|row| [self.x_of(row), row.numbers[3]]);
                vec![Layer::new(Shape::Line(counts.collect()), self.style(series, 0))]
            });
        }
        stack
    }

    /// With several series and several quantities, colour and marker tell the one, dashes the other.
    fn style(&self, series: usize, quantity: usize) -> Style {
        match (self.series.len(), self.main.len()) {
            // No line joins names, so each curve needs a marker of its own.
            (_, count) if !self.names.is_empty() => Style {
                line_width: 0.0,
                marker_radius: 1.7,
                ..Style::cloud(series * count + quantity)
            },
            (1, _) => Style::series(quantity),
            (_, 1) => Style::series(series),
            _ if quantity == 0 => Style::series(series).dashed(0),
            _ => Style {
                marker_radius: 1.1,
                line_width: 0.7,
                ..Style::series(series).dashed(quantity)
            },
        }
    }

    fn main_layers(&self, group: &[String]) -> Vec<Layer> {
        let spec = self.spec;
        let key =
            |style: Style, label: Text| Layer::new(Shape::Line(Vec::new()), style).labelled(label);
        // Whether series and quantities have entries of their own in the legend, or each curve has one.
        let crossed = self.series.len() > 1 && self.main.len() > 1 && self.names.is_empty();
        let mut layers = Vec::new();
        for (series, cells) in self.series.iter().enumerate() {
            let label = spec.group_label(self.sheet.fact("series"), cells);
            if crossed {
                layers.push(key(self.style(series, 0), label.clone()));
            }
            for (index, quantity) in self.main.iter().enumerate() {
                let (rows, banded) = (self.curve(group, series, quantity), index < spec.ys().len());
                if !crossed {
                    let which =
                        if self.main.len() > 1 { spec.symbol(quantity) } else { Text::default() };
                    let whose = if self.series.len() > 1 || which.is_empty() {
                        label.clone()
                    } else {
                        Text::default()
                    };
                    layers.push(key(self.style(series, index), Text::join([whose, which], ", ")));
                }
                layers.extend(self.layers(&rows, series, self.style(series, index), banded));
            }
        }
        for (index, quantity) in self.main.iter().enumerate().filter(|_| crossed) {
            layers.push(key(
                Style { line_width: 0.8, ..Style::PLAIN.dashed(index) },
                spec.symbol(quantity),
            ));
        }
        if self.binned
            && self.sheet.rows.iter().any(|row| !self.unbinned(row) && row.numbers[3] < THIN_BIN)
        {
            let hollow = Style { colour: [0; 3], fill: Fill::White, ..Style::series(0) };
            layers.push(
                Layer::new(Shape::Scatter(Vec::new()), hollow)
                    .labelled(format!("under {THIN_BIN} trials")),
            );
        }
        layers.extend(self.ratio_layers());
        layers
    }

    fn layers(&self, rows: &[&Row<7>], series: usize, style: Style, banded: bool) -> Vec<Layer> {
        let named = !self.names.is_empty();
        // At a name, the series stand side by side.
        let shift = if named {
            0.6 * ((series as f64 + 0.5) / self.series.len() as f64 - 0.5)
        } else {
            0.0
        };
        let point = |row: &&Row<7>| [self.x_of(row) + shift, row.numbers[0]];
        let spans =
            rows.iter().map(|row| [point(row)[0], row.numbers[1], row.numbers[2]]).collect();

        let mut layers = vec![Layer::new(Shape::Line(rows.iter().map(point).collect()), style)];
        if banded && self.spec.bands != Some(false) {
            let apart = named || self.spec.along.is_some();
            layers.push(Layer::new(
                if apart { Shape::Bars(spans) } else { Shape::Band(spans) },
                style,
            ));
        }
        if self.binned {
            let thin = rows.iter().filter(|row| row.numbers[3] < THIN_BIN).map(point);
            layers.push(Layer::new(
                Shape::Flags(thin.collect()),
                Style { fill: Fill::White, ..style },
            ));
        }
        layers
    }

    fn ratio_layers(&self) -> Vec<Layer> {
        if !self.shades_ratio() {
            return Vec::new();
        }
        let statement = theory::statement(self.spec.x().trim_end_matches("_ratio"));
        let guaranteed = self.main[0] == "recovered"
            && statement
                .is_some_and(|it| ["recovered", "active_is_i_star"].contains(&it.conclusion));
        let region =
            Shape::Region { x: [f64::NEG_INFINITY, 1.0], y: [f64::NEG_INFINITY, f64::INFINITY] };
        let label = if guaranteed { "guaranteed" } else { "ratio below 1" };
        vec![
            Layer::new(region, Style::PLAIN).labelled(label),
            Layer::new(Shape::Vertical(1.0), Style::PLAIN),
        ]
    }

    fn notes(&self) -> Vec<Text> {
        let (spec, outcome) = (self.spec, &self.main[0]);
        let mut notes = vec![pooled_note(spec, self.sheet.fact("pooled"))];
        let what = if self.shades_ratio() { "ratio".into() } else { spec.symbol(spec.x()) };
        for (zero, cause) in [(false, Text::from("no finite ") + what.clone()), (true, what + " 0")]
        {
            let rows = self
                .rows_of(outcome)
                .filter(|row| self.unbinned(row) && (self.x_of(row) == 0.0) == zero);
            let count: f64 = rows.clone().map(|row| row.numbers[3]).sum();
            let successes: f64 = rows.map(|row| (row.numbers[0] * row.numbers[3]).round()).sum();
            if count > 0.0 {
                let of_them = Text::from(" (") + spec.symbol(outcome) + format!(" in {successes})");
                let of_them = if spec.kind == Kind::Recovery { of_them } else { Text::default() };
                notes.push(
                    Text::from(format!("Off the axis: {} with ", trials(count)))
                        + cause
                        + of_them
                        + ".",
                );
            }
        }
        let drawn = self.main[..spec.ys().len()]
            .iter()
            .map(|q| (q, true))
            .chain(self.below.iter().map(|q| (q, false)));
        for (quantity, main) in drawn {
            let missing = self.rows_of(quantity).map(|row| row.numbers[4]).sum();
            let is_share = spec.statistic_of(quantity, main) == Statistic::Share;
            notes.push(missing_note(spec.symbol(quantity), missing, is_share));
        }
        notes
    }
}
