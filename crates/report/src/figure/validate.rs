//! Checks of a figure before any work.

use super::spec::{FigureSpec, Kind, Statistic, Width};
use crate::numbers::keys::{SpecError, at, check_name, list, require, within};
use crate::numbers::query::term;
use crate::tables::TableName;
use plot::{Scale, Style};
use theory::Column;

const COMMON_KEYS: &str = "kind name title caption where lines style x_scale y_scale x_range y_range \
    x_label y_label labels legend letters print_notes strict_pdf width height font_size columns";
/// There are so many dashes.
const MOST_CURVES_PER_SERIES: usize = 8;

impl FigureSpec {
    pub fn validate(&self, columns_of: &dyn Fn(TableName) -> Vec<Column>) -> Result<(), SpecError> {
        self.validate_form()?;
        if matches!(self.kind, Kind::Embedding | Kind::Points) {
            let all: Vec<_> = TableName::ALL.into_iter().flat_map(columns_of).collect();
            let known =
                |(key, name): (_, String)| term(key, &name, &all).map(drop).map_err(at(key));
            return self.query().needs().into_iter().try_for_each(known);
        }
        self.query().choose_table(columns_of).map(drop)
    }

    /// The checks that need no tables.
    pub(super) fn validate_form(&self) -> Result<(), SpecError> {
        self.validate_keys()?;
        self.validate_pairs()?;
        self.query().check_form()?;
        check_name(&self.name())?;
        self.validate_sizes()?;
        let (title, caption) = (("title", &self.title), ("caption", &self.caption));
        for (key, label) in [title, caption, ("x_label", &self.x_label), ("y_label", &self.y_label)]
        {
            label.iter().try_for_each(|label| label.check(key))?;
        }
        self.labels.iter().flatten().try_for_each(|(_, label)| label.check("labels"))?;
        self.legend.as_deref().map(plot::legend_place_named).transpose().map_err(at("legend"))?;
        for (_, style) in self.style.iter().flatten() {
            style.over(Style::PLAIN).map_err(at("style"))?;
        }
        self.lines.iter().flatten().try_for_each(|guide| guide.check(self.x()))
    }

    fn validate_keys(&self) -> Result<(), SpecError> {
        let kind = self.kind.name();
        let (needed, optional) = match self.kind {
            Kind::Recovery => ("x", "table y series panel premises below bins bands highlight"),
            Kind::Line => (
                "x y",
                "table series panel below bins statistic along against bands highlight fit fit_range",
            ),
            Kind::Scatter => ("x y", "table series panel diagonal highlight"),
            Kind::Histogram => ("x", "table series panel bins highlight"),
            Kind::Heatmap => ("x y", "table panel value boundaries curve level"),
            Kind::Embedding | Kind::Points => ("", ""),
        };
        let given = toml::Table::try_from(self).map_err(|error| at("kind")(error.to_string()))?;
        for key in needed.split_whitespace() {
            require(
                given.contains_key(key),
                key,
                format!("a figure of kind `{kind}` needs `{key}`"),
            )?;
        }
        for key in given.keys() {
            let mut known =
                [COMMON_KEYS, needed, optional].into_iter().flat_map(|it| it.split(' '));
            require(
                known.any(|it| it == key),
                key,
                format!("a figure of kind `{kind}` has no `{key}`"),
            )?;
        }
        Ok(())
    }

    /// The rules that join two keys.
    fn validate_pairs(&self) -> Result<(), SpecError> {
        let (ys, along) = (self.ys(), self.along.is_some());
        let curves = ys.len() + list(&self.premises).len();
        let is_share = self.statistic == Some(Statistic::Share);
        for (is_broken, key, rule) in [
            (self.y.is_some() && ys.is_empty(), "y", "the list is empty"),
            (self.kind == Kind::Heatmap && ys.len() != 1, "y", "a heat map has one column for `y`"),
            (self.level.is_some() && self.curve.is_none(), "level", "a level needs a `curve`"),
            (along && self.bins.is_some(), "bins", "a line `along` a key has no bins"),
            (along && self.below.is_some(), "below", "a line `along` a key has no panels below"),
            (self.fit_range.is_some() && self.fit.is_none(), "fit_range", "it needs a `fit`"),
            (self.against.is_some() && is_share, "statistic", "differences have no share"),
            (
                self.series.is_some() && curves > MOST_CURVES_PER_SERIES,
                "series",
                "at most 8 curves per series can be told apart",
            ),
        ] {
            require(!is_broken, key, rule)?;
        }
        let mut drawn = self.query().mentions;
        drawn.retain(|(key, _)| ["y", "premises", "below", "boundaries", "curve"].contains(key));
        for (index, (key, name)) in drawn.iter().enumerate() {
            let is_new = drawn[..index].iter().all(|earlier| earlier.1 != *name);
            require(is_new, key, format!("`{name}` is drawn twice"))?;
        }
        Ok(())
    }

    fn validate_sizes(&self) -> Result<(), SpecError> {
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
        for (key, range, scale) in [
            ("x_range", self.x_range, self.x_scale),
            ("y_range", self.y_range, self.y_scale),
            ("fit_range", self.fit_range, None),
        ] {
            let Some([low, high]) = range else { continue };
            let rule = "it must be [low, high], finite, with low < high";
            require(low < high && (high - low).is_normal(), key, rule)?;
            require(low > 0.0 || scale != Some(Scale::Log), key, "a log axis cannot reach 0")?;
        }
        Ok(())
    }
}
