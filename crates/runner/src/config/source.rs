//! An experiment's TOML, with `--set` applied, and errors that point into it.

use crate::error::{AtPath, Error, Result};
use crate::figure::FigureSpec;
use crate::text::unknown;
use std::fmt::Display;
use std::io::Read;
use std::path::Path;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

const MAX_BYTES: u64 = 16 << 20;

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
    pub fn set(&mut self, argument: &str) -> Result<()> {
        let refuse = |cause: &str| Error::input(format!("--set {argument}: {cause}"));
        let (key, value) = argument.split_once('=').ok_or_else(|| refuse("expected KEY=VALUE"))?;
        let value = value.trim().parse().unwrap_or_else(|_| Value::from(value));
        let mut path: Vec<&str> = key.trim().split('.').collect();
        match path[..] {
            [name] if self.root.get("vars").is_some_and(|vars| vars.get(name).is_some()) => {
                path.insert(0, "vars")
            }
            [name] if !super::TOP_KEYS.contains(&name) && super::keys::find(name).is_some() => {
                path.insert(0, "graph")
            }
            ["figure", _, ..] if self.root.get("figure").is_none() => {
                return Err(refuse(
                    "the file declares no figure; `runner plot` changes the standard ones",
                ));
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

    pub fn check_top_keys(&self) -> Result<()> {
        self.top().allow_only(&super::TOP_KEYS)
    }

    pub fn top(&self) -> Node<'_> {
        Node { source: self, path: Vec::new(), value: &self.root }
    }

    /// "file:line", or the `--set` that wrote this place.
    fn locate(&self, path: &[String]) -> String {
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

/// A value, and where it stands.
#[derive(Clone)]
pub struct Node<'a> {
    source: &'a Source,
    path: Vec<String>,
    pub value: &'a Value,
}

impl<'a> Node<'a> {
    pub fn error(&self, message: impl Display) -> Error {
        Error::input(format!("{}: {message}", self.source.locate(&self.path)))
    }

    /// The nearest key above this value.
    pub fn key(&self) -> &str {
        self.path
            .iter()
            .rev()
            .find(|step| step.parse::<usize>().is_err())
            .map_or("", String::as_str)
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match self.value {
            Value::Array(_) | Value::Table(_) => format!("this {}", self.value.type_str()),
            plain => plain.to_string(),
        };
        self.error(format!("`{}` must be {what}, not {found}", self.key()))
    }

    fn child(&self, step: String, value: &'a Value) -> Self {
        Self { source: self.source, path: self.path.iter().cloned().chain([step]).collect(), value }
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        Some(self.child(key.into(), self.value.get(key)?))
    }

    pub fn required(&self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.error(format!("`{key}` is missing")))
    }

    /// This key if it is there, so that an error can point to it.
    pub fn at(&self, key: &str) -> Self {
        self.get(key).unwrap_or_else(|| self.clone())
    }

    pub fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        let table = self.value.as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(table
            .iter()
            .map(|(key, value)| (key.as_str(), self.child(key.clone(), value)))
            .collect())
    }

    pub fn allow_only(&self, valid: &[&str]) -> Result<()> {
        match self.entries()?.into_iter().find(|(key, _)| !valid.contains(key)) {
            Some((key, node)) => Err(node.error(unknown("key", key, valid.iter().copied()))),
            None => Ok(()),
        }
    }

    /// The entries of a list, or else the value itself.
    pub fn items(&self) -> Vec<Self> {
        match self.value.as_array() {
            Some(items) => items
                .iter()
                .enumerate()
                .map(|(index, item)| self.child(index.to_string(), item))
                .collect(),
            None => vec![self.clone()],
        }
    }

    pub fn items_of(&self, key: &str) -> Vec<Self> {
        self.get(key).map_or(Vec::new(), |node| node.items())
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn choice(&self, valid: &[&'static str]) -> Result<&'static str> {
        let text = self.text()?;
        let found = valid.iter().find(|name| name.eq_ignore_ascii_case(text));
        found.copied().ok_or_else(|| self.error(unknown(self.key(), text, valid.iter().copied())))
    }

    pub fn flag(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn number(&self) -> Result<f64> {
        let number =
            self.value.as_float().or(self.value.as_integer().map(|integer| integer as f64));
        number.filter(|number| number.is_finite()).ok_or_else(|| self.expected("a finite number"))
    }

    pub fn whole(&self, least: u64, most: u64) -> Result<u64> {
        let exact =
            self.value.as_float().filter(|x| x.fract() == 0.0 && x.abs() < 1e15).map(|x| x as i64);
        let whole = self.value.as_integer().or(exact).and_then(|whole| u64::try_from(whole).ok());
        whole
            .filter(|whole| (least..=most).contains(whole))
            .ok_or_else(|| self.expected(&format!("a whole number from {least} to {most}")))
    }

    /// The value of `key` read by `read`, or `default` if it is absent.
    pub fn or<T>(&self, key: &str, default: T, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        self.get(key).map_or(Ok(default), |node| read(&node))
    }
}
