//! `--save DIR`: the arrays of one graph as CSV, at full precision.

use crate::text::{note, spinner};
use experiment::single::{Outcome, Saved};
use experiment::store::free_place;
use experiment::{AtPath, Data, Error, Result};
use graph::{Partition, Points};
use report::tables::Rows;
use std::io::Read;
use std::path::Path;
use theory::{Cell, Column, Kind};

pub const FILES: [&str; 3] = ["vertices.csv", "clusters.csv", "ellipsoid.csv"];
/// Rows in one piece of a file.
const BATCH_ROWS: usize = 1 << 14;

/// A column, and its cell in each row.
type Series<'a> = (Column, Box<dyn Fn(usize) -> Cell + 'a>);

/// Refuses a folder in which one of the names belongs to some other file.
pub fn check(folder: &Path) -> Result<()> {
    for (name, start) in FILES.into_iter().zip(["vertex,f1", "cluster,cluster_vertices", "f1"]) {
        let (path, mut head) = (folder.join(name), Vec::new());
        let read = std::fs::File::open(&path)
            .map(|file| file.take(start.len() as u64).read_to_end(&mut head));
        if read.is_ok() && head != start.as_bytes() {
            return Err(Error::input(format!(
                "{} was not written by --save, and is in the way",
                path.display()
            )));
        }
    }
    Ok(())
}

pub fn write(folder: &Path, data: &Data, outcome: &Outcome) -> Result<()> {
    let Some(saved) = &outcome.arrays else { return Ok(()) };
    let Saved { vectors, residual, partition, ellipsoid, .. } = saved;
    let mut vertices: Vec<Series> =
        vec![(Column::text("vertex"), Box::new(|v| data.name(v).into()))];
    vertices.extend(matrix("f", vectors).chain(residual.iter().flat_map(|it| matrix("r", it))));
    vertices.extend(partition.iter().map(|it| labels("cluster", it)));
    vertices.extend(
        outcome
            .labels
            .iter()
            .filter(|_| residual.is_some())
            .map(|it| labels("ellipsoid_cluster", it)),
    );
    vertices.extend(saved.vertices.iter().map(array));
    let numbers: Series = (Column::integer("cluster"), Box::new(Cell::from));
    let clusters = std::iter::once(numbers).chain(saved.clusters.iter().map(array)).collect();
    let tables = [
        Some((vectors.count(), vertices)),
        partition.as_ref().map(|partition| (partition.cluster_count(), clusters)),
        ellipsoid.as_ref().map(|shape| (shape.count(), matrix("f", shape).collect())),
    ];
    let paths = FILES.map(|name| folder.join(name));
    std::fs::create_dir_all(folder).writing(folder)?;
    if paths.iter().any(|path| path.exists()) {
        let earlier = free_place(folder);
        std::fs::create_dir_all(&earlier).writing(&earlier)?;
        for (path, name) in paths.iter().zip(FILES).filter(|entry| entry.0.exists()) {
            std::fs::rename(path, earlier.join(name)).writing(&earlier)?;
        }
        note(format!("the arrays that were there are now in {}", earlier.display()));
    }
    let bar = spinner("saving");
    for (path, table) in paths.iter().zip(tables) {
        table.map(|(count, series)| write_table(path, count, &series)).transpose()?;
    }
    bar.finish_and_clear();
    note(format!("saved the arrays in {}", folder.display()));
    Ok(())
}

fn matrix<'a>(letter: &'a str, points: &'a Points) -> impl Iterator<Item = Series<'a>> {
    (0..points.dimension()).map(move |at| -> Series {
        (
            Column::number(format!("{letter}{}", at + 1)),
            Box::new(move |row| points.row(row)[at].into()),
        )
    })
}

fn labels<'a>(name: &str, partition: &'a Partition) -> Series<'a> {
    (Column::integer(name), Box::new(|vertex| partition.cluster_of(vertex).into()))
}

fn array<'a>((name, cells): &'a (&str, Vec<Cell>)) -> Series<'a> {
    let kind =
        theory::ARRAYS.iter().find(|array| array.name == *name).map_or(Kind::Number, |it| it.kind);
    (Column::new(*name, kind), Box::new(|row| cells[row].clone()))
}

fn write_table(path: &Path, count: usize, series: &[Series]) -> Result<()> {
    let mut file = std::fs::File::create(path).writing(path)?;
    let mut rows = Rows::new(series.iter().map(|it| it.0.clone()).collect());
    for first in (0..count).step_by(BATCH_ROWS) {
        (first..count.min(first + BATCH_ROWS))
            .for_each(|row| rows.push(series.iter().map(|it| it.1(row))));
        rows.take().write_csv(&mut file, first == 0).writing(path)?;
    }
    Ok(())
}
