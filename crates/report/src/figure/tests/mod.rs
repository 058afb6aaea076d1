//! Tests on synthetic tables. With `FIGURE_GALLERY=DIR` they also leave their figures there.

mod drawing;
mod numbers;
mod specs;

use std::collections::BTreeMap;

use polars_core::prelude::Column;

use super::*;

#[derive(Default)]
struct Synthetic {
    trials: Vec<Column>,
    methods: Vec<Column>,
    embeddings: Vec<Embedding>,
}

impl Synthetic {
    fn of(trials: DataFrame) -> Self {
        Self { trials: trials.into_columns(), ..Self::default() }
    }

    fn table(&self, table: Table) -> &[Column] {
        match table {
            Table::Trials => &self.trials,
            Table::Methods => &self.methods,
            _ => &[],
        }
    }
}

impl Tables for Synthetic {
    fn columns(&self, table: Table) -> Vec<String> {
        self.table(table).iter().map(|column| column.name().to_string()).collect()
    }

    fn parameters(&self) -> Vec<String> {
        ["k", "cross_weight", "hub_p", "model", "noise_ratio", "restarts"].map(String::from).into()
    }

    fn settings(&self) -> Vec<String> {
        vec!["restarts".into()]
    }

    fn load(&self, table: Table, columns: &[String]) -> Result<DataFrame, String> {
        let all = self.table(table);
        let frame =
            DataFrame::new(all[0].len(), all.to_vec()).and_then(|frame| frame.select(columns));
        frame.map_err(|error| error.to_string())
    }

    fn embeddings(&self, _: Coordinates, _: &FigureSpec) -> Result<Vec<Embedding>, String> {
        Ok(self.embeddings.clone())
    }
}

/// A figure from the inside of an inline TOML table.
fn spec(keys: &str) -> FigureSpec {
    toml::from_str::<BTreeMap<String, FigureSpec>>(&format!("figure = {{ {keys} }}"))
        .unwrap()
        .remove("figure")
        .unwrap()
}

/// The named columns of the figure's CSV, row by row.
fn csv_rows<const N: usize>(
    keys: &str,
    tables: &Synthetic,
    columns: [&str; N],
) -> Vec<[String; N]> {
    let csv = String::from_utf8(super::numbers(&spec(keys), tables).unwrap()).unwrap();
    let rows: Vec<Vec<_>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let places = columns.map(|name| rows[0].iter().position(|cell| *cell == name).expect(name));
    rows[1..].iter().map(|row| places.map(|place| row[place].to_string())).collect()
}

/// All the text of the figure's SVG.
fn words(files: &[(String, Vec<u8>)]) -> String {
    let svg = str::from_utf8(&files[1].1).unwrap();
    let titles = svg.split("<title>").skip(1).map(|rest| rest.split_once("</title>").unwrap().0);
    titles.collect::<Vec<_>>().join(" ")
}
