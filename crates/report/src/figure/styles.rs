//! The style and the legend entry of each series and each quantity.
//!
//! Colour tells the series apart, and dashes or marks the quantities. It is the other way round
//! where that lets statements keep their colours.

use super::palette;
use super::spec::FigureSpec;
use crate::numbers::filter::METHOD;
use crate::numbers::keys::list;
use crate::numbers::meaning::claim_of;
use crate::numbers::wording::{Wording, listed};
use crate::tables::Group;
use plot::{Colour, Fill, Layer, Shape, Style, Text};
use theory::names::hint;
use theory::{Cell, Role};

/// For an entry of the legend that stands for a dash or a mark. No curve has this colour.
const NEUTRAL: Colour = [110; 3];

/// A series or a quantity.
#[derive(Clone, Default)]
pub struct Entry {
    pub label: Text,
    /// What `style` and `highlight` may call it.
    names: Vec<String>,
    /// That of the statement or method that it shows.
    slot: Option<usize>,
}

impl Entry {
    pub fn of_series(
        spec: &FigureSpec,
        wording: Wording,
        keys: &[String],
        groups: &[Group],
    ) -> Vec<Self> {
        let (about, (fixed, values)) = (wording.about, spec.filter().fixed());
        let slot = |(key, cell): (&String, &Cell)| match wording.column(key).role {
            _ if key == METHOD => palette::method_slot(about, cell.text()?),
            Role::Variant => palette::claim_slot(about, cell.text()?),
            _ => None,
        };
        let only_method = match about.fact("methods") {
            [only] => palette::method_slot(about, only),
            _ => None,
        };
        let entry = |Group { key: cells, .. }: &Group| {
            let pairs = keys.iter().zip(cells);
            let names =
                pairs.clone().flat_map(|(key, cell)| [cell.to_string(), format!("{key}={cell}")]);
            let slot = pairs.chain(fixed.iter().zip(&values)).find_map(slot).or(only_method);
            Self { label: wording.group(keys, cells), names: names.collect(), slot }
        };
        groups.iter().map(entry).collect()
    }

    pub fn of_quantities(wording: Wording, names: &[String]) -> Vec<Self> {
        let entry = |name: &String| {
            let claim = claim_of(&wording.column(name)).map(String::from);
            let slot = claim.as_ref().and_then(|claim| palette::claim_slot(wording.about, claim));
            Self {
                label: wording.symbol(name),
                names: claim.into_iter().chain([name.clone()]).collect(),
                slot,
            }
        };
        names.iter().map(entry).collect()
    }
}

/// What tells curves of one colour apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Lines,
    /// Marks that no line joins.
    Marks,
    Clouds,
}

pub struct Styles<'a> {
    spec: &'a FigureSpec,
    form: Form,
    /// The series, and the quantities.
    pub entries: [Vec<Entry>; 2],
    /// Which of the two has the colours.
    lead: usize,
    /// For each of its entries: its slot, and how many before it have the same.
    slots: Vec<(usize, usize)>,
}

impl<'a> Styles<'a> {
    pub fn new(spec: &'a FigureSpec, form: Form, entries: [Vec<Entry>; 2]) -> Result<Self, String> {
        let known = || entries.iter().flatten().flat_map(|it| &it.names).map(String::as_str);
        let styled = spec.style.iter().flatten().map(|(name, _)| ("style", name.clone()));
        let mut asked = styled.chain(list(&spec.highlight).into_iter().map(|it| ("highlight", it)));
        if let Some((key, name)) = asked.find(|(_, name)| known().all(|it| it != name)) {
            return Err(format!(
                "`{key}`: nothing drawn is called `{name}`{}",
                hint(&name, known())
            ));
        }
        let is_owned = |side: usize| entries[side].iter().any(|entry| entry.slot.is_some());
        let lead = match entries.each_ref().map(Vec::len) {
            [1, 1] => usize::from(!is_owned(0)),
            [1, _] => 1,
            [_, 1] => 0,
            _ => usize::from(is_owned(1) && !is_owned(0)),
        };
        let mut free = palette::free(entries[lead].iter().filter_map(|it| it.slot).collect());
        let mut slots: Vec<(usize, usize)> = Vec::new();
        for entry in &entries[lead] {
            let slot = entry.slot.or_else(|| free.next()).unwrap_or_default();
            slots.push((slot, slots.iter().filter(|earlier| earlier.0 == slot).count()));
        }
        Ok(Self { spec, form, entries, lead, slots })
    }

