//! The figures of an experiment that declares none, and every figure's caption.

use super::spec::{Statistic, list};
use super::{FigureSpec, Kind, curves};
use crate::text::markdown_code;

/// The keys that suit the x axis best, in order.
const NOISE_KEYS: [&str; 4] = ["cross_weight", "p_out", "degree_out", "epsilon"];

/// The default figures for the swept keys, in the order in which the experiment gives them.
pub fn standard(swept: &[String], has_theory: bool, method_count: usize) -> Vec<FigureSpec> {
    let noise = NOISE_KEYS.into_iter().find(|key| swept.iter().any(|swept| swept == key));
    let x = noise.or(swept.last().map(String::as_str));
    let others: Vec<_> = swept.iter().map(String::as_str).filter(|key| Some(*key) != x).collect();
    let (first, second) = (others.first().copied(), others.get(1).copied());

    let mut figures = Vec::new();
    let mut add = |mut table: toml::Table, keys: [(&str, Option<&str>); 3]| {
        table.extend(keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into()))));
        figures.push(table.try_into().expect("a valid figure"));
    };
    if has_theory {
        let against = |x| [("x", Some(x)), ("series", first), ("panel", second)];
        if let Some(x) = x {
            let table = toml::toml! {
                kind = "recovery"
                name = "recovery"
                premises = ["theorem1", "theorem3"]
                below = ["theta_max", "ari"]
            };
            add(table, against(x));
        }
        add(toml::toml! { kind = "recovery" name = "theorem1" }, against("theorem1_ratio"));
        add(
            toml::toml! { kind = "scatter" name = "theorem2" y = "residual_norm" },
            against("theorem2_bound"),
        );
        add(toml::toml! { kind = "recovery" name = "theorem3" }, against("theorem3_ratio"));
    }
    if method_count > 1 || method_count == 1 && !has_theory {
        // Each method is a series, unless the methods themselves are on the x axis.
        let series = if method_count == 1 { first } else { None };
        let keys = [
            ("x", x.or(Some("method"))),
            ("series", series),
            ("panel", if method_count == 1 { second } else { first }),
        ];
        add(toml::toml! { kind = "line" name = "accuracy" table = "methods" y = "ari" }, keys);
        add(
            toml::toml! { kind = "line" name = "conductance" table = "methods" y = "max_conductance" },
            keys,
        );
    }
    figures
}

fn quoted(names: &[String]) -> String {
    let mut names: Vec<_> = names.iter().map(|name| markdown_code(name)).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

impl FigureSpec {
    /// What is drawn and what the bands are, in Markdown.
    pub fn caption(&self) -> String {
        let (x, ys) = (markdown_code(self.x()), quoted(&self.ys()));
        let summary = |columns: Vec<String>, main: bool| {
            let phrase = |column: &String| {
                let (statistic, band) = match self.statistic_of(column, main) {
                    Statistic::Share => ("share of trials", ", with its 95% Wilson interval"),
                    Statistic::Median => ("median", ", with the range from 10% to 90% of trials"),
                    Statistic::Mean => ("mean", ", with its 95% Student interval"),
                    Statistic::Max => ("largest value", ""),
                };
                [statistic, if self.bands == Some(false) { "" } else { band }].concat()
            };
            let runs = columns.chunk_by(|a, b| phrase(a) == phrase(b));
            runs.map(|run| format!("{} ({})", quoted(run), phrase(&run[0])))
                .collect::<Vec<_>>()
                .join(" and ")
        };
        let mut caption = match self.kind {
            Kind::Recovery | Kind::Line => format!("{} against {x}", summary(self.ys(), true)),
            Kind::Scatter => format!("{ys} against {x}, trial by trial"),
            Kind::Heatmap => format!("The mean of {} over {x} and {ys}", markdown_code(self.value())),
            Kind::Embedding => "The rows of F for one graph, with the least ellipse that holds them, the active points and I\\*".into(),
            Kind::Points => "The data points of one draw, marked by cluster".into(),
        };
        let mut add = |names: Vec<String>, before: &str, after: &str| {
            if !names.is_empty() {
                caption += &format!("{before}{}{after}", quoted(&names));
            }
        };
        add(Vec::from_iter(self.along.clone()), ", both taken at each ", "");
        add(list(&self.series), ", by ", "");
        add(list(&self.panel), ", with a panel for each ", "");
        add(
            list(&self.premises),
            ". The other curves are the share of trials that meet the premise of ",
            "",
        );
        add(list(&self.boundaries), ". Lines mark where half of the trials meet ", "");
        add(
            Vec::from_iter(self.curve.clone()),
            ". A line marks ",
            &format!(" = {}", self.level.unwrap_or(1.0)),
        );
        if self.below.is_some() {
            caption += &format!(". Below: {}", summary(list(&self.below), false));
        }
        if self.kind == Kind::Recovery && self.x().ends_with("_ratio") {
            caption += &format!(
                ". Trials are binned, with an edge at 1 and the side below 1 shaded; a hollow mark is a bin of fewer than {} trials",
                curves::THIN_BIN
            );
        }
        if self.kind == Kind::Scatter && self.diagonal != Some(false) {
            caption += ". On the diagonal the two are equal";
        }
        caption + "."
    }
}
