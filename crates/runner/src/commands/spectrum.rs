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
    #[command(flatten)]
    shared: one_graph::Arguments,
}

pub fn execute(Arguments { k, shared }: &Arguments) -> Result<Status> {
    let (one, bar) = (shared.read(None, &[], &[Path::new("-")])?, spinner("solving"));
    let outcome = single::spectrum(&one.data.sample, *k, shared.save.is_some())?;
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
    aligned(&rows)
        + if suggested.is_none() { "\nNo gap stands out, so there is no clear k." } else { "" }
}
