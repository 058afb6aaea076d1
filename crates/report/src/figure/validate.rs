//! Checks of a figure before any work, and the choice of its table.

use std::ops::RangeInclusive;

use super::spec::{Label, Width, list};
use super::{FigureSpec, Kind, Table};
use plot::{Scale, Text};
use theory::names::hint;

/// The stems of the runner's other files.
const RESERVED: [&str; 8] =
    ["trials", "methods", "summary", "timings", "ladder", "verdicts", "manifest", "readme"];
/// The keys under which a statement stands for its premise.
const STATEMENT_KEYS: [&str; 2] = ["premises", "boundaries"];
const COMMON_KEYS: &str = "kind name title where x_scale y_scale x_range y_range x_label y_label labels width height font_size columns";

/// What is wrong with a figure's key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}`: {message}")]
pub struct SpecError {
    pub key: String,
    pub message: String,
}

fn require(holds: bool, key: &str, message: impl Into<String>) -> Result<(), SpecError> {
    if holds { Ok(()) } else { Err(SpecError { key: key.into(), message: message.into() }) }
}

/// The column that `name` stands for under `key`.
pub(super) fn resolve(key: &str, name: &str, columns: &[String]) -> Option<String> {
    let premise = STATEMENT_KEYS.contains(&key).then(|| format!("{name}_premise"));
    premise.into_iter().chain([name.to_string()]).find(|column| columns.contains(column))
}

impl FigureSpec {
    pub fn validate(&self, columns_of: &dyn Fn(Table) -> Vec<String>) -> Result<(), SpecError> {
        self.validate_form()?;
        if matches!(self.kind, Kind::Embedding | Kind::Points) {
            let known: Vec<_> = Table::ALL.into_iter().flat_map(columns_of).collect();
            return self.mentions().iter().try_for_each(|(key, name)| {
                let hint = hint(name, known.iter().map(String::as_str));
                require(known.contains(name), key, format!("there is no key `{name}`{hint}"))
            });
        }
        self.choose_table(columns_of).map(drop)
    }

    /// Some file systems ignore letter case.
    pub fn has_name_of(&self, other: &Self) -> bool {
        self.name().to_lowercase() == other.name().to_lowercase()
    }

    /// Whether some key names this column.
    pub fn uses(&self, column: &str) -> bool {
        self.mentions().iter().any(|(_, name)| name == column)
    }

    /// The table that was asked for, or the first that has every column named.
    pub(super) fn choose_table(
        &self,
        columns_of: &dyn Fn(Table) -> Vec<String>,
    ) -> Result<Table, SpecError> {
        let tables = Table::ALL.map(|table| (table, columns_of(table)));
        let allowed =
            || tables.iter().filter(|(table, _)| self.table.is_none_or(|asked| asked == *table));
        let lacking = |columns: &[String]| {
            let mut mentions = self.mentions();
            mentions.retain(|(key, name)| resolve(key, name, columns).is_none());
            mentions
        };
        let (table, columns) =
            allowed().min_by_key(|(_, columns)| lacking(columns).len()).expect("a table");
        let Some((key, name)) = lacking(columns).into_iter().next() else { return Ok(*table) };
        let message =
            match tables.iter().find(|(_, columns)| resolve(key, &name, columns).is_some()) {
                Some((other, _)) => format!(
                    "`{name}` is in the table `{}`, but this figure is drawn from `{}`",
                    other.name(),
                    table.name()
                ),
                None => {
                    let known = allowed().flat_map(|(_, columns)| columns).map(|column| {
                        column
                            .strip_suffix("_premise")
                            .filter(|_| STATEMENT_KEYS.contains(&key))
                            .unwrap_or(column)
                    });
                    format!("this experiment has no column `{name}`{}", hint(&name, known))
                }
            };
        Err(SpecError { key: key.into(), message })
    }

    /// The checks that need no tables.
    pub(super) fn validate_form(&self) -> Result<(), SpecError> {
        self.validate_keys()?;
        let name = self.name();
        let plain = name.starts_with(char::is_alphanumeric)
            && name.len() <= 240
            && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        let rule = "a name starts with a letter or digit and has only those, `-`, `_` and `.`, in 240 bytes";
        require(plain, "name", rule)?;
        let taken = format!("`{name}` is taken by one of the runner's own files");
        require(!RESERVED.contains(&name.to_lowercase().as_str()), "name", taken)?;
        self.validate_sizes()?;

        let own = [("title", &self.title), ("x_label", &self.x_label), ("y_label", &self.y_label)];
        let own = own.into_iter().filter_map(|(key, label)| Some((key, label.as_ref()?)));
        for (key, label) in
            own.chain(self.labels.iter().flatten().map(|(_, label)| ("labels", label)))
        {
            let (Label::Plain(source) | Label::Math { math: source }) = label;
            require(source.chars().count() <= 1000, key, "a label has at most 1000 characters")?;
            if let Some(character) = Text::missing_character(source) {
                let message =
                    format!("the figures' font has no {character:?} (U+{:04X})", character as u32);
                require(false, key, message)?;
            }
            if let Label::Math { math } = label {
                Text::try_math(math).map_err(|message| SpecError { key: key.into(), message })?;
            }
        }
        Ok(())
    }

