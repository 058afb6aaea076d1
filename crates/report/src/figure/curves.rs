//! The drawing of the kinds `recovery` and `line`.

use super::axes::{MOST_PANELS, MOST_SERIES, arranged, natural_scale, whole_ticks};
use super::caption::{THIN_BIN, curve_notes, is_guaranteed, shades_ratio};
use super::curve_numbers::{Point, is_binned, points};
use super::fit::Fitted;
use super::spec::{FigureSpec, Kind, Statistic};
use super::styles::{Entry, Form, Styles};
use crate::numbers::keys::list;
use crate::numbers::meaning::is_ratio;
use crate::numbers::sheet::Sheet;
use crate::numbers::wording::Wording;
use crate::tables::Group;
use plot::{Aspect, Axis, Figure, Fill, Layer, Panel, Scale, Shape, Style, Text};
use theory::Natural;

/// The height of a panel underneath, over its width.
const STRIP: Aspect = Aspect::Ratio(0.27);
/// The share of the room between two names over which their marks stand side by side.
const SPREAD: f64 = 0.6;

struct Curve {
    panel: usize,
    series: usize,
    /// Among the quantities of the main panel, and then of those below it.
    quantity: usize,
    points: Vec<Point>,
    fitted: Option<Fitted>,
}

struct Curves<'a> {
    spec: &'a FigureSpec,
    sheet: &'a Sheet,
    wording: Wording<'a>,
    all: Vec<Curve>,
    styles: Styles<'a>,
    /// The values of x, if it holds text.
    names: Vec<Group>,
    quantities: &'a [String],
    main_count: usize,
}

pub fn figure(spec: &FigureSpec, sheet: &Sheet) -> Result<Figure, String> {
    let (wording, panel_keys) = (spec.wording(sheet), list(&spec.panel));
    let (series_keys, quantities) = (sheet.about.fact("series"), sheet.about.fact("quantities"));
    let series_end = panel_keys.len() + series_keys.len();
    let x_key = series_end + usize::from(spec.along.is_some());
    sheet.expect_keys(x_key + 1)?;
    let main_count = spec.ys().len() + list(&spec.premises).len();
    let main = quantities.get(..main_count).ok_or("its CSV lacks a quantity")?;
    let groups = sheet.distinct(0..panel_keys.len(), MOST_PANELS, "panels")?;
    let series = sheet.distinct(panel_keys.len()..series_end, MOST_SERIES, "series")?;

    let (mut points, mut names) = (points(sheet), Vec::new());
    if sheet.about.fact("x") == ["names"] {
        if spec.fit.is_some() {
            return Err(format!("`fit`: `{}` holds names, not numbers", spec.x()));
        }
        names = sheet.distinct(x_key..x_key + 1, MOST_SERIES, "names on its x axis")?;
        for (place, name) in names.iter().enumerate() {
            name.rows.iter().for_each(|&row| points[row].x = place as f64);
        }
    }
    let mut all = Vec::new();
    for part in sheet.split(&groups, &series) {
        let Some(quantity) = quantities.iter().position(|it| *it == part.quantity) else {
            continue;
        };
        let points: Vec<_> =
            part.rows.iter().map(|&row| points[row]).filter(|it| !it.is_off_axis).collect();
        let fitted = spec
            .fit
            .filter(|_| quantity < main_count)
            .map(|_| Fitted::new(&points, spec.fit_range));
        all.push(Curve { panel: part.outer, series: part.inner, quantity, points, fitted });
    }
    let entries = [
        Entry::of_series(spec, wording, series_keys, &series),
        Entry::of_quantities(wording, main),
    ];
    let styles =
        Styles::new(spec, if names.is_empty() { Form::Lines } else { Form::Marks }, entries)?;
    let mut curves = Curves { spec, sheet, wording, all, styles, names, quantities, main_count };

    let titles: Vec<_> =
        groups.iter().map(|group| wording.group(&panel_keys, &group.key)).collect();
    let notes =
        [vec![curves.styles.grey_note(), curves.fit_note(&titles)], curve_notes(spec, sheet)]
            .concat();
    if groups.len() == 1 {
        curves.add_slopes_to_legend();
    }
    let stacks = titles.into_iter().enumerate().map(|(panel, title)| curves.stack(panel, title));
    let (panels, columns) = arranged(spec, stacks.collect::<Result<_, _>>()?);
    Ok(spec.figure(panels, columns, notes))
}

