//! The axes of one `[[graph]]` block: its own keys, and the variables that apply to it.

use super::assignment::Axis;
use super::node::Node;
use super::values::{Term, sweep};
use experiment::{Key, Registry, Result};
use theory::Kind;
use theory::expression::RESERVED;

const MAX_VARIABLES: usize = 64;

pub fn read_variables<'a>(vars: &Node<'a>) -> Result<Vec<Axis<'a>>> {
    let entries = vars.entries()?;
    if entries.len() > MAX_VARIABLES {
        return Err(vars.error(format!("there are more than {MAX_VARIABLES} variables")));
    }
    let read = |(name, node): (&str, Node<'a>)| {
        if RESERVED.contains(&name) {
            return Err(node.error(format!("`{name}` is the name of a function: choose another")));
        }
        let terms = sweep(&node, Kind::Number, 0)?;
        Ok(Axis::new(name, node, Kind::Number, terms, false))
    };
    entries.into_iter().map(read).collect()
}

pub fn read_keys<'a>(block: &Node<'a>, registry: &Registry) -> Result<Vec<Axis<'a>>> {
    block.allow_only(
        &registry.keys.iter().map(Key::name).chain(["index", "trials"]).collect::<Vec<_>>(),
    )?;
    let mut axes = Vec::new();
    for (name, node) in block.entries()? {
        let Some(key) = registry.key(name) else { continue };
        if let Some(other) = key.conflicts.iter().find(|other| block.get(other).is_some()) {
            return Err(node.error(format!("`{name}` conflicts with `{other}`: give one of them")));
        }
        let terms = match formats::OPTIONS.iter().find(|option| option.name == name) {
            Some(option) => option_terms(&node, option.value_name == "LIST")?,
            None => sweep(&node, key.column.kind, key.depth)?,
        };
        axes.push(Axis::new(name, node, key.column.kind, terms, true));
    }
    Ok(axes)
}

/// An option of the readers takes text as on the command line, or the TOML value that spells it.
fn option_terms(node: &Node, is_list: bool) -> Result<Vec<Term>> {
    let text = |item: &Node| match item.value {
        toml::Value::Boolean(_) | toml::Value::Integer(_) => Ok(item.value.to_string()),
        _ => item.text().map(String::from),
    };
    match node.items().iter().map(text).collect::<Result<Vec<_>>>()? {
        texts if texts.is_empty() => Err(node.error(format!("`{}` is an empty list", node.key()))),
        texts if is_list => Ok(vec![Term::Plain(texts.join(",").into())]),
        texts => Ok(texts.into_iter().map(|text| Term::Plain(text.into())).collect()),
    }
}

/// The block's `own` axes, after the variables that apply to it. A variable that varies applies only
/// where it is needed, since it would otherwise repeat the same graphs.
pub fn with_variables<'a>(own: Vec<Axis<'a>>, variables: &[Axis<'a>]) -> Vec<Axis<'a>> {
    let needed = needed_by(own.iter().collect(), variables);
    let mut left_out: Vec<&Axis> =
        variables.iter().filter(|v| v.terms.len() > 1 && !is_in(&needed, v)).collect();
    while let Some(more) = variables
        .iter()
        .find(|v| !is_in(&left_out, v) && left_out.iter().any(|out| uses(v, &out.name)))
    {
        left_out.push(more);
    }
    variables.iter().filter(|variable| !is_in(&left_out, variable)).chain(&own).cloned().collect()
}

/// The variables that no graph depends on.
pub fn free_variables<'a>(all_axes: &[Vec<Axis<'a>>], variables: &[Axis<'a>]) -> Vec<String> {
    let needed =
        needed_by(all_axes.iter().flatten().filter(|axis| axis.is_key).collect(), variables);
    variables.iter().filter(|it| !is_in(&needed, it)).map(|it| it.name.clone()).collect()
}

/// These axes, and the variables that they use directly or through others.
fn needed_by<'a, 'b>(
    mut needed: Vec<&'b Axis<'a>>,
    variables: &'b [Axis<'a>],
) -> Vec<&'b Axis<'a>> {
    while let Some(more) = variables
        .iter()
        .find(|v| !is_in(&needed, v) && needed.iter().any(|axis| uses(axis, &v.name)))
    {
        needed.push(more);
    }
    needed
}

fn uses(axis: &Axis, name: &str) -> bool {
    axis.terms.iter().flat_map(Term::names).any(|used| used == name)
}

fn is_in(axes: &[&Axis], variable: &Axis) -> bool {
    axes.iter().any(|axis| axis.name == variable.name)
}
