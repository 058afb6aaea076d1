//! `methods = [...]`, and the settings and commands in `[method.NAME]`.

use super::node::Node;
use super::values::{Term, combinations, sweep};
use experiment::{Command, Method, Registry, Result, Variant};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use theory::names::unknown;
use theory::{Cell, Column, Kind, Role};

const MAX_VARIANTS: usize = 1000;
/// The keys of a command's table that are not its settings.
const COMMAND_KEYS: [&str; 3] = ["command", "timeout", "depends"];
const DEFAULT_TIMEOUT: f64 = 600.0;

/// The columns of the settings, and each method with each combination of its own. Commands run in `folder`.
pub fn read(top: &Node, registry: &Registry, folder: &Path) -> Result<(Vec<Column>, Vec<Variant>)> {
    let tables = top.or("method", Vec::new(), Node::entries)?;
    let commands: Vec<_> =
        tables.iter().filter(|(_, table)| table.get("command").is_some()).collect();
    let mut methods: Vec<Arc<dyn Method>> = Vec::new();
    for node in top.items_of("methods") {
        let (name, others) = (node.text()?, Vec::from_iter(commands.iter().map(|entry| entry.0)));
        let method = match (
            commands.iter().find(|entry| entry.0 == name),
            registry.find_method(name, &others),
        ) {
            (Some((_, table)), Ok(_)) => {
                return Err(table.error(format!(
                    "`{name}` is a built-in method: give the command another name"
                )));
            }
            (Some((_, table)), _) => Arc::new(read_command(name, table, folder)?),
            (None, found) => found.map_err(|cause| node.error(cause))?,
        };
        if methods.iter().any(|other| other.name() == method.name()) {
            return Err(node.error(format!("`{}` is listed twice", method.name())));
        }
        methods.push(method);
    }
    match top.get("methods") {
        Some(list) if methods.is_empty() => return Err(list.error("`methods` is an empty list")),
        Some(_) => {}
        None => methods.extend(registry.find_method("ellipsoid", &[])),
    }
    let names = || methods.iter().map(|method| method.name());
    if let Some((name, node)) = tables.iter().find(|entry| names().all(|name| name != entry.0)) {
        return Err(node.error(unknown("entry of `methods`:", name, names())));
    }
    let (mut columns, mut variants) = (Vec::new(), Vec::new());
    for method in methods {
        let table = tables.iter().find(|(name, _)| *name == method.name());
        let mut settings = table.map_or(Ok(Vec::new()), |(_, node)| node.entries())?;
        settings.retain(|(name, _)| !(method.is_command() && COMMAND_KEYS.contains(name)));
        add(&mut columns, &mut variants, method, &settings, top)?;
    }
    variants.iter_mut().for_each(|variant| variant.cells.resize(columns.len(), Cell::Null));
    Ok((columns, variants))
}

fn read_command(name: &str, table: &Node, folder: &Path) -> Result<Command> {
    let texts = |key| {
        table.items_of(key).iter().map(|it| it.text().map(String::from)).collect::<Result<Vec<_>>>()
    };
    let (command, words) = (table.at("command"), texts("command")?);
    if !command.value.is_array() || words.is_empty() {
        return Err(
            command.expected("a list of the program and its arguments, since no shell splits it")
        );
    }
    let seconds = table.or("timeout", DEFAULT_TIMEOUT, Node::number)?;
    let timeout = Duration::try_from_secs_f64(seconds).ok().filter(|timeout| !timeout.is_zero());
    Ok(Command {
        name: name.into(),
        words,
        folder: folder.into(),
        timeout: timeout
            .ok_or_else(|| table.at("timeout").expected("a positive number of seconds"))?,
        depends: texts("depends")?,
        settings: Vec::new(),
    })
}

fn add(
    columns: &mut Vec<Column>,
    variants: &mut Vec<Variant>,
    method: Arc<dyn Method>,
    settings: &[(&str, Node)],
    top: &Node,
) -> Result<()> {
    let mut axes = Vec::new();
    for (name, node) in settings {
        let kind = match node.items().first().map(|item| item.value) {
            Some(toml::Value::Boolean(_)) => Kind::Flag,
            Some(toml::Value::String(_)) => Kind::Text,
            _ => Kind::Number,
        };
        let place = columns.iter().position(|column| column.name == *name).unwrap_or_else(|| {
            columns.push(Column::new(*name, kind).role(Role::Setting));
            columns.len() - 1
        });
        if columns[place].kind != kind {
            return Err(
                node.error(format!("another method has a setting `{name}` of another type"))
            );
        }
        axes.push((place, sweep(node, kind, 0)?));
    }
    let lengths = axes.iter().map(|axis| axis.1.len()).collect();
    let too_many =
        || top.at("method").error(format!("the settings give more than {MAX_VARIANTS} methods"));
    for picks in
        combinations(lengths, MAX_VARIANTS.saturating_sub(variants.len())).ok_or_else(too_many)?
    {
        let (label, cells) = (method.name().into(), vec![Cell::Null; columns.len()]);
        let mut variant = Variant { method: method.clone(), label, cells };
        for (((name, node), (place, terms)), pick) in settings.iter().zip(&axes).zip(picks) {
            let Term::Plain(value) = &terms[pick] else {
                return Err(node.expected("numbers, not expressions"));
            };
            variant.method = variant.method.with(name, value).map_err(|cause| node.error(cause))?;
            variant.label.extend((terms.len() > 1).then(|| format!("_{name}_{value}")));
            variant.cells[*place] = value.clone();
        }
        if variants.iter().all(|other| other.label != variant.label) {
            variants.push(variant);
        }
    }
    Ok(())
}