impl Curves<'_> {
    fn points_of(&self, quantities: std::ops::Range<usize>) -> impl Iterator<Item = &Point> {
        self.all
            .iter()
            .filter(move |it| quantities.contains(&it.quantity))
            .flat_map(|it| &it.points)
    }

    fn x_axis(&self, values: &[f64]) -> Axis {
        let (spec, x) = (self.spec, self.spec.x());
        let scale = match self.sheet.about.fact("x") {
            spacing if spacing == ["log bins"] => Scale::Log,
            spacing if spacing == ["values"] => {
                natural_scale(&self.wording.column(x), values.iter().copied())
            }
            _ => Scale::Linear,
        };
        let mut axis = spec.axis(0, self.wording.label(x), scale);
        if !self.names.is_empty() {
            let tick = |(place, name): (usize, &Group)| {
                (place as f64, self.wording.value(x, &name.key[0]))
            };
            axis.ticks = self.names.iter().enumerate().map(tick).collect();
            (axis.scale, axis.include) = (Scale::Linear, vec![-0.4, self.names.len() as f64 - 0.6]);
        } else if shades_ratio(spec, self.sheet) {
            axis.include = vec![0.5, 2.0];
        } else if !is_binned(self.sheet) && axis.range.is_none() {
            axis.ticks = whole_ticks(values, axis.scale);
        }
        axis
    }

    /// A panel for some of the quantities, with the line that they are read against.
    fn panel(&self, x: &Axis, places: std::ops::Range<usize>) -> Panel {
        let (spec, wording, is_main) = (self.spec, self.wording, places.start == 0);
        let names = &self.quantities[places.clone()];
        let columns: Vec<_> = names.iter().map(|name| wording.column(name)).collect();
        let mut statistics = columns.iter().map(|column| spec.statistic_of(column, is_main));
        let statistic = statistics.find(|&it| it != Statistic::Share).unwrap_or(Statistic::Share);
        let are_ratios = columns.iter().all(is_ratio);
        let label = match (names, statistic) {
            ([only], Statistic::Share) => Text::from("share: ") + wording.symbol(only),
            (_, Statistic::Share) => "share of trials".into(),
            ([only], _) if is_main || are_ratios => wording.label(only),
            _ if are_ratios => "left side / right side".into(),
            _ if names.len() > 3 => "value".into(),
            _ => Text::join(names.iter().map(|name| wording.symbol(name)), ", "),
        };
        let label =
            if spec.against.is_some() { Text::from("difference in ") + label } else { label };
        let is_flag = columns[0].kind == theory::Kind::Flag && spec.against.is_none();
        let mut y = Axis::linear(match statistic {
            Statistic::Max => Text::from(if is_flag { "ever: " } else { "largest " }) + label,
            _ => label,
        });
        let border = if spec.against.is_some() { Some(0.0) } else { are_ratios.then_some(1.0) };
        if statistic == Statistic::Share {
            y.include = vec![0.0, 1.0];
        } else if spec.against.is_none() {
            y.scale = natural_scale(&columns[0], self.points_of(places).map(|point| point.value));
            if columns[0].natural == Natural::Score {
                // A strip has no room for the whole scale.
                y.include = vec![if is_main || is_flag { 0.0 } else { 0.5 }, 1.0];
            }
        }
        y.include.extend(border);
        if is_main {
            y = Axis { include: y.include, ..spec.axis(1, y.label, y.scale) };
        }
        let layers = border.map(|border| Layer::new(Shape::Horizontal(border), Style::PLAIN));
        Panel { layers: Vec::from_iter(layers), ..Panel::new(x.clone(), y) }
    }

    /// A main panel and those under it.
    fn stack(&self, panel: usize, title: Text) -> Result<Vec<Panel>, String> {
        let xs: Vec<_> = self.points_of(0..1).map(|point| point.x).collect();
        let (x, own) = (self.x_axis(&xs), self.all.iter().filter(|curve| curve.panel == panel));
        let mut stack = vec![Panel { title, ..self.panel(&x, 0..self.main_count) }];
        stack.extend((self.main_count..self.quantities.len()).map(|it| self.panel(&x, it..it + 1)));
        stack[0].layers.extend(self.styles.legend(&Shape::Line(Vec::new())));
        let mut in_order: Vec<_> = own.clone().collect();
        // Of the highlighted curves, the first lies on top.
        if self.spec.highlight.is_some() {
            in_order.reverse();
        }
        for curve in in_order {
            stack[(curve.quantity + 1).saturating_sub(self.main_count)]
                .layers
                .extend(self.layers(curve));
        }
        if is_binned(self.sheet) && self.points_of(0..1).any(|point| point.count < THIN_BIN) {
            let hollow = Style { colour: [0; 3], fill: Fill::White, ..Style::series(0) };
            let key = Layer::new(Shape::Scatter(Vec::new()), hollow);
            stack[0].layers.push(key.labelled(format!("under {THIN_BIN} trials")));
        }
        if is_binned(self.sheet) && self.spec.kind == Kind::Recovery {
            let counts = own.filter(|curve| curve.quantity == 0).map(|curve| {
                let line = curve.points.iter().map(|point| [point.x, point.count]).collect();
                Layer::new(Shape::Line(line), self.styles.of([curve.series, 0]))
            });
            let y = Axis { include: vec![1.0, THIN_BIN], ..Axis::log("trials") };
            stack.push(Panel { layers: counts.collect(), ..Panel::new(x, y) });
        }
        self.spec.add_guides(&mut stack[0], &xs)?;
        for (level, panel) in stack.iter_mut().enumerate() {
            // Without transparency, it would hide a band that came before it.
            panel.layers.splice(..0, self.shading());
            if level > 0 {
                (panel.aspect, panel.y.shared) = (STRIP, Some(level));
            }
        }
        Ok(stack)
    }

    fn layers(&self, curve: &Curve) -> Vec<Layer> {
        let (spec, is_main) = (self.spec, curve.quantity < self.main_count);
        let places = [curve.series, if is_main { curve.quantity } else { 0 }];
        let (style, is_named) = (self.styles.of(places), !self.names.is_empty());
        let count = self.styles.entries[0].len() * self.main_count;
        let rank = (places[0] * self.main_count + places[1]) as f64;
        let shift = if is_named { SPREAD * ((rank + 0.5) / count as f64 - 0.5) } else { 0.0 };
        let place = |point: &Point| [point.x + shift, point.value];

        // A fitted line takes the place of the one that joins the marks.
        let fitted = curve.fitted.as_ref().and_then(Fitted::line);
        let joined = if fitted.is_some() && style.marker.is_some() {
            Style { line_width: 0.0, ..style }
        } else {
            style
        };
        let mut layers =
            vec![Layer::new(Shape::Line(curve.points.iter().map(place).collect()), joined)];
        layers.extend(fitted.map(|line| Layer::new(Shape::Line(line), style.unmarked())));
        let is_premise = (spec.ys().len()..self.main_count).contains(&curve.quantity);
        if !is_premise && spec.bands != Some(false) && !self.styles.is_grey(places) {
            let spans =
                curve.points.iter().map(|it| [it.x + shift, it.band[0], it.band[1]]).collect();
            let is_apart = is_named || spec.along.is_some() || curve.fitted.is_some();
            layers.push(Layer::new(
                if is_apart { Shape::Bars(spans) } else { Shape::Band(spans) },
                style,
            ));
        }
        if is_binned(self.sheet) {
            let thin = curve.points.iter().filter(|point| point.count < THIN_BIN).map(place);
            layers.push(Layer::new(
                Shape::Flags(thin.collect()),
                Style { fill: Fill::White, ..style },
            ));
        }
        layers
    }

    fn shading(&self) -> Vec<Layer> {
        if !shades_ratio(self.spec, self.sheet) {
            return Vec::new();
        }
        let region =
            Shape::Region { x: [f64::NEG_INFINITY, 1.0], y: [f64::NEG_INFINITY, f64::INFINITY] };
        let label =
            if is_guaranteed(self.spec, self.sheet) { "guaranteed" } else { "ratio below 1" };
        vec![
            Layer::new(region, Style::PLAIN).labelled(label),
            Layer::new(Shape::Vertical(1.0), Style::PLAIN),
        ]
    }

    /// Where each entry of the legend stands for one curve.
    fn add_slopes_to_legend(&mut self) {
        for Curve { series, quantity, fitted, .. } in &self.all {
            let entry = match (&mut self.styles.entries, fitted) {
                ([all, only], Some(_)) if only.len() == 1 => &mut all[*series],
                ([only, all], Some(_)) if only.len() == 1 => &mut all[*quantity],
                _ => continue,
            };
            let slope = fitted.as_ref().map(Fitted::slope).unwrap_or_default();
            entry.label = Text::join([entry.label.clone(), slope], ", ");
        }
    }

    fn fit_note(&self, titles: &[Text]) -> Text {
        let [series, quantities] = &self.styles.entries;
        let results = self.all.iter().filter_map(|curve| {
            let result = curve.fitted.as_ref()?.result();
            let quantity = (quantities.len() > 1).then(|| quantities[curve.quantity].label.clone());
            let names = [titles[curve.panel].clone(), series[curve.series].label.clone()];
            Some(Text::join([Text::join(names.into_iter().chain(quantity), ", "), result], ": "))
        });
        let results = Text::join(results, "; ");
        let lead = "Lines are fits of $y = c x^b$ by least squares on the points’ logarithms, with 95% intervals. ";
        if results.is_empty() { results } else { Text::math(lead) + results + "." }
    }
}
