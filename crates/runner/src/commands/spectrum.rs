//! `runner spectrum`

use super::one_graph::{OneGraph, print_json, status_of};
use crate::error::{Error, Result, Status};
use crate::text::{aligned, print_line, significant};
use crate::trial::Input;
use serde_json::json;
use spectral::EigenSettings;
use theory::Spectrum;

/// Print the normalised Laplacian's K + 1 lowest eigenvalues, and the k that their gaps suggest
#[derive(clap::Args)]
#[command(after_help = "Example:\n  runner spectrum graph.mtx.gz -k 20 --largest-component")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[arg(short)]
    k: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn execute(&Arguments { ref input, k, json }: &Arguments) -> Result<Status> {
    let one = OneGraph::read(input, None)?;
    let problem = one.problem(k, EigenSettings::for_theory(), 0)?;
    let pairs = problem.eigenpairs().map_err(Error::failed)?;
    let spectrum = Spectrum::new(problem.laplacian(), pairs, 0).map_err(Error::failed)?;
    let values = spectrum.eigenvalues();
    let gap_after = |count: usize| values[count] - values[count - 1];
    // The gap after λ₁ tells only how well the graph is connected.
    let widest = (2..=k).rev().max_by(|&a, &b| gap_after(a).total_cmp(&gap_after(b)));
    let suggested = widest.filter(|&count| gap_after(count) > 2.0 * spectrum.next.error);
    if json {
        let mut object = one.json(k);
        let entries = [
            ("eigenvalues", json!(values)),
            ("lambda_k_plus_1_error", json!(spectrum.next.error)),
            ("suggested_k", json!(suggested)),
            ("solver", json!(pairs.solver.name())),
            ("converged", json!(spectrum.converged())),
        ];
        object.extend(entries.map(|(key, value)| (key.into(), value)));
        print_json(object)?;
    } else {
        let mut rows = vec![["i", "eigenvalue", "gap to the next"].map(String::from).to_vec()];
        // Digits below 1e-13 are rounding errors.
        let shown = |value: f64, digits| significant((value * 1e13).round() / 1e13, digits);
        rows.extend((1..=k + 1).map(|i| {
            let gap = (i <= k).then(|| shown(gap_after(i), 4));
            let mark =
                (suggested == Some(i)).then(|| format!("<- the widest gap suggests k = {i}"));
            [i.to_string(), shown(values[i - 1], 9)].into_iter().chain(gap).chain(mark).collect()
        }));
        print_line(aligned(&rows))?;
    }
    Ok(status_of(spectrum.converged()))
}
