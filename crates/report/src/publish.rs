//! Writing the tables, figures and report of a finished experiment.

use crate::document;
use crate::figure::{self, FigureSpec, Kind};
use crate::searches;
use crate::tables::{Catalogue, Results, Rows, Table, TableName, TableWriter};
use experiment::search::Finding;
use experiment::store::{Folder, MANIFEST, REPORT};
use experiment::{AtPath, Error, Failure, Result, Status};
use rayon::prelude::*;
use std::io::Write;

/// The figures that a folder holds, as `[[figure]]` tables.
pub const FIGURES: &str = "figures.toml";
/// Rows in one piece of a table on its way to a file. It is fixed, so that the bytes are.
const BATCH_ROWS: usize = 1 << 14;

fn figure_files(figures: &[FigureSpec]) -> Vec<String> {
    let files = |spec: &FigureSpec| {
        ["pdf", "svg", "png", "csv"].map(|end| format!("{}.{end}", spec.name()))
    };
    figures.iter().flat_map(files).collect()
}

/// Every file that a run of this experiment writes.
pub fn file_names(catalogue: &Catalogue, figures: &[FigureSpec]) -> Vec<String> {
    let mut names = vec![REPORT, MANIFEST, FIGURES];
    names.extend(["trials.csv", "trials.parquet", "methods.csv", "timings.csv", "summary.csv"]);
    if !catalogue.derivation.claims.is_empty() {
        names.extend(["verdicts.csv", "verdicts.tex"]);
    }
    names.extend(catalogue.experiment.ladder.map(|_| "ladder.csv"));
    names.into_iter().map(String::from).chain(figure_files(figures)).collect()
}

pub struct Published {
    pub status: Status,
    /// The closing table, for the terminal.
    pub text: String,
    /// The first figure that could not be made. All else was written.
    pub fault: Option<Error>,
}

/// Writes everything. `arguments` are those of the command that remakes it.
pub fn publish(
    folder: &Folder,
    results: &Results,
    figures: &[FigureSpec],
    findings: &[Finding],
    arguments: &[String],
) -> Result<Published> {
    // No file of an earlier run may stay beside these, even if a write fails.
    folder.remove_except(&[MANIFEST.into()])?;
    folder.reserve(&file_names(&results.catalogue, figures))?;
    let (trials, (tables, drawn)) = rayon::join(
        || write_trials(folder, results),
        || {
            rayon::join(
                || write_other_tables(folder, results),
                || write_figures(folder, results, figures),
            )
        },
    );
    trials.and(tables)?;
    let mut report = document::markdown_report(results, arguments);
    if !findings.is_empty() {
        write_findings(folder, findings)?;
        report += &format!("\n\n{}", searches::section(findings));
    }
    list_figures(folder, figures, &report)?;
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

/// Writes every figure that can be made, and then reports the first that cannot.
fn write_figures(folder: &Folder, results: &Results, figures: &[FigureSpec]) -> Result<()> {
    let write = |spec: &FigureSpec| {
        let files = figure::make(spec, results).map_err(|cause| cannot_draw(spec, &cause))?;
        files.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))
    };
    figures.par_iter().map(write).collect::<Vec<_>>().into_iter().collect()
}

fn cannot_draw(spec: &FigureSpec, cause: &str) -> Error {
    Error::input(format!("figure `{}`: {cause}", spec.name()))
}

/// Draws `figures` anew, and lists them before the `others` of the folder. Without `results`, as in a
/// fresh clone, each is restyled from its CSV. If one fails, none is changed.
pub fn redraw(
    folder: &Folder,
    results: Option<&Results>,
    figures: &[FigureSpec],
    others: &[FigureSpec],
) -> Result<()> {
    let make = |spec: &FigureSpec| match results {
        // Embeddings are not stored, and drawing them anew would compute.
        Some(results) if !matches!(spec.kind, Kind::Embedding | Kind::Points) => {
            figure::make(spec, results)
        }
        _ => {
            let csv = std::fs::read(folder.path.join(format!("{}.csv", spec.name())));
            figure::restyle(
                spec,
                &csv.map_err(|_| "its numbers are not in the folder: run the experiment")?,
            )
        }
    };
    let made: Vec<_> = figures
        .par_iter()
        .map(|spec| make(spec).map_err(|cause| cannot_draw(spec, &cause)))
        .collect();
    let made = made.into_iter().collect::<Result<Vec<_>>>()?;
    let report = folder.path.join(REPORT);
    let report = std::fs::read_to_string(&report).reading(&report)?;
    folder.reserve(&[figure_files(figures), vec![FIGURES.into(), REPORT.into()]].concat())?;
    made.iter().flatten().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
    let others = others.iter().filter(|old| !figures.iter().any(|spec| spec.has_name_of(old)));
    list_figures(folder, &figures.iter().chain(others).cloned().collect::<Vec<_>>(), &report)
}

/// Records the folder's figures, and writes its report: `text`, and then those figures.
fn list_figures(folder: &Folder, figures: &[FigureSpec], text: &str) -> Result<()> {
    let declared = std::collections::BTreeMap::from([("figure", figures)]);
    folder.write(FIGURES, toml::to_string(&declared).writing(FIGURES.as_ref())?)?;
    folder.write_report(&document::with_figures(text, figures, &folder.path))
}
