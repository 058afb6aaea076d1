//! The figures of an experiment that declares none.

use super::spec::FigureSpec;
use crate::numbers::meaning::{claim_of, concludes, sides};
use crate::numbers::query::term;
use crate::tables::{Catalogue, TableName};
use experiment::ASK_K;
use theory::{Claim, Origin};
use toml::toml;

/// The keys that suit the x axis best, in order.
const NOISE_KEYS: [&str; 4] = ["cross_weight", "p_out", "degree_out", "epsilon"];

/// The key for the x axis, and up to two others.
fn axes<'a>(swept: impl Iterator<Item = &'a String>) -> [Option<&'a str>; 3] {
    let swept = Vec::from_iter(swept.map(String::as_str));
    let x = NOISE_KEYS.into_iter().find(|key| swept.contains(key)).or(swept.last().copied());
    let mut others = swept.into_iter().filter(|key| Some(*key) != x);
    [x, others.next(), others.next()]
}

/// The default figures for the swept keys, in the order in which the experiment gives them. The
/// `claims` that lead are drawn beside what they promise, and those of the paper also alone.
/// `asks_k` tells whether the methods are asked for a `k` of their own.
pub fn standard(
    swept: &[String],
    claims: &[Claim],
    method_count: usize,
    asks_k: bool,
) -> Vec<FigureSpec> {
    let [x, first, second] = axes(swept.iter().filter(|key| *key != ASK_K));
    let ari = if asks_k { "ari_judged" } else { "ari" };
    let mut figures = Vec::new();
    let mut add = |mut table: toml::Table, x: &str, [series, panel]: [Option<&str>; 2]| {
        let keys = [("x", Some(x)), ("series", series), ("panel", panel)];
        table.extend(keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into()))));
        figures.push(table.try_into().expect("a valid figure"));
    };
    let leading = || claims.iter().filter(|claim| claim.leads);
    for (name, y, below) in [
        ("recovery", "recovered", vec!["theta_max", ari]),
        ("partition", "partition_recovered", vec![ari]),
    ] {
        let premises =
            Vec::from_iter(leading().filter(|it| concludes(it, y)).map(|it| it.name.as_str()));
        if let Some(x) = x.filter(|_| !premises.is_empty()) {
            let table =
                toml! { kind = "recovery" name = name y = y premises = premises below = below };
            add(table, x, [first, second]);
        }
    }
    for claim in leading().filter(|claim| claim.origin == Origin::Paper) {
        let (name, [.., ratio]) = (claim.name.as_str(), claim.columns());
        match sides(claim).filter(|_| claim.is_bound()) {
            Some([y, bound]) => {
                add(toml! { kind = "scatter" name = name y = y }, bound, [first, second])
            }
            None => add(toml! { kind = "recovery" name = name }, &ratio.name, [first, second]),
        }
    }
    if method_count > 1 || claims.is_empty() || asks_k {
        let [x, first, second] = axes(swept.iter());
        // Each method is a series, unless the methods themselves are on the x axis.
        let keys = if method_count == 1 { [first, second] } else { [None, first] };
        for (name, y) in [("accuracy", "ari"), ("conductance", "max_conductance")] {
            add(
                toml! { kind = "line" name = name table = "methods" y = y },
                x.unwrap_or("method"),
                keys,
            );
        }
    }
    figures
}

/// The declared figures or else the standard ones, and a curve for each conjecture that has none.
pub fn complete(catalogue: &Catalogue, mut figures: Vec<FigureSpec>) -> Vec<FigureSpec> {
    let Catalogue { experiment, derivation, .. } = catalogue;
    let is_valid = |spec: &FigureSpec| spec.validate(&|table| catalogue.columns(table)).is_ok();
    let (swept, columns) = (&experiment.grid.swept, catalogue.columns(TableName::Trials));
    let (statements, conjectures) = derivation.claims.split_at(derivation.statement_count);
    if figures.is_empty() {
        let claims = if statements.is_empty() { statements } else { &derivation.claims };
        let asks_k = experiment.grid.parameter(ASK_K).is_some();
        figures = standard(swept, claims, experiment.methods.len(), asks_k);
        figures.retain(is_valid);
    }
    for (index, conjecture) in conjectures.iter().enumerate() {
        let (own, name) =
            (|suffix| format!("{}_{suffix}", conjecture.name), format!("conjecture-{}", index + 1));
        let is_own = |(key, name): &(&str, String)| {
            term(key, name, &columns).is_ok_and(|it| claim_of(&it.column) == Some(&conjecture.name))
        };
        let is_drawn = figures.iter().any(|spec| {
            spec.name().eq_ignore_ascii_case(&name) || spec.query().needs().iter().any(is_own)
        });
        let (x, ratio, refuted) = (
            swept.iter().rfind(|key| *key != ASK_K).map_or("k", String::as_str),
            own("ratio"),
            own("refuted"),
        );
        let outcome =
            conjecture.conclusion.as_name().filter(|y| columns.iter().any(|it| it.name == *y));
        let y = outcome.map_or(own("conclusion"), String::from);
        let table = match &conjecture.premise {
            _ if conjecture.conclusion.has_inequality() => {
                toml! { kind = "line" name = name x = x y = ratio statistic = "max" below = refuted }
            }
            Some(premise) if premise.has_inequality() => {
                toml! { kind = "recovery" name = name x = ratio y = y }
            }
            _ => toml! { kind = "recovery" name = name x = x y = refuted },
        };
        figures.extend(table.try_into().ok().filter(|spec| !is_drawn && is_valid(spec)));
    }
    figures
}
