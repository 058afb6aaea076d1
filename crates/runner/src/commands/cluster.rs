//! `runner cluster`

use super::one_graph;
use crate::outputs::image_format;
use crate::text::{note, print, spinner};
use experiment::single::{self, Choice, Outcome};
use experiment::{AtPath, Error, Registry, Result, Status};
use report::text::significant;
use std::io::Write;
use std::path::{Path, PathBuf};
use theory::Cell;

/// Cluster one graph, and write `vertex,cluster` as CSV
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  runner cluster graph.csv -k 4 --refine -o labels.csv --plot clusters.pdf\n  runner cluster iris.csv --points -k 3 --method njw --json"
)]
pub struct Arguments {
    /// The number of clusters
    #[arg(short)]
    k: usize,
    #[arg(long, value_name = "NAME")]
    #[arg(help = format!("One of {}; or EMBEDDING+ROUNDING [default: ellipsoid, regularised if it leaves a sliver]", algorithms::Method::NAMES.join(", ")))]
    method: Option<String>,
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
    /// Write the labels here. Without it they go to standard output, unless --json is given
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the embedding and the reordered adjacency matrix, as .pdf, .svg or .png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    shared: one_graph::Arguments,
}

pub fn execute(arguments: &Arguments, registry: &Registry) -> Result<Status> {
    let Arguments { k, seed, truth, plot, shared, .. } = arguments;
    let (choice, output) =
        (arguments.choice(registry)?, arguments.output.as_deref().filter(|it| *it != "-"));
    let format = plot.as_deref().map(|path| image_format(path, "--plot")).transpose()?;
    let standard = (shared.json || output.is_none()).then_some(Path::new("-"));
    let outputs: Vec<&Path> = standard.into_iter().chain(output).chain(plot.as_deref()).collect();
    let one = shared.read(truth.as_deref(), &[], &outputs)?;
    let (sample, bar) = (&one.data.sample, spinner("clustering"));
    let outcome =
        single::cluster(sample, *k, choice, *seed, shared.save.is_some() || plot.is_some())?;
    bar.finish_and_clear();
    let object = one.json(&outcome);

    let mut labels = vec![None; one.data.names.len()];
    let found = outcome.labels.iter().flat_map(|partition| partition.labels());
    sample.kept.iter().zip(found).for_each(|(&vertex, &label)| labels[vertex] = Some(label));
    let write = |out: &mut dyn Write| formats::write_labels(&one.data.names, &labels, out);
    if let Some(path) = output {
        std::fs::File::create(path).and_then(|mut file| write(&mut file)).writing(path)?;
    }
    if let (Some(path), Some(format), Some(saved), Some(partition)) =
        (plot, format, &outcome.arrays, &outcome.labels)
    {
        let _bar = spinner("drawing");
        let figure = report::figure::cluster_plot(&sample.graph, partition, &saved.vectors);
        std::fs::write(path, figure.render(format)).writing(path)?;
    }
    one.finish(&outcome, object, || {
        output.is_none().then(|| print(write)).transpose()?;
        note(scores(&outcome));
        Ok(())
    })
}

/// What ran, and its scores.
fn scores(outcome: &Outcome) -> String {
    let own = outcome.facts.iter().skip_while(|fact| fact.0 != "method");
    let numbers = own.filter(|(name, cell)| match cell {
        Cell::Flag(_) => false,
        other => name != "regularization" || other.number() != Some(0.0),
    });
    let parts: Vec<_> = numbers
        .filter_map(|(name, cell)| Some(format!("{name} {}", significant(cell.number()?, 4))))
        .collect();
    let warning = match outcome.fact("degenerate").is_true() {
        true => {
            "\nThe graph is degenerate: λ(k) = λ(k+1), so these clusters are one of several that the method could give."
        }
        false => "",
    };
    format!("{}: {}{warning}", outcome.fact("method"), parts.join(", "))
}

impl Arguments {
    fn choice(&self, registry: &Registry) -> Result<Choice> {
        let name = self.method.as_deref();
        let mut choice = match name.and_then(|name| registry.own_method(name)) {
            Some(own) => Choice::Own(own),
            None => Choice::named(name).map_err(Error::input)?,
        };
        for argument in
            self.set.iter().map(String::as_str).chain(self.refine.then_some("refine=true"))
        {
            let refuse = |cause| Error::input(format!("--set {argument}: {cause}"));
            let (name, value) =
                argument.split_once('=').ok_or_else(|| refuse("expected KEY=VALUE".into()))?;
            let cell =
                value.parse::<bool>().map(Cell::from).or(value.parse::<f64>().map(Cell::from));
            choice.set(name, &cell.unwrap_or(value.into())).map_err(refuse)?;
        }
        Ok(choice)
    }
}
