//! `runner cluster`

use super::one_graph::{OneGraph, print_json, status_of};
use crate::cell::Cell;
use crate::config::{apply_setting, parse_method};
use crate::draw::Format;
use crate::error::{AtPath, Error, Result, Status};
use crate::text::{note, print, significant};
use crate::trial::{Input, Schema, Scored, method_seed};
use algorithms::Method;
use formats::write_labels;
use spectral::EigenSettings;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Cluster one graph, and write `vertex,cluster` as CSV
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  runner cluster graph.csv -k 4 --refine -o labels.csv --plot clusters.pdf\n  runner cluster iris.csv --points -k 3 --method njw --json"
)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The number of clusters
    #[arg(short)]
    k: usize,
    #[arg(long, value_name = "NAME", default_value = "ellipsoid", value_parser = parse_method)]
    #[arg(help = format!("One of {}; or EMBEDDING+ROUNDING", Method::NAMES.join(", ")))]
    method: Method,
    /// A setting of the method, as in restarts=20
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Then lower the worst conductance by local moves
    #[arg(long)]
    refine: bool,
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Score the result against this partition
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    /// Write the labels here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the embedding and the reordered adjacency matrix, as .pdf, .svg or .png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print the scores as one JSON object; the labels then go only to -o
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let (method, k, seed) = (arguments.method()?, arguments.k, arguments.seed);
    let format_of = |path: &Path| {
        Format::of_path(path)
            .ok_or_else(|| Error::input("--plot takes a file ending in .pdf, .svg or .png"))
    };
    let format = arguments.plot.as_deref().map(format_of).transpose()?;
    arguments.protect_inputs()?;
    let one = OneGraph::read(&arguments.input, arguments.truth.as_deref())?;
    let (sample, problem) =
        (&one.data.sample, one.problem(k, EigenSettings::for_clustering(), seed)?);
    one.require_at_most_k_components(k)?;
    let clustering = problem.cluster(&method, method_seed(seed, &method)).map_err(Error::input)?;
    let scores = Schema::current().method.into_iter().zip(Scored::new(sample, &clustering).cells());
    let scores: Vec<_> = scores.filter(|(_, cell)| *cell != Cell::Null).collect();
    let mut object = one.json(k);

    let mut labels = vec![None; one.data.names.len()];
    sample
        .kept
        .iter()
        .zip(clustering.partition.labels())
        .for_each(|(&vertex, &label)| labels[vertex] = Some(label));
    let write = |out: &mut dyn Write| write_labels(&one.data.names, &labels, out);
    match &arguments.output {
        Some(path) => {
            std::fs::File::create(path).and_then(|mut file| write(&mut file)).writing(path)?
        }
        None if arguments.json => {}
        None => print(write)?,
    }
    if let Some((path, format)) = arguments.plot.as_ref().zip(format) {
        let figure = crate::figure::cluster_plot(
            &sample.graph,
            &clustering.partition,
            &clustering.embedding,
        );
        std::fs::write(path, figure.render(format)).writing(path)?;
    }
    if arguments.json {
        object.insert("method".into(), method.name().into());
        object.extend(scores.into_iter().map(|(column, cell)| (column.name, cell.into())));
        print_json(object)?;
    } else {
        let numbers = scores.iter().filter(|(_, cell)| !matches!(cell, Cell::Flag(_)));
        let parts: Vec<_> = numbers
            .filter_map(|(column, cell)| {
                Some(format!("{} {}", column.name, significant(cell.number()?, 4)))
            })
            .collect();
        note(format!("{}: {}", method.name(), parts.join(", ")));
    }
    Ok(status_of(clustering.converged))
}

impl Arguments {
    fn method(&self) -> Result<Method> {
        let mut method = self.method.clone();
        for argument in
            self.set.iter().map(String::as_str).chain(self.refine.then_some("refine=true"))
        {
            let (name, value) = argument
                .split_once('=')
                .ok_or_else(|| Error::input(format!("--set {argument}: expected KEY=VALUE")))?;
            let value = value
                .parse::<bool>()
                .map(Cell::from)
                .or(value.parse::<f64>().map(Cell::from))
                .unwrap_or(value.into());
            apply_setting(&mut method, name, &value)
                .map_err(|cause| Error::input(format!("--set {argument}: {cause}")))?;
        }
        Ok(method)
    }

    fn protect_inputs(&self) -> Result<()> {
        let inputs: Vec<_> = self
            .truth
            .iter()
            .chain([&self.input.graph])
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let is_input =
            |path: &&PathBuf| path.canonicalize().is_ok_and(|path| inputs.contains(&path));
        match self.output.iter().chain(&self.plot).find(is_input) {
            Some(path) => Err(Error::input(format!(
                "{} is an input, and would be overwritten",
                path.display()
            ))),
            None => Ok(()),
        }
    }
}
