//! The steps that `run` and `merge` share in a results folder.

use crate::config::Study;
use crate::manifest::Manifest;
use crate::text::{note, print_line, progress_bar, spinner, spinning};
use experiment::search::{Finding, Search, Searcher};
use experiment::store::{Folder, MANIFEST, Store, Writer};
use experiment::{Registry, Result, Status};
use report::publish::{Published, file_names};
use report::tables::Results;

/// Readies a folder for this experiment and writes its manifest. Results of another experiment that
/// this one does not contain are moved aside; their trials stay in the store.
pub fn prepare(
    folder: &Folder,
    study: &Study,
    manifest: &Manifest,
    registry: &Registry,
) -> Result<()> {
    let earlier = Manifest::read(&folder.path)?.filter(|earlier| earlier.plan != manifest.plan);
    if earlier.is_some_and(|it| !it.is_part_of(&study.experiment, &manifest.stored(), registry)) {
        let place = folder.set_aside()?;
        note(format!(
            "the results of another config or program version are now in {}",
            place.display()
        ));
    }
    set_finding_aside(folder)?;
    folder.reserve(&file_names(&study.catalogue(), &study.figures))?;
    folder.write(MANIFEST, manifest.to_text()?)
}

/// What `runner search` found is in no store, so it is never written over.
pub fn set_finding_aside(folder: &Folder) -> Result<()> {
    let has = |name: &str| folder.path.join(name).exists();
    if has(report::searches::OWN_TABLE) && !has(MANIFEST) {
        note(format!("an earlier finding is now in {}", folder.set_aside()?.display()));
    }
    Ok(())
}

/// Writes everything, and prints the closing table.
pub fn publish(folder: &Folder, study: &Study, manifest: &Manifest) -> Result<Status> {
    let (store, stored) =
        (spinning("reading", || Store::open(&[&folder.path]))?, manifest.stored());
    let findings = search(folder, study, &store)?;
    let bar = spinner("writing tables and figures");
    let results = Results::new(study.reader(&store, &stored))?;
    let Published { status, text, fault } =
        report::publish::publish(folder, &results, &study.figures, &findings, &manifest.arguments)?;
    bar.finish_and_clear();
    print_line(text)?;
    fault.iter().for_each(|error| note(format!("error: {error}")));
    note_rescued(folder);
    note(format!(
        "wrote {}{}",
        if fault.is_some() { "the rest of " } else { "" },
        folder.path.display()
    ));
    Ok(status)
}

/// Runs those of the experiment's searches that are not stored.
fn search(folder: &Folder, study: &Study, store: &Store) -> Result<Vec<Finding>> {
    let writer = Writer::new(&folder.path, &study.schema.header())?;
    let run = |(index, search): (usize, &Search)| {
        let bar = progress_bar(
            search.evaluations,
            format!("search {} of {}", index + 1, study.searches.len()),
        );
        Searcher::new(&study.experiment, search)?.stored(store, &writer, &|done| bar.inc(done))
    };
    study.searches.iter().enumerate().map(run).collect()
}

pub fn note_rescued(folder: &Folder) {
    if let Some(place) = folder.rescued() {
        note(format!("files that may have been edited are now in {}", place.display()));
    }
}
