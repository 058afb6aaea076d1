//! `methods = [...]`, and the settings in `[method.NAME]`.

use super::node::Node;
use super::values::{Term, combinations, sweep};
use crate::cell::{Cell, Column, Kind};
use crate::error::Result;
use crate::text::unknown;
use algorithms::{Method, Setting};

const MAX_VARIANTS: usize = 1000;

/// A method with one value for each of its settings.
pub struct Variant {
    pub method: Method,
    /// The method's name, and the values of its swept settings.
    pub label: String,
    /// By setting column; null where the default applies.
    pub cells: Vec<Cell>,
}

pub struct Methods {
    pub settings: Vec<Column>,
    pub variants: Vec<Variant>,
}

pub fn parse_method(name: &str) -> std::result::Result<Method, String> {
    name.parse().map_err(|error: algorithms::Error| match name.contains('+') {
        true => error.to_string(),
        false => unknown("method", name, Method::NAMES.iter().copied()),
    })
}

pub fn apply_setting(
    method: &mut Method,
    name: &str,
    value: &Cell,
) -> std::result::Result<(), String> {
    if !method.setting_names().contains(&name) {
        return Err(unknown(
            &format!("setting of {}:", method.name()),
            name,
            method.setting_names(),
        ));
    }
    let setting = match value {
        Cell::Flag(flag) => Setting::Flag(*flag),
        Cell::Text(text) => Setting::Text(text),
        number => Setting::Number(number.number().unwrap_or(f64::NAN)),
    };
    method.set(name, setting).map_err(|error| error.to_string())
}

impl Methods {
    pub fn read(top: &Node) -> Result<Self> {
        let mut methods: Vec<Method> = Vec::new();
        for node in top.items_of("methods") {
            let method = parse_method(node.text()?).map_err(|cause| node.error(cause))?;
            if methods.contains(&method) {
                return Err(node.error(format!("`{}` is listed twice", method.name())));
            }
            methods.push(method);
        }
        match top.get("methods") {
            Some(list) if methods.is_empty() => {
                return Err(list.error("`methods` is an empty list"));
            }
            Some(_) => {}
            None => methods.extend(parse_method("ellipsoid")),
        }
        let tables = top.or("method", Vec::new(), Node::entries)?;
        if let Some((name, node)) =
            tables.iter().find(|(name, _)| methods.iter().all(|method| method.name() != *name))
        {
            return Err(node.error(unknown(
                "entry of `methods`:",
                name,
                methods.iter().map(Method::name),
            )));
        }
        let mut all = Self { settings: Vec::new(), variants: Vec::new() };
        for method in methods {
            let table = tables.iter().find(|(name, _)| *name == method.name());
            all.add(method, &table.map_or(Ok(Vec::new()), |(_, node)| node.entries())?, top)?;
        }
        all.variants
            .iter_mut()
            .for_each(|variant| variant.cells.resize(all.settings.len(), Cell::Null));
        Ok(all)
    }

    fn add(&mut self, method: Method, settings: &[(&str, Node)], top: &Node) -> Result<()> {
        let mut axes = Vec::new();
        for (name, node) in settings {
            let kind = match node.items().first().map(|item| item.value) {
                Some(toml::Value::Boolean(_)) => Kind::Flag,
                Some(toml::Value::String(_)) => Kind::Text,
                _ => Kind::Number,
            };
            if self.settings.iter().all(|column| column.name != *name) {
                self.settings.push(Column::new(*name, kind));
            }
            axes.push(sweep(node, kind, 0)?);
        }
        let all_picks = combinations(
            axes.iter().map(Vec::len).collect(),
            MAX_VARIANTS.saturating_sub(self.variants.len()),
        );
        let too_many = || {
            top.at("method").error(format!("the settings give more than {MAX_VARIANTS} methods"))
        };
        for picks in all_picks.ok_or_else(too_many)? {
            let mut variant = Variant {
                label: method.name().into(),
                method: method.clone(),
                cells: vec![Cell::Null; self.settings.len()],
            };
            for (((name, node), terms), pick) in settings.iter().zip(&axes).zip(picks) {
                let Term::Plain(value) = &terms[pick] else {
                    return Err(node.expected("numbers, not expressions"));
                };
                apply_setting(&mut variant.method, name, value)
                    .map_err(|cause| node.error(cause))?;
                if terms.len() > 1 {
                    variant.label += &format!("_{name}_{value}");
                }
                let cells = variant.cells.iter_mut().zip(&self.settings);
                cells
                    .filter(|(_, column)| column.name == *name)
                    .for_each(|(cell, _)| *cell = value.clone());
            }
            if self.variants.iter().all(|other| other.label != variant.label) {
                self.variants.push(variant);
            }
        }
        Ok(())
    }
}
