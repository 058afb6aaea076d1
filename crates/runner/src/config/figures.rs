//! The `[[figure]]` tables of an experiment.

use super::node::Node;
use experiment::{Error, Result};
use report::figure::{self, FigureSpec};
use report::tables::Catalogue;
use theory::names::unknown;

/// The declared figures. They are checked against the tables' columns where those are known.
pub fn read(top: &Node, catalogue: Option<&Catalogue>) -> Result<Vec<FigureSpec>> {
    let mut figures: Vec<FigureSpec> = Vec::new();
    for node in top.items_of("figure") {
        let spec: FigureSpec =
            node.value.clone().try_into().map_err(|error| explain(&node, &error))?;
        if let Some(catalogue) = catalogue {
            let checked = spec.validate(&|table| catalogue.column_names(table));
            checked.map_err(|error| node.at(&error.key).error(error.message))?;
            if let Some(cause) = figure::obstacle(catalogue.experiment, &spec) {
                return Err(node.at("kind").error(cause));
            }
        }
        if figures.iter().any(|other| spec.has_name_of(other)) {
            return Err(node
                .at("name")
                .error(format!("two figures are named `{}`: give each a `name`", spec.name())));
        }
        figures.push(spec);
    }
    Ok(figures)
}

/// Serde quotes the offending name first, and then the valid ones or the key.
fn explain(node: &Node, error: &toml::de::Error) -> Error {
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
