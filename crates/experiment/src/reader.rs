//! Stored trials as judged rows.

use crate::derivation::{Derivation, Row};
use crate::error::Result;
use crate::format1;
use crate::parts::{Parts, Schema, Versions};
use crate::plan::{Experiment, Point};
use crate::store::{Frames, Part, PartId, Store, TrialKey};
use theory::Cell;

/// Under which names an experiment's trials were stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stored {
    /// Format 1, under this one fingerprint.
    Whole(String),
    InParts(Versions),
}

impl Stored {
    /// The key of a point's first trial, to which each repeat adds 1, and the ids of a trial's parts.
    pub fn names(
        &self,
        experiment: &Experiment,
        derivation: Option<&Derivation>,
        point: &Point,
    ) -> (TrialKey, Vec<PartId>) {
        match self {
            Self::Whole(numerics) => (format1::first_key(experiment, numerics, point), vec![0]),
            Self::InParts(versions) => {
                let mut parts = Parts::new(experiment, versions, point);
                if let Some(derivation) = derivation {
                    parts = parts.measured(derivation, versions, point);
                }
                (parts.trial(0), parts.ids().collect())
            }
        }
    }

    /// The columns that the trials were stored with; `None` if none is stored.
    pub fn schema(&self, experiment: &Experiment, store: &Store) -> Option<Schema> {
        experiment.grid.points.iter().find_map(|point| {
            let (first, ids) = self.names(experiment, None, point);
            let mut keys = (0..point.trials).map(|repeat| first.wrapping_add(repeat as u128));
            let key = keys.find(|&key| ids.iter().all(|&id| store.contains(key, id)))?;
            let header = |at: usize| store.header_of(key, ids[at.min(ids.len() - 1)]);
            Some(match self {
                Self::Whole(_) => format1::schema(header(0)?),
                Self::InParts(_) => Schema::of([&header(0)?[0], &header(1)?[1], &header(2)?[2]]),
            })
        })
    }
}

/// One trial.
pub struct Trial<'a> {
    pub point: &'a Point,
    pub repeat: usize,
    pub row: Row,
    /// Why the graph, the theory or a quantity failed.
    pub error: Option<String>,
    pub methods: Vec<Part>,
    pub draw_seconds: f64,
    /// With the eigensolve.
    pub theory_seconds: f64,
    pub trial_seconds: f64,
}

impl Trial<'_> {
    pub fn id(&self) -> String {
        self.point.trial_id(self.repeat)
    }

    /// The cell at this place of the row; null for a column that is absent.
    pub fn get(&self, place: Option<usize>) -> &Cell {
        place.and_then(|place| self.row.cells.get(place)).unwrap_or(&Cell::Null)
    }

    /// The same for one of a method's scores.
    pub fn score(&self, method: usize, place: Option<usize>) -> &Cell {
        place.and_then(|place| self.methods[method].cells.get(place)).unwrap_or(&Cell::Null)
    }

    /// The error of the trial, or else of its first failed method.
    pub fn any_error(&self) -> Option<&str> {
        self.error.as_deref().or(self.methods.iter().find_map(|method| method.error.as_deref()))
    }
}

/// An experiment with its store.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub experiment: &'a Experiment,
    pub schema: &'a Schema,
    pub derivation: &'a Derivation,
    pub store: &'a Store,
    pub stored: &'a Stored,
}

impl<'a> Reader<'a> {
    /// The places in the tables of the trials that are not stored whole.
    pub fn lacking(self) -> impl Iterator<Item = usize> + 'a {
        let is_whole = self.experiment.grid.points.iter().flat_map(move |point| {
            let (first, ids) = self.stored.names(self.experiment, Some(self.derivation), point);
            (0..point.trials).map(move |repeat| {
                ids.iter().all(|&id| self.store.contains(first.wrapping_add(repeat as u128), id))
            })
        });
        is_whole.enumerate().filter(|entry| !entry.1).map(|entry| entry.0)
    }

    /// Hands over every trial in the order of the tables. Only one is in memory at a time.
    pub fn for_each(self, take: &mut dyn FnMut(&Trial<'a>) -> Result<()>) -> Result<()> {
        let mut frames = self.store.frames();
        for point in &self.experiment.grid.points {
            let (first, ids) = self.stored.names(self.experiment, Some(self.derivation), point);
            for repeat in 0..point.trials {
                take(&self.read(
                    &mut frames,
                    first.wrapping_add(repeat as u128),
                    &ids,
                    point,
                    repeat,
                )?)?;
            }
        }
        Ok(())
    }

    fn read(
        self,
        frames: &mut Frames,
        key: TrialKey,
        ids: &[PartId],
        point: &'a Point,
        repeat: usize,
    ) -> Result<Trial<'a>> {
        let (mut parts, verdicts, trial_seconds) = match self.stored {
            Stored::Whole(_) => {
                let old = format1::read(frames, key, self.experiment, self.schema)?;
                (old.parts, old.verdicts, old.trial_seconds)
            }
            Stored::InParts(_) => {
                let parts = frames.parts(key, ids.iter().copied())?;
                let seconds = parts.iter().map(|part| part.seconds).sum();
                (parts, Vec::new(), seconds)
            }
        };
        let first_method = 1 + usize::from(self.experiment.theory);
        let measured =
            parts.split_off(parts.len().min(first_method + self.experiment.methods.len()));
        let methods = parts.split_off(first_method);
        let has_failed = parts.iter().any(|part| part.error.is_some());
        let error = parts.iter().chain(&measured).find_map(|part| part.error.clone());

        let mut cells = Vec::with_capacity(self.derivation.columns.len());
        cells.extend(point.cells.iter().cloned().chain([repeat.into()]));
        parts.iter_mut().for_each(|part| cells.append(&mut part.cells));
        let amend = |index, judgement| {
            verdicts
                .chunks(3)
                .nth(index)
                .map_or(judgement, |cells| format1::amend(judgement, cells))
        };
        let row = match has_failed {
            true => Row { cells, judgements: Vec::new() },
            false => self.derivation.complete(cells, &amend, &mut |index, _| {
                measured.get(index).and_then(|part| part.cells.first()).cloned().into()
            }),
        };
        let [draw_seconds, theory_seconds] =
            [0, 1].map(|at| parts.get(at).map_or(0.0, |it| it.seconds));
        Ok(Trial {
            point,
            repeat,
            row,
            error,
            methods,
            draw_seconds,
            theory_seconds,
            trial_seconds,
        })
    }
}
