//! The steps that `run` and `merge` share in a results folder.

use crate::config::Study;
use crate::manifest::Manifest;
use crate::text::{note, print_line};
use experiment::store::{Folder, MANIFEST, Store};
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
    folder.reserve(&file_names(&study.catalogue(), &study.figures))?;
    folder.write(MANIFEST, manifest.to_text()?)
}

/// Writes everything, and prints the closing table.
pub fn publish(folder: &Folder, study: &Study, manifest: &Manifest) -> Result<Status> {
    let (store, stored) = (Store::open(&[&folder.path])?, manifest.stored());
    let results = Results::new(study.reader(&store, &stored))?;
    let Published { status, text, fault } =
        report::publish::publish(folder, &results, &study.figures, &manifest.arguments)?;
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

pub fn note_rescued(folder: &Folder) {
    if let Some(place) = folder.rescued() {
        note(format!("files that may have been edited are now in {}", place.display()));
    }
}