    fn is_lit(&self, entry: &Entry) -> bool {
        list(&self.spec.highlight).iter().any(|name| entry.names.contains(name))
    }

    /// Whether the curve of this series and quantity stays in the background.
    pub fn is_grey(&self, places: [usize; 2]) -> bool {
        self.spec.highlight.is_some()
            && !(0..2).any(|it| self.is_lit(&self.entries[it][places[it]]))
    }

    /// Of the curve of this series and quantity.
    pub fn of(&self, places: [usize; 2]) -> Style {
        let (slot, repeat) = self.slots[places[self.lead]];
        let (minor, is_crossed) = (places[1 - self.lead], self.entries[1 - self.lead].len() > 1);
        let pattern = if is_crossed && self.lead == 1 { minor } else { slot + repeat };
        let mut style = Style { colour: palette::style(slot).colour, ..Style::series(pattern) };
        if repeat % 2 == 1 {
            style.fill = Fill::White;
        }
        style = match self.form {
            Form::Lines if is_crossed && self.lead == 0 && minor > 0 => {
                Style { marker_radius: 1.1, line_width: 0.7, ..style.dashed(minor) }
            }
            Form::Lines if is_crossed => style.dashed(minor),
            Form::Lines => style,
            _ => {
                let marker = if is_crossed { Style::series(minor).marker } else { style.marker };
                let marker_radius = if self.form == Form::Marks { 1.7 } else { 1.3 };
                Style { marker, marker_radius, line_width: 0.0, ..style }
            }
        };
        if self.is_grey(places) {
            style = match self.form {
                Form::Lines => Style::BACKGROUND,
                _ => Style {
                    colour: Style::BACKGROUND.colour,
                    marker: Style::series(0).marker,
                    ..style
                },
            };
        }
        self.amended(self.amended(style, &self.entries[0][places[0]]), &self.entries[1][places[1]])
    }

    /// With what the user has set for this entry.
    pub fn amended(&self, style: Style, entry: &Entry) -> Style {
        let own = self.spec.style.iter().flatten().filter(|(name, _)| entry.names.contains(name));
        own.fold(style, |style, (_, own)| own.over(style).unwrap_or(style))
    }

    /// Layers that hold nothing but their entries in the legend. `empty` is their shape.
    pub fn legend(&self, empty: &Shape) -> Vec<Layer> {
        let key = |style, label: &Text| Layer::new(empty.clone(), style).labelled(label.clone());
        let places =
            |lead: usize, minor: usize| if self.lead == 0 { [lead, minor] } else { [minor, lead] };
        let (leads, minors) = (&self.entries[self.lead], &self.entries[1 - self.lead]);
        let (mut layers, mut others) = (Vec::new(), None);
        for (lead, entry) in leads.iter().enumerate() {
            // A lone quantity is named by its axis.
            let label = if leads.len() == 1 { &self.entries[0][0].label } else { &entry.label };
            match (0..minors.len()).map(|minor| places(lead, minor)).find(|&it| !self.is_grey(it)) {
                Some(lit) => layers.push(key(self.of(lit), label)),
                None => others = Some(self.of(places(lead, 0))),
            }
        }
        for (minor, entry) in minors.iter().enumerate().filter(|_| minors.len() > 1) {
            match (0..leads.len()).map(|lead| places(lead, minor)).find(|&it| !self.is_grey(it)) {
                Some(lit) => {
                    let marker =
                        self.of(lit).marker.filter(|_| self.lead == 1 || self.form != Form::Lines);
                    let style = Style { colour: NEUTRAL, marker, ..self.of(lit) };
                    layers.push(key(self.amended(style, entry), &entry.label));
                }
                None => others = Some(self.of(places(0, minor))),
            }
        }
        layers.extend(others.map(|style| key(style, &"others".into())));
        layers
    }

    /// The sentence that names what is grey.
    pub fn grey_note(&self) -> Text {
        let sides = self.entries.iter().filter(|side| side.iter().any(|it| self.is_lit(it)));
        let grey = sides.flatten().filter(|entry| !self.is_lit(entry));
        let names = listed(grey.map(|entry| entry.label.clone()));
        if names.is_empty() { names } else { Text::from("In grey: ") + names + "." }
    }
}
