//! An experiment with all its trials stored.

use super::catalogue::Catalogue;
use super::ladder::Ladder;
use super::per_trial::TableName;
use super::summary::Summary;
use super::table::{Rows, Table};
use super::verdicts::Verdicts;
use experiment::{Error, Reader, Result};

pub struct Results<'a> {
    pub reader: Reader<'a>,
    pub catalogue: Catalogue<'a>,
    pub summary: Table,
    pub ladder: Option<Table>,
    pub verdicts: Verdicts,
}

impl<'a> Results<'a> {
    /// Sums the trials up in one pass, which holds only one grid point's numbers at a time.
    pub fn new(reader: Reader<'a>) -> Result<Self> {
        let Reader { experiment, schema, derivation, .. } = reader;
        let mut summary = Summary::new(experiment, schema, derivation);
        let mut verdicts = Verdicts::new(schema, derivation);
        let mut ladder = experiment.ladder.map(|along| Ladder::new(experiment, derivation, along));
        let mut rows = Rows::new(summary.columns());
        reader.for_each(&mut |trial| {
            summary.add(trial);
            verdicts.add(trial);
            ladder.iter_mut().for_each(|ladder| ladder.add(trial));
            if trial.repeat + 1 == trial.point.trials {
                rows.push(summary.finish(trial.point));
            }
            Ok(())
        })?;
        let (catalogue, ladder) =
            (Catalogue { experiment, schema, derivation }, ladder.map(Ladder::into_table));
        Ok(Self { reader, catalogue, summary: rows.take(), ladder, verdicts })
    }

    /// Some of the [columns](Catalogue::columns) of a table, in the order of their names.
    pub fn load(&self, table: TableName, names: &[String]) -> Result<Table> {
        let loaded = match (table, &self.ladder) {
            (TableName::Summary, _) => self.summary.clone(),
            (TableName::Ladder, Some(ladder)) => ladder.clone(),
            _ => {
                let layout = self.catalogue.figure_layout(table).only(names);
                let mut rows = Rows::new(layout.columns());
                self.reader.for_each(&mut |trial| {
                    layout.append(trial, &mut rows);
                    Ok(())
                })?;
                rows.take()
            }
        };
        loaded.select(names).map_err(Error::failed)
    }
}
