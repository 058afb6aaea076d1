//! Synthetic results, and readers for what is made of them.

use experiment::{Registry, Schema};
use polars_core::prelude::{DataFrame, DataType};
use report::figure::{Drawing, FigureSpec};
use report::numbers::{Coordinates, Embedding, Filter, Tables};
use report::tables::{Rows, Table, TableName};
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, HashMap};
use theory::{Claim, Column, Kind, Role, STATEMENTS};

#[derive(Default)]
pub struct Synthetic {
    pub trials: Option<Table>,
    pub methods: Option<Table>,
    /// Each with its `cross_weight`.
    pub embeddings: Vec<(f64, Embedding)>,
}

pub fn claims() -> Vec<Claim> {
    STATEMENTS.iter().map(|statement| statement.claim().unwrap()).collect()
}

/// With the meanings that a run would give these names.
pub fn table(frame: DataFrame) -> Table {
    let Schema { method, theory, .. } = Schema::current();
    let mut known: Vec<_> = Registry::default().keys.into_iter().map(|key| key.column).collect();
    known.extend(method.into_iter().chain(theory).chain(claims().iter().flat_map(Claim::columns)));
    known.extend([
        Column::text("method").role(Role::Variant),
        Column::number("restarts").role(Role::Setting),
        Column::flag("refine").role(Role::Setting),
        Column::number("noise_ratio").role(Role::Parameter),
        Column::text("family").role(Role::Parameter),
        Column::number("seconds").symbol(r"\text{time (s)}"),
    ]);
    let column = |values: &polars_core::prelude::Column| {
        let kind = match values.dtype() {
            DataType::Boolean => Kind::Flag,
            DataType::String => Kind::Text,
            _ => Kind::Number,
        };
        let own = known.iter().find(|it| it.name == values.name().as_str()).cloned();
        own.unwrap_or_else(|| Column::new(values.name().as_str(), kind))
    };
    Table { columns: frame.columns().iter().map(column).collect(), frame }
}

impl Synthetic {
    pub fn of(trials: DataFrame) -> Self {
        Self { trials: Some(table(trials)), ..Self::default() }
    }

    pub fn of_methods(methods: DataFrame) -> Self {
        Self { methods: Some(table(methods)), ..Self::default() }
    }

    fn table(&self, name: TableName) -> Option<&Table> {
        [self.trials.as_ref(), self.methods.as_ref()].get(name as usize).copied().flatten()
    }
}

impl Tables for Synthetic {
    fn columns(&self, name: TableName) -> Vec<Column> {
        self.table(name).map(|table| table.columns.clone()).unwrap_or_default()
    }

    fn load(&self, name: TableName, columns: &[String]) -> Result<Table, String> {
        Ok(self.table(name).unwrap().select(columns).unwrap())
    }

    fn own_claims(&self) -> &[Claim] {
        &[]
    }

    fn methods(&self) -> Vec<String> {
        let groups = self.methods.iter().flat_map(|table| table.groups(&["method".into()]));
        groups.map(|group| group.key[0].to_string()).collect()
    }

    fn shared_graphs(&self) -> HashMap<String, usize> {
        HashMap::new()
    }

    fn embeddings(&self, _: Coordinates, _: &Filter) -> Result<(Table, Vec<Embedding>), String> {
        let mut keys = Rows::new(vec![Column::number("cross_weight").role(Role::Parameter)]);
        self.embeddings.iter().for_each(|entry| keys.push([theory::Cell::from(entry.0)]));
        Ok((keys.take(), self.embeddings.iter().map(|entry| entry.1.clone()).collect()))
    }
}

/// From the inside of an inline TOML table.
pub fn declared<T: DeserializeOwned>(keys: &str) -> T {
    toml::from_str::<BTreeMap<String, T>>(&format!("it = {{ {keys} }}"))
        .unwrap()
        .remove("it")
        .unwrap()
}

pub fn spec(keys: &str) -> FigureSpec {
    declared(keys)
}

pub fn csv(keys: &str, tables: &Synthetic) -> Vec<u8> {
    spec(keys).numbers(tables).unwrap().csv().unwrap()
}

pub fn try_draw(keys: &str, tables: &Synthetic) -> Result<Drawing, String> {
    spec(keys).draw(&spec(keys).numbers(tables)?)
}

pub fn draw(keys: &str, tables: &Synthetic) -> Drawing {
    try_draw(keys, tables).unwrap()
}

pub fn restyle(keys: &str, csv: &[u8]) -> Result<Drawing, String> {
    spec(keys).draw(&spec(keys).read(csv.into())?)
}

/// The named columns of a CSV, row by row, with whole numbers written without a point.
pub fn cells<const N: usize>(csv: Vec<u8>, columns: [&str; N]) -> Vec<[String; N]> {
    let table = Table::read_csv(csv).unwrap();
    let columns = columns.map(|name| table.texts(name).expect(name));
    let cell = |text: &str| text.strip_suffix(".0").unwrap_or(text).to_owned();
    (0..table.len()).map(|row| columns.each_ref().map(|column| cell(column[row]))).collect()
}

pub fn csv_rows<const N: usize>(
    keys: &str,
    tables: &Synthetic,
    columns: [&str; N],
) -> Vec<[String; N]> {
    cells(csv(keys, tables), columns)
}

/// All the text of the figure's SVG, and its caption.
pub fn words(drawing: &Drawing) -> String {
    let svg = String::from_utf8(drawing.figure.render(plot::Format::Svg)).unwrap();
    let titles = svg.split("<title>").skip(1).map(|rest| rest.split_once("</title>").unwrap().0);
    titles.collect::<Vec<_>>().join(" ") + " " + &drawing.caption.to_plain()
}

#[track_caller]
pub fn assert_says(drawing: &Drawing, part: &str) {
    assert!(words(drawing).contains(part), "no `{part}` in: {}", words(drawing));
}

#[track_caller]
pub fn assert_close<const N: usize>(row: &[String; N], expected: [f64; N]) {
    let close = |(cell, value): (&String, f64)| (cell.parse::<f64>().unwrap() - value).abs() < 1e-4;
    assert!(row.iter().zip(expected).all(close), "{row:?} is not {expected:?}");
}
