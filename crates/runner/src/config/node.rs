//! Reading one value of an experiment file, with errors that say where it stands.

use super::source::{Source, TOP_KEYS};
use experiment::{Error, Result};
use std::fmt::Display;
use theory::expression::Expression;
use theory::names::unknown;
use toml::Value;

/// A value, and where it stands.
#[derive(Clone)]
pub struct Node<'a> {
    source: &'a Source,
    path: Vec<String>,
    pub value: &'a Value,
}

impl<'a> Node<'a> {
    /// The whole file, if all its keys are known.
    pub fn top(source: &'a Source) -> Result<Self> {
        let top = Self { source, path: Vec::new(), value: &source.root };
        top.allow_only(TOP_KEYS).map(|()| top)
    }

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

    pub fn expression(&self) -> Result<Expression> {
        Expression::parse(self.text()?).map_err(|cause| self.error(cause))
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
