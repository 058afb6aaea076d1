//! `runner check`

use super::one_graph::{OneGraph, print_json, status_of};
use crate::error::{Error, Result, Status};
use crate::text::{aligned, note, print_line, significant};
use crate::trial::{Checked, Input, Judged, Schema};
use serde_json::{Value, json};
use spectral::EigenSettings;
use std::path::PathBuf;
use theory::{PhiStatus, STATEMENTS};

/// Check the theorems on one graph
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  runner check graph.tsv --partition partition.tsv\n  runner check blogs.gml --labels value --largest-component --json\n  runner check graph.mtx -k 3"
)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Judge an optimal partition into K parts where one can be found, else the best one found
    #[arg(short, required_unless_present_any = ["partition", "labels"])]
    k: Option<usize>,
    /// Judge this partition: a vertex and its cluster on each line
    #[arg(long, value_name = "FILE")]
    partition: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let one = OneGraph::read(&arguments.input, arguments.partition.as_deref())?;
    let (k, judged) = match (arguments.k, &one.data.sample.truth) {
        (Some(k), labels) if arguments.partition.is_none() => {
            if labels.is_some() {
                note(
                    "-k asks for the best partition: to judge the file's labels, give --labels without -k",
                );
            }
            (k, Judged::Best)
        }
        (k, Some(given)) if k.is_none_or(|k| k == given.cluster_count()) => {
            (given.cluster_count(), Judged::This(given, "given"))
        }
        _ => {
            return Err(Error::input(
                "the partition has another number of clusters than -k says: leave -k out",
            ));
        }
    };
    let problem = one.problem(k, EigenSettings::for_theory(), 0)?;
    one.require_at_most_k_components(k)?;
    let checked = Checked::new(&problem, judged, 0).map_err(Error::failed)?;
    if arguments.json {
        print_json(json(&one, &checked))
    } else {
        print_line(report(&one, &checked))
    }?;
    Ok(status_of(checked.converged()).max(if checked.any_violated() {
        Status::Violated
    } else {
        Status::Done
    }))
}

fn i_star(checked: &Checked) -> Vec<usize> {
    let mut hubs = checked.analysis.hubs.i_star.clone();
    hubs.sort_unstable();
    hubs
}

fn json(one: &OneGraph, checked: &Checked) -> serde_json::Map<String, Value> {
    /// Past this many vertices, the labels are left to `cluster`.
    const MAX_LABELS: usize = 10_000;
    let (mut object, mut verdicts) = (one.json(checked.analysis.k()), serde_json::Map::new());
    for (column, cell) in Schema::current().theory.into_iter().zip(checked.cells()) {
        let is_verdict = theory::statement(&column.name).is_some();
        if is_verdict { &mut verdicts } else { &mut object }.insert(column.name, cell.into());
    }
    let labels =
        Some(checked.ellipsoid.partition.labels()).filter(|labels| labels.len() <= MAX_LABELS);
    let lists = [
        ("eigenvalues", json!(checked.analysis.eigenvalues)),
        ("i_star", json!(one.names(&i_star(checked)))),
        ("active_set", json!(one.names(&checked.ellipsoid.active_set))),
        ("selected", json!(one.names(&checked.ellipsoid.selected))),
        ("labels", json!(labels)),
        ("verdicts", verdicts.into()),
    ];
    object.extend(lists.map(|(key, value)| (key.into(), value)));
    object
}

fn report(one: &OneGraph, checked: &Checked) -> String {
    const MAX_NAMES: usize = 20;
    let (a, known, graph) =
        (&checked.analysis, &checked.analysis.conductance, &one.data.sample.graph);
    let number = |value: f64| significant(value, 6);
    let names = |vertices: &[usize]| match vertices
        .split_at_checked(MAX_NAMES)
        .filter(|(_, more)| !more.is_empty())
    {
        Some((shown, more)) => format!("{} and {} more", one.names(shown).join(", "), more.len()),
        None => one.names(vertices).join(", "),
    };
    let partition = match (checked.partition, known.partition_optimal) {
        ("given", true) => "given, and optimal: the theorems are checked as printed",
        ("given", false) if known.upper < a.phi.value => "given, and not optimal",
        ("given", false) => "given, and not known to be optimal",
        (_, true) => "optimal: the theorems are checked as printed",
        (_, false) => "found by refining the ellipsoid method's, and not known to be optimal",
    };
    let optimum = match known.status {
        PhiStatus::Bracket => {
            format!("between {} and {} (bracket)", number(known.lower), number(known.upper))
        }
        status => format!("{} ({}, by {})", number(known.upper), status.name(), known.proof.name()),
    };
    let degenerate = if a.degenerate { "; it equals λ(k), so F is not unique" } else { "" };
    let recovered =
        if a.recovers(&checked.ellipsoid.selected) { "recovered" } else { "not recovered" };
    let quantities = [
        (
            "graph",
            format!(
                "{} vertices, {} edges, k = {}",
                graph.vertex_count(),
                graph.edge_count(),
                a.k()
            ),
        ),
        ("partition", partition.into()),
        ("φ of it", number(a.phi.value)),
        ("φ_G(k)", optimum),
        ("λ(k)", number(a.eigenvalues[a.k() - 1])),
        (
            "λ(k+1)",
            format!(
                "{} ± {:.0e}{degenerate}",
                number(a.lambda_k_plus_1.value),
                a.lambda_k_plus_1.width() / 2.0
            ),
        ),
        ("ξ_min", number(a.xi_min.value)),
        ("θ_max", number(a.theta_max.value)),
        ("‖R‖", number(a.residual.norm.value)),
        ("I*", names(&i_star(checked))),
        ("active set", names(&checked.ellipsoid.active_set)),
        ("I", format!("{} (I* is {recovered})", names(&checked.ellipsoid.selected))),
    ];
    let mut rows = vec![
        ["statement", "from", "left", "", "right", "ratio", "verdict", "says"]
            .map(String::from)
            .to_vec(),
    ];
    rows.extend(STATEMENTS.iter().zip(&checked.judgements).map(|(statement, judgement)| {
        let relation = if statement.premise.is_empty() { "≤?" } else { "<?" };
        let [left, right, ratio] =
            [judgement.sides.map(|s| s.left.value), judgement.sides.map(|s| s.right.value), judgement.ratio]
                .map(|value| value.map_or("-".into(), |value| significant(value, 4)));
        [
            statement.name,
            statement.origin.name(),
            &left,
            relation,
            &right,
            &ratio,
            judgement.verdict.name(),
            statement.text,
        ]
        .map(String::from)
        .to_vec()
    }));
    format!(
        "{}\n\n{}",
        aligned(&quantities.map(|(name, value)| vec![name.into(), value])),
        aligned(&rows)
    )
}
