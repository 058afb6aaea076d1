//! `runner check`

use super::{check_text, one_graph};
use crate::config::read_checker;
use crate::outputs::image_format;
use crate::text::{note, print_line, spinner};
use experiment::{AtPath, Error, Registry, Result, Status, single};
use report::network::{MAX_VERTICES, Network};
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use theory::{Budget, Origin, Progress, Verdict};

/// Past this many vertices, the JSON leaves the labels to `cluster` and `--save`.
const MAX_LABELS: usize = 10_000;

/// Check the theorems on one graph
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  runner check graph.tsv --partition partition.tsv\n  runner check blogs.gml --labels value --largest-component --json\n  runner check graph.mtx -k 3 --config mine.toml --save arrays"
)]
pub struct Arguments {
    /// Judge an optimal partition into K parts where one can be found, else the best one found
    #[arg(short, required_unless_present_any = ["partition", "labels"])]
    k: Option<usize>,
    /// Judge this partition: a vertex and its cluster on each line
    #[arg(long, value_name = "FILE")]
    partition: Option<PathBuf>,
    /// Also compute the [quantities] and judge the [[conjecture]] of this TOML file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Draw a small graph with its clusters, I* and I, as .pdf, .svg or .png
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
    /// How long to search for the optimum: 1 is about two seconds, and 0 is no search beyond 24 vertices [default: 1 with -k, and a few milliseconds with a given partition]
    #[arg(long, value_name = "N", value_parser = parse_effort)]
    effort: Option<f64>,
    #[arg(long, value_name = "T", help = one_graph::TOLERANCE_HELP)]
    tolerance: Option<f64>,
    #[command(flatten)]
    shared: one_graph::Arguments,
}

fn parse_effort(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|effort: &f64| *effort >= 0.0).ok_or("expected a number from 0 on")
}

pub fn execute(arguments: &Arguments, registry: &Registry) -> Result<Status> {
    let Arguments { k, partition, config, draw, shared, .. } = arguments;
    let format = draw.as_deref().map(|path| image_format(path, "--draw")).transpose()?;
    let mut checker = read_checker(config.as_deref(), registry)?;
    checker.tolerance = arguments.tolerance;
    let outputs: Vec<&Path> = [Path::new("-")].into_iter().chain(draw.as_deref()).collect();
    let one = shared.read(partition.as_deref(), config.as_deref().as_slice(), &outputs)?;
    let sample = &one.data.sample;
    if k.is_some() && partition.is_none() && sample.truth.is_some() {
        note(
            "-k asks for the best partition: to judge the file's labels, give --labels without -k",
        );
    }
    if draw.is_some() && sample.graph.vertex_count() > MAX_VERTICES {
        return Err(Error::input(format!(
            "--draw takes at most {MAX_VERTICES} vertices: try `cluster --plot`"
        )));
    }
    let bar = spinner("checking");
    let show = |Progress { steps, budget, lower, upper }| {
        let done = 100.0 * steps as f64 / budget as f64;
        bar.set_message(format!(
            "searching, {done:.0}% of the effort spent: φ_G(k) is from {lower:.4} to {upper:.4}"
        ))
    };
    let budget = single::budget(arguments.effort, partition.is_some() || k.is_none());
    let budget = Budget { progress: Some(&show), ..budget };
    let outcome = checker.check(sample, *k, partition.is_some(), budget, shared.save.is_some())?;
    bar.finish_and_clear();

    let mut object = one.json(&outcome);
    if let (Some(path), Some(format), Some(partition)) = (draw, format, &outcome.judged) {
        let (graph, [i_star, selected]) =
            (&sample.graph, ["i_star", "selected"].map(|it| outcome.vertices(it)));
        let names = one.names(&Vec::from_iter(0..graph.vertex_count()));
        std::fs::write(
            path,
            Network { graph, partition, names, i_star, selected }.figure().render(format),
        )
        .writing(path)?;
    }
    let labels = outcome.labels.as_ref().map(|it| it.labels()).filter(|it| it.len() <= MAX_LABELS);
    let verdicts =
        outcome.verdicts.iter().map(|(claim, it)| (claim.name.clone(), it.verdict.name().into()));
    object.extend([
        ("labels".into(), json!(labels)),
        ("verdicts".into(), Value::Object(Map::from_iter(verdicts))),
    ]);
    let status =
        one.finish(&outcome, object, || print_line(check_text::report(&one, &outcome, &checker)))?;
    let mut proved =
        outcome.verdicts.iter().filter(|(claim, _)| claim.origin != Origin::Conjecture);
    Ok(if proved.any(|(_, it)| it.verdict == Verdict::Violated) {
        Status::Violated
    } else {
        status
    })
}
