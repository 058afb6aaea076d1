//! An experiment's TOML, with `--set` applied, and errors that point into it.

use experiment::{AtPath, Error, Registry, Result};
use report::figure::FigureSpec;
use std::io::Read;
use std::path::Path;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

const MAX_BYTES: u64 = 16 << 20;

pub const TOP_KEYS: &[&str] = &[
    "title",
    "seed",
    "trials",
    "methods",
    "theory",
    "partition",
    "effort",
    "timed",
    "ladder",
    "graph",
    "vars",
    "method",
    "quantities",
    "conjecture",
    "search",
    "figure",
    "table",
];

pub struct Source {
    name: String,
    text: String,
    pub root: Value,
    /// The places that `--set` has written, each with its argument.
    overrides: Vec<(Vec<String>, String)>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let mut text = String::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text))
            .reading(path)?;
        if text.len() as u64 > MAX_BYTES {
            return Err("an experiment file has at most 16 MiB").reading(path);
        }
        Self::parse(path.display().to_string(), text)
    }

    pub fn parse(name: String, text: String) -> Result<Self> {
        let root = text.parse::<Table>().map_err(|error| {
            let line = line_at(&text, error.span().map_or(0, |span| span.start));
            Error::input(format!("{name}:{line}: this is not valid TOML: {}", error.message()))
        })?;
        Ok(Self { name, text, root: Value::Table(root), overrides: Vec::new() })
    }

    /// A table that was stored earlier, and has no lines to point to.
    pub fn stored(name: String, table: Table) -> Self {
        Self { name, text: String::new(), root: Value::Table(table), overrides: Vec::new() }
    }

    /// Applies `KEY=VALUE`. A value that is not TOML is text. A bare key may be a variable or a key
    /// of the graph, and a list of tables is entered by index, by name, or else as a whole.
    pub fn set(&mut self, argument: &str, registry: &Registry) -> Result<()> {
        let refuse = |cause: &str| Error::input(format!("--set {argument}: {cause}"));
        let (key, value) = argument.split_once('=').ok_or_else(|| refuse("expected KEY=VALUE"))?;
        let value = value.trim().parse().unwrap_or_else(|_| Value::from(value));
        let mut path: Vec<&str> = key.trim().split('.').collect();
        match path[..] {
            [name] if self.root.get("vars").is_some_and(|vars| vars.get(name).is_some()) => {
                path.insert(0, "vars")
            }
            [name]
                if !TOP_KEYS.contains(&name)
                    && (registry.key(name).is_some() || name == "index") =>
            {
                path.insert(0, "graph")
            }
            ["figure", _, ..] if self.root.get("figure").is_none() => {
                return Err(refuse(
                    "the file declares no figure; `runner plot` changes the standard ones",
                ));
            }
            ["table", _, ..] if self.root.get("table").is_none() => {
                return Err(refuse("the file declares no table"));
            }
            _ if path.len() > 8 => return Err(refuse("no key is nested so deeply")),
            _ => {}
        }
        let mut written = Vec::new();
        assign(&mut self.root, &path, &value, Vec::new(), &mut written)
            .map_err(|cause| refuse(&cause))?;
        self.overrides.extend(written.into_iter().map(|place| (place, argument.to_owned())));
        Ok(())
    }

    /// "file:line", or the `--set` that wrote this place.
    pub fn locate(&self, path: &[String]) -> String {
        if let Some((_, argument)) =
            self.overrides.iter().rev().find(|(place, _)| path.starts_with(place))
        {
            return format!("{}: --set {argument}", self.name);
        }
        let Ok(document) = DeTable::parse(&self.text) else { return self.name.clone() };
        let root = DeValue::Table(document.into_inner());
        let (mut value, mut offset) = (&root, None);
        for step in path {
            let child = value.get(step.as_str()).or_else(|| value.get(step.parse::<usize>().ok()?));
            let Some(child) = child else { break };
            (value, offset) = (child.get_ref(), Some(child.span().start));
        }
        offset.map_or(self.name.clone(), |offset| {
            format!("{}:{}", self.name, line_at(&self.text, offset))
        })
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The `name` of a table in a list, or the one that a figure gets by default.
fn name_of(item: &Value) -> Option<String> {
    let given = item.get("name").and_then(Value::as_str).map(String::from);
    given.or_else(|| Some(item.clone().try_into::<FigureSpec>().ok()?.name()))
}

fn assign(
    target: &mut Value,
    path: &[&str],
    value: &Value,
    at: Vec<String>,
    written: &mut Vec<Vec<String>>,
) -> std::result::Result<(), String> {
    let below = |step: String| at.iter().cloned().chain([step]).collect::<Vec<_>>();
    match (target, path) {
        (target, []) => {
            *target = value.clone();
            written.push(at);
            Ok(())
        }
        (Value::Table(table), [key, rest @ ..]) => {
            written.extend((!table.contains_key(*key)).then(|| below(key.to_string())));
            let entry = table.entry(*key).or_insert(Table::new().into());
            assign(entry, rest, value, below(key.to_string()), written)
        }
        (Value::Array(items), [key, rest @ ..]) => {
            let named = items
                .iter()
                .position(|item| name_of(item).as_deref() == Some(key))
                .filter(|_| !rest.is_empty());
            match named.or(key.parse().ok()) {
                Some(index) => {
                    let item = items
                        .get_mut(index)
                        .ok_or(format!("there is no entry {index}; they count from 0"))?;
                    assign(item, rest, value, below(index.to_string()), written)
                }
                None => (items.iter_mut().enumerate()).try_for_each(|(index, item)| {
                    assign(item, path, value, below(index.to_string()), written)
                }),
            }
        }
        (_, [key, ..]) => Err(format!("`{}` has no key `{key}`", at.join("."))),
    }
}
