//! The printed names of columns and values, and the sentences that captions share.

use super::about::About;
use super::filter::{Filter, METHOD};
use super::keys::Labels;
use super::meaning::{self, CLAIMS, claim_of, is_ratio};
use experiment::rounded;
use plot::Text;
use theory::{Cell, Column, Kind, Role};

const GREEK: &str = "alpha beta gamma delta eta kappa lambda mu nu rho sigma tau theta";

#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub own: &'a Labels,
    pub about: &'a About,
}

/// How a name is set if it has no symbol.
fn typeset(name: &str) -> Text {
    match name {
        "epsilon" => Text::math(r"\varepsilon"),
        _ if GREEK.split(' ').any(|letter| letter == name) => Text::math(&format!("\\{name}")),
        _ if name.len() == 1 && name.chars().all(char::is_alphabetic) => Text::math(name),
        _ if name.chars().all(|c| c == '_' || c.is_alphanumeric()) => name.replace('_', " ").into(),
        _ => name.into(),
    }
}

/// `a, b and c`.
pub fn listed(parts: impl IntoIterator<Item = Text>) -> Text {
    let mut parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    let last = parts.pop().unwrap_or_default();
    Text::join([Text::join(parts, ", "), last], " and ")
}

/// `1 trial` or `2 trials`.
pub fn counted(count: f64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1.0 { "" } else { "s" })
}

/// `2 trials` or `1 to 3 trials`.
pub fn trials_between(least: f64, most: f64) -> String {
    let from = if least < most { format!("{least} to ") } else { String::new() };
    from + &counted(most, "trial")
}

impl Wording<'_> {
    pub fn column(&self, name: &str) -> Column {
        meaning::column(self.about, name)
    }

    fn own_label(&self, name: &str) -> Option<Text> {
        Some(self.own.as_ref()?.get(name)?.text())
    }

    /// A statement's or conjecture's printed name.
    pub fn title(&self, claim: &str) -> Text {
        let defined = || typeset(meaning::title(self.about, claim).unwrap_or(claim));
        self.own_label(claim).unwrap_or_else(defined)
    }

    /// A column's short label, for a legend.
    pub fn symbol(&self, name: &str) -> Text {
        let column = self.column(name);
        self.own_label(name).unwrap_or_else(|| match (&column.role, claim_of(&column)) {
            (Role::Premise(claim), _) => {
                self.own_label(claim).unwrap_or_else(|| self.title(claim) + " premise")
            }
            (_, Some(claim)) => self.title(claim),
            _ if column.symbol.is_empty() => typeset(name),
            _ => Text::try_math(&column.symbol).unwrap_or_else(|_| typeset(name)),
        })
    }

    /// A column's label for an axis or a caption.
    pub fn label(&self, name: &str) -> Text {
        let column = self.column(name);
        self.own_label(name).unwrap_or_else(|| {
            match claim_of(&column).filter(|_| is_ratio(&column)) {
                Some(claim) => self.ratio_label(claim),
                None => Text::join([column.words.into(), self.symbol(name)], " "),
            }
        })
    }

    /// A column's label within a sentence. That of a flag may be a sentence itself.
    pub fn phrase(&self, name: &str) -> Text {
        match self.column(name).kind {
            Kind::Flag => Text::from("“") + self.label(name) + "”",
            _ => self.label(name),
        }
    }

    fn ratio_label(&self, claim: &str) -> Text {
        let sides = CLAIMS.iter().find(|it| it.name == claim).and_then(meaning::sides);
        match sides.map(|[left, right]| (left, self.column(right).words)) {
            Some((left, right)) if !right.is_empty() => self.symbol(left) + " / " + right,
            _ => Text::from("left / right side of ") + self.title(claim),
        }
    }

    /// One of a column's values.
    pub fn value(&self, name: &str, cell: &Cell) -> Text {
        self.own_label(&cell.to_string()).unwrap_or_else(|| match (cell, cell.number()) {
            (Cell::Null, _) => "none".into(),
            (Cell::Text(text), _) if name != METHOD && self.column(name).role == Role::Variant => {
                self.title(text)
            }
            (Cell::Integer(_) | Cell::Number(_), Some(number)) => {
                Text::number(if number.fract() == 0.0 { number } else { rounded(number, 6) })
            }
            _ => cell.to_string().into(),
        })
    }

    /// A series or a panel, such as `k = 3, w = 0.1` or `ellipsoid, refine`.
    pub fn group(&self, names: &[String], cells: &[Cell]) -> Text {
        let part = |(name, cell): (&String, &Cell)| {
            let is_name = matches!(self.column(name).role, Role::Parameter | Role::Variant)
                && cell.text().is_some_and(|text| text.starts_with(char::is_alphabetic));
            match cell {
                _ if is_name || self.own_label(&cell.to_string()).is_some() => {
                    self.value(name, cell)
                }
                Cell::Flag(true) => self.symbol(name),
                Cell::Flag(false) => Text::from("not ") + self.symbol(name),
                _ => self.symbol(name) + " = " + self.value(name, cell),
            }
        };
        // A setting that a method lacks, or has turned off, says nothing beside the method's name.
        let is_telling = |&(name, cell): &(&String, &Cell)| match cell {
            Cell::Flag(false) => {
                self.column(name).role != Role::Setting || !names.iter().any(|it| it == METHOD)
            }
            other => *other != Cell::Null,
        };
        let all = names.iter().zip(cells);
        let telling = Text::join(all.clone().filter(is_telling).map(part), ", ");
        if telling.is_empty() { Text::join(all.map(part), ", ") } else { telling }
    }

    /// The values that a filter leaves no choice in.
    pub fn fixed(&self, filter: &Filter) -> Text {
        let (names, cells) = filter.fixed();
        self.group(&names, &cells)
    }

    /// The sentences on parameters whose values are not kept apart.
    pub fn pooled_note(&self) -> Text {
        let names = listed(self.about.fact("pooled").iter().map(|name| self.symbol(name)));
        let pooled = (!names.is_empty()).then(|| Text::from("Pooled over ") + names + ".");
        let once = (!self.about.fact("repeats").is_empty())
            .then(|| Text::from("A graph that several grid points share counts once."));
        Text::join(pooled.into_iter().chain(once), " ")
    }

    /// The sentences on trials without a value, from each column, their number, and whether it is
    /// summed up as a share.
    pub fn missing_note<'n>(&self, all: impl IntoIterator<Item = (&'n str, f64, bool)>) -> Text {
        const FATES: [&str; 3] = [
            "Left out as vacuous or without a ratio: ",
            "Left out for want of a value: ",
            "Counted as false for want of a value: ",
        ];
        let mut parts = [const { Vec::new() }; 3];
        for (name, count, is_share) in all.into_iter().filter(|entry| entry.1 > 0.0) {
            let is_bound = matches!(self.column(name).role, Role::BoundRatio(_));
            let part = Text::from(counted(count, "trial")) + " (" + self.symbol(name) + ")";
            parts[if is_share { 2 } else { usize::from(!is_bound) }].push(part);
        }
        let told = FATES.into_iter().zip(parts).filter(|(_, parts)| !parts.is_empty());
        Text::join(told.map(|(fate, parts)| Text::from(fate) + listed(parts) + "."), " ")
    }
}
