//! The options that say which graph to read.

use experiment::{Error, Input, Result, Similarity};
use formats::{OPTIONS, ReadOptions};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// An edge list, a matrix or a graph file such as GML, maybe gzipped; - is standard input
    pub graph: PathBuf,
    #[command(flatten)]
    options: Options,
    /// Keep only the component with the most vertices
    #[arg(long)]
    largest_component: bool,
    /// The file holds points, one to a row; a similarity graph is built from them
    #[arg(long, conflicts_with = "duplicates")]
    points: bool,
    /// Join each point to this many nearest neighbours [default: 10]
    #[arg(long, value_name = "N", requires = "points", conflicts_with_all = ["sigma", "tau"])]
    neighbours: Option<usize>,
    /// Use the Gaussian similarity exp(-|x - y|²/σ²) with this σ
    #[arg(long, requires = "points")]
    sigma: Option<f64>,
    /// Use the Gaussian similarity, and drop weights up to this [default with --sigma: 1e-4]
    #[arg(long, requires = "points")]
    tau: Option<f64>,
}

impl Arguments {
    /// With the partition at `truth` in place of any labels in the file.
    pub fn input(&self, truth: Option<&Path>) -> Result<Input> {
        let similarity =
            Similarity::new(self.neighbours, self.sigma, self.tau).map_err(Error::input)?;
        Ok(Input {
            path: self.graph.clone(),
            truth: truth.map(PathBuf::from),
            options: self.options.0.clone(),
            largest_component: self.largest_component,
            points: self.points.then_some(similarity),
        })
    }
}

/// One option for each of the readers' own.
#[derive(Default)]
struct Options(ReadOptions);

impl clap::Args for Options {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(OPTIONS.iter().map(|spec| {
            let option = clap::Arg::new(spec.name).long(spec.name.replace('_', "-"));
            let option = option
                .value_name(spec.value_name)
                .help(spec.help)
                .help_heading("Reading the files");
            if spec.value_name == "yes|no" {
                option.num_args(0..=1).default_missing_value("yes")
            } else {
                option
            }
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Options {
    fn from_arg_matches(matches: &clap::ArgMatches) -> std::result::Result<Self, clap::Error> {
        let mut options = Self::default();
        options.update_from_arg_matches(matches).map(|()| options)
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &clap::ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        for spec in OPTIONS {
            let outcome =
                matches.get_one::<String>(spec.name).map(|value| self.0.set(spec.name, value));
            let invalid = |cause| format!("--{}: {cause}", spec.name.replace('_', "-"));
            outcome.transpose().map_err(|cause| {
                clap::Error::raw(clap::error::ErrorKind::InvalidValue, invalid(cause))
            })?;
        }
        Ok(())
    }
}
