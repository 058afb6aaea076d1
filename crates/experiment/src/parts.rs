//! The parts in which a trial is stored, and all that each depends on.

use crate::check::Checked;
use crate::derivation::{Derivation, Fault};
use crate::measure::Measurement;
use crate::method::Variant;
use crate::plan::{Experiment, Point};
use crate::registry::program_version;
use crate::sample::{GRAPH_FACTS, columns_of};
use crate::scores::SCORES;
use crate::store::{Header, PartId, TrialKey};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use theory::{Cell, Column, Depends, Kind};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

/// The fingerprint of the code behind each kind of part. A manifest keeps them, so that a later
/// program finds the same parts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions(BTreeMap<String, String>);

impl Versions {
    pub fn current(experiment: &Experiment) -> Self {
        let ours = [
            ("graphs", env!("VERSION_OF_GRAPH")),
            ("methods", env!("VERSION_OF_METHODS")),
            ("theory", env!("VERSION_OF_THEORY")),
            ("quantities", env!("VERSION_OF_QUANTITIES")),
        ];
        let mut all = BTreeMap::from(ours.map(|(part, version)| (part.into(), version.into())));
        for variant in &experiment.methods {
            all.insert(Self::name_of(variant, experiment), variant.method.version());
        }
        let has_own_model = experiment.grid.points.iter().any(|point| point.generator.is_custom);
        if has_own_model || !experiment.definitions.custom.is_empty() {
            all.insert("program".into(), program_version().into());
        }
        all.retain(|_, version| !version.is_empty());
        Self(all)
    }

    /// With its settings, since a command's setting may name a file.
    fn name_of(variant: &Variant, experiment: &Experiment) -> String {
        format!("method {}", variant.words(&experiment.settings).join(" "))
    }

    pub(crate) fn of(&self, part: &str) -> &str {
        self.0.get(part).map_or("", String::as_str)
    }

    /// One hash of them all.
    pub fn digest(&self) -> String {
        let text: String =
            self.0.iter().map(|(part, version)| format!("{part}={version}\n")).collect();
        format!("{:016x}", xxh3_64(text.as_bytes()))
    }
}

/// The columns of the stored parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    pub graph: Vec<Column>,
    pub theory: Vec<Column>,
    pub method: Vec<Column>,
    /// For format 1, which stored verdicts: the statements that have one.
    pub recorded: Option<Vec<String>>,
    /// Columns that a migration adds for the judge and the figures, and that no table shows.
    pub hidden: Vec<String>,
}

impl Schema {
    pub fn current() -> Self {
        let (graph, method) = (columns_of(&GRAPH_FACTS), columns_of(&SCORES));
        Self { graph, theory: Checked::columns(), method, recorded: None, hidden: Vec::new() }
    }

    pub fn header(&self) -> Header {
        let names =
            |columns: &Vec<Column>| columns.iter().map(|it| (it.name.clone(), it.kind)).collect();
        [&self.graph, &self.theory, &self.method].map(names)
    }

    /// Stored columns have the meanings that their names are defined with today.
    pub(crate) fn of([graph, theory, method]: [&[(String, Kind)]; 3]) -> Self {
        let known = Self::current();
        let columns = |stored: &[(String, Kind)], known: &[Column]| {
            let column = |(name, kind): &(String, Kind)| {
                let defined = known.iter().find(|column| column.name == *name).cloned();
                defined.unwrap_or_else(|| Column::new(name, *kind))
            };
            stored.iter().map(column).collect()
        };
        Self {
            graph: columns(graph, &known.graph),
            theory: columns(theory, &known.theory),
            method: columns(method, &known.method),
            ..known
        }
    }

    /// Of the trials' rows, which start with the parameters, the repeat, the graph and the theory.
    pub fn derivation(&self, experiment: &Experiment) -> Result<Derivation, Box<Fault>> {
        let repeat = [Column::integer("repeat").depends(Depends::Graph)];
        let theory = if experiment.theory { &self.theory[..] } else { &[] };
        let given = [&experiment.grid.parameters[..], &repeat, &self.graph, theory].concat();
        let recorded = self.recorded.as_deref().filter(|_| experiment.theory);
        Derivation::new(given, recorded, &experiment.definitions)
    }
}

/// The names in the store of the parts of one grid point's trials.
pub struct Parts {
    first: TrialKey,
    pub(crate) graph: PartId,
    pub(crate) theory: Option<PartId>,
    pub(crate) methods: Vec<PartId>,
    pub(crate) measurements: Vec<PartId>,
}

impl Parts {
    /// Those of the graph, the theory and the methods. These texts are part of the store's format.
    pub fn new(experiment: &Experiment, versions: &Versions, point: &Point) -> Self {
        let Experiment { seed, theory, judge_best, timed, .. } = experiment;
        let (generator, id) = (&point.generator, |text: String| xxh3_64(text.as_bytes()));
        let effort = Cell::from(experiment.effort);
        let program = if generator.is_custom { versions.of("program") } else { "" };
        let graph =
            format!("{}{program} {seed} {timed} {}", versions.of("graphs"), generator.identity);
        let method = |variant: &Variant| {
            let (ours, k) = (versions.of("methods"), point.asked_k);
            let own = versions.of(&Versions::name_of(variant, experiment));
            let mut words = variant.words(&experiment.settings);
            words[1..].sort();
            id(format!("method {ours} {own} {theory} {k} {}", words.join(" ")))
        };
        Self {
            first: xxh3_128(graph.as_bytes()),
            graph: id("graph".into()),
            theory: theory
                .then(|| id(format!("theory {} {judge_best} {effort}", versions.of("theory")))),
            methods: experiment.methods.iter().map(method).collect(),
            measurements: Vec::new(),
        }
    }

    /// With those of the measurements, each of which depends on the parameters that it names.
    pub fn measured(mut self, derivation: &Derivation, versions: &Versions, point: &Point) -> Self {
        let text = |measurement: &Measurement| match measurement {
            Measurement::Custom(custom) => custom.column.name.clone(),
            Measurement::Formula(formula) => {
                let places = formula.names().into_iter().filter_map(|name| derivation.place(name));
                let values = places.filter_map(|at| point.cells.get(at)).map(Cell::to_string);
                values.fold(formula.to_string(), |text, value| text + " " + &value)
            }
        };
        let [ours, program] = ["quantities", "program"].map(|part| versions.of(part));
        let theory = self.theory.unwrap_or(0);
        let id =
            |it| xxh3_64(format!("quantity {ours} {program} {theory} {}", text(it)).as_bytes());
        self.measurements = derivation.measurements.iter().map(id).collect();
        self
    }

    pub fn trial(&self, repeat: usize) -> TrialKey {
        self.first.wrapping_add(repeat as u128)
    }

    pub fn ids(&self) -> impl Iterator<Item = PartId> + '_ {
        let lists = self.methods.iter().chain(&self.measurements).copied();
        std::iter::once(self.graph).chain(self.theory).chain(lists)
    }
}
