//! A `[[table]]` table.

use crate::numbers::about::About;
use crate::numbers::filter::{Baseline, Filter, METHOD};
use crate::numbers::keys::{Label, Labels, Names, SpecError, check_name, list, require, within};
use crate::numbers::query::Query;
use crate::tables::TableName;
use serde::{Deserialize, Serialize};
use theory::Column;

/// One table as its user declared it. docs/tables.md describes every key.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct TableSpec {
    pub name: String,
    pub(super) caption: Option<Label>,

    pub(super) table: Option<TableName>,
    pub(super) values: Names,
    pub(super) rows: Option<Names>,
    pub(super) columns: Option<Names>,
    #[serde(rename = "where")]
    pub(super) filter: Option<Filter>,
    pub(super) against: Option<Baseline>,

    pub(super) level: Option<f64>,
    pub(super) spread: Option<Spread>,
    pub(super) highest: Option<Names>,
    pub(super) lowest: Option<Names>,
    pub(super) digits: Option<usize>,
    pub(super) labels: Labels,
    pub(super) width: Option<Width>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Spread {
    #[default]
    Sd,
    Interval,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Width {
    Column,
    Page,
}

impl TableSpec {
    pub(super) fn values(&self) -> Vec<String> {
        list(&Some(self.values.clone()))
    }

    pub(super) fn rows(&self) -> Vec<String> {
        match &self.rows {
            None if !list(&self.columns).iter().any(|key| key == METHOD) => vec![METHOD.into()],
            rows => list(rows),
        }
    }

    pub(super) fn query(&self) -> Query {
        let keys =
            [("values", self.values()), ("rows", self.rows()), ("columns", list(&self.columns))];
        let each = |(key, names): (_, Vec<_>)| names.into_iter().map(move |name| (key, name));
        Query {
            table: self.table,
            mentions: keys.into_iter().flat_map(each).collect(),
            filter: self.filter.clone().unwrap_or_default(),
            against: self.against.as_ref().map(Baseline::filter),
        }
    }

    /// The keys that decide the table's numbers, with their values.
    pub(super) fn request(&self) -> About {
        self.query().about("table")
    }

    pub fn validate(&self, columns_of: &dyn Fn(TableName) -> Vec<Column>) -> Result<(), SpecError> {
        self.validate_form()?;
        self.query().choose_table(columns_of).map(drop)
    }

    /// The checks that need no tables.
    pub(super) fn validate_form(&self) -> Result<(), SpecError> {
        let (query, values) = (self.query(), self.values());
        check_name(&self.name)?;
        query.check_form()?;
        require(!values.is_empty(), "values", "the list is empty")?;
        for (index, (key, name)) in query.mentions.iter().enumerate() {
            let is_new = query.mentions[..index].iter().all(|earlier| earlier.1 != *name);
            require(is_new, key, format!("`{name}` is named twice"))?;
        }
        for (key, names) in [("highest", &self.highest), ("lowest", &self.lowest)] {
            for name in list(names) {
                require(values.contains(&name), key, format!("`{name}` is not among `values`"))?;
            }
        }
        let is_both = list(&self.lowest).iter().any(|name| list(&self.highest).contains(name));
        require(
            !is_both,
            "lowest",
            "a value is best at its highest or at its lowest, not at both",
        )?;
        require(
            self.level.is_none() || self.against.is_some(),
            "level",
            "a level needs `against`",
        )?;
        within("level", self.level, 1e-9..=0.5, "")?;
        within("digits", self.digits.map(|digits| digits as f64), 1.0..=9.0, "")?;
        self.caption.iter().try_for_each(|caption| caption.check("caption"))?;
        self.labels.iter().flatten().try_for_each(|(_, label)| label.check("labels"))
    }
}
