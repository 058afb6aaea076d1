//! The figures of an experiment that declares none.

use super::{FigureSpec, Table};
use crate::tables::Catalogue;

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

/// The declared figures or else the standard ones, and a curve for each conjecture that has none.
pub fn complete(catalogue: &Catalogue, mut figures: Vec<FigureSpec>) -> Vec<FigureSpec> {
    let Catalogue { experiment, derivation, .. } = catalogue;
    let is_valid =
        |spec: &FigureSpec| spec.validate(&|table| catalogue.column_names(table)).is_ok();
    let swept = &experiment.grid.swept;
    if figures.is_empty() {
        figures = standard(swept, experiment.theory, experiment.methods.len());
        figures.retain(is_valid);
    }
    for (index, conjecture) in derivation.claims[derivation.statement_count..].iter().enumerate() {
        let (own, name) =
            (|suffix| format!("{}_{suffix}", conjecture.name), format!("conjecture-{}", index + 1));
        let is_drawn = figures.iter().any(|spec| {
            spec.name().eq_ignore_ascii_case(&name)
                || conjecture.columns().iter().any(|column| spec.uses(&column.name))
        });
        let (x, ratio, refuted) =
            (swept.last().map_or("k", String::as_str), own("ratio"), own("refuted"));
        let is_column =
            |name: &&str| catalogue.column_names(Table::Trials).iter().any(|it| it == name);
        let y = conjecture
            .conclusion
            .as_name()
            .filter(is_column)
            .map_or(own("conclusion"), String::from);
        let table = match &conjecture.premise {
            _ if conjecture.conclusion.has_inequality() => {
                toml::toml! { kind = "line" name = name x = x y = ratio statistic = "max" below = refuted }
            }
            Some(premise) if premise.has_inequality() => {
                toml::toml! { kind = "recovery" name = name x = ratio y = y }
            }
            _ => toml::toml! { kind = "recovery" name = name x = x y = refuted },
        };
        figures.extend(table.try_into().ok().filter(|spec| !is_drawn && is_valid(spec)));
    }
    figures
}
