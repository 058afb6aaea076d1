//! The cell `about` of a sheet's CSV: which numbers were asked for, and what else is needed to set them.

use std::collections::BTreeMap;

/// What starts the name of a fact, to tell it from a key of the request.
const FOUND: &str = "found.";

#[derive(Clone, Debug, Default)]
pub struct About {
    asked: BTreeMap<String, Vec<String>>,
    found: BTreeMap<String, Vec<String>>,
}

/// Clear of the separators, and of what pgfplots would take for TeX or for the end of a cell.
fn escaped(text: &str) -> String {
    let escape = |sign: char| match "|;=,\"#%$\\{}\n\r~".contains(sign) {
        true => format!("~{:02X}", sign as u32),
        false => sign.to_string(),
    };
    text.chars().map(escape).collect()
}

fn unescaped(text: &str) -> String {
    let unescape = |part: &str| {
        let (code, rest) = part.split_at_checked(2)?;
        Some(format!("{}{rest}", char::from(u8::from_str_radix(code, 16).ok()?)))
    };
    let mut parts = text.split('~');
    let plain = parts.next().map(String::from);
    plain.into_iter().chain(parts.filter_map(unescape)).collect()
}

impl About {
    /// Adds values to a key that decides the numbers.
    pub fn ask(&mut self, key: &str, values: impl IntoIterator<Item = String>) {
        values.into_iter().for_each(|value| self.asked.entry(key.into()).or_default().push(value));
    }

    /// Keeps something that the rows do not tell.
    pub fn record(&mut self, name: &str, values: impl IntoIterator<Item = impl Into<String>>) {
        let values: Vec<String> = values.into_iter().map(Into::into).collect();
        self.found.extend((!values.is_empty()).then(|| (name.into(), values)));
    }

    pub fn fact(&self, name: &str) -> &[String] {
        self.found.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn spelled(&self) -> String {
        let asked = self.asked.iter().map(|(key, values)| (key.clone(), values));
        let found = self.found.iter().map(|(name, values)| (format!("{FOUND}{name}"), values));
        let pairs = asked.chain(found).map(|(key, values)| {
            let values: Vec<_> = values.iter().map(|value| escaped(value)).collect();
            format!("{}={}", escaped(&key), values.join("|"))
        });
        Vec::from_iter(pairs).join(";")
    }

    pub fn parse(text: &str) -> Self {
        let mut about = Self::default();
        for (key, values) in text.split(';').filter_map(|pair| pair.split_once('=')) {
            let values = values.split('|').map(unescaped);
            match unescaped(key).strip_prefix(FOUND) {
                Some(name) => about.record(name, values),
                None => about.ask(key, values),
            }
        }
        about
    }

    /// The first key in which two requests differ, as each has it.
    pub fn difference(&self, other: &Self) -> Option<[String; 2]> {
        let keys = self.asked.keys().chain(other.asked.keys()).map(String::as_str);
        let mut keys = ["kind"].into_iter().chain(keys);
        let key = keys.find(|&key| self.asked.get(key) != other.asked.get(key))?;
        Some([self, other].map(|about| match about.asked.get(key) {
            Some(values) => format!("`{key}` = {}", values.join("|")),
            None => format!("no `{key}`"),
        }))
    }
}
