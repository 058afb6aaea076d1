//! What a sheet's columns mean. `about` records each that is not as the built-in definitions have it.

use super::about::About;
use super::filter::METHOD;
use super::source::Tables;
use crate::tables::own_columns;
use experiment::{Registry, Schema};
use std::sync::LazyLock;
use theory::{Claim, Column, Kind, Natural, Role, STATEMENTS, Statement};

const KINDS: [(Kind, &str); 4] = [
    (Kind::Flag, "flag"),
    (Kind::Integer, "integer"),
    (Kind::Number, "number"),
    (Kind::Text, "text"),
];
const NATURALS: [(Natural, &str); 3] =
    [(Natural::Any, "any"), (Natural::Score, "score"), (Natural::Magnitude, "magnitude")];

pub static CLAIMS: LazyLock<Vec<Claim>> =
    LazyLock::new(|| STATEMENTS.iter().flat_map(Statement::claim).collect());

/// Where two have one name, the first counts.
static BUILT_IN: LazyLock<Vec<Column>> = LazyLock::new(|| {
    let Schema { graph, theory, method, .. } = Schema::current();
    let keys = Registry::default().keys.into_iter().map(|key| key.column).collect();
    let of_claims = CLAIMS.iter().flat_map(Claim::columns).collect();
    [keys, method, graph, theory, of_claims, own_columns()].concat()
});

fn roles(claim: &str) -> [(Role, &'static str); 8] {
    [
        (Role::Measured, "measured"),
        (Role::Parameter, "parameter"),
        (Role::Setting, "setting"),
        (Role::Variant, "variant"),
        (Role::Verdict, "verdict"),
        (Role::Premise(claim.into()), "premise"),
        (Role::PremiseRatio(claim.into()), "premise ratio"),
        (Role::BoundRatio(claim.into()), "bound ratio"),
    ]
}

/// The name of the statement or conjecture that a column belongs to.
pub fn claim_of(column: &Column) -> Option<&str> {
    match &column.role {
        Role::Premise(name) | Role::PremiseRatio(name) | Role::BoundRatio(name) => Some(name),
        Role::Verdict => Some(&column.name),
        _ => None,
    }
}

/// Whether it is the left side of an inequality over the right side, so that 1 is the border.
pub fn is_ratio(column: &Column) -> bool {
    matches!(column.role, Role::PremiseRatio(_) | Role::BoundRatio(_))
}

fn described(column: &Column) -> [String; 6] {
    fn word<T: PartialEq>(words: &[(T, &str)], value: &T) -> String {
        words.iter().find(|entry| entry.0 == *value).map_or("", |entry| entry.1).into()
    }
    let Column { kind, role, natural, symbol, words, .. } = column;
    let claim = claim_of(column).unwrap_or_default();
    let role = word(&roles(claim), role);
    [
        word(&KINDS, kind),
        word(&NATURALS, natural),
        role,
        claim.into(),
        symbol.clone(),
        words.clone(),
    ]
}

fn built_in(name: &str) -> Option<&'static Column> {
    BUILT_IN.iter().find(|column| column.name == name)
}

pub fn record(about: &mut About, column: &Column) {
    if built_in(&column.name).map(described) != Some(described(column)) {
        about.record(&format!("is.{}", column.name), described(column));
    }
}

/// Records the experiment's methods and its own claims, if the columns name any.
pub fn record_owners(about: &mut About, tables: &dyn Tables, columns: &[Column]) {
    if columns.iter().any(|column| column.name == METHOD) {
        about.record("methods", tables.methods());
    }
    if columns.iter().any(|column| claim_of(column).is_some() || column.role == Role::Variant) {
        about.record("claims", tables.own_claims().iter().map(|claim| claim.name.clone()));
        about.record("titles", tables.own_claims().iter().map(|claim| claim.title.clone()));
    }
}

pub fn column(about: &About, name: &str) -> Column {
    fn value<T: Clone>(words: &[(T, &str)], word: &str) -> T {
        words.iter().find(|entry| entry.1 == word).unwrap_or(&words[0]).0.clone()
    }
    match about.fact(&format!("is.{name}")) {
        [kind, natural, role, claim, symbol, words] => Column::new(name, value(&KINDS, kind))
            .natural(value(&NATURALS, natural))
            .role(value(&roles(claim), role))
            .symbol(symbol)
            .words(words),
        _ => built_in(name).cloned().unwrap_or_else(|| unrecorded(name)),
    }
}

/// A CSV of version 0.1 records no meanings. It summed up just these columns of a conjecture as shares.
fn unrecorded(name: &str) -> Column {
    match name.rsplit_once('_') {
        Some((claim, "premise")) => Column::flag(name).role(Role::Premise(claim.into())),
        Some((_, "refuted" | "conclusion")) => Column::flag(name),
        _ => Column::number(name),
    }
}

/// The title of the statement or conjecture of this name.
pub fn title<'a>(about: &'a About, name: &str) -> Option<&'a str> {
    let own = about.fact("claims").iter().zip(about.fact("titles"));
    let mut all = own.chain(CLAIMS.iter().map(|claim| (&claim.name, &claim.title)));
    all.find(|entry| entry.0 == name).map(|entry| entry.1.as_str())
}

/// The two columns that a claim's ratio divides, if its inequality is as plain as that.
pub fn sides(claim: &Claim) -> Option<[&str; 2]> {
    let inequality = if claim.is_bound() { &claim.conclusion } else { claim.premise.as_ref()? };
    let [left, right] = inequality.names()[..] else { return None };
    let mut plain = ["<", "<="].into_iter().map(|sign| format!("({left} {sign} {right})"));
    plain.any(|text| text == inequality.to_string()).then_some([left, right])
}

/// Whether a claim's conclusion makes the column `outcome` true. An active set that is I* leaves
/// the method no other vertices to select.
pub fn concludes(claim: &Claim, outcome: &str) -> bool {
    let conclusion = claim.conclusion.as_name();
    conclusion == Some(outcome) || conclusion == Some("active_is_i_star") && outcome == "recovered"
}
