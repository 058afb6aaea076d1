//! `runner spectrum`

use super::one_graph;
use crate::text::{print_line, spinner};
use experiment::single::{self, Outcome};
use experiment::{Result, Status};
use report::text::{aligned, significant};
use std::path::Path;

/// Print the normalised Laplacian's K + 1 lowest eigenvalues, and the k that their gaps suggest
#[derive(clap::Args)]
#[command(after_help = "Example:\n  runner spectrum graph.mtx.gz -k 20 --largest-component")]
pub struct Arguments {
    #[arg(short)]
    k: usize,
    #[arg(long, value_name = "T", help = one_graph::TOLERANCE_HELP)]
    tolerance: Option<f64>,
    #[command(flatten)]
    shared: one_graph::Arguments,
}

pub fn execute(Arguments { k, tolerance, shared }: &Arguments) -> Result<Status> {
    let (one, bar) = (shared.read(None, &[], &[Path::new("-")])?, spinner("solving"));
    let outcome = single::spectrum(&one.data.sample, *k, *tolerance, shared.save.is_some())?;
    bar.finish_and_clear();
    one.finish(&outcome, one.json(&outcome), || print_line(table(&outcome)))
}

fn table(outcome: &Outcome) -> String {
    let (values, suggested) = (&outcome.eigenvalues, outcome.fact("suggested_k").number());
    // Digits below 1e-16 are rounding errors, and so are those of a gap below 1e-13 of its ends.
    let shown = |value: f64, unit: f64, digits| significant((value / unit).round() * unit, digits);
    let mut rows = vec![["i", "eigenvalue", "gap to the next"].map(String::from).to_vec()];
    rows.extend((1..=values.len()).map(|i| {
        let gap =
            values.get(i).map(|next| shown(next - values[i - 1], (1e-13 * next).max(1e-15), 4));
        let mark = (suggested == Some(i as f64)).then(|| format!("<- this gap suggests k = {i}"));
        [i.to_string(), shown(values[i - 1], 1e-16, 9)].into_iter().chain(gap).chain(mark).collect()
    }));
    let error = outcome
        .fact("lambda_k_plus_1_error")
        .number()
        .filter(|it| *it > 1e-9 * values[values.len() - 1]);
    let notes = [
        error
            .map(|it| format!("\nThe last eigenvalue may be off by up to {}.", significant(it, 2))),
        suggested.is_none().then(|| "\nNo gap stands out, so there is no clear k.".into()),
    ];
    aligned(&rows) + &String::from_iter(notes.into_iter().flatten())
}
