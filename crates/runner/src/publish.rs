//! Writing the tables, figures and report of a finished experiment.

use crate::config::Experiment;
use crate::error::{AtPath, Error, Result, Status};
use crate::figure::{self, FigureSpec, Table};
use crate::report;
use crate::store::{Folder, Keys, MANIFEST, Manifest, REPORT, Store};
use crate::tables::{Results, Sheet};
use crate::text::{note, print_line};
use polars::prelude::{
    CsvWriter, DataFrame, ParquetCompression, ParquetWriter, PolarsResult, SerWriter,
};
use rayon::prelude::*;

/// The figures that a folder holds, as `[[figure]]` tables.
pub const FIGURES: &str = "figures.toml";

pub fn figure_files(figures: &[FigureSpec]) -> Vec<String> {
    let files = |spec: &FigureSpec| {
        ["pdf", "svg", "png", "csv"].map(|extension| format!("{}.{extension}", spec.name()))
    };
    figures.iter().flat_map(files).collect()
}

/// Every file that a run of this experiment writes.
fn file_names(experiment: &Experiment) -> Vec<String> {
    let mut names = vec![
        REPORT,
        MANIFEST,
        FIGURES,
        "trials.csv",
        "trials.parquet",
        "methods.csv",
        "timings.csv",
        "summary.csv",
    ];
    if experiment.theory || !experiment.conjectures.is_empty() {
        names.extend(["verdicts.csv", "verdicts.tex"]);
    }
    names.extend(experiment.ladder.map(|_| "ladder.csv"));
    names.into_iter().map(String::from).chain(figure_files(&experiment.figures)).collect()
}

/// Readies a folder for this experiment and writes its manifest. Results of another experiment that
/// this one does not contain are moved aside; their trials stay in the store.
pub fn prepare(folder: &Folder, experiment: &Experiment, manifest: &Manifest) -> Result<()> {
    let earlier = Manifest::read(&folder.path)?.filter(|earlier| earlier.plan != manifest.plan);
    if earlier.is_some_and(|earlier| !earlier.is_part_of(experiment, &manifest.numerics)) {
        note(format!(
            "the results of another config or program version are now in {}",
            folder.set_aside()?.display()
        ));
    }
    folder.reserve(&file_names(experiment))?;
    folder.write(MANIFEST, manifest.to_text()?)
}

/// Writes everything, and prints the closing table.
pub fn publish(folder: &Folder, experiment: &Experiment, manifest: &Manifest) -> Result<Status> {
    let store = Store::open(&[&folder.path])?;
    let results = Results::new(experiment, &store, Keys::new(experiment, &manifest.numerics))?;
    // No file of an earlier run may stay beside these, even if a write fails.
    folder.remove_except(&[MANIFEST.into()])?;
    folder.reserve(&file_names(experiment))?;
    let (trials, (tables, figures)) = rayon::join(
        || write_trials(folder, &results),
        || rayon::join(|| write_other_tables(folder, &results), || write_figures(folder, &results)),
    );
    trials.and(tables)?;
    let text = report::markdown_report(&results, &manifest.arguments);
    list_figures(folder, &experiment.figures, &text)?;
    print_line(report::terminal(&results))?;
    let drawn = figures.inspect_err(|error| note(format!("error: {error}"))).is_ok();
    note(format!("wrote {}{}", if drawn { "" } else { "the rest of " }, folder.path.display()));
    Ok(match &results.verdicts {
        verdicts if verdicts.any_violated() => Status::Violated,
        verdicts if verdicts.failed > 0 || !drawn => Status::Failed,
        _ => Status::Done,
    })
}

fn write_other_tables(folder: &Folder, results: &Results) -> Result<()> {
    let write_sheet =
        |name: &str, sheet: &Sheet| folder.write_with(name, |file| Ok(sheet.write_csv(file)?));
    write_sheet("summary.csv", &results.summary)?;
    results.ladder.iter().try_for_each(|ladder| write_sheet("ladder.csv", ladder))?;
    if !results.verdicts.lines.is_empty() {
        write_sheet("verdicts.csv", &results.verdicts.sheet())?;
        folder.write("verdicts.tex", report::latex(&results.verdicts))?;
    }
    write_rows(folder, results, Table::Methods, &mut |_| Ok(()))?;
    write_rows(folder, results, Table::Timings, &mut |_| Ok(()))
}

/// Writes a table's CSV, and hands each batch of rows on.
fn write_rows(
    folder: &Folder,
    results: &Results,
    table: Table,
    also: &mut dyn FnMut(&DataFrame) -> PolarsResult<()>,
) -> Result<()> {
    folder.write_with(&format!("{}.csv", table.name()), |file| {
        let layout = results.layout(table);
        let empty = Sheet::new(layout.columns.clone()).into_frame()?;
        let mut writer = CsvWriter::new(file).batched(empty.schema())?;
        results.scan(&layout, None, |frame| {
            Ok(writer.write_batch(&frame).and_then(|()| also(&frame))?)
        })
    })
}

/// Both formats, in one pass over the store.
fn write_trials(folder: &Folder, results: &Results) -> Result<()> {
    folder.write_with("trials.parquet", |file| {
        let empty = Sheet::new(results.layout(Table::Trials).columns).into_frame()?;
        let parquet = ParquetWriter::new(file).with_compression(ParquetCompression::Snappy);
        let mut writer = parquet.batched(empty.schema())?;
        write_rows(folder, results, Table::Trials, &mut |frame| writer.write_batch(frame))?;
        Ok(writer.finish().map(drop)?)
    })
}

/// Writes every figure that can be made, and then reports the first that cannot.
fn write_figures(folder: &Folder, results: &Results) -> Result<()> {
    let write = |spec: &FigureSpec| {
        let files = figure::make(spec, results).map_err(|cause| cannot_draw(spec, &cause))?;
        files.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))
    };
    results.experiment.figures.par_iter().map(write).collect::<Vec<_>>().into_iter().collect()
}

pub fn cannot_draw(spec: &FigureSpec, cause: &str) -> Error {
    Error::input(format!("figure `{}`: {cause}", spec.name()))
}

/// Records the folder's figures, and writes its report: `text`, and then those figures.
pub fn list_figures(folder: &Folder, figures: &[FigureSpec], text: &str) -> Result<()> {
    let declared = std::collections::BTreeMap::from([("figure", figures)]);
    folder.write(FIGURES, toml::to_string(&declared).writing(FIGURES.as_ref())?)?;
    folder.write_report(&report::with_figures(text, figures, &folder.path))
}
