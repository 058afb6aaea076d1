//! The `[[figure]]` tables of an experiment.

use super::Experiment;
use super::node::Node;
use crate::error::Result;
use crate::figure::{self, Coordinates, FigureSpec, Kind, Table};
use crate::tables::embeddings;
use crate::text::unknown;

/// The declared figures. They are checked against the tables' columns where those are known.
pub fn read(
    top: &Node,
    columns_of: Option<&dyn Fn(Table) -> Vec<String>>,
) -> Result<Vec<FigureSpec>> {
    let mut figures: Vec<FigureSpec> = Vec::new();
    for node in top.items_of("figure") {
        let spec: FigureSpec =
            node.value.clone().try_into().map_err(|error| explain(&node, &error))?;
        if let Some(columns_of) = columns_of {
            spec.validate(columns_of).map_err(|error| node.at(&error.key).error(error.message))?;
        }
        if figures.iter().any(|other| same_name(other, &spec)) {
            return Err(node
                .at("name")
                .error(format!("two figures are named `{}`: give each a `name`", spec.name())));
        }
        figures.push(spec);
    }
    Ok(figures)
}

/// Some file systems ignore letter case.
pub fn same_name(a: &FigureSpec, b: &FigureSpec) -> bool {
    a.name().to_lowercase() == b.name().to_lowercase()
}

/// Serde quotes the offending name first, and then the valid ones or the key.
fn explain(node: &Node, error: &toml::de::Error) -> crate::error::Error {
    let full = error.to_string();
    let key = full
        .trim_end()
        .rsplit_once("\nin `")
        .map_or("", |(_, key)| key.split(['.', '`']).next().unwrap_or(key));
    let quoted: Vec<&str> = error.message().split('`').skip(1).step_by(2).collect();
    match quoted[..] {
        [name, ref valid @ ..] if error.message().starts_with("unknown field") => {
            node.at(name).error(unknown("key", name, valid.iter().copied()))
        }
        [name, ref valid @ ..] if error.message().starts_with("unknown variant") => {
            node.at(key).error(unknown(key, name, valid.iter().copied()))
        }
        _ if key.is_empty() => node.error(error.message()),
        _ => node.at(key).error(format!("`{key}`: {}", error.message())),
    }
}

/// Why the experiment has nothing for this figure to draw, if so.
pub fn obstacle(experiment: &Experiment, spec: &FigureSpec) -> Option<String> {
    match spec.kind {
        Kind::Embedding => embeddings::obstacle(experiment, Coordinates::Spectral, spec),
        Kind::Points => embeddings::obstacle(experiment, Coordinates::Data, spec),
        _ => None,
    }
}

/// The declared figures or else the standard ones, and a curve for each conjecture that has none.
pub fn complete(experiment: &Experiment, mut figures: Vec<FigureSpec>) -> Vec<FigureSpec> {
    let swept = &experiment.grid.swept;
    if figures.is_empty() {
        let mut standard =
            figure::standard(swept, experiment.theory, experiment.methods.variants.len());
        standard.retain(|spec| spec.validate(&|table| experiment.column_names(table)).is_ok());
        figures = standard;
    }
    for (index, conjecture) in experiment.conjectures.iter().enumerate() {
        let (ratio, name) =
            (format!("{}_ratio", conjecture.name), format!("conjecture-{}", index + 1));
        let is_drawn = figures.iter().any(|spec| {
            spec.name().eq_ignore_ascii_case(&name)
                || conjecture.columns().iter().any(|column| spec.uses(&column.name))
        });
        let x = swept.last().map_or("k", String::as_str);
        let is_column = experiment.column_names(Table::Trials).contains(&conjecture.outcome);
        let y = if is_column { conjecture.outcome.as_str() } else { "recovered" };
        let table = match conjecture.is_bound {
            true => toml::toml! { kind = "line" name = name x = x y = ratio statistic = "max" },
            false => toml::toml! { kind = "recovery" name = name x = ratio y = y },
        };
        let spec = table.try_into::<FigureSpec>().ok().filter(|_| !is_drawn);
        figures.extend(
            spec.filter(|spec| spec.validate(&|table| experiment.column_names(table)).is_ok()),
        );
    }
    figures
}
