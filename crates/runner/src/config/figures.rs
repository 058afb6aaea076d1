//! The `[[figure]]` and `[[table]]` declarations of an experiment.

use super::node::Node;
use experiment::{Error, Result};
use report::exhibits::Exhibits;
use report::figure::{self, FigureSpec};
use report::numbers::SpecError;
use report::tables::Catalogue;
use report::tabular::TableSpec;
use theory::names::unknown;

/// Those that are declared. They are checked against the tables' columns where those are known.
pub fn read(top: &Node, catalogue: Option<&Catalogue>) -> Result<Exhibits> {
    read_with(top, catalogue, |figures| figures)
}

/// The same, with the standard figures and those of the conjectures.
pub fn complete(top: &Node, catalogue: &Catalogue) -> Result<Exhibits> {
    read_with(top, Some(catalogue), |figures| figure::complete(catalogue, figures))
}

fn read_with(
    top: &Node,
    catalogue: Option<&Catalogue>,
    complete: impl FnOnce(Vec<FigureSpec>) -> Vec<FigureSpec>,
) -> Result<Exhibits> {
    let mut exhibits = Exhibits::default();
    let blame = |node: &Node, error: SpecError| node.at(&error.key).error(error.message);
    let check_name = |exhibits: &Exhibits, node: &Node, name: &str| {
        let cause = format!("two figures or tables are named `{name}`: give each its own `name`");
        if exhibits.has(name) { Err(node.at("name").error(cause)) } else { Ok(()) }
    };
    for node in top.items_of("figure") {
        let spec: FigureSpec = node.value.clone().try_into().map_err(|it| explain(&node, &it))?;
        if let Some(catalogue) = catalogue {
            spec.validate(&|table| catalogue.columns(table)).map_err(|it| blame(&node, it))?;
            if let Some(cause) = figure::obstacle(catalogue.experiment, &spec) {
                return Err(node.at("kind").error(cause));
            }
        }
        check_name(&exhibits, &node, &spec.name())?;
        exhibits.figures.push(spec);
    }
    exhibits.figures = complete(exhibits.figures);
    for node in top.items_of("table") {
        let spec: TableSpec = node.value.clone().try_into().map_err(|it| explain(&node, &it))?;
        if let Some(catalogue) = catalogue {
            spec.validate(&|table| catalogue.columns(table)).map_err(|it| blame(&node, it))?;
        }
        check_name(&exhibits, &node, &spec.name)?;
        exhibits.tables.push(spec);
    }
    Ok(exhibits)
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
