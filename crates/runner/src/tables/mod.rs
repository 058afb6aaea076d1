//! The result tables, read from the store.

pub mod embeddings;
mod ladder;
mod layout;
mod sheet;
mod summary;
mod verdicts;

pub use layout::{Layout, Row, trial_id};
pub use sheet::Sheet;
pub use verdicts::{Extreme, Verdicts};

use crate::cell::{Column, Kind};
use crate::config::{Experiment, Point};
use crate::error::{Error, Result};
use crate::figure::{self, Coordinates, Embedding, FigureSpec, Table};
use crate::store::{Key, Keys, Store};
use crate::trial::{Record, Schema};
use polars::frame::DataFrame;

/// Rows in one piece of a table on its way to a file. It is fixed, so that the bytes are.
const BATCH_ROWS: usize = 1 << 14;

/// Whether a variable or a conjecture of this name would clash with a column of some table.
pub fn is_reserved(name: &str) -> bool {
    let Schema { graph, theory, method } = Schema::current();
    let others = layout::OWN_COLUMNS
        .iter()
        .chain(&summary::OWN_COLUMNS)
        .copied()
        .chain(ladder::COLUMNS.map(|(name, _)| name));
    graph
        .iter()
        .chain(&theory)
        .chain(&method)
        .map(|column| column.name.as_str())
        .chain(others)
        .any(|taken| taken == name)
}

/// None for a table that the experiment does not have.
pub fn column_names(experiment: &Experiment, schema: &Schema, table: Table) -> Vec<String> {
    let columns = match table {
        Table::Summary => summary::Summary::new(experiment, schema).columns(),
        Table::Ladder if experiment.ladder.is_none() => Vec::new(),
        Table::Ladder => ladder::columns(experiment),
        _ => Layout::new(experiment, schema, table).columns,
    };
    columns.into_iter().map(|column| column.name).collect()
}

/// An experiment with all its trials stored.
pub struct Results<'a> {
    pub experiment: &'a Experiment,
    store: &'a Store,
    keys: Keys,
    schema: &'a Schema,
    pub summary: Sheet,
    pub ladder: Option<Sheet>,
    pub verdicts: Verdicts,
}

impl<'a> Results<'a> {
    pub fn new(experiment: &'a Experiment, store: &'a Store, keys: Keys) -> Result<Self> {
        let schema = keys.all(experiment).next().and_then(|key| store.schema_of(&key));
        let schema = schema.ok_or_else(|| Error::input("the trials are not stored"))?;
        let (layout, summary) = (
            Layout::new(experiment, schema, Table::Trials),
            summary::Summary::new(experiment, schema),
        );
        let mut results = Self {
            experiment,
            store,
            keys,
            schema,
            summary: Sheet::new(summary.columns()),
            ladder: None,
            verdicts: Verdicts::new(
                experiment,
                &layout,
                &Layout::new(experiment, schema, Table::Methods),
            ),
        };
        let mut ladder =
            experiment.ladder.map(|along| ladder::Ladder::new(experiment, &layout, along));
        let mut read = store.reader();
        for point in &experiment.grid.points {
            let (mut tally, mut rung) =
                (summary.start(), ladder.as_ref().map(ladder::Ladder::start));
            for row in rows(&results.keys, point, &layout, &mut read) {
                let row = row?;
                summary.add(&mut tally, &row);
                results.verdicts.add(&row);
                ladder.iter().zip(&mut rung).for_each(|(ladder, rung)| ladder.add(rung, &row));
            }
            results.summary.push(summary.finish(point, tally));
            ladder.iter_mut().zip(rung).for_each(|(ladder, rung)| ladder.finish(point, rung));
        }
        results.ladder = ladder.map(ladder::Ladder::into_sheet);
        Ok(results)
    }

    pub fn layout(&self, table: Table) -> Layout<'_> {
        Layout::new(self.experiment, self.schema, table)
    }

    /// Hands over the table's rows in order, in frames of at most about `batch` rows.
    pub fn scan<E: From<Error> + From<polars::error::PolarsError>>(
        &self,
        layout: &Layout,
        batch: Option<usize>,
        mut take: impl FnMut(DataFrame) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let (mut sheet, mut read) = (Sheet::new(layout.columns.clone()), self.store.reader());
        for point in &self.experiment.grid.points {
            for row in rows(&self.keys, point, layout, &mut read) {
                if sheet.len() >= batch.unwrap_or(BATCH_ROWS) {
                    take(
                        std::mem::replace(&mut sheet, Sheet::new(layout.columns.clone()))
                            .into_frame()?,
                    )?;
                }
                layout.append(&row?, &mut sheet);
            }
        }
        take(sheet.into_frame()?)
    }
}

fn rows<'r>(
    keys: &Keys,
    point: &'r Point,
    layout: &'r Layout,
    read: &'r mut dyn FnMut(&Key) -> Result<Record>,
) -> impl Iterator<Item = Result<Row<'r>>> + use<'r> {
    let key = keys.of(point);
    (0..point.trials).map(move |repeat| Ok(layout.row(point, repeat, read(&key(repeat))?)))
}

impl figure::Tables for Results<'_> {
    fn columns(&self, table: Table) -> Vec<String> {
        column_names(self.experiment, self.schema, table)
    }

    fn parameters(&self) -> Vec<String> {
        let all = self.experiment.grid.parameters.iter().chain(&self.experiment.methods.settings);
        all.map(|column| column.name.clone()).collect()
    }

    fn settings(&self) -> Vec<String> {
        self.experiment.methods.settings.iter().map(|column| column.name.clone()).collect()
    }

    fn load(&self, table: Table, columns: &[String]) -> std::result::Result<DataFrame, String> {
        let whole = match table {
            Table::Summary => Some(&self.summary),
            Table::Ladder => self.ladder.as_ref(),
            _ => None,
        };
        let mut loaded = DataFrame::empty();
        let outcome: std::result::Result<(), Box<dyn std::error::Error>> = match whole {
            Some(sheet) => sheet
                .clone()
                .into_frame()
                .and_then(|frame| frame.select(columns))
                .map(|frame| loaded = frame)
                .map_err(Into::into),
            None => self.scan(&self.layout(table).only(columns), Some(usize::MAX), |frame| {
                loaded = frame;
                Ok(())
            }),
        };
        outcome.map(|()| loaded).map_err(|error| error.to_string())
    }

    fn embeddings(
        &self,
        coordinates: Coordinates,
        spec: &FigureSpec,
    ) -> std::result::Result<Vec<Embedding>, String> {
        embeddings::first_draws(self.experiment, coordinates, spec)
            .map_err(|error| error.to_string())
    }
}

fn text_column(name: &str) -> Column {
    Column::new(name, Kind::Text)
}
