//! Writing the tables, figures and report of a finished experiment.

use crate::document;
use crate::exhibits::{Exhibit, Exhibits};
use crate::searches;
use crate::tables::{Catalogue, Results, Rows, Table, TableName, TableWriter};
use experiment::search::Finding;
use experiment::store::{Folder, MANIFEST, REPORT};
use experiment::{AtPath, Error, Failure, Result, Status};
use rayon::prelude::*;
use std::io::Write;

/// The `[[figure]]` and `[[table]]` declarations of a folder.
pub const FIGURES: &str = "figures.toml";
/// Rows in one piece of a table on its way to a file. It is fixed, so that the bytes are.
const BATCH_ROWS: usize = 1 << 14;

/// Every file that a run of this experiment writes.
pub fn file_names(catalogue: &Catalogue, exhibits: &Exhibits) -> Vec<String> {
    let mut names = vec![REPORT, MANIFEST, FIGURES];
    names.extend(["trials.csv", "trials.parquet", "methods.csv", "timings.csv", "summary.csv"]);
    if !catalogue.derivation.claims.is_empty() {
        names.extend(["verdicts.csv", "verdicts.tex"]);
    }
    names.extend(catalogue.experiment.ladder.map(|_| "ladder.csv"));
    names.into_iter().map(String::from).chain(exhibits.file_names()).collect()
}

pub struct Published {
    pub status: Status,
    /// The closing table, for the terminal.
    pub text: String,
    /// The first figure or table that could not be made. All else was written.
    pub fault: Option<Error>,
}

/// Writes everything. `arguments` are those of the command that remakes it.
pub fn publish(
    folder: &Folder,
    results: &Results,
    exhibits: &Exhibits,
    findings: &[Finding],
    arguments: &[String],
) -> Result<Published> {
    // No file of an earlier run may stay beside these, even if a write fails.
    folder.remove_except(&[MANIFEST.into()])?;
    folder.reserve(&file_names(&results.catalogue, exhibits))?;
    let (trials, (tables, (parts, drawn))) = rayon::join(
        || write_trials(folder, results),
        || {
            rayon::join(
                || write_other_tables(folder, results),
                || write_exhibits(folder, results, exhibits),
            )
        },
    );
    trials.and(tables)?;
    let mut report = document::markdown_report(results, arguments);
    if !findings.is_empty() {
        write_findings(folder, findings)?;
        report += &format!("\n\n{}", searches::section(findings));
    }
    list_exhibits(folder, exhibits, &parts, &report)?;
    let status = match &results.verdicts {
        verdicts if verdicts.any_violated() || searches::any_violated(findings) => Status::Violated,
        verdicts if verdicts.failed > 0 || drawn.is_err() => Status::Failed,
        _ => Status::Done,
    };
    let text = findings
        .iter()
        .fold(document::terminal(results), |text, it| text + "\n" + &searches::summary(it));
    Ok(Published { status, text, fault: drawn.err() })
}

fn write_findings(folder: &Folder, findings: &[Finding]) -> Result<()> {
    findings.par_iter().enumerate().try_for_each(|(index, finding)| {
        let Some(worst) = &finding.worst else { return Ok(()) };
        let prefix = searches::prefix(index);
        folder.reserve(&searches::file_names(&prefix))?;
        searches::files(worst, &prefix)
            .writing(&folder.path)?
            .iter()
            .try_for_each(|(name, bytes)| folder.write(name, bytes))
    })?;
    folder.reserve(&["searches.csv".into()])?;
    folder.write_with("searches.csv", |file| searches::table(findings).write_csv(file, true))
}

fn write_other_tables(folder: &Folder, results: &Results) -> Result<()> {
    let write =
        |name: &str, table: &Table| folder.write_with(name, |file| table.write_csv(file, true));
    write("summary.csv", &results.summary)?;
    results.ladder.iter().try_for_each(|ladder| write("ladder.csv", ladder))?;
    if !results.verdicts.lines.is_empty() {
        write("verdicts.csv", &results.verdicts.table())?;
        folder.write("verdicts.tex", document::latex(&results.verdicts))?;
    }
    folder.write_with("methods.csv", |methods| {
        Ok(folder.write_with("timings.csv", |timings| {
            stream(
                results,
                vec![(TableName::Methods, methods, None), (TableName::Timings, timings, None)],
            )
        })?)
    })
}