    fn validate_keys(&self) -> Result<(), SpecError> {
        let kind = self.kind.name();
        let (needed, optional) = match self.kind {
            Kind::Recovery => ("x", "table y series panel premises below bins bands"),
            Kind::Line => ("x y", "table series panel below bins statistic along bands"),
            Kind::Scatter => ("x y", "table series panel diagonal"),
            Kind::Heatmap => ("x y", "table panel value boundaries curve level"),
            Kind::Embedding | Kind::Points => ("", ""),
        };
        let given = toml::Table::try_from(self)
            .map_err(|error| SpecError { key: "kind".into(), message: error.to_string() })?;
        for key in needed.split_whitespace() {
            require(
                given.contains_key(key),
                key,
                format!("a figure of kind `{kind}` needs `{key}`"),
            )?;
        }
        for key in given.keys() {
            let known = [COMMON_KEYS, needed, optional]
                .iter()
                .any(|keys| keys.split(' ').any(|k| k == key));
            require(known, key, format!("a figure of kind `{kind}` has no `{key}`"))?;
        }
        let ys = self.ys();
        require(self.y.is_none() || !ys.is_empty(), "y", "the list is empty")?;
        require(
            self.kind != Kind::Heatmap || ys.len() == 1,
            "y",
            "a heat map has one column for `y`",
        )?;
        require(self.level.is_none() || self.curve.is_some(), "level", "a level needs a `curve`")?;
        require(
            self.along.is_none() || self.bins.is_none(),
            "bins",
            "a line `along` a key has no bins",
        )?;
        require(
            self.along.is_none() || self.below.is_none(),
            "below",
            "a line `along` a key has no panels below",
        )?;
        let mut drawn = self.mentions();
        drawn.retain(|(key, _)| {
            ["y", "premises", "below", "value", "boundaries", "curve"].contains(key)
        });
        for (index, (key, name)) in drawn.iter().enumerate() {
            let again =
                drawn[..index].iter().any(|(earlier, other)| other == name && *earlier != "value");
            require(!again, key, format!("`{name}` is drawn twice"))?;
        }
        let curves = ys.len() + list(&self.premises).len();
        require(
            self.series.is_none() || curves <= 8,
            "series",
            "at most 8 curves per series can be told apart",
        )?;
        let scalar = |value: &toml::Value| !value.is_array() && !value.is_table();
        self.filter.iter().flatten().try_for_each(|(column, value)| {
            let list = value
                .as_array()
                .is_some_and(|values| !values.is_empty() && values.iter().all(scalar));
            require(
                scalar(value) || list,
                "where",
                format!("`{column}` needs a value or a list of values"),
            )
        })
    }

    fn validate_sizes(&self) -> Result<(), SpecError> {
        let within = |key: &str, value: Option<f64>, range: RangeInclusive<f64>, unit: &str| {
            let message = format!("it must be from {} to {}{unit}", range.start(), range.end());
            require(value.is_none_or(|value| range.contains(&value)), key, message)
        };
        match &self.width {
            Some(Width::Millimetres(width)) => within("width", Some(*width), 30.0..=600.0, " mm")?,
            Some(Width::Named(name)) => {
                let message = "it must be \"column\", \"page\" or a number of millimetres";
                require(name == "column" || name == "page", "width", message)?;
            }
            None => {}
        }
        within("height", self.height, 20.0..=600.0, " mm")?;
        within("font_size", self.font_size, 4.0..=36.0, " points")?;
        within("columns", self.columns.map(|count| count as f64), 1.0..=12.0, "")?;
        within("bins", self.bins.map(|count| count as f64), 2.0..=200.0, "")?;
        require(self.level.is_none_or(f64::is_finite), "level", "it must be finite")?;
        for (key, range, scale) in
            [("x_range", self.x_range, self.x_scale), ("y_range", self.y_range, self.y_scale)]
        {
            let Some([low, high]) = range else { continue };
            require(
                low < high && (high - low).is_normal(),
                key,
                "it must be [low, high], finite, with low < high",
            )?;
            require(low > 0.0 || scale != Some(Scale::Log), key, "a log axis cannot reach 0")?;
        }
        Ok(())
    }
}