fn write_trials(folder: &Folder, results: &Results) -> Result<()> {
    folder.write_with("trials.parquet", |parquet| {
        Ok(folder.write_with("trials.csv", |csv| {
            stream(results, vec![(TableName::Trials, csv, Some(parquet))])
        })?)
    })
}

/// A table, and where its CSV and its Parquet go.
type Output<'a> = (TableName, &'a mut dyn Write, Option<&'a mut dyn Write>);

/// Writes these tables in one pass over the store.
fn stream(results: &Results, outputs: Vec<Output>) -> std::result::Result<(), Failure> {
    let mut tables = Vec::new();
    for (name, csv, parquet) in outputs {
        let layout = results.catalogue.layout(name);
        let writer = TableWriter::new(&layout.columns(), csv, parquet)?;
        tables.push((Rows::new(layout.columns()), layout, writer));
    }
    results.reader.for_each(&mut |trial| {
        for (rows, layout, writer) in &mut tables {
            if rows.count() >= BATCH_ROWS {
                writer.write(&rows.take()).map_err(Error::failed)?;
            }
            layout.append(trial, rows);
        }
        Ok(())
    })?;
    tables
        .into_iter()
        .try_for_each(|(mut rows, _, mut writer)| writer.write(&rows.take()).and(writer.finish()))
}

/// Writes every figure and table that can be made. Gives the part of the report of each, and the
/// first fault.
fn write_exhibits(
    folder: &Folder,
    results: &Results,
    exhibits: &Exhibits,
) -> (Vec<String>, Result<()>) {
    let write = |exhibit: Exhibit| {
        let made = exhibit.make(results).map_err(|cause| cannot_make(exhibit, &cause))?;
        made.files.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
        Ok(made.markdown)
    };
    let parts: Vec<Result<String>> = exhibits.all().into_par_iter().map(write).collect();
    let markdown = parts.iter().map(|part| part.as_ref().cloned().unwrap_or_default()).collect();
    (markdown, parts.into_iter().try_for_each(|part| part.map(drop)))
}

fn cannot_make(exhibit: Exhibit, cause: &str) -> Error {
    Error::input(format!("{} `{}`: {cause}", exhibit.noun(), exhibit.name()))
}

/// Makes `exhibits` anew, and lists them before the `others` of the folder. Without `results`, as in
/// a fresh clone, each is restyled from its CSV. If one fails, none is changed.
pub fn redraw(
    folder: &Folder,
    results: Option<&Results>,
    exhibits: &Exhibits,
    others: &Exhibits,
) -> Result<()> {
    let restyle = |exhibit: Exhibit, with_files| {
        let csv = std::fs::read(folder.path.join(format!("{}.csv", exhibit.name())));
        let absent = "its numbers are not in the folder: run the experiment";
        exhibit.restyle(csv.map_err(|_| absent)?, with_files)
    };
    let make = |exhibit: Exhibit| {
        let made = match results {
            _ if !exhibits.has(&exhibit.name()) => Ok(restyle(exhibit, false).unwrap_or_default()),
            Some(results) if !exhibit.computes() => exhibit.make(results),
            _ => restyle(exhibit, true),
        };
        made.map_err(|cause| cannot_make(exhibit, &cause))
    };
    let listed = exhibits.before(others);
    let made: Vec<_> = listed.all().into_par_iter().map(make).collect();
    let made = made.into_iter().collect::<Result<Vec<_>>>()?;
    let report = folder.path.join(REPORT);
    let report = std::fs::read_to_string(&report).reading(&report)?;
    folder.reserve(&[exhibits.file_names(), vec![FIGURES.into(), REPORT.into()]].concat())?;
    made.iter().flat_map(|it| &it.files).try_for_each(|(name, bytes)| folder.write(name, bytes))?;
    list_exhibits(folder, &listed, &Vec::from_iter(made.into_iter().map(|it| it.markdown)), &report)
}

/// Records the folder's figures and tables, and writes its report: `text`, and then their `parts`.
fn list_exhibits(folder: &Folder, exhibits: &Exhibits, parts: &[String], text: &str) -> Result<()> {
    folder.write(FIGURES, toml::to_string(exhibits).writing(FIGURES.as_ref())?)?;
    folder
        .write_report(&document::with_exhibits(text, parts.split_at(exhibits.figures.len()).into()))
}
